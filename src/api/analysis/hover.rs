//! All that is worth knowing about the name at a place.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    Analysis,
    referents::{Referent, Referents},
    text::Written,
};
use crate::{
    preprocess::{Punct, TokenKind},
    source::Span,
    tree::{
        LayoutKey, Length, Storage, StructId, Type, VariableId,
        index::{Entity, Occurrence},
        layout::{Layout, Measurer},
    },
};

/// How many meanings of one name, overloads of a built-in, or blocks of a member are shown.
const SHOWN: usize = 6;

/// How many tokens of a macro's expansion are.
const SHOWN_TOKENS: usize = 400;

const PLACEMENTS: [(LayoutKey, &str); 4] = [
    (LayoutKey::Set, "set"),
    (LayoutKey::Binding, "binding"),
    (LayoutKey::Location, "location"),
    (LayoutKey::ConstantId, "constant id"),
];

/// What [`Analysis::hover`] says.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hover {
    /// The name that it is about.
    pub bytes: Range<usize>,
    /// Source text: the comment on the declaration, and the declaration with its type and value.
    pub code: String,
    /// What a macro expands to there.
    pub expansion: Option<String>,
    /// Such as `set 0, binding 3`, which a shader with errors lacks, and `offset 16, size 12 in Light`.
    pub facts: Vec<String>,
}

impl Analysis {
    /// Describes the name at a place. For a call, that is the overload which was chosen.
    pub fn hover(&self, file: &str, at: usize) -> Option<Hover> {
        let token = self.name_at(self.offset(file, at)?)?;
        let referents = Referents::new(self, token.text());
        let found = referents.of(token);
        let mut hover = Hover {
            bytes: self.bytes(token.span()),
            ..Hover::default()
        };
        let mut lines = Vec::new();
        if let [Referent::Macro] = found[..] {
            for name in self.macros_meant_by(token) {
                lines.extend(self.comment_on(name));
                lines.extend(self.macro_text(name));
            }
            hover.expansion = self.expansion(token);
        }
        let occurrences = found.iter().filter_map(|it| it.occurrence());
        // The member of a GLSL block is declared again, with its block, if that has no name.
        if let Some(last) = occurrences.clone().next_back() {
            let definition = self.definition(last, &referents);
            lines.extend(definition.and_then(|it| self.comment_on(it.1)));
            hover.facts = self.facts(last);
        }
        lines.extend(distinct(occurrences.filter_map(|it| self.describe(it))));
        if lines.is_empty() && token.precedes(Punct::LeftParen) {
            let overloads = self.built_in_callees(token);
            lines.extend(overloads.iter().take(SHOWN).map(|it| it.text()));
        }
        hover.code = lines.join("\n");
        (!lines.is_empty()).then_some(hover)
    }

    /// The `#define` that has its name at `name`.
    pub(super) fn macro_text(&self, name: Span) -> Option<String> {
        let last = self.token_at(name.start)?.onwards().last()?;
        let text = self.files.text(name.to(last.span()));
        Some(format!("#define {}", text.replace('\r', "")))
    }

    /// The comment at the end of a declaration's line, or else the `//` lines above it.
    fn comment_on(&self, name: Span) -> Option<String> {
        let file = &self.files[self.files.file_at(name.start)?];
        let line = file.physical_line(name.start);
        let (above, rest) = file.text.split_at((line.1 - file.base) as usize);
        let is_on_line = |token: &Written| file.physical_line(token.span().start).0 == line.0;
        let last = self
            .token_at(name.start)?
            .onwards()
            .take_while(is_on_line)
            .last()?;
        let after = rest
            .get((last.span().end - line.1) as usize..)?
            .lines()
            .next();
        let is_comment = |line: &&str| line.starts_with("//");
        if let Some(trailing) = after.map(str::trim).filter(is_comment) {
            return Some(trailing.to_owned());
        }
        let lines = above.lines().rev().map(str::trim);
        let is_header = |line: &&str| line.starts_with("template") || line.starts_with('[');
        let mut comment: Vec<_> = lines.skip_while(is_header).take_while(is_comment).collect();
        comment.reverse();
        (!comment.is_empty()).then(|| comment.join("\n"))
    }

