//! Records what follows `template <…>`. Only an explicit specialisation is checked at once.

use super::{
    Declaration, Header, Instance, Instantiated, Kind, Partial, Subject, Template, TemplateId,
};
use crate::{
    hlsl::{
        Checker, Site,
        names::{ContextKind, DeclContextId, Meaning, OverloadSet},
        types::Definition,
    },
    source::List,
    syntax::ast::{self, Ast, DeclarationKind, ExprKind, Name, Node, TypeKind},
};

/// What a template's declaration is of.
struct Outline {
    kind: Kind,
    name: Name,
    /// The name as it is written, if it has a `::` or arguments.
    path: Option<ast::TypeId>,
    /// The declaration itself, without further headers.
    inner: ast::DeclarationId,
    is_definition: bool,
}

fn outline(ast: &Ast, inner: ast::DeclarationId) -> Option<Outline> {
    let plain = |kind, name, is_definition| Outline {
        kind,
        name,
        path: None,
        inner,
        is_definition,
    };
    Some(match ast[inner].kind {
        DeclarationKind::Template { declaration, .. } => outline(ast, declaration)?,
        DeclarationKind::Elsewhere { path, declaration } => Outline {
            path: Some(path),
            ..outline(ast, declaration)?
        },
        DeclarationKind::Function { name, body, .. } => plain(Kind::Function, name, body.is_some()),
        DeclarationKind::Alias { declarators, .. } if let [only] = ast[declarators] => {
            plain(Kind::Alias, only.name, true)
        }
        DeclarationKind::Variables { ty, declarators } => match (&ast[declarators], ast[ty].kind) {
            ([only], _) => plain(Kind::Variable, only.name, true),
            ([], TypeKind::Class { name, members, .. }) => Outline {
                path: ast.as_path(name?),
                ..plain(Kind::Class, ast.last_name(name?)?, members.is_some())
            },
            _ => return None,
        },
        _ => return None,
    })
}

/// The `S<T>` of `S<T>::Inner::f`: the first part of the qualifier that has a parameter in it.
fn dependent_qualifier(ast: &Ast, path: ast::TypeId, header: Header) -> Option<ast::ExprId> {
    let qualifier = |path: ast::TypeId| match ast[path].kind {
        TypeKind::Scoped(scope, _) => scope,
        _ => None,
    };
    let is_parameter = |name| header.parameters(ast).any(|it| it.name.symbol == name);
    std::iter::successors(qualifier(path), |&scope| qualifier(ast.as_path(scope)?))
        .filter(|&scope| ast.unqualified_names(Node::Expr(scope)).any(is_parameter))
        .last()
}

impl Checker<'_, '_> {
    pub(in crate::hlsl) fn declare_template(
        &mut self,
        parameters: List<ast::DeclarationId>,
        id: ast::DeclarationId,
    ) {
        let (ast, here) = (self.ast, self.here.context);
        if let DeclarationKind::Conversion = ast[id].kind {
            self.declare(id);
            return;
        }
        let Some(outline) = outline(ast, id) else {
            let message = "a template declares one struct, function, variable or alias";
            self.sema.b.error(ast[id].span, message);
            return;
        };
        let mut declaration = Declaration {
            name: outline.name,
            header: Header {
                parameters,
                context: here,
                point: self.names.horizon(here),
                matrix_order: self.default_matrix_order(ast[id].span),
            },
            inner: outline.inner,
            is_definition: outline.is_definition,
        };
        let path = outline.path;
        if let Some(owner) =
            path.and_then(|path| dependent_qualifier(ast, path, declaration.header))
        {
            declaration.inner = id;
            return self.add_outside_member(owner, declaration);
        }
        if let DeclarationKind::Template { .. } = ast[id].kind {
            self.declare(id);
            return;
        }
        let mut owner = here;
        if let Some(TypeKind::Scoped(scope, _)) = path.map(|path| ast[path].kind) {
            let Some(qualifier) = self.find_context(scope) else {
                return;
            };
            owner = qualifier;
            declaration.header.context = self.names.add_out_of_line_context(here, owner);
        }
        let written = path.and_then(|path| ast[path].arguments);
        self.within(Site::at(declaration.header.context), |this| {
            this.declare_member_of(owner, outline.kind, declaration, written)
        });
    }

