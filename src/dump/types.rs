//! Types and qualifiers in the dump.

use std::fmt::Write;

use super::{Printer, spelling};
use crate::{
    codes::{Decoration, Dim, ImageFormat, Op},
    tree::{
        Annotation, Flags, LayoutKey, Length, MatrixOrder, Opaque, Operand, Packing, Parametric,
        Precision, Qualifiers, Scalar, Shape, Storage, StructId, Type, TypeId, VariableId,
        layout::{Layout, Measurer},
    },
};

const BANKING: [(Decoration, &str); 2] = [
    (Decoration::BankNV, "bank"),
    (Decoration::MemberOffsetNV, "member_offset"),
];

impl Printer<'_> {
    pub(super) fn variable_type(&self, id: VariableId, precision: Option<Precision>) -> String {
        let variable = &self.unit[id];
        let mut qualifiers = variable.qualifiers.clone();
        qualifiers.precision = precision.unwrap_or(qualifiers.precision);
        if let Some(image) = self
            .unit
            .types
            .as_image(self.unit.types.innermost(variable.ty))
            .filter(|image| image.format != ImageFormat::Unknown)
        {
            qualifiers.format = Some(image.format);
        }
        self.qualified(variable.ty, &qualifiers, None)
    }

    pub(super) fn result_type(&self, ty: TypeId, precision: Precision) -> String {
        let mut qualifiers = Qualifiers::new(if self.is_glsl() {
            Storage::Private
        } else {
            Storage::Local
        });
        qualifiers.precision = precision;
        self.qualified(ty, &qualifiers, None)
    }

    /// `owner` is the block that this is a member of.
    pub(super) fn qualified(
        &self,
        ty: TypeId,
        qualifiers: &Qualifiers,
        owner: Option<StructId>,
    ) -> String {
        self.qualified_within(ty, qualifiers, owner, qualifiers)
    }

    /// `outer` has the layout that a struct's members take.
    pub(super) fn qualified_within(
        &self,
        ty: TypeId,
        qualifiers: &Qualifiers,
        owner: Option<StructId>,
        outer: &Qualifiers,
    ) -> String {
        let types = &self.unit.types;
        let mut text = self.layout(qualifiers, owner.is_some());
        let stage = self.stage();
        let flags = qualifiers.flags
            | spelling::implied_flags(
                qualifiers,
                stage,
                owner.is_some() || types.as_struct(types.innermost(ty)).is_some(),
            );
        text.extend(
            spelling::FLAGS
                .iter()
                .filter(|row| flags.contains(row.0))
                .map(|row| row.1),
        );
        if flags.contains(Flags::PER_VERTEX)
            && self
                .unit
                .origin
                .extensions
                .contains(&"GL_NV_fragment_shader_barycentric")
        {
            text = text.replace("pervertexEXT", "pervertexNV");
        }
        // A global that has qualifiers, but none of storage, is shown as a local is.
        let is_bare = qualifiers.storage == Storage::Private
            && owner.is_none()
            && (qualifiers.has(Flags::NON_UNIFORM | Flags::MEMORY)
                || !qualifiers.annotations.is_empty());
        let _ = write!(
            text,
            " {}",
            if is_bare {
                "temp"
            } else {
                spelling::storage(qualifiers, stage)
            }
        );
        let mut element = ty;
        while let Some((inner, length)) = types.as_array(element) {
            let is_open = qualifiers.inferred.is_sized_by_use
                && !self.linked
                && (element == ty) != qualifiers.has(Flags::PER_VIEW);
            let _ = match (
                length,
                owner.and_then(|owner| self.indexed.get(&owner).copied().unwrap_or(Some(1))),
            ) {
                (Length::Known(extent), _) => write!(
                    text,
                    "{} {}-element array of",
                    if is_open { " unsized" } else { "" },
                    extent.value
                ),
                (_, Some(size)) => write!(text, " unsized {size}-element array of"),
                (_, None) => write!(text, " runtime-sized array of"),
            };
            element = inner;
        }
        if let Some(definition) = types.parametric(element) {
            text += &self.type_arguments(definition);
        }
        text += spelling::precision(qualifiers.precision);
        let _ = write!(text, " {}", self.basic(element));
        if let Some(builtin) = qualifiers.builtin {
            let _ = write!(
                text,
                " {}",
                spelling::builtin(builtin, &self.unit.origin.extensions)
            );
        }
        if let Type::Struct(id) = types.get(element) {
            let members = types[id]
                .members
                .iter()
                .zip(self.member_qualifiers(id, outer));
            let members = members.map(|(member, own)| {
                format!(
                    "{} {}",
                    self.qualified(member.ty, &own, Some(id)),
                    &self.session.names[member.name]
                )
            });
            let _ = write!(text, "{{{}}}", members.collect::<Vec<_>>().join(", "));
        }
        text
    }

    /// A block that states its packing shows its offsets, and a struct in a block shows the order
    /// of its matrices.
    pub(super) fn member_qualifiers(&self, id: StructId, outer: &Qualifiers) -> Vec<Qualifiers> {
        let (types, definition) = (&self.unit.types, &self.unit.types[id]);
        let stated = definition
            .block
            .as_ref()
            .filter(|block| block.dumps_packing)
            .and_then(|block| block.packing);
        let packing =
            stated.filter(|packing| !matches!(packing, Packing::Shared | Packing::Packed));
        let offsets = packing.map(|packing| {
            Measurer::new(types).offsets(
                id,
                Layout {
                    packing,
                    order: MatrixOrder::Column,
                },
            )
        });
        definition
            .members
            .iter()
            .enumerate()
            .map(|(index, member)| {
                let mut own = member.qualifiers.clone();
                if let Some(offsets) = &offsets {
                    own.set(LayoutKey::Offset, offsets[index] as u32);
                }
                let element = types.innermost(member.ty);
                if self.is_glsl() && (element.is_matrix() || types.as_struct(element).is_some()) {
                    own.matrix_order = own.matrix_order.or(outer.matrix_order);
                }
                own.dumps_packing |= outer.dumps_packing;
                if self.is_glsl()
                    && outer.dumps_packing
                    && (member.ty.is_matrix()
                        || member.ty.numeric().is_none() && !types.is_reference(member.ty))
                {
                    own.packing = own.packing.or(outer.packing);
                }
                if definition
                    .block
                    .as_ref()
                    .is_some_and(|block| block.has(Flags::PATCH))
                {
                    own.flags -= Flags::PATCH;
                }
                own
            })
            .collect()
    }

    fn basic(&self, ty: TypeId) -> String {
        let types = &self.unit.types;
        match types.get(ty) {
            Type::Numeric(scalar, Shape::Scalar) => spelling::scalar(scalar).into(),
            Type::Numeric(scalar, Shape::Vector(size)) => {
                format!("{size}-component vector of {}", spelling::scalar(scalar))
            }
            Type::Numeric(scalar, Shape::Matrix { columns, rows }) => {
                format!("{columns}X{rows} matrix of {}", spelling::scalar(scalar))
            }
            Type::Struct(id) if types[id].block.is_some() => "block".into(),
            Type::Struct(_) => "structure".into(),
            Type::Buffer(_) => "block".into(),
            Type::Reference(_) => "reference".into(),
            Type::Image(image) if image.dim == Dim::DimSubpassData && !self.is_glsl() => {
                image.glsl_name().replace("Input", "")
            }
            Type::Image(image) => image.glsl_name(),
            Type::Sampler { .. } => "sampler".into(),
            Type::Opaque(opaque) => match opaque {
                Opaque::AtomicCounter => "atomic_uint",
                Opaque::AccelerationStructure => "accelerationStructureNV",
                Opaque::RayQuery | Opaque::FlaggedRayQuery(_) => "rayQueryEXT",
                Opaque::HitObjectNv => "hitObjectNV",
                Opaque::HitObject => "hitObjectEXT",
            }
            .into(),
            ty if let Some(definition) = types.definition(ty) => definition
                .component()
                .map_or(&self.session.names[definition.name], |scalar| {
                    spelling::scalar(scalar)
                })
                .into(),
            _ => self.unit.type_name(ty, &self.session.names),
        }
    }

    fn type_arguments(&self, definition: &Parametric) -> String {
        let numbers: Vec<_> = extents(definition)
            .map(|number| number.to_string())
            .collect();
        match definition.op {
            _ if numbers.is_empty() => String::new(),
            Op::TypeCooperativeMatrixNV | Op::TypeTensorARM => format!("<{}>", numbers.join(", ")),
            _ => format!(
                " {}<{}>",
                &self.session.names[definition.name],
                numbers.join(", ")
            ),
        }
    }

    fn layout(&self, qualifiers: &Qualifiers, is_member: bool) -> String {
        use LayoutKey::*;
        let mut text = spelled_decorations(qualifiers);
        let keyed = |keys: &[(LayoutKey, &str)]| {
            keys.iter()
                .filter_map(|&(key, name)| Some(format!(" {name}={}", qualifiers.get(key)?)))
                .collect::<String>()
        };
        let word = |holds: bool, word: &str| {
            if holds {
                format!(" {word}")
            } else {
                String::new()
            }
        };
        let is_hlsl_member = is_member && !self.is_glsl();
        let packing = qualifiers
            .packing
            .filter(|_| !is_hlsl_member)
            .map_or("", |packing| match packing {
                Packing::Shared => " shared",
                Packing::Packed => " packed",
                Packing::Std140
                | Packing::Glslang140
                | Packing::Relaxed140
                | Packing::DirectXConstants => " std140",
                Packing::Std430
                | Packing::Glslang430
                | Packing::Relaxed430
                | Packing::DirectXStructured
                | Packing::SizeOf => " std430",
                Packing::Scalar => " scalar",
            });
        let order = qualifiers
            .matrix_order
            .filter(|_| !is_hlsl_member)
            .map_or("", |order| {
                if order == MatrixOrder::Row {
                    " row_major"
                } else {
                    " column_major"
                }
            });
        let is_captured = qualifiers.get(XfbOffset).is_some();
        let shown = [
            keyed(&[
                (Location, "location"),
                (Component, "component"),
                (Index, "index"),
                (Set, "set"),
                (Binding, "binding"),
                (Stream, "stream"),
            ]),
            format!("{order}{packing}"),
            keyed(&[(Offset, "offset"), (Align, "align")]),
            qualifiers.format.map_or(String::new(), spelling::format),
            keyed(
                &[
                    (XfbBuffer, "xfb_buffer"),
                    (XfbOffset, "xfb_offset"),
                    (XfbStride, "xfb_stride"),
                ][usize::from(!is_captured)..],
            ),
        ]
        .concat();
        if !shown.is_empty() {
            let more = [
                keyed(&[(InputAttachmentIndex, "input_attachment_index")]),
                word(
                    qualifiers.storage == Storage::PushConstant && !is_member,
                    "push_constant",
                ),
                qualifiers.annotations.iter().filter_map(banking).collect(),
                word(qualifiers.has(Flags::REFERENCE), "buffer_reference"),
                keyed(&[(ReferenceAlign, "buffer_reference_align")]),
                word(qualifiers.has(Flags::PASSTHROUGH), "passthrough"),
                word(
                    qualifiers.has(Flags::VIEWPORT_RELATIVE),
                    "layoutViewportRelative",
                ),
                keyed(&[(SecondaryViewOffset, "layoutSecondaryViewportRelativeOffset")]),
                word(
                    qualifiers.storage == Storage::ShaderRecord && !is_member,
                    "shaderRecordNV",
                ),
            ];
            let _ = write!(text, "layout({shown}{})", more.concat());
        }
        text
    }
}

