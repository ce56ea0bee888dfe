//! Points the uses of some parameters at the interface's own variables, where a copy will not do.
//!
//! Reading an input at a vertex changes the input's type, which linking must see. The threads of a
//! mesh shader share its outputs, so each must write only what the source does.

use super::{
    InputUse,
    interface::{Interface, Leaf, Part, Slot},
    parameters::{Callee, Source},
    transfer::Port,
};
use crate::{
    hlsl::{Checker, expr::Steps},
    tree::{ExprId, ExprKind, Flags, FunctionId, Scalar, TypeId, VariableId},
};

/// Calls that an input may be handed through on its way to `GetAttributeAtVertex`.
const HANDINGS: u32 = 16;

impl Checker<'_> {
    /// The nodes that select a part of `place`'s root, outermost first.
    fn selections(&self, place: ExprId) -> Vec<ExprId> {
        let mut path: Vec<_> = self.b.unit.access_path(place).collect();
        path.pop();
        path.reverse();
        path
    }

    /// Follows selections as far as a slot is flattened, and gives those that are left.
    fn descend<'s, 'p>(
        &self,
        mut slot: &'s Slot,
        mut path: &'p [ExprId],
    ) -> Option<(&'s Slot, &'p [ExprId])> {
        while let (Slot::Pieces(slots), [first, rest @ ..]) = (slot, path) {
            let index = match self.b.unit[*first].kind {
                ExprKind::Member { base, index } => self
                    .facts
                    .record(self.b.ty(base))?
                    .fields
                    .iter()
                    .position(|field| field.member == index && field.bits.is_none())?,
                ExprKind::Index { index, .. } => self.b.unit.integer(index)? as usize,
                _ => return None,
            };
            (slot, path) = (slots.get(index)?, rest);
        }
        Some((slot, path))
    }

    /// The same selections from another whole, which may be of another scalar.
    fn reselected(&mut self, whole: ExprId, path: &[ExprId]) -> ExprId {
        path.iter().fold(whole, |whole, &selection| {
            match (self.b.unit[selection].kind, self.b.span(selection)) {
                (ExprKind::Index { index, .. }, span) => self.b.index(whole, index, span),
                (ExprKind::Swizzle { swizzle, .. }, span) => self.b.swizzle(whole, swizzle, span),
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
        let (unit, path) = (&self.b.unit, [&self.selections(place), after].concat());
        let root = unit.root_variable(place)?;
        let position = unit[function]
            .parameters
            .iter()
            .position(|&parameter| parameter == root)?;
        if function == main.function {
            let Source::Varying {
                input: Some(slot), ..
            } = &main.sources[position]
            else {
                return None;
            };
            let (&Slot::Leaf(leaf), rest) = self.descend(slot, &path)? else {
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
        self.b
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
            let span = self.b.span(node);
            let is_plain = |(leaf, _): &(Leaf, _)| {
                self.b.unit[leaf.variable].qualifiers.builtin.is_none()
                    && self.b.unit.types.innermost(self.b.ty(node)).scalar() != Some(Scalar::Bool)
            };
            let Some((mut leaf, path)) = self
                .trace(main, function, node, &[], HANDINGS)
                .filter(is_plain)
            else {
                self.b.error(
                    span,
                    "this must be one input of the shader, and not a boolean, \
                     a system value or a value computed from one",
                );
                continue;
            };
            let qualifiers = &self.b.unit[leaf.variable].qualifiers;
            if !qualifiers.has(Flags::FLAT) {
                self.b
                    .error(
                        span,
                        "`GetAttributeAtVertex` needs a `nointerpolation` input",
                    )
                    .help("an input that is read by vertex is no longer interpolated");
            } else if !qualifiers.has(Flags::PER_VERTEX) {
                let array = self
                    .b
                    .unit
                    .types
                    .array(self.b.unit.variables[leaf.variable].ty, 3);
                let variable = &mut self.b.unit[leaf.variable];
                (variable.ty, variable.qualifiers.flags) =
                    (array, variable.qualifiers.flags | Flags::PER_VERTEX);
            }
            leaf.is_arrayed = true;
            let input = self.leaf_place(
                Port {
                    interface,
                    slot: &Slot::Leaf(leaf),
                    vertex: Some(vertex),
                    span,
                },
                leaf,
            );
            let input = self.reselected(input, &path);
            self.b.unit[node] = self.b.unit[input];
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
            .zip(&self.b.unit[main.function].parameters);
        let outputs: Vec<_> = own
            .filter_map(|(source, &parameter)| {
                if let Source::MeshOutput(slot) = source {
                    Some((parameter, slot))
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
            .flat_map(|&function| &self.b.unit[function].parameters)
            .filter(|_| !outputs.is_empty());
        let slots: Vec<_> = parameters
            .filter_map(|&parameter| {
                let (_, slot) = outputs.iter().find(|output| {
                    role(output.0) == role(parameter)
                        && self.b.unit[output.0].ty == self.b.unit[parameter].ty
                })?;
                Some((parameter, *slot))
            })
            .collect();
        let nodes = self.b.unit.exprs.handles().filter(|_| !slots.is_empty());
        let replacements: Vec<_> = nodes
            .filter_map(|node| Some((node, self.mesh_replacement(interface, &slots, node)?)))
            .collect();
        for (node, replacement) in replacements {
            self.b.unit[node] = self.b.unit[replacement];
        }
    }

    /// An assignment to the stand-in for a mesh's outputs, followed by the same to the outputs.
    /// Those cannot be read.
    fn mesh_replacement(
        &mut self,
        interface: &Interface,
        slots: &[(VariableId, &Slot)],
        node: ExprId,
    ) -> Option<ExprId> {
        let (ExprKind::Assign { op, target, value }, span) =
            (self.b.unit[node].kind, self.b.span(node))
        else {
            return None;
        };
        let (root, mut steps) = (self.b.unit.root_variable(target)?, Steps::default());
        let &(_, whole) = slots.iter().find(|known| known.0 == root)?;
        let target = steps.pin(&mut self.b, target);
        let (assigned, path) = (
            self.b.assign(op, target, value, span),
            self.selections(target),
        );
        let value = steps.copy(&mut self.b, assigned);
        let written = path.split_first().and_then(|(&first, rest)| {
            let (ExprKind::Index { index, .. }, (slot, rest)) =
                (self.b.unit[first].kind, self.descend(whole, rest)?)
            else {
                return None;
            };
            self.write_selected(
                Port {
                    interface,
                    slot,
                    vertex: Some(index),
                    span,
                },
                rest,
                value,
                &mut steps,
            )
        });
        Some(match written {
            Some(()) => steps.then(&mut self.b, value),
            None => {
                let message = "a mesh's outputs are written one vertex or primitive at a time, \
                   and arrays of structs in them at constant indices";
                self.b.error(span, message).help(
                    "to pass them to a function, mark its parameter `vertices`, `primitives` \
         or `indices` too",
                );
                self.b.poison(span)
            }
        })
    }

    /// Writes the part of a slot that some selections lead to.
    fn write_selected(
        &mut self,
        port: Port,
        path: &[ExprId],
        value: ExprId,
        steps: &mut Steps,
    ) -> Option<()> {
        match (port.slot, path) {
            (_, []) => self.write_port(port, value, steps),
            (
                &Slot::Leaf(
                    leaf @ Leaf {
                        part: Part::Whole, ..
                    },
                ),
                _,
            ) => {
                let whole = self.leaf_place(port, leaf);
                let place = self.reselected(whole, path);
                let value = self.convert(value, self.b.ty(place));
                steps.assign(&mut self.b, place, value);
            }
            (&Slot::Leaf(leaf), &[only]) => {
                let first = self.first_element(port, leaf, self.b.ty(self.b.unit.base(only)?));
                let offsets = match self.b.unit[only].kind {
                    ExprKind::Swizzle { swizzle, .. } => swizzle
                        .components()
                        .iter()
                        .map(|&at| self.b.uint(at.into(), port.span))
                        .collect(),
                    ExprKind::Index { index, .. } if self.b.ty(only).is_scalar() => {
                        vec![self.b.convert(index, TypeId::UINT)]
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
