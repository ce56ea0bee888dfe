//! Variables that the shader itself holds: locals, statics, constants and `groupshared` ones.

use smallvec::SmallVec;

use crate::{
    codes::{BuiltIn, StorageClass},
    hlsl::{
        Checker, Site,
        modifiers::{Attribute, Keywords, Modifiers, Places, Setting},
        names::{DeclContextId, Meaning, ROOT},
        suffixes::Register,
        types::Typed,
    },
    source::{Lint, List, Symbol},
    syntax::ast::{self, Name},
    tree::{
        Control, ExprId, ExprKind, Flags, Item, LayoutKey, Length, Local, Qualifiers, Scalar,
        StmtId, StmtKind, Storage, Type, TypeId, VariableId,
    },
};

/// One declarator, with all that its declaration says of it.
#[derive(Clone, Copy)]
pub struct Declared {
    pub name: Name,
    pub ty: TypeId,
    pub modifiers: Modifiers,
    pub value: Option<ExprId>,
}

/// What a declaration in a function leaves to run.
#[derive(Default)]
struct Running {
    locals: SmallVec<[Local; 2]>,
    /// The initialisers of statics, each under its guard.
    guarded: Vec<StmtId>,
}

impl Checker<'_, '_> {
    /// `block` is the `cbuffer` that they stand in.
    pub(super) fn declare_variables(
        &mut self,
        declaration: &ast::Declaration,
        ty: ast::TypeId,
        declarators: List<ast::Declarator>,
        block: Option<VariableId>,
    ) -> Option<StmtKind> {
        let (ast, is_local) = (self.ast, self.is_local());
        let mut modifiers = self.modifiers(
            declaration,
            if is_local {
                Places::LOCAL
            } else {
                Places::GLOBAL
            },
        );
        let (typed, mut running) = (self.declared_type(ty, &mut modifiers), Running::default());
        for declarator in &ast[declarators] {
            let modifiers = self.with_trailing_layout(modifiers, declarator.semantics);
            let declared = self.declared(typed, modifiers, declarator);
            let meaning = match self.special_variable(declared) {
                Some(meaning) => meaning,
                None if is_local
                    || modifiers.has(Keywords::STATIC)
                    || modifiers.has(Keywords::GROUPSHARED)
                        && !(block.is_some()
                            && self.sema.conventions.cbuffer_overrides_groupshared)
                    || self.is_loose_constant(declared, block)
                    || self.is_numbered_value_type(declared.ty) =>
                {
                    Meaning::Variable(self.own_variable(declared, &mut running))
                }
                None => {
                    let suffixes = self.suffixes(declarator.semantics);
                    self.uniform(declared, suffixes, block)
                }
            };

            if self.here.context == ROOT && self.names_built_in_type(declared.name) {
                self.sema.restrict(|it| it.predeclared_name(declared.name));
            }
            self.bind(declared.name, meaning);
        }
        match running {
            Running { locals, .. } if !locals.is_empty() => {
                Some(StmtKind::Declare(self.sema.b.unit.locals.add(locals)))
            }
            Running { guarded, .. } if !guarded.is_empty() => {
                Some(StmtKind::Block(self.sema.b.unit.stmt_lists.add(guarded)))
            }
            _ => None,
        }
    }

    fn declared(
        &mut self,
        typed: Typed,
        modifiers: Modifiers,
        declarator: &ast::Declarator,
    ) -> Declared {
        let name = declarator.name;
        if let Some(initialiser) = declarator
            .initialiser
            .filter(|_| modifiers.has(Keywords::AUTO))
        {
            let value = self.expression(initialiser);
            let value = self.sema.typed(value);
            return Declared {
                name,
                ty: self.complete(self.sema.b.ty(value), name),
                modifiers,
                value: Some(value),
            };
        }
        let ty = self.dimensioned(typed.ty, declarator.dimensions);
        let ty = match ty {
            TypeId::STRING => ty,
            _ => self.complete(ty, name),
        };
        self.names.being_initialised = (self.sema.conventions.local_visible_in_initialiser
            && self.is_local())
        .then_some((name.symbol, ty));
        let value = declarator
            .initialiser
            .map(|initialiser| self.initial_value(initialiser, ty));
        self.names.being_initialised = None;
        let ty = match (self.sema.b.unit.types.as_array(ty), value) {
            (Some((_, Length::Implicit)), Some(value)) => self.sema.b.ty(value),
            _ => ty,
        };
        if let Some(&settings) = self
            .sema
            .facts
            .type_settings
            .get(&self.sema.b.unit.types.innermost(ty))
        {
            self.sema.b.note_side_effect(name.span);
            self.sema.request_features(settings);
        }
        Declared {
            name,
            ty,
            modifiers,
            value,
        }
    }

