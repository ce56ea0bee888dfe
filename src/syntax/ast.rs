//! The AST of both languages. It holds no types, so a template's body can be checked many times.
//!
//! A chain of operators is a left spine, and an `else if` ladder a right one, of any length: loop
//! down them. All other nesting is within the [`limits`](crate::source::limits).

use smallvec::SmallVec;

use crate::{
    preprocess::Punct,
    source::{Arena, Handle, List, Pool, Span, Symbol},
};

pub type ExprId = Handle<Expr>;
pub type StmtId = Handle<Stmt>;
pub type TypeId = Handle<Type>;
pub type DeclarationId = Handle<Declaration>;

#[derive(Default)]
pub struct Ast {
    pub items: Vec<Item>,
    pub exprs: Arena<Expr>,
    pub stmts: Arena<Stmt>,
    pub types: Arena<Type>,
    pub declarations: Arena<Declaration>,
    pub expr_lists: Pool<ExprId>,
    pub stmt_lists: Pool<StmtId>,
    pub declaration_lists: Pool<DeclarationId>,
    pub declarators: Pool<Declarator>,
    pub qualifiers: Pool<Qualifier>,
    pub attributes: Pool<Attribute>,
    /// Whether a limit on nesting was passed, so that it is not safe to walk.
    pub is_too_deep: bool,
}

macro_rules! lengths {
    ($($field:ident)*) => {
        /// How many nodes of each kind an [`Ast`] has.
        #[derive(Clone, Copy, Default)]
        pub struct Lengths { $(pub $field: usize),* }

        impl Ast {
            pub fn lengths(&self) -> Lengths {
                Lengths { $($field: self.$field.len()),* }
            }

            /// Drops the later nodes, and every item.
            pub fn truncate(&mut self, lengths: Lengths) {
                let Self { items, $($field,)* is_too_deep: _ } = self;
                items.clear();
                $($field.truncate(lengths.$field);)*
            }
        }
    };
}

lengths! {
    exprs stmts types declarations
    expr_lists stmt_lists declaration_lists declarators qualifiers attributes
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub declaration: DeclarationId,
    /// The token after it, which says which directives apply to it.
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Expr(ExprId),
    Type(TypeId),
}

