//! What could be written at a place.

use std::{borrow::Cow, ops::Range};

use rustc_hash::FxHashSet;

use super::{
    Analysis, SymbolKind,
    referents::Referents,
    scope::{Contexts, Scope},
    text::Written,
};
use crate::{
    builtins::WordClass,
    options::Language,
    preprocess::Punct,
    source::Span,
    tree::{
        Shape, Type, TypeId,
        index::{Access, Occurrence, Role},
    },
};

const DIRECTIVES: &str = "define elif else endif error if ifdef ifndef include line pragma undef";
const GLSL_DIRECTIVES: &str = "extension version";
const BEHAVIOURS: &str = "enable require warn disable";

/// How far away these count as, beyond any declaration.
const MACRO_DISTANCE: usize = usize::MAX - 1;
const BUILT_IN_DISTANCE: usize = usize::MAX;

/// What [`Analysis::completions`] says.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Completions {
    /// The part of a name that is written already.
    pub typed: Range<usize>,
    /// Best first: those that start with it, and among them the nearest declarations.
    pub items: Vec<Completion>,
    /// Whether some were left out for the limit.
    pub is_partial: bool,
    /// Whether any name in scope could stand there, and not only a member, a semantic or the like.
    pub is_any_name: bool,
}

/// A name that could be written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The whole name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its declaration on one line.
    pub detail: Option<String>,
}

struct Candidate<'a> {
    name: Cow<'a, str>,
    distance: usize,
    origin: Origin<'a>,
}

/// Enough to describe a candidate, which is done only for those that are kept.
enum Origin<'a> {
    Declared(&'a Occurrence),
    Field(TypeId),
    /// With the object's type.
    Method(TypeId),
    Macro(Span),
    BuiltIn(SymbolKind),
}

impl<'a> Candidate<'a> {
    fn new(name: impl Into<Cow<'a, str>>, distance: usize, origin: Origin<'a>) -> Self {
        Self {
            name: name.into(),
            distance,
            origin,
        }
    }
}

fn keywords(list: &str) -> impl Iterator<Item = Candidate<'_>> {
    (list.split(' ')).map(|word| Candidate::new(word, 0, Origin::BuiltIn(SymbolKind::Keyword)))
}

/// 0 if `name` starts with `typed`, 1 if it does in another case, and 2 if it has its letters in
/// order.
fn fit(name: &str, typed: &str) -> Option<u8> {
    let mut letters = name.bytes();
    let is_inside =
        (typed.bytes()).all(|letter| letters.any(|it| it.eq_ignore_ascii_case(&letter)));
    is_inside.then(|| match name.get(..typed.len()) {
        Some(start) if start == typed => 0,
        Some(start) if start.eq_ignore_ascii_case(typed) => 1,
        _ => 2,
    })
}

impl Analysis {
    /// At most `limit` names that fit what stands before a place. There are none in a comment, and
    /// none for the file of an `#include`, since an analysis knows no folders.
    pub fn completions(&self, file: &str, at: usize, limit: usize) -> Completions {
        let Some(offset) = self.offset(file, at) else {
            return Completions::default();
        };
        let word = (self.token_before(offset)).filter(|it| it.is_name() && offset <= it.span().end);
        let start = word.map_or(offset, |word| word.span().start);
        let typed = self.files.text(Span { start, end: offset });
        let expected = self.expected_at(start);
        let is_any_name = expected.is_none();
        let candidates = expected.unwrap_or_else(|| self.names_in_scope(start, typed));
        let mut fitting: Vec<_> = (candidates.into_iter())
            .filter(|it| {
                it.name
                    .starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
            })
            .filter(|it| !it.name.starts_with("operator"))
            .filter_map(|candidate| Some((fit(&candidate.name, typed)?, candidate)))
            .collect();
        fitting.sort_by(|a, b| (a.0, a.1.distance, &a.1.name).cmp(&(b.0, b.1.distance, &b.1.name)));
        let mut seen = FxHashSet::default();
        let mut distinct = fitting
            .iter()
            .map(|it| &it.1)
            .filter(|it| seen.insert(&*it.name));
        Completions {
            typed: at - typed.len()..at,
            items: (distinct.by_ref().take(limit).map(|it| self.completion(it))).collect(),
            is_partial: distinct.next().is_some(),
            is_any_name,
        }
    }

    fn completion(&self, candidate: &Candidate) -> Completion {
        let name = &*candidate.name;
        let first = |overloads: Vec<crate::builtins::Prototype>| Some(overloads.first()?.text());
        let (kind, detail) = match candidate.origin {
            Origin::Declared(declaration) => (self.kind(declaration), self.describe(declaration)),
            Origin::Field(ty) => (SymbolKind::Field, Some(self.typed(ty, name))),
            Origin::Method(object) => (
                SymbolKind::Method,
                first(self.method_overloads(object, name)),
            ),
            Origin::Macro(span) => {
                let line = self.files.text(span).lines().next().unwrap_or_default();
                (
                    SymbolKind::Macro,
                    Some(format!("#define {}", line.trim_end_matches(['\\', ' ']))),
                )
            }
            Origin::BuiltIn(kind) => (kind, None),
        };
        Completion {
            name: name.to_owned(),
            kind,
            detail,
        }
    }

