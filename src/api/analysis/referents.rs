//! What a name in the text refers to.
//!
//! The checkers saw tokens after macro expansion, so a name that came from a macro's body is traced
//! back to that body. A name that they never saw is presumed to mean what is in scope there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, scope::Scope, text::Written};
use crate::{
    preprocess::Punct,
    source::Span,
    tree::index::{Entity, Occurrence, Role},
};

#[derive(Clone, Copy)]
pub enum Referent<'a> {
    Checked(&'a Occurrence),
    /// A declaration of that name, for text that was not checked.
    Presumed(&'a Occurrence),
    /// All the macros of one name are one.
    Macro,
    MacroParameter(Span),
}

/// Tells apart the things that have one name. The offsets are canonical.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Declared(u32),
    Macro,
}

impl<'a> Referent<'a> {
    pub fn occurrence(self) -> Option<&'a Occurrence> {
        match self {
            Self::Checked(occurrence) | Self::Presumed(occurrence) => Some(occurrence),
            Self::Macro | Self::MacroParameter(_) => None,
        }
    }
}

/// All that is known of one name.
pub struct Referents<'a> {
    analysis: &'a Analysis,
    name: &'a str,
    /// Each with the places where it is written: none if `##` made it.
    pub occurrences: Vec<(&'a Occurrence, Vec<Span>)>,
    /// By the canonical offset of such a place.
    written: FxHashMap<u32, Vec<&'a Occurrence>>,
}

impl Analysis {
    pub(super) fn declarations(&self) -> impl Iterator<Item = &Occurrence> + Clone {
        (self.name_index.occurrences.iter()).filter(|it| it.role != Role::Use)
    }

    /// Where its name stands, unless a macro's body supplied that.
    pub(super) fn spelling(&self, occurrence: &Occurrence) -> Option<Span> {
        let (span, name) = (occurrence.span, &self.names[occurrence.name]);
        let (text, end) = (self.files.text(span), self.files.end_of(span));
        if text == name {
            return Some(Span { end, ..span });
        }
        // The `c` of `a::b<c>::c<c>`.
        let path = text.contains(name).then(|| self.token_at(span.start))??;
        let mut depth = 0;
        let outermost = (path.onwards().take_while(|it| it.span().end <= end)).filter(|token| {
            depth += token.nesting() + token.angle_nesting();
            depth == 0 && token.text() == name
        });
        outermost.last().map(Written::span)
    }

    /// Where `name` stands in the body of a macro, or of those that it uses.
    fn in_macro_bodies<'a>(&'a self, used: &'a str, name: &str) -> Vec<Written<'a>> {
        let (mut pending, mut found) = (vec![used], Vec::new());
        let mut seen = FxHashSet::from_iter([used]);
        while let Some(next) = pending.pop() {
            let heads = self.macro_definitions(next).iter();
            let heads = heads.filter_map(|it| self.token_at(it.span.start));
            for token in heads.flat_map(|head| head.onwards().skip(1)) {
                if !token.is_name() || token.macro_parameter().is_some() {
                    continue;
                }
                let is_pasted = token.follows(Punct::HashHash) || token.precedes(Punct::HashHash);
                if token.text() == name && !is_pasted {
                    found.push(token);
                } else if seen.insert(token.text()) {
                    pending.push(token.text());
                }
            }
        }
        found
    }

    pub(super) fn identity(&self, referent: Referent) -> Identity {
        match referent {
            Referent::Checked(it) | Referent::Presumed(it) => {
                Identity::Declared(self.canonical(it.origin))
            }
            Referent::MacroParameter(span) => Identity::Declared(self.canonical(span.start)),
            Referent::Macro => Identity::Macro,
        }
    }
}

/// Whether it can stand after a `.`.
fn is_member(occurrence: &Occurrence) -> bool {
    use Entity::{Field, Function, FunctionTemplate, Intrinsic};
    matches!(
        occurrence.entity,
        Field(..) | Function(_) | FunctionTemplate | Intrinsic(_)
    )
}

fn may_be_swizzle(name: &str) -> bool {
    let sets = ["xyzw", "rgba", "stpq"];
    name.len() <= 4 && (sets.iter()).any(|set| name.chars().all(|it| set.contains(it)))
}

