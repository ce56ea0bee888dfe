//! Reads a value from the variables that it was flattened into, and writes one to them.

use super::{
    EntryPoints,
    interface::{Interface, Leaf, Part, StageValue},
};
use crate::{
    codes::BuiltIn,
    hlsl::sema::Steps,
    source::Span,
    tree::{BinaryOp, ExprId, Number, Scalar, Storage, TypeId},
};

/// A stage value, at one vertex if it has many.
#[derive(Clone, Copy)]
pub struct Port<'s> {
    pub interface: &'s Interface,
    pub stage_value: &'s StageValue,
    pub vertex: Option<ExprId>,
    pub span: Span,
}

impl EntryPoints<'_, '_> {
    pub(super) fn read_port(&mut self, port: Port, ty: TypeId) -> ExprId {
        let leaf = match port.stage_value {
            StageValue::Leaf(leaf) => *leaf,
            StageValue::Pieces(stage_values)
                if Some(stage_values.len() as u32)
                    != self.sema.piece_count(ty).filter(|&count| count > 0) =>
            {
                return self.sema.unset(ty, port.span);
            }
            StageValue::Pieces(stage_values) => {
                let pieces: Vec<_> = stage_values
                    .iter()
                    .zip(0..)
                    .map(|(stage_value, index)| {
                        self.read_port(
                            Port {
                                stage_value,
                                ..port
                            },
                            self.sema.piece_type(ty, index),
                        )
                    })
                    .collect();
                return self.sema.join(ty, &pieces, port.span);
            }
        };
        if leaf.part != Part::Whole {
            let elements = self.elements(port, leaf, ty);
            return self.padded(elements, ty, port.span);
        }
        let place = self.leaf_place(port, leaf);
        let value = self.as_in_direct3d(leaf, place, port);
        self.resized(value, ty)
    }

    /// The values of all vertices, as an array.
    pub(super) fn read_vertices(&mut self, port: Port, array: TypeId) -> ExprId {
        let (element, count) = (
            self.sema.b.unit.types.part(array, 0),
            self.sema.piece_count(array).unwrap_or(0),
        );
        let vertices: Vec<_> = (0..count)
            .map(|index| {
                let vertex = Some(self.sema.b.uint(index, port.span));
                self.read_port(Port { vertex, ..port }, element)
            })
            .collect();
        self.sema.b.construct(array, &vertices, port.span)
    }

    /// `value` must be held, since each leaf reads it.
    pub(super) fn write_port(&mut self, port: Port, value: ExprId, steps: &mut Steps) {
        match *port.stage_value {
            StageValue::Pieces(ref stage_values) => {
                for (stage_value, index) in stage_values.iter().zip(0..) {
                    let piece = self.sema.piece(value, index, port.span);
                    self.write_port(
                        Port {
                            stage_value,
                            ..port
                        },
                        piece,
                        steps,
                    );
                }
            }
            StageValue::Leaf(
                leaf @ Leaf {
                    part: Part::Whole, ..
                },
            ) => {
                let place = self.leaf_place(port, leaf);
                let value = self.resized(value, self.sema.b.ty(place));
                steps.assign(&mut self.sema.b, place, value);
            }
            StageValue::Leaf(leaf) => {
                let places = self.elements(port, leaf, self.sema.b.ty(value));
                self.write_scalars(places, value, steps);
            }
        }
    }

    fn write_scalars(&mut self, places: Vec<ExprId>, value: ExprId, steps: &mut Steps) {
        for (place, scalar) in places.into_iter().zip(self.scalars(value)) {
            let scalar = self.sema.convert(scalar, self.sema.b.ty(place));
            steps.assign(&mut self.sema.b, place, scalar);
        }
    }

    pub(super) fn leaf_place(&mut self, port: Port, leaf: Leaf) -> ExprId {
        let whole = self.sema.b.variable(leaf.variable, port.span);
        match port.vertex {
            Some(vertex) if leaf.is_arrayed => self.sema.b.index(whole, vertex, port.span),
            _ => whole,
        }
    }

    fn scalar_count(&self, ty: TypeId) -> u32 {
        self.sema
            .b
            .unit
            .types
            .scalar_count(ty, u32::MAX.into())
            .unwrap_or(0) as u32
    }

    /// The index in a leaf's array of the first scalar of its value, which is a `ty`.
    pub(super) fn first_element(&mut self, port: Port, leaf: Leaf, ty: TypeId) -> ExprId {
        let start = |index| {
            port.interface
                .distances
                .iter()
                .find(|part| (part.variable, part.index) == (leaf.variable, index))
                .map_or(0, |part| part.start)
        };
        match (leaf.part, port.vertex) {
            (Part::Distances(index), _) => self.sema.b.uint(start(index), port.span),
            (Part::Packed, Some(vertex)) => {
                let (vertex, size) = (
                    self.sema.b.convert(vertex, TypeId::UINT),
                    self.sema.b.uint(self.scalar_count(ty), port.span),
                );
                self.sema
                    .b
                    .binary(BinaryOp::Multiply, vertex, size, port.span)
            }
            _ => self.sema.b.uint(0, port.span),
        }
    }

