//! A compile gives back all that it takes. This runs without the test harness, whose own thread
//! allocates.

use shaderc_rs::{Compiler, ShaderKind};

#[global_allocator]
static ALLOCATOR: &stats_alloc::StatsAlloc<std::alloc::System> = &stats_alloc::INSTRUMENTED_SYSTEM;

fn main() {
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
