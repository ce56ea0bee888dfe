//! The structs of OpenGL's built-in uniform state.

use super::Checker;
use crate::{
    source::Span,
    tree::{Member, Precision, Qualifiers, Scalar, Struct, TypeId},
};

/// Each struct's name, then its members, with the size of each that is a vector.
const STRUCTS: [&str; 8] = [
    "gl_DepthRangeParameters near far diff",
    "gl_PointParameters size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation",
    "gl_FogParameters color:4 density start end scale",
    "gl_MaterialParameters emission:4 ambient:4 diffuse:4 specular:4 shininess",
    "gl_LightModelParameters ambient:4",
    "gl_LightModelProducts sceneColor:4",
    "gl_LightSourceParameters ambient:4 diffuse:4 specular:4 position:4 halfVector:4 spotDirection:3 spotExponent spotCutoff \
     spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation",
    "gl_LightProducts ambient:4 diffuse:4 specular:4",
];

impl Checker<'_> {
    pub(super) fn state_struct(&mut self, index: usize) -> TypeId {
        let names = &mut self.b.session.names;
        let mut words = STRUCTS[index].split(' ');
        let name = names.intern(words.next().unwrap_or_default());
        let mut qualifiers = Qualifiers::default();
        qualifiers.precision = if self.precisions.apply {
            Precision::High
        } else {
            Precision::None
        };
        let members = words.map(|word| {
            let (name, size) = word
                .split_once(':')
                .map_or((word, 1), |(name, size)| (name, size.parse().unwrap_or(1)));
            Member {
                name: names.intern(name),
                ty: TypeId::vector(Scalar::F32, size),
                qualifiers: qualifiers.clone(),
                span: Span::NONE,
            }
        });
        self.b
            .unit
            .types
            .add_struct(Struct {
                name,
                members: members.collect(),
                block: None,
                span: Span::NONE,
            })
            .1
    }
}
