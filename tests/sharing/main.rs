//! A compiler that has compiled other shaders gives the same bytes and messages as a new one.

mod edits;
#[path = "../mutants/mutate.rs"]
mod mutate;
mod unreachable;

use std::collections::HashMap;

use shaderc_rs::{
    Build, Compiler, Goal, IncludeRequest, Included, Includer, Source, Style, options::Options,
};

/// Headers by name.
#[derive(Default)]
struct Headers(HashMap<String, String>);

impl Includer for Headers {
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String> {
        let text = self.0.get(request.name).ok_or("there is no such header")?;
        Ok(Included {
            name: request.name.into(),
            text: text.as_str().into(),
        })
    }
}

/// Compiles with `shared` and with a new compiler, and gives what both gave.
fn compare(
    shared: &Compiler,
    source: &Source,
    goal: Goal,
    options: &Options,
    headers: &mut Headers,
) -> Build {
    let sources = std::slice::from_ref(source);
    let [alone, later] =
        [&Compiler::default(), shared].map(|it| it.build(sources, goal, options, headers));
    let text = |build: &Build| {
        let messages = shaderc_rs::render(&build.diagnostics, Style::Json);
        let (failure, files) = (build.failure, &build.included_files);
        format!("{failure:?} {files:?}\n{messages}{}", build.preprocessed)
    };
    let words = |build: &Build| build.modules.first().map(|module| module.words.clone());
    let case = format!("{}:\n{}\n{:#?}", source.name, source.text, headers.0);
    assert_eq!(text(&alone), text(&later), "{case}");
    assert!(words(&alone) == words(&later), "the modules differ: {case}");
    later
}

/// How many times the usual number of cases are tried.
fn scale() -> u64 {
    std::env::var("SHARING_SCALE").map_or(1, |value| value.parse().expect("a number"))
}
