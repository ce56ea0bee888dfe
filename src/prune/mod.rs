//! Tree shaking on tokens: leaves out the declarations that an earlier compile has checked, and
//! that nothing here names.
//!
//! Most of a shader is headers that it does not use. A declaration is left out only if one with the
//! same [fingerprint](fingerprint) was checked before, gave no diagnostic, and had no side effect
//! on the module. So pruning changes neither the module nor the warnings. An error could change,
//! in the names that it suggests, so a pruned compile that fails is run again whole.

mod fingerprint;
mod hollow;
mod liveness;
mod outline;
mod side_effects;
#[cfg(test)]
mod tests;

use std::{
    cell::LazyCell,
    ops::Range,
    sync::{PoisonError, RwLock},
};

use rustc_hash::FxHashSet;

pub use side_effects::side_effects;

use self::{
    fingerprint::Fingerprint,
    outline::{Declaration, Kind, Outline},
};
use crate::{
    preprocess::Preprocessed,
    source::{Files, Names, Span, Symbol, limits},
};

/// The fingerprints of the declarations that can be left out.
#[derive(Default)]
pub struct Verdicts(RwLock<FxHashSet<u128>>);

/// What [`Verdicts`] know of one source.
pub struct Pruning<'a> {
    source: &'a Preprocessed,
    verdicts: &'a Verdicts,
    outline: Outline,
    fingerprints: Vec<Fingerprint>,
    /// By declaration.
    is_checked: Vec<bool>,
}

impl<'a> Pruning<'a> {
    /// `context` is a hash of the language and of the options that its checker reads.
    pub fn new(
        source: &'a Preprocessed,
        names: &Names,
        context: u64,
        verdicts: &'a Verdicts,
    ) -> Self {
        let outline = Outline::of(&source.tokens, names);
        let fingerprints = fingerprint::fingerprints(&outline, source, names, context);
        let known = verdicts.0.read().unwrap_or_else(PoisonError::into_inner);
        let is_checked = fingerprints.iter().map(|it| known.contains(&it.hash));
        Self {
            source,
            verdicts,
            outline,
            is_checked: is_checked.collect(),
            fingerprints,
        }
    }

    /// The source without what can be left out, if there is any. `roots` name the entry point.
    pub fn pruned(&self, roots: impl IntoIterator<Item = Symbol>) -> Option<Preprocessed> {
        self.is_checked.contains(&true).then_some(())?;
        let tokens = &self.source.tokens;
        Some(self.select(&liveness::live_tokens(
            &self.outline,
            tokens,
            &self.is_checked,
            roots,
        )))
    }

    /// The source with only these tokens, which are in order.
    fn select(&self, ranges: &[Range<usize>]) -> Preprocessed {
        let Preprocessed {
            tokens, directives, ..
        } = self.source;

        let mut pruned = Preprocessed {
            tokens: Vec::with_capacity(ranges.iter().map(ExactSizeIterator::len).sum()),
            directives: directives.clone(),
            ..*self.source
        };
        let mut directives = pruned.directives.iter_mut().peekable();
        for range in ranges {
            while let Some(it) = directives.next_if(|it| (it.position as usize) < range.end) {
                let within = (it.position as usize).saturating_sub(range.start);
                it.position = (pruned.tokens.len() + within) as u32;
            }
            pruned.tokens.extend_from_slice(&tokens[range.clone()]);
        }
        directives.for_each(|it| it.position = pruned.tokens.len() as u32);
        pruned
    }

    /// Hears that the source has compiled. `pinned` are the places of its warnings and of its side
    /// effects: a declaration with one of those is checked each time.
    pub fn record(&self, pinned: impl IntoIterator<Item = Span>, files: &Files) {
        let mut offsets: Vec<_> = pinned.into_iter().map(|span| span.start).collect();
        offsets.sort_unstable();
        let is_pinned = |declaration: &Declaration| {
            let spans = self.source.tokens[declaration.tokens.clone()].iter();
            let (start, end) = spans.fold((u32::MAX, 0), |(start, end), token| {
                (
                    start.min(token.span.start),
                    end.max(files.end_of(token.span)),
                )
            });
            let first = offsets.partition_point(|&offset| offset < start);
            offsets.get(first).is_some_and(|&offset| offset < end)
        };
        // What happens in a template is caused by whatever instantiates it.
        let declarations = self.outline.declarations.iter().zip(&self.fingerprints);
        let templates_are_pinned = LazyCell::new(|| {
            let mut templates = declarations.clone().filter(|it| it.1.declares_templates);
            templates.any(|(declaration, _)| is_pinned(declaration))
        });
        let mut clean = Vec::new();
        for ((declaration, fingerprint), &is_checked) in declarations.clone().zip(&self.is_checked)
        {
            let is_new = !is_checked && declaration.kind == Kind::Definition;
            let may_be_cause = || fingerprint.uses_templates && *templates_are_pinned;
            if is_new && !may_be_cause() && !is_pinned(declaration) {
                clean.push(fingerprint.hash);
            }
        }
        if !clean.is_empty() {
            let verdicts = &self.verdicts.0;
            let mut known = verdicts.write().unwrap_or_else(PoisonError::into_inner);
            if known.len() + clean.len() > limits::SHARED_VERDICTS {
                known.clear();
            }
            known.extend(clean);
        }
    }
}
