//! Builds the function that an entry point is in the module.

use super::{
    EntryPoints, Request,
    interface::{Interface, Route},
    modes::PRIMITIVES,
    parameters::{Callee, Source},
    transfer::Port,
};
use crate::{
    codes::{BuiltIn, ExecutionMode, ExecutionModel},
    hlsl::{
        declare::Globals,
        modifiers::{Attribute, Keywords},
        sema::Steps,
    },
    options::{Stage, Stages},
    source::Span,
    tree::{
        BinaryOp, Control, EntryPoint, ExprId, FunctionId, Qualifiers, StmtId, StmtKind, Storage,
        TypeId, VariableId,
    },
};

impl EntryPoints<'_, '_> {
    pub(super) fn wrap(&mut self, request: Request) {
        let Request {
            function,
            stage,
            name,
            ..
        } = request;
        let span = self.sema.b.unit[function].span;
        let shown = self.sema.b.name(name).to_owned();
        let wrapper = self
            .functions
            .made_function(&mut self.sema.b, &shown, &[], span);
        let model = match stage {
            Stage::Task if self.sema.dialect.has_nv_meshes() => ExecutionModel::TaskNV,
            Stage::Mesh if self.sema.dialect.has_nv_meshes() => ExecutionModel::MeshNV,
            _ => stage.execution_model(),
        };
        let entry = EntryPoint {
            stage,
            model,
            function: Some(wrapper),
            name,
            modes: Vec::new(),
            interface: Vec::new(),
        };
        let (varyings, distances, seen) = Default::default();
        let mut interface = Interface {
            entry,
            uniforms: request.uniforms,
            varyings,
            pieces: 0,
            distances,
            seen,
        };
        self.set_stated_modes(
            &mut interface.entry,
            self.functions[function].modifiers,
            span,
        );
        if self.functions[function].is_node {
            self.set_node_modes(&mut interface.entry, function);
        }
        let main = self.connect(&mut interface, function, None);
        let constants = request
            .patch_function
            .map(|constants| self.connect(&mut interface, constants, Some(&main)));
        let invocation = (stage == Stage::TessControl).then(|| {
            self.own_builtin(
                &mut interface,
                Route::new(Storage::Input),
                BuiltIn::InvocationId,
                TypeId::UINT,
                span,
            )
        });
        let reached = self.sema.b.unit.callees_first(
            [function]
                .into_iter()
                .chain(constants.as_ref().map(|callee| callee.function)),
            |_, _| {},
        );
        self.check_stage(&mut interface, &main, &reached);
        if self.sema.b.session.diagnostics.has_errors() {
            return;
        }
        self.size_distances(&mut interface);
        self.assign_locations(&interface);

        self.define_streams(&interface, &main);
        let body = self.wrapper_body(&mut interface, &main, constants.as_ref(), invocation);
        self.sema.set_body(wrapper, body);
        let inner = format!(
            "{}{}",
            self.sema.conventions.wrapped_prefix,
            self.sema.b.name(self.sema.b.unit[function].name)
        );
        self.sema.b.unit[function].name = self.sema.intern(&inner);
        for &builtin in reached
            .iter()
            .flat_map(|&function| &self.functions[function].builtins)
        {
            if !interface.entry.interface.contains(&builtin) {
                interface.entry.interface.push(builtin);
            }
        }
        self.sema.b.unit.entry_points.push(interface.entry);
    }

    pub(super) fn patch_function(&mut self, hull: FunctionId, stage: Stage) -> Option<FunctionId> {
        let setting = self
            .sema
            .setting(self.functions[hull].modifiers, Attribute::PatchFunction)
            .filter(|_| stage == Stage::TessControl)?;
        let name = self.sema.string_in(setting, 0)?;
        self.entry_function(name, setting.name.span)
    }

    fn check_stage(&mut self, interface: &mut Interface, main: &Callee, reached: &[FunctionId]) {
        let (entry, span) = (&mut interface.entry, self.sema.b.unit[main.function].span);
        self.check_demands(reached, entry.stage);
        self.set_requested_modes(entry, reached);
        self.set_derivative_groups(entry, reached);
        let has_any =
            |modes: &[ExecutionMode]| modes.iter().any(|&mode| entry.mode(mode).is_some());
        let missing = match entry.stage {
            stage
                if Stages::RAY.contains(stage)
                    && !self.sema.conventions.allows_rays_before_spirv_1_4
                    && !self.sema.dialect.has_spirv(4)
                    && !self.sema.dialect.has_nv_rays() =>
            {
                "ray tracing needs SPIR-V 1.4: pass `-fspv-target-env=vulkan1.2`"
            }
            Stage::Geometry if !has_any(&PRIMITIVES.map(|row| row.1)) => {
                "a geometry shader needs an input such as `triangle Vertex input[3]`"
            }
            Stage::Geometry
                if !main
                    .sources
                    .iter()
                    .any(|source| matches!(source, Source::Stream(..))) =>
            {
                "a geometry shader needs an output such as `inout TriangleStream<Vertex> output`"
            }
            Stage::Mesh if !has_any(&[ExecutionMode::OutputVertices]) => {
                "a mesh shader needs an output such as `out vertices Vertex output[64]`"
            }
            Stage::Mesh
                if !self.functions[main.function]
                    .parameters
                    .iter()
                    .any(|parameter| parameter.modifiers.has(Keywords::INDICES)) =>
            {
                "a mesh shader needs an output such as `out indices uint3 triangles[64]`"
            }
            _ => return,
        };
        self.sema.b.error(span, missing);
    }

