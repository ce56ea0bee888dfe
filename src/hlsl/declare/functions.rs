//! The signatures of functions and methods.

use std::{
    collections::VecDeque,
    ops::{Index, IndexMut},
};

use crate::{
    check::{Builder, Overloads},
    codes::Op,
    hlsl::{
        Checker, Site,
        modifiers::{Attribute, Keywords, Modifiers, Places},
        names::{ContextKind, DeclContextId, Meaning, Point, ROOT},
        suffixes::Suffixes,
        templates::{FrameId, Instance},
    },
    options::Stages,
    source::{List, Span, Symbol},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{
        Body, ExprId, Flags, Function, FunctionId, Item, Length, Mode, Parameters, Precision,
        Qualifiers, Storage, TypeId, Unit, VariableId,
    },
};

/// SPIR-V's function control bit.
const DONT_INLINE: u32 = 2;

/// What HLSL knows of a function beyond what the tree does.
pub struct FunctionFacts {
    /// Where the names in it are looked up.
    pub context: DeclContextId,
    pub has_this: bool,
    /// An entry point of a work graph.
    pub is_node: bool,
    /// Its attributes, and the semantic of its result.
    pub modifiers: Modifiers,
    /// All but `this`.
    pub parameters: Vec<Parameter>,
    pub instance: Option<Instance>,
    /// What it uses that only some stages have.
    pub demands: Vec<Demand>,
    /// Its strongest reason to have threads in quads.
    pub quads: Option<(QuadUse, Span)>,
    /// The built-in variables that it reads or writes itself.
    pub builtins: Vec<VariableId>,
    /// The execution modes that it asks for.
    pub modes: Vec<Mode>,
    /// Where it is first declared.
    pub point: Point,
    pub is_defined: bool,
    /// The definition whose body has not been checked.
    pub(super) pending: Option<ast::DeclarationId>,
    /// Whether a call has asked for a body that is part of a template.
    pub(super) is_requested: bool,
    /// Whether its body is being checked, and has yet to say what its `auto` result is.
    pub(super) is_deducing: bool,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub modifiers: Modifiers,
    pub suffixes: Suffixes,
    pub default: Option<ExprId>,
    /// What the default asks of the stage, which falls to each caller that uses it.
    pub demand: Option<Demand>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum QuadUse {
    /// Reads level 0 without them.
    Sampling,
    /// Takes any four lanes without them.
    Exchange,
    Derivative,
}

#[derive(Clone, Copy)]
pub struct Demand {
    pub stages: Stages,
    pub name: Name,
}

#[derive(Default)]
pub struct Functions {
    pub overloads: Overloads,
    facts: Vec<FunctionFacts>,
    /// The bodies to check at the end of the declaration that holds them.
    pub(super) scheduled: Vec<FunctionId>,
    /// The bodies to instantiate at the end of the source, each with the call that asks for it.
    pub(super) requested: VecDeque<(FunctionId, FrameId)>,
    /// The demands of the globals' initialisers.
    pub unowned: Vec<Demand>,
}

impl Index<FunctionId> for Functions {
    type Output = FunctionFacts;
    fn index(&self, id: FunctionId) -> &FunctionFacts {
        &self.facts[id.index()]
    }
}

impl IndexMut<FunctionId> for Functions {
    fn index_mut(&mut self, id: FunctionId) -> &mut FunctionFacts {
        &mut self.facts[id.index()]
    }
}

impl FunctionFacts {
    pub fn has_auto_result(&self) -> bool {
        self.modifiers.has(Keywords::AUTO)
    }

    fn new(context: DeclContextId) -> Self {
        let (modifiers, parameters, demands) = Default::default();
        Self {
            context,
            has_this: false,
            is_node: false,
            modifiers,
            parameters,
            instance: None,
            demands,
            quads: None,
            builtins: Vec::new(),
            modes: Vec::new(),
            point: Point::START,
            is_defined: false,
            pending: None,
            is_requested: false,
            is_deducing: false,
        }
    }
}

/// The qualifiers that follow the value of a parameter or a result.
fn value_flags(modifiers: Modifiers) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::PRECISE, modifiers.has(Keywords::PRECISE));
    flags.set(Flags::COHERENT, modifiers.has(Keywords::COHERENT));
    flags
}

/// A function that has not been added to the unit.
pub struct Head(Function, FunctionFacts);

impl Head {
    /// All but that of `this`.
    pub fn parameter_types(&self, unit: &Unit) -> impl Iterator<Item = TypeId> + Clone {
        let parameters = self.0.parameters.iter().skip(self.1.has_this.into());
        parameters.map(|&parameter| unit[parameter].ty)
    }

