//! Instantiates the templates of structs, variables and aliases.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    Arguments, Declaration, Instance, Instantiated, Kind, Partial, Subject, Template, TemplateId,
    deduction::{Deduced, Deducer},
    pattern::Pattern,
};
use crate::{
    hlsl::{
        Checker, Site,
        names::{DeclContextId, Meaning},
        types::{Argument, Definition, Object, RecordId},
    },
    source::{List, Span},
    syntax::ast::{self, DeclarationKind, Name},
    tree::TypeId,
};

/// Picks one of a template's lists of partial declarations.
type Partials = fn(&mut Template) -> &mut Vec<Partial>;

const SPECIALISATIONS: Partials = |template| &mut template.specialisations;
const OUTSIDE_MEMBERS: Partials = |template| &mut template.outside_members;

/// The declaration that an instance is made from, with its parameters bound.
struct Selected {
    declaration: Declaration,
    context: DeclContextId,
    /// Its place among the partial specialisations.
    partial: Option<usize>,
}

impl Checker<'_, '_> {
    pub(super) fn deducer(&self) -> Deducer<'_> {
        Deducer {
            types: &self.sema.b.unit.types,
            facts: &self.sema.facts,
            dialect: &self.sema.dialect,
        }
    }

    /// Inside a struct template, its name is that of the instance and of the template.
    pub(in crate::hlsl) fn as_template(&self, meaning: Meaning) -> Option<TemplateId> {
        match meaning {
            Meaning::Template(template) => Some(template),
            Meaning::Type(typed) => Some(self.sema.facts.instance(typed.ty)?.template),
            _ => None,
        }
    }

    /// `name<written…>`, of a template that is not a function's.
    pub(in crate::hlsl) fn template_id(
        &mut self,
        template: TemplateId,
        written: List<ast::ExprId>,
        name: Name,
    ) -> Meaning {
        let Some(given) = self.template_arguments(written) else {
            return Meaning::Error;
        };
        if let Some(known) = self.known_instance(template, &given) {
            return known;
        }
        let Some(meaning) = self.new_instance(template, &given, name) else {
            return Meaning::Error;
        };
        (self.templates[template].instances).insert(given, Instantiated::Named(meaning));
        meaning
    }

    pub(super) fn known_instance(
        &self,
        template: TemplateId,
        arguments: &[Argument],
    ) -> Option<Meaning> {
        match self.templates[template].instances.get(arguments)? {
            &Instantiated::Named(meaning) => Some(meaning),
            Instantiated::Function(_) => None,
        }
    }

    /// All the arguments of `name<given…>`. None after an error.
    pub(super) fn completed(
        &mut self,
        template: TemplateId,
        given: &[Argument],
        name: Name,
    ) -> Option<(DeclContextId, Arguments)> {
        let optional: SmallVec<[_; 4]> = given.iter().copied().map(Some).collect();
        if given.len() >= self.templates[template].primary.header.parameters.len() {
            return self.complete_arguments(template, &optional, name);
        }
        let subject = Subject::Substitution(Instance {
            template,
            arguments: given.into(),
        });
        self.instantiating(subject, name.span, |this| {
            this.complete_arguments(template, &optional, name)
        })?
    }

    /// None after an error, so that a failure is never remembered.
    fn new_instance(
        &mut self,
        template: TemplateId,
        given: &[Argument],
        name: Name,
    ) -> Option<Meaning> {
        let errors = self.sema.b.session.diagnostics.error_count();
        let has_failed = |this: &Self| this.sema.b.session.diagnostics.error_count() > errors;
        let (context, arguments) = self.completed(template, given, name)?;
        if has_failed(self) {
            return None;
        }
        if let Some(known) = self.known_instance(template, &arguments) {
            return Some(known);
        }
        let instance = Instance {
            template,
            arguments: arguments.clone(),
        };
        let subject = |instance: &Instance| Subject::Named(instance.clone());
        let meaning = match self.templates[template].kind {
            Kind::Class => {
                let record = self.add_instance_record(instance);
                Meaning::Type(self.sema.facts.records[record].ty.into())
            }
            Kind::Alias => self.instantiating(subject(&instance), name.span, |this| {
                this.declare_in(context, this.templates[template].primary)
            })?,
            Kind::Variable | Kind::Function => self.outside_sfinae(|this| {
                this.instantiating(subject(&instance), name.span, |this| {
                    let selected = this.select_declaration(&instance, name.span)?;
                    Some(this.declare_in(selected.context, selected.declaration))
                })?
            })?,
        };
        if has_failed(self) && self.templates[template].kind == Kind::Alias {
            return None;
        }
        (self.templates[template].instances).insert(arguments, Instantiated::Named(meaning));
        Some(meaning)
    }

    /// Declares a variable or an alias in a context of its own.
    pub(super) fn declare_in(
        &mut self,
        context: DeclContextId,
        declaration: Declaration,
    ) -> Meaning {
        self.within(Site::at(context), |this| {
            this.declare(declaration.inner);
            let declared = this.declared_here(declaration.name.symbol);
            declared.map_or(Meaning::Error, |(meaning, _)| meaning)
        })
    }

    pub(super) fn add_instance_record(&mut self, instance: Instance) -> RecordId {
        let (shown, known) = (
            self.spelled_instance(&instance),
            &self.templates[instance.template],
        );
        let (name, site) = (known.primary.name, Site::at(known.owner));
        let shown = self.sema.intern(&shown);
        let record = self.within(site, |this| this.add_record(name, shown));
        self.sema.facts.records[record].instance = Some(instance);
        self.sema.facts.records[record].definition = Definition::FromTemplate;
        record
    }

    /// Instantiates the struct that a value of the type holds, if that has been put off.
    pub(in crate::hlsl) fn instantiate_if_needed(&mut self, ty: TypeId, span: Span) {
        if ty.numeric().is_none()
            && let Some(Object::Record(record)) =
                self.sema.facts.object(self.sema.b.unit.types.innermost(ty))
            && let Definition::FromTemplate | Definition::Deferred(_) =
                self.sema.facts.records[record].definition
        {
            self.outside_sfinae(|this| {
                this.instantiating(Subject::Record(record), span, |this| {
                    this.instantiate_record(record, span)
                })
            });
        }
    }

    fn instantiate_record(&mut self, record: RecordId, span: Span) -> Option<()> {
        let known = &self.sema.facts.records[record];
        if let Definition::Deferred(written) = known.definition {
            let outer = self.names.contexts[known.context].parent?;
            self.within(Site::at(outer), |this| this.define_record(record, written));
            return Some(());
        }
        let instance = known.instance.clone()?;
        // A specialisation's own conditions may ask about this struct.
        self.sema.facts.records[record].definition = Definition::Absent;
        let selected = self.select_declaration(&instance, span)?;
        if !selected.declaration.is_definition {
            self.sema.facts.records[record].definition = Definition::FromTemplate;
            return None;
        }
        self.define_instance(record, selected.declaration, selected.context);
        let template = &mut self.templates[instance.template];
        template.records.push((record, selected.partial));
        for member in 0..template.outside_members.len() {
            self.define_outside_member(&instance, selected.partial, member);
        }
        Some(())
    }

    pub(super) fn define_instance(
        &mut self,
        record: RecordId,
        declaration: Declaration,
        context: DeclContextId,
    ) {
        if let DeclarationKind::Variables { ty, .. } = self.ast[declaration.inner].kind {
            self.names
                .move_into(self.sema.facts.records[record].context, context);
            self.within(Site::at(context), |this| this.define_record(record, ty));
        }
    }

    /// The most specialised declaration that is for the instance. None after an error.
    fn select_declaration(&mut self, instance: &Instance, span: Span) -> Option<Selected> {
        let template = instance.template;
        let mut matching = SmallVec::<[_; 2]>::new();
        for index in 0..self.templates[template].specialisations.len() {
            if let Some(context) = self.match_partial(instance, SPECIALISATIONS, index) {
                matching.push((index, context));
            }
        }
        let known = &self.templates[template];
        let beats = |a: usize, b: usize| {
            let [a, b] = [a, b].map(|index| &known.specialisations[index]);
            // Of a declaration and its definition, the definition wins.
            self.covers(b, a) && (!self.covers(a, b) || !b.declaration.is_definition)
        };
        let best = matching
            .iter()
            .find(|&&(a, _)| matching.iter().all(|&(b, _)| a == b || beats(a, b)));
        if let Some(&(index, context)) = best {
            return Some(Selected {
                declaration: known.specialisations[index].declaration,
                context,
                partial: Some(index),
            });
        }
        if matching.is_empty() {
            let declaration = known.primary;
            return Some(Selected {
                declaration,
                context: self.bind_parameters(declaration.header, &instance.arguments, span)?,
                partial: None,
            });
        }
        let places: Vec<_> = (matching.iter())
            .map(|&(index, _)| known.specialisations[index].declaration.name.span)
            .collect();
        let shown = self.spelled_instance(instance);
        let message =
            format!("`{shown}` fits several specialisations, and none is the most specialised");
        let error = self.sema.b.error(span, message);
        places
            .into_iter()
            .for_each(|place| _ = error.label(place, "this one fits"));
        None
    }

    /// Whether `general` matches all that `special` does. Both have been matched before.
    fn covers(&self, general: &Partial, special: &Partial) -> bool {
        self.deducer().is_at_least_as_specialised(
            special.patterns.as_deref().unwrap_or_default(),
            general.patterns.as_deref().unwrap_or_default(),
            general.declaration.header.parameters.len(),
        )
    }

    fn partial_patterns(
        &mut self,
        template: TemplateId,
        list: Partials,
        index: usize,
    ) -> Arc<[Pattern]> {
        let partial = list(&mut self.templates[template])[index].clone();
        partial.patterns.unwrap_or_else(|| {
            let patterns = self.under_header(partial.declaration.header, |this, bindings| {
                this.patterns(partial.written, bindings)
            });
            list(&mut self.templates[template])[index].patterns = Some(patterns.clone());
            patterns
        })
    }

    /// The context in which a partial declaration's arguments are those of the instance.
    fn match_partial(
        &mut self,
        instance: &Instance,
        list: Partials,
        index: usize,
    ) -> Option<DeclContextId> {
        let patterns = self.partial_patterns(instance.template, list, index);
        let partial = &list(&mut self.templates[instance.template])[index];
        let (Declaration { header, name, .. }, written) = (partial.declaration, partial.written);
        let mut deduced = Deduced::new(header.parameters.len(), &[]);
        for (pattern, &argument) in patterns.iter().zip(&instance.arguments) {
            (self
                .deducer()
                .deduce(pattern, &Pattern::Known(argument), &mut deduced))
            .ok()?;
        }
        let own: Arguments = deduced.arguments().into_iter().collect::<Option<_>>()?;
        // Substitution checks the non-deduced contexts and the defaults.
        let substituted = self.sfinae(|this| {
            let context = this.bind_parameters(header, &own, name.span)?;
            let given = this.within(Site::at(context), |this| this.template_arguments(written))?;
            let is_same = given == instance.arguments
                || this.completed(instance.template, &given, name)?.1 == instance.arguments;
            Some(is_same.then_some(context))
        });
        substituted?
    }

    /// Defines a member of an instance, if it is for the declaration that the instance came from.
    pub(super) fn define_outside_member(
        &mut self,
        instance: &Instance,
        partial: Option<usize>,
        index: usize,
    ) {
        let patterns = self.partial_patterns(instance.template, OUTSIDE_MEMBERS, index);
        let known = &self.templates[instance.template];
        let member = &known.outside_members[index];
        let is_for_it = match partial.map(|partial| &known.specialisations[partial]) {
            Some(special) => self.covers(special, member) && self.covers(member, special),
            None => patterns
                .iter()
                .cloned()
                .eq((0..patterns.len()).map(Pattern::Parameter)),
        };
        let inner = member.declaration.inner;
        if is_for_it && let Some(context) = self.match_partial(instance, OUTSIDE_MEMBERS, index) {
            self.within(Site::at(context), |this| this.declare(inner));
        }
    }
}
