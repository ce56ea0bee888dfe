//! Replays the parts of files that an earlier compile has preprocessed.
//!
//! A segment is a run of one file with nothing in it but text, conditionals, `#define` and `#undef`.
//! What it gives depends only on its text and on the macros that it consults, so it is kept with
//! those. Every other directive ends a segment and is obeyed anew: the includer is always asked.
//! A segment with a diagnostic is not kept.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Token,
    conditional::Conditional,
    macros::{Body, Macro, MacroId},
    reader::Preprocessor,
};
use crate::source::{
    Expansions, ExpansionsMark, List, Pool, Span, Symbol, TextIndex, TextIndexMark, limits,
};

/// A longer run is cut at its next directive, so that a permutation spoils only a part of a file.
const SEGMENT_BYTES: u32 = 4096;

/// The ways in which one place in a file is remembered.
const VARIANTS: usize = 8;

/// Its symbols belong to one [`Names`](crate::source::Names), which must be kept with it.
#[derive(Default)]
pub struct Segments {
    files: FxHashMap<Arc<str>, KnownFile>,
    /// About how much memory it has taken.
    pub bytes: usize,
}

#[derive(Default)]
struct KnownFile {
    text: Arc<str>,
    /// By the offset at which they start. The latest variant is last.
    segments: FxHashMap<u32, Vec<Segment>>,
}

/// Offsets and spans count from the start of the file.
struct Segment {
    before: State,
    after: State,
    /// Each name that it looked up before it defined it, with the hash of the macro, if any.
    consulted: Vec<(Symbol, Option<u64>)>,
    /// Each `#define` and `#undef`.
    bindings: Vec<(Symbol, Option<Macro>)>,
    parameters: Pool<Symbol>,
    tokens: Vec<Token>,
    expansions: Expansions<Definition>,
    /// If it was read for an editor.
    index: Option<Box<TextIndex>>,
    /// What it counts towards the limit on expansion.
    steps: usize,
    guard: Option<Symbol>,
}

/// All but the macros that reading a file depends on.
#[derive(PartialEq)]
struct State {
    lexer: (u32, bool),
    conditionals: Vec<Conditional>,
    glsl: Option<(u16, bool)>,
    switches: [bool; 5],
}

/// Where a macro that a segment expands is defined.
#[derive(Clone, Copy)]
enum Definition {
    Within(Span),
    /// Wherever this name's macro was at the start.
    Before(Symbol),
    Nowhere,
}

/// The segment that is being read.
pub struct Recording {
    before: State,
    tokens: usize,
    expansions: ExpansionsMark,
    index: Option<TextIndexMark>,
    steps: usize,
    problems: usize,
    pub guard: Option<Symbol>,
}

