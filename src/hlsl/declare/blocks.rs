//! Uniforms that are data: `cbuffer`s, push constants, and the block that gathers the loose ones.

use super::variables::Declared;
use crate::{
    hlsl::{
        Checker,
        conventions::Naming,
        modifiers::{Attribute, Keywords, Modifiers, Places},
        names::Meaning,
        suffixes::{Register, Suffixes},
        types::Object,
    },
    options::Stage,
    source::{Lint, List, Span},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{
        BindingSource, Flags, FunctionId, LayoutKey, Length, Member, Qualifiers, RegisterClass,
        Storage, StructId, Type, TypeId, VariableId,
        index::{Entity, Role},
    },
};

/// What later declarations and entry points need to know of the globals so far.
#[derive(Default)]
pub struct Globals {
    loose: Option<VariableId>,
    push_constants: Option<Span>,
    /// The resources that are written in the order of rasterisation.
    pub ordered_views: Vec<VariableId>,
    /// The functions that name one of those.
    pub ordered_users: Vec<FunctionId>,
}

impl Checker<'_, '_> {
    pub(super) fn declare_block(
        &mut self,
        declaration: &ast::Declaration,
        name: Name,
        members: List<ast::DeclarationId>,
        semantics: List<ast::Attribute>,
    ) {
        let (ast, modifiers) = (self.ast, self.modifiers(declaration, Places::GLOBAL));
        let modifiers = self.with_trailing_layout(modifiers, semantics);
        let (qualifiers, kind) = match self.special_storage(modifiers, name) {
            Some((storage, kind)) => (self.sema.block_qualifiers(storage), kind),
            None if modifiers.has(Keywords::TEXTURE_BUFFER) => {
                (self.sema.texture_buffer_qualifiers(), "")
            }
            None => (self.sema.block_qualifiers(Storage::Uniform), ""),
        };
        let block = self.add_nameless_block(kind, name, qualifiers);
        if self.sema.b.is_indexing() {
            (self.sema.b).note(name, Role::Unlisted, Entity::Variable(block), name.span);
        }
        let register = self.suffixes(semantics).register;

        let class = match modifiers.has(Keywords::TEXTURE_BUFFER) {
            true => RegisterClass::ShaderResource,
            false => RegisterClass::ConstantBuffer,
        };
        self.sema.restrict(|it| {
            it.name(name);
            it.register(name, register.slot, &[class]);
        });
        self.place_descriptor(block, modifiers, register);

        for &member in &ast[members] {
            match ast[member].kind {
                DeclarationKind::Variables { ty, declarators } => {
                    _ = self.declare_variables(&ast[member], ty, declarators, Some(block))
                }
                _ => _ = self.declare(member),
            }
        }
        let id = self.struct_of(block);
        if members.is_empty() || !self.sema.b.unit.types[id].members.is_empty() {
            self.sema.b.unit.globals.push(block);
            self.sema.check_offsets(id);
        }
    }

    /// A block whose members are named without it. DXC gives the variable the block's name.
    fn add_nameless_block(&mut self, kind: &str, name: Name, qualifiers: Qualifiers) -> VariableId {
        let text = self.sema.b.name(name.symbol);
        let (type_name, own_name) = match (self.sema.conventions.naming, kind) {
            (Naming::Prefixed, "") => (format!("type.{text}"), name.symbol),
            (Naming::Prefixed, _) => (format!("type.{kind}.{text}"), name.symbol),
            (Naming::AfterSource, _) => (text.to_owned(), self.sema.b.session.names.empty()),
        };
        let (_, ty) = self
            .sema
            .add_block(&type_name, qualifiers.clone(), Vec::new(), name.span);
        self.sema
            .b
            .add_variable(own_name, ty, qualifiers, name.span)
    }

    fn struct_of(&self, block: VariableId) -> StructId {
        let Type::Struct(id) = self.sema.b.unit.types.get(self.sema.b.unit[block].ty) else {
            unreachable!("a block is a struct")
        };
        id
    }

