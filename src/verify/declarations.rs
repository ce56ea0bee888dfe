//! The rules about types, constants, functions and local variables.

use super::{
    context::{Context, Decoded},
    facts::{Class, Contents, Facts, Role},
    instruction::{self, I32, INT},
    violation::{Rule::*, Verdict, ensure, fail, prohibit},
};
use crate::{
    codes::{Capability, Decoration, Dim, ImageFormat, Kind, Op, Scope, StorageClass},
    ir::{Function, Id, Module},
    source::limits,
};

/// SPIR-V's universal limit (2.17).
const MOST_PARAMETERS: usize = 255;

/// What a type names has been checked, but for the pointee of a pointer to physical storage.
#[inline]
pub fn check_type(context: &Context, declared: Decoded) -> Verdict {
    let (module, ty, operands) = (context.module, declared.id, declared.operands);
    let literal = |index: usize| operands.get(index).and_then(|it| it.literal()).unwrap_or(0);
    let part =
        || (operands.first().and_then(|it| it.id())).map_or(Facts::UNSEEN, |it| context.facts(it));
    let is_made_of = |kinds, shapes| {
        let part = part();
        part.role == Role::Type && part.is(kinds) && part.is(shapes)
    };
    let is_sound = match declared.op {
        Op::TypeInt => matches!(literal(0), 8 | 16 | 32 | 64) && literal(1) <= 1,
        Op::TypeFloat => matches!(literal(0), 16 | 32 | 64) || operands.len() > 1,
        Op::TypeVector => is_made_of(Class::NUMBER | Class::BOOL, Class::SCALAR) && literal(1) >= 1,
        Op::TypeVectorIdEXT => {
            ensure!(
                !part().is(Class::BOOL)
                    || !module
                        .capabilities
                        .contains(&Capability::CooperativeVectorNV)
                    || module.capabilities.contains(&Capability::LongVectorEXT),
                Spirv,
                "a cooperative vector cannot hold booleans"
            );
            is_made_of(Class::NUMBER | Class::BOOL, Class::SCALAR) && is_extent(context, ty, 1)
        }
        Op::TypeMatrix => is_made_of(Class::FLOAT, Class::VECTOR) && matches!(literal(1), 2..=4),
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV
            if is_made_of(Class::NUMBER, Class::SCALAR) =>
        {
            return cooperative_matrix(context, ty);
        }
        Op::TypeTensorLayoutNV | Op::TypeTensorViewNV if is_extent(context, ty, 0) => {
            return tensor_addressing(context, ty);
        }
        Op::TypeImage if is_made_of(Class::NUMBER | Class::VOID, Class::SCALAR | Class::VOID) => {
            return image(context, ty);
        }
        Op::TypeCooperativeMatrixKHR
        | Op::TypeCooperativeMatrixNV
        | Op::TypeImage
        | Op::TypeTensorLayoutNV
        | Op::TypeTensorViewNV => false,
        Op::TypeSampledImage => {
            let image = module
                .image(module.operand(ty, 0))
                .filter(|_| part().is(Class::IMAGE));
            ensure!(
                image.is_none_or(|image| image.dim != Dim::DimBuffer)
                    || !module.target.has_spirv(6),
                WellFormed,
                "from SPIR-V 1.6 on, a texel buffer has no sampler"
            );
            prohibit! {
                image.is_some_and(|image| image.storage) => "OpTypeSampledImage-06671",
                    "a storage image cannot be combined with a sampler";
            }
            image.is_some()
        }
        Op::TypeArray => is_element(context, module.operand(ty, 0)) && is_extent(context, ty, 1),
        Op::TypeRuntimeArray => is_element(context, module.operand(ty, 0)),
        Op::TypeStruct => return structure(context, declared),
        Op::TypePointer => {
            return pointer(context, StorageClass(literal(0)), declared.operand(1));
        }
        Op::TypeUntypedPointerKHR => return untyped_pointer(StorageClass(literal(0))),
        Op::TypeVoid | Op::TypeBool => true,
        Op::TypeFunction => {
            ensure!(
                operands.len() <= 1 + MOST_PARAMETERS,
                Spirv,
                "a function has more than 255 parameters, which is past SPIR-V's limit"
            );
            module
                .id_operands(ty)
                .skip(1)
                .all(|it| is_element(context, it))
        }
        op => op.makes_type() || op.entry().is_none(),
    };
    ensure!(
        is_sound,
        WellFormed,
        "`{}` is not a type of SPIR-V",
        module.type_name(ty)
    );
    Ok(())
}

fn is_element(context: &Context, ty: Id) -> bool {
    context.facts(ty).role == Role::Type
        && !matches!(context.module[ty].op, Op::TypeVoid | Op::TypeFunction)
}

/// Whether an operand of a type is an integer constant above 0, or may be specialised to one.
fn is_extent(context: &Context, ty: Id, index: usize) -> bool {
    let extent = context.module.operand(ty, index);
    let facts = context.facts(extent);
    let is_positive =
        |word: u32| word != 0 && (facts.is(Class::UNSIGNED) || word.cast_signed() > 0);
    facts.role == Role::Constant
        && INT.admits(facts)
        && (facts.is(Class::BITS64) || context.module.constant_word(extent).is_none_or(is_positive))
}

