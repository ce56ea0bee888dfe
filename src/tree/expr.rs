//! Typed expressions.
//!
//! A chain of operators is a left spine of any length: whoever walks one must loop down it.

use super::{
    Bits, Flags, FunctionId, Number, Precision, Qualifiers, Scalar, TypeId, Unit, VariableId,
};
use crate::{
    codes::Op,
    source::{Handle, List, Span, Symbol},
};

pub type ExprId = Handle<Expr>;

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    /// An operator's own token; of anything else, all of it.
    pub span: Span,
    pub precision: Precision,
    pub flags: ExprFlags,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ExprFlags: u8 {
        /// Computed from specialisation constants, by operations that a module can do at that time.
        const SPECIALISED = 1;
        const NON_UNIFORM = 2;

        /// A constant that was written as a literal without a suffix, or computed from such alone.
        const LITERAL = 8;
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Error,
    /// An error with this message, if it is reached.
    Unsupported(Symbol),
    /// With no scalars, the zero of a type whose scalars cannot be listed.
    Constant(List<Bits>),
    String(Symbol),
    Variable(VariableId),
    /// A function as an operand of a built-in.
    Function(FunctionId),
    Member {
        base: ExprId,
        index: u32,
    },
    /// Of an array, a matrix, a vector, or a cooperative type.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// Of a vector or a scalar; or of a matrix, whose components count column by column.
    Swizzle {
        base: ExprId,
        swizzle: Swizzle,
    },
    /// The block that a reference or a buffer points to.
    Deref(ExprId),
    /// The block of a buffer's counter.
    Counter(ExprId),
    /// A texel as a place that can be read and written.
    Texel {
        image: ExprId,
        coordinate: ExprId,
        sample: Option<ExprId>,
    },
    /// The length of what has none until run time: a runtime array, or a cooperative type.
    Length(ExprId),
    Unary(UnaryOp, ExprId),
    /// The operands have the same scalar, but for a shift's. They have the same shape or one is a
    /// scalar, but for a product of matrices. A reference may be offset by a 64-bit count of bytes.
    Binary(BinaryOp, ExprId, ExprId),
    /// With an operator, the target is converted to the value's scalar and the result back.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    /// Evaluates both sides if `eager`, which a vector condition must be.
    Select {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        eager: bool,
    },
    /// Another scalar in the same shape; an address from or to a reference or an acceleration
    /// structure; an aggregate from one with parts that convert so; or `void` from anything.
    Convert(ExprId),
    /// An aggregate from its parts; a combined sampler from its two; a vector or a matrix from the
    /// leading components of the arguments, which have its scalar. As in GLSL, a lone scalar fills
    /// a vector or a matrix's diagonal, and a lone matrix is cut or padded with the identity.
    Construct(List<ExprId>),
    /// An argument has its parameter's type, but one that is copied out may need converting.
    Call {
        function: FunctionId,
        arguments: List<ExprId>,
    },
    Builtin {
        row: RowId,
        instance: Instance,
        arguments: List<ExprId>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EvaluationOrder {
    #[default]
    LeftFirst,
    RightFirst,
}

/// A row of the built-in function tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowId(pub u16);

/// What a row's type variables stand for in one call.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub scalars: [Scalar; 2],
    /// A type of the call's shape, which may be a long vector.
    pub shape: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// Logical, on each component.
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Negate | Self::Not | Self::Complement)
    }

    /// The opcode that computes the new value of each component of that scalar.
    pub fn opcode(self, scalar: Scalar) -> Op {
        match self {
            Self::Negate if scalar.is_float() => Op::FNegate,
            Self::Negate => Op::SNegate,
            Self::Not => Op::LogicalNot,
            Self::Complement => Op::Not,
            Self::PreIncrement | Self::PostIncrement => BinaryOp::Add.opcode(scalar),
            Self::PreDecrement | Self::PostDecrement => BinaryOp::Subtract.opcode(scalar),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    /// By component.
    Multiply,
    /// The product of linear algebra, where one side is a matrix and neither is a scalar.
    MatrixProduct,
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    /// Has the sign of the divisor.
    Modulo,
    ShiftLeft,
    ShiftRight,
    /// Bitwise; on booleans, logical with both sides evaluated.
    And,
    Or,
    Xor,
    /// On scalars, and the right side only if it matters.
    LogicalAnd,
    LogicalOr,
    /// By component, unless the result is a scalar: then of the whole.
    Equal,
    NotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Comma,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Equal
                | Self::NotEqual
                | Self::Less
                | Self::Greater
                | Self::LessEqual
                | Self::GreaterEqual
        )
    }

    /// The opcode that does it to each component of that scalar.
    pub fn opcode(self, scalar: Scalar) -> Op {
        scalar.choose(match self {
            Self::Add => [Op::FAdd, Op::IAdd, Op::IAdd, Op::LogicalOr],
            Self::Subtract => [Op::FSub, Op::ISub, Op::ISub, Op::LogicalNotEqual],
            Self::Multiply | Self::MatrixProduct => [Op::FMul, Op::IMul, Op::IMul, Op::LogicalAnd],
            Self::Divide => [Op::FDiv, Op::SDiv, Op::UDiv, Op::Nop],
            Self::Remainder => [Op::FRem, Op::SRem, Op::UMod, Op::Nop],
            Self::Modulo => [Op::FMod, Op::SMod, Op::UMod, Op::Nop],
            Self::ShiftLeft => [Op::ShiftLeftLogical; 4],
            Self::ShiftRight => [
                Op::Nop,
                Op::ShiftRightArithmetic,
                Op::ShiftRightLogical,
                Op::Nop,
            ],
            Self::And | Self::LogicalAnd => {
                [Op::Nop, Op::BitwiseAnd, Op::BitwiseAnd, Op::LogicalAnd]
            }
            Self::Or | Self::LogicalOr => [Op::Nop, Op::BitwiseOr, Op::BitwiseOr, Op::LogicalOr],
            Self::Xor => [Op::Nop, Op::BitwiseXor, Op::BitwiseXor, Op::LogicalNotEqual],
            Self::Equal => [Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual],
            Self::NotEqual => [
                Op::FUnordNotEqual,
                Op::INotEqual,
                Op::INotEqual,
                Op::LogicalNotEqual,
            ],
            Self::Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan, Op::Nop],
            Self::Greater => [
                Op::FOrdGreaterThan,
                Op::SGreaterThan,
                Op::UGreaterThan,
                Op::Nop,
            ],
            Self::LessEqual => [
                Op::FOrdLessThanEqual,
                Op::SLessThanEqual,
                Op::ULessThanEqual,
                Op::Nop,
            ],
            Self::GreaterEqual => [
                Op::FOrdGreaterThanEqual,
                Op::SGreaterThanEqual,
                Op::UGreaterThanEqual,
                Op::Nop,
            ],
            Self::Comma => [Op::Nop; 4],
        })
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swizzle {
    components: [u8; 4],
    len: u8,
}

