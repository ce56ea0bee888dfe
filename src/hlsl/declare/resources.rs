//! Uniforms that are descriptors: textures, samplers, buffers, and the arrays and heaps of them.

use super::variables::Declared;
use crate::{
    codes::{Decoration, Dim, ImageFormat, Kind},
    hlsl::{
        Checker,
        modifiers::{Attribute, Keywords, Modifiers},
        names::Meaning,
        suffixes::Register,
        types::{BufferKind, Object},
    },
    source::Span,
    syntax::ast::Name,
    tree::{
        Annotation, Buffer, Class, ExprKind, Image, ImageUse, LayoutKey, Length, Operand,
        RegisterClass, Scalar, Storage, Type, TypeId, VariableId,
    },
};

impl Checker<'_, '_> {
    pub(super) fn resources(&mut self, declared: Declared, register: Register) -> Meaning {
        let innermost = self
            .sema
            .b
            .unit
            .types
            .get(self.sema.b.unit.types.innermost(declared.ty));
        if self.sema.dialect.options.hlsl.combine_samplers
            && matches!(innermost, Type::Sampler { .. })
        {
            return Meaning::Value(self.sema.unset(declared.ty, declared.name.span));
        }
        if !self.must_split(declared.ty) {
            return Meaning::Variable(self.resource(declared, register));
        }
        Meaning::Value(self.split_global(declared, register))
    }

    /// Reports the attributes of a global that are for another type of resource.
    pub(super) fn check_attributes_suit(&mut self, modifiers: Modifiers, ty: TypeId) {
        let types = &self.sema.b.unit.types;
        let ty = types.get(types.innermost(ty));
        for setting in self.sema.settings[modifiers.settings]
            .iter()
            .filter(|_| !self.sema.conventions.ignores_misplaced_attributes)
        {
            let wanted = match (setting.attribute, ty) {
                // Its resources are not looked at.
                (_, Type::Struct(_)) => continue,
                (
                    Attribute::CounterBinding,
                    Type::Buffer(Buffer {
                        counter: Some(_), ..
                    }),
                )
                | (
                    Attribute::InputAttachment,
                    Type::Image(Image {
                        dim: Dim::DimSubpassData,
                        ..
                    }),
                )
                | (Attribute::FormatNamed, Type::Image(_))
                | (Attribute::CombinedSampler, Type::Image(_) | Type::Sampler { .. }) => continue,
                (Attribute::CounterBinding, _) => "a buffer that has a counter",
                (Attribute::InputAttachment, _) => "a `SubpassInput`",
                (Attribute::FormatNamed, _) => "a texture or a typed buffer",
                (Attribute::CombinedSampler, _) => "a texture or a sampler",
                _ => continue,
            };
            let message = format!(
                "`vk::{}` applies only to {wanted}",
                self.sema.b.name(setting.name.symbol)
            );
            self.sema.b.error(setting.name.span, message);
        }
    }

    pub(super) fn resource(&mut self, declared: Declared, mut register: Register) -> VariableId {
        let modifiers = declared.modifiers;
        let types = &mut self.sema.b.unit.types;
        let mut ty = match types.as_array(declared.ty) {
            Some((element, Length::Implicit)) => types.array(element, Length::Runtime),
            _ => declared.ty,
        };
        if let Some(image) = types.as_image(types.innermost(ty)) {
            let image = self.described_image(image, modifiers);
            let image = self.sema.b.unit.types.intern(Type::Image(image));
            ty = self.sema.b.unit.types.with_innermost(ty, image);
        }
        // The two halves of a combined sampler share the texture's shift.
        if let Some((class, _)) = register.slot.as_mut().filter(|_| {
            self.sema
                .setting(modifiers, Attribute::CombinedSampler)
                .is_some()
        }) {
            *class = RegisterClass::ShaderResource;
        }
        let variable = self.add_declared(Declared { ty, ..declared }, Storage::Uniform);
        self.sema.b.unit[variable].qualifiers.format = self
            .sema
            .b
            .unit
            .types
            .as_image(self.sema.b.unit.types.innermost(ty))
            .map(|image| image.format)
            .filter(|&format| format != ImageFormat::Unknown);
        self.place_descriptor(variable, modifiers, register);
        if modifiers.has(Keywords::ORDERED) {
            self.globals.ordered_views.push(variable);
        }
        if let Some(index) = self.sema.number_of(modifiers, Attribute::InputAttachment) {
            self.sema.b.unit[variable]
                .qualifiers
                .set(LayoutKey::InputAttachmentIndex, index);
        }
        if let Some(counter) = self.sema.add_counter(variable)
            && let Some(binding) = self.sema.setting(modifiers, Attribute::CounterBinding)
        {
            self.place_explicitly(counter, binding);
        }
        if self.sema.dialect.options.hlsl.reflection_decorations {
            self.describe_for_reflection(variable);
        }

        variable
    }

