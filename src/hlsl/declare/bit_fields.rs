//! Packs a struct's bit-fields into words. Neighbours share one if they have the same type.

use crate::{
    hlsl::{
        Checker,
        names::Meaning,
        suffixes::Suffixes,
        types::{BitRange, OpenWord, RecordId},
    },
    syntax::ast::Name,
    tree::{ExprId, Member, Qualifiers, Scalar, TypeId},
};

impl Checker<'_, '_> {
    /// The width after a member's name. A constant's name there was read as a semantic, and is
    /// taken back.
    pub(super) fn stated_width(&mut self, suffixes: &mut Suffixes, ty: TypeId) -> Option<ExprId> {
        if let Some(width) = suffixes.width {
            return Some(self.expression(width));
        }
        let name = suffixes
            .semantic
            .filter(|_| ty.is_scalar() && self.sema.conventions.allows_named_bit_widths)?;
        let value = match self.lookup(name.symbol)? {
            Meaning::Variable(variable) => self.sema.b.unit[variable].value?,
            Meaning::Value(value) => value,
            _ => return None,
        };
        self.sema.b.unit.integer(value)?;
        suffixes.semantic = None;
        Some(value)
    }

    /// The member that holds a new bit-field, and where in it. None if it has no bits.
    pub(super) fn place_bit_field(
        &mut self,
        record: RecordId,
        name: Name,
        ty: TypeId,
        width: ExprId,
    ) -> Option<(u32, BitRange)> {
        let (scalar, width) = self.bit_field_size(name, ty, width)?;
        let (whole, word) = (self.sema.facts.records[record].ty, TypeId::of(scalar));
        let open = self.sema.facts.records[record].open_word.take();
        if width == 0 {
            return None;
        }
        let held = |open: &OpenWord| self.sema.b.unit.types.part(whole, open.member);
        let fits = |used: u32| used + width <= scalar.bits();
        let start_in_size = open
            .filter(|open| {
                held(open).scalar().map(Scalar::bits) == Some(scalar.bits())
                    && fits(open.used_in_size)
            })
            .map_or(0, |open| open.used_in_size);
        let (member, start) = match open.filter(|open| held(open) == word && fits(open.used)) {
            Some(open) => (open.member, open.used),
            None => {
                let mut qualifiers = Qualifiers::default();
                qualifiers.inferred.shares_word = true;
                let member = Member {
                    name: name.symbol,
                    ty: word,
                    qualifiers,
                    span: name.span,
                };
                (self.add_member(record, member), 0)
            }
        };
        let record = &mut self.sema.facts.records[record];
        if start_in_size == 0 {
            self.sema.b.unit.types[record.id].members[member as usize]
                .qualifiers
                .inferred
                .shares_word = false;
        }
        record.open_word = Some(OpenWord {
            member,
            used: start + width,
            used_in_size: start_in_size + width,
        });
        Some((member, BitRange { start, width }))
    }

    /// The scalar of the word, and the bits of it that the field takes.
    fn bit_field_size(&mut self, name: Name, ty: TypeId, width: ExprId) -> Option<(Scalar, u32)> {
        let count = self.sema.constant_count(width, "a bit-field's width")?;
        let least = u32::from(name.symbol != self.sema.b.session.names.empty());
        let scalar = ty
            .scalar()
            .filter(|scalar| !scalar.is_float() && ty.is_scalar());
        let problem = match scalar.map(|scalar| {
            if scalar == Scalar::Bool {
                Scalar::U32
            } else {
                scalar
            }
        }) {
            Some(scalar) if (least..=scalar.bits()).contains(&count) => {
                return Some((scalar, count));
            }
            Some(scalar) => format!(
                "a bit-field of `{}` has from 1 to {} bits",
                scalar.name(),
                scalar.bits()
            ),
            None => "a bit-field must be an integer".to_owned(),
        };
        self.sema.b.error(self.sema.b.span(width), problem);
        None
    }
}
