//! A project whose headers and macros are edited between compiles.

use fastrand::Rng;
use shaderc_rs::{
    Compiler, Goal, Source,
    options::{DebugInfo, HlslDialect, Optimisation, Options, Stage},
};

use crate::{Headers, compare, scale};

/// The lines of a file. Each has its usual text first, and then what it may be edited to.
type File = (&'static str, &'static [&'static [&'static str]]);

#[rustfmt::skip]
const MACROS: &[&[&str]] = &[
    &["#ifndef MACROS\n#define MACROS", "#pragma once\n#if 1"],
    &["#define SCALE 2.0", "#define SCALE 3.0", "#define SCALE absent", "\n\n#define SCALE 2.0"],
    &["#define TWICE(x) ((x) * SCALE)", "#define TWICE(x) (x + x)", "#define TWICE(y) ((y) * SCALE)"],
    &["#define NESTED(x) TWICE(TWICE(x))", "#define NESTED(x) TWICE(x) * __LINE__"],
    &["#if MODE == 1\n#define KIND int\n#else\n#define KIND float\n#endif"],
    &["#define JOIN(a, b) a##b", "#undef SCALE\n#define SCALE 5.0\n#define JOIN(a, b) a##b"],
    &["", "#define SCALE 7.0", "#line 40", "#error stop", "#define EMPTY\nEMPTY", "TWICE"],
    &["#endif"],
];

#[rustfmt::skip]
const HLSL: &[File] = &[
    ("macros.h", MACROS),
    ("types.h", &[
        &["#pragma once", ""],
        &["#include \"macros.h\""],
        &["struct Later;", ""],
        &["struct Light { float power; KIND id; float get() { return TWICE(power); } float idle() { return id; } };",
          "struct Light { float power; float get() { return power; } float idle() { return absent; } };",
          "struct Light { float id, power; float get() { return idle(); } float idle() { return 1; } };"],
        &["static const float LIMIT = NESTED(1.0);", "static float LIMIT = 1;", "float LIMIT;", "static const Light LIMIT = (Light)0;"],
        &["", "#pragma pack_matrix(row_major)", "typedef float2 KIND2;"],
        &["cbuffer Frame { float4x4 view; float time; };", "cbuffer Frame { float4x4 view; float2 time; };"],
        &["RWStructuredBuffer<float> results;\ngroupshared float tile;"],
        &["template <class T> T square(T x) { return x * x; }", "template <class T> T square(T x) { static T last = 1; return x * last; }", "template <class T> T square(T x) { return x.absent; }"],
    ]),
    ("library.h", &[
        &["#include \"types.h\""],
        &["namespace inner {", "namespace inner { float shade(int x) { return 4; }"],
        &["float shade(float x) { return square(x) * LIMIT; }", "float shade(float2 x) { return x.y; }", "float shade(float x);"],
        &["}\nusing namespace inner;", "}", "}\nusing inner::shade;"],
        &["void bump(inout float x) { x += NESTED(time); }", "void bump(inout float x) {}"],
        &["float JOIN(un, used)(Light light) { return shade(light.power) + light.id; }"],
        &["", "void on_tile() { bump(tile); }", "float cut() { return view[0]; }", "uint lane() { return WaveGetLaneIndex(); }",
          "float count() { static float calls = 3; return calls++; }", "float heap() { Buffer<float> it = ResourceDescriptorHeap[0]; return it[0]; }"],
        &["#ifdef EXTRA\nfloat extra() { return EXTRA; }\n#endif"],
        &["", "template <> float square<float>(float x) { return 9; }", "struct Later { int a; };", "float unused(Light light) { return 0; }"],
    ]),
    ("main", &[
        &["", "#define EXTRA 1", "#include \"macros.h\"", "// Moves every offset.", "#include \"absent.h\""],
        &["#include \"library.h\""],
        &["", "#include \"types.h\"", "#include \"macros.h\""],
        &["[numthreads(1, 1, 1)] void main() { Light light = (Light)time; float x = view[1].x;"],
        &["results[0] = light.get();", "bump(x);", "x = inner::shade(x);", "x = unused(light);", "x = unusde(light);", "x = NESTED(view[0]);", "x = WaveGetLaneIndex();"],
        &["results[1] = x; }"],
    ]),
];

