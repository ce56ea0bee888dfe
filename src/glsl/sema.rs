//! What every rule of GLSL shares: the tree so far, the dialect, and the diagnostics.
//!
//! A rule that needs no more is a free function of a [`Sema`]. It cannot see the AST, the scopes or
//! what earlier declarations have taken.

use super::{
    Dialect,
    features::Features,
    keywords::{KEYWORDS, Keyword},
};
use crate::{
    builtins::{GLSL_FUNCTIONS, Lookup, NeedsId},
    check::Builder,
    options::{Limit, Options, Stage},
    source::Span,
    syntax::ast::Name,
    tree::{EntryPoint, FunctionId, Length, Qualifiers, RowId, Scalar, Type, TypeId, Types},
};

pub(super) struct Sema<'a> {
    pub b: Builder<'a>,
    pub options: &'a Options,
    pub stage: Stage,
    pub features: Features,
    /// Whether a use has taken `writeonly` from a declaration.
    pub has_lifted_writeonly: bool,
    keywords: Lookup<Keyword>,
    functions: Lookup<RowId>,
}

/// A table of rules about one place. Each row has what breaks the rule, and its message. Reports
/// the first that is broken, and gives whether all hold.
macro_rules! reject {
    ($sema:expr, $span:expr; $($is_broken:expr => $message:expr;)+) => {
        match $(if $is_broken { Some($message) } else)+ { None } {
            Some(message) => $sema.refuse($span, message),
            None => true,
        }
    };
}

pub(super) use reject;

impl<'a> Sema<'a> {
    pub fn new(b: Builder<'a>, dialect: &Dialect, options: &'a Options) -> Self {
        Self {
            b,
            options,
            stage: dialect.stage,
            features: Features::new(dialect),
            has_lifted_writeonly: false,
            keywords: Lookup::new(&KEYWORDS),
            functions: Lookup::new(&GLSL_FUNCTIONS),
        }
    }

    pub fn types(&self) -> &Types {
        &self.b.unit.types
    }

    /// Reports an error. Gives `false`.
    #[cold]
    pub fn refuse(&mut self, span: Span, message: &str) -> bool {
        self.b.error(span, message);
        false
    }

    /// Whether any dimension of an array has no size.
    pub fn is_unsized(&self, ty: TypeId) -> bool {
        self.b
            .unit
            .types
            .lengths(ty)
            .any(|length| !matches!(length, Length::Known(_)))
    }

    pub fn require_sized(&mut self, ty: TypeId, span: Span) -> bool {
        reject! { self, span; self.is_unsized(ty) => "this array needs a size"; }
    }

    pub fn limit(&self, limit: Limit) -> u32 {
        let mut changed = self.options.glsl.limits.iter();
        let value = changed.rfind(|it| it.0 == limit).map(|it| it.1);
        value.unwrap_or(limit.default_value()).cast_unsigned()
    }

    pub fn holds(&self, ty: TypeId, test: impl Fn(Type) -> bool) -> bool {
        self.b.unit.types.contains(ty, test)
    }

    pub fn holds_scalar(&self, ty: TypeId, test: impl Fn(Scalar) -> bool) -> bool {
        match ty.scalar() {
            Some(scalar) => test(scalar),
            None => self.holds(
                ty,
                |ty| matches!(ty, Type::Numeric(scalar, _) if test(scalar)),
            ),
        }
    }

    pub fn holds_opaque(&self, ty: TypeId) -> bool {
        let is_bindless = self.features.has_bindless();
        ty.numeric().is_none()
            && self.holds(ty, |ty| {
                matches!(ty, Type::Opaque(_)) || self.b.unit.types.is_resource(ty) && !is_bindless
            })
    }

    /// Whether an input or output has an outer dimension for the vertices or primitives that the
    /// stage handles.
    pub fn is_arrayed(&self, qualifiers: &Qualifiers) -> bool {
        qualifiers.is_arrayed(self.stage)
    }

    pub fn keyword_rows(&mut self, name: Name) -> &'static [(NeedsId, Keyword)] {
        self.keywords.get(name.symbol, &self.b.session.names)
    }

    pub fn function_rows(&mut self, name: Name) -> &'static [(NeedsId, RowId)] {
        self.functions.get(name.symbol, &self.b.session.names)
    }

    pub fn entry(&mut self) -> &mut EntryPoint {
        &mut self.b.unit.entry_points[0]
    }

    pub fn is_entry(&self, function: Option<FunctionId>) -> bool {
        function.is_some() && function == self.b.unit.entry_points[0].function
    }
}
