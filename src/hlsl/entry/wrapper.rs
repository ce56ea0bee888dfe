//! Builds the function that an entry point is in the module.

use super::{
    interface::{Interface, Route, Slot},
    modes::PRIMITIVES,
    transfer::Port,
};
use crate::{
    codes::{BuiltIn, ExecutionMode, ExecutionModel},
    hlsl::{
        Checker, Context,
        declare::Declared,
        expr::Steps,
        modifiers::{Attribute, Keywords},
        names::{Found, ROOT},
        types::Object,
    },
    options::{Stage, Stages},
    source::{Span, Symbol},
    syntax::ast::Name,
    tree::{
        BinaryOp, Control, EntryPoint, ExprId, Flags, FunctionId, Operand, Qualifiers, StmtId,
        StmtKind, Storage, TypeId, VariableId,
    },
};

/// Where a parameter's argument comes from, and where its value goes.
#[derive(Clone)]
pub enum Source {
    Varying {
        input: Option<Slot>,
        output: Option<Slot>,
    },
    /// An array with an element for each vertex of a patch or a primitive.
    Vertices(Slot),
    /// The output of a geometry shader, and its number.
    Stream(Slot, u32),
    /// Its uses become uses of the outputs, and the argument is a stand-in.
    MeshOutput(Slot),
    /// A uniform, or a payload.
    Value(ExprId),
}

/// A function of the source that the wrapper calls, with all its variables made.
pub struct Callee {
    pub function: FunctionId,
    pub sources: Vec<Source>,
    result: Option<Slot>,
}

