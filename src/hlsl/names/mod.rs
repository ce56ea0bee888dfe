//! What has been declared, in which context and at which point of the source.
//!
//! [`NameTable`] only stores declarations. [`Lookup`] is a read-only view of it from one context,
//! which hides all that was declared later. So a template that is instantiated at the end of the
//! source still binds its names as they were where it is written: C++'s two-phase lookup.

mod associated;
mod index;
mod lookup;
mod resolve;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub use associated::associated_namespaces;
pub use lookup::{Lookup, Resolutions};

use super::{
    intrinsics::Intrinsic,
    predeclared::Feature,
    templates::TemplateId,
    types::{Generic, RecordId, Typed},
};
use crate::{
    builtins::NeedsId,
    check::Scopes,
    source::{Arena, Handle, List, Names, Span, Symbol},
    syntax::ast::{self, Name},
    tree::{ExprId, MatrixOrder, TypeId, VariableId},
};

pub type DeclContextId = Handle<DeclContext>;

pub const ROOT: DeclContextId = Handle::from_index(0);
/// The namespaces that have predeclared members, which the tables spell as `vk.name`.
const PREDECLARED_NAMESPACES: [(DeclContextId, &str); 2] = [
    (Handle::from_index(1), "vk"),
    (Handle::from_index(2), "std"),
];

/// Counts the declarations at namespace scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(u32);

impl Point {
    pub const START: Self = Self(0);
    pub const END: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContextKind {
    Namespace,
    Record,
    Enum,
    /// Binds the parameters of one instance of a template.
    TemplateParameters,
    /// Stands between a definition such as `void S::f() {}` and `S`.
    OutOfLine,
    /// Its names are in the table's `locals`.
    Function,
}

/// Something that declarations stand in.
pub struct DeclContext {
    pub kind: ContextKind,
    pub parent: Option<DeclContextId>,
    name: Option<Symbol>,
    /// The innermost struct that this is, or is in.
    pub record: Option<RecordId>,
    /// The last point that is visible from here.
    horizon: Point,
    /// In a template's instance, what `#pragma pack_matrix` said where the template is written.
    pub template_matrix_order: Option<MatrixOrder>,
    bases: SmallVec<[Base; 1]>,
    /// The namespaces of `using namespace`.
    directives: IndexMap<DeclContextId, Point, FxBuildHasher>,
    /// Whether any directive names it.
    is_nominated: bool,
}

impl DeclContext {
    pub fn is_in_template(&self) -> bool {
        self.template_matrix_order.is_some()
    }
}

#[derive(Clone, Copy)]
struct Base {
    context: DeclContextId,
    /// Whether a template's parameter decides which struct it is.
    is_dependent: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// Already reported.
    Error,
    Variable(VariableId),
    /// A member of a `cbuffer`, or a loose uniform.
    BlockMember(VariableId, u32),
    /// An enumerator, a string, a template's argument, or a global struct whose resources are each
    /// a variable.
    Value(ExprId),
    Field(RecordId, u32),
    /// Overloads and function templates, by a key that is distinct for each context.
    Functions(Symbol),
    Type(Typed),
    Namespace(DeclContextId),
    Template(TemplateId),
    Generic(Generic),
    Heap(bool),
    /// With its name in the tables.
    Intrinsic(Intrinsic, Symbol, NeedsId),
    Unsupported(Feature),
}

/// The functions and function templates under a key that were declared up to a point.
#[derive(Clone, Copy)]
pub struct OverloadSet {
    pub key: Symbol,
    pub horizon: Point,
}

pub type OverloadSets = SmallVec<[OverloadSet; 2]>;

impl OverloadSet {
    pub fn whole(key: Symbol) -> Self {
        Self {
            key,
            horizon: Point::END,
        }
    }
}

/// The meaning of a path, and the template arguments of a function in it.
#[derive(Clone, Copy)]
pub struct Found {
    pub meaning: Meaning,
    pub name: Name,
    pub arguments: Option<List<ast::ExprId>>,
}

impl Found {
    pub fn plain(meaning: Meaning, name: Name) -> Self {
        Self {
            meaning,
            name,
            arguments: None,
        }
    }
}

#[derive(Clone, Copy)]
struct Binding {
    meaning: Meaning,
    span: Span,
    point: Point,
    /// How many were made before it. Symbols have no order that is the same in each compile.
    serial: u32,
}

#[derive(Clone, Copy)]
struct Local {
    meaning: Meaning,
    span: Span,
    function: DeclContextId,
    /// Whether its type depends on a template's parameter.
    is_dependent: bool,
}

pub struct NameTable {
    pub contexts: Arena<DeclContext>,
    members: FxHashMap<(DeclContextId, Symbol), Binding>,
    /// The namespaces, but for the root, that declare each name.
    declarers: FxHashMap<Symbol, SmallVec<[DeclContextId; 2]>>,
    locals: Scopes<Local>,
    /// How many directives its function had at the start of each open block.
    directive_counts: Vec<usize>,
    now: Point,
    /// The meanings of the predeclared names that have been used.
    predeclared: FxHashMap<Symbol, Meaning>,
    /// What a name means where nothing else declares it.
    fallbacks: FxHashMap<Symbol, Meaning>,
    pub being_initialised: Option<(Symbol, TypeId)>,
}

impl NameTable {
    pub fn new(names: &mut Names, tokens: usize) -> Self {
        let mut table = Self {
            contexts: Arena::with_capacity(tokens / 16),
            members: FxHashMap::with_capacity_and_hasher(tokens / 32, FxBuildHasher),
            declarers: FxHashMap::default(),
            locals: Scopes::default(),
            directive_counts: Vec::new(),
            now: Point::START,
            predeclared: FxHashMap::default(),
            fallbacks: FxHashMap::default(),
            being_initialised: None,
        };
        table.contexts.push(DeclContext {
            kind: ContextKind::Namespace,
            parent: None,
            name: None,
            record: None,
            horizon: Point::END,
            template_matrix_order: None,
            bases: SmallVec::new(),
            directives: IndexMap::default(),
            is_nominated: false,
        });
        for (_, name) in PREDECLARED_NAMESPACES {
            table.add_context(ContextKind::Namespace, ROOT, Some(names.intern(name)));
        }
        table
    }

