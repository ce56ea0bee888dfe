//! A built-in function's row, with its generic signature.

use super::{ImageOp, InstructionSet, Special, Step, Table, table};
use crate::{
    codes::{Decoration, Dim, Glsl450, GroupOperation, Op, Scope},
    tree::{
        ExprId, Image, ImageUse, Instance, Opaque, Precision, RowId, Scalar, Shape, TypeId, Unit,
    },
};

pub static GLSL_FUNCTIONS: Table<RowId> = table!("glsl_functions");
pub static HLSL_FUNCTIONS: Table<RowId> = table!("hlsl_functions");
// A row spells out the constants of its formula.
#[allow(clippy::approx_constant)]
static ROWS: Rows = table!("rows");

struct Rows {
    text: &'static str,
    rows: &'static [Row],
    parameters: &'static [Parameter],
    steps: &'static [Step],
}

/// The start and the length of a part of one of the pools in [`Rows`].
#[derive(Clone, Copy)]
struct Run(u32, u16);

impl Run {
    fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.0 as usize + usize::from(self.1)
    }
}

pub struct Row {
    name: Run,
    dump: Run,
    parameters: Run,
    /// With a space between them.
    parameter_names: Run,

    steps: Run,
    pub result: Pattern,
    /// Of the result, where GLSL states one.
    pub precision: Precision,
    /// What `T` and `U` may be, a bit for each [`Scalar`]; 0 if the row does not say.
    scalars: [u32; 2],
}

impl RowId {
    pub fn get(self) -> &'static Row {
        &ROWS.rows[usize::from(self.0)]
    }
}

impl Row {
    pub fn name(&self) -> &'static str {
        &ROWS.text[self.name.range()]
    }

    /// Its name in the `-i` dump.
    pub fn dump_name(&self) -> &'static str {
        &ROWS.text[self.dump.range()]
    }

    pub fn parameters(&self) -> &'static [Parameter] {
        &ROWS.parameters[self.parameters.range()]
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        ROWS.text[self.parameter_names.range()].split(' ')
    }

    /// The parameter of each argument, without end if the last one repeats.
    pub fn parameter_sequence(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        let repeated = self
            .parameters()
            .last()
            .filter(|last| last.count == Count::Repeated);
        self.parameters().iter().chain(repeated.into_iter().cycle())
    }

    pub fn takes(&self, arguments: usize) -> bool {
        let parameters = self.parameters();
        let enough = parameters
            .get(arguments)
            .is_none_or(|missing| missing.count != Count::One);
        enough
            && (arguments <= parameters.len()
                || parameters
                    .last()
                    .is_some_and(|last| last.count == Count::Repeated))
    }

    pub fn steps(&self) -> &'static [Step] {
        &ROWS.steps[self.steps.range()]
    }

    /// The precision that a call computes at, which its result need not have.
    pub fn operation_precision(&self, unit: &Unit, arguments: &[ExprId]) -> Precision {
        let counted =
            arguments
                .iter()
                .zip(self.parameter_sequence())
                .filter_map(|(&argument, parameter)| {
                    Some(parameter.precision?.max(unit[argument].precision))
                });
        counted.max().unwrap_or_default()
    }

    /// Whether its first parameter is an image, whose texel then decides `T`.
    pub fn has_image(&self) -> bool {
        self.parameters()
            .first()
            .is_some_and(|first| matches!(first.ty, Pattern::Image(_)))
    }

    pub fn constrains(&self, variable: usize) -> bool {
        self.scalars[variable] != 0
    }

    /// Whether `T` (0) or `U` (1) may be `scalar`.
    pub fn admits(&self, variable: usize, scalar: Scalar) -> bool {
        !self.constrains(variable) || self.scalars[variable] >> scalar as u32 & 1 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ty: Pattern,
    pub mode: Mode,
    pub count: Count,
    pub role: Role,
    /// The least precision that it gives the call. With none, its argument's does not count either.
    pub precision: Option<Precision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    Const,
    Literal,
    Out,
    Inout,
    Ref,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Repeated,
}

