//! Instantiates function templates: a signature for each call that could mean one, and a body for
//! each that is chosen.

use std::sync::Arc;

use super::{
    Arguments, Declaration, Instance, Instantiated, Subject, TemplateId,
    deduction::{Deduced, DeductionFailure},
    pattern::Pattern,
    substitution::SubstitutionFailure,
};
use crate::{
    hlsl::{
        Checker, Site,
        names::{DeclContextId, Meaning, OverloadSet},
        types::Argument,
    },
    source::{List, Span},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{FunctionId, TypeId},
};

/// Why a function template gives a call no candidate.
pub enum Rejection {
    ArgumentCount,
    /// From which argument of the call, and of which type.
    Deduction(usize, TypeId, DeductionFailure),
    Substitution(SubstitutionFailure),
}

/// The result and the parameters of a function's declaration.
fn written_signature(
    ast: &ast::Ast,
    declaration: Declaration,
) -> (
    Option<ast::TypeId>,
    impl Iterator<Item = (ast::TypeId, ast::Declarator)> + Clone,
) {
    let (result, parameters) = match ast[declaration.inner].kind {
        DeclarationKind::Function {
            result, parameters, ..
        } => (Some(result), parameters),
        _ => (None, List::EMPTY),
    };
    let parameters = ast[parameters].iter();
    (result, parameters.filter_map(|&it| ast.single_variable(it)))
}

impl Checker<'_, '_> {
    fn parameter_patterns_of(&mut self, declaration: Declaration) -> Arc<[Pattern]> {
        let (_, parameters) = written_signature(self.ast, declaration);
        self.under_header(declaration.header, |this, bindings| {
            let pattern = |(ty, declarator): (_, ast::Declarator)| {
                this.type_pattern(ty, declarator.dimensions, bindings)
            };
            parameters.map(pattern).map(Pattern::unqualified).collect()
        })
    }

    fn parameter_patterns(&mut self, template: TemplateId) -> Arc<[Pattern]> {
        let known = self.templates[template].parameter_patterns.clone();
        known.unwrap_or_else(|| {
            let patterns = self.parameter_patterns_of(self.templates[template].primary);
            self.templates[template].parameter_patterns = Some(patterns.clone());
            patterns
        })
    }

    /// What tells templates apart beside their parameters: the types of the template's parameters,
    /// and the result.
    fn other_patterns(&mut self, declaration: Declaration) -> Vec<Option<Pattern>> {
        let (ast, header) = (self.ast, declaration.header);
        let types = (header.parameters(ast).map(|parameter| parameter.value_type))
            .chain([written_signature(ast, declaration).0]);
        self.under_header(header, |this, bindings| {
            types
                .map(|ty| Some(this.type_pattern(ty?, List::EMPTY, bindings)))
                .collect()
        })
    }

    /// Whether a declaration is of this function template (C++ [temp.over.link]).
    pub(super) fn redeclares(&mut self, declaration: Declaration, template: TemplateId) -> bool {
        let earlier = self.templates[template].primary;
        declaration.header.parameters.len() == earlier.header.parameters.len()
            && self.parameter_patterns_of(declaration) == self.parameter_patterns(template)
            && self.other_patterns(declaration) == self.other_patterns(earlier)
    }

    /// The instance that a call with arguments of these types would mean. Only its signature is
    /// checked.
    pub(in crate::hlsl) fn deduce_call(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        types: &[TypeId],
        name: Name,
    ) -> Result<FunctionId, Rejection> {
        let primary = self.templates[template].primary;
        if types.len() > written_signature(self.ast, primary).1.count() {
            return Err(Rejection::ArgumentCount);
        }
        let patterns = self.parameter_patterns(template);
        let count = primary.header.parameters.len().max(explicit.len());
        let mut deduced = Deduced::new(count, explicit);
        for (index, (pattern, &ty)) in patterns.iter().zip(types).enumerate() {
            // A parameter that leaves nothing to deduce takes implicit conversions.
            if pattern.deduces_from(explicit.len()) {
                (self.deducer().deduce_from_call(pattern, ty, &mut deduced))
                    .map_err(|failure| Rejection::Deduction(index, ty, failure))?;
            }
        }
        (self.substitute_signature(template, &deduced.arguments(), name))
            .map_err(Rejection::Substitution)
    }

    fn substitute_signature(
        &mut self,
        template: TemplateId,
        given: &[Option<Argument>],
        name: Name,
    ) -> Result<FunctionId, SubstitutionFailure> {
        let prefix: Arguments = given.iter().map_while(|&argument| argument).collect();
        let is_key = given[prefix.len()..].iter().all(Option::is_none);
        if is_key && let Some(known) = self.known_function(template, &prefix) {
            return Ok(known);
        }
        let subject = Subject::Substitution(Instance {
            template,
            arguments: prefix.clone(),
        });
        let (arguments, head) = self.sfinae_with_reason(|this| {
            this.instantiating(subject, name.span, |this| {
                let (context, arguments) = this.complete_arguments(template, given, name)?;
                let Declaration { inner, .. } = this.templates[template].primary;
                let owner = this.templates[template].owner;
                let head = this.within(Site::at(context), |this| this.function_head(inner, owner));
                Some((arguments, head))
            })?
        })?;
        let function = self
            .known_function(template, &arguments)
            .unwrap_or_else(|| {
                let function = self.functions.add_function(&mut self.sema.b, head);
                self.functions[function].instance = Some(Instance {
                    template,
                    arguments: arguments.clone(),
                });
                function
            });
        let keys = [arguments].into_iter().chain(is_key.then_some(prefix));
        let entries = keys.map(|key| (key, Instantiated::Function(function)));
        self.templates[template].instances.extend(entries);
        Ok(function)
    }

