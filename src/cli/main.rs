//! Three command lines, each a translation of its flags into [`task::Task`]s for the library.

mod arguments;
mod batch;
mod commands;
mod dxc;
mod flags;
mod glslang;
mod glslc;
mod help;
mod invocation;
mod manifest;
mod output;
mod task;
mod tool;

use std::{path::Path, process::ExitCode};

use invocation::Plan;
use tool::Tool;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let program = arguments.next().unwrap_or_default();
    let linked_as = Path::new(&program)
        .file_stem()
        .and_then(|stem| Tool::named(stem.to_str()?));
    let plan = arguments::decode(arguments).and_then(|arguments| match linked_as {
        Some(tool) => tool.plan(arguments),
        None if commands::starts_with_command(&arguments) => commands::plan(arguments),
        None => Tool::plan_line(arguments),
    });
    let report = match plan {
        // The process ends here, and freeing thousands of tasks would only delay that.
        Ok(Plan::Run(tasks)) => return batch::run(tasks.leak()).into(),
        Ok(Plan::Reply(text)) => output::Report::reply(text),
        Err(message) => output::Report::refusal(&message),
    };
    report.print().into()
}
