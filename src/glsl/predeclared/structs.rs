//! The structs that GLSL predeclares: OpenGL's uniform state, and texture footprints.

use crate::{
    glsl::{Binding, Checker},
    source::Span,
    tree::{
        Member, Precision, Qualifiers,
        Scalar::{self, F32, U32},
        Struct, TypeId,
    },
};

/// Each struct's name, the scalar of its members, and those, with the size of each that is a
/// vector.
const STRUCTS: [(&str, Scalar, &str); 10] = [
    ("gl_DepthRangeParameters", F32, "near far diff"),
    (
        "gl_PointParameters",
        F32,
        "size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation \
                     distanceLinearAttenuation distanceQuadraticAttenuation",
    ),
    ("gl_FogParameters", F32, "color:4 density start end scale"),
    (
        "gl_MaterialParameters",
        F32,
        "emission:4 ambient:4 diffuse:4 specular:4 shininess",
    ),
    ("gl_LightModelParameters", F32, "ambient:4"),
    ("gl_LightModelProducts", F32, "sceneColor:4"),
    (
        "gl_LightSourceParameters",
        F32,
        "ambient:4 diffuse:4 specular:4 position:4 halfVector:4 spotDirection:3 spotExponent spotCutoff \
         spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation",
    ),
    ("gl_LightProducts", F32, "ambient:4 diffuse:4 specular:4"),
    (
        "gl_TextureFootprint2DNV",
        U32,
        "anchor:2 offset:2 mask:2 lod granularity",
    ),
    (
        "gl_TextureFootprint3DNV",
        U32,
        "anchor:3 offset:3 mask:2 lod granularity",
    ),
];

impl Checker<'_, '_> {
    pub fn predeclared_struct(&mut self, index: usize) -> TypeId {
        let (name, scalar, members) = STRUCTS[index];
        let name = self.sema.b.session.names.intern(name);
        if let Some(Binding::Type(known)) = self.known_predeclared(name) {
            return known;
        }
        let mut qualifiers = Qualifiers::default();
        if self.sema.features.has_precisions() {
            qualifiers.precision = Precision::High;
        }
        let members = members.split(' ').map(|word| {
            let (name, size) = word
                .split_once(':')
                .map_or((word, 1), |(name, size)| (name, size.parse().unwrap_or(1)));
            Member {
                name: self.sema.b.session.names.intern(name),
                ty: TypeId::vector(scalar, size),
                qualifiers: qualifiers.clone(),
                span: Span::NONE,
            }
        });
        let (_, ty) = self.sema.b.unit.types.add_struct(Struct {
            name,
            members: members.collect(),
            block: None,
            span: Span::NONE,
        });
        self.bind_predeclared(name, Binding::Type(ty));
        ty
    }
}
