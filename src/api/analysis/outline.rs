//! What is said of a whole file: its declarations, the kind of each name, and what was skipped.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, SymbolKind};
use crate::{
    builtins::WordClass,
    preprocess::Punct,
    source::Span,
    tree::index::{Entity, Occurrence, Role},
};

/// A declaration outside all functions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutlineItem {
    /// What it declares.
    pub name: String,
    /// What that is.
    pub kind: SymbolKind,
    /// The declaration on one line.
    pub detail: Option<String>,
    /// The name, or the use of the macro that supplied it.
    pub bytes: Range<usize>,
    /// The same with any body.
    pub whole: Range<usize>,
    /// The declarations in that body.
    pub children: Vec<OutlineItem>,
}

/// A name whose meaning is known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Highlight {
    /// Where it is.
    pub bytes: Range<usize>,
    /// What it names.
    pub kind: SymbolKind,
    /// Whether it is declared here.
    pub is_declaration: bool,
    /// Whether the language declares it.
    pub is_built_in: bool,
}

impl Analysis {
    fn is_in(&self, file: &str) -> impl Fn(Span) -> bool + use<> {
        let entries = self.entries_of(file);
        let ranges: Vec<_> = entries
            .map(|(_, it)| it.base..it.base + it.text.len() as u32)
            .collect();
        move |span| ranges.iter().any(|range| range.contains(&span.start))
    }

    /// The declarations of a file, in order.
    pub fn outline(&self, file: &str) -> Vec<OutlineItem> {
        let is_in_file = self.is_in(file);
        let extents = self
            .text_index
            .extents
            .iter()
            .filter(|it| is_in_file(it.name));
        let extents: FxHashMap<_, _> = extents.map(|it| (it.name, it.span)).collect();
        let item = |name: &str, kind, detail, span: Span, whole: Option<&Span>| {
            let (bytes, whole) = (self.bytes(span), self.bytes(*whole.unwrap_or(&span)));
            OutlineItem {
                name: name.to_owned(),
                kind,
                detail,
                whole: whole.start.min(bytes.start)..whole.end.max(bytes.end),
                bytes,
                children: Vec::new(),
            }
        };
        let declared = (self.declarations())
            .filter(|it| it.role != Role::Local && is_in_file(it.span))
            .filter(|it| !matches!(&self.names[it.name], "" | "?"))
            .map(|it| {
                let span = self.spelling(it).unwrap_or(it.span);
                item(
                    &self.names[it.name],
                    self.kind(it),
                    self.describe(it),
                    span,
                    extents.get(&it.span),
                )
            });
        let macros = (self
            .text_index
            .definitions
            .iter()
            .filter(|it| is_in_file(it.span)))
        .map(|it| item(&self.names[it.name], SymbolKind::Macro, None, it.span, None));
        let mut seen = FxHashSet::default();
        let mut items: Vec<_> = (declared.chain(macros))
            .filter(|it| seen.insert((it.bytes.start, it.name.clone())))
            .collect();
        items.sort_by_key(|it| (it.whole.start, usize::MAX - it.whole.end));
        nest(&mut items.into_iter().peekable(), usize::MAX)
    }

    /// The names of a file that were checked, its macros and its keywords, in order.
    pub fn highlights(&self, file: &str) -> Vec<Highlight> {
        let (is_in_file, Some((id, _))) = (self.is_in(file), self.entries_of(file).next()) else {
            return Vec::new();
        };
        let mut checked = FxHashMap::<usize, &Occurrence>::default();
        for occurrence in self
            .name_index
            .occurrences
            .iter()
            .filter(|it| is_in_file(it.span))
        {
            if let Some(span) = self.spelling(occurrence)
                && !matches!(occurrence.entity, Entity::Unknown)
            {
                checked.entry(self.bytes(span).start).or_insert(occurrence);
            }
        }
        let words = self.built_in_words();
        let is_reserved = |class| matches!(class, WordClass::Keyword | WordClass::Type);
        let reserved: FxHashMap<&str, WordClass> =
            (words.iter().filter(|it| is_reserved(it.class)))
                .map(|it| (&*it.text, it.class))
                .collect();
        let names = self.tokens_of(id).filter(|it| it.is_name());
        let highlights = names.filter_map(|token| {
            let bytes = self.bytes(token.span());
            let (kind, is_declaration, is_built_in) = match checked.get(&bytes.start) {
                Some(it) => {
                    let is_built_in = it.origin == 0 || token.text().starts_with("gl_");
                    (self.kind(it), it.role != Role::Use, is_built_in)
                }
                None if let Some(parameter) = token.macro_parameter() => (
                    SymbolKind::Parameter,
                    parameter.span() == token.span(),
                    false,
                ),
                None if self.is_macro_name(token) => {
                    let defined = token.defined_macro().map(|it| it.span());
                    (SymbolKind::Macro, defined == Some(token.span()), false)
                }
                None if token.follows(Punct::Dot) || token.follows(Punct::Hash) => return None,
                None => ((*reserved.get(token.text())?).into(), false, true),
            };
            Some(Highlight {
                bytes,
                kind,
                is_declaration,
                is_built_in,
            })
        });
        highlights.collect()
    }

    /// The whole lines of a file that conditionals pass over each time that it is read, in order.
    pub fn skipped(&self, file: &str) -> Vec<Range<usize>> {
        let of_entry = |(_, entry): (_, &crate::source::File)| {
            let own = entry.base..=entry.base + entry.text.len() as u32;
            let spans = self
                .text_index
                .skipped
                .iter()
                .filter(|it| own.contains(&it.start));
            let lines = spans.filter_map(|&span| {
                let (bytes, text) = (self.bytes(span), self.files.text(span));
                Some(bytes.start + text.find('\n')? + 1..bytes.start + text.rfind('\n')? + 1)
            });
            lines.filter(|it| !it.is_empty()).collect::<Vec<_>>()
        };
        let common = |left: Vec<Range<usize>>, right: Vec<Range<usize>>| {
            let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
            let overlaps = pairs.map(|(a, b)| a.start.max(b.start)..a.end.min(b.end));
            overlaps.filter(|it| !it.is_empty()).collect()
        };
        self.entries_of(file)
            .map(of_entry)
            .reduce(common)
            .unwrap_or_default()
    }
}

/// Takes the items that start before `end`, each with those inside it.
fn nest(
    items: &mut std::iter::Peekable<impl Iterator<Item = OutlineItem>>,
    end: usize,
) -> Vec<OutlineItem> {
    let mut siblings = Vec::new();
    while let Some(mut item) = items.next_if(|it| it.whole.end <= end) {
        if item.whole != item.bytes {
            item.children = nest(items, item.whole.end);
        }
        if matches!(item.kind, SymbolKind::Function | SymbolKind::Method) {
            item.children.clear();
        }
        siblings.push(item);
    }
    siblings
}
