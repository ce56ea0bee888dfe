//! Reads and writes bit-fields. A read is a call of the row `bits.field`, which a write takes apart
//! again.

use super::{Sema, Steps};
use crate::{
    builtins::HLSL_FUNCTIONS,
    hlsl::types::BitRange,
    tree::{BinaryOp, ExprId, ExprKind, Number, Scalar, TypeId},
};

impl Sema<'_> {
    /// The member that holds a bit-field, and where in it, if `value` reads one.
    pub fn bit_field(&self, value: ExprId) -> Option<(ExprId, BitRange)> {
        let unit = &self.b.unit;
        let value = if let ExprKind::Convert(bits) = unit[value].kind {
            bits
        } else {
            value
        };
        let ExprKind::Builtin { row, arguments, .. } = unit[value].kind else {
            return None;
        };
        HLSL_FUNCTIONS
            .get("bits.field")
            .iter()
            .find(|known| known.1 == row)?;
        let (&[word, above, unused], size) = (&unit[arguments], unit[value].ty.scalar()?.bits())
        else {
            return None;
        };
        let [above, unused] = [unit.integer(above)? as u32, unit.integer(unused)? as u32];
        Some((
            word,
            BitRange {
                start: unused - above,
                width: size - unused,
            },
        ))
    }

    fn mask(&mut self, like: ExprId, bits: i128) -> ExprId {
        self.b.scalar(
            self.b.ty(like).scalar().unwrap_or(Scalar::U32),
            Number::Int(bits),
            self.b.span(like),
        )
    }

    /// A bit-field's value in its place, with zeros around it.
    pub(super) fn positioned_bits(
        &mut self,
        value: ExprId,
        word: TypeId,
        BitRange { start, width }: BitRange,
    ) -> ExprId {
        let (span, value) = (self.b.span(value), self.b.convert(value, word));
        let (mask, start) = (self.mask(value, (1 << width) - 1), self.b.uint(start, span));
        let cut = self.b.binary(BinaryOp::And, value, mask, span);
        self.b.binary(BinaryOp::ShiftLeft, cut, start, span)
    }

    pub(super) fn store_bits(
        &mut self,
        word: ExprId,
        bits: BitRange,
        value: ExprId,
        steps: &mut Steps,
    ) {
        let span = self.b.span(word);
        let value = steps.copy(&mut self.b, value);
        let (others, new) = (
            self.mask(word, !(((1 << bits.width) - 1) << bits.start)),
            self.positioned_bits(value, self.b.ty(word), bits),
        );
        let kept = self.b.binary(BinaryOp::And, word, others, span);
        let joined = self.b.binary(BinaryOp::Or, kept, new, span);
        steps.assign(&mut self.b, word, joined);
    }
}
