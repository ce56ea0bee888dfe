//! Values of any type in the words of a byte-address buffer.

use super::{Atomic, Intrinsics, Values};
use crate::{
    hlsl::sema::Steps,
    options::BufferLayout,
    source::{Span, limits},
    tree::{
        BinaryOp, ExprId, Extent, Length, MatrixOrder, Packing, Scalar, Shape, Type, TypeId,
        layout::{Layout, Measurer},
    },
};

/// How the numbers of an array or a matrix lie in a byte-address buffer: as in C.
const NATURAL: Layout = Layout {
    packing: Packing::DirectXStructured,
    order: MatrixOrder::Row,
};

/// The scalars that one load or store of a byte-address buffer may have.
const TRANSFERRED_SCALARS: u64 = limits::LISTED_ELEMENTS as u64;

/// A byte-address buffer that is being read or written from one address on.
pub(super) struct Bytes {
    words: ExprId,
    address: ExprId,
    /// The index of the word that the address is in.
    first_word: ExprId,
    steps: Steps,
    span: Span,
}

impl Intrinsics<'_, '_> {
    pub(super) fn transferred_type(&mut self, implied: TypeId) -> Option<TypeId> {
        self.stated_type(implied).filter(|&ty| {
            let types = &self.sema.b.unit.types;
            let is_data = !types.contains(ty, |part| {
                !matches!(
                    part,
                    Type::Numeric(..)
                        | Type::Struct(_)
                        | Type::Reference(_)
                        | Type::Array(
                            _,
                            Length::Known(Extent {
                                specialised: None,
                                ..
                            })
                        )
                )
            });
            ty == TypeId::ERROR || is_data && self.sema.leaves(ty) <= TRANSFERRED_SCALARS
        })
    }

    fn bytes(&mut self, buffer: ExprId, address: ExprId, span: Span) -> Bytes {
        self.sema
            .restrict(|it| it.components(address, 1, "an address"));
        let (mut steps, address) = (Steps::default(), self.sema.implicit(address, TypeId::UINT));
        let (buffer, address) = (
            steps.hold(&mut self.sema.b, buffer),
            steps.copy(&mut self.sema.b, address),
        );
        let first_word = self.with_constant(BinaryOp::ShiftRight, address, 2);
        Bytes {
            words: self.sema.buffer_data(buffer),
            address,
            first_word: steps.copy(&mut self.sema.b, first_word),
            steps,
            span,
        }
    }

    fn word(&mut self, bytes: &Bytes, offset: u32) -> ExprId {
        let index = self.offset(bytes.first_word, offset / 4);
        self.sema.b.index(bytes.words, index, bytes.span)
    }

    /// The word that holds a 16-bit scalar, and the first of its bits there.
    fn half_word(&mut self, bytes: &mut Bytes, offset: u32) -> (ExprId, ExprId) {
        let address = self.offset(bytes.address, offset);
        let (index, half) = (
            self.with_constant(BinaryOp::ShiftRight, address, 2),
            self.with_constant(BinaryOp::And, address, 2),
        );
        (
            self.sema.b.index(bytes.words, index, bytes.span),
            self.with_constant(BinaryOp::ShiftLeft, half, 3),
        )
    }

