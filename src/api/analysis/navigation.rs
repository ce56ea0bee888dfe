//! From a name to its definition, and to all that mention it.

use rustc_hash::FxHashSet;

use super::{
    Analysis, Location,
    referents::{Identity, Referent, Referents},
    text::Written,
};
use crate::{
    preprocess::Punct,
    source::Span,
    tree::index::{Occurrence, Role},
};

/// A place where the text has a given name, whatever that means there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// The name.
    pub location: Location,
    /// What it has to do with the thing that was asked about.
    pub relation: Relation,
}

/// Of a [`Mention`]. Where two shaders disagree about a place, the greater is the better informed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Relation {
    /// It was not checked, and could mean the thing or another.
    Unknown,
    /// It was not checked, and another of its name is in scope there.
    PresumedOther,
    /// It was not checked, being in a skipped group or an unused macro, but the thing is in scope.
    Presumed,
    /// It means something else.
    Other,
    /// It uses the thing.
    Use,
    /// It declares or defines the thing.
    Declaration,
}

impl Relation {
    /// Whether a renaming should change it.
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Presumed | Self::Use | Self::Declaration)
    }
}

impl Analysis {
    /// Where the name at a place is defined, or else declared. For an `#include`, the file's start.
    ///
    /// There are several if it means several things, as a name in a template or a macro can.
    pub fn definitions(&self, file: &str, at: usize) -> Vec<Location> {
        let Some(offset) = self.offset(file, at) else {
            return Vec::new();
        };
        let mut includes = self.text_index.includes.iter();
        if let Some((_, file)) = includes.find(|it| (it.0.start..it.0.end).contains(&offset)) {
            let (file, bytes) = (file.clone(), 0..0);
            return vec![Location { file, bytes }];
        }
        let Some(token) = self.name_at(offset) else {
            return Vec::new();
        };
        let (referents, mut seen) = (Referents::new(self, token.text()), FxHashSet::default());
        let mut found = referents.of(token);
        found.retain(|&it| seen.insert(self.identity(it)));
        let spans = found.into_iter().flat_map(|referent| match referent {
            Referent::Checked(it) | Referent::Presumed(it) => {
                Vec::from_iter(self.definition(it, &referents).map(|found| found.1))
            }
            Referent::Macro => self.macros_meant_by(token),
            Referent::MacroParameter(span) => vec![span],
        });
        let mut spans: Vec<_> = spans.collect();
        if spans.is_empty() {
            spans.extend(self.unchecked_declaration(token).map(Written::span));
        }
        let mut seen = FxHashSet::default();
        let locations = spans.into_iter().filter_map(|span| self.location(span));
        locations.filter(|it| seen.insert(it.clone())).collect()
    }

    /// Whether a name may mean something in another shader that includes its file, though nothing
    /// here: it is in a directive, a skipped group or a macro's argument, and is no member.
    pub fn depends_on_includer(&self, file: &str, at: usize) -> bool {
        let name = self
            .offset(file, at)
            .and_then(|offset| self.name_at(offset));
        name.is_some_and(|name| {
            !name.follows(Punct::Dot) && (name.hash().is_some() || self.may_be_unchecked_code(name))
        })
    }

    /// What reads as the declaration of a name, in text that was not checked: a `#define` that was
    /// skipped, or the nearest place before it where the name follows a type's.
    fn unchecked_declaration<'a>(&'a self, name: Written<'a>) -> Option<Written<'a>> {
        let is_same = |token: &Written| token.text() == name.text();
        if matches!(
            name.directive(),
            Some("if" | "ifdef" | "ifndef" | "elif" | "undef")
        ) {
            let files = self
                .files
                .iter()
                .filter(|it| it.1.text.contains(name.text()));
            let tokens = files
                .flat_map(|(file, _)| self.tokens_of(file))
                .filter(is_same);
            return tokens.filter_map(Written::defined_macro).find(is_same);
        }
        let is_type =
            |word: Written| word.is_name() && !["return", "else", "case"].contains(&word.text());
        let is_member = name.follows(Punct::Dot) || name.follows(Punct::ColonColon);
        let mut earlier = name.backwards().filter(is_same).filter(|_| !is_member);
        earlier
            .find(|&it| it.previous().is_some_and(is_type) && self.may_be_unchecked_code(it))
            .filter(|_| self.may_be_unchecked_code(name))
    }

