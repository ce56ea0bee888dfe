//! The methods of structured and byte-address buffers.

use super::{
    Atomic, Call, Intrinsics,
    methods::{Method, Outcome, Refusal},
};
use crate::{
    hlsl::{
        sema::Steps,
        types::{Access, Argument, BufferKind},
    },
    source::Span,
    tree::{
        BinaryOp, ExprId, ExprKind, MatrixOrder, Scalar, Type, TypeId,
        layout::{Layout, Measurer},
    },
};

impl BufferKind {
    pub(super) fn has(self, method: Method) -> bool {
        use BufferKind::{Append, Bytes, Consume, Structured};
        matches!(
            (self, method),
            (_, Method::GetDimensions)
                | (Structured(_), Method::Load(1))
                | (Bytes(_), Method::Load(_))
                | (Structured(Access::Write), Method::Count(_))
                | (Append, Method::Append)
                | (Consume, Method::Consume)
                | (
                    Bytes(Access::Write),
                    Method::Store(_) | Method::Interlocked(_) | Method::InterlockedFloat(_)
                )
        )
    }
}

impl Intrinsics<'_, '_> {
    pub(super) fn buffer_method(
        &mut self,
        buffer: ExprId,
        kind: BufferKind,
        element: TypeId,
        method: Method,
        call: &Call,
    ) -> Outcome {
        use BufferKind::{Append, Bytes, Consume, Structured};
        let span = call.span;
        let built = match (kind, method, call.arguments) {
            (_, Method::GetDimensions, targets) => {
                self.buffer_dimensions(buffer, kind, element, targets, span)
            }
            (Structured(_), Method::Load(1), &[index]) => Some(self.element(buffer, index, span)),
            (Structured(Access::Write), Method::Count(step), []) => {
                Some(self.count(buffer, step, span))
            }
            (Append, Method::Append, &[value]) => {
                let (mut steps, value) = (Steps::default(), self.sema.implicit(value, element));
                let target = self.counted_element(buffer, 1, &mut steps, span);
                steps.assign(&mut self.sema.b, target, value);
                Some(steps.finish(&mut self.sema.b))
            }
            (Consume, Method::Consume, []) => {
                let mut steps = Steps::default();
                let value = self.counted_element(buffer, -1, &mut steps, span);
                Some(steps.then(&mut self.sema.b, value))
            }
            (Bytes(_), Method::Load(words), &[address]) => self
                .transferred_type(TypeId::vector(Scalar::U32, words))
                .map(|ty| self.load_bytes(buffer, address, ty, span)),
            (Bytes(Access::Write), Method::Store(words), &[address, value]) => {
                let value = self.sema.plain(value);
                let implied = if words == 1 {
                    self.sema.b.ty(value)
                } else {
                    TypeId::vector(Scalar::U32, words)
                };
                self.transferred_type(implied)
                    .map(|ty| self.store_bytes(buffer, address, value, ty, span))
            }
            (
                Bytes(Access::Write),
                Method::Interlocked(atomic) | Method::InterlockedFloat(atomic),
                &[address, ref rest @ ..],
            ) => self.interlocked_bytes(
                buffer,
                address,
                atomic,
                matches!(method, Method::InterlockedFloat(_)),
                rest,
                span,
            ),
            (Structured(_) | Bytes(_), Method::Load(_), [address, _]) => {
                let plain = Call {
                    arguments: std::slice::from_ref(address),
                    ..*call
                };
                let loaded = self.buffer_method(buffer, kind, element, method, &plain)?;
                let message = "in Vulkan, a load from a buffer has no status";
                Some(
                    self.sema
                        .b
                        .unsupported(span, message, self.sema.b.ty(loaded)),
                )
            }
            _ if kind.has(method) => None,
            _ => return Err(Refusal::NoSuchMethod),
        };
        built.ok_or(Refusal::WrongArguments)
    }

