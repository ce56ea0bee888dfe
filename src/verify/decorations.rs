//! A module's decorations, indexed by their targets.

use crate::{
    codes::{BuiltIn, Decoration, Op},
    ir::{Id, Module},
};

/// The decorations of one id or member.
#[derive(Clone, Copy, Default)]
struct Head {
    /// The [`bit`] of each of them.
    common: u64,
    /// The latest, in [`Decorations::links`].
    last: u32,
}

#[derive(Clone, Copy)]
struct Link {
    decoration: Decoration,
    value: u32,
    earlier: u32,
}

/// Index 0 of `heads` and of `links` stands for none.
pub struct Decorations {
    /// By id. The heads of a struct's members follow its own.
    head_of: Vec<u32>,
    heads: Vec<Head>,
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
pub struct Decorated<'a> {
    head: Head,
    links: &'a [Link],
}

/// The core's decorations have bits, and so do those of mesh shaders, which every interface is
/// asked about.
#[inline]
fn bit(decoration: Decoration) -> Option<u64> {
    const FIRST: u32 = Decoration::PerPrimitiveEXT.0;
    match decoration.0 {
        number @ ..48 => Some(1 << number),
        number if (FIRST..FIRST + 16).contains(&number) => Some(1 << (48 + number - FIRST)),
        _ => None,
    }
}

impl Decorations {
    pub fn new(module: &Module) -> Self {
        let room = module.annotations.len() + 1;
        let mut index = Self {
            head_of: vec![0; module.bound()],
            heads: Vec::with_capacity(room),
            links: Vec::with_capacity(room),
        };
        index.heads.push(Head::default());
        index.links.push(Link {
            decoration: Decoration(0),
            value: 0,
            earlier: 0,
        });
        for found in module.decorations() {
            let members = match module[found.target].op {
                Op::TypeStruct => module.operands(found.target).len(),
                _ => 0,
            };
            let first = &mut index.head_of[found.target.index()];
            if *first == 0 {
                *first = index.heads.len() as u32;
                // One more, so that an empty struct can be asked about its first member.
                let end = index.heads.len() + 1 + members.max(1);
                index.heads.resize(end, Head::default());
            }
            let offset = found.member.map_or(0, |member| member as usize + 1);
            if offset > members {
                continue;
            }
            let head = &mut index.heads[*first as usize + offset];
            head.common |= bit(found.decoration).unwrap_or(0);
            index.links.push(Link {
                decoration: found.decoration,
                value: found.literal().unwrap_or(0),
                earlier: std::mem::replace(&mut head.last, index.links.len() as u32),
            });
        }
        index
    }

    #[inline]
    pub fn of(&self, id: Id) -> Decorated<'_> {
        self.at(self.head_of[id.index()] as usize)
    }

    #[inline]
    pub fn of_member(&self, ty: Id, member: usize) -> Decorated<'_> {
        match self.head_of[ty.index()] {
            0 => self.at(0),
            first => self.at(first as usize + 1 + member),
        }
    }

    #[inline]
    fn at(&self, head: usize) -> Decorated<'_> {
        Decorated {
            head: self.heads[head],
            links: &self.links,
        }
    }
}

impl Decorated<'_> {
    /// Each with its first literal, or 0.
    pub fn iter(self) -> impl Iterator<Item = (Decoration, u32)> {
        let mut next = self.head.last;
        std::iter::from_fn(move || {
            let link = self.links.get(next as usize).filter(|_| next != 0)?;
            next = link.earlier;
            Some((link.decoration, link.value))
        })
    }

    #[inline]
    pub fn has(self, decoration: Decoration) -> bool {
        match bit(decoration) {
            Some(bit) => self.head.common & bit != 0,
            None => self.iter().any(|(found, _)| found == decoration),
        }
    }

    #[inline]
    pub fn get(self, decoration: Decoration) -> Option<u32> {
        let mut all = self.has(decoration).then(|| self.iter())?;
        all.find_map(|(found, value)| (found == decoration).then_some(value))
    }

    pub fn built_in(self) -> Option<BuiltIn> {
        self.get(Decoration::BuiltIn).map(BuiltIn)
    }

    pub fn is_block(self) -> bool {
        self.has(Decoration::Block) || self.has(Decoration::BufferBlock)
    }
}
