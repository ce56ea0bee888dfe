//! Binds a template's parameters to arguments, and checks its declaration with them.

use super::{Definition, Instance, TemplateId};
use crate::{
    hlsl::{
        Checker, Site,
        modifiers::Keywords,
        names::{DeclContextId, Meaning},
        types::{Argument, RecordId, Typed},
    },
    source::{List, Span},
    syntax::ast::{self, DeclarationKind, Name},
    tree::Number,
};

/// Instances that are being made inside each other, and all those of a compile.
const NESTED_INSTANCES: u32 = 40;

const INSTANCES: u32 = 50_000;

impl Checker<'_> {
    /// A context in which a definition's parameters are the arguments, or their defaults; and all of
    /// those.
    pub(super) fn bind_parameters(
        &mut self,
        definition: Definition,
        mut given: impl Iterator<Item = Option<Argument>>,
    ) -> Option<(DeclContextId, Vec<Argument>)> {
        let (ast, context) = (self.ast, self.names.add_context(definition.context, ""));
        self.names.contexts[context].is_in_template = true;
        let bound = self.within(Site::at(context), |this| {
            ast[definition.parameters]
                .iter()
                .map(|&parameter| this.bind_parameter(parameter, given.next().flatten()))
                .collect::<Option<_>>()
        });
        bound
            .filter(|_| given.next().is_none())
            .map(|arguments| (context, arguments))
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
                let ty = Some(self.resolve_type(ty).ty).filter(|ty| ty.is_scalar())?;
                let value = self.b.scalar(ty.scalar()?, Number::Int(value), name.span);
                let value = self.convert(value, ty);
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
    pub(in crate::hlsl) fn sfinae<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let reported = std::mem::take(&mut self.b.session.diagnostics);
        let checked = check(self);
        let own = std::mem::replace(&mut self.b.session.diagnostics, reported);
        checked.filter(|_| !own.has_errors())
    }

    /// Makes an instance, unless that passes a limit.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        make: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.templates.count += 1;
        if self.templates.depth >= NESTED_INSTANCES || self.templates.count > INSTANCES {
            self.b.error(
                span,
                format!(
                    "templates can be instantiated {NESTED_INSTANCES} \
                     deep, and {INSTANCES} times in all"
                ),
            );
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
            let (context, arguments) =
                this.bind_parameters(primary, given.into_iter().map(Some))?;
            Some(
                match this.templates.all[template].instances.get(&arguments) {
                    Some(&Instance::Named(known)) => known,
                    _ => this.instantiate(template, context, arguments),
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

    /// `context` binds the parameters of the primary definition.
    fn instantiate(
        &mut self,
        template: TemplateId,
        context: DeclContextId,
        arguments: Vec<Argument>,
    ) -> Meaning {
        let special = self.templates.all[template]
            .specialisations
            .clone()
            .into_iter()
            .filter_map(|special| Some((special, self.matches(special, &arguments)?)))
            .min_by_key(|&(_, (_, generality))| generality)
            .map(|(special, (context, _))| (special, context));
        let (definition, context) =
            special.unwrap_or((self.templates.all[template].primary, context));
        let meaning = self.within(Site::at(context), |this| {
            match this.ast[definition.declaration].kind {
                DeclarationKind::Variables { declarators, .. } if declarators.is_empty() => {
                    let shown = this.intern(&this.shown(definition.name, &arguments));
                    let record = this.add_record(definition.name, shown);
                    let meaning = Meaning::Type(this.facts.records[record].ty.into());
                    this.facts.records[record].instance = Some((template, arguments.clone()));
                    this.templates.all[template]
                        .instances
                        .insert(arguments.clone(), Instance::Named(meaning));
                    this.define_instance(record, definition);
                    for member in this.templates.all[template].members.clone() {
                        this.define_outside_member(
                            member,
                            this.facts.records[record].context,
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

    pub(super) fn define_instance(&mut self, record: RecordId, definition: Definition) {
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
}
