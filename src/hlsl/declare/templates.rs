//! Templates. An instance is its template's declaration, checked in a space that binds the parameters.

use rustc_hash::FxHashMap;

use crate::{
    hlsl::{
        Checker, Context,
        modifiers::Keywords,
        names::{Meaning, SpaceId},
        types::{Argument, Generic, Object, RecordId, Typed},
    },
    source::{Arena, Handle, List, Span, Symbol},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{ExprFlags, ExprId, FunctionId, Number, Shape, Type, TypeId},
};

/// Instances that are being made inside each other, and all those of a compile.
const NESTED_INSTANCES: u32 = 40;
const INSTANCES: u32 = 50_000;

pub type TemplateId = Handle<Template>;

pub struct Template {
    primary: Definition,
    specialisations: Vec<Definition>,
    /// The members of a struct that are defined outside it.
    members: Vec<Definition>,
    instances: indexmap::IndexMap<Vec<Argument>, Instance, rustc_hash::FxBuildHasher>,
}

#[derive(Clone, Copy)]
enum Instance {
    Named(Meaning),
    /// None if the arguments give no valid signature.
    Function(Option<FunctionId>),
}

#[derive(Clone, Copy)]
struct Definition {
    name: Name,
    parameters: List<ast::DeclarationId>,
    /// The arguments that it is for, in terms of its parameters. Empty in the primary definition.
    pattern: List<ast::ExprId>,
    declaration: ast::DeclarationId,
    space: SpaceId,
}

#[derive(Default)]
pub struct Templates {
    all: Arena<Template>,
    /// By the key of their overloads.
    functions: FxHashMap<Symbol, Vec<TemplateId>>,
    depth: u32,
    count: u32,
}

impl Templates {
    fn of_function(&self, key: Symbol) -> Vec<TemplateId> {
        self.functions.get(&key).cloned().unwrap_or_default()
    }

    pub fn adopt(&mut self, own: Symbol, used: Symbol) {
        let (adopted, known) = (
            self.of_function(used),
            self.functions.entry(own).or_default(),
        );
        known.extend(
            adopted
                .into_iter()
                .filter(|template| !known.contains(template))
                .collect::<Vec<_>>(),
        );
    }
}

/// What has been found of each parameter of a definition.
type Deduced = Vec<(Symbol, Option<Argument>)>;

