//! The types that inline SPIR-V spells out.

use super::{Argument, objects::Generic};
use crate::{
    codes::{Op, StorageClass},
    hlsl::sema::Sema,
    syntax::ast::Name,
    tree::{MatrixOrder, Parametric, Type, TypeArgument, TypeId, layout::Layout},
};

impl Sema<'_> {
    /// `vk::SpirvType`, and the two wrappers of its operands, which are spelled types with no
    /// opcode.
    pub(super) fn spirv_type(
        &mut self,
        generic: Generic,
        arguments: &[Argument],
        name: Name,
    ) -> Result<TypeId, &'static str> {
        use Argument::{Type as Of, Value};
        let types = &mut self.b.unit.types;
        let operand = |argument: &Argument| match *argument {
            Of(typed) => Some(
                types
                    .parametric(typed.ty)
                    .filter(|wrapper| wrapper.op == Op::Nop)
                    .map_or(TypeArgument::Type(typed.ty), |wrapper| wrapper.arguments[0]),
            ),
            _ => None,
        };
        let (op, footprint, operands) = match (generic, arguments) {
            (Generic::IntegralConstant, &[Of(of), Value(value)])
                if let Some(scalar) = of.ty.scalar() =>
            {
                (
                    0,
                    None,
                    Some(vec![TypeArgument::Constant(scalar, (value as u32).into())]),
                )
            }
            (Generic::IntegralConstant, _) => return Err("an integer type and a value"),
            (Generic::Literal, [only])
                if let Some(TypeArgument::Constant(_, extent)) = operand(only) =>
            {
                (0, None, Some(vec![TypeArgument::Literal(extent.value)]))
            }
            (Generic::Literal, _) => return Err("a `vk::integral_constant`"),
            (
                Generic::SpirvType,
                [
                    Value(op @ 1..=0xffff),
                    Value(size),
                    Value(alignment),
                    rest @ ..,
                ],
            ) => (
                *op,
                Some((*size as u32, *alignment as u32)),
                rest.iter().map(operand).collect(),
            ),
            (Generic::SpirvOpaqueType, [Value(op @ 1..=0xffff), rest @ ..]) => {
                (*op, None, rest.iter().map(operand).collect())
            }
            _ => (0, None, None),
        };
        let mut arguments: Vec<_> = operands.ok_or(
            "an opcode, for a `SpirvType` its size and alignment, and then \
                     types, `vk::integral_constant`s and `vk::Literal`s",
        )?;
        if Op(op as u16) == Op::TypePointer {
            self.lay_out_pointee(&mut arguments);
        }
        Ok(self.b.unit.types.add_parametric(Parametric {
            op: Op(op as u16),
            name: name.symbol,
            arguments,
            footprint,
        }))
    }

    /// Vulkan wants offsets and strides on an aggregate that lies in a buffer.
    fn lay_out_pointee(&self, operands: &mut [TypeArgument]) {
        if let [TypeArgument::Literal(class), pointee] = operands
            && let TypeArgument::Type(ty) = *pointee
            && let Type::Struct(_) | Type::Array(..) = self.b.unit.types.get(ty)
            && let class @ (StorageClass::Uniform
            | StorageClass::PushConstant
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer) = StorageClass(*class)
        {
            let layout = Layout {
                packing: self.dialect.packing(class != StorageClass::Uniform),
                order: MatrixOrder::Row,
            };
            *pointee = TypeArgument::Stored(ty, layout);
        }
    }
}
