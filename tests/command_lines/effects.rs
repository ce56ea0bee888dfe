//! Each flag that should change a module does, in each stage where it applies.

use super::*;

/// A flag, the command lines that it is added to, and what only the module with it has; or, after
/// `!`, what only the module without it has.
type Effect = (&'static str, &'static [&'static str], &'static str);

const VS: &str = "-T vs_6_0 -E vs";
const DS: &str = "-T ds_6_0 -E ds";
const GS: &str = "-T gs_6_0 -E gs";
const PS: &str = "-T ps_6_0 -E ps";
const CS: &str = "-T cs_6_2 -E cs";
const MS: &str = "-T ms_6_5 -E ms -fspv-target-env=vulkan1.2";
const NV_MS: &str = "-T ms_6_5 -E ms";
const HEAPS: &str = "-T cs_6_6 -E heaps";
const STAGES: &[&str] = &[VS, DS, GS, PS, CS, MS];

#[rustfmt::skip]
const DXC: &[Effect] = &[
    ("-fvk-invert-y", &[VS, DS, GS, MS, NV_MS], "OpFNegate"),
    ("-fvk-use-dx-position-w", &[PS], "OpFDiv"),
    ("-fvk-support-nonzero-base-instance", &[VS], "BuiltIn BaseInstance"),
    ("-fvk-support-nonzero-base-vertex", &[VS], "BuiltIn BaseVertex"),
    ("-fvk-stage-io-order=alpha", &[VS, GS, MS], "%out_var_FOG Location 0"),
    ("-fvk-stage-io-order=alpha", &[GS, PS], "%in_var_FOG Location 0"),
    ("-pack-optimized", &[VS, DS, GS, PS], " Component "),
    ("-pack_optimized", &[VS], " Component "),
    ("-enable-16bit-types", &[CS], "OpTypeFloat 16"),
    ("-Zpr", &[CS], "ColMajor"),
    ("-fvk-use-dx-layout", &[PS], "%type_Frame 2 Offset 36"),
    ("-fvk-use-gl-layout", &[CS], "%Item 1 Offset 16"),
    ("-fvk-use-scalar-layout", &[PS], "%type_Frame 2 Offset 12"),
    ("-fspv-use-legacy-buffer-matrix-order", &["-T cs_6_0 -E rows"], "%int_0 %uint_1"),
    ("-fvk-b-shift 10 0", &[PS, CS, MS], "%Frame Binding 16"),
    ("-fvk-t-shift 10 all", &[PS], "%colours Binding 11"),
    ("-fvk-s-shift 10 0", &[PS], "%smooth Binding 13"),
    ("-fvk-u-shift 10 0", &[CS], "%target Binding 14"),
    ("-fvk-auto-shift-bindings", &["-T ps_6_0 -E ps -fvk-b-shift 20 0"], "%_Globals Binding 20"),
    ("-auto-binding-space 2", &[PS], "%_Globals DescriptorSet 2"),
    ("-fvk-bind-globals 7 1", &[PS], "%_Globals Binding 7"),
    ("-fvk-bind-resource-heap 30 0", &[HEAPS], "%ResourceDescriptorHeap Binding 30"),
    ("-fvk-bind-sampler-heap 30 0", &[HEAPS], "%SamplerDescriptorHeap Binding 30"),
    ("-fvk-bind-counter-heap 30 0", &[HEAPS], "%counter_var_ResourceDescriptorHeap Binding 30"),
    ("-fspv-flatten-resource-arrays", &[PS], "%colours_1_ Binding 2"),
    ("-fspv-preserve-bindings", STAGES, "%idle = OpVariable"),
    ("-fspv-preserve-interface", &[PS], "BuiltIn ViewportIndex"),
    ("-fspv-use-unknown-image-format", &[CS], "!Rgba32f"),
    ("-fspv-enable-maximal-reconvergence", STAGES, "MaximallyReconvergesKHR"),
    ("-fspv-use-vulkan-memory-model", &[MS], "OpMemoryModel Logical Vulkan"),
    ("-fspv-entrypoint-name=renamed", STAGES, "\"renamed\""),
    ("-fspv-reflect", &[VS, DS, GS, PS, MS], "UserSemantic \"FOG\""),
    ("-fspv-reflect", &[PS, CS], "UserTypeGOOGLE"),
    ("-fspv-extension=SPV_EXT_demote_to_helper_invocation", &[PS], "OpDemoteToHelperInvocation"),
    ("-fspv-target-env=vulkan1.3", &[VS, PS, CS], "Version: 1.6"),
    ("-Gis", &[PS, CS], "SignedZeroInfNanPreserve"),
    ("-ffinite-math-only", &[PS], "FMin"),
    ("-denorm ftz", STAGES, "DenormFlushToZero 32"),
    ("-denorm preserve", STAGES, "DenormPreserve 32"),
    ("-Od", STAGES, "OpFunctionCall"),
    ("-Zi", STAGES, "OpLine"),
    ("-fspv-debug=file", STAGES, "OpString \"stages.hlsl\""),
    ("-fspv-debug=source", STAGES, "An entry point for each stage"),
    ("-fspv-debug=line", STAGES, "OpLine"),
    ("-fspv-debug=tool", &[MS], "OpModuleProcessed \"dxc-cl-option: "),
    ("-fspv-debug=file", &["-T vs_6_0 -E vs -Zi"], "!An entry point for each stage"),
    ("-fspv-debug=tool", &["-T vs_6_0 -E vs -Zi"], "!stages.hlsl"),
    ("-fspv-debug=source", &["-T vs_6_0 -E vs -Zi"], "!OpLine"),
    ("-fspv-debug=vulkan", STAGES, "DebugCompilationUnit"),
    ("-fspv-debug=vulkan-with-source", STAGES, "An entry point for each stage"),
];

const GLSL: &[&str] = &["plain.frag"];
const PIXEL: &[&str] = &["-D -S frag -e ps stages.hlsl"];
const COMPUTE: &[&str] = &["-D -S comp -e cs stages.hlsl"];
const POSITIONS: &[&str] = &[
    "-D -S vert -e vs stages.hlsl",
    "-D -S tese -e ds stages.hlsl",
    "-D -S geom -e gs stages.hlsl",
];

#[rustfmt::skip]
const GLSLANG: &[Effect] = &[
    ("--invert-y", POSITIONS, "OpFNegate"),
    ("--nan-clamp", GLSL, "NMin"),
    ("--nan-clamp", PIXEL, "NMin"),
    ("--no-storage-format", COMPUTE, "!Rgba32f"),
    ("--keep-uncalled", GLSL, "uncalled"),
    ("--discard-is-terminate", &["--target-env vulkan1.3 -D -S frag -e ps stages.hlsl"], "OpTerminateInvocation"),
    ("--shift-texture-binding 10", GLSL, "%colours Binding 11"),
    ("--shift-sampler-binding 10", GLSL, "%smooth_ Binding 12"),
    ("--shift-image-binding 10", GLSL, "%target Binding 13"),
    ("--shift-UBO-binding 10", GLSL, " Binding 14"),
    ("--shift-ssbo-binding 10", GLSL, " Binding 15"),
    ("--hlsl-iomap --shift-uav-binding 10", COMPUTE, "%target Binding 14"),
    ("--resource-set-binding t1 2 8", PIXEL, "%colours Binding 8"),
    ("--sbs Frame push_constant", &["-R plain.frag"], "OpTypePointer PushConstant %Frame"),
    ("--sbs Frame push_constant", &["-R plain.frag"], "! Binding 4"),
    ("--set-block-storage Frame buffer", &["-R plain.frag"], "%Frame BufferBlock"),
    ("--set-block-backing Items uniform", &["-R plain.frag"], "%Items Block"),
    ("--hlsl-offsets", GLSL, "%Frame 1 Offset 4"),
    ("--hlsl-enable-16bit-types", COMPUTE, "OpTypeFloat 16"),
    ("--hlsl-dx-position-w", PIXEL, "OpFDiv"),
    ("-fhlsl_functionality1", PIXEL, "UserSemantic \"FOG\""),
    ("--auto-sampled-textures", PIXEL, "!OpTypeSampler"),
    ("--flatten-uniform-arrays", PIXEL, "%colours_1_ Binding 2"),
    ("-Od", PIXEL, "OpFunctionCall"),
    ("-Os", GLSL, "!%idle"),
    ("-g", GLSL, "OpLine"),
    ("-g0", GLSL, "!OpName"),
    ("-gV", GLSL, "DebugCompilationUnit"),
    ("-gVS", GLSL, "void uncalled() {}"),
];

const GLSLC_PIXEL: &[&str] = &["-fshader-stage=frag -fentry-point=ps stages.hlsl"];
const GLSLC_COMPUTE: &[&str] = &["-fshader-stage=comp -fentry-point=cs stages.hlsl"];

#[rustfmt::skip]
const GLSLC: &[Effect] = &[
    ("-finvert-y", &["-fshader-stage=vert -fentry-point=vs stages.hlsl"], "OpFNegate"),
    ("-fnan-clamp", GLSL, "NMin"),
    ("-fpreserve-bindings", &["-O plain.frag"], " Binding 9"),
    ("-ftexture-binding-base 10", GLSL, "%colours Binding 11"),
    ("-fsampler-binding-base 10", GLSL, "%smooth_ Binding 12"),
    ("-fimage-binding-base 10", GLSL, "%target Binding 13"),
    ("-fubo-binding-base 10", GLSL, " Binding 14"),
    ("-fssbo-binding-base frag 10", GLSL, " Binding 15"),
    ("-fhlsl-iomap -fuav-binding-base 10", GLSLC_COMPUTE, "%target Binding 14"),
    ("-fresource-set-binding t1 2 8", GLSLC_PIXEL, "%colours Binding 8"),
    ("-fhlsl-offsets", GLSL, "%Frame 1 Offset 4"),
    ("-fhlsl-16bit-types", GLSLC_COMPUTE, "OpTypeFloat 16"),
    ("-fhlsl-functionality1", GLSLC_PIXEL, "UserSemantic \"FOG\""),
    ("-fauto-combined-image-sampler", GLSLC_PIXEL, "!OpTypeSampler"),
    ("--target-spv=spv1.3", GLSL, "Version: 1.3"),
    ("-O", GLSL, "!OpName"),
    ("-g", GLSL, "OpLine"),
];

fn check(tool: &str, effects: &[Effect]) {
    let folder = Folder::with(&[
        ("stages.hlsl", include_str!("shaders/stages.hlsl")),
        ("plain.frag", include_str!("shaders/plain.frag")),
    ]);
    let mut idle = Vec::new();
    for &(flag, lines, effect) in effects {
        let (text, appears) = (effect.trim_start_matches('!'), !effect.starts_with('!'));
        for line in lines {
            let has = |flag| {
                folder
                    .succeed(&format!("{tool} {flag} {line}"))
                    .contains(text)
            };
            if [has(""), has(flag)] != [!appears, appears] {
                idle.push(format!("{flag} {line}: {effect}"));
            }
        }
    }
    assert!(idle.is_empty(), "{idle:#?}");
}

#[test]
fn flags_of_dxc_change_the_module() {
    check("dxc -spirv stages.hlsl", DXC);
}

#[test]
fn flags_of_glslang_change_the_module() {
    check("-V --spirv-dis", GLSLANG);
}

#[test]
fn flags_of_glslc_change_the_module() {
    check("glslc -S -o -", GLSLC);
}

#[test]
fn glslc_looks_for_a_header_only_beside_the_file_that_asks() {
    let folder = Folder::with(&[
        (
            "a.comp",
            "#version 450\n#extension GL_GOOGLE_include_directive : enable\n#include \"inner/outer.h\"\n",
        ),
        ("inner/outer.h", "#include \"value.h\"\n"),
        ("value.h", "beside_the_source\n"),
        ("library/value.h", "in_the_library\n"),
    ]);
    let text = folder.succeed("glslc -E -Ilibrary a.comp");
    assert!(text.contains("in_the_library"), "{text}");
    let text = folder.succeed("-E -Ilibrary a.comp");
    assert!(text.contains("beside_the_source"), "{text}");
}

#[test]
fn an_image_keeps_its_format_only_for_an_atomic() {
    let source = "RWTexture2D<uint> counted[2], plain; RWBuffer<int> most;
        void count(RWTexture2D<uint> image) { InterlockedAdd(image[(uint2)0], 1); }
        uint read(RWTexture2D<uint> image) { return image[(uint2)1]; }
        [numthreads(1, 1, 1)] void main() {
            count(counted[1]);
            InterlockedMax(most[0], 2);
            plain[(uint2)0] = read(counted[0]) + read(plain);
        }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    for line in [
        "dxc -spirv -T cs_6_0 -O0 -fspv-use-unknown-image-format a.hlsl",
        "-V -D -S comp -e main --amb --spirv-dis --no-storage-format a.hlsl",
    ] {
        let listing = folder.succeed(line);
        let images = listing.lines().filter(|it| it.contains("OpTypeImage"));
        let mut formats: Vec<_> = images.filter_map(|it| it.split(' ').next_back()).collect();
        formats.sort_unstable();
        assert_eq!(formats, ["R32i", "R32ui", "Unknown"], "{listing}");
    }
}
