//! How much room a type takes between stages.

use super::{
    Flags, LayoutKey, Length, Qualifiers, Shape, Storage, Type, TypeId, Types, Unit, VariableId,
};
use crate::{codes::BuiltIn, options::Stage};

impl Qualifiers {
    /// Whether an input or output has an outer dimension for vertices or primitives (GLSL 4.60,
    /// 4.3.4 and 4.3.6).
    pub fn is_arrayed(&self, stage: Stage) -> bool {
        let indices = [
            BuiltIn::PrimitiveIndicesNV,
            BuiltIn::PrimitivePointIndicesEXT,
            BuiltIn::PrimitiveLineIndicesEXT,
            BuiltIn::PrimitiveTriangleIndicesEXT,
        ];
        let is_single = self
            .builtin
            .is_some_and(|builtin| !indices.contains(&builtin) && self.inferred.is_predeclared);
        !is_single
            && match (stage, self.storage) {
                (Stage::TessControl, Storage::Input | Storage::Output)
                | (Stage::TessEvaluation, Storage::Input) => !self.has(Flags::PATCH),
                (Stage::Geometry, Storage::Input) => true,
                (Stage::Mesh, Storage::Output) => !self.has(Flags::PER_TASK),
                (Stage::Fragment, Storage::Input) => self.has(Flags::PER_VERTEX),
                _ => false,
            }
    }
}

impl Types {
    /// The elements in all dimensions of an array, where one without a size has 1.
    pub fn element_count(&self, ty: TypeId) -> u32 {
        match self.as_array(ty) {
            Some((element, Length::Known(extent))) => {
                self.element_count(element).saturating_mul(extent.value)
            }
            Some((element, _)) => self.element_count(element),
            None => 1,
        }
    }

    /// The locations of an input or output. OpenGL gives a vertex input of doubles only one a
    /// vector.
    pub fn location_count(&self, ty: TypeId, is_opengl_vertex_input: bool) -> u32 {
        self.count_leaves(ty, &|leaf| {
            let (bits, columns, rows) = match leaf.numeric() {
                Some((scalar, Shape::Matrix { columns, rows })) => (scalar.bits(), columns, rows),
                Some((scalar, shape)) => (scalar.bits(), 1, shape.components()),
                None => (32, 1, 1),
            };
            u32::from(columns)
                * if bits == 64 && rows > 2 && !is_opengl_vertex_input {
                    2
                } else {
                    1
                }
        })
    }

    /// The views of a mesh shader's output share their locations.
    pub fn of_one_view(&self, ty: TypeId, qualifiers: &Qualifiers) -> TypeId {
        self.as_array(ty)
            .filter(|_| qualifiers.has(Flags::PER_VIEW))
            .map_or(ty, |(element, _)| element)
    }

    pub fn uniform_location_count(&self, ty: TypeId) -> u32 {
        self.count_leaves(ty, &|_| 1)
    }

    /// Stops counting once the sum is far past any limit, so that a struct that doubles at each
    /// level costs little.
    fn count_leaves(&self, ty: TypeId, of_leaf: &impl Fn(TypeId) -> u32) -> u32 {
        const ENOUGH: u32 = 1 << 16;
        let each =
            match self.get(self.innermost(ty)) {
                Type::Struct(id) => self[id]
                    .members
                    .iter()
                    .try_fold(0, |sum: u32, member| {
                        (sum < ENOUGH).then(|| {
                            sum.saturating_add(self.count_leaves(
                                self.of_one_view(member.ty, &member.qualifiers),
                                of_leaf,
                            ))
                        })
                    })
                    .unwrap_or(ENOUGH),
                _ => of_leaf(self.innermost(ty)),
            };
        each.saturating_mul(self.element_count(ty))
    }
}

impl Unit {
    /// The global in one of `storages`, at `location` if one is given.
    pub fn located(&self, storages: &[Storage], location: Option<u32>) -> Option<VariableId> {
        self.globals.iter().copied().find(|&global| {
            let qualifiers = &self[global].qualifiers;
            storages.contains(&qualifiers.storage)
                && location
                    .is_none_or(|location| qualifiers.get(LayoutKey::Location) == Some(location))
        })
    }

    /// Whether the vectors that are sized by an id are long vectors, and not cooperative ones.
    pub fn has_long_vectors(&self) -> bool {
        self.capabilities
            .contains(&crate::codes::Capability::LongVectorEXT)
    }
}