    /// Where each member, element, row or component of a type starts, with the order of a matrix
    /// there.
    fn parts_in_bytes(
        &self,
        ty: TypeId,
        order: MatrixOrder,
        stride: u32,
    ) -> Vec<(u32, MatrixOrder, u32)> {
        let (types, mut measurer) = (
            &self.sema.b.unit.types,
            Measurer::new(&self.sema.b.unit.types),
        );
        let (step, inner_stride) = match types.get(ty) {
            Type::Struct(id) => {
                let orders = types[id].members.iter().map(|member| {
                    let declared = member.qualifiers.matrix_order;
                    declared
                        .filter(|_| self.sema.conventions.packs_raw_structs)
                        .unwrap_or(order)
                });
                return measurer
                    .offsets(id, self.raw_struct_layout())
                    .into_iter()
                    .zip(orders)
                    .map(|(offset, order)| (offset as u32, order, 0))
                    .collect();
            }
            Type::Numeric(scalar, Shape::Matrix { columns, .. }) if order == MatrixOrder::Row => {
                (scalar.bytes(), scalar.bytes() * u32::from(columns))
            }
            Type::Numeric(..) if stride > 0 => (stride, 0),
            Type::Array(element, _) if types.as_struct(types.innermost(element)).is_some() => (
                measurer.array_stride(element, self.raw_struct_layout()) as u32,
                0,
            ),
            _ => (measurer.array_stride(types.part(ty, 0), NATURAL) as u32, 0),
        };
        (0..types.part_count(ty).unwrap_or(0))
            .map(|index| (index * step, order, inner_stride))
            .collect()
    }

    fn raw_struct_layout(&self) -> Layout {
        let is_packed = self.sema.conventions.packs_raw_structs
            || matches!(
                self.sema.dialect.options.hlsl.layout,
                BufferLayout::DirectX | BufferLayout::Scalar
            );
        Layout {
            packing: if is_packed {
                NATURAL.packing
            } else {
                Packing::Std430
            },
            ..NATURAL
        }
    }

    fn byte_order(&self) -> MatrixOrder {
        if self.sema.dialect.options.hlsl.legacy_buffer_matrix_order {
            MatrixOrder::Column
        } else {
            MatrixOrder::Row
        }
    }

    pub(super) fn load_bytes(
        &mut self,
        buffer: ExprId,
        address: ExprId,
        ty: TypeId,
        span: Span,
    ) -> ExprId {
        let mut bytes = self.bytes(buffer, address, span);
        let value = self.load_part(&mut bytes, ty, (0, self.byte_order(), 0));
        bytes.steps.then(&mut self.sema.b, value)
    }

