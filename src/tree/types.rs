//! Interned types. Two are the same exactly if their ids are equal.

use std::ops::{Index, IndexMut};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Qualifiers, Scalar, Shape, TypeId, VariableId, layout::Layout};
use crate::{
    codes::{Dim, ImageFormat, Op},
    source::{Arena, Handle, Span, Symbol},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Error,
    Void,
    String,
    Numeric(Scalar, Shape),
    Array(TypeId, Length),
    Struct(StructId),
    /// The address of a block in physical storage.
    Reference(StructId),
    Buffer(Buffer),
    Image(Image),
    Sampler {
        comparison: bool,
    },
    Opaque(Opaque),
    /// See [`Types::parametric`].
    Parametric(ParametricId),
}

impl Type {
    pub fn is_counter(self) -> bool {
        self == Self::Opaque(Opaque::AtomicCounter)
    }

    /// Whether it is a ray query or a hit object, which only functions can change, and nothing can
    /// copy.
    pub fn is_ray_state(self) -> bool {
        matches!(
            self,
            Self::Opaque(
                Opaque::RayQuery
                    | Opaque::FlaggedRayQuery(_)
                    | Opaque::HitObject
                    | Opaque::HitObjectNv
            )
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Known(Extent),
    /// Not stated, and not yet found from an initialiser or from use.
    Implicit,
    Runtime,
}

/// A size that is known when the pipeline is made, if not sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// The size, or its default.
    pub value: u32,
    pub specialised: Option<VariableId>,
}

impl From<u32> for Extent {
    fn from(value: u32) -> Self {
        Self {
            value,
            specialised: None,
        }
    }
}

impl From<u32> for Length {
    fn from(value: u32) -> Self {
        Self::Known(value.into())
    }
}

/// A handle to a descriptor's block that can be copied and passed, as HLSL's buffers can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub block: StructId,
    /// A storage buffer, and not a uniform one.
    pub storage: bool,
    /// The block of its counter, which has one `int` member.
    pub counter: Option<StructId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub usage: ImageUse,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    /// SPIR-V's `Depth` operand: 1 for a shadow sampler, 2 for unknown.
    pub depth: u8,
    /// What a read gives: four components in GLSL, the template argument in HLSL.
    pub texel: TypeId,
    pub format: ImageFormat,
    /// The `samplerExternalOES` and `__samplerExternal2DY2YEXT` of OpenGL ES.
    pub external: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageUse {
    /// Sampled with a separate sampler.
    Texture,
    /// Has its sampler with it.
    Combined,
    /// Read or written without one: storage images and attachments.
    Storage,
}

impl Image {
    /// The components of a direction or a position in one layer.
    pub fn spatial_size(&self) -> u8 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// The components of a coordinate, with its layer. A storage cube folds the layer into the
    /// face.
    pub fn coordinate_size(&self) -> u8 {
        let folded = self.dim == Dim::DimCube && self.usage == ImageUse::Storage;
        self.spatial_size() + u8::from(self.arrayed && !folded)
    }

    /// The components of the answer to a size query.
    pub fn extent_size(&self) -> u8 {
        self.spatial_size() - u8::from(self.dim == Dim::DimCube) + u8::from(self.arrayed)
    }

    pub fn is_shadow(&self) -> bool {
        self.depth == 1
    }

