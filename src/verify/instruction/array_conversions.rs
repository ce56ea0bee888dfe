//! `SPV_QCOM_cooperative_matrix_conversion`: arrays as the rows of a cooperative matrix. GLSL lets
//! these functions take any type, so each rule here is one that a source can break.

use super::cooperative::{ACCUMULATOR, B, COLUMNS, ROWS, SCOPE, USE, known};
use crate::{
    codes::{Op, Scope},
    ir::Id,
    verify::{
        context::Context,
        facts::{Class, Facts},
        violation::{Rule::Spirv, Verdict, ensure, fail},
    },
};

pub fn check(context: &Context, id: Id) -> Verdict {
    let module = context.module;
    let (Some(source), Some(result)) = (
        context.optional(id, 0).and_then(|it| module[it].ty),
        module[id].ty,
    ) else {
        fail!(Spirv, "this conversion takes a value, and gives one");
    };
    match module[id].op {
        Op::CompositeConstructCoopMatQCOM => return line_of_matrix(context, source, result),
        Op::CompositeExtractCoopMatQCOM => return line_of_matrix(context, result, source),
        _ => {}
    }
    let [from, to] = [source, result].map(|ty| element(context, ty));
    ensure!(
        [from, to]
            .iter()
            .all(|it| it.is_some_and(|ty| is_word_or_half(context.facts(ty)))),
        Spirv,
        "this conversion is between arrays of 32-bit numbers or of 16-bit floats"
    );
    if module[id].op == Op::ExtractSubArrayQCOM {
        ensure!(
            from == to,
            Spirv,
            "a part of an array has the elements of the whole"
        );
    } else {
        let sizes = bits(context, source).zip(bits(context, result));
        ensure!(
            sizes.is_none_or(|(before, after)| before == after),
            Spirv,
            "a bitcast needs two arrays of one size in bytes"
        );
    }
    Ok(())
}

/// The array holds a column of a B matrix or a row of any other, as it is or packed in `uint`s.
fn line_of_matrix(context: &Context, array: Id, matrix: Id) -> Verdict {
    const FACTOR_LINE_BITS: u32 = 256;
    let components = context.facts(matrix);
    let is_matrix = context.module[matrix].op == Op::TypeCooperativeMatrixKHR;
    let Some(element) = element(context, array).filter(|_| is_matrix) else {
        fail!(
            Spirv,
            "this conversion is between an array of numbers and a cooperative matrix"
        );
    };
    ensure!(
        known(context, (matrix, SCOPE)).is_none_or(|it| it == Scope::Subgroup.0),
        Spirv,
        "only the matrix of a subgroup converts to or from an array"
    );
    let is_packed = context
        .facts(element)
        .class
        .contains(Class::UNSIGNED | Class::BITS32);
    ensure!(
        is_packed || element == context.scalar(matrix),
        Spirv,
        "the array must hold the components of the matrix, or `uint`s"
    );
    let Some(usage) = known(context, (matrix, USE)) else {
        fail!(
            Spirv,
            "the use of a matrix that converts to or from an array cannot be specialised"
        );
    };
    let integers = if usage == ACCUMULATOR {
        Class::BITS32
    } else {
        Class::BITS8
    };
    ensure!(
        components.is(Class::FLOAT) && is_word_or_half(components)
            || components.is(Class::INTEGER) && components.is(integers),
        Spirv,
        "a matrix of this use converts to or from an array only with floats of 16 or 32 bits, or integers of {}",
        if usage == ACCUMULATOR { 32 } else { 8 }
    );
    let length = known(context, (matrix, if usage == B { ROWS } else { COLUMNS }));
    let line = length.map(|it| it.saturating_mul(context.module.width(context.scalar(matrix))));
    let factor_line = (usage != ACCUMULATOR).then_some(FACTOR_LINE_BITS);
    let sizes = [line, bits(context, array), factor_line]
        .into_iter()
        .flatten();
    ensure!(
        sizes.clone().min() == sizes.max(),
        Spirv,
        "the array must be as large as a row of the matrix, or a column of a B matrix, and that is 32 bytes but in an accumulator"
    );
    Ok(())
}

/// Of a sized array of scalar numbers.
fn element(context: &Context, ty: Id) -> Option<Id> {
    let part = context.facts(ty).part?;
    let facts = context.facts(part);
    (context.module[ty].op == Op::TypeArray && facts.is(Class::NUMBER) && facts.is(Class::SCALAR))
        .then_some(part)
}

/// The size of such an array, unless it is specialised.
fn bits(context: &Context, ty: Id) -> Option<u32> {
    let width = context.module.width(element(context, ty)?);
    Some(context.components(ty)?.saturating_mul(width))
}

fn is_word_or_half(number: Facts) -> bool {
    number.is(Class::BITS32) || number.is(Class::FLOAT) && number.is(Class::BITS16)
}
