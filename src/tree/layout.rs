//! Where a block's members lie in memory. Every packing is a set of parameters of one function.

use rustc_hash::FxHashMap;

use super::{
    LayoutKey, Length, MatrixOrder, Packing, Scalar, Shape, StructId, Type, TypeId, Types,
};

/// What a type's offsets and strides depend on, beside the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub packing: Packing,
    pub order: MatrixOrder,
}

/// Sizes saturate, so that an absurd type stays too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    pub size: u64,
    pub alignment: u64,
}

impl Layout {
    /// The layout of a member that may state its own matrix order.
    pub fn ordered(self, order: Option<MatrixOrder>) -> Self {
        Self {
            order: order.unwrap_or(self.order),
            ..self
        }
    }

    /// The components of a matrix with a side of 1, if each takes a register of its own.
    /// Such a matrix is a vector as a value, and an array in memory.
    pub fn spread(self, shape: Shape) -> Option<u8> {
        match (self.packing, shape, self.order) {
            (
                Packing::DirectXConstants,
                Shape::Matrix {
                    columns: 1,
                    rows: count,
                },
                MatrixOrder::Row,
            )
            | (
                Packing::DirectXConstants,
                Shape::Matrix {
                    columns: count,
                    rows: 1,
                },
                MatrixOrder::Column,
            ) => Some(count).filter(|&count| count > 1),
            _ => None,
        }
    }

    /// Whether a matrix is stored as its transpose. Any but one of floats is an array of vectors,
    /// which no decoration can give an order.
    pub fn transposes(self, ty: TypeId) -> bool {
        self.order == MatrixOrder::Row
            && ty
                .numeric()
                .is_some_and(|(scalar, shape)| !scalar.is_float() && shape.machine().is_matrix())
    }

    /// Whether a type may hold a matrix that is transposed or spread.
    pub fn rearranges(self, types: &Types, ty: TypeId) -> bool {
        let may_spread = self.packing == Packing::DirectXConstants;
        types.contains(ty, |part| match part {
            Type::Numeric(scalar, shape) if shape.machine().is_matrix() => !scalar.is_float(),
            Type::Numeric(_, shape) => may_spread && shape.is_matrix(),
            _ => false,
        })
    }

    /// Arrays, matrices and structs are aligned to 16 bytes (GL 4.6, 7.6.2.2).
    fn pads_aggregates(self) -> bool {
        use Packing::*;
        matches!(
            self.packing,
            Shared | Packed | Std140 | Relaxed140 | Glslang140 | DirectXConstants
        )
    }

    fn is_scalar(self) -> bool {
        matches!(
            self.packing,
            Packing::Scalar | Packing::DirectXStructured | Packing::SizeOf
        )
    }

    /// Whether a vector is aligned to its component. Only Direct3D does that for 64 bits.
    fn relaxes_vectors(self, scalar: Scalar) -> bool {
        match self.packing {
            Packing::Relaxed140
            | Packing::Relaxed430
            | Packing::Glslang140
            | Packing::Glslang430 => scalar.bytes() <= 4,
            packing => packing == Packing::DirectXConstants,
        }
    }

    /// What glslang's packings relax, which gives a struct its size.
    fn strict(self) -> Self {
        let packing = match self.packing {
            Packing::Glslang140 => Packing::Std140,
            Packing::Glslang430 => Packing::Std430,
            packing => packing,
        };
        Self { packing, ..self }
    }

    /// The next member may start in the padding that ends an aggregate.
    fn reuses_padding(self) -> bool {
        matches!(self.packing, Packing::Scalar | Packing::DirectXConstants)
    }
}

/// Measures types, and remembers the structs, so that nesting costs no more than the declarations.
pub struct Measurer<'a> {
    types: &'a Types,
    structs: FxHashMap<(StructId, Layout), Footprint>,
}

impl<'a> Measurer<'a> {
    pub fn new(types: &'a Types) -> Self {
        Self {
            types,
            structs: FxHashMap::default(),
        }
    }

    pub fn footprint(&mut self, ty: TypeId, layout: Layout) -> Footprint {
        match self.types.get(ty) {
            Type::Numeric(scalar, shape) => match Self::matrix_vectors(shape, layout) {
                Some((count, size)) => {
                    repeated(vector(scalar, size.into(), layout), count.into(), layout)
                }
                None => vector(scalar, shape.components().into(), layout),
            },
            Type::Array(element, length) => {
                let count = if let Length::Known(extent) = length {
                    extent.value
                } else {
                    1
                };
                repeated(self.footprint(element, layout), count.into(), layout)
            }
            Type::Struct(id) => match self.structs.get(&(id, layout)) {
                Some(&known) => known,
                None => {
                    let footprint = self.place(id, layout.strict(), |_| {});
                    self.structs.insert((id, layout), footprint);
                    footprint
                }
            },
            Type::Reference(_) => Footprint {
                size: 8,
                alignment: 8,
            },
            _ => self.other_footprint(ty, layout),
        }
    }

