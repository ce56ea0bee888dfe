//! The typed tree as text, in glslang's spelling: `-i`. That spelling's oddities live here alone.

mod expr;
mod header;
mod mangle;
mod results;
mod spelling;
mod stmt;
mod types;

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::{
    options::{Language, Profile, Stage},
    source::{Session, Span},
    tree::{
        Body, ExprId, ExprKind, Flags, FunctionId, Item, Length, Qualifiers, StmtId, Storage,
        StructId, Type, Unit, VariableId,
    },
};

/// A source line; with none, the dump has `?`.
type Line = Option<u32>;

/// Something still to be printed. A list of these stands in for recursion, since a chain of
/// operators is deep.
enum Task {
    Text(Line, String),
    Expr(ExprId),
    Stmt(StmtId),
    /// These, one level further in.
    Nested(Vec<Task>),
}

struct Printer<'a> {
    unit: &'a Unit,
    session: &'a Session,
    linked: bool,
    /// For each runtime array, by its block: one more than its largest index, or none if that is
    /// not constant.
    indexed: FxHashMap<StructId, Option<u32>>,
    nameless: Vec<VariableId>,
}

/// One `Shader version: …` section. A linked unit has sized its arrays, and lost the functions that
/// nothing calls.
pub fn dump(unit: &Unit, session: &Session, linked: bool) -> String {
    let nameless = unit
        .globals
        .iter()
        .copied()
        .filter(|&global| {
            unit[global].name == session.names.empty()
                && (is_listed(unit, global) || is_requalified(unit, global))
        })
        .collect();
    let printer = Printer {
        unit,
        session,
        linked,
        indexed: runtime_indices(unit),
        nameless,
    };
    let mut out = printer.header();
    let mut pending = vec![
        (Task::Nested(printer.items()), 0),
        (Task::Text(None, "Sequence".into()), 0),
    ];
    while let Some((task, depth)) = pending.pop() {
        let (tasks, depth) = match task {
            Task::Text(line, text) => {
                let line = line.map_or("? ".into(), |line| line.to_string());
                let _ = writeln!(out, "0:{line}{:indent$}{text}", "", indent = 2 * depth);
                continue;
            }
            Task::Expr(expr) => (printer.expr(expr), depth),
            Task::Stmt(stmt) => (printer.stmt(stmt), depth),
            Task::Nested(tasks) => (tasks, depth + 1),
        };
        pending.extend(tasks.into_iter().rev().map(|task| (task, depth)));
    }
    out
}

/// The qualifiers of a variable, and of its members.
fn all_qualifiers(unit: &Unit, global: VariableId) -> impl Iterator<Item = &Qualifiers> {
    let members = unit
        .types
        .as_struct(unit[global].ty)
        .into_iter()
        .flat_map(|it| &it.members);
    members
        .map(|member| &member.qualifiers)
        .chain([&unit[global].qualifiers])
}

fn is_requalified(unit: &Unit, global: VariableId) -> bool {
    all_qualifiers(unit, global).any(|it| it.has(Flags::INVARIANT | Flags::PRECISE))
}

/// A built-in is a linker object only if the source declares it again, or decides its size.
fn is_listed(unit: &Unit, global: VariableId) -> bool {
    let (variable, stage) = (
        &unit[global],
        unit.entry_points.first().map(|entry| entry.stage),
    );
    let is_sized_by_layout = unit.types.as_array(variable.ty).is_some()
        && (variable.qualifiers.storage == Storage::Output || stage == Some(Stage::Geometry));
    !variable.qualifiers.inferred.is_predeclared
        || !variable.span.is_none()
        || variable.qualifiers.storage == Storage::Constant
        || !is_requalified(unit, global)
            && (is_sized_by_layout
                || all_qualifiers(unit, global).any(|it| it.inferred.is_sized_by_use))
}

