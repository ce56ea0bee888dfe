//! Instructions whose types must fit part by part.

use crate::{
    codes::{Op, StorageClass},
    ir::{Id, Module, Operand},
    verify::{
        context::{Context, Decoded},
        facts::{Class, Contents, Facts},
        violation::{Rule::*, Verdict, ensure, fail},
    },
};

const HAS_PARTS: Class = Class::SHAPES
    .difference(Class::SCALAR)
    .union(Class::STRUCT)
    .union(Class::ARRAY);

/// The type of a composite type's part. `index` gives none if it is not a constant.
#[inline]
pub fn part(context: &Context, ty: Id, index: impl FnOnce() -> Option<u32>) -> Verdict<Id> {
    let (module, facts) = (context.module, context.facts(ty));
    let part = match facts.is(Class::STRUCT).then(index) {
        Some(Some(index)) => (module.operands(ty).get(index as usize)).and_then(|it| it.id()),
        Some(None) => fail!(WellFormed, "a struct's member must be chosen by a constant"),
        None => facts.part.filter(|_| facts.is(HAS_PARTS)),
    };
    match part {
        Some(part) => Ok(part),
        None => fail!(WellFormed, "`{}` has no such part", module.type_name(ty)),
    }
}

/// The type that literal `indices` lead to, inside `ty`.
#[inline]
fn indexed(context: &Context, indices: &[Operand], mut ty: Id) -> Verdict<Id> {
    let module = context.module;
    ensure!(!indices.is_empty(), WellFormed, "an index is missing");
    for index in indices.iter().map(|index| index.literal()) {
        ensure!(
            match context.components(ty) {
                Some(count) => index < Some(count),
                None => module[ty].op != Op::TypeRuntimeArray,
            },
            WellFormed,
            "an index is past the end of `{}`",
            module.type_name(ty)
        );
        ty = part(context, ty, || index)?;
    }
    Ok(ty)
}

#[inline]
fn ensure_type(module: &Module, value: Id, due: Id) -> Verdict {
    ensure!(
        module[value].ty == Some(due),
        WellFormed,
        "a part of a composite must be of type `{}`",
        module.type_name(due)
    );
    Ok(())
}

#[inline]
pub fn extract(context: &Context, inst: Decoded) -> Verdict {
    let whole = context.module.type_of(inst.operand(0));
    let due = indexed(context, &inst.operands[1..], whole)?;
    ensure_type(context.module, inst.id, due)
}

pub fn insert(context: &Context, inst: Decoded) -> Verdict {
    let whole = context.module.type_of(inst.operand(1));
    let due = indexed(context, &inst.operands[2..], whole)?;
    ensure_type(context.module, inst.operand(0), due)
}

/// `OpCompositeConstruct`, and the composite constants.
pub fn check_construct(context: &Context, inst: Decoded) -> Verdict {
    let module = context.module;
    let ty = module.type_of(inst.id);
    ensure!(
        context.facts(ty).is(HAS_PARTS),
        WellFormed,
        "`{}` has no parts",
        module.type_name(ty)
    );
    let takes_vectors = inst.op == Op::CompositeConstruct && context.facts(ty).is(Class::VECTOR);
    let mut count = Some(0);
    for (value, index) in inst.ids().zip(0..) {
        let due = part(context, ty, || Some(index))?;
        let added = match module[value].ty {
            Some(given)
                if takes_vectors
                    && given != due
                    && context.facts(given).is(Class::VECTOR)
                    && context.scalar(given) == due =>
            {
                context.components(given)
            }
            _ => ensure_type(module, value, due).map(|()| Some(1))?,
        };
        count = count.zip(added).map(|(count, added)| count + added);
    }
    let due = match context.facts(ty).is(Class::COOPERATIVE_MATRIX) {
        true => Some(1),
        false => context.components(ty),
    };
    ensure!(
        due.zip(count).is_none_or(|(due, count)| due == count)
            && (!takes_vectors || inst.operands.len() > 1 || due <= Some(1)),
        WellFormed,
        "`{}` is made of the wrong number of parts",
        module.type_name(ty)
    );
    Ok(())
}

pub fn replicate(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let ty = module.type_of(id);
    let parts = match module[ty].op {
        Op::TypeStruct => usize::MAX,
        _ => 1,
    };
    (module.id_operands(ty).take(parts))
        .try_for_each(|due| ensure_type(module, module.operand(id, 0), due))
}

pub fn shuffle(context: &Context, inst: Decoded) -> Verdict {
    const UNDEFINED: u32 = u32::MAX;
    let module = context.module;
    let ty = module.type_of(inst.id);
    let mut available = 0_u32;
    for source in [0, 1].map(|index| module.type_of(inst.operand(index))) {
        ensure!(
            context.facts(source).part == context.facts(ty).part,
            WellFormed,
            "a shuffle cannot change the type of the components"
        );
        available = available.saturating_add(context.components(source).unwrap_or(u32::MAX));
    }
    let chosen = &inst.operands[2..];
    ensure!(
        context.components(ty) == Some(chosen.len() as u32)
            && (chosen.iter().filter_map(|it| it.literal()))
                .all(|it| it < available || it == UNDEFINED),
        WellFormed,
        "a shuffle must choose one component of its operands for each of its result"
    );
    Ok(())
}

