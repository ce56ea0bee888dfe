//! The analysis API, on small shaders with a `§` for the cursor.

mod completion;
mod fixes;
mod focus;
mod hover;
mod navigation;
mod outline;
mod recovery;

use shaderc_rs::{
    Analysis, Compiler, Goal, IncludeRequest, Included, Includer, Location, Source, StageChoice,
    command_line::{Plan, Tool},
    options::Stage,
};

/// The main file, and after a line `---` its header, which it calls `h`.
struct Shader {
    analysis: Analysis,
    texts: [String; 2],
    /// The file and the offset of the `§`.
    file: &'static str,
    at: usize,
}

const FILES: [&str; 2] = ["main", "h"];

struct Header<'a>(&'a str);

impl Includer for Header<'_> {
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String> {
        let (name, text) = (FILES[1].into(), self.0.into());
        (request.name == FILES[1])
            .then_some(Included { name, text })
            .ok_or("no such file".into())
    }
}

/// GLSL if it has a `#version`. HLSL is a library, unless it has a `main`.
fn shader(marked: &str) -> Shader {
    shader_in(Stage::Fragment, marked)
}

fn shader_in(stage: Stage, marked: &str) -> Shader {
    let marked: [&str; 2] = marked.split_once("\n---\n").unwrap_or((marked, "")).into();
    let texts = marked.map(|it| it.replace('§', ""));
    let cursor = (0..2).find_map(|at| Some((FILES[at], marked[at].find('§')?)));
    let (is_glsl, has_main) = (texts[0].contains("#version"), texts[0].contains("main("));
    let (tool, flags) = match is_glsl {
        true => (Tool::Glslc, "-c -fshader-stage=frag --target-env=vulkan1.3"),
        false => (Tool::Dxc, "-spirv -T ps_6_6 -fvk-t-shift 100 0"),
    };
    let flags = flags.split(' ').map(String::from).collect();
    let Ok(Plan::Run(mut tasks)) = tool.plan_in_memory(flags, FILES[0]) else {
        panic!("the flags are wrong")
    };
    let options = &mut tasks[0].options;
    options.codegen.linkage = !is_glsl && !has_main;
    let stage = if options.codegen.linkage {
        StageChoice::Library
    } else {
        stage.into()
    };
    let goal = if has_main { Goal::Spirv } else { Goal::Check };
    let source = Source::new(FILES[0], &*texts[0], stage);
    let analysis =
        Compiler::default().analyse(&source, goal, None, options, &mut Header(&texts[1]));
    let (file, at) = cursor.unwrap_or((FILES[0], 0));
    Shader {
        analysis,
        texts,
        file,
        at,
    }
}

impl Shader {
    fn messages(&self) -> Vec<String> {
        let all = self.analysis.diagnostics().iter();
        all.map(|it| {
            format!(
                "{}: {}",
                it.place.as_ref().map_or(0, |it| it.line),
                it.message
            )
        })
        .collect()
    }

    /// The whole text, with these places between `«` and `»`.
    fn marked<'a>(&self, places: impl IntoIterator<Item = &'a Location>) -> String {
        let (mut texts, mut places) = (self.texts.clone(), Vec::from_iter(places));
        places.sort_by_key(|it| std::cmp::Reverse(it.bytes.start));
        for place in places {
            let text = &mut texts[usize::from(*place.file == *FILES[1])];
            text.insert(place.bytes.end, '»');
            text.insert(place.bytes.start, '«');
        }
        texts.join("\n---\n").trim_end_matches("\n---\n").to_owned()
    }
}
