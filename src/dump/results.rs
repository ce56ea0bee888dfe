//! The types of expressions in the dump, with the qualifiers that they take from what they are
//! parts of.

use super::{Printer, spelling};
use crate::tree::{
    BinaryOp, ExprFlags, ExprId, ExprKind, Flags, Precision, Qualifiers, Storage, Type, TypeId,
};

impl Printer<'_> {
    /// What an expression's type is qualified by.
    pub(super) fn expr_type(&self, id: ExprId) -> String {
        let (unit, expr) = (self.unit, self.unit[id]);
        match expr.kind {
            ExprKind::Call { .. } => return self.result_type(expr.ty, expr.precision),
            ExprKind::Builtin { row, arguments, .. } => {
                let operation = row.get().operation_precision(unit, &unit[arguments]);
                return self.builtin_type(id, operation);
            }
            _ => {}
        }
        let mut qualifiers = self.shown_qualifiers(id);
        qualifiers.precision = self.shown_precision(id);
        let owner = match expr.kind {
            ExprKind::Member { base, .. }
                if let Type::Struct(block) = unit.types.get(unit[base].ty) =>
            {
                Some(block)
            }
            _ => None,
        };
        let outer = self.enclosing(if let ExprKind::Assign { target, .. } = expr.kind {
            target
        } else {
            id
        });
        self.qualified_within(self.final_type(id), &qualifiers, owner, &outer)
    }

    fn shown_qualifiers(&self, id: ExprId) -> Qualifiers {
        let (unit, expr) = (self.unit, self.unit[id]);
        let named = unit
            .access_path(id)
            .find(|&part| !matches!(unit[part].kind, ExprKind::Index { .. }));
        let mut qualifiers = match expr.kind {
            ExprKind::Member { .. } | ExprKind::Index { .. } => {
                named.map(|named| self.placed(named)).unwrap_or_default()
            }
            ExprKind::Binary(BinaryOp::Comma, _, last) => unit
                .qualifiers(last)
                .cloned()
                .map(|mut it| {
                    it.storage = Storage::Local;
                    it
                })
                .unwrap_or_default(),
            _ => Default::default(),
        };
        let is_index = matches!(expr.kind, ExprKind::Index { .. });
        if is_index {
            if named.is_some_and(|named| matches!(unit[named].kind, ExprKind::Variable(_)))
                && expr.ty.numeric().is_some()
            {
                qualifiers.flags |= spelling::implied_flags(&qualifiers, self.stage(), false);
            }
            (qualifiers.storage, qualifiers.flags) =
                (Storage::Local, qualifiers.flags - Flags::IMMUTABLE);
        }
        if matches!(expr.kind, ExprKind::Member { .. } | ExprKind::Index { .. }) {
            let pointee_or_base = |&part: &ExprId| {
                unit.base(part)
                    .or(if let ExprKind::Deref(pointer) = unit[part].kind {
                        Some(pointer)
                    } else {
                        None
                    })
            };
            let outer = std::iter::successors(Some(id), pointee_or_base)
                .filter_map(|part| unit.qualifiers(part));
            qualifiers.flags |= outer.fold(Flags::empty(), |all, it| {
                all | it.flags
                    & (Flags::READ_ONLY
                        | Flags::WRITE_ONLY
                        | Flags::COHERENT
                        | Flags::VOLATILE
                        | Flags::RESTRICT)
            });
        }
        if unit.is_specialised(id) {
            (qualifiers.storage, qualifiers.flags) =
                (Storage::Constant, qualifiers.flags | Flags::SPECIALISED);
        }
        qualifiers.flags.set(
            Flags::NON_UNIFORM,
            expr.flags.contains(ExprFlags::NON_UNIFORM),
        );
        qualifiers.inferred.is_sized_by_use &= !is_index;
        qualifiers
    }

    fn shown_precision(&self, id: ExprId) -> Precision {
        let (unit, expr) = (self.unit, self.unit[id]);
        match expr.kind {
            // An operator on a type without precision shows that of the operand that gives it its
            // shape.
            ExprKind::Binary(_, left, right)
            | ExprKind::Assign {
                op: None,
                target: left,
                value: right,
            } if expr.ty.scalar().is_some_and(|scalar| scalar.bits() != 32)
                && expr.precision == Precision::None =>
            {
                unit[if unit[right].ty.is_scalar() {
                    left
                } else {
                    right
                }]
                .precision
            }
            _ => expr.precision,
        }
    }

    /// The result of a built-in that computes at the precision `operation`.
    fn builtin_type(&self, id: ExprId, operation: Precision) -> String {
        let (unit, expr) = (self.unit, self.unit[id]);
        let differs =
            self.has_precision() && operation != expr.precision && operation != Precision::None;
        let note = if differs {
            format!(", operation at{}", spelling::precision(operation))
        } else {
            String::new()
        };
        let result = self.result_type(expr.ty, expr.precision) + &note;
        let is_generic = unit.types.component(expr.ty).is_some() && expr.ty.numeric().is_none();
        if is_generic {
            result.replacen("global", "temp", 1)
        } else {
            result
        }
    }

    /// The matrix order and the stated packing that the blocks and members around `part` give it.
    fn enclosing(&self, part: ExprId) -> Qualifiers {
        let mut outer = Qualifiers::default();
        for stated in self
            .unit
            .access_path(part)
            .filter_map(|part| self.unit.qualifiers(part))
        {
            (outer.matrix_order, outer.packing) = (
                outer.matrix_order.or(stated.matrix_order),
                outer.packing.or(stated.packing),
            );
            outer.dumps_packing |= stated.dumps_packing;
        }
        outer
    }

    /// The qualifiers of a variable or a member, with what the blocks around it add.
    fn placed(&self, named: ExprId) -> Qualifiers {
        let unit = self.unit;
        let ExprKind::Member { base, index } = unit[named].kind else {
            return unit.qualifiers(named).cloned().unwrap_or_default();
        };
        let outer = self.enclosing(base);
        match unit.types.get(unit[base].ty) {
            Type::Struct(owner) => self
                .member_qualifiers(owner, &outer)
                .swap_remove(index as usize),
            _ => Qualifiers::default(),
        }
    }

    /// An array can get its size after an expression has named it.
    fn final_type(&self, id: ExprId) -> TypeId {
        match self.unit[id].kind {
            ExprKind::Variable(variable) => self.unit[variable].ty,
            ExprKind::Member { base, index } => self.unit.types.part(self.unit[base].ty, index),
            ExprKind::Index { base, .. } => self.unit.types.part(self.final_type(base), 0),
            _ => self.unit[id].ty,
        }
    }
}
