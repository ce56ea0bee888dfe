//! Rays and mesh dispatches, whose payloads go to other shaders through variables of their own.

use super::{Call, Values};
use crate::{
    codes::{BuiltIn, Decoration},
    hlsl::{Checker, expr::Steps},
    options::Stage,
    source::Span,
    tree::{Annotation, BinaryOp, ExprId, ExprKind, Operand, Qualifiers, Storage, TypeId},
};

impl Checker<'_> {
    /// The origin, the least distance, the direction and the greatest distance.
    pub(super) fn ray_parts(&mut self, ray: ExprId, steps: &mut Steps) -> Values {
        let (ty, span) = (self.ray_desc_type(), self.b.span(ray));
        let ray = self.implicit(ray, ty);
        let ray = steps.hold(&mut self.b, ray);
        (0..4)
            .map(|index| self.b.member(ray, index, span))
            .collect()
    }

    pub(super) fn trace_inline(
        &mut self,
        query: ExprId,
        constant: u32,
        call: &Call,
    ) -> Option<ExprId> {
        let (&[scene, flags, mask, ray], mut steps) = (call.arguments, Steps::default()) else {
            return None;
        };

        let (flags, constant) = (
            self.implicit(flags, TypeId::UINT),
            self.b.uint(constant, call.span),
        );
        let flags = self.b.binary(BinaryOp::Or, flags, constant, call.span);
        let arguments = [
            &[query, scene, flags, mask],
            &self.ray_parts(ray, &mut steps)[..],
        ]
        .concat();
        let started = self.call_rows("query.TraceRayInline", &arguments, call.span);
        Some(steps.then(&mut self.b, started))
    }

    /// The variable through which values of `value`'s type go to another shader, and its location.
    pub(super) fn shared_variable(
        &mut self,
        storage: Storage,
        value: ExprId,
    ) -> Option<(ExprId, u32)> {
        let (ty, span) = (self.b.ty(value), self.b.span(value));
        self.b
            .unit
            .types
            .contains(ty, |ty| {
                matches!(
                    ty,
                    crate::tree::Type::Numeric(..) | crate::tree::Type::Struct(_)
                )
            })
            .then_some(())
            .filter(|_| !self.b.unit.types.contains_resource(ty))?;
        let alike: Vec<_> = self
            .wiring
            .shared
            .iter()
            .copied()
            .filter(|&variable| self.b.unit[variable].qualifiers.storage == storage)
            .collect();
        let known = alike
            .iter()
            .position(|&variable| self.b.unit[variable].ty == ty);
        let location = known.unwrap_or(alike.len());
        let variable = alike.get(location).copied().unwrap_or_else(|| {
            let mut qualifiers = Qualifiers::new(storage);
            if matches!(storage, Storage::RayPayload | Storage::CallableData) {
                qualifiers.annotations.push(Annotation {
                    decoration: Decoration::Location,
                    operands: vec![Operand::Literal(location as u32)],
                });
            }
            let name = self
                .b
                .unit
                .root_variable(value)
                .map_or(self.b.session.names.empty(), |root| self.b.unit[root].name);
            let variable = self.b.add_variable(name, ty, qualifiers, span);
            self.wiring.shared.push(variable);
            variable
        });
        Some((self.b.variable(variable, span), location as u32))
    }

    /// Calls a row with one more argument: the payload, copied in and out of the storage that it
    /// must have.
    pub(super) fn with_payload(
        &mut self,
        row: &str,
        arguments: &[ExprId],
        payload: ExprId,
        storage: Storage,
        mut steps: Steps,
        span: Span,
    ) -> Option<ExprId> {
        let ((held, location), payload) = (
            self.shared_variable(storage, payload)?,
            steps.pin(&mut self.b, payload),
        );
        let mut arguments: Values = arguments
            .iter()
            .map(|&argument| steps.hold(&mut self.b, argument))
            .collect();
        steps.assign(&mut self.b, held, payload);
        arguments.push(if self.dialect.has_nv_rays() {
            self.b.uint(location, span)
        } else {
            held
        });
        steps.push(self.call_rows(row, &arguments, span));
        steps.push(self.give(payload, held));
        Some(steps.finish(&mut self.b))
    }

    pub(super) fn dispatch_mesh(
        &mut self,
        counts: [ExprId; 3],
        payload: ExprId,
        call: &Call,
    ) -> Option<ExprId> {
        let (mut steps, span) = (Steps::default(), call.span);
        let root = self.b.unit.root_variable(payload).filter(|&root| {
            matches!(
                self.b.unit[root].qualifiers.storage,
                Storage::Workgroup | Storage::TaskPayload
            )
        });
        if root.is_none() && self.dialect.has_nv_meshes() {
            return Some(self.b.fail(
                self.b.span(payload),
                "the payload of `DispatchMesh` must be `groupshared`",
            ));
        }
        let counts = counts.map(|count| {
            self.restrict(|it| it.components(count, 1, "a number of groups"));
            self.implicit(count, TypeId::UINT)
        });
        steps.push(self.call_rows("GroupMemoryBarrierWithGroupSync", &[], span));
        if self.dialect.has_nv_meshes() {
            let count = counts
                .into_iter()
                .reduce(|product, count| self.b.binary(BinaryOp::Multiply, product, count, span))?;
            steps.push(self.write_builtin(BuiltIn::TaskCountNV, count, Stage::Task, call));
            for (variable, index) in self
                .nv_payload(self.b.ty(payload), Storage::Output, span)?
                .into_iter()
                .zip(0..)
            {
                let (target, value) = (
                    self.b.variable(variable, span),
                    self.b.member(payload, index, span),
                );
                steps.assign(&mut self.b, target, value);
            }
            return Some(steps.finish(&mut self.b));
        }
        match (self.b.unit[payload].kind, root) {
            // In a library, another entry point may use it as plain shared memory.
            (ExprKind::Variable(_), Some(root)) if self.dialect.stage.is_some() => {
                self.b.unit[root].qualifiers.storage = Storage::TaskPayload
            }
            _ => {
                let (held, _) = self.shared_variable(Storage::TaskPayload, payload)?;
                let variable = self
                    .b
                    .unit
                    .root_variable(held)
                    .filter(|variable| !self.b.unit.globals.contains(variable));
                self.b.unit.globals.extend(variable);
                steps.assign(&mut self.b, held, payload);
            }
        }
        steps.push(self.call_rows("task.DispatchMesh", &counts, span));
        Some(steps.finish(&mut self.b))
    }
}
