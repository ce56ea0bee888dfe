//! The hints on branches and loops, some of which contradict each other.

use super::violation::{Rule::Spirv, Verdict, ensure};
use crate::{
    codes::{LoopControl as Loop, SelectionControl as Selection},
    ir::Operand,
};

pub fn selection(mask: u32) -> Verdict {
    let both = (Selection::Flatten | Selection::DontFlatten).0;
    ensure!(
        mask & both != both,
        Spirv,
        "a branch cannot be both flattened and not flattened"
    );
    Ok(())
}

/// `control` is the mask, and then its parameters.
pub fn repetition(control: &[Operand]) -> Verdict {
    let Some(&Operand::Literal(mask @ 1..)) = control.first() else {
        return Ok(());
    };
    let has = |any: Loop| mask & any.0 != 0;
    ensure!(
        !has(Loop::DontUnroll) || !has(Loop::Unroll | Loop::PeelCount | Loop::PartialCount),
        Spirv,
        "a loop cannot be both unrolled and not unrolled"
    );
    let earlier = (Loop::DependencyLength | Loop::MinIterations | Loop::MaxIterations).0;
    let multiple = control.get(1 + (mask & earlier).count_ones() as usize);
    ensure!(
        !has(Loop::IterationMultiple) || multiple != Some(&0.into()),
        Spirv,
        "the number of a loop's iterations cannot be a multiple of 0"
    );
    Ok(())
}
