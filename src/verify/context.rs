//! What every rule may read.

use std::cell::OnceCell;

use super::{
    decorations::Decorations,
    facts::{Class, Facts},
};
use crate::{
    codes::Op,
    ir::{Id, Inst, Module, Operand},
};

/// An instruction with its operands at hand, so that each rule need not look them up again.
#[derive(Clone, Copy)]
pub struct Decoded<'a> {
    pub id: Id,
    pub op: Op,
    pub ty: Option<Id>,
    pub operands: &'a [Operand],
}

impl Decoded<'_> {
    #[inline]
    pub fn ids(self) -> impl Iterator<Item = Id> {
        self.operands.iter().filter_map(|it| it.id())
    }

    /// An operand that is known to be an id.
    #[inline]
    pub fn operand(self, index: usize) -> Id {
        self.operands[index].id().expect("the operand is an id")
    }
}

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

    #[inline]
    pub fn decode(&self, id: Id) -> Decoded<'a> {
        let Inst { op, ty, .. } = self.module[id];
        let operands = self.module.operands(id);
        Decoded {
            id,
            op,
            ty,
            operands,
        }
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

    /// How many components a scalar or a vector has, or parts another type, unless that is
    /// specialised.
    #[inline]
    pub fn components(&self, ty: Id) -> Option<u32> {
        (self.facts(ty).short_length()).or_else(|| self.module.part_count(ty))
    }

    /// How many bits they have in all.
    pub fn bits(&self, ty: Id) -> Option<u32> {
        Some((self.components(ty)?).saturating_mul(self.module.width(self.scalar(ty))))
    }

    /// The scalar that a scalar, a vector or a matrix is made of.
    #[inline]
    pub fn scalar(&self, ty: Id) -> Id {
        self.innermost(ty, Class::SHAPES - Class::SCALAR)
    }

    /// The type under all of an array's dimensions.
    #[inline]
    pub fn innermost_element(&self, ty: Id) -> Id {
        self.innermost(ty, Class::ARRAY)
    }

    #[inline]
    fn innermost(&self, mut ty: Id, layers: Class) -> Id {
        while let facts = self.facts(ty)
            && facts.is(layers)
            && let Some(part) = facts.part
        {
            ty = part;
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
