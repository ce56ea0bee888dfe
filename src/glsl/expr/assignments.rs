//! Assignments, and what GLSL keeps from being assigned.

use crate::{
    codes::{BuiltIn, ExecutionMode},
    glsl::{
        Checker, Sema, expr, expr::conversions, expr::operators, expr::references, precision,
        reject,
    },
    options::Stage,
    preprocess::Punct,
    source::Span,
    syntax::ast,
    tree::{BinaryOp, ExprId, ExprKind, Flags, Storage, Type, TypeId},
};

impl Checker<'_, '_> {
    pub fn assignment(
        &mut self,
        operator: Punct,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let (target, value) = (self.expr(target), self.operand(value));
        if operator != Punct::Equal {
            make_readable(&mut self.sema, target);
            if expr::readable(&mut self.sema, target) != target {
                return self.sema.b.poison(span);
            }
        }
        let types = [self.sema.b.ty(target), self.sema.b.ty(value)];
        if types.contains(&TypeId::ERROR) || !check_lvalue(&mut self.sema, target) {
            return self.sema.b.poison(span);
        }
        let (op, value) = match BinaryOp::of(operator) {
            None if self.sema.is_unsized(types[0]) => {
                return self
                    .sema
                    .b
                    .fail(span, "an array without a size cannot be assigned");
            }
            None => {
                if types[0].numeric().is_none() {
                    operators::check_operands(&mut self.sema, BinaryOp::Equal, types, span);
                }
                (
                    None,
                    conversions::implicit(&mut self.sema, value, types[0], "assign"),
                )
            }
            Some(op @ (BinaryOp::Add | BinaryOp::Subtract))
                if self.types().is_reference(types[0]) =>
            {
                (
                    None,
                    references::offset_reference(&mut self.sema, op, target, value, span),
                )
            }
            Some(op) => {
                let balanced = operators::balance(&mut self.sema, operator, op, target, value)
                    .filter(|&(op, left, right)| {
                        left == target
                            && self.sema.b.binary_type(op, types[0], self.sema.b.ty(right))
                                == Some(types[0])
                    });
                let Some((op, _, value)) = balanced else {
                    return operators::mismatched_operands(&mut self.sema, operator, types, span);
                };
                operators::check_operands(&mut self.sema, op, types, span);
                (Some(op), value)
            }
        };
        let assignment = self.sema.b.assign(op, target, value, span);
        precision::with_precision(&mut self.sema, assignment)
    }
}

/// Reports a target that cannot be assigned.
pub fn check_lvalue(sema: &mut Sema, target: ExprId) -> bool {
    if !sema.b.require_writable(target) {
        return false;
    }
    let (unit, span, ty) = (&sema.b.unit, sema.b.span(target), sema.b.ty(target));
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
        && sema.features.is_es();
    let writes_depth = root.builtin == Some(BuiltIn::FragDepth);
    reject! { sema, span;
        sema.holds_opaque(ty) => "an opaque value cannot be assigned";
        unit.types.is_block(ty) && !root.storage.is_stage_io()
            => "a block cannot be assigned as a whole";
        sema.stage == Stage::TessControl && root.storage == Storage::Output
            && !root.has(Flags::PATCH) && !is_own_vertex
            => "an invocation can write only its own vertex: index with `gl_InvocationID`";
        root.storage == Storage::HitAttribute && sema.stage != Stage::Intersection
            => "only an intersection shader can write a hit attribute";
        root.storage == Storage::TaskPayload && sema.stage != Stage::Task
            => "only a task shader can write its payload";
        writes_depth && is_early => "`gl_FragDepth` cannot be written with `early_fragment_tests`";
    }
}

/// Shaders in use give `writeonly` members to `+=` and to built-ins, so the module must not
/// promise that they are never read.
pub fn make_readable(sema: &mut Sema, target: ExprId) {
    let unit = &mut sema.b.unit;
    let written_only: Vec<_> = unit
        .access_path(target)
        .filter(|&part| {
            unit.qualifiers(part)
                .is_some_and(|it| it.has(Flags::WRITE_ONLY))
        })
        .collect();
    sema.has_lifted_writeonly |= !written_only.is_empty();
    for part in written_only {
        match unit[part].kind {
            ExprKind::Variable(variable) => unit[variable].qualifiers.flags -= Flags::WRITE_ONLY,
            ExprKind::Member { base, index }
                if let Type::Struct(id) = unit.types.get(unit[base].ty) =>
            {
                unit.types[id].members[index as usize].qualifiers.flags -= Flags::WRITE_ONLY
            }
            _ => {}
        }
    }
}
