//! Stores 8- and 16-bit constants by converting 32-bit ones, in a module that has no other use for
//! them.
//!
//! A narrow constant needs the capability for narrow arithmetic, which a device that can store
//! such values need not have.

use super::constants;
use crate::{
    codes::Op,
    ir::{Function, Id, Module},
    tree::{Class, Scalar},
};

pub fn run(module: &mut Module, functions: &mut [Function]) {
    let is_narrow = |module: &Module, value: Id| {
        let is_numeric = module[value]
            .ty
            .is_some_and(|ty| module[ty].op != Op::TypeMatrix);
        is_numeric
            && constants::scalar_of(module, module.type_of(value))
                .is_some_and(|scalar| scalar.bits() < 32)
    };
    if !module
        .ids()
        .any(|id| module[id].op == Op::Constant && is_narrow(module, id))
    {
        return;
    }
    let mut computes = false;
    for function in &*functions {
        function.body.for_each_inst(&mut |id| {
            let only_moves = matches!(
                module[id].op,
                Op::Load | Op::Store | Op::CopyObject | Op::FConvert | Op::SConvert | Op::UConvert
            );
            computes = computes
                || !only_moves
                    && module
                        .id_operands(id)
                        .chain([id])
                        .any(|value| is_narrow(module, value));
        });
    }
    for function in functions.iter_mut().filter(|_| !computes) {
        function.body.insert_before(|id| {
            (module[id].op == Op::Store && is_narrow(module, module.operand(id, 1)))
                .then(|| widen(module, id))?
        });
    }
}

/// Makes `store` store a conversion in place of its constant, and returns that.
fn widen(module: &mut Module, store: Id) -> Option<Id> {
    let constant = module.operand(store, 1);
    let ((narrow, mut scalars), ty) =
        (constants::read(module, constant)?, module.type_of(constant));
    let (op, wide, component) = match narrow.class() {
        Class::Float => (
            Op::FConvert,
            Scalar::F32,
            module.intern(Op::TypeFloat, None, &[32.into()]),
        ),
        Class::Signed => (Op::SConvert, Scalar::I32, module.int_type(32, true)),
        _ => (Op::UConvert, Scalar::U32, module.int_type(32, false)),
    };
    scalars
        .iter_mut()
        .for_each(|bits| *bits = wide.encode(narrow.decode(*bits)));
    let wide_type = module
        .part_count(ty)
        .map_or(component, |size| module.vector_type(component, size));
    let source = constants::make(module, wide_type, &scalars);
    let conversion = module.add(op, Some(ty), &[source.into()], module[store].span);
    module.operands_mut(store)[1] = conversion.into();
    Some(conversion)
}
