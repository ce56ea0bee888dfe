//! Drops the members of uniform and push-constant blocks that nothing reads, as the peers' `-Os`
//! does.
//!
//! Those that stay keep their offsets, so an application fills the block as before.

use rustc_hash::FxHashMap;

use super::table::Table;
use crate::{
    codes::{Decoration, Op, StorageClass},
    ir::{Function, Id, Module, Operand},
};

#[derive(Default)]
struct Reads {
    /// Types that are used as a whole, or that something but a uniform block holds.
    is_whole: Table<bool>,
    /// For each struct that is looked into, whether each member is.
    members: FxHashMap<Id, Vec<bool>>,
    /// The operands that name a member: the instruction, the operand's position, the struct and the
    /// member.
    indices: Vec<(Id, usize, Id, u32)>,
}

pub fn run(module: &mut Module, functions: &[Function]) {
    let mut reads = Reads::default();
    for found in module
        .decorations()
        .filter(|found| found.decoration == Decoration::BufferBlock)
    {
        reads.keep_whole(module, found.target);
    }
    for id in module.ids() {
        if let Some((class, pointee)) = module.pointer(id)
            && !matches!(class, StorageClass::Uniform | StorageClass::PushConstant)
        {
            reads.keep_whole(module, pointee);
        }
    }
    for function in functions {
        function
            .body
            .for_each_inst(&mut |id| reads.inst(module, id));
    }
    let Reads {
        is_whole,
        mut members,
        indices,
    } = reads;
    members.retain(|&ty, _| !is_whole.get(ty));
    // For each member, its new number if it stays.
    let renumber = |is_read: Vec<bool>| {
        let mut numbers = 0..;
        is_read
            .into_iter()
            .map(|is_read| is_read.then(|| numbers.next())?)
            .collect()
    };
    let numbers: FxHashMap<Id, Vec<Option<u32>>> = members
        .into_iter()
        .map(|(ty, is_read)| (ty, renumber(is_read)))
        .collect();
    let number = |ty: Id, member: u32| {
        numbers
            .get(&ty)
            .map_or(Some(member), |numbers| numbers[member as usize])
    };

    for (id, position, ty, member) in indices {
        let member = number(ty, member).unwrap_or(member);
        module.operands_mut(id)[position] = match module[id].op {
            Op::CompositeExtract => member.into(),
            _ => module.int(member.cast_signed()).into(),
        };
    }
    let mut annotations = std::mem::take(&mut module.annotations);
    annotations.retain(|&id| match (module[id].op, module.operands_mut(id)) {
        (
            Op::MemberName
            | Op::MemberDecorate
            | Op::MemberDecorateString
            | Op::MemberDecorateIdEXT,
            [Operand::Id(ty), Operand::Literal(member), ..],
        ) => number(*ty, *member)
            .map(|number| *member = number)
            .is_some(),
        _ => true,
    });
    module.annotations = annotations;
    for (&ty, numbers) in &numbers {
        let kept: Vec<_> = module
            .operands(ty)
            .iter()
            .zip(numbers)
            .filter_map(|(&part, number)| number.and(Some(part)))
            .collect();
        module.set_operands(ty, &kept);
    }
}

impl Reads {
    fn keep_whole(&mut self, module: &Module, ty: Id) {
        let mut pending = vec![module.pointer(ty).map_or(ty, |(_, pointee)| pointee)];
        while let Some(ty) = pending.pop() {
            if module.is_aggregate(ty) && !self.is_whole.set(ty, true) {
                pending.extend(module.id_operands(ty));
            }
        }
    }

    fn inst(&mut self, module: &Module, id: Id) {
        let whole = || module.operand(id, 0);
        match module[id].op {
            Op::Load => {}
            Op::AccessChain | Op::InBoundsAccessChain => {
                self.path(module, id, module.pointee(whole()))
            }
            Op::CompositeExtract
                if matches!(module[whole()].op, Op::Load | Op::CompositeExtract) =>
            {
                self.path(module, id, module.type_of(whole()))
            }
            _ => {
                for ty in module
                    .id_operands(id)
                    .chain([id])
                    .filter_map(|value| module[value].ty)
                {
                    self.keep_whole(module, ty);
                }
            }
        }
    }

    fn path(&mut self, module: &Module, id: Id, mut ty: Id) {
        for (position, index) in module.operands(id).iter().enumerate().skip(1) {
            let index = index
                .literal()
                .or_else(|| module.constant_word(index.id()?))
                .unwrap_or(0);
            if module[ty].op == Op::TypeStruct {
                self.members
                    .entry(ty)
                    .or_insert_with(|| vec![false; module.operands(ty).len()])[index as usize] =
                    true;
                self.indices.push((id, position, ty, index));
            }
            ty = module.part_type(ty, index as usize).unwrap_or(ty);
        }
    }
}
