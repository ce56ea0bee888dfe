//! What the functions on cooperative matrices, cooperative vectors and tensors ask of their
//! arguments' types.

use crate::{
    check::Direction,
    codes::Op,
    glsl::{Sema, expr::operators::is_storage_only, reject},
    source::Span,
    tree::{
        ExprId, ExprKind, Extent, Flags, Length, Parametric, Scalar, Shape, Storage, Type, TypeId,
        matrix_argument::{COLUMNS, ROWS, SCOPE, USE},
    },
};

/// `gl_TensorOperandsOutOfBoundsValueARM`
const HAS_OUTSIDE_VALUE: i128 = 2;

/// That and `gl_TensorOperandsNonTemporalARM`
const TENSOR_OPERANDS: i128 = 3;

/// The bits of SPIR-V's `CooperativeMatrixOperands`
const MATRIX_OPERANDS: i128 = 0x1f;

/// `gl_ComponentTypeSignedInt8PackedNV` and its unsigned twin
const PACKED_TYPES: [i128; 2] = [1_000_491_000, 1_000_491_001];

/// `gl_CooperativeMatrixLayoutRowBlockedInterleavedARM` and its twin for columns
const INTERLEAVED_LAYOUTS: [i128; 2] = [4202, 4203];

pub fn is_cooperative(sema: &Sema, ty: Type) -> bool {
    sema.types().definition(ty).is_some_and(|it| {
        it.is_arithmetic() && !(it.op == Op::TypeVectorIdEXT && sema.b.unit.has_long_vectors())
    })
}

/// Of a type that has components.
pub fn is_matrix(sema: &Sema, ty: TypeId) -> bool {
    (sema.types().parametric(ty)).is_some_and(|it| it.vector_length().is_none())
}

pub fn is_tensor_addressing(sema: &Sema, ty: Type) -> bool {
    let definition = sema.types().definition(ty);
    definition.is_some_and(|it| matches!(it.op, Op::TypeTensorLayoutNV | Op::TypeTensorViewNV))
}

fn definition<'a>(sema: &'a Sema, value: ExprId) -> Option<&'a Parametric> {
    sema.types().parametric(sema.b.ty(value))
}

fn extent_of(sema: &Sema, value: ExprId, position: usize) -> Option<Extent> {
    definition(sema, value)?.extent(position)
}

fn component_of(sema: &Sema, value: ExprId) -> Option<Scalar> {
    definition(sema, value).map_or(sema.b.ty(value).scalar(), Parametric::component)
}

pub fn check_cooperative_call(sema: &mut Sema, op: Op, arguments: &[ExprId], span: Span) {
    let buffers: &[usize] = match op {
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => {
            return check_product(sema, arguments, span);
        }
        Op::TensorReadARM | Op::TensorWriteARM => {
            return check_tensor_access(sema, op, arguments, span);
        }
        Op::TensorLayoutSetBlockSizeNV
        | Op::TensorLayoutSetDimensionNV
        | Op::TensorLayoutSetStrideNV
        | Op::TensorLayoutSetClampValueNV
        | Op::TensorLayoutSliceNV
        | Op::TensorViewSetDimensionNV
        | Op::TensorViewSetStrideNV
        | Op::TensorViewSetClipNV => return check_tensor_numbers(sema, op, arguments, span),
        Op::TensorQuerySizeARM => {
            let is_outside = sema
                .b
                .unit
                .integer(arguments[1])
                .zip(extent_of(sema, arguments[0], 1))
                .is_some_and(|(dimension, rank)| !(0..rank.value.into()).contains(&dimension));
            reject! { sema, span; is_outside => "the tensor has no such dimension"; };
            return;
        }
        Op::CooperativeMatrixPerElementOpNV | Op::CooperativeMatrixReduceNV => {
            return check_element_function(sema, op, arguments);
        }
        Op::CooperativeMatrixLoadTensorNV => {
            check_decoders(sema, arguments);
            &[1]
        }
        Op::CooperativeVectorOuterProductAccumulateNV => {
            reject! { sema, span;
                component_of(sema, arguments[0]) != component_of(sema, arguments[1])
                    => "the two vectors must have the same components";
            };
            &[2]
        }
        Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => {
            let differ = |vector: ExprId, from_end: usize| {
                let length = extent_of(sema, vector, 1).filter(|it| it.specialised.is_none());
                let stated = sema.b.unit.integer(arguments[arguments.len() - from_end]);
                stated
                    .zip(length)
                    .is_some_and(|(stated, length)| stated != length.value.into())
            };
            let is_packed = sema
                .b
                .unit
                .integer(arguments[2])
                .is_none_or(|ty| PACKED_TYPES.contains(&ty));
            reject! { sema, span;
                differ(arguments[0], 5)
                    => "the result must have a component for each row of the matrix";
                !is_packed && differ(arguments[1], 4)
                    => "the input must have a component for each column of the matrix";
            };
            if op == Op::CooperativeVectorMatrixMulNV {
                &[3]
            } else {
                &[3, 6]
            }
        }
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
            let [stride, layout] = [3, 4].map(|at| sema.b.unit.integer(arguments[at]));
            let is_wrong = layout.is_some_and(|layout| INTERLEAVED_LAYOUTS.contains(&layout))
                && stride.is_some_and(|stride| ![1, 2, 4].contains(&stride));
            reject! { sema, span; is_wrong => "the stride of an interleaved layout is 1, 2 or 4"; };
            &[1]
        }
        Op::CooperativeMatrixLoadNV
        | Op::CooperativeMatrixStoreNV
        | Op::CooperativeMatrixStoreTensorNV
        | Op::CooperativeVectorLoadNV
        | Op::CooperativeVectorStoreNV
        | Op::CooperativeVectorReduceSumAccumulateNV => &[1],
        _ => return,
    };
    check_buffers(
        sema,
        op,
        buffers.iter().map(|&position| arguments[position]),
    );
}

