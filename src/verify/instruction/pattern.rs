//! Patterns that the type of an operand or a result must match.

use crate::{
    ir::Id,
    verify::{
        context::Context,
        facts::{Class, Facts},
    },
};

/// The result, or an operand that is an id, by its position among those.
#[derive(Clone, Copy)]
pub enum Anchor {
    Result,
    Operand(u8),
}

/// How a type must compare with its anchor's. Equal types meet those up to `SameSize`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Relation {
    None,
    Same,
    /// It has as many components.
    SameLength,
    /// It has as many components, of the same width.
    SameSize,
    /// It has as many components, of another width or encoding.
    Resized,
    /// It is the scalar that the anchor is made of.
    Component,
    /// It is what the anchor points to.
    Pointee,
    /// Its components have 64 bits in all, whatever the anchor is.
    Doubleword,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    allowed: Class,
    relation: Relation,
    anchor: Anchor,
    /// The operand is a pointer, and the rest of the pattern is about its pointee.
    is_indirect: bool,
}

impl Pattern {
    pub const ANY: Self = Self::of(Class::all());
    /// An operand that is not a value, or a result that is not there.
    pub const UNCHECKED: Self = Self::of(Class::empty());

    const fn of(allowed: Class) -> Self {
        Self {
            allowed,
            relation: Relation::None,
            anchor: Anchor::Result,
            is_indirect: false,
        }
    }

    /// A scalar of any width, or something of a kind that has no shape.
    pub const fn one(kinds: Class) -> Self {
        Self::of(kinds.union(Class::SCALAR).union(Class::WIDTHS))
    }

    pub const fn or(mut self, more: Class) -> Self {
        self.allowed = self.allowed.union(more);
        self
    }

    pub const fn shape(mut self, shapes: Class) -> Self {
        self.allowed = self.allowed.difference(Class::SHAPES).union(shapes);
        self
    }

    pub const fn width(mut self, widths: Class) -> Self {
        self.allowed = self.allowed.difference(Class::WIDTHS).union(widths);
        self
    }

    pub const fn behind_pointer(mut self) -> Self {
        self.is_indirect = true;
        self
    }

    const fn related(mut self, relation: Relation, anchor: Anchor) -> Self {
        (self.relation, self.anchor) = (relation, anchor);
        self
    }

    pub const fn same_as(self, anchor: Anchor) -> Self {
        self.related(Relation::Same, anchor)
    }

    pub const fn as_long_as(self, anchor: Anchor) -> Self {
        self.related(Relation::SameLength, anchor)
    }

    pub const fn sized_as(self, anchor: Anchor) -> Self {
        self.related(Relation::SameSize, anchor)
    }

    pub const fn resized_from(self, anchor: Anchor) -> Self {
        self.related(Relation::Resized, anchor)
    }

    pub const fn component_of(self, anchor: Anchor) -> Self {
        self.related(Relation::Component, anchor)
    }

    pub const fn pointee_of(self, anchor: Anchor) -> Self {
        self.related(Relation::Pointee, anchor)
    }

    pub const fn of_64_bits(self) -> Self {
        self.related(Relation::Doubleword, Anchor::Result)
    }

    pub fn is_unchecked(self) -> bool {
        self.allowed.is_empty()
    }

    /// Whether a type with these facts matches, whatever its anchor.
    #[inline]
    pub fn admits(self, facts: Facts) -> bool {
        self.allowed.contains(facts.class)
    }

    /// `anchor_type` gives none for an operand that is missing or is no value.
    #[inline(always)]
    pub fn matches(
        &self,
        context: &Context,
        mut ty: Id,
        anchor_type: impl FnOnce(Anchor) -> Option<Id>,
    ) -> bool {
        if self.is_indirect {
            let Some(pointee) = context.facts(ty).pointee() else {
                return false;
            };
            ty = pointee;
        }
        if !self.admits(context.facts(ty)) {
            return false;
        }
        if self.relation == Relation::None {
            return true;
        }
        let Some(anchor) = anchor_type(self.anchor) else {
            return false;
        };
        if ty == anchor && self.relation <= Relation::SameSize {
            return true;
        }
        self.relates(context, ty, anchor)
    }

    #[inline(never)]
    fn relates(&self, context: &Context, ty: Id, anchor: Id) -> bool {
        let module = context.module;
        let differences = || context.facts(ty).class ^ context.facts(anchor).class;
        match self.relation {
            Relation::None | Relation::Same => ty == anchor,
            Relation::SameLength => same_length(context, ty, anchor),
            Relation::SameSize => {
                !differences().intersects(Class::WIDTHS) && same_length(context, ty, anchor)
            }
            Relation::Resized => {
                let is_resized = differences().intersects(Class::WIDTHS)
                    || module.float_encoding(context.scalar(ty))
                        != module.float_encoding(context.scalar(anchor));
                is_resized && same_length(context, ty, anchor)
            }
            Relation::Component => ty == context.scalar(anchor),
            // An untyped pointer can point to anything.
            Relation::Pointee => context.facts(anchor).pointee().is_none_or(|to| to == ty),
            Relation::Doubleword => context.bits(ty) == Some(64),
        }
    }

