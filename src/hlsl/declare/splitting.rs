//! Global structs of resources, and flattened arrays of them.
//!
//! Vulkan has no struct of resources, so each is a variable, and the whole is a value built from
//! them.

use super::variables::Declared;
use crate::{
    hlsl::{
        Checker,
        modifiers::{Keywords, Modifiers},
        names::Found,
        suffixes::{Register, Suffixes},
    },
    source::limits::SPLIT_PARTS,
    tree::{ExprId, ExprKind, Flags, LayoutKey, TypeId, VariableId},
};

/// A global that is being split.
#[derive(Default)]
struct Splitting {
    resources: Vec<VariableId>,
    parts: usize,
}

impl Checker<'_, '_> {
    pub(super) fn must_split(&self, ty: TypeId) -> bool {
        let types = &self.sema.b.unit.types;
        types.as_struct(types.innermost(ty)).is_some()
            || self.sema.dialect.options.hlsl.flatten_resource_arrays
                && types.part_count(ty).is_some()
    }

    pub(super) fn split_global(&mut self, declared: Declared, register: Register) -> ExprId {
        let mut splitting = Splitting::default();
        let whole = self.split(declared, register, &mut splitting);
        self.bind_in_a_row(&splitting.resources);
        whole
    }

    /// The resources of one global have consecutive bindings, and an array among them has one for
    /// each element.
    fn bind_in_a_row(&mut self, resources: &[VariableId]) {
        let mut before = 0_u32;
        for &resource in resources {
            let count = self
                .sema
                .b
                .unit
                .types
                .element_count(self.sema.b.unit[resource].ty);
            let qualifiers = &mut self.sema.b.unit[resource].qualifiers;
            match qualifiers.get(LayoutKey::Binding) {
                Some(first) => qualifiers.set(LayoutKey::Binding, first.saturating_add(before)),
                None if self.sema.conventions.split_globals_bind_in_a_row => {
                    qualifiers.set(LayoutKey::BindingRun, 0)
                }
                None => {}
            }
            before = before.saturating_add(count);
        }
        if let Some(&first) = resources
            .first()
            .filter(|_| self.sema.conventions.split_globals_bind_in_a_row)
        {
            self.sema.b.unit[first]
                .qualifiers
                .set(LayoutKey::BindingRun, before);
        }
    }

    fn split(
        &mut self,
        declared: Declared,
        register: Register,
        splitting: &mut Splitting,
    ) -> ExprId {
        let Declared { name, ty, .. } = declared;
        if !self.sema.b.unit.types.contains_resource(ty) {
            let data = Declared {
                modifiers: Modifiers::default(),
                value: None,
                ..declared
            };
            let meaning = self.uniform(data, Suffixes::default(), None);
            return self.value_of(Found::plain(meaning, name));
        }
        if !self.must_split(ty) {
            let variable = self.resource(declared, register);
            splitting.resources.push(variable);
            return self.sema.b.leaf(
                ExprKind::Variable(variable),
                self.sema.b.unit[variable].ty,
                name.span,
            );
        }
        let count = self
            .sema
            .b
            .unit
            .types
            .part_count(ty)
            .map_or(usize::MAX, |count| count as usize);
        splitting.parts = splitting.parts.saturating_add(count);
        if splitting.parts > SPLIT_PARTS {
            return self.sema.b.fail(
                name.span,
                format!(
                    "a global can be split into {SPLIT_PARTS} resources, and its arrays need sizes"
                ),
            );
        }
        let mut parts = Vec::with_capacity(count);
        for index in 0..count {
            let text = self
                .sema
                .b
                .part_name(self.sema.b.name(name.symbol), ty, index as u32);
            let mut part = Declared {
                name: self.sema.made_name(&text, name.span),
                ty: self.sema.b.unit.types.part(ty, index as u32),
                ..declared
            };
            let member = self
                .sema
                .b
                .unit
                .types
                .as_struct(ty)
                .map(|it| &it.members[index]);
            if member.is_some_and(|member| member.qualifiers.has(Flags::COHERENT)) {
                part.modifiers.keywords |= Keywords::COHERENT;
            }
            match self.split(part, register, splitting) {
                failed if self.sema.b.is_error(failed) => return failed,
                part => parts.push(part),
            }
        }
        self.sema.b.construct(ty, &parts, name.span)
    }
}
