//! Points the uses of some parameters at the interface's own variables, where a copy will not do.
//!
//! Interpolation needs the input itself. The threads of a mesh shader share its outputs, so each must
//! write only what the source does.

use super::{
    InputUse,
    interface::{Interface, Leaf, Part, Slot},
    transfer::Port,
    wrapper::{Callee, Source},
};
use crate::{
    hlsl::{Checker, expr::Steps},
    tree::{ExprId, ExprKind, Flags, FunctionId, Scalar, VariableId},
};

/// Calls that an input may be handed through on its way to an interpolation.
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

    /// The same selections from another whole.
    fn reselected(&mut self, whole: ExprId, path: &[ExprId]) -> ExprId {
        path.iter().fold(whole, |whole, &selection| {
            let copy = self.b.copy(selection);
            if let ExprKind::Member { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Swizzle { base, .. } = &mut self.b.unit[copy].kind
            {
                *base = whole;
            }
            copy
        })
    }

    /// The input that a place in `function` is a copy of on every way there, and the selections from it.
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
        let mut uses: Vec<_> = self
            .wiring
            .input_uses
            .iter()
            .copied()
            .filter(|used| reached.contains(&used.function))
            .collect();
        // Reading at a vertex changes the variable's type, so those go first.
        uses.sort_by_key(|used| used.vertex.is_none());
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
                self.b.error(span, "this must be one input of the shader, and not a boolean, a system value or a value computed from one");
                continue;
            };
            if vertex.is_some() && !self.b.unit[leaf.variable].qualifiers.has(Flags::PER_VERTEX) {
                let array = self
                    .b
                    .unit
                    .types
                    .array(self.b.unit.variables[leaf.variable].ty, 3);
                let variable = &mut self.b.unit[leaf.variable];
                (variable.ty, variable.qualifiers.flags) =
                    (array, variable.qualifiers.flags | Flags::PER_VERTEX);
            }
            leaf.is_arrayed = vertex.is_some();
            let input = self.leaf_place(
                Port {
                    interface,
                    slot: &Slot::Leaf(leaf),
                    vertex,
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

    /// What a node that names or assigns a part of a mesh's outputs becomes.
    fn mesh_replacement(
        &mut self,
        interface: &Interface,
        slots: &[(VariableId, &Slot)],
        node: ExprId,
    ) -> Option<ExprId> {
        let (kind, span) = (self.b.unit[node].kind, self.b.span(node));
        let place = if let ExprKind::Assign { target, .. } = kind {
            target
        } else {
            node
        };
        let root = self.b.unit.root_variable(place)?;
        let (&(_, whole), path) = (
            slots.iter().find(|known| known.0 == root)?,
            self.selections(place),
        );
        let found = path
            .split_first()
            .and_then(|(&first, rest)| match self.b.unit[first].kind {
                ExprKind::Index { index, .. } => Some((index, self.descend(whole, rest)?)),
                _ => None,
            });
        let Some((vertex, (slot, rest))) = found else {
            return (place != node).then(|| self.b.fail(span, "a mesh's outputs are written one element at a time, and arrays of structs in them at constant indices"));
        };
        let (mut steps, ty) = (
            Steps::default(),
            self.b.ty(path[path.len() - rest.len() - 1]),
        );
        let is_direct = matches!(*slot, Slot::Leaf(Leaf { variable, part: Part::Whole, .. }) if self.b.unit.types.element(self.b.unit[variable].ty) == Some(ty));
        if is_direct && place != node || place == node && !rest.is_empty() {
            return None;
        }
        let port = Port {
            interface,
            slot,
            vertex: Some(if is_direct {
                vertex
            } else {
                steps.copy(&mut self.b, vertex)
            }),
            span,
        };
        let result = match kind {
            ExprKind::Assign { op, value, .. } => {
                let held = self.unset(ty, span);
                if op.is_some() || !rest.is_empty() {
                    let old = self.read_port(port, ty);
                    steps.assign(&mut self.b, held, old);
                }
                let target = self.reselected(held, rest);
                steps.push(self.b.assign(op, target, value, span));
                self.write_port(port, held, &mut steps);
                target
            }
            _ => self.read_port(port, ty),
        };
        Some(steps.then(&mut self.b, result))
    }
}
