//! Declarations that change a variable that exists: a built-in, or any by `invariant x;`.

use crate::{
    builtins::Extension,
    codes::BuiltIn,
    glsl::{
        Binding, Checker, Feature, Sema, declare::initialisers, predeclared, predeclared::Kind,
        qualifiers::DeclSpec, reject,
    },
    options::Limit,
    source::Span,
    syntax::ast::{Declaration, Declarator, Name},
    tree::{Flags, LayoutKey, Qualifiers, Storage, Type, TypeId, VariableId},
};

/// The limit on the size of each built-in array that has one.
const SIZE_LIMITS: [(BuiltIn, Limit); 4] = [
    (BuiltIn::ClipDistance, Limit::MaxClipDistances),
    (BuiltIn::CullDistance, Limit::MaxCullDistances),
    (BuiltIn::ClipDistancePerViewNV, Limit::MaxClipDistances),
    (BuiltIn::CullDistancePerViewNV, Limit::MaxCullDistances),
];

impl Checker<'_, '_> {
    /// Qualifiers without a type: for the names given, or for all that follows.
    pub fn requalify(&mut self, declaration: &Declaration, names: &[Declarator]) {
        let (specified, span) = (self.decl_spec(declaration.qualifiers), declaration.span);
        let stated = &specified.qualifiers;
        self.sema.b.note_side_effect(span);
        match names {
            [] => {
                if reject! { self.sema, span;
                    !self.scopes.is_global() => "this is not allowed in a function";
                } {
                    self.set_defaults(&specified, span);
                }
            }
            [only] if stated.has(Flags::REFERENCE) => _ = self.reference_type(only.name, stated),
            _ => names
                .iter()
                .for_each(|declarator| self.add_qualifiers(declarator.name, &specified)),
        }
    }

    fn add_qualifiers(&mut self, name: Name, specified: &DeclSpec) {
        let stated = &specified.qualifiers;
        let binding = self.lookup(name);
        let (is_global, allows_inputs) = (
            self.scopes.is_global(),
            !self.sema.features.is_from(420, 300)
                && self.sema.stage != crate::options::Stage::Vertex,
        );
        let Some(own) = qualifiers_mut(&mut self.sema, binding).map(|own| own.clone()) else {
            reject! { self.sema, name.span;
                !matches!(binding, Binding::Unknown)
                    => "only a variable can be given more qualifiers";
            };
            return;
        };
        let id = stated
            .get(LayoutKey::ConstantId)
            .filter(|_| own.storage == Storage::Constant);
        let is_invariant = stated.has(Flags::INVARIANT);
        let is_legal = reject! { self.sema, name.span;
            specified.has_storage() || specified.has_any_layout() && id.is_none()
                || stated.precision != Default::default()
                || stated.has(!(Flags::INVARIANT | Flags::PRECISE))
                => "only `invariant` and `precise` can be added to a variable";
            is_invariant && !is_global => "this is not allowed in a function";
            is_invariant && !(own.storage == Storage::Output || own.storage == Storage::Input
                && allows_inputs)
                => "only an output can be `invariant`";
            own.inferred.is_used && own.storage.is_stage_io()
                => "a variable cannot be given qualifiers after it is used";
        };
        if let Some(own) = qualifiers_mut(&mut self.sema, binding).filter(|_| is_legal) {
            own.flags |= stated.flags;
            if let Some(id) = id {
                own.set(LayoutKey::ConstantId, id);
                own.flags |= Flags::SPECIALISED;
            }
        }
        if let Binding::Variable(variable) = binding
            && own.inferred.is_predeclared
        {
            list_global(&mut self.sema, variable);
        }
    }

    /// Gives whether the declaration is of a built-in that may be declared again.
    pub fn redeclare_builtin(&mut self, name: Name, ty: TypeId, specified: &DeclSpec) -> bool {
        let is_candidate = self.sema.b.name(name.symbol).starts_with("gl_")
            && self.scopes.is_global()
            && specified.qualifiers.annotations.is_empty();
        if !is_candidate
            || predeclared::predeclared_row(&self.sema, name.symbol).is_none_or(|row| {
                !self.sema.features.meets(row.0)
                    || !matches!(row.1.kind, Kind::In | Kind::Out | Kind::VertexOut)
            })
        {
            return false;
        }
        let Some(binding) = self.predeclared(name) else {
            return false;
        };
        let Some(own) = qualifiers_mut(&mut self.sema, binding).map(|own| own.clone()) else {
            return true;
        };
        let held = match binding {
            Binding::Member(block, index) => self.types().part(self.sema.b.unit[block].ty, index),
            Binding::Variable(variable) => self.sema.b.unit[variable].ty,
            _ => ty,
        };
        if !may_redeclare(&self.sema, &own, held, name) {
            return false;
        }
        let stated = &specified.qualifiers;
        let sized = initialisers::sized_like(&mut self.sema, held, ty);
        let modes: Vec<_> = specified.settings.iter().map(|setting| setting.0).collect();
        let earlier = self
            .shader
            .redeclared
            .iter()
            .find(|row| Some(row.0) == own.builtin)
            .map(|row| &row.1);
        let is_legal = reject! { self.sema, name.span;
            stated.storage != own.storage && (own.builtin.is_some() || specified.has_storage()
                && stated.storage != Storage::Private)
                => "a built-in cannot be given another storage";
            sized != ty && ty != TypeId::ERROR => "a built-in cannot be given another type";
            stated.has(Flags::MEMORY) || own.builtin.is_some()
                && stated.has((Flags::INTERPOLATION | Flags::AUXILIARY) - own.flags)
                => "a built-in cannot be given this qualifier";
            stated.get(LayoutKey::Location).is_some() || stated.packing.is_some()
                => "a built-in cannot be given this layout";
            !modes.iter().all(|setting| setting.builtin().is_some_and(|it| Some(it) == own.builtin))
                => "this layout qualifier is not for this variable";
            earlier.is_some_and(|earlier| modes.iter().any(|mode| !earlier.contains(mode))
                || earlier.iter().any(|mode| !modes.contains(mode)))
                => "the layout differs from an earlier declaration's";
            own.inferred.is_used && held == ty
                && (earlier.is_none() || own.builtin == Some(BuiltIn::FragDepth))
                => "a built-in cannot be declared again after it is used";
        };
        if is_legal {
            self.shader
                .redeclared
                .extend(own.builtin.map(|builtin| (builtin, modes)));
            for &(setting, value, span) in &specified.settings {
                self.apply_setting(setting, stated.storage, value, span);
            }
            check_builtin_size(&mut self.sema, own.builtin, ty, name.span);
            self.update_builtin(binding, ty, stated, name.span);
        }
        true
    }

