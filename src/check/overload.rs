//! Chooses among the functions that a call could mean.

use smallvec::SmallVec;

use crate::tree::{ExprId, Storage, TypeId, Unit};

/// The cost of an implicit conversion. Lower is better, and 0 is none at all.
pub type Rank = u32;

/// A language's implicit conversions.
pub trait Conversions {
    /// Whether, if no candidate is best on every argument, the least total cost wins.
    const BREAKS_TIES: bool;

    /// The cost of converting between two types that differ. `value` is what is converted, if it is
    /// an argument going in.
    fn rank(&self, unit: &Unit, value: Option<ExprId>, from: TypeId, to: TypeId) -> Option<Rank>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
    /// Not copied, so not converted.
    Reference,
}

impl From<Storage> for Direction {
    fn from(storage: Storage) -> Self {
        match storage {
            Storage::ParameterOut => Self::Out,
            Storage::ParameterInOut => Self::InOut,
            Storage::ParameterReference => Self::Reference,
            _ => Self::In,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    NoneFits,
    Ambiguous,
}

type Ranks = SmallVec<[Rank; 6]>;

/// The candidates so far that no other is better than.
pub struct Tournament<'a, K, C> {
    conversions: &'a C,
    pub(super) arguments: &'a [ExprId],
    leaders: SmallVec<[(K, Ranks); 2]>,
}

impl<'a, K: Copy, C: Conversions> Tournament<'a, K, C> {
    pub fn new(conversions: &'a C, arguments: &'a [ExprId]) -> Self {
        Self {
            conversions,
            arguments,
            leaders: SmallVec::new(),
        }
    }

    pub fn rank(
        &self,
        unit: &Unit,
        argument: ExprId,
        parameter: TypeId,
        direction: Direction,
    ) -> Option<Rank> {
        let ty = unit[argument].ty;
        let inward = || self.conversions.rank(unit, Some(argument), ty, parameter);
        let outward = || self.conversions.rank(unit, None, parameter, ty);
        match direction {
            _ if ty == parameter || parameter == TypeId::ERROR => Some(0),
            Direction::In => inward(),
            Direction::Out => outward(),
            Direction::InOut => inward().and(outward()).and(inward().max(outward())),
            Direction::Reference => inward().filter(|&rank| rank == 0),
        }
    }

    /// Enters a candidate that takes this many arguments. Of two that cost the same, the call is
    /// ambiguous.
    pub fn enter(
        &mut self,
        unit: &Unit,
        key: K,
        parameters: impl IntoIterator<Item = (TypeId, Direction)>,
    ) {
        let ranks = self
            .arguments
            .iter()
            .zip(parameters)
            .map(|(&argument, (ty, direction))| self.rank(unit, argument, ty, direction));
        let Some(ranks) = ranks.collect::<Option<Ranks>>() else {
            return;
        };
        let beats = |a: &Ranks, b: &Ranks| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
        if !self.leaders.iter().any(|(_, leader)| beats(leader, &ranks)) {
            self.leaders.retain(|(_, leader)| !beats(&ranks, leader));
            self.leaders.push((key, ranks));
        }
    }

    /// The candidate that needs no conversion, if one has been entered.
    pub fn exact(&self) -> Option<K> {
        self.leaders
            .first()
            .filter(|(_, ranks)| ranks.iter().all(|&rank| rank == 0))
            .map(|leader| leader.0)
    }

    pub fn leaders(&self) -> impl Iterator<Item = K> {
        self.leaders.iter().map(|leader| leader.0)
    }

    /// Whether all the leaders cost the same on each argument.
    pub fn is_tied(&self) -> bool {
        self.leaders.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }

    pub fn winner(&self) -> Result<K, Mismatch> {
        let total = |ranks: &Ranks| {
            if C::BREAKS_TIES {
                ranks.iter().map(|&rank| u64::from(rank)).sum()
            } else {
                0
            }
        };
        let least = self.leaders.iter().map(|(_, ranks)| total(ranks)).min();
        let mut best = self
            .leaders
            .iter()
            .filter(|(_, ranks)| Some(total(ranks)) == least);
        match (best.next(), best.next()) {
            (Some(leader), None) => Ok(leader.0),
            (Some(_), Some(_)) => self.exact().ok_or(Mismatch::Ambiguous),
            (None, _) => Err(Mismatch::NoneFits),
        }
    }
}
