//! Explains a call that fits no overload: the nearest candidates, and what stands in the way of each.

use super::{Builder, Conversions, Direction, Mismatch};
use crate::{
    builtins::{Count, Pattern, ShapePattern},
    source::Span,
    tree::{ExprId, FunctionId, Instance, RowId, Scalar, TypeId},
};

/// How many candidates a message lists.
const LISTED_CANDIDATES: usize = 4;

/// What a call could have meant.
pub struct Candidate {
    pub parameters: Vec<Formal>,
    /// Whether it can take as many arguments as the call has.
    pub takes_count: bool,
    pub declared: Span,
}

/// A parameter as a message spells it, with its type unless no type of the call's kind will do.
#[derive(PartialEq)]
pub struct Formal {
    text: String,
    is_optional: bool,
    taken: Option<(TypeId, Direction)>,
}

impl Builder<'_> {
    /// `skipped` parameters are not among the call's arguments.
    pub fn describe_function(
        &self,
        function: FunctionId,
        skipped: usize,
        arguments: &[ExprId],
    ) -> Candidate {
        let formal = |(ty, direction)| Formal {
            text: self.type_name(ty),
            is_optional: false,
            taken: Some((ty, direction)),
        };
        let parameters: Vec<_> = self
            .unit
            .signature(function)
            .skip(skipped)
            .map(formal)
            .collect();
        Candidate {
            takes_count: parameters.len() == arguments.len(),
            parameters,
            declared: self.unit[function].span,
        }
    }

    /// Reports a call that fits no candidate, or several.
    pub fn mismatched_call(
        &mut self,
        name: &str,
        conversions: &impl Conversions,
        arguments: &[ExprId],
        mismatch: Mismatch,
        candidates: &[Candidate],
        span: Span,
    ) -> ExprId {
        let mut judged: Vec<_> = candidates
            .iter()
            .map(|candidate| {
                let fits = |&at: &usize| {
                    candidate.parameters[at]
                        .taken
                        .is_some_and(|(ty, direction)| {
                            conversions
                                .rank_argument(&self.unit, arguments[at], ty, direction)
                                .is_some()
                        })
                };
                let misfits: Vec<_> = (0..arguments.len().min(candidate.parameters.len()))
                    .filter(|at| !fits(at))
                    .collect();
                (candidate, misfits)
            })
            .collect();
        judged.retain(|(candidate, misfits)| {
            mismatch == Mismatch::NoneFits || candidate.takes_count && misfits.is_empty()
        });
        judged.sort_by_key(|(candidate, misfits)| (!candidate.takes_count, misfits.len()));
        judged.dedup_by(|a, b| a.0.parameters == b.0.parameters);
        let given = self.type_list(arguments.iter().map(|&argument| self.ty(argument)));
        let error = self.error(
            span,
            match (mismatch, judged.len()) {
                (Mismatch::Ambiguous, _) => {
                    format!("the call `{name}{given}` fits more than one overload")
                }
                (Mismatch::NoneFits, 1) => format!("`{name}` cannot take {given}"),
                (Mismatch::NoneFits, _) => format!("no overload of `{name}` takes {given}"),
            },
        );
        for (candidate, misfits) in judged.into_iter().take(LISTED_CANDIDATES) {
            let parameters = &candidate.parameters;
            let texts: Vec<_> = parameters
                .iter()
                .map(|it| {
                    if it.is_optional {
                        format!("[{}]", it.text)
                    } else {
                        it.text.clone()
                    }
                })
                .collect();
            let count = match (
                parameters.iter().filter(|it| !it.is_optional).count(),
                parameters.len(),
            ) {
                (1, 1) => "1 argument".into(),
                (least, most) if least == most => format!("{most} arguments"),
                (least, most) => format!("{least} to {most} arguments"),
            };
            let obstacle = match misfits.first() {
                _ if !candidate.takes_count => format!("takes {count}"),
                Some(&at) => format!("needs {} as argument {}", parameters[at].text, at + 1),
                None if mismatch == Mismatch::Ambiguous => "fits".into(),
                None => "is another".into(),
            };
            let note = format!("`{name}({})` {obstacle}", texts.join(", "));
            match candidate.declared.is_none() {
                true => error.help(note),
                false => error.label(candidate.declared, note),
            };
        }
        self.poison(span)
    }

    /// How a row would read for a call like this one, for a message.
    pub fn describe_builtin(&mut self, row: RowId, arguments: &[ExprId]) -> Candidate {
        let first = arguments
            .iter()
            .map(|&argument| self.ty(argument))
            .find(|ty| ty.numeric().is_some());
        let mut instance = self.guess(row.get(), arguments).unwrap_or(Instance {
            scalars: [Scalar::F32; 2],
            shape: first.unwrap_or(TypeId::FLOAT),
        });
        for (variable, scalar) in instance.scalars.iter_mut().enumerate() {
            let usual = [*scalar, Scalar::F32, Scalar::I32, Scalar::U32];
            *scalar = usual
                .iter()
                .chain(Scalar::ALL)
                .copied()
                .find(|&scalar| row.get().admits(variable, scalar))
                .unwrap_or(*scalar);
        }
        let parameters = row
            .get()
            .parameters()
            .iter()
            .enumerate()
            .map(|(index, parameter)| {
                let own = arguments.get(index).and_then(|&argument| {
                    self.parameter_type(parameter, argument, instance, arguments)
                });
                let ty = own.or_else(|| self.instantiate(parameter.ty, instance, arguments));
                let text = match (ty, parameter.ty) {
                    (Some(ty), _) => self.type_name(ty),
                    (None, Pattern::Image(_)) => "a texture".into(),
                    (None, Pattern::Sampler { .. }) => "a sampler".into(),
                    (None, Pattern::Numeric(_, ShapePattern::Matrix | ShapePattern::Square)) => {
                        "a matrix".into()
                    }
                    (None, Pattern::Numeric(..)) => "a vector".into(),
                    (None, Pattern::Array(..)) => "an array".into(),
                    (None, _) => "…".into(),
                };
                Formal {
                    text,
                    is_optional: parameter.count != Count::One,
                    taken: ty.map(|ty| (ty, parameter.mode.into())),
                }
            })
            .collect();
        Candidate {
            parameters,
            takes_count: row.get().takes(arguments.len()),
            declared: Span::NONE,
        }
    }

    /// Whether a row has an image parameter that the arguments rule out, so that it is no use in a
    /// message.
    pub fn is_for_other_image(&self, row: RowId, arguments: &[ExprId]) -> bool {
        arguments
            .iter()
            .zip(row.get().parameters())
            .any(|(&argument, parameter)| {
                match (parameter.ty, self.unit.types.as_image(self.ty(argument))) {
                    (Pattern::Image(set), Some(image)) => !set.admits(image),
                    _ => false,
                }
            })
    }
}
