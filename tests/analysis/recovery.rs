use std::fs;

use crate::shader;

/// The one that is being typed gives one error, and a mistake after it is still found.
#[test]
fn a_broken_line_does_not_blind_the_rest() {
    let lines = [
        "float y = max(x,",
        "float y = ;",
        "float y = x +",
        "if (x >",
        "if (x > 0.0) {",
        "for (int i = 0; i <",
        "x = (x",
        "x = x)",
        "x[",
        "float y = x ? 1.0",
        "while",
        "x = 1 2;",
        "}",
        "const",
        "x = \"a;",
        "else x++;",
    ];
    for header in ["", "#version 450"] {
        for line in lines {
            let text = format!(
                "{header}\nvoid f(float x) {{\n    {line}\n    float z = x;\n    z = wrong;\n}}\nvoid g() {{\n    f(also);\n}}\n"
            );
            let mut messages = shader(&text).messages();
            let due = ["5: `wrong` is not declared", "8: `also` is not declared"];
            let count = messages.len();
            messages.retain(|it| !due.contains(&&**it));
            assert!(
                count - messages.len() == 2 && messages.len() <= 1,
                "{line} gives {messages:?} of {count}"
            );
        }
    }
}

#[test]
fn a_broken_declaration_still_declares() {
    for header in ["", "#version 450"] {
        for line in ["float y = max(x,", "float y", "float y[2 = ;"] {
            let shader = shader(&format!(
                "{header}\nvoid f(float x) {{\n {line}\n int z;\n §y;\n}}"
            ));
            assert_eq!(
                shader.analysis.definitions("main", shader.at).len(),
                1,
                "{line}"
            );
            assert_eq!(shader.messages().len(), 1, "{:?}", shader.messages());
        }
    }
}

#[test]
fn a_missing_header_is_the_only_error_and_hides_no_name() {
    let shader = shader("#include \"none\"\nint f(int a) { return §a + g(); }");
    assert_eq!(shader.messages().len(), 1);
    assert_eq!(shader.analysis.definitions("main", shader.at).len(), 1);
}

/// Cuts and gaps at seeded places in the baselines' shaders.
#[test]
fn any_damage_gets_answers() {
    let mut random = fastrand::Rng::with_seed(21);
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/Test");
    let entries = walkdir::WalkDir::new(folder)
        .max_depth(1)
        .sort_by_file_name();
    let texts = entries
        .into_iter()
        .filter_map(|it| fs::read_to_string(it.unwrap().path()).ok());
    let texts: Vec<_> = texts.filter(|it| it.is_ascii() && it.len() > 100).collect();
    assert!(texts.len() > 100);
    for text in texts.iter().flat_map(|it| [it; 3]) {
        let at = random.usize(..text.len());
        let end = if random.bool() {
            text.len()
        } else {
            text.len().min(at + random.usize(..30))
        };
        let damaged = [&text[..at], &text[end..]].concat();
        let analysis = shader(&damaged).analysis;
        for found in analysis.diagnostics() {
            assert!(
                !found.message.contains("internal"),
                "{damaged}\n{}",
                found.message
            );
            analysis.fixes(found);
        }
        analysis.completions("main", at, 10);
        analysis.signatures("main", at);
        analysis.hover("main", at);
        _ = analysis.mentions_to_rename("main", at);
        analysis.outline("main");
        let highlights = analysis.highlights("main");
        assert!(highlights.is_sorted_by_key(|it| it.bytes.start));
    }
}

#[test]
fn an_unclosed_use_of_a_macro_does_not_take_the_rest() {
    let text = "#define M(a, b) a\n#define N 1\nvoid f(float2 v) {\n M(v.§, M(1,\n int x = max(N, wrong);\n}";
    let shader = shader(text);
    assert_eq!(
        shader.messages().last().unwrap(),
        "5: `wrong` is not declared"
    );
    assert_eq!(
        shader.analysis.completions("main", shader.at, 1).items[0].name,
        "x"
    );
}
