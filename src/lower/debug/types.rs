//! Describes types by the names that the source has for them.

use super::{Describer, IS_PUBLIC};
use crate::{
    codes::DebugOp,
    ir::Id,
    source::Span,
    tree::{Class, Length, Scalar, Shape, StructId, Type, TypeId},
};

/// The `DebugCompositeType`s that we use.
const CLASS: u32 = 0;
const STRUCTURE: u32 = 1;

/// A `DebugBaseTypeAttributeEncoding`.
fn encoding(class: Class) -> u32 {
    match class {
        Class::Bool => 2,
        Class::Float => 3,
        Class::Signed => 4,
        Class::Unsigned => 6,
    }
}

impl Describer<'_> {
    pub(super) fn ty(&mut self, ty: TypeId) -> Id {
        if let Some(&described) = self.types.get(&ty) {
            return described;
        }
        let described = match self.unit.types.get(ty) {
            Type::Void => self.module.void_type(),
            Type::Numeric(scalar, shape) => self.numeric(scalar, shape.machine()),
            Type::Array(element, length) => {
                let count = if let Length::Known(extent) = length {
                    extent.value
                } else {
                    0
                };
                let operands = [self.ty(element), self.module.uint(count)];
                self.add(DebugOp::DebugTypeArray, &operands)
            }
            Type::Struct(id) => self.structure(id),
            Type::Buffer(buffer) => self.structure(buffer.block),
            // As a number, so that a block that points to itself needs no forward reference.
            Type::Reference(id) => {
                self.basic(&self.session.names[self.unit.types[id].name], Scalar::U64)
            }
            _ => self.opaque(ty),
        };
        self.types.insert(ty, described);
        described
    }

    fn basic(&mut self, name: &str, scalar: Scalar) -> Id {
        let name = self.string(name);
        let [size, encoding, flags] =
            [scalar.bits(), encoding(scalar.class()), 0].map(|number| self.module.uint(number));
        self.add(DebugOp::DebugTypeBasic, &[name, size, encoding, flags])
    }

    fn numeric(&mut self, scalar: Scalar, shape: Shape) -> Id {
        match shape {
            Shape::Scalar => self.basic(scalar.name(), scalar),
            Shape::Vector(size) => {
                let operands = [self.ty(TypeId::of(scalar)), self.module.uint(size.into())];
                self.add(DebugOp::DebugTypeVector, &operands)
            }
            Shape::Matrix { columns, rows } => {
                let operands = [
                    self.ty(TypeId::vector(scalar, rows)),
                    self.module.uint(columns.into()),
                    self.module.bool(true),
                ];
                self.add(DebugOp::DebugTypeMatrix, &operands)
            }
        }
    }

    /// A struct may have several layouts, so offsets and sizes are left to the module's
    /// decorations.
    fn structure(&mut self, id: StructId) -> Id {
        let definition = &self.unit.types[id];
        let [zero, flags, tag] = [0, IS_PUBLIC, STRUCTURE].map(|number| self.module.uint(number));
        let name = self.string(&self.session.names[definition.name]);
        let [source, line, column] = self.place(definition.span);
        let mut operands = vec![
            name, tag, source, line, column, self.root, name, zero, flags,
        ];
        for member in &definition.members {
            let (name, ty) = (
                self.string(&self.session.names[member.name]),
                self.ty(member.ty),
            );
            let [source, line, column] = self.place(member.span);
            operands.push(self.add(
                DebugOp::DebugTypeMember,
                &[name, ty, source, line, column, zero, zero, flags],
            ));
        }
        self.add(DebugOp::DebugTypeComposite, &operands)
    }

    /// The specification marks an opaque type by an `@` in its linkage name, and by having no size.
    fn opaque(&mut self, ty: TypeId) -> Id {
        let name = self.unit.type_name(ty, &self.session.names);
        let (name, linkage) = (self.string(&name), self.string(&format!("@{name}")));
        let [flags, tag] = [IS_PUBLIC, CLASS].map(|number| self.module.uint(number));
        let ([source, line, column], size) = (
            self.place(Span::NONE),
            self.add(DebugOp::DebugInfoNone, &[]),
        );
        self.add(
            DebugOp::DebugTypeComposite,
            &[
                name, tag, source, line, column, self.root, linkage, size, flags,
            ],
        )
    }
}
