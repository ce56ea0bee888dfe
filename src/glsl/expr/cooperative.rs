//! What the functions on cooperative matrices, cooperative vectors and tensors ask of their
//! arguments' types.

use crate::{
    check::Direction,
    codes::Op,
    glsl::{Checker, expr::operators::is_storage_only},
    source::Span,
    tree::{
        ExprId, ExprKind, Extent, Length, Parametric, Scalar, Shape, Storage, Type, TypeId,
        matrix_argument::{COLUMNS, ROWS, SCOPE, USE},
    },
};

/// `gl_TensorOperandsOutOfBoundsValueARM`
const HAS_OUTSIDE_VALUE: i128 = 2;

/// The bits of SPIR-V's `CooperativeMatrixOperands`
const MATRIX_OPERANDS: i128 = 0x1f;

/// `gl_ComponentTypeSignedInt8PackedNV` and its unsigned twin
const PACKED_TYPES: [i128; 2] = [1_000_491_000, 1_000_491_001];

/// `gl_CooperativeMatrixLayoutRowBlockedInterleavedARM` and its twin for columns
const INTERLEAVED_LAYOUTS: [i128; 2] = [4202, 4203];

impl Checker<'_, '_> {
    pub fn is_cooperative(&self, ty: Type) -> bool {
        self.b.unit.types.definition(ty).is_some_and(|it| {
            it.is_arithmetic() && !(it.op == Op::TypeVectorIdEXT && self.b.unit.has_long_vectors())
        })
    }

    pub fn is_tensor_addressing(&self, ty: Type) -> bool {
        let definition = self.b.unit.types.definition(ty);
        definition.is_some_and(|it| matches!(it.op, Op::TypeTensorLayoutNV | Op::TypeTensorViewNV))
    }

    fn definition(&self, value: ExprId) -> Option<&Parametric> {
        self.b.unit.types.parametric(self.b.ty(value))
    }

    fn extent_of(&self, value: ExprId, position: usize) -> Option<Extent> {
        self.definition(value)?.extent(position)
    }

    fn component_of(&self, value: ExprId) -> Option<Scalar> {
        self.definition(value)
            .map_or(self.b.ty(value).scalar(), Parametric::component)
    }