    fn is_loose_constant(&self, declared: Declared, block: Option<VariableId>) -> bool {
        self.sema.conventions.const_global_is_constant
            && block.is_none()
            && declared.value.is_some()
            && declared.modifiers.has(Keywords::CONST)
    }

    /// A string, a specialisation constant, or a variable of inline SPIR-V.
    fn special_variable(&mut self, declared: Declared) -> Option<Meaning> {
        let Declared {
            name, modifiers, ..
        } = declared;
        if declared.ty == TypeId::STRING {
            return Some(Meaning::Value(declared.value.unwrap_or_else(|| {
                match self.sema.conventions.strings_default_to_empty {
                    false => self.sema.b.fail(name.span, "a string needs a value"),
                    true => self.sema.b.leaf(
                        ExprKind::String(self.sema.b.session.names.empty()),
                        TypeId::STRING,
                        name.span,
                    ),
                }
            })));
        }
        if modifiers.settings.is_empty() {
            return None;
        }
        let [constant, input, output, class] = [
            Attribute::ConstantId,
            Attribute::BuiltInInput,
            Attribute::BuiltInOutput,
            Attribute::StorageClass,
        ]
        .map(|attribute| self.sema.setting(modifiers, attribute));
        let made = match (constant, input, output, class) {
            (Some(id), ..) => self.specialisation_constant(declared, id),
            (_, Some(_), Some(_), _) => {
                Err("a variable cannot be both a built-in input and a built-in output")
            }
            (_, Some(_), ..) | (_, _, Some(_), _) if !modifiers.has(Keywords::STATIC) => {
                Err("a built-in variable must be `static`")
            }
            (_, Some(_), ..) if !modifiers.has(Keywords::CONST) => {
                Err("a built-in input must be `const`")
            }
            (_, Some(builtin), ..) => self.spelled_builtin(declared, builtin, Storage::Input),
            (_, _, Some(builtin), _) => self.spelled_builtin(declared, builtin, Storage::Output),
            (.., Some(class)) => {
                let storage = match StorageClass(self.sema.number_in(class, 0)?) {
                    StorageClass::UniformConstant => Storage::Uniform,
                    StorageClass::Function => Storage::Local,
                    other => Storage::Class(other),
                };
                let variable = self.add_declared(declared, storage);
                if storage == Storage::Uniform {
                    [LayoutKey::Set, LayoutKey::Binding]
                        .into_iter()
                        .for_each(|key| self.sema.b.unit[variable].qualifiers.set(key, 0));
                    self.place_descriptor(variable, modifiers, Register::default());
                }
                Ok(variable)
            }
            _ => return None,
        };
        Some(made.map_or_else(
            |problem| {
                self.sema.b.error(name.span, problem);
                Meaning::Error
            },
            Meaning::Variable,
        ))
    }

