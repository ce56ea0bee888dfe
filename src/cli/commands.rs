//! The commands of our own, which stand in for no compiler.

use std::io::{self, IsTerminal};

use clap::{ArgMatches, Command, arg, value_parser};
use clap_complete::Shell;
use shaderc_rs::{
    Disassembly,
    command_line::{
        Destination, Input, Plan, Product, Task, Tool, minor_version, read, spirv_version,
    },
    native_path,
    options::Target,
};

use crate::{help, manifest, output};

/// Known without building the commands, which a compile has no time for.
pub fn starts_with_command(arguments: &[String]) -> bool {
    arguments.first().is_some_and(|first| {
        matches!(
            first.as_str(),
            "build" | "dis" | "as" | "completions" | "man"
        ) || cfg!(feature = "lsp") && first == "lsp"
    })
}

pub fn all() -> Vec<Command> {
    vec![
        Command::new("build")
            .about("Compile a folder of shaders, or a manifest of command lines, on all cores")
            .after_help(include_str!("help/build.txt"))
            .arg(arg!(<PATH> "The folder or the manifest"))
            .arg(arg!(-o --out <FOLDER> "Where modules go, if not beside the shaders"))
            .arg(arg!([FLAGS]... "Flags for every shader; for a folder, glslc's").last(true)),
        Command::new("dis")
            .about("Print a SPIR-V module as assembly")
            .arg(arg!([MODULE] "The module").default_value("-"))
            .arg(arg!(-o --output <FILE> "Where the text goes").default_value("-"))
            .arg(arg!(--"raw-id" "Show ids as numbers, not by name"))
            .arg(arg!(--"no-header" "Leave out the comment that opens the text"))
            .arg(arg!(--"no-color" "Use no colour, even on a terminal"))
            .arg(arg!(-H --listing "Print the listing of glslang's -H"))
            .arg(arg!(--reflect "Print the module's interface as JSON")),
        Command::new("as")
            .about("Assemble SPIR-V")
            .arg(arg!([FILE] "The assembly").default_value("-"))
            .arg(arg!(-o --output <FILE> "Where the module goes").default_value("out.spv"))
            .arg(
                arg!(--"target-env" <ENV>)
                    .help("Such as spv1.4 or vulkan1.3, if not the version in the text")
                    .value_parser(environment),
            ),
        #[cfg(feature = "lsp")]
        Command::new("lsp")
            .about("Serve an editor, by the Language Server Protocol on standard input and output")
            .arg(arg!(--stdio "The default, which some editors pass")),
        Command::new("completions")
            .about("Print a shell's completion script")
            .arg(arg!(<SHELL> "The shell").value_parser(value_parser!(Shell))),
        Command::new("man").about("Print the man page"),
    ]
}

fn environment(text: &str) -> Result<Target, &'static str> {
    let universal = spirv_version(text, "spv").map(|spirv| Target {
        spirv,
        ..Target::default()
    });
    universal
        .or(minor_version(text, "vulkan", 4).map(Target::vulkan))
        .ok_or("no such environment")
}

pub fn plan(arguments: Vec<String>) -> Result<Plan, String> {
    let command = Command::new("shaderc-rs").subcommands(all());
    let matches = command.get_matches_from(["shaderc-rs".to_owned()].into_iter().chain(arguments));
    match matches.subcommand() {
        Some(("build", given)) => build(given).map(Plan::Run),
        Some(("dis", given)) => disassemble(given),
        Some(("as", given)) => Ok(Plan::Run(vec![assemble(given)])),
        #[cfg(feature = "lsp")]
        Some(("lsp", _)) => crate::lsp::run().map(|()| Plan::Reply(String::new())),
        Some(("completions", given)) => Ok(Plan::Reply(help::completions(
            given.get_one("SHELL").copied().unwrap_or(Shell::Bash),
        ))),
        _ => Ok(Plan::Reply(help::man_page())),
    }
}

/// An argument that is required or has a default.
fn text<'a>(given: &'a ArgMatches, name: &str) -> &'a str {
    given.get_one::<String>(name).map_or("", String::as_str)
}

fn build(given: &ArgMatches) -> Result<Vec<Task>, String> {
    let (path, out) = (text(given, "PATH"), given.get_one::<String>("out"));
    let flags: Vec<String> = given
        .get_many("FLAGS")
        .unwrap_or_default()
        .cloned()
        .collect();
    let tasks = match out {
        _ if native_path(path).is_dir() => manifest::folder(
            &native_path(path),
            &native_path(out.map_or(path, String::as_str)),
            &flags,
        )?,
        Some(_) => {
            return Err(
                "`--out` is for a folder; a manifest's lines name their own outputs".to_owned(),
            );
        }
        None => manifest::manifest(path, &flags)?,
    };
    manifest::create_output_folders(&tasks).map(|()| tasks)
}

fn disassemble(given: &ArgMatches) -> Result<Plan, String> {
    let (path, to) = (text(given, "MODULE"), text(given, "output"));
    let form = match given.get_flag("listing") {
        true => Disassembly::Listing,
        false => Disassembly::Assembly {
            raw_ids: given.get_flag("raw-id"),
            header: !given.get_flag("no-header"),
            colour: to == "-" && !given.get_flag("no-color") && io::stdout().is_terminal(),
        },
    };
    let text = shaderc_rs::words_from_bytes(&read(path)?).and_then(|words| {
        match given.get_flag("reflect") {
            true => shaderc_rs::reflect(&words).map(|reflection| reflection.to_json()),
            false => shaderc_rs::disassemble(&words, form),
        }
    });
    let text = text.map_err(|error| format!("{path}: {error}"))?;
    let mut report = output::Report::default();
    report.write(
        Destination::named(to.to_owned()).path(None),
        text.as_bytes(),
        &[&path.into()],
    )?;
    Ok(Plan::Reply(if to == "-" { text } else { String::new() }))
}

fn assemble(given: &ArgMatches) -> Task {
    let mut task = Task {
        tool: Tool::Glslc,
        ..Task::default()
    };
    task.options.target = given.get_one("target-env").copied();
    task.log.style = (!io::stderr().is_terminal()).then_some(shaderc_rs::Style::Dxc);
    task.inputs.push(Input {
        path: text(given, "FILE").to_owned(),
        ..Input::default()
    });
    task.outputs.push((
        Product::Binary,
        Destination::named(text(given, "output").to_owned()),
    ));
    task
}
