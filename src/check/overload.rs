//! What overload resolution is made of in both languages.

use smallvec::SmallVec;

use crate::tree::{ExprId, Scalar, Storage, TypeId, Unit};

/// The cost of an implicit conversion. Lower is better, and 0 is none at all.
pub type Rank = u64;

/// A language's implicit conversions.
pub trait Conversions {
    /// The cost of converting between two types that differ. `value` is what is converted, if it is
    /// an argument going in.
    fn rank(&self, unit: &Unit, value: Option<ExprId>, from: TypeId, to: TypeId) -> Option<Rank>;

    /// Whether a built-in function has overloads of this type for arguments of other types to reach.
    fn has_scalar(&self, _: Scalar) -> bool {
        true
    }

    /// The cost of passing an argument, and of copying it back.
    fn rank_argument(
        &self,
        unit: &Unit,
        argument: ExprId,
        parameter: TypeId,
        direction: Direction,
    ) -> Option<Rank> {
        let ty = unit[argument].ty;
        let inward = || self.rank(unit, Some(argument), ty, parameter);
        let outward = || self.rank(unit, None, parameter, ty);
        match direction {
            _ if ty == parameter || parameter == TypeId::ERROR => Some(0),
            Direction::In => inward(),
            Direction::Out => outward(),
            Direction::InOut => Some(inward()? + outward()?),
            Direction::Reference => inward().filter(|&rank| rank == 0),
        }
    }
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

/// GLSL's rule (4.60, 6.1): the candidates so far that no other beats on every argument.
pub struct OverloadResolution<'a, K, C> {
    pub(super) conversions: &'a C,
    pub(super) arguments: &'a [ExprId],
    best: SmallVec<[(K, Ranks); 2]>,
}

impl<'a, K: Copy, C: Conversions> OverloadResolution<'a, K, C> {
    pub fn new(conversions: &'a C, arguments: &'a [ExprId]) -> Self {
        Self {
            conversions,
            arguments,
            best: SmallVec::new(),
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
            .map(|(&argument, (ty, direction))| {
                self.conversions
                    .rank_argument(unit, argument, ty, direction)
            });
        let Some(ranks) = ranks.collect::<Option<Ranks>>() else {
            return;
        };
        let beats = |a: &Ranks, b: &Ranks| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
        if !self
            .best
            .iter()
            .any(|(_, candidate)| beats(candidate, &ranks))
        {
            self.best.retain(|(_, candidate)| !beats(&ranks, candidate));
            self.best.push((key, ranks));
        }
    }

    /// The candidate that needs no conversion, if one has been entered.
    pub fn exact(&self) -> Option<K> {
        self.best
            .first()
            .filter(|(_, ranks)| ranks.iter().all(|&rank| rank == 0))
            .map(|candidate| candidate.0)
    }

    pub fn best(&self) -> impl Iterator<Item = K> {
        self.best.iter().map(|candidate| candidate.0)
    }

    /// Whether all the best cost the same on each argument.
    pub fn is_tied(&self) -> bool {
        self.best.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }

    pub fn winner(&self) -> Result<K, Mismatch> {
        match self.best[..] {
            [] => Err(Mismatch::NoneFits),
            [(only, _)] => Ok(only),
            _ => self.exact().ok_or(Mismatch::Ambiguous),
        }
    }
}