    fn other_footprint(&self, ty: TypeId, layout: Layout) -> Footprint {
        let definition = self.types.parametric(ty);
        if let Some((scalar, length)) =
            definition.and_then(|ty| ty.component().zip(ty.vector_length()))
        {
            return vector(scalar, length.value.into(), layout);
        }
        let (size, alignment) = definition.and_then(|ty| ty.footprint).unwrap_or((8, 8));
        Footprint {
            size: size.into(),
            alignment: alignment.max(1).into(),
        }
    }

    /// How many vectors of what size a matrix is stored as. None for what is stored as one vector.
    fn matrix_vectors(shape: Shape, layout: Layout) -> Option<(u8, u8)> {
        if let Some(count) = layout.spread(shape) {
            return Some((count, 1));
        }
        match (shape.machine(), layout.order) {
            (Shape::Matrix { columns, rows }, MatrixOrder::Column) => Some((columns, rows)),
            (Shape::Matrix { columns, rows }, MatrixOrder::Row) => Some((rows, columns)),
            _ => None,
        }
    }

    pub fn array_stride(&mut self, element: TypeId, layout: Layout) -> u64 {
        stride(self.footprint(element, layout), layout)
    }

    /// The stride of the matrix that `ty` is, or is an array of.
    pub fn matrix_stride(&self, ty: TypeId, layout: Layout) -> Option<u64> {
        let (scalar, shape) = self.types.innermost(ty).numeric()?;
        let (_, size) = Self::matrix_vectors(shape, layout)?;
        Some(stride(vector(scalar, size.into(), layout), layout))
    }

    pub fn offsets(&mut self, id: StructId, layout: Layout) -> Vec<u64> {
        let mut offsets = Vec::with_capacity(self.types[id].members.len());
        self.place(id, layout, |offset| offsets.push(offset));
        offsets
    }

    /// The first offset from `end` on at which a member of this type may start.
    pub fn next_offset(&mut self, end: u64, ty: TypeId, layout: Layout) -> u64 {
        let Footprint { size, alignment } = self.footprint(ty, layout);
        match ty.numeric() {
            Some((scalar, shape))
                if layout.relaxes_vectors(scalar)
                    && Self::matrix_vectors(shape, layout).is_none() =>
            {
                let offset = round_up(end, scalar.bytes().into());
                let straddles = !offset.is_multiple_of(16) && offset % 16 + size > 16;
                if straddles {
                    round_up(offset, 16)
                } else {
                    offset
                }
            }
            _ => round_up(end, alignment),
        }
    }

    fn place(&mut self, id: StructId, layout: Layout, mut found: impl FnMut(u64)) -> Footprint {
        let is_strict = self.types[id]
            .block
            .as_ref()
            .is_some_and(|block| block.inferred.has_strict_members);
        let layout = if is_strict { layout.strict() } else { layout };
        let mut whole = Footprint {
            size: 0,
            alignment: if layout.pads_aggregates() { 16 } else { 1 },
        };
        let mut end = 0;
        for member in &self.types[id].members {
            if layout.packing == Packing::SizeOf && member.qualifiers.inferred.shares_word {
                continue;
            }
            let layout = layout.ordered(member.qualifiers.matrix_order);
            let footprint = self.footprint(member.ty, layout);
            let stated = |key| member.qualifiers.get(key).map(u64::from);
            let offset = stated(LayoutKey::Offset)
                .unwrap_or_else(|| self.next_offset(end, member.ty, layout));
            let offset = round_up(offset, stated(LayoutKey::Align).unwrap_or(1));
            found(offset);
            end = offset.saturating_add(footprint.size);
            whole = Footprint {
                size: whole.size.max(end),
                alignment: whole.alignment.max(footprint.alignment),
            };
        }
        if !layout.reuses_padding() {
            whole.size = round_up(whole.size, whole.alignment);
        }
        whole
    }
}

fn round_up(value: u64, alignment: u64) -> u64 {
    value
        .checked_next_multiple_of(alignment)
        .unwrap_or(u64::MAX)
}

fn vector(scalar: Scalar, size: u64, layout: Layout) -> Footprint {
    let bytes = u64::from(scalar.bytes());
    let aligned_as = if layout.is_scalar() {
        1
    } else {
        size.next_power_of_two().min(4)
    };
    // Direct3D aligns nothing to more than a register.
    let most = if layout.packing == Packing::DirectXConstants {
        16
    } else {
        u64::MAX
    };
    Footprint {
        size: bytes * size,
        alignment: most.min(bytes * aligned_as),
    }
}