impl Checker<'_> {
    pub(super) fn wrap(&mut self, function: FunctionId, stage: Stage, name: Symbol) {
        let (span, errors) = (
            self.b.unit[function].span,
            self.b.session.diagnostics.error_count(),
        );
        let shown = self.b.name(name).to_owned();
        let wrapper = self.made_function(&shown, &[], span);
        let model = match stage {
            Stage::Task if self.dialect.has_nv_meshes() => ExecutionModel::TaskNV,
            Stage::Mesh if self.dialect.has_nv_meshes() => ExecutionModel::MeshNV,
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
        let main = self.connect(&mut interface, function, None);
        let constants = self
            .patch_function(function, stage)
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
        let reached = self.b.unit.callees_first(
            [function]
                .into_iter()
                .chain(constants.as_ref().map(|callee| callee.function)),
            |_, _| {},
        );
        self.check_stage(&mut interface, &main, &reached);
        if self.b.session.diagnostics.error_count() > errors {
            return;
        }
        self.size_distances(&mut interface);
        self.assign_locations(&interface);
        self.rewire_inputs(&interface, &main, &reached);
        self.rewire_mesh_outputs(&interface, &main, &reached);
        self.define_streams(&interface, &main);
        let body = self.within(
            Context {
                function: Some(wrapper),
                ..Context::at(ROOT)
            },
            |this| this.wrapper_body(&mut interface, &main, constants.as_ref(), invocation),
        );
        self.set_body(wrapper, body);
        let inner = format!(
            "{}{}",
            if self.dialect.is_dxc { "src." } else { "@" },
            self.b.name(self.b.unit[function].name)
        );
        self.b.unit[function].name = self.intern(&inner);
        for &builtin in reached
            .iter()
            .flat_map(|&function| &self.functions[function].builtins)
        {
            if !interface.entry.interface.contains(&builtin) {
                interface.entry.interface.push(builtin);
            }
        }
        self.b.unit.entry_points.push(interface.entry);
    }

    fn patch_function(&mut self, hull: FunctionId, stage: Stage) -> Option<FunctionId> {
        let setting = self
            .setting(self.functions[hull].modifiers, Attribute::PatchFunction)
            .filter(|_| stage == Stage::TessControl)?;
        let name = self.string_in(setting, 0)?;
        self.entry_function(name, setting.name.span)
    }

    fn check_stage(&mut self, interface: &mut Interface, main: &Callee, reached: &[FunctionId]) {
        let (entry, span) = (&mut interface.entry, self.b.unit[main.function].span);
        self.check_demands(reached, entry.stage);
        self.set_requested_modes(entry, reached);
        self.set_derivative_groups(entry, reached);
        let has_any =
            |modes: &[ExecutionMode]| modes.iter().any(|&mode| entry.mode(mode).is_some());
        let missing = match entry.stage {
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
        self.b.error(span, missing);
    }

    /// Makes the variables of a function's result and parameters. `hull` is the other function of a patch constant one.
    fn connect(
        &mut self,
        interface: &mut Interface,
        function: FunctionId,
        hull: Option<&Callee>,
    ) -> Callee {
        interface.seen.clear();
        let (stage, result, span) = (
            interface.entry.stage,
            self.b.unit[function].result,
            self.b.unit[function].span,
        );
        let mut route = Route::new(Storage::Output);
        match (
            stage,
            hull,
            interface.entry.mode(ExecutionMode::OutputVertices),
        ) {
            (Stage::TessControl, None, Some(&[Operand::Literal(count)])) => {
                route.count = Some(count.max(1))
            }
            (_, Some(_), _) => route.flags = Flags::PATCH,
            _ => {}
        }
        let result = (result != TypeId::VOID).then(|| {
            let name = self.made_name(
                if hull.is_some() {
                    "@patchConstantOutput"
                } else {
                    "@entryPointOutput"
                },
                span,
            );
            if Stages::RAY.contains(stage) {
                self.b.error(span, "a ray shader cannot return a value");
            }
            self.slot(
                interface,
                route,
                result,
                name,
                self.functions[function].modifiers,
            )
        });
        let mut callee = Callee {
            function,
            sources: Vec::new(),
            result,
        };
        for index in 0..self.functions[function].parameters.len() {
            let source = self.source(interface, &callee, index, route, hull);
            callee.sources.push(source);
        }
        callee
    }

    fn source(
        &mut self,
        interface: &mut Interface,
        callee: &Callee,
        index: usize,
        output: Route,
        hull: Option<&Callee>,
    ) -> Source {
        let (parameter, variable) = (
            self.functions[callee.function].parameters[index],
            self.b.unit[callee.function].parameters[index],
        );
        let (ty, modifiers, stage) = (
            self.b.unit[variable].ty,
            parameter.modifiers,
            interface.entry.stage,
        );
        let (name, mut input) = (
            Name {
                symbol: self.b.unit[variable].name,
                span: self.b.unit[variable].span,
            },
            Route::new(Storage::Input),
        );
        if modifiers.has(Keywords::UNIFORM)
            || self
                .b
                .unit
                .types
                .is_resource(self.b.unit.types.get(self.b.unit.types.innermost(ty)))
        {
            let meaning = self.uniform(
                Declared {
                    name,
                    ty,
                    modifiers,
                    value: None,
                },
                parameter.suffixes,
                None,
            );
            return Source::Value(self.value_of(Found::plain(meaning, name)));
        }
        if Stages::RAY.contains(stage) {
            return self.ray_source(interface, variable, index);
        }
        if stage == Stage::Mesh && modifiers.has(Keywords::MESH_OUTPUT | Keywords::PAYLOAD) {
            return self
                .mesh_source(interface, variable, modifiers)
                .unwrap_or_else(|problem| Source::Value(self.b.fail(name.span, problem)));
        }
        if let Some(Object::Stream(mode, vertex)) =
            self.facts.object(ty).filter(|_| stage == Stage::Geometry)
        {
            let is_stream = |&&other: &&VariableId| {
                matches!(
                    self.facts.object(self.b.unit[other].ty),
                    Some(Object::Stream(..))
                )
            };
            let parameters = &self.b.unit[callee.function].parameters;
            let (number, count) = (
                parameters[..index].iter().filter(is_stream).count() as u32,
                parameters.iter().filter(is_stream).count(),
            );
            interface.entry.set_mode(mode, &[]);
            return Source::Stream(
                self.slot(
                    interface,
                    Route {
                        stream: (count > 1).then_some(number),
                        ..output
                    },
                    vertex,
                    name,
                    modifiers,
                ),
                number,
            );
        }
        if let Some(slot) = hull.and_then(|hull| self.shared_patch(hull, modifiers.keywords, ty)) {
            return Source::Vertices(slot);
        }
        if let Some(&(_, mode, _)) = PRIMITIVES
            .iter()
            .find(|row| stage == Stage::Geometry && modifiers.has(row.0))
        {
            interface.entry.set_mode(mode, &[]);
        }
        let has_vertices = match stage {
            Stage::TessControl | Stage::TessEvaluation => {
                modifiers.has(Keywords::INPUT_PATCH | Keywords::OUTPUT_PATCH)
            }
            _ => stage == Stage::Geometry && !modifiers.has(Keywords::OUT),
        };
        if has_vertices && let Some((element, _)) = self.b.unit.types.as_array(ty) {
            input.count = self.piece_count(ty);
            return Source::Vertices(self.slot(interface, input, element, name, modifiers));
        }
        input
            .flags
            .set(Flags::PATCH, stage == Stage::TessEvaluation);
        let is_output = modifiers.has(Keywords::OUT);
        Source::Varying {
            input: (!is_output || modifiers.has(Keywords::IN))
                .then(|| self.slot(interface, input, ty, name, modifiers)),
            output: is_output.then(|| self.slot(interface, output, ty, name, modifiers)),
        }
    }

    /// The variables that a patch constant function's patch is in, if the hull's own function has them.
    fn shared_patch(&self, hull: &Callee, keywords: Keywords, ty: TypeId) -> Option<Slot> {
        let own = &self.b.unit[hull.function];
        if keywords.contains(Keywords::OUTPUT_PATCH) {
            return hull
                .result
                .clone()
                .filter(|_| self.b.unit.types.element(ty) == Some(own.result));
        }
        hull.sources
            .iter()
            .zip(&own.parameters)
            .find_map(|(source, &parameter)| match source {
                Source::Vertices(slot)
                    if keywords.contains(Keywords::INPUT_PATCH)
                        && self.b.unit[parameter].ty == ty =>
                {
                    Some(slot.clone())
                }
                _ => None,
            })
    }

    /// A payload is passed as itself, so that what is written to it outlives an `IgnoreHit`.
    fn ray_source(
        &mut self,
        interface: &mut Interface,
        parameter: VariableId,
        index: usize,
    ) -> Source {
        let crate::tree::Variable { name, ty, span, .. } = self.b.unit[parameter];
        let storage = match (interface.entry.stage, index) {
            (Stage::ClosestHit | Stage::AnyHit | Stage::Miss, 0) => Storage::IncomingRayPayload,
            (Stage::ClosestHit | Stage::AnyHit, 1) => Storage::HitAttribute,
            (Stage::Callable, 0) => Storage::IncomingCallableData,
            (stage, _) => {
                return Source::Value(self.b.fail(
                    span,
                    format!(
                        "a {} shader does not take this parameter",
                        super::stage_name(stage)
                    ),
                ));
            }
        };
        let passing = &mut self.b.unit[parameter].qualifiers.storage;
        if *passing != Storage::ParameterIn {
            *passing = if storage == Storage::HitAttribute {
                Storage::ParameterIn
            } else {
                Storage::ParameterReference
            };
        }
        let variable = self.list_variable(interface, name, ty, Qualifiers::new(storage), span);
        Source::Value(self.b.variable(variable, span))
    }

    fn statement(&mut self, steps: Steps, span: Span) -> StmtId {
        let all = steps.finish(&mut self.b);
        self.b.stmt(StmtKind::Expr(all), span)
    }

    fn when_equal(&mut self, value: ExprId, number: u32, steps: Steps, span: Span) -> StmtId {
        let (value, number, then) = (
            self.b.convert(value, TypeId::UINT),
            self.b.uint(number, span),
            Some(self.statement(steps, span)),
        );
        let condition = self.b.binary(BinaryOp::Equal, value, number, span);
        self.b.stmt(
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
        let (span, mut steps) = (self.b.unit[main.function].span, Steps::default());
        let invocation = invocation.map(|variable| self.b.variable(variable, span));
        let is_interlocked =
            self.globals.has_ordered_views && interface.entry.stage == Stage::Fragment;
        if is_interlocked {
            let reads = |builtin| {
                interface
                    .entry
                    .interface
                    .iter()
                    .any(|&variable| self.b.unit[variable].qualifiers.builtin == Some(builtin))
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
            steps.push(self.call_rows("interlock.begin", &[], span));
        }
        self.call_through(interface, main, invocation, &mut steps);
        if is_interlocked {
            steps.push(self.call_rows("interlock.end", &[], span));
        }
        // A patch's constants are computed once, when all its control points are known.
        let once = constants.zip(invocation).map(|(constants, invocation)| {
            steps.push(self.call_rows("patch.barrier", &[], span));
            let mut steps = Steps::default();
            self.call_through(interface, constants, None, &mut steps);
            self.when_equal(invocation, 0, steps, span)
        });
        [self.statement(steps, span)]
            .into_iter()
            .chain(once)
            .collect()
    }

    fn call_through(
        &mut self,
        interface: &Interface,
        callee: &Callee,
        vertex: Option<ExprId>,
        steps: &mut Steps,
    ) {
        let (span, mut arguments, mut outputs) =
            (self.b.unit[callee.function].span, Vec::new(), Vec::new());
        let port = |slot| Port {
            interface,
            slot,
            vertex,
            span,
        };
        for (source, parameter) in callee
            .sources
            .iter()
            .zip(self.b.unit[callee.function].parameters.clone())
        {
            let ty = self.b.unit[parameter].ty;
            let value = match source {
                Source::Value(value) => {
                    arguments.push(self.convert(*value, ty));
                    continue;
                }
                Source::Varying { input, .. } => {
                    input.as_ref().map(|slot| self.read_port(port(slot), ty))
                }
                Source::Vertices(slot) => Some(self.read_vertices(port(slot), ty)),
                Source::Stream(_, number) => Some(self.b.uint(*number, span))
                    .map(|number| self.b.construct(ty, &[number], span)),
                Source::MeshOutput(_) => None,
            };
            let local = self.b.add_variable(
                self.b.unit[parameter].name,
                ty,
                Qualifiers::new(Storage::Local),
                span,
            );
            let argument = self.b.variable(local, span);
            value
                .into_iter()
                .for_each(|value| steps.assign(&mut self.b, argument, value));
            arguments.push(argument);
            if let Source::Varying {
                output: Some(slot), ..
            } = source
            {
                outputs.push((slot, argument));
            }
        }
        let call = self.b.call(
            self.here.function,
            callee.function,
            &arguments,
            span,
            |_, converted, _| converted,
        );
        match &callee.result {
            Some(slot) => outputs.insert(0, (slot, steps.copy(&mut self.b, call))),
            None => steps.push(call),
        }
        outputs
            .into_iter()
            .for_each(|(slot, value)| self.write_port(port(slot), value, steps));
    }

    /// The functions for `Append` and `RestartStrip` on a type of stream.
    pub(in crate::hlsl) fn stream_functions(
        &mut self,
        stream: TypeId,
        vertex: TypeId,
        span: Span,
    ) -> [FunctionId; 2] {
        self.wiring
            .streams
            .iter()
            .find(|known| known.0 == stream)
            .map(|known| known.1)
            .unwrap_or_else(|| {
                let functions = [
                    self.made_function("Append", &[stream, vertex], span),
                    self.made_function("RestartStrip", &[stream], span),
                ];
                self.wiring.streams.push((stream, functions));
                functions
            })
    }

    /// Writes the bodies of those functions. Where there are several streams, each tests the number of its own.
    fn define_streams(&mut self, interface: &Interface, main: &Callee) {
        let (span, types): (_, Vec<_>) = (
            self.b.unit[main.function].span,
            self.b.unit.parameter_types(main.function).collect(),
        );
        let streams = || {
            main.sources.iter().zip(&types).filter_map(|(source, &ty)| {
                if let Source::Stream(slot, number) = source {
                    Some((ty, slot, *number))
                } else {
                    None
                }
            })
        };
        let is_alone = streams().count() == 1;
        for (stream, functions) in self
            .wiring
            .streams
            .clone()
            .into_iter()
            .filter(|known| streams().any(|own| own.0 == known.0))
        {
            for (function, row) in functions.into_iter().zip(["stream.emit", "stream.restart"]) {
                let parameters: Vec<_> = self.b.unit[function]
                    .parameters
                    .clone()
                    .into_iter()
                    .map(|parameter| self.b.variable(parameter, span))
                    .collect();
                let body: Vec<_> = streams()
                    .filter(|own| own.0 == stream)
                    .map(|(_, slot, number)| {
                        let (mut steps, operand) = (
                            Steps::default(),
                            (!is_alone).then(|| self.b.uint(number, span)),
                        );
                        parameters.get(1).into_iter().for_each(|&vertex| {
                            self.write_port(
                                Port {
                                    interface,
                                    slot,
                                    vertex: None,
                                    span,
                                },
                                vertex,
                                &mut steps,
                            )
                        });
                        steps.push(self.call_rows(row, operand.as_slice(), span));
                        let own_number = self.b.member(parameters[0], 0, span);
                        if is_alone {
                            self.statement(steps, span)
                        } else {
                            self.when_equal(own_number, number, steps, span)
                        }
                    })
                    .collect();
                if !matches!(self.b.unit[function].body, crate::tree::Body::Statements(earlier) if earlier.is_empty())
                {
                    self.b.error(
                        span,
                        "two geometry shaders in one library cannot have the same type of stream",
                    );
                }
                self.set_body(function, body);
            }
        }
    }
}
