//! Cooperative matrices and vectors.

use crate::{
    codes::{Op, StorageClass},
    ir::Id,
    verify::{
        context::Context,
        facts::{Class, Role},
        violation::{Rule::*, Verdict, ensure},
    },
};

// The operands of a cooperative matrix type.
pub const SCOPE: usize = 1;
pub const ROWS: usize = 2;
pub const COLUMNS: usize = 3;
pub const USE: usize = 4;

// Its uses.
const A: u32 = 0;
pub const B: u32 = 1;
pub const ACCUMULATOR: u32 = 2;

/// The value of an operand, unless it is specialised, computed or absent.
pub fn known(context: &Context, (id, index): (Id, usize)) -> Option<u32> {
    context.module.constant_word(context.optional(id, index)?)
}

/// Whether those that are known are equal.
fn agree(context: &Context, operands: &[(Id, usize)]) -> bool {
    let values = operands.iter().filter_map(|&it| known(context, it));
    values.clone().min() == values.max()
}

/// NVIDIA's matrices state no use. One that is stated cannot wait for specialisation.
fn has_use(context: &Context, ty: Id, due: u32) -> bool {
    context.optional(ty, USE).is_none() || known(context, (ty, USE)) == Some(due)
}

pub fn multiply_add(context: &Context, id: Id) -> Verdict {
    let [a, b, c] = [0, 1, 2].map(|index| context.operand_type(id, index));
    let result = context.module.type_of(id);
    let agree = |operands: &[_]| agree(context, operands);
    ensure!(
        agree(&[(a, ROWS), (c, ROWS), (result, ROWS)])
            && agree(&[(b, COLUMNS), (c, COLUMNS), (result, COLUMNS)])
            && agree(&[(a, COLUMNS), (b, ROWS)])
            && agree(&[a, b, c, result].map(|ty| (ty, SCOPE))),
        Spirv,
        "the sizes or the scopes of these cooperative matrices do not fit together"
    );
    let mut uses = [a, b, c, result]
        .into_iter()
        .zip([A, B, ACCUMULATOR, ACCUMULATOR]);
    ensure!(
        uses.all(|(ty, due)| has_use(context, ty, due)),
        Spirv,
        "a product needs an A matrix, a B matrix and an accumulator, in that order"
    );
    Ok(())
}

/// Any instruction that makes a matrix of another one's components.
pub fn conversion(context: &Context, id: Id) -> Verdict {
    let (matrix, result) = (context.operand_type(id, 0), context.module.type_of(id));
    ensure!(
        agree(context, &[(matrix, USE), (result, USE)])
            || has_use(context, matrix, ACCUMULATOR) && context.module[id].op != Op::Bitcast,
        Spirv,
        "only an accumulator converts to a matrix of another use"
    );
    Ok(())
}

pub fn transpose(context: &Context, id: Id) -> Verdict {
    let (matrix, result) = (context.operand_type(id, 0), context.module.type_of(id));
    let pairs = [(SCOPE, SCOPE), (ROWS, COLUMNS), (COLUMNS, ROWS)];
    ensure!(
        pairs
            .iter()
            .all(|&(from, to)| agree(context, &[(matrix, from), (result, to)]))
            && has_use(context, matrix, ACCUMULATOR)
            && has_use(context, result, B),
        Spirv,
        "a transpose takes an accumulator, and gives a B matrix of the same scope with the sizes swapped"
    );
    Ok(())
}

pub fn per_element(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let mut matrices = (module.id_operands(id)).filter(|&it| {
        module[it].op != Op::Function && context.facts(it).is(Class::COOPERATIVE_MATRIX)
    });
    ensure!(
        matrices.all(|it| module[it].ty == module[id].ty),
        Spirv,
        "the matrices of an operation on each element must have one type"
    );
    Ok(())
}

