//! Linear algebra on constants.

use smallvec::SmallVec;

use super::{Constant, Scalars};
use crate::{
    codes::{Glsl450, Op},
    scalar::{Number, Scalar},
};

type Floats = SmallVec<[f64; 16]>;

fn floats(operand: &Constant) -> Floats {
    (0..operand.bits.len())
        .map(|index| operand.float(index))
        .collect()
}

fn encoded(values: impl IntoIterator<Item = f64>, result: Scalar) -> Option<Scalars> {
    Some(
        values
            .into_iter()
            .map(|value| result.encode(Number::Float(value)))
            .collect(),
    )
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `left` has `rows` rows, and as many columns as `right` has rows.
fn product(left: &Constant, rows: usize, right: &Constant, result: Scalar) -> Option<Scalars> {
    let inner = left.bits.len() / rows;
    let entry = |at: usize| {
        let pairs = (0..inner).map(|step| (step * rows + at % rows, at / rows * inner + step));
        result.encode(match result.is_float() {
            true => Number::Float(pairs.map(|(a, b)| left.float(a) * right.float(b)).sum()),
            false => Number::Int(pairs.fold(0, |sum, (a, b)| {
                sum.wrapping_add(left.signed(a) * right.signed(b))
            })),
        })
    };
    Some((0..right.bits.len() / inner * rows).map(entry).collect())
}

pub fn core(op: Op, operands: &[Constant], result: Scalar) -> Option<Scalars> {
    match (op, operands) {
        (Op::Dot | Op::VectorTimesMatrix, [a, b]) => product(a, 1, b, result),
        (Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct, [a, b]) => {
            product(a, a.rows, b, result)
        }
        (Op::Transpose, [m]) => Some(
            (0..m.rows)
                .flat_map(|row| m.bits.iter().skip(row).step_by(m.rows))
                .copied()
                .collect(),
        ),
        _ => None,
    }
}

pub fn extended(op: Glsl450, operands: &[Constant], result: Scalar) -> Option<Scalars> {
    let values: SmallVec<[Floats; 3]> = operands.iter().map(floats).collect();
    let combine = |a: f64, x: &[f64], b: f64, y: &[f64]| -> Floats {
        x.iter().zip(y).map(|(x, y)| a * x + b * y).collect()
    };
    let length = |x: &[f64]| dot(x, x).sqrt();
    match (op, &values[..]) {
        (Glsl450::Length, [x]) => encoded([length(x)], result),
        (Glsl450::Distance, [a, b]) => encoded([length(&combine(1.0, a, -1.0, b))], result),
        (Glsl450::Normalize, [x]) => {
            encoded(x.iter().map(|component| component / length(x)), result)
        }
        (Glsl450::Cross, [a, b]) => encoded(
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - b[i] * a[j]),
            result,
        ),
        (Glsl450::FaceForward, [n, i, reference]) => encoded(
            n.iter()
                .map(|&x| if dot(reference, i) < 0.0 { x } else { -x }),
            result,
        ),
        (Glsl450::Reflect, [i, n]) => encoded(combine(1.0, i, -2.0 * dot(n, i), n), result),
        (Glsl450::Refract, [i, n, eta]) => {
            let (eta, cosine) = (eta[0], dot(n, i));
            match 1.0 - eta * eta * (1.0 - cosine * cosine) {
                k if k < 0.0 => encoded(i.iter().map(|_| 0.0), result),
                k => encoded(combine(eta, i, -(eta * cosine + k.sqrt()), n), result),
            }
        }
        (Glsl450::Determinant, [m]) => encoded([determinant(m)], result),
        (Glsl450::MatrixInverse, [m]) => {
            let size = m.len().isqrt();
            encoded(
                (0..m.len()).map(|at| cofactor(m, at % size, at / size) / determinant(m)),
                result,
            )
        }
        _ => None,
    }
}

fn determinant(m: &[f64]) -> f64 {
    match m.len().isqrt() {
        0 => 1.0,
        size => (0..size).map(|row| m[row] * cofactor(m, 0, row)).sum(),
    }
}

fn cofactor(m: &[f64], column: usize, row: usize) -> f64 {
    let size = m.len().isqrt();
    let minor: Floats = (0..m.len())
        .filter(|at| at / size != column && at % size != row)
        .map(|at| m[at])
        .collect();
    if (column + row).is_multiple_of(2) {
        determinant(&minor)
    } else {
        -determinant(&minor)
    }
}
