//! Runs tasks on all cores. Their reports come in the order of the tasks, and a failure stops no other.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use indicatif::{ProgressBar, ProgressFinish};

use crate::{output::Report, task::Task};

/// Returns the exit status.
pub fn run(tasks: &[Task]) -> u8 {
    if let [only] = tasks {
        return only.run().print();
    }
    let mut paths = HashSet::new();
    let mut outputs = tasks
        .iter()
        .flat_map(|task| &task.outputs)
        .filter_map(|(_, to)| to.path(None));
    if let Some(path) = outputs.find(|path| path != "/dev/null" && !paths.insert(path.clone())) {
        return Report::refusal(&format!("two shaders would both be written to `{path}`")).print();
    }
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for sender in vec![sender; cores.min(tasks.len())] {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut reports = indices.map_while(|index| Some((index, tasks.get(index)?.run())));
            scope.spawn(move || reports.try_for_each(|report| sender.send(report)));
        }
        // The bar draws itself only on a terminal.
        let progress = ProgressBar::new(tasks.len() as u64).with_finish(ProgressFinish::AndClear);
        let (mut waiting, mut printed, mut status) = (BTreeMap::<_, Report>::new(), 0, 0);
        for (index, report) in receiver {
            waiting.insert(index, report);
            progress.inc(1);
            while let Some(report) = waiting.remove(&printed) {
                let has_text = !report.stdout.is_empty() || !report.stderr.is_empty();
                status = status.max(if has_text {
                    progress.suspend(|| report.print())
                } else {
                    report.status
                });
                printed += 1;
            }
        }
        status
    })
}
