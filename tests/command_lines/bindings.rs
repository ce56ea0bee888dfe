//! Where resources and stage variables end up.

use super::*;

/// The values of one decoration, for each name in turn.
fn decorations(assembly: &str, decoration: &str, names: &str) -> Vec<u32> {
    let value = |name| {
        let prefix = format!("OpDecorate %{name} {decoration} ");
        let found = assembly
            .lines()
            .find_map(|line| line.trim().strip_prefix(&prefix)?.parse().ok());
        found.unwrap_or_else(|| panic!("no {prefix}in\n{assembly}"))
    };
    names.split(' ').map(value).collect()
}

const GLSL: &str = "#version 450
    uniform texture2D unused;
    uniform texture2D t;
    uniform sampler s;
    layout(binding = 1) uniform U { vec2 at; } u;
    layout(set = 2) buffer B { float f; } b;
    in mat2 m;
    layout(location = 2) in float stated;
    in vec2 v;
    out vec4 c;
    void main() { c = texture(sampler2D(t, s), m * u.at + v) * b.f * stated; }";

#[test]
fn glsl_takes_the_lowest_free_numbers() {
    let folder = Folder::with(&[("a.frag", GLSL)]);
    let assembly = folder.succeed("-V --amb --aml --spirv-dis a.frag");
    assert_eq!(decorations(&assembly, "Binding", "t s u b"), [0, 2, 1, 0]);
    assert_eq!(
        decorations(&assembly, "Location", "m stated v c"),
        [0, 2, 3, 0]
    );
    let shifted = folder.succeed(
        "-V --amb --aml --spirv-dis --stb 10 --ssb vert 99 --sub 20 --sbb 30 2 --rsb 5 a.frag",
    );
    assert_eq!(decorations(&shifted, "Binding", "t s u b"), [10, 0, 21, 30]);
    assert_eq!(
        decorations(&shifted, "DescriptorSet", "t s u b"),
        [5, 5, 5, 2]
    );
}

const HLSL: &str = "
    Texture2D first : register(t0);
    Texture2D spaced : register(t1, space1);
    SamplerState free;
    [[vk::binding(3)]] RWBuffer<float4> stated : register(u5, space2);
    float4 main() : SV_Target { return first.Sample(free, 0) + spaced.Sample(free, 0) + stated[0]; }";

#[test]
fn dxc_shifts_registers_and_not_stated_bindings() {
    let folder = Folder::with(&[("a.hlsl", HLSL)]);
    for (flags, bindings) in [
        ("", [0, 1, 1, 3]),
        (
            "-fvk-t-shift 10 0 -fvk-t-shift 20 1 -fvk-u-shift 30 all -fvk-s-shift 40 0",
            [10, 21, 0, 3],
        ),
        ("-fvk-s-shift 40 0 -fvk-auto-shift-bindings", [0, 1, 40, 3]),
    ] {
        let assembly = folder.succeed(&format!("dxc -spirv -T ps_6_0 a.hlsl {flags}"));
        assert_eq!(
            decorations(&assembly, "Binding", "first spaced free stated"),
            bindings,
            "{flags}"
        );
        assert_eq!(
            decorations(&assembly, "DescriptorSet", "first spaced free stated"),
            [0, 1, 0, 0]
        );
    }
    folder.fail(
        "dxc -spirv -T ps_6_0 a.hlsl -fvk-bind-register t0 0 1 1",
        "no flag gives `spaced` a binding",
    );
}

#[test]
fn glslang_places_registers_by_name() {
    let folder = Folder::with(&[("a.frag", HLSL)]);
    let assembly = folder.succeed("-V --spirv-dis --rsb frag t0 4 7 a.frag");
    assert_eq!(
        ["DescriptorSet", "Binding"].map(|key| decorations(&assembly, key, "first")[0]),
        [4, 7]
    );
}

