//! Instructions that take pointers.

use super::{INT, Restrict, check_opcode, composites::part, is_unshared_atomic, scopes};
use crate::{
    codes::{Decoration, ImageFormat, MemoryAccess, Op, StorageClass},
    ir::{Id, Operand},
    verify::{
        context::{Context, Decoded},
        entry::Restriction,
        facts::{Class, Contents, Facts},
        violation::{Rule::*, Verdict, ensure, fail},
    },
};

/// SPIR-V's universal limit (2.17).
const MOST_INDICES: usize = 255;

#[inline]
pub fn load(context: &Context, inst: Decoded, pointer: Id, restrict: Restrict) -> Verdict {
    let (id, pointer) = (inst.id, context.facts(pointer));
    let storage = pointer.storage;
    if pointer.pointee() != inst.ty {
        check_opcode(context, id)?;
    }
    if storage == StorageClass::Output {
        restrict(Restriction::OutputRead);
    }
    ensure!(
        !context.facts(id).holds(Contents::RUNTIME_ARRAY),
        Spirv,
        "an array of unknown length cannot be copied"
    );
    access_operands(context, inst, 1, storage, restrict)
}

#[inline(always)]
pub fn store(
    context: &Context,
    inst: Decoded,
    [pointer, value]: [Id; 2],
    restrict: Restrict,
) -> Verdict {
    let (id, facts) = (inst.id, context.facts(pointer));
    let (pointee, storage) = (facts.pointee(), facts.storage);
    if pointee.is_none() || pointee != context.module[value].ty {
        check_opcode(context, id)?;
    }
    write(context, pointer, restrict)?;
    ensure!(
        !context.facts(value).holds(Contents::RESOURCE),
        Standalone("OpTypeImage-06924"),
        "a texture, a sampler or an acceleration structure cannot be assigned"
    );
    access_operands(context, inst, 2, storage, restrict)
}

pub fn copy(context: &Context, id: Id, restrict: Restrict) -> Verdict {
    let module = context.module;
    let [to, from] = [0, 1].map(|index| module.pointer(context.operand_type(id, index)));
    ensure!(
        to.zip(from).is_none_or(|(to, from)| to.1 == from.1),
        WellFormed,
        "`OpCopyMemory` needs pointers to one type"
    );
    write(context, module.operand(id, 0), restrict)
}

/// Checks that memory may be written.
#[inline(always)]
fn write(context: &Context, pointer: Id, restrict: Restrict) -> Verdict {
    match context.facts(pointer).storage {
        StorageClass::UniformConstant
        | StorageClass::Input
        | StorageClass::PushConstant
        | StorageClass::ShaderRecordBufferKHR => fail!(Spirv, "this writes to read-only memory"),
        StorageClass::Uniform => ensure!(
            !is_in_uniform_block(context, pointer),
            Standalone("Uniform-06925"),
            "a uniform buffer cannot be written"
        ),
        StorageClass::HitAttributeKHR => restrict(Restriction::HitAttributeWrite),
        _ => {}
    }
    Ok(())
}

/// Before SPIR-V 1.3, storage buffers are in the `Uniform` class too.
fn is_in_uniform_block(context: &Context, pointer: Id) -> bool {
    let module = context.module;
    let root = module.pointer(module.type_of(context.root(pointer)));
    root.is_some_and(|(_, ty)| {
        let block = context.decorations.of(module.innermost_element(ty));
        block.has(Decoration::Block)
    })
}

/// The `MemoryAccess` mask at `position`, and what follows it.
#[inline]
fn access_operands(
    context: &Context,
    inst: Decoded,
    position: usize,
    class: StorageClass,
    restrict: Restrict,
) -> Verdict {
    let has_mask = inst.operands.len() > position;
    match has_mask || class == StorageClass::PhysicalStorageBuffer {
        true => access_mask(context, inst.id, position, class, restrict),
        false => Ok(()),
    }
}

#[inline(never)]
fn access_mask(
    context: &Context,
    id: Id,
    position: usize,
    class: StorageClass,
    restrict: Restrict,
) -> Verdict {
    let module = context.module;
    let mask = context.literal(id, position).unwrap_or(0);
    let has = |bit: MemoryAccess| mask & bit.0 != 0;
    let alignment = context
        .literal(id, position + 1)
        .filter(|_| has(MemoryAccess::Aligned));
    ensure!(
        alignment.is_none_or(u32::is_power_of_two),
        Spirv,
        "an alignment must be a power of two"
    );
    let (own, other) = match module[id].op {
        Op::Load => (
            MemoryAccess::MakePointerVisible,
            MemoryAccess::MakePointerAvailable,
        ),
        _ => (
            MemoryAccess::MakePointerAvailable,
            MemoryAccess::MakePointerVisible,
        ),
    };
    let is_shared = !matches!(
        class,
        StorageClass::Function
            | StorageClass::Private
            | StorageClass::Input
            | StorageClass::UniformConstant
            | StorageClass::PushConstant
    );
    ensure!(
        !has(other)
            && if has(MemoryAccess::NonPrivatePointer) {
                is_shared
            } else {
                !has(own)
            },
        WellFormed,
        "the memory operands do not suit the access"
    );
    if has(own) {
        scopes::check(context, id, restrict)?;
    }
    if class == StorageClass::PhysicalStorageBuffer {
        let Some(alignment) = alignment else {
            fail!(
                Standalone("PhysicalStorageBuffer64-04708"),
                "an access through an address must state its alignment"
            );
        };
        let value = context.facts(
            context
                .optional(id, 1)
                .filter(|_| position == 2)
                .unwrap_or(id),
        );
        let widest = match value.class & Class::WIDTHS {
            _ if value.holds(Contents::BITS64 | Contents::PHYSICAL_POINTER) => 8,
            _ if value.holds(Contents::BITS32) => 4,
            Class::BITS16 => 2,
            _ => 1,
        };
        ensure!(
            alignment >= widest,
            Standalone("PhysicalStorageBuffer64-06314"),
            "this is aligned to {alignment} bytes, and holds a scalar of {widest}"
        );
    }
    Ok(())
}

