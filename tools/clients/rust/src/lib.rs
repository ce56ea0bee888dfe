//! Published crates, unmodified, on our compiler. `tools/clients/run` runs these.

#![cfg(test)]

use hassle_rs::{Dxc, DxcIncludeHandler};
use shaderc::{Compiler, ShaderKind};

/// Only our crate has `disassemble`, so this also shows that the patch is in use.
fn listing(bytes: &[u8]) -> String {
    let words = shaderc::words_from_bytes(bytes).unwrap();
    shaderc::disassemble(&words, Default::default()).unwrap()
}

#[test]
fn the_shaderc_crate_is_patched() {
    let source = "#version 450\nvoid main() { gl_Position = vec4(42); }";
    let compiler = Compiler::new().unwrap();
    let module = compiler.compile_into_spirv(source, ShaderKind::Vertex, "a", "main", None);
    assert!(listing(module.unwrap().as_binary_u8()).contains("OpConstant %float 42"));
}

mod generated {
    vulkano_shaders::shader! {
        ty: "compute",
        src: "#version 460
              layout(binding = 0) buffer Data { float first; vec4 second; };
              void main() { second = vec4(first); }",
    }
}

#[test]
fn vulkano_shaders_lays_out_a_block_by_our_module() {
    assert_eq!(std::mem::offset_of!(generated::Data, second), 16);
}

struct Headers;

impl DxcIncludeHandler for Headers {
    fn load_source(&mut self, name: String) -> Option<String> {
        (name == "./value.h").then(|| "#define VALUE 42".to_owned())
    }
}

#[test]
fn hassle_compiles_with_an_include_handler() {
    let dxc = Dxc::new(std::env::var_os("DXCOMPILER").map(Into::into)).unwrap();
    let (compiler, library) = (
        dxc.create_compiler().unwrap(),
        dxc.create_library().unwrap(),
    );
    let compile = |header: &str| {
        let text = format!("#include \"{header}\"\nfloat4 go() : SV_Target {{ return VALUE; }}");
        let source = library.create_blob_with_encoding_from_str(&text).unwrap();
        let handler = Some(&mut Headers as &mut dyn DxcIncludeHandler);
        compiler.compile(&source, "a.hlsl", "go", "ps_6_0", &["-spirv"], handler, &[])
    };
    let module = compile("value.h").ok().unwrap().get_result().unwrap();
    assert!(listing(&module.to_vec()).contains("OpConstant %float 42"));

    let (failure, _) = compile("absent.h").err().unwrap();
    let messages = failure.get_error_buffer().unwrap();
    let messages = library.get_blob_as_string(&messages.into()).unwrap();
    assert!(messages.starts_with("a.hlsl:1:"), "{messages}");
}
