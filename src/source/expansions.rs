//! Which macros each token came through, for the notes of a diagnostic.

use super::Span;

/// Where some tokens came from, inside one use of a macro.
#[derive(PartialEq)]
struct Nested<D> {
    /// The end of that use.
    end: u32,
    /// The nested macros, innermost first.
    definitions: [D; NESTED_MACROS_KEPT],
}

const NESTED_MACROS_KEPT: usize = 4;

/// `D` stands for a macro's definition. In a compile, it is the span of the name there.
pub struct Expansions<D = Span> {
    /// Each use of a macro in the text.
    uses: Vec<(Span, D)>,
    /// Numbered down from the largest offset.
    nested: Vec<Nested<D>>,
}

/// How many [`Expansions`] there were at some time.
#[derive(Clone, Copy)]
pub struct ExpansionsMark {
    uses: usize,
    nested: usize,
}

impl<D> Default for Expansions<D> {
    fn default() -> Self {
        Self {
            uses: Vec::new(),
            nested: Vec::new(),
        }
    }
}

impl<D: Copy> Expansions<D> {
    /// The offsets that are not taken for the ends of nested expansions.
    pub(super) fn free_offsets(&self) -> u32 {
        u32::MAX - self.nested.len() as u32
    }

    pub fn mark(&self) -> ExpansionsMark {
        ExpansionsMark {
            uses: self.uses.len(),
            nested: self.nested.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.uses[..]) + size_of_val(&self.nested[..])
    }

    /// Appends those of `other` from `first` on, for text that lies `shift` further, and moves the
    /// `spans` of that text along.
    pub fn append<'a, E: Copy>(
        &mut self,
        (other, first): (&Expansions<E>, ExpansionsMark),
        shift: u32,
        spans: impl Iterator<Item = &'a mut Span>,
        definition: impl Fn(E) -> D,
    ) {
        let renumbering = (first.nested as u32).wrapping_sub(self.nested.len() as u32);
        for span in spans {
            let is_nested = span.end >= other.free_offsets();
            span.start = span.start.wrapping_add(shift);
            span.end = (span.end).wrapping_add(if is_nested { renumbering } else { shift });
        }
        let uses = other.uses[first.uses..].iter();
        (self.uses).extend(uses.map(|&(user, it)| (user.shifted(shift), definition(it))));
        let nested = other.nested[first.nested..].iter().map(|it| Nested {
            end: it.end.wrapping_add(shift),
            definitions: it.definitions.map(&definition),
        });
        self.nested.extend(nested);
    }
}

impl ExpansionsMark {
    pub const START: Self = Self { uses: 0, nested: 0 };
}

impl Expansions {
    pub fn note(&mut self, user: Span, definition: Span) {
        self.uses.push((user, definition));
    }

    /// Each use of a macro in the text, with the macro's name in its definition.
    pub fn uses(&self) -> impl Iterator<Item = (Span, Span)> {
        self.uses.iter().copied()
    }

    pub(super) fn nest(&mut self, user: Span, mut macros: impl Iterator<Item = Span>) -> Span {
        let expansion = Nested {
            end: user.end,
            definitions: std::array::from_fn(|_| macros.next().unwrap_or(Span::NONE)),
        };
        if self.nested.last() != Some(&expansion) {
            self.nested.push(expansion);
        }
        Span {
            end: self.free_offsets(),
            ..user
        }
    }

    fn nested_at(&self, span: Span) -> Option<&Nested<Span>> {
        self.nested
            .get((u32::MAX - span.end).checked_sub(1)? as usize)
    }

    pub(super) fn end_of(&self, span: Span) -> u32 {
        self.nested_at(span).map_or(span.end, |it| it.end)
    }

    /// The definitions of the macros that a span's text came through, innermost first.
    pub fn around(&self, span: Span) -> impl Iterator<Item = Span> {
        let end = self.end_of(span);
        let around = (self.uses())
            .filter(move |(user, _)| user.start <= span.start && end <= user.end)
            .map(|(_, definition)| definition);
        let mut around = around.peekable();
        let nested = self.nested_at(span).filter(|_| around.peek().is_some());
        let nested = nested.into_iter().flat_map(|it| it.definitions);
        nested.filter(|it| !it.is_none()).chain(around)
    }
}
