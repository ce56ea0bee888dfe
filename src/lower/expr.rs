//! The values of expressions, and the operators.

use smallvec::SmallVec;

use super::{Ids, Lowering, Operands, place::Base};
use crate::{
    codes::{BuiltIn, Op},
    ir::Id,
    tree::{
        BinaryOp, ExprFlags, ExprId, ExprKind, Number, Scalar, Shape, Swizzle, Type, TypeId,
        UnaryOp,
    },
};

/// A value, and its type in the tree.
#[derive(Clone, Copy)]
pub struct Typed(pub Id, pub TypeId);

impl Lowering<'_> {
    pub(super) fn typed(&mut self, expr: ExprId) -> Typed {
        Typed(self.value(expr), self.unit[expr].ty)
    }

    /// The id of a void expression means nothing.
    pub(super) fn value(&mut self, expr: ExprId) -> Id {
        let node = self.unit[expr];
        // A length that no constant needs is clearer to a driver as an instruction.
        if node.flags.contains(ExprFlags::SPECIALISED)
            && !self.body.specialising
            && !matches!(node.kind, ExprKind::Length(_))
        {
            return self.specialised(expr);
        }
        match node.kind {
            ExprKind::Error => self.module.uint(0),
            ExprKind::Constant(scalars) => self.constant(node.ty, scalars),
            ExprKind::String(text) => self.text(Op::String, text),
            ExprKind::Function(function) => self.function_id(function),
            ExprKind::Variable(_)
            | ExprKind::Member { .. }
            | ExprKind::Index { .. }
            | ExprKind::Swizzle { .. }
            | ExprKind::Deref(_)
            | ExprKind::Counter(_)
            | ExprKind::Texel { .. } => self.read(expr),
            ExprKind::Length(base) => self.length(expr, base),
            ExprKind::Unary(op, operand) => self.unary(expr, op, operand),
            ExprKind::Binary(..) => self.chain(expr),
            ExprKind::Assign { op, target, value } => self.assign(expr, op, target, value),
            ExprKind::Select {
                condition,
                then,
                otherwise,
                eager,
            } => self.conditional(expr, condition, [then, otherwise], eager),
            ExprKind::Convert(operand) if node.ty == TypeId::VOID => {
                self.effects(operand);
                self.module.uint(0)
            }
            ExprKind::Convert(operand) => {
                let operand = self.typed(operand);
                self.at(expr);
                self.convert(operand, node.ty)
            }
            ExprKind::Construct(arguments) => self.construct(expr, &self.unit[arguments]),
            ExprKind::Call {
                function,
                arguments,
            } => self.call(expr, function, &self.unit[arguments]),
            ExprKind::Builtin {
                row,
                instance,
                arguments,
            } => self.builtin(expr, row, instance, &self.unit[arguments]),
        }
    }

    fn read(&mut self, expr: ExprId) -> Id {
        if self.is_place(expr) {
            let place = self.place(expr);
            self.at(expr);
            return self.load(&place);
        }
        let kind = self.unit[expr].kind;
        let Some(base) = self.unit.base(expr) else {
            return if let ExprKind::Variable(variable) = kind {
                self.slot(variable).id()
            } else {
                self.module.uint(0)
            };
        };
        let whole = self.typed(base);
        let index = match kind {
            ExprKind::Member { index, .. } => index,
            ExprKind::Swizzle { swizzle, .. } => {
                self.at(expr);
                return self.swizzle(whole.0, whole.1, swizzle);
            }
            ExprKind::Index { index, .. } if let Some(index) = self.unit.integer(index) => {
                index as u32
            }
            ExprKind::Index { index, .. }
                if self.module[self.module.type_of(whole.0)].op == Op::TypeVector
                    && whole
                        .1
                        .shape()
                        .is_none_or(|shape| !matches!(shape, Shape::Matrix { columns: 1, .. })) =>
            {
                let (index, ty) = (self.value(index), self.ty(self.unit[expr].ty));
                self.at(expr);
                return self.op(Op::VectorExtractDynamic, ty, &[whole.0, index]);
            }
            _ => 0,
        };
        self.at(expr);
        self.part(whole, index).0
    }

    /// A member, element, column or component, as the tree counts them.
    pub(super) fn part(&mut self, Typed(whole, ty): Typed, index: u32) -> Typed {
        let is_whole = matches!(
            ty.shape(),
            Some(Shape::Scalar | Shape::Vector(1) | Shape::Matrix { columns: 1, .. })
        );
        Typed(
            if is_whole {
                whole
            } else {
                self.extract(whole, index)
            },
            self.unit.types.part(ty, index),
        )
    }

    /// A matrix's components count column by column.
    pub(super) fn component(&mut self, whole: Typed, index: u32) -> Id {
        let Some(Shape::Matrix { rows, .. }) = whole.1.shape() else {
            return self.part(whole, index).0;
        };
        let column = self.part(whole, index / u32::from(rows));
        self.part(column, index % u32::from(rows)).0
    }

    pub(super) fn swizzle(&mut self, value: Id, ty: TypeId, swizzle: Swizzle) -> Id {
        let components = swizzle.components();
        let result = self.ty(TypeId::vector(
            self.unit.types.component(ty).unwrap_or(Scalar::F32),
            components.len() as u8,
        ));
        let source = self.module.type_of(value);
        if source == result && components.iter().copied().eq(0..components.len() as u8) {
            return value;
        }
        if components.len() > 1 && self.module[source].op == Op::TypeVector {
            let operands: Operands = [value.into(); 2]
                .into_iter()
                .chain(components.iter().map(|&at| u32::from(at).into()))
                .collect();
            return self.emit(Op::VectorShuffle, result, &operands);
        }
        let parts: Ids = components
            .iter()
            .map(|&at| self.component(Typed(value, ty), at.into()))
            .collect();
        if let [only] = parts[..] {
            only
        } else {
            self.compose(result, &parts)
        }
    }

    fn length(&mut self, expr: ExprId, base: ExprId) -> Id {
        let counted = TypeId::of(Scalar::integer(
            self.unit[expr].ty.scalar().map_or(32, Scalar::bits),
            false,
        ));
        let uint = self.ty(counted);
        let length = match (
            self.unit[base].kind,
            self.unit.types.parametric(self.unit[base].ty),
        ) {
            (_, Some(definition)) => {
                let op = if definition.op == Op::TypeCooperativeMatrixNV {
                    Op::CooperativeMatrixLengthNV
                } else {
                    Op::CooperativeMatrixLengthKHR
                };
                let ty = self.ty(self.unit[base].ty);
                self.op(op, uint, &[ty])
            }
            (ExprKind::Member { base: block, index }, _) => {
                let block = self.place(block);
                let pointer = self.pointer(&block);
                self.at(expr);
                self.emit(Op::ArrayLength, uint, &[pointer.into(), index.into()])
            }
            _ => self.module.uint(0),
        };
        self.convert(Typed(length, counted), self.unit[expr].ty)
    }

    /// Applies an operation to each column if `ty` is a matrix. `operation` gets the type of what it must give.
    pub(super) fn by_column(
        &mut self,
        ty: TypeId,
        operands: &[Typed],
        mut operation: impl FnMut(&mut Self, TypeId, &[Typed]) -> Id,
    ) -> Id {
        let Some(Shape::Matrix { columns, .. }) = ty.shape().map(Shape::machine) else {
            return operation(self, ty, operands);
        };
        let parts: Ids = (0..columns.into())
            .map(|index| {
                let columns: SmallVec<[Typed; 3]> = operands
                    .iter()
                    .map(|&operand| {
                        if operand.1.is_matrix() {
                            self.part(operand, index)
                        } else {
                            operand
                        }
                    })
                    .collect();
                operation(self, self.unit.types.part(ty, index), &columns)
            })
            .collect();
        let ty = self.ty(ty);
        self.compose(ty, &parts)
    }

    fn unary(&mut self, expr: ExprId, op: UnaryOp, operand: ExprId) -> Id {
        let ty = self.unit[operand].ty;
        let scalar = self.unit.types.component(ty).unwrap_or(Scalar::I32);
        if !op.writes() {
            let operand = self.typed(operand);
            self.at(expr);
            return self.by_column(ty, &[operand], |this, ty, operands| {
                let ty = this.ty(ty);
                this.op(op.opcode(scalar), ty, &[operands[0].0])
            });
        }
        let place = self.place(operand);
        self.at(expr);
        let (old, one) = (self.load(&place), self.number(scalar, Number::Int(1)));
        let step = if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
            BinaryOp::Add
        } else {
            BinaryOp::Subtract
        };
        let new = self.binary(step, Typed(old, ty), Typed(one, TypeId::of(scalar)), ty);
        self.store(&place, new);
        if matches!(op, UnaryOp::PreIncrement | UnaryOp::PreDecrement) {
            new
        } else {
            old
        }
    }

    /// A binary operator, and all those down its left side.
    fn chain(&mut self, expr: ExprId) -> Id {
        let (mut spine, mut first) = (SmallVec::<[_; 8]>::new(), expr);
        while let ExprKind::Binary(op, left, right) = self.unit[first].kind
            && (self.body.specialising || !self.unit.is_specialised(first))
        {
            spine.push((first, op, right));
            first = left;
        }
        let mut left = self.typed(first);
        for (expr, op, right) in spine.into_iter().rev() {
            let value = match op {
                BinaryOp::Comma => self.value(right),
                BinaryOp::LogicalAnd | BinaryOp::LogicalOr if !self.is_harmless(right, 3) => {
                    let ty = self.module.bool_type();
                    self.choose(left.0, Some(ty), |this, side| {
                        if side == (op == BinaryOp::LogicalAnd) {
                            this.value(right)
                        } else {
                            left.0
                        }
                    })
                }
                _ => {
                    let right = self.typed(right);
                    self.at(expr);
                    self.binary(op, left, right, self.unit[expr].ty)
                }
            };
            left = Typed(value, self.unit[expr].ty);
        }
        left.0
    }

    /// Whether it is cheap, and safe to compute where the source would not have.
    fn is_harmless(&self, expr: ExprId, depth: u8) -> bool {
        let unit = self.unit;
        let is_volatile = |variable: crate::tree::VariableId| {
            unit[variable].qualifiers.builtin == Some(BuiltIn::HelperInvocation)
        };
        unit.is_constant(expr)
            || depth > 0
                && match unit[expr].kind {
                    ExprKind::Variable(variable) => !is_volatile(variable),
                    ExprKind::Swizzle { base, .. } | ExprKind::Member { base, .. } => {
                        self.is_harmless(base, depth)
                    }
                    ExprKind::Unary(op, operand) => {
                        !op.writes() && self.is_harmless(operand, depth - 1)
                    }
                    ExprKind::Binary(op, left, right) => {
                        op.is_comparison()
                            && self.is_harmless(left, depth - 1)
                            && self.is_harmless(right, depth - 1)
                    }
                    _ => false,
                }
    }

    fn binary(&mut self, op: BinaryOp, left: Typed, right: Typed, ty: TypeId) -> Id {
        let Some(scalar) = self
            .unit
            .types
            .component(left.1)
            .filter(|_| !ty.is_scalar() || left.1.is_scalar() || !op.is_comparison())
        else {
            return if op.is_comparison() {
                self.compare_whole(op, left, right)
            } else {
                self.offset_reference(op, left, right, ty)
            };
        };
        if op == BinaryOp::MatrixProduct {
            return self.matrix_product(left, right, ty);
        }
        if op == BinaryOp::Multiply
            && left.1.is_scalar() != right.1.is_scalar()
            && !self.body.specialising
        {
            let (result, [whole, factor]) = (
                self.ty(ty),
                if left.1.is_scalar() {
                    [right.0, left.0]
                } else {
                    [left.0, right.0]
                },
            );
            match self.module[result].op {
                Op::TypeVector | Op::TypeVectorIdEXT if scalar.is_float() => {
                    return self.op(Op::VectorTimesScalar, result, &[whole, factor]);
                }
                Op::TypeMatrix | Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                    return self.op(Op::MatrixTimesScalar, result, &[whole, factor]);
                }
                _ => {}
            }
        }
        self.by_column(ty, &[left, right], |this, ty, operands| {
            let widened: Ids = operands
                .iter()
                .map(|&Typed(value, held)| {
                    match held
                        .scalar()
                        .filter(|_| held.is_scalar() && !ty.is_scalar())
                    {
                        Some(scalar) => {
                            let wide = this.shaped_type(ty, scalar);
                            this.splat(value, wide)
                        }
                        None => value,
                    }
                })
                .collect();
            let ty = this.ty(ty);
            this.op(op.opcode(scalar), ty, &widened)
        })
    }

    /// `==` or `!=` on whole composites.
    fn compare_whole(&mut self, op: BinaryOp, left: Typed, right: Typed) -> Id {
        let (boolean, is_equal) = (self.module.bool_type(), op == BinaryOp::Equal);
        if let Some(scalar) = self.unit.types.component(left.1).filter(|_| {
            left.1
                .shape()
                .is_none_or(|shape| !shape.machine().is_matrix())
        }) {
            let ty = self.shaped_type(left.1, Scalar::Bool);
            let each = self.op(op.opcode(scalar), ty, &[left.0, right.0]);
            return self.reduce(if is_equal { Op::All } else { Op::Any }, each);
        }
        if matches!(self.unit.types.get(left.1), Type::Reference(_)) {
            let address = TypeId::of(Scalar::U64);
            let [left, right] =
                [left, right].map(|side| Typed(self.convert(side, address), address));
            return self.compare_whole(op, left, right);
        }
        let mut result = None;
        for index in 0..self.listed_count(left.1) {
            let [left, right] = [left, right].map(|side| self.part(side, index));
            let next = self.compare_whole(op, left, right);
            result = Some(result.map_or(next, |so_far| {
                self.op(
                    if is_equal {
                        Op::LogicalAnd
                    } else {
                        Op::LogicalOr
                    },
                    boolean,
                    &[so_far, next],
                )
            }));
        }
        result.unwrap_or_else(|| self.module.bool(is_equal))
    }

    /// `OpAll` or `OpAny`, of a scalar or an array of vectors too.
    pub(super) fn reduce(&mut self, op: Op, booleans: Id) -> Id {
        let (boolean, ty) = (self.module.bool_type(), self.module.type_of(booleans));
        if self.module[ty].op != Op::TypeArray {
            return if ty == boolean {
                booleans
            } else {
                self.op(op, boolean, &[booleans])
            };
        }
        let columns: Ids = (0..self.module.part_count(ty).unwrap_or(0))
            .map(|index| {
                let column = self.extract(booleans, index);
                self.reduce(op, column)
            })
            .collect();
        let ty = self.module.vector_type(boolean, columns.len() as u32);
        let joined = self.compose(ty, &columns);
        self.op(op, boolean, &[joined])
    }

    fn offset_reference(&mut self, op: BinaryOp, reference: Typed, bytes: Typed, ty: TypeId) -> Id {
        let address = TypeId::of(Scalar::U64);
        let [start, bytes] =
            [reference, bytes].map(|side| Typed(self.convert(side, address), address));
        let moved = self.binary(op, start, bytes, address);
        self.convert(Typed(moved, address), ty)
    }

    fn matrix_product(&mut self, left: Typed, right: Typed, ty: TypeId) -> Id {
        let [a, b] = [left, right].map(|side| self.module[self.module.type_of(side.0)].op);
        let is_plain = |side: Typed| side.1.shape().is_some_and(|shape| shape == shape.machine());
        let op = match (a, b) {
            _ if !is_plain(left) || !is_plain(right) => None,
            (Op::TypeMatrix, Op::TypeMatrix) => Some(Op::MatrixTimesMatrix),
            (Op::TypeMatrix, _) => Some(Op::MatrixTimesVector),
            (_, Op::TypeMatrix) => Some(Op::VectorTimesMatrix),
            _ => None,
        };
        if let Some(op) = op {
            let ty = self.ty(ty);
            return self.op(op, ty, &[left.0, right.0]);
        }
        // SPIR-V has no matrices of integers, nor any with a side of 1.
        let count = |ty: TypeId| ty.shape().map_or(1, |shape| u32::from(shape.components()));
        let rows = if let Some(Shape::Matrix { rows, .. }) = left.1.shape() {
            rows.into()
        } else {
            1
        };
        let (inner, scalar) = (
            count(left.1) / rows,
            TypeId::of(ty.scalar().unwrap_or(Scalar::F32)),
        );
        let entries: SmallVec<[Id; 16]> = (0..count(ty))
            .map(|at| {
                let pairs =
                    (0..inner).map(|step| (step * rows + at % rows, at / rows * inner + step));
                self.sum_of_products(left, right, pairs, scalar)
            })
            .collect();
        self.assemble(ty, &entries)
    }

    pub(super) fn sum_of_products(
        &mut self,
        left: Typed,
        right: Typed,
        pairs: impl Iterator<Item = (u32, u32)>,
        scalar: TypeId,
    ) -> Id {
        let mut sum = None;
        for (a, b) in pairs {
            let (a, b) = (
                Typed(self.component(left, a), scalar),
                Typed(self.component(right, b), scalar),
            );
            let product = Typed(self.binary(BinaryOp::Multiply, a, b, scalar), scalar);
            sum = Some(sum.map_or(product, |sum| {
                Typed(self.binary(BinaryOp::Add, sum, product, scalar), scalar)
            }));
        }
        sum.map_or(left.0, |sum| sum.0)
    }

    /// An expression whose value is not wanted.
    pub(super) fn effects(&mut self, expr: ExprId) {
        let unit = self.unit;
        // A copy between two places of one layout needs no converting, there and back, unless that makes each `true` 1.
        if let ExprKind::Assign {
            op: None,
            target,
            value,
        } = unit[expr].kind
            && unit[value].ty.numeric().is_none()
            && !unit.types.contains(unit[value].ty, |ty| {
                matches!(ty, Type::Numeric(Scalar::Bool, _))
            })
            && self.is_place(value)
        {
            let (from, to) = (self.place(value), self.place(target));
            self.at(expr);
            if let (Base::Pointer(_), Base::Pointer(_)) = (from.base, to.base) {
                let stored = self.load_stored(&from);
                let stored = self.change_layout(stored, from.ty, from.layout, to.layout);
                return self.store_stored(&to, stored);
            }
            let value = self.load(&from);
            return self.store(&to, value);
        }
        self.value(expr);
    }

    fn assign(&mut self, expr: ExprId, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> Id {
        let (place, mut value) = (self.place(target), self.typed(value));
        let ty = self.unit[target].ty;
        self.at(expr);
        if let Some(op) = op {
            let scalar = value.1.scalar().filter(|_| !op.is_shift());
            let working = scalar
                .zip(ty.shape())
                .map_or(ty, |(scalar, shape)| TypeId::new(scalar, shape));
            let old = Typed(self.load(&place), ty);
            let old = Typed(self.convert(old, working), working);
            let new = Typed(self.binary(op, old, value, working), working);
            value.0 = self.convert(new, ty);
        }
        let value = self.oriented(target, value.0);
        self.store(&place, value);
        value
    }

    /// Negates the `y` of a position, if the options ask for it. What is written a part at a time is not seen.
    fn oriented(&mut self, target: ExprId, value: Id) -> Id {
        let is_position = self
            .unit
            .qualifiers(target)
            .is_some_and(|it| it.builtin == Some(BuiltIn::Position));
        if !self.options.invert_y
            || !is_position
            || self.unit[target].ty.shape() != Some(Shape::Vector(4))
        {
            return value;
        }
        let y = self.extract(value, 1);
        let negated = self.op(Op::FNegate, self.module.type_of(y), &[y]);
        self.emit(
            Op::CompositeInsert,
            self.module.type_of(value),
            &[negated.into(), value.into(), 1.into()],
        )
    }

    fn conditional(
        &mut self,
        expr: ExprId,
        condition: ExprId,
        sides: [ExprId; 2],
        eager: bool,
    ) -> Id {
        let (ty, condition) = (self.unit[expr].ty, self.typed(condition));
        let is_simple = ty.shape().is_some_and(|shape| !shape.is_matrix())
            && sides.iter().all(|&side| self.is_harmless(side, 2));
        if ty != TypeId::VOID && (eager || is_simple) {
            let [then, otherwise] = sides.map(|side| self.typed(side));
            self.at(expr);
            return match ty.numeric() {
                Some(_) => self.by_column(ty, &[condition, then, otherwise], |this, _, parts| {
                    this.select(parts[0].0, parts[1].0, parts[2].0)
                }),
                None => self.select(condition.0, then.0, otherwise.0),
            };
        }
        self.module.needs_legalisation |= self.unit.types.contains_resource(ty);
        let ty = (ty != TypeId::VOID).then(|| self.ty(ty));
        self.choose(condition.0, ty, |this, side| {
            this.value(sides[usize::from(!side)])
        })
    }

    /// `OpSelect`, for every version and type.
    pub(super) fn select(&mut self, mut condition: Id, then: Id, otherwise: Id) -> Id {
        let ty = self.module.type_of(then);
        match (self.module[ty].op, self.module.part_count(ty)) {
            (Op::TypeVector, Some(size)) if !self.module.target.has_spirv(4) => {
                let boolean = self.module.bool_type();
                let booleans = self.module.vector_type(boolean, size);
                condition = self.splat(condition, booleans);
            }
            (
                Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT,
                _,
            ) => {}
            _ => {
                return self.choose(
                    condition,
                    Some(ty),
                    |_, side| if side { then } else { otherwise },
                );
            }
        }
        self.op(Op::Select, ty, &[condition, then, otherwise])
    }
}
