//! Finds what a call means: a constructor, a method, or one of some overloads (GLSL 4.60, 6.1).

use smallvec::SmallVec;

use crate::{
    builtins::GLSL_FUNCTIONS,
    check::{Direction, Mismatch, OverloadResolution, Resolved, nearest},
    glsl::{
        Binding, Checker, Feature, Sema, expr,
        expr::access,
        expr::assignments,
        expr::constructors,
        expr::conversions::convert,
        keywords::{KEYWORDS, Keyword},
        reject,
    },
    source::Span,
    syntax::ast::{self, ExprKind as Ast, Name},
    tree::{ExprId, ExprKind, Flags, FunctionId, RowId, Scalar, Storage, Type, TypeId},
};

type Arguments = SmallVec<[ExprId; 6]>;

#[derive(Clone, Copy)]
pub enum Callee {
    Function(FunctionId),
    Builtin(Resolved),
}

impl Checker<'_, '_> {
    pub fn call(&mut self, callee: ast::ExprId, arguments: &[ast::ExprId], span: Span) -> ExprId {
        let at = self.ast[callee].span;
        match self.ast[callee].kind {
            Ast::Name(symbol) => self.call_named(Name { symbol, span: at }, arguments, span),
            Ast::Type(ty) => {
                let (ty, arguments) = (self.ty(ty), self.operands(arguments));
                constructors::construct(&mut self.sema, ty, &arguments, span)
            }
            Ast::Member(base, method)
                if matches!(self.sema.b.name(method.symbol), "length" | "length64")
                    && arguments.is_empty() =>
            {
                let base = self.expr(base);
                let is_long = self.sema.b.name(method.symbol) != "length"
                    && self.sema.require(Feature::LongLengths, method.span);
                access::length_method(
                    &mut self.sema,
                    base,
                    TypeId::of(if is_long { Scalar::I64 } else { Scalar::I32 }),
                    method.span,
                )
            }
            Ast::Member(base, method) => {
                let base = self.expr(base);
                if self.sema.b.is_indexing() {
                    self.sema.b.note_access(base, method, None);
                }
                (self.sema.b).fail(method.span, "GLSL's only method is `.length()`")
            }
            _ => self
                .sema
                .b
                .fail(span, "only a function or a type can be called"),
        }
    }

    fn operands(&mut self, arguments: &[ast::ExprId]) -> Arguments {
        arguments
            .iter()
            .map(|&argument| self.operand(argument))
            .collect()
    }

    fn call_named(&mut self, name: Name, arguments: &[ast::ExprId], span: Span) -> ExprId {
        let (binding, rows) = (self.scopes.get(name.symbol), self.sema.function_rows(name));
        let keyword =
            if !matches!(binding, Some(Binding::Function | Binding::Type(_))) && rows.is_empty() {
                self.sema.keyword_rows(name)
            } else {
                &[]
            };
        match (binding, keyword.first().map(|row| row.1)) {
            (_, Some(Keyword::NonUniform))
                if binding.is_none() || self.sema.features.first(keyword).is_some() =>
            {
                self.sema.available(name, keyword);
                let arguments = self.operands(arguments);
                return constructors::non_uniform(&mut self.sema, &arguments, span);
            }
            (Some(Binding::Type(_)), _)
            | (None, Some(Keyword::Numeric(..) | Keyword::Image | Keyword::Opaque(_))) => {
                let (ty, arguments) = (self.named_type(name, None), self.operands(arguments));
                return constructors::construct(&mut self.sema, ty, &arguments, span);
            }
            (Some(Binding::Variable(_) | Binding::Member(..)), _)
                if !self.sema.features.has_function_namespace() =>
            {
                return self.sema.b.fail(
                    name.span,
                    format!(
                        "`{}` is a variable here, not a function",
                        self.sema.b.name(name.symbol)
                    ),
                );
            }
            _ => {}
        }
        // `f(void)`
        let arguments = match *arguments {
            [only]
                if let Ast::Type(ty) = self.ast[only].kind
                    && let ast::TypeKind::Named(name) = self.ast[ty].kind
                    && self.sema.b.name(name) == "void" =>
            {
                &[]
            }
            _ => arguments,
        };
        let takes_functions = rows.iter().any(|row| row.1.get().takes_functions());
        let outer = std::mem::replace(&mut self.current.takes_functions, takes_functions);
        let arguments: Arguments = arguments
            .iter()
            .map(|&argument| self.expr(argument))
            .collect();
        self.current.takes_functions = outer;
        let has_error = (arguments.iter()).any(|&argument| self.sema.b.is_error(argument))
            || matches!(binding, Some(Binding::Unknown));
        let callee = (!has_error).then(|| self.resolve(name, &arguments));
        let result = match callee {
            Some(Ok(Callee::Function(function))) => self.call_function(function, &arguments, span),
            Some(Ok(Callee::Builtin(resolved))) => self.call_builtin(resolved, &arguments, span),
            Some(Err(mismatch)) => self.unresolved(name, &arguments, mismatch, span),
            None => self.sema.b.poison(span),
        };
        if self.sema.b.is_indexing() {
            self.note_call(name, callee.and_then(Result::ok), (&arguments, result));
        }
        result
    }