    pub fn has_mipmaps(&self) -> bool {
        self.usage != ImageUse::Storage
            && !self.multisampled
            && !matches!(self.dim, Dim::DimBuffer | Dim::DimRect)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    AtomicCounter,
    AccelerationStructure,
    RayQuery,
    /// HLSL's `RayQuery<flags>`, which adds them to each ray's own.
    FlaggedRayQuery(u32),
    HitObjectNv,
    HitObject,
}

pub type ParametricId = Handle<Parametric>;

/// A type that is one SPIR-V instruction with its operands: a cooperative matrix or vector, a
/// long vector, a tensor, or a type that the source spells out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parametric {
    pub op: Op,
    /// The source's name for it, for messages.
    pub name: Symbol,
    pub arguments: Vec<TypeArgument>,
    /// Its size and alignment in a buffer, where the source states them.
    pub footprint: Option<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeArgument {
    Type(TypeId),
    /// The id of a constant of this type.
    Constant(Scalar, Extent),
    Literal(u32),
    /// A type with offsets and strides: what a pointer into a buffer points to.
    Stored(TypeId, Layout),
}

/// The positions of a cooperative matrix's arguments.
pub mod matrix_argument {
    pub const SCOPE: usize = 1;
    pub const ROWS: usize = 2;
    pub const COLUMNS: usize = 3;
    pub const USE: usize = 4;
}

impl Parametric {
    /// Whether operators and conversions apply to each of its components.
    pub fn is_arithmetic(&self) -> bool {
        matches!(
            self.op,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV | Op::TypeVectorIdEXT
        )
    }

    pub fn component(&self) -> Option<Scalar> {
        match self.arguments.first() {
            Some(TypeArgument::Type(ty)) => ty.scalar(),
            _ => None,
        }
    }

    pub fn extent(&self, position: usize) -> Option<Extent> {
        match self.arguments.get(position) {
            Some(&TypeArgument::Constant(_, extent)) => Some(extent),
            _ => None,
        }
    }

    /// The length of a cooperative or long vector.
    pub fn vector_length(&self) -> Option<Extent> {
        self.extent(1).filter(|_| self.op == Op::TypeVectorIdEXT)
    }
}

pub type StructId = Handle<Struct>;

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Symbol,
    pub members: Vec<Member>,
    /// Of an interface block, the qualifiers of its declaration; among them its packing.
    pub block: Option<Qualifiers>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Symbol,
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
    pub span: Span,
}

#[derive(Default)]
pub struct Types {
    interned: IndexSet<Type, FxBuildHasher>,
    parametrics: IndexSet<Parametric, FxBuildHasher>,
    pub structs: Arena<Struct>,
}

impl Types {
    /// Whether inline SPIR-V has made a type that no language has a word for.
    pub fn has_spelled(&self) -> bool {
        let is_tensor = |op| {
            matches!(
                op,
                Op::TypeTensorARM | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV
            )
        };
        self.parametrics
            .iter()
            .any(|it| !it.is_arithmetic() && !is_tensor(it.op))
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Error => TypeId::ERROR,
            Type::Void => TypeId::VOID,
            Type::String => TypeId::STRING,
            Type::Numeric(scalar, shape) => TypeId::new(scalar, shape),
            Type::Array(TypeId::ERROR, _) => TypeId::ERROR,
            _ => TypeId::in_row(self.interned.insert_full(ty).0),
        }
    }

    /// One more than the largest index of a type.
    pub fn bound(&self) -> usize {
        TypeId::in_row(self.interned.len()).index()
    }

    pub fn get(&self, id: TypeId) -> Type {
        match (id, id.numeric()) {
            (_, Some((scalar, shape))) => Type::Numeric(scalar, shape),
            (TypeId::VOID, _) => Type::Void,
            (TypeId::STRING, _) => Type::String,
            _ => self.composed(id).unwrap_or(Type::Error),
        }
    }

    /// The type, if it has a row in the table. Most questions are only about those that do.
    #[inline]
    fn composed(&self, id: TypeId) -> Option<Type> {
        Some(self.interned[id.row()?])
    }

    pub fn array(&mut self, element: TypeId, length: impl Into<Length>) -> TypeId {
        self.intern(Type::Array(element, length.into()))
    }

    pub fn add_struct(&mut self, definition: Struct) -> (StructId, TypeId) {
        let id = self.structs.push(definition);
        (id, self.intern(Type::Struct(id)))
    }

