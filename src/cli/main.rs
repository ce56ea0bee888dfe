//! The program: it plans a command line, runs the tasks, and writes their results.

mod arguments;
mod batch;
mod commands;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod help;
#[cfg(feature = "lsp")]
mod lsp;
mod manifest;
mod output;
mod run;

use std::{path::Path, process::ExitCode};

use shaderc_rs::command_line::{Plan, Tool};

// Each shared library takes a tenth as long to load as an everyday shader takes to compile, so the
// unwinder comes from GCC's archive, as with its `-static-libgcc`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static")]
unsafe extern "C" {}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::reserve();
    let mut arguments = std::env::args_os();
    let program = arguments.next().unwrap_or_default();
    let linked_as = Path::new(&program)
        .file_stem()
        .and_then(|stem| Tool::named(stem.to_str()?));
    let arguments: Vec<_> = arguments.map(shaderc_rs::path_name).collect();
    let plan = match linked_as {
        Some(tool) => arguments::plan(tool, arguments),
        None if commands::starts_with_command(&arguments) => commands::plan(arguments),
        None => arguments::plan_line(arguments),
    };
    let report = match plan {
        // The process ends here, and freeing thousands of tasks would only delay that.
        Ok(Plan::Run(tasks)) => return batch::run(tasks.leak()).into(),
        Ok(Plan::Reply(text)) => output::Report::reply(text),
        Ok(Plan::Help(tool)) => output::Report::reply(help::text(tool)),
        Err(message) => output::Report::refusal(&message),
    };
    report.print().into()
}
