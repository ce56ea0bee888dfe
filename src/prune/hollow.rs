//! Pruning for an editor, which must still see every name. What is not needed stays declared: a
//! function loses its body, and a constant table its values.

use std::ops::Range;

use super::{
    Pruning, liveness,
    outline::{Declaration, Kind},
};
use crate::{
    preprocess::{Preprocessed, Punct, Token, TokenKind},
    source::{Names, Span, Symbol, SymbolMap},
};

/// Tokens that are left out.
struct Hole {
    tokens: Range<usize>,
    /// Whether the token after them, which is a body's `}`, becomes a `;`.
    is_body: bool,
}

fn is(token: &Token, punct: Punct) -> bool {
    token.kind == TokenKind::Punct(punct)
}

impl Pruning<'_> {
    /// The source with each declaration that could be left out made hollow, unless that has a token
    /// in focus.
    pub fn hollowed(
        &self,
        roots: impl IntoIterator<Item = Symbol>,
        is_in_focus: impl Fn(Span) -> bool,
        names: &Names,
    ) -> Preprocessed {
        let (tokens, auto) = (&self.source.tokens, names.find("auto"));
        let (mut is_removable, mut bodies) = (self.is_checked.clone(), Vec::new());
        for (declaration, is_removable) in self.outline.declarations.iter().zip(&mut is_removable) {
            let own = &tokens[declaration.tokens.clone()];
            if !*is_removable || own.iter().any(|it| is_in_focus(it.span)) {
                *is_removable = false;
                continue;
            }
            for (head, body) in self
                .functions(declaration)
                .filter_map(|it| split(it, tokens))
            {
                *is_removable &= !needs_bodies(&tokens[head], auto);
                bodies.push(body);
            }
        }
        let mut live = liveness::live_tokens(&self.outline, tokens, &is_removable, roots);
        live.retain(|range| !range.is_empty());
        let is_dead = |at: usize| {
            let next = live.partition_point(|range| range.end <= at);
            live.get(next).is_none_or(|range| at < range.start)
        };
        let dead = bodies.into_iter().filter(|body| is_dead(body.start));
        let mut holes: Vec<_> = dead
            .map(|body| Hole {
                tokens: body.start..body.end - 1,
                is_body: true,
            })
            .collect();
        let mentions = self.mentions_outside(&holes);
        // Another declaration that is not needed is still checked, and may compute with a table.
        let tables = (self.outline.declarations.iter())
            .filter(|it| it.kind == Kind::Definition && !it.is_function_or_struct)
            .filter(|it| matches!(it.names[..], [name] if mentions.get(name) == 1))
            .filter(|it| is_dead(it.tokens.start));
        holes.extend(
            tables
                .filter_map(|it| table_holes(it.tokens.clone(), tokens, names))
                .flatten(),
        );
        holes.sort_by_key(|hole| hole.tokens.start);
        self.without(&holes)
    }

    /// The tokens of a function, or those of each method of a struct.
    fn functions(&self, declaration: &Declaration) -> impl Iterator<Item = Range<usize>> {
        let is_function = declaration.is_function_or_struct && !declaration.has_members;
        let methods = self.outline.methods[declaration.methods.clone()].iter();
        (methods.map(|it| it.tokens.clone())).chain(is_function.then(|| declaration.tokens.clone()))
    }

    /// What lies before each hole, and then the rest.
    fn between(&self, holes: &[Hole]) -> Vec<Range<usize>> {
        let starts = [0]
            .into_iter()
            .chain(holes.iter().map(|hole| hole.tokens.end));
        let ends = holes.iter().map(|hole| hole.tokens.start);
        let pairs = starts.zip(ends.chain([self.source.tokens.len()]));
        pairs.map(|(start, end)| start..end).collect()
    }

    fn mentions_outside(&self, holes: &[Hole]) -> SymbolMap<u32> {
        let mut counts = SymbolMap::default();
        for token in (self.between(holes).into_iter()).flat_map(|it| &self.source.tokens[it]) {
            if let TokenKind::Identifier(name) = token.kind {
                *counts.slot(name) += 1;
            }
        }
        counts
    }

    fn without(&self, holes: &[Hole]) -> Preprocessed {
        let kept = self.between(holes);
        let (mut hollowed, mut at) = (self.select(&kept), 0);
        for (before, hole) in kept.iter().zip(holes) {
            at += before.len();
            if hole.is_body {
                hollowed.tokens[at].kind = TokenKind::Punct(Punct::Semicolon);
            }
        }
        hollowed
    }
}

/// The head of a function, and the braces that it ends with, if it does.
fn split(function: Range<usize>, tokens: &[Token]) -> Option<(Range<usize>, Range<usize>)> {
    let mut depth = 0;
    let length = tokens[function.clone()].iter().rposition(|token| {
        depth += i32::from(is(token, Punct::RightBrace)) - i32::from(is(token, Punct::LeftBrace));
        depth <= 0
    })?;
    let open = function.start + length;
    (open + 1 < function.end).then_some((function.start..open, open..function.end))
}

/// Whether a head may take its result from its own body, or call a function for a default argument.
fn needs_bodies(head: &[Token], auto: Option<Symbol>) -> bool {
    let mut defaults = head.iter().skip_while(|it| !is(it, Punct::Equal));
    defaults.any(|it| is(it, Punct::LeftParen))
        || auto.is_some_and(|auto| head.iter().any(|it| it.kind == TokenKind::Identifier(auto)))
}

/// Makes `static T name[size];` of `static const T name[size] = { … };`.
fn table_holes(declaration: Range<usize>, tokens: &[Token], names: &Names) -> Option<[Hole; 2]> {
    let own = &tokens[declaration.clone()];
    let is_word =
        |token: &Token, word| matches!(token.kind, TokenKind::Identifier(it) if &names[it] == word);
    let equal = own.iter().position(|it| is(it, Punct::Equal))?;
    let [first, second, .., size, close] = &own[..equal] else {
        return None;
    };
    let is_table = is_word(first, "static")
        && is_word(second, "const")
        && matches!(size.kind, TokenKind::Number(_))
        && is(close, Punct::RightBracket)
        && own[..equal]
            .iter()
            .filter(|it| is(it, Punct::LeftBracket))
            .count()
            == 1;
    let start = declaration.start;
    let holes = [start + 1..start + 2, start + equal..declaration.end - 1];
    is_table.then(|| {
        holes.map(|tokens| Hole {
            tokens,
            is_body: false,
        })
    })
}
