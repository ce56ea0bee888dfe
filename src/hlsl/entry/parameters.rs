//! Finds where each of an entry point's parameters comes from, and where its result goes.

use super::{
    EntryPoints,
    interface::{Interface, Route, StageValue},
    modes::PRIMITIVES,
};
use crate::{
    codes::ExecutionMode,
    hlsl::{modifiers::Keywords, types::Object},
    options::{Stage, Stages},
    source::Span,
    syntax::ast::Name,
    tree::{ExprId, Flags, FunctionId, Operand, Qualifiers, Storage, TypeId, VariableId},
};

/// Where a parameter's argument comes from, and where its value goes.
#[derive(Clone)]
pub enum Source {
    Varying {
        input: Option<StageValue>,
        output: Option<StageValue>,
    },
    /// An array with an element for each vertex of a patch or a primitive.
    Vertices(StageValue),
    /// The output of a geometry shader, and its number.
    Stream(StageValue, u32),
    /// The argument is a local, each store to which is repeated on these outputs.
    MeshOutput(StageValue),
    /// A uniform, or a payload.
    Value(ExprId),
}

/// A function of the source that the wrapper calls, with all its variables made.
pub struct Callee {
    pub function: FunctionId,
    pub sources: Vec<Source>,
    pub result: Option<StageValue>,
}

