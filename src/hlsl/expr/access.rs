//! Members, swizzles and subscripts.

use super::Nesting;
use crate::{
    codes::Op,
    hlsl::{
        Checker,
        names::{Found, Meaning},
        types::{BufferKind, Object},
    },
    source::Span,
    syntax::ast::{self, Name},
    tree::{ExprId, ExprKind, Shape, Type, TypeId},
};

impl Checker<'_, '_> {
    /// What stands before a `.` or a `[`.
    pub(super) fn postfix_base(&mut self, base: ast::ExprId) -> ExprId {
        match self.ast[base].kind {
            ast::ExprKind::Index(array, index) => {
                self.subscript(array, index, Nesting::Inner, self.ast[base].span)
            }
            _ => self.expression(base),
        }
    }

    pub(super) fn member(&mut self, base: ExprId, name: Name) -> ExprId {
        if self.sema.b.is_indexing() {
            self.note_access(base, name);
        }
        let ty = self.sema.b.ty(base);
        match self.sema.b.unit.types.get(ty) {
            Type::Error => base,
            Type::Numeric(_, Shape::Matrix { columns, rows }) => {
                self.sema.matrix_swizzle(base, name, [columns, rows])
            }
            Type::Numeric(..) => self.sema.b.named_swizzle(base, name, &["xyzw", "rgba"]),
            Type::Array(..)
                if self.sema.b.name(name.symbol) == "Length"
                    && let Some(count) = self.sema.piece_count(ty) =>
            {
                self.sema.b.uint(count, name.span)
            }
            // This and indexing are how `<vk/khr/cooperative_matrix.h>` reaches a matrix's elements.
            _ if self.sema.b.name(name.symbol) == "Length"
                && self
                    .sema
                    .b
                    .unit
                    .types
                    .parametric(ty)
                    .is_some_and(|it| it.op == Op::TypeCooperativeMatrixKHR) =>
            {
                self.sema
                    .b
                    .node(ExprKind::Length(base), TypeId::UINT, name.span)
            }
            _ if let Some(record) = self.sema.facts.record(ty) => {
                match self.find_in(record.context, name) {
                    Meaning::Field(record, index) => self.sema.field(base, record, index, name),
                    meaning => self.value_of(Found::plain(meaning, name)),
                }
            }
            _ => self.sema.b.fail(
                name.span,
                format!(
                    "`{}` has no member `{}`",
                    self.sema.b.type_name(ty),
                    self.sema.b.name(name.symbol)
                ),
            ),
        }
    }

    pub(super) fn subscript(
        &mut self,
        base: ast::ExprId,
        index: ast::ExprId,
        nesting: Nesting,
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
                let (object, level) = (self.postfix_base(object), self.expression(level));
                if let Some(image) = self.sema.b.unit.types.as_image(self.sema.b.ty(object))
                    && match self.sema.b.name(name.symbol) {
                        "sample" => image.multisampled,
                        "mips" => image.has_mipmaps(),
                        _ => false,
                    }
                {
                    let position = self.expression(index);
                    return self
                        .intrinsics()
                        .texel(object, image, position, Some(level), span);
                }
                let array = self.member(object, name);
                self.index(array, level, Nesting::Inner, ast[base].span)
            }
            _ => self.postfix_base(base),
        };
        let index = self.expression(index);
        self.index(base, index, nesting, span)
    }

    fn heap_entry(&mut self, is_sampler: bool, name: Name, index: ast::ExprId) -> ExprId {
        let (ty, index) = (
            self.indexed_object(Object::HeapEntry { is_sampler }, name),
            self.expression(index),
        );
        let index = self.sema.implicit(index, TypeId::UINT);
        self.sema.b.construct(ty, &[index], name.span)
    }

    fn index(&mut self, base: ExprId, index: ExprId, nesting: Nesting, span: Span) -> ExprId {
        let ty = self.sema.b.ty(base);
        let base = match (self.sema.b.unit.types.get(ty), self.sema.facts.object(ty)) {
            (Type::Image(image), _) => {
                return self.intrinsics().texel(base, image, index, None, span);
            }
            (_, Some(Object::Buffer(BufferKind::Structured(_), _))) => self.sema.buffer_data(base),
            _ if let Some(part) = self.intrinsics().node_subscript(base, index, span) => {
                return part;
            }
            _ if let Some(call) = self.overloaded("[]", base, &[index], span) => return call,
            (Type::Numeric(scalar, Shape::Scalar), _) if self.sema.conventions.indexes_scalars => {
                self.sema
                    .convert(base, TypeId::new(scalar, Shape::Vector(1)))
            }
            _ => base,
        };
        let index = self.sema.integer_index(index);
        let index = self.within_array(base, index, nesting);
        let constant = self
            .sema
            .b
            .unit
            .integer(index)
            .and_then(|at| u32::try_from(at).ok());
        constant
            .and_then(|at| self.sema.split_part(base, at, span))
            .unwrap_or_else(|| self.sema.b.index(base, index, span))
    }
}
