//! The modules that `build.rs` made, inside the program.

pub const VERTEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/triangle.vert.spv"));
pub const FRAGMENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/triangle.frag.spv"));

#[test]
fn both_are_spirv() {
    assert!(
        [VERTEX, FRAGMENT]
            .iter()
            .all(|module| module.starts_with(&0x0723_0203_u32.to_le_bytes()))
    );
}
