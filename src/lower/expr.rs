//! The values of expressions.

use super::{
    Ids, Lowering, Operands,
    place::{Base, Place},
};
use crate::{
    codes::{BuiltIn, Op},
    ir::Id,
    options::Stage,
    tree::{
        BinaryOp, EvaluationOrder, ExprFlags, ExprId, ExprKind, Scalar, Shape, Swizzle, Type,
        TypeId,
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
        let value = self.unmarked_value(expr);
        if self.unit[expr].flags.contains(ExprFlags::NON_UNIFORM) {
            self.mark_non_uniform(expr, value)
        } else {
            value
        }
    }

    fn unmarked_value(&mut self, expr: ExprId) -> Id {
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
            ExprKind::Unsupported(message) => {
                let session = &mut *self.session;
                session
                    .diagnostics
                    .error(node.span, &session.names[message]);
                let ty = self.ty(node.ty);
                self.module.undef(ty)
            }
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
                self.definition(variable).id()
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

    /// Whether it is cheap, and safe to compute where the source would not have.
    pub(super) fn is_harmless(&self, expr: ExprId, depth: u8) -> bool {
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

    /// An expression whose value is not wanted.
    pub(super) fn effects(&mut self, expr: ExprId) {
        let unit = self.unit;
        // A copy between two places of one layout needs no converting, there and back, unless that
        // makes each `true` 1.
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
            let (to, (from, stored)) = self.in_order(target, |this| {
                let from = this.place(value);
                this.at(expr);
                let stored = matches!(from.base, Base::Pointer(_)).then(|| this.load_stored(&from));
                (from, stored)
            });
            self.at(expr);
            let value = match (stored, to.base) {
                (Some(stored), Base::Pointer(_)) => {
                    let stored = self.change_layout(stored, from.ty, from.layout, to.layout);
                    return self.store_stored(&to, stored);
                }
                (Some(stored), _) => self.change_layout(stored, from.ty, from.layout, None),
                (None, _) => self.load(&from),
            };
            return self.store(&to, value);
        }
        if unit.types.holds_runtime_array(unit[expr].ty) && self.is_place(expr) {
            self.place(expr);
        } else {
            self.value(expr);
        }
    }

    /// An assignment's target and what `source` gives, evaluated in the unit's order.
    fn in_order<T>(&mut self, target: ExprId, source: impl FnOnce(&mut Self) -> T) -> (Place, T) {
        match self.unit.assignment_order {
            EvaluationOrder::LeftFirst => (self.place(target), source(self)),
            EvaluationOrder::RightFirst => {
                let source = source(self);
                (self.place(target), source)
            }
        }
    }

    fn assign(&mut self, expr: ExprId, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> Id {
        let (place, mut value) = self.in_order(target, |this| this.typed(value));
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
        let value = self.oriented(target, &place, value.0);
        self.store(&place, value);
        value
    }

    /// Negates what of a value goes to the `y` of a position, if the options ask for it.
    fn oriented(&mut self, target: ExprId, place: &Place, value: Id) -> Id {
        if !self.options.invert_y || !self.is_last_position(target) {
            return value;
        }
        let ty = self.module.type_of(value);
        let y = match (place.ty.shape(), place.swizzle, place.indices.last()) {
            (Some(Shape::Vector(_)), Some(swizzle), _) => swizzle
                .components()
                .iter()
                .position(|&component| component == 1),
            (Some(Shape::Vector(_)), None, _) => Some(1),
            (Some(Shape::Scalar), _, Some(&index)) => {
                let (boolean, one) = (self.module.bool_type(), self.module.uint(1));
                let (is_y, negated) = (
                    self.op(Op::IEqual, boolean, &[index, one]),
                    self.op(Op::FNegate, ty, &[value]),
                );
                return self.select(is_y, negated, value);
            }
            _ => None,
        };
        let Some(y) = y.map(|at| at as u32) else {
            return value;
        };
        let component = self.extract(value, y);
        let negated = self.op(Op::FNegate, self.module.type_of(component), &[component]);
        self.emit(
            Op::CompositeInsert,
            ty,
            &[negated.into(), value.into(), y.into()],
        )
    }

    /// Whether a target is a position that goes to the rasteriser. A mesh shader's is an array that is
    /// written a part at a time; in other stages only a whole position counts, as with glslang.
    fn is_last_position(&self, target: ExprId) -> bool {
        let unit = self.unit;
        let is_position = |part| {
            unit.qualifiers(part)
                .is_some_and(|it| it.builtin == Some(BuiltIn::Position))
        };
        let is_of_mesh = |root| {
            unit.entry_points.iter().any(|entry| {
                entry.stage == Stage::Mesh
                    && entry.interface.contains(&root)
                    && unit[root].qualifiers.builtin == Some(BuiltIn::Position)
            })
        };
        is_position(target) || unit.root_variable(target).is_some_and(is_of_mesh)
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