    /// What can start at `offset`. None where any name in scope can.
    fn expected_at(&self, offset: u32) -> Option<Vec<Candidate<'_>>> {
        let last = self.token_before(offset);
        let file = self
            .files
            .file_at(offset)
            .map_or(offset, |it| self.files[it].base);
        let start = last.map_or(file, |token| token.span().end);
        let gap = self.files.text(Span { start, end: offset });
        let touches_literal = gap.is_empty() && last.is_some_and(|it| it.punct().is_none());
        if start > offset || touches_literal || is_in_comment(gap) {
            return Some(Vec::new());
        }
        let has_left_line = gap.replace("\\\n", "").replace("\\\r\n", "").contains('\n');
        let last = last.filter(|it| it.hash().is_none() || !has_left_line)?;
        let is_glsl = self.language() == Language::Glsl;
        Some(match (last.directive(), last.punct()) {
            (Some(_), Some(Punct::Hash)) if last.previous().is_none() => (keywords(DIRECTIVES)
                .chain(keywords(GLSL_DIRECTIVES).filter(|_| is_glsl)))
            .collect(),
            (Some("extension"), Some(Punct::Colon)) => keywords(BEHAVIOURS).collect(),
            (Some("extension"), _) => self.built_ins(&[WordClass::Extension], None),
            (Some("if" | "ifdef" | "ifndef" | "elif" | "undef"), _) => self.macros(None).collect(),
            (Some(directive), _) if directive != "define" => Vec::new(),
            (_, Some(Punct::Dot)) => {
                (self.access_after(last)).map_or_else(Vec::new, |it| self.members(it))
            }
            (_, Some(Punct::ColonColon)) if !is_glsl => self.qualified_names(last),
            (_, Some(Punct::Colon)) if !is_glsl && starts_semantic(last) => {
                self.built_ins(&[WordClass::Semantic], None)
            }
            (_, Some(Punct::LeftBracket)) if !is_glsl && starts_attribute(last) => {
                self.built_ins(&[WordClass::Attribute], None)
            }
            (_, Some(Punct::LeftParen | Punct::Comma)) if is_glsl && last.is_in_layout() => {
                self.built_ins(&[WordClass::Layout], None)
            }
            _ => return None,
        })
    }

    fn names_in_scope(&self, offset: u32, typed: &str) -> Vec<Candidate<'_>> {
        use WordClass::{Constant, Function, Keyword, Namespace, Type, Variable};
        let scope = Scope::new(self, offset);
        let mut found = self.built_ins(
            &[Keyword, Type, Function, Variable, Constant, Namespace],
            None,
        );
        found.extend(self.macros(Some(&scope)));
        // What is being typed may itself have been taken for a declaration.
        let others = self.declarations().filter(|it| it.span.start != offset);
        found.extend(
            others
                .filter(|it| fit(&self.names[it.name], typed).is_some())
                .filter_map(|it| {
                    let distance = scope.visible_distance(it)?;
                    Some(Candidate::new(
                        &self.names[it.name],
                        distance,
                        Origin::Declared(it),
                    ))
                }),
        );
        found
    }

    fn macros(&self, scope: Option<&Scope>) -> impl Iterator<Item = Candidate<'_>> {
        let all = self.text_index.definitions.iter().rev();
        let earlier = all.filter(move |it| scope.is_none_or(|scope| scope.follows(it.span.start)));
        earlier.map(|it| {
            let whole = Span {
                end: it.end,
                ..it.span
            };
            Candidate::new(&self.names[it.name], MACRO_DISTANCE, Origin::Macro(whole))
        })
    }

    /// Those of some classes, in a predeclared namespace or outside all.
    fn built_ins(&self, classes: &[WordClass], namespace: Option<&str>) -> Vec<Candidate<'_>> {
        let words = self.built_in_words().into_iter();
        let candidates = words
            .filter(|it| classes.contains(&it.class))
            .filter_map(|word| {
                let name = match (namespace, word.text.split_once('.')) {
                    (None, None) => word.text,
                    (None, _) if word.class == WordClass::Attribute => {
                        word.text.replace('.', "::").into()
                    }
                    (Some(wanted), Some((own, name))) if wanted == own => name.to_owned().into(),
                    _ => return None,
                };
                Some(Candidate::new(
                    name,
                    BUILT_IN_DISTANCE,
                    Origin::BuiltIn(word.class.into()),
                ))
            });
        candidates.collect()
    }

    fn declared_in(&self, contexts: &Contexts) -> Vec<Candidate<'_>> {
        let candidates = self.declarations().filter_map(|declaration| {
            let Role::Member(context) = declaration.role else {
                return None;
            };
            let (name, distance) = (
                &self.names[declaration.name],
                contexts.get_index_of(&context)?,
            );
            Some(Candidate::new(
                name,
                distance,
                Origin::Declared(declaration),
            ))
        });
        candidates.collect()
    }

    fn qualified_names(&self, colons: Written) -> Vec<Candidate<'_>> {
        use WordClass::{Attribute, Constant, Function, Type};
        let Some(scope) = colons.previous().and_then(Written::name_before_arguments) else {
            return Vec::new();
        };
        if (scope.previous())
            .is_some_and(|it| it.punct() == Some(Punct::LeftBracket) && starts_attribute(it))
        {
            return self.built_ins(&[Attribute], Some(scope.text()));
        }
        let referents = Referents::new(self, scope.text());
        let meant = referents
            .of(scope)
            .into_iter()
            .chain(referents.presumed(scope));
        let context = meant
            .filter_map(|it| self.members_of(it.occurrence()?))
            .next();
        let mut found = self.declared_in(&self.with_imports(context.into_iter()));
        found.extend(self.built_ins(&[Type, Function, Constant], Some(scope.text())));
        found
    }

    fn members(
        &self,
        &Access {
            object, context, ..
        }: &Access,
    ) -> Vec<Candidate<'_>> {
        let mut found = self.declared_in(&self.with_imports(context.into_iter()));
        let methods = self.name_index.methods.get(&object).into_iter().flatten();
        found.extend(methods.map(|&name| Candidate::new(name, 0, Origin::Method(object))));
        let (types, is_glsl) = (&self.unit.types, self.language() == Language::Glsl);
        match types.get(object) {
            Type::Struct(id) if is_glsl => {
                let members = types[id].members.iter().enumerate();
                found.extend(members.map(|(at, it)| {
                    Candidate::new(&self.names[it.name], at, Origin::Field(it.ty))
                }));
            }
            Type::Numeric(scalar, shape) => {
                found.extend(swizzles(shape, is_glsl).into_iter().enumerate().map(
                    |(at, (name, size))| {
                        Candidate::new(
                            name,
                            at,
                            Origin::Field(TypeId::new(scalar, Shape::of(size))),
                        )
                    },
                ));
            }
            _ => {}
        }
        if is_glsl && types.element(object).is_some() {
            found.push(Candidate::new(
                "length",
                BUILT_IN_DISTANCE,
                Origin::BuiltIn(SymbolKind::Method),
            ));
        }
        found
    }
}

