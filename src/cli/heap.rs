//! Prepares glibc's heap for a compile. Faulting in small pages one by one would take a quarter of
//! the time of a large shader.

const HUGE_PAGE: usize = 2 << 20;

/// Far more than an engine's shader needs. It is only addresses until it is touched.
const RESERVED: usize = 15 * HUGE_PAGE;

/// Asks for huge pages, and keeps freed memory for the next stage. The kernel is free to refuse.
pub fn reserve() {
    let beyond_reserved = (RESERVED + HUGE_PAGE) as libc::c_int;
    // SAFETY: these change only where later blocks come from.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, beyond_reserved);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * beyond_reserved);
    }
    let mut block = Vec::<u8>::with_capacity(RESERVED);
    let unaligned = block.as_ptr().align_offset(HUGE_PAGE);
    let aligned = &mut block.spare_capacity_mut()[unaligned..];
    // SAFETY: the range is ours, and this advice does not change what it holds.
    unsafe {
        libc::madvise(
            aligned.as_mut_ptr().cast(),
            aligned.len(),
            libc::MADV_HUGEPAGE,
        )
    };
    // The allocator gets back the aligned part alone, so the next block starts a huge page.
    block.shrink_to(unaligned.max(1));
    std::mem::forget(block);
}