fn runtime_indices(unit: &Unit) -> FxHashMap<StructId, Option<u32>> {
    let mut indexed = FxHashMap::default();
    for (_, expr) in unit.exprs.iter() {
        if let ExprKind::Index { base: array, index } = expr.kind
            && let ExprKind::Member { base, .. } = unit[array].kind
            && let (Type::Struct(block), Type::Array(_, Length::Runtime)) = (
                unit.types.get(unit[base].ty),
                unit.types.get(unit[array].ty),
            )
        {
            let known: &mut Option<u32> = indexed.entry(block).or_insert(Some(1));
            *known = known
                .zip(unit.integer(index))
                .map(|(size, index)| size.max((index as u32).saturating_add(1)));
        }
    }
    indexed
}

/// A line, and what stands under it.
fn node(
    line: Line,
    text: impl Into<String>,
    children: impl IntoIterator<Item = Task>,
) -> Vec<Task> {
    vec![
        Task::Text(line, text.into()),
        Task::Nested(children.into_iter().collect()),
    ]
}

impl Printer<'_> {
    fn line(&self, span: Span) -> Line {
        Some(self.session.files.locate(span.start)?.line).filter(|&line| line != 0)
    }

    fn last_line(&self, span: Span) -> Line {
        self.line(Span {
            start: self.session.files.end_of(span).saturating_sub(1),
            ..span
        })
    }

    fn stage(&self) -> Option<Stage> {
        self.unit.entry_points.first().map(|entry| entry.stage)
    }

    fn is_glsl(&self) -> bool {
        self.unit.origin.language == Language::Glsl
    }

    fn has_precision(&self) -> bool {
        let origin = &self.unit.origin;
        self.is_glsl() && (origin.is_for_vulkan || origin.profile == Profile::Es)
    }

    fn items(&self) -> Vec<Task> {
        let unit = self.unit;
        let roots = unit
            .entry_points
            .iter()
            .filter_map(|entry| entry.function)
            .chain(unit.initialiser_calls.iter().map(|call| call.0));
        let mut is_called = vec![!self.linked; unit.functions.len()];
        unit.callees_first(roots, |_, _| {})
            .into_iter()
            .for_each(|function| is_called[function.index()] = true);
        let mut tasks: Vec<_> = unit
            .items
            .iter()
            .flat_map(|&item| match item {
                Item::Function(function) if is_called[function.index()] => self.function(function),
                Item::Function(_) => Vec::new(),
                Item::Initialiser(stmt) => vec![Task::Stmt(stmt)],
            })
            .collect();
        let globals = unit
            .globals
            .iter()
            .filter(|&&global| is_listed(unit, global))
            .flat_map(|&global| self.symbol(global, None, None));
        tasks.extend(node(
            None,
            "Linker Objects",
            globals.chain(self.implicit_objects()),
        ));
        tasks
    }

    /// An HLSL function has the line of its `{`.
    fn shown_place(&self, name: Span) -> Span {
        let rest = self.session.files.text(Span {
            end: u32::MAX,
            ..name
        });
        let skipped = rest.find('{').unwrap_or(0);
        Span {
            start: name.start + skipped as u32,
            ..name
        }
    }

    fn function(&self, id: FunctionId) -> Vec<Task> {
        let function = &self.unit[id];
        let line = if self.is_glsl() {
            self.last_line(function.span)
        } else {
            self.line(self.shown_place(function.span))
        };
        let parameters = function.parameters.iter().flat_map(|&parameter| {
            match self.unit[parameter].name == self.session.names.empty() {
                true => vec![Task::Text(
                    line,
                    format!("'' ({})", self.variable_type(parameter, None)),
                )],
                false => self.symbol(parameter, line, None),
            }
        });
        let mut parts = node(line, "Function Parameters: ", parameters);
        if let Body::Statements(body) = function.body {
            parts.extend(self.sequence(&self.unit[body], self.is_glsl()));
        }
        let result = self.result_type(function.result, function.precision);
        node(
            line,
            format!("Function Definition: {} ({result})", self.mangled(id)),
            parts,
        )
    }
}
