//! The parts of a value that has been checked: fields, swizzles and the data of a buffer.

use super::Sema;
use crate::{
    hlsl::types::{Field, RecordId},
    source::Span,
    syntax::ast::Name,
    tree::{ExprId, ExprKind, Image, Scalar, Shape, Storage, Swizzle, TypeId},
};

impl Sema<'_> {
    /// A part of a global that has been split, so that using it does not use the others.
    pub fn split_part(&mut self, whole: ExprId, index: u32, span: Span) -> Option<ExprId> {
        let ExprKind::Construct(parts) = self.b.unit[whole].kind else {
            return None;
        };
        let part = *self.b.unit[parts]
            .get(index as usize)
            .filter(|_| self.is_split(whole))?;
        Some(match self.b.unit[part].kind {
            ExprKind::Variable(variable) => self.b.variable(variable, span),
            _ => self.placed(part, span),
        })
    }

    fn is_split(&self, value: ExprId) -> bool {
        let unit = &self.b.unit;
        match unit[value].kind {
            ExprKind::Construct(parts) => {
                unit[value].ty.numeric().is_none()
                    && unit[parts].iter().all(|&part| self.is_split(part))
            }
            ExprKind::Member { base, .. } => self.is_split(base),
            ExprKind::Variable(variable) => unit[variable].qualifiers.storage == Storage::Uniform,
            _ => false,
        }
    }

    /// `._m00_m12` counts from 0, and `._11_23` from 1.
    pub fn matrix_swizzle(&mut self, base: ExprId, name: Name, [height, width]: [u8; 2]) -> ExprId {
        let text = self.b.name(name.symbol);
        let first = if text.starts_with("_m") { b'0' } else { b'1' };
        let component = |part: &str| match *part.as_bytes() {
            [b'm', row, column] if first == b'0' => Some((row, column)),
            [row, column] if first == b'1' => Some((row, column)),
            _ => None,
        };
        let place = |(row, column): (u8, u8)| {
            let (row, column) = (row.checked_sub(first)?, column.checked_sub(first)?);
            (row < height && column < width).then(|| row * width + column)
        };
        let places: Option<Vec<u8>> = text.strip_prefix('_').and_then(|rest| {
            rest.split('_')
                .map(|part| place(component(part)?))
                .collect()
        });
        match places.as_deref() {
            Some(&[only]) => {
                let row = self.b.part(base, (only / width).into(), name.span);
                self.b.part(row, (only % width).into(), name.span)
            }
            Some(places) if places.len() <= 4 => {
                self.b
                    .swizzle(base, places.iter().copied().collect::<Swizzle>(), name.span)
            }
            _ => {
                let message = format!(
                    "`{}` has no member `{text}`",
                    self.b.type_name(self.b.ty(base))
                );
                self.b.error(name.span, message).help(
                    "a matrix's components are `_m00` or `_11`, by \
                     row and column, up to four together",
                );
                self.b.poison(name.span)
            }
        }
    }

    /// A field of `record`, which `object` is or derives from.
    pub fn field(&mut self, object: ExprId, record: RecordId, index: u32, name: Name) -> ExprId {
        let object = match self.facts.records[record].host {
            Some((host, anonymous)) => self.field(object, host, anonymous, name),
            None => object,
        };
        let record = &self.facts.records[record];
        let (field, ty) = (record.fields[index as usize], record.ty);
        match self.as_base(object, ty) {
            Some(owner) => self.own_field(owner, field, name.span),
            None => {
                self.report_not_a_value(name, "a member of another struct, which needs an object")
            }
        }
    }

    pub(super) fn own_field(&mut self, owner: ExprId, field: Field, span: Span) -> ExprId {
        if let Some(part) = self.split_part(owner, field.member, span) {
            return part;
        }
        let member = self.b.member(owner, field.member, span);
        let (Some(bits), Some(scalar)) = (field.bits, self.b.ty(member).scalar()) else {
            return member;
        };
        let [above, unused] = [
            scalar.bits() - bits.start - bits.width,
            scalar.bits() - bits.width,
        ]
        .map(|count| self.b.uint(count, span));
        let bits = self.call_primitive("bits.field", &[member, above, unused], span);
        self.b.convert(bits, field.ty)
    }

    pub fn integer_index(&mut self, index: ExprId) -> ExprId {
        self.restrict(|it| it.components(index, 1, "an index"));
        let scalar = self
            .b
            .ty(index)
            .scalar()
            .filter(|scalar| scalar.is_integer());
        self.implicit(index, TypeId::of(scalar.unwrap_or(Scalar::U32)))
    }

    /// The array in a structured or byte-address buffer.
    pub fn buffer_data(&mut self, buffer: ExprId) -> ExprId {
        let block = self.b.deref(buffer);
        self.b.member(block, 0, self.b.span(buffer))
    }

    /// The components of a read that the texture's type has.
    pub fn cut_to_texel(&mut self, read: ExprId, image: Image) -> ExprId {
        let cut = self.reshape(read, image.texel.shape().unwrap_or(Shape::Scalar));
        self.b.convert(cut, self.as_declared(self.b.ty(cut)))
    }
}
