//! What the program says of itself. Help, completions and the man page all come from the flag
//! tables.

use std::collections::HashSet;

use clap::{Arg, ArgAction, Command, ValueHint};
use clap_complete::Shell;
use roff::{Roff, bold, roman};

use shaderc_rs::command_line::Tool;

use crate::commands;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn introduction(tool: Tool) -> &'static str {
    match tool {
        Tool::Glslang => include_str!("help/glslang.txt"),
        Tool::Glslc => include_str!("help/glslc.txt"),
        Tool::Dxc => include_str!("help/dxc.txt"),
    }
}

pub fn text(tool: Tool) -> String {
    const COLUMN: usize = 28;
    let entry = |name: &str, help: &str| match name.len() < COLUMN {
        true => format!("  {name:COLUMN$}{help}\n"),
        false => format!("  {name}\n  {:COLUMN$}{help}\n", ""),
    };
    let mut text = introduction(tool).to_owned();
    if tool == Tool::Glslang {
        text += "\nCommands:\n";
        let about = |command: &Command| {
            command
                .get_about()
                .map(ToString::to_string)
                .unwrap_or_default()
        };
        text.extend(
            commands::all()
                .iter()
                .map(|command| entry(command.get_name(), &about(command))),
        );
    }
    for group in tool.flags() {
        text += &format!("\n{}:\n", group.title);
        text.extend(
            group
                .flags
                .iter()
                .map(|flag| entry(flag.spelling, flag.help)),
        );
    }
    text
}

/// A tool's flags as far as clap can state them. A long name with one dash is offered as a value.
fn command(tool: Tool, name: &'static str) -> Command {
    let mut command = Command::new(name)
        .disable_help_flag(true)
        .about(introduction(tool).lines().next().unwrap_or_default());
    let mut seen = HashSet::new();
    let mut one_dash = Vec::new();
    for flag in tool
        .flags()
        .flat_map(|group| group.flags)
        .filter(|flag| !flag.is_refused())
    {
        for (name, _) in flag.names().filter(|&(name, _)| seen.insert(name)) {
            let argument = Arg::new(name)
                .help(flag.help)
                .action(if flag.takes_value() {
                    ArgAction::Append
                } else {
                    ArgAction::SetTrue
                });
            match (name.strip_prefix("--"), name.as_bytes()) {
                (Some(long), _) => command = command.arg(argument.long(long)),
                (None, &[_, letter]) => command = command.arg(argument.short(char::from(letter))),
                _ => one_dash.push(name),
            }
        }
    }
    command.arg(
        Arg::new("file")
            .num_args(0..)
            .value_hint(ValueHint::FilePath)
            .value_parser(one_dash),
    )
}

pub fn completions(shell: Shell) -> String {
    let others = [Tool::Glslc, Tool::Dxc].map(|tool| command(tool, tool.name()));
    let mut root = command(Tool::Glslang, "shaderc-rs")
        .subcommands(others)
        .subcommands(commands::all());
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut root, "shaderc-rs", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

pub fn man_page() -> String {
    let mut page = Roff::new();
    page.control("TH", ["SHADERC-RS", "1", VERSION])
        .control("SH", ["NAME"]);
    page.text([roman("shaderc-rs - compile GLSL and HLSL to SPIR-V")]);
    let verbatim = |page: &mut Roff, title: &str, text: &str| {
        page.control("SH", [title.to_uppercase().as_str()])
            .control("nf", [])
            .text([roman(text)])
            .control("fi", []);
    };
    for tool in Tool::ALL {
        verbatim(&mut page, tool.name(), introduction(tool));
        for group in tool.flags() {
            page.control("SS", [group.title]);
            for flag in group.flags {
                page.control("TP", [])
                    .text([bold(flag.spelling)])
                    .text([roman(flag.help)]);
            }
        }
    }
    for command in commands::all() {
        let name = command.get_name().to_owned();
        verbatim(
            &mut page,
            &name,
            &command
                .bin_name(format!("shaderc-rs {name}"))
                .render_help()
                .to_string(),
        );
    }
    page.render()
}