    fn specialisation_constant(
        &mut self,
        declared: Declared,
        id: Setting,
    ) -> Result<VariableId, &'static str> {
        match declared.value {
            _ if declared.modifiers.has(Keywords::STATIC)
                && !self.sema.conventions.allows_static_spec_constants =>
            {
                return Err("a specialisation constant cannot be `static`");
            }
            _ if !declared.ty.is_scalar() => {
                return Err("a specialisation constant must be a scalar");
            }
            Some(value)
                if self.sema.b.unit.constant(value).is_some() || self.sema.b.is_error(value) => {}
            _ => return Err("a specialisation constant needs a constant as its default value"),
        }
        let (variable, id) = (
            self.add_declared(declared, Storage::Constant),
            self.sema.number_in(id, 0).unwrap_or(0),
        );
        let made = &mut self.sema.b.unit[variable];
        made.value = declared.value;
        made.qualifiers.flags |= Flags::SPECIALISED;
        made.qualifiers.set(LayoutKey::ConstantId, id);
        Ok(variable)
    }

    fn spelled_builtin(
        &mut self,
        declared: Declared,
        setting: Setting,
        storage: Storage,
    ) -> Result<VariableId, &'static str> {
        let builtin = BuiltIn(self.sema.number_in(setting, 0).unwrap_or(0));
        self.sema.request_features(declared.modifiers.settings);
        let variable =
            self.sema
                .builtin_variable(builtin, declared.ty, storage, declared.name.span);
        self.sema.b.unit[variable].name = declared.name.symbol;
        let known = &self.sema.b.unit[variable];
        (known.qualifiers.storage == storage && known.ty == declared.ty)
            .then_some(variable)
            .ok_or("this built-in has been declared with another type or direction")
    }

    /// What the module calls a global.
    pub(super) fn global_name(&mut self, name: Name) -> Symbol {
        match self.sema.conventions.qualifies_global_names {
            true => self.qualified(self.here.context, name.symbol),
            false => name.symbol,
        }
    }

    /// A variable of the tree, which is listed among the globals if it is one.
    pub(super) fn add_declared(
        &mut self,
        Declared {
            name,
            ty,
            modifiers,
            ..
        }: Declared,
        storage: Storage,
    ) -> VariableId {
        let mut qualifiers = Qualifiers::new(storage);
        self.sema.common_qualifiers(modifiers, &mut qualifiers);
        qualifiers.flags.set(
            Flags::IMMUTABLE,
            modifiers.has(Keywords::CONST) && !self.sema.b.unit.types.contains_resource(ty),
        );
        let is_local = self.is_local();
        let symbol = if is_local {
            name.symbol
        } else {
            self.global_name(name)
        };
        let variable = self.sema.b.add_variable(symbol, ty, qualifiers, name.span);
        if !is_local || !matches!(storage, Storage::Local | Storage::Constant) {
            self.sema.b.unit.globals.push(variable);
        }
        variable
    }

    fn own_variable(&mut self, mut declared: Declared, running: &mut Running) -> VariableId {
        let Declared {
            name, modifiers, ..
        } = declared;
        let storage = match declared.value {
            _ if modifiers.has(Keywords::GROUPSHARED) => Storage::Workgroup,
            Some(value)
                if modifiers.has(Keywords::CONST) && self.sema.b.unit.is_constant(value) =>
            {
                Storage::Constant
            }
            _ if self.is_local() && !modifiers.has(Keywords::STATIC) => Storage::Local,
            _ => Storage::Private,
        };
        if let Some(problem) = self.obstacle_to_owning(declared, storage) {
            self.sema.b.error(
                name.span,
                format!("`{}` {problem}", self.sema.b.name(name.symbol)),
            );
            declared.ty = TypeId::ERROR;
        }
        let variable = self.add_declared(declared, storage);
        match (storage, declared.value) {
            (Storage::Local, value) => {
                let local = self.initialised(variable, value);
                running.locals.push(local);
            }
            (Storage::Workgroup, Some(value)) => {
                _ = self.sema.b.session.diagnostics.warn(
                    Lint::Ignored,
                    self.sema.b.unit[value].span,
                    "the initialiser of a `groupshared` variable has no effect",
                )
            }
            (Storage::Constant, Some(value)) => self.make_constant(variable, value),
            (_, Some(value)) if self.is_local() && !self.sema.b.unit.is_constant(value) => {
                running.guarded.push(self.initialise_once(variable, value))
            }
            (_, Some(value)) => self.initialise_global(variable, value),
            (Storage::Private, None) => {
                let is_plain = !self.sema.b.unit.types.contains(declared.ty, |ty| {
                    !matches!(ty, Type::Numeric(..) | Type::Array(..) | Type::Struct(_))
                });
                self.sema.b.unit[variable]
                    .qualifiers
                    .flags
                    .set(Flags::ZEROED, is_plain);
            }
            _ => {}
        }
        variable
    }

    fn obstacle_to_owning(
        &self,
        Declared { ty, modifiers, .. }: Declared,
        storage: Storage,
    ) -> Option<&'static str> {
        let types = &self.sema.b.unit.types;
        let is_member = self.names.contexts[self.here.context].record.is_some() && !self.is_local();
        Some(match types.get(ty) {
            Type::Array(_, Length::Implicit) if !is_member => "needs a size or an initialiser",
            Type::Image(image)
                if image.dim == crate::codes::Dim::DimSubpassData
                    && storage == Storage::Private =>
            {
                "is a subpass input, which cannot be `static`"
            }
            _ if storage == Storage::Workgroup && types.contains_resource(ty) => {
                "is `groupshared`, so it cannot hold a resource"
            }
            _ if modifiers.has(Keywords::GROUPSHARED)
                && self.is_local()
                && !modifiers.has(Keywords::STATIC) =>
            {
                "is `groupshared`, so it must be a global"
            }
            _ => return None,
        })
    }

    fn make_constant(&mut self, variable: VariableId, value: ExprId) {
        let is_specialised = self.sema.b.unit.is_specialised(value);
        let made = &mut self.sema.b.unit[variable];
        (made.qualifiers.storage, made.value) = (Storage::Constant, Some(value));
        made.qualifiers
            .flags
            .set(Flags::SPECIALISED, is_specialised);
        made.qualifiers.flags -= Flags::ZEROED;
    }

    fn initialised(&mut self, variable: VariableId, value: Option<ExprId>) -> Local {
        let span = self.sema.b.unit[variable].span;
        let initialiser = value.map(|value| {
            let target = self.sema.b.variable(variable, span);
            self.sema.b.assign(None, target, value, span)
        });
        Local {
            variable,
            initialiser,
        }
    }

    fn initialise_global(&mut self, variable: VariableId, value: ExprId) {
        let local = self.initialised(variable, Some(value));
        let locals = self.sema.b.unit.locals.add([local]);
        let stmt = self
            .sema
            .b
            .stmt(StmtKind::Declare(locals), self.sema.b.unit[variable].span);
        self.sema.b.unit.items.push(Item::Initialiser(stmt));
    }

    /// `if (!done) { done = true; variable = value; }`
    fn initialise_once(&mut self, variable: VariableId, value: ExprId) -> StmtId {
        let span = self.sema.b.unit[variable].span;
        let name = self.sema.intern(&format!(
            "init.done.{}",
            self.sema.b.name(self.sema.b.unit[variable].name)
        ));
        let done =
            self.sema
                .b
                .add_variable(name, TypeId::BOOL, Qualifiers::new(Storage::Private), span);
        self.sema.b.unit[done].qualifiers.flags |= Flags::ZEROED;
        let (done, target, yes) = (
            self.sema.b.variable(done, span),
            self.sema.b.variable(variable, span),
            self.sema.b.scalar(Scalar::Bool, true.into(), span),
        );
        let [first, second] = [(target, value), (done, yes)]
            .map(|(target, value)| self.sema.b.assign(None, target, value, span));
        let both = self.sema.b.sequence(first, second);
        let otherwise = Some(self.sema.b.stmt(StmtKind::Expr(both), span));
        self.sema.b.stmt(
            StmtKind::If {
                condition: done,
                then: None,
                otherwise,
                control: Control::None,
            },
            span,
        )
    }

    /// `const int S::member = 1;`
    pub(super) fn define_static(
        &mut self,
        declaration: &ast::Declaration,
        ty: ast::TypeId,
        declarator: &ast::Declarator,
        owner: DeclContextId,
    ) {
        let mut modifiers = self.modifiers(declaration, Places::GLOBAL);
        let typed = self.declared_type(ty, &mut modifiers);
        let Declared {
            name, ty, value, ..
        } = self.within(Site::at(self.here.context), |this| {
            this.declared(typed, modifiers, declarator)
        });
        let variable = match self.find_in(owner, name) {
            Meaning::Variable(variable)
                if self.sema.b.unit[variable].qualifiers.storage == Storage::Private
                    || value.is_none() =>
            {
                variable
            }
            Meaning::Error => return,
            _ => {
                return self.report_redeclared(
                    name,
                    self.names
                        .own(owner, name.symbol)
                        .map_or(name.span, |earlier| earlier.1),
                );
            }
        };
        if let Some((_, Length::Implicit)) = self
            .sema
            .b
            .unit
            .types
            .as_array(self.sema.b.unit[variable].ty)
        {
            self.sema.b.unit[variable].ty = ty;
        }
        let declared = self.sema.b.unit[variable].ty;
        self.sema.restrict(|it| it.definition(name, ty, declared));
        match value.map(|value| self.sema.implicit(value, self.sema.b.unit[variable].ty)) {
            Some(value)
                if modifiers.has(Keywords::CONST) && self.sema.b.unit.is_constant(value) =>
            {
                self.make_constant(variable, value)
            }
            Some(value) => self.initialise_global(variable, value),
            None => {}
        }
    }
}