impl Swizzle {
    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    pub fn repeats(&self) -> bool {
        let all = self.components();
        (1..all.len()).any(|at| all[..at].contains(&all[at]))
    }
}

/// Takes the first four.
impl FromIterator<u8> for Swizzle {
    fn from_iter<I: IntoIterator<Item = u8>>(components: I) -> Self {
        let mut swizzle = Self::default();
        for (slot, component) in swizzle.components.iter_mut().zip(components) {
            *slot = component;
            swizzle.len += 1;
        }
        swizzle
    }
}

impl Unit {
    pub fn constant(&self, expr: ExprId) -> Option<&[Bits]> {
        match self[expr].kind {
            ExprKind::Constant(scalars) => Some(&self[scalars]),
            _ => None,
        }
    }

    /// The value of a constant that is one number.
    pub fn number(&self, expr: ExprId) -> Option<Number> {
        match self.constant(expr)? {
            &[bits] => Some(self[expr].ty.scalar()?.decode(bits)),
            _ => None,
        }
    }

    /// The value of a constant that is one integer.
    pub fn integer(&self, expr: ExprId) -> Option<i128> {
        self[expr]
            .ty
            .scalar()
            .filter(|scalar| scalar.is_integer())?;
        self.number(expr).map(Number::to_int)
    }

    pub fn is_specialised(&self, expr: ExprId) -> bool {
        self[expr].flags.contains(ExprFlags::SPECIALISED)
    }

    /// Whether it is a constant or a specialisation constant.
    pub fn is_constant(&self, expr: ExprId) -> bool {
        self.constant(expr).is_some() || self.is_specialised(expr)
    }

    /// What `expr` selects a part of.
    pub fn base(&self, expr: ExprId) -> Option<ExprId> {
        match self[expr].kind {
            ExprKind::Member { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Swizzle { base, .. } => Some(base),
            _ => None,
        }
    }

    /// `expr`, what it is a part of, and so on out to the whole.
    pub fn access_path(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(expr), |&part| self.base(part))
    }

    /// The variable that `expr` is, or is a part of.
    pub fn root_variable(&self, expr: ExprId) -> Option<VariableId> {
        match self[self.access_path(expr).last()?].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The qualifiers of the variable, member or block that `expr` itself names.
    #[inline]
    pub fn qualifiers(&self, expr: ExprId) -> Option<&Qualifiers> {
        match self[expr].kind {
            ExprKind::Variable(variable) => Some(&self[variable].qualifiers),
            ExprKind::Member { base, index } => {
                Some(&self.types.as_struct(self[base].ty)?.members[index as usize].qualifiers)
            }
            ExprKind::Deref(_) => self.types.as_struct(self[expr].ty)?.block.as_ref(),
            _ => None,
        }
    }

    /// The flags of the place that `expr` names, and of all that it is a part of.
    #[inline]
    pub fn path_flags(&self, expr: ExprId) -> Flags {
        let stated = self
            .access_path(expr)
            .filter_map(|part| self.qualifiers(part));
        stated.fold(Flags::empty(), |all, it| all | it.flags)
    }

    /// Visits the expressions that a node is computed from, in order.
    #[inline]
    pub fn for_each_operand(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        let mut all = |operands: &[ExprId]| operands.iter().copied().for_each(&mut visit);
        match kind {
            Error | Unsupported(_) | Constant(_) | String(_) | Variable(_) | Function(_) => {}
            Member { base: only, .. }
            | Swizzle { base: only, .. }
            | Deref(only)
            | Counter(only)
            | Length(only)
            | Unary(_, only)
            | Convert(only) => all(&[only]),
            Index {
                base: first,
                index: second,
            }
            | Binary(_, first, second)
            | Assign {
                target: first,
                value: second,
                ..
            } => all(&[first, second]),
            Texel {
                image,
                coordinate,
                sample,
            } => {
                all(&[image, coordinate]);
                all(sample.as_slice())
            }
            Select {
                condition,
                then,
                otherwise,
                ..
            } => all(&[condition, then, otherwise]),
            Construct(arguments) | Call { arguments, .. } | Builtin { arguments, .. } => {
                all(&self[arguments])
            }
        }
    }

    pub fn operands(&self, kind: ExprKind) -> smallvec::SmallVec<[ExprId; 4]> {
        let mut operands = smallvec::SmallVec::new();
        self.for_each_operand(kind, |operand| operands.push(operand));
        operands
    }
}
