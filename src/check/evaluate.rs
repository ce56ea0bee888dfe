//! The value of a node whose operands are constants, or specialisation constants at their defaults.

use smallvec::SmallVec;

use super::Builder;
use crate::{
    builtins::{InstructionSet, Pattern, Special, Step},
    codes::{Glsl450, Op},
    scalar::fold::{self, Constant, Scalars},
    source::{List, limits},
    tree::{BinaryOp, Bits, ExprId, ExprKind, Instance, Number, RowId, Scalar, Shape, TypeId},
};

/// A value on the stack of a recipe.
#[derive(Clone)]
struct Held {
    ty: TypeId,
    bits: Scalars,
}

impl Builder<'_> {
    #[inline(never)]
    pub(super) fn evaluate(&mut self, kind: ExprKind, ty: TypeId) -> Option<List<Bits>> {
        let scalars = match kind {
            ExprKind::Member { base, index } => return self.constant_part(base, index),
            ExprKind::Index { base, index } => {
                return self.constant_part(base, self.default_integer(index)?.try_into().ok()?);
            }
            ExprKind::Select {
                condition,
                then,
                otherwise,
                ..
            } if self.ty(condition).is_scalar() => {
                return self.value(if self.operand(condition)?.bits[0].0 != 0 {
                    then
                } else {
                    otherwise
                });
            }
            ExprKind::Select {
                condition,
                then,
                otherwise,
                ..
            } => self.fold(Op::Select, &[condition, then, otherwise], ty)?,
            ExprKind::Swizzle { base, swizzle } => {
                let bits = self.operand(base)?.bits;
                swizzle
                    .components()
                    .iter()
                    .map(|&at| bits.get(usize::from(at)).copied())
                    .collect::<Option<_>>()?
            }
            ExprKind::Unary(op, operand) if !op.writes() => {
                self.fold(op.opcode(self.unit.types.component(ty)?), &[operand], ty)?
            }
            ExprKind::Binary(op, left, right) => self.evaluate_binary(op, left, right, ty)?,
            ExprKind::Convert(operand) => {
                converted(self.operand(operand)?, self.unit.types.component(ty)?)
            }
            ExprKind::Construct(arguments) => self.evaluate_constructor(arguments, ty)?,
            ExprKind::Builtin {
                row,
                instance,
                arguments,
            } => self.evaluate_recipe(row, instance, arguments)?,
            _ => return None,
        };
        Some(self.unit.constants.add(scalars))
    }

    /// Whether `OpSpecConstantOp` or `OpSpecConstantComposite` can compute the node in a shader.
    pub(super) fn can_specialise(&self, kind: ExprKind, ty: TypeId) -> bool {
        let is_float = |ty: TypeId| ty.scalar().is_some_and(Scalar::is_float);
        let is_integral =
            |ty: TypeId| ty.scalar().is_some_and(|scalar| !scalar.is_float()) && !ty.is_matrix();
        match kind {
            ExprKind::Member { .. } | ExprKind::Swizzle { .. } => true,
            ExprKind::Index { index, .. } => self.unit.constant(index).is_some(),
            ExprKind::Unary(op, _) => !op.writes() && is_integral(ty),
            ExprKind::Binary(op, left, _) => {
                op != BinaryOp::Comma
                    && is_integral(self.ty(left))
                    && (self.ty(left).is_scalar() || !ty.is_scalar())
            }
            ExprKind::Select { .. } => ty.numeric().is_some() && !ty.is_matrix(),
            ExprKind::Convert(from) => {
                is_integral(ty) && is_integral(self.ty(from))
                    || is_float(ty) && is_float(self.ty(from)) && !ty.is_matrix()
            }
            ExprKind::Construct(_) => !self.unit.types.contains_resource(ty),
            _ => false,
        }
    }

    fn scalar_count(&self, ty: TypeId) -> Option<usize> {
        self.unit
            .types
            .scalar_count(ty, limits::FLATTENED_SCALARS)
            .map(|count| count as usize)
    }

    fn constant_part(&self, base: ExprId, index: u32) -> Option<List<Bits>> {
        let (ty, whole) = (self.ty(base), self.value(base)?);
        let size = self.scalar_count(self.unit.types.part(ty, index))?;
        let start = match self.unit.types.as_struct(ty) {
            Some(definition) => definition.members[..index as usize]
                .iter()
                .map(|member| self.scalar_count(member.ty))
                .sum::<Option<_>>()?,
            None => size.checked_mul(index as usize)?,
        };
        (start + size <= whole.len()).then(|| whole.slice(start, size))
    }

    fn operand(&self, expr: ExprId) -> Option<Constant<'_>> {
        self.typed_operand(self.ty(expr), &self.unit[self.value(expr)?])
    }

    fn typed_operand<'b>(&self, ty: TypeId, bits: &'b [Bits]) -> Option<Constant<'b>> {
        let vector = Constant::vector(self.unit.types.component(ty)?, bits);
        Some(match ty.shape() {
            Some(Shape::Matrix { rows, .. }) => Constant {
                rows: rows.into(),
                ..vector
            },
            _ => vector,
        })
    }

    fn fold(&self, op: Op, operands: &[ExprId], ty: TypeId) -> Option<Scalars> {
        let operands: SmallVec<[_; 3]> = operands
            .iter()
            .map(|&operand| self.operand(operand))
            .collect::<Option<_>>()?;
        fold::core(op, &operands, self.unit.types.component(ty)?)
    }

    fn evaluate_binary(
        &self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        ty: TypeId,
    ) -> Option<Scalars> {
        let opcode = match op {
            BinaryOp::Comma => return None,
            BinaryOp::Equal | BinaryOp::NotEqual if ty.is_scalar() => {
                let (mut a, mut b) = (
                    &self.unit[self.value(left)?],
                    &self.unit[self.value(right)?],
                );
                let equal = self.constants_equal(self.ty(left), &mut a, &mut b);
                return Some([Bits((equal == (op == BinaryOp::Equal)).into())][..].into());
            }
            BinaryOp::MatrixProduct if self.ty(left).is_matrix() => Op::MatrixTimesMatrix,
            BinaryOp::MatrixProduct => Op::VectorTimesMatrix,
            _ => op.opcode(self.unit.types.component(self.ty(left))?),
        };
        self.fold(opcode, &[left, right], ty)
    }

    /// Takes a value of the type off the front of each list. Floats are equal by value, not by
    /// bits.
    fn constants_equal(&self, ty: TypeId, a: &mut &[Bits], b: &mut &[Bits]) -> bool {
        match ty.scalar().filter(|_| ty.is_scalar()) {
            Some(scalar) => {
                a.split_off_first().map(|&a| scalar.decode(a))
                    == b.split_off_first().map(|&b| scalar.decode(b))
            }
            None => (0..self.unit.types.part_count(ty).unwrap_or(0))
                .all(|index| self.constants_equal(self.unit.types.part(ty, index), a, b)),
        }
    }

    fn evaluate_constructor(&self, arguments: List<ExprId>, ty: TypeId) -> Option<Scalars> {
        let (arguments, count) = (&self.unit[arguments], self.scalar_count(ty)?);
        if let (&[only], Some(scalar)) = (arguments, self.unit.types.component(ty)) {
            let given = self.operand(only)?;
            let (zero, one) = (Bits(0), scalar.encode(Number::Int(1)));
            let entries = |rows: u8| {
                (0..count).map(move |at| (at / usize::from(rows), at % usize::from(rows)))
            };
            match (ty.shape(), self.ty(only).shape()) {
                (Some(Shape::Matrix { rows, .. }), Some(Shape::Scalar)) => {
                    return Some(
                        entries(rows)
                            .map(|(column, row)| if column == row { given.bits[0] } else { zero })
                            .collect(),
                    );
                }
                (Some(Shape::Matrix { rows, .. }), Some(Shape::Matrix { .. })) => {
                    let held = |column, row| {
                        given
                            .bits
                            .get(column * given.rows + row)
                            .filter(|_| row < given.rows)
                            .copied()
                    };
                    return Some(
                        entries(rows)
                            .map(|(column, row)| {
                                held(column, row).unwrap_or(if column == row { one } else { zero })
                            })
                            .collect(),
                    );
                }
                (_, Some(Shape::Scalar)) => return Some(Scalars::from_elem(given.bits[0], count)),
                _ => {}
            }
        }
        let mut scalars = Scalars::new();
        for &argument in arguments {
            scalars.extend_from_slice(&self.unit[self.value(argument)?]);
        }
        scalars.truncate(count);
        (scalars.len() == count).then_some(scalars)
    }

    fn evaluate_recipe(
        &mut self,
        row: RowId,
        instance: Instance,
        arguments: List<ExprId>,
    ) -> Option<Scalars> {
        let arguments: SmallVec<[ExprId; 4]> = self.unit[arguments].into();
        let (mut stack, mut starts, mut named) = (
            SmallVec::<[Held; 4]>::new(),
            SmallVec::<[usize; 4]>::new(),
            Vec::new(),
        );
        for &step in row.get().steps() {
            let value = match step {
                Step::Begin => {
                    starts.push(stack.len());
                    continue;
                }
                Step::Name => {
                    named.push(stack.pop()?);
                    continue;
                }
                Step::Named(index) => named[usize::from(index)].clone(),
                Step::Argument(index) => {
                    let argument = *arguments.get(usize::from(index))?;
                    Held {
                        ty: self.ty(argument),
                        bits: self.unit[self.value(argument)?].into(),
                    }
                }
                Step::Literal(word) => Held {
                    ty: TypeId::UINT,
                    bits: [Bits(word.into())][..].into(),
                },
                Step::Constant(pattern, value) => {
                    let ty = self.instantiate(pattern, instance, &arguments)?;
                    Held {
                        ty,
                        bits: Scalars::from_elem(
                            self.unit.types.component(ty)?.encode(Number::Float(value)),
                            self.scalar_count(ty)?,
                        ),
                    }
                }
                Step::Emit {
                    ty: pattern,
                    second: Pattern::Void,
                    ..
                }
                | Step::Special(_, pattern) => {
                    let ty = self.instantiate(pattern, instance, &arguments)?;
                    let taken: SmallVec<[Held; 4]> = stack.drain(starts.pop()?..).collect();
                    Held {
                        ty,
                        bits: self.evaluate_step(step, instance.scalars[0], &taken, ty)?,
                    }
                }
                _ => return None,
            };
            stack.push(value);
        }
        stack.pop().map(|result| result.bits)
    }

    fn evaluate_step(
        &self,
        step: Step,
        class: Scalar,
        taken: &[Held],
        ty: TypeId,
    ) -> Option<Scalars> {
        let operands: SmallVec<[_; 4]> = taken
            .iter()
            .map(|held| self.typed_operand(held.ty, &held.bits))
            .collect::<Option<_>>()?;
        let result = self.unit.types.component(ty)?;
        let op = match step {
            Step::Emit {
                set: InstructionSet::Glsl,
                opcodes,
                ..
            } => return fold::extended(Glsl450(class.choose(opcodes)), &operands, result),
            Step::Emit {
                set: InstructionSet::Core,
                opcodes,
                ..
            } => Op(class.choose(opcodes)),
            Step::Special(Special::Splat, _) => {
                return Some(
                    operands[0]
                        .bits
                        .iter()
                        .copied()
                        .cycle()
                        .take(self.scalar_count(ty)?)
                        .collect(),
                );
            }
            Step::Special(Special::Convert, _) => return Some(converted(operands[0], result)),
            Step::Special(Special::All, _) => Op::All,
            Step::Special(Special::Any, _) => Op::Any,
            Step::Special(Special::Dot, _) => Op::Dot,
            _ => return None,
        };
        let count = self.scalar_count(ty)?;
        let scalars = match (op, &operands[..]) {
            (Op::CompositeExtract, [whole, index]) => whole
                .bits
                .chunks(count)
                .nth(index.bits[0].0 as usize)?
                .into(),
            _ => fold::core(op, &operands, result)?,
        };
        (scalars.len() == count).then_some(scalars)
    }
}

fn converted(from: Constant, to: Scalar) -> Scalars {
    from.bits
        .iter()
        .map(|&bits| to.encode(from.scalar.decode(bits)))
        .collect()
}
