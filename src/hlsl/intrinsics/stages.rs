//! The intrinsics and methods that talk to the pipeline: pixels, geometry, meshes and rays.

use super::{Call, Intrinsic, Intrinsics, methods::Method};
use crate::{
    codes::BuiltIn,
    hlsl::{predeclared::FLOAT4X3, sema::Steps},
    options::{Stage, Stages},
    source::Span,
    tree::{
        self, BinaryOp, Control, ExprId, FunctionId, Number, Operand, Scalar, StmtKind, Storage,
        TypeId,
    },
};

impl Intrinsics<'_, '_> {
    pub(super) fn stage_intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<ExprId> {
        use Intrinsic::*;
        let (span, suffix) = (
            call.span,
            if self.sema.dialect.has_nv_rays() {
                "_nv"
            } else {
                ""
            },
        );
        Some(match (intrinsic, call.arguments) {
            (Input(BuiltIn::RayTmaxKHR, ty), []) if self.sema.dialect.has_nv_rays() => {
                self.read_builtin(BuiltIn::HitTNV, ty, call)
            }
            (Input(builtin, ty), []) => self.read_builtin(builtin, ty, call),
            (TransposedInput(builtin), []) => {
                let matrix = self.read_builtin(builtin, FLOAT4X3, call);
                self.transpose(matrix, span)?
            }
            (IsHelperLane, [])
                if self
                    .sema
                    .dialect
                    .stage
                    .is_some_and(|stage| stage != Stage::Fragment) =>
            {
                self.sema
                    .b
                    .scalar(crate::tree::Scalar::Bool, false.into(), span)
            }
            (IsHelperLane, []) if self.sema.dialect.has_spirv(6) => {
                self.read_builtin(BuiltIn::HelperInvocation, TypeId::BOOL, call)
            }
            (IsHelperLane, []) => self.call_rows("helper.is", &[], span),
            (Mode | ModeById, &[mode, ref operands @ ..]) => {
                self.request_mode(mode, operands, matches!(intrinsic, ModeById))
            }
            (Clip, &[value]) => self.clip(value, span)?,
            (AttributeAtVertex, &[attribute, vertex]) => {
                let vertex = self.sema.implicit(vertex, TypeId::UINT);
                self.demand(Stages::of(&[Stage::Fragment]), "GetAttributeAtVertex", span);
                self.sema
                    .restrict(|it| it.components(vertex, 1, "a vertex's index"));
                self.call_rows("attribute.at_vertex", &[attribute, vertex], span)
            }
            (Interpolate, &[attribute, ..])
                if self.sema.b.ty(attribute).scalar() == Some(Scalar::F16) =>
            {
                self.sema.b.fail(
                    span,
                    "SPIR-V can interpolate again only a 32-bit input; declare it as `float`",
                )
            }
            (Interpolate, _) => self.call_named(call),
            (TraceRay, &[ref leading @ .., ray, payload]) if leading.len() == 6 => {
                let mut steps = Steps::default();
                let arguments = [leading, &self.ray_parts(ray, &mut steps)?].concat();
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
                steps.assign(&mut self.sema.b, held, attributes);
                let accepted = self.call_rows("ray.ReportHit", &[distance, kind], span);
                steps.then(&mut self.sema.b, accepted)
            }
            (IgnoreHit, []) => self.call_rows(&format!("ray{suffix}.IgnoreHit"), &[], span),
            (AcceptHit, []) => {
                self.call_rows(&format!("ray{suffix}.AcceptHitAndEndSearch"), &[], span)
            }
            (SetMeshOutputCounts, &[_, primitives]) if self.sema.dialect.has_nv_meshes() => {
                self.write_builtin(BuiltIn::PrimitiveCountNV, primitives, Stage::Mesh, call)
            }
            (SetMeshOutputCounts, _) => self.call_named(call),
            (DispatchMesh, &[x, y, z, payload]) => self.dispatch_mesh([x, y, z], payload, call)?,
            _ => return None,
        })
    }

