//! The variables that take a binding, and what kind each is.

use crate::{
    codes::Dim,
    options::{Options, ResourceClass},
    tree::{
        BindingSource, Flags, ImageUse, LayoutKey, Length, Opaque, RegisterClass, Storage,
        StructId, Type, Unit, VariableId,
    },
};

#[derive(Clone, Copy)]
pub struct Resource {
    pub variable: VariableId,
    pub class: ResourceClass,
    /// The class of register that its type implies.
    pub register: RegisterClass,
    /// Whether DXC infers that class, when it is asked to shift resources without a register.
    pub infers_register: bool,
    /// How many bindings it takes.
    pub width: u32,
    /// The buffer that it is the counter of.
    pub owner: Option<VariableId>,
    /// Whether it is bound even if nothing uses it.
    pub declared: bool,
}

impl Resource {
    pub fn get(&self, unit: &Unit, key: LayoutKey) -> Option<u32> {
        unit[self.variable].qualifiers.get(key)
    }

    pub fn source(&self, unit: &Unit) -> Option<BindingSource> {
        unit[self.variable].qualifiers.binding_source
    }

    /// With `flat`, an array takes a binding for each element.
    fn new(variable: VariableId, unit: &Unit, flat: bool) -> Option<Self> {
        use RegisterClass::{ConstantBuffer, ShaderResource};
        use ResourceClass::*;
        let (ty, qualifiers) = (unit[variable].ty, &unit[variable].qualifiers);
        if !matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
            || qualifiers.builtin.is_some()
        {
            return None;
        }
        let is_read_only = |block: StructId| {
            let of_block = unit.types[block].block.as_ref();
            qualifiers.has(Flags::READ_ONLY) || of_block.is_some_and(|it| it.has(Flags::READ_ONLY))
        };
        let storage_buffer = |block| match is_read_only(block) {
            true => (StorageBuffer, ShaderResource),
            false => (StorageBuffer, RegisterClass::UnorderedAccess),
        };
        let innermost = unit.types.get(unit.types.innermost(ty));
        let (class, register) = match innermost {
            Type::Sampler { .. } => (Sampler, RegisterClass::Sampler),
            Type::Image(image) if image.dim == Dim::DimSubpassData => (Texture, ShaderResource),
            Type::Image(image) => match image.usage {
                ImageUse::Texture => (Texture, ShaderResource),
                ImageUse::Combined => (CombinedSampler, ShaderResource),
                ImageUse::Storage => (Image, RegisterClass::UnorderedAccess),
            },
            Type::Buffer(buffer) if buffer.storage => storage_buffer(buffer.block),
            Type::Struct(block) if qualifiers.storage == Storage::Buffer => storage_buffer(block),
            Type::Buffer(_) | Type::Struct(_) => (UniformBuffer, ConstantBuffer),
            Type::Opaque(Opaque::AccelerationStructure) => (AccelerationStructure, ShaderResource),
            tensor @ Type::Parametric(_) if unit.types.is_resource(tensor) => {
                (Image, RegisterClass::UnorderedAccess)
            }
            _ => return None,
        };

        let infers_register = match innermost {
            Type::Image(image) => image.dim != Dim::DimSubpassData,
            // Of the storage buffers, only a `TextureBuffer` has no array.
            Type::Buffer(buffer) if buffer.storage => unit.types[buffer.block]
                .members
                .iter()
                .any(|member| unit.types.holds_runtime_array(member.ty)),
            _ => class != AccelerationStructure,
        };
        let width =
            unit.types
                .lengths(ty)
                .filter(|_| flat)
                .fold(1_u32, |width, length| match length {
                    Length::Known(extent) => width.saturating_mul(extent.value),
                    _ => width,
                });
        Some(Self {
            variable,
            class,
            register,
            infers_register,
            width,
            owner: None,
            declared: true,
        })
    }
}

/// In the order of their declarations, each counter after its buffer.
pub fn resources(unit: &Unit, options: &Options) -> Vec<Resource> {
    let counters = unit
        .globals
        .iter()
        .filter_map(|&buffer| Some((unit[buffer].counter?, false)));
    let mut declared_counters: rustc_hash::FxHashMap<_, _> = counters.collect();
    let mut globals = unit.globals.clone();
    globals.retain(|global| {
        declared_counters
            .get_mut(global)
            .map(|declared| *declared = true)
            .is_none()
    });
    // Once DXC has split one global, it counts the elements of every array.
    let is_split =
        |&global: &VariableId| unit[global].qualifiers.get(LayoutKey::BindingRun).is_some();
    let flat = options.hlsl.flatten_resource_arrays
        || options.target.is_some_and(|target| !target.is_vulkan())
        || globals.iter().any(is_split);
    let mut resources = Vec::with_capacity(globals.len());
    for resource in globals
        .into_iter()
        .filter_map(|variable| Resource::new(variable, unit, flat))
    {
        resources.push(resource);
        resources.extend(unit[resource.variable].counter.map(|variable| Resource {
            variable,
            owner: Some(resource.variable),
            infers_register: false,
            declared: declared_counters[&variable],
            ..resource
        }));
    }
    resources
}
