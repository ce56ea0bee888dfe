//! What lasts from one compile to the next. It changes how long a compile takes, and nothing else.

use std::{
    fmt,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{
    preprocess::Segments,
    prune::Verdicts,
    source::{Names, limits},
};

/// Compiles shaders, on any number of threads at once.
///
/// Keep one for many compiles: they then share the work on their headers. Each gives the same bytes
/// and messages as it would alone, also after a header has changed. Clones share with each other.
#[derive(Clone, Default)]
pub struct Compiler(Arc<Shared>);

#[derive(Default)]
pub(super) struct Shared {
    has_compiled: AtomicBool,
    pub verdicts: Verdicts,
    /// One for each compile that has run at the same time as others.
    idle: Mutex<Vec<Headers>>,
}

/// What one thread has preprocessed.
#[derive(Default)]
pub(super) struct Headers {
    pub names: Names,
    pub segments: Segments,
}

impl Compiler {
    /// None for the first compile, so that a compiler which makes only one keeps nothing.
    pub(super) fn shared(&self) -> Option<&Shared> {
        let has_compiled = self.0.has_compiled.swap(true, Ordering::Relaxed);
        has_compiled.then_some(&self.0)
    }

    /// An analysis is seldom the last.
    pub(super) fn always_shared(&self) -> &Shared {
        &self.0
    }
}

impl Shared {
    pub fn take_headers(&self) -> Headers {
        self.idle().pop().unwrap_or_default()
    }

    pub fn give_back(&self, headers: Headers) {
        if headers.names.count() <= limits::SHARED_NAMES
            && headers.segments.bytes <= limits::SHARED_BYTES
        {
            self.idle().push(headers);
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Headers>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}
