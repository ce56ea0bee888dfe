//! Declares and defines functions.

use crate::{
    check,
    glsl::{
        Binding, Checker, Feature, Sema, declare::variables, expr::conversions, reject, statements,
        statements::FunctionState,
    },
    source::{List, Span},
    syntax::ast::{self, Declaration, DeclarationId, DeclarationKind, Name, TypeKind},
    tree::{
        Body, ExprKind, Flags, Function, FunctionId, Item, Parameters, Qualifiers, Storage, Type,
        TypeId,
    },
};

impl Checker<'_, '_> {
    pub fn function(&mut self, declaration: &Declaration) {
        let DeclarationKind::Function {
            result,
            name,
            parameters,
            semantics,
            body,
        } = declaration.kind
        else {
            return;
        };
        let (mut specified, span) = (self.decl_spec(declaration.qualifiers), name.span);
        let defines_struct = matches!(self.ast[result].kind, TypeKind::Struct { .. });
        let result = self.ty(result);
        self.precisions
            .resolve_precision(&mut self.sema, result, &mut specified.qualifiers, span);
        variables::check_name(&mut self.sema, name);
        let _ = self.sema.require_sized(result, span)
            && conversions::require_arithmetic(&mut self.sema, result, span)
            && (!self.sema.holds(result, |ty| matches!(ty, Type::Array(..)))
                || self.sema.require(Feature::ArrayValues, span));
        reject! { self.sema, span;
            specified.has_storage() || specified.has_any_layout()
                || specified.qualifiers.has(!(Flags::PRECISE | Flags::NON_UNIFORM | Flags::MEMORY))
                => "a function's result can have no qualifier but a precision";
            self.sema.holds_opaque(result) && specified.instruction.is_none()
                => "a function cannot return an opaque value";
            self.sema.features.is_es() && defines_struct && self.sema.features.version > 100
                => "a struct cannot be defined in a function's signature";
            self.sema.features.is_es() && !self.scopes.is_global()
                => "in ES, a function cannot be declared inside another";
            specified.instruction.is_some() && body.is_some()
                => "a function that is an instruction cannot have a body";
        };
        let parameters = self.parameters(&self.ast[parameters]);
        for &parameter in parameters
            .iter()
            .filter(|_| specified.instruction.is_none())
        {
            let variable = &self.sema.b.unit[parameter];
            let (is_literal, span) = (variable.qualifiers.has(Flags::LITERAL), variable.span);
            reject! { self.sema, span;
                is_literal => "`spirv_literal` is for the parameters of a `spirv_instruction`";
            };
        }
        let body_kind = specified.instruction.unwrap_or(Body::Missing);
        let function = Function {
            name: name.symbol,
            parameters,
            result,
            result_flags: specified.qualifiers.flags,
            precision: specified.qualifiers.precision,
            body: body_kind,
            span: Span {
                start: span.start.min(declaration.span.start),
                ..declaration.span
            },
            control: 0,
            calls: Vec::new(),
        };
        let id = self.declare_function(name, function, body.is_some());
        if self.sema.b.is_indexing() {
            self.sema.b.note_function(name, self.declaring_role(), id);
        }
        for attributes in [declaration.attributes, semantics] {
            function_attributes(&mut self.sema, id, &self.ast[attributes]);
        }
        if let Some(body) = body {
            self.define(id, name, body);
        }
    }

