//! The intrinsics and methods that talk to the pipeline: pixels, geometry, meshes and rays.

use super::{Call, Intrinsic, methods::Method};
use crate::{
    codes::BuiltIn,
    hlsl::{Checker, Site, entry::InputUse, expr::Steps, predeclared::FLOAT4X3},
    options::{Stage, Stages},
    source::Span,
    tree::{BinaryOp, Control, ExprId, FunctionId, Number, Scalar, StmtKind, Storage, TypeId},
};

impl Checker<'_> {
    pub(super) fn stage_intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<ExprId> {
        use Intrinsic::*;
        let (span, suffix) = (
            call.span,
            if self.dialect.has_nv_rays() {
                "_nv"
            } else {
                ""
            },
        );
        Some(match (intrinsic, call.arguments) {
            (Input(BuiltIn::RayTmaxKHR, ty), []) if self.dialect.has_nv_rays() => {
                self.read_builtin(BuiltIn::HitTNV, ty, call)
            }
            (Input(builtin, ty), []) => self.read_builtin(builtin, ty, call),
            (TransposedInput(builtin), []) => {
                let matrix = self.read_builtin(builtin, FLOAT4X3, call);
                self.transpose(matrix, span)?
            }
            (IsHelperLane, [])
                if self
                    .dialect
                    .stage
                    .is_some_and(|stage| stage != Stage::Fragment) =>
            {
                self.b.scalar(crate::tree::Scalar::Bool, false.into(), span)
            }
            (IsHelperLane, []) if self.dialect.has_spirv(6) => {
                self.read_builtin(BuiltIn::HelperInvocation, TypeId::BOOL, call)
            }
            (IsHelperLane, []) => self.call_rows("helper.is", &[], span),
            (Mode | ModeById, &[mode, ref operands @ ..]) => {
                self.request_mode(mode, operands, matches!(intrinsic, ModeById))
            }
            (Clip, &[value]) => self.clip(value, span)?,
            (AttributeAtVertex, &[attribute, vertex]) => {
                let vertex = self.implicit(vertex, TypeId::UINT);
                self.demand(Stages::of(&[Stage::Fragment]), "GetAttributeAtVertex", span);
                self.input_itself(attribute, vertex)
            }
            (Interpolate, &[attribute, ..])
                if self.b.ty(attribute).scalar() == Some(Scalar::F16) =>
            {
                self.b.fail(
                    span,
                    "SPIR-V can interpolate again only a 32-bit input; declare it as `float`",
                )
            }
            (Interpolate, _) => self.call_named(call),
            (TraceRay, &[ref leading @ .., ray, payload]) if leading.len() == 6 => {
                let mut steps = Steps::default();
                let arguments = [leading, &self.ray_parts(ray, &mut steps)].concat();
                self.with_payload(
                    &format!("ray{suffix}.TraceRay"),
                    &arguments,
                    payload,
                    Storage::RayPayload,
                    steps,
                    span,
                )?
            }
            (CallShader, &[index, data]) => self.with_payload(
                &format!("ray{suffix}.CallShader"),
                &[index],
                data,
                Storage::CallableData,
                Steps::default(),
                span,
            )?,
            (ReportHit, &[distance, kind, attributes]) => {
                let (mut steps, (held, _)) = (
                    Steps::default(),
                    self.shared_variable(Storage::HitAttribute, attributes)?,
                );
                steps.assign(&mut self.b, held, attributes);
                let accepted = self.call_rows("ray.ReportHit", &[distance, kind], span);
                steps.then(&mut self.b, accepted)
            }
            (IgnoreHit, []) => self.call_rows(&format!("ray{suffix}.IgnoreHit"), &[], span),
            (AcceptHit, []) => {
                self.call_rows(&format!("ray{suffix}.AcceptHitAndEndSearch"), &[], span)
            }
            (SetMeshOutputCounts, &[_, primitives]) if self.dialect.has_nv_meshes() => {
                self.write_builtin(BuiltIn::PrimitiveCountNV, primitives, Stage::Mesh, call)
            }
            (SetMeshOutputCounts, _) => self.call_named(call),
            (DispatchMesh, &[x, y, z, payload]) => self.dispatch_mesh([x, y, z], payload, call)?,
            _ => return None,
        })
    }

    fn read_builtin(&mut self, builtin: BuiltIn, ty: TypeId, call: &Call) -> ExprId {
        let variable = self.builtin_variable(builtin, ty, Storage::Input, call.span);
        self.here
            .function
            .into_iter()
            .for_each(|function| self.functions[function].builtins.push(variable));
        self.b.variable(variable, call.span)
    }

    pub(super) fn write_builtin(
        &mut self,
        builtin: BuiltIn,
        count: ExprId,
        stage: Stage,
        call: &Call,
    ) -> ExprId {
        self.demand(Stages::of(&[stage]), &self.text_of(call), call.span);
        let variable = self.builtin_variable(builtin, TypeId::UINT, Storage::Output, call.span);
        let target = self.b.variable(variable, call.span);
        self.give(target, count)
    }

    /// A node that the entry point's wrapper will turn into the input that `attribute` is a copy
    /// of.
    fn input_itself(&mut self, attribute: ExprId, vertex: ExprId) -> ExprId {
        let node = self.b.copy(attribute);
        self.wiring
            .input_uses
            .extend(self.here.function.map(|function| InputUse {
                function,
                node,
                vertex,
            }));
        node
    }

    fn clip(&mut self, value: ExprId, span: Span) -> Option<ExprId> {
        let zero = self.untyped(Number::Int(0), span);
        let negatives = self.arithmetic(BinaryOp::Less, value, zero, span)?;
        let any = self.reduce("vector.any", BinaryOp::Or, negatives, span)?;
        self.demand(Stages::of(&[Stage::Fragment]), "clip", span);
        let function = self.wiring.discard_if.unwrap_or_else(|| {
            let function = self.made_function("clip", &[TypeId::BOOL], span);
            let jump = self.within(Site::at(self.here.context), |this| this.discard(span));
            let (condition, then) = (
                self.b.variable(self.b.unit[function].parameters[0], span),
                Some(self.b.stmt(StmtKind::Jump(jump), span)),
            );
            let body = self.b.stmt(
                StmtKind::If {
                    condition,
                    then,
                    otherwise: None,
                    control: Control::None,
                },
                span,
            );
            self.set_body(function, [body]);
            *self.wiring.discard_if.insert(function)
        });
        Some(self.call_made(function, &[any], span))
    }

    fn call_made(&mut self, function: FunctionId, arguments: &[ExprId], span: Span) -> ExprId {
        self.b.call(
            self.here.function,
            function,
            arguments,
            span,
            |_, converted, _| converted,
        )
    }

    /// `Append` and `RestartStrip` call functions whose bodies the entry point's wrapper writes.
    pub(super) fn stream_method(
        &mut self,
        stream: ExprId,
        vertex_type: TypeId,
        method: Method,
        call: &Call,
    ) -> Option<ExprId> {
        let [append, restart] = self.stream_functions(self.b.ty(stream), vertex_type, call.span);
        match (method, call.arguments) {
            (Method::Append, &[vertex]) => {
                let vertex = self.implicit(vertex, vertex_type);
                Some(self.call_made(append, &[stream, vertex], call.span))
            }
            (Method::RestartStrip, []) => Some(self.call_made(restart, &[stream], call.span)),
            _ => None,
        }
    }
}
