//! What atomic functions and barriers ask of their targets, scopes and semantics.

use crate::{
    builtins::{Extension, Mode, Row},
    codes::{ImageFormat, MemorySemantics, Op, Scope},
    glsl::{Sema, reject},
    options::Stage,
    source::Span,
    tree::{ExprId, Flags, Scalar, Storage, Type},
};

pub fn check_atomic(sema: &mut Sema, op: Op, scalar: Scalar, target: ExprId, span: Span) {
    let unit = &sema.b.unit;
    let root = unit
        .access_path(target)
        .last()
        .and_then(|root| unit.qualifiers(root));
    let is_read_only = op != Op::AtomicLoad && unit.path_flags(target).contains(Flags::READ_ONLY);
    let is_shared = root.is_some_and(|root| {
        matches!(
            root.storage,
            Storage::Buffer | Storage::Workgroup | Storage::TaskPayload
        ) || root.has(Flags::PER_TASK)
    });
    let format = unit
        .types
        .as_image(unit[target].ty)
        .map(|image| image.format);
    let is_single = |format| {
        matches!(
            format,
            ImageFormat::R32i
                | ImageFormat::R32ui
                | ImageFormat::R32f
                | ImageFormat::R64i
                | ImageFormat::R64ui
        )
    };
    let is_vector = sema
        .features
        .enables(Extension::NV_shader_atomic_fp16_vector)
        && matches!(format, Some(ImageFormat::Rg16f | ImageFormat::Rgba16f));
    let enables = |extensions: &[Extension]| {
        extensions
            .iter()
            .any(|&extension| sema.features.enables(extension))
    };
    let is_enabled = match scalar {
        Scalar::I64 | Scalar::U64 => enables(&[
            Extension::EXT_shader_atomic_int64,
            Extension::NV_shader_atomic_int64,
            Extension::EXT_shader_image_int64,
            Extension::KHR_memory_scope_semantics,
        ]),
        Scalar::F32 if op == Op::AtomicExchange && format.is_some() => true,
        _ if matches!(unit.types.get(unit[target].ty), Type::Opaque(_)) => true,
        _ => {
            !scalar.is_float()
                || enables(&[
                    Extension::EXT_shader_atomic_float,
                    Extension::EXT_shader_atomic_float2,
                    Extension::NV_shader_atomic_fp16_vector,
                ])
        }
    };
    reject! { sema, span;
        unit[target].ty.numeric().is_some() && !is_shared
            => "an atomic function works on a buffer's member or a shared variable";
        is_read_only => "this is `readonly`";
        root.is_some_and(|root| root.storage == Storage::TaskPayload) && sema.stage != Stage::Task
            => "only a task shader can write its payload";
        format.is_some_and(|format| !is_single(format)) && !is_vector
            && (sema.features.target.is_some() || sema.features.is_es() || !scalar.is_float())
            => "an atomic function needs an image of format `r32i`, `r32ui` or `r32f`";
        !is_enabled => "an atomic function on this type needs its extension";
    };
}

/// The rules of GL_KHR_memory_scope_semantics, for each pair of storage classes and semantics.
pub fn check_semantics(sema: &mut Sema, op: Op, row: &Row, arguments: &[ExprId], span: Span) {
    let constants = arguments
        .iter()
        .zip(row.parameters())
        .filter(|(_, parameter)| parameter.mode == Mode::Const);
    let words: Vec<u32> = constants
        .filter_map(|(&argument, _)| Some(sema.b.default_integer(argument)? as u32))
        .collect();
    let scopes = if op.is_atomic() || op == Op::MemoryBarrier {
        1
    } else {
        2
    };
    let is_scope = |&word: &u32| (Scope::Device.0..=Scope::ShaderCallKHR.0).contains(&word);
    let is_group = |&word: &u32| [Scope::Workgroup, Scope::Subgroup].contains(&Scope(word));
    reject! { sema, span;
        !words.iter().take(scopes).all(is_scope)
            => "a scope must be `gl_ScopeDevice` or one of its kin";
        scopes == 2 && !words.first().is_none_or(is_group)
            => "the invocations that wait must be `gl_ScopeWorkgroup` or `gl_ScopeSubgroup`";
    };
    if let [_, storage, semantics, unequal_storage, unequal] = words[..] {
        let acquires = (MemorySemantics::Acquire | MemorySemantics::AcquireRelease).0;
        let is_stronger = unequal_storage & !storage != 0
            || unequal & acquires != 0 && semantics & acquires == 0
            || (unequal & !semantics) & MemorySemantics::MakeVisible.0 != 0;
        reject! { sema, span;
            is_stronger
                => "the semantics of a failed exchange cannot be stronger than those of one that \
                    succeeds";
            (unequal ^ semantics) & MemorySemantics::Volatile.0 != 0
                => "both semantics of an exchange must be volatile, or neither";
        };
    }
    for (pair, is_unequal) in words
        .get(scopes..)
        .unwrap_or_default()
        .chunks_exact(2)
        .zip([false, true])
    {
        let (storage, semantics) = (pair[0], pair[1]);
        let has = |bits: MemorySemantics| semantics & bits.0 != 0;
        sema.b.note_side_effect(span);
        sema.b.unit.vulkan_memory_model |= has(MemorySemantics::MakeAvailable
            | MemorySemantics::MakeVisible
            | MemorySemantics::Volatile)
            || storage & MemorySemantics::OutputMemory.0 != 0
            || words[..scopes].contains(&Scope::QueueFamily.0);
        let orders = (semantics & 0xe).count_ones();
        let (acquires, releases) = (
            has(MemorySemantics::Acquire | MemorySemantics::AcquireRelease),
            has(MemorySemantics::Release | MemorySemantics::AcquireRelease),
        );
        reject! { sema, span;
            semantics & !0xe00e != 0 || storage & !0x1940 != 0 => "these are not valid semantics";
            orders > 0 && words[scopes - 1] == Scope::Invocation.0
                => "with `gl_ScopeInvocation` the semantics must be relaxed";
            op == Op::AtomicStore && acquires => "a store cannot acquire";
            op == Op::ControlBarrierArriveEXT && acquires => "an arrival cannot acquire";
            op == Op::ControlBarrierWaitEXT && releases => "a wait cannot release";
            (op == Op::AtomicLoad || is_unequal) && releases => "a load cannot release";
            orders > 1 || orders == 0 && op == Op::MemoryBarrier
                => "the semantics need exactly one of acquire, release and acquire-release";
            (orders == 0) != (storage == 0)
                => "an order and the storage classes that it applies to go together";
            has(MemorySemantics::MakeAvailable) && !releases
                => "`gl_SemanticsMakeAvailable` needs a release";
            has(MemorySemantics::MakeVisible) && !acquires
                => "`gl_SemanticsMakeVisible` needs an acquire";
            has(MemorySemantics::Volatile) && !op.is_atomic() => "a barrier cannot be volatile";
        };
    }
}
