//! Parses on after a syntax error, in either language, by repairing the tokens.
//!
//! The grammars know only right programs. At a mistake, each [`Repair`] is tried by parsing the
//! broken declaration again, and the one that gets furthest is kept, as in Burke and Fisher's method.
//! So the statement that is being typed keeps what it has so far, and the rest is read as it stands.

use lalrpop_util::ParseError;
use rustc_hash::FxHashSet;

use super::{
    ast::Ast,
    brackets,
    error::Mistake,
    repair::{Repair, Repairer},
};
use crate::{
    preprocess::{Preprocessed, Punct, Token, TokenKind},
    source::{Session, Symbol},
};

/// After this many, the rest of the source is not read.
const MISTAKES: usize = 20;

/// How many tokens may be parsed again, beyond a few times the source's.
const REPARSED_TOKENS: usize = 1 << 20;

/// A repair after which so many statements parse is not compared with others.
const CONVINCING_STATEMENTS: usize = 2;

/// The token that a parser could not take, and the terminals that it would have.
pub struct Stuck {
    pub at: usize,
    pub expected: Vec<String>,
}

impl Stuck {
    /// `last` is the token that the parser was given last, and `count` how many there are.
    pub(super) fn new<T, E>(error: ParseError<u32, T, E>, last: u32, count: usize) -> Self {
        let (at, expected) = match error {
            ParseError::UnrecognizedToken { expected, .. } => (last as usize, expected),
            ParseError::UnrecognizedEof { expected, .. } => (count, expected),
            // The streams yield no errors, and the grammars end only at the end.
            _ => (count, Vec::new()),
        };
        Self { at, expected }
    }
}

/// What the repairs have touched. The checkers' errors about it would only echo the syntax error.
#[derive(Default)]
pub struct Damage {
    /// Where each token of a repaired statement starts.
    tokens: FxHashSet<u32>,
    /// The names that were dropped, perhaps with their declarations.
    names: FxHashSet<Symbol>,
    /// The first token of the first such statement.
    start: Option<usize>,
}

impl Damage {
    /// Takes all that follows the first mistake to be damaged.
    pub fn spread(&mut self, source: &Preprocessed) {
        self.cover(&source.tokens[self.start.unwrap_or(0)..]);
    }

    fn cover(&mut self, tokens: &[Token]) {
        self.tokens.extend(tokens.iter().map(|it| it.span.start));
    }

    /// Takes back the echoes among all but the first `count` diagnostics.
    pub fn silence_echoes(&self, count: usize, session: &mut Session) {
        let Session { files, names, .. } = session;
        session.diagnostics.retain_after(count, |it| {
            let name = names.find(files.text(it.span));
            !self.tokens.contains(&it.span.start)
                && !name.is_some_and(|it| self.names.contains(&it))
        });
    }

    fn add(&mut self, repair: &Repair, old: &[Token]) {
        let Repair {
            tokens,
            damaged,
            dropped,
        } = repair;
        self.cover(&old[damaged.clone()]);
        let inserted = tokens.iter().filter(|it| it.span.start == it.span.end);
        self.tokens.extend(inserted.map(|it| it.span.start));
        let name = |token: &Token| match token.kind {
            TokenKind::Identifier(name) => Some(name),
            _ => None,
        };
        (self.names).extend(old[dropped.clone()].iter().filter_map(name));
    }
}

/// Appends the items of these tokens to the AST, with ends that count from the first of them.
pub trait Parser: FnMut(&[Token], &mut Ast, &mut Session) -> Result<(), Stuck> {}

impl<F: FnMut(&[Token], &mut Ast, &mut Session) -> Result<(), Stuck>> Parser for F {}

struct Recovery<'a, P> {
    source: &'a Preprocessed,
    ast: &'a mut Ast,
    session: &'a mut Session,
    parse: P,
    /// From the start of the first item that is not in the AST, with the repairs so far.
    rest: Vec<Token>,
    damage: Damage,
    /// How many more tokens may be parsed.
    budget: usize,
}

/// Reports the mistakes in `source`, and completes an AST whose parser has got stuck at the first.
#[cold]
pub fn recover(
    source: &Preprocessed,
    ast: &mut Ast,
    mut stuck: Stuck,
    session: &mut Session,
    parse: impl Parser,
) -> Damage {
    let start = rewind(&source.tokens, ast);
    stuck.at -= start;
    let mut recovery = Recovery {
        source,
        ast,
        session,
        parse,
        rest: source.tokens[start..].to_vec(),
        damage: Damage::default(),
        budget: REPARSED_TOKENS + 4 * source.tokens.len(),
    };
    recovery.run(stuck);
    recovery.damage
}

/// Where to parse from. After a spare `}` that is the start of the function that it ended early.
fn rewind(tokens: &[Token], ast: &mut Ast) -> usize {
    let start = |ast: &Ast| ast.items.last().map_or(0, |item| item.end as usize);
    if brackets::unclosed_braces(&tokens[start(ast)..]) < 0 {
        let is_braced =
            |end: u32| tokens[end as usize - 1].kind == TokenKind::Punct(Punct::RightBrace);
        if let Some(last) = ast.items.iter().rposition(|item| is_braced(item.end)) {
            ast.items.truncate(last);
        }
    }
    start(ast)
}

