//! Stands in for stages that have not landed. Each owner takes their name out of the `pending`
//! import in pipeline.rs, imports the real module, and deletes their part of this file.

use crate::{options::*, preprocess::*, source::*, tree::Unit};

fn missing(session: &mut Session, what: &str) -> Unit {
    session
        .diagnostics
        .error(Span::NONE, format!("{what} is not built yet"));
    Unit::default()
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