#[test]
fn linked_stages_share_bindings_by_name() {
    let vertex = "#version 450\nuniform A { vec4 p; } a;\nuniform B { vec4 q; } b;\nvoid main() { gl_Position = a.p + b.q; }";
    let fragment = "#version 450\nuniform C { vec4 r; } c;\nuniform B { vec4 q; } b;\nout vec4 o;\nvoid main() { o = c.r + b.q; }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    folder.succeed("-V --amb --aml a.frag a.vert");
    assert_eq!(
        decorations(&folder.succeed("dis vert.spv"), "Binding", "a b"),
        [0, 1]
    );
    assert_eq!(
        decorations(&folder.succeed("dis frag.spv"), "Binding", "c b"),
        [2, 1]
    );
}

#[test]
fn dxc_shifts_only_what_it_infers_a_register_for() {
    let source = "struct Light { float power; };
        AppendStructuredBuffer<float> queue;
        [[vk::input_attachment_index(0)]] SubpassInput<float4> before;
        TextureBuffer<Light> light;
        tbuffer Table { float entry; };
        float loose;
        void main() { queue.Append(before.SubpassLoad().x + light.power + entry + loose); }";
    let assembly = Folder::with(&[("a.hlsl", source)]).succeed(
        "dxc -spirv -T ps_6_0 a.hlsl -fvk-auto-shift-bindings -fvk-bind-globals 9 0 \
         -fvk-b-shift 100 0 -fvk-t-shift 200 0 -fvk-u-shift 300 0",
    );
    let names = "queue counter_var_queue before light Table _Globals";
    assert_eq!(
        decorations(&assembly, "Binding", names),
        [300, 0, 1, 2, 200, 109]
    );
}

#[test]
fn dxc_binds_counters_in_the_order_of_their_first_uses() {
    let source = "RWStructuredBuffer<uint> a, b, c;
        uint later() { return a.IncrementCounter(); }
        [numthreads(1, 1, 1)]
        void main() { uint sum = later(); b[b.IncrementCounter()] = c.IncrementCounter() + sum; }";
    let assembly = Folder::with(&[("a.hlsl", source)]).succeed("dxc -spirv -T cs_6_0 a.hlsl");
    let names = "counter_var_c counter_var_b counter_var_a";
    assert_eq!(decorations(&assembly, "Binding", names), [3, 4, 5]);

    let source = "RWStructuredBuffer<uint> a, b, c;
        [numthreads(1, 1, 1)]
        void main(uint i : SV_GroupIndex) {
            if (i) { c.IncrementCounter(); } else { b.IncrementCounter(); }
            a.IncrementCounter();
        }";
    let assembly = Folder::with(&[("a.hlsl", source)]).succeed("dxc -spirv -T cs_6_0 a.hlsl");
    assert_eq!(decorations(&assembly, "Binding", names), [3, 4, 5]);
}

#[test]
fn files_of_one_stage_link_to_what_one_file_gives() {
    let head = "#version 460\n#extension GL_EXT_buffer_reference : require\n\
                struct Pair { int a; ivec2 b; };\n\
                layout(buffer_reference) buffer Node { int value; };\n\
                layout(binding = 0) buffer Data { Node node; Pair pairs[]; };\n";
    let main = "int sum(int);\nvoid main() { pairs[0].a = sum(3); }\n";
    let sum = "int sum(int n) {\n\
                 int total = node.value;\n\
                 for (int i = 0; i < pairs.length(); i++) {\n\
                   if (i == n) continue; else total += -pairs[i].b.yx[0];\n\
                   switch (total) { case 1: return abs(n); default: { break; } }\n\
                 }\n\
                 return total > 9 ? Pair(total, ivec2(n)).a : 0;\n\
               }\n";
    let folder = Folder::with(&[
        ("a.comp", &[head, main].concat()),
        ("b.comp", &[head, sum].concat()),
        ("whole.comp", &[head, main, sum].concat()),
    ]);
    folder.succeed("-V -g0 a.comp b.comp -o linked.spv");
    folder.succeed("-V -g0 whole.comp -o whole.spv");
    assert_eq!(
        folder.succeed("dis linked.spv"),
        folder.succeed("dis whole.spv")
    );
}
