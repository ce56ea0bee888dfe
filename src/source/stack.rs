//! More stack for the rare input that needs it. A compile must fit that of an ordinary thread.

use std::{panic::resume_unwind, thread};

/// Only the pages that are touched cost memory.
const LARGE_STACK: usize = 128 << 20;

/// Runs `work` on a thread with a large stack, and waits for it. None if no thread can be started.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(LARGE_STACK);
        let joined = thread.spawn_scoped(scope, work).ok()?.join();
        Some(joined.unwrap_or_else(|panic| resume_unwind(panic)))
    })
}