    fn read_builtin(&mut self, builtin: BuiltIn, ty: TypeId, call: &Call) -> ExprId {
        let variable = self
            .sema
            .builtin_variable(builtin, ty, Storage::Input, call.span);
        self.here
            .function
            .into_iter()
            .for_each(|function| self.functions[function].builtins.push(variable));
        self.sema.b.variable(variable, call.span)
    }

    pub(super) fn write_builtin(
        &mut self,
        builtin: BuiltIn,
        count: ExprId,
        stage: Stage,
        call: &Call,
    ) -> ExprId {
        self.demand(Stages::of(&[stage]), &self.text_of(call), call.span);
        let variable =
            self.sema
                .builtin_variable(builtin, TypeId::UINT, Storage::Output, call.span);
        let target = self.sema.b.variable(variable, call.span);
        self.give(target, count)
    }

    fn clip(&mut self, value: ExprId, span: Span) -> Option<ExprId> {
        let zero = self.sema.untyped(Number::Int(0), span);
        let negatives = self.sema.arithmetic(BinaryOp::Less, value, zero, span)?;
        let any = self.reduce("vector.any", BinaryOp::Or, negatives, span)?;
        self.demand(Stages::of(&[Stage::Fragment]), "clip", span);
        // The function has the line of its first call.
        self.sema.b.note_side_effect(span);
        let function = self.wiring.discard_if.unwrap_or_else(|| {
            let function =
                self.functions
                    .made_function(&mut self.sema.b, "clip", &[TypeId::BOOL], span);
            let jump = self.sema.dialect.discard();
            let (condition, then) = (
                self.sema
                    .b
                    .variable(self.sema.b.unit[function].parameters[0], span),
                Some(self.sema.b.stmt(StmtKind::Jump(jump), span)),
            );
            let body = self.sema.b.stmt(
                StmtKind::If {
                    condition,
                    then,
                    otherwise: None,
                    control: Control::None,
                },
                span,
            );
            self.sema.set_body(function, [body]);
            *self.wiring.discard_if.insert(function)
        });
        Some(self.call_made(function, &[any], span))
    }

    fn call_made(&mut self, function: FunctionId, arguments: &[ExprId], span: Span) -> ExprId {
        self.sema.b.call(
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
        let [append, restart] =
            self.stream_functions(self.sema.b.ty(stream), vertex_type, call.span);
        match (method, call.arguments) {
            (Method::Append, &[vertex]) => {
                let vertex = self.sema.implicit(vertex, vertex_type);
                Some(self.call_made(append, &[stream, vertex], call.span))
            }
            (Method::RestartStrip, []) => Some(self.call_made(restart, &[stream], call.span)),
            _ => None,
        }
    }

    /// `vk::ext_execution_mode`, which applies to every entry point that reaches it.
    fn request_mode(&mut self, mode: ExprId, operands: &[ExprId], by_id: bool) -> ExprId {
        let operands = operands
            .iter()
            .map(
                |&operand| match by_id && self.sema.b.unit.is_constant(operand) {
                    true => Some(Operand::Id(operand)),
                    false => self
                        .sema
                        .constant_count(operand, "the operand of an execution mode")
                        .map(Operand::Literal),
                },
            )
            .collect();
        if let (Some(mode), Some(operands), Some(function)) =
            (self.sema.numbered_mode(mode), operands, self.here.function)
        {
            self.functions[function]
                .modes
                .push(tree::Mode { mode, operands });
        }
        self.sema.b.convert(mode, TypeId::VOID)
    }

    /// The functions for `Append` and `RestartStrip` on a type of stream.
    fn stream_functions(&mut self, stream: TypeId, vertex: TypeId, span: Span) -> [FunctionId; 2] {
        self.sema.b.note_side_effect(span);
        self.wiring
            .streams
            .iter()
            .find(|known| known.0 == stream)
            .map(|known| known.1)
            .unwrap_or_else(|| {
                let functions = [
                    self.functions.made_function(
                        &mut self.sema.b,
                        "Append",
                        &[stream, vertex],
                        span,
                    ),
                    self.functions
                        .made_function(&mut self.sema.b, "RestartStrip", &[stream], span),
                ];
                self.wiring.streams.push((stream, functions));
                functions
            })
    }
}
