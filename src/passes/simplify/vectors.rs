//! Finds where each component of a vector comes from, and makes the vector in one instruction.

use smallvec::SmallVec;

use super::{Simplifier, composites::Operands};
use crate::{
    codes::Op,
    ir::{Id, Operand},
    passes::constants,
};

/// How many shuffles, inserts and constructors a component is followed through.
const MAX_SEARCH_DEPTH: usize = 8;

/// The origin of a component. With neither field, it is undefined.
#[derive(Clone, Copy, Default)]
struct Lane {
    /// A value that it is.
    scalar: Option<Id>,
    /// A vector that it is a component of.
    source: Option<(Id, u32)>,
}

impl Lane {
    fn is_undefined(self) -> bool {
        self.scalar.is_none() && self.source.is_none()
    }
}

impl Simplifier<'_> {
    fn size(&self, value: Id) -> u32 {
        self.module
            .part_count(self.module.type_of(value))
            .unwrap_or(1)
    }

    fn is_vector(&self, value: Id) -> bool {
        self.module[self.module.type_of(value)].op == Op::TypeVector
    }

    fn scalar_lane(&self, scalar: Id) -> Lane {
        let source = match (self.module[scalar].op, self.module.operands(scalar)) {
            (Op::Undef, _) => return Lane::default(),
            (Op::CompositeExtract, &[Operand::Id(vector), Operand::Literal(index)])
                if self.is_vector(vector) =>
            {
                Some((vector, index))
            }
            _ => None,
        };
        Lane {
            scalar: Some(scalar),
            source,
        }
    }

    /// Which of `parts`, laid end to end, has component `index`, and as which of its own.
    fn part_with(&self, parts: impl Iterator<Item = Id>, mut index: u32) -> Option<(Id, u32)> {
        for part in parts {
            match index.checked_sub(self.size(part)) {
                Some(rest) => index = rest,
                None => return Some((part, index)),
            }
        }
        None
    }

    fn lane(&self, mut value: Id, mut index: u32) -> Lane {
        for _ in 0..MAX_SEARCH_DEPTH {
            if !self.is_vector(value) {
                return self.scalar_lane(value);
            }
            let (operands, parts) = (self.module.operands(value), self.module.id_operands(value));
            let earlier = match self.module[value].op {
                Op::Undef => None,
                Op::CompositeConstruct | Op::ConstantComposite => self.part_with(parts, index),
                Op::VectorShuffle => operands[2 + index as usize]
                    .literal()
                    .and_then(|index| self.part_with(parts, index)),
                Op::CompositeInsert => Some((
                    self.module
                        .operand(value, usize::from(operands[2] != index.into())),
                    index,
                )),
                _ => break,
            };
            let Some(earlier) = earlier else {
                return Lane::default();
            };
            (value, index) = earlier;
        }
        if self.is_vector(value) {
            Lane {
                scalar: None,
                source: Some((value, index)),
            }
        } else {
            self.scalar_lane(value)
        }
    }

    /// Simplifies `id`, which extracts a component of `vector`.
    pub(super) fn component(&mut self, id: Id, vector: Id, index: u32) -> Option<Id> {
        match self.lane(vector, index) {
            Lane {
                scalar: Some(scalar),
                ..
            } => Some(scalar),
            Lane {
                source: Some((source, index)),
                ..
            } => self.rewrite(id, Op::CompositeExtract, &[source.into(), index.into()]),
            _ => Some(self.module.undef(self.module.type_of(id))),
        }
    }

    /// Simplifies `id`, which constructs, shuffles or inserts into a vector.
    pub(super) fn vector(&mut self, id: Id) -> Option<Id> {
        let ty = self.module.type_of(id);
        let lanes: SmallVec<[Lane; 4]> = (0..self.size(id))
            .map(|index| self.lane(id, index))
            .collect();
        let Some(first) = lanes.iter().find(|lane| !lane.is_undefined()) else {
            return Some(self.module.undef(ty));
        };
        if let Some((source, _)) = first.source
            && self.module.type_of(source) == ty
            && is_run(&lanes, source)
        {
            return Some(source);
        }
        if lanes.iter().all(|lane| {
            lane.scalar
                .is_some_and(|scalar| self.module.is_constant(scalar))
        }) {
            let parts: Operands = lanes
                .iter()
                .filter_map(|lane| lane.scalar.map(Operand::Id))
                .collect();
            return Some(self.module.intern(Op::ConstantComposite, Some(ty), &parts));
        }
        // A constructor is shorter than a shuffle, unless it needs extracts to feed it.
        if let Some(parts) = self.as_parts(id, &lanes, false) {
            return self.rewrite(id, Op::CompositeConstruct, &parts);
        }
        if let Some(operands) = self.as_shuffle(id, &lanes) {
            return self.rewrite(id, Op::VectorShuffle, &operands);
        }
        let parts = self.as_parts(id, &lanes, true)?;
        self.rewrite(id, Op::CompositeConstruct, &parts)
    }

    fn as_parts(&mut self, id: Id, mut lanes: &[Lane], with_extracts: bool) -> Option<Operands> {
        let mut parts = Operands::new();
        while let Some(&lane) = lanes.first() {
            let whole = lane
                .source
                .map(|(source, _)| (source, self.size(source) as usize));
            let whole = whole
                .filter(|&(source, size)| lanes.get(..size).is_some_and(|run| is_run(run, source)));
            let (part, size) = match (whole, lane.scalar) {
                (Some(whole), _) => whole,
                (_, Some(scalar)) if with_extracts || lane.source.is_none() => (scalar, 1),
                _ if lane.is_undefined() => (
                    self.module
                        .undef(self.module.component_type(self.module.type_of(id))),
                    1,
                ),
                _ => return None,
            };
            parts.push(part.into());
            lanes = &lanes[size..];
        }
        Some(parts)
    }

    /// Constants among the lanes come from a constant vector.
    fn as_shuffle(&mut self, id: Id, lanes: &[Lane]) -> Option<Operands> {
        let mut lanes = SmallVec::<[Lane; 4]>::from_slice(lanes);
        let loose = |lane: &&mut Lane| lane.source.is_none() && lane.scalar.is_some();
        if lanes.iter_mut().any(|lane| loose(&lane)) {
            let is_one_insert = self.module[id].op == Op::CompositeInsert
                && lanes.iter().filter(|lane| lane.scalar.is_some()).count() == 1;
            let mut scalars = lanes
                .iter_mut()
                .filter(loose)
                .filter_map(|lane| lane.scalar);
            let filler = scalars.next().filter(|_| !is_one_insert)?;
            if !scalars
                .chain([filler])
                .all(|scalar| constants::read(self.module, scalar).is_some())
            {
                return None;
            }
            let parts: Operands = lanes
                .iter()
                .map(|lane| {
                    lane.scalar
                        .filter(|_| lane.source.is_none())
                        .unwrap_or(filler)
                        .into()
                })
                .collect();
            let constant = self
                .module
                .intern(Op::ConstantComposite, self.module[id].ty, &parts);
            for (lane, index) in lanes.iter_mut().zip(0..).filter(|(lane, _)| loose(lane)) {
                lane.source = Some((constant, index));
            }
        }
        let mut sources = lanes.iter().filter_map(|lane| Some(lane.source?.0));
        let first = sources.next()?;
        let second = sources.find(|&source| source != first).unwrap_or(first);
        let indices = lanes.iter().map(|lane| match lane.source {
            Some((source, index)) if source == first => Some(index.into()),
            Some((source, index)) if source == second => Some((self.size(first) + index).into()),
            Some(_) => None,
            None => Some(0.into()),
        });
        [first, second]
            .map(|source| Some(source.into()))
            .into_iter()
            .chain(indices)
            .collect()
    }
}

/// Whether each defined lane is the component of `source` with its own index.
fn is_run(lanes: &[Lane], source: Id) -> bool {
    lanes
        .iter()
        .zip(0..)
        .all(|(lane, index)| lane.is_undefined() || lane.source == Some((source, index)))
}
