//! Binds a template's parameters to arguments, and decides which errors are only a failure to
//! substitute (SFINAE).

use std::mem;

use super::{Arguments, Header, Parameter, TemplateId};
use crate::{
    hlsl::{
        Checker, Site,
        names::{DeclContextId, Meaning},
        types::Argument,
    },
    source::Span,
    syntax::ast::Name,
    tree::{Number, TypeId},
};

/// The first error of a substitution.
pub struct SubstitutionFailure(pub String);

impl Checker<'_, '_> {
    /// Runs `check`, and takes back all that it reports. If that has an error there is no result,
    /// so nothing that was made with an error can be kept.
    pub(in crate::hlsl) fn sfinae<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.sfinae_with_reason(check).ok()
    }

    pub(super) fn sfinae_with_reason<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, SubstitutionFailure> {
        let outer = mem::take(&mut self.sema.b.session.diagnostics);
        self.templates.suspended.push(outer);
        let checked = check(self);
        let outer = self.templates.suspended.pop().unwrap_or_default();
        let mut own = mem::replace(&mut self.sema.b.session.diagnostics, outer);
        match (checked, own.first_error_mut()) {
            (_, Some(error)) => Err(SubstitutionFailure(mem::take(&mut error.message))),
            (Some(checked), None) => Ok(checked),
            (None, None) => Err(SubstitutionFailure("it is invalid".to_owned())),
        }
    }

    /// Runs a check whose result is kept whatever becomes of the substitutions around it, so that
    /// its errors are the compile's. In C++'s words, it is not in their immediate context.
    pub(in crate::hlsl) fn outside_sfinae<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let mut suspended = mem::take(&mut self.templates.suspended);
        let mut exchange = |this: &mut Self| {
            if let Some(own) = suspended.first_mut() {
                mem::swap(own, &mut this.sema.b.session.diagnostics);
            }
        };
        exchange(self);
        let checked = check(self);
        exchange(self);
        self.templates.suspended = suspended;
        checked
    }

    /// A context that sees what `header` does, in which its parameters can be bound.
    pub(super) fn header_context(&mut self, header: Header) -> DeclContextId {
        (self.names).add_template_context(header.context, header.point, header.matrix_order)
    }

    /// A context in which the first parameters of `header` are `arguments`. None after an error.
    pub(super) fn bind_parameters(
        &mut self,
        header: Header,
        arguments: &[Argument],
        span: Span,
    ) -> Option<DeclContextId> {
        let context = self.header_context(header);
        for (parameter, &argument) in header.parameters(self.ast).zip(arguments) {
            self.bind_parameter(context, parameter, argument, span)?;
        }
        Some(context)
    }

    /// Converts the given arguments of a template, adds the defaults of the others, and binds the
    /// primary declaration's parameters to them. None after an error.
    pub(super) fn complete_arguments(
        &mut self,
        template: TemplateId,
        given: &[Option<Argument>],
        name: Name,
    ) -> Option<(DeclContextId, Arguments)> {
        let primary = self.templates[template].primary;
        let (context, mut arguments) = (self.header_context(primary.header), Arguments::new());
        let count = primary.header.parameters.len();
        for (index, parameter) in primary.header.parameters(self.ast).enumerate() {
            let argument = match (given.get(index), parameter.default) {
                (Some(&Some(argument)), _) => argument,
                (_, Some(default)) => {
                    self.within(Site::at(context), |this| this.template_argument(default))?
                }
                _ => self.inherited_default(template, &arguments, name)?,
            };
            arguments.push(self.bind_parameter(context, parameter, argument, name.span)?);
        }
        if given.len() > count {
            let plural = if count == 1 { "" } else { "s" };
            self.sema
                .report_name(
                    name,
                    &format!("takes only {count} template argument{plural}"),
                )
                .label(primary.name.span, "declared here");
            return None;
        }
        Some((context, arguments))
    }

    /// The default that another declaration gives to the parameter after `earlier`.
    fn inherited_default(
        &mut self,
        template: TemplateId,
        earlier: &[Argument],
        name: Name,
    ) -> Option<Argument> {
        let (ast, known) = (self.ast, &self.templates[template]);
        let parameter = |header: Header| header.parameters(ast).nth(earlier.len());
        let inherited = (known.redeclarations.iter())
            .find_map(|other| Some((other.header, parameter(other.header)?.default?)));
        let Some((header, default)) = inherited else {
            let missing = parameter(known.primary.header)?.name;
            let predicate = match self.sema.b.name(missing.symbol) {
                "" => format!("lacks its template argument {}", earlier.len() + 1),
                missing => format!("lacks an argument for `{missing}`"),
            };
            self.sema
                .report_name(name, &predicate)
                .label(missing.span, "declared here");
            return None;
        };
        let context = self.bind_parameters(header, earlier, name.span)?;
        self.within(Site::at(context), |this| this.template_argument(default))
    }

    /// Gives the argument as the parameter has it.
    fn bind_parameter(
        &mut self,
        context: DeclContextId,
        parameter: Parameter,
        argument: Argument,
        span: Span,
    ) -> Option<Argument> {
        let (argument, meaning) = match (argument, parameter.value_type) {
            (Argument::Type(typed), None) => (argument, Meaning::Type(typed)),
            (Argument::Template(template), None) => (argument, Meaning::Template(template)),
            (Argument::Value(value), Some(written)) => {
                let ty = self.within(Site::at(context), |this| this.resolve_type(written).ty);
                let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) else {
                    if ty != TypeId::ERROR {
                        self.sema
                            .report_name(parameter.name, "must be an integer, a `bool` or an enum");
                    }
                    return None;
                };
                let value = self
                    .sema
                    .b
                    .scalar(scalar, Number::Int(value), parameter.name.span);
                let value = self.sema.convert(value, ty);
                let converted = self.sema.b.unit.number(value)?.to_int();
                (Argument::Value(converted), Meaning::Value(value))
            }
            (_, value_type) => {
                let wanted = value_type.map_or("type", |_| "value");
                let given = self.spelled_argument(argument);
                self.sema
                    .b
                    .error(
                        span,
                        format!("the template needs a {wanted} in place of `{given}`"),
                    )
                    .label(parameter.name.span, "the parameter is declared here");
                return None;
            }
        };
        self.names.set(context, parameter.name, meaning);
        if self.sema.b.is_indexing() {
            self.note_declaration(context, parameter.name, meaning);
        }

        Some(argument)
    }
}
