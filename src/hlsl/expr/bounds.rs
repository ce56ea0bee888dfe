//! Constant indices that lie outside their arrays.
//!
//! Such an access is undefined only if it is reached, and permutations have them in branches that a
//! constant turns off. So the nearest element stands in, and the error waits for the end of the body.

use rustc_hash::FxHashSet;

use crate::{
    hlsl::{Checker, flow},
    source::{Lint, List, Span},
    syntax::ast,
    tree::{ExprId, ExprKind, Length, StmtId, TypeId},
};

/// Whether a subscript is followed by another, or by a member.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nesting {
    Inner,
    Outer,
}

/// An error, if its statement can be reached.
pub struct StrayIndex {
    /// The next statement to be finished, which is its own or the first one inside that.
    statement: StmtId,
    span: Span,
    message: String,
}

impl Checker<'_, '_> {
    /// The index to use for `index`.
    pub(super) fn within_array(
        &mut self,
        array: ExprId,
        index: ExprId,
        nesting: Nesting,
    ) -> ExprId {
        let (unit, span) = (&self.sema.b.unit, self.sema.b.span(index));
        let ty = unit[array].ty;
        let (Some(at), Some((_, length))) = (unit.integer(index), unit.types.as_array(ty)) else {
            return index;
        };
        let extent = match length {
            Length::Known(extent) if extent.specialised.is_none() => extent.value,
            // A buffer's index is a `uint`.
            _ if at < 0 => return self.sema.b.uint(at as u32, span),
            _ => return index,
        };
        let nearest = at.min((extent - 1).into()).max(0);
        if nearest == at {
            return index;
        }
        // DXC never objects to these. C takes an array of one that ends a struct to be open-ended.
        let is_deliberate = self.is_in_template()
            || extent == 1 && self.may_be_open_ended(array)
            || unit.root_variable(array).is_none()
            || !self.here.is_evaluated;
        if !is_deliberate {
            if self.sema.conventions.checks_every_subscript || self.here.function.is_none() {
                return index;
            }
            let statement = StmtId::from_index(unit.stmts.len());
            let ty = self.sema.b.type_name(ty);
            let message = format!("index {at} is out of range for `{ty}`");
            match nesting {
                Nesting::Outer => self.stray_indices.push(StrayIndex {
                    statement,
                    span,
                    message,
                }),
                Nesting::Inner => {
                    _ = (self.sema.b.session.diagnostics).warn(Lint::OutOfBounds, span, message)
                }
            }
        }
        self.sema.b.uint(nearest as u32, span)
    }

    /// DXC checks only the subscript that gives a number.
    fn may_be_open_ended(&self, array: ExprId) -> bool {
        let unit = &self.sema.b.unit;
        let ends_struct = matches!(unit[array].kind, ExprKind::Member { base, index }
            if unit.types.part_count(unit[base].ty) == Some(index + 1));
        let element = unit.types.element(unit[array].ty);
        ends_struct
            || element.and_then(TypeId::numeric).is_none()
            || !self.sema.conventions.enforces_restrictions
    }

    /// Checks an operand that runs only if `condition` has the value `due`.
    pub(super) fn guarded(&mut self, operand: ast::ExprId, condition: ExprId, due: bool) -> ExprId {
        let earlier = self.stray_indices.len();
        let operand = self.expression(operand);
        if self.stray_indices.len() > earlier
            && flow::truth(&self.sema.b.unit, condition) == Some(!due)
        {
            self.stray_indices.truncate(earlier);
        }
        operand
    }

    /// Reports those of a body, which are all but the `earlier` ones.
    pub(in crate::hlsl) fn report_stray_indices(&mut self, earlier: usize, body: List<StmtId>) {
        if self.stray_indices.len() == earlier {
            return;
        }
        let mut reached = FxHashSet::default();
        flow::follow(&self.sema.b.unit, body, |stmt| _ = reached.insert(stmt));
        for stray in self.stray_indices.drain(earlier..) {
            if reached.contains(&stray.statement) {
                self.sema.b.error(stray.span, stray.message);
            }
        }
    }
}
