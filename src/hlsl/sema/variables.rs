//! The variables that the source does not declare, made when they are first needed.

use super::Sema;
use crate::{
    codes::{BuiltIn, Kind},
    hlsl::types::{BufferKind, Object},
    source::{Span, Symbol},
    tree::{BindingSource, Buffer, Heap, Length, Qualifiers, Storage, Type, TypeId, VariableId},
};

#[derive(Default)]
pub struct ImplicitVariables {
    /// By whether the heap is of samplers, and the type that it is read as.
    heaps: Vec<(bool, TypeId, VariableId)>,
    pub builtins: Vec<(BuiltIn, VariableId)>,
}

impl Sema<'_> {
    /// The one variable of a built-in that functions read directly.
    pub fn builtin_variable(
        &mut self,
        builtin: BuiltIn,
        ty: TypeId,
        storage: Storage,
        span: Span,
    ) -> VariableId {
        self.b.note_side_effect(span);
        if let Some(&(_, known)) = self
            .variables
            .builtins
            .iter()
            .find(|known| known.0 == builtin)
        {
            return known;
        }
        let mut qualifiers = Qualifiers::new(storage);
        qualifiers.builtin = Some(builtin);
        let name = self.intern(
            Kind::BuiltIn
                .entry(builtin.0)
                .map_or("", |entry| entry.name()),
        );
        let variable = self.b.add_variable(name, ty, qualifiers, span);
        self.variables.builtins.push((builtin, variable));
        variable
    }

    /// The counter of a buffer that can have one. DXC binds that of an appended or consumed one
    /// even if it is not used.
    pub fn add_counter(&mut self, variable: VariableId) -> Option<VariableId> {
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
    pub(super) fn heap_variable(
        &mut self,
        is_sampler: bool,
        element: TypeId,
        span: Span,
    ) -> VariableId {
        self.b.note_side_effect(span);
        if let Some(&(.., known)) = self
            .variables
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
        self.variables.heaps.push((is_sampler, element, heap));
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
        self.variables.heaps.push((is_sampler, element, view));
        view
    }
}
