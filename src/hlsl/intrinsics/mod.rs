//! Calls of what HLSL predeclares. Most are a row of a table; the rest are built from rows and nodes.

mod atomics;
mod buffers;
mod linear;
mod methods;
mod stages;
mod textures;

use smallvec::SmallVec;

pub use atomics::Atomic;

use super::{Checker, declare::QuadUse, expr::Steps};
use crate::{
    builtins::{Conditions, HLSL_FUNCTIONS, NeedsId, Parameter, Pattern},
    check::{Direction, Mismatch, Resolved, Tournament},
    codes::BuiltIn,
    options::Stages,
    source::{List, Span, limits},
    syntax::ast::{self, Name},
    tree::{BinaryOp, ExprFlags, ExprId, Number, RowId, Shape, TypeId},
};

#[derive(Clone, Copy)]
pub enum Intrinsic {
    /// The rows of its name.
    Rows,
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
}

impl Intrinsic {
    pub fn is_only_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Extreme)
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

impl Checker<'_> {
    pub(super) fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        needs: NeedsId,
        call: &Call,
    ) -> ExprId {
        use Intrinsic::*;
        let span = call.span;
        if !matches!(intrinsic, Rows) && needs.get().stages != Stages::ALL {
            self.demand(needs.get().stages, &self.text_of(call), span);
        }
        let built = match (intrinsic, call.arguments) {
            (Rows, _) => Some(self.call_named(call)),
            (EachComponent, &[value]) => Some(self.each_piece(call, value, |ty| !ty.is_scalar())),
            (EachMember, &[value, ..]) => {
                Some(self.each_piece(call, value, |ty| ty.numeric().is_none()))
            }
            (Extreme, _) if self.dialect.is_dxc && self.dialect.options.codegen.finite_math => {
                Some(self.call_rows(
                    &format!("finite.{}", self.text_of(call)),
                    call.arguments,
                    span,
                ))
            }
            (QuadVote, _) if !self.dialect.allows_khr_extension("SPV_KHR_quad_control") => {
                Some(self.call_rows(
                    &format!("swaps.{}", self.text_of(call)),
                    call.arguments,
                    span,
                ))
            }
            (Extreme | QuadVote, _) => Some(self.call_named(call)),
            (Barrier, &[memory, scope]) => self.barrier(memory, scope, span),
            (Match, &[value]) => Some(self.wave_match(value, span)),
            (Mul, &[left, right]) => self.mul(left, right, span),
            (Transpose, &[matrix]) => self.transpose(matrix, span),
            (All, &[value]) => self.reduce("vector.all", BinaryOp::And, value, span),
            (Any, &[value]) => self.reduce("vector.any", BinaryOp::Or, value, span),
            (And, &[left, right]) => self.eager_logical(BinaryOp::And, left, right, span),
            (Or, &[left, right]) => self.eager_logical(BinaryOp::Or, left, right, span),
            (Select, &[condition, then, otherwise]) => {
                Some(self.select([condition, then, otherwise], true, span))
            }
            (NonUniform, &[index]) => self.b.ty(index).numeric().map(|_| self.non_uniform(index)),
            (Interlocked(atomic), &[memory, ref rest @ ..]) => {
                self.interlocked(atomic, memory, rest, span)
            }
            (PackedLevel, &[sampler, packed]) => self.sample_packed(call, sampler, packed),
            (RawLoad | RawStore | StaticPointerCast | ReinterpretPointerCast, _) => {
                self.pointer_intrinsic(intrinsic, call)
            }
            _ => self.stage_intrinsic(intrinsic, call),
        };
        built.unwrap_or_else(|| self.report_call(call))
    }

    fn text_of(&self, call: &Call) -> String {
        self.b.name(call.name.symbol).to_owned()
    }

    fn report_call(&mut self, call: &Call) -> ExprId {
        let help = (self.text_of(call) == "mul" && call.arguments.len() == 2).then(|| {
            "the columns of the first must be as many as the rows of the second".to_owned()
        });
        let given = self
            .b
            .type_list(call.arguments.iter().map(|&argument| self.b.ty(argument)));
        self.b
            .error(
                call.span,
                format!(
                    "`{}` cannot take {given}",
                    self.text_of(call).replace('.', "::")
                ),
            )
            .helps
            .extend(help);
        self.b.poison(call.span)
    }

    /// Whether an intrinsic takes a call's arguments as they are; none if it does not take them at all.
    pub(super) fn intrinsic_fit(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<bool> {
        let rows = HLSL_FUNCTIONS.get(self.b.name(call.name.symbol));
        if !intrinsic.is_only_rows() {
            return call
                .arguments
                .iter()
                .all(|&argument| self.b.ty(argument).numeric().is_some())
                .then_some(false);
        }
        let resolved = self.resolve(rows, call.arguments).ok()?;
        Some(
            self.b
                .signature(resolved, call.arguments)?
                .iter()
                .zip(call.arguments)
                .all(|(&(ty, _), &argument)| self.b.ty(argument) == ty),
        )
    }

    fn resolve(
        &mut self,
        rows: &'static [(NeedsId, RowId)],
        arguments: &[ExprId],
    ) -> Result<Resolved, Mismatch> {
        let mut tournament = Tournament::new(&self.facts, arguments);
        let present = rows
            .iter()
            .filter(|row| self.dialect.has(row.0))
            .map(|row| row.1);
        self.b
            .enter_builtins(&mut tournament, present, |resolved| resolved);
        // Rows that tie are alike but for their types, and the first is the most usual.
        tournament
            .winner()
            .or_else(|mismatch| tournament.leaders().next().ok_or(mismatch))
    }

    fn call_named(&mut self, call: &Call) -> ExprId {
        self.call_among(
            HLSL_FUNCTIONS.get(self.b.name(call.name.symbol)),
            call.arguments,
            call.span,
        )
    }

    /// Calls the best of the rows that have a name.
    pub(super) fn call_rows(&mut self, name: &str, arguments: &[ExprId], span: Span) -> ExprId {
        self.call_among(HLSL_FUNCTIONS.get(name), arguments, span)
    }

    fn call_among(
        &mut self,
        rows: &'static [(NeedsId, RowId)],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        if self.has_error(arguments) {
            return self.b.poison(span);
        }
        // A side of 1 does not matter to an intrinsic, unless the result has it too.
        let mut passed = Values::from(arguments);
        let resolved = self.resolve(rows, arguments).or_else(|_| {
            passed
                .iter_mut()
                .for_each(|argument| *argument = self.without_unit_sides(*argument));
            self.resolve(rows, &passed)
        });
        let Ok(resolved) = resolved else {
            return self.report_rows(rows, arguments, span);
        };
        let (mut before, mut copies_back) = (Steps::default(), Vec::new());
        let signature = self.b.signature(resolved, &passed).unwrap_or_default();
        for (argument, (ty, direction)) in passed.iter_mut().zip(signature) {
            *argument = match direction {
                Direction::In => self.implicit(*argument, ty),
                Direction::Out
                    if !self.is_copied_plainly(*argument, ty)
                        && self.require_writable(*argument) =>
                {
                    self.stand_in(*argument, ty, false, &mut before, &mut copies_back)
                }
                _ => *argument,
            };
        }
        self.note_needs(rows, resolved, span);
        let call = self
            .b
            .call_builtin(resolved, &passed, span, |_, converted, _| converted);
        // `sqrt(2.0)` has no more of a type than `2.0` has.
        let is_float_literal =
            |&argument: &ExprId| matches!(self.literal_value(argument), Some(Number::Float(_)));
        if arguments.iter().all(is_float_literal)
            && self.b.ty(call) == TypeId::FLOAT
            && let Some(value) = self.b.unit.number(call)
        {
            return self.untyped(value, span);
        }
        self.copying_back(before, call, copies_back)
    }

    fn without_unit_sides(&mut self, value: ExprId) -> ExprId {
        match self.b.ty(value).numeric() {
            Some((scalar, shape)) if shape != shape.machine() => {
                self.convert(value, TypeId::new(scalar, shape.machine()))
            }
            _ => value,
        }
    }

    fn note_needs(&mut self, rows: &[(NeedsId, RowId)], resolved: Resolved, span: Span) {
        let Some(needs) = rows
            .iter()
            .find(|row| row.1 == resolved.row)
            .map(|row| row.0.get())
        else {
            return;
        };
        let takes_quads = needs.conditions.contains(Conditions::DERIVATIVES);
        // A library's stages share their functions, so dead code is no excuse there.
        if !takes_quads || self.dialect.stage.is_none() {
            self.demand(needs.stages, shown(resolved.row.get().name()), span);
        }
        if let Some(function) = self.here.function.filter(|_| takes_quads) {
            let usage = match resolved.row.get().parameters().first() {
                _ if needs.stages != Stages::ALL => QuadUse::Derivative,
                Some(Parameter {
                    ty: Pattern::Image(_),
                    ..
                }) => QuadUse::Sampling,
                _ => QuadUse::Exchange,
            };
            let quads = &mut self.functions[function].quads;
            *quads = quads
                .filter(|earlier| earlier.0 >= usage)
                .or(Some((usage, span)));
        }
    }

    #[cold]
    fn report_rows(
        &mut self,
        rows: &[(NeedsId, RowId)],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let name = rows.first().map_or("", |row| row.1.get().name());
        let is_method = name.starts_with("Texture.") || name.starts_with("RayQuery.");
        let relevant: Vec<_> = rows
            .iter()
            .filter(|row| self.dialect.has(row.0) && !self.b.is_for_other_image(row.1, arguments))
            .collect();
        if is_method && relevant.is_empty() {
            return self.b.fail(
                span,
                format!(
                    "`{}` has no method `{}`",
                    self.b.type_name(self.b.ty(arguments[0])),
                    shown(name)
                ),
            );
        }
        let candidates = relevant
            .into_iter()
            .map(|row| {
                let described = self.b.describe_builtin(row.1, arguments);
                let parameters = &described[name.len() + 1..];
                let own = if is_method {
                    parameters.split_once(", ").map_or(")", |(_, rest)| rest)
                } else {
                    parameters
                };
                (format!("{}({own}", shown(name)), Span::NONE)
            })
            .collect();
        self.b.mismatched_call(
            shown(name),
            &arguments[usize::from(is_method)..],
            Mismatch::NoneFits,
            candidates,
            span,
        )
    }

    /// Calls rows on each piece of `value` that `is_split` does not take apart further.
    fn each_piece(&mut self, call: &Call, value: ExprId, is_split: fn(TypeId) -> bool) -> ExprId {
        let ty = self.b.ty(value);
        let Some(count) = self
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
            .map(|&argument| steps.hold(&mut self.b, argument))
            .collect();
        let results: Values = (0..count)
            .map(|index| {
                let piece = self.piece(held[0], index, call.span);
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
            results.first().and_then(|&first| self.b.ty(first).scalar()),
        ) {
            (Some(shape @ (Shape::Vector(_) | Shape::Matrix { .. })), Some(scalar)) => {
                TypeId::new(scalar, shape)
            }
            _ => ty,
        };
        let whole = self.join(ty, &results, call.span);
        steps.then(&mut self.b, whole)
    }

    fn non_uniform(&mut self, index: ExprId) -> ExprId {
        let marked = self.b.copy(index);
        if !self.b.unit.is_constant(index) {
            self.b.unit[marked].flags |= ExprFlags::NON_UNIFORM;
        }
        marked
    }
}

/// A row's name as a shader would know it.
fn shown(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
