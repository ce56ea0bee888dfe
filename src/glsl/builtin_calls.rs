//! What a call of a built-in must obey beyond its signature, and the precision that it has.

use super::{Checker, Feature, conversions::convert, precision::has_precision};
use crate::{
    builtins::{
        Conditions, Extension, ImageOp, InstructionSet, Mode, Parameter, Pattern, Role, Row,
        Special, Step,
    },
    check::Resolved,
    codes::{Capability, Glsl450, ImageFormat, MemorySemantics, Op, Scope},
    options::Stage,
    source::Span,
    tree::{ExprId, ExprKind, Flags, Precision, Scalar, Storage, Type},
};

/// The instruction that gives a row its meaning: its last.
fn main_step(row: &Row) -> Option<Step> {
    row.steps()
        .iter()
        .rfind(|step| {
            matches!(
                step,
                Step::Emit { .. }
                    | Step::Image(..)
                    | Step::Special(Special::PatchBarrier | Special::Saturate, _)
            )
        })
        .copied()
}

pub(super) fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(
            op,
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT
        )
}

impl Checker<'_> {
    pub(super) fn call_builtin(
        &mut self,
        resolved: Resolved,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let row = resolved.row.get();
        let step = main_step(row);
        for (&argument, parameter) in arguments.iter().zip(row.parameter_sequence()) {
            let is_fit = match parameter.mode {
                Mode::Out | Mode::Inout => self.writable(argument),
                Mode::Ref => true,
                _ => {
                    if self.b.ty(argument).numeric().is_some() {
                        self.make_readable(argument);
                    }
                    self.readable(argument) == argument
                }
            };
            if !is_fit {
                return self.b.poison(span);
            }
            if let Some(Step::Image(op, _)) = step {
                self.check_image_argument(op, parameter, argument);
            }
        }
        let scalar = resolved.instance.scalars[0];
        let _ = arguments
            .iter()
            .all(|&argument| self.require_arithmetic(self.b.ty(argument), span));
        match step {
            Some(Step::Emit {
                set: InstructionSet::Core,
                opcodes,
                ..
            }) => self.check_instruction(Op(scalar.choose(opcodes)), row, scalar, arguments, span),
            Some(Step::Emit {
                set: InstructionSet::Glsl,
                opcodes,
                ..
            }) if (Glsl450::InterpolateAtCentroid..=Glsl450::InterpolateAtOffset)
                .contains(&Glsl450(opcodes[0])) =>
            {
                self.check_interpolant(arguments[0])
            }
            Some(Step::Emit {
                set: InstructionSet::AmdVertex,
                ..
            }) => self.check_interpolant(arguments[0]),
            Some(Step::Special(Special::PatchBarrier, _)) => self.require_uniform_flow(span),
            Some(Step::Special(Special::Saturate, _)) => self.check_saturation(arguments, span),
            _ => {}
        }
        self.check_locations(row, arguments);
        let call = self.b.call_builtin(resolved, arguments, span, convert);
        if let (Pattern::Any, Some(Step::Emit { opcodes, .. }), false) =
            (row.result, step, self.b.is_error(call))
        {
            self.b.unit[call].ty = self.tensor_type(Op(opcodes[0]), arguments, span);
        }
        self.give_precision(
            call,
            row,
            arguments,
            matches!(
                step,
                Some(Step::Image(
                    ImageOp::Sample
                        | ImageOp::Project
                        | ImageOp::Gather
                        | ImageOp::Fetch
                        | ImageOp::Write,
                    _
                ))
            ),
        );
        call
    }

    fn give_precision(&mut self, call: ExprId, row: &Row, arguments: &[ExprId], reads_image: bool) {
        if !self.precisions.apply {
            return;
        }
        let unit = &self.b.unit;
        let operation = row.operation_precision(unit, arguments);
        let result = match unit[call].ty.scalar() {
            Some(Scalar::Bool) => Precision::None,
            _ if reads_image => unit[arguments[0]].precision,
            _ if row.precision != Precision::None => row.precision,
            _ => operation,
        };
        self.b.unit[call].precision = result;
        if !has_precision(&self.b.unit.types, self.b.ty(call)) {
            return;
        }
        for operand in self.b.unit.operands(self.b.unit[call].kind) {
            self.propagate(operand, operation);
        }
    }

    fn check_image_argument(&mut self, op: ImageOp, parameter: &Parameter, argument: ExprId) {
        let (unit, span) = (&self.b.unit, self.b.span(argument));
        match parameter.role {
            Role::Bias => {
                _ = self.forbid(
                    span,
                    [(
                        !self.features.holds(Conditions::DERIVATIVES),
                        "a bias needs derivatives, which this stage lacks",
                    )],
                )
            }
            Role::Offset if !unit.is_constant(argument) => {
                _ = self.require(
                    if op == ImageOp::Gather {
                        Feature::VariableGatherOffset
                    } else {
                        Feature::VariableOffset
                    },
                    span,
                )
            }
            Role::Offset if op != ImageOp::Gather => {
                let range = self.limit("MinProgramTexelOffset").cast_signed()
                    ..=self.limit("MaxProgramTexelOffset").cast_signed();
                let is_outside = unit
                    .constant(argument)
                    .unwrap_or_default()
                    .iter()
                    .any(|bits| !range.contains(&(bits.0 as i32)));
                self.forbid(span, [(is_outside, "an offset must be from `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`")]);
            }
            Role::Offsets => {
                _ = self.forbid(
                    span,
                    [(
                        !unit.is_constant(argument)
                            && !self.features.enables(Extension::NV_gpu_shader5),
                        "the offsets must be constant",
                    )],
                )
            }
            Role::Comp => {
                _ = self.forbid(
                    span,
                    [(
                        unit.integer(argument)
                            .is_some_and(|component| !(0..4).contains(&component)),
                        "the component must be 0, 1, 2 or 3",
                    )],
                )
            }
            Role::Image => {
                let has = |flag| {
                    unit.access_path(argument)
                        .filter_map(|part| unit.qualifiers(part))
                        .any(|it| it.has(flag))
                };
                self.forbid(
                    span,
                    [
                        (
                            op == ImageOp::Write && has(Flags::READ_ONLY),
                            "this image is `readonly`",
                        ),
                        (
                            op == ImageOp::Fetch && has(Flags::WRITE_ONLY),
                            "this image is `writeonly`",
                        ),
                    ],
                );
            }
            _ => {}
        }
    }

    fn check_instruction(
        &mut self,
        op: Op,
        row: &Row,
        scalar: Scalar,
        arguments: &[ExprId],
        span: Span,
    ) {
        let last = arguments.last().copied();
        match op {
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
                self.shader.has_interlock = true;
                self.require_uniform_flow(span);
                let due = std::mem::replace(
                    &mut self.current.interlocks,
                    if op == Op::BeginInvocationInterlockEXT {
                        1
                    } else {
                        2
                    },
                );
                self.forbid(
                    span,
                    [(
                        due + 1 != self.current.interlocks,
                        "an interlock is begun once, and then ended once",
                    )],
                );
            }
            Op::EmitStreamVertex | Op::EndStreamPrimitive => {
                self.b.unit.capabilities.push(Capability::GeometryStreams)
            }
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast
                if self
                    .features
                    .target
                    .is_none_or(|target| !target.has_spirv(5)) =>
            {
                self.forbid(
                    span,
                    [(
                        last.is_some_and(|id| !self.b.unit.is_constant(id)),
                        "before SPIR-V 1.5, the invocation's id must be constant",
                    )],
                );
            }
            _ if is_atomic(op) => self.check_atomic(op, scalar, arguments[0], span),
            _ if (Op::DPdx..=Op::FwidthCoarse).contains(&op)
                && self
                    .features
                    .enables(Extension::KHR_compute_shader_derivatives) =>
            {
                _ = self.shader.first_derivative.get_or_insert(span)
            }
            _ => self.check_cooperative_call(op, arguments, span),
        }
        if is_atomic(op)
            || matches!(
                op,
                Op::ControlBarrier
                    | Op::MemoryBarrier
                    | Op::ControlBarrierArriveEXT
                    | Op::ControlBarrierWaitEXT
            )
        {
            self.check_semantics(op, row, arguments, span);
        }
        if (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op)
            || matches!(
                op,
                Op::GroupNonUniformPartitionNV | Op::GroupNonUniformRotateKHR
            )
        {
            self.check_subgroup(row, scalar, arguments, span);
        }
    }

    fn require_uniform_flow(&mut self, span: Span) {
        let current = &self.current;
        self.forbid(
            span,
            [
                (
                    !self.is_entry(current.function),
                    "this can only be called in the entry point",
                ),
                (
                    current.has_returned,
                    "this cannot be called after a `return`",
                ),
                (
                    current.branches > 0,
                    "this cannot be called in a branch or a loop",
                ),
            ],
        );
    }

    fn check_subgroup(&mut self, row: &Row, scalar: Scalar, arguments: &[ExprId], span: Span) {
        let extension = match scalar {
            Scalar::I8 | Scalar::U8 => Some(Extension::EXT_shader_subgroup_extended_types_int8),
            Scalar::I16 | Scalar::U16 => Some(Extension::EXT_shader_subgroup_extended_types_int16),
            Scalar::I64 | Scalar::U64 => Some(Extension::EXT_shader_subgroup_extended_types_int64),
            Scalar::F16 => Some(Extension::EXT_shader_subgroup_extended_types_float16),
            _ => None,
        };
        if let Some(extension) = extension.filter(|&extension| !self.features.enables(extension)) {
            self.b.error(
                span,
                format!(
                    "a subgroup operation on `{}` needs {}",
                    scalar.name(),
                    extension.name()
                ),
            );
        }
        let cluster = arguments
            .iter()
            .zip(row.parameters())
            .find(|(_, parameter)| parameter.mode == Mode::Const);
        let size = cluster.and_then(|(&cluster, _)| self.b.unit.integer(cluster));
        self.forbid(span, [
            (self.features.target.is_some_and(|target| !target.has_spirv(3)), "subgroup operations need SPIR-V 1.3: compile with `--target-env vulkan1.1` or later"),
            (size.is_some_and(|size| size < 1 || size.count_ones() != 1), "a cluster's size must be a power of 2"),
        ]);
    }

    fn check_atomic(&mut self, op: Op, scalar: Scalar, target: ExprId, span: Span) {
        let unit = &self.b.unit;
        let root = unit
            .access_path(target)
            .last()
            .and_then(|root| unit.qualifiers(root));
        let is_read_only = op != Op::AtomicLoad
            && unit
                .access_path(target)
                .filter_map(|part| unit.qualifiers(part))
                .any(|it| it.has(Flags::READ_ONLY));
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
        let is_vector = self
            .features
            .enables(Extension::NV_shader_atomic_fp16_vector)
            && matches!(format, Some(ImageFormat::Rg16f | ImageFormat::Rgba16f));
        let enables = |extensions: &[Extension]| {
            extensions
                .iter()
                .any(|&extension| self.features.enables(extension))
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
        self.forbid(
            span,
            [
                (
                    unit[target].ty.numeric().is_some() && !is_shared,
                    "an atomic function works on a buffer's member or a shared variable",
                ),
                (is_read_only, "this is `readonly`"),
                (
                    root.is_some_and(|root| root.storage == Storage::TaskPayload)
                        && self.stage != Stage::Task,
                    "only a task shader can write its payload",
                ),
                (
                    format.is_some_and(|format| !is_single(format))
                        && !is_vector
                        && (self.features.target.is_some()
                            || self.features.is_es()
                            || !scalar.is_float()),
                    "an atomic function needs an image of format `r32i`, `r32ui` or `r32f`",
                ),
                (
                    !is_enabled,
                    "an atomic function on this type needs its extension",
                ),
            ],
        );
    }

    /// The rules of GL_KHR_memory_scope_semantics, for each pair of storage classes and semantics.
    fn check_semantics(&mut self, op: Op, row: &Row, arguments: &[ExprId], span: Span) {
        let constants = arguments
            .iter()
            .zip(row.parameters())
            .filter(|(_, parameter)| parameter.mode == Mode::Const);
        let words: Vec<u32> = constants
            .filter_map(|(&argument, _)| Some(self.b.default_integer(argument)? as u32))
            .collect();
        let scopes = if is_atomic(op) || op == Op::MemoryBarrier {
            1
        } else {
            2
        };
        if let [_, storage, semantics, unequal_storage, unequal] = words[..] {
            let acquires = (MemorySemantics::Acquire | MemorySemantics::AcquireRelease).0;
            let is_stronger = unequal_storage & !storage != 0
                || unequal & acquires != 0 && semantics & acquires == 0
                || (unequal & !semantics) & MemorySemantics::MakeVisible.0 != 0;
            self.forbid(span, [(is_stronger, "the semantics of a failed exchange cannot be stronger than those of one that succeeds"), ((unequal ^ semantics) & MemorySemantics::Volatile.0 != 0, "both semantics of an exchange must be volatile, or neither")]);
        }
        for (pair, is_unequal) in words
            .get(scopes..)
            .unwrap_or_default()
            .chunks_exact(2)
            .zip([false, true])
        {
            let (storage, semantics) = (pair[0], pair[1]);
            let has = |bits: MemorySemantics| semantics & bits.0 != 0;
            self.b.unit.vulkan_memory_model |= has(MemorySemantics::MakeAvailable
                | MemorySemantics::MakeVisible
                | MemorySemantics::Volatile)
                || storage & MemorySemantics::OutputMemory.0 != 0
                || words[..scopes].contains(&Scope::QueueFamily.0);
            let orders = (semantics & 0xe).count_ones();
            let (acquires, releases) = (
                has(MemorySemantics::Acquire | MemorySemantics::AcquireRelease),
                has(MemorySemantics::Release | MemorySemantics::AcquireRelease),
            );
            self.forbid(
                span,
                [
                    (
                        semantics & !0xe00e != 0 || storage & !0x1940 != 0,
                        "these are not valid semantics",
                    ),
                    (op == Op::AtomicStore && acquires, "a store cannot acquire"),
                    (
                        op == Op::ControlBarrierArriveEXT && acquires,
                        "an arrival cannot acquire",
                    ),
                    (
                        op == Op::ControlBarrierWaitEXT && releases,
                        "a wait cannot release",
                    ),
                    (
                        (op == Op::AtomicLoad || is_unequal) && releases,
                        "a load cannot release",
                    ),
                    (
                        orders > 1 || orders == 0 && op == Op::MemoryBarrier,
                        "the semantics need exactly one of acquire, release and acquire-release",
                    ),
                    (
                        (orders == 0) != (storage == 0),
                        "an order and the storage classes that it applies to go together",
                    ),
                    (
                        has(MemorySemantics::MakeAvailable) && !releases,
                        "`gl_SemanticsMakeAvailable` needs a release",
                    ),
                    (
                        has(MemorySemantics::MakeVisible) && !acquires,
                        "`gl_SemanticsMakeVisible` needs an acquire",
                    ),
                    (
                        has(MemorySemantics::Volatile) && !is_atomic(op),
                        "a barrier cannot be volatile",
                    ),
                ],
            );
        }
    }

    fn check_interpolant(&mut self, interpolant: ExprId) {
        let unit = &self.b.unit;
        let is_input = unit
            .root_variable(interpolant)
            .is_some_and(|root| unit[root].qualifiers.storage == Storage::Input);
        let is_part = unit.access_path(interpolant).any(|part| {
            matches!(unit[part].kind, ExprKind::Swizzle { .. })
                || matches!(unit[part].kind, ExprKind::Member { base, .. } if unit.types.as_struct(unit[base].ty).is_some_and(|it| it.block.is_none())) && self.features.is_es()
        });
        self.forbid(
            unit[interpolant].span,
            [(
                !is_input || is_part && !self.features.is_from(440, u16::MAX),
                "only an input, or an element of one, can be interpolated",
            )],
        );
    }

    /// A payload is named by its location, which some variable must have.
    fn check_locations(&mut self, row: &Row, arguments: &[ExprId]) {
        for pair in row.steps().windows(2) {
            let &[Step::Argument(index), Step::Special(special, _)] = pair else {
                continue;
            };
            let Some(storages) = special.located_storages() else {
                continue;
            };
            let (unit, argument) = (&self.b.unit, arguments[usize::from(index)]);
            let location = unit.integer(argument).map(|location| location as u32);
            if location.is_some() && unit.located(&storages, location).is_none() {
                self.b.error(
                    unit[argument].span,
                    "no variable of the kind that this call takes has this location",
                );
            }
        }
    }
}

impl Row {
    pub fn takes_functions(&self) -> bool {
        self.parameters()
            .iter()
            .any(|parameter| parameter.ty == Pattern::Function)
    }
}