    /// Starts the next declaration at namespace scope.
    pub fn advance(&mut self) {
        self.now.0 += 1;
    }

    /// The last point that text in `context` can see, if it is written now.
    pub fn horizon(&self, context: DeclContextId) -> Point {
        self.contexts[context].horizon.min(self.now)
    }

    /// The point from which a new member of `context` is visible. Those of a struct always are.
    pub fn point_of_member(&self, context: DeclContextId) -> Point {
        match self.contexts[context].kind {
            ContextKind::Namespace => self.now,
            _ => Point::START,
        }
    }

    pub fn add_context(
        &mut self,
        kind: ContextKind,
        parent: DeclContextId,
        name: Option<Symbol>,
    ) -> DeclContextId {
        let outer = &self.contexts[parent];
        self.contexts.push(DeclContext {
            kind,
            parent: Some(parent),
            name,
            record: outer.record,
            horizon: match kind {
                ContextKind::Function => self.horizon(parent),
                _ => outer.horizon,
            },
            template_matrix_order: outer.template_matrix_order,
            bases: SmallVec::new(),
            directives: IndexMap::default(),
            is_nominated: false,
        })
    }

    /// A context for the parameters of a template that was written in `parent` at `point`.
    pub fn add_template_context(
        &mut self,
        parent: DeclContextId,
        point: Point,
        matrix_order: MatrixOrder,
    ) -> DeclContextId {
        let id = self.add_context(ContextKind::TemplateParameters, parent, None);
        self.contexts[id].horizon = point;
        self.contexts[id].template_matrix_order = Some(matrix_order);
        id
    }

    /// The context of a definition that stands in `here` and defines a member of `owner`. It sees
    /// the template parameters and the point of `here`, and the members of `owner`.
    pub fn add_out_of_line_context(
        &mut self,
        here: DeclContextId,
        owner: DeclContextId,
    ) -> DeclContextId {
        if self.contexts[here].kind == ContextKind::TemplateParameters {
            self.contexts[here].parent = Some(owner);
            self.contexts[here].record = self.contexts[owner].record;
            return here;
        }
        let id = self.add_context(ContextKind::OutOfLine, owner, None);
        self.contexts[id].horizon = self.horizon(here);
        self.contexts[id].template_matrix_order = self.contexts[here].template_matrix_order;
        id
    }