    pub fn add_parametric(&mut self, definition: Parametric) -> TypeId {
        let id = Handle::from_index(self.parametrics.insert_full(definition).0);
        self.intern(Type::Parametric(id))
    }

    #[inline]
    pub fn parametric(&self, ty: TypeId) -> Option<&Parametric> {
        self.definition(self.composed(ty)?)
    }

    pub fn definition(&self, ty: Type) -> Option<&Parametric> {
        match ty {
            Type::Parametric(id) => Some(&self.parametrics[id.index()]),
            _ => None,
        }
    }

    /// Whether a pointer that the source spells out as an instruction points to this struct.
    pub fn is_spelled_pointee(&self, id: StructId) -> bool {
        let pointers = self
            .parametrics
            .iter()
            .filter(|it| it.op == Op::TypePointer);
        pointers.flat_map(|pointer| &pointer.arguments).any(|argument| matches!(*argument, TypeArgument::Type(ty) if self.get(self.innermost(ty)) == Type::Struct(id)))
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        match self.composed(ty)? {
            Type::Struct(id) => Some(&self[id]),
            _ => None,
        }
    }

    pub fn as_array(&self, ty: TypeId) -> Option<(TypeId, Length)> {
        match self.composed(ty)? {
            Type::Array(element, length) => Some((element, length)),
            _ => None,
        }
    }

    /// The size of an array that has one.
    pub fn array_extent(&self, ty: TypeId) -> Option<Extent> {
        match self.as_array(ty)? {
            (_, Length::Known(extent)) => Some(extent),
            _ => None,
        }
    }

    pub fn is_reference(&self, ty: TypeId) -> bool {
        matches!(self.composed(ty), Some(Type::Reference(_)))
    }

    /// Whether it is an interface block, or an array of those.
    pub fn is_block(&self, ty: TypeId) -> bool {
        self.as_struct(self.innermost(ty))
            .is_some_and(|it| it.block.is_some())
    }

    pub fn as_image(&self, ty: TypeId) -> Option<Image> {
        match self.composed(ty)? {
            Type::Image(image) => Some(image),
            _ => None,
        }
    }

    /// The length of each array dimension, outermost first.
    pub fn lengths(&self, ty: TypeId) -> impl Iterator<Item = Length> {
        std::iter::successors(self.as_array(ty), |&(element, _)| self.as_array(element))
            .map(|(_, length)| length)
    }

    /// What is left when every array dimension is taken off.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// The same array dimensions around another innermost type.
    pub fn with_innermost(&mut self, ty: TypeId, innermost: TypeId) -> TypeId {
        match self.as_array(ty) {
            Some((element, length)) => {
                let element = self.with_innermost(element, innermost);
                self.array(element, length)
            }
            None => innermost,
        }
    }

    /// The scalar of a type that arithmetic applies to.
    #[inline]
    pub fn component(&self, ty: TypeId) -> Option<Scalar> {
        ty.scalar().or_else(|| {
            self.parametric(ty)
                .filter(|ty| ty.is_arithmetic())?
                .component()
        })
    }

    /// The same shape of another scalar.
    #[inline]
    pub fn with_component(&mut self, ty: TypeId, scalar: Scalar) -> TypeId {
        if let Some(shape) = ty.shape() {
            return TypeId::new(scalar, shape);
        }
        self.parametric_with_component(ty, scalar)
    }

    fn parametric_with_component(&mut self, ty: TypeId, scalar: Scalar) -> TypeId {
        let Some(mut changed) = self.parametric(ty).cloned() else {
            return ty;
        };
        changed.arguments[0] = TypeArgument::Type(TypeId::of(scalar));
        self.add_parametric(changed)
    }

