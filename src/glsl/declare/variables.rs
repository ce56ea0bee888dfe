//! Declares variables, and binds names.

use smallvec::SmallVec;

use crate::{
    builtins::Extension,
    glsl::{
        Binding, Checker, Feature, Sema, declare::heaps, declare::members, keywords::Keyword,
        precision, qualifiers::DeclSpec, qualifiers::interface, qualifiers::modes, reject,
    },
    options::Limit,
    source::Span,
    syntax::ast::{self, Declaration, Declarator, Name},
    tree::{
        ExprId, Flags, LayoutKey, Length, Local, Opaque, Qualifiers, Scalar, StmtKind, Storage,
        Type, TypeId, VariableId,
    },
};

impl Checker<'_, '_> {
    pub fn declare(&mut self, name: Name, binding: Binding) {
        if self.sema.b.is_indexing() {
            self.note_binding(name, self.declaring_role(), binding);
        }
        let is_blocks = self.scopes.is_global() && self.defaults.names.contains_key(&name.symbol);
        reject! { self.sema, name.span;
            is_blocks => "a block has this name, so no other global can";
        };
        let earlier = match self.scopes.get_here(name.symbol) {
            None | Some(Binding::Unknown) => return self.scopes.bind(name.symbol, binding),
            Some(Binding::Variable(variable) | Binding::Member(variable, _)) => {
                self.sema.b.unit[variable].span
            }
            Some(Binding::Type(ty)) => self
                .types()
                .as_struct(ty)
                .map_or(Span::NONE, |definition| definition.span),
            Some(Binding::Function) => self
                .overloads
                .named(name.symbol)
                .first()
                .map_or(Span::NONE, |&function| self.sema.b.unit[function].span),
        };
        self.sema
            .b
            .error(
                name.span,
                format!("`{}` is declared already", self.sema.b.name(name.symbol)),
            )
            .label(earlier, "declared here");
    }

    pub fn variables(
        &mut self,
        declaration: &Declaration,
        ty: ast::TypeId,
        declarators: &[Declarator],
    ) -> Option<StmtKind> {
        let (mut specified, span) = (self.decl_spec(declaration.qualifiers), declaration.span);
        let base = self.ty(ty);
        self.resolve_storage(&mut specified, span);
        self.precisions
            .resolve_precision(&mut self.sema, base, &mut specified.qualifiers, span);
        if declarators.is_empty() {
            self.defaults_of_type(base, &specified, span);
        }
        let locals: SmallVec<[Local; 2]> = declarators
            .iter()
            .zip(std::iter::repeat_n(specified, declarators.len()))
            .filter_map(|(declarator, specified)| self.variable(specified, base, declarator))
            .collect();
        let runs =
            !self.scopes.is_global() || locals.iter().any(|local| local.initialiser.is_some());
        runs.then(|| StmtKind::Declare(self.sema.b.unit.locals.add(locals)))
    }

    /// Turns what was written into the storage of a variable or a block in this scope.
    pub fn resolve_storage(&mut self, specified: &mut DeclSpec, span: Span) {
        let (written, is_global) = (specified.qualifiers.storage, self.scopes.is_global());
        if written.is_stage_io() && is_global && !specified.is_legacy {
            self.sema.require(Feature::StageInOut, span);
        }
        let fits_layout = match specified.layout_storage {
            Some(Storage::ShaderRecord) => written == Storage::Buffer,
            Some(_) => written == Storage::Uniform,
            None => true,
        };
        let is_local_only =
            (specified.qualifiers.flags - Flags::PRECISE - Flags::NON_UNIFORM - Flags::MEMORY)
                .is_empty();
        let is_legal = reject! { self.sema, span;
            written.is_parameter() => "this qualifier is for parameters";
            specified.is_const && written != Storage::Local
                => "only one storage qualifier can be given";
            !is_global && (written != Storage::Local || !is_local_only)
                => "this qualifier is not allowed in a function";
            !fits_layout => "the layout does not go with this storage qualifier";
        };
        specified.qualifiers.storage = match written {
            _ if specified.is_const => Storage::Constant,
            _ if !is_global => Storage::Local,
            _ if written == Storage::Local || !is_legal => Storage::Private,
            _ => specified.layout_storage.unwrap_or(written),
        };
    }

