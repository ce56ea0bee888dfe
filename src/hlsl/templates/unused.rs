//! For an editor, finds what the names mean in the templates that nothing instantiates.
//!
//! Each is instantiated with parameters of the error type, which silences all that depends on them.
//! Nothing is reported, and nothing is added that a later stage would look at.

use std::mem;

use rustc_hash::FxHashSet;

use super::{Declaration, Kind, TemplateId};
use crate::{
    hlsl::{Checker, Site, names::Meaning},
    source::{Handle, Span},
    tree::{
        Body, FunctionId,
        index::{Entity, Role},
    },
};

impl Checker<'_, '_> {
    /// Where a template is first declared.
    pub(in crate::hlsl) fn template_origin(&self, template: TemplateId) -> Span {
        let known = &self.templates[template];
        match self.names.own(known.owner, known.primary.name.symbol) {
            Some((Meaning::Template(_), span)) => span,
            _ => known.primary.name.span,
        }
    }

    #[cold]
    pub(super) fn note_template(&mut self, template: TemplateId, declaration: Declaration) {
        let known = &self.templates[template];
        let entity = match known.kind {
            Kind::Function => Entity::FunctionTemplate,
            _ => Entity::Template,
        };
        let (role, origin): (Role, _) = (self.role_in(known.owner), self.template_origin(template));
        self.sema.b.note(declaration.name, role, entity, origin);
    }

    #[cold]
    pub(in crate::hlsl) fn index_unused_templates(&mut self) {
        if self.templates.all.len() == 0 {
            return;
        }
        let reported = mem::take(&mut self.sema.b.session.diagnostics);
        let unit = &mut self.sema.b.unit;
        let kept = (
            mem::take(&mut unit.items),
            mem::take(&mut unit.globals),
            mem::take(&mut unit.initialiser_calls),
        );
        // The places of the functions that some instance has a body for.
        let checked = (unit.functions.iter()).filter(|it| !matches!(it.1.body, Body::Missing));
        let mut checked: FxHashSet<Span> = checked.map(|it| it.1.span).collect();
        // A struct's instance brings the templates of its methods.
        let mut next = 0;
        while next < self.templates.all.len() {
            self.declare_if_unused(Handle::from_index(next), &checked);
            next += 1;
        }
        let functions: Vec<FunctionId> = self.sema.b.unit.functions.handles().collect();
        for function in functions {
            let span = self.sema.b.unit[function].span;
            if self.functions[function].is_defined && checked.insert(span) {
                self.sfinae(|this| {
                    this.mark_used(function, span);
                    this.instantiate_requested_bodies();
                    Some(())
                });
            }
        }
        let unit = &mut self.sema.b.unit;
        (unit.items, unit.globals, unit.initialiser_calls) = kept;
        self.sema.b.session.diagnostics = reported;
    }

    fn declare_if_unused(&mut self, template: TemplateId, checked: &FxHashSet<Span>) {
        let known = &self.templates[template];
        let (kind, owner) = (known.kind, known.owner);
        let is_used = |partial: Option<usize>, declaration: &Declaration| match kind {
            Kind::Function => checked.contains(&declaration.name.span),
            Kind::Class => known.records.iter().any(|record| record.1 == partial),
            Kind::Variable | Kind::Alias => !known.instances.is_empty(),
        };
        let partials = (known.specialisations.iter().enumerate())
            .map(|(index, partial)| (Some(index), partial.declaration));
        let unused: Vec<_> = (partials.chain(known.definition().map(|it| (None, it))))
            .filter(|(partial, declaration)| !is_used(*partial, declaration))
            .map(|(_, declaration)| declaration)
            .collect();
        let origin = self.template_origin(template);
        for declaration in unused {
            let context = self.header_context(declaration.header);
            for parameter in declaration.header.parameters(self.ast) {
                self.names.set(context, parameter.name, Meaning::Error);
                self.note_declaration(context, parameter.name, Meaning::Error);
            }
            let instantiate = |this: &mut Self| match kind {
                Kind::Function => {
                    let head = this.function_head(declaration.inner, owner);
                    this.functions.add_function(&mut this.sema.b, head);
                }
                Kind::Class => {
                    let name = crate::syntax::ast::Name {
                        span: origin,
                        ..declaration.name
                    };
                    let record = this.add_record(name, name.symbol);
                    this.define_instance(record, declaration, context);
                }
                Kind::Variable | Kind::Alias => _ = this.declare_in(context, declaration),
            };
            self.sfinae(|this| {
                this.within(Site::at(context), instantiate);
                Some(())
            });
        }
    }
}