    /// The type of what indexing gives.
    pub fn element(&self, ty: TypeId) -> Option<TypeId> {
        match self.get(ty) {
            Type::Array(element, _) => Some(element),
            Type::Numeric(_, Shape::Scalar) => None,
            Type::Numeric(scalar, Shape::Matrix { rows, .. }) => {
                Some(TypeId::new(scalar, Shape::Vector(rows)))
            }
            _ => self.component(ty).map(TypeId::of),
        }
    }

    /// How many members, elements, columns or components a composite has; the default, if
    /// specialised.
    pub fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self.get(ty) {
            Type::Array(_, Length::Known(extent)) => Some(extent.value),
            Type::Numeric(_, Shape::Vector(count) | Shape::Matrix { columns: count, .. }) => {
                Some(count.into())
            }
            Type::Struct(id) => Some(self[id].members.len() as u32),
            _ => self
                .parametric(ty)?
                .vector_length()
                .map(|extent| extent.value),
        }
    }

    pub fn part(&self, ty: TypeId, index: u32) -> TypeId {
        match self.as_struct(ty) {
            Some(definition) => definition.members[index as usize].ty,
            None => self.element(ty).unwrap_or(ty),
        }
    }

    /// Whether `test` holds for the type, or for an element or member of it at any depth.
    #[inline]
    pub fn contains(&self, ty: TypeId, test: impl Fn(Type) -> bool) -> bool {
        match ty.numeric() {
            Some((scalar, shape)) => test(Type::Numeric(scalar, shape)),
            None => self.search(ty, &test),
        }
    }

    fn search(&self, ty: TypeId, test: &dyn Fn(Type) -> bool) -> bool {
        let mut pending = smallvec::SmallVec::<[TypeId; 8]>::from_slice(&[ty]);
        // A struct is visited once, or one that doubles at each level would take for ever.
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(next) = pending.pop() {
            match self.get(next) {
                found if test(found) => return true,
                Type::Array(element, _) => pending.push(element),
                Type::Struct(id) if next == ty || seen.insert(id) => {
                    pending.extend(self[id].members.iter().map(|member| member.ty))
                }
                _ => {}
            }
        }
        false
    }

    /// Whether it can only be pointed to, and never loaded.
    pub fn holds_runtime_array(&self, ty: TypeId) -> bool {
        self.contains(ty, |ty| matches!(ty, Type::Array(_, Length::Runtime)))
    }

    pub fn contains_resource(&self, ty: TypeId) -> bool {
        ty.numeric().is_none() && self.contains(ty, |ty| self.is_resource(ty))
    }

    /// Whether a value of the type is a descriptor, or stands for one.
    pub fn is_resource(&self, ty: Type) -> bool {
        match ty {
            Type::Image(_) | Type::Sampler { .. } | Type::Buffer(_) => true,
            Type::Opaque(opaque) => matches!(
                opaque,
                Opaque::AtomicCounter | Opaque::AccelerationStructure
            ),
            Type::Parametric(id) => matches!(
                self.parametrics[id.index()].op,
                Op::TypeTensorARM | Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage
            ),
            _ => false,
        }
    }

    /// The scalars in a value, or none if there are more than `limit` or it is not all plain data.
    pub fn scalar_count(&self, ty: TypeId, limit: u64) -> Option<u64> {
        let count = match self.get(ty) {
            Type::Numeric(_, shape) => shape.components().into(),
            Type::Array(
                element,
                Length::Known(Extent {
                    value,
                    specialised: None,
                }),
            ) => self
                .scalar_count(element, limit)?
                .checked_mul(value.into())?,
            Type::Struct(id) => self[id].members.iter().try_fold(0, |sum, member| {
                Some(sum + self.scalar_count(member.ty, limit.checked_sub(sum)?)?)
            })?,
            _ => self
                .parametric(ty)?
                .vector_length()
                .filter(|length| length.specialised.is_none())?
                .value
                .into(),
        };
        (count <= limit).then_some(count)
    }
}

impl Index<StructId> for Types {
    type Output = Struct;
    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}

impl IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id]
    }
}