impl From<WordClass> for SymbolKind {
    fn from(class: WordClass) -> Self {
        match class {
            WordClass::Keyword | WordClass::Extension => Self::Keyword,
            WordClass::Type => Self::Type,
            WordClass::Function => Self::Function,
            WordClass::Variable => Self::Variable,
            WordClass::Constant => Self::Constant,
            WordClass::Namespace => Self::Namespace,
            WordClass::Semantic | WordClass::Attribute | WordClass::Layout => Self::Attribute,
        }
    }
}

/// Those that keep the components in order, each with its size.
fn swizzles(shape: Shape, is_glsl: bool) -> Vec<(String, u8)> {
    let size = match shape {
        Shape::Matrix { .. } if is_glsl => return Vec::new(),
        Shape::Matrix { columns, rows } => {
            let places = (0..columns).flat_map(|row| (0..rows).map(move |column| (row, column)));
            return places
                .map(|(row, column)| (format!("_m{row}{column}"), 1))
                .collect();
        }
        _ => shape.components(),
    };
    let mut masks: Vec<u8> = (1..1 << size).collect();
    masks.sort_by_key(|mask| mask.count_ones());
    let spell = |set: &str, mask: u8| {
        let chosen = set
            .chars()
            .enumerate()
            .filter(|(at, _)| mask >> at & 1 == 1);
        (chosen.map(|it| it.1).collect(), mask.count_ones() as u8)
    };
    let of_set = |set| masks.iter().map(move |&mask| spell(set, mask));
    ["xyzw", "rgba"].into_iter().flat_map(of_set).collect()
}

/// Whether text that holds only blanks and comments ends inside a comment.
fn is_in_comment(mut gap: &str) -> bool {
    while let Some(start) = gap.find('/') {
        let closer = if gap[start..].starts_with("//") {
            "\n"
        } else {
            "*/"
        };
        match gap.get(start + 2..).and_then(|it| it.split_once(closer)) {
            Some((_, rest)) => gap = rest,
            None => return true,
        }
    }
    false
}

/// Whether a `:` is not that of a `?`, a label or a list of bases.
fn starts_semantic(colon: Written) -> bool {
    let others = ["?", "case", "default", "struct", "class", "enum"];
    !(colon.statement_backwards()).any(|it| others.contains(&it.text()))
}

/// Whether a `[` follows nothing that could be indexed.
fn starts_attribute(bracket: Written) -> bool {
    use Punct::{LeftBracket, RightBracket};
    let mut depth = 0;
    // Past any attributes before it.
    let before = bracket.backwards().skip(1).find(|token| {
        let is_bracket = matches!(token.punct(), Some(LeftBracket | RightBracket));
        depth = (depth + i32::from(is_bracket) * token.nesting()).min(0);
        depth == 0 && !is_bracket
    });
    before.is_none_or(|it| it.punct().is_some_and(|it| it != Punct::RightParen))
}
