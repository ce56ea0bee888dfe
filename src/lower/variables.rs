//! Variables, and their storage classes.

use super::{Ids, Lowering, Operands, body::is_relaxed, marks};
use crate::{
    codes::{BuiltIn, Decoration, Op, StorageClass},
    ir::{self, Id},
    options::{Optimisation, Stages},
    tree::{
        Flags, LayoutKey, Opaque, Qualifiers, Storage, Type, TypeId, Variable, VariableId,
        layout::Layout,
    },
};

/// What stands for a variable of the tree.
#[derive(Clone, Copy)]
pub enum Definition {
    Pointer(Id),
    /// A constant, or a parameter that is only read.
    Value(Id),
}

impl Definition {
    pub fn id(self) -> Id {
        let (Self::Pointer(id) | Self::Value(id)) = self;
        id
    }
}

impl Lowering<'_> {
    /// Lists what is written even if unused, but for the outputs.
    pub(super) fn declare_globals(&mut self) {
        let (unit, options) = (self.unit, self.options);
        // In order, so that a long chain of them is never followed by recursion.
        for (id, variable) in unit.variables.iter() {
            if variable.qualifiers.has(Flags::SPECIALISED) {
                self.definition(id);
            }
        }
        // An engine's headers declare far more resources than one shader uses.
        let drops_resources =
            options.optimisation != Optimisation::None && !options.preserve_bindings;
        for &global in &unit.globals {
            let is_listed = match unit[global].qualifiers.storage {
                Storage::Constant | Storage::Private | Storage::Output => false,
                _ => !drops_resources || !self.storage_class(&unit[global]).holds_descriptors(),
            };
            if is_listed {
                let id = self.definition(global).id();
                self.module.globals.push(id);
            }
        }
    }

    /// Lists the outputs in the order in which the code has named them, as glslang does. A driver
    /// may write them in the order of this list.
    pub(super) fn declare_outputs(&mut self) {
        let unit = self.unit;
        let outputs = unit.globals.iter().copied();
        let outputs = outputs.filter(|&it| unit[it].qualifiers.storage == Storage::Output);
        let mut outputs: Ids = outputs.map(|it| self.definition(it).id()).collect();
        outputs.sort_unstable();
        self.module.globals.extend(outputs);
    }

    /// A variable is made where it is first named.
    pub(super) fn definition(&mut self, id: VariableId) -> Definition {
        self.variables[id.index()].unwrap_or_else(|| self.define(id))
    }

    #[inline(never)]
    fn define(&mut self, id: VariableId) -> Definition {
        let variable = &self.unit[id];
        let definition = match (variable.qualifiers.storage, variable.value) {
            _ if variable.qualifiers.has(Flags::SPECIALISED) => {
                Definition::Value(self.specialisation_constant(id))
            }
            (Storage::Constant, Some(value)) => Definition::Value(self.value(value)),
            (heap, _) if heap.is_heap() => Definition::Pointer(self.heap_variable(heap)),
            _ => Definition::Pointer(self.make_variable(variable)),
        };
        self.variables[id.index()] = Some(definition);
        definition
    }

    pub(super) fn storage_class(&self, variable: &Variable) -> StorageClass {
        match (
            variable.qualifiers.storage,
            self.unit.types.get(self.unit.types.innermost(variable.ty)),
        ) {
            // These cannot be copied, so locals, globals and parameters must have one class.
            (_, ty) if ty.is_ray_state() => StorageClass::Private,
            (Storage::Private, _) => StorageClass::Private,
            (Storage::Uniform | Storage::Buffer, Type::Buffer(buffer)) => {
                self.class_of_buffer(buffer)
            }
            (Storage::Uniform, Type::Struct(id)) if self.unit.types[id].block.is_some() => {
                StorageClass::Uniform
            }
            (Storage::Uniform, Type::Opaque(Opaque::AtomicCounter)) => StorageClass::AtomicCounter,
            (Storage::Uniform, _) => StorageClass::UniformConstant,
            (Storage::Buffer, _) => self.buffer_class(),
            (Storage::Input, _) => StorageClass::Input,
            (Storage::Output, _) => StorageClass::Output,
            (Storage::PushConstant, _) => StorageClass::PushConstant,
            (Storage::Workgroup, _) => StorageClass::Workgroup,
            (Storage::TaskPayload, _) => StorageClass::TaskPayloadWorkgroupEXT,
            (Storage::ShaderRecord, _) => StorageClass::ShaderRecordBufferKHR,
            (Storage::RayPayload, _) => StorageClass::RayPayloadKHR,
            (Storage::IncomingRayPayload, _) => StorageClass::IncomingRayPayloadKHR,
            (Storage::HitAttribute, _) => StorageClass::HitAttributeKHR,
            (Storage::CallableData, _) => StorageClass::CallableDataKHR,
            (Storage::IncomingCallableData, _) => StorageClass::IncomingCallableDataKHR,
            (Storage::Class(class), _) => class,
            _ => StorageClass::Function,
        }
    }

    /// The layout of a variable that is a block, or an array of blocks.
    pub(super) fn variable_layout(&self, variable: &Variable) -> Option<Layout> {
        match self.unit.types.get(self.unit.types.innermost(variable.ty)) {
            _ if variable.qualifiers.storage == Storage::Class(StorageClass::NodePayloadAMDX) => {
                Some(Layout {
                    packing: variable.qualifiers.packing?,
                    order: variable.qualifiers.matrix_order?,
                })
            }
            Type::Struct(block) if is_external(variable.qualifiers.storage) => {
                self.block_layout(block)
            }
            _ => None,
        }
    }

    /// Whether the variable is the descriptors themselves of what are handles to the source.
    pub(super) fn is_buffer_descriptor(&self, variable: &Variable) -> bool {
        is_external(variable.qualifiers.storage)
            && !variable.qualifiers.storage.is_heap()
            && matches!(
                self.unit.types.get(self.unit.types.innermost(variable.ty)),
                Type::Buffer(_)
            )
    }

    /// Buffers as their blocks.
    pub(super) fn descriptor_type(&mut self, ty: TypeId) -> Id {
        match self.unit.types.get(ty) {
            Type::Buffer(buffer) => self.block_type(buffer.block),
            Type::Array(element, length) => {
                let element = self.descriptor_type(element);
                self.array_type(element, length, None)
            }
            _ => self.ty(ty),
        }
    }

    pub(super) fn make_variable(&mut self, variable: &Variable) -> Id {
        let (class, qualifiers) = (self.storage_class(variable), &variable.qualifiers);
        let span = std::mem::replace(&mut self.body.span, variable.span);
        let ty = match self.is_buffer_descriptor(variable) {
            true => self.descriptor_type(variable.ty),
            false => self.stored_type(variable.ty, self.variable_layout(variable)),
        };
        let id = if class == StorageClass::Function {
            self.local(ty)
        } else {
            self.global(variable, class, ty)
        };
        self.body.span = span;
        if variable.name != self.session.names.empty() || class != StorageClass::Function {
            self.name(id, None, variable.name);
        }
        let innermost = self.unit.types.innermost(variable.ty);
        let scalar_like = self
            .unit
            .types
            .as_image(innermost)
            .map_or(innermost, |image| image.texel);
        self.module[id].flags.set(
            ir::Flags::RELAXED_PRECISION,
            is_relaxed(scalar_like, qualifiers.precision),
        );
        if class.holds_descriptors() && qualifiers.has(marks::COHERENT) {
            self.module[id].flags |= ir::Flags::COHERENT;
        }
        let is_immutable = self.is_immutable_buffer(variable);
        self.module[id]
            .flags
            .set(ir::Flags::IMMUTABLE, is_immutable);
        if self.unit.types.is_reference(innermost) {
            let aliasing = if qualifiers.has(Flags::RESTRICT) {
                Decoration::RestrictPointer
            } else {
                Decoration::AliasedPointer
            };
            self.module.decorate(id, None, aliasing, &[]);
        }
        // A block's members each say that they are per primitive or per patch, but for those of a
        // built-in one.
        let is_own_block = self
            .unit
            .types
            .as_struct(innermost)
            .is_some_and(|it| it.block.is_some())
            && !qualifiers.inferred.is_predeclared;
        if is_own_block && qualifiers.has(Flags::PER_PRIMITIVE | Flags::PATCH) {
            let mut plain = qualifiers.clone();
            plain.flags -= Flags::PER_PRIMITIVE | Flags::PATCH;
            self.decorate(id, None, &plain, qualifiers.storage);
        } else {
            self.decorate(id, None, qualifiers, qualifiers.storage);
        }
        id
    }

    /// Direct3D never lets a read-only view alias a written one. GLSL does, unless it says `restrict`.
    fn is_immutable_buffer(&self, variable: &Variable) -> bool {
        let (types, qualifiers) = (&self.unit.types, &variable.qualifiers);
        match types.get(types.innermost(variable.ty)) {
            Type::Buffer(buffer) => {
                self.is_buffer_descriptor(variable)
                    && types[buffer.block]
                        .block
                        .as_ref()
                        .is_some_and(|block| block.has(Flags::READ_ONLY))
            }
            _ => {
                qualifiers.storage == Storage::Buffer
                    && qualifiers
                        .flags
                        .contains(Flags::READ_ONLY | Flags::RESTRICT)
            }
        }
    }

    fn global(&mut self, variable: &Variable, class: StorageClass, ty: Id) -> Id {
        let qualifiers = &variable.qualifiers;
        let initial = match variable.value {
            _ if qualifiers.has(Flags::ZEROED) => {
                Some(self.module.intern(Op::ConstantNull, Some(ty), &[]))
            }
            value => value.map(|value| self.value(value)),
        };
        let operands: Operands = [class.0.into()]
            .into_iter()
            .chain(initial.map(Into::into))
            .collect();
        let pointer = self.module.pointer_type(class, ty);
        let id = self
            .module
            .add(Op::Variable, Some(pointer), &operands, variable.span);
        let is_uniform = matches!(
            class,
            StorageClass::UniformConstant
                | StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::TileAttachmentQCOM
                | StorageClass::AtomicCounter
        );
        let is_descriptor = is_uniform
            && (class != StorageClass::UniformConstant
                || self.unit.types.contains_resource(variable.ty));
        let implied = [
            (LayoutKey::Set, Decoration::DescriptorSet, is_uniform),
            (LayoutKey::Binding, Decoration::Binding, is_descriptor),
        ];
        for (_, decoration, _) in implied
            .into_iter()
            .filter(|&(key, _, applies)| applies && qualifiers.get(key).is_none())
        {
            self.module.decorate(id, None, decoration, &[0.into()]);
        }
        if let Some(offset) = qualifiers
            .get(LayoutKey::Offset)
            .filter(|_| class == StorageClass::AtomicCounter)
        {
            self.module
                .decorate(id, None, Decoration::Offset, &[offset.into()]);
        }
        // Shared blocks overlap each other.
        if class == StorageClass::Workgroup && self.variable_layout(variable).is_some() {
            self.module.decorate(id, None, Decoration::Aliased, &[]);
        }
        if self.is_volatile_builtin(qualifiers) && !self.module.vulkan_memory_model {
            self.module.decorate(id, None, Decoration::Volatile, &[]);
        }
        id
    }

    pub(super) fn is_volatile_builtin(&self, qualifiers: &Qualifiers) -> bool {
        match qualifiers.builtin {
            None => false,
            Some(BuiltIn::HelperInvocation) => self.module.target.has_spirv(6),
            Some(builtin) => {
                // A ray stage may go on in another invocation.
                builtin.can_change(true)
                    && builtin != BuiltIn::HitTNV
                    && self
                        .unit
                        .entry_points
                        .iter()
                        .any(|entry| Stages::RAY.contains(entry.stage))
            }
        }
    }
}

/// Whether anything but the invocation itself sees the variable.
pub(super) fn is_external(storage: Storage) -> bool {
    !matches!(
        storage,
        Storage::Local | Storage::Private | Storage::Constant
    ) && !storage.is_parameter()
}
