//! What a call of a built-in must obey beyond its signature, and the precision that it has.

use crate::{
    builtins::{
        Conditions, Extension, ImageOp, InstructionSet, Mode, Parameter, Pattern, Role, Row,
        Special, Step,
    },
    check::Resolved,
    codes::{Capability, Glsl450, Op},
    glsl::{
        Checker, Feature, Sema, declare::parametric, expr, expr::assignments, expr::conversions,
        expr::conversions::convert, expr::cooperative, expr::memory, precision,
        precision::has_precision, reject,
    },
    options::Limit,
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
                Mode::Out | Mode::Inout => assignments::check_lvalue(&mut self.sema, argument),
                Mode::Ref => true,
                _ => {
                    if self.sema.b.ty(argument).numeric().is_some() {
                        assignments::make_readable(&mut self.sema, argument);
                    }
                    expr::readable(&mut self.sema, argument) == argument
                }
            };
            if !is_fit {
                return self.sema.b.poison(span);
            }
            if let Some(Step::Image(op, _)) = step {
                check_image_argument(&mut self.sema, op, parameter, argument);
            }
        }
        let scalar = resolved.instance.scalars[0];
        for &argument in arguments {
            let ty = self.sema.b.ty(argument);
            if !conversions::require_arithmetic(&mut self.sema, ty, span) {
                break;
            }
        }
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
                check_interpolant(&mut self.sema, arguments[0])
            }
            Some(Step::Emit {
                set: InstructionSet::AmdVertex,
                ..
            }) => check_interpolant(&mut self.sema, arguments[0]),
            Some(Step::Special(Special::PatchBarrier, _)) => self.require_uniform_flow(span),
            Some(Step::Special(Special::Saturate, _)) => {
                cooperative::check_saturation(&mut self.sema, arguments, span)
            }
            _ => {}
        }
        check_locations(&mut self.sema, row, arguments);
        let call = self.sema.b.call_builtin(resolved, arguments, span, convert);
        if let (Pattern::Any, Some(Step::Emit { opcodes, .. }), false) =
            (row.result, step, self.sema.b.is_error(call))
        {
            self.sema.b.unit[call].ty =
                parametric::tensor_type(&mut self.sema, Op(opcodes[0]), arguments, span);
        }
        give_precision(
            &mut self.sema,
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
                self.sema.b.note_side_effect(span);
                self.require_uniform_flow(span);
                let due = std::mem::replace(
                    &mut self.current.interlocks,
                    if op == Op::BeginInvocationInterlockEXT {
                        1
                    } else {
                        2
                    },
                );
                reject! { self.sema, span;
                    due + 1 != self.current.interlocks
                        => "an interlock is begun once, and then ended once";
                };
            }
            Op::EmitStreamVertex | Op::EndStreamPrimitive => {
                self.sema.b.note_side_effect(span);
                self.sema
                    .b
                    .unit
                    .capabilities
                    .push(Capability::GeometryStreams);
            }
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast
                if self
                    .sema
                    .features
                    .target
                    .is_none_or(|target| !target.has_spirv(5)) =>
            {
                reject! { self.sema, span;
                    last.is_some_and(|id| !self.sema.b.unit.is_constant(id))
                        => "before SPIR-V 1.5, the invocation's id must be constant";
                };
            }
            _ if op.is_atomic() => {
                memory::check_atomic(&mut self.sema, op, scalar, arguments[0], span)
            }
            _ if (Op::DPdx..=Op::FwidthCoarse).contains(&op)
                && self
                    .sema
                    .features
                    .enables(Extension::KHR_compute_shader_derivatives) =>
            {
                self.sema.b.note_side_effect(span);
                self.shader.first_derivative.get_or_insert(span);
            }
            _ => cooperative::check_cooperative_call(&mut self.sema, op, arguments, span),
        }
        if op.is_atomic()
            || matches!(
                op,
                Op::ControlBarrier
                    | Op::MemoryBarrier
                    | Op::ControlBarrierArriveEXT
                    | Op::ControlBarrierWaitEXT
            )
        {
            memory::check_semantics(&mut self.sema, op, row, arguments, span);
        }
        if (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op)
            || matches!(
                op,
                Op::GroupNonUniformPartitionNV | Op::GroupNonUniformRotateKHR
            )
        {
            check_subgroup(&mut self.sema, row, scalar, arguments, span);
        }
    }

    fn require_uniform_flow(&mut self, span: Span) {
        let current = &self.current;
        reject! { self.sema, span;
            !self.sema.is_entry(current.function) => "this can only be called in the entry point";
            current.has_returned => "this cannot be called after a `return`";
            current.branches > 0 => "this cannot be called in a branch or a loop";
        };
    }
}

