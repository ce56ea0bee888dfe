//! Stores 8- and 16-bit constants by converting 32-bit ones, where nothing else computes in them.
//!
//! A narrow constant needs the capability for narrow arithmetic, which a device that can store
//! such values need not have.

use super::constants;
use crate::{
    codes::Op,
    ir::{Function, Id, Module},
    scalar::{Class, Scalar},
};

pub fn run(module: &mut Module, functions: &mut [Function]) {
    let is_narrow_constant = |id| module[id].op == Op::Constant && is_narrow(module, id);
    if !module.ids().any(is_narrow_constant) {
        return;
    }
    let mut computes = false;
    for function in &*functions {
        function
            .body
            .for_each_inst(&mut |id| computes = computes || computes_narrow(module, id));
    }
    for function in functions.iter_mut().filter(|_| !computes) {
        function.body.insert_before(|id| {
            let stores_narrow =
                module[id].op == Op::Store && is_narrow(module, module.operand(id, 1));
            stores_narrow.then(|| widen(module, id))?
        });
    }
}

fn is_narrow(module: &Module, value: Id) -> bool {
    let ty = module[value]
        .ty
        .filter(|&ty| module[ty].op != Op::TypeMatrix);
    let scalar = ty.and_then(|ty| constants::scalar_of(module, ty));
    scalar.is_some_and(|scalar| scalar.bits() < 32)
}

fn computes_narrow(module: &Module, id: Id) -> bool {
    let only_moves = matches!(
        module[id].op,
        Op::Load | Op::Store | Op::CopyObject | Op::FConvert | Op::SConvert | Op::UConvert
    );
    let mut values = module.id_operands(id).chain([id]);
    !only_moves && values.any(|value| is_narrow(module, value))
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