    pub(super) fn element_at(
        &mut self,
        port: Port,
        leaf: Leaf,
        first: ExprId,
        offset: ExprId,
    ) -> ExprId {
        let (array, index) = (
            self.leaf_place(port, leaf),
            self.sema.b.binary(BinaryOp::Add, first, offset, port.span),
        );
        self.sema.b.index(array, index, port.span)
    }

    /// The elements of a leaf's array that hold the scalars of a `ty`.
    fn elements(&mut self, port: Port, leaf: Leaf, ty: TypeId) -> Vec<ExprId> {
        let (array, first) = (
            self.leaf_place(port, leaf),
            self.first_element(port, leaf, ty),
        );
        let room = self
            .sema
            .piece_count(self.sema.b.ty(array))
            .unwrap_or(0)
            .saturating_sub(self.sema.b.unit.integer(first).unwrap_or(0) as u32);
        (0..self.scalar_count(ty).min(room))
            .map(|offset| {
                let offset = self.sema.b.uint(offset, port.span);
                self.element_at(port, leaf, first, offset)
            })
            .collect()
    }

    fn scalars(&mut self, value: ExprId) -> Vec<ExprId> {
        let Some(count) = self.sema.piece_count(self.sema.b.ty(value)) else {
            return vec![value];
        };
        (0..count)
            .flat_map(|index| {
                let piece = self.sema.piece(value, index, self.sema.b.span(value));
                self.scalars(piece)
            })
            .collect()
    }

    /// A value from as many of some scalars as it has room for, and zeros after them.
    fn padded(&mut self, mut scalars: Vec<ExprId>, ty: TypeId, span: Span) -> ExprId {
        scalars.resize(self.scalar_count(ty) as usize, self.sema.b.int(0, span));
        self.sema.build_from(ty, &scalars, span)
    }

    /// A system value may be declared with another size than its built-in has.
    fn resized(&mut self, value: ExprId, ty: TypeId) -> ExprId {
        if self.sema.converts(value, ty) {
            return self.sema.convert(value, ty);
        }
        let scalars = self.scalars(value);
        self.padded(scalars, ty, self.sema.b.span(value))
    }

    /// The value of an input as Direct3D defines it, where a flag or a convention asks for that.
    fn as_in_direct3d(&mut self, leaf: Leaf, value: ExprId, port: Port) -> ExprId {
        let (options, span) = (&self.sema.dialect.options.hlsl, port.span);
        let base = match self.sema.b.unit[leaf.variable].qualifiers.builtin {
            Some(BuiltIn::InstanceIndex) if options.zero_based_instance => BuiltIn::BaseInstance,
            Some(BuiltIn::VertexIndex) if options.zero_based_vertex => BuiltIn::BaseVertex,
            Some(BuiltIn::FragCoord) if options.dx_position_w => {
                let (xyz, w, one) = (
                    self.sema.b.truncate(value, 3),
                    self.sema.b.part(value, 3, span),
                    self.sema.b.scalar(Scalar::F32, Number::Int(1), span),
                );
                let w = self.sema.b.binary(BinaryOp::Divide, one, w, span);
                return self
                    .sema
                    .b
                    .construct(self.sema.b.ty(value), &[xyz, w], span);
            }
            Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)
                if self.sema.conventions.recomputes_third_barycentric =>
            {
                let [x, y] = [0, 1].map(|index| self.sema.b.part(value, index, span));
                let (sum, one) = (
                    self.sema.b.binary(BinaryOp::Add, x, y, span),
                    self.sema.b.scalar(Scalar::F32, Number::Int(1), span),
                );
                let z = self.sema.b.binary(BinaryOp::Subtract, one, sum, span);
                return self
                    .sema
                    .b
                    .construct(self.sema.b.ty(value), &[x, y, z], span);
            }
            _ => return value,
        };
        let declared = port
            .interface
            .entry
            .interface
            .iter()
            .copied()
            .find(|&variable| self.sema.b.unit[variable].qualifiers.builtin == Some(base));
        let variable = declared.unwrap_or_else(|| {
            self.sema
                .builtin_variable(base, self.sema.b.ty(value), Storage::Input, span)
        });
        let base = self.sema.b.variable(variable, span);
        let base = self.sema.b.convert(base, self.sema.b.ty(value));
        self.sema.b.binary(BinaryOp::Subtract, value, base, span)
    }
}
