use shaderc_rs::{
    Analysis, Compiler, Goal, Source,
    options::{HlslDialect, Options, Stage},
};

use crate::Header;

const HEADER: &str = "
#define ONE 1
#if 0
#endif
static const int table[2] = { 1, 2 };
static const int sizes[2] = { 1, 2 };
struct Sized { int a[sizes[1]]; };
struct S {
    int first() { return ONE; }
    int second() { return first(); }
    int third() { return 3; }
};
int unused(int hidden) { return hidden; }
int for_default() { return 1; }
int with_default(int a = for_default()) { return a; }
template <class T> T generic(T a) { return a; }
float of_pixels(float x) { discard; return x; }
";

/// Gives the whole analysis of a shader with this statement, and the one with a focus.
fn both(statement: &str) -> ([Analysis; 2], usize) {
    let (compiler, mut options) = (Compiler::default(), Options::default());
    options.hlsl.dialect = HlslDialect::Dxc;
    let text = |line| format!("#include \"h\"\nvoid main() {{\n S s = (S)0;\n {line}\n}}");
    let analyse = |line, focus| {
        let source = Source::new("main", text(line), Stage::Vertex);
        compiler.analyse(&source, Goal::Spirv, focus, &options, &mut Header(HEADER))
    };
    assert!(analyse("", None).diagnostics().is_empty());
    (
        [None, Some("main")].map(|focus| analyse(statement, focus)),
        text(statement).len() - 2,
    )
}

#[test]
fn a_focus_changes_no_diagnostic_and_no_completion() {
    for statement in [
        "",
        "s.second();",
        "s.",
        "unusde(1);",
        "of_pixels(1);",
        "generic(table[0]) + ",
        "max(s.first(),",
    ] {
        let (analyses, end) = both(statement);
        let [whole, focused] = analyses.map(|it| {
            let completions = it.completions("main", end, usize::MAX).items;
            let names: Vec<_> = completions.into_iter().map(|it| it.name).collect();
            format!("{:?} {names:?} {:?}", it.diagnostics(), it.skipped("h"))
        });
        assert_eq!(whole, focused, "{statement}");
    }
}

#[test]
fn only_a_body_that_nothing_calls_is_lost() {
    let at = HEADER.find("hidden;").unwrap();
    let counts = |statement| both(statement).0.map(|it| it.definitions("h", at).len());
    assert_eq!((counts(""), counts("unused(1);")), ([1, 0], [1, 1]));
}
