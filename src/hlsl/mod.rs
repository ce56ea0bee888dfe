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

use crate::{
    check::Builder,
    options::{Options, Stage},
    preprocess::Preprocessed,
    source::Session,
    syntax::{self, ast::Ast},
    tree::{FunctionId, Unit, VariableId},
};

/// With no stage, the source is a library, whose entry points name their own.
pub fn check(
    source: &Preprocessed,
    stage: Option<Stage>,
    options: &Options,
    session: &mut Session,
) -> Unit {
    let dialect = dialect::Dialect::new(stage, options);
    let Some((ast, damage)) = syntax::hlsl::parse(
        source,
        &|name| predeclared::is_type(name, &dialect),
        session,
    ) else {
        return Unit::default();
    };
    let reported = session.diagnostics.len();
    let mut unit = Unit::for_tokens(source.tokens.len());
    unit.origin.version = dialect.source_version();
    unit.binding_policy = dialect.conventions.binding_policy;
    unit.passes_shared_memory_in_place = true;
    unit.assignment_order = dialect.conventions.assignment_order;
    let mut checker = Checker {
        orders: declare::MatrixOrders::new(source, options, session),
        names: names::NameTable::new(&mut session.names),
        sema: sema::Sema::new(Builder::new(unit, session), dialect),
        ast: &ast,
        here: Site::at(names::ROOT),
        functions: Default::default(),
        templates: templates::Templates::new(source.tokens.len()),
        globals: Default::default(),
        wiring: Default::default(),
    };
    for item in &ast.items {
        checker.orders.start_item(item.end);
        checker.declare_outside_functions(item.declaration);
    }
    checker.instantiate_requested_bodies();
    if let Some(damage) = damage {
        damage.silence_echoes(reported, checker.sema.b.session);
    }
    if !checker.sema.b.session.diagnostics.has_errors() {
        checker.wrap_entry_points(source.end);
        checker.finish_globals();
    }
    if checker.sema.b.is_indexing() {
        checker.index_unused_templates();
        checker.note_contexts();
    }

    checker.sema.b.unit
}

/// Walks the AST. It alone looks names up, declares them and instantiates templates.
struct Checker<'a> {
    sema: sema::Sema<'a>,
    ast: &'a Ast,
    here: Site,
    names: names::NameTable,
    functions: declare::Functions,
    templates: templates::Templates,
    globals: declare::Globals,
    orders: declare::MatrixOrders,
    wiring: entry::Wiring,
}

/// Where the text that is being checked stands.
#[derive(Clone, Copy)]
struct Site {
    context: names::DeclContextId,
    function: Option<FunctionId>,
    this: Option<VariableId>,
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

impl<'a> Checker<'a> {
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