/// The arrays that a call loads from or stores to.
fn check_buffers(sema: &mut Sema, op: Op, buffers: impl Iterator<Item = ExprId>) {
    let is_direct = !matches!(
        op,
        Op::CooperativeMatrixLoadTensorNV
            | Op::CooperativeMatrixStoreTensorNV
            | Op::CooperativeVectorLoadNV
            | Op::CooperativeVectorStoreNV
    );
    for buffer in buffers {
        let unit = &sema.b.unit;
        let root = unit
            .access_path(buffer)
            .last()
            .and_then(|root| unit.qualifiers(root));
        let element = unit
            .types
            .as_array(unit[buffer].ty)
            .map(|(element, _)| element);
        let is_shared =
            root.is_some_and(|root| matches!(root.storage, Storage::Buffer | Storage::Workgroup));
        reject! { sema, unit[buffer].span;
            !is_shared || element.is_none()
                => "this must be an array in a buffer or in shared memory";
            is_direct && element.is_some_and(|ty| ty.shape().is_none_or(Shape::is_matrix))
                => "this must be an array of scalars or vectors";
        };
    }
}

fn check_product(sema: &mut Sema, arguments: &[ExprId], span: Span) {
    let [a, b, c] = [0, 1, 2].map(|at| arguments[at]);
    let operands = arguments.get(3).and_then(|&bits| sema.b.unit.integer(bits));
    let differ = |(x, i), (y, j)| extent_of(sema, x, i) != extent_of(sema, y, j);
    let is_misused = [a, b, c].into_iter().zip(0..).any(|(matrix, due)| {
        extent_of(sema, matrix, USE)
            .is_some_and(|stated| stated.specialised.is_none() && stated.value != due)
    });
    reject! { sema, span;
        differ((a, COLUMNS), (b, ROWS))
            => "the first matrix must have as many columns as the second has rows";
        differ((a, ROWS), (c, ROWS)) || differ((b, COLUMNS), (c, COLUMNS))
            => "the third matrix must have the size of the product";
        differ((a, SCOPE), (b, SCOPE)) || differ((a, SCOPE), (c, SCOPE))
            => "the matrices must have one scope";
        is_misused => "the matrices' uses must be A, B and Accumulator, in that order";
        operands.is_some_and(|bits| bits & !MATRIX_OPERANDS != 0)
            => "the last argument has a bit that is no `gl_MatrixOperands…`";
    };
}

/// The function that is given each component with its row and column, or that combines two.
fn check_element_function(sema: &mut Sema, op: Op, arguments: &[ExprId]) {
    let (unit, component) = (
        &sema.b.unit,
        component_of(sema, arguments[1]).map_or(TypeId::ERROR, TypeId::of),
    );
    let (position, leading) = if op == Op::CooperativeMatrixReduceNV {
        (3, &[component; 2][..])
    } else {
        (2, &[TypeId::UINT, TypeId::UINT, component][..])
    };
    let ExprKind::Function(function) = unit[arguments[position]].kind else {
        return;
    };
    // Of another matrix, the function gets the component in the same place.
    let of_extra = |&extra: &ExprId| {
        definition(sema, extra)
            .filter(|it| it.op == Op::TypeCooperativeMatrixKHR)
            .and_then(Parametric::component)
            .map_or(unit[extra].ty, TypeId::of)
    };
    let due: Vec<_> = leading
        .iter()
        .copied()
        .chain(arguments[position + 1..].iter().map(of_extra))
        .collect();
    if unit[function].result != component
        || !unit
            .signature(function)
            .eq(due.iter().map(|&ty| (ty, Direction::In)))
    {
        let message = format!(
            "this function must take {} and return `{}`",
            sema.b.type_list(due),
            sema.b.type_name(component)
        );
        sema.b.error(sema.b.span(arguments[position]), message);
    }
}