fn element_alignment(element: Footprint, layout: Layout) -> u64 {
    if layout.pads_aggregates() {
        element.alignment.max(16)
    } else {
        element.alignment
    }
}

fn stride(element: Footprint, layout: Layout) -> u64 {
    // SPIR-V has no stride of 0, which an array of empty structs would have.
    let least = u64::from(layout.packing != Packing::SizeOf);
    round_up(element.size.max(least), element_alignment(element, layout))
}

fn repeated(element: Footprint, count: u64, layout: Layout) -> Footprint {
    let stride = stride(element, layout);
    let last = if layout.reuses_padding() || layout.packing == Packing::Glslang140 {
        element.size
    } else {
        stride
    };
    let size = stride
        .saturating_mul(count.saturating_sub(1))
        .saturating_add(last);
    Footprint {
        size,
        alignment: element_alignment(element, layout),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;
    use crate::{
        source::{Names, Span},
        tree::{Member, Qualifiers, Struct},
    };

    fn add_struct(types: &mut Types, members: &[TypeId]) -> (StructId, TypeId) {
        let (name, span) = (Names::default().empty(), Span::NONE);
        let members = members
            .iter()
            .map(|&ty| Member {
                name,
                ty,
                qualifiers: Qualifiers::default(),
                span,
            })
            .collect();
        types.add_struct(Struct {
            name,
            members,
            block: None,
            span,
        })
    }

    fn layout(packing: Packing) -> Layout {
        Layout {
            packing,
            order: MatrixOrder::Column,
        }
    }

    #[test]
    fn each_packing_has_its_own_offsets() {
        let mut types = Types::default();
        let (float, pair) = (TypeId::FLOAT, types.array(TypeId::FLOAT, 2));
        let (id, _) = add_struct(
            &mut types,
            &[float, TypeId::vector(Scalar::F32, 3), pair, float],
        );
        let offsets = |packing| Measurer::new(&types).offsets(id, layout(packing));
        assert_eq!(offsets(Packing::Std140), [0, 16, 32, 64]);
        assert_eq!(offsets(Packing::Std430), [0, 16, 28, 36]);
        assert_eq!(offsets(Packing::Scalar), [0, 4, 16, 24]);
        assert_eq!(offsets(Packing::Relaxed140), [0, 4, 16, 48]);
        assert_eq!(offsets(Packing::DirectXConstants), [0, 4, 16, 36]);
    }

    /// A scalar, columns, rows, an array's length or 0, and whether the members before it become a
    /// struct.
    type Recipe = (Scalar, u8, u8, u32, bool);

    fn recipes() -> impl Strategy<Value = Vec<Recipe>> {
        vec(
            (
                select(&[Scalar::U8, Scalar::F16, Scalar::F32, Scalar::F64][..]),
                1..=4_u8,
                1..=4_u8,
                0..4_u32,
                prop::bool::weighted(0.2),
            ),
            1..8,
        )
    }

    fn build(types: &mut Types, recipes: &[Recipe]) -> StructId {
        let mut members = Vec::new();
        for &(scalar, columns, rows, length, nests) in recipes {
            if nests && !members.is_empty() {
                members = vec![add_struct(types, &members).1];
            }
            let ty = TypeId::new(scalar, Shape::Matrix { columns, rows }.machine());
            members.push(if length == 0 {
                ty
            } else {
                types.array(ty, length)
            });
        }
        add_struct(types, &members).0
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn members_are_aligned_and_apart(recipes in recipes()) {
            let mut types = Types::default();
            let id = build(&mut types, &recipes);
            for layout in [Packing::Std140, Packing::Std430, Packing::Scalar].map(layout) {
                let (mut measurer, mut end) = (Measurer::new(&types), 0);
                for (member, offset) in types[id].members.iter().zip(measurer.offsets(id, layout)) {
                    let Footprint { size, alignment } = measurer.footprint(member.ty, layout);
                    prop_assert!(offset % alignment == 0 && (end..end + alignment).contains(&offset));
                    end = offset + size;
                }
            }
        }

        #[test]
        fn a_looser_packing_never_puts_a_member_earlier(recipes in recipes()) {
            let mut types = Types::default();
            let id = build(&mut types, &recipes);
            let packings = [Packing::Scalar, Packing::Relaxed430, Packing::Std430, Packing::Std140];
            let offsets = packings.map(|packing| Measurer::new(&types).offsets(id, layout(packing)));
            for pair in offsets.windows(2) {
                prop_assert!(pair[0].iter().zip(&pair[1]).all(|(tight, loose)| tight <= loose));
            }
        }
    }
}
