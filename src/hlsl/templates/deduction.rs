//! Template argument deduction, and the partial ordering that is defined by it (C++ [temp.deduct],
//! [temp.class.order]).

use smallvec::{SmallVec, smallvec};

use super::pattern::{Head, Pattern};
use crate::{
    codes::Op,
    hlsl::{
        dialect::Dialect,
        modifiers::Keywords,
        types::{Access, Argument, Facts, Generic, Layers, Object, Typed},
    },
    tree::{Image, ImageUse, Length, Opaque, Parametric, Shape, Type, TypeArgument, TypeId, Types},
};

/// What deduction needs to know of types.
#[derive(Clone, Copy)]
pub struct Deducer<'a> {
    pub types: &'a Types,
    pub facts: &'a Facts,
    pub dialect: &'a Dialect<'a>,
}

/// What has been found for each parameter. It is a [`Pattern::Known`] except in partial ordering.
#[derive(Clone)]
pub struct Deduced(SmallVec<[Option<Pattern>; 4]>);

pub enum DeductionFailure {
    Mismatch,
    /// A parameter would be two things.
    Conflict(usize, [Pattern; 2]),
}

type Outcome = Result<(), DeductionFailure>;
type Parts = SmallVec<[Pattern; 3]>;

impl Deduced {
    pub fn new(count: usize, explicit: &[Argument]) -> Self {
        let known = |index| explicit.get(index).copied().map(Pattern::Known);
        Self((0..count).map(known).collect())
    }

    pub fn arguments(&self) -> SmallVec<[Option<Argument>; 4]> {
        let known = |found: &Option<Pattern>| match found {
            Some(Pattern::Known(argument)) => Some(*argument),
            _ => None,
        };
        self.0.iter().map(known).collect()
    }

    fn set(&mut self, index: usize, value: Pattern) -> Outcome {
        match self.0[index].get_or_insert_with(|| value.clone()) {
            earlier if *earlier == value => Ok(()),
            earlier => Err(DeductionFailure::Conflict(index, [earlier.clone(), value])),
        }
    }
}

fn of(ty: TypeId) -> Pattern {
    Pattern::Known(Argument::Type(ty.into()))
}

fn value(number: impl Into<i128>) -> Pattern {
    Pattern::Known(Argument::Value(number.into()))
}

fn require(holds: bool) -> Outcome {
    holds.then_some(()).ok_or(DeductionFailure::Mismatch)
}

