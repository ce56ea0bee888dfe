//! `vk::ext_type<N>`, inline SPIR-V's older way to spell a type.
//!
//! A function with `[[vk::ext_type_def(N, opcode)]]` stands for the type's instruction, and a call
//! of it gives the operands. That call may come after the type's first use, so it is looked for.

use crate::{
    codes::Op,
    hlsl::{Checker, modifiers::Setting},
    source::List,
    syntax::ast::{self, ExprKind, Name, Node},
    tree::{Opaque, Parametric, Type, TypeArgument, TypeId},
};

#[derive(Clone, Copy)]
pub struct NumberedType {
    function: Name,
    op: Op,
    /// Once it has been named.
    ty: Option<TypeId>,
}

impl Checker<'_, '_> {
    pub(in crate::hlsl) fn declare_numbered_type(&mut self, setting: Setting, function: Name) {
        self.sema.b.note_side_effect(function.span);
        if let (Some(number), Some(op)) = (
            self.sema.number_in(setting, 0),
            self.sema.number_in(setting, 1),
        ) {
            let op = Op(op as u16);
            (self.sema.facts.numbered_types).insert(
                number,
                NumberedType {
                    function,
                    op,
                    ty: None,
                },
            );
        }
    }

    /// Whether a call of this name only gives a type its operands.
    pub(in crate::hlsl) fn defines_numbered_type(&self, name: Name) -> bool {
        (self.sema.facts.numbered_types.values()).any(|it| it.function.symbol == name.symbol)
    }

    /// Such a type has no size, so a global of it cannot be a uniform.
    pub(in crate::hlsl) fn is_numbered_value_type(&self, ty: TypeId) -> bool {
        (self.sema.facts.numbered_types.values()).any(|it| it.ty == Some(ty))
            && !self.sema.b.unit.types.contains_resource(ty)
    }

    pub(super) fn numbered_type(&mut self, number: u32, name: Name) -> TypeId {
        // It is out of the table while it is defined, so that it cannot be its own operand.
        let Some(mut numbered) = self.sema.facts.numbered_types.remove(&number) else {
            let message =
                format!("no function has `[[vk::ext_type_def({number}, …)]]` before this");
            self.sema.b.error(name.span, message);
            return TypeId::ERROR;
        };
        let NumberedType { function, op, .. } = numbered;
        let define = || self.outside_sfinae(|this| this.define_numbered_type(function, op));
        let ty = *numbered.ty.get_or_insert_with(define);
        self.sema.facts.numbered_types.insert(number, numbered);
        ty
    }

    fn define_numbered_type(&mut self, function: Name, op: Op) -> TypeId {
        let ast = self.ast;
        let operands = ast.exprs.iter().find_map(|(_, expr)| match expr.kind {
            ExprKind::Call(callee, operands)
                if ast.unqualified_name(Node::Expr(callee)) == Some(function.symbol) =>
            {
                Some((operands, expr.span))
            }
            _ => None,
        });
        let Some((operands, call)) = operands else {
            self.sema
                .report_name(function, "is never called, so its type has no operands");
            return TypeId::ERROR;
        };
        self.sema.b.note_side_effect(call);
        let ty = match op {
            Op::TypeAccelerationStructureKHR => Type::Opaque(Opaque::AccelerationStructure),
            Op::TypeRayQueryKHR => Type::Opaque(Opaque::RayQuery),
            _ => {
                let arguments = self.numbered_type_operands(operands);
                return self.sema.b.unit.types.add_parametric(Parametric {
                    op,
                    name: function.symbol,
                    arguments,
                    footprint: None,
                });
            }
        };
        self.sema.b.unit.types.intern(ty)
    }

    /// A constant is a literal, and anything else stands for its type.
    fn numbered_type_operands(&mut self, written: List<ast::ExprId>) -> Vec<TypeArgument> {
        let ast = self.ast;
        let operand = |&expr: &ast::ExprId| {
            let value = self.unevaluated(|this| this.expression(expr));
            match self.sema.b.unit.number(value) {
                Some(number) => TypeArgument::Literal(number.to_int() as u32),
                None => TypeArgument::Type(self.sema.b.ty(value)),
            }
        };
        ast[written].iter().map(operand).collect()
    }
}