impl<'a> Referents<'a> {
    pub fn new(analysis: &'a Analysis, name: &'a str) -> Self {
        let symbol = analysis.names.find(name);
        let named = (analysis.name_index.occurrences.iter()).filter(|it| Some(it.name) == symbol);
        let mut bodies = FxHashMap::<&str, Vec<Written>>::default();
        let mut through_macros = |occurrence: &Occurrence| {
            let (start, end) = (
                occurrence.span.start,
                analysis.files.end_of(occurrence.span),
            );
            let mut places = Vec::new();
            // The arguments of a use may name macros too.
            let use_site = analysis
                .token_at(start)
                .into_iter()
                .flat_map(Written::onwards);
            for used in use_site
                .take_while(|it| it.span().end <= end)
                .map(Written::text)
            {
                let tokens = bodies.entry(used);
                let tokens = tokens.or_insert_with(|| analysis.in_macro_bodies(used, name));
                let fits = |it: &&Written| is_member(occurrence) || !it.follows(Punct::Dot);
                places.extend(tokens.iter().filter(fits).map(|it| it.span()));
            }
            places
        };
        let occurrences: Vec<_> = named
            .map(|it| match analysis.spelling(it) {
                Some(span) => (it, vec![span]),
                None => (it, through_macros(it)),
            })
            .collect();
        let mut written = FxHashMap::<_, Vec<_>>::default();
        for (occurrence, places) in &occurrences {
            for place in places {
                let known = written.entry(analysis.canonical(place.start));
                known.or_default().push(*occurrence);
            }
        }
        Self {
            analysis,
            name,
            occurrences,
            written,
        }
    }

    /// Those of a token with this name. A name in a template or a macro may have several.
    pub fn of(&self, token: Written<'a>) -> Vec<Referent<'a>> {
        let (analysis, start) = (self.analysis, token.span().start);
        if let Some(parameter) = token.macro_parameter() {
            return vec![Referent::MacroParameter(parameter.span())];
        }
        if let Some(checked) = self.written.get(&analysis.canonical(start)) {
            return checked.iter().copied().map(Referent::Checked).collect();
        }
        if analysis.is_macro_name(token) {
            return vec![Referent::Macro];
        }
        match analysis.may_be_unchecked_code(token) {
            true => self.presumed(token),
            false => Vec::new(),
        }
    }

    /// The declarations that a token would mean if it were checked, as far as its name can tell.
    pub fn presumed(&self, token: Written<'a>) -> Vec<Referent<'a>> {
        let declared = self.occurrences.iter().map(|it| it.0);
        let declared = declared.filter(|it| it.role != Role::Use);
        let candidates: Vec<_> = match token.previous().and_then(Written::punct) {
            Some(Punct::Dot) if may_be_swizzle(self.name) => Vec::new(),
            Some(Punct::Dot) => declared.filter(|it| is_member(it)).collect(),
            Some(Punct::ColonColon) => declared.filter(|it| it.role != Role::Local).collect(),
            Some(Punct::LeftParen | Punct::Comma) if token.is_in_layout() => Vec::new(),
            _ => {
                // The group may hold the declaration's twin, ahead of the one that was checked.
                let scope = Scope::new(self.analysis, token.span().end);
                let nearest = declared.clone().filter_map(|it| scope.distance(it)).min();
                let is_nearest =
                    |it: &&Occurrence| nearest.is_some() && scope.distance(it) == nearest;
                declared.filter(is_nearest).collect()
            }
        };
        candidates.into_iter().map(Referent::Presumed).collect()
    }
}

impl Analysis {
    pub(super) fn is_macro_name(&self, token: Written) -> bool {
        let is_free_text = match token.directive() {
            Some("include") => token.previous().is_none_or(|it| it.text() != "include"),
            Some(keyword) => matches!(keyword, "error" | "warning" | "pragma" | "extension"),
            None => false,
        };
        let is_keyword =
            token.previous().is_some_and(|it| it.previous().is_none()) && token.hash().is_some();
        !is_free_text && !is_keyword && !self.macro_definitions(token.text()).is_empty()
    }

    /// Whether it is in a skipped group, a macro's body or a macro's argument.
    pub(super) fn may_be_unchecked_code(&self, token: Written) -> bool {
        let start = token.span().start;
        if token.hash().is_some() {
            return (token.defined_macro()).is_some_and(|name| name.span().start < start);
        }
        let is_inside = |user: Span| (user.start..self.files.end_of(user)).contains(&start);
        self.is_skipped(start) || self.files.expansions.uses().any(|it| is_inside(it.0))
    }
}
