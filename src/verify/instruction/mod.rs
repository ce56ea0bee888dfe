//! The rules about one instruction of a function: its signature, then those of its family.

mod array_conversions;
mod composites;
mod cooperative;
mod encodings;
mod images;
mod memory;
mod mendable;
mod pattern;
mod scopes;
mod signatures;

pub use composites::check_construct;
pub use mendable::breaks_mendable_rule;
pub use pattern::Pattern;
pub use signatures::{BOOL, F32, FLOAT, I32, INT};

use super::{
    context::{Context, Decoded},
    entry::Restriction,
    facts::{Class, Contents, Role},
    violation::{Rule::*, Verdict, ensure, fail},
};
use crate::{
    codes::{Glsl450, Kind, Op, StorageClass},
    ir::{Id, Operand},
};
use mendable::{is_unshared_atomic, non_constant_operand};
use pattern::Anchor;
use signatures::Signature;

/// Takes note that only some entry points may run the instruction in hand.
pub type Restrict<'a> = &'a mut dyn FnMut(Restriction);

#[inline(always)]
pub fn check(context: &Context, inst: Decoded, restrict: Restrict) -> Verdict {
    let Decoded {
        id, op, operands, ..
    } = inst;
    if context.precedes_legalisation && awaits_legalisation(context, id) {
        return Ok(());
    }
    // Most instructions are loads and stores, whose signatures one comparison settles.
    match (op, operands) {
        (Op::Load, &[Operand::Id(pointer), ..]) => {
            return memory::load(context, inst, pointer, restrict);
        }
        (Op::Store, &[Operand::Id(pointer), Operand::Id(value), ..]) => {
            return memory::store(context, inst, [pointer, value], restrict);
        }
        (Op::AccessChain | Op::InBoundsAccessChain, _) => {
            return memory::access_chain(context, inst, 1);
        }
        (Op::ExtInst, _) => return extended(context, inst, restrict),
        _ => check_signature(context, inst, signatures::of_opcode(op))?,
    }
    if (Op::ConvertFToU..=Op::Bitcast).contains(&op)
        && context.facts(id).is(Class::COOPERATIVE_MATRIX)
    {
        cooperative::conversion(context, id)?;
    }
    match op {
        Op::FunctionCall => call(context, id),
        Op::VectorShuffle => composites::shuffle(context, inst),
        Op::CompositeConstruct => check_construct(context, inst),
        Op::CompositeExtract => composites::extract(context, inst),
        Op::CompositeInsert => composites::insert(context, inst),
        Op::Select => composites::select(context, id),
        Op::Bitcast => composites::bitcast(context, id),
        Op::Transpose
        | Op::VectorTimesMatrix
        | Op::MatrixTimesVector
        | Op::MatrixTimesMatrix
        | Op::OuterProduct => composites::matrix_product(context, id),
        _ if (Op::ConvertFToU..=Op::FConvert).contains(&op) => encodings::conversion(context, id),
        _ if (Op::ConvertFToU..=Op::Dot).contains(&op) => Ok(()),
        _ if (Op::Any..=Op::Not).contains(&op) => Ok(()),
        _ => uncommon(context, id, restrict),
    }
}

/// Until legalisation, a handle may be a value of another type than its descriptor's, and a pointer
/// may be one to a copy.
fn awaits_legalisation(context: &Context, id: Id) -> bool {
    let module = context.module;
    let is_address = matches!(module[id].op, Op::Load | Op::Store);
    let handles = match is_address {
        true => Contents::RESOURCE,
        false => Contents::RESOURCE | Contents::LOGICAL_POINTER,
    };
    // A pass that replaces a variable leaves its chains for the simplifier to retype.
    module[id].op == Op::AccessChain
        || module.interpolant(id).is_some()
        || module
            .id_operands(id)
            .chain([id])
            .any(|it| context.facts(it).holds(handles))
}

