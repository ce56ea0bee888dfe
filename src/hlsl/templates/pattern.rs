//! Types and values that are written in terms of a template's parameters, in the form that
//! deduction needs: with their names resolved and alias templates expanded.

use std::{
    hash::{Hash, Hasher},
    mem::discriminant,
    sync::Arc,
};

use rustc_hash::FxHasher;

use super::{Header, Instance, Kind, Subject, TemplateId};
use crate::{
    hlsl::{
        Checker, Site,
        modifiers::Keywords,
        names::Meaning,
        types::{Argument, Generic},
    },
    source::{List, Symbol},
    syntax::ast::{self, Ast, ExprKind, Name, Node, TypeKind},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// Depends on no parameter.
    Known(Argument),
    Parameter(usize),
    /// `head<arguments…>`
    Apply(Head, Arc<[Pattern]>),
    /// The element and the length.
    Array(Arc<[Pattern; 2]>),
    /// `const T`
    Qualified(Keywords, Arc<Pattern>),
    /// A non-deduced context, such as `typename T::type` or `N + 1`, with a hash of its text.
    NonDeduced(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Template(TemplateId),
    Generic(Generic),
    Parameter(usize),
}

impl Pattern {
    /// Whether it can give a value to a parameter from the `first` on.
    pub fn deduces_from(&self, first: usize) -> bool {
        let any = |parts: &[Self]| parts.iter().any(|part| part.deduces_from(first));
        match self {
            Self::Parameter(index) => *index >= first,
            Self::Apply(Head::Parameter(index), _) if *index >= first => true,
            Self::Apply(_, parts) => any(parts),
            Self::Array(parts) => any(&parts[..]),
            Self::Qualified(_, plain) => plain.deduces_from(first),
            Self::Known(_) | Self::NonDeduced(_) => false,
        }
    }

    pub fn unqualified(self) -> Self {
        match self {
            Self::Qualified(_, plain) => Arc::unwrap_or_clone(plain),
            Self::Known(Argument::Type(typed)) => Self::Known(Argument::Type(typed.ty.into())),
            other => other,
        }
    }
}

/// What the name of each parameter stands for.
pub struct Bindings(Vec<(Symbol, Pattern)>);

impl Bindings {
    fn get(&self, name: Symbol) -> Option<&Pattern> {
        self.0.iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    fn occur_in(&self, ast: &Ast, node: Node) -> bool {
        ast.unqualified_names(node)
            .any(|name| self.get(name).is_some())
    }

    /// The same for two declarations that differ only in the names of their parameters.
    fn non_deduced(&self, ast: &Ast, root: Node) -> Pattern {
        let state = &mut FxHasher::default();
        for node in ast.walk(root) {
            if let Some(name) = ast.unqualified_name(node) {
                self.get(name).ok_or(name).hash(state);
                continue;
            }
            match node {
                Node::Expr(expr) => match ast[expr].kind {
                    ExprKind::Number(text) | ExprKind::Member(_, Name { symbol: text, .. }) => {
                        text.hash(state)
                    }
                    ExprKind::Bool(value) => value.hash(state),
                    ExprKind::Prefix(operator, _) | ExprKind::Binary(operator, ..) => {
                        discriminant(&operator).hash(state)
                    }
                    other => discriminant(&other).hash(state),
                },
                Node::Type(ty) => match ast[ty].kind {
                    TypeKind::Scoped(_, symbol) | TypeKind::Method(_, Name { symbol, .. }) => {
                        symbol.hash(state)
                    }
                    other => discriminant(&other).hash(state),
                },
            }
        }
        Pattern::NonDeduced(state.finish())
    }
}

impl Checker<'_, '_> {
    /// Runs `build` where `header` stands, with each parameter standing for itself.
    pub(super) fn under_header<T>(
        &mut self,
        header: Header,
        build: impl FnOnce(&mut Self, &Bindings) -> T,
    ) -> T {
        let names = header.parameters(self.ast).map(|it| it.name.symbol);
        let bindings = Bindings(names.zip((0..).map(Pattern::Parameter)).collect());
        let context = self.header_context(header);
        self.within(Site::at(context), |this| build(this, &bindings))
    }

    pub(super) fn patterns(
        &mut self,
        written: List<ast::ExprId>,
        bindings: &Bindings,
    ) -> Arc<[Pattern]> {
        let written = self.ast[written].iter();
        written.map(|&it| self.pattern(it, bindings)).collect()
    }

    fn pattern(&mut self, expr: ast::ExprId, bindings: &Bindings) -> Pattern {
        let (ast, node) = (self.ast, Node::Expr(expr));
        let pattern = match ast[expr].kind {
            ExprKind::Absent => None,
            _ if !bindings.occur_in(ast, node) => {
                let known = self.sfinae(|this| this.template_argument(expr));
                known.map(Pattern::Known)
            }
            ExprKind::Name(name) => bindings.get(name).cloned(),
            ExprKind::Type(ty) => Some(self.type_pattern(ty, List::EMPTY, bindings)),
            ExprKind::Index(..) => {
                let (element, lengths) = ast.subscripts(expr);
                let element = self.pattern(element, bindings);
                Some(self.array_pattern(element, &lengths, bindings))
            }
            _ => None,
        };
        pattern.unwrap_or_else(|| bindings.non_deduced(ast, node))
    }

    /// The pattern of a type, and of the dimensions after the name that it declares.
    pub(super) fn type_pattern(
        &mut self,
        ty: ast::TypeId,
        dimensions: List<ast::ExprId>,
        bindings: &Bindings,
    ) -> Pattern {
        let ast = self.ast;
        let pattern = if bindings.occur_in(ast, Node::Type(ty)) {
            let element = self.dependent_type_pattern(ty, bindings);
            element.map(|element| self.array_pattern(element, &ast[ast[ty].dimensions], bindings))
        } else {
            let known = self.sfinae(|this| Some(this.named_type(ty)));
            known.map(|typed| Pattern::Known(typed.as_argument()))
        };
        let element = pattern.unwrap_or_else(|| bindings.non_deduced(ast, Node::Type(ty)));
        self.array_pattern(element, &ast[dimensions], bindings)
    }

    fn array_pattern(
        &mut self,
        element: Pattern,
        lengths: &[ast::ExprId],
        bindings: &Bindings,
    ) -> Pattern {
        lengths.iter().rfold(element, |element, &length| {
            Pattern::Array(Arc::new([element, self.pattern(length, bindings)]))
        })
    }

    /// None for a non-deduced context.
    fn dependent_type_pattern(&mut self, ty: ast::TypeId, bindings: &Bindings) -> Option<Pattern> {
        let (ast, written) = (self.ast, self.ast[ty]);
        let symbol = match written.kind {
            TypeKind::Qualified(qualifiers, plain) => {
                let plain = self.type_pattern(plain, List::EMPTY, bindings);
                return Some(match self.keywords(qualifiers) & Keywords::OF_TYPE {
                    keywords if keywords.is_empty() => plain,
                    keywords => Pattern::Qualified(keywords, Arc::new(plain)),
                });
            }
            TypeKind::Scoped(Some(scope), _) if bindings.occur_in(ast, Node::Expr(scope)) => {
                return None;
            }
            TypeKind::Named(symbol) | TypeKind::Scoped(_, symbol) => symbol,
            _ => return None,
        };
        let name = Name {
            symbol,
            span: written.span,
        };
        let parameter = (ast.unqualified_name(Node::Type(ty))).and_then(|name| bindings.get(name));
        let meaning = match (parameter, written.arguments) {
            (Some(bound), None) => return Some(bound.clone()),
            (Some(&Pattern::Parameter(index)), Some(arguments)) => {
                let arguments = self.patterns(arguments, bindings);
                return Some(Pattern::Apply(Head::Parameter(index), arguments));
            }
            (Some(&Pattern::Known(Argument::Template(template))), _) => Meaning::Template(template),
            (Some(_), _) => return None,
            (None, _) => self.sfinae(|this| Some(this.find_bare(ty, name)))?,
        };
        match (meaning, written.arguments) {
            (Meaning::Generic(Generic::TypeOf), _) => None,
            (Meaning::Type(typed), None) => Some(Pattern::Known(typed.as_argument())),
            (_, arguments) => {
                let arguments = self.patterns(arguments?, bindings);
                self.applied_pattern(meaning, arguments, name)
            }
        }
    }

    fn applied_pattern(
        &mut self,
        meaning: Meaning,
        arguments: Arc<[Pattern]>,
        name: Name,
    ) -> Option<Pattern> {
        let template = match meaning {
            Meaning::Generic(Generic::Transparent) => return arguments.first().cloned(),
            Meaning::Generic(generic) => {
                return Some(Pattern::Apply(Head::Generic(generic), arguments));
            }
            _ => self.as_template(meaning)?,
        };
        match self.templates[template].kind {
            Kind::Class => Some(Pattern::Apply(Head::Template(template), arguments)),
            Kind::Alias => {
                let subject = Subject::Substitution(Instance {
                    template,
                    arguments: Default::default(),
                });
                self.instantiating(subject, name.span, |this| {
                    this.expanded_alias(template, &arguments)
                })?
            }
            Kind::Variable | Kind::Function => None,
        }
    }

    fn expanded_alias(&mut self, alias: TemplateId, arguments: &[Pattern]) -> Option<Pattern> {
        let (ast, primary) = (self.ast, self.templates[alias].primary);
        let ast::DeclarationKind::Alias { ty, .. } = ast[primary.inner].kind else {
            return None;
        };
        let context = self.header_context(primary.header);
        self.within(Site::at(context), |this| {
            let mut bindings = Bindings(Vec::new());
            for (index, parameter) in primary.header.parameters(ast).enumerate() {
                let bound = match arguments.get(index) {
                    Some(given) => given.clone(),
                    None => this.pattern(parameter.default?, &bindings),
                };
                bindings.0.push((parameter.name.symbol, bound));
            }
            Some(this.type_pattern(ty, List::EMPTY, &bindings))
        })
    }
}
