//! Where a name lies in a [`Table`](super::Table). The build script shares this file.

/// The slots to try, in order, in a table of `slots` slots, which is a power of two.
pub fn probes(name: &str, slots: usize) -> impl Iterator<Item = usize> + use<> {
    // The two ends and the length tell nearly all names apart, and hash alike on every machine.
    let ends = match name.as_bytes() {
        bytes if let Some((&head, &tail)) = bytes.first_chunk().zip(bytes.last_chunk()) => {
            u64::from_le_bytes(head).rotate_left(29) ^ u64::from_le_bytes(tail)
        }
        bytes if let Some((&head, &tail)) = bytes.first_chunk().zip(bytes.last_chunk()) => {
            u64::from(u32::from_le_bytes(head)) << 32 | u64::from(u32::from_le_bytes(tail))
        }
        bytes => bytes
            .iter()
            .fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let first = ((ends ^ name.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
    (0..slots).map(move |step| (first + step) & (slots - 1))
}
