//! What each keyword stands for. `tables/glsl/keywords.rows` says which versions have it.

use super::{
    Features,
    declare::{parametric::Family, spirv_intrinsics::IntrinsicQualifier},
};
use crate::{
    builtins::{Table, table},
    codes::StorageClass,
    preprocess::{Directive, DirectiveKind},
    source::Names,
    syntax::glsl::{Lexicon, Token, Word},
    tree::{self, Flags, Scalar, Shape},
};

#[derive(Clone, Copy)]
pub enum Keyword {
    Fixed(Token),
    Void,
    Numeric(Scalar, Shape),
    /// Its name says which.
    Image,
    /// Whether it compares.
    Sampler(bool),
    Opaque(tree::Opaque),
    Template(Family),
    SpelledType,
    /// One of `structs::STRUCTS`.
    Struct(u8),
    Const,
    Attribute,
    Varying,
    Storage(tree::Storage),
    Precision(tree::Precision),
    Flag(Flags),
    NonUniform,
    Layout,
    Subroutine,
    Spelled(IntrinsicQualifier),
    /// Kept for the future, so no name may be spelled so.
    Reserved,
}

const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Keyword {
    Keyword::Numeric(scalar, Shape::Matrix { columns, rows })
}

pub static KEYWORDS: Table<Keyword> = {
    use self::Keyword::{
        Attribute, Const, Fixed, Flag, Image, Layout, NonUniform, Numeric, Opaque, Precision,
        Reserved, Sampler, Spelled, SpelledType, Storage, Struct, Subroutine, Template, Varying,
        Void,
    };
    use tree::{Precision::*, Scalar::*, Shape::Vector, Storage::*};
    table!("glsl_keywords")
};

impl Lexicon for Features {
    fn word(&self, text: &str) -> Word {
        let rows = KEYWORDS.get(text);
        let Some(&(_, keyword)) = self.first(rows) else {
            // A type that is not available is found as any undeclared one is, by what follows it.
            let is_qualifier = rows.first().is_some_and(|row| {
                matches!(
                    row.1,
                    Keyword::Attribute
                        | Keyword::Varying
                        | Keyword::Storage(_)
                        | Keyword::Precision(_)
                        | Keyword::Flag(_)
                        | Keyword::NonUniform
                        | Keyword::Subroutine
                )
            });
            return if is_qualifier {
                Word::ForeignQualifier
            } else {
                Word::Name
            };
        };
        match keyword {
            Keyword::Fixed(token) => Word::Fixed(token),
            Keyword::Void
            | Keyword::Numeric(..)
            | Keyword::Image
            | Keyword::Sampler(_)
            | Keyword::Struct(_)
            | Keyword::Opaque(_) => Word::Type,
            Keyword::Template(_) => Word::Template,
            Keyword::SpelledType => Word::SpelledType,
            Keyword::Layout | Keyword::Subroutine | Keyword::Spelled(_) => Word::ListQualifier,
            Keyword::NonUniform => Word::QualifierOrFunction,
            Keyword::Reserved => Word::Name,
            _ => Word::Qualifier,
        }
    }

    fn obey(&mut self, directive: &Directive, names: &Names) -> bool {
        let DirectiveKind::Extension { name, behaviour } = directive.kind else {
            return false;
        };
        self.extend(name, behaviour, names);
        true
    }
}