fn give_precision(
    sema: &mut Sema,
    call: ExprId,
    row: &Row,
    arguments: &[ExprId],
    reads_image: bool,
) {
    if !sema.features.has_precisions() {
        return;
    }
    let unit = &sema.b.unit;
    let operation = row.operation_precision(unit, arguments);
    let result = match unit[call].ty.scalar() {
        Some(Scalar::Bool) => Precision::None,
        _ if reads_image => unit[arguments[0]].precision,
        _ if row.precision != Precision::None => row.precision,
        _ => operation,
    };
    sema.b.unit[call].precision = result;
    if !has_precision(&sema.b.unit.types, sema.b.ty(call)) {
        return;
    }
    for operand in sema.b.unit.operands(sema.b.unit[call].kind) {
        precision::propagate(sema, operand, operation);
    }
}

fn check_image_argument(sema: &mut Sema, op: ImageOp, parameter: &Parameter, argument: ExprId) {
    let (unit, span) = (&sema.b.unit, sema.b.span(argument));
    match parameter.role {
        Role::Bias => {
            _ = reject! { sema, span;
                !sema.features.holds(Conditions::DERIVATIVES)
                    => "a bias needs derivatives, which this stage lacks";
            }
        }
        Role::Offset if !unit.is_constant(argument) => {
            _ = sema.require(
                if op == ImageOp::Gather {
                    Feature::VariableGatherOffset
                } else {
                    Feature::VariableOffset
                },
                span,
            )
        }
        Role::Offset if op != ImageOp::Gather => {
            let range = sema.limit(Limit::MinProgramTexelOffset).cast_signed()
                ..=sema.limit(Limit::MaxProgramTexelOffset).cast_signed();
            let is_outside = unit
                .constant(argument)
                .unwrap_or_default()
                .iter()
                .any(|bits| !range.contains(&(bits.0 as i32)));
            reject! { sema, span;
                is_outside
                    => "an offset must be from `gl_MinProgramTexelOffset` to \
                        `gl_MaxProgramTexelOffset`";
            };
        }
        Role::Offsets => {
            _ = reject! { sema, span;
                !unit.is_constant(argument) && !sema.features.enables(Extension::NV_gpu_shader5)
                    => "the offsets must be constant";
            }
        }
        Role::Comp => {
            _ = reject! { sema, span;
                unit.integer(argument).is_some_and(|component| !(0..4).contains(&component))
                    => "the component must be 0, 1, 2 or 3";
            }
        }
        Role::Image => {
            let has = |flag| unit.path_flags(argument).intersects(flag);
            reject! { sema, span;
                op == ImageOp::Write && has(Flags::READ_ONLY) => "this image is `readonly`";
                op == ImageOp::Fetch && has(Flags::WRITE_ONLY) => "this image is `writeonly`";
            };
        }
        _ => {}
    }
}

fn check_subgroup(sema: &mut Sema, row: &Row, scalar: Scalar, arguments: &[ExprId], span: Span) {
    let extension = match scalar {
        Scalar::I8 | Scalar::U8 => Some(Extension::EXT_shader_subgroup_extended_types_int8),
        Scalar::I16 | Scalar::U16 => Some(Extension::EXT_shader_subgroup_extended_types_int16),
        Scalar::I64 | Scalar::U64 => Some(Extension::EXT_shader_subgroup_extended_types_int64),
        Scalar::F16 => Some(Extension::EXT_shader_subgroup_extended_types_float16),
        _ => None,
    };
    if let Some(extension) = extension.filter(|&extension| !sema.features.enables(extension)) {
        sema.b.error(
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
    let size = cluster.and_then(|(&cluster, _)| sema.b.unit.integer(cluster));
    reject! { sema, span;
        sema.features.target.is_some_and(|target| !target.has_spirv(3))
            => "subgroup operations need SPIR-V 1.3: compile with `--target-env vulkan1.1` or \
                later";
        size.is_some_and(|size| size < 1 || size.count_ones() != 1)
            => "a cluster's size must be a power of 2";
    };
}

fn check_interpolant(sema: &mut Sema, interpolant: ExprId) {
    let unit = &sema.b.unit;
    let is_input = unit
        .root_variable(interpolant)
        .is_some_and(|root| unit[root].qualifiers.storage == Storage::Input);
    let is_part = unit
        .access_path(interpolant)
        .any(|part| match unit[part].kind {
            ExprKind::Swizzle { .. } => true,
            ExprKind::Member { base, .. } => {
                sema.features.is_es() && !unit.types.is_block(unit[base].ty)
            }
            _ => false,
        });
    reject! { sema, unit[interpolant].span;
        !is_input || is_part && !sema.features.is_from(440, u16::MAX)
            => "only an input, or an element of one, can be interpolated";
    };
}

/// A payload is named by its location, which some variable must have.
fn check_locations(sema: &mut Sema, row: &Row, arguments: &[ExprId]) {
    for pair in row.steps().windows(2) {
        let &[Step::Argument(index), Step::Special(special, _)] = pair else {
            continue;
        };
        let Some(storages) = special.located_storages() else {
            continue;
        };
        let (unit, argument) = (&sema.b.unit, arguments[usize::from(index)]);
        let location = unit.integer(argument).map(|location| location as u32);
        if location.is_some() && unit.located(&storages, location).is_none() {
            sema.b.error(
                unit[argument].span,
                "no variable of the kind that this call takes has this location",
            );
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
