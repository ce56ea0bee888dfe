//! Command lines as builds really write them.

use super::*;

const TEXTURED: &str =
    "Texture2D t : register(t1);\nfloat4 go() : SV_Target { return t[uint2(N, 0)]; }\n";

#[test]
fn each_spelling_gives_the_same_module() {
    let folder = Folder::with(&[("a.hlsl", TEXTURED)]);
    #[rustfmt::skip]
    let groups: [(&str, &[&str]); 2] = [
        ("dxc -spirv a.hlsl", &[
            "-T ps_6_0 -E go -D N=2 -HV 2021 -fvk-t-shift 4 0",
            "'-T ps_6_0' '-E  go ' '-D N=2' '-HV 2021' '-fvk-t-shift 4 0' '-Zpc '",
            "/Tps_6_0 '/E go' '-DN=1 + 1' '-fvk-t-shift 4' 0 -Od -Oconfig=--legalize-hlsl,-O",
            "-Tps_6_0 -Ego -DN=2 -fvk-t-shift 4 0 -Zs -opt-disable sink -opt-select a b \
             -validator-version 1.7 -fdiagnostics-color=never -ftime-trace -force-rootsig-ver rootsig_1_0",
        ]),
        ("-V -D --spirv-dis a.hlsl", &[
            "-S frag -e go -DN=2 --shift-texture-binding frag 4",
            "'-S frag' '-e go' '--d N=2' '--Shift-TEXTURE-Binding frag 4' --LTO",
        ]),
    ];
    for (tool, lines) in groups {
        let first = folder.succeed(&format!("{tool} {}", lines[0]));
        assert!(first.contains("Binding 5"), "{first}");
        for line in &lines[1..] {
            assert_eq!(folder.succeed(&format!("{tool} {line}")), first, "{line}");
        }
    }
}

#[test]
fn the_preprocessors_output_is_named_in_either_form() {
    let folder = Folder::with(&[("a.hlsl", "N")]);
    for (flags, file) in [
        ("-P a.hlsl", "a.i"),
        ("-P -Fi b.i a.hlsl", "b.i"),
        ("-P c.i a.hlsl", "c.i"),
        ("a.hlsl /Po d.i", "d.i"),
    ] {
        folder.succeed(&format!("dxc -DN=7 {flags}"));
        assert_eq!(folder.text(file), "7\n");
    }
}

#[test]
fn flags_of_dxc_shape_its_messages() {
    let source = "#line 40 \"other\"\nvoid main() { first; second; }\n";
    let folder = Folder::with(&[("a.hlsl", source)]);
    let fail = |flag, words| folder.fail(&format!("dxc -spirv -T ps_6_0 a.hlsl {flag}"), words);
    fail("-fdiagnostics-format=msvc", "other(40,15) :  error: ");
    fail("-fdiagnostics-format=vi", "other +40:15: error: ");
    fail("-ignore-line-directives", "a.hlsl:2:15: error: ");
    for (flag, errors) in [("-ferror-limit=1", 1), ("-ferror-limit=0", 2)] {
        assert_eq!(fail(flag, "first").stderr.matches("error:").count(), errors);
    }
}

#[test]
fn limits_on_sets_and_bindings_can_be_relaxed() {
    let source = "#version 450\nlayout(set = 100, binding = 70000) buffer B { int x; };\nvoid main() { x = 1; }";
    let folder = Folder::with(&[("a.comp", source)]);
    folder.fail("-V a.comp", "a.comp:2");
    let interface = folder.succeed("-V -q --relax-set-binding-limits a.comp");
    assert!(interface.contains("70000"), "{interface}");
}
