//! Follows parts of structs, arrays and matrices to where they were made.

use smallvec::SmallVec;

use super::Simplifier;
use crate::{
    codes::Op,
    ir::{Id, Operand},
    passes::{constants, place},
    source::limits,
};

/// How far back an extract looks through inserts, which keeps the walk linear.
const MAX_SEARCH_DEPTH: usize = 256;

/// The most parts of an aggregate that is made anew when one of them changes.
const MAX_REBUILT_PARTS: u32 = 4;

pub type Operands = SmallVec<[Operand; 8]>;

impl Simplifier<'_> {
    pub(super) fn composite(&mut self, id: Id) -> Option<Id> {
        let is_vector = self.module[self.module[id].ty?].op == Op::TypeVector;
        match self.module[id].op {
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => self.fix_index(id),
            Op::CompositeExtract => self.extracted(id),
            Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle if is_vector => {
                self.vector(id)
            }
            Op::CompositeConstruct => self.constructed(id),
            Op::CompositeInsert => self.inserted(id),
            _ => None,
        }
    }

    /// Appends an extract of one part.
    pub(super) fn extract(&mut self, whole: Id, index: u32, like: Id) -> Option<Id> {
        let ty = self
            .module
            .part_type(self.module.type_of(whole), index as usize)?;
        Some(self.emit(
            Op::CompositeExtract,
            ty,
            &[whole.into(), index.into()],
            like,
        ))
    }

    fn fix_index(&mut self, id: Id) -> Option<Id> {
        let whole = self.module.operand(id, 0);
        let index = place::fixed_index(
            self.module,
            self.module.type_of(whole),
            self.module.id_operands(id).next_back()?,
        )?;
        match self.module[id].op {
            Op::VectorExtractDynamic => {
                self.rewrite(id, Op::CompositeExtract, &[whole.into(), index.into()])
            }
            _ => self.rewrite(
                id,
                Op::CompositeInsert,
                &[self.module.operands(id)[1], whole.into(), index.into()],
            ),
        };
        self.composite(id)
    }

    fn extracted(&mut self, id: Id) -> Option<Id> {
        let ty = self.module.type_of(id);
        let mut operands = Operands::from_slice(self.module.operands(id));
        // A handle must be found, however far back it is.
        let is_needed = self.opaque.holds_handle(self.module, ty);
        for _ in 0..if is_needed {
            limits::LISTED_ELEMENTS
        } else {
            MAX_SEARCH_DEPTH
        } {
            let (whole, path) = (operands[0].id()?, &operands[1..]);
            let Some(index) = path.first().and_then(|index| index.literal()) else {
                return Some(whole);
            };
            let (whole_type, parts) = (self.module.type_of(whole), self.module.operands(whole));
            let (part, steps) = match self.module[whole].op {
                Op::Undef => return Some(self.module.undef(ty)),
                Op::ConstantNull if constants::scalar_of(self.module, ty).is_some() => {
                    return Some(constants::splat(self.module, ty, 0));
                }
                Op::ConstantNull => {
                    return Some(self.module.intern(Op::ConstantNull, Some(ty), &[]));
                }
                Op::ConstantComposite | Op::CompositeConstruct
                    if self.module.part_count(whole_type) == Some(parts.len() as u32) =>
                {
                    (*parts.get(index as usize)?, 1)
                }
                Op::CopyLogical if !self.module.is_aggregate(ty) => (parts[0], 0),
                // Only the part that is wanted need change its layout.
                Op::CopyLogical if path.len() == 1 => {
                    let part = self.extract(self.module.operand(whole, 0), index, id)?;
                    return match self.module.type_of(part) == ty {
                        true => Some(part),
                        false => self.rewrite(id, Op::CopyLogical, &[part.into()]),
                    };
                }
                Op::CompositeInsert if path.starts_with(&parts[2..]) => (parts[0], parts.len() - 2),
                Op::CompositeInsert if !parts[2..].starts_with(path) => (parts[1], 0),
                Op::CompositeConstruct | Op::VectorShuffle
                    if self.module[whole_type].op == Op::TypeVector =>
                {
                    return self.component(id, whole, index);
                }
                _ => break,
            };
            operands.drain(..steps);
            operands[0] = part;
        }
        self.rewrite(id, Op::CompositeExtract, &operands)
    }

    fn constructed(&mut self, id: Id) -> Option<Id> {
        let (ty, module) = (self.module.type_of(id), &mut *self.module);
        let operands = Operands::from_slice(module.operands(id));
        module
            .part_count(ty)
            .filter(|&count| count as usize == operands.len())?;
        if module.id_operands(id).all(|part| module.is_constant(part)) {
            return Some(module.intern(Op::ConstantComposite, Some(ty), &operands));
        }
        // A value that was taken apart and put together again.
        let first = operands.first()?.id()?;
        let whole = module
            .id_operands(first)
            .next()
            .filter(|&whole| module[whole].ty == Some(ty))?;
        let is_in_place = |(part, index): (Id, u32)| {
            module[part].op == Op::CompositeExtract
                && module.operands(part) == [whole.into(), index.into()]
        };
        module
            .id_operands(id)
            .zip(0..)
            .all(is_in_place)
            .then_some(whole)
    }

    fn inserted(&mut self, id: Id) -> Option<Id> {
        let &[part, Operand::Id(whole), Operand::Literal(index)] = self.module.operands(id) else {
            return None;
        };
        let ty = self.module.type_of(id);
        let count = self
            .module
            .part_count(ty)
            .filter(|&count| count <= MAX_REBUILT_PARTS)?;
        if !matches!(
            self.module[whole].op,
            Op::Undef | Op::CompositeConstruct | Op::ConstantComposite | Op::ConstantNull
        ) {
            return None;
        }
        let parts = (0..count).map(|at| {
            if at == index {
                Some(part)
            } else {
                self.extract(whole, at, id).map(Operand::Id)
            }
        });
        let parts: Operands = parts.collect::<Option<_>>()?;
        self.rewrite(id, Op::CompositeConstruct, &parts);
        self.constructed(id)
    }
}