    fn variable(
        &mut self,
        mut specified: DeclSpec,
        base: TypeId,
        declarator: &Declarator,
    ) -> Option<Local> {
        let name = declarator.name;
        let mut ty = self.dimensioned(base, declarator.dimensions);
        if !reject! { self.sema, name.span;
            base == TypeId::VOID => "a variable cannot be `void`";
        } {
            ty = TypeId::ERROR;
        }
        if self.redeclare_builtin(name, ty, &specified) {
            return None;
        }
        if let Some(variable) = self.resizable(name, ty) {
            let value = declarator.initialiser.and_then(|initialiser| {
                self.initial_value(initialiser, &mut ty, &mut specified.qualifiers)
            });
            self.set_size(variable, ty, name.span);
            let initialiser = value
                .and_then(|value| self.initialise(variable, value, specified.qualifiers.storage));
            return Some(Local {
                variable,
                initialiser,
            });
        }
        check_name(&mut self.sema, name);
        modes::refuse_settings(&mut self.sema, &specified);
        let hides_builtin = self.sema.features.is_es()
            && self.sema.features.version >= 300
            && self.scopes.is_global()
            && is_builtin_function(&mut self.sema, name);
        reject! { self.sema, name.span;
            hides_builtin => "in ES, a global cannot have the name of a built-in function";
        };
        if self.gather_loose_uniform(name, ty, &specified)
            || self.split_uniform(name, ty, &specified)
        {
            return None;
        }
        let value = declarator.initialiser.and_then(|initialiser| {
            self.initial_value(initialiser, &mut ty, &mut specified.qualifiers)
        });
        let storage = specified.qualifiers.storage;
        if declarator.initialiser.is_none() {
            check_unsized(&mut self.sema, ty, &specified.qualifiers, name.span);
            reject! { self.sema, name.span;
                storage == Storage::Constant => "a `const` needs an initialiser";
            };
        }
        reject! { self.sema, name.span;
            specified.instruction.is_some() => "`spirv_instruction` is for functions";
            storage == Storage::Constant && self.types().is_reference(ty)
                => "a buffer reference cannot be `const`";
            value.is_some() && self.types().holds_runtime_array(ty)
                => "an array without a size cannot be copied";
        };
        interface::check_object(&mut self.sema, ty, &specified, name.span);
        if let Some((views, length)) = self
            .types()
            .as_array(ty)
            .filter(|_| specified.qualifiers.has(Flags::PER_VIEW))
        {
            let views = members::check_views(&mut self.sema, views, name.span);
            ty = self.sema.b.unit.types.array(views, length);
        }
        let ty = with_format(&mut self.sema, ty, &specified.qualifiers);
        let (mut qualifiers, heap_offset) = (specified.qualifiers, specified.heap_offset);
        self.defaults.inherit_defaults(&self.sema, &mut qualifiers);
        if storage == Storage::Constant
            && !value.is_some_and(|value| self.sema.b.unit.is_constant(value))
        {
            (qualifiers.storage, qualifiers.flags) = (
                if self.scopes.is_global() {
                    Storage::Private
                } else {
                    Storage::Local
                },
                qualifiers.flags | Flags::IMMUTABLE,
            );
        }
        let variable = self
            .sema
            .b
            .add_variable(name.symbol, ty, qualifiers, name.span);
        self.declare(name, Binding::Variable(variable));
        if self.scopes.is_global() {
            heaps::resolve_heap(&mut self.sema, variable, heap_offset);
            self.add_global(variable);
        }
        let initialiser = value.and_then(|value| self.initialise(variable, value, storage));
        Some(Local {
            variable,
            initialiser,
        })
    }