    /// `written` has the arguments after the declared name.
    fn declare_member_of(
        &mut self,
        owner: DeclContextId,
        kind: Kind,
        declaration: Declaration,
        written: Option<List<ast::ExprId>>,
    ) {
        let (name, is_explicit) = (declaration.name, declaration.header.parameters.is_empty());
        let has_templates = |this: &Self| {
            matches!(this.names.member(owner, name.symbol), Some(Meaning::Functions(key))
                if !this.templates.in_set(OverloadSet::whole(key)).is_empty())
        };
        match (kind, written, is_explicit) {
            (Kind::Function, _, true) if written.is_some() || has_templates(self) => {
                self.specialise_function(declaration, written.unwrap_or_default(), owner)
            }
            (Kind::Function, Some(_), false) => {
                self.sema
                    .report_name(name, "is a function, which cannot be partially specialised")
                    .help("overload it, or specialise a struct that has it as a static method");
            }
            (Kind::Function, None, false) => self.add_function_template(declaration, owner),
            (_, None, false) => self.add_named_template(kind, declaration, owner),
            (_, None, true) if owner != self.here.context => {
                self.define_member(declaration.inner, owner)
            }
            (_, None, true) => {
                _ = self
                    .sema
                    .report_name(name, "is not a specialisation of a template")
            }
            (_, Some(written), _) => self.specialise(declaration, written, owner),
        }
    }

    fn add_template(
        &mut self,
        kind: Kind,
        primary: Declaration,
        owner: DeclContextId,
    ) -> TemplateId {
        self.templates.all.push(Template {
            kind,
            owner,
            point: self.names.point_of_member(owner),
            primary,
            redeclarations: Vec::new(),
            specialisations: Vec::new(),
            outside_members: Vec::new(),
            instances: Default::default(),
            records: Vec::new(),
            parameter_patterns: None,
        })
    }

    fn redeclare_template(&mut self, template: TemplateId, mut declaration: Declaration) {
        if self.sema.b.is_indexing() {
            self.note_template(template, declaration);
        }

        let known = &mut self.templates[template];
        if declaration.is_definition && known.kind != Kind::Function {
            std::mem::swap(&mut known.primary, &mut declaration);
        }
        known.redeclarations.push(declaration);
    }

    fn add_named_template(&mut self, kind: Kind, declaration: Declaration, owner: DeclContextId) {
        let (name, is_out_of_line) = (declaration.name, owner != self.here.context);
        match self.names.own(owner, name.symbol) {
            Some((Meaning::Template(earlier), _))
                if let Template { primary, .. } = self.templates[earlier]
                    && self.templates[earlier].kind == kind
                    && primary.header.parameters.len() == declaration.header.parameters.len()
                    && (is_out_of_line
                        || !(primary.is_definition && declaration.is_definition)) =>
            {
                self.redeclare_template(earlier, declaration)
            }
            Some((_, earlier)) => self.report_redeclared(name, earlier),
            None if is_out_of_line => _ = self.find_in(owner, name),
            None => {
                let template = self.add_template(kind, declaration, owner);
                self.bind(name, Meaning::Template(template));
            }
        }
    }

    fn add_function_template(&mut self, declaration: Declaration, owner: DeclContextId) {
        let key = self.overload_key(owner, declaration.name);
        let is_out_of_line = owner != self.here.context;
        for earlier in self.templates.in_set(OverloadSet::whole(key)) {
            let known = &self.templates[earlier];
            // Two definitions are taken for overloads, which spares comparing most templates.
            let are_overloads = known.definition().is_some() && declaration.is_definition;
            if known.owner == owner
                && (is_out_of_line || !are_overloads)
                && self.redeclares(declaration, earlier)
            {
                return self.redeclare_template(earlier, declaration);
            }
        }
        if is_out_of_line {
            self.sema
                .report_name(declaration.name, "has no declaration like this to define");
            return;
        }
        let template = self.add_template(Kind::Function, declaration, owner);
        if self.sema.b.is_indexing() {
            self.note_template(template, declaration);
        }

        self.templates
            .functions
            .entry(key)
            .or_default()
            .push(template);
    }