impl Preprocessor<'_> {
    /// Passes all the segments ahead that are known, and records the one after them.
    pub fn start_segment(&mut self) {
        let Some(segments) = self.segments.take() else {
            return;
        };
        let file = &self.session.files[self.input.file];
        let known = segments
            .files
            .get_mut(&file.name)
            .filter(|known| is_same(&known.text, &file.text));
        // The next comparison is then one of two pointers.
        let known = known.map(|known| {
            known.text = file.text.clone();
            &known.segments
        });
        let mut before = self.state();
        while let Some(segment) = known
            .and_then(|known| known.get(&before.lexer.0))
            .and_then(|variants| variants.iter().rfind(|it| self.can_replay(it, &before)))
        {
            self.replay(segment);
            before = self.state();
        }
        self.segments = Some(segments);
        self.macros.start_log();
        self.recording = Some(Recording {
            before,
            tokens: self.output.tokens.len(),
            expansions: self.session.files.expansions.mark(),
            index: self.session.index.as_ref().map(|index| index.mark()),
            steps: self.expanded_tokens,
            problems: self.problems(),
            guard: None,
        });
    }

    /// Whether a directive at this offset should start a segment of its own.
    pub fn is_segment_due(&self, offset: u32) -> bool {
        let start = self.recording.as_ref().map(|it| it.before.lexer.0);
        start.is_none_or(|start| start / SEGMENT_BYTES < offset / SEGMENT_BYTES)
    }

    pub fn discard_segment(&mut self) {
        self.recording = None;
        self.macros.end_log();
    }

    /// Keeps what has been read since [`Self::start_segment`], unless something has spoilt it.
    pub fn end_segment(&mut self) {
        let (Some(recording), Some(log)) = (self.recording.take(), self.macros.end_log()) else {
            return;
        };
        let (after, file) = (self.state(), &self.session.files[self.input.file]);
        if after.lexer.0 == recording.before.lexer.0 || self.problems() > recording.problems {
            return;
        }
        let shift = file.base.wrapping_neg();
        let earlier: FxHashMap<_, _> = (log.consulted.iter())
            .filter_map(|&(name, id)| Some((self.macros[id?].span, name)))
            .collect();
        let mut tokens = self.output.tokens[recording.tokens..].to_vec();
        let mut expansions = Expansions::default();
        expansions.append(
            (&self.session.files.expansions, recording.expansions),
            shift,
            tokens.iter_mut().map(|token| &mut token.span),
            |span| match earlier.get(&span) {
                _ if span.is_none() => Definition::Nowhere,
                Some(&name) => Definition::Before(name),
                None => Definition::Within(span.shifted(shift)),
            },
        );
        let mut parameters = Pool::default();
        let bindings = log.bindings.iter().map(|&(name, id)| {
            let moved = |id| {
                moved(
                    self.macros[id],
                    shift,
                    &self.macros.parameters,
                    &mut parameters,
                )
            };
            (name, id.map(moved))
        });
        let index = (self.session.index.as_ref().zip(recording.index)).map(|(all, first)| {
            let mut own = Box::<TextIndex>::default();
            own.append(all, first, shift);
            own
        });
        let segment = Segment {
            index,
            bindings: bindings.collect(),
            consulted: (log.consulted.iter())
                .map(|&(name, id)| (name, self.hash_of(id)))
                .collect(),
            before: recording.before,
            after,
            parameters,
            tokens,
            expansions,
            steps: self.expanded_tokens - recording.steps,
            guard: recording.guard,
        };
        if let Some(segments) = &mut self.segments {
            segments.add(&file.name, &file.text, segment);
        }
    }

    fn state(&self) -> State {
        let shift = self.session.files[self.input.file].base.wrapping_neg();
        let own = self.conditionals[self.input.outer_conditionals..].iter();
        State {
            lexer: self.input.lexer.place(),
            conditionals: own.map(|open| open.shifted(shift)).collect(),
            glsl: self.rules.glsl,
            switches: [
                self.rules.expands_before_pasting,
                self.rules.braces_hide_commas,
                self.input.lexer.continuations,
                self.may_define_reserved,
                self.in_preamble(),
            ],
        }
    }

    fn problems(&self) -> usize {
        let diagnostics = &self.session.diagnostics;
        diagnostics.len() + diagnostics.error_count() + self.input.lexer.faults.len()
    }

    fn hash_of(&self, id: Option<MacroId>) -> Option<u64> {
        Some(self.macros[id?].hash)
    }

    fn can_replay(&mut self, segment: &Segment, state: &State) -> bool {
        let live = self.output.tokens.len() + segment.tokens.len() + segment.steps;
        segment.before == *state
            && (segment.index.is_some() || self.session.index.is_none())
            && live <= limits::LIVE_TOKENS
            && self.expanded_tokens + segment.steps <= limits::EXPANDED_TOKENS
            && segment.consulted.iter().all(|&(name, hash)| {
                let id = self.find_macro(name);
                self.hash_of(id) == hash
            })
    }

    fn replay(&mut self, segment: &Segment) {
        let shift = self.session.files[self.input.file].base;
        let (macros, start) = (&mut self.macros, self.output.tokens.len());
        self.output.tokens.extend_from_slice(&segment.tokens);
        let tokens = self.output.tokens[start..].iter_mut();
        self.session.files.expansions.append(
            (&segment.expansions, ExpansionsMark::START),
            shift,
            tokens.map(|token| &mut token.span),
            |definition| match definition {
                Definition::Within(span) => span.shifted(shift),
                Definition::Before(name) => {
                    macros.known(name).map_or(Span::NONE, |id| macros[id].span)
                }
                Definition::Nowhere => Span::NONE,
            },
        );
        for &(name, definition) in &segment.bindings {
            let id = definition.map(|definition| {
                let moved = moved(
                    definition,
                    shift,
                    &segment.parameters,
                    &mut macros.parameters,
                );
                macros.add(moved)
            });
            macros.bind(name, id);
        }
        if let Some((index, own)) = self.session.index.as_mut().zip(segment.index.as_ref()) {
            index.append(own, TextIndexMark::default(), shift);
        }
        self.conditionals.truncate(self.input.outer_conditionals);
        let open = segment.after.conditionals.iter();
        self.conditionals.extend(open.map(|it| it.shifted(shift)));
        self.input.lexer.go_to(segment.after.lexer);
        self.expanded_tokens += segment.steps;
        if let Some(guard) = segment.guard {
            self.guard_file(guard);
        }
    }
}

/// A macro for a file at another offset. Its body will be read again from the text.
fn moved(definition: Macro, shift: u32, from: &Pool<Symbol>, to: &mut Pool<Symbol>) -> Macro {
    let copy = |list: List<Symbol>| to.add(from[list].iter().copied());
    Macro {
        span: definition.span.shifted(shift),
        parameters: definition.parameters.map(copy),
        text: definition.text.wrapping_add(shift),
        body: Body::Unread,
        ..definition
    }
}

fn is_same(text: &Arc<str>, other: &Arc<str>) -> bool {
    Arc::ptr_eq(text, other) || text == other
}

impl Segments {
    fn add(&mut self, name: &Arc<str>, text: &Arc<str>, segment: Segment) {
        let known = self.files.entry(name.clone()).or_default();
        if !is_same(&known.text, text) {
            (known.text, known.segments) = (text.clone(), FxHashMap::default());
            self.bytes += text.len();
        }
        self.bytes += size_of::<Segment>()
            + size_of_val(&segment.tokens[..])
            + size_of_val(&segment.consulted[..])
            + size_of_val(&segment.bindings[..])
            + segment.expansions.bytes();
        let variants = known.segments.entry(segment.before.lexer.0).or_default();
        if variants.len() == VARIANTS {
            variants.remove(0);
        }
        variants.push(segment);
    }
}
