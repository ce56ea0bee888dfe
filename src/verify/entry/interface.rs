//! The variables of one entry point: which storage its stage has, and its inputs and outputs.

use smallvec::SmallVec;

use super::{
    Entry, Global, built_ins,
    feedback::{self, Feedback},
    locations::Locations,
};
use crate::{
    codes::{BuiltIn, Decoration as D, Kind, StorageClass as S},
    ir::Id,
    options::{Stage::*, Stages},
    verify::{
        decorations::Decorated,
        facts::{Class, Contents},
        violation::{
            Rule::{self, *},
            Verdict, Violations, ensure, prohibit,
        },
    },
};

/// The stages that have a storage class, with the rule that says so and what it holds.
fn stages(class: S) -> Option<(Stages, Rule, &'static str)> {
    let of = Stages::of;
    Some(match class {
        S::Output => (
            of(&[
                Vertex,
                TessControl,
                TessEvaluation,
                Geometry,
                Fragment,
                Task,
                Mesh,
            ]),
            Standalone("None-04644"),
            "outputs",
        ),
        S::Workgroup => (Stages::WORKGROUP, Standalone("None-04645"), "shared memory"),
        S::TaskPayloadWorkgroupEXT => (of(&[Task, Mesh]), Spirv, "task payload"),
        S::TileImageEXT => (of(&[Fragment]), Standalone("None-08720"), "tile images"),
        S::TileAttachmentQCOM => (
            of(&[Fragment, Compute]),
            Standalone("TileShadingQCOM-10686"),
            "tile attachments",
        ),
        S::RayPayloadKHR => (
            of(&[RayGeneration, ClosestHit, Miss]),
            Standalone("RayPayloadKHR-04698"),
            "outgoing ray payload",
        ),
        S::IncomingRayPayloadKHR => (
            of(&[AnyHit, ClosestHit, Miss]),
            Standalone("IncomingRayPayloadKHR-04699"),
            "incoming ray payload",
        ),
        S::HitAttributeKHR => (
            of(&[Intersection, AnyHit, ClosestHit]),
            Standalone("HitAttributeKHR-04701"),
            "hit attributes",
        ),
        S::CallableDataKHR => (
            of(&[RayGeneration, ClosestHit, Miss, Callable]),
            Standalone("CallableDataKHR-04704"),
            "outgoing callable data",
        ),
        S::IncomingCallableDataKHR => (
            of(&[Callable]),
            Standalone("IncomingCallableDataKHR-04705"),
            "incoming callable data",
        ),
        S::ShaderRecordBufferKHR => (
            Stages::RAY,
            Standalone("ShaderRecordBufferKHR-07119"),
            "shader record",
        ),
        S::HitObjectAttributeNV | S::HitObjectAttributeEXT => {
            (of(&[RayGeneration, ClosestHit, Miss]), Spirv, "hit objects")
        }
        _ => return None,
    })
}

/// The classes of which an entry point has one variable at most, with the rule and what that holds.
fn only_one(class: S) -> Option<(Rule, &'static str)> {
    Some(match class {
        S::PushConstant => (Standalone("OpEntryPoint-06674"), "block of push constants"),
        S::IncomingRayPayloadKHR => (
            Standalone("IncomingRayPayloadKHR-04700"),
            "incoming ray payload",
        ),
        S::HitAttributeKHR => (
            Standalone("HitAttributeKHR-04702"),
            "variable of hit attributes",
        ),
        S::IncomingCallableDataKHR => (
            Standalone("IncomingCallableDataKHR-04706"),
            "variable of incoming callable data",
        ),
        S::TaskPayloadWorkgroupEXT => (Spirv, "task payload"),
        _ => return None,
    })
}

/// An input or an output, or a member of a block of them.
#[derive(Clone, Copy)]
pub(super) struct Varying<'a> {
    pub entry: &'a Entry<'a>,
    pub variable: Id,
    pub class: S,
    pub is_used: bool,
    /// Without any array that has an element for each vertex or primitive.
    pub ty: Id,
    /// The block, and the member's index.
    pub member: Option<(Id, usize)>,
    pub decorated: Decorated<'a>,
    pub of_variable: Decorated<'a>,
}

impl<'a> Varying<'a> {
    pub fn name(self) -> String {
        match self.member {
            Some((block, index)) => self.entry.context.name(block, Some(index)),
            None => self.entry.context.name(self.variable, None),
        }
    }

    /// Its own, or its block's.
    #[inline]
    pub fn has(&self, decoration: D) -> bool {
        self.decorated.has(decoration) || self.of_variable.has(decoration)
    }

    /// Those of a struct, or of an array of them.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = Self> {
        let context = self.entry.context;
        let block = context.innermost_element(self.ty);
        let types = match context.facts(block).is(Class::STRUCT) {
            true => context.module.operands(block),
            false => &[],
        };
        (types.iter().filter_map(|it| it.id()))
            .enumerate()
            .map(move |(index, ty)| Self {
                ty,
                member: Some((block, index)),
                decorated: self.entry.context.decorations.of_member(block, index),
                ..self
            })
    }

    /// Whether the variable has an element for each vertex or primitive.
    fn is_arrayed(self) -> bool {
        let has = |decoration| {
            self.has(decoration) || self.members().next().is_some_and(|it| it.has(decoration))
        };
        match (self.entry.stage, self.class) {
            (TessControl, _) | (TessEvaluation, S::Input) => !has(D::Patch),
            (Geometry, S::Input) | (Mesh, S::Output) => true,
            (Fragment, S::Input) => has(D::PerVertexKHR),
            _ => false,
        }
    }
}

