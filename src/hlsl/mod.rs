//! HLSL's rules: AST in, typed tree out.
//!
//! | Part | Its job |
//! |---|---|
//! | `conventions`, `dialect` | How glslang and DXC differ, and what the options make of the language |
//! | `names`, `predeclared` | What a name means |
//! | `modifiers`, `suffixes` | What a qualifier, an attribute, a semantic or a register means |
//! | `types` | Types as they are written, and the objects among them |
//! | `declare` | Variables, resources, structs and functions |
//! | `templates` | Their declarations, their instances, and the deduction of their arguments |
//! | `expr` | Expressions as they are written, and overload resolution |
//! | `sema` | Conversions, operators and the rest of what is done to checked values |
//! | `intrinsics` | The functions and methods that are more than a row of a table |
//! | `restrictions` | What the language forbids, and only DXC's dialect refuses |
//! | `vocabulary` | The built-ins as an editor lists them |
//! | `work_graphs` | Node shaders, their inputs and their outputs |
//! | `entry` | The wrapper that connects an entry point's parameters to the pipeline |
//!
//! The work is in three layers, and no layer can call the one above it. [`Checker`] walks the AST.
//! It lends [`intrinsics::Intrinsics`] and [`entry::EntryPoints`] the few tables that they need.
//! All three build the tree through [`sema::Sema`].
//!
//! Declarations are checked in the order of the source; `declare::bodies` says when bodies are.

mod conventions;
mod declare;
mod dialect;
mod entry;
mod expr;
mod flow;
mod intrinsics;
mod modifiers;
mod names;
mod predeclared;
mod restrictions;
mod sema;
mod statements;
mod suffixes;
mod templates;
mod types;
mod vocabulary;
mod work_graphs;

pub use dialect::predefined;
pub use vocabulary::Vocabulary;

use self::dialect::Dialect;
use crate::{
    check::Builder,
    options::{Options, Stage},
    preprocess::Preprocessed,
    source::{Session, Span},
    syntax::{WrongSyntax, ast::Ast, hlsl::Parser},
    tree::{FunctionId, Unit, VariableId},
};

/// With no stage, the source is a library, whose entry points name their own.
pub fn check(
    source: &Preprocessed,
    stage: Option<Stage>,
    options: &Options,
    session: &mut Session,
) -> Unit {
    let dialect = Dialect::new(stage, options);
    let is_type = |name: &str| predeclared::is_type(name, &dialect);
    // A numbered type takes its operands from a call anywhere in the source.
    let needs_whole_ast = session.index.is_some() || session.names.find("ext_type_def").is_some();
    if !needs_whole_ast {
        let reported = session.diagnostics.len();
        let parser = Parser::new(source, &is_type, &session.names);
        match check_in_batches(parser, source, dialect, session) {
            Ok(unit) => return unit,
            // Errors so far may be caused by the syntax error, so start again.
            Err(WrongSyntax) => session.diagnostics.truncate(reported),
        }
    }
    let parser = Parser::new(source, &is_type, &session.names);
    let Some((ast, damage)) = parser.with_recovery(source, session) else {
        return Unit::default();
    };
    let reported = session.diagnostics.len();
    let mut checker = Checker::new(source, &ast, dialect, session);
    checker.declare_items();
    checker.instantiate_requested_bodies();
    if let Some(damage) = damage {
        damage.silence_echoes(reported, checker.sema.b.session);
    }
    checker.into_unit(source.end)
}

fn check_in_batches(
    parser: Parser,
    source: &Preprocessed,
    dialect: Dialect,
    session: &mut Session,
) -> Result<Unit, WrongSyntax> {
    let (mut batches, nothing) = (parser.in_batches(), Ast::default());
    let mut checker = Checker::new(source, &nothing, dialect, session);
    while let Some(ast) = batches.next(checker.sema.b.session)? {
        let mut reading = checker.reading(ast);
        reading.declare_items();
        checker = reading.reading(&nothing);
    }
    let mut checker = checker.reading(batches.ast());
    checker.instantiate_requested_bodies();
    Ok(checker.into_unit(source.end))
}

/// Walks the AST. It alone looks names up, declares them and instantiates templates.
struct Checker<'a, 't> {
    sema: sema::Sema<'a>,
    /// The batch of items at hand, and the templates before it.
    ast: &'t Ast,
    here: Site,
    names: names::NameTable,
    functions: declare::Functions,
    templates: templates::Templates,
    globals: declare::Globals,
    orders: declare::MatrixOrders,
    wiring: entry::Wiring,
    /// Those of the bodies that are being checked.
    stray_indices: Vec<expr::StrayIndex>,
}

/// Where the text that is being checked stands.
#[derive(Clone, Copy)]
struct Site {
    context: names::DeclContextId,
    function: Option<FunctionId>,
    this: Option<VariableId>,
    /// False in `sizeof` and `decltype`, and in an arm that is dropped.
    is_evaluated: bool,
}

impl Site {
    /// In a namespace or a struct, out of sight of any function's locals.
    fn at(context: names::DeclContextId) -> Self {
        Self {
            context,
            function: None,
            this: None,
            is_evaluated: true,
        }
    }
}

impl<'a, 't> Checker<'a, 't> {
    fn new(
        source: &Preprocessed,
        ast: &'t Ast,
        dialect: Dialect<'a>,
        session: &'a mut Session,
    ) -> Self {
        let mut unit = Unit::for_tokens(source.tokens.len());
        unit.origin.version = dialect.source_version();
        unit.binding_policy = dialect.conventions.binding_policy;
        unit.passes_shared_memory_in_place = true;
        unit.assignment_order = dialect.conventions.assignment_order;
        Self {
            orders: declare::MatrixOrders::new(source, dialect.options, session),
            names: names::NameTable::new(&mut session.names, source.tokens.len()),
            sema: sema::Sema::new(Builder::new(unit, session), dialect),
            ast,
            here: Site::at(names::ROOT),
            functions: declare::Functions::for_tokens(source.tokens.len()),
            templates: templates::Templates::new(source.tokens.len()),
            globals: Default::default(),
            wiring: Default::default(),
            stray_indices: Vec::new(),
        }
    }

    fn reading<'other>(self, ast: &'other Ast) -> Checker<'a, 'other> {
        Checker { ast, ..self }
    }

    fn declare_items(&mut self) {
        for item in &self.ast.items {
            self.orders.start_item(item.end);
            self.declare_outside_functions(item.declaration);
        }
    }

    fn into_unit(mut self, end: Span) -> Unit {
        if !self.sema.b.session.diagnostics.has_errors() {
            self.wrap_entry_points(end);
            self.finish_globals();
        }
        if self.sema.b.is_indexing() {
            self.index_unused_templates();
            self.note_contexts();
        }
        self.sema.b.unit
    }

    fn intrinsics(&mut self) -> intrinsics::Intrinsics<'_, 'a> {
        intrinsics::Intrinsics {
            sema: &mut self.sema,
            functions: &mut self.functions,
            wiring: &mut self.wiring,
            here: self.here,
            template_arguments: None,
        }
    }

    pub(in crate::hlsl) fn within<T>(
        &mut self,
        context: Site,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.here, context);
        let checked = check(self);
        self.here = outer;
        checked
    }
}
