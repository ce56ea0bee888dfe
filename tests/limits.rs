//! Deep and long input on the 2 MB stack of an ordinary thread: within the limits it compiles, and
//! past them it is an error.

use std::thread;

use shaderc_rs::{
    Compiler, FileIncluder, Goal, Source,
    options::{DebugInfo, HlslDialect, Optimisation, Options, Stage},
};

/// A little under the limit on nesting.
const DEEP: usize = 250;
/// A length that flat input may have, and nested input may not.
const LONG: usize = 5000;

/// Declarations, and statements that update the float `r`.
type Shader = (String, String);

fn body(statements: String) -> Shader {
    (String::new(), statements)
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

/// `first`, and then `step` for each number, with `@` for the number and `$` for the one before.
fn chain(first: &str, step: &str, length: usize) -> String {
    let link = |index: usize| {
        step.replace('@', &(index + 1).to_string())
            .replace('$', &index.to_string())
    };
    first.to_owned() + &(0..length).map(link).collect::<String>()
}

fn glsl((declarations, statements): Shader) -> String {
    format!(
        "#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out float result;
        {declarations}\nvoid main() {{ float r = v.x; {statements} result = r; }}"
    )
}

fn hlsl((declarations, statements): Shader) -> String {
    format!(
        "{declarations}\nfloat main(float4 v : A) : SV_Target {{ float r = v.x; {statements} return r; }}"
    )
}

/// The first error, from a build that goes through every stage that walks a tree.
fn first_error(text: String) -> Option<String> {
    let build = move || {
        let mut options = Options::default();
        options.hlsl.dialect = HlslDialect::Dxc;
        (options.warnings.all, options.dump_tree) = (true, text.len() < 20_000);
        options.codegen.optimisation = Optimisation::Speed;
        options.codegen.debug = DebugInfo::Full { source: false };
        let source = Source::new("a", text, Stage::Fragment);
        let build = Compiler::default().build(
            &[source],
            Goal::Spirv,
            &options,
            &mut FileIncluder::default(),
        );
        for module in &build.modules {
            shaderc_rs::reflect(&module.words).unwrap();
        }
        build
            .failure
            .map(|_| format!("{:?}", build.diagnostics.last()))
    };
    let name = thread::current().name().unwrap_or_default().to_owned();
    let thread = thread::Builder::new().name(name).stack_size(2 << 20);
    thread.spawn(build).unwrap().join().unwrap()
}

fn check(
    languages: &[fn(Shader) -> String],
    fits: usize,
    too_large: Option<usize>,
    shader: fn(usize) -> Shader,
) {
    for language in languages {
        assert_eq!(first_error(language(shader(fits))), None);
        assert!(too_large.is_none_or(|size| first_error(language(shader(size))).is_some()));
    }
}

/// Each row has its languages, the size that must compile, the size that must not, and the shader
/// of a size.
macro_rules! limits {
    ($($name:ident: [$($language:ident),*] $fits:expr, $too_large:expr, $shader:expr;)*) => {$(
        #[test]
        fn $name() {
            check(&[$($language),*], $fits, $too_large, $shader);
        }
    )*};
}

limits! {
    calls: [glsl, hlsl] DEEP, Some(LONG), |n| body(format!("r = {};", nested("sin(", "r", ")", n)));
    own_calls: [glsl, hlsl] DEEP, Some(LONG), |n| ("float f(float x) { return x * x; }".to_owned(), format!("r = {};", nested("f(", "r", ")", n)));
    constructors: [glsl, hlsl] DEEP, Some(LONG), |n| body(format!("r = {};", nested("float(", "r", ")", n)));
    casts: [hlsl] DEEP, Some(LONG), |n| body(format!("r = {};", nested("(int)", "r", "", n)));
    signs: [glsl, hlsl] DEEP, Some(LONG), |n| body(format!("r = {};", nested("- ", "r", "", n)));
    right_operands: [glsl, hlsl] DEEP, Some(LONG), |n| body(format!("r = {};", nested("r + (", "r", ")", n)));
    choices: [glsl, hlsl] 1000, Some(LONG), |n| body(format!("r = {};", nested("r > v.y ? r++ : ", "r", "", n)));
    assignments: [glsl, hlsl] DEEP, Some(LONG), |n| body(nested("r += ", "v.y;", "", n));
    swizzles: [glsl, hlsl] 4000, Some(LONG), |n| body(format!("r = v{}.x;", ".yzwx".repeat(n)));
    indices: [glsl, hlsl] DEEP, Some(LONG), |n| body(format!("int a[2] = {{ 0, 1 }}; r = {};", nested("a[", "int(r)", "]", n)));
    blocks: [glsl, hlsl] DEEP, Some(LONG), |n| body(nested("{", "r++;", "}", n));
    ifs: [glsl, hlsl] DEEP, Some(LONG), |n| body(nested("if (r++ > 0) ", "r++;", "", n));
    loops: [glsl, hlsl] DEEP, Some(LONG), |n| body(nested("while (r++ > 0) ", "r--;", "", n));
    switches: [glsl, hlsl] DEEP, Some(LONG), |n| body(nested("switch (int(r++)) { case 1: ", "r++;", "}", n));
    else_ifs: [glsl, hlsl] 1000, Some(LONG), |n| body(nested("if (r++ > v.y) r = v.z; else ", "r--;", "", n));
    macro_arguments: [glsl] DEEP, Some(LONG), |n| ("#define ID(x) x".to_owned(), nested("ID(", "r++;", ")", n));
    conditions: [glsl] DEEP, Some(LONG), |n| (format!("\n#if {}\n#endif", nested("(", "1", ")", n)), String::new());
    dimensions: [glsl, hlsl] DEEP, Some(LONG), |n| body(format!("float a{0}; a{1} = r; float b{0} = a; r = b{1};", "[1]".repeat(n), "[0]".repeat(DEEP)));
    lists: [hlsl] DEEP, Some(LONG), |n| body(format!("float a[1] = {}; r = a[0];", nested("{", "r", "}", n)));
    structs_in_place: [hlsl] DEEP, Some(LONG), |n| (nested("struct { ", "float m;", "} m;", n), String::new());
    structs_by_name: [glsl, hlsl] DEEP, Some(LONG), |n| (chain("struct S0 { float m; };", "struct S@ { S$ m; };", n), format!("S{n} a; S{n} b = a;"));
    namespaces: [hlsl] DEEP, Some(LONG), |n| (nested("namespace n { ", "static float m;", "}", n), String::new());
    instances: [hlsl] 1000, Some(LONG), |n| (
        "template<int N> float f(float x) { return f<N - 1>(x) * x; } template<> float f<0>(float x) { return x; }".to_owned(),
        format!("r = f<{n}>(r);"),
    );
    method_chains: [hlsl] 2000, Some(LONG), |n| (
        "struct S { float m; S f() { S next = { m * m }; return next; } };".to_owned(),
        format!("S s = {{ r }}; r = s{}.m;", ".f()".repeat(n)),
    );
    nested_instances: [hlsl] 1000, Some(LONG), |n| (
        "template<int N> struct S { enum { sum = N + S<N - 1>::sum }; }; template<> struct S<0> { enum { sum }; };".to_owned(),
        format!("r = S<{n}>::sum;"),
    );
    // An unoptimised build takes too long to reach the limit on instances.
    doubling_instances: [hlsl] 8, (!cfg!(debug_assertions)).then_some(40), |n| (
        "template<int N, int K> struct S { enum { sum = S<N - 1, 2 * K>::sum + S<N - 1, 2 * K + 1>::sum }; };
        template<int K> struct S<0, K> { enum { sum = 1 }; };".to_owned(),
        format!("r = S<{n}, 0>::sum;"),
    );
    sums: [glsl, hlsl] LONG, None, |n| body(format!("r = r{};", " + v.y".repeat(n)));
    sequences: [glsl, hlsl] LONG, None, |n| body(format!("r++{};", ", r *= v.y".repeat(n)));
    conjunctions: [glsl, hlsl] LONG, None, |n| body(format!("if (r > 0{}) r = 1;", " && r++ < v.y".repeat(n)));
    constants: [glsl] LONG, None, |n| (chain("const int c0 = 1;", "const int c@ = c$ + 1;", n), format!("r = c{n};"));
    specialised_constants: [glsl] LONG, None, |n| (chain("layout(constant_id = 0) const int c0 = 1;", "const int c@ = c$ + 1;", n), format!("r = c{n};"));
    call_chains: [glsl, hlsl] LONG, None, |n| (chain("float f0(float x) { return x; }", "float f@(float x) { return f$(x) * x; }", n), format!("r = f{n}(r);"));
    branching_call_chains: [glsl, hlsl] 2000, None, |n| (
        chain("float f0(float x) { return x; }", "float f@(float x) { if (x > 1) x = f$(x * x); return x; }", n),
        format!("r = f{n}(r);"),
    );
    early_returns: [glsl, hlsl] 2000, None, |n| (format!("float f(float x) {{ {} return x; }}", "if (x++ > 9) return x;".repeat(n)), "r = f(r);".to_owned());
    cases_by_variables: [glsl] LONG, None, |n| body(format!("{} switch (int(r)) {{ {} }} {}", chain("", "float v@ = 0;", n), chain("", "case @: v@ = r; break;", n), chain("", "r += v@;", n)));
    resource_lists: [hlsl] 1000, None, |n| (chain("", "Buffer<float> b@;", n), format!("Buffer<float> list[{n}]; {} r = list[int(r)][0] + list[0][0];", chain("", "list[$] = b@;", n)));
    resource_choices: [hlsl] 1000, None, |n| (chain("Buffer<float> b0;", "Buffer<float> b@;", n), format!("Buffer<float> b = b0; {} r = b[0];", chain("", "if (r == @) b = b@;", n)));
    macro_chains: [glsl] LONG, None, |n| (chain("#define M0 r++\n", "#define M@ M$\n", n), format!("M{n};"));
}

#[test]
fn too_much_inlining_is_named_as_the_limit() {
    let declarations = format!(
        "RWByteAddressBuffer buffers[2]; void f(RWByteAddressBuffer b) {{ {} }}",
        "b.Store(0, b.Load(4));".repeat(600)
    );
    let error = first_error(hlsl((declarations, "f(buffers[1]);".repeat(2000)))).unwrap();
    assert!(error.contains("more than 2097152 instructions"), "{error}");
}
