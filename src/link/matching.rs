//! Whether two declarations of one global agree, in two units that need not share types or names.

use rustc_hash::FxHashSet;

use crate::{
    options::Profile,
    source::{Names, Span},
    tree::{
        LayoutKey, Length, Qualifiers, Storage, Struct, StructId, Type, TypeId, Unit, Variable,
    },
};

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub unit: &'a Unit,
    pub names: &'a Names,
    pub variable: &'a Variable,
    /// The variable's type, or that of one vertex of it.
    pub ty: TypeId,
}

/// The qualifiers that must be the same where both declarations state them.
const LAYOUT: [(LayoutKey, &str); 8] = [
    (LayoutKey::Location, "location"),
    (LayoutKey::Component, "component"),
    (LayoutKey::Index, "index"),
    (LayoutKey::Set, "set"),
    (LayoutKey::Binding, "binding"),
    (LayoutKey::Offset, "offset"),
    (LayoutKey::InputAttachmentIndex, "input attachment"),
    (LayoutKey::ConstantId, "constant id"),
];

impl<'a> Declaration<'a> {
    pub fn new(unit: &'a Unit, names: &'a Names, variable: &'a Variable) -> Self {
        Self {
            unit,
            names,
            variable,
            ty: variable.ty,
        }
    }

    fn block(&self) -> Option<&'a Struct> {
        let types = &self.unit.types;
        types
            .as_struct(types.innermost(self.ty))
            .filter(|definition| definition.block.is_some())
    }

    /// What it is matched by: a block's name, not its instance's.
    pub fn name(&self) -> &'a str {
        &self.names[self.block().map_or(self.variable.name, |block| block.name)]
    }

    /// An input and an output block may share a name, so a block is known by its storage too.
    pub fn key(&self) -> (&'a str, Option<std::mem::Discriminant<Storage>>) {
        (
            self.name(),
            self.block()
                .map(|_| std::mem::discriminant(&self.variable.qualifiers.storage)),
        )
    }

    pub fn span(&self) -> Span {
        self.variable.span
    }

    /// Whether this is an array that took its size from its use, and so may take the other's.
    fn fits_in(self, other: Self) -> bool {
        let length = |of: Self| of.unit.types.part_count(of.ty);
        self.variable.qualifiers.inferred.is_sized_by_use && length(self) <= length(other)
    }

    /// What the two differ in, if anything.
    pub fn difference(self, other: Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.variable.qualifiers, &other.variable.qualifiers);
        let value = |of: Self| of.unit.constant(of.variable.value?);
        let es = self.unit.origin.profile == Profile::Es;
        let element = |of: Self| of.unit.types.as_array(of.ty).map(|(element, _)| element);
        let elements = element(self)
            .zip(element(other))
            .filter(|_| self.fits_in(other) || other.fits_in(self));
        let (our_type, their_type) = elements.unwrap_or((self.ty, other.ty));
        if !Comparison::new(self, other).same(our_type, their_type) {
            Some(if self.block().is_some() {
                "members"
            } else {
                "type"
            })
        } else if es && ours.storage == Storage::Uniform && ours.precision != theirs.precision {
            Some("precision")
        } else if value(self)
            .zip(value(other))
            .is_some_and(|(ours, theirs)| ours != theirs)
        {
            Some("initial value")
        } else {
            layout_difference(ours, theirs)
        }
    }
}

fn layout_difference(ours: &Qualifiers, theirs: &Qualifiers) -> Option<&'static str> {
    fn differ<T: PartialEq>(ours: Option<T>, theirs: Option<T>) -> bool {
        ours.zip(theirs)
            .is_some_and(|(ours, theirs)| ours != theirs)
    }
    let numbered = LAYOUT
        .iter()
        .map(|&(key, name)| (differ(ours.get(key), theirs.get(key)), name));
    let named = [
        (differ(ours.packing, theirs.packing), "packing"),
        (
            differ(ours.matrix_order, theirs.matrix_order),
            "matrix order",
        ),
        (differ(ours.format, theirs.format), "format"),
    ];
    numbered
        .chain(named)
        .find(|&(differs, _)| differs)
        .map(|(_, name)| name)
}

pub struct Comparison<'a> {
    sides: [(&'a Unit, &'a Names); 2],
    /// Pairs that are being compared or have been, which ends a block that refers to itself.
    assumed: FxHashSet<(StructId, StructId)>,
}

impl<'a> Comparison<'a> {
    fn new(ours: Declaration<'a>, theirs: Declaration<'a>) -> Self {
        Self::between([ours, theirs].map(|side| (side.unit, side.names)))
    }

    pub fn between(sides: [(&'a Unit, &'a Names); 2]) -> Self {
        Self {
            sides,
            assumed: FxHashSet::default(),
        }
    }

    fn same(&mut self, ours: TypeId, theirs: TypeId) -> bool {
        let [our_types, their_types] = self.sides.map(|(unit, _)| &unit.types);
        match (our_types.get(ours), their_types.get(theirs)) {
            (Type::Array(ours, our_length), Type::Array(theirs, their_length)) => {
                let lengths_agree = match (our_length, their_length) {
                    (Length::Known(ours), Length::Known(theirs)) => ours.value == theirs.value,
                    (ours, theirs) => ours == theirs,
                };
                lengths_agree && self.same(ours, theirs)
            }
            (Type::Struct(ours), Type::Struct(theirs))
            | (Type::Reference(ours), Type::Reference(theirs)) => self.same_struct(ours, theirs),
            (Type::Buffer(ours), Type::Buffer(theirs)) => {
                self.same_struct(ours.block, theirs.block)
            }
            (Type::Parametric(_), Type::Parametric(_)) => {
                let [(our_unit, our_names), (their_unit, their_names)] = self.sides;
                our_unit.type_name(ours, our_names) == their_unit.type_name(theirs, their_names)
            }
            (ours, theirs) => ours == theirs,
        }
    }

    pub fn same_struct(&mut self, ours: StructId, theirs: StructId) -> bool {
        if !self.assumed.insert((ours, theirs)) {
            return true;
        }
        let [(our_unit, our_names), (their_unit, their_names)] = self.sides;
        let (ours, theirs) = (&our_unit.types[ours], &their_unit.types[theirs]);
        our_names[ours.name] == their_names[theirs.name]
            && ours.members.len() == theirs.members.len()
            && ours
                .members
                .iter()
                .zip(&theirs.members)
                .all(|(ours, theirs)| {
                    our_names[ours.name] == their_names[theirs.name]
                        && layout_difference(&ours.qualifiers, &theirs.qualifiers).is_none()
                        && self.same(ours.ty, theirs.ty)
                })
    }
}
