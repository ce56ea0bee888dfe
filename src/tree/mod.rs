//! The typed tree: language-neutral, fully resolved, and shaped like the source.
//!
//! Conversions are nodes, constants are folded, and every name is a handle. Nothing that reads a
//! [`Unit`] asks which language it came from, but for the `-i` printer.

mod bindings;
mod expr;
pub mod index;
mod interface;
pub mod layout;
mod qualifiers;
mod stmt;
mod type_id;
mod type_name;
mod types;

pub use bindings::{BindingPolicy, BindingSource, Heap, LinkPolicy, RegisterClass};
pub use expr::{
    BinaryOp, EvaluationOrder, Expr, ExprFlags, ExprId, ExprKind, Instance, RowId, Swizzle, UnaryOp,
};
pub use qualifiers::{
    Annotation, Flags, LayoutKey, MatrixOrder, Packing, Precision, Qualifiers, Storage,
};
pub use stmt::{Case, Control, Jump, Local, Loop, Stmt, StmtId, StmtKind};
pub use type_id::TypeId;
pub use types::{
    Buffer, Extent, Image, ImageUse, Length, Member, Opaque, Parametric, Struct, StructId, Type,
    TypeArgument, Types, matrix_argument,
};

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

pub use crate::scalar::{Bits, Class, Number, Scalar, Shape};
use crate::{
    codes::{Capability, ExecutionMode, ExecutionModel, Op},
    options::{Language, Profile, Stage},
    source::{Arena, Handle, List, Pool, Span, Symbol},
};

pub type VariableId = Handle<Variable>;
pub type FunctionId = Handle<Function>;

/// One source file and all that it includes.
#[derive(Default)]
pub struct Unit {
    pub origin: Origin,
    pub binding_policy: BindingPolicy,
    pub link_policy: LinkPolicy,
    /// Which side of an assignment is evaluated first.
    pub assignment_order: EvaluationOrder,
    /// An `out` or `inout` argument that other invocations can see is not copied.
    pub passes_shared_memory_in_place: bool,
    pub types: Types,
    pub exprs: Arena<Expr>,
    pub stmts: Arena<Stmt>,
    pub variables: Arena<Variable>,
    pub functions: Arena<Function>,
    pub expr_lists: Pool<ExprId>,
    pub stmt_lists: Pool<StmtId>,
    pub locals: Pool<Local>,
    pub cases: Pool<Case>,
    pub constants: Pool<Bits>,
    /// Function definitions and the initialisers of globals, in source order.
    pub items: Vec<Item>,
    /// The global variables that the source declares, in order. A built-in that is only used is not
    /// one.
    pub globals: Vec<VariableId>,
    /// The functions that the initialisers of globals call, and where.
    pub initialiser_calls: Vec<(FunctionId, Span)>,
    pub entry_points: Vec<EntryPoint>,
    /// The functions that the module offers to a linker, under their own names.
    pub exports: Vec<FunctionId>,
    pub setters: Vec<Setter>,
    /// What the source asks of the module by name or by pragma.
    pub capabilities: Vec<Capability>,
    pub spirv_extensions: Vec<Symbol>,
    /// Each transform feedback buffer, and its stride.
    pub feedback_strides: Vec<(u32, u32)>,
    pub vulkan_memory_model: bool,
    pub storage_buffer_class: bool,
    /// A composite whose parts are all one value is built by replication.
    pub replicated_composites: bool,
    /// It takes derivatives in a stage that has none, which is an error unless that code is dead.
    pub has_stray_derivatives: bool,
    /// Only if the session has an index.
    pub index: Option<Box<index::NameIndex>>,
}

impl Unit {
    /// With room for what a source of this size mostly has: growing is a copy, and room that is
    /// never touched is free.
    pub fn for_tokens(tokens: usize) -> Self {
        Self {
            exprs: Arena::with_capacity(tokens * 5 / 4),
            stmts: Arena::with_capacity(tokens / 4),
            variables: Arena::with_capacity(tokens / 4),
            functions: Arena::with_capacity(tokens / 16),
            ..Self::default()
        }
    }
}

