//! The functions that stand for `Append` and `RestartStrip` on a geometry shader's streams.

use super::{
    interface::Interface,
    parameters::{Callee, Source},
    transfer::Port,
};
use crate::{
    hlsl::{Checker, expr::Steps},
    source::Span,
    tree::{Body, FunctionId, TypeId},
};

impl Checker<'_> {
    /// The functions for `Append` and `RestartStrip` on a type of stream.
    pub(in crate::hlsl) fn stream_functions(
        &mut self,
        stream: TypeId,
        vertex: TypeId,
        span: Span,
    ) -> [FunctionId; 2] {
        self.wiring
            .streams
            .iter()
            .find(|known| known.0 == stream)
            .map(|known| known.1)
            .unwrap_or_else(|| {
                let functions = [
                    self.made_function("Append", &[stream, vertex], span),
                    self.made_function("RestartStrip", &[stream], span),
                ];
                self.wiring.streams.push((stream, functions));
                functions
            })
    }

    /// Writes the bodies of those functions. Where there are several streams, each tests the number
    /// of its own.
    pub(super) fn define_streams(&mut self, interface: &Interface, main: &Callee) {
        let (span, types): (_, Vec<_>) = (
            self.b.unit[main.function].span,
            self.b.unit.parameter_types(main.function).collect(),
        );
        let streams = || {
            main.sources.iter().zip(&types).filter_map(|(source, &ty)| {
                if let Source::Stream(slot, number) = source {
                    Some((ty, slot, *number))
                } else {
                    None
                }
            })
        };
        let is_alone = streams().count() == 1;
        for (stream, functions) in self
            .wiring
            .streams
            .clone()
            .into_iter()
            .filter(|known| streams().any(|own| own.0 == known.0))
        {
            for (function, row) in functions.into_iter().zip(["stream.emit", "stream.restart"]) {
                let parameters: Vec<_> = self.b.unit[function]
                    .parameters
                    .clone()
                    .into_iter()
                    .map(|parameter| self.b.variable(parameter, span))
                    .collect();
                let body: Vec<_> = streams()
                    .filter(|own| own.0 == stream)
                    .map(|(_, slot, number)| {
                        let (mut steps, operand) = (
                            Steps::default(),
                            (!is_alone).then(|| self.b.uint(number, span)),
                        );
                        parameters.get(1).into_iter().for_each(|&vertex| {
                            self.write_port(
                                Port {
                                    interface,
                                    slot,
                                    vertex: None,
                                    span,
                                },
                                vertex,
                                &mut steps,
                            )
                        });
                        steps.push(self.call_rows(row, operand.as_slice(), span));
                        let own_number = self.b.member(parameters[0], 0, span);
                        if is_alone {
                            self.statement(steps, span)
                        } else {
                            self.when_equal(own_number, number, steps, span)
                        }
                    })
                    .collect();
                let old = &self.b.unit[function].body;
                if !matches!(old, Body::Statements(earlier) if earlier.is_empty()) {
                    self.b.error(
                        span,
                        "two geometry shaders in one library cannot have the same type of stream",
                    );
                }
                self.set_body(function, body);
            }
        }
    }
}
