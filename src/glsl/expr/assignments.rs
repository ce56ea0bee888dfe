//! Assignments, and what GLSL keeps from being assigned.

use crate::{
    codes::{BuiltIn, ExecutionMode},
    glsl::Checker,
    options::Stage,
    preprocess::Punct,
    source::Span,
    syntax::ast,
    tree::{BinaryOp, ExprId, ExprKind, Flags, Storage, Type, TypeId},
};

impl Checker<'_, '_> {
    /// Reports a target that cannot be assigned.
    pub fn writable(&mut self, target: ExprId) -> bool {
        if !self.b.require_writable(target) {
            return false;
        }
        let (unit, span, ty) = (&self.b.unit, self.b.span(target), self.b.ty(target));
        let Some(root) = unit
            .root_variable(target)
            .map(|root| &unit[root].qualifiers)
        else {
            return true;
        };
        let vertex = unit
            .access_path(target)
            .filter_map(|part| {
                if let ExprKind::Index { index, .. } = unit[part].kind {
                    Some(index)
                } else {
                    None
                }
            })
            .last();
        let is_own_vertex = vertex.is_none_or(|index| {
            unit.qualifiers(index)
                .is_some_and(|it| it.builtin == Some(BuiltIn::InvocationId))
        });
        let is_early = unit.entry_points[0]
            .mode(ExecutionMode::EarlyFragmentTests)
            .is_some()
            && self.features.is_es();
        let writes_depth = root.builtin == Some(BuiltIn::FragDepth);
        self.forbid(
            span,
            [
                (self.holds_opaque(ty), "an opaque value cannot be assigned"),
                (
                    self.stage == Stage::TessControl
                        && root.storage == Storage::Output
                        && !root.has(Flags::PATCH)
                        && !is_own_vertex,
                    "an invocation can write only its own vertex: index with `gl_InvocationID`",
                ),
                (
                    root.storage == Storage::HitAttribute && self.stage != Stage::Intersection,
                    "only an intersection shader can write a hit attribute",
                ),
                (
                    root.storage == Storage::TaskPayload && self.stage != Stage::Task,
                    "only a task shader can write its payload",
                ),
                (
                    writes_depth && is_early,
                    "`gl_FragDepth` cannot be written with `early_fragment_tests`",
                ),
            ],
        )
    }

    pub fn assignment(
        &mut self,
        operator: Punct,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let (target, value) = (self.expr(target), self.operand(value));
        if operator != Punct::Equal {
            self.make_readable(target);
            if self.readable(target) != target {
                return self.b.poison(span);
            }
        }
        let types = [self.b.ty(target), self.b.ty(value)];
        if types.contains(&TypeId::ERROR) || !self.writable(target) {
            return self.b.poison(span);
        }
        let (op, value) = match BinaryOp::of(operator) {
            None if self.is_unsized(types[0]) => {
                return self
                    .b
                    .fail(span, "an array without a size cannot be assigned");
            }
            None => {
                if types[0].numeric().is_none() {
                    self.check_operands(BinaryOp::Equal, types, span);
                }
                (None, self.implicit(value, types[0], "assign"))
            }
            Some(op @ (BinaryOp::Add | BinaryOp::Subtract))
                if self.b.unit.types.is_reference(types[0]) =>
            {
                (None, self.offset_reference(op, target, value, span))
            }
            Some(op) => {
                let balanced =
                    self.balance(operator, op, target, value)
                        .filter(|&(op, left, right)| {
                            left == target
                                && self.b.binary_type(op, types[0], self.b.ty(right))
                                    == Some(types[0])
                        });
                let Some((op, _, value)) = balanced else {
                    return self.mismatched_operands(operator, types, span);
                };
                self.check_operands(op, types, span);
                (Some(op), value)
            }
        };
        let assignment = self.b.assign(op, target, value, span);
        self.with_precision(assignment)
    }

    /// Shaders in use give `writeonly` members to `+=` and to built-ins, so the module must not
    /// promise that they are never read.
    pub fn make_readable(&mut self, target: ExprId) {
        let unit = &mut self.b.unit;
        let written_only: Vec<_> = unit
            .access_path(target)
            .filter(|&part| {
                unit.qualifiers(part)
                    .is_some_and(|it| it.has(Flags::WRITE_ONLY))
            })
            .collect();
        for part in written_only {
            match unit[part].kind {
                ExprKind::Variable(variable) => {
                    unit[variable].qualifiers.flags -= Flags::WRITE_ONLY
                }
                ExprKind::Member { base, index }
                    if let Type::Struct(id) = unit.types.get(unit[base].ty) =>
                {
                    unit.types[id].members[index as usize].qualifiers.flags -= Flags::WRITE_ONLY
                }
                _ => {}
            }
        }
    }
}