    pub fn resolve(&mut self, name: Name, arguments: &[ExprId]) -> Result<Callee, Mismatch> {
        let rows = self.sema.function_rows(name);
        let (unit, own) = (&self.sema.b.unit, self.overloads.named(name.symbol));
        if !own.is_empty()
            && let Some(exact) = self.overloads.exact(
                unit,
                name.symbol,
                arguments.iter().map(|&argument| unit[argument].ty),
            )
        {
            return Ok(Callee::Function(exact));
        }
        let (conversions, features) = (self.sema.features.conversions, &self.sema.features);
        let mut resolution = OverloadResolution::new(&conversions, arguments);
        for &function in own
            .iter()
            .filter(|&&function| unit[function].parameters.len() == arguments.len())
        {
            resolution.enter(unit, Callee::Function(function), unit.signature(function));
        }
        let rows = rows
            .iter()
            .filter(|row| features.meets(row.0))
            .map(|row| row.1);
        self.sema
            .b
            .enter_builtins(&mut resolution, rows, Callee::Builtin);
        // Rows may overlap, where an extension gave early what a version has.
        let is_builtin = |callee| matches!(callee, Callee::Builtin(_));
        resolution.winner().or_else(|mismatch| {
            resolution
                .best()
                .next()
                .filter(|_| resolution.best().all(is_builtin) && resolution.is_tied())
                .ok_or(mismatch)
        })
    }

