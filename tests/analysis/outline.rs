use shaderc_rs::OutlineItem;

use crate::shader;

fn names(items: &[OutlineItem]) -> String {
    let name = |item: &OutlineItem| match &item.children[..] {
        [] => item.name.clone(),
        children => format!("{}({})", item.name, names(children)),
    };
    items.iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn declarations_nest() {
    for (text, expected) in [
        (
            "#define M\n#include \"h\"\nnamespace n { template <class T> struct S { T a; void m() { int x; } }; }\n\
             enum E { A }; cbuffer C { int c; } void f(n::S<int> p, n::S<float> q) { struct L { int l; }; }\n---\nstatic int other;",
            "M n(S(a m)) E(A) C(c) f",
        ),
        (
            "#version 450\nstruct S { int a; }; layout(binding = 0) uniform B { int b; } i; void f(int p) {}",
            "S(a) B(b) i f",
        ),
    ] {
        assert_eq!(names(&shader(text).analysis.outline("main")), expected);
    }
}

#[test]
fn each_name_has_its_kind() {
    let text = "#version 450\n#define M(x) x\nconst int k = 1; struct S { int a; };\nint f(S s) { return abs(M(s.a) + k); }";
    let highlights = shader(text).analysis.highlights("main");
    let shown: Vec<_> = (highlights
        .iter()
        .map(|it| format!("{}:{:?}", &text[it.bytes.clone()], it.kind)))
    .collect();
    let expected = "M:Macro x:Parameter x:Parameter const:Keyword int:Type k:Constant struct:Keyword S:Type \
        int:Type a:Field int:Type f:Function S:Type s:Parameter return:Keyword abs:Function M:Macro s:Parameter a:Field k:Constant";
    assert_eq!(shown.join(" "), expected);
}

#[test]
fn skipped_groups_are_whole_lines() {
    let text = "#if 0 // no\na\n#if 1\nb\n#endif\n#elif 0\nc\n  #else\n#ifdef X\n#endif\n#endif\n#if 1\n#else\nd\n#endif";
    let skipped = shader(text).analysis.skipped("main");
    let skipped: Vec<_> = skipped.into_iter().map(|it| &text[it]).collect();
    assert_eq!(skipped, ["a\n#if 1\nb\n#endif\n", "c\n", "d\n"]);
}