/// One function decodes a component of the matrix, and a second a vector of them.
fn check_decoders(sema: &mut Sema, arguments: &[ExprId]) {
    let (unit, component) = (&sema.b.unit, component_of(sema, arguments[0]));
    let decoders: Vec<_> = arguments
        .iter()
        .filter_map(|&argument| match unit[argument].kind {
            ExprKind::Function(function) => Some((function, unit[argument].span)),
            _ => None,
        })
        .collect();
    let dimensions = extent_of(sema, arguments[3], 0).map(|extent| extent.value);
    for ((function, span), sizes) in decoders.into_iter().zip([&[1][..], &[2, 4, 8]]) {
        let (types, result) = (&sema.b.unit.types, sema.b.unit[function].result);
        let is_place = |ty| {
            types
                .as_array(ty)
                .is_some_and(|(element, _)| element == TypeId::UINT)
                && types.part_count(ty) == dimensions
        };
        let parameters: Vec<_> = sema.b.unit.signature(function).collect();
        let takes_place = match parameters[..] {
            [
                (block, Direction::In),
                (outer, Direction::In),
                (inner, Direction::In),
            ] => types.is_reference(block) && is_place(outer) && is_place(inner),
            _ => false,
        };
        let fits = types.component(result) == component
            && sizes.contains(&types.part_count(result).unwrap_or(1));
        reject! { sema, span;
            !fits
                => "the first function must return the matrix's component, and the second 2, 4 \
                    or 8 of them";
            !takes_place
                => "this function must take a buffer reference, and two `uint` arrays with an \
                    element for each dimension, all as `in`";
        };
    }
}

fn check_tensor_numbers(sema: &mut Sema, op: Op, arguments: &[ExprId], span: Span) {
    let dimensions = extent_of(sema, arguments[0], 0).map_or(0, |extent| extent.value as usize);
    let due = match op {
        Op::TensorLayoutSetClampValueNV => 1,
        Op::TensorViewSetClipNV => 4,
        Op::TensorLayoutSliceNV => 2 * dimensions,
        _ => dimensions,
    };
    if arguments.len() != 1 + due {
        sema.b.error(
            span,
            format!("this takes {due} numbers after its first argument"),
        );
    }
}

fn check_tensor_access(sema: &mut Sema, op: Op, arguments: &[ExprId], span: Span) {
    let (unit, element) = (
        &sema.b.unit,
        component_of(sema, arguments[0]).map(TypeId::of),
    );
    let rank = extent_of(sema, arguments[0], 1).map(|rank| rank.value);
    let operands = arguments.get(3).and_then(|&bits| unit.integer(bits));
    let wants_outside = operands.is_some_and(|mask| mask & HAS_OUTSIDE_VALUE != 0);
    let outside = arguments.get(4).copied();
    let data = unit[arguments[2]].ty;
    let data_element = match unit.types.as_array(data) {
        Some((element, Length::Known(_))) => element,
        _ => data,
    };
    reject! { sema, span;
        unit.types.part_count(unit[arguments[1]].ty) != rank
            => "there must be a coordinate for each dimension of the tensor";
        op == Op::TensorReadARM && unit.path_flags(arguments[0]).contains(Flags::WRITE_ONLY)
            => "this tensor is `writeonly`";
        op == Op::TensorWriteARM && unit.path_flags(arguments[0]).contains(Flags::READ_ONLY)
            => "this tensor is `readonly`";
        Some(data_element) != element
            => "the data must be of the tensor's element type, or a sized array of that";
        operands.is_some_and(|mask| mask & !TENSOR_OPERANDS != 0)
            => "the operands may hold only the `gl_TensorOperands` bits";
        wants_outside && op == Op::TensorWriteARM
            => "only a read has a value for what is out of bounds";
        wants_outside != outside.is_some()
            => "`gl_TensorOperandsOutOfBoundsValueARM` and a value after it go together";
        outside.is_some_and(|value| !unit.is_constant(value) || Some(unit[value].ty) != element)
            => "the value for what is out of bounds must be a constant of the tensor's element \
                type";
    };
}

/// `saturatedConvertEXT(result, value)`
pub fn check_saturation(sema: &mut Sema, arguments: &[ExprId], span: Span) {
    let [to, from] = [0, 1].map(|at| component_of(sema, arguments[at]));
    let is_narrow = |scalar: Scalar| is_storage_only(scalar) && scalar.bits() <= 8;
    let shape = |value| {
        (
            sema.b.ty(value).shape().map(Shape::components),
            [SCOPE, ROWS, COLUMNS].map(|at| extent_of(sema, value, at)),
        )
    };
    reject! { sema, span;
        !to.is_some_and(is_narrow) => "the result must be of floats of 8 bits or less";
        from.is_none_or(|from| is_narrow(from) || from == Scalar::Bool)
            => "the value must be of integers, or of floats of 16 bits or more";
        shape(arguments[0]) != shape(arguments[1])
            => "the result and the value must have one shape";
    };
}
