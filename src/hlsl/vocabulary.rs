//! The built-ins that a source's stage and dialect have, for an editor.

use super::{
    dialect::Dialect,
    entry::SEMANTICS,
    modifiers::ATTRIBUTES,
    predeclared::{self, Predeclared},
};
use crate::{
    builtins::{HLSL_FUNCTIONS, NeedsId, Prototype, Word, WordClass},
    options::{Language, Options, Stage},
    syntax,
    tree::Image,
};

/// A semantic may be in any case, and the table has capitals. These are how people write them.
const SYSTEM_VALUES: &str = "\
    SV_Barycentrics SV_ClipDistance SV_Coverage SV_CullDistance SV_CullPrimitive SV_Depth \
    SV_DepthGreaterEqual SV_DepthLessEqual SV_DispatchThreadID SV_DomainLocation SV_GroupID \
    SV_GroupIndex SV_GroupThreadID SV_GSInstanceID SV_InnerCoverage SV_InsideTessFactor \
    SV_InstanceID SV_IsFrontFace SV_OutputControlPointID SV_Position SV_PrimitiveID \
    SV_RenderTargetArrayIndex SV_SampleIndex SV_ShadingRate SV_StartInstanceLocation \
    SV_StartVertexLocation SV_StencilRef SV_TessFactor SV_VertexID SV_ViewID \
    SV_ViewportArrayIndex";

/// What else often follows a `:`.
const SUFFIXES: &str = "BINORMAL BLENDINDICES BLENDWEIGHT COLOR NORMAL POSITION TANGENT TEXCOORD \
    packoffset register";

/// The heads of the intrinsics and methods that are not rows, or not only.
const PROTOTYPES: &str = include_str!("../../tables/hlsl/prototypes.txt");

pub struct Vocabulary<'a>(Dialect<'a>);

impl<'a> Vocabulary<'a> {
    pub fn new(stage: Option<Stage>, options: &'a Options) -> Self {
        Self(Dialect::new(stage, options))
    }

    fn has(&self, needs: NeedsId) -> bool {
        let is_in_stage = |stage| needs.get().stages.contains(stage);
        self.0.has(needs) && self.0.stage.is_none_or(is_in_stage)
    }

    /// A member of a namespace is spelled `vk.name`.
    pub fn words(&self) -> Vec<Word> {
        let mut words = vec![Word::new("vk", WordClass::Namespace)];
        words.extend(syntax::hlsl::keywords().map(|name| Word::new(name, WordClass::Keyword)));
        for name in predeclared::names(&self.0) {
            let Some((needs, found)) = predeclared::find(name, &self.0) else {
                continue;
            };
            let class = match found {
                Predeclared::Scalar(scalar) if self.0.scalar(scalar).is_none() => continue,
                Predeclared::Scalar(_) if !name.starts_with(char::is_uppercase) => {
                    let shapes = ["2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"];
                    let shaped = shapes.map(|shape| format!("{name}{shape}"));
                    words.extend(shaped.map(|name| Word::new(name, WordClass::Type)));
                    WordClass::Type
                }
                Predeclared::Scalar(_) | Predeclared::Type(_) => WordClass::Type,
                Predeclared::Constant(_) => WordClass::Constant,
                Predeclared::Heap(_) => WordClass::Variable,
                Predeclared::Intrinsic(_) if self.has(needs) => WordClass::Function,
                _ => continue,
            };
            words.push(Word::new(name, class));
        }
        words.extend(
            ATTRIBUTES
                .iter()
                .map(|row| Word::new(row.0, WordClass::Attribute)),
        );
        words.extend(
            self.semantics()
                .map(|name| Word::new(name, WordClass::Semantic)),
        );
        words
    }

    fn semantics(&self) -> impl Iterator<Item = &'static str> {
        let system_values = SYSTEM_VALUES.split(' ').filter(|name| {
            let rows = SEMANTICS.get(&name.to_ascii_uppercase());
            rows.iter().any(|row| self.has(row.0))
        });
        let has_targets = self.0.stage.is_none_or(|stage| stage == Stage::Fragment);
        (system_values.chain(has_targets.then_some("SV_Target"))).chain(SUFFIXES.split(' '))
    }

    /// Of a function, or with `Some` of a method of that kind of object: see the table.
    pub fn overloads(
        &self,
        owner: Option<&str>,
        name: &str,
        image: Option<Image>,
    ) -> Vec<Prototype> {
        let key = owner.map_or(name.to_owned(), |owner| format!("{owner}.{name}"));
        let listed = PROTOTYPES.lines().filter(|line| line.contains(name));
        let mut found: Vec<_> = (listed.filter_map(Prototype::parse))
            .filter(|it| it.name == key)
            .collect();
        if found.is_empty() {
            let rows = HLSL_FUNCTIONS.get(&key).iter();
            let rows = rows.filter(|row| self.0.has(row.0)).map(|row| row.1.get());
            for row in rows.filter(|row| image.is_none_or(|image| row.suits(image))) {
                let mut prototype = row.prototype(Language::Hlsl, image);
                prototype.parameters.drain(..usize::from(owner.is_some()));
                found.push(prototype);
            }
        }
        found.iter_mut().for_each(|it| it.name = name.to_owned());
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_value_has_its_usual_spelling() {
        let spelled = SYSTEM_VALUES.to_ascii_uppercase();
        for (name, _) in SEMANTICS.iter().filter(|row| row.0.starts_with("SV_")) {
            assert!(spelled.split(' ').any(|it| it == name), "{name}");
        }
    }
}