    /// Puts a struct that was only named into the context of its definition.
    pub fn move_into(&mut self, context: DeclContextId, parent: DeclContextId) {
        let outer = &self.contexts[parent];
        let inherited = (outer.horizon, outer.template_matrix_order);
        let moved = &mut self.contexts[context];
        moved.parent = Some(parent);
        (moved.horizon, moved.template_matrix_order) = inherited;
    }

    pub fn add_base(&mut self, derived: DeclContextId, base: DeclContextId, is_dependent: bool) {
        self.contexts[derived].bases.push(Base {
            context: base,
            is_dependent,
        });
    }

    /// `using namespace nominated;`
    pub fn add_directive(&mut self, context: DeclContextId, nominated: DeclContextId) {
        let point = self.point_of_member(context);
        self.contexts[nominated].is_nominated = true;
        let directives = &mut self.contexts[context].directives;
        directives.entry(nominated).or_insert(point);
    }

    pub fn enter_block(&mut self, function: DeclContextId) {
        self.locals.enter();
        self.directive_counts
            .push(self.contexts[function].directives.len());
    }

    pub fn leave_block(&mut self, function: DeclContextId) {
        self.locals.leave();
        let count = self.directive_counts.pop().unwrap_or(0);
        self.contexts[function].directives.truncate(count);
    }

    pub fn own(&self, context: DeclContextId, name: Symbol) -> Option<(Meaning, Span)> {
        if self.contexts[context].kind == ContextKind::Function {
            let local = self.locals.get_here(name)?;
            return Some((local.meaning, local.span));
        }
        let binding = self.members.get(&(context, name))?;
        Some((binding.meaning, binding.span))
    }

    pub fn set(&mut self, context: DeclContextId, name: Name, meaning: Meaning) {
        let (kind, span) = (self.contexts[context].kind, name.span);
        if kind == ContextKind::Function {
            let local = Local {
                meaning,
                span,
                function: context,
                is_dependent: false,
            };
            return self.locals.bind(name.symbol, local);
        }
        let binding = Binding {
            meaning,
            span,
            point: self.point_of_member(context),
            serial: self.members.len() as u32,
        };
        let earlier = self.members.insert((context, name.symbol), binding);
        if earlier.is_none() && kind == ContextKind::Namespace && context != ROOT {
            self.declarers.entry(name.symbol).or_default().push(context);
        }
    }

    pub fn mark_dependent(&mut self, name: Symbol) {
        if let Some(mut local) = self.locals.get_here(name) {
            local.is_dependent = true;
            self.locals.bind(name, local);
        }
    }

    pub fn set_fallback(&mut self, name: Symbol, meaning: Meaning) {
        self.fallbacks.entry(name).or_insert(meaning);
    }

    /// The view from `context`.
    pub fn from(&self, context: DeclContextId) -> Lookup<'_> {
        Lookup::new(self, context)
    }

    /// `context::name`, wherever it is declared.
    pub fn member(&self, context: DeclContextId, name: Symbol) -> Option<Meaning> {
        Some(self.from(ROOT).qualified(context, name).first()?.meaning)
    }

    pub fn outwards(&self, context: DeclContextId) -> impl Iterator<Item = DeclContextId> + Clone {
        std::iter::successors(Some(context), |&context| self.contexts[context].parent)
    }

    pub fn enclosing_namespace(&self, context: DeclContextId) -> DeclContextId {
        self.outwards(context)
            .find(|&outer| self.contexts[outer].kind == ContextKind::Namespace)
            .unwrap_or(ROOT)
    }

    /// `Outer::Inner`
    pub fn path(&self, context: DeclContextId, names: &Names) -> String {
        let mut parts: SmallVec<[&str; 4]> = self
            .outwards(context)
            .filter_map(|outer| Some(&names[self.contexts[outer].name?]))
            .filter(|name| !name.is_empty())
            .collect();
        parts.reverse();
        parts.join("::")
    }
}