    fn update_builtin(&mut self, binding: Binding, ty: TypeId, stated: &Qualifiers, span: Span) {
        if let Some(own) = qualifiers_mut(&mut self.sema, binding) {
            own.flags |= stated.flags;
            stated
                .layout()
                .iter()
                .for_each(|&(key, value)| own.set(key, value));
        }
        match binding {
            Binding::Variable(variable) => {
                if self.sema.is_unsized(self.sema.b.unit[variable].ty) {
                    self.set_size(variable, ty, span);
                }
                self.sema.b.unit[variable].span = span;
                list_global(&mut self.sema, variable);
            }
            Binding::Member(block, index)
                if let Type::Struct(id) = self.types().get(self.sema.b.unit[block].ty) =>
            {
                self.sema.b.unit.types[id].members[index as usize].ty = ty
            }
            _ => {}
        }
    }
}

pub fn qualifiers_mut<'a>(sema: &'a mut Sema, binding: Binding) -> Option<&'a mut Qualifiers> {
    let unit = &mut sema.b.unit;
    match binding {
        Binding::Variable(variable) => Some(&mut unit[variable].qualifiers),
        Binding::Member(block, index) => match unit.types.get(unit[block].ty) {
            Type::Struct(id) => Some(&mut unit.types[id].members[index as usize].qualifiers),
            _ => None,
        },
        _ => None,
    }
}

fn list_global(sema: &mut Sema, variable: VariableId) {
    if !sema.b.unit.globals.contains(&variable) {
        sema.b.unit.globals.push(variable);
    }
}

fn may_redeclare(sema: &Sema, own: &Qualifiers, ty: TypeId, name: Name) -> bool {
    let features = &sema.features;
    let has_blocks = features.has(Feature::StageBlocks);
    match own.builtin {
        Some(BuiltIn::Position | BuiltIn::PointSize) => {
            !features.is_es()
                && features.version <= 140
                && features.enables(Extension::ARB_separate_shader_objects)
        }
        Some(BuiltIn::FragCoord) => {
            if features.is_es() {
                has_blocks
            } else {
                features.version >= 140
                    || features.enables(Extension::ARB_fragment_coord_conventions)
            }
        }
        Some(BuiltIn::FragDepth) => {
            features.is_from(420, 320)
                || features.is_es() && has_blocks
                || features.enables(Extension::ARB_conservative_depth)
                || features.enables(Extension::EXT_conservative_depth)
        }
        Some(
            BuiltIn::Layer
            | BuiltIn::FragStencilRefEXT
            | BuiltIn::ShadingRateKHR
            | BuiltIn::PrimitiveShadingRateKHR,
        ) => true,
        None if sema.b.name(name.symbol).ends_with("Color") => {
            features.version >= 130 && !sema.b.name(name.symbol).starts_with("gl_Frag")
        }
        _ => {
            sema.is_unsized(ty)
                || sema.is_arrayed(own)
                || matches!(
                    own.builtin,
                    Some(BuiltIn::ClipDistance | BuiltIn::CullDistance)
                )
        }
    }
}

pub fn check_builtin_size(sema: &mut Sema, builtin: Option<BuiltIn>, ty: TypeId, span: Span) {
    let most = SIZE_LIMITS
        .iter()
        .find(|row| Some(row.0) == builtin)
        .map(|row| sema.limit(row.1));
    let most = most
        .or((builtin == Some(BuiltIn::SampleMask))
            .then(|| sema.limit(Limit::MaxSamples).div_ceil(32)));
    let size = sema.types().part_count(ty);
    reject! { sema, span;
        most.is_some() && size > most
            => "this is over the implementation's limit on the array's size";
    };
}
