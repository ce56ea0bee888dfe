//! Declares interface blocks.

use crate::{
    builtins::Extension,
    glsl::{
        Binding, Checker, Feature, Sema, declare::heaps, declare::members, declare::variables,
        qualifiers::interface, qualifiers::modes, reject,
    },
    source::Span,
    syntax::ast::{Declaration, DeclarationId, Declarator, Name},
    tree::{
        Flags, Packing, Qualifiers, Storage, Struct, StructId, Type, TypeId, VariableId,
        index::{Entity, Role},
    },
};

impl Checker<'_, '_> {
    pub fn block(
        &mut self,
        declaration: &Declaration,
        name: Name,
        declarations: &[DeclarationId],
        instance: Option<Declarator>,
    ) {
        let (mut specified, span) = (self.decl_spec(declaration.qualifiers), name.span);
        self.resolve_storage(&mut specified, span);
        self.override_storage(name.symbol, &mut specified.qualifiers);
        modes::refuse_settings(&mut self.sema, &specified);
        let reference = specified
            .qualifiers
            .has(Flags::REFERENCE)
            .then(|| self.reference_type(name, &specified.qualifiers));
        let members = self.members(declarations);
        if !check_block_kind(&mut self.sema, &specified.qualifiers, span) {
            let names = members
                .iter()
                .map(|(member, _)| member.name)
                .filter(|_| instance.is_none());
            for name in names.chain(instance.map(|it| it.name.symbol)) {
                self.scopes.bind(name, Binding::Unknown);
            }
            return;
        }
        let mut block = specified.qualifiers.clone();
        self.defaults.complete_block(&mut block);
        if self.sema.b.name(name.symbol).starts_with("gl_") {
            return self.redeclare_block(name, block, members, instance);
        }
        let mut members = members::block_members_of(&mut self.sema, members, &block);
        let outer = usize::from(self.sema.is_arrayed(&specified.qualifiers));
        let is_array = instance.is_some_and(|it| self.ast[it.dimensions].len() > outer);
        members::locate_members(&mut self.sema, &mut block, &mut members, is_array, span);
        members::capture_members(&mut self.sema, &mut block, &mut members);
        let definition = Struct {
            name: name.symbol,
            members,
            block: Some(block.clone()),
            span,
        };
        let id = match reference {
            Some(id) => {
                self.sema.b.unit.types[id] = definition;
                id
            }
            None => self.sema.b.unit.types.structs.push(definition),
        };
        members::check_offsets(&mut self.sema, id);
        members::check_reference_alignment(&mut self.sema, id);
        if block.has(Flags::BUFFER_TYPE) {
            return self.declare_buffer_type(name, id, &block, instance);
        }
        let ty = self.sema.b.unit.types.intern(Type::Struct(id));
        let ty = instance.map_or(ty, |instance| self.dimensioned(ty, instance.dimensions));
        variables::check_unsized(&mut self.sema, ty, &block, span);
        interface::check_object(&mut self.sema, ty, &specified, span);
        if reference.is_none() || instance.is_some() {
            self.name_block(name, block.storage, reference.is_some());
            // A block that references point to cannot be a `BufferBlock` too.
            self.sema.b.unit.storage_buffer_class |= reference.is_some();
            let variable =
                self.declare_block(ty, block, instance.map(|instance| instance.name), span);
            if self.sema.b.is_indexing() {
                (self.sema.b).note(name, Role::Unlisted, Entity::Variable(variable), span);
            }
            heaps::resolve_heap(&mut self.sema, variable, specified.heap_offset);
        }
    }

    /// The block that a `buffer_reference` of this name points to, which may still have no members.
    pub fn reference_type(&mut self, name: Name, qualifiers: &Qualifiers) -> StructId {
        if let Some(Binding::Type(ty)) = self.scopes.get(name.symbol)
            && let Type::Reference(id) = self.types().get(ty)
            && self.sema.b.unit.types[id].members.is_empty()
        {
            return id;
        }
        let mut block = qualifiers.clone();
        self.defaults.complete_block(&mut block);
        let id = self.sema.b.unit.types.structs.push(Struct {
            name: name.symbol,
            members: Vec::new(),
            block: Some(block),
            span: name.span,
        });
        let ty = self.sema.b.unit.types.intern(Type::Reference(id));
        self.declare(name, Binding::Type(ty));
        id
    }

    fn name_block(&mut self, name: Name, storage: Storage, is_type: bool) {
        variables::check_name(&mut self.sema, name);
        let storages = self.defaults.names.entry(name.symbol).or_default();
        let is_new = !storages.contains(&storage);
        storages.push(storage);
        let is_single = matches!(storage, Storage::PushConstant | Storage::ShaderRecord);
        let is_second = is_single
            && self
                .sema
                .b
                .unit
                .globals
                .iter()
                .any(|&global| self.sema.b.unit[global].qualifiers.storage == storage)
            && !self.sema.features.enables(Extension::NV_push_constant_bank);
        reject! { self.sema, name.span;
            !is_new => "there is a block of this name already";
            !is_type && self.scopes.get(name.symbol).is_some()
                => "a block cannot have the name of anything else";
            is_second => "a shader can have only one block with this storage";
        };
    }

    pub fn declare_block(
        &mut self,
        ty: TypeId,
        qualifiers: Qualifiers,
        instance: Option<Name>,
        span: Span,
    ) -> VariableId {
        let name = instance.unwrap_or(Name {
            symbol: self.sema.b.session.names.empty(),
            span,
        });
        let variable = self
            .sema
            .b
            .add_variable(name.symbol, ty, qualifiers, name.span);
        match (instance, self.types().get(ty)) {
            (Some(name), _) => {
                variables::check_name(&mut self.sema, name);
                self.declare(name, Binding::Variable(variable));
            }
            (None, Type::Struct(id)) => {
                for index in 0..self.sema.b.unit.types[id].members.len() {
                    let member = &self.sema.b.unit.types[id].members[index];
                    self.declare(
                        Name {
                            symbol: member.name,
                            span: if self.scopes.get_here(member.name).is_some() {
                                span
                            } else {
                                member.span
                            },
                        },
                        Binding::Member(variable, index as u32),
                    );
                }
            }
            _ => {}
        }
        self.add_global(variable);
        variable
    }
}

fn check_block_kind(sema: &mut Sema, block: &Qualifiers, span: Span) -> bool {
    match block.storage {
        Storage::Uniform if block.packing == Some(Packing::Std430) => {
            _ = sema.require(Feature::Std430Uniforms, span)
        }
        Storage::Uniform => _ = sema.require(Feature::UniformBlocks, span),
        Storage::Input | Storage::Output => _ = sema.require(Feature::StageBlocks, span),
        Storage::Workgroup => {
            sema.require(Feature::SharedBlocks, span);
            reject! { sema, span;
                sema.features.target.is_some_and(|target| !target.has_spirv(4))
                    => "a shared block needs SPIR-V 1.4";
            };
        }
        _ => {}
    }
    let misplaced = Flags::INTERPOLATION | Flags::CENTROID | Flags::SAMPLE | Flags::INVARIANT;
    reject! { sema, span;
        block.has(misplaced) => "this qualifier goes on a block's members";
        block.precision != Default::default() => "a block has no precision";
    };
    reject! { sema, span;
        matches!(block.storage, Storage::Local | Storage::Private | Storage::Constant)
            || block.storage == Storage::TaskPayload
            => "a block must be global, and `uniform`, `buffer`, `in` or `out`";
    }
}