#[rustfmt::skip]
const GLSL: &[File] = &[
    ("macros.h", MACROS),
    ("library.h", &[
        &["#include \"macros.h\""],
        &["#extension GL_EXT_shader_16bit_storage : enable\n#extension GL_ARB_gpu_shader_int64 : enable", "", "#extension GL_ARB_gpu_shader_int64 : warn"],
        &["", "precision mediump float;", "layout(row_major) uniform;"],
        &["layout(binding = 0) uniform Frame { mat4 view; float time; };\nlayout(binding = 1) uniform sampler2D images[];"],
        &["layout(location = 0) out vec4 colour;\nlayout(location = 1) out vec4 other;"],
        &["const float LIMIT = NESTED(1.0);", "layout(constant_id = 1) const float LIMIT = 1;", "const vec2 LIMIT = vec2(1);"],
        &["float shade(float x) { return x * LIMIT; }", "float shade(KIND x) { return TWICE(x); }"],
        &["float unused(float x) { return shade(x) + float(int64_t(time)); }"],
        &["", "void depth() { gl_FragDepth = 0; }", "vec4 third() { return texture(images[3], vec2(0)); }", "void write() { other = vec4(0); }",
          "#extension GL_EXT_maximal_reconvergence : enable\nvoid whole() [[maximally_reconverges]] {}"],
    ]),
    ("main", &[
        &["#version 450", "#version 460", "// Moves every offset.\n#version 450"],
        &["#include \"library.h\""],
        &["void main() { colour = view[0] + texture(images[0], vec2(0));"],
        &["", "colour.x = shade(time);", "colour.x = unused(time);", "colour.x = unusde(time);"],
        &["}"],
    ]),
];

/// Each line is as usual, but for a few.
fn edited(lines: &[&[&str]], random: &mut Rng) -> String {
    let line = |choices: &&[&str]| {
        let is_edited = random.usize(..lines.len()) < 2;
        let choice = choices[usize::from(is_edited) * random.usize(..choices.len())];
        // Long comments make the file several segments.
        format!("{choice}\n// {}\n", "-".repeat(1500))
    };
    lines.iter().map(line).collect()
}

fn edit_and_compile(files: &[File], stage: Stage, seed: u64) -> usize {
    let (compiler, mut headers) = (Compiler::default(), Headers::default());
    let (mut random, mut modules) = (Rng::with_seed(seed), 0);
    let mut options = Options::default();
    (options.hlsl.dialect, options.hlsl.shader_model) = (HlslDialect::Dxc, Some((6, 6)));
    (options.glsl.includes_enabled, options.bindings.auto_bind) = (true, true);
    options.target = Some(shaderc_rs::options::Target::vulkan(2));
    options.warnings.all = random.bool();
    options.codegen.debug = [DebugInfo::Names, DebugInfo::Lines][random.usize(..2)];
    options.codegen.optimisation = [Optimisation::None, Optimisation::Speed][random.usize(..2)];
    for step in 0..60 {
        for &(name, lines) in files {
            if step == 0 || random.u8(..3) == 0 {
                headers.0.insert(name.into(), edited(lines, &mut random));
            }
        }
        let macros = [("MODE", "1"), ("MODE", "2"), ("EXTRA", "1"), ("EXTRA", "?")];
        let chosen = macros.into_iter().filter(|_| random.u8(..6) == 0);
        options.preprocess.macros = chosen
            .map(|(name, value)| (name.into(), Some(value.into())))
            .collect();
        let source = Source::new("main", headers.0["main"].as_str(), stage);
        let goal = [Goal::Preprocess, Goal::Check, Goal::Spirv][random.usize(..8).min(2)];
        let build = compare(&compiler, &source, goal, &options, &mut headers);
        modules += build.modules.len();
    }
    modules
}

fn edit_projects(files: &[File], stage: Stage) {
    let seeds = 0..8 * scale();
    let modules: usize = seeds.map(|seed| edit_and_compile(files, stage, seed)).sum();
    assert!(modules > 100, "only {modules} compiled");
}

#[test]
fn hlsl_follows_its_edits() {
    edit_projects(HLSL, Stage::Compute);
}

#[test]
fn glsl_follows_its_edits() {
    edit_projects(GLSL, Stage::Fragment);
}