/// What a module and the dump record of where a unit came from.
pub struct Origin {
    pub language: Language,
    pub version: u16,
    pub profile: Profile,
    pub is_for_vulkan: bool,
    /// The extensions that the source enabled, sorted.
    pub extensions: Vec<&'static str>,
}

impl Default for Origin {
    fn default() -> Self {
        Self {
            language: Language::Hlsl,
            version: 500,
            profile: Profile::None,
            is_for_vulkan: true,
            extensions: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Item {
    Function(FunctionId),
    /// A [`StmtKind::Declare`], which runs before the entry point's body.
    Initialiser(StmtId),
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for a block without an instance name.
    pub name: Symbol,
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
    pub span: Span,
    /// The value of a constant, the default of a specialisation constant, the expression of one
    /// that is computed from others, the initial value of an OpenGL uniform, or the offset of a
    /// heap.
    pub value: Option<ExprId>,
    /// The counter of a [`Buffer`] that has one: a buffer variable of its own.
    pub counter: Option<VariableId>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    /// Each has the storage of a parameter.
    pub parameters: Parameters,
    pub result: TypeId,
    /// Whether the result is `precise` or coherent.
    pub result_flags: Flags,
    pub precision: Precision,
    pub body: Body,
    pub span: Span,
    /// SPIR-V's function control mask.
    pub control: u32,
    /// The functions that the body calls or names, and where.
    pub calls: Vec<(FunctionId, Span)>,
}

pub type Parameters = SmallVec<[VariableId; 4]>;

#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// Only declared.
    Missing,
    Statements(List<StmtId>),
    /// A call is one instruction, of the extended set if one is named.
    Instruction {
        set: Option<Symbol>,
        op: Op,
    },
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub stage: Stage,
    /// The stage's own, but for NVIDIA's mesh and task stages.
    pub model: ExecutionModel,
    /// Takes nothing and returns nothing. None in a unit that must be linked to one that has it.
    pub function: Option<FunctionId>,
    pub name: Symbol,
    pub modes: Vec<Mode>,
    /// The inputs and outputs that are listed even if unused.
    pub interface: Vec<VariableId>,
}

/// A function that repeats each store to one part of a local, which stands for a mesh's outputs.
#[derive(Clone, Debug)]
pub struct Setter {
    pub variable: VariableId,
    /// The indices that lead to the part in a module. The function takes each that is `None` as a
    /// `uint`, and then the value.
    pub path: Vec<Option<u32>>,
    pub function: FunctionId,
}

#[derive(Clone, Debug)]
pub struct Mode {
    pub mode: ExecutionMode,
    pub operands: SmallVec<[Operand; 3]>,
}

/// An operand of a mode or a decoration that the source spells out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Literal(u32),
    /// A constant or a specialisation constant, by id.
    Id(ExprId),
    String(Symbol),
}

impl EntryPoint {
    pub fn mode(&self, mode: ExecutionMode) -> Option<&[Operand]> {
        self.modes
            .iter()
            .find(|set| set.mode == mode)
            .map(|set| &set.operands[..])
    }

    /// Sets a mode with literal operands, in place of an earlier setting of it.
    pub fn set_mode(&mut self, mode: ExecutionMode, literals: &[u32]) {
        self.modes.retain(|set| set.mode != mode);
        self.modes.push(Mode {
            mode,
            operands: literals.iter().copied().map(Operand::Literal).collect(),
        });
    }
}

macro_rules! index_by {
    ($($handle:ty => $field:ident: $item:ty),* $(,)?) => {$(
        impl Index<$handle> for Unit {
            type Output = $item;
            fn index(&self, handle: $handle) -> &$item {
                &self.$field[handle]
            }
        }

        impl IndexMut<$handle> for Unit {
            fn index_mut(&mut self, handle: $handle) -> &mut $item {
                &mut self.$field[handle]
            }
        }
    )*};
}

index_by! {
    ExprId => exprs: Expr,
    StmtId => stmts: Stmt,
    VariableId => variables: Variable,
    FunctionId => functions: Function,
    List<ExprId> => expr_lists: [ExprId],
    List<StmtId> => stmt_lists: [StmtId],
    List<Local> => locals: [Local],
    List<Case> => cases: [Case],
    List<Bits> => constants: [Bits],
}
