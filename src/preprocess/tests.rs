use super::*;
use crate::source::{Session, Severity};

struct Headers;

impl Includer for Headers {
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String> {
        let text = match request.name {
            "guarded.h" => "// a\n#ifndef G\n#define G\ng\n#endif // G\n",
            "leaky.h" => "#ifndef L\n#define L\n#endif\nl",
            "once.h" => "#pragma once\no",
            "self.h" => "#include \"self.h\"\n#include \"self.h\"",
            r"a\new.h" => "n",
            _ => return Err("no such file".to_owned()),
        };
        Ok(Included {
            name: request.name.into(),
            text: text.into(),
        })
    }
}

fn with_run<T>(
    glsl: Option<(u16, bool)>,
    source: &str,
    then: impl FnOnce(Preprocessed, &Rules, &Session) -> T,
) -> T {
    let mut session = Session::default();
    let file = session
        .files
        .add("main".into(), source.into(), Span::NONE)
        .unwrap();
    let predefined = |name: &str| (name == "SEVEN").then_some(7);
    let rules = Rules {
        glsl,
        predefined: &predefined,
        expands_before_pasting: false,
        braces_hide_commas: false,
        ignores_line_directives: false,
    };
    then(
        run(file, &rules, "", &mut Headers, None, &mut session),
        &rules,
        &session,
    )
}

/// The tokens with a space between each two, and the line of each error after a `!`.
fn outcome(glsl: Option<(u16, bool)>, source: &str) -> String {
    with_run(glsl, source, |output, _, session| {
        let tokens = output
            .tokens
            .iter()
            .map(|token| token.kind.spelling(&session.names));
        let errors = session
            .diagnostics
            .iter()
            .filter(|it| it.severity == Severity::Error);
        let lines = errors
            .map(|error| format!("!{}", session.files.locate(error.span.start).unwrap().line));
        tokens.chain(lines).collect::<Vec<_>>().join(" ")
    })
}

#[track_caller]
fn check(glsl: Option<(u16, bool)>, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(outcome(glsl, source), *expected, "for {source:?}");
        assert_eq!(
            outcome(glsl, &source.replace('\n', "\r\n")),
            *expected,
            "for {source:?} with CRLF"
        );
    }
}

const HLSL: Option<(u16, bool)> = None;
const DESKTOP: Option<(u16, bool)> = Some((450, false));

#[test]
fn tokens() {
    check(
        HLSL,
        &[
            (
                "1.0.xxx 1.xx 1..rg 2.f.x",
                "1.0 . xxx 1 . xx 1. . rg 2.f . x",
            ),
            (
                "1.#INF 1e+5f .5e-1 0xE+1 0x1.8p-1",
                "1.#INF 1e+5f .5e-1 0xE + 1 0x1.8p-1",
            ),
            ("a>>=b...c::d<<<e", "a >>= b ... c :: d << < e"),
            ("\u{feff}a /* x\n */ b // c \\\n d\ne", "a b e"),
            (
                "ab\\\ncd +\\\n= 1\\\n.\\\n5e\\\n+2;\\\n\\\nx \"s \\\nt\"",
                "abcd += 1.5e+2 ; x \"s t\"",
            ),
            ("\"a\\\"//\" 'c' é \" '", "\"a\\\"//\" 'c' é \" '"),
            ("a // \u{fffd}\\\nb", "a b"),
            ("a\n/* b", "a !2"),
        ],
    );
}

#[test]
fn expansion() {
    check(
        HLSL,
        &[
            (
                "#define A B\nA A\n#define B 1\nA A /* *\\\n/ A",
                "B B 1 1 1",
            ),
            ("#define A A B\n#define B A\nA", "A A"),
            (
                "#define F(x) [x]\nF F\n(F(1)) F((a,b)) F()",
                "F [ [ 1 ] ] [ ( a , b ) ] [ ]",
            ),
            ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
            ("#define I(x) x\n#define A I(A)\nA I(A)", "A A"),
            ("#define F(x) x\nF(\n#if 1\na\n#else\nb\n#endif\n)", "a"),
            (
                "#define V(a, ...) f(a, ##__VA_ARGS__)\nV(1) V(1,2,3)",
                "f ( 1 ) f ( 1 , 2 , 3 )",
            ),
            (
                "#define V(a, ...) f(a __VA_OPT__(, (0),) __VA_ARGS__)\nV(1) V(1,2)",
                "f ( 1 ) f ( 1 , ( 0 ) , 2 )",
            ),
            (
                "#define S(x) #x\n#define T(x) S(x)\nS( a  +\"b\" ) T(SEVEN)",
                r#""a +\"b\"" "7""#,
            ),
            (
                "#define P(a,b,c) a##b##c\n#define xy 5\nP(x,,y) P(,,) P(1,.,5) P(a b,,c d)",
                "5 1.5 a bc d",
            ),
            (
                "__COUNTER__ __COUNTER__\n__LINE__ __FILE__",
                "0 1 2 \"main\"",
            ),
            (
                "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA",
                "A 1",
            ),
            ("#define F(a,b) a\nF(1)\nF(1,", "!2 !3"),
            (
                "#define F(a,a)\n#define G(a) #b\n#define H ## a\n#define defined",
                "!1 !2 !3 !4",
            ),
        ],
    );
}