#[inline(never)]
fn uncommon(context: &Context, id: Id, restrict: Restrict) -> Verdict {
    let op = context.module[id].op;
    Restriction::of_opcode(op)
        .into_iter()
        .for_each(&mut *restrict);
    let is_of_extension = op > Op::PtrDiff;
    if is_of_extension
        && context
            .module
            .operands(id)
            .iter()
            .any(|it| it.literal().is_some())
    {
        super::grammar::check_literals(context.module, id)?;
    }
    if is_of_extension {
        extension_operands(context, id)?;
    }
    if let Some(what) = non_constant_operand(context.module, id) {
        fail!(Spirv, "{what} must be a constant");
    }
    match op {
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            memory::access_chain(context, context.decode(id), 2)
        }
        Op::ArrayLength => memory::array_length(context, id),
        Op::CopyMemory | Op::CopyMemorySized => memory::copy(context, id, restrict),
        Op::CompositeConstructReplicateEXT => composites::replicate(context, id),
        Op::BitcastExtractEXT => encodings::extraction(context, id),
        Op::CopyLogical => composites::copy_logical(context, id),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
            composites::pair(context, id, context.operand_type(id, 0), true)
        }
        Op::BitFieldInsert
        | Op::BitFieldSExtract
        | Op::BitFieldUExtract
        | Op::BitReverse
        | Op::BitCount => {
            ensure!(
                context
                    .facts(context.module.operand(id, 0))
                    .is(Class::BITS32),
                Runtime("None-10824"),
                "Vulkan has this bit operation only for 32-bit integers"
            );
            Ok(())
        }
        _ if (Op::SDot..=Op::SUDotAccSat).contains(&op) => {
            let has_format = (context.module.operands(id).iter()).any(|it| it.literal().is_some());
            let factor = context.facts(context.module.operand(id, 0));
            ensure!(
                if has_format {
                    I32.admits(factor)
                } else {
                    factor.is(Class::VECTOR)
                },
                WellFormed,
                "a dot product takes vectors, or 32-bit integers and the format that packs them"
            );
            Ok(())
        }
        Op::TraceRayKHR | Op::TraceRayMotionNV | Op::ExecuteCallableKHR | Op::EmitMeshTasksEXT => {
            memory::payload(context, id)
        }
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => {
            cooperative::multiply_add(context, id)
        }
        Op::CooperativeMatrixReduceEXT => cooperative::reduce(context, id),
        Op::CooperativeMatrixConvertUseEXT => cooperative::conversion(context, id),
        Op::CooperativeMatrixTransposeNV => cooperative::transpose(context, id),
        Op::CooperativeMatrixPerElementOpEXT => cooperative::per_element(context, id),
        Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => {
            cooperative::vector_product(context, id)
        }
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
            cooperative::access(context, id)?;
            cooperative::interleaving(context, id)
        }
        Op::CooperativeMatrixLoadNV
        | Op::CooperativeMatrixStoreNV
        | Op::CooperativeMatrixLoadTensorNV
        | Op::CooperativeMatrixStoreTensorNV
        | Op::CooperativeVectorLoadNV
        | Op::CooperativeVectorStoreNV => cooperative::access(context, id),
        Op::CompositeConstructCoopMatQCOM
        | Op::CompositeExtractCoopMatQCOM
        | Op::BitCastArrayQCOM
        | Op::ExtractSubArrayQCOM => array_conversions::check(context, id),
        _ if op.is_atomic() => {
            memory::atomic(context, id, restrict)?;
            scopes::check(context, id, restrict)
        }
        _ if images::is_image_instruction(op) => images::check(context, id, restrict),
        _ if op >= Op::ControlBarrier => scopes::check(context, id, restrict),
        _ => Ok(()),
    }
}

/// What no pattern says: which operands are types, and that only some opcodes take a variable
/// (SPIR-V 2.16.1).
fn extension_operands(context: &Context, id: Id) -> Verdict {
    let (module, op) = (context.module, context.module[id].op);
    let name = || Kind::Op.spelling(op);
    let mut operands = module.id_operands(id).map(|it| context.facts(it));
    if op.takes_type() {
        ensure!(
            operands.next().is_some_and(|it| it.role == Role::Type),
            WellFormed,
            "operand 1 of `Op{}` must be a type",
            name()
        );
    }
    let may_take_pointers = !signatures::of_opcode(op).is_empty()
        || op.uses_hit_object()
        || op.uses_node_payloads()
        || op.entry().is_none();
    ensure!(
        may_take_pointers || !operands.any(|it| it.holds(Contents::LOGICAL_POINTER)),
        WellFormed,
        "`Op{}` cannot take a variable by reference",
        name()
    );
    Ok(())
}

#[cold]
fn check_opcode(context: &Context, id: Id) -> Verdict {
    let inst = context.decode(id);
    check_signature(context, inst, signatures::of_opcode(inst.op))
}

