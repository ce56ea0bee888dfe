//! What every rule may read.

use std::cell::OnceCell;

use super::{
    decorations::Decorations,
    facts::{Class, Facts},
};
use crate::{
    codes::Op,
    ir::{Id, Module, Operand},
};

pub struct Context<'a> {
    pub module: &'a Module,
    /// Handles may still be values, and take their types from the calls that pass them.
    pub precedes_legalisation: bool,
    pub decorations: Decorations,
    /// By id, for all that has been reached.
    pub facts: Vec<Facts>,
    votes_by_extension: OnceCell<bool>,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module, precedes_legalisation: bool) -> Self {
        Self {
            module,
            precedes_legalisation,
            decorations: Decorations::new(module),
            facts: vec![Facts::UNSEEN; module.bound()],
            votes_by_extension: OnceCell::new(),
        }
    }

    #[inline]
    pub fn facts(&self, id: Id) -> Facts {
        self.facts[id.index()]
    }

    /// The type of an operand that is known to be a value.
    #[inline]
    pub fn operand_type(&self, id: Id, index: usize) -> Id {
        self.module.type_of(self.module.operand(id, index))
    }

    /// An operand that may be left out.
    #[inline]
    pub fn optional(&self, id: Id, index: usize) -> Option<Id> {
        self.module.operands(id).get(index)?.id()
    }

    #[inline]
    pub fn literal(&self, id: Id, index: usize) -> Option<u32> {
        self.module.operands(id).get(index)?.literal()
    }

    /// How many components a scalar or a vector has, unless that is specialised.
    pub fn components(&self, ty: Id) -> Option<u32> {
        match self.facts(ty).is(Class::SCALAR) {
            true => Some(1),
            false => self.module.part_count(ty),
        }
    }

    /// How many bits they have in all.
    pub fn bits(&self, ty: Id) -> Option<u32> {
        Some((self.components(ty)?).saturating_mul(self.module.width(self.scalar(ty))))
    }

    /// The scalar that a scalar, a vector or a matrix is made of.
    pub fn scalar(&self, mut ty: Id) -> Id {
        while self.facts(ty).is(Class::SHAPES - Class::SCALAR) {
            ty = self.module.operand(ty, 0);
        }
        ty
    }

    /// Whether it uses the extensions that gave Vulkan 1.0 subgroups.
    pub fn votes_by_extension(&self) -> bool {
        let votes = |id| {
            let op = self.module[id].op;
            matches!(
                op,
                Op::SubgroupBallotKHR
                    | Op::SubgroupFirstInvocationKHR
                    | Op::SubgroupReadInvocationKHR
            ) || (Op::SubgroupAllKHR..=Op::SubgroupAllEqualKHR).contains(&op)
        };
        *self
            .votes_by_extension
            .get_or_init(|| self.module.ids().any(votes))
    }

    /// What a pointer was derived from by access chains.
    pub fn root(&self, mut pointer: Id) -> Id {
        while matches!(
            self.module[pointer].op,
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject
        ) {
            pointer = self.module.operand(pointer, 0);
        }
        pointer
    }

    /// What a message calls a variable or a member: its name in backticks, if it has one.
    #[cold]
    pub fn name(&self, target: Id, member: Option<usize>) -> String {
        let module = self.module;
        let named = |&id: &Id| match (module[id].op, module.operands(id), member) {
            (Op::Name, &[of, Operand::Text(name)], None) if of == target.into() => Some(name),
            (Op::MemberName, &[of, Operand::Literal(at), Operand::Text(name)], Some(member))
                if of == target.into() && at as usize == member =>
            {
                Some(name)
            }
            _ => None,
        };
        let name = module.annotations.iter().find_map(named);
        match (name.map_or("", |name| module.text(name)), member) {
            ("", Some(_)) => "an element".to_owned(),
            ("", None) => "this variable".to_owned(),
            (name, _) => format!("`{name}`"),
        }
    }
}