    pub fn result(&self) -> TypeId {
        self.0.result
    }

    pub(in crate::hlsl) fn has_signature_of(
        &self,
        function: FunctionId,
        checker: &Checker,
    ) -> bool {
        let (unit, skipped) = (
            &checker.sema.b.unit,
            checker.functions[function].has_this.into(),
        );
        self.0.result == unit[function].result
            && (self.parameter_types(unit)).eq(unit.parameter_types(function).skip(skipped))
    }
}

impl Checker<'_, '_> {
    /// The key of a name's overloads in a context, which is bound to them if it was not.
    pub(in crate::hlsl) fn overload_key(&mut self, owner: DeclContextId, name: Name) -> Symbol {
        match self.names.own(owner, name.symbol) {
            Some((Meaning::Functions(key), _)) => return key,
            Some((_, earlier)) => self.report_redeclared(name, earlier),
            None => {}
        }
        let key = if owner == ROOT {
            name.symbol
        } else if self.names.contexts[owner].kind == ContextKind::Function {
            // Each block of a function has its own.
            self.sema
                .intern(&format!("@{}.{}", owner.index(), name.span.start))
        } else {
            self.sema.intern(&format!(
                "{}@{}",
                self.sema.b.name(name.symbol),
                owner.index()
            ))
        };
        self.names.set(owner, name, Meaning::Functions(key));
        key
    }

    /// `using a::f;`
    pub(super) fn adopt_overloads(&mut self, own: Symbol, used: Symbol) {
        for function in self.functions.overloads.named(used).to_vec() {
            if !self.functions.overloads.named(own).contains(&function) {
                self.functions
                    .overloads
                    .add(&self.sema.b.unit, own, function);
            }
        }
        self.templates.adopt(own, used);
    }

    /// `int f(int);` in a block declares a function of the namespace around it.
    pub(super) fn declare_local_prototype(&mut self, id: ast::DeclarationId, name: Name) {
        self.sema.b.note_side_effect(name.span);
        let owner = self.names.enclosing_namespace(self.here.context);
        self.declare_function(id, owner);
        let [own, used] = [self.here.context, owner].map(|it| self.overload_key(it, name));
        self.adopt_overloads(own, used);
    }

    pub(super) fn declare_function(&mut self, id: ast::DeclarationId, owner: DeclContextId) {
        let DeclarationKind::Function { name, body, .. } = self.ast[id].kind else {
            return;
        };
        let (head, key) = (
            self.function_head(id, owner),
            self.overload_key(owner, name),
        );
        let (unit, overloads) = (&self.sema.b.unit, &self.functions.overloads);
        let types = head.0.parameters.iter().map(|&it| unit[it].ty);
        let is_alike = |&earlier: &FunctionId| self.functions[earlier].has_this == head.1.has_this;
        let is_static = |&earlier: &FunctionId| !self.functions[earlier].has_this;
        // A static method's definition does not say `static` again.
        let earlier = (overloads.exact(unit, key, types).filter(is_alike)).or_else(|| {
            overloads
                .exact(unit, key, head.parameter_types(unit))
                .filter(is_static)
        });
        let function = match earlier {
            Some(earlier) => self.redeclare(earlier, head, name),
            None => {
                let function = self.functions.add_function(&mut self.sema.b, head);
                self.functions
                    .overloads
                    .add(&self.sema.b.unit, key, function);
                function
            }
        };
        if self.sema.b.is_indexing() {
            self.note_function(name, self.role_in(owner), function);
        }
        if body.is_some() {
            self.schedule_body(function);
        }
    }

    pub(in crate::hlsl) fn redeclare(
        &mut self,
        earlier: FunctionId,
        Head(mut function, mut facts): Head,
        name: Name,
    ) -> FunctionId {
        let (known, span) = (&self.functions[earlier], self.sema.b.unit[earlier].span);
        let results = [function.result, self.sema.b.unit[earlier].result];
        let is_specialisable =
            self.names.contexts[known.context].is_in_template() && known.pending.is_some();
        if facts.is_defined && known.is_defined && !is_specialisable {
            self.sema
                .report_name(name, "is already defined")
                .label(span, "first here");
            return earlier;
        }
        if results[0] != results[1] && !results.contains(&TypeId::ERROR) {
            let problem =
                "was declared with another result, and overloads must differ in their parameters";
            self.sema
                .report_name(name, problem)
                .label(span, "first here");
            return earlier;
        }
        if facts.has_this && !known.has_this {
            function.parameters.remove(0);
            facts.has_this = false;
        }
        for (new, old) in facts.parameters.iter_mut().zip(&known.parameters) {
            new.default = new.default.or(old.default);
        }
        if facts.modifiers.settings.is_empty() {
            facts.modifiers.settings = known.modifiers.settings;
        }
        if facts.is_defined || !known.is_defined {
            (facts.is_requested, facts.point) = (known.is_requested, known.point);
            facts.instance.clone_from(&known.instance);
            (self.sema.b.unit[earlier], self.functions[earlier]) = (function, facts);
        }
        earlier
    }