    /// The storage that an attribute gives a block which is no descriptor, and DXC's name for it.
    fn special_storage(
        &mut self,
        modifiers: Modifiers,
        name: Name,
    ) -> Option<(Storage, &'static str)> {
        const KINDS: [(Attribute, Storage, &str); 3] = [
            (
                Attribute::PushConstant,
                Storage::PushConstant,
                "PushConstant",
            ),
            (
                Attribute::ShaderRecord(false),
                Storage::ShaderRecord,
                "ShaderRecordBufferKHR",
            ),
            (
                Attribute::ShaderRecord(true),
                Storage::ShaderRecord,
                "ShaderRecordBufferNV",
            ),
        ];
        let mut stated = KINDS
            .iter()
            .filter(|row| self.sema.setting(modifiers, row.0).is_some());
        let (&(_, storage, kind), other) = (stated.next()?, stated.next());
        if other.is_some() {
            self.sema.b.error(
                name.span,
                "a block is push constants or a shader record, and not both",
            );
        }
        if let Some(binding) = self
            .sema
            .setting(modifiers, Attribute::Binding)
            .filter(|_| !self.sema.conventions.ignores_misplaced_attributes)
        {
            self.sema.b.error(
                binding.name.span,
                "push constants and shader records have no binding",
            );
        }
        if storage == Storage::PushConstant
            && let Some(earlier) = self.globals.push_constants.replace(name.span)
            && self.sema.dialect.stage.is_some()
        {
            self.sema
                .b
                .error(name.span, "a shader can have one block of push constants")
                .label(earlier, "the first is here");
        }
        Some((storage, kind))
    }

    /// A global that the application supplies. `block` is the `cbuffer` that it stands in.
    pub(in crate::hlsl) fn uniform(
        &mut self,
        declared: Declared,
        suffixes: Suffixes,
        block: Option<VariableId>,
    ) -> Meaning {
        let Declared {
            name,
            ty,
            modifiers,
            ..
        } = declared;
        self.sema.b.note_side_effect(name.span);
        if let Some(value) = declared
            .value
            .filter(|_| !self.sema.conventions.ignores_idle_initialisers)
        {
            let warning = self.sema.b.session.diagnostics.warn(
                Lint::Ignored,
                self.sema.b.unit[value].span,
                "the initialiser of a uniform has no effect",
            );
            warning.help("make it `static const` if it is a constant");
        }
        if ty == TypeId::ERROR {
            return Meaning::Error;
        }
        self.check_attributes_suit(modifiers, ty);
        if let Some((storage, kind)) = self.special_storage(modifiers, name) {
            return self.special_block(declared, storage, kind);
        }
        if self.sema.b.unit.types.contains_resource(ty) {
            let is_read_only = matches!(self.sema.facts.object(self.sema.b.unit.types.innermost(ty)), Some(Object::Buffer(kind, _)) if kind.is_read_only());
            self.sema
                .restrict(|it| it.resource(name, ty, suffixes.register.slot, is_read_only));
            return self.resources(declared, suffixes.register);
        }
        self.sema
            .restrict(|it| it.uniform(name, suffixes, block.is_some()));
        let problem = match self.sema.b.unit.types.get(ty) {
            Type::Array(_, Length::Implicit) => "is a uniform array, which needs a size",
            Type::Opaque(_) => "must be `static` or a local",
            _ if !self.sema.conventions.ignores_misplaced_attributes
                && self.sema.setting(modifiers, Attribute::Binding).is_some() =>
            {
                "is a member of a block of uniforms, so it cannot have a binding of its own"
            }
            _ => return self.block_member(declared, suffixes, block),
        };
        self.sema.b.error(
            name.span,
            format!("`{}` {problem}", self.sema.b.name(name.symbol)),
        );
        Meaning::Error
    }

    fn special_block(&mut self, declared: Declared, storage: Storage, kind: &str) -> Meaning {
        let buffered = self.sema.facts.contents(declared.ty);
        let contents = buffered.unwrap_or(declared.ty);
        if self.sema.facts.record(contents).is_none()
            || self.sema.b.unit.types.contains_resource(contents)
        {
            self.sema.b.error(
                declared.name.span,
                "push constants and shader records must be a struct that holds no resource",
            );
            return Meaning::Error;
        }
        let (id, ty) = self.sema.block_of(
            contents,
            if buffered.is_some() {
                "ConstantBuffer"
            } else {
                kind
            },
            self.sema.block_qualifiers(storage),
        );
        self.sema.check_offsets(id);
        Meaning::Variable(self.add_declared(Declared { ty, ..declared }, storage))
    }

