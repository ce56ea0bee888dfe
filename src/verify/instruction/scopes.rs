//! Scopes and memory semantics, wherever the grammar says that an instruction has them.

use super::Restrict;
use crate::{
    codes::{GroupOperation, Kind, MemorySemantics as Semantics, Op, Scope},
    ir::Id,
    options::Client,
    verify::{
        context::Context,
        entry::Restriction,
        grammar::operand_kinds,
        violation::{Rule::*, Verdict, ensure, fail, prohibit},
    },
};

const ACQUIRES: u32 = Semantics::Acquire.0 | Semantics::AcquireRelease.0;
const RELEASES: u32 = Semantics::Release.0 | Semantics::AcquireRelease.0;
const ORDERS: u32 = ACQUIRES | RELEASES | Semantics::SequentiallyConsistent.0;
/// The classes of storage that Vulkan orders.
const STORAGE: u32 = Semantics::UniformMemory.0
    | Semantics::WorkgroupMemory.0
    | Semantics::ImageMemory.0
    | Semantics::OutputMemory.0;

fn is_control_barrier(op: Op) -> bool {
    matches!(
        op,
        Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT
    )
}

pub fn check(context: &Context, id: Id, restrict: Restrict) -> Verdict {
    let module = context.module;
    let op = module[id].op;
    let (mut memory, mut equal) = (None, None);
    for ((kind, operand), position) in operand_kinds(module, id).zip(0..) {
        if !matches!(kind, Kind::IdScope | Kind::IdMemorySemantics) {
            continue;
        }
        let Some(word) = operand.id().and_then(|it| module.constant_word(it)) else {
            fail!(
                Spirv,
                "a scope or a set of memory semantics must be a constant that is not specialised"
            );
        };
        ensure!(
            kind != Kind::IdScope || word <= Scope::ShaderCallKHR.0,
            Spirv,
            "{word} is not a scope"
        );
        match (kind, equal) {
            (Kind::IdScope, _) if position == 0 && op != Op::MemoryBarrier => {
                execution_scope(op, Scope(word), restrict)?;
            }
            (Kind::IdScope, _) => {
                memory = Some(Scope(word));
                memory_scope(context, Scope(word), restrict)?;
            }
            (_, None) => {
                equal = Some(word);
                semantics(op, word, memory)?;
            }
            (_, Some(equal)) => {
                semantics(op, word, memory)?;
                unequal_semantics(equal, word)?;
            }
        }
    }
    group_operation(context, id)
}

fn execution_scope(op: Op, scope: Scope, restrict: Restrict) -> Verdict {
    match op {
        Op::ReadClockKHR => ensure!(
            matches!(scope, Scope::Subgroup | Scope::Device),
            Standalone("OpReadClockKHR-04652"),
            "a clock is the subgroup's or the device's"
        ),
        Op::AllocateNodePayloadsAMDX => ensure!(
            matches!(scope, Scope::Invocation | Scope::Workgroup),
            Spirv,
            "payloads are allocated for an invocation or for a workgroup"
        ),
        _ if scope == Scope::Subgroup => {}
        _ if (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op) => fail!(
            Standalone("None-04642"),
            "a subgroup operation must have the scope of a subgroup"
        ),
        _ if scope == Scope::Workgroup => restrict(Restriction::WorkgroupExecution),
        _ => fail!(
            Standalone("None-04636"),
            "invocations can wait only for their workgroup or their subgroup"
        ),
    }
    Ok(())
}

fn memory_scope(context: &Context, scope: Scope, restrict: Restrict) -> Verdict {
    match scope {
        Scope::CrossDevice => fail!(
            Standalone("None-04638"),
            "Vulkan has no scope across devices"
        ),
        Scope::Workgroup => {
            restrict(Restriction::WorkgroupMemoryScope);
            if !context.module.vulkan_memory_model {
                restrict(Restriction::WorkgroupMemoryScopeOfOldModel);
            }
        }
        Scope::ShaderCallKHR => restrict(Restriction::ShaderCallScope),
        Scope::Subgroup => {
            prohibit! {
                context.module.target.client == (Client::Vulkan { minor: 0 })
                    && !context.votes_by_extension() => "SubgroupVoteKHR-07951",
                    "the scope of a subgroup needs Vulkan 1.1";
            }
        }
        _ => {}
    }
    Ok(())
}

