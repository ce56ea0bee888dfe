//! Points the uses of some parameters at the interface's own variables, where a copy will not do.
//!
//! Reading an input at a vertex changes the input's type, which linking must see. The threads of a
//! mesh shader share its outputs, so each must write only what the source does.

use super::{
    EntryPoints, InputUse,
    interface::{Interface, Leaf, Part, StageValue},
    parameters::{Callee, Source},
    transfer::Port,
};
use crate::{
    hlsl::sema::Steps,
    tree::{ExprId, ExprKind, Flags, FunctionId, Scalar, TypeId, VariableId},
};

/// Calls that an input may be handed through on its way to `GetAttributeAtVertex`.
const HANDINGS: u32 = 16;

impl EntryPoints<'_, '_> {
    /// The nodes that select a part of `place`'s root, outermost first.
    fn selections(&self, place: ExprId) -> Vec<ExprId> {
        let mut path: Vec<_> = self.sema.b.unit.access_path(place).collect();
        path.pop();
        path.reverse();
        path
    }

    /// Follows selections as far as a stage value is flattened, and gives those that are left.
    fn descend<'s, 'p>(
        &self,
        mut stage_value: &'s StageValue,
        mut path: &'p [ExprId],
    ) -> Option<(&'s StageValue, &'p [ExprId])> {
        while let (StageValue::Pieces(stage_values), [first, rest @ ..]) = (stage_value, path) {
            let index = match self.sema.b.unit[*first].kind {
                ExprKind::Member { base, index } => self
                    .sema
                    .facts
                    .record(self.sema.b.ty(base))?
                    .fields
                    .iter()
                    .position(|field| field.member == index && field.bits.is_none())?,
                ExprKind::Index { index, .. } => self.sema.b.unit.integer(index)? as usize,
                _ => return None,
            };
            (stage_value, path) = (stage_values.get(index)?, rest);
        }
        Some((stage_value, path))
    }

    /// The same selections from another whole, which may be of another scalar.
    fn reselected(&mut self, whole: ExprId, path: &[ExprId]) -> ExprId {
        path.iter().fold(whole, |whole, &selection| {
            match (
                self.sema.b.unit[selection].kind,
                self.sema.b.span(selection),
            ) {
                (ExprKind::Index { index, .. }, span) => self.sema.b.index(whole, index, span),
                (ExprKind::Swizzle { swizzle, .. }, span) => {
                    self.sema.b.swizzle(whole, swizzle, span)
                }
                _ => whole,
            }
        })
    }

    /// The input that a place in `function` is a copy of on every way there, and the selections
    /// from it.
    fn trace(
        &self,
        main: &Callee,
        function: FunctionId,
        place: ExprId,
        after: &[ExprId],
        handings: u32,
    ) -> Option<(Leaf, Vec<ExprId>)> {
        let (unit, path) = (&self.sema.b.unit, [&self.selections(place), after].concat());
        let root = unit.root_variable(place)?;
        let position = unit[function]
            .parameters
            .iter()
            .position(|&parameter| parameter == root)?;
        if function == main.function {
            let Source::Varying {
                input: Some(stage_value),
                ..
            } = &main.sources[position]
            else {
                return None;
            };
            let (&StageValue::Leaf(leaf), rest) = self.descend(stage_value, &path)? else {
                return None;
            };
            return Some((leaf, rest.to_vec()));
        }
        let mut traced = unit.exprs.iter().filter_map(|(_, node)| match node.kind {
            ExprKind::Call {
                function: callee,
                arguments,
            } if callee == function => {
                let argument = unit[arguments][position];
                let caller = unit
                    .root_variable(argument)
                    .and_then(|root| self.owner_of_parameter(root));
                Some(
                    caller
                        .zip(handings.checked_sub(1))
                        .and_then(|(caller, left)| self.trace(main, caller, argument, &path, left)),
                )
            }
            _ => None,
        });
        let first = traced.next()??;
        traced
            .all(|other| other.as_ref() == Some(&first))
            .then_some(first)
    }

    fn owner_of_parameter(&self, parameter: VariableId) -> Option<FunctionId> {
        self.sema
            .b
            .unit
            .functions
            .iter()
            .find(|(_, function)| function.parameters.contains(&parameter))
            .map(|(id, _)| id)
    }

    pub(super) fn rewire_inputs(
        &mut self,
        interface: &Interface,
        main: &Callee,
        reached: &[FunctionId],
    ) {
        let uses: Vec<_> = self
            .wiring
            .input_uses
            .iter()
            .copied()
            .filter(|used| reached.contains(&used.function))
            .collect();

        for InputUse {
            function,
            node,
            vertex,
        } in uses
        {
            let span = self.sema.b.span(node);
            let is_plain = |(leaf, _): &(Leaf, _)| {
                self.sema.b.unit[leaf.variable].qualifiers.builtin.is_none()
                    && self
                        .sema
                        .b
                        .unit
                        .types
                        .innermost(self.sema.b.ty(node))
                        .scalar()
                        != Some(Scalar::Bool)
            };
            let Some((mut leaf, path)) = self
                .trace(main, function, node, &[], HANDINGS)
                .filter(is_plain)
            else {
                self.sema.b.error(
                    span,
                    "this must be one input of the shader, and not a boolean, \
                     a system value or a value computed from one",
                );
                continue;
            };
            let qualifiers = &self.sema.b.unit[leaf.variable].qualifiers;
            if !qualifiers.has(Flags::FLAT) {
                self.sema
                    .b
                    .error(
                        span,
                        "`GetAttributeAtVertex` needs a `nointerpolation` input",
                    )
                    .help("an input that is read by vertex is no longer interpolated");
            } else if !qualifiers.has(Flags::PER_VERTEX) {
                let array = self
                    .sema
                    .b
                    .unit
                    .types
                    .array(self.sema.b.unit.variables[leaf.variable].ty, 3);
                let variable = &mut self.sema.b.unit[leaf.variable];
                (variable.ty, variable.qualifiers.flags) =
                    (array, variable.qualifiers.flags | Flags::PER_VERTEX);
            }
            leaf.is_arrayed = true;
            let input = self.leaf_place(
                Port {
                    interface,
                    stage_value: &StageValue::Leaf(leaf),
                    vertex: Some(vertex),
                    span,
                },
                leaf,
            );
            let input = self.reselected(input, &path);
            self.sema.b.unit[node] = self.sema.b.unit[input];
        }
    }

