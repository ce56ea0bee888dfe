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
    source::{Span, Symbol},
    syntax::ast::Name,
    tree::{
        Annotation, BindingSource, Buffer, Class, ExprKind, Heap, Image, ImageUse, LayoutKey,
        Length, Operand, Qualifiers, RegisterClass, Scalar, Storage, Type, TypeId, VariableId,
    },
};

impl Checker<'_> {
    pub(super) fn resources(&mut self, declared: Declared, register: Register) -> Meaning {
        let innermost = self
            .b
            .unit
            .types
            .get(self.b.unit.types.innermost(declared.ty));
        if self.dialect.options.hlsl.combine_samplers && matches!(innermost, Type::Sampler { .. }) {
            return Meaning::Value(self.unset(declared.ty, declared.name.span));
        }
        if !self.must_split(declared.ty) {
            return Meaning::Variable(self.resource(declared, register));
        }
        Meaning::Value(self.split_global(declared, register))
    }

    /// Reports the attributes of a global that are for another type of resource.
    pub(super) fn check_attributes_suit(&mut self, modifiers: Modifiers, ty: TypeId) {
        let types = &self.b.unit.types;
        let ty = types.get(types.innermost(ty));
        for setting in self.settings[modifiers.settings]
            .iter()
            .filter(|_| !self.conventions.ignores_misplaced_attributes)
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
                self.b.name(setting.name.symbol)
            );
            self.b.error(setting.name.span, message);
        }
    }

    pub(super) fn resource(&mut self, declared: Declared, mut register: Register) -> VariableId {
        let modifiers = declared.modifiers;
        let types = &mut self.b.unit.types;
        let mut ty = match types.as_array(declared.ty) {
            Some((element, Length::Implicit)) => types.array(element, Length::Runtime),
            _ => declared.ty,
        };
        if let Some(image) = types.as_image(types.innermost(ty)) {
            let image = self.described_image(image, modifiers);
            let image = self.b.unit.types.intern(Type::Image(image));
            ty = self.b.unit.types.with_innermost(ty, image);
        }
        // The two halves of a combined sampler share the texture's shift.
        if let Some((class, _)) = register.slot.as_mut().filter(|_| {
            self.setting(modifiers, Attribute::CombinedSampler)
                .is_some()
        }) {
            *class = RegisterClass::ShaderResource;
        }
        let variable = self.add_declared(Declared { ty, ..declared }, Storage::Uniform);
        self.b.unit[variable].qualifiers.format = self
            .b
            .unit
            .types
            .as_image(self.b.unit.types.innermost(ty))
            .map(|image| image.format)
            .filter(|&format| format != ImageFormat::Unknown);
        self.place_descriptor(variable, modifiers, register);
        if modifiers.has(Keywords::ORDERED) {
            self.globals.ordered_views.push(variable);
        }
        if let Some(index) = self.number_of(modifiers, Attribute::InputAttachment) {
            self.b.unit[variable]
                .qualifiers
                .set(LayoutKey::InputAttachmentIndex, index);
        }
        if let Some(counter) = self.add_counter(variable)
            && let Some(binding) = self.setting(modifiers, Attribute::CounterBinding)
        {
            self.place_explicitly(counter, binding);
        }
        if self.dialect.options.hlsl.reflection_decorations {
            self.describe_for_reflection(variable);
        }

        variable
    }

    /// Records a resource's counter and, for DXC, its type as in `texture2d:<float4>`.
    fn describe_for_reflection(&mut self, variable: VariableId) {
        let ty = self.b.unit.types.innermost(self.b.unit[variable].ty);
        let spelled = match self.facts.object(ty) {
            Some(Object::Buffer(kind @ BufferKind::Bytes(_), _)) => kind.name().to_owned(),
            Some(Object::Buffer(kind, element)) => {
                format!("{}<{}>", kind.name(), self.b.type_name(element))
            }
            _ => self.b.type_name(ty),
        };
        let text = match spelled.split_once('<') {
            Some((name, argument)) => format!("{}:<{argument}", name.to_ascii_lowercase()),
            None => spelled.to_ascii_lowercase(),
        };
        let is_described = self.conventions.reflects_user_types
            && !matches!(self.b.unit.types.get(ty), Type::Sampler { .. });
        let user_type = is_described.then(|| {
            (
                Decoration::UserTypeGOOGLE,
                Operand::String(self.intern(&text)),
            )
        });
        let counter = self.b.unit[variable].counter.map(|counter| {
            let counter = self.b.leaf(
                ExprKind::Variable(counter),
                self.b.unit[counter].ty,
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
        self.b.unit[variable]
            .qualifiers
            .annotations
            .extend(annotations);
    }

    /// An image as its attributes change it.
    fn described_image(&mut self, mut image: Image, modifiers: Modifiers) -> Image {
        if self
            .setting(modifiers, Attribute::CombinedSampler)
            .is_some()
            && image.usage == ImageUse::Texture
        {
            image.usage = ImageUse::Combined;
        }
        let named = self
            .setting(modifiers, Attribute::FormatNamed)
            .and_then(|setting| {
                Some(Name {
                    symbol: self.string_in(setting, 0)?,
                    ..setting.name
                })
            });
        let Some(written) = named.or(self
            .setting(modifiers, Attribute::FormatSuffix)
            .map(|setting| setting.name))
        else {
            return image;
        };
        let text = self
            .b
            .name(written.symbol)
            .trim_start_matches("format_")
            .replace("r11g11b10f", "r11fg11fb10f");
        let mut formats = (0..=u8::MAX).map_while(|number| Kind::ImageFormat.entry(number.into()));
        let Some(format) = formats.find(|format| format.name().eq_ignore_ascii_case(&text)) else {
            self.b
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
                || !self.conventions.allows_format_of_other_sign
                    && image.usage == ImageUse::Storage
                    && scalar.class() != class
                || (scalar.bits() == 64) != text.contains("64"))
        {
            self.b.error(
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

    /// The counter of a buffer that can have one. DXC binds that of an appended or consumed one
    /// even if it is not used.
    fn add_counter(&mut self, variable: VariableId) -> Option<VariableId> {
        let (owner, types) = (self.b.unit[variable].clone(), &mut self.b.unit.types);
        let innermost = types.innermost(owner.ty);
        let Type::Buffer(Buffer {
            counter: Some(block),
            ..
        }) = types.get(innermost)
        else {
            return None;
        };
        let buffer = types.intern(Type::Buffer(Buffer {
            block,
            storage: true,
            counter: None,
        }));
        let (ty, text) = (
            types.with_innermost(owner.ty, buffer),
            self.b.name(owner.name),
        );
        let [before, after] = self.conventions.counter_affixes;
        let name = self.intern(&format!("{before}{text}{after}"));
        let counter = self
            .b
            .add_variable(name, ty, Qualifiers::new(Storage::Uniform), owner.span);
        self.b.unit[variable].counter = Some(counter);
        if self.conventions.binds_idle_append_counters
            && matches!(
                self.facts.object(innermost),
                Some(Object::Buffer(BufferKind::Append | BufferKind::Consume, _))
            )
        {
            self.b.unit.globals.push(counter);
        }
        Some(counter)
    }

    /// A descriptor heap as an array of one type. All those of one heap share its binding.
    pub(in crate::hlsl) fn heap_variable(
        &mut self,
        is_sampler: bool,
        element: TypeId,
        span: Span,
    ) -> VariableId {
        if let Some(&(.., known)) = self
            .globals
            .heaps
            .iter()
            .find(|known| (known.0, known.1) == (is_sampler, element))
        {
            return known;
        }
        let (name, kind) = if is_sampler {
            ("SamplerDescriptorHeap", Heap::Samplers)
        } else {
            ("ResourceDescriptorHeap", Heap::Resources)
        };
        let (name, ty) = (
            self.intern(name),
            self.b.unit.types.array(element, Length::Runtime),
        );
        if self.dialect.options.hlsl.native_descriptor_heaps {
            return self.native_heap_view(is_sampler, name, element, span);
        }
        let heap = self
            .b
            .add_variable(name, ty, Qualifiers::new(Storage::Uniform), span);
        self.b.unit[heap].qualifiers.binding_source = Some(BindingSource::Heap(kind));
        self.b.unit.globals.push(heap);
        if let Some(counter) = self.add_counter(heap) {
            self.b.unit[counter].qualifiers.binding_source =
                Some(BindingSource::Heap(Heap::Counters));
        }
        self.globals.heaps.push((is_sampler, element, heap));
        heap
    }

    /// A heap of `SPV_EXT_descriptor_heap`, as an array whose stride is the size of one descriptor.
    fn native_heap_view(
        &mut self,
        is_sampler: bool,
        name: Symbol,
        element: TypeId,
        span: Span,
    ) -> VariableId {
        if !matches!(
            self.b.unit.types.get(element),
            Type::Image(_) | Type::Sampler { .. }
        ) {
            let message = "with `-fspv-use-descriptor-heap`, a heap gives only textures, typed buffers and samplers";
            self.b.error(span, message);
        }
        let storage = if is_sampler {
            Storage::SamplerHeap
        } else {
            Storage::ResourceHeap
        };
        let ty = self.b.unit.types.array(element, Length::Runtime);
        let view = self
            .b
            .add_variable(name, ty, Qualifiers::new(storage), span);
        self.globals.heaps.push((is_sampler, element, view));
        view
    }
}