    fn load_part(
        &mut self,
        bytes: &mut Bytes,
        ty: TypeId,
        (start, order, stride): (u32, MatrixOrder, u32),
    ) -> ExprId {
        let span = bytes.span;
        if self.sema.b.unit.types.is_reference(ty) {
            let address = self.load_part(bytes, TypeId::of(Scalar::U64), (start, order, stride));
            return self.sema.b.convert(address, ty);
        }
        let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) else {
            let parts = self.parts_in_bytes(ty, order, stride).into_iter().zip(0..);
            let parts: Values = parts
                .map(|((offset, order, stride), index)| {
                    self.load_part(
                        bytes,
                        self.sema.b.unit.types.part(ty, index),
                        (start + offset, order, stride),
                    )
                })
                .collect();
            return if parts.is_empty() {
                self.sema.unset(ty, span)
            } else {
                self.sema.b.construct(ty, &parts, span)
            };
        };
        let bits = match scalar.bits() {
            64 => {
                let halves = [start, start + 4].map(|offset| self.word(bytes, offset));
                let halves = self
                    .sema
                    .b
                    .construct(TypeId::vector(Scalar::U32, 2), &halves, span);
                return self.call_rows(&format!("bits.{}", scalar.name()), &[halves], span);
            }
            16 => {
                let (word, shift) = self.half_word(bytes, start);
                let low = self.sema.b.binary(BinaryOp::ShiftRight, word, shift, span);
                self.sema.b.convert(low, TypeId::of(Scalar::U16))
            }
            _ => self.word(bytes, start),
        };
        let value = if scalar.is_float() {
            self.call_rows(
                if scalar == Scalar::F16 {
                    "asfloat16"
                } else {
                    "asfloat"
                },
                &[bits],
                span,
            )
        } else {
            bits
        };
        self.sema.b.convert(value, ty)
    }

    pub(super) fn store_bytes(
        &mut self,
        buffer: ExprId,
        address: ExprId,
        value: ExprId,
        ty: TypeId,
        span: Span,
    ) -> ExprId {
        let (mut bytes, value) = (
            self.bytes(buffer, address, span),
            self.sema.implicit(value, ty),
        );
        let value = bytes.steps.copy(&mut self.sema.b, value);
        self.store_part(&mut bytes, value, (0, self.byte_order(), 0));
        bytes.steps.finish(&mut self.sema.b)
    }

    fn store_part(
        &mut self,
        bytes: &mut Bytes,
        value: ExprId,
        (start, order, stride): (u32, MatrixOrder, u32),
    ) {
        let value = match self.sema.b.unit.types.is_reference(self.sema.b.ty(value)) {
            true => self.sema.b.convert(value, TypeId::of(Scalar::U64)),
            false => value,
        };
        let (ty, span) = (self.sema.b.ty(value), bytes.span);
        let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) else {
            for ((offset, order, stride), index) in
                self.parts_in_bytes(ty, order, stride).into_iter().zip(0..)
            {
                let part = self.sema.b.part(value, index, span);
                self.store_part(bytes, part, (start + offset, order, stride));
            }
            return;
        };
        if scalar.bits() == 64 {
            let halves = self.call_rows("bits.split", &[value], span);
            let halves = bytes.steps.copy(&mut self.sema.b, halves);
            return self.store_part(bytes, halves, (start, order, 0));
        }
        let bits = if scalar.is_float() {
            self.call_rows(
                if scalar == Scalar::F16 {
                    "asuint16"
                } else {
                    "asuint"
                },
                &[value],
                span,
            )
        } else {
            value
        };
        let bits = self
            .sema
            .b
            .convert(bits, TypeId::of(Scalar::integer(scalar.bits(), false)));
        if scalar.bits() == 32 {
            let word = self.word(bytes, start);
            return bytes.steps.assign(&mut self.sema.b, word, bits);
        }
        // Another thread may own the word's other half, so this one is changed atomically.
        let ((word, shift), ones, bits) = (
            self.half_word(bytes, start),
            self.sema.b.uint(0xffff, span),
            self.sema.b.convert(bits, TypeId::UINT),
        );
        let [mask, bits] =
            [ones, bits].map(|half| self.sema.b.binary(BinaryOp::ShiftLeft, half, shift, span));
        for (atomic, operand) in [
            (
                Atomic::And,
                self.with_constant(BinaryOp::Xor, mask, u32::MAX),
            ),
            (Atomic::Or, bits),
        ] {
            let changed = self.atomic(atomic, word, &[operand], span);
            changed
                .into_iter()
                .for_each(|changed| bytes.steps.push(changed));
        }
    }

    pub(super) fn interlocked_bytes(
        &mut self,
        buffer: ExprId,
        address: ExprId,
        atomic: Atomic,
        is_float: bool,
        rest: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (values, original) = atomic.operands(rest)?;
        let atomic = match (
            atomic,
            self.sema.b.ty(values[0]) == TypeId::INT
                && self
                    .sema
                    .literal_value(values[0])
                    .is_none_or(|value| value.to_int() < 0),
        ) {
            (Atomic::Min, true) => Atomic::SignedMin,
            (Atomic::Max, true) => Atomic::SignedMax,
            _ => atomic,
        };
        let values: Values = values
            .iter()
            .map(|&value| {
                if !is_float {
                    return value;
                }
                let value = self.sema.implicit(value, TypeId::FLOAT);
                self.call_rows("asuint", &[value], span)
            })
            .collect();
        let address = self.sema.implicit(address, TypeId::UINT);
        let index = self.with_constant(BinaryOp::ShiftRight, address, 2);
        let word = self.element(buffer, index, span);
        let old = self.atomic(atomic, word, &values, span)?;
        let old = if is_float {
            self.call_rows("asfloat", &[old], span)
        } else {
            old
        };
        Some(self.give_original(original, old))
    }
}
