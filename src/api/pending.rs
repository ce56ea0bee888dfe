//! Stands in for stages that have not landed. Each owner takes their name out of the `pending`
//! import in pipeline.rs, imports the real module, and deletes their part of this file.

use crate::{options::*, preprocess::*, source::*, tree::Unit};

fn missing(session: &mut Session, what: &str) -> Unit {
    session
        .diagnostics
        .error(Span::NONE, format!("{what} is not built yet"));
    Unit::default()
}

pub mod glsl {
    use super::*;
    pub struct Dialect {
        pub version: u16,
    }
    impl Dialect {
        pub fn new(version: Option<Version>, _: Stage, _: &Options, _: &mut Session) -> Self {
            Self {
                version: version.map_or(100, |it| it.number),
            }
        }
        pub fn is_es(&self) -> bool {
            matches!(self.version, 100 | 300..=320)
        }
        pub fn predefined(&self, _: &str) -> Option<i32> {
            None
        }
    }
    pub fn check(_: &Preprocessed, _: &Dialect, _: &Options, session: &mut Session) -> Unit {
        missing(session, "GLSL")
    }
}

pub mod hlsl {
    use super::*;
    pub fn predefined(_: &str, _: Option<Stage>, _: &Options) -> Option<i32> {
        None
    }
    pub fn check(_: &Preprocessed, _: Option<Stage>, _: &Options, session: &mut Session) -> Unit {
        missing(session, "HLSL")
    }
}

pub mod tree {
    use super::*;
    pub fn dump(_: &Unit, _: &Session, _: bool) -> String {
        "the dump is not built yet\n".to_owned()
    }
}
