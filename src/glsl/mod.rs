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
use qualifiers::{defaults, modes, slots};

use crate::{
    check::{Builder, Overloads, Scopes},
    options::{Language, Options, Stage},
    preprocess::Preprocessed,
    source::{Arena, Session, Span},
    syntax::{
        self,
        ast::{Ast, DeclarationId, DeclarationKind},
    },
    tree::{EntryPoint, FunctionId, Item, Origin, StmtKind, TypeId, Unit, VariableId},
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

struct Checker<'a> {
    b: Builder<'a>,
    ast: &'a Ast,
    options: &'a Options,
    stage: Stage,
    features: Features,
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
    let ast = syntax::glsl::parse(source, Features::new(dialect), session);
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
        exprs: Arena::with_capacity(ast.exprs.len() + ast.exprs.len() / 4),
        ..Unit::default()
    };
    let mut checker = Checker {
        b: Builder::new(unit, session),
        ast: &ast,
        options,
        stage,
        features: Features::new(dialect),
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
    };
    checker.items(source);
    checker.b.unit
}

impl Checker<'_> {
    fn items(&mut self, source: &Preprocessed) {
        let mut directives = source.directives.iter().peekable();
        for item in &self.ast.items {
            // The parser had read one token past the item.
            while let Some(directive) =
                directives.next_if(|directive| directive.position + 1 < item.position)
            {
                self.directive(directive);
            }
            if let Some(initialiser) = self.declaration(item.declaration) {
                let stmt = self.b.stmt(initialiser, self.ast[item.declaration].span);
                self.b.unit.items.push(Item::Initialiser(stmt));
            }
            if let Some(count) = self.trusted {
                return self.b.session.diagnostics.truncate(count);
            }
            if self.b.session.diagnostics.is_full() {
                return;
            }
        }
        directives.for_each(|directive| self.directive(directive));
        self.finish(source.end);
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
