//! Arithmetic on buffer references (GL_EXT_buffer_reference2).

use crate::{
    glsl::{Feature, Sema},
    source::Span,
    tree::{
        BinaryOp, ExprId, ExprKind, Length, Number, Scalar, Type, TypeId,
        layout::{Layout, Measurer},
    },
};

/// The size of what a reference points to, as the step of its arithmetic.
fn reference_stride(sema: &mut Sema, ty: TypeId, span: Span) -> Option<ExprId> {
    let types = &sema.b.unit.types;
    let Type::Reference(id) = types.get(ty) else {
        return None;
    };
    let block = types[id].block.as_ref()?;
    let last = types[id]
        .members
        .last()
        .filter(|last| !matches!(types.as_array(last.ty), Some((_, Length::Runtime))))?;
    let (mut measurer, layout) = (
        Measurer::new(types),
        Layout {
            packing: block.packing?,
            order: Default::default(),
        },
    );
    let end = measurer.offsets(id, layout).last()?
        + measurer
            .footprint(last.ty, layout.ordered(last.qualifiers.matrix_order))
            .size;
    let alignment = block
        .get(crate::tree::LayoutKey::ReferenceAlign)
        .unwrap_or(16);
    sema.require(Feature::ReferenceArithmetic, span).then(|| {
        sema.b.scalar(
            Scalar::I64,
            Number::Int(end.next_multiple_of(alignment.into()).into()),
            span,
        )
    })
}

/// A reference moved by a count of blocks, or the count between two.
pub fn offset_reference(
    sema: &mut Sema,
    op: BinaryOp,
    reference: ExprId,
    other: ExprId,
    span: Span,
) -> ExprId {
    let (ty, other_type) = (sema.b.ty(reference), sema.b.ty(other));
    let is_count = other_type.is_scalar() && other_type.scalar().is_some_and(Scalar::is_integer);
    let stride = reference_stride(sema, ty, span)
        .filter(|_| is_count || other_type == ty && op == BinaryOp::Subtract);
    let Some(stride) = stride else {
        return sema.b.fail(
            span,
            "a reference to a block with a size can be moved \
                 by an integer, or taken from another",
        );
    };
    let reference = constant_address(sema, reference)
        .filter(|&constant| sema.b.ty(constant).is_scalar())
        .unwrap_or(reference);
    let (b, address) = (&mut sema.b, TypeId::of(Scalar::U64));
    let start = b.convert(reference, address);
    if !is_count {
        let other = b.convert(other, address);
        let [start, other] = [start, other].map(|side| b.convert_component(side, Scalar::I64));
        let bytes = b.binary(op, start, other, span);
        return b.binary(BinaryOp::Divide, bytes, stride, span);
    }
    let [count, stride] = [other, stride].map(|side| b.convert(side, address));
    let bytes = b.binary(BinaryOp::Multiply, count, stride, span);
    let moved = b.binary(op, start, bytes, span);
    b.convert(moved, ty)
}

/// The constant that a reference was made from, so that the size of a block can be computed as
/// C's `offsetof` is.
pub fn constant_address(sema: &Sema, reference: ExprId) -> Option<ExprId> {
    let unit = &sema.b.unit;
    let source = |&step: &ExprId| match unit[step].kind {
        ExprKind::Convert(from) if unit[step].ty.numeric().is_none() => Some(from),
        ExprKind::Select {
            condition,
            then,
            otherwise,
            ..
        } => Some(if unit.number(condition)?.is_true() {
            then
        } else {
            otherwise
        }),
        _ => None,
    };
    std::iter::successors(Some(reference), source)
        .last()
        .filter(|&first| unit.is_constant(first))
}
