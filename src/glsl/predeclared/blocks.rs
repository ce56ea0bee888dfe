//! `gl_PerVertex` and its kin, as the language declares them and as a source may again.

use crate::{
    builtins::{Extension, NeedsId},
    codes::BuiltIn,
    glsl::{
        Binding, Checker, Sema,
        declare::initialisers,
        declare::members,
        predeclared,
        predeclared::redeclare,
        predeclared::{Kind, VARIABLES},
        qualifiers::DeclSpec,
        reject,
    },
    options::Stage,
    source::{Span, Symbol},
    syntax::ast::{Declarator, Name},
    tree::{Flags, LayoutKey, Length, Member, Qualifiers, Storage, Struct, TypeId, VariableId},
};

/// The kind of the members of a block, and its storage.
pub fn members_of(block: Kind) -> (Kind, Storage) {
    match block {
        Kind::VerticesIn => (Kind::VertexIn, Storage::Input),
        Kind::PrimitivesOut => (Kind::PrimitiveOut, Storage::Output),
        _ => (Kind::VertexOut, Storage::Output),
    }
}

impl Checker<'_, '_> {
    /// The members that this version gives a built-in block, with those that an extension could
    /// add.
    pub fn block_members(&mut self, kind: Kind, storage: Storage) -> Vec<Member> {
        let features = &self.sema.features;
        let is_offered = |needs: NeedsId| {
            features.could_meet(needs.get())
                && needs.get().extensions.iter().any(|extension| {
                    features.predefined(extension.name()).is_some()
                        && extension != Extension::EXT_clip_cull_distance
                })
                && features.is_from(450, 0)
        };
        let all = VARIABLES.rows.iter().enumerate();
        let mut rows: Vec<_> = all
            .filter(|(_, row)| row.1.kind == kind && (features.meets(row.0) || is_offered(row.0)))
            .map(|(index, row)| (VARIABLES.name_of_row(index), row))
            .collect();
        rows.sort_by_key(|(_, row)| row.1.order);
        rows.into_iter()
            .map(|(name, (needs, row))| {
                let mut qualifiers = self.predeclared_qualifiers(row, storage);
                qualifiers.inferred.is_omitted = !self.sema.features.meets(*needs);
                qualifiers
                    .flags
                    .set(Flags::PER_PRIMITIVE, kind == Kind::PrimitiveOut);
                let mut ty = self.predeclared_type(row);
                if qualifiers.has(Flags::PER_VIEW) {
                    // The row's own dimension is the views', unless each view has an array.
                    let has_arrays = matches!(
                        row.builtin,
                        Some(
                            BuiltIn::ClipDistancePerViewNV
                                | BuiltIn::CullDistancePerViewNV
                                | BuiltIn::ViewportMaskPerViewNV
                        )
                    );
                    let views = self
                        .sema
                        .b
                        .unit
                        .types
                        .array(if has_arrays { ty } else { row.ty }, Length::Implicit);
                    ty = members::sized_by_views(&mut self.sema, views);
                }
                Member {
                    name: self.sema.b.session.names.intern(name),
                    ty,
                    qualifiers,
                    span: Span::NONE,
                }
            })
            .collect()
    }

    /// The variable of a built-in block, which is an array if it has a length.
    pub fn add_builtin_block(
        &mut self,
        kind: Kind,
        instance: Symbol,
        members: Vec<Member>,
        length: Option<Length>,
    ) -> VariableId {
        let (member_kind, storage) = members_of(kind);
        let mut qualifiers = Qualifiers::new(storage);
        qualifiers.inferred.is_predeclared = true;
        qualifiers
            .flags
            .set(Flags::PER_PRIMITIVE, member_kind == Kind::PrimitiveOut);
        if storage == Storage::Output {
            self.defaults.start_output(&mut qualifiers);
            qualifiers.flags -= Flags::INVARIANT;
        }
        let name = builtin_block_name(&mut self.sema, kind);
        let names: Vec<_> = members.iter().map(|member| member.name).collect();
        let (_, block) = self.sema.b.unit.types.add_struct(Struct {
            name,
            members,
            block: Some(qualifiers.clone()),
            span: Span::NONE,
        });
        let ty = length.map_or(block, |length| self.sema.b.unit.types.array(block, length));
        let variable = self
            .sema
            .b
            .add_variable(instance, ty, qualifiers, Span::NONE);
        if length.is_none() {
            names.into_iter().zip(0..).for_each(|(name, index)| {
                self.bind_predeclared(name, Binding::Member(variable, index))
            });
        }
        self.add_global(variable);
        variable
    }