    pub fn check_cooperative_call(&mut self, op: Op, arguments: &[ExprId], span: Span) {
        let buffers: &[usize] = match op {
            Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => {
                return self.check_product(arguments, span);
            }
            Op::TensorReadARM | Op::TensorWriteARM => {
                return self.check_tensor_access(op, arguments, span);
            }
            Op::TensorLayoutSetBlockSizeNV
            | Op::TensorLayoutSetDimensionNV
            | Op::TensorLayoutSetStrideNV
            | Op::TensorLayoutSetClampValueNV
            | Op::TensorLayoutSliceNV
            | Op::TensorViewSetDimensionNV
            | Op::TensorViewSetStrideNV
            | Op::TensorViewSetClipNV => return self.check_tensor_numbers(op, arguments, span),
            Op::TensorQuerySizeARM => {
                let is_outside = self
                    .b
                    .unit
                    .integer(arguments[1])
                    .zip(self.extent_of(arguments[0], 1))
                    .is_some_and(|(dimension, rank)| !(0..rank.value.into()).contains(&dimension));
                self.forbid(span, [(is_outside, "the tensor has no such dimension")]);
                return;
            }
            Op::CooperativeMatrixPerElementOpNV | Op::CooperativeMatrixReduceNV => {
                return self.check_element_function(op, arguments);
            }
            Op::CooperativeMatrixLoadTensorNV => {
                self.check_decoders(arguments);
                &[1]
            }
            Op::CooperativeVectorOuterProductAccumulateNV => {
                self.forbid(
                    span,
                    [(
                        self.component_of(arguments[0]) != self.component_of(arguments[1]),
                        "the two vectors must have the same components",
                    )],
                );
                &[2]
            }
            Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => {
                let differ = |vector: ExprId, from_end: usize| {
                    let length = self
                        .extent_of(vector, 1)
                        .filter(|it| it.specialised.is_none());
                    let stated = self.b.unit.integer(arguments[arguments.len() - from_end]);
                    stated
                        .zip(length)
                        .is_some_and(|(stated, length)| stated != length.value.into())
                };
                let is_packed = self
                    .b
                    .unit
                    .integer(arguments[2])
                    .is_none_or(|ty| PACKED_TYPES.contains(&ty));
                self.forbid(
                    span,
                    [
                        (
                            differ(arguments[0], 5),
                            "the result must have a component for each row of the matrix",
                        ),
                        (
                            !is_packed && differ(arguments[1], 4),
                            "the input must have a component for each column of the matrix",
                        ),
                    ],
                );
                if op == Op::CooperativeVectorMatrixMulNV {
                    &[3]
                } else {
                    &[3, 6]
                }
            }
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
                let [stride, layout] = [3, 4].map(|at| self.b.unit.integer(arguments[at]));
                let is_wrong = layout.is_some_and(|layout| INTERLEAVED_LAYOUTS.contains(&layout))
                    && stride.is_some_and(|stride| ![1, 2, 4].contains(&stride));
                self.forbid(
                    span,
                    [(is_wrong, "the stride of an interleaved layout is 1, 2 or 4")],
                );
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
        let is_direct = !matches!(
            op,
            Op::CooperativeMatrixLoadTensorNV
                | Op::CooperativeMatrixStoreTensorNV
                | Op::CooperativeVectorLoadNV
                | Op::CooperativeVectorStoreNV
        );
        for buffer in buffers.iter().map(|&position| arguments[position]) {
            let unit = &self.b.unit;
            let root = unit
                .access_path(buffer)
                .last()
                .and_then(|root| unit.qualifiers(root));
            let element = unit
                .types
                .as_array(unit[buffer].ty)
                .map(|(element, _)| element);
            let is_shared = root
                .is_some_and(|root| matches!(root.storage, Storage::Buffer | Storage::Workgroup));
            self.forbid(
                unit[buffer].span,
                [
                    (
                        !is_shared || element.is_none(),
                        "this must be an array in a buffer or in shared memory",
                    ),
                    (
                        is_direct
                            && element.is_some_and(|ty| ty.shape().is_none_or(Shape::is_matrix)),
                        "this must be an array of scalars or vectors",
                    ),
                ],
            );
        }
    }

    fn check_product(&mut self, arguments: &[ExprId], span: Span) {
        let [a, b, c] = [0, 1, 2].map(|at| arguments[at]);
        let operands = arguments.get(3).and_then(|&bits| self.b.unit.integer(bits));
        let differ = |(x, i), (y, j)| self.extent_of(x, i) != self.extent_of(y, j);
        let is_misused = [a, b, c].into_iter().zip(0..).any(|(matrix, due)| {
            self.extent_of(matrix, USE)
                .is_some_and(|stated| stated.specialised.is_none() && stated.value != due)
        });
        self.forbid(
            span,
            [
                (
                    differ((a, COLUMNS), (b, ROWS)),
                    "the first matrix must have as many columns as the second has rows",
                ),
                (
                    differ((a, ROWS), (c, ROWS)) || differ((b, COLUMNS), (c, COLUMNS)),
                    "the third matrix must have the size of the product",
                ),
                (
                    differ((a, SCOPE), (b, SCOPE)) || differ((a, SCOPE), (c, SCOPE)),
                    "the matrices must have one scope",
                ),
                (
                    is_misused,
                    "the matrices' uses must be A, B and Accumulator, in that order",
                ),
                (
                    operands.is_some_and(|bits| bits & !MATRIX_OPERANDS != 0),
                    "the last argument has a bit that is no `gl_MatrixOperands…`",
                ),
            ],
        );
    }

    /// The function that is given each component with its row and column, or that combines two.
    fn check_element_function(&mut self, op: Op, arguments: &[ExprId]) {
        let (unit, component) = (
            &self.b.unit,
            self.component_of(arguments[1])
                .map_or(TypeId::ERROR, TypeId::of),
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
            self.definition(extra)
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
                self.b.type_list(due),
                self.b.type_name(component)
            );
            self.b.error(self.b.span(arguments[position]), message);
        }
    }