impl Checker<'_> {
    pub(super) fn declare_template(
        &mut self,
        parameters: List<ast::DeclarationId>,
        declaration: ast::DeclarationId,
    ) {
        let (ast, span) = (self.ast, self.ast[declaration].span);
        let (path, declaration) = match ast[declaration].kind {
            DeclarationKind::Elsewhere { path, declaration } => (Some(path), declaration),
            // A template that is a member of another.
            DeclarationKind::Template {
                declaration: inner, ..
            } if let DeclarationKind::Elsewhere { path, .. } = ast[inner].kind => {
                (Some(path), declaration)
            }
            DeclarationKind::Variables { ty, declarators }
                if declarators.is_empty()
                    && let ast::TypeKind::Class {
                        name: Some(name), ..
                    } = ast[ty].kind
                    && let ast::ExprKind::Type(path) = ast[name].kind =>
            {
                (Some(path), declaration)
            }
            _ => (None, declaration),
        };
        let Some(name) = self.name_of(declaration) else {
            self.b.error(
                span,
                "a template declares one struct, function, variable or alias",
            );
            return;
        };
        let definition = Definition {
            name,
            parameters,
            pattern: path
                .and_then(|path| ast[path].arguments)
                .unwrap_or_default(),
            declaration,
            space: self.here.space,
        };
        let is_function = matches!(ast[declaration].kind, DeclarationKind::Function { .. });
        match path.map(|path| (path, ast[path])) {
            None if is_function && parameters.is_empty() => {
                self.specialise_function(definition, self.here.space)
            }
            None => self.add_template(definition, self.here.space),
            Some((
                _,
                ast::Type {
                    kind: ast::TypeKind::Scoped(Some(scope), _),
                    ..
                },
            )) if !parameters.is_empty()
                && let ast::ExprKind::Type(owner) = ast[scope].kind
                && let Some(pattern) = ast[owner].arguments =>
            {
                self.add_outside_member(
                    scope,
                    owner,
                    Definition {
                        pattern,
                        ..definition
                    },
                );
            }
            Some((
                path,
                ast::Type {
                    kind, arguments, ..
                },
            )) => {
                let owner = if let ast::TypeKind::Scoped(..) = kind {
                    self.owner_of(path)
                } else {
                    Some(self.here.space)
                };
                let Some(owner) = owner else { return };
                self.within(Context::at(owner), |this| {
                    match (arguments, parameters.is_empty()) {
                        (Some(_), _) if is_function => this.specialise_function(definition, owner),
                        (Some(_), _) => this.specialise(definition),
                        (None, true) => this.define_member(declaration, owner),
                        (None, false) => this.add_template(
                            Definition {
                                space: owner,
                                ..definition
                            },
                            owner,
                        ),
                    }
                });
            }
        }
    }

    fn name_of(&self, declaration: ast::DeclarationId) -> Option<Name> {
        let ast = self.ast;
        match ast[declaration].kind {
            DeclarationKind::Function { name, .. } => Some(name),
            DeclarationKind::Template { declaration, .. }
            | DeclarationKind::Elsewhere { declaration, .. } => self.name_of(declaration),
            DeclarationKind::Variables { ty, declarators }
            | DeclarationKind::Alias { ty, declarators } => match (&ast[declarators], ast[ty].kind)
            {
                ([only], _) => Some(only.name),
                ([], ast::TypeKind::Class { name, .. }) => ast.last_name(name?),
                _ => None,
            },
            _ => None,
        }
    }

    /// How many parameters a function has, and whether a struct or a function has a body.
    fn outline(&self, definition: Definition) -> ([usize; 2], bool) {
        match self.ast[definition.declaration].kind {
            DeclarationKind::Function {
                parameters, body, ..
            } => (
                [definition.parameters.len(), parameters.len()],
                body.is_some(),
            ),
            DeclarationKind::Variables { ty, .. } => (
                [definition.parameters.len(), 0],
                !matches!(
                    self.ast[ty].kind,
                    ast::TypeKind::Class { members: None, .. }
                ),
            ),
            _ => ([definition.parameters.len(), 0], true),
        }
    }

    /// Defines a template that an instance of another, `owner`, has declared.
    pub(super) fn define_member_template(
        &mut self,
        parameters: List<ast::DeclarationId>,
        member: ast::DeclarationId,
        owner: SpaceId,
    ) {
        if let DeclarationKind::Elsewhere { declaration, .. } = self.ast[member].kind
            && let Some(name) = self.name_of(declaration)
        {
            self.add_template(
                Definition {
                    name,
                    parameters,
                    pattern: List::EMPTY,
                    declaration,
                    space: self.here.space,
                },
                owner,
            );
        }
    }

    fn add_template(&mut self, definition: Definition, owner: SpaceId) {
        let is_function = matches!(
            self.ast[definition.declaration].kind,
            DeclarationKind::Function { .. }
        );
        let key = is_function.then(|| self.overload_key(owner, definition.name));
        let earlier = match (key, self.declared_here(definition.name.symbol)) {
            (Some(key), _) => self.templates.of_function(key),
            (None, Some((Meaning::Template(earlier), _))) => vec![earlier],
            _ => Vec::new(),
        };
        let (counts, is_defined) = self.outline(definition);
        match earlier.into_iter().find(|&earlier| matches!(self.outline(self.templates.all[earlier].primary), (same, was_defined) if same == counts && !(was_defined && is_defined) && (is_defined || !is_function))) {
            Some(earlier) if is_defined => self.define_late(earlier, definition),
            Some(_) => {}
            None => {
                let template = self.templates.all.push(Template { primary: definition, specialisations: Vec::new(), members: Vec::new(), instances: Default::default() });
                match key {
                    Some(key) => self.templates.functions.entry(key).or_default().push(template),
                    None => self.bind(definition.name, Meaning::Template(template)),
                }
            }
        }
    }

    /// Gives a template that was only declared its definition, and so too the instances that it has.
    fn define_late(&mut self, template: TemplateId, definition: Definition) {
        self.templates.all[template].primary = definition;
        for (arguments, instance) in self.templates.all[template].instances.clone() {
            let Some((space, _)) =
                self.bind_parameters(definition, arguments.iter().copied().map(Some))
            else {
                continue;
            };
            self.within(Context::at(space), |this| match instance {
                Instance::Function(Some(function)) if !this.functions[function].is_defined => {
                    let head = this.function_head(definition.declaration, definition.space);
                    this.redeclare(function, head, definition.name);
                    this.need_body(function);
                }
                Instance::Named(Meaning::Type(typed))
                    if let Some(record) = this
                        .facts
                        .record_id(typed.ty)
                        .filter(|&record| this.facts.records[record].depth.is_none()) =>
                {
                    this.names.spaces[this.facts.records[record].space].parent = Some(space);
                    this.define_instance(record, definition);
                }
                _ => {}
            });
        }
    }

    fn specialise(&mut self, definition: Definition) {
        match self.find_name(definition.name) {
            Meaning::Template(template) => self.templates.all[template]
                .specialisations
                .push(definition),
            Meaning::Error => {}
            _ => {
                _ = self.b.error(
                    definition.name.span,
                    format!(
                        "`{}` is not a template",
                        self.b.name(definition.name.symbol)
                    ),
                )
            }
        }
    }

    fn add_outside_member(
        &mut self,
        scope: ast::ExprId,
        owner: ast::TypeId,
        definition: Definition,
    ) {
        let Some(name) = self.ast.last_name(scope) else {
            return;
        };
        let Meaning::Template(template) = self.find_bare(owner, name) else {
            self.b.error(
                name.span,
                format!("`{}` is not a template", self.b.name(name.symbol)),
            );
            return;
        };
        self.templates.all[template].members.push(definition);
        for (arguments, instance) in self.templates.all[template].instances.clone() {
            if let Instance::Named(Meaning::Type(typed)) = instance
                && let Some(record) = self.facts.record(typed.ty)
            {
                self.define_outside_member(definition, record.space, &arguments);
            }
        }
    }

    fn define_outside_member(
        &mut self,
        definition: Definition,
        owner: SpaceId,
        arguments: &[Argument],
    ) {
        if let Some(space) = self.matches(
            Definition {
                space: owner,
                ..definition
            },
            arguments,
        ) {
            self.within(Context::at(space), |this| {
                this.define_member(definition.declaration, owner)
            });
        }
    }

    /// `template <> int f<int>(int) {…}`
    fn specialise_function(&mut self, definition: Definition, owner: SpaceId) {
        let (head, Some(stated)) = (
            self.function_head(definition.declaration, owner),
            self.arguments(definition.pattern),
        ) else {
            return;
        };
        let types: Vec<_> = head.parameter_types(&self.b.unit).collect();
        let values: Vec<_> = types
            .iter()
            .map(|&ty| self.unset(ty, definition.name.span))
            .collect();
        let instances = match self.names.member(owner, definition.name.symbol) {
            Some(Meaning::Functions(key)) => self.function_instances(key, &stated, &values),
            _ => Vec::new(),
        };
        let has_types = |&instance: &FunctionId| {
            self.b
                .unit
                .parameter_types(instance)
                .skip(self.functions[instance].has_this.into())
                .eq(types.iter().copied())
        };
        match instances
            .into_iter()
            .filter(has_types)
            .min_by_key(|&instance| self.functions[instance].generality)
        {
            Some(instance) => {
                self.redeclare(instance, head, definition.name);
                self.need_body(instance);
            }
            None => {
                _ = self.b.error(
                    definition.name.span,
                    "this specialises no function template",
                )
            }
        }
    }

    /// A space in which a definition's parameters are the arguments, or their defaults; and all of those.
    fn bind_parameters(
        &mut self,
        definition: Definition,
        mut given: impl Iterator<Item = Option<Argument>>,
    ) -> Option<(SpaceId, Vec<Argument>)> {
        let (ast, space) = (self.ast, self.names.add_space(definition.space, ""));
        self.names.spaces[space].is_in_template = true;
        let bound = self.within(Context::at(space), |this| {
            ast[definition.parameters]
                .iter()
                .map(|&parameter| this.bind_parameter(parameter, given.next().flatten()))
                .collect::<Option<_>>()
        });
        bound
            .filter(|_| given.next().is_none())
            .map(|arguments| (space, arguments))
    }

    fn bind_parameter(
        &mut self,
        parameter: ast::DeclarationId,
        given: Option<Argument>,
    ) -> Option<Argument> {
        let DeclarationKind::Variables { ty, declarators } = self.ast[parameter].kind else {
            return None;
        };
        let ast::Declarator {
            name, initialiser, ..
        } = self.ast[declarators][0];
        let (argument, meaning) = match (
            given.or_else(|| self.argument(initialiser?))?,
            self.ast[ty].kind,
        ) {
            (Argument::Type(typed), ast::TypeKind::Any) => {
                let typed = Typed {
                    keywords: typed.keywords & Keywords::OF_TYPE,
                    ..typed
                };
                (Argument::Type(typed), Meaning::Type(typed))
            }
            (argument @ Argument::Template(template), ast::TypeKind::Any) => {
                (argument, Meaning::Template(template))
            }
            (Argument::Type(_) | Argument::Template(_), _) | (_, ast::TypeKind::Any) => {
                return None;
            }
            (Argument::Value(value), _) => {
                let scalar = self.resolve_type(ty).ty.scalar()?;
                let value = self.b.scalar(scalar, Number::Int(value), name.span);
                (
                    Argument::Value(self.b.unit.number(value)?.to_int()),
                    Meaning::Value(value),
                )
            }
        };
        self.bind(name, meaning);
        Some(argument)
    }

    /// Runs `check`, and gives none if it reports an error, which is forgotten.
    pub(in crate::hlsl) fn tentatively<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let reported = std::mem::take(&mut self.b.session.diagnostics);
        let checked = check(self);
        let own = std::mem::replace(&mut self.b.session.diagnostics, reported);
        checked.filter(|_| !own.has_errors())
    }

    /// Makes an instance, unless that passes a limit.
    fn nested<T>(&mut self, span: Span, make: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.templates.count += 1;
        if self.templates.depth >= NESTED_INSTANCES || self.templates.count > INSTANCES {
            self.b.error(span, format!("templates can be instantiated {NESTED_INSTANCES} deep, and {INSTANCES} times in all"));
            self.templates.count = INSTANCES;
            return None;
        }
        self.templates.depth += 1;
        let made = make(self);
        self.templates.depth -= 1;
        made
    }

    /// `name<written…>`, of a template that is not a function's.
    pub(in crate::hlsl) fn instantiate_written(
        &mut self,
        template: TemplateId,
        written: List<ast::ExprId>,
        name: Name,
    ) -> Meaning {
        let Some(given) = self.arguments(written) else {
            return Meaning::Error;
        };
        if let Some(&Instance::Named(known)) = self.templates.all[template].instances.get(&given) {
            return known;
        }
        let (primary, errors) = (
            self.templates.all[template].primary,
            self.b.session.diagnostics.error_count(),
        );
        let made = self.nested(name.span, |this| {
            let (space, arguments) = this.bind_parameters(primary, given.into_iter().map(Some))?;
            Some(
                match this.templates.all[template].instances.get(&arguments) {
                    Some(&Instance::Named(known)) => known,
                    _ => this.instantiate(template, space, arguments),
                },
            )
        });
        if made.is_none() && self.b.session.diagnostics.error_count() == errors {
            let message = format!(
                "these arguments do not fit the parameters of `{}`",
                self.b.name(name.symbol)
            );
            self.b
                .error(name.span, message)
                .label(primary.name.span, "declared here");
        }
        made.unwrap_or(Meaning::Error)
    }

    /// `space` binds the parameters of the primary definition.
    fn instantiate(
        &mut self,
        template: TemplateId,
        space: SpaceId,
        arguments: Vec<Argument>,
    ) -> Meaning {
        let mut specialisations = self.templates.all[template].specialisations.clone();
        specialisations.sort_by_key(|&special| {
            (
                self.bare_parameters(
                    special,
                    self.ast[special.pattern]
                        .iter()
                        .map(|&part| self.ast.last_name(part)),
                ),
                special.parameters.len(),
            )
        });
        let special = specialisations
            .into_iter()
            .find_map(|special| Some((special, self.matches(special, &arguments)?)));
        let (definition, space) = special.unwrap_or((self.templates.all[template].primary, space));
        let meaning = self.within(Context::at(space), |this| {
            match this.ast[definition.declaration].kind {
                DeclarationKind::Variables { declarators, .. } if declarators.is_empty() => {
                    let record =
                        this.add_record(definition.name, &this.shown(definition.name, &arguments));
                    let meaning = Meaning::Type(this.facts.records[record].ty.into());
                    this.facts.records[record].instance = Some((template, arguments.clone()));
                    this.templates.all[template]
                        .instances
                        .insert(arguments.clone(), Instance::Named(meaning));
                    this.define_instance(record, definition);
                    for member in this.templates.all[template].members.clone() {
                        this.define_outside_member(
                            member,
                            this.facts.records[record].space,
                            &arguments,
                        );
                    }
                    meaning
                }
                _ => {
                    this.declare(definition.declaration);
                    this.declared_here(definition.name.symbol)
                        .map_or(Meaning::Error, |declared| declared.0)
                }
            }
        });
        self.templates.all[template]
            .instances
            .insert(arguments, Instance::Named(meaning));
        meaning
    }

    fn define_instance(&mut self, record: RecordId, definition: Definition) {
        if let DeclarationKind::Variables { ty, .. } = self.ast[definition.declaration].kind
            && let ast::TypeKind::Class {
                bases,
                members: Some(members),
                ..
            } = self.ast[ty].kind
        {
            self.define_record(record, bases, members);
        }
    }

    /// `Pair<float, 2>`, cut short if nesting has made it long.
    fn shown(&self, name: Name, arguments: &[Argument]) -> String {
        let shown: Vec<_> = arguments
            .iter()
            .map(|argument| match *argument {
                Argument::Type(typed) => Some(self.b.type_name(typed.ty))
                    .filter(|name| name.len() < 200)
                    .unwrap_or("…".into()),
                Argument::Value(value) => value.to_string(),
                Argument::Template(template) => self
                    .b
                    .name(self.templates.all[template].primary.name.symbol)
                    .to_owned(),
            })
            .collect();
        format!("{}<{}>", self.b.name(name.symbol), shown.join(", "))
    }

    fn unknowns(&self, definition: Definition) -> Deduced {
        self.ast[definition.parameters]
            .iter()
            .filter_map(|&parameter| Some((self.name_of(parameter)?.symbol, None)))
            .collect()
    }

    /// How many of some names are a parameter and no more, and so match anything.
    fn bare_parameters(
        &self,
        definition: Definition,
        names: impl Iterator<Item = Option<Name>>,
    ) -> usize {
        let unknowns = self.unknowns(definition);
        names
            .flatten()
            .filter(|name| unknowns.iter().any(|unknown| unknown.0 == name.symbol))
            .count()
    }

    /// The space in which a definition's pattern is `arguments`, if there is one.
    fn matches(&mut self, definition: Definition, arguments: &[Argument]) -> Option<SpaceId> {
        let (ast, mut deduced) = (self.ast, self.unknowns(definition));
        self.tentatively(|this| {
            this.within(Context::at(definition.space), |this| ast[definition.pattern].iter().zip(arguments).for_each(|(&pattern, &argument)| this.deduce(pattern, argument, &mut deduced)));
            let (space, _) = this.bind_parameters(definition, deduced.iter().map(|found| found.1))?;
            let stated = this.within(Context::at(space), |this| this.arguments(definition.pattern))?;
            let is_same = |pair: (&Argument, &Argument)| matches!(pair, (Argument::Type(a), Argument::Type(b)) if a.ty == b.ty && !(a.keywords ^ b.keywords).intersects(Keywords::CONST | Keywords::VOLATILE)) || pair.0 == pair.1;
            stated.iter().zip(arguments).all(is_same).then_some(space)
        })
    }

    fn deduce(&mut self, pattern: ast::ExprId, actual: Argument, deduced: &mut Deduced) {
        match (self.ast[pattern].kind, actual) {
            (ast::ExprKind::Name(name), _) => deduced
                .iter_mut()
                .filter(|unknown| unknown.0 == name)
                .for_each(|unknown| _ = unknown.1.get_or_insert(actual)),
            (ast::ExprKind::Type(pattern), Argument::Type(typed)) => {
                self.deduce_type(pattern, typed.ty, deduced)
            }
            (ast::ExprKind::Index(element, size), Argument::Type(typed))
                if let Some(element_type) = self.deduce_size(size, typed.ty, deduced) =>
            {
                self.deduce(element, Argument::Type(element_type.into()), deduced)
            }
            _ => {}
        }
    }

    /// Gives the array's element.
    fn deduce_size(
        &mut self,
        size: ast::ExprId,
        array: TypeId,
        deduced: &mut Deduced,
    ) -> Option<TypeId> {
        let ((element, _), count) = (
            self.b.unit.types.as_array(array)?,
            self.b.unit.types.part_count(array),
        );
        count
            .into_iter()
            .for_each(|count| self.deduce(size, Argument::Value(count.into()), deduced));
        Some(element)
    }

    fn deduce_type(&mut self, pattern: ast::TypeId, actual: TypeId, deduced: &mut Deduced) {
        let (ast, written) = (self.ast, self.ast[pattern]);
        match (written.kind, written.arguments) {
            (ast::TypeKind::Qualified(_, plain), _) => self.deduce_type(plain, actual, deduced),
            (ast::TypeKind::Named(name), None) => deduced
                .iter_mut()
                .filter(|unknown| unknown.0 == name)
                .for_each(|unknown| _ = unknown.1.get_or_insert(Argument::Type(actual.into()))),
            (ast::TypeKind::Named(symbol) | ast::TypeKind::Scoped(_, symbol), Some(patterns)) => {
                if let Some(template) = self.facts.template_of(actual)
                    && let Some(unknown) = deduced.iter_mut().find(|unknown| unknown.0 == symbol)
                {
                    unknown.1.get_or_insert(Argument::Template(template));
                }
                let is_matrix = matches!(written.kind, ast::TypeKind::Named(_))
                    && matches!(
                        self.predeclared(Name {
                            symbol,
                            span: written.span
                        }),
                        Some(Meaning::Generic(Generic::Matrix))
                    );
                for (&pattern, argument) in ast[patterns]
                    .iter()
                    .zip(self.arguments_of(actual, is_matrix))
                {
                    self.deduce(pattern, argument, deduced);
                }
            }
            _ => {}
        }
    }

    /// What a type's own template was given.
    fn arguments_of(&self, ty: TypeId, wants_matrix: bool) -> Vec<Argument> {
        let (of, value) = (
            |ty: TypeId| Argument::Type(ty.into()),
            |number: u32| Argument::Value(number.into()),
        );
        match (self.b.unit.types.get(ty), self.facts.object(ty)) {
            (Type::Numeric(scalar, Shape::Vector(size)), _) if !wants_matrix => {
                vec![of(TypeId::of(scalar)), value(size.into())]
            }
            (Type::Numeric(scalar, Shape::Matrix { columns, rows }), _) if wants_matrix => vec![
                of(TypeId::of(scalar)),
                value(columns.into()),
                value(rows.into()),
            ],
            (Type::Image(image), _) => vec![of(self.as_declared(image.texel))],
            (Type::Array(point, _), _) => vec![
                of(point),
                value(self.b.unit.types.part_count(ty).unwrap_or(0)),
            ],
            (_, Some(Object::Buffer(_, element) | Object::Stream(_, element))) => vec![of(element)],
            (_, Some(Object::Pointer { pointee, alignment })) => {
                vec![of(pointee), value(alignment)]
            }
            (_, Some(Object::Record(record))) => self.facts.records[record]
                .instance
                .clone()
                .map_or(Vec::new(), |instance| instance.1),
            _ => Vec::new(),
        }
    }

    /// The instances of the function templates under `key` that a call could mean. Only their signatures are checked.
    pub(in crate::hlsl) fn function_instances(
        &mut self,
        key: Symbol,
        stated: &[Argument],
        arguments: &[ExprId],
    ) -> Vec<FunctionId> {
        self.templates
            .of_function(key)
            .into_iter()
            .filter_map(|template| self.function_instance(template, stated, arguments))
            .collect()
    }

    fn function_instance(
        &mut self,
        template: TemplateId,
        stated: &[Argument],
        arguments: &[ExprId],
    ) -> Option<FunctionId> {
        let (ast, definition) = (self.ast, self.templates.all[template].primary);
        let DeclarationKind::Function { parameters, .. } = ast[definition.declaration].kind else {
            return None;
        };
        let patterns = || {
            ast[parameters]
                .iter()
                .filter_map(|&parameter| match ast[parameter].kind {
                    DeclarationKind::Variables { ty, declarators } => {
                        Some((ty, ast[declarators][0].dimensions))
                    }
                    _ => None,
                })
        };
        let mut deduced = Some(self.unknowns(definition)).filter(|unknowns| {
            stated.len() <= unknowns.len() && arguments.len() <= parameters.len()
        })?;
        deduced
            .iter_mut()
            .zip(stated)
            .for_each(|(unknown, &argument)| unknown.1 = Some(argument));
        // A literal says least, so it is asked last.
        let mut pairs: Vec<_> = patterns().zip(arguments).collect();
        pairs.sort_by_key(|&(_, &argument)| {
            self.b.unit[argument].flags.contains(ExprFlags::LITERAL)
        });
        for ((pattern, dimensions), &argument) in pairs {
            let element = ast[dimensions]
                .iter()
                .try_fold(self.b.ty(argument), |array, &size| {
                    self.deduce_size(size, array, &mut deduced)
                })?;
            self.deduce_type(pattern, element, &mut deduced);
        }
        let complete: Option<Vec<_>> = deduced.iter().map(|found| found.1).collect();
        if let Some(&Instance::Function(known)) =
            complete.and_then(|all| self.templates.all[template].instances.get(&all))
        {
            return known;
        }
        let (space, all) = self.tentatively(|this| {
            this.bind_parameters(definition, deduced.iter().map(|found| found.1))
        })?;
        if let Some(&Instance::Function(known)) = self.templates.all[template].instances.get(&all) {
            return known;
        }
        let head = self.nested(definition.name.span, |this| {
            this.tentatively(|this| {
                Some(this.within(Context::at(space), |this| {
                    this.function_head(definition.declaration, definition.space)
                }))
            })
        });
        let function = head.map(|mut head| {
            let names = patterns().map(|(ty, dimensions)| match ast[ty].kind {
                ast::TypeKind::Named(symbol) if dimensions.is_empty() => Some(Name {
                    symbol,
                    span: Span::NONE,
                }),
                _ => None,
            });
            head.1.generality =
                1 + self.bare_parameters(definition, names) * 16 + definition.parameters.len();
            self.add_function(head)
        });
        self.templates.all[template]
            .instances
            .insert(all, Instance::Function(function));
        function
    }

    /// For a message about a call that fits none.
    pub(in crate::hlsl) fn describe_templates(
        &self,
        key: Symbol,
    ) -> impl Iterator<Item = (String, Span)> {
        self.templates.of_function(key).into_iter().map(|template| {
            let name = self.templates.all[template].primary.name;
            (format!("{}<…>(…)", self.b.name(name.symbol)), name.span)
        })
    }
}