fn cooperative_matrix(context: &Context, ty: Id) -> Verdict {
    let module = context.module;
    let is_parameter =
        |it: Id| context.facts(it).role == Role::Constant && I32.admits(context.facts(it));
    ensure!(
        module.id_operands(ty).skip(1).all(is_parameter),
        WellFormed,
        "the parameters of a cooperative matrix must be constant 32-bit integers"
    );
    let known = |index| module.constant_word(context.optional(ty, index)?);
    ensure!(
        known(4) <= Some(2),
        Spirv,
        "a cooperative matrix is an A matrix, a B matrix or an accumulator"
    );
    prohibit! {
        module[ty].op == Op::TypeCooperativeMatrixKHR
            && known(1).is_some_and(|it| !matches!(Scope(it), Scope::Workgroup | Scope::Subgroup))
            => "Scope-12243", "a cooperative matrix belongs to a workgroup or a subgroup";
    }
    Ok(())
}

/// A layout has its dimensions and a clamp mode. A view has its dimensions, a flag and their order.
fn tensor_addressing(context: &Context, ty: Id) -> Verdict {
    const LAST_CLAMP_MODE: u32 = 4;
    let module = context.module;
    let known = |index| module.constant_word(context.optional(ty, index)?);
    if module[ty].op == Op::TypeTensorLayoutNV {
        ensure!(
            known(1) <= Some(LAST_CLAMP_MODE),
            Spirv,
            "this is no clamp mode of a tensor"
        );
        return Ok(());
    }
    let order = (2..module.operands(ty).len()).map(known);
    let count = order.len() as u32;
    let is_sound = |at| at < count && order.clone().filter(|&it| it == Some(at)).count() == 1;
    ensure!(
        known(0).is_none_or(|it| it == count) && order.clone().flatten().all(is_sound),
        Spirv,
        "the permutation of a tensor view must name each dimension once"
    );
    Ok(())
}

#[inline]
pub fn is_workgroup_matrix(module: &Module, ty: Id) -> bool {
    module[ty].op == Op::TypeCooperativeMatrixKHR
        && module.constant_word(module.operand(ty, 1)) == Some(Scope::Workgroup.0)
}

fn image(context: &Context, ty: Id) -> Verdict {
    let module = context.module;
    let [depth, arrayed, multisampled, sampled] =
        [2, 3, 4, 5].map(|it| context.literal(ty, it).unwrap_or(0));
    let Some(image) = module
        .image(ty)
        .filter(|_| depth <= 2 && arrayed <= 1 && multisampled <= 1 && sampled <= 2)
    else {
        fail!(WellFormed, "an operand of `OpTypeImage` is out of range");
    };
    let is_attachment = image.dim == Dim::DimSubpassData;
    ensure!(
        !is_attachment || image.storage && image.format == ImageFormat::Unknown,
        Spirv,
        "an input attachment has no format and no sampler"
    );
    let texel = context.facts(image.texel).class - Class::SCALAR;
    // AMD's extension adds 16-bit floats.
    let is_texel = texel.contains(Class::BITS32)
        || texel.contains(Class::BITS64) && texel.intersects(Class::INTEGER)
        || texel == Class::FLOAT | Class::BITS16;
    prohibit! {
        !is_texel => "OpTypeImage-04656",
            "the texels of an image are 32-bit numbers or 64-bit integers, not `{}`",
            module.type_name(image.texel);
        sampled == 0 => "OpTypeImage-04657", "an image must be either sampled or a storage image";
        is_attachment && image.arrayed => "OpTypeImage-06214", "an input attachment has no layers";
        format_texel(image.format).is_some_and(|due| !due.contains(texel)) => "Image-04965",
            "the format `{}` does not hold texels of `{}`",
            Kind::ImageFormat.spelling(image.format), module.type_name(image.texel);
    }
    Ok(())
}

/// The scalars that a format can be read as. Operands of the access decide the sign.
fn format_texel(format: ImageFormat) -> Option<Class> {
    match format {
        ImageFormat::Unknown => None,
        ImageFormat::R64i | ImageFormat::R64ui => Some(Class::INTEGER | Class::BITS64),
        _ if format >= ImageFormat::Rgba32i => Some(Class::INTEGER | Class::BITS32),
        _ => Some(Class::FLOAT | Class::BITS32 | Class::BITS16),
    }
}

fn structure(context: &Context, declared: Decoded) -> Verdict {
    let (ty, count) = (declared.id, declared.operands.len());
    ensure!(
        count <= limits::MEMBERS,
        Spirv,
        "a struct has more than 16,383 members, which is past SPIR-V's limit"
    );
    let mut built_ins = 0;
    for (index, member) in declared.ids().enumerate() {
        ensure!(
            is_element(context, member),
            WellFormed,
            "a member of a struct has no type"
        );
        built_ins += usize::from(
            context
                .decorations
                .of_member(ty, index)
                .has(Decoration::BuiltIn),
        );
        prohibit! {
            index + 1 < count && context.facts(member).holds(Contents::RUNTIME_ARRAY)
                => "OpTypeRuntimeArray-04680",
                "only the last member of a buffer can be an array of unknown length";
        }
    }
    ensure!(
        built_ins == 0 || built_ins == count,
        Spirv,
        "a block cannot mix built-in members with others"
    );
    Ok(())
}