    /// One function decodes a component of the matrix, and a second a vector of them.
    fn check_decoders(&mut self, arguments: &[ExprId]) {
        let (unit, component) = (&self.b.unit, self.component_of(arguments[0]));
        let decoders: Vec<_> = arguments
            .iter()
            .filter_map(|&argument| match unit[argument].kind {
                ExprKind::Function(function) => Some((function, unit[argument].span)),
                _ => None,
            })
            .collect();
        let dimensions = self.extent_of(arguments[3], 0).map(|extent| extent.value);
        for ((function, span), sizes) in decoders.into_iter().zip([&[1][..], &[2, 4, 8]]) {
            let (types, result) = (&self.b.unit.types, self.b.unit[function].result);
            let is_place = |ty| {
                types
                    .as_array(ty)
                    .is_some_and(|(element, _)| element == TypeId::UINT)
                    && types.part_count(ty) == dimensions
            };
            let parameters: Vec<_> = self.b.unit.signature(function).collect();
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
            self.forbid(
                span,
                [
                    (
                        !fits,
                        "the first function must return the matrix's \
                     component, and the second 2, 4 or 8 of them",
                    ),
                    (
                        !takes_place,
                        "this function must take a buffer reference, and two \
                     `uint` arrays with an element for each dimension, all as `in`",
                    ),
                ],
            );
        }
    }

    fn check_tensor_numbers(&mut self, op: Op, arguments: &[ExprId], span: Span) {
        let dimensions = self
            .extent_of(arguments[0], 0)
            .map_or(0, |extent| extent.value as usize);
        let due = match op {
            Op::TensorLayoutSetClampValueNV => 1,
            Op::TensorViewSetClipNV => 4,
            Op::TensorLayoutSliceNV => 2 * dimensions,
            _ => dimensions,
        };
        if arguments.len() != 1 + due {
            self.b.error(
                span,
                format!("this takes {due} numbers after its first argument"),
            );
        }
    }

    fn check_tensor_access(&mut self, op: Op, arguments: &[ExprId], span: Span) {
        let (unit, element) = (
            &self.b.unit,
            self.component_of(arguments[0]).map(TypeId::of),
        );
        let rank = self.extent_of(arguments[0], 1).map(|rank| rank.value);
        let wants_outside = arguments
            .get(3)
            .and_then(|&operands| unit.integer(operands))
            .is_some_and(|mask| mask & HAS_OUTSIDE_VALUE != 0);
        let outside = arguments.get(4).copied();
        let data = unit[arguments[2]].ty;
        let data_element = match unit.types.as_array(data) {
            Some((element, Length::Known(_))) => element,
            _ => data,
        };
        self.forbid(
            span,
            [
                (
                    unit.types.part_count(unit[arguments[1]].ty) != rank,
                    "there must be a coordinate for each dimension of the tensor",
                ),
                (
                    Some(data_element) != element,
                    "the data must be of the tensor's element type, or a sized array of that",
                ),
                (
                    wants_outside && op == Op::TensorWriteARM,
                    "only a read has a value for what is out of bounds",
                ),
                (
                    wants_outside != outside.is_some(),
                    "`gl_TensorOperandsOutOfBoundsValueARM` and a value after it go together",
                ),
                (
                    outside.is_some_and(|value| {
                        !unit.is_constant(value) || Some(unit[value].ty) != element
                    }),
                    "the value for what is out of bounds must be a \
                     constant of the tensor's element type",
                ),
            ],
        );
    }

    /// `saturatedConvertEXT(result, value)`
    pub fn check_saturation(&mut self, arguments: &[ExprId], span: Span) {
        let [to, from] = [0, 1].map(|at| self.component_of(arguments[at]));
        let is_narrow = |scalar: Scalar| is_storage_only(scalar) && scalar.bits() <= 8;
        let shape = |value| {
            (
                self.b.ty(value).shape().map(Shape::components),
                [SCOPE, ROWS, COLUMNS].map(|at| self.extent_of(value, at)),
            )
        };
        self.forbid(
            span,
            [
                (
                    !to.is_some_and(is_narrow),
                    "the result must be of floats of 8 bits or less",
                ),
                (
                    from.is_none_or(|from| is_narrow(from) || from == Scalar::Bool),
                    "the value must be of integers, or of floats of 16 bits or more",
                ),
                (
                    shape(arguments[0]) != shape(arguments[1]),
                    "the result and the value must have one shape",
                ),
            ],
        );
    }
}
