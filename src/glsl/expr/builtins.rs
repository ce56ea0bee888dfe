//! What a call of a built-in must obey beyond its signature, and the precision that it has.

use crate::{
    builtins::{
        Conditions, Extension, ImageOp, InstructionSet, Mode, Parameter, Pattern, Role, Row,
        Special, Step,
    },
    check::Resolved,
    codes::{Capability, Glsl450, Op},
    glsl::{
        Checker, Feature,
        expr::{conversions::convert, memory::is_atomic},
        precision::has_precision,
    },
    source::Span,
    tree::{ExprId, ExprKind, Flags, Precision, Scalar, Storage},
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

impl Checker<'_, '_> {
    pub fn call_builtin(&mut self, resolved: Resolved, arguments: &[ExprId], span: Span) -> ExprId {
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
                self.forbid(
                    span,
                    [(
                        is_outside,
                        "an offset must be from \
                     `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`",
                    )],
                );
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
                let has = |flag| unit.path_flags(argument).intersects(flag);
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
        self.forbid(
            span,
            [
                (
                    self.features
                        .target
                        .is_some_and(|target| !target.has_spirv(3)),
                    "subgroup operations need SPIR-V 1.3: compile \
                     with `--target-env vulkan1.1` or later",
                ),
                (
                    size.is_some_and(|size| size < 1 || size.count_ones() != 1),
                    "a cluster's size must be a power of 2",
                ),
            ],
        );
    }

    fn check_interpolant(&mut self, interpolant: ExprId) {
        let unit = &self.b.unit;
        let is_input = unit
            .root_variable(interpolant)
            .is_some_and(|root| unit[root].qualifiers.storage == Storage::Input);
        let is_part = unit
            .access_path(interpolant)
            .any(|part| match unit[part].kind {
                ExprKind::Swizzle { .. } => true,
                ExprKind::Member { base, .. } => {
                    self.features.is_es() && !unit.types.is_block(unit[base].ty)
                }
                _ => false,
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