    pub(super) fn rewire_mesh_outputs(
        &mut self,
        interface: &Interface,
        main: &Callee,
        reached: &[FunctionId],
    ) {
        let own = main
            .sources
            .iter()
            .zip(&self.sema.b.unit[main.function].parameters);
        let outputs: Vec<_> = own
            .filter_map(|(source, &parameter)| {
                if let Source::MeshOutput(stage_value) = source {
                    Some((parameter, stage_value))
                } else {
                    None
                }
            })
            .collect();
        let role = |parameter| {
            self.wiring
                .mesh_parameters
                .iter()
                .find(|known| known.0 == parameter)
                .map(|known| known.1)
        };
        let parameters = reached
            .iter()
            .flat_map(|&function| &self.sema.b.unit[function].parameters)
            .filter(|_| !outputs.is_empty());
        let stage_values: Vec<_> = parameters
            .filter_map(|&parameter| {
                let (_, stage_value) = outputs.iter().find(|output| {
                    role(output.0) == role(parameter)
                        && self.sema.b.unit[output.0].ty == self.sema.b.unit[parameter].ty
                })?;
                Some((parameter, *stage_value))
            })
            .collect();
        if stage_values.is_empty() {
            return;
        }
        let nodes = self.sema.b.unit.exprs.handles();
        let replacements: Vec<_> = nodes
            .filter_map(|node| Some((node, self.mesh_replacement(interface, &stage_values, node)?)))
            .collect();
        for (node, replacement) in replacements {
            self.sema.b.unit[node] = self.sema.b.unit[replacement];
        }
    }

    /// An assignment to the stand-in for a mesh's outputs, followed by the same to the outputs.
    /// Those cannot be read.
    fn mesh_replacement(
        &mut self,
        interface: &Interface,
        stage_values: &[(VariableId, &StageValue)],
        node: ExprId,
    ) -> Option<ExprId> {
        let (ExprKind::Assign { op, target, value }, span) =
            (self.sema.b.unit[node].kind, self.sema.b.span(node))
        else {
            return None;
        };
        let (root, mut steps) = (self.sema.b.unit.root_variable(target)?, Steps::default());
        let &(_, whole) = stage_values.iter().find(|known| known.0 == root)?;
        let target = steps.pin(&mut self.sema.b, target);
        let (assigned, path) = (
            self.sema.b.assign(op, target, value, span),
            self.selections(target),
        );
        let value = steps.copy(&mut self.sema.b, assigned);
        let written = path.split_first().and_then(|(&first, rest)| {
            let (ExprKind::Index { index, .. }, (stage_value, rest)) =
                (self.sema.b.unit[first].kind, self.descend(whole, rest)?)
            else {
                return None;
            };
            self.write_selected(
                Port {
                    interface,
                    stage_value,
                    vertex: Some(index),
                    span,
                },
                rest,
                value,
                &mut steps,
            )
        });
        Some(match written {
            Some(()) => steps.then(&mut self.sema.b, value),
            None => {
                let message = "a mesh's outputs are written one vertex or primitive at a time, \
                   and arrays of structs in them at constant indices";
                self.sema.b.error(span, message).help(
                    "to pass them to a function, mark its parameter `vertices`, `primitives` \
         or `indices` too",
                );
                self.sema.b.poison(span)
            }
        })
    }

    /// Writes the part of a stage value that some selections lead to.
    fn write_selected(
        &mut self,
        port: Port,
        path: &[ExprId],
        value: ExprId,
        steps: &mut Steps,
    ) -> Option<()> {
        match (port.stage_value, path) {
            (_, []) => self.write_port(port, value, steps),
            (
                &StageValue::Leaf(
                    leaf @ Leaf {
                        part: Part::Whole, ..
                    },
                ),
                _,
            ) => {
                let whole = self.leaf_place(port, leaf);
                let place = self.reselected(whole, path);
                let value = self.sema.convert(value, self.sema.b.ty(place));
                steps.assign(&mut self.sema.b, place, value);
            }
            (&StageValue::Leaf(leaf), &[only]) => {
                let first =
                    self.first_element(port, leaf, self.sema.b.ty(self.sema.b.unit.base(only)?));
                let offsets = match self.sema.b.unit[only].kind {
                    ExprKind::Swizzle { swizzle, .. } => swizzle
                        .components()
                        .iter()
                        .map(|&at| self.sema.b.uint(at.into(), port.span))
                        .collect(),
                    ExprKind::Index { index, .. } if self.sema.b.ty(only).is_scalar() => {
                        vec![self.sema.b.convert(index, TypeId::UINT)]
                    }
                    _ => return None,
                };
                let places = offsets
                    .into_iter()
                    .map(|offset| self.element_at(port, leaf, first, offset))
                    .collect();
                self.write_scalars(places, value, steps);
            }
            _ => return None,
        }
        Some(())
    }
}
