//! Evaluates instructions on constants, by [`fold`].

use smallvec::SmallVec;

use crate::{
    codes::Op,
    ir::{Id, Module, Operand, literal_words},
    scalar::{
        Bits, Scalar,
        fold::{self, Scalars},
    },
};

/// The scalar of a scalar, vector or matrix type that we compute in.
pub fn scalar_of(module: &Module, ty: Id) -> Option<Scalar> {
    match (module[ty].op, module.operands(ty)) {
        (Op::TypeBool, _) => Some(Scalar::Bool),
        (Op::TypeInt, _) => module
            .integer(ty)
            .map(|(bits, signed)| Scalar::integer(bits, signed)),
        (Op::TypeFloat, [Operand::Literal(16)]) => Some(Scalar::F16),
        (Op::TypeFloat, [Operand::Literal(32)]) => Some(Scalar::F32),
        (Op::TypeFloat, [Operand::Literal(64)]) => Some(Scalar::F64),
        (Op::TypeVector | Op::TypeMatrix, _) => scalar_of(module, module.part_type(ty, 0)?),
        _ => None,
    }
}

pub fn scalar_count(module: &Module, ty: Id) -> usize {
    let parts = module.part_count(ty).zip(module.part_type(ty, 0));
    parts.map_or(1, |(count, part)| {
        count as usize * scalar_count(module, part)
    })
}

/// The scalars of a numeric constant.
pub fn read(module: &Module, value: Id) -> Option<(Scalar, Scalars)> {
    let ty = module[value].ty.filter(|_| module.is_constant(value))?;
    let scalar = scalar_of(module, ty)?;
    let mut scalars = Scalars::new();
    match module[value].op {
        Op::ConstantComposite => {
            for part in module.id_operands(value) {
                scalars.extend(read(module, part)?.1);
            }
        }
        Op::ConstantNull => scalars.resize(scalar_count(module, ty), Bits(0)),
        _ => scalars.push(Bits(module.constant_bits(value)?)),
    }
    Some((scalar, scalars))
}

/// The constant of a numeric type with these scalars.
pub fn make(module: &mut Module, ty: Id, scalars: &[Bits]) -> Id {
    if let Some((count, part)) = module.part_count(ty).zip(module.part_type(ty, 0)) {
        let parts = scalars.chunks(scalars.len() / count as usize);
        let parts: SmallVec<[Operand; 4]> = parts
            .map(|scalars| make(module, part, scalars).into())
            .collect();
        return module.intern(Op::ConstantComposite, Some(ty), &parts);
    }
    if module[ty].op == Op::TypeBool {
        return module.bool(scalars[0].0 != 0);
    }
    let signed = module.integer(ty).is_some_and(|(_, signed)| signed);
    let words: SmallVec<[Operand; 2]> = literal_words(scalars[0].0, module.width(ty), signed)
        .map(Operand::Literal)
        .collect();
    module.intern(Op::Constant, Some(ty), &words)
}

/// The constant of a numeric type whose scalars are all `bits`.
pub fn splat(module: &mut Module, ty: Id, bits: u64) -> Id {
    make(
        module,
        ty,
        &Scalars::from_elem(Bits(bits), scalar_count(module, ty)),
    )
}

/// The result of the pure instruction `id`, if `value_of` gives a constant for each of its
/// operands.
pub fn evaluate(module: &mut Module, id: Id, value_of: impl Fn(Id) -> Id) -> Option<Id> {
    let extended = module.glsl450(id);
    let inputs = module
        .id_operands(id)
        .skip(extended.is_some().into())
        .map(&value_of);
    if !inputs.clone().all(|input| module.is_constant(input)) {
        return None;
    }
    let ty = module[id].ty?;
    let result = scalar_of(module, ty)?;
    let values: SmallVec<[_; 3]> = inputs
        .map(|input| Some((read(module, input)?, module.type_of(input))))
        .collect::<Option<_>>()?;
    // A narrow constant needs the capability for arithmetic, which a conversion for storage does
    // not.
    if result.bits() < 32
        && values
            .iter()
            .all(|((scalar, _), _)| scalar.bits() != result.bits())
    {
        return None;
    }
    let operands: SmallVec<[_; 3]> = values
        .iter()
        .map(|&((scalar, ref bits), ty)| {
            let columns = module
                .part_count(ty)
                .filter(|_| module[ty].op == Op::TypeMatrix);
            fold::Constant {
                scalar,
                bits,
                rows: bits.len() / columns.unwrap_or(1) as usize,
            }
        })
        .collect();
    let scalars = match extended {
        Some(op) => fold::extended(op, &operands, result),
        None => fold::core(module[id].op, &operands, result),
    };
    let scalars = scalars.filter(|scalars| scalars.len() == scalar_count(module, ty))?;
    Some(make(module, ty, &scalars))
}