    fn unresolved(
        &mut self,
        name: Name,
        arguments: &[ExprId],
        mismatch: Mismatch,
        span: Span,
    ) -> ExprId {
        let text = self.sema.b.name(name.symbol).to_owned();
        let (rows, conversions) = (GLSL_FUNCTIONS.get(&text), self.sema.features.conversions);
        let (open, closed): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| self.sema.features.meets(row.0));
        let mut fits = |row: RowId| {
            let mut resolution = OverloadResolution::new(&conversions, arguments);
            self.sema
                .b
                .enter_builtins(&mut resolution, [row].into_iter(), |_| ());
            resolution.best().next().is_some()
        };
        let own = self.overloads.named(name.symbol).to_vec();
        let is_unknown = open.is_empty() && own.is_empty();
        let ways: Vec<_> = closed
            .iter()
            .filter(|row: &&&_| is_unknown || mismatch == Mismatch::NoneFits && fits(row.1))
            .map(|row| row.0)
            .collect();
        if !ways.is_empty() {
            self.sema.unavailable(
                &if is_unknown {
                    format!("`{text}`")
                } else {
                    format!("this overload of `{text}`")
                },
                ways,
                name.span,
            );
            if text.starts_with("texture")
                && text.contains(['1', '2', '3', 'C'])
                && let Some(error) = self.sema.b.session.diagnostics.last_mut()
            {
                error.helps =
                    vec!["since GLSL 1.30 it is `texture(…)`, for every kind of sampler".into()];
            }
            return self.sema.b.poison(span);
        }
        if is_unknown {
            let declared = self.scopes.names().filter(|&other| {
                matches!(
                    self.scopes.get(other),
                    Some(Binding::Function | Binding::Type(_))
                )
            });
            let builtins = GLSL_FUNCTIONS
                .iter()
                .map(|entry| entry.0)
                .chain(KEYWORDS.iter().map(|entry| entry.0));
            let help = crate::check::in_glsl(&text).or_else(|| {
                nearest(
                    &text,
                    declared
                        .map(|other| self.sema.b.name(other))
                        .chain(builtins),
                )
            });
            let help =
                help.unwrap_or_else(|| "a function must be declared before it is called".into());
            self.sema
                .b
                .error(name.span, format!("there is no function `{text}`"))
                .help(help);
            return self.sema.b.poison(span);
        }
        let mut candidates: Vec<_> = own
            .iter()
            .map(|&function| self.sema.b.describe_function(function, 0, arguments))
            .collect();
        for &&(_, row) in &open {
            if !self.sema.b.is_for_other_image(row, arguments) {
                candidates.push(self.sema.b.describe_builtin(row, arguments));
            }
        }
        self.sema
            .b
            .mismatched_call(&text, &conversions, arguments, mismatch, &candidates, span)
    }

    fn call_function(&mut self, function: FunctionId, arguments: &[ExprId], span: Span) -> ExprId {
        if self.current.function.is_none() && self.sema.features.is_es() {
            self.sema.require(Feature::ComputedGlobals, span);
        }
        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = self.sema.b.unit[function].parameters[index];
            let (flags, direction) = (
                self.sema.b.unit[parameter].qualifiers.flags,
                Direction::from(self.sema.b.unit[parameter].qualifiers.storage),
            );
            if matches!(direction, Direction::Out | Direction::InOut)
                && !assignments::check_lvalue(&mut self.sema, argument)
                || direction != Direction::Out
                    && expr::readable(&mut self.sema, argument) != argument
            {
                return self.sema.b.poison(span);
            }
            let (unit, at) = (&self.sema.b.unit, self.sema.b.span(argument));
            let is_image = matches!(
                unit.types.get(unit.types.innermost(unit[argument].ty)),
                Type::Image(_)
            );
            let dropped = is_image
                && unit
                    .path_flags(argument)
                    .intersects(Flags::MEMORY - Flags::RESTRICT - flags);
            reject! { self.sema, at;
                dropped => "the parameter lacks a memory qualifier that this argument has";
                is_image && matches!(unit[argument].kind, ExprKind::Construct(_))
                    => "a sampler must be constructed in the built-in call that uses it";
                flags.contains(Flags::LITERAL) && unit.constant(argument).is_none()
                    && unit[argument].ty != TypeId::STRING
                    => "a `spirv_literal` argument must be a constant";
                unit[parameter].qualifiers.storage == Storage::ParameterReference
                    && unit.root_variable(argument).is_none()
                    => "this argument must be a variable";
            };
        }
        let call = self
            .sema
            .b
            .call(self.current.function, function, arguments, span, convert);
        self.sema.b.unit[call].precision = self.sema.b.unit[function].precision;
        call
    }
}

/// A call of a built-in that the source did not write, and so need not have.
pub fn internal_call(sema: &mut Sema, name: &str, arguments: &[ExprId], span: Span) -> ExprId {
    let conversions = sema.features.conversions;
    let mut resolution = OverloadResolution::new(&conversions, arguments);
    sema.b.enter_builtins(
        &mut resolution,
        GLSL_FUNCTIONS.get(name).iter().map(|row| row.1),
        |resolved| resolved,
    );
    match resolution.winner() {
        Ok(resolved) => sema.b.call_builtin(resolved, arguments, span, convert),
        Err(_) => sema.b.poison(span),
    }
}
