//! Declares and defines functions.

use crate::{
    check::statements,
    glsl::{Binding, Checker, Feature, statements::Current},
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
        let (mut specified, span) = (self.specified(declaration.qualifiers), name.span);
        let defines_struct = matches!(self.ast[result].kind, TypeKind::Struct { .. });
        let result = self.ty(result);
        self.settle_precision(result, &mut specified.qualifiers, span);
        self.check_name(name);
        let _ = self.require_sized(result, span)
            && self.require_arithmetic(result, span)
            && (!self.holds(result, |ty| matches!(ty, Type::Array(..)))
                || self.require(Feature::ArrayValues, span));
        self.forbid(
            span,
            [
                (
                    specified.has_storage() && !specified.is_const
                        || specified.has_any_layout()
                        || specified
                            .qualifiers
                            .has(!(Flags::PRECISE | Flags::NON_UNIFORM | Flags::MEMORY)),
                    "a function's result can have no qualifier but a precision",
                ),
                (
                    self.holds_opaque(result) && specified.instruction.is_none(),
                    "a function cannot return an opaque value",
                ),
                (
                    self.features.is_es() && defines_struct && self.features.version > 100,
                    "a struct cannot be defined in a function's signature",
                ),
                (
                    self.features.is_es() && !self.scopes.is_global(),
                    "in ES, a function cannot be declared inside another",
                ),
            ],
        );
        let parameters = self.parameters(&self.ast[parameters]);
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
        for attributes in [declaration.attributes, semantics] {
            self.function_attributes(id, &self.ast[attributes]);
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
                self.b.error(
                    declaration.span,
                    "a function cannot take a varying number of arguments",
                );
                continue;
            };
            let (mut specified, declarator) = (
                self.specified(declaration.qualifiers),
                self.ast[declarators].first(),
            );
            let name = declarator.map_or(
                Name {
                    symbol: self.b.session.names.empty(),
                    span: declaration.span,
                },
                |it| it.name,
            );
            if let Some(default) = declarator.and_then(|it| it.initialiser) {
                self.b
                    .error(self.ast[default].span, "GLSL has no default arguments")
                    .help("write an overload without this parameter");
            }
            let base = self.element_type(ty);
            let base = self.dimensioned(base, self.ast[ty].dimensions);
            if base == TypeId::VOID {
                self.forbid(
                    name.span,
                    [(
                        declarations.len() > 1 || declarator.is_some(),
                        "a parameter cannot be `void`",
                    )],
                );
                continue;
            }
            let ty = declarator.map_or(base, |it| self.dimensioned(base, it.dimensions));
            self.settle_precision(base, &mut specified.qualifiers, name.span);
            let _ = self.require_sized(ty, name.span) && self.require_arithmetic(ty, name.span);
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
            let is_object = self.b.unit.types.get(base).is_ray_state();
            self.forbid(
                name.span,
                [
                    (
                        !matches!(
                            stated.storage,
                            Storage::Local | Storage::Input | Storage::Class(_)
                        ) && qualifiers.storage == Storage::ParameterIn,
                        "a parameter can be `in`, `out`, `inout` or `const`",
                    ),
                    (
                        specified.is_const && is_copied_out,
                        "an `out` parameter cannot be `const`",
                    ),
                    (
                        specified.has_any_layout() && stated.format.is_none()
                            || stated
                                .has(Flags::INTERPOLATION | Flags::AUXILIARY | Flags::INVARIANT),
                        "a parameter cannot have this qualifier",
                    ),
                    (
                        is_copied_out && self.holds_opaque(ty) && !is_object,
                        "an opaque parameter cannot be `out`",
                    ),
                    (
                        self.features.is_vulkan() && self.holds(ty, Type::is_counter),
                        "Vulkan has no `atomic_uint` to pass",
                    ),
                ],
            );
            (qualifiers.precision, qualifiers.flags, qualifiers.format) =
                (stated.precision, stated.flags, stated.format);
            qualifiers.flags.set(Flags::IMMUTABLE, specified.is_const);
            let ty = self.with_format(ty, &qualifiers);
            parameters.push(self.b.add_variable(name.symbol, ty, qualifiers, name.span));
        }
        parameters
    }

    /// The function that a declaration is of: an earlier one with those parameters, or a new one.
    fn declare_function(&mut self, name: Name, new: Function, has_body: bool) -> FunctionId {
        let unit = &self.b.unit;
        let Some(id) = self.overloads.exact(
            unit,
            name.symbol,
            new.parameters.iter().map(|&parameter| unit[parameter].ty),
        ) else {
            let is_builtin = self.features.is_es() && self.is_builtin_function(name);
            self.forbid(
                name.span,
                [(
                    is_builtin && self.features.version >= 300,
                    "in ES, a function cannot have the name of a built-in",
                )],
            );
            if is_builtin && self.features.version == 100 {
                let arguments: Vec<_> = new
                    .parameters
                    .iter()
                    .map(|&parameter| {
                        self.b.leaf(
                            ExprKind::Variable(parameter),
                            self.b.unit[parameter].ty,
                            name.span,
                        )
                    })
                    .collect();
                let is_same = self.resolve(name, &arguments).is_ok();
                self.forbid(
                    name.span,
                    [(is_same, "in ES, a built-in cannot be declared again")],
                );
            }
            let id = self.b.unit.functions.push(new);
            self.overloads.add(&self.b.unit, name.symbol, id);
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
                self.features.is_es() && differs(|a, b| a.precision != b.precision),
                "the parameters' precisions differ from the earlier declaration's",
            ),
            (
                self.features.is_es()
                    && self.features.version == 100
                    && !has_body
                    && matches!(old.body, Body::Missing),
                "in ES 1.00, a function has at most one prototype",
            ),
        ]
        .into_iter()
        .find(|rule| rule.0);
        if let Some((_, message)) = problem {
            let earlier = old.span;
            self.b
                .error(name.span, message)
                .label(earlier, "declared here");
            return self.b.unit.functions.push(new);
        }
        self.bind_function(name);
        if has_body {
            (self.b.unit[id].parameters, self.b.unit[id].span) = (new.parameters, new.span);
        }
        id
    }

    fn bind_function(&mut self, name: Name) {
        if !self.features.has_function_namespace()
            && !matches!(self.scopes.get_here(name.symbol), Some(Binding::Function))
        {
            self.declare(name, Binding::Function);
        }
    }

    fn define(&mut self, id: FunctionId, name: Name, body: List<ast::StmtId>) {
        let (result, span) = (self.b.unit[id].result, name.span);
        if self.b.name(name.symbol) == self.options.source_entry_point.as_deref().unwrap_or("main")
        {
            self.forbid(
                span,
                [
                    (
                        !self.b.unit[id].parameters.is_empty(),
                        "the entry point cannot have parameters",
                    ),
                    (result != TypeId::VOID, "the entry point must return `void`"),
                ],
            );
            self.entry().function = Some(id);
        }
        self.current = Current {
            function: Some(id),
            ..Current::default()
        };
        statements::Language::enter_scope(self);
        for index in 0..self.b.unit[id].parameters.len() {
            let parameter = self.b.unit[id].parameters[index];
            let name = Name {
                symbol: self.b.unit[parameter].name,
                span: self.b.unit[parameter].span,
            };
            if name.symbol != self.b.session.names.empty() {
                self.check_name(name);
                self.declare(name, Binding::Variable(parameter));
            }
        }
        // In ES 1.00 a local may hide a parameter.
        let has_own_scope = self.features.version == 100;
        if has_own_scope {
            self.scopes.enter();
        }
        let body = statements::body(self, self.ast, body, result);
        if has_own_scope {
            self.scopes.leave();
        }
        statements::Language::leave_scope(self);
        self.b.unit[id].body = Body::Statements(body);
        self.b.unit.items.push(Item::Function(id));
        self.check_returns(result, span);
        self.current = Current::default();
    }

    fn check_returns(&mut self, result: TypeId, span: Span) {
        if !self.current.has_returned && ![TypeId::VOID, TypeId::ERROR].contains(&result) {
            self.b.error(
                span,
                format!(
                    "this function must return `{}`, and never does",
                    self.b.type_name(result)
                ),
            );
        }
    }

    fn function_attributes(&mut self, id: FunctionId, attributes: &[ast::Attribute]) {
        use crate::codes::{ExecutionMode, FunctionControl};
        for attribute in attributes {
            self.require(Feature::Attributes, attribute.name.span);
            match self.b.name(attribute.name.symbol) {
                "subgroup_uniform_control_flow" => self
                    .entry()
                    .set_mode(ExecutionMode::SubgroupUniformControlFlowKHR, &[]),
                "maximally_reconverges" => self
                    .entry()
                    .set_mode(ExecutionMode::MaximallyReconvergesKHR, &[]),
                "inline" => self.b.unit[id].control |= FunctionControl::Inline.0,
                "noinline" => self.b.unit[id].control |= FunctionControl::DontInline.0,
                _ => self.ignore_attribute(attribute.name),
            }
        }
        let both = FunctionControl::Inline.0 | FunctionControl::DontInline.0;
        if let Some(last) = attributes.last() {
            self.forbid(
                last.name.span,
                [(
                    self.b.unit[id].control & both == both,
                    "a function cannot be both `inline` and `noinline`",
                )],
            );
        }
    }
}