    pub(super) fn statement(&mut self, steps: Steps, span: Span) -> StmtId {
        let all = steps.finish(&mut self.sema.b);
        self.sema.b.stmt(StmtKind::Expr(all), span)
    }

    pub(super) fn when_equal(
        &mut self,
        value: ExprId,
        number: u32,
        steps: Steps,
        span: Span,
    ) -> StmtId {
        let (value, number, then) = (
            self.sema.b.convert(value, TypeId::UINT),
            self.sema.b.uint(number, span),
            Some(self.statement(steps, span)),
        );
        let condition = self.sema.b.binary(BinaryOp::Equal, value, number, span);
        self.sema.b.stmt(
            StmtKind::If {
                condition,
                then,
                otherwise: None,
                control: Control::None,
            },
            span,
        )
    }

    /// `invocation` is the control point that a hull shader computes.
    fn wrapper_body(
        &mut self,
        interface: &mut Interface,
        main: &Callee,
        constants: Option<&Callee>,
        invocation: Option<VariableId>,
    ) -> Vec<StmtId> {
        let (span, mut steps) = (self.sema.b.unit[main.function].span, Steps::default());
        let invocation = invocation.map(|variable| self.sema.b.variable(variable, span));
        let is_interlocked =
            interface.entry.stage == Stage::Fragment && self.reaches_ordered_view(main.function);
        if is_interlocked {
            let reads =
                |builtin| {
                    interface.entry.interface.iter().any(|&variable| {
                        self.sema.b.unit[variable].qualifiers.builtin == Some(builtin)
                    })
                };
            let finest = [
                (BuiltIn::SampleId, ExecutionMode::SampleInterlockOrderedEXT),
                (
                    BuiltIn::ShadingRateKHR,
                    ExecutionMode::ShadingRateInterlockOrderedEXT,
                ),
            ]
            .into_iter()
            .find(|row| reads(row.0));
            interface.entry.set_mode(
                finest.map_or(ExecutionMode::PixelInterlockOrderedEXT, |row| row.1),
                &[],
            );
            steps.push(self.sema.call_primitive("interlock.begin", &[], span));
        }
        self.call_through(interface, main, invocation, &mut steps);
        if is_interlocked {
            steps.push(self.sema.call_primitive("interlock.end", &[], span));
        }
        // A patch's constants are computed once, when all its control points are known.
        let once = constants.zip(invocation).map(|(constants, invocation)| {
            steps.push(self.sema.call_primitive("patch.barrier", &[], span));
            let mut steps = Steps::default();
            self.call_through(interface, constants, None, &mut steps);
            self.when_equal(invocation, 0, steps, span)
        });
        [self.statement(steps, span)]
            .into_iter()
            .chain(once)
            .collect()
    }

    /// Only a shader that uses one pays for the interlock, and needs the device to have it.
    fn reaches_ordered_view(&self, function: FunctionId) -> bool {
        let Globals {
            ordered_views,
            ordered_users,
            ..
        } = &self.globals;
        !ordered_views.is_empty()
            && self
                .sema
                .b
                .unit
                .callees_first([function], |_, _| {})
                .iter()
                .any(|reached| ordered_users.contains(reached))
    }

    fn call_through(
        &mut self,
        interface: &Interface,
        callee: &Callee,
        vertex: Option<ExprId>,
        steps: &mut Steps,
    ) {
        let (span, mut arguments, mut outputs) = (
            self.sema.b.unit[callee.function].span,
            Vec::new(),
            Vec::new(),
        );
        let port = |stage_value| Port {
            interface,
            stage_value,
            vertex,
            span,
        };
        for (source, parameter) in callee
            .sources
            .iter()
            .zip(self.sema.b.unit[callee.function].parameters.clone())
        {
            let ty = self.sema.b.unit[parameter].ty;
            let value = match source {
                Source::Value(value) => {
                    arguments.push(self.sema.convert(*value, ty));
                    continue;
                }
                Source::Varying { input, .. } => input
                    .as_ref()
                    .map(|stage_value| self.read_port(port(stage_value), ty)),
                Source::Vertices(stage_value) => Some(self.read_vertices(port(stage_value), ty)),
                Source::Stream(_, number) => Some(self.sema.b.uint(*number, span))
                    .map(|number| self.sema.b.construct(ty, &[number], span)),
                Source::MeshOutput(_) => None,
            };
            let local = self.sema.b.add_variable(
                self.sema.b.unit[parameter].name,
                ty,
                Qualifiers::new(Storage::Local),
                span,
            );
            let argument = self.sema.b.variable(local, span);
            value
                .into_iter()
                .for_each(|value| steps.assign(&mut self.sema.b, argument, value));
            arguments.push(argument);
            match source {
                Source::Varying {
                    output: Some(stage_value),
                    ..
                } => outputs.push((stage_value, argument)),
                Source::MeshOutput(stage_value) => {
                    self.define_setters(interface, local, stage_value)
                }
                _ => {}
            }
        }
        let call = self.sema.b.call(
            interface.entry.function,
            callee.function,
            &arguments,
            span,
            |_, converted, _| converted,
        );
        match &callee.result {
            Some(stage_value) => {
                outputs.insert(0, (stage_value, steps.copy(&mut self.sema.b, call)))
            }
            None => steps.push(call),
        }
        outputs
            .into_iter()
            .for_each(|(stage_value, value)| self.write_port(port(stage_value), value, steps));
    }
}
