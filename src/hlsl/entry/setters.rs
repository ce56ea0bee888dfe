//! The functions that write each part of a mesh shader's outputs.
//!
//! The threads of a mesh shader share its outputs, so each must write only what the source does, and
//! the wrapper cannot copy them out at the end. It passes a local instead, and
//! `passes::write_through` follows each store to that with a call of one of these.

use super::{
    EntryPoints,
    interface::{Interface, Leaf, Part, StageValue},
    transfer::Port,
};
use crate::{
    hlsl::sema::Steps,
    tree::{BinaryOp, ExprId, Setter, Shape, TypeId, Variable, VariableId},
};

/// A part of an array of vertices or primitives.
#[derive(Clone)]
struct Selection {
    array: VariableId,
    /// As [`Setter::path`]. It starts with the index of the vertex.
    path: Vec<Option<u32>>,
    ty: TypeId,
}

impl Selection {
    fn part(&self, index: Option<u32>, ty: TypeId) -> Self {
        let mut part = Self { ty, ..self.clone() };
        // A side of 1 is not there in a module.
        if !has_one_part(self.ty) {
            part.path.push(index);
        }
        part
    }
}

fn has_one_part(ty: TypeId) -> bool {
    matches!(
        ty.shape(),
        Some(Shape::Vector(1) | Shape::Matrix { columns: 1, .. })
    )
}

impl EntryPoints<'_, '_> {
    /// `array` is the local that stands for the outputs in `stage_value`.
    pub(super) fn define_setters(
        &mut self,
        interface: &Interface,
        array: VariableId,
        stage_value: &StageValue,
    ) {
        let Variable { ty, span, .. } = self.sema.b.unit[array];
        let port = Port {
            interface,
            stage_value,
            vertex: None,
            span,
        };
        let element = Selection {
            array,
            path: vec![None],
            ty: self.sema.b.unit.types.part(ty, 0),
        };
        self.define_piece_setters(port, &element);
    }

    fn define_piece_setters(&mut self, port: Port, piece: &Selection) {
        self.define_setter(port, piece, |this, port, _, value, steps| {
            this.write_port(port, value, steps)
        });
        let stage_values = match port.stage_value {
            StageValue::Leaf(leaf) => return self.define_element_setters(port, *leaf, piece),
            StageValue::Pieces(stage_values) => stage_values,
        };
        for (stage_value, index) in stage_values.iter().zip(0..) {
            let record = self.sema.facts.record(piece.ty);
            let member = match record.map(|record| record.fields[index as usize]) {
                Some(field) if field.bits.is_some() => continue,
                Some(field) => field.member,
                None => index,
            };
            let part = piece.part(Some(member), self.sema.piece_type(piece.ty, index));
            let port = Port {
                stage_value,
                ..port
            };
            self.define_piece_setters(port, &part);
        }
    }

    /// For the elements, rows and components of what is one variable. Their indices may be computed.
    fn define_element_setters(&mut self, port: Port, leaf: Leaf, whole: &Selection) {
        let mut part = whole.clone();
        while let Some(element) = self.sema.b.unit.types.element(part.ty) {
            let is_new = !has_one_part(part.ty);
            part = part.part(None, element);
            if is_new && (leaf.part == Part::Whole || element.is_scalar()) {
                self.define_setter(port, &part, |this, port, indices, value, steps| {
                    let place = this.leaf_element(port, leaf, whole.ty, indices);
                    let value = this.sema.convert(value, this.sema.b.ty(place));
                    steps.assign(&mut this.sema.b, place, value);
                });
            }
        }
    }

    /// Where an element of a value of type `ty` lies in its leaf's variable.
    fn leaf_element(&mut self, port: Port, leaf: Leaf, ty: TypeId, indices: &[ExprId]) -> ExprId {
        if leaf.part == Part::Whole {
            let mut place = self.leaf_place(port, leaf);
            for &index in indices {
                while has_one_part(self.sema.b.ty(place)) {
                    place = self.sema.b.part(place, 0, port.span);
                }
                place = self.sema.b.index(place, index, port.span);
            }
            return place;
        }
        // The scalars of all the elements are in one row.
        let (b, mut level) = (&mut self.sema.b, ty);
        let mut offset = b.uint(0, port.span);
        for &index in indices {
            while has_one_part(level) {
                level = b.unit.types.part(level, 0);
            }
            let count = b.uint(b.unit.types.part_count(level).unwrap_or(1), port.span);
            let start = b.binary(BinaryOp::Multiply, offset, count, port.span);
            offset = b.binary(BinaryOp::Add, start, index, port.span);
            level = b.unit.types.part(level, 0);
        }
        let first = self.first_element(port, leaf, ty);
        self.element_at(port, leaf, first, offset)
    }

    /// `write` is given the port at the vertex, the indices after the vertex's, and the value.
    fn define_setter(
        &mut self,
        port: Port,
        part: &Selection,
        write: impl FnOnce(&mut Self, Port, &[ExprId], ExprId, &mut Steps),
    ) {
        let indices = part.path.iter().filter(|index| index.is_none());
        let types: Vec<_> = indices.map(|_| TypeId::UINT).chain([part.ty]).collect();
        let b = &mut self.sema.b;
        let name = format!("set.{}", b.name(b.unit[part.array].name));
        let function = self.functions.made_function(b, &name, &types, port.span);
        let parameters: Vec<_> = (b.unit[function].parameters.clone().into_iter())
            .map(|parameter| b.variable(parameter, port.span))
            .collect();
        let [vertex, ref indices @ .., value] = parameters[..] else {
            unreachable!("a path starts with the vertex");
        };
        let (vertex, mut steps) = (Some(vertex), Steps::default());
        write(self, Port { vertex, ..port }, indices, value, &mut steps);
        let body = self.statement(steps, port.span);
        self.sema.set_body(function, [body]);
        self.sema.b.unit.setters.push(Setter {
            variable: part.array,
            path: part.path.clone(),
            function,
        });
    }
}
