//! Overload resolution among the rows of a table.

use super::{Sema, ranking::nearest_scalar, scalar_cost};
use crate::{
    builtins::{HLSL_FUNCTIONS, Mode, NeedsId, Pattern, Row, ScalarPattern, ShapePattern},
    check::{Conversions, Rank, Resolved},
    source::Span,
    tree::{ExprId, RowId, Shape},
};

impl Sema<'_> {
    /// The best row for some arguments, and what converting them costs. Of rows that tie, the first is
    /// the most usual.
    pub fn resolve(
        &mut self,
        rows: &[(NeedsId, RowId)],
        arguments: &[ExprId],
    ) -> Option<(Resolved, Rank)> {
        let mut best: Option<(Resolved, [Rank; 2])> = None;
        for &(needs, row) in rows {
            if self.dialect.has(needs)
                && let Some((resolved, costs)) = self.deduce_row(row, arguments)
                && best.is_none_or(|best| costs < best.1)
            {
                best = Some((resolved, costs));
                if costs == [0; 2] {
                    break;
                }
            }
        }
        best.map(|(resolved, [_, of_arguments])| (resolved, of_arguments))
    }

    /// A type variable is the scalar that its arguments meet in, or the nearest that the row has.
    /// Gives what that detour costs, and what the arguments' conversions do.
    fn deduce_row(&mut self, id: RowId, arguments: &[ExprId]) -> Option<(Resolved, [Rank; 2])> {
        let row = id.get();
        let (mut instance, mut detour) = (self.b.guess(row, arguments)?, 0);
        for (variable, scalar) in instance.scalars.iter_mut().enumerate() {
            let bound = || {
                arguments.iter().zip(row.parameter_sequence()).filter(|(_, it)| matches!(it.ty, Pattern::Numeric(ScalarPattern::Variable(own), _) if usize::from(own) == variable))
            };
            // Neither an image nor what is passed by reference can be converted.
            let is_fixed =
                variable == 0 && row.has_image() || bound().any(|(_, it)| it.mode == Mode::Ref);
            let common = self
                .common_scalar(bound().map(|(&argument, _)| argument))
                .filter(|_| !is_fixed)
                .unwrap_or(*scalar);
            *scalar = match row.admits(variable, common) {
                true => common,
                false if is_fixed => return None,
                false => nearest_scalar(common, |it| row.admits(variable, it))?,
            };
            detour += scalar_cost(common, *scalar);
        }
        if !self.conventions.reshapes_intrinsic_arguments && self.needs_reshaping(row, arguments) {
            return None;
        }
        let resolved = Resolved { row: id, instance };
        let signature = self.b.signature(resolved, arguments)?;
        let costs = signature
            .iter()
            .zip(arguments)
            .map(|(&(ty, direction), &argument)| {
                self.facts
                    .rank_argument(&self.b.unit, argument, ty, direction)
            });
        let cost = costs.sum::<Option<Rank>>()?;
        // A row of fixed types is as far from the arguments as their conversions take it.
        Some((
            resolved,
            [if row.constrains(0) { detour } else { cost }, cost],
        ))
    }

    /// Whether a scalar parameter is given more, or a matrix and a vector stand for one shape.
    fn needs_reshaping(&self, row: &Row, arguments: &[ExprId]) -> bool {
        let (mut has_vector, mut has_matrix) = (false, false);
        for (&argument, parameter) in arguments.iter().zip(row.parameter_sequence()) {
            let shape = self
                .b
                .ty(argument)
                .shape()
                .map_or(Shape::Scalar, Shape::machine);
            match (parameter.ty, shape) {
                (_, Shape::Scalar) => {}
                (Pattern::Numeric(_, ShapePattern::Fixed(Shape::Scalar)), _) => return true,
                (Pattern::Numeric(_, ShapePattern::Any), Shape::Vector(_)) => has_vector = true,
                (Pattern::Numeric(_, ShapePattern::Any), _) => has_matrix = true,
                _ => {}
            }
        }
        has_vector && has_matrix
    }

    /// Calls a row that the source cannot name, on operands that already have its types.
    pub fn call_primitive(&mut self, name: &str, operands: &[ExprId], span: Span) -> ExprId {
        match self.resolve(HLSL_FUNCTIONS.get(name), operands) {
            Some((resolved, _)) => {
                self.b
                    .call_builtin(resolved, operands, span, |_, operand, _| operand)
            }
            None => self.b.poison(span),
        }
    }
}
