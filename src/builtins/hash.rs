//! Where a name lies in a [`Table`](super::Table). The build script shares this file.

/// The slots to try, in order, in a table of `slots` slots, which is a power of two.
pub fn probes(name: &str, slots: usize) -> impl Iterator<Item = usize> + use<> {
    // FNV-1a, which gives the same on the building machine and the target.
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    let first = (hash >> 8) as usize;
    (0..slots).map(move |step| (first + step) & (slots - 1))
}