    pub(in crate::hlsl) fn function_head(
        &mut self,
        id: ast::DeclarationId,
        owner: DeclContextId,
    ) -> Head {
        let (ast, declaration) = (self.ast, &self.ast[id]);
        let DeclarationKind::Function {
            result,
            name,
            parameters: written,
            semantics,
            body,
        } = declaration.kind
        else {
            unreachable!("only a function has a head")
        };
        let mut facts = FunctionFacts {
            modifiers: self.modifiers(declaration, Places::FUNCTION),
            point: self.names.point_of_member(owner),
            is_defined: body.is_some(),
            pending: body.map(|_| id),
            ..FunctionFacts::new(self.here.context)
        };
        let span = self.ast[result].span;
        let result = self.declared_type_lazily(result, &mut facts.modifiers).ty;
        if self.sema.b.unit.types.innermost(result) == TypeId::STRING {
            self.sema.b.error(span, "a function cannot return a string");
        }
        facts.modifiers.semantic = self.suffixes(semantics).semantic;
        let record = self.names.contexts[owner]
            .record
            .filter(|_| !facts.modifiers.has(Keywords::STATIC));
        let mut parameters =
            Parameters::with_capacity(written.len() + usize::from(record.is_some()));
        if let Some(record) = record {
            let (this, ty) = (self.sema.intern("this"), self.sema.facts.records[record].ty);
            parameters.push(self.sema.b.add_variable(
                this,
                ty,
                Qualifiers::new(Storage::ParameterReference),
                name.span,
            ));
            facts.has_this = true;
        }
        for (variable, parameter) in ast[written]
            .iter()
            .filter_map(|&parameter| self.parameter(&ast[parameter], written.len()))
        {
            parameters.push(variable);
            facts.parameters.push(parameter);
        }
        let body = self.body_from_attributes(facts.modifiers, name);
        let control = if self
            .sema
            .setting(facts.modifiers, Attribute::NoInline)
            .is_some()
        {
            DONT_INLINE
        } else {
            0
        };
        let function = Function {
            name: self.qualified(owner, name.symbol),
            parameters,
            result,
            result_flags: value_flags(facts.modifiers),
            precision: Precision::None,
            body,
            span: name.span,
            control,
            calls: Vec::new(),
        };
        Head(function, facts)
    }

    fn body_from_attributes(&mut self, modifiers: Modifiers, name: Name) -> Body {
        if let Some(setting) = self.sema.setting(modifiers, Attribute::TypeDefinition) {
            self.declare_numbered_type(setting, name);
        }
        match self.sema.setting(modifiers, Attribute::Instruction) {
            Some(setting) => Body::Instruction {
                op: Op(self.sema.number_in(setting, 0).unwrap_or(0) as u16),
                set: self.sema.string_in(setting, 1),
            },
            None => Body::Missing,
        }
    }