/// The numbers in a type's angle brackets.
pub(super) fn extents(definition: &Parametric) -> impl Iterator<Item = u32> {
    let bits = definition
        .component()
        .filter(|_| definition.op == Op::TypeCooperativeMatrixNV)
        .map(Scalar::bits);
    bits.into_iter()
        .chain((0..definition.arguments.len()).filter_map(|at| Some(definition.extent(at)?.value)))
}

/// A decoration that the source gives as a layout qualifier.
fn banking(annotation: &Annotation) -> Option<String> {
    Some(format!(
        " {}={}",
        BANKING.iter().find(|row| row.0 == annotation.decoration)?.1,
        if let [Operand::Literal(word)] = annotation.operands[..] {
            word
        } else {
            0
        }
    ))
}

fn spelled_decorations(qualifiers: &Qualifiers) -> String {
    qualifiers
        .annotations
        .iter()
        .filter(|&annotation| banking(annotation).is_none())
        .map(|annotation| {
            let literals = annotation.operands.iter().map(|operand| {
                if let Operand::Literal(word) = operand {
                    format!(", {word}")
                } else {
                    String::new()
                }
            });
            format!(
                "spirv_decorate({}{}) ",
                annotation.decoration.0,
                literals.collect::<String>()
            )
        })
        .collect()
}