#[test]
fn conditions() {
    for truth in [
        "1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && 010 == 8",
        "-1 < 0 && !(-1 < 0u) && 1 << 40 > 0 && -7 / 2 == -3 && ~0 == -1",
        "defined SEVEN && defined(SEVEN) && !defined X && !X && true",
        "(0 ? 1 / 0 : 1 ? 2 : 3) == 2 || 1 % 0",
        "__has_feature(hlsl_vk_buffer_pointer) && !__has_builtin(x) && defined __has_extension",
        "__has_include(\"once.h\") && !__has_include(<none.h>)",
    ] {
        check(HLSL, &[(&format!("#if {truth}\ny\n#else\nn\n#endif"), "y")]);
    }
    check(
        DESKTOP,
        &[
            ("#if 2147483647 + 1 < 0 && 1 << 100 == 0\ny\n#endif", "y"),
            (
                "#if 1 / 0\n#elif 1.0\n#elif\n#elif 1 2\n#endif",
                "!1 !2 !3 !4",
            ),
        ],
    );
    check(
        Some((310, true)),
        &[("#if X\n#endif\n#if defined X && X\n#endif", "!1")],
    );
}

#[test]
fn skipped_groups() {
    check(
        DESKTOP,
        &[
            (
                "#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1 / 0\nd\n#else\ne\n#endif",
                "c",
            ),
            (
                "#if 0\n/*\n#endif\n*/ \"/*\" it's #endif\n#bad \\\n#endif\n /* c */ # endif\na",
                "a",
            ),
            ("#if 1\n#else\n#else\n#endif\n#endif\n#if 1", "!3 !5 !6"),
        ],
    );
}

#[test]
fn includes() {
    let twice = |name: &str| format!("#include \"{name}\"\n").repeat(2);
    check(
        HLSL,
        &[
            (&twice("guarded.h"), "g"),
            (&twice("leaky.h"), "l l"),
            (&twice("once.h"), "o"),
            (&twice("self.h"), "!1"),
            (
                "#include \"guarded.h\"\n#undef G\n#include <guarded.h>",
                "g g",
            ),
            (
                "#define H <once.h>\n#include H\n#include \"a\\new.h\"\n#include \"none\"",
                "o n !4",
            ),
        ],
    );
}

#[test]
fn glsl_rules() {
    check(
        DESKTOP,
        &[
            ("#line 10 3\n__LINE__ __FILE__", "10 3"),
            (
                "#define A 1\n#define A 1\n#define A 2\n#define GL_A\n#version 450",
                "!3 !4 !5",
            ),
        ],
    );
    check(
        Some((150, false)),
        &[("#line 10\n__LINE__ a\\\nb", "11 ab !11")],
    );
}

#[test]
fn limits_end_the_run() {
    let doubling: String = (0..40)
        .map(|n| format!("#define M{} M{n} M{n}\n", n + 1))
        .collect();
    let nested = format!("#define I(x) x\n{}{}", "I(".repeat(999), ")".repeat(999));
    let pasted = format!(
        "#define P(x) x##x\n#define D(x) P(x)\n{}a{}",
        "D(".repeat(60),
        ")".repeat(60)
    );
    for source in [format!("#define M0\n{doubling}M40"), nested, pasted] {
        assert_eq!(
            with_run(HLSL, &source, |output, _, _| output.outcome),
            Outcome::Abandoned
        );
    }
}

#[test]
fn text_keeps_lines() {
    let source = "#version 450\n#define N(x) -x\n  a = -N(b[1]);\n#include \"once.h\"\nc";
    let expected = "#version 450\n\n  a = - - b[1];\n#extension GL_GOOGLE_cpp_style_line_directive : enable\n\
                    #line 2 \"once.h\"\no\n#line 5 \"main\"\nc\n";
    assert_eq!(
        with_run(DESKTOP, source, |output, rules, session| text(
            &output, rules, session
        )),
        expected
    );
}
