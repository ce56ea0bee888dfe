use super::{Pruning, Verdicts};
use crate::{
    preprocess::{self, IncludeRequest, Included, Includer, Rules},
    source::{Session, Span},
};

struct NoHeaders;

impl Includer for NoHeaders {
    fn include(&mut self, _: &IncludeRequest) -> Result<Included, String> {
        Err(String::new())
    }
}

/// What is left of the last text, after all before it have compiled.
fn pruned(texts: &[&str]) -> String {
    let (verdicts, mut left) = (Verdicts::default(), String::new());
    let rules = Rules {
        glsl: None,
        predefined: &|_| None,
        expands_before_pasting: false,
        braces_hide_commas: false,
        ignores_line_directives: false,
    };
    for &text in texts {
        let session = &mut Session::default();
        let file = session.files.add("a".into(), text.into(), Span::NONE);
        let source = preprocess::run(file.unwrap(), &rules, "", &mut NoHeaders, None, session);
        let pruning = Pruning::new(&source, &session.names, 0, &verdicts);
        let pruned = pruning.pruned(session.names.find("main"));
        let tokens = &pruned.as_ref().unwrap_or(&source).tokens;
        let words: Vec<_> = (tokens.iter().map(|it| it.kind.spelling(&session.names))).collect();
        left = words.concat();
        pruning.record([], &session.files);
    }
    left
}

#[test]
fn only_what_the_entry_point_names_is_left() {
    for (text, left) in [
        (
            "A f(){} B g(){f();} C h(){} V main(){g();}",
            "Af(){}Bg(){f();}Vmain(){g();}",
        ),
        (
            "struct S{A x;}; static const A k={1,2}; struct T{}; T t;",
            "structT{};Tt;",
        ),
        (
            "struct S{A f(){} A g(){} A operator[](A i){}}; A main(S s){s.g();}",
            "structS{Ag(){}Aoperator[](Ai){}};Amain(Ss){s.g();}",
        ),
        (
            "namespace n{A f(){}} template<class T,V<A,2>N>struct S<T>{};",
            "namespacen{}",
        ),
        (
            "cbuffer C:register(b0){A x;} A f():SV_Target{} enum E{a,b}; template<class T> using U=V<T,2>;",
            "cbufferC:register(b0){Ax;}",
        ),
        (
            "A patch(){} [patchconstantfunc(\"patch\")] A main(){}",
            "Apatch(){}[patchconstantfunc(\"patch\")]Amain(){}",
        ),
    ] {
        assert_eq!(pruned(&[text, text]), left);
    }
}

#[test]
fn a_declaration_is_checked_again_if_it_could_mean_something_else() {
    for (before, after, is_checked) in [
        ("A x;", "A x;", false),
        ("A x;", "A x; A other; A g(){}", false),
        ("A x;", "B x;", true),
        ("struct A{}; A x;", "struct A{B b;}; A x;", true),
        ("cbuffer C{A x;}", "cbuffer C{B x;}", true),
        ("enum E{w,x};", "enum E{v,w,x};", true),
        ("A x(A a);", "A x(B b); A x(A a);", true),
        ("A x;", "A x; using namespace n;", true),
        ("A x;", "A x;\n#pragma any\n", true),
        (
            "struct S; S x(); struct S{};",
            "struct S; S x(); struct S{A a;};",
            true,
        ),
    ] {
        let [before, after] = [before, after].map(|text| format!("{text} A unused(){{x;}}"));
        let left = pruned(&[&before, &after]);
        assert_eq!(left.contains("unused"), is_checked, "{after}");
    }
}

#[test]
fn two_names_of_one_declaration_are_not_alike() {
    let [first, second] = ["x", "y"].map(|name| format!("A x, y[2]; A unused(){{{name};}}"));
    assert!(pruned(&[&first, &second]).contains("unused"));
}

#[test]
fn a_user_of_a_template_depends_on_later_specialisations() {
    let text = "template<class T> T f(T t){} A unused(){f(1);}";
    assert!(!pruned(&[text, &format!("{text} A g(){{}}")]).contains("unused"));
    assert!(pruned(&[text, &format!("{text} template<> A f(A a){{}}")]).contains("unused"));
}
