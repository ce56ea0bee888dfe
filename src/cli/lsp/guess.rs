//! Flags for a file that no build has, from its name, its text and the editor's settings.

use std::path::Path;

use shaderc_rs::{
    Goal, StageChoice,
    command_line::{Plan, Tool, classify},
    options::{Language, Stage},
    path_name,
};

use super::{
    project::Project,
    shader::{Shader, shaders_of},
};

pub const HLSL_EXTENSIONS: [&str; 7] = ["hlsl", "hlsli", "fx", "fxh", "usf", "ush", "compute"];
pub const GLSL_EXTENSIONS: [&str; 6] = ["glsl", "glslh", "vs", "fs", "vsh", "fsh"];

const GLSLC: &str = "-c --target-env=vulkan1.3 -fauto-bind-uniforms -fauto-map-locations";
const DXC: &str = "-spirv -fspv-target-env=vulkan1.3 -T lib_6_8";

/// What else HLSL is often compiled with.
const HLSL_VARIANTS: [&str; 3] = ["", "-enable-16bit-types", "-HV 2018"];

/// Words that are common in each stage's GLSL, and in no later row's.
const STAGE_WORDS: [(Stage, &str); 12] = [
    (Stage::Task, "EmitMeshTasksEXT"),
    (Stage::Mesh, "SetMeshOutputsEXT"),
    (Stage::Compute, "local_size_x gl_GlobalInvocationID"),
    (Stage::Geometry, "EmitVertex"),
    (Stage::TessEvaluation, "gl_TessCoord"),
    (Stage::TessControl, "gl_TessLevelOuter"),
    (Stage::Intersection, "reportIntersectionEXT"),
    (Stage::AnyHit, "ignoreIntersectionEXT"),
    (Stage::ClosestHit, "hitAttributeEXT"),
    (Stage::Miss, "rayPayloadInEXT"),
    (Stage::RayGeneration, "gl_LaunchIDEXT"),
    (Stage::Vertex, "gl_Position"),
];

fn extension(path: &Path) -> &str {
    path.extension()
        .and_then(|it| it.to_str())
        .unwrap_or_default()
}

fn named_stage(path: &Path) -> Option<Stage> {
    classify(&path.file_name()?.to_string_lossy()).0
}

pub fn may_be_main_file(path: &Path) -> bool {
    let extensions = HLSL_EXTENSIONS.iter().chain(&GLSL_EXTENSIONS);
    named_stage(path).is_some() || extensions.into_iter().any(|&it| it == extension(path))
}

/// Whether it is compiled itself, and not only included.
pub fn is_main_file(path: &Path, text: &str) -> bool {
    let marks = ["#version", " main(", "[shader(", "[numthreads", ": SV_"];
    let is_header = matches!(
        extension(path),
        "hlsli" | "fxh" | "ush" | "glslh" | "h" | "inc"
    );
    named_stage(path).is_some() || !is_header && marks.iter().any(|mark| text.contains(mark))
}

fn language(path: &Path, text: &str, editors_name: &str) -> Language {
    let is_glsl = match extension(path) {
        own if HLSL_EXTENSIONS.contains(&own) => false,
        _ if text.contains("#version") => true,
        _ if text.contains("SV_") => false,
        own => {
            GLSL_EXTENSIONS.contains(&own) || named_stage(path).is_some() || editors_name == "glsl"
        }
    };
    if is_glsl {
        Language::Glsl
    } else {
        Language::Hlsl
    }
}

/// The ways in which a file may be compiled, likeliest first. There is at least one.
pub fn shaders(
    path: &Path,
    text: &str,
    editors_name: &str,
    project: &Project,
) -> Result<Vec<Shader>, String> {
    let settings = &project.settings;
    if language(path, text, editors_name) == Language::Hlsl {
        let variant = |flags| {
            plan(
                Tool::Dxc,
                &format!("{DXC} {flags}"),
                &settings.hlsl_flags,
                path,
                project,
            )
        };
        let mut shaders: Vec<_> = HLSL_VARIANTS
            .into_iter()
            .map(variant)
            .collect::<Result<_, _>>()?;
        let code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let stage = named_stage(path).filter(|_| code.into_iter().any(|it| it.contains(" main(")));
        for Shader { task, .. } in &mut shaders {
            match (task.inputs[0].stage, stage) {
                (Some(StageChoice::Library), Some(stage)) => {
                    task.inputs[0].stage = Some(stage.into())
                }
                // A library that can be linked needs no entry point.
                (Some(StageChoice::Library), None) => task.options.codegen.linkage = true,
                _ => {}
            }
        }
        return Ok(shaders);
    }
    let by_words = || {
        let has_any = |words: &str| words.split(' ').any(|word| text.contains(word));
        STAGE_WORDS
            .iter()
            .find(|row| has_any(row.1))
            .map_or(Stage::Fragment, |row| row.0)
    };
    let stage = named_stage(path).unwrap_or_else(by_words);
    let version = if text.contains("#version") {
        ""
    } else {
        "-std=460"
    };
    let own = format!(
        "{GLSLC} -x glsl -fshader-stage={} {version}",
        stage.extension()
    );
    let [vulkan, opengl] =
        [(); 2].map(|()| plan(Tool::Glslc, &own, &settings.glsl_flags, path, project));
    let (vulkan, mut opengl) = (vulkan?, opengl?);
    opengl.task.options.target = None;
    let has_target = settings
        .glsl_flags
        .iter()
        .any(|it| it.starts_with("--target-env"));
    Ok([vulkan]
        .into_iter()
        .chain((!has_target).then_some(opengl))
        .collect())
}

fn plan(
    tool: Tool,
    own: &str,
    set: &[String],
    path: &Path,
    project: &Project,
) -> Result<Shader, String> {
    let flags = own
        .split_whitespace()
        .map(String::from)
        .chain(set.iter().cloned());
    let in_settings = |message| format!("in the flags of the editor's settings: {message}");
    let Plan::Run(mut tasks) = tool
        .plan_in_memory(flags.collect(), "shader")
        .map_err(in_settings)?
    else {
        return Err(in_settings("they compile nothing".to_owned()));
    };
    let mut task = tasks.swap_remove(0);
    task.inputs[0].path = path_name(path);
    task.include_folders
        .extend(project.roots.iter().map(path_name));
    // Whether the module is valid depends on flags that we do not know.
    task.goal = Some(Goal::Check);
    let root = project.roots.first().map_or(Path::new(""), |it| it);
    let shader = shaders_of(task, root)
        .next()
        .ok_or("the flags name no input")?;
    Ok(Shader {
        path: path.to_owned(),
        is_guessed: true,
        ..shader
    })
}