impl<P: Parser> Recovery<'_, P> {
    fn run(&mut self, mut stuck: Stuck) {
        // How many tokens were left after the last repair.
        let mut resumed = None;
        for _ in 0..MISTAKES {
            if resumed.is_none_or(|left| self.is_new_mistake(left, stuck.at)) {
                Mistake::new(&self.rest, &stuck).report(self.source.end, self.session);
            }
            let Some((left, outcome)) = self.repair(stuck.at) else {
                return;
            };
            let Err(next) = outcome else { return };
            (resumed, stuck) = (Some(left), next);
        }
    }

    /// One in the statement of the last, or at a bracket that the last may have unpaired, is not.
    fn is_new_mistake(&self, left: usize, at: usize) -> bool {
        let is_at_closer = (self.rest.get(at)).is_none_or(|&it| brackets::closed_by(it).is_some());
        let is_unpaired = is_at_closer && brackets::unclosed_braces(&self.rest) != 0;
        let resumed = self.rest.len().saturating_sub(left);
        // The repaired item may have left `rest` already, so the line is looked for in the source.
        let in_source = self.source.tokens.len().saturating_sub(left);
        let follows_line =
            brackets::starts_line(&self.source.tokens, in_source, &self.session.files)
                && self.rest[..resumed].last().is_none_or(brackets::is_stop);
        (follows_line || statements(&self.rest, left, at) > 0) && !is_unpaired
    }

    /// Keeps the best repair, if any gets further. Gives how many tokens follow it, and how parsing
    /// went on.
    fn repair(&mut self, at: usize) -> Option<(usize, Result<(), Stuck>)> {
        let old = std::mem::take(&mut self.rest);
        let [keyword_for, placeholder] = ["for", "?"].map(|it| self.session.names.intern(it));
        let (mut best, mut fewest) = (None, old.len() - at);
        for way in 0..Repairer::WAYS {
            let repairer = Repairer {
                tokens: &old,
                at,
                files: &self.session.files,
                keyword_for,
                placeholder,
            };
            let Some(repair) = repairer.repair(way) else {
                continue;
            };
            let (mark, left) = (self.mark(), old.len() - repair.dropped.end.max(at));
            let outcome = self.attempt(&repair.tokens)?;
            let unread = (outcome.as_ref().err()).map_or(0, |it| repair.tokens.len() - it.at);
            let is_convincing = outcome.as_ref().err().is_none_or(|stuck| {
                statements(&repair.tokens, left, stuck.at) >= CONVINCING_STATEMENTS
            });
            if is_convincing {
                return Some((left, self.keep(repair, &old, mark, outcome)));
            }
            self.undo(mark);
            if unread < fewest {
                (best, fewest) = (Some((left, repair)), unread);
            }
        }
        let ((left, repair), mark) = (best?, self.mark());
        let outcome = self.attempt(&repair.tokens)?;
        Some((left, self.keep(repair, &old, mark, outcome)))
    }

    fn attempt(&mut self, tokens: &[Token]) -> Option<Result<(), Stuck>> {
        if self.budget == 0 || self.ast.is_too_deep {
            return None;
        }
        // Making the repair has copied all the tokens, which costs far less than parsing them.
        let outcome = (self.parse)(tokens, self.ast, self.session);
        let read = outcome.as_ref().err().map_or(0, |stuck| stuck.at);
        self.budget = self.budget.saturating_sub(read + tokens.len() / 16);
        Some(outcome)
    }

    fn keep(
        &mut self,
        repair: Repair,
        old: &[Token],
        mark: Mark,
        outcome: Result<(), Stuck>,
    ) -> Result<(), Stuck> {
        // Counted from the end, a token after the repairs is where it is in the source.
        let count = self.source.tokens.len();
        let in_source = |at: usize, tokens: &[Token]| count.saturating_sub(tokens.len() - at);
        self.damage.add(&repair, old);
        (self.damage.start).get_or_insert(in_source(repair.damaged.start, old));
        self.damage.silence_echoes(mark.diagnostics, self.session);
        let mut parsed = 0;
        for item in &mut self.ast.items[mark.items..] {
            parsed = item.end as usize;
            item.end = in_source(parsed, &repair.tokens) as u32;
        }
        self.rest = repair.tokens;
        self.rest.drain(..parsed);
        outcome.map_err(|stuck| Stuck {
            at: stuck.at - parsed,
            ..stuck
        })
    }

    fn mark(&self) -> Mark {
        Mark {
            items: self.ast.items.len(),
            diagnostics: self.session.diagnostics.len(),
            extents: self.session.index.as_ref().map_or(0, |it| it.extents.len()),
        }
    }

    fn undo(&mut self, mark: Mark) {
        self.ast.items.truncate(mark.items);
        self.session.diagnostics.truncate(mark.diagnostics);
        if let Some(index) = &mut self.session.index {
            index.extents.truncate(mark.extents);
        }
    }
}

/// How much there was before an attempt, of all that it adds to.
#[derive(Clone, Copy)]
struct Mark {
    items: usize,
    diagnostics: usize,
    extents: usize,
}

/// How many statements end between the last `left` tokens and `at`.
fn statements(tokens: &[Token], left: usize, at: usize) -> usize {
    let between = tokens.get(tokens.len().saturating_sub(left)..at);
    let stops = between.into_iter().flatten();
    stops.filter(|it| brackets::is_stop(it)).count()
}