impl Deducer<'_> {
    /// Whether `general`, which has `count` parameters, matches all that `special` does.
    pub fn is_at_least_as_specialised(
        self,
        special: &[Pattern],
        general: &[Pattern],
        count: usize,
    ) -> bool {
        let deduced = &mut Deduced::new(count, &[]);
        // An argument that is left to its default says nothing more.
        let at = |patterns: &[Pattern], index: usize| {
            patterns
                .get(index)
                .cloned()
                .unwrap_or(Pattern::NonDeduced(0))
        };
        (0..special.len().max(general.len())).all(|index| {
            match (at(general, index), at(special, index)) {
                (Pattern::NonDeduced(_), Pattern::Parameter(_)) => false,
                (general, special) => self.deduce(&general, &special, deduced).is_ok(),
            }
        })
    }

    /// Deduces from a call's argument, which may derive from what the pattern names.
    pub fn deduce_from_call(self, pattern: &Pattern, ty: TypeId, deduced: &mut Deduced) -> Outcome {
        let before = deduced.clone();
        let failure = match self.deduce(pattern, &of(ty), deduced) {
            Ok(()) => return Ok(()),
            Err(failure) => failure,
        };
        let record = self.facts.record(ty);
        let bases = record.map_or(&[][..], |record| &record.fields[..record.bases]);
        let contents = self.facts.contents(ty);
        for base in contents.into_iter().chain(bases.iter().map(|base| base.ty)) {
            deduced.clone_from(&before);
            if matches!(pattern, Pattern::Apply(..))
                && self.deduce_from_call(pattern, base, deduced).is_ok()
            {
                return Ok(());
            }
        }
        Err(failure)
    }

    pub fn deduce(self, pattern: &Pattern, actual: &Pattern, deduced: &mut Deduced) -> Outcome {
        use Pattern::{Apply, Array, Known, NonDeduced, Parameter, Qualified};
        match (pattern, actual) {
            (NonDeduced(_), _) => Ok(()),
            (&Parameter(index), _) => deduced.set(index, actual.clone()),
            // A negative value wraps where its parameter is unsigned.
            (&Known(Argument::Value(wanted @ ..0)), &Known(Argument::Value(value))) => {
                require(matches!(
                    value - wanted,
                    0 | 0x1_0000 | 0x1_0000_0000 | 0x1_0000_0000_0000_0000
                ))
            }
            (Known(wanted), Known(actual)) => require(wanted == actual),
            (&Qualified(wanted, ref plain), &Known(Argument::Type(Typed { ty, keywords }))) => {
                require(keywords.contains(wanted) && !keywords.contains(Keywords::REFERENCE))?;
                let keywords = keywords - wanted;
                self.deduce(
                    plain,
                    &Known(Argument::Type(Typed { ty, keywords })),
                    deduced,
                )
            }
            (&Qualified(wanted, ref plain), &Qualified(keywords, ref actual)) => {
                require(keywords.contains(wanted))?;
                self.deduce(plain, actual, deduced)
            }
            (Array(parts), Array(actual)) => self.deduce_each(&parts[..], &actual[..], deduced),
            (Array(parts), &Known(Argument::Type(typed))) => {
                self.deduce_each(&parts[..], &self.array_parts(typed)?, deduced)
            }
            (&Apply(head, ref parts), &Apply(its_head, ref actual)) => {
                Self::deduce_head(head, its_head, deduced)?;
                self.deduce_each(parts, actual, deduced)
            }
            (&Apply(head, ref parts), &Known(Argument::Type(typed))) => {
                require(typed.keywords.is_empty())?;
                let actual = self.arguments_of(head, typed.ty, deduced)?;
                self.deduce_each(parts, &actual, deduced)
            }
            // The operands of a `vk::SpirvType` have no types of their own to compare.
            (&Known(Argument::Type(typed)), Apply(..))
                if let Some(wrapper) = self.types.parametric(typed.ty) =>
            {
                require(wrapper.op == Op::Nop && operand(wrapper.arguments[0]) == *actual)
            }
            _ => Err(DeductionFailure::Mismatch),
        }
    }

    pub fn deduce_each(
        self,
        patterns: &[Pattern],
        actual: &[Pattern],
        deduced: &mut Deduced,
    ) -> Outcome {
        let mut pairs = patterns.iter().zip(actual);
        pairs.try_for_each(|(pattern, actual)| self.deduce(pattern, actual, deduced))
    }

    fn deduce_head(head: Head, actual: Head, deduced: &mut Deduced) -> Outcome {
        match (head, actual) {
            (Head::Parameter(index), Head::Template(template)) => {
                deduced.set(index, Pattern::Known(Argument::Template(template)))
            }
            (Head::Parameter(index), Head::Parameter(its)) => {
                deduced.set(index, Pattern::Parameter(its))
            }
            _ => require(head == actual),
        }
    }

    fn array_parts(self, array: Typed) -> Result<[Pattern; 2], DeductionFailure> {
        let (ty, length) = (self.types.as_array(array.ty)).ok_or(DeductionFailure::Mismatch)?;
        let length = match length {
            Length::Known(extent) => value(extent.value),
            _ => Pattern::NonDeduced(0),
        };
        Ok([
            Pattern::Known(Argument::Type(Typed { ty, ..array })),
            length,
        ])
    }

    /// The arguments with which `head` gives the type.
    fn arguments_of(
        self,
        head: Head,
        ty: TypeId,
        deduced: &mut Deduced,
    ) -> Result<Parts, DeductionFailure> {
        if let Head::Generic(generic) = head {
            return (self.generic_arguments(generic, ty)).ok_or(DeductionFailure::Mismatch);
        }
        let instance = self.facts.instance(ty).ok_or(DeductionFailure::Mismatch)?;
        Self::deduce_head(head, Head::Template(instance.template), deduced)?;
        Ok(instance
            .arguments
            .iter()
            .copied()
            .map(Pattern::Known)
            .collect())
    }

    fn generic_arguments(self, generic: Generic, ty: TypeId) -> Option<Parts> {
        Some(match (generic, self.types.get(ty), self.facts.object(ty)) {
            (Generic::Vector, Type::Numeric(scalar, Shape::Vector(size)), _) => {
                smallvec![of(TypeId::of(scalar)), value(size)]
            }
            (Generic::Matrix, Type::Numeric(scalar, Shape::Matrix { columns, rows }), _) => {
                smallvec![of(TypeId::of(scalar)), value(columns), value(rows)]
            }
            (Generic::Image(access, dim, layers), Type::Image(image), _)
                if image.dim == dim && is_of_kind(image, access, layers) =>
            {
                let (scalar, shape) = image.texel.numeric()?;
                smallvec![of(TypeId::new(self.dialect.scalar(scalar)?, shape))]
            }
            (Generic::RayQuery, Type::Opaque(Opaque::FlaggedRayQuery(flags)), _) => {
                smallvec![value(flags)]
            }
            (Generic::Patch(_), ..) => self.array_parts(ty.into()).ok()?.into_iter().collect(),
            (Generic::Buffer(kind), _, Some(Object::Buffer(its, element))) if kind == its => {
                smallvec![of(element)]
            }
            (Generic::Stream(mode), _, Some(Object::Stream(its, vertex))) if mode == its => {
                smallvec![of(vertex)]
            }
            (Generic::Node(kind), _, Some(Object::Node(its, record))) if kind == its => {
                smallvec![of(record)]
            }
            (Generic::BufferPointer, _, Some(Object::Pointer { pointee, alignment })) => {
                smallvec![of(pointee), value(alignment)]
            }
            _ => spirv_type_arguments(generic, self.types.parametric(ty)?)?,
        })
    }
}