    fn block_member(
        &mut self,
        Declared {
            name,
            ty,
            modifiers,
            ..
        }: Declared,
        suffixes: Suffixes,
        block: Option<VariableId>,
    ) -> Meaning {
        let registered = suffixes
            .register
            .slot
            .filter(|slot| slot.0 == RegisterClass::Constant && block.is_none())
            .map(|slot| slot.1.saturating_mul(16));
        let block = block.unwrap_or_else(|| self.loose_block(modifiers, name.span));
        let (id, mut qualifiers) = (
            self.struct_of(block),
            self.member_qualifiers(ty, modifiers, name.span),
        );
        qualifiers.storage = self.sema.b.unit[block].qualifiers.storage;
        qualifiers.flags |= self.sema.b.unit[block].qualifiers.flags & Flags::READ_ONLY;
        if let Some(offset) = qualifiers
            .get(LayoutKey::Offset)
            .or(suffixes.offset)
            .or(registered)
        {
            qualifiers.set(LayoutKey::Offset, offset);
        }
        let symbol = self.global_name(name);
        let members = &mut self.sema.b.unit.types[id].members;
        members.push(Member {
            name: symbol,
            ty,
            qualifiers,
            span: name.span,
        });
        Meaning::BlockMember(block, members.len() as u32 - 1)
    }

    fn loose_block(&mut self, modifiers: Modifiers, span: Span) -> VariableId {
        let block = self.globals.loose.unwrap_or_else(|| {
            let name = self.sema.made_name(self.sema.conventions.loose_block, span);
            let mut qualifiers = self.sema.block_qualifiers(Storage::Uniform);
            qualifiers.inferred.has_strict_members = true;
            let block = self.add_nameless_block("", name, qualifiers);
            self.sema.b.unit[block].qualifiers.binding_source = Some(BindingSource::LooseUniforms);
            self.sema.b.unit.globals.push(block);
            *self.globals.loose.insert(block)
        });
        if let Some(setting) = self.sema.setting(modifiers, Attribute::GlobalsBinding) {
            self.place_explicitly(block, setting);
        }
        block
    }

    /// Gives a descriptor what the source says of its binding. The rest is for the linker.
    pub(super) fn place_descriptor(
        &mut self,
        variable: VariableId,
        modifiers: Modifiers,
        register: Register,
    ) {
        if !matches!(
            self.sema.b.unit[variable].qualifiers.storage,
            Storage::Uniform | Storage::Buffer
        ) {
            return;
        }
        if let Some(binding) = self.sema.setting(modifiers, Attribute::Binding) {
            self.place_explicitly(variable, binding);
        } else {
            let qualifiers = &mut self.sema.b.unit[variable].qualifiers;
            if let Some((class, number)) = register.slot {
                qualifiers.binding_source = Some(BindingSource::Register(class));
                qualifiers.set(LayoutKey::Binding, number);
            }
            register
                .space
                .into_iter()
                .for_each(|space| qualifiers.set(LayoutKey::Set, space));
        }
        if let Some(set) = self.sema.number_of(modifiers, Attribute::Set) {
            self.sema.b.unit[variable]
                .qualifiers
                .set(LayoutKey::Set, set);
        }
    }

    /// From an attribute whose arguments are a binding and perhaps a set.
    pub(super) fn place_explicitly(
        &mut self,
        variable: VariableId,
        setting: crate::hlsl::modifiers::Setting,
    ) {
        for (position, key) in [LayoutKey::Binding, LayoutKey::Set].into_iter().enumerate() {
            if let Some(number) = self.sema.number_in(setting, position) {
                self.sema.b.unit[variable].qualifiers.set(key, number);
            }
        }
    }

    /// What must wait until every global and every entry point is known.
    pub(in crate::hlsl) fn finish_globals(&mut self) {
        if let Some(block) = self.globals.loose.map(|loose| self.struct_of(loose)) {
            if self.sema.conventions.unregistered_uniforms_go_last {
                self.sema.place_unregistered(block);
            }
            self.sema.check_offsets(block);
        }

        if self
            .sema
            .b
            .unit
            .entry_points
            .iter()
            .any(|entry| entry.stage == Stage::Fragment)
        {
            for &(_, variable) in &self.sema.variables.builtins {
                let is_integer = self
                    .sema
                    .b
                    .unit
                    .types
                    .innermost(self.sema.b.unit[variable].ty)
                    .scalar()
                    .is_some_and(|scalar| scalar.is_integer());
                let qualifiers = &mut self.sema.b.unit[variable].qualifiers;
                qualifiers.flags.set(
                    Flags::FLAT,
                    is_integer && qualifiers.storage == Storage::Input,
                );
            }
        }
    }
}
