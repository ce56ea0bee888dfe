//! Calls of what HLSL predeclares. Most are a row of a table; the rest are built from rows and
//! nodes.

mod atomics;
mod buffers;
mod bytes;
mod linear;
mod methods;
mod payloads;
mod pointers;
mod rows;
mod stages;
mod textures;

use smallvec::SmallVec;

pub use atomics::Atomic;
pub use methods::methods_of;

use super::{
    Site,
    declare::Functions,
    entry::Wiring,
    predeclared::Feature,
    sema::{Sema, Steps},
    templates::Arguments,
};
use crate::{
    builtins::NeedsId,
    codes::{BuiltIn, Op},
    options::Stages,
    source::{List, Span, limits},
    syntax::ast::{self, Name},
    tree::{BinaryOp, ExprFlags, ExprId, Shape, TypeId},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Intrinsic {
    /// The rows of its name.
    Rows,
    /// Rows whose operands are not converted, as those of a bit cast must not be.
    Unconverted,
    /// Rows that take one component, applied to each.
    EachComponent,
    /// Rows that are also applied to each member of a struct.
    EachMember,
    Mul,
    Transpose,
    All,
    Any,
    And,
    Or,
    Select,
    Clip,
    ReadClock,
    Barrier,
    Match,
    /// `min` and `max`
    Extreme,
    QuadVote,
    NonUniform,
    IsHelperLane,
    AttributeAtVertex,
    Interpolate,
    Interlocked(Atomic),
    TraceRay,
    CallShader,
    ReportHit,
    IgnoreHit,
    AcceptHit,
    DispatchMesh,
    SetMeshOutputCounts,
    /// Sets an execution mode, with literals or with ids.
    Mode,
    ModeById,
    RawLoad,
    RawStore,
    StaticPointerCast,
    ReinterpretPointerCast,
    /// Reads a built-in variable.
    Input(BuiltIn, TypeId),
    TransposedInput(BuiltIn),
    /// Direct3D 9's sampling with a level or a bias in the coordinate's `w`.
    PackedLevel,
    /// SPIR-V projects no cube's coordinate.
    ProjectedCube,
    /// One that we cannot compile, with its result. Headers have them in code that is never reached.
    Absent(Feature, TypeId),
}

impl Intrinsic {
    pub fn is_only_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Unconverted | Self::Extreme)
    }

    /// Whether we let it take arguments that DXC's may not, so that a shader's own overload comes first.
    pub fn is_last_resort(self, has_aggregate: bool) -> bool {
        match self {
            Self::Select | Self::EachMember => has_aggregate,
            _ => matches!(self, Self::Absent(..)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: Name,
    pub template: Option<List<ast::ExprId>>,
    pub arguments: &'a [ExprId],
    pub span: Span,
}

type Values = SmallVec<[ExprId; 8]>;

/// Expands the call of an intrinsic, or of a method of a predeclared object.
pub struct Intrinsics<'c, 'a> {
    pub sema: &'c mut Sema<'a>,
    /// Learns what the call asks of the stage.
    pub functions: &'c mut Functions,
    pub wiring: &'c mut Wiring,
    pub here: Site,
    /// What stands between the call's `<` and `>`.
    pub template_arguments: Option<Arguments>,
}

impl Intrinsics<'_, '_> {
    pub fn call(&mut self, intrinsic: Intrinsic, needs: NeedsId, call: &Call) -> ExprId {
        use Intrinsic::*;
        let span = call.span;
        if !matches!(intrinsic, Rows) && needs.get().stages != Stages::ALL {
            self.demand(needs.get().stages, &self.text_of(call), span);
        }
        let built = match (intrinsic, call.arguments) {
            (Unconverted, _)
                if !self.sema.conventions.converts_bit_cast_operands
                    && self.converts_by_value(call) =>
            {
                None
            }
            (Rows | Unconverted, _) => Some(self.call_named(call)),
            (EachComponent, &[value]) => {
                Some(self.each_piece(call, value, |ty| ty.numeric().is_some() && !ty.is_scalar()))
            }
            (EachMember, &[value, ..]) => {
                Some(self.each_piece(call, value, |ty| ty.numeric().is_none()))
            }
            (Extreme, _)
                if self.sema.conventions.min_max_ignore_nan
                    && self.sema.dialect.options.codegen.finite_math =>
            {
                Some(self.call_rows(
                    &format!("finite.{}", self.text_of(call)),
                    call.arguments,
                    span,
                ))
            }
            (QuadVote, _)
                if !self
                    .sema
                    .dialect
                    .allows_khr_extension("SPV_KHR_quad_control") =>
            {
                Some(self.call_rows(
                    &format!("swaps.{}", self.text_of(call)),
                    call.arguments,
                    span,
                ))
            }
            (Extreme | QuadVote, _) => Some(self.call_named(call)),
            (Barrier, &[memory, scope]) => {
                let memory = self.barrier_memory(memory);
                self.barrier(memory, scope, span)
            }
            (ReadClock, &[scope]) => Some(match self.sema.b.unit.integer(scope) {
                Some(0 | 2 | 4..) => self.sema.b.fail(
                    self.sema.b.span(scope),
                    "a clock is read in `vk::SubgroupScope` or `vk::DeviceScope`",
                ),
                _ => self.call_named(call),
            }),
            (Absent(feature, ty), _) => {
                let refusal = feature.refusal(&self.text_of(call));
                Some(self.sema.b.unsupported(call.name.span, &refusal, ty))
            }
            (Match, &[value]) => Some(self.wave_match(value, span)),
            (Mul, &[left, right]) => self.mul(left, right, span),
            (Transpose, &[matrix]) => self.transpose(matrix, span),
            (All, &[value]) => self.reduce("vector.all", BinaryOp::And, value, span),
            (Any, &[value]) => self.reduce("vector.any", BinaryOp::Or, value, span),
            (And, &[left, right]) => self.sema.eager_logical(BinaryOp::And, left, right, span),
            (Or, &[left, right]) => self.sema.eager_logical(BinaryOp::Or, left, right, span),
            (Select, &[condition, then, otherwise]) => {
                Some(self.sema.select([condition, then, otherwise], true, span))
            }
            (NonUniform, &[index]) => self
                .sema
                .b
                .ty(index)
                .numeric()
                .map(|_| self.non_uniform(index)),
            (Interlocked(atomic), &[memory, ref rest @ ..]) => {
                self.interlocked(atomic, memory, rest, span)
            }
            (PackedLevel | ProjectedCube, &[sampler, packed]) => {
                self.sample_packed(call, sampler, packed, matches!(intrinsic, ProjectedCube))
            }
            (RawLoad | RawStore | StaticPointerCast | ReinterpretPointerCast, _) => {
                self.pointer_intrinsic(intrinsic, call)
            }
            _ => self.stage_intrinsic(intrinsic, call),
        };
        built.unwrap_or_else(|| self.report_call(call))
    }

    fn text_of(&self, call: &Call) -> String {
        self.sema.b.name(call.name.symbol).to_owned()
    }

    fn report_call(&mut self, call: &Call) -> ExprId {
        let help = (self.text_of(call) == "mul" && call.arguments.len() == 2).then(|| {
            "the columns of the first must be as many as the rows of the second".to_owned()
        });
        let given = self.sema.b.type_list(
            call.arguments
                .iter()
                .map(|&argument| self.sema.b.ty(argument)),
        );
        self.sema
            .b
            .error(
                call.span,
                format!(
                    "`{}` cannot take {given}",
                    self.text_of(call).replace('.', "::")
                ),
            )
            .helps
            .extend(help);
        self.sema.b.poison(call.span)
    }

    /// Calls rows on each piece of `value` that `is_split` does not take apart further.
    fn each_piece(&mut self, call: &Call, value: ExprId, is_split: fn(TypeId) -> bool) -> ExprId {
        let ty = self.sema.b.ty(value);
        let Some(count) = self
            .sema
            .piece_count(ty)
            .filter(|&count| is_split(ty) && count as usize <= limits::LISTED_ELEMENTS)
        else {
            let arguments: Values = [value]
                .into_iter()
                .chain(call.arguments[1..].iter().copied())
                .collect();
            return self.call_named(&Call {
                arguments: &arguments,
                ..*call
            });
        };
        let mut steps = Steps::default();
        let held: Values = [value]
            .iter()
            .chain(&call.arguments[1..])
            .map(|&argument| steps.hold(&mut self.sema.b, argument))
            .collect();
        let results: Values = (0..count)
            .map(|index| {
                let piece = self.sema.piece(held[0], index, call.span);
                self.each_piece(
                    &Call {
                        arguments: &held,
                        ..*call
                    },
                    piece,
                    is_split,
                )
            })
            .collect();
        let ty = match (
            ty.shape(),
            results
                .first()
                .and_then(|&first| self.sema.b.ty(first).scalar()),
        ) {
            (Some(shape @ (Shape::Vector(_) | Shape::Matrix { .. })), Some(scalar)) => {
                TypeId::new(scalar, shape)
            }
            _ => ty,
        };
        let whole = self.sema.join(ty, &results, call.span);
        steps.then(&mut self.sema.b, whole)
    }

    fn non_uniform(&mut self, index: ExprId) -> ExprId {
        let marked = self.sema.b.copy(index);
        if !self.sema.b.unit.is_constant(index) {
            self.sema.b.unit[marked].flags |= ExprFlags::NON_UNIFORM;
        }
        marked
    }

    /// An instruction on operands whose types no row can state.
    pub fn instruction(
        &mut self,
        op: Op,
        operands: &[ExprId],
        result: TypeId,
        span: Span,
    ) -> ExprId {
        let types: Vec<_> = operands
            .iter()
            .map(|&operand| self.sema.b.ty(operand))
            .collect();
        let function = self
            .functions
            .made_instruction(&mut self.sema.b, op, &types, result, span);
        self.sema.b.call(
            self.here.function,
            function,
            operands,
            span,
            |_, operand, _| operand,
        )
    }

    /// Notes that the function being checked uses what only `stages` have.
    pub fn demand(&mut self, stages: Stages, name: &str, span: Span) {
        if stages != Stages::ALL {
            let name = self.sema.made_name(name, span);
            self.functions.demand(self.here, stages, name);
        }
    }
}