    /// Such as "a 32-bit integer scalar or vector as long as the result".
    #[cold]
    pub fn describe(self) -> String {
        const WIDTHS: [(Class, &str); 4] = [
            (Class::BITS8, "8-bit"),
            (Class::BITS16, "16-bit"),
            (Class::BITS32, "32-bit"),
            (Class::BITS64, "64-bit"),
        ];
        const KINDS: [(Class, &str); 17] = [
            (Class::BOOL, "boolean"),
            (Class::INTEGER, "integer"),
            (Class::UNSIGNED, "unsigned integer"),
            (Class::FLOAT, "float"),
            (Class::VOID, "void"),
            (Class::POINTER, "pointer"),
            (Class::STRUCT, "struct"),
            (Class::ARRAY, "array"),
            (Class::IMAGE, "image"),
            (Class::SAMPLER, "sampler"),
            (Class::SAMPLED_IMAGE, "sampled image"),
            (Class::ACCELERATION_STRUCTURE, "acceleration structure"),
            (Class::RAY_QUERY, "ray query"),
            (Class::HIT_OBJECT, "hit object"),
            (Class::TENSOR, "tensor"),
            (Class::TENSOR_LAYOUT, "tensor layout"),
            (Class::TENSOR_VIEW, "tensor view"),
        ];
        const SHAPES: [(Class, &str); 7] = [
            (Class::SCALAR, "scalar"),
            (Class::VECTOR, "vector"),
            (Class::VECTOR2, "vector of 2"),
            (Class::VECTOR3, "vector of 3"),
            (Class::VECTOR4, "vector of 4"),
            (Class::MATRIX, "matrix"),
            (Class::COOPERATIVE_MATRIX, "cooperative matrix"),
        ];
        let list = |group: Class, names: &[(Class, &str)]| {
            let mut left = self.allowed & group;
            let is_any = left == group;
            let mut found = Vec::new();
            for &(bits, name) in names {
                if !is_any && left.contains(bits) {
                    left -= bits;
                    found.push(name);
                }
            }
            found.join(" or ")
        };
        let mut words = vec![list(Class::WIDTHS, &WIDTHS), list(Class::KINDS, &KINDS)];
        if self.allowed.intersects(Class::NUMBER | Class::BOOL) {
            words.push(list(Class::SHAPES, &SHAPES));
        }
        words.retain(|word| !word.is_empty());
        let what = if words.is_empty() {
            "value".to_owned()
        } else {
            words.join(" ")
        };
        let article = match (self.is_indirect, what.starts_with(['a', 'i', 'u', '8'])) {
            (true, true) => "a pointer to an",
            (true, false) => "a pointer to a",
            (false, true) => "an",
            (false, false) => "a",
        };
        let anchor = self.anchor.describe();
        let relation = match self.relation {
            Relation::None => String::new(),
            Relation::Same => format!(" of the type of {anchor}"),
            Relation::SameLength => format!(" as long as {anchor}"),
            Relation::SameSize => format!(" as long and as wide as {anchor}"),
            Relation::Resized => format!(" as long as {anchor}, of another width"),
            Relation::Component => format!(" of the type of the components of {anchor}"),
            Relation::Pointee => format!(" of the type that {anchor} points to"),
            Relation::Doubleword => " of 64 bits in all".to_owned(),
        };
        format!("{article} {what}{relation}")
    }
}

impl Anchor {
    pub fn describe(self) -> String {
        match self {
            Self::Result => "the result".to_owned(),
            Self::Operand(index) => format!("operand {}", index + 1),
        }
    }
}

fn same_length(context: &Context, ty: Id, other: Id) -> bool {
    let module = context.module;
    let shape = context.facts(ty).class & Class::SHAPES;
    if shape != context.facts(other).class & Class::SHAPES {
        return false;
    }
    // A specialised extent may come to be anything.
    let agree = |index: usize| {
        let [ours, theirs] = [ty, other].map(|ty| module.constant_word(module.operand(ty, index)));
        ours.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs)
    };
    match shape {
        Class::LONG_VECTOR => module.part_count(ty) == module.part_count(other),
        // Scope, rows and columns. A conversion may transpose.
        Class::COOPERATIVE_MATRIX => {
            let is_reused = context.optional(ty, 4) != context.optional(other, 4);
            agree(1) && (is_reused || agree(2) && agree(3))
        }
        _ => true,
    }
}
