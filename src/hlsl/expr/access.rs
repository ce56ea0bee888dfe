//! Members, swizzles and subscripts.

use crate::{
    codes::{Dim, Op},
    hlsl::{
        Checker,
        names::{Found, Meaning},
        types::{BufferKind, Field, Object, RecordId},
    },
    source::Span,
    syntax::ast::{self, Name},
    tree::{ExprId, ExprKind, Image, ImageUse, Scalar, Shape, Swizzle, Type, TypeId},
};

impl Checker<'_> {
    pub(super) fn member(&mut self, base: ExprId, name: Name) -> ExprId {
        let ty = self.b.ty(base);
        match self.b.unit.types.get(ty) {
            Type::Error => base,
            Type::Numeric(_, Shape::Matrix { columns, rows }) => {
                self.matrix_swizzle(base, name, [columns, rows])
            }
            Type::Numeric(..) => self.b.named_swizzle(base, name, &["xyzw", "rgba"]),
            Type::Array(..)
                if self.b.name(name.symbol) == "Length"
                    && let Some(count) = self.piece_count(ty) =>
            {
                self.b.uint(count, name.span)
            }
            // This and indexing are how `<vk/khr/cooperative_matrix.h>` reaches a matrix's elements.
            _ if self.b.name(name.symbol) == "Length"
                && self
                    .b
                    .unit
                    .types
                    .parametric(ty)
                    .is_some_and(|it| it.op == Op::TypeCooperativeMatrixKHR) =>
            {
                self.b.node(ExprKind::Length(base), TypeId::UINT, name.span)
            }
            _ if let Some(record) = self.facts.record(ty) => {
                match self.find_in(record.context, name) {
                    Meaning::Field(record, index) => self.field(base, record, index, name),
                    meaning => self.value_of(Found::plain(meaning, name)),
                }
            }
            _ => self.b.fail(
                name.span,
                format!(
                    "`{}` has no member `{}`",
                    self.b.type_name(ty),
                    self.b.name(name.symbol)
                ),
            ),
        }
    }

    /// `._m00_m12` counts from 0, and `._11_23` from 1.
    fn matrix_swizzle(&mut self, base: ExprId, name: Name, [height, width]: [u8; 2]) -> ExprId {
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
    pub(super) fn field(
        &mut self,
        object: ExprId,
        record: RecordId,
        index: u32,
        name: Name,
    ) -> ExprId {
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
        let bits = self.call_rows("bits.field", &[member, above, unused], span);
        self.b.convert(bits, field.ty)
    }

    pub(super) fn subscript(
        &mut self,
        base: ast::ExprId,
        index: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let ast = self.ast;
        let base = match ast[base].kind {
            ast::ExprKind::Name(_) if let Some(found) = self.find(base) => match found.meaning {
                Meaning::Heap(is_sampler) => {
                    return self.heap_entry(is_sampler, Name { span, ..found.name }, index);
                }
                _ => self.value_of(found),
            },
            // `texture.mips[level][position]` and `texture.sample[index][position]`
            ast::ExprKind::Index(inner, level)
                if let ast::ExprKind::Member(object, name) = ast[inner].kind =>
            {
                let (object, level) = (self.expression(object), self.expression(level));
                if let Some(image) = self.b.unit.types.as_image(self.b.ty(object))
                    && match self.b.name(name.symbol) {
                        "sample" => image.multisampled,
                        "mips" => image.has_mipmaps(),
                        _ => false,
                    }
                {
                    let position = self.expression(index);
                    return self.texel(object, image, position, Some(level), span);
                }
                let array = self.member(object, name);
                self.index(array, level, ast[base].span)
            }
            _ => self.expression(base),
        };
        let index = self.expression(index);
        self.index(base, index, span)
    }

    fn heap_entry(&mut self, is_sampler: bool, name: Name, index: ast::ExprId) -> ExprId {
        let (ty, index) = (
            self.indexed_object(Object::HeapEntry { is_sampler }, name),
            self.expression(index),
        );
        let index = self.implicit(index, TypeId::UINT);
        self.b.construct(ty, &[index], name.span)
    }

    fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.b.ty(base);
        let base = match (self.b.unit.types.get(ty), self.facts.object(ty)) {
            (Type::Image(image), _) => return self.texel(base, image, index, None, span),
            (_, Some(Object::Buffer(BufferKind::Structured(_), _))) => self.buffer_data(base),
            _ if let Some(part) = self.node_subscript(base, index, span) => return part,
            _ if let Some(call) = self.overloaded("[]", base, &[index], span) => return call,
            (Type::Numeric(scalar, Shape::Scalar), _) if self.conventions.indexes_scalars => {
                self.convert(base, TypeId::new(scalar, Shape::Vector(1)))
            }
            _ => base,
        };
        let index = self.integer_index(index);
        let index = self.within_array(base, index);
        let constant = self
            .b
            .unit
            .integer(index)
            .and_then(|at| u32::try_from(at).ok());
        constant
            .and_then(|at| self.split_part(base, at, span))
            .unwrap_or_else(|| self.b.index(base, index, span))
    }

    /// A constant index past an array's end is undefined only if it is reached, and a template may
    /// have one in a branch that never is. DXC lets it pass there, in a buffer, and in an array of
    /// one, which C takes to be open-ended. The last element stands in.
    fn within_array(&mut self, array: ExprId, index: ExprId) -> ExprId {
        let (ty, span) = (self.b.ty(array), self.b.span(index));
        let extent = self
            .b
            .unit
            .types
            .array_extent(ty)
            .filter(|it| it.specialised.is_none());
        match (extent, self.b.unit.integer(index)) {
            (Some(extent), Some(at))
                if at >= extent.value.into()
                    && (self.is_in_template()
                        || extent.value == 1
                        || self.b.unit.root_variable(array).is_none()) =>
            {
                self.b.uint(extent.value - 1, span)
            }
            _ => index,
        }
    }

    pub(in crate::hlsl) fn integer_index(&mut self, index: ExprId) -> ExprId {
        self.restrict(|it| it.components(index, 1, "an index"));
        let scalar = self
            .b
            .ty(index)
            .scalar()
            .filter(|scalar| scalar.is_integer());
        self.implicit(index, TypeId::of(scalar.unwrap_or(Scalar::U32)))
    }

    /// The array in a structured or byte-address buffer.
    pub(in crate::hlsl) fn buffer_data(&mut self, buffer: ExprId) -> ExprId {
        let block = self.b.deref(buffer);
        self.b.member(block, 0, self.b.span(buffer))
    }

    /// `level` is a sample's index in a multisampled texture.
    fn texel(
        &mut self,
        object: ExprId,
        image: Image,
        position: ExprId,
        level: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        if matches!(image.dim, Dim::DimCube | Dim::DimSubpassData) {
            return self.b.fail(
                span,
                format!(
                    "a `{}` cannot be indexed",
                    self.b.type_name(self.b.ty(object))
                ),
            );
        }
        let scalar = self
            .b
            .ty(position)
            .scalar()
            .filter(|&scalar| scalar == Scalar::I32)
            .unwrap_or(Scalar::U32);
        self.restrict(|it| {
            it.components(position, image.coordinate_size(), "this texture's index")
        });
        let coordinate = self.implicit(position, TypeId::vector(scalar, image.coordinate_size()));
        let sample = match level {
            Some(level) if image.usage != ImageUse::Storage => {
                let texel = self.call_rows("texture.fetch", &[object, coordinate, level], span);
                return self.cut_to_texel(texel, image);
            }
            Some(sample) => Some(self.implicit(sample, TypeId::INT)),
            None => image.multisampled.then(|| self.b.int(0, span)),
        };
        self.b.node(
            ExprKind::Texel {
                image: object,
                coordinate,
                sample,
            },
            self.as_declared(image.texel),
            span,
        )
    }

    /// The components of a read that the texture's type has.
    pub(in crate::hlsl) fn cut_to_texel(&mut self, read: ExprId, image: Image) -> ExprId {
        let cut = self.reshape(read, image.texel.shape().unwrap_or(Shape::Scalar));
        self.b.convert(cut, self.as_declared(self.b.ty(cut)))
    }
}