pub fn reduce(context: &Context, id: Id) -> Verdict {
    // The bits of the mask.
    const BY_ROW: u32 = 1;
    const BY_COLUMN: u32 = 2;
    const BY_QUAD: u32 = 4;
    let module = context.module;
    let (matrix, result) = (context.operand_type(id, 0), module.type_of(id));
    ensure!(
        context.scalar(matrix) == context.scalar(result)
            && [matrix, result]
                .iter()
                .all(|&ty| has_use(context, ty, ACCUMULATOR)),
        Spirv,
        "a reduction takes an accumulator, and gives one of the same components"
    );
    let shrinks = |index, factor| {
        let extents = known(context, (matrix, index)).zip(known(context, (result, index)));
        extents.is_none_or(|(before, after)| before / factor == after)
    };
    let fits = match context.literal(id, 1) {
        Some(BY_ROW) => shrinks(ROWS, 1),
        Some(BY_COLUMN) => shrinks(COLUMNS, 1),
        Some(BY_QUAD) => shrinks(ROWS, 2) && shrinks(COLUMNS, 2),
        mask => mask.is_none_or(|mask| mask == BY_ROW | BY_COLUMN),
    };
    ensure!(
        fits && shrinks(SCOPE, 1),
        Spirv,
        "the result of this reduction has the wrong size or scope for its mask"
    );
    Ok(())
}

pub fn vector_product(context: &Context, id: Id) -> Verdict {
    let result = context.facts(id);
    ensure!(
        result.is(Class::BITS32) || result.is(Class::FLOAT) && result.is(Class::BITS16),
        Spirv,
        "a product of a cooperative vector has 32-bit numbers or 16-bit floats"
    );
    Ok(())
}

/// A load or a store.
pub fn access(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let pointer = context.optional(id, 0).and_then(|it| module[it].ty);
    ensure!(
        matches!(
            pointer.map(|ty| context.facts(ty).storage),
            Some(
                StorageClass::Workgroup
                    | StorageClass::StorageBuffer
                    | StorageClass::PhysicalStorageBuffer
            )
        ),
        match module[id].op {
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR =>
                Standalone("Pointer-08973"),
            _ => Spirv,
        },
        "a cooperative load or store works only on a storage buffer or shared memory"
    );
    let mut element = context.facts(module.operand(id, 0)).pointee();
    if matches!(
        module[id].op,
        Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV
    ) {
        element = element.and_then(|array| context.facts(array).part);
    }
    let is_of_tensor = matches!(
        module[id].op,
        Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV
    );
    ensure!(
        is_of_tensor
            || element
                .map(|ty| context.facts(ty))
                .is_none_or(|it| { it.is(Class::NUMBER) && it.is(Class::SCALAR | Class::VECTOR) }),
        Spirv,
        "a cooperative load or store works only on an array of numbers or of their vectors"
    );
    Ok(())
}

/// Arm's layouts group blocks of 4 rows of 16 bytes, as many as the stride says.
pub fn interleaving(context: &Context, id: Id) -> Verdict {
    const ROW_BLOCKED: u32 = 4202;
    const COLUMN_BLOCKED: u32 = 4203;
    let module = context.module;
    let (matrix, first) = match module[id].ty {
        Some(result) => (result, 1),
        None => (context.operand_type(id, 1), 2),
    };
    let [layout, stride] = [first, first + 1].map(|index| known(context, (id, index)));
    let group = stride.unwrap_or(1);
    let (down, across) = match layout {
        Some(ROW_BLOCKED) => (1, group),
        Some(COLUMN_BLOCKED) => (group, 1),
        _ => return Ok(()),
    };
    ensure!(
        matches!(stride, Some(1 | 2 | 4))
            || stride.is_none()
                && (context.optional(id, first + 1))
                    .is_some_and(|it| context.facts(it).role == Role::Constant),
        Spirv,
        "the stride of an interleaved layout must be the constant 1, 2 or 4"
    );
    let (rows, columns) = (
        4 * down,
        across * 128 / module.width(context.scalar(matrix)),
    );
    let divides = |size, index| known(context, (matrix, index)).is_none_or(|it| it % size == 0);
    ensure!(
        divides(rows, ROWS) && divides(columns, COLUMNS),
        Spirv,
        "this interleaved layout needs a multiple of {rows} rows and of {columns} columns"
    );
    Ok(())
}
