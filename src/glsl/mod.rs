//! GLSL's rules: tokens in, typed tree out.
//!
//! What each version and extension has is in `tables/glsl`. All errors of a source are found in one
//! run, but after a syntax error a build gives only other syntax errors, since glslang stops there.

mod declare;
mod dialect;
mod directives;
mod expr;
mod features;
mod finish;
mod index;
mod keywords;
mod precision;
mod predeclared;
mod qualifiers;
mod sema;
mod statements;
mod vocabulary;

pub use dialect::Dialect;
pub use vocabulary::Vocabulary;

use declare::{relaxed, splitting};
use features::{Feature, Features};
use qualifiers::{allocations, defaults, modes};
use sema::{Sema, reject};

use crate::{
    check::{Builder, Overloads, Scopes},
    options::{Language, Options, Profile},
    preprocess::{Directive, Preprocessed},
    source::{Session, Span},
    syntax::{
        self, WrongSyntax,
        ast::{Ast, DeclarationId, DeclarationKind},
    },
    tree::{EntryPoint, Item, LinkPolicy, Origin, StmtKind, TypeId, Types, Unit, VariableId},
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

/// Walks the AST and resolves its names. Each other part of the state has the rules that change it.
struct Checker<'a, 't> {
    sema: Sema<'a>,
    /// The batch of items at hand.
    ast: &'t Ast,
    /// Those that are still to come.
    directives: &'a [Directive],
    scopes: Scopes<Binding>,
    overloads: Overloads,
    precisions: precision::Defaults,
    predeclared: predeclared::Instances,
    defaults: defaults::Defaults,
    allocations: allocations::Allocations,
    shader: modes::ShaderLayout,
    gathered: relaxed::Gathered,
    split: splitting::Split,
    current: statements::FunctionState,
    /// How many diagnostics there were when an expression past the limit on nesting was reached.
    errors_before_limit: Option<usize>,
}

pub fn check(
    source: &Preprocessed,
    dialect: &Dialect,
    options: &Options,
    session: &mut Session,
) -> Unit {
    let (reported, nothing) = (session.diagnostics.len(), Ast::default());
    let mut batches = syntax::glsl::batches(source, Features::new(dialect));
    let mut checker = Checker::new(source, &nothing, dialect, options, session);
    loop {
        match batches.next(checker.sema.b.session) {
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
    // Errors so far may be caused by the syntax error, so start again.
    session.diagnostics.truncate(reported);
    let (ast, mut damage) =
        syntax::glsl::parse_with_recovery(source, || Features::new(dialect), session);
    if session.index.is_none() {
        damage.spread(source);
    }
    let reported = session.diagnostics.len();
    let mut checker = Checker::new(source, &ast, dialect, options, session);
    checker.items();
    damage.silence_echoes(reported, checker.sema.b.session);
    checker.sema.b.unit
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
            link_policy: LinkPolicy {
                joins_units: dialect.profile != Profile::Es,
                checks_whole_stage: true,
                matches_by_name: true,
                assigns_locations: true,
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
            sema: Sema::new(Builder::new(unit, session), dialect, options),
            ast,
            directives: &source.directives,
            scopes: Scopes::default(),
            overloads: Overloads::default(),
            precisions: Default::default(),
            predeclared: Default::default(),
            defaults: defaults::Defaults::new(dialect, options),
            allocations: Default::default(),
            shader: Default::default(),
            gathered: Default::default(),
            split: Default::default(),
            current: Default::default(),
            errors_before_limit: None,
        }
    }

    fn items(&mut self) {
        for item in &self.ast.items {
            if self.has_given_up() {
                return;
            }
            self.directives_before(item.end);
            if let Some(initialiser) = self.declaration(item.declaration) {
                let stmt = self
                    .sema
                    .b
                    .stmt(initialiser, self.ast[item.declaration].span);
                self.sema.b.unit.items.push(Item::Initialiser(stmt));
            }
            if let Some(count) = self.errors_before_limit {
                self.sema.b.session.diagnostics.truncate(count);
            }
        }
    }

    fn types(&self) -> &Types {
        self.sema.types()
    }

    fn has_given_up(&self) -> bool {
        self.errors_before_limit.is_some() || self.sema.b.session.diagnostics.is_full()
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
        self.sema.b.unit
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
            _ => _ = self.sema.require(Feature::StraySemicolon, declaration.span),
        }
        None
    }

    fn note_passed_limit(&mut self) {
        self.errors_before_limit
            .get_or_insert(self.sema.b.session.diagnostics.len());
    }
}
