//! Functions' names with their parameter types, as the dump spells them.

use super::{Printer, types::extents};
use crate::{
    codes::Op,
    tree::{FunctionId, Image, ImageUse, Length, Opaque, Scalar, Shape, Type, TypeId},
};

fn mangled_image(image: Image) -> String {
    let usage = match image.usage {
        ImageUse::Storage => "I",
        ImageUse::Combined => "s",
        _ => "t",
    };
    let dim = ["1", "2", "3", "C", "R2", "B", "P"]
        .get(usize::from(image.dim.0))
        .unwrap_or(&"");
    let letter = |holds: bool, letter| if holds { letter } else { "" };
    let prefix = image.texel.scalar().map_or("", Scalar::glsl_prefix);
    format!(
        "{prefix}{usage}{}{}{dim}{}1",
        letter(image.arrayed, "A"),
        letter(image.is_shadow(), "S"),
        letter(image.multisampled, "M")
    )
}

impl Printer<'_> {
    /// `name(vf4;i1;`
    pub(super) fn mangled(&self, function: FunctionId) -> String {
        let parameters = self
            .unit
            .parameter_types(function)
            .map(|ty| self.mangled_type(ty) + ";");
        format!(
            "{}({}",
            &self.session.names[self.unit[function].name],
            parameters.collect::<String>()
        )
    }

    fn mangled_type(&self, ty: TypeId) -> String {
        let types = &self.unit.types;
        let dimensions =
            std::iter::successors(types.as_array(ty), |&(element, _)| types.as_array(element));
        let sizes = dimensions.map(|(_, length)| {
            if let Length::Known(extent) = length {
                format!("[{}]", extent.value)
            } else {
                "[0]".into()
            }
        });
        let letters = |scalar: Scalar| {
            if scalar.machine() == Scalar::F32 {
                "f"
            } else {
                scalar.glsl_prefix()
            }
        };
        let element = match types.get(types.innermost(ty)) {
            Type::Numeric(scalar, Shape::Scalar) => format!("{}1", letters(scalar)),
            Type::Numeric(scalar, Shape::Vector(size)) => format!("v{}{size}", letters(scalar)),
            Type::Numeric(scalar, Shape::Matrix { columns, rows }) => {
                format!("m{}{columns}{rows}", letters(scalar))
            }
            Type::Struct(id) => {
                let members = types[id]
                    .members
                    .iter()
                    .map(|member| format!("-{}", self.mangled_type(member.ty)));
                format!(
                    "struct-{}{}1",
                    &self.session.names[types[id].name],
                    members.collect::<String>()
                )
            }
            Type::Image(image) => mangled_image(image),
            Type::Sampler { .. } => "p1".into(),
            Type::Opaque(Opaque::AtomicCounter) => "au1".into(),
            Type::Opaque(Opaque::AccelerationStructure) => "as1".into(),
            Type::Opaque(Opaque::RayQuery | Opaque::FlaggedRayQuery(_)) => "rq1".into(),
            Type::Opaque(_) => "ho1".into(),
            ty if types
                .definition(ty)
                .is_some_and(|it| it.component().is_none()) =>
            {
                "spv-t1".into()
            }
            ty if let Some(definition) = types.definition(ty)
                && let Some(scalar) = definition.component() =>
            {
                let kind = if definition.op == Op::TypeTensorARM {
                    "T"
                } else {
                    ""
                };
                format!(
                    "{kind}{}1{}",
                    letters(scalar),
                    extents(definition)
                        .map(|number| format!("<{number}>"))
                        .collect::<String>()
                )
            }
            _ => "1".into(),
        };
        element + &sizes.collect::<String>()
    }
}