fn semantics(op: Op, mask: u32, scope: Option<Scope>) -> Verdict {
    let has = |bits: u32| mask & bits != 0;
    let is_barrier = op == Op::MemoryBarrier || is_control_barrier(op);
    ensure!(
        Kind::MemorySemantics
            .entries_in(mask)
            .all(|entry| entry.is_some()),
        Spirv,
        "{mask:#x} is not a set of memory semantics"
    );
    prohibit! {
        (mask & ORDERS).count_ones() > 1 => "MemorySemantics-10865",
            "memory semantics can have only one of acquire, release and acquire-release";
        has(Semantics::SequentiallyConsistent.0) => "MemorySemantics-10866",
            "Vulkan has no sequentially consistent order";
        op == Op::AtomicStore && has(ACQUIRES) => "MemorySemantics-10867",
            "an atomic store cannot acquire";
        op == Op::AtomicLoad && has(RELEASES) => "MemorySemantics-10868",
            "an atomic load cannot release";
        op == Op::MemoryBarrier && !has(ORDERS) => "MemorySemantics-10869",
            "a memory barrier must acquire or release";
        has(ORDERS) && !has(STORAGE) => "MemorySemantics-10870",
            "semantics that acquire or release must name a class of storage";
        has(STORAGE) && !has(ORDERS) => "MemorySemantics-10871",
            "semantics that name a class of storage must acquire or release";
        has(Semantics::MakeAvailable.0) && !has(RELEASES) => "MemorySemantics-10872",
            "semantics that make writes available must release";
        has(Semantics::MakeVisible.0) && !has(ACQUIRES) => "MemorySemantics-10873",
            "semantics that make writes visible must acquire";
        is_barrier && has(Semantics::Volatile.0) => "MemorySemantics-13551",
            "a barrier cannot be volatile";
        op == Op::ControlBarrierArriveEXT && has(ACQUIRES) => "MemorySemantics-13556",
            "arriving at a barrier cannot acquire";
        op == Op::ControlBarrierWaitEXT && has(RELEASES) => "MemorySemantics-13557",
            "waiting at a barrier cannot release";
        scope == Some(Scope::Invocation) && has(ORDERS) => "None-04641",
            "in the scope of one invocation, semantics must be relaxed";
    }
    Ok(())
}

/// The semantics of a compare-exchange that does not write, against those of one that does.
fn unequal_semantics(equal: u32, unequal: u32) -> Verdict {
    let surplus = unequal & !equal;
    prohibit! {
        unequal & RELEASES != 0 => "UnequalMemorySemantics-10875",
            "a comparison that fails cannot release";
        unequal & ACQUIRES != 0 && equal & ACQUIRES == 0 => "UnequalMemorySemantics-10876",
            "a comparison that fails can acquire only if one that succeeds does";
        surplus & STORAGE != 0 => "UnequalMemorySemantics-10877",
            "a comparison that fails cannot order more storage than one that succeeds";
        surplus & Semantics::MakeVisible.0 != 0 => "UnequalMemorySemantics-10878",
            "a comparison that fails can make writes visible only if one that succeeds does";
        (equal ^ unequal) & Semantics::Volatile.0 != 0 => "UnequalMemorySemantics-10879",
            "both outcomes of a comparison must be volatile, or neither";
    }
    Ok(())
}

fn group_operation(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let op = module[id].op;
    let operation = context.literal(id, 1).map(GroupOperation);
    let is_plain = operation <= Some(GroupOperation::ExclusiveScan);
    if op.is_subgroup_arithmetic() {
        ensure!(
            is_plain == context.optional(id, 3).is_none(),
            WellFormed,
            "clustered and partitioned operations take one more operand, and no others do"
        );
    }
    ensure!(
        is_plain || !op.is_uniform_group_arithmetic(),
        WellFormed,
        "a uniform group can only be reduced or scanned"
    );
    let is_clustered = op == Op::GroupNonUniformRotateKHR
        || op.is_subgroup_arithmetic() && operation == Some(GroupOperation::ClusteredReduce);
    let size = context.optional(id, 3).filter(|_| is_clustered);
    ensure!(
        size.and_then(|size| module.constant_word(size))
            .is_none_or(u32::is_power_of_two),
        Spirv,
        "the size of a cluster must be a power of two"
    );
    ensure!(
        op != Op::GroupNonUniformBallotBitCount || is_plain,
        Standalone("OpGroupNonUniformBallotBitCount-04685"),
        "the bits of a ballot can only be reduced or scanned"
    );
    Ok(())
}
