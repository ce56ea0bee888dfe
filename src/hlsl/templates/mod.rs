//! Templates. An instance is its template's declaration, checked in a context that binds the
//! parameters.
//!
//! | Part | Its job |
//! |---|---|
//! | `declare` | Records templates, their specialisations and their members that are defined outside |
//! | `pattern`, `deduction` | Template argument deduction and partial ordering, which need no checker |
//! | `substitution` | Binds parameters to arguments, and SFINAE |
//! | `classes`, `functions` | Instantiation |
//! | `unused` | The names in templates without an instance, for an editor |
//! | `stack` | What is being instantiated: for limits, and for messages |
//!
//! As in C++, naming `S<int>` makes only a type. Its members are instantiated when something needs
//! them, and the bodies of functions at the end of the source.

mod classes;
mod declare;
mod deduction;
mod functions;
mod pattern;
mod stack;
mod substitution;
mod unused;

use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

use pattern::Pattern;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stack::InstantiationStack;

pub use functions::Rejection;
pub use stack::{FrameId, Subject};

use super::{
    names::{DeclContextId, Meaning, OverloadSet, Point},
    types::{Argument, RecordId},
};
use crate::{
    source::{Arena, Diagnostics, Handle, List, Symbol},
    syntax::ast::{self, Name},
    tree::{FunctionId, MatrixOrder},
};

pub type TemplateId = Handle<Template>;
pub type Arguments = SmallVec<[Argument; 2]>;

/// A template with all its arguments.
#[derive(Clone)]
pub struct Instance {
    pub template: TemplateId,
    pub arguments: Arguments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Class,
    Function,
    Variable,
    Alias,
}

/// A `template <…>`, and where it stands.
#[derive(Clone, Copy)]
struct Header {
    parameters: List<ast::DeclarationId>,
    context: DeclContextId,
    point: Point,
    matrix_order: MatrixOrder,
}

#[derive(Clone, Copy)]
struct Declaration {
    name: Name,
    header: Header,
    /// What follows the header.
    inner: ast::DeclarationId,
    is_definition: bool,
}

/// A declaration that is for some arguments only: a partial specialisation, or a member of a
/// struct template that is defined outside it.
#[derive(Clone)]
struct Partial {
    declaration: Declaration,
    /// The arguments that it is for, in terms of its own parameters.
    written: List<ast::ExprId>,
    /// The same as patterns, once they have been needed.
    patterns: Option<Arc<[Pattern]>>,
}

pub struct Template {
    kind: Kind,
    /// The context that it is a member of.
    owner: DeclContextId,
    /// Where it is first declared.
    point: Point,
    /// Of a function, its first declaration; of a struct, its definition once it has one.
    primary: Declaration,
    /// Its other declarations, which may give defaults.
    redeclarations: Vec<Declaration>,
    specialisations: Vec<Partial>,
    outside_members: Vec<Partial>,
    /// Only what has succeeded. A key may leave out defaults.
    instances: FxHashMap<Arguments, Instantiated>,
    /// The structs that have been defined from it, each with its partial specialisation.
    records: Vec<(RecordId, Option<usize>)>,
    /// The patterns of a function's parameters, once they have been needed.
    parameter_patterns: Option<Arc<[Pattern]>>,
}

impl Template {
    /// The latest, since a member of one instance of a struct can be defined anew.
    fn definition(&self) -> Option<Declaration> {
        let all = self.redeclarations.iter().rev().chain([&self.primary]);
        all.copied().find(|declaration| declaration.is_definition)
    }
}

#[derive(Clone, Copy)]
enum Instantiated {
    Named(Meaning),
    Function(FunctionId),
}

pub struct Templates {
    all: Arena<Template>,
    /// By the key of their overloads.
    functions: FxHashMap<Symbol, Vec<TemplateId>>,
    stack: InstantiationStack,
    /// The diagnostics that SFINAE has set aside, the compile's own first.
    suspended: Vec<Diagnostics>,
}

impl Templates {
    pub fn new(token_count: usize) -> Self {
        Self {
            all: Arena::default(),
            functions: FxHashMap::default(),
            stack: InstantiationStack::new(token_count),
            suspended: Vec::new(),
        }
    }

    pub fn in_set(&self, set: OverloadSet) -> SmallVec<[TemplateId; 4]> {
        let all = self.functions.get(&set.key).into_iter().flatten().copied();
        all.filter(|&template| self[template].point <= set.horizon)
            .collect()
    }

    /// Adds the function templates under `used` to those under `own`.
    pub fn adopt(&mut self, own: Symbol, used: Symbol) {
        for template in self.in_set(OverloadSet::whole(used)) {
            let known = self.functions.entry(own).or_default();
            if !known.contains(&template) {
                known.push(template);
            }
        }
    }

    pub fn is_in_sfinae(&self) -> bool {
        !self.suspended.is_empty()
    }

    pub fn name(&self, template: TemplateId) -> Name {
        self[template].primary.name
    }
}

impl Index<TemplateId> for Templates {
    type Output = Template;
    fn index(&self, id: TemplateId) -> &Template {
        &self.all[id]
    }
}

impl IndexMut<TemplateId> for Templates {
    fn index_mut(&mut self, id: TemplateId) -> &mut Template {
        &mut self.all[id]
    }
}

/// A template's parameter, as the parser declares it.
#[derive(Clone, Copy)]
struct Parameter {
    name: Name,
    /// None for a type or a template.
    value_type: Option<ast::TypeId>,
    default: Option<ast::ExprId>,
}

impl Header {
    fn parameters(self, ast: &ast::Ast) -> impl Iterator<Item = Parameter> {
        ast[self.parameters].iter().filter_map(|&parameter| {
            let (ty, declarator) = ast.single_variable(parameter)?;
            Some(Parameter {
                name: declarator.name,
                value_type: Some(ty).filter(|&ty| !matches!(ast[ty].kind, ast::TypeKind::Any)),
                default: declarator.initialiser,
            })
        })
    }
}
