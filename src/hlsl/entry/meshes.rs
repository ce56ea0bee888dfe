//! The parameters of mesh shaders, and the payload that an amplification shader hands them.

use super::{
    EntryPoints, Wiring,
    interface::{Interface, Leaf, Part, Route, StageValue},
    modes::MESH_TOPOLOGIES,
    parameters::Source,
};
use crate::{
    codes::{BuiltIn, Decoration, ExecutionMode},
    hlsl::{
        modifiers::{Keywords, Modifiers},
        sema::Sema,
    },
    source::Span,
    syntax::ast::Name,
    tree::{
        Annotation, Flags, MatrixOrder, Operand, Qualifiers, Scalar, Storage, Type, TypeId,
        Variable, VariableId,
        layout::{Layout, Measurer},
    },
};

/// By the vertices of a primitive.
const INDICES: [BuiltIn; 3] = [
    BuiltIn::PrimitivePointIndicesEXT,
    BuiltIn::PrimitiveLineIndicesEXT,
    BuiltIn::PrimitiveTriangleIndicesEXT,
];

impl EntryPoints<'_, '_> {
    pub(super) fn mesh_source(
        &mut self,
        interface: &mut Interface,
        parameter: VariableId,
        modifiers: Modifiers,
    ) -> Result<Source, String> {
        let Variable { name, ty, span, .. } = self.sema.b.unit[parameter];
        let name = Name { symbol: name, span };
        if modifiers.has(Keywords::PAYLOAD) {
            return (!modifiers.has(Keywords::OUT))
                .then(|| self.task_payload(interface, ty, name))
                .flatten()
                .ok_or("a payload is a struct, and an `in` parameter".into());
        }
        let (element, count) = match (
            self.sema.b.unit.types.as_array(ty),
            self.sema.piece_count(ty),
        ) {
            _ if !modifiers.has(Keywords::OUT) => {
                return Err(
                    "the vertices, primitives and indices of a mesh are `out` parameters".into(),
                );
            }
            (Some((element, _)), Some(count))
                if self.sema.b.unit.types.as_array(element).is_none() =>
            {
                (element, count)
            }
            _ => {
                return Err(
                    "the vertices, primitives and indices of a mesh are arrays of one dimension"
                        .into(),
                );
            }
        };
        let mode = if modifiers.has(Keywords::VERTICES) {
            ExecutionMode::OutputVertices
        } else {
            ExecutionMode::OutputPrimitivesEXT
        };
        match interface.entry.mode(mode) {
            Some(_) if modifiers.has(Keywords::VERTICES) => {
                return Err("a mesh has one array of vertices".into());
            }
            Some(&[Operand::Literal(earlier)]) if earlier != count => {
                return Err("a mesh has as many primitives as indices".into());
            }
            _ => interface.entry.set_mode(mode, &[count]),
        }
        let mut route = Route {
            count: Some(count),
            ..Route::new(Storage::Output)
        };
        route
            .flags
            .set(Flags::PER_PRIMITIVE, modifiers.has(Keywords::PRIMITIVES));
        Ok(Source::MeshOutput(match modifiers.has(Keywords::INDICES) {
            true => StageValue::Leaf(self.mesh_indices(interface, element, count, span)?),
            false => self.stage_value(interface, route, element, name, modifiers),
        }))
    }

    fn mesh_indices(
        &mut self,
        interface: &mut Interface,
        element: TypeId,
        count: u32,
        span: Span,
    ) -> Result<Leaf, String> {
        let corners = MESH_TOPOLOGIES
            .iter()
            .position(|row| interface.entry.mode(row.1).is_some())
            .unwrap_or(2);
        let wanted = TypeId::vector(Scalar::U32, corners as u8 + 1);
        if element
            .numeric()
            .map(|(scalar, shape)| (scalar.is_integer(), shape.machine()))
            != wanted.shape().map(|shape| (true, shape))
        {
            return Err(format!(
                "the indices of this topology are an array of `{}`",
                self.sema.b.type_name(wanted)
            ));
        }
        let (builtin, element, length, part) = match self.sema.dialect.has_nv_meshes() {
            true => (
                BuiltIn::PrimitiveIndicesNV,
                TypeId::UINT,
                count.saturating_mul(corners as u32 + 1),
                Part::Packed,
            ),
            false => (INDICES[corners], wanted, count, Part::Whole),
        };
        let ty = self.sema.b.unit.types.array(element, length);
        Ok(Leaf {
            variable: self.own_builtin(interface, Route::new(Storage::Output), builtin, ty, span),
            is_arrayed: part == Part::Whole,
            part,
        })
    }

    fn task_payload(
        &mut self,
        interface: &mut Interface,
        ty: TypeId,
        name: Name,
    ) -> Option<Source> {
        if !self.sema.dialect.has_nv_meshes() {
            let variable = self.list_variable(
                interface,
                name.symbol,
                ty,
                Qualifiers::new(Storage::TaskPayload),
                name.span,
            );
            return Some(Source::Value(self.sema.b.variable(variable, name.span)));
        }
        let members: Vec<_> = self
            .wiring
            .nv_payload(self.sema, ty, Storage::Input, name.span)?
            .into_iter()
            .map(|member| self.sema.b.variable(member, name.span))
            .collect();
        Some(Source::Value(
            self.sema.b.construct(ty, &members, name.span),
        ))
    }
}

impl Wiring {
    /// In NVIDIA's extension, each member of a payload is an input or an output at an offset.
    pub fn nv_payload(
        &mut self,
        sema: &mut Sema,
        ty: TypeId,
        storage: Storage,
        span: Span,
    ) -> Option<Vec<VariableId>> {
        let is_known = |known: &&(TypeId, Vec<VariableId>)| {
            known.0 == ty
                && known
                    .1
                    .iter()
                    .all(|&member| sema.b.unit[member].qualifiers.storage == storage)
        };
        if let Some(known) = self.nv_payloads.iter().find(is_known) {
            return Some(known.1.clone());
        }
        let Type::Struct(id) = sema.b.unit.types.get(ty) else {
            return None;
        };
        let offsets = Measurer::new(&sema.b.unit.types).offsets(
            id,
            Layout {
                packing: sema.dialect.packing(true),
                order: MatrixOrder::Row,
            },
        );
        let members: Vec<_> = sema.b.unit.types[id]
            .members
            .clone()
            .into_iter()
            .zip(offsets)
            .map(|(member, offset)| {
                let name = sema.intern(&format!(
                    "{}.var.{}",
                    if storage == Storage::Input {
                        "in"
                    } else {
                        "out"
                    },
                    sema.b.name(member.name)
                ));
                let mut qualifiers = Qualifiers::new(storage);
                qualifiers.flags = Flags::PER_TASK;
                qualifiers.annotations.push(Annotation {
                    decoration: Decoration::Offset,
                    operands: vec![Operand::Literal(offset as u32)],
                });
                sema.b.add_variable(name, member.ty, qualifiers, span)
            })
            .collect();
        let is_bool = |ty| matches!(ty, Type::Numeric(Scalar::Bool, _));
        if sema.b.unit.types.contains(ty, is_bool) {
            sema.b
                .error(
                    span,
                    "the payload of an NV mesh shader cannot hold a `bool`",
                )
                .help("use a `uint`, or target Vulkan 1.2 or later for SPV_EXT_mesh_shader");
        }
        self.nv_payloads.push((ty, members.clone()));
        Some(members)
    }
}