    /// `out gl_PerVertex { … };` keeps the members that it lists.
    pub fn redeclare_block(
        &mut self,
        name: Name,
        mut block: Qualifiers,
        stated: Vec<(Member, DeclSpec)>,
        instance: Option<Declarator>,
    ) {
        let span = name.span;
        let is_of_fragment =
            self.sema.stage == Stage::Fragment && self.sema.b.name(name.symbol) == "gl_PerFragment";
        if is_of_fragment && instance.is_none() {
            return;
        }
        let Some(kind) = redeclared_kind(&mut self.sema, name, block.storage, instance) else {
            self.sema.b.error(
                span,
                "there is no built-in block of this name, storage and instance name",
            );
            return;
        };
        let symbol = instance.map_or(self.sema.b.session.names.empty(), |instance| {
            instance.name.symbol
        });
        let is_made = self.sema.b.unit.globals.iter().any(|&global| {
            self.sema.b.unit[global].name == symbol
                && self.sema.b.unit[global].qualifiers.inferred.is_predeclared
        });
        let dimensioned =
            instance.map(|instance| self.dimensioned(TypeId::INT, instance.dimensions));
        let length = dimensioned
            .and_then(|ty| self.types().as_array(ty))
            .map(|(_, length)| length);
        let is_array_due = instance.is_some() || self.sema.is_arrayed(&block);
        if !reject! { self.sema, span;
            is_made => "a built-in block cannot be declared twice, or after it is used";
            is_array_due != length.is_some()
                => "this built-in block is an array, with an instance name";
        } {
            return;
        }
        block.inferred.is_predeclared = true;
        let all = self.block_members(members_of(kind).0, block.storage);
        for (member, _) in stated
            .iter()
            .filter(|(member, _)| all.iter().all(|own| own.name != member.name))
        {
            self.sema.b.error(
                member.span,
                format!(
                    "this built-in block has no member `{}`",
                    self.sema.b.name(member.name)
                ),
            );
        }
        let (mut kept, dropped): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|own| stated.iter().any(|(member, _)| member.name == own.name));
        for own in &mut kept {
            let name = own.name;
            for (member, specified) in stated.iter().filter(|(member, _)| member.name == name) {
                redeclare_member(&mut self.sema, own, member, specified, &block);
            }
        }
        // Members are captured in the order that the source lists them.
        let order: Vec<_> = kept.iter().map(|member| member.name).collect();
        kept.sort_by_key(|member| member.span.start);
        members::capture_members(&mut self.sema, &mut block, &mut kept);
        kept.sort_by_key(|member| order.iter().position(|&name| name == member.name));
        let variable = self.add_builtin_block(kind, symbol, kept, length.map(|_| Length::Implicit));
        let own = &mut self.sema.b.unit[variable];
        (own.span, own.qualifiers.flags) = (span, own.qualifiers.flags | block.flags);
        block
            .layout()
            .iter()
            .for_each(|&(key, value)| own.qualifiers.set(key, value));
        self.allocations
            .take_feedback(&mut self.sema, TypeId::VOID, &block, span);
        match length.zip(self.types().element(self.sema.b.unit[variable].ty)) {
            Some((length, element)) => {
                self.bind_predeclared(symbol, Binding::Variable(variable));
                let ty = self.sema.b.unit.types.array(element, length);
                self.set_size(variable, ty, span);
            }
            None => dropped
                .iter()
                .for_each(|member| self.bind_predeclared(member.name, Binding::Function)),
        }
    }
}

fn redeclare_member(
    sema: &mut Sema,
    own: &mut Member,
    member: &Member,
    specified: &DeclSpec,
    block: &Qualifiers,
) {
    let stated = members::block_member(sema, member.clone(), specified, block, false);
    let sized = initialisers::sized_like(sema, own.ty, stated.ty);
    let qualifiers = &stated.qualifiers;
    let is_legal = reject! { sema, member.span;
        sized != stated.ty && !qualifiers.has(Flags::PER_VIEW)
            => "a built-in cannot be given another type";
        qualifiers.get(LayoutKey::Location).is_some() => "a built-in cannot be given this layout";
        (qualifiers.flags ^ own.qualifiers.flags).intersects(Flags::PER_VIEW | Flags::PATCH)
            => "a built-in cannot be given other qualifiers";
    };
    if is_legal {
        redeclare::check_builtin_size(sema, own.qualifiers.builtin, stated.ty, member.span);
        (own.ty, own.span) = (stated.ty, member.span);
        own.qualifiers.flags |= qualifiers.flags;
        qualifiers
            .layout()
            .iter()
            .for_each(|&(key, value)| own.qualifiers.set(key, value));
    }
}

pub fn builtin_block_name(sema: &mut Sema, kind: Kind) -> Symbol {
    let vendor = if sema.features.enables(Extension::NV_mesh_shader) {
        "NV"
    } else {
        "EXT"
    };
    let name = match kind {
        Kind::PrimitivesOut => format!("gl_MeshPerPrimitive{vendor}"),
        _ if sema.stage == Stage::Mesh => format!("gl_MeshPerVertex{vendor}"),
        _ => "gl_PerVertex".to_owned(),
    };
    sema.b.session.names.intern(&name)
}

/// The built-in block that has this name, storage and instance name.
fn redeclared_kind(
    sema: &mut Sema,
    name: Name,
    storage: Storage,
    instance: Option<Declarator>,
) -> Option<Kind> {
    let row = |symbol| predeclared::predeclared_row(sema, symbol);
    let kind = match instance {
        Some(instance) => row(instance.name.symbol)
            .filter(|row| sema.features.meets(row.0))
            .map(|row| row.1.kind)
            .filter(|kind| {
                matches!(
                    kind,
                    Kind::VerticesIn | Kind::VerticesOut | Kind::PrimitivesOut
                )
            })?,
        None => {
            let position = sema.b.session.names.find("gl_Position").and_then(row);
            position.map_or(Kind::VertexOut, |row| row.1.kind)
        }
    };
    (builtin_block_name(sema, kind) == name.symbol && members_of(kind).1 == storage).then_some(kind)
}
