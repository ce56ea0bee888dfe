//! GLSL's rules: tokens in, typed tree out.
//!
//! What each version and extension has is in `tables/glsl`. All errors of a source are found in one
//! run, but after a syntax error only other syntax errors are, since the rest would be guesses.

mod declare;
mod dialect;
mod directives;
mod expr;
mod features;
mod finish;
mod keywords;
mod precision;
mod predeclared;
mod qualifiers;
mod statements;

pub use dialect::Dialect;
pub use predeclared::constants::default_limit;

use declare::{relaxed, splitting};
use features::{Feature, Features};
use keywords::{KEYWORDS, Keyword};
use qualifiers::{defaults, modes, slots};

use crate::{
    builtins::{GLSL_FUNCTIONS, Lookup, NeedsId},
    check::{Builder, Overloads, Scopes},
    options::{Language, Options, Stage},
    preprocess::{Directive, Preprocessed},
    source::{Session, Span},
    syntax::{
        self,
        ast::{Ast, DeclarationId, DeclarationKind, Name},
        glsl::{Batches, WrongSyntax},
    },
    tree::{EntryPoint, FunctionId, Item, Origin, RowId, StmtKind, TypeId, Unit, VariableId},
};

/// What a name means.
#[derive(Clone, Copy)]
enum Binding {
    Variable(VariableId),
    /// A member of a block without an instance name.
    Member(VariableId, u32),
    Type(TypeId),
    Function,
    /// Has been reported.
    Unknown,
}

struct Checker<'a, 't> {
    b: Builder<'a>,
    /// The batch of items at hand.
    ast: &'t Ast,
    /// Those that are still to come.
    directives: &'a [Directive],
    options: &'a Options,
    stage: Stage,
    features: Features,
    keywords: Lookup<Keyword>,
    functions: Lookup<RowId>,
    scopes: Scopes<Binding>,
    overloads: Overloads,
    precisions: precision::Defaults,
    predeclared: predeclared::Instances,
    defaults: defaults::Defaults,
    slots: slots::Slots,
    shader: modes::Shader,
    gathered: relaxed::Gathered,
    split: splitting::Split,
    current: statements::Current,
    /// How many diagnostics there were when the first syntax error was reached.
    trusted: Option<usize>,
}

pub fn check(
    source: &Preprocessed,
    dialect: &Dialect,
    options: &Options,
    session: &mut Session,
) -> Unit {
    let (reported, nothing) = (session.diagnostics.len(), Ast::default());
    let mut batches = Batches::new(source, Features::new(dialect));
    let mut checker = Checker::new(source, &nothing, dialect, options, session);
    loop {
        match batches.next(checker.b.session) {
            Ok(Some(ast)) => {
                let mut reading = Checker { ast, ..checker };
                reading.items();
                checker = Checker {
                    ast: &nothing,
                    ..reading
                };
            }
            Ok(None) => return checker.into_unit(source.end),
            Err(WrongSyntax) => break,
        }
    }
    // What was found may be an echo of the mistake, so all is done again with that in sight.
    session.diagnostics.truncate(reported);
    let ast = syntax::glsl::parse_with_recovery(source, Features::new(dialect), session);
    let mut checker = Checker::new(source, &ast, dialect, options, session);
    checker.items();
    checker.into_unit(source.end)
}