    /// Gives a variable its value, or makes the assignment that will.
    fn initialise(
        &mut self,
        variable: VariableId,
        value: ExprId,
        declared: Storage,
    ) -> Option<ExprId> {
        let (span, is_constant) = (
            self.sema.b.unit[variable].span,
            self.sema.b.unit.is_constant(value),
        );
        if !is_constant && !self.sema.b.is_error(value) {
            match declared {
                Storage::Uniform => {
                    _ = self
                        .sema
                        .b
                        .error(span, "a uniform's initialiser must be constant")
                }
                Storage::Constant
                    if self.scopes.is_global() && !depends_on_specialisation(&self.sema, value) =>
                {
                    _ = self
                        .sema
                        .b
                        .error(span, "a global `const` needs a constant initialiser")
                }
                Storage::Constant if !self.scopes.is_global() => {
                    _ = self.sema.require(Feature::ComputedConst, span)
                }
                Storage::Private => _ = self.sema.require(Feature::ComputedGlobals, span),
                _ => {}
            }
        }
        let has_id = self.sema.b.unit[variable]
            .qualifiers
            .get(LayoutKey::ConstantId)
            .is_some();
        reject! { self.sema, span;
            has_id && self.sema.b.unit.constant(value).is_none() && !self.sema.b.is_error(value)
                => "a specialisation constant's default must be a plain constant";
        };
        if matches!(
            self.sema.b.unit[variable].qualifiers.storage,
            Storage::Constant | Storage::Uniform
        ) {
            let is_specialised = has_id || self.sema.b.unit.is_specialised(value);
            self.sema.b.unit[variable].qualifiers.flags.set(
                Flags::SPECIALISED,
                is_specialised && declared == Storage::Constant,
            );
            self.sema.b.unit[variable].value = Some(value);
            return None;
        }
        let target = self.sema.b.variable(variable, span);
        let assignment = self.sema.b.assign(None, target, value, span);
        Some(precision::with_precision(&mut self.sema, assignment))
    }

    /// `float a[];` may be declared again with its size.
    fn resizable(&self, name: Name, ty: TypeId) -> Option<VariableId> {
        let Binding::Variable(variable) = self.scopes.get_here(name.symbol)? else {
            return None;
        };
        let (types, own) = (&self.sema.b.unit.types, &self.sema.b.unit[variable]);
        let ((held, earlier), (element, _)) = types.as_array(own.ty).zip(types.as_array(ty))?;
        let fits =
            earlier == Length::Implicit || self.sema.is_arrayed(&own.qualifiers) && own.ty == ty;
        (fits && held == element).then_some(variable)
    }

    pub fn set_size(&mut self, variable: VariableId, ty: TypeId, span: Span) {
        let used = self.allocations.used_length(variable, None);
        let is_short = self
            .types()
            .array_extent(ty)
            .is_some_and(|extent| extent.value < used);
        reject! { self.sema, span; is_short => "the array has been indexed beyond this size"; };
        self.sema.b.unit[variable].ty = ty;
        self.shader.track_arrayed(&mut self.sema, variable, span);
    }

    /// `layout(binding = 0, offset = 4) uniform atomic_uint;` says where the next counter goes.
    fn defaults_of_type(&mut self, ty: TypeId, specified: &DeclSpec, span: Span) {
        modes::refuse_settings(&mut self.sema, specified);
        let place = specified
            .qualifiers
            .get(LayoutKey::Binding)
            .map(|binding| (binding, specified.qualifiers.get(LayoutKey::Offset)));
        if let (Type::Opaque(Opaque::AtomicCounter), Some((binding, offset))) =
            (self.types().get(ty), place)
        {
            reject! { self.sema, span;
                binding >= self.sema.limit(Limit::MaxAtomicCounterBindings)
                    && !self.sema.features.is_relaxed
                    => "this binding is over the limit for atomic counters";
            };
            self.allocations
                .counter_offsets
                .extend(offset.map(|offset| (binding, offset)));
        }
        reject! { self.sema, span;
            self.types().as_array(ty).is_some() => "an array needs a name";
            specified.qualifiers.has(Flags::INVARIANT)
                && !interface::takes_invariant(&self.sema, specified.qualifiers.storage)
                => "only an output can be `invariant`";
        };
    }
}