#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// An operator's own token; of anything else, all of it.
    pub span: Span,
    pub depth: u16,
    /// The most links of chains on any way down from it.
    pub links: u16,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// Already reported.
    Error,
    Number(Symbol),
    Bool(bool),
    String(Symbol),
    Name(Symbol),
    /// A type as a callee or a template's argument. In HLSL, also any name with `::` or `<>` in it.
    Type(TypeId),
    Member(ExprId, Name),
    Index(ExprId, ExprId),
    /// A method call has a member as its callee.
    Call(ExprId, List<ExprId>),
    Prefix(Punct, ExprId),
    Postfix(Punct, ExprId),
    /// The comma is one of these.
    Binary(Punct, ExprId, ExprId),
    Assign(Punct, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Cast(TypeId, ExprId),
    /// `{ a, b }`
    List(List<ExprId>),
    /// What stands between the brackets of `a[]`.
    Absent,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    pub attributes: List<Attribute>,
    pub depth: u16,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    /// A lone `;`.
    Empty,
    Expr(ExprId),
    Declaration(DeclarationId),
    Block(List<StmtId>),
    If {
        condition: Condition,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    For {
        start: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    /// The labels are among the statements.
    Switch {
        selector: Condition,
        body: List<StmtId>,
    },
    /// `case`, or with none `default`.
    Label(Option<ExprId>),
    Return(Option<ExprId>),
    /// `break`, `continue`, `discard` and their kin.
    Jump(Jump),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    Discard,
    Demote,
    TerminateInvocation,
    TerminateRay,
    IgnoreIntersection,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Expr(ExprId),
    /// One variable with an initialiser.
    Declaration(DeclarationId),
}

/// `[[unroll]]`, `[numthreads(8, 8, 1)]`, `location = 0` in a layout, or `register(t0)` after a name.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    pub name: Name,
    pub arguments: List<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    /// The keyword.
    pub name: Name,
    /// What is in its parentheses; `name = value` is an assignment.
    pub arguments: List<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub kind: TypeKind,
    /// What stands between `<` and `>`.
    pub arguments: Option<List<ExprId>>,
    /// Outermost first.
    pub dimensions: List<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind {
    /// A built-in or a declared type.
    Named(Symbol),
    Struct {
        name: Option<Name>,
        members: List<DeclarationId>,
    },
    /// GLSL's `spirv_type(...)`.
    Spelled(Qualifier),
    /// `scope::name`, or with none `::name`.
    Scoped(Option<ExprId>, Symbol),
    /// `object.name`, before a template's arguments.
    Method(ExprId, Name),
    /// `unorm float4` in a cast or a template's argument.
    Qualified(List<Qualifier>, TypeId),
    /// HLSL's struct, whose members may be functions and types. With none it is only named.
    Class {
        attributes: List<Attribute>,
        name: Option<ExprId>,
        bases: List<ExprId>,
        members: Option<List<DeclarationId>>,
    },
    Enum {
        name: Option<Name>,
        is_scoped: bool,
        underlying: Option<TypeId>,
        values: List<Declarator>,
    },
    /// `typename`, as the type of a template's parameter.
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub attributes: List<Attribute>,
    pub qualifiers: List<Qualifier>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclarationKind {
    /// A lone `;`.
    Empty,
    /// Also a member, and a parameter, which has at most one declarator.
    Variables {
        ty: TypeId,
        declarators: List<Declarator>,
    },
    Function {
        result: TypeId,
        name: Name,
        parameters: List<DeclarationId>,
        semantics: List<Attribute>,
        body: Option<List<StmtId>>,
    },
    /// An interface block or a `cbuffer`.
    Block {
        name: Name,
        members: List<DeclarationId>,
        semantics: List<Attribute>,
        instance: Option<Declarator>,
    },
    /// Qualifiers without a type: for all that follows, or for the names given.
    Qualifiers(List<Declarator>),
    Precision(TypeId),
    /// `typedef`, and `using name = type`.
    Alias {
        ty: TypeId,
        declarators: List<Declarator>,
    },
    /// `using a::b`, or all the names of a namespace.
    Using {
        path: ExprId,
        is_namespace: bool,
    },
    Namespace {
        name: Option<Name>,
        members: List<DeclarationId>,
    },
    /// A parameter is declared as a variable, with its default as the initialiser.
    Template {
        parameters: List<DeclarationId>,
        declaration: DeclarationId,
    },
    /// Defines or specialises what `path` names: `void S::f() {}`, `int f<int>() {}`.
    Elsewhere {
        path: TypeId,
        declaration: DeclarationId,
    },
    /// `operator T()`, which nothing ever calls.
    Conversion,
    /// The arguments of `static_assert`.
    Assertion(List<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub name: Name,
    /// Outermost first.
    pub dimensions: List<ExprId>,
    /// What follows each `:` in HLSL.
    pub semantics: List<Attribute>,
    pub initialiser: Option<ExprId>,
}

macro_rules! index_by {
    ($($handle:ty => $field:ident: $item:ty),* $(,)?) => {$(
        impl std::ops::Index<$handle> for Ast {
            type Output = $item;
            fn index(&self, handle: $handle) -> &$item {
                &self.$field[handle]
            }
        }
    )*};
}

index_by! {
    ExprId => exprs: Expr,
    StmtId => stmts: Stmt,
    TypeId => types: Type,
    DeclarationId => declarations: Declaration,
    List<ExprId> => expr_lists: [ExprId],
    List<StmtId> => stmt_lists: [StmtId],
    List<DeclarationId> => declaration_lists: [DeclarationId],
    List<Declarator> => declarators: [Declarator],
    List<Qualifier> => qualifiers: [Qualifier],
    List<Attribute> => attributes: [Attribute],
}

impl Ast {
    /// With room for the expressions of a source of this size.
    pub fn for_tokens(tokens: usize) -> Self {
        Self {
            exprs: Arena::with_capacity(tokens),
            ..Self::default()
        }
    }

    /// The first operand of a chain of binary operators, and each operator with its right operand.
    #[inline(always)]
    pub fn chain(
        &self,
        mut first: ExprId,
    ) -> (ExprId, impl Iterator<Item = (Punct, ExprId, Span)> + use<>) {
        let mut links = SmallVec::<[_; 8]>::new();
        while let ExprKind::Binary(operator, left, right) = self[first].kind {
            links.push((operator, right, self[first].span));
            first = left;
        }
        (first, links.into_iter().rev())
    }

    /// The `c` of `a::b::c<T>`, with the span of it all.
    pub fn last_name(&self, path: ExprId) -> Option<Name> {
        let symbol = match self[path].kind {
            ExprKind::Name(symbol) => symbol,
            ExprKind::Type(ty) => match self[ty].kind {
                TypeKind::Named(symbol) | TypeKind::Scoped(_, symbol) => symbol,
                _ => return None,
            },
            _ => return None,
        };
        Some(Name {
            symbol,
            span: self[path].span,
        })
    }

    /// A name that has a `::` or template arguments.
    pub fn as_path(&self, expr: ExprId) -> Option<TypeId> {
        match self[expr].kind {
            ExprKind::Type(path) => Some(path),
            _ => None,
        }
    }

    /// The `a` of `a[i][j]`, and `i` and `j`.
    pub fn subscripts(&self, mut base: ExprId) -> (ExprId, SmallVec<[ExprId; 2]>) {
        let mut indices = SmallVec::new();
        while let ExprKind::Index(inner, index) = self[base].kind {
            indices.push(index);
            base = inner;
        }
        indices.reverse();
        (base, indices)
    }

    /// The parts of a parameter.
    pub fn single_variable(&self, declaration: DeclarationId) -> Option<(TypeId, Declarator)> {
        match self[declaration].kind {
            DeclarationKind::Variables { ty, declarators } => {
                Some((ty, *self[declarators].first()?))
            }
            _ => None,
        }
    }
}