    fn require_template(&mut self, meaning: Meaning, name: Name) -> Option<TemplateId> {
        let template = self.as_template(meaning);
        if template.is_none() && meaning != Meaning::Error {
            self.sema.report_name(name, "is not a template");
        }
        template
    }

    fn specialise(
        &mut self,
        declaration: Declaration,
        written: List<ast::ExprId>,
        owner: DeclContextId,
    ) {
        let meaning = match owner == self.here.context {
            true => self.find_name(declaration.name),
            false => self.find_in(owner, declaration.name),
        };
        let Some(template) = self.require_template(meaning, declaration.name) else {
            return;
        };
        if declaration.header.parameters.is_empty() {
            self.specialise_fully(template, declaration, written);
        } else {
            self.templates[template].specialisations.push(Partial {
                declaration,
                written,
                patterns: None,
            });
        }
    }

    /// An explicit specialisation is an instance, so finding it takes no search.
    fn specialise_fully(
        &mut self,
        template: TemplateId,
        declaration: Declaration,
        written: List<ast::ExprId>,
    ) -> Option<()> {
        let (name, given) = (declaration.name, self.template_arguments(written)?);
        let (_, arguments) = self.completed(template, &given, name)?;
        let known = self.known_instance(template, &arguments);
        let instance = Instance {
            template,
            arguments: arguments.clone(),
        };
        let record = match known {
            None if self.templates[template].kind != Kind::Class => {
                let context =
                    (self.names).add_context(ContextKind::OutOfLine, self.here.context, None);
                let meaning = self.declare_in(context, declaration);
                (self.templates[template].instances)
                    .insert(arguments, Instantiated::Named(meaning));
                return Some(());
            }
            None => self.add_instance_record(instance),
            Some(Meaning::Type(typed))
                if let Some(record) = self.sema.facts.record_id(typed.ty)
                    && (self.sema.facts.records[record].is_only_declared()
                        || !declaration.is_definition) =>
            {
                record
            }
            Some(_) => {
                let shown = self.spelled_instance(&instance);
                self.sema.b.error(
                    name.span,
                    format!("`{shown}` is already defined or instantiated"),
                );
                return None;
            }
        };
        let meaning = Meaning::Type(self.sema.facts.records[record].ty.into());
        (self.templates[template].instances).insert(arguments, Instantiated::Named(meaning));
        if declaration.is_definition {
            self.define_instance(record, declaration, self.here.context);
        } else if self.sema.facts.records[record].is_only_declared() {
            self.sema.facts.records[record].definition = Definition::Absent;
        }
        Some(())
    }

    /// `template <class T> void S<T>::f() {…}`, where `owner` is the `S<T>`.
    fn add_outside_member(&mut self, owner: ast::ExprId, declaration: Declaration) {
        let (ExprKind::Type(path), Some(name)) = (self.ast[owner].kind, self.ast.last_name(owner))
        else {
            self.sema.report_name(
                declaration.name,
                "cannot be a member of a template's parameter",
            );
            return;
        };
        let meaning = self.find_bare(path, name);
        let Some(template) = self.require_template(meaning, name) else {
            return;
        };
        let known = &mut self.templates[template];
        let index = known.outside_members.len();
        known.outside_members.push(Partial {
            declaration,
            written: self.ast[path].arguments.unwrap_or_default(),
            patterns: None,
        });
        for (record, partial) in known.records.clone() {
            if let Some(instance) = self.sema.facts.records[record].instance.clone() {
                self.instantiating(Subject::Record(record), name.span, |this| {
                    this.define_outside_member(&instance, partial, index)
                });
            }
        }
    }
}
