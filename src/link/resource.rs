//! The variables that take a binding, and what kind each is.

use crate::{
    codes::Dim,
    options::{Options, ResourceClass},
    tree::{Flags, ImageUse, LayoutKey, Length, Opaque, Storage, StructId, Type, Unit, VariableId},
};

/// What the HLSL front end puts in place of a register's letter on what it declares itself.
pub const LOOSE_UNIFORMS: u8 = b'G';
pub const RESOURCE_HEAP: u8 = b'R';
pub const SAMPLER_HEAP: u8 = b'S';
pub const COUNTER_HEAP: u8 = b'C';

#[derive(Clone, Copy)]
pub struct Resource {
    pub variable: VariableId,
    pub class: ResourceClass,
    /// The letter of the register that it has or would have.
    pub letter: u8,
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

    /// The letter of a register that the source names, or a mark of the front end's.
    pub fn mark(&self, unit: &Unit) -> Option<u8> {
        self.get(unit, LayoutKey::RegisterKind)
            .map(|letter| letter as u8)
    }

    /// With `flat`, an array takes a binding for each element.
    fn new(variable: VariableId, unit: &Unit, flat: bool) -> Option<Self> {
        use ResourceClass::*;
        let (ty, qualifiers) = (unit[variable].ty, &unit[variable].qualifiers);
        if !matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
            || qualifiers.builtin.is_some()
        {
            return None;
        }
        let storage_buffer = |block: StructId| {
            let of_block = unit.types[block]
                .block
                .as_ref()
                .is_some_and(|it| it.has(Flags::READ_ONLY));
            (
                StorageBuffer,
                if of_block || qualifiers.has(Flags::READ_ONLY) {
                    b't'
                } else {
                    b'u'
                },
            )
        };
        let (class, letter) = match unit.types.get(unit.types.innermost(ty)) {
            Type::Sampler { .. } => (Sampler, b's'),
            Type::Image(image) if image.dim == Dim::DimSubpassData => (Texture, b't'),
            Type::Image(image) => match image.usage {
                ImageUse::Texture => (Texture, b't'),
                ImageUse::Combined => (CombinedSampler, b't'),
                ImageUse::Storage => (Image, b'u'),
            },
            Type::Buffer(buffer) if buffer.storage => storage_buffer(buffer.block),
            Type::Struct(block) if qualifiers.storage == Storage::Buffer => storage_buffer(block),
            Type::Buffer(_) | Type::Struct(_) => (UniformBuffer, b'b'),
            Type::Opaque(Opaque::AccelerationStructure) => (AccelerationStructure, b't'),
            tensor @ Type::Parametric(_) if unit.types.is_resource(tensor) => (Image, b'u'),
            _ => return None,
        };

        let dimensions = std::iter::successors(unit.types.as_array(ty), |&(element, _)| {
            unit.types.as_array(element)
        });
        let width = dimensions
            .filter(|_| flat)
            .fold(1_u32, |width, (_, length)| match length {
                Length::Known(extent) => width.saturating_mul(extent.value),
                _ => width,
            });
        Some(Self {
            variable,
            class,
            letter,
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
            declared: declared_counters[&variable],
            ..resource
        }));
    }
    resources
}
