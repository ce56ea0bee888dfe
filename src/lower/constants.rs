//! Constants and specialisation constants.

use rustc_hash::FxHashMap;

use super::{Ids, Lowering};
use crate::{
    codes::{Decoration, ExecutionMode, Op, StorageClass},
    ir::Id,
    source::{List, limits},
    tree::{Bits, ExprId, ExprKind, LayoutKey, Number, Scalar, Shape, TypeId, VariableId},
};

#[derive(Default)]
pub struct ConstantCache {
    /// By the place of their scalars, so that naming a large one again costs nothing.
    aggregates: FxHashMap<(usize, TypeId), Id>,
    /// The variable that holds each constant that is indexed at run time.
    tables: FxHashMap<Id, Id>,
}

impl Lowering<'_> {
    pub(super) fn number(&mut self, scalar: Scalar, value: Number) -> Id {
        self.scalar_constant(scalar, scalar.encode(value))
    }

    /// A constant with `value` in every component of `ty`, whose scalar is given.
    pub(super) fn uniform_constant(&mut self, scalar: Scalar, value: f64, ty: Id) -> Id {
        let value = self.number(scalar, Number::Float(value));
        self.splat(value, ty)
    }

    fn scalar_constant(&mut self, scalar: Scalar, bits: Bits) -> Id {
        if scalar == Scalar::Bool {
            return self.module.bool(bits.0 != 0);
        }
        // A narrow signed integer is sign-extended to its word.
        let value = if scalar.is_signed() {
            scalar.decode(bits).to_int() as u64
        } else {
            bits.0
        };
        let words = [(value as u32).into(), ((value >> 32) as u32).into()];
        let ty = self.ty(TypeId::of(scalar));
        self.module.intern(
            Op::Constant,
            Some(ty),
            &words[..scalar.bits().div_ceil(32) as usize],
        )
    }

    pub(super) fn constant(&mut self, ty: TypeId, scalars: List<Bits>) -> Id {
        let mut bits = &self.unit[scalars];
        if ty.numeric().is_some() {
            return self.take_constant(ty, &mut bits);
        }
        if bits.is_empty() {
            let ty = self.ty(ty);
            return self.module.intern(Op::ConstantNull, Some(ty), &[]);
        }
        let key = (scalars.range().start, ty);
        self.constants
            .aggregates
            .get(&key)
            .copied()
            .unwrap_or_else(|| {
                let id = self.take_constant(ty, &mut bits);
                self.constants.aggregates.insert(key, id);
                id
            })
    }

    fn take_constant(&mut self, ty: TypeId, bits: &mut &[Bits]) -> Id {
        let parts: Ids = match ty
            .numeric()
            .map(|(scalar, shape)| (scalar, shape.machine()))
        {
            Some((scalar, Shape::Scalar)) => {
                return self
                    .scalar_constant(scalar, bits.split_off_first().copied().unwrap_or_default());
            }
            Some((scalar, Shape::Vector(size))) => (0..size)
                .map(|_| self.take_constant(TypeId::of(scalar), bits))
                .collect(),
            _ => {
                let count = self.unit.types.part_count(ty).unwrap_or(0);
                if count as usize > limits::LISTED_ELEMENTS {
                    return self.oversized_constant(ty, bits);
                }
                (0..count)
                    .map(|index| self.take_constant(self.unit.types.part(ty, index), bits))
                    .collect()
            }
        };
        let ty = self.ty(ty);
        self.compose(ty, &parts)
    }

    /// One that no instruction can list, unless it is all zeros.
    fn oversized_constant(&mut self, ty: TypeId, bits: &mut &[Bits]) -> Id {
        let count = self.unit.types.scalar_count(ty, u64::MAX).unwrap_or(0) as usize;
        if bits
            .split_off(..count)
            .is_none_or(|scalars| scalars.iter().any(|bits| bits.0 != 0))
        {
            self.refuse(format!(
                "SPIR-V allows {} elements in a constant",
                limits::LISTED_ELEMENTS
            ));
        }
        let ty = self.ty(ty);
        self.module.intern(Op::ConstantNull, Some(ty), &[])
    }

    /// A `Private` variable that starts as the constant and is never written.
    pub(super) fn constant_table(&mut self, constant: Id) -> Id {
        *self.constants.tables.entry(constant).or_insert_with(|| {
            let ty = self.module.type_of(constant);
            let pointer = self.module.pointer_type(StorageClass::Private, ty);
            self.module.add(
                Op::Variable,
                Some(pointer),
                &[StorageClass::Private.0.into(), constant.into()],
                self.body.span,
            )
        })
    }

    /// The value of a specialised expression, as a constant of the module.
    pub(super) fn specialised(&mut self, expr: ExprId) -> Id {
        self.specialising(|this| this.value(expr))
    }

    pub(super) fn specialising(&mut self, compute: impl FnOnce(&mut Self) -> Id) -> Id {
        let outer = std::mem::replace(&mut self.body.specialising, true);
        let id = compute(self);
        self.body.specialising = outer;
        id
    }

    pub(super) fn specialisation_constant(&mut self, id: VariableId) -> Id {
        let variable = &self.unit[id];
        let Some(value) = variable.value else {
            return self.module.uint(0);
        };
        let mut constant = self.specialised(value);
        let spec_id = variable.qualifiers.get(LayoutKey::ConstantId);
        // From SPIR-V 1.6 on, a mode says what the `WorkgroupSize` constant used to.
        let has_mode = self
            .unit
            .entry_points
            .iter()
            .any(|entry| entry.mode(ExecutionMode::LocalSizeId).is_some());
        if spec_id.is_some() || variable.qualifiers.builtin.is_some() && !has_mode {
            let op = match self.module[constant].op {
                Op::ConstantTrue => Op::SpecConstantTrue,
                Op::ConstantFalse => Op::SpecConstantFalse,
                Op::Constant => Op::SpecConstant,
                other => other,
            };
            let operands = self.module.operands(constant).to_vec();
            constant = self
                .module
                .add(op, self.module[constant].ty, &operands, variable.span);
            self.decorate(
                constant,
                None,
                &variable.qualifiers,
                variable.qualifiers.storage,
            );
            self.module.globals.push(constant);
        }
        if let Some(spec_id) = spec_id {
            self.module
                .decorate(constant, None, Decoration::SpecId, &[spec_id.into()]);
        }
        if variable.name != self.session.names.empty()
            && !matches!(self.unit[value].kind, ExprKind::Variable(_))
        {
            self.name(constant, None, variable.name);
        }
        constant
    }
}