    fn known_function(&self, template: TemplateId, arguments: &[Argument]) -> Option<FunctionId> {
        match self.templates[template].instances.get(arguments)? {
            &Instantiated::Function(function) => Some(function),
            Instantiated::Named(_) => None,
        }
    }

    /// Gives an instance its template's definition, if that is not the first declaration.
    pub(in crate::hlsl) fn adopt_definition(&mut self, function: FunctionId) -> Option<()> {
        let instance = self.functions[function].instance.clone()?;
        let known = &self.templates[instance.template];
        let Declaration {
            name,
            header,
            inner,
            ..
        } = known.definition()?;
        let owner = (inner != known.primary.inner).then_some(known.owner)?;
        let context = self.bind_parameters(header, &instance.arguments, name.span)?;
        self.within(Site::at(context), |this| {
            let head = this.function_head(inner, owner);
            this.redeclare(function, head, name);
        });
        Some(())
    }

    /// Whether `a` is to be called before `b`, if a call with `count` arguments fits both alike: a
    /// plain function comes before a template's instance, and templates are partially ordered.
    pub(in crate::hlsl) fn is_more_specialised(
        &self,
        a: FunctionId,
        b: FunctionId,
        count: usize,
    ) -> bool {
        let [a, b] = [a, b].map(|function| {
            Some(&self.templates[self.functions[function].instance.as_ref()?.template])
        });
        let (Some(a), Some(b)) = (a, b) else {
            return a.is_none() && b.is_some();
        };
        let covers = |general: &super::Template, special: &super::Template| {
            let [general_patterns, special] = [general, special].map(|template| {
                let patterns = template.parameter_patterns.as_deref().unwrap_or_default();
                &patterns[..count.min(patterns.len())]
            });
            let parameters = general.primary.header.parameters.len();
            (self.deducer()).is_at_least_as_specialised(special, general_patterns, parameters)
        };
        covers(b, a) && !covers(a, b)
    }

    /// `template <> int f<int>(int) {…}`
    pub(super) fn specialise_function(
        &mut self,
        declaration: Declaration,
        written: List<ast::ExprId>,
        owner: DeclContextId,
    ) {
        let name = declaration.name;
        let head = self.function_head(declaration.inner, owner);
        let Some(explicit) = self.template_arguments(written) else {
            return;
        };
        let types: Vec<_> = head.parameter_types(&self.sema.b.unit).collect();
        let templates = match self.names.member(owner, name.symbol) {
            Some(Meaning::Functions(key)) => self.templates.in_set(OverloadSet::whole(key)),
            _ => Default::default(),
        };
        let mut matching = Vec::new();
        for template in templates {
            let instance = self.deduce_signature(template, &explicit, &types, head.result(), name);
            matching.extend(instance.filter(|&it| head.has_signature_of(it, self)));
        }
        match self.most_specialised(matching.into_iter(), types.len()) {
            Some(instance) => {
                self.redeclare(instance, head, name);
                if self.sema.b.is_indexing() {
                    self.note_function(name, self.role_in(owner), instance);
                }

                if declaration.is_definition {
                    self.schedule_body(instance);
                }
            }
            None => {
                _ = self
                    .sema
                    .report_name(name, "is not a specialisation of one function template")
            }
        }
    }

    /// As for a call, but the result can give arguments too.
    fn deduce_signature(
        &mut self,
        template: TemplateId,
        explicit: &[Argument],
        types: &[TypeId],
        result: TypeId,
        name: Name,
    ) -> Option<FunctionId> {
        let primary = self.templates[template].primary;
        let mut patterns = self.parameter_patterns(template).to_vec();
        patterns.truncate(types.len());
        patterns.push(self.other_patterns(primary).pop()??.unqualified());
        let count = primary.header.parameters.len().max(explicit.len());
        let mut deduced = Deduced::new(count, explicit);
        for (pattern, &ty) in patterns.iter().zip(types.iter().chain([&result])) {
            if pattern.deduces_from(explicit.len()) {
                (self.deducer().deduce_from_call(pattern, ty, &mut deduced)).ok()?;
            }
        }
        self.substitute_signature(template, &deduced.arguments(), name)
            .ok()
    }

    /// The place of a template that a call cannot mean, and the reason.
    pub(in crate::hlsl) fn explain_rejection(
        &self,
        template: TemplateId,
        rejection: &Rejection,
    ) -> (Span, String) {
        let primary = self.templates[template].primary;
        let reason = match rejection {
            Rejection::ArgumentCount => match written_signature(self.ast, primary).1.count() {
                1 => "takes 1 argument".to_owned(),
                count => format!("takes {count} arguments"),
            },
            Rejection::Deduction(_, _, DeductionFailure::Conflict(index, both))
                if let [Pattern::Known(first), Pattern::Known(second)] = *both
                    && let Some(parameter) = primary.header.parameters(self.ast).nth(*index) =>
            {
                let [first, second] = [first, second].map(|it| self.spelled_argument(it));
                let parameter = self.sema.b.name(parameter.name.symbol);
                format!("would need `{parameter}` to be both `{first}` and `{second}`")
            }
            &Rejection::Deduction(index, ty, _) => format!(
                "cannot deduce its arguments from argument {}, of type `{}`",
                index + 1,
                self.sema.b.type_name(ty)
            ),
            Rejection::Substitution(failure) => format!("does not apply: {}", failure.0),
        };
        (primary.name.span, format!("this template {reason}"))
    }
}
