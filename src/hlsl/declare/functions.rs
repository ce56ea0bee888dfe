//! Functions and methods: their signatures now, and their bodies when their turn comes.

use std::{
    collections::VecDeque,
    ops::{Index, IndexMut},
};

use crate::{
    check::{Overloads, statements},
    codes::Op,
    hlsl::{
        Checker, Site,
        modifiers::{Attribute, Keywords, Modifiers, Places},
        names::{DeclContextId, Meaning, ROOT},
        suffixes::Suffixes,
    },
    options::Stages,
    source::{List, Span, Symbol},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{
        Body, ExprId, Flags, Function, FunctionId, Item, Length, Mode, Parameters, Precision,
        Qualifiers, StmtId, Storage, TypeId, Unit, VariableId,
    },
};

/// SPIR-V's function control bit.
const DONT_INLINE: u32 = 2;

/// What HLSL knows of a function beyond what the tree does.
pub struct FunctionFacts {
    /// Where the names in it are looked up.
    pub context: DeclContextId,
    pub has_this: bool,
    /// Its attributes, and the semantic of its result.
    pub modifiers: Modifiers,
    /// All but `this`.
    pub parameters: Vec<Parameter>,
    /// 0 unless it is a template's instance; then higher for a template that takes more.
    pub generality: usize,
    /// What it uses that only some stages have.
    pub demands: Vec<Demand>,
    /// Its strongest reason to have threads in quads.
    pub quads: Option<(QuadUse, Span)>,
    /// The built-in variables that it reads or writes itself.
    pub builtins: Vec<VariableId>,
    /// The execution modes that it asks for.
    pub modes: Vec<Mode>,
    /// Its first declaration. These are numbered in the order of the source.
    pub declaration: Option<ast::DeclarationId>,
    pub is_defined: bool,
    /// The definition whose body has not been checked.
    pending: Option<ast::DeclarationId>,
    is_needed: bool,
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
    queue: VecDeque<FunctionId>,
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
    fn new(context: DeclContextId) -> Self {
        let (modifiers, parameters, demands) = Default::default();
        Self {
            context,
            has_this: false,
            modifiers,
            parameters,
            generality: 0,
            demands,
            quads: None,
            builtins: Vec::new(),
            modes: Vec::new(),
            declaration: None,
            is_defined: false,
            pending: None,
            is_needed: false,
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
pub struct Head(Function, pub FunctionFacts);

impl Head {
    /// All but that of `this`.
    pub fn parameter_types(&self, unit: &Unit) -> impl Iterator<Item = TypeId> {
        self.0
            .parameters
            .iter()
            .skip(self.1.has_this.into())
            .map(|&parameter| unit[parameter].ty)
    }
}

impl Checker<'_> {
    /// The key of a name's overloads in a context, which is bound to them if it was not.
    pub(in crate::hlsl) fn overload_key(&mut self, owner: DeclContextId, name: Name) -> Symbol {
        match self.names.own(owner, name.symbol) {
            Some((Meaning::Functions(key), _)) => return key,
            Some((_, earlier)) => self.report_redeclared(name, earlier),
            None => {}
        }
        let key = if owner == ROOT {
            name.symbol
        } else {
            self.intern(&format!("{}@{}", self.b.name(name.symbol), owner.index()))
        };
        self.names.set(owner, name, Meaning::Functions(key));
        key
    }

    /// `using a::f;`
    pub(super) fn adopt_overloads(&mut self, own: Symbol, used: Symbol) {
        for function in self.functions.overloads.named(used).to_vec() {
            if !self.functions.overloads.named(own).contains(&function) {
                self.functions.overloads.add(&self.b.unit, own, function);
            }
        }
        self.templates.adopt(own, used);
    }

    pub(super) fn declare_function(&mut self, id: ast::DeclarationId, owner: DeclContextId) {
        let DeclarationKind::Function { name, .. } = self.ast[id].kind else {
            return;
        };
        let (mut head, key) = (
            self.function_head(id, owner),
            self.overload_key(owner, name),
        );
        let earlier_with = |this: &Self, parameters: &[VariableId]| {
            this.functions.overloads.exact(
                &this.b.unit,
                key,
                parameters
                    .iter()
                    .map(|&parameter| this.b.unit[parameter].ty),
            )
        };
        // A static method's definition does not say `static` again.
        if head.1.has_this
            && earlier_with(self, &head.0.parameters[1..])
                .is_some_and(|earlier| !self.functions[earlier].has_this)
        {
            head.0.parameters.remove(0);
            head.1.has_this = false;
        }
        let function = match earlier_with(self, &head.0.parameters)
            .filter(|&earlier| self.functions[earlier].has_this == head.1.has_this)
        {
            Some(earlier) => self.redeclare(earlier, head, name),
            None => {
                let function = self.add_function(head);
                self.functions.overloads.add(&self.b.unit, key, function);
                function
            }
        };
        // A method of a template's instance is checked only if it is called.
        if !self.names.contexts[self.here.context].is_in_template
            || self.functions[function].is_needed
        {
            self.need_body(function);
        }
    }

    pub(in crate::hlsl) fn redeclare(
        &mut self,
        earlier: FunctionId,
        Head(function, mut facts): Head,
        name: Name,
    ) -> FunctionId {
        let (known, span) = (&self.functions[earlier], self.b.unit[earlier].span);
        let results = [function.result, self.b.unit[earlier].result];
        let is_overridable =
            self.names.contexts[known.context].is_in_template && known.pending.is_some();
        let problem = if facts.is_defined && known.is_defined && !is_overridable {
            "is already defined"
        } else if results[0] != results[1] && !results.contains(&TypeId::ERROR) {
            "was declared with another result, and overloads must differ in their parameters"
        } else {
            facts
                .parameters
                .iter_mut()
                .zip(&known.parameters)
                .for_each(|(new, old)| new.default = new.default.or(old.default));
            if facts.modifiers.settings.is_empty() {
                facts.modifiers.settings = known.modifiers.settings;
            }
            if facts.is_defined || !known.is_defined {
                (facts.is_needed, facts.generality, facts.declaration) =
                    (known.is_needed, known.generality, known.declaration);
                (self.b.unit[earlier], self.functions[earlier]) = (function, facts);
            }
            return earlier;
        };
        self.b
            .error(
                name.span,
                format!("`{}` {problem}", self.b.name(name.symbol)),
            )
            .label(span, "first here");
        earlier
    }

    pub(in crate::hlsl) fn add_function(&mut self, Head(function, facts): Head) -> FunctionId {
        self.functions.facts.push(facts);
        self.b.unit.functions.push(function)
    }

    /// A function that the checker writes itself. Its body is empty until [`Self::set_body`].
    pub(in crate::hlsl) fn made_function(
        &mut self,
        name: &str,
        parameters: &[TypeId],
        span: Span,
    ) -> FunctionId {
        let nameless = self.b.session.names.empty();
        let parameters = parameters
            .iter()
            .map(|&ty| {
                self.b
                    .add_variable(nameless, ty, Qualifiers::new(Storage::ParameterIn), span)
            })
            .collect();
        let function = Function {
            name: self.intern(name),
            parameters,
            result: TypeId::VOID,
            result_flags: Flags::empty(),
            precision: Precision::None,
            body: Body::Statements(List::EMPTY),
            span,
            control: 0,
            calls: Vec::new(),
        };
        let id = self.add_function(Head(function, FunctionFacts::new(ROOT)));
        self.b.unit.items.push(Item::Function(id));
        id
    }

    pub(in crate::hlsl) fn set_body(
        &mut self,
        function: FunctionId,
        stmts: impl IntoIterator<Item = StmtId>,
    ) {
        self.b.unit[function].body = Body::Statements(self.b.unit.stmt_lists.add(stmts));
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
            declaration: Some(id),
            is_defined: body.is_some(),
            pending: body.map(|_| id),
            ..FunctionFacts::new(self.here.context)
        };
        let span = self.ast[result].span;
        let mut result = self.declared_type(result, &mut facts.modifiers).ty;
        if facts.modifiers.has(Keywords::AUTO) {
            self.b.error(
                span,
                "shaderc-rs does not deduce a function's result; name its type in place of `auto`",
            );
            result = TypeId::ERROR;
        } else if self.b.unit.types.innermost(result) == TypeId::STRING {
            self.b.error(span, "a function cannot return a string");
        }
        facts.modifiers.semantic = self.suffixes(semantics).semantic;
        let record = self.names.contexts[owner]
            .record
            .filter(|_| !facts.modifiers.has(Keywords::STATIC));
        let mut parameters =
            Parameters::with_capacity(written.len() + usize::from(record.is_some()));
        if let Some(record) = record {
            let (this, ty) = (self.intern("this"), self.facts.records[record].ty);
            parameters.push(self.b.add_variable(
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
        let body = self
            .setting(facts.modifiers, Attribute::Instruction)
            .map_or(Body::Missing, |setting| Body::Instruction {
                op: Op(self.number_in(setting, 0).unwrap_or(0) as u16),
                set: self.string_in(setting, 1),
            });
        let control = if self.setting(facts.modifiers, Attribute::NoInline).is_some() {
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
        let (typed, name) = (self.declared_type(ty, &mut modifiers), declarator.name);
        if typed.ty == TypeId::VOID && count == 1 && self.b.name(name.symbol).is_empty() {
            return None;
        }
        let ty = self.dimensioned(typed.ty, declarator.dimensions);
        let ty = match self.b.unit.types.as_array(ty) {
            Some((element, Length::Implicit)) if self.b.unit.types.contains_resource(element) => {
                self.b.unit.types.array(element, Length::Runtime)
            }
            Some((_, Length::Implicit)) => {
                self.b.error(name.span, "an array parameter needs a size");
                TypeId::ERROR
            }
            _ if [TypeId::VOID, TypeId::STRING].contains(&self.b.unit.types.innermost(ty)) => {
                self.complete(ty, name)
            }
            _ => ty,
        };
        let is_reference = self.setting(modifiers, Attribute::Reference).is_some()
            || modifiers.has(Keywords::MESH_OUTPUT | Keywords::GROUPSHARED)
            || matches!(self.b.unit.types.as_array(ty), Some((_, Length::Runtime)));
        let mut qualifiers = Qualifiers::new(
            match (modifiers.has(Keywords::IN), modifiers.has(Keywords::OUT)) {
                _ if is_reference => Storage::ParameterReference,
                (true, true) => Storage::ParameterInOut,
                (false, true) => Storage::ParameterOut,
                (_, false) => Storage::ParameterIn,
            },
        );
        qualifiers.flags |= value_flags(modifiers);
        qualifiers.flags.set(
            Flags::IMMUTABLE,
            modifiers.has(Keywords::CONST) && !self.b.unit.types.contains_resource(ty),
        );
        qualifiers.flags.set(
            Flags::LITERAL,
            self.setting(modifiers, Attribute::Literal).is_some(),
        );
        let (variable, suffixes) = (
            self.b.add_variable(name.symbol, ty, qualifiers, name.span),
            self.suffixes(declarator.semantics),
        );
        if modifiers.has(Keywords::MESH_OUTPUT) {
            self.wiring
                .mesh_parameters
                .push((variable, modifiers.keywords & Keywords::MESH_OUTPUT));
        }

        let earlier = self.functions.unowned.len();
        // A template's default need only suit the instances that are called without the argument.
        let default = declarator.initialiser.and_then(|default| {
            let check = |this: &mut Self| Some(this.initial_value(default, ty));
            if self.names.contexts[self.here.context].is_in_template {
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

    /// Has a function's body checked, now or when it is defined.
    pub(in crate::hlsl) fn need_body(&mut self, function: FunctionId) {
        let facts = &mut self.functions[function];
        facts.is_needed = true;
        if facts.pending.is_some() {
            self.functions.queue.push_back(function);
        }
    }

    pub(super) fn check_bodies(&mut self) {
        while let Some(function) = self.functions.queue.pop_front() {
            let facts = &mut self.functions[function];
            let this = facts.has_this.then(|| self.b.unit[function].parameters[0]);
            if let Some(DeclarationKind::Function {
                body: Some(body), ..
            }) = facts
                .pending
                .take()
                .map(|definition| self.ast[definition].kind)
            {
                let context = Site {
                    function: Some(function),
                    this,
                    ..Site::at(facts.context)
                };
                self.within(context, |this| this.check_body(function, body));
            }
        }
    }

    fn check_body(&mut self, function: FunctionId, body: List<ast::StmtId>) {
        self.names.locals.enter();
        for index in 0..self.b.unit[function].parameters.len() {
            let variable = self.b.unit[function].parameters[index];
            let name = Name {
                symbol: self.b.unit[variable].name,
                span: self.b.unit[variable].span,
            };
            self.bind(name, Meaning::Variable(variable));
        }
        // glslang lets a local hide a parameter.
        self.names.locals.enter();
        let (ast, result) = (self.ast, self.b.unit[function].result);
        self.b.unit[function].body = Body::Statements(statements::body(self, ast, body, result));
        self.names.locals.leave();
        self.names.locals.leave();
        self.b.unit.items.push(Item::Function(function));
    }

    /// Notes that the function being checked uses what only `stages` have.
    pub(in crate::hlsl) fn demand(&mut self, stages: Stages, name: &str, span: Span) {
        if stages != Stages::ALL {
            let name = self.made_name(name, span);
            self.demand_for(stages, name);
        }
    }

    pub(in crate::hlsl) fn demand_for(&mut self, stages: Stages, name: Name) {
        if let Some(function) = self.here.function.filter(|_| self.here.is_evaluated) {
            self.functions[function]
                .demands
                .push(Demand { stages, name });
        } else if self.here.is_evaluated {
            self.functions.unowned.push(Demand { stages, name });
        }
    }
}