impl<'a, 't> Checker<'a, 't> {
    fn new(
        source: &'a Preprocessed,
        ast: &'t Ast,
        dialect: &Dialect,
        options: &'a Options,
        session: &'a mut Session,
    ) -> Self {
        let name = session
            .names
            .intern(options.entry_point.as_deref().unwrap_or("main"));
        let (stage, model) = (dialect.stage, dialect.stage.execution_model());
        let unit = Unit {
            origin: Origin {
                language: Language::Glsl,
                version: dialect.version,
                profile: dialect.profile,
                is_for_vulkan: dialect.is_vulkan(),
                extensions: Vec::new(),
            },
            entry_points: vec![EntryPoint {
                stage,
                model,
                function: None,
                name,
                modes: Vec::new(),
                interface: Vec::new(),
            }],
            ..Unit::for_tokens(source.tokens.len())
        };
        Self {
            b: Builder::new(unit, session),
            ast,
            directives: &source.directives,
            options,
            stage,
            features: Features::new(dialect),
            keywords: Lookup::new(&KEYWORDS),
            functions: Lookup::new(&GLSL_FUNCTIONS),
            scopes: Scopes::default(),
            overloads: Overloads::default(),
            precisions: precision::Defaults::new(dialect),
            predeclared: Default::default(),
            defaults: defaults::Defaults::new(dialect, options),
            slots: Default::default(),
            shader: Default::default(),
            gathered: Default::default(),
            split: Default::default(),
            current: Default::default(),
            trusted: None,
        }
    }

    fn items(&mut self) {
        for item in &self.ast.items {
            if self.has_given_up() {
                return;
            }
            self.directives_before(item.end);
            if let Some(initialiser) = self.declaration(item.declaration) {
                let stmt = self.b.stmt(initialiser, self.ast[item.declaration].span);
                self.b.unit.items.push(Item::Initialiser(stmt));
            }
            if let Some(count) = self.trusted {
                self.b.session.diagnostics.truncate(count);
            }
        }
    }

    fn has_given_up(&self) -> bool {
        self.trusted.is_some() || self.b.session.diagnostics.is_full()
    }

    fn directives_before(&mut self, token: u32) {
        while let Some((directive, rest)) = self.directives.split_first()
            && directive.position < token
        {
            self.directives = rest;
            self.directive(directive);
        }
    }

    fn into_unit(mut self, end: Span) -> Unit {
        if !self.has_given_up() {
            self.directives_before(u32::MAX);
            self.finish(end);
        }
        self.b.unit
    }

    /// Gives what must run to initialise the variables that it declares.
    fn declaration(&mut self, id: DeclarationId) -> Option<StmtKind> {
        let declaration = &self.ast[id];
        match declaration.kind {
            DeclarationKind::Variables { ty, declarators } => {
                return self.variables(declaration, ty, &self.ast[declarators]);
            }
            DeclarationKind::Function { .. } => self.function(declaration),
            DeclarationKind::Block {
                name,
                members,
                instance,
                ..
            } => self.block(declaration, name, &self.ast[members], instance),
            DeclarationKind::Qualifiers(names) => self.requalify(declaration, &self.ast[names]),
            DeclarationKind::Precision(ty) => self.precision_statement(declaration, ty),
            _ if declaration.span.is_none() => self.reach_syntax_error(),
            _ => _ = self.require(Feature::StraySemicolon, declaration.span),
        }
        None
    }

    fn keyword_rows(&mut self, name: Name) -> &'static [(NeedsId, Keyword)] {
        self.keywords.get(name.symbol, &self.b.session.names)
    }

    fn function_rows(&mut self, name: Name) -> &'static [(NeedsId, RowId)] {
        self.functions.get(name.symbol, &self.b.session.names)
    }

    fn reach_syntax_error(&mut self) {
        self.trusted.get_or_insert(self.b.session.diagnostics.len());
    }

    fn entry(&mut self) -> &mut EntryPoint {
        &mut self.b.unit.entry_points[0]
    }

    fn is_entry(&self, function: Option<FunctionId>) -> bool {
        function.is_some() && function == self.b.unit.entry_points[0].function
    }

    /// Reports the first rule that is broken, and gives whether all hold.
    #[inline(always)]
    fn forbid<const N: usize>(&mut self, span: Span, rules: [(bool, &str); N]) -> bool {
        // Inlined and unrolled, this never builds the array.
        for &(is_broken, message) in &rules {
            if is_broken {
                self.refuse(span, message);
                return false;
            }
        }
        true
    }

    #[cold]
    fn refuse(&mut self, span: Span, message: &str) {
        self.b.error(span, message);
    }
}
