//! GL_EXT_vulkan_glsl_relaxed: OpenGL's loose uniforms and atomic counters, gathered into blocks.

use crate::{
    glsl::{Binding, Checker, expr::cooperative, qualifiers::DeclSpec},
    options::{AtomicCounterBlocks, BlockStorage, DefaultUniformBlock},
    source::{Span, Symbol},
    syntax::ast::Name,
    tree::{
        Flags, LayoutKey, Member, Packing, Precision, Qualifiers, Storage, Struct, StructId,
        TypeId, VariableId,
    },
};

/// The blocks so far, each with the binding of the counters in it, or none for the uniforms'.
#[derive(Default)]
pub struct Gathered(Vec<(Option<u32>, StructId, VariableId)>);

impl Checker<'_, '_> {
    /// Gives whether the variable has become a block's member.
    pub fn gather_loose_uniform(&mut self, name: Name, ty: TypeId, specified: &DeclSpec) -> bool {
        if !self.sema.features.is_relaxed || specified.qualifiers.storage != Storage::Uniform {
            return false;
        }
        let has_no_layout = self.sema.holds(ty, |ty| {
            ty.is_ray_state()
                || cooperative::is_cooperative(&self.sema, ty)
                || cooperative::is_tensor_addressing(&self.sema, ty)
        });
        let types = &mut self.sema.b.unit.types;
        let is_counter = types.get(types.innermost(ty)).is_counter();
        if has_no_layout || !is_counter && types.contains_resource(ty) {
            return false;
        }
        let ty = if is_counter {
            types.with_innermost(ty, TypeId::UINT)
        } else {
            ty
        };
        let binding = is_counter.then(|| specified.qualifiers.get(LayoutKey::Binding).unwrap_or(0));
        self.sema.require_sized(ty, name.span);
        let (block, index) = self.gather(name, ty, binding, specified.qualifiers.precision);
        self.declare(name, Binding::Member(block, index));
        true
    }

    /// Adds a member to the block of the counters at a binding, or else to that of the uniforms.
    pub(super) fn gather(
        &mut self,
        name: Name,
        ty: TypeId,
        binding: Option<u32>,
        precision: Precision,
    ) -> (VariableId, u32) {
        let (block, variable) = self.gathering_block(binding);
        let mut qualifiers = Qualifiers::new(self.sema.b.unit[variable].qualifiers.storage);
        qualifiers.precision = precision;
        qualifiers
            .flags
            .set(Flags::COHERENT | Flags::VOLATILE, binding.is_some());
        let members = &mut self.sema.b.unit.types[block].members;
        members.push(Member {
            name: name.symbol,
            ty,
            qualifiers,
            span: name.span,
        });
        (variable, members.len() as u32 - 1)
    }

    /// Gives a block the storage that the options choose for its name.
    pub(super) fn override_storage(&self, name: Symbol, block: &mut Qualifiers) {
        let mut choices = self.sema.options.glsl.block_storage.iter();
        let Some((_, choice)) = choices.rfind(|(of, _)| of == self.sema.b.name(name)) else {
            return;
        };
        let is_memory = matches!(
            block.storage,
            Storage::Uniform | Storage::Buffer | Storage::PushConstant
        );
        if !is_memory || !self.sema.features.is_relaxed {
            return;
        }
        block.storage = match choice {
            BlockStorage::Uniform => Storage::Uniform,
            BlockStorage::Buffer => Storage::Buffer,
            BlockStorage::PushConstant => Storage::PushConstant,
        };
        match choice {
            BlockStorage::Uniform if block.packing == Some(Packing::Std430) => {
                block.packing = Some(Packing::Std140)
            }
            BlockStorage::PushConstant => {
                block.unset(LayoutKey::Set);
                block.unset(LayoutKey::Binding);
            }
            _ => {}
        }
    }

    fn gathering_block(&mut self, binding: Option<u32>) -> (StructId, VariableId) {
        if let Some(&(_, block, variable)) = self.gathered.0.iter().find(|known| known.0 == binding)
        {
            return (block, variable);
        }
        let options = &self.sema.options.glsl;
        let (name, set, binding_number) = match binding {
            None => {
                let DefaultUniformBlock { name, place } = &options.default_uniform_block;
                let name = name.as_deref().unwrap_or("gl_DefaultUniformBlock");
                (
                    name.to_owned(),
                    place.map(|it| it.set),
                    place.map(|it| it.binding),
                )
            }
            Some(binding) => {
                let AtomicCounterBlocks { name, set } = &options.atomic_counter_blocks;
                let name = name.as_deref().unwrap_or("gl_AtomicCounterBlock");
                (format!("{name}_{binding}"), *set, Some(binding))
            }
        };
        let mut qualifiers = Qualifiers::new(if binding.is_some() {
            Storage::Buffer
        } else {
            Storage::Uniform
        });
        qualifiers.packing = binding.map(|_| Packing::Std430);
        self.defaults.complete_block(&mut qualifiers);
        for (key, value) in [
            (LayoutKey::Set, set),
            (
                LayoutKey::Binding,
                binding_number
                    .filter(|_| binding.is_none() || !self.sema.options.bindings.auto_bind),
            ),
        ] {
            value
                .into_iter()
                .for_each(|value| qualifiers.set(key, value));
        }
        let name = self.sema.b.session.names.intern(&name);
        // It comes last, since a gathered block keeps its packing whatever backs it.
        self.override_storage(name, &mut qualifiers);
        let (block, ty) = self.sema.b.unit.types.add_struct(Struct {
            name,
            members: Vec::new(),
            block: Some(qualifiers.clone()),
            span: Span::NONE,
        });
        let variable = self.declare_block(ty, qualifiers, None, Span::NONE);
        self.gathered.0.push((binding, block, variable));
        (block, variable)
    }
}
