//! Narrows the scope of relaxed atomics on shared memory to the workgroup, which alone can see it.
//!
//! Runs after inlining, which decides what memory a parameter is.

use crate::{
    codes::{Op, Scope, StorageClass},
    ir::{Id, Module},
};

pub fn run(module: &mut Module) {
    for id in module.ids() {
        if module[id].op.is_atomic() && can_narrow(module, id) == Some(true) {
            module.operands_mut(id)[1] = module.uint(Scope::Workgroup.0).into();
        }
    }
}

fn can_narrow(module: &Module, atomic: Id) -> Option<bool> {
    let mut operands = module.id_operands(atomic);
    let class = module.class_of(operands.next()?)?;
    let scope = Scope(module.constant_word(operands.next()?)?);
    let semantics = 1 + usize::from(module[atomic].op == Op::AtomicCompareExchange);
    // With semantics, the scope also says who sees the accesses to other memory.
    let is_relaxed = operands
        .take(semantics)
        .all(|semantics| module.constant_word(semantics) == Some(0));
    Some(
        matches!(
            class,
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT
        ) && matches!(scope, Scope::Device | Scope::QueueFamily)
            && is_relaxed,
    )
}
