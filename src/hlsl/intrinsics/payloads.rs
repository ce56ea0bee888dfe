//! Rays and mesh dispatches, whose payloads go to other shaders through variables of their own.

use super::{Call, Intrinsics, Values};
use crate::{
    codes::{BuiltIn, Decoration},
    hlsl::{sema::Steps, types::Generic},
    options::Stage,
    source::Span,
    tree::{Annotation, BinaryOp, ExprId, ExprKind, Operand, Qualifiers, Storage, TypeId},
};

impl Intrinsics<'_, '_> {
    /// The origin, the least distance, the direction and the greatest distance.
    pub(super) fn ray_parts(&mut self, ray: ExprId, steps: &mut Steps) -> Option<Values> {
        let (ty, span) = (
            self.sema.facts.predeclared_struct(Generic::RayDesc)?,
            self.sema.b.span(ray),
        );
        let ray = self.sema.implicit(ray, ty);
        let ray = steps.hold(&mut self.sema.b, ray);
        let parts = (0..4).map(|index| self.sema.b.member(ray, index, span));
        Some(parts.collect())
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
            self.sema.implicit(flags, TypeId::UINT),
            self.sema.b.uint(constant, call.span),
        );
        let flags = self.sema.b.binary(BinaryOp::Or, flags, constant, call.span);
        let arguments = [
            &[query, scene, flags, mask],
            &self.ray_parts(ray, &mut steps)?[..],
        ]
        .concat();
        let started = self.call_rows("query.TraceRayInline", &arguments, call.span);
        Some(steps.then(&mut self.sema.b, started))
    }

    /// The variable through which values of `value`'s type go to another shader, and its location.
    pub(super) fn shared_variable(
        &mut self,
        storage: Storage,
        value: ExprId,
    ) -> Option<(ExprId, u32)> {
        let (ty, span) = (self.sema.b.ty(value), self.sema.b.span(value));
        self.sema
            .b
            .unit
            .types
            .contains(ty, |ty| {
                matches!(
                    ty,
                    crate::tree::Type::Numeric(..) | crate::tree::Type::Struct(_)
                )
            })
            .then_some(())
            .filter(|_| !self.sema.b.unit.types.contains_resource(ty))?;
        self.sema.b.note_side_effect(span);
        let alike: Vec<_> = self
            .wiring
            .shared
            .iter()
            .copied()
            .filter(|&variable| self.sema.b.unit[variable].qualifiers.storage == storage)
            .collect();
        let known = alike
            .iter()
            .position(|&variable| self.sema.b.unit[variable].ty == ty);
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
                .sema
                .b
                .unit
                .root_variable(value)
                .map_or(self.sema.b.session.names.empty(), |root| {
                    self.sema.b.unit[root].name
                });
            let variable = self.sema.b.add_variable(name, ty, qualifiers, span);
            self.wiring.shared.push(variable);
            variable
        });
        Some((self.sema.b.variable(variable, span), location as u32))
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
            steps.pin(&mut self.sema.b, payload),
        );
        self.sema.restrict(|it| it.payload(payload));
        let mut arguments: Values = arguments
            .iter()
            .map(|&argument| steps.hold(&mut self.sema.b, argument))
            .collect();
        steps.assign(&mut self.sema.b, held, payload);
        arguments.push(if self.sema.dialect.has_nv_rays() {
            self.sema.b.uint(location, span)
        } else {
            held
        });
        steps.push(self.call_rows(row, &arguments, span));
        steps.push(self.give(payload, held));
        Some(steps.finish(&mut self.sema.b))
    }

    pub(super) fn dispatch_mesh(
        &mut self,
        counts: [ExprId; 3],
        payload: ExprId,
        call: &Call,
    ) -> Option<ExprId> {
        let (mut steps, span) = (Steps::default(), call.span);
        self.sema.b.note_side_effect(span);
        let root = self.sema.b.unit.root_variable(payload).filter(|&root| {
            matches!(
                self.sema.b.unit[root].qualifiers.storage,
                Storage::Workgroup | Storage::TaskPayload
            )
        });
        if root.is_none() && self.sema.dialect.has_nv_meshes() {
            return Some(self.sema.b.fail(
                self.sema.b.span(payload),
                "the payload of `DispatchMesh` must be `groupshared`",
            ));
        }
        let counts = counts.map(|count| {
            self.sema
                .restrict(|it| it.components(count, 1, "a number of groups"));
            self.sema.implicit(count, TypeId::UINT)
        });
        steps.push(self.call_rows("GroupMemoryBarrierWithGroupSync", &[], span));
        if self.sema.dialect.has_nv_meshes() {
            let count = counts.into_iter().reduce(|product, count| {
                self.sema.b.binary(BinaryOp::Multiply, product, count, span)
            })?;
            steps.push(self.write_builtin(BuiltIn::TaskCountNV, count, Stage::Task, call));
            for (variable, index) in self
                .wiring
                .nv_payload(self.sema, self.sema.b.ty(payload), Storage::Output, span)?
                .into_iter()
                .zip(0..)
            {
                let (target, value) = (
                    self.sema.b.variable(variable, span),
                    self.sema.b.member(payload, index, span),
                );
                steps.assign(&mut self.sema.b, target, value);
            }
            return Some(steps.finish(&mut self.sema.b));
        }
        match (self.sema.b.unit[payload].kind, root) {
            // In a library, another entry point may use it as plain shared memory.
            (ExprKind::Variable(_), Some(root)) if self.sema.dialect.stage.is_some() => {
                self.sema.b.unit[root].qualifiers.storage = Storage::TaskPayload
            }
            _ => {
                let (held, _) = self.shared_variable(Storage::TaskPayload, payload)?;
                let variable = self
                    .sema
                    .b
                    .unit
                    .root_variable(held)
                    .filter(|variable| !self.sema.b.unit.globals.contains(variable));
                self.sema.b.unit.globals.extend(variable);
                steps.assign(&mut self.sema.b, held, payload);
            }
        }
        steps.push(self.call_rows("task.DispatchMesh", &counts, span));
        Some(steps.finish(&mut self.sema.b))
    }
}
