//! The Rust API, as a program written for the `shaderc` crate uses it.

use std::cell::RefCell;

use shaderc_rs::{
    Build, CompilationArtifact, CompileOptions, Compiler, EnvVersion, Error, GlslProfile,
    IncludeType, Limit, OptimizationLevel, ResolvedInclude, ResourceKind, ShaderKind,
    SourceLanguage, SpirvVersion, TargetEnv, options::HlslDialect,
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

/// The module of a fragment shader, as assembly.
fn assembly(source: &str, configure: impl FnOnce(&mut CompileOptions)) -> String {
    let mut options = CompileOptions::new().unwrap();
    configure(&mut options);
    let (compiler, kind) = (Compiler::new().unwrap(), ShaderKind::Fragment);
    let made = compiler.compile_into_spirv_assembly(source, kind, "a", "main", Some(&options));
    made.unwrap().as_text()
}

#[test]
fn options_choose_the_target_the_version_and_the_limits() {
    let source =
        "layout(location = 0) out int o;\nvoid main() { o = gl_MaxDrawBuffers + N + __VERSION__; }";
    let text = assembly(source, |options| {
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_target_spirv(SpirvVersion::V1_4);
        options.set_forced_version_profile(440, GlslProfile::Core);
        options.set_limit(Limit::MaxDrawBuffers, 1);
        options.set_limit(Limit::MaxDrawBuffers, 7);
        options.add_macro_definition("N", None);
        options.add_macro_definition("N", Some("1000"));
        options.set_generate_debug_info();
    });
    for due in ["; Version: 1.4", "OpConstant %int 1447", "OpLine"] {
        assert!(text.contains(due), "{due}: {text}");
    }
}

#[test]
fn options_shift_and_place_registers_by_stage() {
    let source = "Texture2D a : register(t1), b : register(t2);\nSamplerState s : register(s1);\n\
                  float4 main() : SV_Target { return a.Sample(s, 0) + b.Sample(s, 0); }";
    let text = assembly(source, |options| {
        options.set_source_language(SourceLanguage::HLSL);
        options.set_auto_bind_uniforms(true);
        options.set_binding_base(ResourceKind::Texture, 10);
        options.set_binding_base_for_stage(ShaderKind::Fragment, ResourceKind::Sampler, 20);
        options.set_binding_base_for_stage(ShaderKind::Vertex, ResourceKind::Sampler, 30);
        options.set_hlsl_register_set_and_binding("t2", "3", "4");
        options.set_hlsl_register_set_and_binding_for_stage(ShaderKind::Vertex, "t1", "5", "6");
    });
    for due in ["%a Binding 11", "%s Binding 21", "%b DescriptorSet 3"] {
        assert!(text.contains(due), "{due}: {text}");
    }
}

#[test]
fn an_artifact_is_text_or_a_module() {
    let compiler = Compiler::new().unwrap();
    let text = compiler.preprocess("#define A 7\nA\n", "a", "main", None);
    assert_eq!(text.unwrap().as_text().trim(), "7");

    let module = compile(VERTEX, ShaderKind::Vertex, None).unwrap();
    assert_eq!(module.len(), 4 * module.as_binary().len());
    assert_eq!(module.as_binary_u8()[..4], 0x0723_0203_u32.to_ne_bytes());
    assert!(!module.is_empty() && module.diagnostics().is_empty());
    assert_eq!(module.reflect().unwrap().entry_points[0].name, "main");
}

#[test]
fn versions_are_parsed_as_the_crate_parses_them() {
    let parse = |text| shaderc_rs::parse_version_profile(text).ok();
    assert_eq!(parse("310es"), Some((310, GlslProfile::Es)));
    assert_eq!(parse("450core"), Some((450, GlslProfile::Core)));
    assert_eq!(parse("140"), Some((140, GlslProfile::None)));
    assert_eq!(["455", "450x", ""].map(parse), [None; 3]);
    assert_eq!(shaderc_rs::get_spirv_version().0, 0x1_0600);
}
