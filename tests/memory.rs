//! A compile gives back all that it takes. This is a process of its own, so that no other test
//! allocates.

use shaderc_rs::{Compiler, ShaderKind};

#[global_allocator]
static ALLOCATOR: &stats_alloc::StatsAlloc<std::alloc::System> = &stats_alloc::INSTRUMENTED_SYSTEM;

#[test]
fn nothing_outlives_a_compile() {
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
    assert_eq!(
        region.change().bytes_allocated,
        region.change().bytes_deallocated
    );
}
