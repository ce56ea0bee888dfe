//! The functions that stand for `Append` and `RestartStrip` on a geometry shader's streams.

use super::{
    EntryPoints,
    interface::Interface,
    parameters::{Callee, Source},
    transfer::Port,
};
use crate::{hlsl::sema::Steps, tree::Body};

impl EntryPoints<'_, '_> {
    /// Writes the bodies of those functions. Where there are several streams, each tests the number
    /// of its own.
    pub(super) fn define_streams(&mut self, interface: &Interface, main: &Callee) {
        let (span, types): (_, Vec<_>) = (
            self.sema.b.unit[main.function].span,
            self.sema.b.unit.parameter_types(main.function).collect(),
        );
        let streams = || {
            main.sources.iter().zip(&types).filter_map(|(source, &ty)| {
                if let Source::Stream(stage_value, number) = source {
                    Some((ty, stage_value, *number))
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
                let parameters: Vec<_> = self.sema.b.unit[function]
                    .parameters
                    .clone()
                    .into_iter()
                    .map(|parameter| self.sema.b.variable(parameter, span))
                    .collect();
                let body: Vec<_> = streams()
                    .filter(|own| own.0 == stream)
                    .map(|(_, stage_value, number)| {
                        let (mut steps, operand) = (
                            Steps::default(),
                            (!is_alone).then(|| self.sema.b.uint(number, span)),
                        );
                        parameters.get(1).into_iter().for_each(|&vertex| {
                            self.write_port(
                                Port {
                                    interface,
                                    stage_value,
                                    vertex: None,
                                    span,
                                },
                                vertex,
                                &mut steps,
                            )
                        });
                        steps.push(self.sema.call_primitive(row, operand.as_slice(), span));
                        let own_number = self.sema.b.member(parameters[0], 0, span);
                        if is_alone {
                            self.statement(steps, span)
                        } else {
                            self.when_equal(own_number, number, steps, span)
                        }
                    })
                    .collect();
                let old = &self.sema.b.unit[function].body;
                if !matches!(old, Body::Statements(earlier) if earlier.is_empty()) {
                    self.sema.b.error(
                        span,
                        "two geometry shaders in one library cannot have the same type of stream",
                    );
                }
                self.sema.set_body(function, body);
            }
        }
    }
}
