//! Calls of the intrinsics that are rows of a table.

use super::{Call, Intrinsic, Intrinsics, Values};
use crate::{
    builtins::{
        Conditions, HLSL_FUNCTIONS, ImageOp, InstructionSet, NeedsId, Parameter, Pattern, Role,
        Step,
    },
    check::{Direction, Mismatch, Rank, Resolved},
    codes::Op,
    hlsl::{
        declare::QuadUse,
        sema::{Steps, scalar_cost},
    },
    options::Stages,
    source::Span,
    tree::{ExprId, Number, RowId, Scalar, TypeId},
};

impl Intrinsics<'_, '_> {
    /// What the conversions of a call's arguments cost an intrinsic; none if it cannot take them.
    pub fn intrinsic_cost(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<Rank> {
        if intrinsic.is_only_rows() {
            let rows = HLSL_FUNCTIONS.get(self.sema.b.name(call.name.symbol));
            return Some(self.sema.resolve(rows, call.arguments)?.1);
        }
        let common = self.sema.common_scalar(call.arguments.iter().copied())?;
        let scalars = call
            .arguments
            .iter()
            .filter_map(|&it| self.sema.b.ty(it).scalar());
        Some(scalars.map(|scalar| scalar_cost(scalar, common)).sum())
    }

    /// Whether the best row for a call would change the bits of an argument before it sees them.
    pub(super) fn converts_by_value(&mut self, call: &Call) -> bool {
        let rows = HLSL_FUNCTIONS.get(self.sema.b.name(call.name.symbol));
        let signature = self
            .sema
            .resolve(rows, call.arguments)
            .and_then(|(resolved, _)| self.sema.b.signature(resolved, call.arguments));
        let machine = |ty: TypeId| ty.scalar().map(Scalar::machine);
        let mut pairs = signature.iter().flatten().zip(call.arguments);
        pairs.any(|(&(ty, direction), &argument)| {
            direction == Direction::In
                && self.sema.literal_value(argument).is_none()
                && machine(ty) != machine(self.sema.b.ty(argument))
        })
    }

    pub(super) fn call_named(&mut self, call: &Call) -> ExprId {
        self.call_among(
            HLSL_FUNCTIONS.get(self.sema.b.name(call.name.symbol)),
            call.arguments,
            call.span,
        )
    }

    /// Calls the best of the rows that have a name.
    pub fn call_rows(&mut self, name: &str, arguments: &[ExprId], span: Span) -> ExprId {
        self.call_among(HLSL_FUNCTIONS.get(name), arguments, span)
    }

    pub(super) fn call_among(
        &mut self,
        rows: &'static [(NeedsId, RowId)],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        if self.sema.has_error(arguments) {
            return self.sema.b.poison(span);
        }
        // A side of 1 does not matter to an intrinsic, unless the result has it too.
        let mut passed = Values::from(arguments);
        let resolved = self.sema.resolve(rows, arguments).or_else(|| {
            passed
                .iter_mut()
                .for_each(|argument| *argument = self.without_unit_sides(*argument));
            self.sema.resolve(rows, &passed)
        });
        let Some((resolved, _)) = resolved else {
            return self.report_rows(rows, arguments, span);
        };
        let (mut before, mut copies_back) = (Steps::default(), Vec::new());
        let signature = self.sema.b.signature(resolved, &passed).unwrap_or_default();
        self.restrict_arguments(resolved, arguments, &signature, span);
        for (argument, (ty, direction)) in passed.iter_mut().zip(signature) {
            *argument = match direction {
                Direction::In => self.sema.implicit(*argument, ty),
                Direction::Out
                    if !self.sema.is_copied_plainly(*argument, ty)
                        && self.sema.require_writable(*argument, self.wiring) =>
                {
                    self.sema
                        .stand_in(*argument, ty, false, &mut before, &mut copies_back)
                }
                _ => *argument,
            };
        }
        self.note_needs(rows, resolved, span);
        let call = self
            .sema
            .b
            .call_builtin(resolved, &passed, span, |_, converted, _| converted);
        // `sqrt(2.0)` has no more of a type than `2.0` has.
        let is_float_literal = |&argument: &ExprId| {
            matches!(self.sema.literal_value(argument), Some(Number::Float(_)))
        };
        if arguments.iter().all(is_float_literal)
            && self.sema.b.ty(call) == TypeId::FLOAT
            && let Some(value) = self.sema.b.unit.number(call)
        {
            return self.sema.untyped(value, span);
        }
        self.sema.copying_back(before, call, copies_back)
    }

    fn restrict_arguments(
        &mut self,
        resolved: Resolved,
        arguments: &[ExprId],
        signature: &[(TypeId, Direction)],
        span: Span,
    ) {
        let (types, row) = (&self.sema.b.unit.types, resolved.row.get());
        let image = signature.first().and_then(|it| types.as_image(it.0));
        let samples = (row.steps().iter()).any(|it| matches!(it, Step::Image(ImageOp::Sample, _)));
        let compares = (row.parameters().iter()).any(|it| it.role == Role::Compare);
        let has_integer_sampling = self.sema.dialect.has_model(6, 7);
        self.sema.restrict(|it| {
            if let &[only] = arguments
                && row.steps().iter().any(takes_unsigned)
            {
                it.unsigned(only);
            }
            if let Some(image) = image.filter(|_| samples) {
                it.sampled(image, has_integer_sampling && !compares, span);
            }
            for (&argument, &(ty, direction)) in arguments.iter().zip(signature) {
                match direction {
                    Direction::In => it.argument(argument, ty, image.is_some()),
                    _ if image.is_some() && ty == TypeId::UINT => it.status(argument),
                    _ => {}
                }
            }
        });
    }

    pub(super) fn without_unit_sides(&mut self, value: ExprId) -> ExprId {
        match self.sema.b.ty(value).numeric() {
            Some((scalar, shape)) if shape != shape.machine() => self
                .sema
                .convert(value, TypeId::new(scalar, shape.machine())),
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
        if !takes_quads || self.sema.dialect.stage.is_none() {
            self.demand(needs.stages, shown(resolved.row.get().name()), span);
        }
        if let Some(function) = self
            .here
            .function
            .filter(|_| takes_quads && self.here.is_evaluated)
        {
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
            .filter(|row| {
                self.sema.dialect.has(row.0) && !self.sema.b.is_for_other_image(row.1, arguments)
            })
            .collect();
        if is_method && relevant.is_empty() {
            return self.sema.b.fail(
                span,
                format!(
                    "`{}` has no method `{}`",
                    self.sema.b.type_name(self.sema.b.ty(arguments[0])),
                    shown(name)
                ),
            );
        }
        let candidates: Vec<_> = relevant
            .into_iter()
            .map(|row| {
                let mut candidate = self.sema.b.describe_builtin(row.1, arguments);
                candidate.parameters.drain(..usize::from(is_method));
                candidate
            })
            .collect();

        self.sema.b.mismatched_call(
            shown(name),
            &self.sema.facts,
            &arguments[usize::from(is_method)..],
            Mismatch::NoneFits,
            &candidates,
            span,
        )
    }
}

/// A row's name as a shader would know it.
fn shown(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn takes_unsigned(step: &Step) -> bool {
    let bitwise = Op::GroupNonUniformBitwiseAnd..=Op::GroupNonUniformBitwiseXor;
    matches!(*step, Step::Emit { set: InstructionSet::Core, opcodes: [op, ..], .. }
        if Op(op) == Op::ImageSparseTexelsResident || bitwise.contains(&Op(op)))
}