    fn parameters(&mut self, declarations: &[DeclarationId]) -> Parameters {
        let mut parameters = Parameters::with_capacity(declarations.len());
        for &id in declarations {
            let declaration = &self.ast[id];
            let DeclarationKind::Variables { ty, declarators } = declaration.kind else {
                self.sema.b.error(
                    declaration.span,
                    "a function cannot take a varying number of arguments",
                );
                continue;
            };
            let (mut specified, declarator) = (
                self.decl_spec(declaration.qualifiers),
                self.ast[declarators].first(),
            );
            let name = declarator.map_or(
                Name {
                    symbol: self.sema.b.session.names.empty(),
                    span: declaration.span,
                },
                |it| it.name,
            );
            if let Some(default) = declarator.and_then(|it| it.initialiser) {
                self.sema
                    .b
                    .error(self.ast[default].span, "GLSL has no default arguments")
                    .help("write an overload without this parameter");
            }
            let base = self.element_type(ty);
            let base = self.dimensioned(base, self.ast[ty].dimensions);
            if base == TypeId::VOID {
                reject! { self.sema, name.span;
                    declarations.len() > 1 || declarator.is_some()
                        => "a parameter cannot be `void`";
                };
                continue;
            }
            let ty = declarator.map_or(base, |it| self.dimensioned(base, it.dimensions));
            self.precisions.resolve_precision(
                &mut self.sema,
                base,
                &mut specified.qualifiers,
                name.span,
            );
            let _ = self.sema.require_sized(ty, name.span)
                && conversions::require_arithmetic(&mut self.sema, ty, name.span);
            let stated = &specified.qualifiers;
            let mut qualifiers = Qualifiers::new(match stated.storage {
                Storage::Output => Storage::ParameterOut,
                storage @ (Storage::ParameterInOut | Storage::ParameterReference) => storage,
                _ => Storage::ParameterIn,
            });
            let is_copied_out = matches!(
                qualifiers.storage,
                Storage::ParameterOut | Storage::ParameterInOut
            );
            let is_object = self.types().get(base).is_ray_state();
            reject! { self.sema, name.span;
                !matches!(stated.storage, Storage::Local | Storage::Input | Storage::Class(_))
                    && qualifiers.storage == Storage::ParameterIn
                    => "a parameter can be `in`, `out`, `inout` or `const`";
                specified.is_const && is_copied_out => "an `out` parameter cannot be `const`";
                specified.has_any_layout() && stated.format.is_none()
                    || stated.has(Flags::INTERPOLATION | Flags::AUXILIARY | Flags::INVARIANT)
                    => "a parameter cannot have this qualifier";
                is_copied_out && self.sema.holds_opaque(ty) && !is_object
                    => "an opaque parameter cannot be `out`";
                self.sema.features.is_vulkan() && self.sema.holds(ty, Type::is_counter)
                    => "Vulkan has no `atomic_uint` to pass";
            };
            (qualifiers.precision, qualifiers.flags, qualifiers.format) =
                (stated.precision, stated.flags, stated.format);
            qualifiers.flags.set(Flags::IMMUTABLE, specified.is_const);
            let ty = variables::with_format(&mut self.sema, ty, &qualifiers);
            parameters.push(
                self.sema
                    .b
                    .add_variable(name.symbol, ty, qualifiers, name.span),
            );
        }
        parameters
    }

    /// The function that a declaration is of: an earlier one with those parameters, or a new one.
    fn declare_function(&mut self, name: Name, new: Function, has_body: bool) -> FunctionId {
        let unit = &self.sema.b.unit;
        let Some(id) = self.overloads.exact(
            unit,
            name.symbol,
            new.parameters.iter().map(|&parameter| unit[parameter].ty),
        ) else {
            let is_builtin =
                self.sema.features.is_es() && variables::is_builtin_function(&mut self.sema, name);
            reject! { self.sema, name.span;
                is_builtin && self.sema.features.version >= 300
                    => "in ES, a function cannot have the name of a built-in";
            };
            if is_builtin && self.sema.features.version == 100 {
                let arguments: Vec<_> = new
                    .parameters
                    .iter()
                    .map(|&parameter| {
                        self.sema.b.leaf(
                            ExprKind::Variable(parameter),
                            self.sema.b.unit[parameter].ty,
                            name.span,
                        )
                    })
                    .collect();
                let is_same = self.resolve(name, &arguments).is_ok();
                reject! { self.sema, name.span;
                    is_same => "in ES, a built-in cannot be declared again";
                };
            }
            let id = self.sema.b.unit.functions.push(new);
            self.overloads.add(&self.sema.b.unit, name.symbol, id);
            self.bind_function(name);
            return id;
        };
        let old = &unit[id];
        let differs = |compare: fn(&Qualifiers, &Qualifiers) -> bool| {
            old.parameters
                .iter()
                .zip(&new.parameters)
                .any(|(&a, &b)| compare(&unit[a].qualifiers, &unit[b].qualifiers))
        };
        let problem = [
            (
                old.result != new.result,
                "overloads cannot differ by their result alone",
            ),
            (
                has_body && !matches!(old.body, Body::Missing),
                "this function has a body already",
            ),
            (
                differs(|a, b| {
                    a.storage != b.storage || a.has(Flags::IMMUTABLE) != b.has(Flags::IMMUTABLE)
                }),
                "the parameters' qualifiers differ from the earlier declaration's",
            ),
            (
                self.sema.features.is_es() && differs(|a, b| a.precision != b.precision),
                "the parameters' precisions differ from the earlier declaration's",
            ),
            (
                self.sema.features.is_es()
                    && self.sema.features.version == 100
                    && !has_body
                    && matches!(old.body, Body::Missing),
                "in ES 1.00, a function has at most one prototype",
            ),
        ]
        .into_iter()
        .find(|rule| rule.0);
        if let Some((_, message)) = problem {
            let earlier = old.span;
            self.sema
                .b
                .error(name.span, message)
                .label(earlier, "declared here");
            return self.sema.b.unit.functions.push(new);
        }
        self.bind_function(name);
        if has_body {
            (self.sema.b.unit[id].parameters, self.sema.b.unit[id].span) =
                (new.parameters, new.span);
        }
        id
    }

