//! One build: reads its inputs, calls the library, and writes what was asked for.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use shaderc_rs::{
    Build, Compiler, Diagnostic, Failure, FileCache, Goal, Severity, Source, StageChoice, Style,
    command_line::{
        Depfile, Destination, Input, Product, Task, Tool, make_rule, make_words, read_text,
    },
    native_bytes, native_path, path_name,
};

use crate::output::{self, Report};

/// What the tasks of one run of the program share.
#[derive(Default)]
pub struct Shared {
    compiler: Compiler,
    files: FileCache,
}

pub fn task(task: &Task, shared: &Shared) -> Report {
    let mut report = Report::default();
    if let Err(message) = attempt(task, shared, &mut report) {
        report.refuse(&message);
    }
    report
}

fn attempt(task: &Task, shared: &Shared, report: &mut Report) -> Result<(), String> {
    let sources = task
        .inputs
        .iter()
        .map(|input| read(task, input))
        .collect::<Result<Vec<_>, _>>()?;

    let (compiler, style, mut options) = (&shared.compiler, style(task), task.options.clone());
    options.warnings.advise = matches!(style, Style::Human { .. } | Style::Json);
    let build = match task.goal {
        Some(goal) => {
            let mut includer = task.includer().sharing(shared.files.clone());
            compiler.build(&sources, goal, &options, &mut includer)
        }
        None => compiler.build_assembly(&sources[0].name, &sources[0].text, &options),
    };
    log(task, &build, &sources, style, report)?;
    report.status = match (build.failure, task.tool) {
        (None, _) => return write(task, &build, &sources, report),
        (Some(Failure::Link), Tool::Glslang) => 3,
        (Some(_), Tool::Glslang) => 2,
        (Some(_), Tool::Glslc) => 1,
        (Some(_), Tool::Dxc) => 5,
    };
    Ok(())
}

fn read(task: &Task, input: &Input) -> Result<Source, String> {
    let name = match input.path.as_str() {
        "-" if task.tool == Tool::Glslang => "stdin".to_owned(),
        "-" => "<stdin>".to_owned(),
        path if task.log.absolute_paths => {
            std::path::absolute(native_path(path)).map_or(path.to_owned(), path_name)
        }
        path => path.to_owned(),
    };
    let mut source = Source::new(
        name,
        read_text(&input.path)?,
        input.stage.unwrap_or(StageChoice::Pragma(None)),
    );
    source.language = input.language;
    Ok(source)
}

/// glslang logs to standard output when it only checks.
fn logs_to_stdout(task: &Task) -> bool {
    task.goal == Some(Goal::Check) && task.outputs.is_empty()
}

fn style(task: &Task) -> Style {
    let on_terminal = || {
        if logs_to_stdout(task) {
            io::stdout().is_terminal()
        } else {
            io::stderr().is_terminal()
        }
    };
    match task.log.style {
        None if task.log.file.is_none() && on_terminal() => Style::Human {
            colour: std::env::var_os("NO_COLOR").is_none(),
        },
        None | Some(Style::Glslang { .. }) => task.tool_style(),
        Some(style) => style,
    }
}

fn log(
    task: &Task,
    build: &Build,
    sources: &[Source],
    style: Style,
    report: &mut Report,
) -> Result<(), String> {
    let log = &task.log;
    let logged = |diagnostic: &Diagnostic| diagnostic.severity > Severity::Advice;
    let links_silently = task.goal >= Some(Goal::Link) && !task.options.dump_tree;
    let echoes = !log.quiet && (links_silently || build.diagnostics.iter().any(logged));
    let mut text = String::new();
    if echoes && matches!(style, Style::Glslang { .. }) {
        text.extend(sources.iter().flat_map(|source| [&*source.name, "\n"]));
    }
    if log.lists_includes {
        text.extend(
            build
                .included_files
                .iter()
                .flat_map(|file| ["; Opening file [", file, "]\n"]),
        );
    }
    text += &shaderc_rs::render(log.shown(&build.diagnostics), style);
    match &log.file {
        _ if log.silent => {}
        Some(path) => output::write_file(path, &native_bytes(&text))?,
        None if logs_to_stdout(task) => report.stdout.extend(&*native_bytes(&text)),
        None => report.stderr += &text,
    }
    Ok(())
}

fn write(
    task: &Task,
    build: &Build,
    sources: &[Source],
    report: &mut Report,
) -> Result<(), String> {
    let inputs: Vec<&Arc<str>> = sources
        .iter()
        .map(|source| &source.name)
        .chain(&build.included_files)
        .collect();
    let mut written = Vec::new();
    for (product, to) in &task.outputs {
        if *product == Product::Text {
            let text = if task.goal == Some(Goal::Preprocess) {
                &build.preprocessed
            } else {
                &build.tree
            };
            report.write(to.path(None), &native_bytes(text), &inputs)?;
            continue;
        }
        if let (Destination::File(path), [_, _, ..]) = (to, &build.modules[..]) {
            return Err(format!(
                "the inputs make a module for each of their stages, and `{path}` can hold one"
            ));
        }
        for module in &build.modules {
            report.write(to.path(module.stage), &product.of(module)?, &inputs)?;
            written.extend(task.depfile.as_ref().and_then(|_| to.path(module.stage)));
        }
    }
    let Some(Depfile { to, target }) = &task.depfile else {
        return Ok(());
    };
    let written = make_words(written.iter().map(String::as_str));
    let rule = make_rule(target.as_ref().unwrap_or(&written), &inputs);
    report.write(to.path(None), &native_bytes(&rule), &inputs)
}
