//! The decorations that inline SPIR-V spells out: each is given once, to a target that can have it.

use rustc_hash::FxHashSet;

use super::violation::{Rule::*, Verdict, Violations, ensure, prohibit};
use crate::{
    codes::{Decoration as D, Kind, Op, Scope, StorageClass as S},
    ir::{Decorated, Flags, Id, Module},
};

/// To the nearest even number, and towards zero.
const ROUNDING_MODES: [Option<u32>; 2] = [Some(0), Some(1)];

pub fn check(module: &Module, violations: &mut Violations) {
    let mut seen = FxHashSet::default();
    for found in module.decorations() {
        let target = &module[found.target];
        violations.check(target.span, || {
            let name = Kind::Decoration.spelling(found.decoration);
            let subject = match found.decoration {
                D::OffsetIdEXT => D::Offset,
                other => other,
            };
            let is_new = seen.insert((found.target, found.member, subject));
            ensure!(
                is_new && !is_flagged(target.flags, found.decoration)
                    || found.decoration == D::UserSemantic,
                WellFormed,
                "the decoration `{name}` is given twice"
            );
            ensure!(
                suits(found.decoration, target.op, found.member.is_some())
                    && suits_memory(module, found.decoration, found.target),
                WellFormed,
                "the decoration `{name}` does not apply to this"
            );
            values(module, &found)
        });
    }
}

fn values(module: &Module, found: &Decorated) -> Verdict {
    let scope = || module.constant_word(found.values.first()?.id()?).map(Scope);
    prohibit! {
        found.decoration == D::FPRoundingMode && !ROUNDING_MODES.contains(&found.literal())
            => "FPRoundingMode-04675", "Vulkan rounds only to the nearest even number or to zero";
        found.decoration == D::UniformId
            && !matches!(scope(), Some(Scope::Workgroup | Scope::Subgroup))
            => "None-04636", "a value can be uniform only in a workgroup or a subgroup";
    }
    Ok(())
}

/// Only a buffer or a storage image can be denied reads. A private variable can be denied writes.
fn suits_memory(module: &Module, decoration: D, target: Id) -> bool {
    let (D::NonWritable | D::NonReadable, Op::Variable) = (decoration, module[target].op) else {
        return true;
    };
    let image = module.image(module.innermost_element(module.pointee(target)));
    match module.class_of(target) {
        Some(S::Private | S::Function) => {
            decoration == D::NonWritable && module.target.has_spirv(4)
        }
        Some(S::UniformConstant) => image.is_none_or(|image| image.storage),
        class => !matches!(class, Some(S::Input | S::Output | S::Workgroup)),
    }
}

/// The writer makes a decoration of each of these flags.
fn is_flagged(flags: Flags, decoration: D) -> bool {
    match decoration {
        D::RelaxedPrecision => flags.contains(Flags::RELAXED_PRECISION),
        D::NonUniform => flags.contains(Flags::NON_UNIFORM),
        _ => false,
    }
}

/// Whether a decoration can be put on this kind of target.
fn suits(decoration: D, op: Op, is_member: bool) -> bool {
    let is_variable = matches!(op, Op::Variable | Op::UntypedVariableKHR);
    let is_memory = is_variable || op == Op::FunctionParameter || op == Op::BufferPointerEXT;
    match decoration {
        D::SpecId => {
            (Op::SpecConstantTrue..=Op::SpecConstant).contains(&op) || op == Op::SpecConstantDataKHR
        }
        D::Block | D::BufferBlock => op == Op::TypeStruct && !is_member,
        D::GLSLShared | D::GLSLPacked => false,
        D::ArrayStride => op.makes_type() && op != Op::TypeStruct,
        D::RowMajor | D::ColMajor | D::MatrixStride => is_member,
        D::BuiltIn => is_member || is_variable || op.makes_constant(),
        D::Binding | D::DescriptorSet | D::InputAttachmentIndex | D::Index => is_variable,
        D::Location | D::Invariant | D::Offset => is_member || is_variable,
        D::Aliased | D::AliasedPointer | D::RestrictPointer => is_memory,
        D::NoPerspective
        | D::Flat
        | D::Patch
        | D::Centroid
        | D::Sample
        | D::Component
        | D::Stream
        | D::XfbBuffer
        | D::XfbStride
        | D::Restrict
        | D::Volatile
        | D::Coherent
        | D::NonWritable
        | D::NonReadable => is_member || is_memory,
        D::OffsetIdEXT => is_member,
        D::ArrayStrideIdEXT | D::UTFEncodedKHR => {
            matches!(op, Op::TypeArray | Op::TypeRuntimeArray)
        }
        D::NoContraction | D::FPFastMathMode | D::CounterBuffer => !is_member,
        D::LinkageAttributes => is_variable || op == Op::Function,
        D::FPRoundingMode => op == Op::FConvert,
        D::NoSignedWrap | D::NoUnsignedWrap => matches!(
            op,
            Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate | Op::ExtInst
        ),
        D::CooperativeMatrixTransposeEXT => !is_member && !is_memory && !op.makes_type(),
        D::RelaxedPrecision => is_member || !op.makes_type(),
        D::Uniform | D::UniformId | D::NonUniform => !op.makes_type(),
        _ => true,
    }
}
