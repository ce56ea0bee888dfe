//! The Rust API, as a program written for the `shaderc` crate uses it.

use std::cell::RefCell;

use shaderc_rs::{
    Build, CompilationArtifact, CompileOptions, Compiler, Error, IncludeType, OptimizationLevel,
    ResolvedInclude, ShaderKind, SourceLanguage, options::HlslDialect,
};

const VERTEX: &str = "#version 450\nvoid main() { gl_Position = vec4(1); }\n";

fn compile(
    source: &str,
    kind: ShaderKind,
    options: Option<&CompileOptions>,
) -> Result<CompilationArtifact, Error> {
    Compiler::new()?.compile_into_spirv(source, kind, "a.glsl", "main", options)
}

#[test]
fn one_compiler_serves_many_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Compiler, CompilationArtifact, Build, Error)>();
    let compiler = Compiler::new().unwrap();
    let words = || {
        compiler
            .compile_into_spirv(VERTEX, ShaderKind::Vertex, "a", "main", None)
            .unwrap()
            .as_binary()
            .to_vec()
    };
    std::thread::scope(|scope| {
        for thread in [(); 4].map(|()| scope.spawn(words)) {
            assert_eq!(thread.join().unwrap(), words());
        }
    });
}

#[test]
fn each_failure_has_its_variant() {
    let broken = compile(
        "#version 450\nvoid main() { a;\nb; }",
        ShaderKind::Vertex,
        None,
    );
    assert!(
        matches!(broken, Err(Error::CompilationError(2, text)) if text.starts_with("a.glsl:2: error: "))
    );
    assert!(matches!(
        compile(VERTEX, ShaderKind::InferFromSource, None),
        Err(Error::InvalidStage(_))
    ));
    assert!(matches!(
        Compiler::new().unwrap().assemble("OpNonsense", None),
        Err(Error::InvalidAssembly(_))
    ));
}

#[test]
fn warnings_are_counted_suppressed_or_fatal() {
    let source = VERTEX.replace("void", "#extension GL_XYZ_none : enable\nvoid");
    let artifact = compile(&source, ShaderKind::Vertex, None).unwrap();
    assert!(
        artifact.get_num_warnings() == 1
            && artifact
                .get_warning_messages()
                .starts_with("a.glsl:2: warning: ")
    );
    let mut options = CompileOptions::new().unwrap();
    options.set_warnings_as_errors();
    assert!(matches!(
        compile(&source, ShaderKind::Vertex, Some(&options)),
        Err(Error::CompilationError(1, _))
    ));
    options.set_suppress_warnings();
    assert_eq!(
        compile(&source, ShaderKind::Vertex, Some(&options))
            .unwrap()
            .get_num_warnings(),
        0
    );
}

#[test]
fn the_include_callback_is_asked_as_the_crate_asks() {
    let requests = RefCell::new(Vec::new());
    let mut options = CompileOptions::new().unwrap();
    options.set_include_callback(|name, kind, from, depth| {
        requests
            .borrow_mut()
            .push(format!("{name} {kind:?} {from} {depth}"));
        let content = match (name, kind) {
            ("outer", _) => "#include \"inner\"",
            (_, IncludeType::Standard) => "",
            _ => return Err("not here".to_owned()),
        };
        Ok(ResolvedInclude {
            resolved_name: format!("/{name}"),
            content: content.to_owned(),
        })
    });
    let artifact = compile(
        &format!("{VERTEX}#include \"outer\""),
        ShaderKind::Vertex,
        Some(&options.clone()),
    )
    .unwrap();
    assert_eq!(
        artifact.included_files(),
        ["/outer".into(), "/inner".into()]
    );
    assert_eq!(
        *requests.borrow(),
        [
            "outer Relative a.glsl 1",
            "inner Relative /outer 2",
            "inner Standard /outer 2"
        ]
    );
}

#[test]
fn hlsl_has_either_dialects_names() {
    let mut options = CompileOptions::new().unwrap();
    options.set_source_language(SourceLanguage::HLSL);
    let assembly = |options: &CompileOptions| {
        let source = "float4 shade() : SV_Target { return 1; }";
        let compiler = Compiler::new().unwrap();
        compiler
            .compile_into_spirv_assembly(source, ShaderKind::Fragment, "a", "shade", Some(options))
            .unwrap()
            .as_text()
    };
    assert!(assembly(&options).contains("\"@entryPointOutput\""));
    options.options_mut().hlsl.dialect = HlslDialect::Dxc;
    assert!(assembly(&options).contains("\"out.var.SV_Target\""));
    options.options_mut().hlsl.dialect = HlslDialect::Glslang;
    options.set_optimization_level(OptimizationLevel::Performance);
    assert!(!assembly(&options).contains("OpName"));
}

#[test]
fn a_zero_byte_ends_a_string() {
    let source = "#version 450\n#extension GL_EXT_debug_printf : require
        void main() { debugPrintfEXT(\"seen\0 and not seen\"); }";
    let assembly = Compiler::default().compile_into_spirv_assembly(
        source,
        ShaderKind::Vertex,
        "a",
        "main",
        None,
    );
    assert!(assembly.unwrap().as_text().contains("OpString \"seen\"\n"));
}

#[test]
fn a_panic_is_an_internal_error_and_does_not_unwind() {
    let mut options = CompileOptions::new().unwrap();
    options.set_include_callback(|_, _, _, _| panic!("no disk"));
    let source = "#version 450\n#include \"a.h\"\nvoid main() {}\n";
    let compiler = Compiler::new().unwrap();
    let outcome =
        compiler.compile_into_spirv(source, ShaderKind::Vertex, "a.vert", "main", Some(&options));
    let Err(Error::InternalError(text)) = outcome else {
        panic!("expected an internal error");
    };
    assert!(text.contains("internal compiler error: no disk"), "{text}");
}
