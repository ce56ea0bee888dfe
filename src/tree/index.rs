//! What each name refers to, which the checkers record when an editor asks.
//!
//! It is only appended to, and no stage reads it. A name in a template is here once for each
//! instance, and one in a macro's body once for each use, with the span of that use.

use rustc_hash::FxHashMap;

use super::{ExprId, FunctionId, TypeId, VariableId};
use crate::source::{Handle, List, Span, Symbol};

#[derive(Clone, Default)]
pub struct NameIndex {
    pub occurrences: Vec<Occurrence>,
    pub accesses: Vec<Access>,
    /// Where each function is first declared.
    pub functions: FxHashMap<FunctionId, Span>,
    /// Those of each predeclared object whose member was asked for.
    pub methods: FxHashMap<TypeId, Vec<&'static str>>,
    /// By [`ContextId`]. GLSL has only the global one, and leaves this empty.
    pub contexts: Vec<DeclContext>,
}

#[derive(Clone, Copy)]
pub struct Occurrence {
    pub name: Symbol,
    /// In HLSL, the whole path that ends in the name.
    pub span: Span,
    /// The offset of its first declaration, which with the name tells it from all others. 0 for a
    /// built-in.
    pub origin: u32,
    pub entity: Entity,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Use,
    /// A declaration that is visible to the end of the scope around it.
    Local,
    /// A declaration that lookup in this context finds.
    Member(ContextId),
    /// A declaration that no lookup finds: a block's name, or a member of a GLSL struct.
    Unlisted,
}

#[derive(Clone, Copy)]
pub enum Entity {
    Variable(VariableId),
    /// With the block, if the member is named without it.
    Field(TypeId, Option<VariableId>),
    /// An enumerator, a template's argument, or a predeclared constant.
    Value(ExprId),
    Function(FunctionId),
    FunctionTemplate,
    /// A call of a built-in: its arguments and its result.
    Intrinsic(Option<(List<ExprId>, ExprId)>),
    Type(TypeId),
    /// That of a struct, an alias or a variable, or a predeclared type that takes arguments.
    Template,
    Namespace(ContextId),
    /// Its declaration has an error, or is a parameter of a template that has no instance.
    Unknown,
}

/// `object.name`, whether or not there is such a member.
#[derive(Clone, Copy)]
pub struct Access {
    /// The offset of the name.
    pub at: u32,
    pub object: TypeId,
    /// Where the members are, in HLSL.
    pub context: Option<ContextId>,
}

pub type ContextId = Handle<DeclContext>;

/// A namespace, a struct or an enum.
#[derive(Clone)]
pub struct DeclContext {
    pub parent: Option<ContextId>,
    /// Its bases, and the namespaces that it uses.
    pub imports: Vec<ContextId>,
    pub ty: Option<TypeId>,
}

impl DeclContext {
    pub const GLOBAL: ContextId = Handle::from_index(0);
}