    /// The declaration that has a body, or else the first; and its name, or the use of the macro
    /// that made it.
    pub(super) fn definition<'a>(
        &self,
        of: &Occurrence,
        referents: &Referents<'a>,
    ) -> Option<(&'a Occurrence, Span)> {
        let declarations = (referents.occurrences.iter())
            .filter(|it| it.0.role != Role::Use && it.0.origin == of.origin);
        let (declaration, places) = declarations.min_by_key(|it| self.extent_of(it.0).is_none())?;
        let use_site = || Some(self.token_at(declaration.span.start)?.span());
        Some((declaration, places.first().copied().or_else(use_site)?))
    }

    /// The definition that was expanded there, or else all of that name.
    pub(super) fn macros_meant_by(&self, token: Written) -> Vec<Span> {
        let all = self
            .macro_definitions(token.text())
            .iter()
            .map(|it| it.span);
        let expanded = self.expansion_at(token.span().start).map(|it| it.1);
        match all
            .clone()
            .find(|&it| Some(it) == expanded || it == token.span())
        {
            Some(only) => vec![only],
            None => all.collect(),
        }
    }

    /// Each place in the shader's files that has the same name as this one.
    pub fn mentions(&self, file: &str, at: usize) -> Vec<Mention> {
        let found = self.related(file, at, false);
        found.map_or_else(Vec::new, |(mentions, _)| mentions)
    }

    /// The same for a renaming. Where one place in a template or a macro also means something else,
    /// that must be renamed too, and counts as the same thing.
    ///
    /// # Errors
    ///
    /// Says why it cannot be renamed.
    pub fn mentions_to_rename(&self, file: &str, at: usize) -> Result<Vec<Mention>, String> {
        match self.related(file, at, true) {
            None => Err("there is no name here that the shader declares".to_owned()),
            Some((_, Some(obstacle))) => Err(obstacle),
            Some((mentions, None)) => Ok(mentions),
        }
    }

    fn related(
        &self,
        file: &str,
        at: usize,
        is_renaming: bool,
    ) -> Option<(Vec<Mention>, Option<String>)> {
        let token = self.name_at(self.offset(file, at)?)?;
        let (name, referents) = (token.text(), Referents::new(self, token.text()));
        let identities = |found: &[Referent]| -> FxHashSet<Identity> {
            found.iter().map(|&it| self.identity(it)).collect()
        };
        let is_checked = |found: &[Referent]| !matches!(found, [] | [Referent::Presumed(_), ..]);
        let own = referents.of(token);
        let mut wanted = Some(identities(&own)).filter(|it| is_checked(&own) || it.len() == 1)?;
        let files = (self.files.iter())
            .filter(|(_, file)| self.canonical(file.base) == file.base && file.text.contains(name));
        let tokens = files.flat_map(|(file, _)| self.tokens_of(file));
        let places: Vec<_> = (tokens.filter(|it| it.is_name() && it.text() == name))
            .map(|token| (token, referents.of(token)))
            .collect();
        let checked = places.iter().filter(|it| is_renaming && is_checked(&it.1));
        let shared: Vec<_> = (checked
            .map(|it| identities(&it.1))
            .filter(|it| it.len() > 1))
        .collect();
        while let Some(more) =
            (shared.iter()).find(|it| !it.is_disjoint(&wanted) && !it.is_subset(&wanted))
        {
            wanted.extend(more);
        }
        let relation = |token: Written, found: &[Referent]| {
            let meant = identities(found);
            match (is_checked(found), meant.is_disjoint(&wanted)) {
                (true, true) => Relation::Other,
                (true, false) if is_declaration(token, found) => Relation::Declaration,
                (true, false) => Relation::Use,
                _ if found.is_empty() && !self.may_be_unchecked_code(token) => Relation::Other,
                (false, true) if !found.is_empty() => Relation::PresumedOther,
                (false, false) if meant.is_subset(&wanted) => Relation::Presumed,
                (false, _) => Relation::Unknown,
            }
        };
        let mentions = places.iter().filter_map(|(token, found)| {
            Some(Mention {
                location: self.location(token.span())?,
                relation: relation(*token, found),
            })
        });
        let obstacle = self.obstacle_to_renaming(&wanted, &referents);
        Some((
            mentions.collect(),
            obstacle.map(|it| format!("`{name}` {it}")),
        ))
    }

    fn obstacle_to_renaming(
        &self,
        wanted: &FxHashSet<Identity>,
        referents: &Referents,
    ) -> Option<&'static str> {
        let is_wanted = |it: &Occurrence| wanted.contains(&self.identity(Referent::Checked(it)));
        let mut affected = referents.occurrences.iter().filter(|it| is_wanted(it.0));
        if (affected.clone()).any(|it| it.1.is_empty()) {
            Some("is put together by a macro's `##`")
        } else if affected.any(|it| it.0.origin == 0) {
            Some("is built in")
        } else {
            None
        }
    }
}

fn is_declaration(token: Written, found: &[Referent]) -> bool {
    found.iter().any(|referent| match *referent {
        Referent::Checked(it) => it.role != Role::Use,
        Referent::Presumed(_) => false,
        Referent::Macro => token.defined_macro().map(Written::span) == Some(token.span()),
        Referent::MacroParameter(span) => span == token.span(),
    })
}