    /// None for the `void` of `f(void)`.
    fn parameter(
        &mut self,
        declaration: &ast::Declaration,
        count: usize,
    ) -> Option<(VariableId, Parameter)> {
        let DeclarationKind::Variables { ty, declarators } = declaration.kind else {
            return None;
        };
        let (declarator, mut modifiers) = (
            *self.ast[declarators].first()?,
            self.modifiers(declaration, Places::PARAMETER),
        );
        let (typed, name) = (
            self.declared_type_lazily(ty, &mut modifiers),
            declarator.name,
        );
        if typed.ty == TypeId::VOID && count == 1 && self.sema.b.name(name.symbol).is_empty() {
            return None;
        }
        if declarator.initialiser.is_some() || !declarator.dimensions.is_empty() {
            self.instantiate_if_needed(typed.ty, name.span);
        }
        let ty = self.dimensioned(typed.ty, declarator.dimensions);
        let ty = match self.sema.b.unit.types.as_array(ty) {
            Some((element, Length::Implicit))
                if self.sema.b.unit.types.contains_resource(element) =>
            {
                self.sema.b.unit.types.array(element, Length::Runtime)
            }
            Some((_, Length::Implicit)) => {
                self.sema
                    .b
                    .error(name.span, "an array parameter needs a size");
                TypeId::ERROR
            }
            _ if [TypeId::VOID, TypeId::STRING].contains(&self.sema.b.unit.types.innermost(ty)) => {
                self.complete(ty, name)
            }
            _ => ty,
        };
        let is_reference = self.sema.setting(modifiers, Attribute::Reference).is_some()
            || modifiers.has(Keywords::MESH_OUTPUT | Keywords::GROUPSHARED)
            || matches!(
                self.sema.b.unit.types.as_array(ty),
                Some((_, Length::Runtime))
            );
        let mut qualifiers = Qualifiers::new(
            match (modifiers.has(Keywords::IN), modifiers.has(Keywords::OUT)) {
                _ if is_reference => Storage::ParameterReference,
                (true, true) => Storage::ParameterInOut,
                (false, true) => Storage::ParameterOut,
                (_, false) => Storage::ParameterIn,
            },
        );
        qualifiers.flags |= value_flags(modifiers);
        qualifiers
            .flags
            .set(Flags::IMMUTABLE, modifiers.has(Keywords::CONST));
        qualifiers.flags.set(
            Flags::LITERAL,
            self.sema.setting(modifiers, Attribute::Literal).is_some(),
        );
        let (variable, suffixes) = (
            self.sema
                .b
                .add_variable(name.symbol, ty, qualifiers, name.span),
            self.suffixes(declarator.semantics),
        );
        let earlier = self.functions.unowned.len();
        // A template's default need only suit the instances that are called without the argument.
        let default = declarator.initialiser.and_then(|default| {
            let check = |this: &mut Self| Some(this.initial_value(default, ty));
            if self.is_in_template() {
                self.sfinae(check)
            } else {
                check(self)
            }
        });
        Some((
            variable,
            Parameter {
                modifiers: Modifiers {
                    semantic: suffixes.semantic,
                    ..modifiers
                },
                suffixes,
                default,
                demand: self.functions.unowned.drain(earlier..).next(),
            },
        ))
    }
}

impl Functions {
    pub fn for_tokens(tokens: usize) -> Self {
        Self {
            facts: Vec::with_capacity(tokens / 16),
            ..Self::default()
        }
    }

    pub fn add_function(&mut self, b: &mut Builder, Head(function, facts): Head) -> FunctionId {
        self.facts.push(facts);
        b.unit.functions.push(function)
    }

    /// A function that the checker writes itself. Its body is empty until `Sema::set_body`.
    pub fn made_function(
        &mut self,
        b: &mut Builder,
        name: &str,
        parameters: &[TypeId],
        span: Span,
    ) -> FunctionId {
        let body = Body::Statements(List::EMPTY);
        let function = self.add_made_function(b, name, parameters, TypeId::VOID, body, span);
        b.unit.items.push(Item::Function(function));
        function
    }

    /// A function that is one instruction, as with `vk::ext_instruction`.
    pub fn made_instruction(
        &mut self,
        b: &mut Builder,
        op: Op,
        parameters: &[TypeId],
        result: TypeId,
        span: Span,
    ) -> FunctionId {
        self.add_made_function(
            b,
            "",
            parameters,
            result,
            Body::Instruction { op, set: None },
            span,
        )
    }

    fn add_made_function(
        &mut self,
        b: &mut Builder,
        name: &str,
        parameters: &[TypeId],
        result: TypeId,
        body: Body,
        span: Span,
    ) -> FunctionId {
        let nameless = b.session.names.empty();
        let parameters = parameters
            .iter()
            .map(|&ty| b.add_variable(nameless, ty, Qualifiers::new(Storage::ParameterIn), span))
            .collect();
        let function = Function {
            name: b.session.names.intern(name),
            parameters,
            result,
            result_flags: Flags::empty(),
            precision: Precision::None,
            body,
            span,
            control: 0,
            calls: Vec::new(),
        };
        self.add_function(b, Head(function, FunctionFacts::new(ROOT)))
    }

    /// Notes that the text at `site` uses what only `stages` have.
    pub fn demand(&mut self, site: Site, stages: Stages, name: Name) {
        if let Some(function) = site.function.filter(|_| site.is_evaluated) {
            self[function].demands.push(Demand { stages, name });
        } else if site.is_evaluated {
            self.unowned.push(Demand { stages, name });
        }
    }
}