#[inline]
fn check_signature(context: &Context, inst: Decoded, signature: Signature) -> Verdict {
    let [result, patterns @ ..] = signature else {
        return Ok(());
    };
    let module = context.module;
    let anchor_type = |anchor| match anchor {
        Anchor::Result => inst.ty,
        Anchor::Operand(index) => module[inst.ids().nth(index.into())?].ty,
    };
    for ((pattern, value), index) in patterns.iter().zip(inst.ids()).zip(0..) {
        let ty = module[value].ty;
        if !ty.is_some_and(|ty| pattern.matches(context, ty, anchor_type))
            && !pattern.is_unchecked()
        {
            return mismatch(context, inst.id, Anchor::Operand(index), *pattern, ty);
        }
    }
    match inst.ty {
        Some(ty) if !result.matches(context, ty, anchor_type) => {
            mismatch(context, inst.id, Anchor::Result, *result, Some(ty))
        }
        _ => Ok(()),
    }
}

#[cold]
fn mismatch(context: &Context, id: Id, what: Anchor, due: Pattern, found: Option<Id>) -> Verdict {
    let module = context.module;
    let name = match module.glsl450(id) {
        Some(code) => Kind::GLSLstd450.spelling(code).to_owned(),
        None => format!("Op{}", Kind::Op.spelling(module[id].op)),
    };
    let found = found.map_or("no value".to_owned(), |ty| {
        format!("`{}`", module.type_name(ty))
    });
    let (what, due) = (what.describe(), due.describe());
    fail!(WellFormed, "{what} of `{name}` must be {due}, not {found}")
}

/// An instruction of an extended set. Only `GLSL.std.450` has signatures.
#[inline(never)]
fn extended(context: &Context, inst: Decoded, restrict: Restrict) -> Verdict {
    let (module, id) = (context.module, inst.id);
    let Some(code) = module.glsl450(id) else {
        let set = module.set_name(inst.operand(0)).unwrap_or_default();
        ensure!(
            !set.starts_with("NonSemantic.") || context.facts(id).is(Class::VOID),
            WellFormed,
            "an instruction of `{set}` gives no result, so its function must be `void`"
        );
        return Ok(());
    };
    let operands = &inst.operands[2..];
    check_signature(
        context,
        Decoded { operands, ..inst },
        signatures::of_glsl450(code),
    )?;
    let first = || context.operand_type(id, 2);
    match code {
        Glsl450::ModfStruct => composites::pair(context, id, first(), true)?,
        Glsl450::FrexpStruct => composites::pair(context, id, first(), false)?,
        Glsl450::Determinant | Glsl450::MatrixInverse => ensure!(
            module.part_count(first()) == module.part_count(module.operand(first(), 0)),
            WellFormed,
            "the matrix must be square"
        ),
        Glsl450::InterpolateAtCentroid
        | Glsl450::InterpolateAtSample
        | Glsl450::InterpolateAtOffset => {
            restrict(Restriction::Interpolation);
            ensure!(
                context.facts(first()).storage == StorageClass::Input,
                Spirv,
                "only an input of the shader can be interpolated"
            );
        }
        Glsl450::IMix => fail!(WellFormed, "`IMix` is reserved"),
        _ => {}
    }
    Ok(())
}

fn call(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let callee = module.operand(id, 0);
    let signature = module.operand(callee, 1);
    ensure!(
        module[id].ty == module[callee].ty
            && module.operands(id).len() == module.operands(signature).len(),
        WellFormed,
        "a call does not fit the type of its function"
    );
    for (argument, due) in module
        .id_operands(id)
        .zip(module.id_operands(signature))
        .skip(1)
    {
        let is_pointer = context.facts(argument).holds(Contents::LOGICAL_POINTER);
        ensure!(
            module[argument].ty == Some(due),
            WellFormed,
            "an argument is not of its parameter's type, `{}`",
            module.type_name(due)
        );
        let is_resource = || context.facts(due).storage == StorageClass::UniformConstant;
        ensure!(
            !is_pointer
                || matches!(module[argument].op, Op::Variable | Op::FunctionParameter)
                || is_resource(),
            WellFormed,
            "a pointer that is passed must be a whole variable"
        );
    }
    Ok(())
}

/// An `OpSpecConstantOp` has the signature of the opcode that it names.
pub fn check_specialised(context: &Context, id: Id) -> Verdict {
    let op = Op(context.literal(id, 0).unwrap_or(0) as u16);
    ensure!(
        op.specialises(context.module.target.has_spirv(4)),
        WellFormed,
        "`Op{}` cannot compute a specialisation constant",
        Kind::Op.spelling(op)
    );
    check_signature(context, context.decode(id), signatures::of_opcode(op))
}