    fn expansion(&self, name: Written) -> Option<String> {
        let (user, _) = self.expansion_at(name.span().start)?;
        let inside = user.start..self.files.end_of(user);
        let all = self.preprocessed.tokens.iter();
        let tokens = all.skip_while(|it| !inside.contains(&it.span.start));
        let (mut text, mut previous) = (String::new(), None);
        for (count, token) in tokens
            .take_while(|it| inside.contains(&it.span.start))
            .enumerate()
        {
            if count == SHOWN_TOKENS {
                return Some(text + " …");
            }
            text += previous.map_or("", |previous| separator(previous, token.kind));
            token.kind.spell(&self.names, &mut text);
            previous = Some(token.kind);
        }
        previous.map(|_| text)
    }

    fn facts(&self, occurrence: &Occurrence) -> Vec<String> {
        let variable = match occurrence.entity {
            Entity::Variable(variable) => Some(variable),
            Entity::Field(_, block) => block,
            _ => None,
        };
        let mut facts = Vec::from_iter(variable.and_then(|it| self.placement(it)));
        if let Entity::Field(..) = occurrence.entity {
            facts.extend(distinct(self.offsets(occurrence).into_iter()));
        }
        facts
    }

    /// Linking, which an error prevents, applies the flags and gives the bindings that are left.
    fn placement(&self, variable: VariableId) -> Option<String> {
        let qualifiers = &self.unit[variable].qualifiers;
        if qualifiers.storage == Storage::PushConstant {
            return Some("push constants".to_owned());
        }
        let has_binding = qualifiers.get(LayoutKey::Binding).is_some();
        let parts = PLACEMENTS.iter().filter_map(|&(key, word)| {
            let default = (key == LayoutKey::Set && has_binding).then_some(0);
            Some(format!("{word} {}", qualifiers.get(key).or(default)?))
        });
        let parts: Vec<_> = parts.collect();
        (!parts.is_empty() && self.error_count() == 0).then(|| parts.join(", "))
    }

    /// Where a member lies within its struct, under the layout of each block that holds it.
    fn offsets(&self, member: &Occurrence) -> Vec<String> {
        let (types, mut found) = (&self.unit.types, Vec::new());
        let (mut measurer, mut seen) = (Measurer::new(types), FxHashSet::default());
        let blocks = types.structs.iter().filter_map(|(id, definition)| {
            let qualifiers = definition.block.as_ref()?;
            let (packing, order) = (
                qualifiers.packing?,
                qualifiers.matrix_order.unwrap_or_default(),
            );
            Some((id, id, Layout { packing, order }))
        });
        let mut pending: Vec<(StructId, StructId, Layout)> = blocks.collect();
        pending.reverse();
        while let Some((block, id, layout)) = pending.pop() {
            if !seen.insert((id, layout)) {
                continue;
            }
            for (part, offset) in types[id].members.iter().zip(measurer.offsets(id, layout)) {
                let layout = layout.ordered(part.qualifiers.matrix_order);
                if let Type::Struct(inner) = types.get(types.innermost(part.ty)) {
                    pending.push((block, inner, layout));
                }
                let name = self.names[part.name].rsplit("::").next();
                if part.span.start != member.origin || name != Some(&self.names[member.name]) {
                    continue;
                }
                let size = match types.as_array(part.ty) {
                    Some((element, Length::Implicit | Length::Runtime)) => {
                        format!("stride {}", measurer.array_stride(element, layout))
                    }
                    _ => format!("size {}", measurer.footprint(part.ty, layout).size),
                };
                let name = self.names[types[block].name].trim_start_matches("type.");
                let name = (name.split_once('.')).map_or(name.to_owned(), |(kind, element)| {
                    format!("{kind}<{element}>")
                });
                found.push(format!("offset {offset}, {size} in {name}"));
            }
        }
        found
    }
}

fn distinct(texts: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut seen = FxHashSet::default();
    texts.filter(move |it| seen.insert(it.clone())).take(SHOWN)
}

/// What people write between two tokens.
fn separator(left: TokenKind, right: TokenKind) -> &'static str {
    use {Punct::*, TokenKind::Punct as Mark};
    match (left, right) {
        (Mark(Semicolon | LeftBrace), _) => "\n",
        (Mark(LeftParen | LeftBracket | Dot | ColonColon | Bang | Tilde), _)
        | (_, Mark(RightParen | RightBracket | Comma | Semicolon | Dot | ColonColon))
        | (TokenKind::Identifier(_), Mark(LeftParen | LeftBracket)) => "",
        _ => " ",
    }
}