    fn bind_function(&mut self, name: Name) {
        if !self.sema.features.has_function_namespace()
            && !matches!(self.scopes.get_here(name.symbol), Some(Binding::Function))
        {
            self.declare(name, Binding::Function);
        }
    }

    fn define(&mut self, id: FunctionId, name: Name, body: List<ast::StmtId>) {
        let (result, span) = (self.sema.b.unit[id].result, name.span);
        if self.sema.b.name(name.symbol)
            == self
                .sema
                .options
                .source_entry_point
                .as_deref()
                .unwrap_or("main")
        {
            reject! { self.sema, span;
                !self.sema.b.unit[id].parameters.is_empty()
                    => "the entry point cannot have parameters";
                result != TypeId::VOID => "the entry point must return `void`";
            };
            self.sema.entry().function = Some(id);
        }
        self.current = FunctionState {
            function: Some(id),
            ..FunctionState::default()
        };
        check::statements::Language::enter_scope(self);
        for index in 0..self.sema.b.unit[id].parameters.len() {
            let parameter = self.sema.b.unit[id].parameters[index];
            let name = Name {
                symbol: self.sema.b.unit[parameter].name,
                span: self.sema.b.unit[parameter].span,
            };
            if name.symbol != self.sema.b.session.names.empty() {
                variables::check_name(&mut self.sema, name);
                self.declare(name, Binding::Variable(parameter));
            }
        }
        // In ES 1.00 a local may hide a parameter.
        let has_own_scope = self.sema.features.version == 100;
        if has_own_scope {
            self.scopes.enter();
        }
        let body = check::statements::body(self, self.ast, body, result);
        if has_own_scope {
            self.scopes.leave();
        }
        check::statements::Language::leave_scope(self);
        self.sema.b.unit[id].body = Body::Statements(body);
        self.sema.b.unit.items.push(Item::Function(id));
        self.check_returns(result, span);
        self.current = FunctionState::default();
    }

    fn check_returns(&mut self, result: TypeId, span: Span) {
        if !self.current.has_returned && ![TypeId::VOID, TypeId::ERROR].contains(&result) {
            self.sema.b.error(
                span,
                format!(
                    "this function must return `{}`, and never does",
                    self.sema.b.type_name(result)
                ),
            );
        }
    }
}

fn function_attributes(sema: &mut Sema, id: FunctionId, attributes: &[ast::Attribute]) {
    use crate::codes::{ExecutionMode, FunctionControl};
    for attribute in attributes {
        sema.require(Feature::Attributes, attribute.name.span);
        sema.b.note_side_effect(attribute.name.span);
        match sema.b.name(attribute.name.symbol) {
            "subgroup_uniform_control_flow" => {
                sema.require(Feature::UniformControlFlow, attribute.name.span);
                sema.entry()
                    .set_mode(ExecutionMode::SubgroupUniformControlFlowKHR, &[]);
            }
            "maximally_reconverges" => {
                sema.require(Feature::MaximalReconvergence, attribute.name.span);
                sema.entry()
                    .set_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
            }
            "inline" => sema.b.unit[id].control |= FunctionControl::Inline.0,
            "noinline" => sema.b.unit[id].control |= FunctionControl::DontInline.0,
            _ => statements::ignore_attribute(sema, attribute.name),
        }
    }
    let both = FunctionControl::Inline.0 | FunctionControl::DontInline.0;
    if let Some(last) = attributes.last() {
        reject! { sema, last.name.span;
            sema.b.unit[id].control & both == both
                => "a function cannot be both `inline` and `noinline`";
        };
    }
}
