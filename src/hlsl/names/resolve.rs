//! Binds and resolves the names of the source: lookup, then the predeclared names, then an error.

use super::{
    ContextKind, DeclContextId, Found, Lookup, Meaning, PREDECLARED_NAMESPACES, ROOT, Resolutions,
    lookup::Resolution,
};
use crate::{
    check::nearest,
    hlsl::{
        Checker,
        predeclared::{self, Predeclared},
        types::Generic,
    },
    source::{Span, Symbol},
    syntax::ast::{self, Name},
    tree::{Scalar, Shape, Storage, TypeId},
};

fn predeclared_namespace(name: &str) -> Option<DeclContextId> {
    Some(PREDECLARED_NAMESPACES.iter().find(|row| row.1 == name)?.0)
}

fn table_prefix(namespace: DeclContextId) -> Option<&'static str> {
    Some(
        PREDECLARED_NAMESPACES
            .iter()
            .find(|row| row.0 == namespace)?
            .1,
    )
}

impl Checker<'_, '_> {
    /// What is visible from the text that is being checked.
    pub(in crate::hlsl) fn view(&self) -> Lookup<'_> {
        self.names.from(self.here.context)
    }

    /// Whether a declaration here is a local.
    pub(in crate::hlsl) fn is_local(&self) -> bool {
        self.names.contexts[self.here.context].kind == ContextKind::Function
    }

    pub(in crate::hlsl) fn is_in_template(&self) -> bool {
        self.names.contexts[self.here.context].is_in_template()
    }

    /// What the innermost scope itself binds a name to.
    pub(in crate::hlsl) fn declared_here(&self, name: Symbol) -> Option<(Meaning, Span)> {
        self.names.own(self.here.context, name)
    }

    pub(in crate::hlsl) fn bind(&mut self, name: Name, meaning: Meaning) {
        if name.symbol == self.sema.b.session.names.empty() {
            return;
        }
        match (self.declared_here(name.symbol), meaning) {
            (Some((Meaning::Type(earlier), _)), Meaning::Type(again)) if earlier.ty == again.ty => {
            }
            // A variable may have its own struct's name, as in C.
            (
                Some((Meaning::Type(_), _)),
                Meaning::Variable(_) | Meaning::BlockMember(..) | Meaning::Field(..),
            )
            | (None, _) => {}
            // The variable of an earlier `for`.
            (Some((Meaning::Variable(_), earlier)), _) if earlier.is_none() => {}
            (Some((_, earlier)), _) => self.report_redeclared(name, earlier),
        }
        self.names.set(self.here.context, name, meaning);
        if self.sema.b.is_indexing() {
            self.note_declaration(self.here.context, name, meaning);
        }
    }

    pub(in crate::hlsl) fn report_redeclared(&mut self, name: Name, earlier: Span) {
        self.sema
            .report_name(name, "is already declared")
            .label(earlier, "first declared here");
    }

    /// A name with the namespaces and structs around it, as the module shows it.
    pub(in crate::hlsl) fn qualified(&mut self, context: DeclContextId, name: Symbol) -> Symbol {
        match &*self.names.path(context, &self.sema.b.session.names) {
            "" => name,
            path => self
                .sema
                .intern(&format!("{path}::{}", self.sema.b.name(name))),
        }
    }

    /// What the source has declared an unqualified name to be.
    pub(in crate::hlsl) fn lookup(&self, name: Symbol) -> Option<Meaning> {
        Some(self.view().unqualified(name).first()?.meaning)
    }

    /// `name` is spelled as in the tables.
    pub(in crate::hlsl) fn predeclared(&mut self, name: Name) -> Option<Meaning> {
        if let Some(&known) = self.names.predeclared.get(&name.symbol) {
            return Some(known);
        }
        let text = self.sema.b.name(name.symbol);
        if let Some(namespace) = predeclared_namespace(text) {
            return Some(Meaning::Namespace(namespace));
        }
        let (needs, found) = predeclared::find(text, &self.sema.dialect)?;
        let meaning = match found {
            Predeclared::Scalar(scalar) => self.numeric_type(scalar, Shape::Scalar, name),
            Predeclared::Shaped(scalar, shape) => self.numeric_type(scalar, shape, name),
            Predeclared::Type(generic) => Meaning::Generic(generic),
            Predeclared::Constant(value) => Meaning::Value(self.sema.b.uint(value, name.span)),
            Predeclared::Heap(is_of_samplers) => Meaning::Heap(is_of_samplers),
            Predeclared::Intrinsic(intrinsic) => Meaning::Intrinsic(intrinsic, name.symbol, needs),
            Predeclared::Unsupported(feature) => Meaning::Unsupported(feature),
        };
        self.names.predeclared.insert(name.symbol, meaning);
        Some(meaning)
    }

    pub(in crate::hlsl) fn names_built_in_type(&self, name: Name) -> bool {
        use Predeclared::{Scalar, Shaped, Type};
        let text = self.sema.b.name(name.symbol);
        let found = predeclared::find(text, &self.sema.dialect);
        text == "vk" || matches!(found, Some((_, Scalar(_) | Shaped(..) | Type(_))))
    }

    fn numeric_type(&mut self, spelled: Scalar, shape: Shape, name: Name) -> Meaning {
        let scalar = self.sema.dialect.scalar(spelled).unwrap_or_else(|| {
            let flag = self.sema.conventions.short_types_flag;
            // The meaning is kept, so the error must be too.
            self.outside_sfinae(|this| {
                this.sema
                    .report_name(name, "needs 16-bit types")
                    .help(format!("pass `{flag}`"));
            });
            spelled
        });
        Meaning::Type(TypeId::new(scalar, shape).into())
    }

    /// A predeclared member of a namespace. One that we lack is reported.
    fn predeclared_in(&mut self, namespace: DeclContextId, name: Name) -> Option<Meaning> {
        let symbol = match namespace {
            _ if namespace == ROOT => name.symbol,
            _ => self.sema.intern(&format!(
                "{}.{}",
                table_prefix(namespace)?,
                self.sema.b.name(name.symbol)
            )),
        };
        let meaning = self.predeclared(Name { symbol, ..name })?;
        let Meaning::Unsupported(feature) = meaning else {
            return Some(meaning);
        };
        let message = feature.refusal(&self.sema.b.name(symbol).replace('.', "::"));
        self.outside_sfinae(|this| _ = this.sema.b.error(name.span, message));
        self.names.predeclared.insert(symbol, Meaning::Error);
        Some(Meaning::Error)
    }

    /// The meaning of an unqualified name, or an error.
    pub(in crate::hlsl) fn find_name(&mut self, name: Name) -> Meaning {
        let found = self.view().unqualified(name.symbol);
        self.resolved(None, name, &found)
    }

    /// The meaning of `context::name`, or an error.
    pub(in crate::hlsl) fn find_in(&mut self, context: DeclContextId, name: Name) -> Meaning {
        let found = self.view().qualified(context, name.symbol);
        self.resolved(Some(context), name, &found)
    }

    /// The one meaning of what a lookup has found.
    pub(in crate::hlsl) fn resolved(
        &mut self,
        qualifier: Option<DeclContextId>,
        name: Name,
        found: &[Resolution],
    ) -> Meaning {
        let meaning = self.sole_meaning(qualifier, name, found);
        if self.sema.b.is_indexing() {
            self.note_use(name, meaning, found.first());
        }
        meaning
    }

    fn sole_meaning(
        &mut self,
        qualifier: Option<DeclContextId>,
        name: Name,
        found: &[Resolution],
    ) -> Meaning {
        let Some((&first, others)) = found.split_first() else {
            return match qualifier {
                Some(context) => (self.predeclared_in(context, name))
                    .unwrap_or_else(|| self.report_no_member(context, name)),
                None => (self.undeclared(name)).unwrap_or_else(|| self.report_undeclared(name)),
            };
        };
        let agrees = |other: &Resolution| match (first.meaning, other.meaning) {
            (Meaning::Functions(_), Meaning::Functions(_)) => true,
            (first, other) => first == other,
        };
        if !others.iter().all(agrees) {
            return self.report_ambiguous(name, found);
        }
        if first.context != self.here.context && self.is_automatic(first) {
            self.sema
                .report_name(name, "is a local of the function around this struct");
            return Meaning::Error;
        }
        first.meaning
    }

    /// Whether it is a variable that lives only during a call of its function.
    fn is_automatic(&self, found: Resolution) -> bool {
        self.names.contexts[found.context].kind == ContextKind::Function
            && self.here.is_evaluated
            && matches!(found.meaning, Meaning::Variable(variable) if !matches!(
                self.sema.b.unit[variable].qualifiers.storage,
                Storage::Constant | Storage::Private | Storage::Workgroup
            ))
    }

    /// The meaning of an unqualified name that lookup does not find.
    fn undeclared(&mut self, name: Name) -> Option<Meaning> {
        if let Some(meaning) = self.predeclared_in(ROOT, name) {
            return Some(meaning);
        }
        for (namespace, _) in PREDECLARED_NAMESPACES {
            if let Some(meaning) = self
                .view()
                .sees_into(namespace)
                .then(|| self.predeclared_in(namespace, name))
                .flatten()
            {
                return Some(meaning);
            }
        }
        match self.names.being_initialised {
            // As in C, a local is visible in its own initialiser, where it has no value yet.
            Some((local, ty)) if local == name.symbol => {
                Some(Meaning::Variable(self.sema.b.temporary(ty, name.span)))
            }
            _ => self.names.fallbacks.get(&name.symbol).copied(),
        }
    }

    #[cold]
    fn report_ambiguous(&mut self, name: Name, found: &[Resolution]) -> Meaning {
        let places: Vec<_> = (found.iter())
            .filter_map(|it| Some(self.names.own(it.context, name.symbol)?.1))
            .collect();
        let error = self.sema.report_name(name, "is ambiguous");
        for place in places {
            error.label(place, "it could be this");
        }
        Meaning::Error
    }

    #[cold]
    fn report_undeclared(&mut self, name: Name) -> Meaning {
        let mut help = None;
        if !self.templates.is_in_sfinae() {
            help = self.help_for_undeclared(name.symbol);
            // Its other uses are the same mistake.
            self.names.set_fallback(name.symbol, Meaning::Error);
        }
        let error = self.sema.report_name(name, "is not declared");
        error.helps.extend(help);
        Meaning::Error
    }

    fn help_for_undeclared(&self, name: Symbol) -> Option<String> {
        let (view, wanted) = (self.view(), self.sema.b.name(name));
        let record = self.names.contexts[self.here.context].record;
        if record.is_some_and(|it| {
            !view
                .qualified(self.sema.facts.records[it].context, name)
                .is_empty()
        }) {
            return Some(format!(
                "it is in a base that depends on a template's parameter: \
                 write `this.{wanted}`, or the base's name and `::` before it"
            ));
        }
        if !view.at_instantiation().unqualified(name).is_empty() {
            return Some("move its declaration before this template".to_owned());
        }
        let predeclared = predeclared::names(&self.sema.dialect).filter(|name| !name.contains('.'));
        let candidates = (view.visible_names().map(|name| self.sema.b.name(name)))
            .chain(predeclared.map(|name| -> &str { name }));
        crate::check::in_hlsl(wanted).or_else(|| nearest(wanted, candidates))
    }

    #[cold]
    fn report_no_member(&mut self, context: DeclContextId, name: Name) -> Meaning {
        let wanted = self.sema.b.name(name.symbol);
        let help = (!self.templates.is_in_sfinae()).then(|| {
            let predeclared =
                predeclared::names(&self.sema.dialect).filter_map(|name| -> Option<&str> {
                    name.strip_prefix(table_prefix(context)?)?.strip_prefix('.')
                });
            let declared = self.view().names_in([context].into_iter());
            let declared = declared.into_iter().map(|name| self.sema.b.name(name));
            nearest(wanted, declared.chain(predeclared))
        });
        let owner = self.names.path(context, &self.sema.b.session.names);
        let message = match self.names.contexts[context].record {
            _ if context == ROOT => format!("`::{wanted}` is not declared"),
            Some(record) if self.sema.facts.records[record].is_only_declared() => {
                format!("`{owner}` is not defined, so it has no member `{wanted}`")
            }
            _ => format!("`{owner}` has no member `{wanted}`"),
        };
        let error = self.sema.b.error(name.span, message);
        error.helps.extend(help.flatten());
        Meaning::Error
    }

    /// Where the members of a struct or the enumerators of an enum are.
    fn context_of(&self, ty: TypeId) -> Option<DeclContextId> {
        match ty.numeric() {
            Some(_) => ty.tag().map(DeclContextId::from_index),
            None => Some(self.sema.facts.record(ty)?.context),
        }
    }

    /// The context that the path before a `::` names, or none after an error.
    pub(in crate::hlsl) fn find_context(
        &mut self,
        path: Option<ast::ExprId>,
    ) -> Option<DeclContextId> {
        let Some(path) = path else { return Some(ROOT) };
        let found = match self.ast[path].kind {
            ast::ExprKind::Name(symbol) => {
                let (name, found) = (self.ast.last_name(path)?, self.view().qualifier(symbol));
                Found::plain(self.resolved(None, name, &found), name)
            }
            _ => self.find(path)?,
        };
        let context = match found.meaning {
            Meaning::Error => return None,
            Meaning::Namespace(context) => Some(context),
            Meaning::Type(_) | Meaning::Generic(_) => match self.as_type(found)?.ty {
                TypeId::ERROR => return None,
                ty if let Some(context) = self.context_of(ty) => Some(context),
                ty => {
                    let message = format!(
                        "`{}` has no members to name with `::`",
                        self.sema.b.type_name(ty)
                    );
                    self.sema.b.error(found.name.span, message);
                    return None;
                }
            },
            _ => None,
        };
        if context.is_none() {
            self.sema
                .report_name(found.name, "is not a namespace, a struct or an enum");
        }
        context
    }

    /// None if the expression is not a path.
    pub(in crate::hlsl) fn find(&mut self, path: ast::ExprId) -> Option<Found> {
        let name = self.ast.last_name(path)?;
        Some(match self.ast[path].kind {
            ast::ExprKind::Type(ty) => self.find_written(ty, name),
            _ => Found::plain(self.find_name(name), name),
        })
    }

    /// Looks up a path that ends in `name`, and gives its qualifier too. None after an error.
    pub(in crate::hlsl) fn look_up_path(
        &mut self,
        path: ast::TypeKind,
        name: Symbol,
    ) -> Option<(Option<DeclContextId>, Resolutions)> {
        Some(match path {
            ast::TypeKind::Scoped(scope, _) => {
                let context = self.find_context(scope)?;
                (Some(context), self.view().qualified(context, name))
            }
            _ => (None, self.view().unqualified(name)),
        })
    }

    /// The meaning of a path that ends in `name`, before its template arguments are applied.
    pub(in crate::hlsl) fn find_bare(&mut self, path: ast::TypeId, name: Name) -> Meaning {
        match self.look_up_path(self.ast[path].kind, name.symbol) {
            Some((qualifier, found)) => self.resolved(qualifier, name, &found),
            None => Meaning::Error,
        }
    }

    pub(in crate::hlsl) fn find_written(&mut self, path: ast::TypeId, name: Name) -> Found {
        let meaning = self.find_bare(path, name);
        self.with_arguments(Found {
            meaning,
            name,
            arguments: self.ast[path].arguments,
        })
    }

    /// Applies a path's template arguments, unless it names a function, whose call will.
    pub(in crate::hlsl) fn with_arguments(&mut self, found: Found) -> Found {
        let Some(written) = found.arguments else {
            return found;
        };
        let meaning = match found.meaning {
            Meaning::Generic(Generic::TypeOf) if let [operand] = self.ast[written] => {
                Meaning::Type(self.decltype(operand))
            }
            Meaning::Generic(generic) => {
                Meaning::Type(self.generic_type(generic, written, found.name))
            }
            Meaning::Functions(_) | Meaning::Intrinsic(..) | Meaning::Error => found.meaning,
            meaning if let Some(template) = self.as_template(meaning) => {
                self.template_id(template, written, found.name)
            }
            _ => {
                self.sema.report_name(found.name, "is not a template");
                Meaning::Error
            }
        };
        Found { meaning, ..found }
    }

    /// Opens a namespace, or opens it again.
    pub(in crate::hlsl) fn namespace(&mut self, name: Option<Name>) -> DeclContextId {
        let here = self.here.context;
        let Some(name) = name else { return here };
        match self.declared_here(name.symbol) {
            Some((Meaning::Namespace(context), origin)) => {
                if self.sema.b.is_indexing() {
                    self.note_meaning(
                        name,
                        self.role_in(here),
                        Meaning::Namespace(context),
                        origin,
                    );
                }
                context
            }
            _ if here == ROOT
                && let Some(known) = predeclared_namespace(self.sema.b.name(name.symbol)) =>
            {
                known
            }
            _ => {
                let context =
                    (self.names).add_context(ContextKind::Namespace, here, Some(name.symbol));
                self.bind(name, Meaning::Namespace(context));
                context
            }
        }
    }
}
