//! Transform feedback: where in its buffer each captured output lies.

use std::ops::Range;

use super::interface::Varying;
use crate::{
    codes::Decoration as D,
    ir::Id,
    options::Stage,
    verify::{
        context::Context,
        facts::{Class, Contents},
        violation::{Verdict, prohibit},
    },
};

struct Capture {
    buffer: u32,
    stride: u32,
    stream: u32,
    bytes: Range<u32>,
}

#[derive(Default)]
pub(super) struct Feedback(Vec<Capture>);

impl Feedback {
    /// `output` has an offset.
    pub fn capture(&mut self, output: Varying) -> Verdict {
        // In these stages an offset places a member of the task's memory.
        if matches!(output.entry.stage, Stage::Task | Stage::Mesh) {
            return Ok(());
        }
        let context = output.entry.context;
        let get = |it| output.decorated.get(it).or(output.of_variable.get(it));
        let (offset, facts) = (get(D::Offset).unwrap_or(0), context.facts(output.ty));
        let name = || output.name();
        prohibit! {
            get(D::XfbBuffer).and(get(D::XfbStride)).is_none() => "Offset-04716",
                "{} is captured, and needs a buffer and a stride", name();
            facts.holds(Contents::BITS64) && offset % 8 != 0 => "Offset-04687",
                "{} holds 64-bit numbers, and must be captured at a multiple of 8", name();
            facts.holds(Contents::BITS32) && offset % 4 != 0 => "Offset-04691",
                "{} holds 32-bit numbers, and must be captured at a multiple of 4", name();
            output.of_variable.get(D::XfbBuffer).is_some_and(|it| Some(it) != get(D::XfbBuffer))
                => "XfbBuffer-04697", "{} is captured in another buffer than its block", name();
        }
        let [buffer, stride, stream] =
            [D::XfbBuffer, D::XfbStride, D::Stream].map(|it| get(it).unwrap_or(0));
        let bytes = offset..offset.saturating_add(least_size(context, output.ty));
        for other in self.0.iter().filter(|it| it.buffer == buffer) {
            prohibit! {
                other.stride != stride => "XfbBuffer-04693",
                    "{} gives its buffer another stride than an earlier output", name();
                other.stream != stream => "Stream-04694",
                    "{} is captured in a buffer that another stream fills", name();
                other.bytes.start < bytes.end && bytes.start < other.bytes.end => "XfbBuffer-04696",
                    "{} is captured in the same bytes as an earlier output", name();
            }
        }
        self.0.push(Capture {
            buffer,
            stride,
            stream,
            bytes,
        });
        Ok(())
    }
}

/// A block that captures 64-bit numbers starts at a multiple of 8.
pub(super) fn check_block(block: Varying) -> Verdict {
    let context = block.entry.context;
    let captured = || block.members().filter(|it| it.decorated.has(D::Offset));
    let first = || captured().next()?.decorated.get(D::Offset);
    prohibit! {
        captured().any(|it| context.facts(it.ty).holds(Contents::BITS64))
            && first().is_some_and(|offset| offset % 8 != 0)
            && !matches!(block.entry.stage, Stage::Task | Stage::Mesh) => "Offset-04690",
            "this block captures 64-bit numbers, so its first offset must be a multiple of 8";
    }
    Ok(())
}

/// Without padding, and without the members of a struct, which may have offsets of their own.
fn least_size(context: &Context, ty: Id) -> u32 {
    let (module, facts) = (context.module, context.facts(ty));
    if facts.is(Class::ARRAY | Class::MATRIX | Class::VECTOR) {
        let element = least_size(context, module.operand(ty, 0));
        return element.saturating_mul(module.part_count(ty).unwrap_or(1));
    }
    match facts.is(Class::NUMBER) {
        true => module.width(ty) / 8,
        false => 0,
    }
}