/// What an argument is to an image operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Other,
    Image,
    Sampler,
    /// The coordinate. A shadow sampler without `Compare` finds its reference value here too.
    P,
    /// The coordinate, and after it the level.
    Plod,
    Compare,
    Bias,
    Lod,
    DPdx,
    DPdy,
    Offset,
    Offsets,
    Sample,
    LodClamp,
    /// The component to gather.
    Comp,
    /// Receives the texel of a sparse read, whose result is the residency code.
    Texel,
    /// Receives the residency code of a sparse read, whose result is the texel.
    Status,
    /// The texel to write.
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Void,
    String,
    Function,
    Any,
    Numeric(ScalarPattern, ShapePattern),
    /// Of that length, or if 0 of any.
    Array(ScalarPattern, ShapePattern, u8),
    /// A long vector of that length.
    Long(Scalar, u8),
    Image(ImageSet),
    Sampler {
        comparison: bool,
    },
    Opaque(Opaque),
    Parametric(Op),
    /// The type of that argument.
    SameAs(u8),
    /// The struct that describes the texels that a sample reads. In a recipe, its members after a
    /// `bool`.
    Footprint,
    /// In a recipe only: a pointer to a `T` in an image.
    TexelPointer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarPattern {
    Fixed(Scalar),
    Variable(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapePattern {
    Fixed(Shape),
    ScalarOrVector,
    Vector,
    Any,
    Matrix,
    Transposed,
    Square,
    Columns,
    Rows,
    Coordinate,
    LongCoordinate,
    Direction,
    Extent,
}

impl ScalarPattern {
    pub fn bound(self, instance: Instance) -> Scalar {
        match self {
            Self::Fixed(scalar) => scalar,
            Self::Variable(index) => instance.scalars[usize::from(index)],
        }
    }
}

impl ShapePattern {
    /// The shape, if the image alone decides it.
    pub fn sized(self, image: Option<Image>) -> Option<Shape> {
        let instance = Instance {
            scalars: [Scalar::F32; 2],
            shape: TypeId::FLOAT,
        };
        let is_free = matches!(
            self,
            Self::Transposed | Self::Square | Self::Columns | Self::Rows
        );
        self.bound(instance, || image).filter(|_| !is_free)
    }

    /// The shape in a call, or none if it is that of [`Instance::shape`].
    #[inline]
    pub fn bound(self, instance: Instance, image: impl Fn() -> Option<Image>) -> Option<Shape> {
        let (columns, rows) = match instance.shape.shape() {
            Some(Shape::Matrix { columns, rows }) => (columns, rows),
            _ => (1, 1),
        };
        Some(match self {
            Self::Fixed(shape) => shape,
            Self::ScalarOrVector | Self::Vector | Self::Any | Self::Matrix => return None,
            Self::Transposed => Shape::Matrix {
                columns: rows,
                rows: columns,
            },
            Self::Square => Shape::Matrix {
                columns,
                rows: columns,
            },
            Self::Columns => Shape::Vector(columns),
            Self::Rows => Shape::Vector(rows),
            Self::Coordinate => Shape::of(image()?.coordinate_size()),
            Self::LongCoordinate => Shape::of((image()?.coordinate_size() + 1).min(4)),
            Self::Direction => Shape::of(image()?.spatial_size()),
            Self::Extent => Shape::of(image()?.extent_size()),
        })
    }
}

bitflags::bitflags! {
    /// Images of some uses and some kinds.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ImageSet: u32 {
        const SAMPLER = 1;
        const SHADOW = 1 << 1;
        const TEXTURE = 1 << 2;
        const IMAGE = 1 << 3;
        const DIM_1D = 1 << 4;
        const DIM_2D = 1 << 5;
        const DIM_3D = 1 << 6;
        const DIM_CUBE = 1 << 7;
        const DIM_RECT = 1 << 8;
        const DIM_BUFFER = 1 << 9;
        const DIM_1DARRAY = 1 << 10;
        const DIM_2DARRAY = 1 << 11;
        const DIM_CUBEARRAY = 1 << 12;
        const DIM_2DMS = 1 << 13;
        const DIM_2DMSARRAY = 1 << 14;
        const DIM_SUBPASS = 1 << 15;
        const DIM_SUBPASSMS = 1 << 16;
        const DIM_TILE = 1 << 17;
        const DIM_EXTERNAL = 1 << 18;
    }
}

impl ImageSet {
    pub fn admits(self, image: Image) -> bool {
        let usage = match image.usage {
            ImageUse::Combined if image.is_shadow() => Self::SHADOW,
            ImageUse::Combined => Self::SAMPLER,
            ImageUse::Texture => Self::TEXTURE,
            ImageUse::Storage => Self::IMAGE,
        };
        let kind = match (image.dim, image.arrayed, image.multisampled) {
            _ if image.external => Self::DIM_EXTERNAL,
            (Dim::Dim1D, false, _) => Self::DIM_1D,
            (Dim::Dim1D, true, _) => Self::DIM_1DARRAY,
            (Dim::Dim2D, false, false) => Self::DIM_2D,
            (Dim::Dim2D, true, false) => Self::DIM_2DARRAY,
            (Dim::Dim2D, false, true) => Self::DIM_2DMS,
            (Dim::Dim2D, true, true) => Self::DIM_2DMSARRAY,
            (Dim::Dim3D, ..) => Self::DIM_3D,
            (Dim::DimCube, false, _) => Self::DIM_CUBE,
            (Dim::DimCube, true, _) => Self::DIM_CUBEARRAY,
            (Dim::DimRect, ..) => Self::DIM_RECT,
            (Dim::DimBuffer, ..) => Self::DIM_BUFFER,
            (Dim::DimSubpassData, _, false) => Self::DIM_SUBPASS,
            (Dim::DimSubpassData, _, true) => Self::DIM_SUBPASSMS,
            _ => Self::DIM_TILE,
        };
        self.contains(usage | kind)
    }
}