    pub(super) fn element(&mut self, buffer: ExprId, index: ExprId, span: Span) -> ExprId {
        let (data, index) = (
            self.sema.buffer_data(buffer),
            self.sema.integer_index(index),
        );
        self.sema.b.index(data, index, span)
    }

    /// Steps the counter, and gives the lower of its two values.
    fn count(&mut self, buffer: ExprId, step: i32, span: Span) -> ExprId {
        let Type::Buffer(crate::tree::Buffer {
            counter: Some(block),
            ..
        }) = self.sema.b.unit.types.get(self.sema.b.ty(buffer))
        else {
            return self.sema.b.poison(span);
        };
        let ty = self.sema.b.unit.types.intern(Type::Struct(block));
        let block = self.sema.b.node(ExprKind::Counter(buffer), ty, span);
        let (atomic, change) = if step < 0 && self.sema.conventions.counter_is_signed {
            (Atomic::Subtract, 1)
        } else {
            (Atomic::Add, step)
        };
        let (counter, change) = (
            self.sema.b.member(block, 0, span),
            self.sema.b.int(change, span),
        );
        let old = self
            .atomic(atomic, counter, &[change], span)
            .unwrap_or(counter);
        let old = self.sema.b.convert(old, TypeId::UINT);
        if step > 0 {
            old
        } else {
            self.offset(old, u32::MAX)
        }
    }

    fn counted_element(
        &mut self,
        buffer: ExprId,
        step: i32,
        steps: &mut Steps,
        span: Span,
    ) -> ExprId {
        let buffer = steps.hold(&mut self.sema.b, buffer);
        let index = self.count(buffer, step, span);
        self.element(buffer, index, span)
    }

    fn buffer_dimensions(
        &mut self,
        buffer: ExprId,
        kind: BufferKind,
        element: TypeId,
        targets: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (data, mut steps) = (self.sema.buffer_data(buffer), Steps::default());
        for &target in targets {
            self.sema.restrict(|it| {
                it.integer(target, "a buffer's dimension");
                it.components(target, 1, "a dimension");
            });
        }
        let length = self.sema.b.node(ExprKind::Length(data), TypeId::UINT, span);
        match (kind, targets) {
            (BufferKind::Bytes(_), &[size]) => {
                let bytes = self.with_constant(BinaryOp::Multiply, length, 4);
                steps.push(self.give(size, bytes));
            }
            (
                BufferKind::Structured(_) | BufferKind::Append | BufferKind::Consume,
                &[count, stride],
            ) => {
                let layout = Layout {
                    packing: self.sema.dialect.packing(true),
                    order: self
                        .sema
                        .b
                        .unit
                        .qualifiers(data)?
                        .matrix_order
                        .unwrap_or(MatrixOrder::Row),
                };
                let bytes = self.sema.b.uint(
                    Measurer::new(&self.sema.b.unit.types).array_stride(element, layout) as u32,
                    span,
                );
                steps.push(self.give(count, length));
                steps.push(self.give(stride, bytes));
            }
            _ => return None,
        }
        Some(steps.finish(&mut self.sema.b))
    }

    pub(super) fn with_constant(&mut self, op: BinaryOp, value: ExprId, constant: u32) -> ExprId {
        let span = self.sema.b.span(value);
        let constant = self.sema.b.uint(constant, span);
        self.sema.b.binary(op, value, constant, span)
    }

    pub(super) fn offset(&mut self, value: ExprId, by: u32) -> ExprId {
        if by == 0 {
            value
        } else {
            self.with_constant(BinaryOp::Add, value, by)
        }
    }

    /// The type between a call's `<` and `>`, or else `implied`.
    pub(super) fn stated_type(&mut self, implied: TypeId) -> Option<TypeId> {
        match self.template_arguments.as_deref() {
            None => Some(implied),
            Some([Argument::Type(typed), ..]) => Some(typed.ty),
            Some(_) => None,
        }
    }
}