pub fn select(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let (condition, result) = (context.facts(module.operand(id, 0)), context.facts(id));
    let has_same_shape = !(condition.class ^ result.class).intersects(Class::SHAPES);
    let chooses_whole =
        condition.is(Class::SCALAR) && (module.target.has_spirv(4) || result.is(Class::POINTER));
    let is_opaque =
        result.holds(Contents::RESOURCE | Contents::LOGICAL_POINTER | Contents::RAY_STATE);
    ensure!(
        !is_opaque && (has_same_shape || chooses_whole),
        WellFormed,
        "`OpSelect` cannot choose a `{}` by this condition",
        module.type_name(module.type_of(id))
    );
    Ok(())
}

pub fn bitcast(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let (to, from) = (module.type_of(id), context.operand_type(id, 0));
    let bits = |ty: Id| match context.facts(ty).is(Class::POINTER) {
        true if context.facts(ty).storage == StorageClass::PhysicalStorageBuffer => Some(64),
        true => Some(0),
        false => context.bits(ty),
    };
    let both = context.facts(to).class | context.facts(from).class;
    ensure!(
        bits(to) == bits(from)
            && bits(to) != Some(0)
            && !both.contains(Class::POINTER | Class::FLOAT)
            && context.facts(to).is(Class::COOPERATIVE_MATRIX)
                == context.facts(from).is(Class::COOPERATIVE_MATRIX),
        WellFormed,
        "the bits of `{}` do not make a `{}`",
        module.type_name(from),
        module.type_name(to)
    );
    Ok(())
}

/// The products of linear algebra, and `OpTranspose`.
pub fn matrix_product(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    // Rows and columns. A vector is a column.
    let extents = |ty: Id| match context.facts(ty) {
        Facts {
            class,
            part: Some(column),
            ..
        } if class.contains(Class::MATRIX) => (context.components(column), module.part_count(ty)),
        _ => (context.components(ty), Some(1)),
    };
    let transposed = |ty: Id| (extents(ty).1, extents(ty).0);
    let (result, first) = (module.type_of(id), context.operand_type(id, 0));
    let second = context
        .optional(id, 1)
        .map_or(first, |it| module.type_of(it));
    let multiplies =
        |left: (_, _), right: (_, _), product| left.1 == right.0 && (left.0, right.1) == product;
    let fits = match module[id].op {
        Op::Transpose => transposed(first) == extents(result),
        Op::VectorTimesMatrix => multiplies(transposed(first), extents(second), transposed(result)),
        Op::OuterProduct => multiplies(extents(first), transposed(second), extents(result)),
        _ => multiplies(extents(first), extents(second), extents(result)),
    };
    ensure!(
        fits && [first, second]
            .iter()
            .all(|&ty| context.scalar(ty) == context.scalar(result)),
        WellFormed,
        "these operands do not give a `{}`",
        module.type_name(result)
    );
    Ok(())
}

/// A result that is a struct of a `first` and either another, or as many integers.
pub fn pair(context: &Context, id: Id, first: Id, are_alike: bool) -> Verdict {
    let module = context.module;
    let mut members = module.id_operands(module.type_of(id));
    let is_second = |ty: Id| match are_alike {
        true => ty == first,
        false => {
            context.facts(ty).is(Class::INTEGER)
                && context.components(ty) == context.components(first)
        }
    };
    ensure!(
        members.next() == Some(first)
            && members.next().is_some_and(is_second)
            && members.next().is_none(),
        WellFormed,
        "the result must be a struct of two members, the first a `{}`",
        module.type_name(first)
    );
    Ok(())
}

pub fn copy_logical(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let (to, from) = (module.type_of(id), context.operand_type(id, 0));
    let mut seen = rustc_hash::FxHashSet::default();
    let mut pending = vec![(to, from)];
    let mut matches = to != from;
    while let Some((ours, theirs)) = pending.pop().filter(|_| matches) {
        if ours != theirs && seen.insert((ours, theirs)) {
            matches = module.is_aggregate(ours)
                && module[ours].op == module[theirs].op
                && module.part_count(ours) == module.part_count(theirs);
            let parts = module.id_operands(ours).zip(module.id_operands(theirs));
            pending.extend(parts.take(if module.is_array(ours) { 1 } else { usize::MAX }));
        }
    }
    ensure!(
        matches,
        WellFormed,
        "`OpCopyLogical` needs two types that differ in their decorations alone"
    );
    Ok(())
}
