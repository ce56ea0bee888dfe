//! Templates. An instance is its template's declaration, checked in a context that binds the
//! parameters.

mod deduction;
mod instances;

use rustc_hash::FxHashMap;

use crate::{
    hlsl::{
        Checker, Site,
        names::{DeclContextId, Meaning},
        types::Argument,
    },
    source::{Arena, Handle, List, Span, Symbol},
    syntax::ast::{self, DeclarationKind, Name},
    tree::FunctionId,
};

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
    context: DeclContextId,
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
            context: self.here.context,
        };
        let is_function = matches!(ast[declaration].kind, DeclarationKind::Function { .. });
        match path.map(|path| (path, ast[path])) {
            None if is_function && parameters.is_empty() => {
                self.specialise_function(definition, self.here.context)
            }
            None => self.add_template(definition, self.here.context),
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
                    Some(self.here.context)
                };
                let Some(owner) = owner else { return };
                self.within(Site::at(owner), |this| {
                    match (arguments, parameters.is_empty()) {
                        (Some(_), _) if is_function => this.specialise_function(definition, owner),
                        (Some(_), _) => this.specialise(definition),
                        (None, true) => this.define_member(declaration, owner),
                        (None, false) => this.add_template(
                            Definition {
                                context: owner,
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
        owner: DeclContextId,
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
                    context: self.here.context,
                },
                owner,
            );
        }
    }

    fn add_template(&mut self, definition: Definition, owner: DeclContextId) {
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
        let is_redeclared = |&earlier: &TemplateId| {
            let (same, was_defined) = self.outline(self.templates.all[earlier].primary);
            same == counts
                && if is_defined {
                    !was_defined
                } else {
                    !is_function
                }
        };
        match earlier.into_iter().find(is_redeclared) {
            Some(earlier) if is_defined => self.define_late(earlier, definition),
            Some(_) => {}
            None => {
                let template = self.templates.all.push(Template {
                    primary: definition,
                    specialisations: Vec::new(),
                    members: Vec::new(),
                    instances: Default::default(),
                });
                match key {
                    Some(key) => self
                        .templates
                        .functions
                        .entry(key)
                        .or_default()
                        .push(template),
                    None => self.bind(definition.name, Meaning::Template(template)),
                }
            }
        }
    }

    /// Gives a template that was only declared its definition, and so too the instances that it
    /// has.
    fn define_late(&mut self, template: TemplateId, definition: Definition) {
        self.templates.all[template].primary = definition;
        for (arguments, instance) in self.templates.all[template].instances.clone() {
            let Some((context, _)) =
                self.bind_parameters(definition, arguments.iter().copied().map(Some))
            else {
                continue;
            };
            self.within(Site::at(context), |this| match instance {
                Instance::Function(Some(function)) if !this.functions[function].is_defined => {
                    let head = this.function_head(definition.declaration, definition.context);
                    this.redeclare(function, head, definition.name);
                    this.need_body(function);
                }
                Instance::Named(Meaning::Type(typed))
                    if let Some(record) = this
                        .facts
                        .record_id(typed.ty)
                        .filter(|&record| this.facts.records[record].depth.is_none()) =>
                {
                    this.names.contexts[this.facts.records[record].context].parent = Some(context);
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
                self.define_outside_member(definition, record.context, &arguments);
            }
        }
    }

    fn define_outside_member(
        &mut self,
        definition: Definition,
        owner: DeclContextId,
        arguments: &[Argument],
    ) {
        if let Some((context, _)) = self.matches(
            Definition {
                context: owner,
                ..definition
            },
            arguments,
        ) {
            self.within(Site::at(context), |this| {
                this.define_member(definition.declaration, owner)
            });
        }
    }

    /// `template <> int f<int>(int) {…}`
    fn specialise_function(&mut self, definition: Definition, owner: DeclContextId) {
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

    /// For a message about a call that fits none.
    pub(in crate::hlsl) fn template_spans(&self, key: Symbol) -> impl Iterator<Item = Span> {
        self.templates
            .of_function(key)
            .into_iter()
            .map(|template| self.templates.all[template].primary.name.span)
    }
}