fn pointer(context: &Context, class: StorageClass, pointee: Id) -> Verdict {
    ensure!(
        context.module[pointee].ty.is_none() && context.module[pointee].op != Op::TypeFunction,
        WellFormed,
        "a pointer must point to a type"
    );
    prohibit! {
        matches!(class, StorageClass::CrossWorkgroup | StorageClass::Generic | StorageClass::AtomicCounter)
            => "None-04643", "Vulkan has no storage class `{}`", Kind::StorageClass.spelling(class);
    }
    Ok(())
}

fn untyped_pointer(class: StorageClass) -> Verdict {
    use StorageClass as S;
    let has_layout = class.holds_descriptors()
        || matches!(
            class,
            S::Image | S::Workgroup | S::PushConstant | S::PhysicalStorageBuffer
        );
    prohibit! {
        !has_layout => "OpTypeUntypedPointerKHR-11417",
            "a pointer into `{}` needs a type", Kind::StorageClass.spelling(class);
    }
    Ok(())
}

/// `facts` are those of its type.
#[inline]
pub fn check_constant(context: &Context, declared: Decoded, facts: Facts) -> Verdict {
    let (module, id) = (context.module, declared.id);
    ensure!(
        declared
            .ids()
            .all(|it| matches!(context.facts(it).role, Role::Constant | Role::Type)),
        WellFormed,
        "a constant is made of something that is not constant"
    );
    let is_sound = match declared.op {
        Op::Constant | Op::SpecConstant => {
            let words = 1 + usize::from(facts.is(Class::BITS64));
            facts.is(Class::NUMBER) && facts.is(Class::SCALAR) && declared.operands.len() == words
        }
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            instruction::BOOL.admits(facts)
        }
        Op::ConstantComposite | Op::SpecConstantComposite => {
            return instruction::check_construct(context, declared);
        }
        Op::SpecConstantOp => return instruction::check_specialised(context, id),
        Op::ConstantNull | Op::Undef if context.precedes_legalisation => true,
        Op::ConstantNull => {
            let pointers = Contents::LOGICAL_POINTER | Contents::PHYSICAL_POINTER;
            !facts.holds(
                pointers | Contents::RESOURCE | Contents::RAY_STATE | Contents::RUNTIME_ARRAY,
            )
        }
        Op::Undef => {
            prohibit! {
                facts.holds(Contents::RESOURCE)
                    => "OpUndef-12464", "this uses a resource that has not been assigned";
            }
            !facts.is(Class::VOID)
        }
        _ => true,
    };
    ensure!(
        is_sound,
        WellFormed,
        "`Op{}` cannot be of type `{}`",
        Kind::Op.spelling(module[id].op),
        module.type_name(module.type_of(id))
    );
    Ok(())
}

pub fn check_function(context: &Context, function: &Function) -> Verdict {
    let module = context.module;
    let given = std::iter::once(&function.id).chain(&function.parameters);
    let due = module.id_operands(module.operand(function.id, 1));
    ensure!(
        given.map(|&it| module.type_of(it)).eq(due),
        WellFormed,
        "a function's parameters and result are not those of its type"
    );
    Ok(())
}

pub fn check_local(context: &Context, variable: Id) -> Verdict {
    let facts = context.facts(variable);
    let (StorageClass::Function, Some(ty)) = (facts.storage, facts.pointee()) else {
        fail!(
            WellFormed,
            "a local variable is not in the `Function` class"
        );
    };
    check_private_type(context, variable, ty)
}

/// The type of a variable that only one invocation has.
pub fn check_private_type(context: &Context, variable: Id, ty: Id) -> Verdict {
    let module = context.module;
    let facts = context.facts(ty);
    let unusual = Contents::RESOURCE
        | Contents::RAY_STATE
        | Contents::LOGICAL_POINTER
        | Contents::RUNTIME_ARRAY;
    if !facts.holds(unusual | Contents::EXPLICIT_LAYOUT) || context.precedes_legalisation {
        return Ok(());
    }
    let name = || context.name(variable, None);
    ensure!(
        !facts.holds(Contents::LOGICAL_POINTER),
        Spirv,
        "{} cannot hold a pointer",
        name()
    );
    let is_struct = context
        .facts(module.innermost_element(ty))
        .is(Class::STRUCT);
    prohibit! {
        is_struct && facts.holds(Contents::RESOURCE | Contents::RAY_STATE) => "None-04667",
            "{} is a struct with a resource or a ray query in it", name();
        facts.holds(Contents::RUNTIME_ARRAY) => "OpTypeRuntimeArray-04680",
            "{} has an array of unknown length, which only a buffer can", name();
        facts.holds(Contents::EXPLICIT_LAYOUT) && module.target.has_spirv(5) => "None-10684",
            "{} has offsets or strides, which only a buffer can", name();
    }
    Ok(())
}