    /// Records a resource's counter and, for DXC, its type as in `texture2d:<float4>`.
    fn describe_for_reflection(&mut self, variable: VariableId) {
        let ty = self
            .sema
            .b
            .unit
            .types
            .innermost(self.sema.b.unit[variable].ty);
        let spelled = match self.sema.facts.object(ty) {
            Some(Object::Buffer(kind @ BufferKind::Bytes(_), _)) => kind.name().to_owned(),
            Some(Object::Buffer(kind, element)) => {
                format!("{}<{}>", kind.name(), self.sema.b.type_name(element))
            }
            _ => self.sema.b.type_name(ty),
        };
        let text = match spelled.split_once('<') {
            Some((name, argument)) => format!("{}:<{argument}", name.to_ascii_lowercase()),
            None => spelled.to_ascii_lowercase(),
        };
        let is_described = self.sema.conventions.reflects_user_types
            && !matches!(self.sema.b.unit.types.get(ty), Type::Sampler { .. });
        let user_type = is_described.then(|| {
            (
                Decoration::UserTypeGOOGLE,
                Operand::String(self.sema.intern(&text)),
            )
        });
        let counter = self.sema.b.unit[variable].counter.map(|counter| {
            let counter = self.sema.b.leaf(
                ExprKind::Variable(counter),
                self.sema.b.unit[counter].ty,
                Span::NONE,
            );
            (Decoration::CounterBuffer, Operand::Id(counter))
        });
        let annotations = user_type
            .into_iter()
            .chain(counter)
            .map(|(decoration, operand)| Annotation {
                decoration,
                operands: vec![operand],
            });
        self.sema.b.unit[variable]
            .qualifiers
            .annotations
            .extend(annotations);
    }

    /// An image as its attributes change it.
    fn described_image(&mut self, mut image: Image, modifiers: Modifiers) -> Image {
        if self
            .sema
            .setting(modifiers, Attribute::CombinedSampler)
            .is_some()
            && image.usage == ImageUse::Texture
        {
            image.usage = ImageUse::Combined;
        }
        let named = self
            .sema
            .setting(modifiers, Attribute::FormatNamed)
            .and_then(|setting| {
                Some(Name {
                    symbol: self.sema.string_in(setting, 0)?,
                    ..setting.name
                })
            });
        let Some(written) = named.or(self
            .sema
            .setting(modifiers, Attribute::FormatSuffix)
            .map(|setting| setting.name))
        else {
            return image;
        };
        let text = self
            .sema
            .b
            .name(written.symbol)
            .trim_start_matches("format_")
            .replace("r11g11b10f", "r11fg11fb10f");
        let mut formats = (0..=u8::MAX).map_while(|number| Kind::ImageFormat.entry(number.into()));
        let Some(format) = formats.find(|format| format.name().eq_ignore_ascii_case(&text)) else {
            self.sema
                .b
                .error(written.span, format!("`{text}` is not an image format"));
            return image;
        };
        let class = if text.ends_with("ui") {
            Class::Unsigned
        } else if text.ends_with('i') {
            Class::Signed
        } else {
            Class::Float
        };
        let scalar = image.texel.scalar().unwrap_or(Scalar::F32);
        if format.number != 0
            && (scalar.is_float() != (class == Class::Float)
                || !self.sema.conventions.allows_format_of_other_sign
                    && image.usage == ImageUse::Storage
                    && scalar.class() != class
                || (scalar.bits() == 64) != text.contains("64"))
        {
            self.sema.b.error(
                written.span,
                format!(
                    "the format `{text}` does not hold texels of `{}`",
                    scalar.name()
                ),
            );
        }
        Image {
            format: ImageFormat(format.number as u8),
            ..image
        }
    }
}
