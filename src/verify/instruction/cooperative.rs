//! Cooperative matrices and vectors.

use crate::{
    codes::{Op, StorageClass},
    ir::Id,
    verify::{
        context::Context,
        violation::{Rule::*, Verdict, ensure},
    },
};

// The operands of a cooperative matrix type.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;

pub fn multiply_add(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let [a, b, c] = [0, 1, 2].map(|index| context.operand_type(id, index));
    let result = module.type_of(id);
    let known = |(ty, index): (Id, usize)| module.constant_word(context.optional(ty, index)?);
    let agree = |extents: &[(Id, usize)]| {
        let values = extents.iter().copied().filter_map(known);
        values.clone().min() == values.max()
    };
    ensure!(
        agree(&[(a, ROWS), (c, ROWS), (result, ROWS)])
            && agree(&[(b, COLUMNS), (c, COLUMNS), (result, COLUMNS)])
            && agree(&[(a, COLUMNS), (b, ROWS)])
            && agree(&[a, b, c, result].map(|ty| (ty, SCOPE))),
        Spirv,
        "the sizes or the scopes of these cooperative matrices do not fit together"
    );
    let mut uses = [a, b, c, result].into_iter().zip([0, 1, 2, 2]);
    // NVIDIA's matrices state no use. One that is stated cannot wait for specialisation.
    ensure!(
        uses.all(|(ty, due)| context.optional(ty, USE).is_none() || known((ty, USE)) == Some(due)),
        Spirv,
        "a product needs an A matrix, a B matrix and an accumulator, in that order"
    );
    Ok(())
}

pub fn reduce(context: &Context, id: Id) -> Verdict {
    // The bits of the mask.
    const BY_ROW: u32 = 1;
    const BY_COLUMN: u32 = 2;
    const BY_QUAD: u32 = 4;
    let module = context.module;
    let (matrix, result) = (context.operand_type(id, 0), module.type_of(id));
    let known = |ty, index| module.constant_word(context.optional(ty, index)?);
    let shrinks = |index, factor| {
        let extents = known(matrix, index).zip(known(result, index));
        extents.is_none_or(|(before, after)| before / factor == after)
    };
    let fits = match context.literal(id, 1) {
        Some(BY_ROW) => shrinks(ROWS, 1),
        Some(BY_COLUMN) => shrinks(COLUMNS, 1),
        Some(BY_QUAD) => shrinks(ROWS, 2) && shrinks(COLUMNS, 2),
        mask => mask.is_none_or(|mask| mask & BY_QUAD == 0),
    };
    ensure!(
        fits && shrinks(SCOPE, 1),
        Spirv,
        "the result of this reduction has the wrong size or scope for its mask"
    );
    Ok(())
}

/// A load or a store.
pub fn access(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let pointer = context.optional(id, 0).and_then(|it| module[it].ty);
    ensure!(
        matches!(
            pointer.map(|ty| context.facts(ty).storage),
            Some(
                StorageClass::Workgroup
                    | StorageClass::StorageBuffer
                    | StorageClass::PhysicalStorageBuffer
            )
        ),
        match module[id].op {
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR =>
                Standalone("Pointer-08973"),
            _ => Spirv,
        },
        "a cooperative load or store works only on a storage buffer or shared memory"
    );
    Ok(())
}