impl EntryPoints<'_, '_> {
    /// Makes the variables of a function's result and parameters. `hull` is the other function of a
    /// patch constant one.
    pub(super) fn connect(
        &mut self,
        interface: &mut Interface,
        function: FunctionId,
        hull: Option<&Callee>,
    ) -> Callee {
        interface.seen.clear();
        let (stage, result, span) = (
            interface.entry.stage,
            self.sema.b.unit[function].result,
            self.sema.b.unit[function].span,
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
            let name = self.sema.made_name(
                if hull.is_some() {
                    "@patchConstantOutput"
                } else {
                    "@entryPointOutput"
                },
                span,
            );
            if Stages::RAY.contains(stage) {
                self.sema
                    .b
                    .error(span, "a ray shader cannot return a value");
            }
            self.stage_value(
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
        let payloads = match self.functions[function].is_node {
            true => self.node_arguments(&mut interface.entry, function),
            false => Vec::new(),
        };
        for index in 0..self.functions[function].parameters.len() {
            let source = match payloads.get(index) {
                Some(&Some(payload)) => Source::Value(payload),
                _ => self.source(interface, &callee, index, route, hull),
            };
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
            self.sema.b.unit[callee.function].parameters[index],
        );
        let (ty, modifiers, stage) = (
            self.sema.b.unit[variable].ty,
            parameter.modifiers,
            interface.entry.stage,
        );
        let (name, mut input) = (
            Name {
                symbol: self.sema.b.unit[variable].name,
                span: self.sema.b.unit[variable].span,
            },
            Route::new(Storage::Input),
        );
        if let Some(&(_, value)) = interface.uniforms.iter().find(|it| it.0 == variable) {
            return Source::Value(value);
        }
        let is_stream = matches!(self.sema.facts.object(ty), Some(Object::Stream(..)));
        self.sema
            .restrict(|it| it.entry_parameter(name, modifiers.keywords, is_stream));
        if Stages::RAY.contains(stage) {
            return self.ray_source(interface, variable, modifiers.keywords, index);
        }
        if stage == Stage::Mesh && modifiers.has(Keywords::MESH_OUTPUT | Keywords::PAYLOAD) {
            return self
                .mesh_source(interface, variable, modifiers)
                .unwrap_or_else(|problem| Source::Value(self.sema.b.fail(name.span, problem)));
        }
        if let Some(Object::Stream(mode, vertex)) = self
            .sema
            .facts
            .object(ty)
            .filter(|_| stage == Stage::Geometry)
        {
            let (number, count) = self.stream_number(callee.function, index);
            interface.entry.set_mode(mode, &[]);
            return Source::Stream(
                self.stage_value(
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
        if let Some(stage_value) =
            hull.and_then(|hull| self.shared_patch(hull, modifiers.keywords, ty))
        {
            return Source::Vertices(stage_value);
        }
        if hull.is_some_and(|hull| self.disagrees_with_patch(hull, modifiers.keywords, ty)) {
            self.sema.b.error(
                name.span,
                "this patch has another size than the hull shader's own",
            );
        }
        if stage == Stage::Geometry {
            self.set_input_primitive(interface, modifiers.keywords, ty, name.span);
        }
        let has_vertices = match stage {
            Stage::TessControl | Stage::TessEvaluation => {
                modifiers.has(Keywords::INPUT_PATCH | Keywords::OUTPUT_PATCH)
            }
            _ => stage == Stage::Geometry && !modifiers.has(Keywords::OUT),
        };
        if has_vertices && let Some((element, _)) = self.sema.b.unit.types.as_array(ty) {
            input.count = self.sema.piece_count(ty);
            return Source::Vertices(self.stage_value(interface, input, element, name, modifiers));
        }
        input
            .flags
            .set(Flags::PATCH, stage == Stage::TessEvaluation);
        let is_output = modifiers.has(Keywords::OUT);
        Source::Varying {
            input: (!is_output || modifiers.has(Keywords::IN))
                .then(|| self.stage_value(interface, input, ty, name, modifiers)),
            output: is_output.then(|| self.stage_value(interface, output, ty, name, modifiers)),
        }
    }

    /// Which of a function's streams a parameter is, and how many there are.
    fn stream_number(&self, function: FunctionId, index: usize) -> (u32, usize) {
        let is_stream = |&&other: &&VariableId| {
            matches!(
                self.sema.facts.object(self.sema.b.unit[other].ty),
                Some(Object::Stream(..))
            )
        };
        let parameters = &self.sema.b.unit[function].parameters;
        (
            parameters[..index].iter().filter(is_stream).count() as u32,
            parameters.iter().filter(is_stream).count(),
        )
    }

    fn set_input_primitive(
        &mut self,
        interface: &mut Interface,
        keywords: Keywords,
        ty: TypeId,
        span: Span,
    ) {
        let Some(&(_, mode, count)) = PRIMITIVES.iter().find(|row| keywords.intersects(row.0))
        else {
            return;
        };
        interface.entry.set_mode(mode, &[]);
        let array = self.sema.b.unit.types.as_array(ty);
        if array.is_some_and(|(_, length)| length != count.into()) {
            let message = format!("this kind of primitive has {count} vertices");
            self.sema.b.error(span, message);
        }
    }

    /// The variables that a patch constant function's patch is in, if the hull's own function has
    /// them.
    fn shared_patch(&self, hull: &Callee, keywords: Keywords, ty: TypeId) -> Option<StageValue> {
        let own = &self.sema.b.unit[hull.function];
        if keywords.contains(Keywords::OUTPUT_PATCH) {
            return hull
                .result
                .clone()
                .filter(|_| self.sema.b.unit.types.element(ty) == Some(own.result));
        }
        hull.sources
            .iter()
            .zip(&own.parameters)
            .find_map(|(source, &parameter)| match source {
                Source::Vertices(stage_value)
                    if keywords.contains(Keywords::INPUT_PATCH)
                        && self.sema.b.unit[parameter].ty == ty =>
                {
                    Some(stage_value.clone())
                }
                _ => None,
            })
    }

    /// Whether both functions of a hull shader take the input patch, with different sizes.
    fn disagrees_with_patch(&self, hull: &Callee, keywords: Keywords, ty: TypeId) -> bool {
        let size = |ty| {
            self.sema
                .b
                .unit
                .types
                .as_array(ty)
                .map(|(_, length)| length)
        };
        let mut own = hull
            .sources
            .iter()
            .zip(&self.sema.b.unit[hull.function].parameters);
        keywords.contains(Keywords::INPUT_PATCH)
            && own.any(|(source, &parameter)| {
                matches!(source, Source::Vertices(_))
                    && size(self.sema.b.unit[parameter].ty) != size(ty)
            })
    }

    fn ray_source(
        &mut self,
        interface: &mut Interface,
        parameter: VariableId,
        keywords: Keywords,
        index: usize,
    ) -> Source {
        let crate::tree::Variable { name, ty, span, .. } = self.sema.b.unit[parameter];
        let storage = match (interface.entry.stage, index) {
            (Stage::ClosestHit | Stage::AnyHit | Stage::Miss, 0) => Storage::IncomingRayPayload,
            (Stage::ClosestHit | Stage::AnyHit, 1) => Storage::HitAttribute,
            (Stage::Callable, 0) => Storage::IncomingCallableData,
            (stage, _) => {
                return Source::Value(self.sema.b.fail(
                    span,
                    format!(
                        "a {} shader does not take this parameter",
                        super::stage_name(stage)
                    ),
                ));
            }
        };
        self.sema
            .restrict(|it| it.ray_parameter(Name { symbol: name, span }, keywords, ty, storage));
        if storage == Storage::HitAttribute {
            self.sema.b.unit[parameter].qualifiers.storage = Storage::ParameterIn;
        }
        let variable = self.list_variable(interface, name, ty, Qualifiers::new(storage), span);
        Source::Value(self.sema.b.variable(variable, span))
    }
}
