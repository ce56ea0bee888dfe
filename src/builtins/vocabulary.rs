//! What a language has before a shader declares anything, as an editor shows it.

use std::borrow::Cow;

use super::{Count, Mode, Pattern, Row, ScalarPattern, ShapePattern};
use crate::{
    options::Language,
    tree::{Image, Opaque, Scalar, Shape},
};

pub struct Word {
    pub text: Cow<'static, str>,
    pub class: WordClass,
}

impl Word {
    pub fn new(text: impl Into<Cow<'static, str>>, class: WordClass) -> Self {
        Self {
            text: text.into(),
            class,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordClass {
    /// Also a qualifier.
    Keyword,
    Type,
    Function,
    Variable,
    Constant,
    Namespace,
    Semantic,
    Attribute,
    /// What stands in `layout(…)`.
    Layout,
    Extension,
}

/// A function's head as text. In a built-in's, `T` is a scalar type and `N` a size.
#[derive(Clone, PartialEq)]
pub struct Prototype {
    pub result: String,
    pub name: String,
    pub parameters: Vec<String>,
}

impl Prototype {
    /// From `float4 name(int a, int b)`.
    pub fn parse(text: &str) -> Option<Self> {
        let (head, parameters) = text.strip_suffix(')')?.split_once('(')?;
        let (result, name) = head.rsplit_once(' ')?;
        let parameters = parameters.split(',').map(|it| it.trim().to_owned());
        Some(Self {
            result: result.trim().to_owned(),
            name: name.to_owned(),
            parameters: parameters.filter(|it| !it.is_empty()).collect(),
        })
    }
}

impl Row {
    /// Whether its first parameter takes this image, if it takes any.
    pub fn suits(&self, image: Image) -> bool {
        match self.parameters().first().map(|first| first.ty) {
            Some(Pattern::Image(set)) => set.admits(image),
            _ => true,
        }
    }

    /// `image` is the one that the call has, if that is known.
    pub fn prototype(&self, language: Language, image: Option<Image>) -> Prototype {
        let spelling = Spelling {
            row: self,
            language,
            image: image.filter(|_| self.has_image()),
        };
        let named = self.parameters().iter().zip(self.parameter_names());
        let parameters = named.map(|(parameter, name)| {
            let mode = match parameter.mode {
                Mode::Out => "out ",
                Mode::Inout | Mode::Ref => "inout ",
                Mode::Const | Mode::Literal => "const ",
                Mode::In => "",
            };
            let text = format!("{mode}{} {name}", spelling.of(parameter.ty));
            match parameter.count {
                Count::One => text,
                Count::Optional => format!("[{text}]"),
                Count::Repeated => format!("{text}..."),
            }
        });
        Prototype {
            result: spelling.of(self.result),
            name: self.name().to_owned(),
            parameters: parameters.collect(),
        }
    }
}

struct Spelling<'a> {
    row: &'a Row,
    language: Language,
    image: Option<Image>,
}

impl Spelling<'_> {
    fn of(&self, pattern: Pattern) -> String {
        let pick = |glsl: &str, hlsl: &str| match self.language {
            Language::Glsl => glsl.to_owned(),
            _ => hlsl.to_owned(),
        };
        match pattern {
            Pattern::Void => "void".into(),
            Pattern::String => "string".into(),
            Pattern::Numeric(scalar, shape) => self.numeric(scalar, shape),
            Pattern::Array(scalar, shape, 0) => format!("{}[]", self.numeric(scalar, shape)),
            Pattern::Array(scalar, shape, length) => {
                format!("{}[{length}]", self.numeric(scalar, shape))
            }
            Pattern::Long(scalar, length) => format!("vector<{}, {length}>", scalar.name()),
            Pattern::Image(_) => (self.image.filter(|_| self.language == Language::Glsl))
                .map_or_else(|| pick("gtexture", "Texture"), |image| image.glsl_name()),
            Pattern::Sampler { comparison: false } => pick("sampler", "SamplerState"),
            Pattern::Sampler { comparison: true } => {
                pick("samplerShadow", "SamplerComparisonState")
            }
            Pattern::Opaque(Opaque::AtomicCounter) => "atomic_uint".into(),
            Pattern::Opaque(Opaque::AccelerationStructure) => pick(
                "accelerationStructureEXT",
                "RaytracingAccelerationStructure",
            ),
            Pattern::Opaque(Opaque::RayQuery) => pick("rayQueryEXT", "RayQuery"),
            Pattern::SameAs(index) => self.of(self.row.parameters()[usize::from(index)].ty),
            _ => "any".into(),
        }
    }

    fn numeric(&self, scalar: ScalarPattern, pattern: ShapePattern) -> String {
        let known = match scalar {
            ScalarPattern::Fixed(scalar) => Ok(scalar),
            ScalarPattern::Variable(0) => (self.image.and_then(|it| it.texel.scalar())).ok_or("T"),
            ScalarPattern::Variable(_) => Err("U"),
        };
        let (size, is_matrix) = match pattern.sized(self.image) {
            Some(Shape::Scalar) => return known.map_or_else(Into::into, |it| it.name().into()),
            Some(Shape::Vector(size)) => (size.to_string(), false),
            Some(Shape::Matrix { columns, rows }) => (format!("{columns}x{rows}"), true),
            None => match pattern {
                ShapePattern::Matrix => ("CxR".into(), true),
                ShapePattern::Transposed => ("RxC".into(), true),
                ShapePattern::Square => ("NxN".into(), true),
                ShapePattern::Columns => ("C".into(), false),
                ShapePattern::Rows => ("R".into(), false),
                _ => ("N".into(), false),
            },
        };
        match (self.language, known) {
            (Language::Glsl, Ok(scalar)) => {
                let noun = if is_matrix { "mat" } else { "vec" };
                format!("{}{noun}{size}", scalar.glsl_prefix())
            }
            _ => format!("{}{size}", known.map_or_else(|it| it, Scalar::name)),
        }
    }
}
