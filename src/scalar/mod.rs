//! The scalar types, the shapes that they are grouped in, their values, and arithmetic on those.
//!
//! The tree and the IR both build on this, so a constant folds alike in either.

pub mod fold;
mod value;

pub use value::{Bits, Number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

macro_rules! scalars {
    ($($(#[$doc:meta])* $name:ident $class:ident $bits:literal $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Scalar { $($(#[$doc])* $name),* }

        impl Scalar {
            pub const ALL: &[Scalar] = &[$(Self::$name),*];

            pub const fn class(self) -> Class {
                match self { $(Self::$name => Class::$class),* }
            }

            /// A boolean counts as the 32 bits that it takes in a buffer.
            pub const fn bits(self) -> u32 {
                match self { $(Self::$name => $bits),* }
            }

            pub const fn name(self) -> &'static str {
                match self { $(Self::$name => $spelling),* }
            }
        }
    };
}

scalars! {
    Bool Bool 32 "bool",
    I8 Signed 8 "int8_t",
    U8 Unsigned 8 "uint8_t",
    I16 Signed 16 "int16_t",
    U16 Unsigned 16 "uint16_t",
    I32 Signed 32 "int",
    U32 Unsigned 32 "uint",
    I64 Signed 64 "int64_t",
    U64 Unsigned 64 "uint64_t",
    F16 Float 16 "float16_t",
    F32 Float 32 "float",
    F64 Float 64 "double",
    BF16 Float 16 "bfloat16_t",
    E5M2 Float 8 "floate5m2_t",
    E4M3 Float 8 "floate4m3_t",
    E3M2 Float 6 "floate3m2_t",
    E2M3 Float 6 "floate2m3_t",
    E2M1 Float 4 "floate2m1_t",
    UE8M0 Float 8 "floatue8m0_t",
    MxInt8 Float 8 "floatmxint8_t",
    /// HLSL's `half` without native 16-bit types: a `float` that overloads can tell apart.
    Half32 Float 32 "half",
    /// HLSL's minimum-precision types: 32 bits at relaxed precision.
    Min16Float Float 32 "min16float",
    Min16Int Signed 32 "min16int",
    Min16Uint Unsigned 32 "min16uint",
}

impl Scalar {
    pub fn is_integer(self) -> bool {
        matches!(self.class(), Class::Signed | Class::Unsigned)
    }

    pub fn is_float(self) -> bool {
        self.class() == Class::Float
    }

    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Min16Float | Self::Min16Int | Self::Min16Uint)
    }

    /// The type that it is in a module.
    pub fn machine(self) -> Scalar {
        match self {
            Self::Half32 | Self::Min16Float => Self::F32,
            Self::Min16Int => Self::I32,
            Self::Min16Uint => Self::U32,
            other => other,
        }
    }

    /// Picks from the opcodes for floats, signed and unsigned integers, and booleans.
    pub fn choose<T: Copy>(self, [float, signed, unsigned, boolean]: [T; 4]) -> T {
        match self.class() {
            Class::Float => float,
            Class::Signed => signed,
            Class::Unsigned => unsigned,
            Class::Bool => boolean,
        }
    }

    pub fn is_signed(self) -> bool {
        self.class() == Class::Signed
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub fn integer(bits: u32, signed: bool) -> Scalar {
        let [signed_type, unsigned_type] = match bits {
            ..=8 => [Self::I8, Self::U8],
            9..=16 => [Self::I16, Self::U16],
            17..=32 => [Self::I32, Self::U32],
            _ => [Self::I64, Self::U64],
        };
        if signed { signed_type } else { unsigned_type }
    }
}

/// Sizes run from 1 to 4. A matrix is `columns` vectors of `rows` components, as in SPIR-V, so
/// HLSL's `floatRxC` has R of what this calls columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    Matrix { columns: u8, rows: u8 },
}

impl Shape {
    /// A vector, or a scalar if `size` is 1.
    pub const fn of(size: u8) -> Shape {
        if size == 1 {
            Shape::Scalar
        } else {
            Shape::Vector(size)
        }
    }

    pub const fn components(self) -> u8 {
        match self {
            Self::Scalar => 1,
            Self::Vector(size) => size,
            Self::Matrix { columns, rows } => columns * rows,
        }
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Self::Matrix { .. })
    }

    /// The shape that it has in a module, where no vector or matrix has a side of 1.
    pub fn machine(self) -> Shape {
        match self {
            Self::Vector(size)
            | Self::Matrix {
                columns: 1,
                rows: size,
            }
            | Self::Matrix {
                columns: size,
                rows: 1,
            } => Self::of(size),
            other => other,
        }
    }
}