/// Reports a name that a source may not declare.
pub fn check_name(sema: &mut Sema, name: Name) {
    let (rows, text) = (sema.keyword_rows(name), sema.b.name(name.symbol));
    // What a later version or another profile makes a keyword, ES has mostly reserved.
    let is_future = sema.features.is_es()
        && sema.features.version >= 300
        && rows.iter().any(|row| {
            row.0.get().desktop.is_some()
                && row.0.get().conditions.is_empty()
                && row.0.get().es.is_none_or(|range| range.0 > 310)
        });
    // Desktop GLSL has reserved the names of doubles and images since 1.30.
    let is_kept = sema.features.is_from(130, u16::MAX)
        && rows.iter().any(|row| {
            row.0.get().desktop.is_some()
                && row.0.get().conditions.is_empty()
                && match row.1 {
                    Keyword::Numeric(scalar, shape) => scalar == Scalar::F64 && !shape.is_matrix(),
                    Keyword::Image => text.contains("image") && !text.contains("MS"),
                    _ => false,
                }
        });
    let is_reserved = is_future
        || is_kept
        || sema
            .features
            .first(rows)
            .is_some_and(|row| matches!(row.1, Keyword::Reserved));
    reject! { sema, name.span;
        text.starts_with("gl_") && !sema.features.enables(Extension::EXT_spirv_intrinsics)
            => "names that start with `gl_` are reserved";
        sema.features.is_es() && sema.features.version < 300 && text.contains("__")
            => "names with `__` in them are reserved";
        is_reserved => "this word is reserved";
    };
}

pub fn is_builtin_function(sema: &mut Sema, name: Name) -> bool {
    let rows = sema.function_rows(name);
    sema.features.first(rows).is_some()
}

/// Whether only specialisation constants keep a value from being known, as in arithmetic on a
/// float one.
fn depends_on_specialisation(sema: &Sema, value: ExprId) -> bool {
    let (unit, mut pending) = (&sema.b.unit, vec![value]);
    while let Some(expr) = pending.pop() {
        match unit[expr].kind {
            _ if unit.is_constant(expr) => {}
            crate::tree::ExprKind::Variable(variable)
                if unit[variable].qualifiers.has(Flags::IMMUTABLE) => {}
            crate::tree::ExprKind::Variable(_) | crate::tree::ExprKind::Call { .. } => {
                return false;
            }
            kind => pending.extend(unit.operands(kind)),
        }
    }
    sema.features.target.is_some()
}

pub fn check_unsized(sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) {
    let Some((element, length)) = sema.types().as_array(ty) else {
        return;
    };
    // Each view of a mesh output has its own element, which is sized later.
    if !qualifiers.has(Flags::PER_VIEW) {
        sema.require_sized(element, span);
    }
    let is_descriptor = matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
        && (sema.features.has(Feature::RuntimeDescriptorArrays)
            || qualifiers.has(Flags::DESCRIPTOR_HEAP));
    reject! { sema, span;
        length == Length::Implicit && sema.features.is_es() && !sema.is_arrayed(qualifiers)
            && !is_descriptor
            => "in ES, this array needs a size";
    };
}

/// An image's type holds its format.
pub fn with_format(sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers) -> TypeId {
    let types = &mut sema.b.unit.types;
    let Some((image, format)) = qualifiers
        .format
        .and_then(|format| Some((types.as_image(types.innermost(ty))?, format)))
    else {
        return ty;
    };
    let image = types.intern(Type::Image(crate::tree::Image { format, ..image }));
    types.with_innermost(ty, image)
}
