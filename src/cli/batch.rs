//! Runs tasks on all cores. Their reports come in the order of the tasks, and a failure stops no
//! other.

use std::{
    collections::{BTreeMap, HashSet},
    io::{self, IsTerminal, Write},
    mem::ManuallyDrop,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use shaderc_rs::command_line::Task;

use crate::{
    output::{FileId, Report},
    run,
};

/// Returns the exit status.
pub fn run(tasks: &[Task]) -> u8 {
    // The process ends after this, so nothing in it need be freed.
    let shared = &*ManuallyDrop::new(run::Shared::default());
    if let [only] = tasks {
        return run::task(only, shared).print();
    }
    let mut files = HashSet::new();
    let mut outputs = tasks
        .iter()
        .flat_map(|task| &task.outputs)
        .filter_map(|(_, to)| to.path(None));
    if let Some(path) =
        outputs.find(|path| FileId::of(path).is_some_and(|file| !files.insert(file)))
    {
        return Report::refusal(&format!("two shaders would both be written to `{path}`")).print();
    }
    let next = AtomicUsize::new(0);
    let printer = Mutex::new(Printer::new(tasks.len()));
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for (index, report) in
            indices.map_while(|index| Some((index, run::task(tasks.get(index)?, shared))))
        {
            printer
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take(index, report);
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..cores.min(tasks.len()) {
            scope.spawn(work);
        }
        work();
    });
    printer
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .status
}

/// Prints each report once all those before it are printed.
struct Printer {
    /// How many tasks there are, if there is a terminal to count them on.
    counted: Option<usize>,
    waiting: BTreeMap<usize, Report>,
    printed: usize,
    status: u8,
}

impl Printer {
    fn new(tasks: usize) -> Self {
        Self {
            counted: io::stderr().is_terminal().then_some(tasks),
            waiting: BTreeMap::new(),
            printed: 0,
            status: 0,
        }
    }

    fn take(&mut self, index: usize, report: Report) {
        self.waiting.insert(index, report);
        while let Some(report) = self.waiting.remove(&self.printed) {
            if !report.stdout.is_empty() || !report.stderr.is_empty() {
                self.show_progress("");
            }
            self.status = self.status.max(report.print());
            self.printed += 1;
        }
        let done = self.printed + self.waiting.len();
        match self.counted {
            Some(tasks) if done < tasks => self.show_progress(&format!("{done}/{tasks} shaders")),
            _ => self.show_progress(""),
        }
    }

    /// The crates for progress bars would make every process load the C library's mathematics.
    fn show_progress(&self, text: &str) {
        if self.counted.is_some() {
            let _ = io::stderr().write_all(format!("\r{text:32}\r").as_bytes());
        }
    }
}
