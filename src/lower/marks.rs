//! Marks the values that the source qualifies. `passes::qualifiers` spreads the marks.

use super::{Lowering, place::Place};
use crate::{
    codes::Op,
    ir::{self, Id},
    tree::{ExprFlags, ExprId, Flags, Type, TypeId, Types},
};

pub const COHERENT: Flags = Flags::ANY_COHERENT.union(Flags::VOLATILE);
pub const MARKED: Flags = COHERENT.union(Flags::PRECISE);

/// A larger struct is marked as a whole, since it may double with each level of nesting.
const MAX_MEMBERS: usize = 256;

fn has_members_within(types: &Types, ty: TypeId, budget: &mut usize) -> bool {
    types
        .as_struct(ty)
        .iter()
        .flat_map(|it| &it.members)
        .all(|member| {
            *budget = budget.saturating_sub(1);
            *budget > 0 && has_members_within(types, member.ty, budget)
        })
}

impl Lowering<'_> {
    fn mark(&mut self, value: Id, mark: ir::Flags) -> Id {
        if self.body.specialising || self.module[value].op.makes_constant() {
            return value;
        }
        let copy = self.plain(Op::CopyObject, self.module[value].ty, &[value.into()]);
        self.module[copy].flags = mark | self.module[value].flags & ir::Flags::RELAXED_PRECISION;
        copy
    }

    /// Marks the value of an expression that is non-uniform though none of its operands is.
    pub(super) fn mark_non_uniform(&mut self, expr: ExprId, value: Id) -> Id {
        let unit = self.unit;
        let is_non_uniform = |expr: ExprId| unit[expr].flags.contains(ExprFlags::NON_UNIFORM);
        let is_marked = self.module[value].op == Op::CopyObject
            && self.module[value].flags.contains(ir::Flags::NON_UNIFORM);
        let mut is_origin = unit[expr].ty.numeric().is_some() && !is_marked;
        unit.for_each_operand(unit[expr].kind, |operand| {
            is_origin &= !is_non_uniform(operand)
        });
        if is_origin {
            self.mark(value, ir::Flags::NON_UNIFORM)
        } else {
            value
        }
    }

    /// Marks a value that is returned from the current function.
    pub(super) fn qualified_result(&mut self, value: Id, ty: TypeId) -> Id {
        let value = self.qualified(value, ty, self.body.result_flags);
        match self.body.result_flags.contains(Flags::NON_UNIFORM) {
            true => self.mark(value, ir::Flags::NON_UNIFORM),
            false => value,
        }
    }

    /// Marks a value that is stored. A buffer's coherence says nothing of what is put into it.
    pub(super) fn qualified_for(&mut self, place: &Place, value: Id) -> Id {
        let ignored = place.layout.map_or(Flags::empty(), |_| COHERENT);
        self.qualified(value, place.ty, place.flags - ignored)
    }

    /// Marks a value by the qualifiers of what holds it, and its members by their own.
    pub(super) fn qualified(&mut self, value: Id, ty: TypeId, flags: Flags) -> Id {
        let types = &self.unit.types;
        if !self.may_be_qualified(ty, flags) {
            return value;
        }
        let of_members = |wanted: Flags| {
            types.contains(ty, |part| {
                matches!(part, Type::Struct(id)
                    if types[id].members.iter().any(|member| member.qualifiers.has(wanted)))
            })
        };
        if !flags.intersects(MARKED) && !of_members(MARKED) {
            return value;
        }
        let has = |wanted: Flags| flags.intersects(wanted) || of_members(wanted);
        let holds_resource = types.contains_resource(ty);
        let is_handle =
            holds_resource || types.contains(ty, |part| matches!(part, Type::Reference(_)));
        if !is_handle && !has(Flags::PRECISE) {
            return value;
        }
        match types.as_struct(ty) {
            // A mark that stays until after legalisation must not hide a resource.
            Some(definition)
                if definition.block.is_none()
                    && (has_members_within(types, ty, &mut { MAX_MEMBERS })
                        || holds_resource && has(Flags::PRECISE)) =>
            {
                let members = definition.members.iter().zip(0..);
                members.fold(value, |whole, (member, index)| {
                    let flags = flags | member.qualifiers.flags;
                    self.qualified_member(whole, index, member.ty, flags)
                })
            }
            _ if has(COHERENT) && is_handle => self.mark(value, ir::Flags::COHERENT),
            _ if has(Flags::PRECISE) && !holds_resource && self.holds_float(ty) => {
                self.mark(value, ir::Flags::PRECISE)
            }
            _ => value,
        }
    }

    fn qualified_member(&mut self, whole: Id, index: u32, ty: TypeId, flags: Flags) -> Id {
        if !self.may_be_qualified(ty, flags) {
            return whole;
        }
        let part = self.extract(whole, index);
        match self.qualified(part, ty, flags) {
            same if same == part => whole,
            marked => self.plain(
                Op::CompositeInsert,
                self.module[whole].ty,
                &[marked.into(), whole.into(), index.into()],
            ),
        }
    }

    fn may_be_qualified(&self, ty: TypeId, flags: Flags) -> bool {
        flags.intersects(MARKED) || self.usage.has_marked_members && ty.numeric().is_none()
    }

    fn holds_float(&self, ty: TypeId) -> bool {
        self.unit.types.contains(ty, |part| match part {
            Type::Numeric(scalar, _) => scalar.is_float(),
            _ => matches!(part, Type::Parametric(_)),
        })
    }
}