/// What the variables so far have taken.
#[derive(Default)]
struct Taken {
    classes: SmallVec<[S; 4]>,
    built_ins: SmallVec<[(S, BuiltIn); 8]>,
    locations: Locations,
    feedback: Feedback,
    /// Whether shared memory is in blocks.
    has_shared_blocks: Option<bool>,
}

pub(super) fn check(entry: &Entry, globals: &[Global], violations: &mut Violations) {
    let mut taken = Taken::default();
    for &global in globals {
        violations.check(entry.place_of(global), || {
            variable(entry, global, &mut taken)
        });
    }
}

fn variable(entry: &Entry, global: Global, taken: &mut Taken) -> Verdict {
    let (context, module) = (entry.context, entry.context.module);
    let facts = context.facts(global.id);
    let (class, Some(ty)) = (facts.storage, facts.pointee()) else {
        return Ok(());
    };
    let name = || context.name(global.id, None);
    if let Some((stages, rule, what)) = stages(class).filter(|_| global.user.is_some()) {
        ensure!(
            stages.contains(entry.stage),
            rule,
            "a {} shader has no {what}, and cannot use {}",
            entry.stage.name(),
            name()
        );
    }
    if let Some((rule, what)) = only_one(class) {
        let has_banks = || module.decorations().any(|it| it.decoration == D::BankNV);
        ensure!(
            !taken.classes.contains(&class) || class == S::PushConstant && has_banks(),
            rule,
            "a shader can use only one {what}, and {} is a second",
            name()
        );
        taken.classes.push(class);
    }
    match class {
        S::Workgroup => {
            let is_block = context.facts(ty).holds(Contents::BLOCK);
            ensure!(
                *taken.has_shared_blocks.get_or_insert(is_block) == is_block,
                Spirv,
                "either all shared variables are blocks or none is, and {} differs from the others",
                name()
            );
            Ok(())
        }
        S::Input | S::Output if module.target.is_vulkan() => {
            let decorated = context.decorations.of(global.id);
            let whole = Varying {
                entry,
                variable: global.id,
                is_used: global.user.is_some(),
                class,
                ty,
                member: None,
                decorated,
                of_variable: decorated,
            };
            input_or_output(whole, taken)
        }
        _ => Ok(()),
    }
}

fn input_or_output(mut whole: Varying, taken: &mut Taken) -> Verdict {
    let module = whole.entry.context.module;
    let built_in = whole.decorated.built_in();
    prohibit! {
        whole.has(D::PerVertexKHR) && (whole.entry.stage, whole.class) != (Fragment, S::Input)
            => "PerVertexKHR-06777",
            "only an input of a fragment shader can be read for each vertex, and {} is none",
                whole.name();
        whole.has(D::PerVertexKHR) && !module.is_array(whole.ty) => "Input-06778",
            "{} has a value for each vertex, and must be an array", whole.name();
    }
    if module.is_array(whole.ty)
        && whole.is_arrayed()
        && built_in.is_none_or(built_ins::may_be_arrayed)
    {
        whole.ty = module.operand(whole.ty, 0);
    }
    let mut is_built_in = part(whole, taken)?;
    for member in whole.members() {
        is_built_in |= part(member, taken)?;
    }
    if whole.class == S::Output && whole.entry.context.facts(whole.ty).holds(Contents::BITS64) {
        feedback::check_block(whole)?;
    }
    match is_built_in {
        true => Ok(()),
        false => taken.locations.add(whole),
    }
}

/// A variable, or one of its members. Gives whether it is a built-in.
fn part(part: Varying, taken: &mut Taken) -> Verdict<bool> {
    interpolation(part)?;
    if part.class == S::Output && part.decorated.has(D::Offset) {
        taken.feedback.capture(part)?;
    }
    let Some(built_in) = part.decorated.built_in() else {
        return Ok(false);
    };
    built_ins::check(part, built_in)?;
    let is_repeated = taken.built_ins.contains(&(part.class, built_in));
    let name = || Kind::BuiltIn.spelling(built_in);
    prohibit! {
        is_repeated && part.class == S::Input
            => "OpEntryPoint-09658", "the built-in `{}` is an input twice", name();
        is_repeated => "OpEntryPoint-09659", "the built-in `{}` is an output twice", name();
        part.has(D::Location) || part.has(D::Component)
            => "Location-04915", "the built-in `{}` cannot have a location", name();
    }
    taken.built_ins.push((part.class, built_in));
    Ok(true)
}

fn interpolation(part: Varying) -> Verdict {
    let facts = part.entry.context.facts(part.ty);
    let has = |decoration| part.decorated.has(decoration);
    let is_qualified = has(D::Flat) || has(D::NoPerspective) || has(D::Sample) || has(D::Centroid);
    let place = (part.entry.stage, part.class);
    ensure!(
        !has(D::PerPrimitiveEXT) || matches!(place, (Fragment, S::Input) | (Mesh, S::Output)),
        Spirv,
        "{} cannot be per primitive in this stage",
        part.name()
    );
    let is_discrete =
        facts.holds(Contents::DISCRETE) && facts.is(Class::NUMBER) && part.member.is_none();
    prohibit! {
        is_qualified && place == (Fragment, S::Output) => "Flat-06201",
            "{} is an output of a fragment shader, and is not interpolated", part.name();
        is_qualified && place == (Vertex, S::Input) => "Flat-06202",
            "{} is an input of a vertex shader, and is not interpolated", part.name();
        is_discrete && place == (Fragment, S::Input) && !has(D::Flat) && !has(D::PerVertexKHR)
            => "Flat-04744",
            "{} is an integer or a double, and must be flat", part.name();
    }
    Ok(())
}
