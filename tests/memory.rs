//! What compiles take from the allocator. This runs without the test harness, whose own thread
//! allocates.

use shaderc_rs::{CompileOptions, Compiler, ResolvedInclude, ShaderKind};

#[global_allocator]
static ALLOCATOR: &stats_alloc::StatsAlloc<std::alloc::System> = &stats_alloc::INSTRUMENTED_SYSTEM;

fn main() {
    a_compile_gives_back_all_that_it_takes();
    a_header_is_checked_once();
}

fn a_header_is_checked_once() {
    let function = |index| format!("float f{index}(float x) {{ return g(x) * {index}.0; }}\n");
    let functions: String = (0..2000).map(function).collect();
    let header = format!("float g(float x) {{ return x; }}\n{functions}");
    let (compiler, mut options) = (Compiler::default(), CompileOptions::new().unwrap());
    options.set_include_callback(|name, _, _, _| {
        Ok(ResolvedInclude {
            resolved_name: name.to_owned(),
            content: header.clone(),
        })
    });
    let allocations = [0, 1, 2].map(|index| {
        let source = format!("#version 450\n#include \"h\"\nvoid main() {{ f{index}(1.0); }}");
        let region = stats_alloc::Region::new(ALLOCATOR);
        let kind = ShaderKind::Vertex;
        (compiler.compile_into_spirv(&source, kind, "a", "main", Some(&options))).unwrap();
        region.change().allocations
    });
    assert!(allocations[2] * 4 < allocations[0], "{allocations:?}");
}

fn a_compile_gives_back_all_that_it_takes() {
    let compile = |index: usize| {
        let body = if index.is_multiple_of(2) {
            ""
        } else {
            "absent;"
        };
        let source =
            format!("#version 450\nvoid main() {{ float name{index} = sin({index}.0); {body} }}");
        Compiler::default()
            .compile_into_spirv(&source, ShaderKind::Vertex, "a", "main", None)
            .is_ok()
    };
    let region = stats_alloc::Region::new(ALLOCATOR);
    assert_eq!((0..200).filter(|&index| compile(index)).count(), 100);
    let change = region.change();
    assert_eq!(change.bytes_allocated, change.bytes_deallocated);
}