/// The indices start at operand `first`.
#[inline(always)]
pub fn access_chain(context: &Context, inst: Decoded, first: usize) -> Verdict {
    let (module, id, operands) = (context.module, inst.id, inst.operands);
    let base = operands[0]
        .id()
        .map_or(Facts::UNSEEN, |it| context.facts(it));
    let (class, Some(mut ty)) = (base.storage, base.pointee()) else {
        fail!(WellFormed, "`OpAccessChain` needs a typed pointer");
    };
    let indices = &operands[first..];
    ensure!(
        indices.len() <= MOST_INDICES,
        Spirv,
        "an access has more than 255 indices, which is past SPIR-V's limit"
    );
    for index in indices.iter().filter_map(|index| index.id()) {
        ensure!(
            INT.admits(context.facts(index)),
            WellFormed,
            "an index must be an integer"
        );
        ty = part(context, ty, || module.constant_word(index))?;
    }
    let result = context.facts(id);
    ensure!(
        (result.storage, result.pointee()) == (class, Some(ty)),
        WellFormed,
        "an access chain must give a pointer to `{}` in the storage of its base",
        module.type_name(ty)
    );
    ensure!(
        first == 1
            || matches!(
                class,
                StorageClass::Workgroup
                    | StorageClass::StorageBuffer
                    | StorageClass::PhysicalStorageBuffer
            ),
        Standalone("Base-07650"),
        "only a pointer to a buffer or to shared memory can be offset"
    );
    Ok(())
}

pub fn array_length(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let pointer = module.operand(id, 0);
    let members = module.operands(module.pointee(pointer));
    let last = members.last().and_then(|member| member.id());
    ensure!(
        module.operands(id)[1] == Operand::Literal(members.len().wrapping_sub(1) as u32)
            && last.is_some_and(|last| module[last].op == Op::TypeRuntimeArray),
        WellFormed,
        "`OpArrayLength` needs the runtime array that ends a struct"
    );
    ensure!(
        context.facts(pointer).storage != StorageClass::Uniform
            || !is_in_uniform_block(context, pointer),
        Standalone("OpArrayLength-11805"),
        "the length of an unsized array in a uniform buffer is not known"
    );
    Ok(())
}

pub fn atomic(context: &Context, id: Id, restrict: Restrict) -> Verdict {
    let module = context.module;
    let pointer = module.operand(id, 0);
    ensure!(
        !is_unshared_atomic(module, id),
        if module.target.is_vulkan() {
            Standalone("None-04686")
        } else {
            Spirv
        },
        "an atomic works only on a buffer, an image or shared memory"
    );
    if module[id].op != Op::AtomicLoad {
        write(context, pointer, restrict)?;
    }
    let image = match module[pointer].op {
        Op::ImageTexelPointer => (context.facts(module.operand(pointer, 0)).pointee())
            .map(|ty| (ty, "OpImageTexelPointer-04658")),
        Op::UntypedImageTexelPointerEXT => Some((
            module.operand(pointer, 0),
            "OpUntypedImageTexelPointerEXT-11416",
        )),
        _ => None,
    };
    if let Some((image, vuid)) = image
        && let Some(image) = module.image(image)
    {
        use ImageFormat as F;
        let is_half_vector = context.facts(id).is(Class::VECTOR);
        ensure!(
            matches!(
                image.format,
                F::R32f | F::R32i | F::R32ui | F::R64i | F::R64ui
            ) || is_half_vector && matches!(image.format, F::Rg16f | F::Rgba16f),
            Standalone(vuid),
            "an atomic needs an image of format r32i, r32ui, r32f, r64i or r64ui"
        );
    }
    Ok(())
}

/// An instruction that passes its last operand on to another stage.
pub fn payload(context: &Context, id: Id) -> Verdict {
    use StorageClass as S;
    let module = context.module;
    let (position, classes) = match module[id].op {
        Op::EmitMeshTasksEXT => (3, [S::TaskPayloadWorkgroupEXT; 2]),
        Op::ExecuteCallableKHR => (1, [S::CallableDataKHR, S::IncomingCallableDataKHR]),
        _ => (
            module.operands(id).len() - 1,
            [S::RayPayloadKHR, S::IncomingRayPayloadKHR],
        ),
    };
    let is_payload = |it| {
        module
            .global_class(it)
            .is_some_and(|class| classes.contains(&class))
    };
    ensure!(
        context.optional(id, position).is_none_or(is_payload),
        Spirv,
        "a payload must be a whole variable that is declared as one"
    );
    Ok(())
}