fn is_of_kind(image: Image, access: Access, layers: Layers) -> bool {
    (image.usage == ImageUse::Storage) == matches!(access, Access::Write | Access::Ordered)
        && image.arrayed == matches!(layers, Layers::Array | Layers::SampleArray)
        && image.multisampled == matches!(layers, Layers::Samples | Layers::SampleArray)
}

fn spirv_type_arguments(generic: Generic, ty: &Parametric) -> Option<Parts> {
    let mut parts: Parts = match (generic, ty.footprint) {
        _ if ty.op == Op::Nop => {
            return match operand(ty.arguments[0]) {
                Pattern::Apply(head, parts) if head == Head::Generic(generic) => {
                    Some(parts.iter().cloned().collect())
                }
                _ => None,
            };
        }
        (Generic::SpirvType, Some((size, alignment))) => {
            smallvec![value(ty.op.0), value(size), value(alignment)]
        }
        (Generic::SpirvOpaqueType, None) => smallvec![value(ty.op.0)],
        _ => return None,
    };
    parts.extend(ty.arguments.iter().copied().map(operand));
    Some(parts)
}

/// How the source spells an operand of a `vk::SpirvType`.
fn operand(argument: TypeArgument) -> Pattern {
    let apply = |generic, parts: &[Pattern]| Pattern::Apply(Head::Generic(generic), parts.into());
    let constant = |ty, number: u32| apply(Generic::IntegralConstant, &[of(ty), value(number)]);
    match argument {
        TypeArgument::Type(ty) | TypeArgument::Stored(ty, _) => of(ty),
        TypeArgument::Constant(scalar, extent) => constant(TypeId::of(scalar), extent.value),
        TypeArgument::Literal(word) => apply(Generic::Literal, &[constant(TypeId::UINT, word)]),
    }
}
