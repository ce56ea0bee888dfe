//! One build: reads its inputs, calls the library, and writes what was asked for.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use shaderc_rs::{
    Build, Compiler, Diagnostic, Failure, FileIncluder, Goal, IncludeSearch, Module, Severity,
    Source, StageChoice, Style,
    options::{Language, Options},
};

use crate::{
    output::{self, Destination, Report, Words},
    tool::Tool,
};

#[derive(Clone, Default)]
pub struct Task {
    pub tool: Tool,
    pub inputs: Vec<Input>,
    pub include_folders: Vec<String>,
    /// None for an input that is SPIR-V assembly.
    pub goal: Option<Goal>,
    pub options: Options,
    pub outputs: Vec<(Product, Destination)>,
    pub depfile: Option<Depfile>,
    pub log: Log,
}

#[derive(Clone, Default)]
pub struct Input {
    /// `-` is standard input.
    pub path: String,
    pub stage: Option<StageChoice>,
    pub language: Option<Language>,
    pub entry_point: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Product {
    /// The preprocessed text or the tree.
    Text,
    Binary,
    Words(Words),
    Assembly,
    Listing,
    Reflection,
}

#[derive(Clone)]
pub struct Depfile {
    pub to: Destination,
    /// With none, the files that were written.
    pub target: Option<String>,
}

/// How the diagnostics are given.
#[derive(Clone, Default)]
pub struct Log {
    /// With none, the tool's own, but for a terminal.
    pub style: Option<Style>,
    pub file: Option<String>,
    pub silent: bool,
    /// glslang's echo of each input's name is left out.
    pub quiet: bool,
    pub columns: bool,
    pub absolute_paths: bool,
    pub lists_includes: bool,
}

impl Task {
    pub fn run(&self) -> Report {
        let mut report = Report::default();
        if let Err(message) = self.attempt(&mut report) {
            report.refuse(&message);
        }
        report
    }

    fn attempt(&self, report: &mut Report) -> Result<(), String> {
        let sources = self
            .inputs
            .iter()
            .map(|input| self.read(input))
            .collect::<Result<Vec<_>, _>>()?;
        // Headers are what makes a shader large, and to a small one this is only a cost.
        if sources
            .iter()
            .any(|source| source.text.contains("#include"))
        {
            keep_freed_memory();
        }
        let (compiler, style, mut options) =
            (Compiler::default(), self.style(), self.options.clone());
        options.warnings.advise = matches!(style, Style::Human { .. } | Style::Json);
        let build = match self.goal {
            Some(goal) => compiler.build(
                &sources,
                goal,
                &options,
                &mut FileIncluder::new(&self.include_folders).searching(self.include_search()),
            ),
            None => compiler.build_assembly(&sources[0].name, &sources[0].text, &options),
        };
        self.log(&build, &sources, style, report)?;
        report.status = match (build.failure, self.tool) {
            (None, _) => return self.write(&build, &sources, report),
            (Some(Failure::Link), Tool::Glslang) => 3,
            (Some(_), Tool::Glslang) => 2,
            (Some(_), Tool::Glslc) => 1,
            (Some(_), Tool::Dxc) => 5,
        };
        Ok(())
    }

    fn read(&self, input: &Input) -> Result<Source, String> {
        let name = match input.path.as_str() {
            "-" if self.tool == Tool::Glslang => "stdin".to_owned(),
            "-" => "<stdin>".to_owned(),
            path if self.log.absolute_paths => {
                std::path::absolute(path).map_or(path.to_owned(), |it| it.display().to_string())
            }
            path => path.to_owned(),
        };
        let mut source = Source::new(
            name,
            output::read_text(&input.path)?,
            input.stage.unwrap_or(StageChoice::Pragma(None)),
        );
        source.language = input.language;
        Ok(source)
    }

    fn include_search(&self) -> IncludeSearch {
        match self.tool {
            Tool::Glslc => IncludeSearch::BesideIncluder,
            Tool::Glslang | Tool::Dxc => IncludeSearch::BesideOpenFiles,
        }
    }

    pub fn tool_style(&self) -> Style {
        match self.tool {
            Tool::Glslang => Style::Glslang {
                columns: self.log.columns,
                numbered: self.goal == Some(Goal::Check),
            },
            Tool::Glslc => Style::Glslc { summary: true },
            Tool::Dxc => Style::Dxc,
        }
    }

    /// glslang logs to standard output when it only checks.
    fn logs_to_stdout(&self) -> bool {
        self.goal == Some(Goal::Check) && self.outputs.is_empty()
    }

    fn style(&self) -> Style {
        let on_terminal = || {
            if self.logs_to_stdout() {
                io::stdout().is_terminal()
            } else {
                io::stderr().is_terminal()
            }
        };
        match self.log.style {
            None if self.log.file.is_none() && on_terminal() => Style::Human {
                colour: std::env::var_os("NO_COLOR").is_none(),
            },
            None | Some(Style::Glslang { .. }) => self.tool_style(),
            Some(style) => style,
        }
    }

    fn log(
        &self,
        build: &Build,
        sources: &[Source],
        style: Style,
        report: &mut Report,
    ) -> Result<(), String> {
        let log = &self.log;
        let logged = |diagnostic: &Diagnostic| diagnostic.severity > Severity::Advice;
        let links_silently = self.goal >= Some(Goal::Link) && !self.options.dump_tree;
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
        text += &shaderc_rs::render(&build.diagnostics, style);
        match &log.file {
            _ if log.silent => {}
            Some(path) => output::write_file(path, text.as_bytes())?,
            None if self.logs_to_stdout() => report.stdout.extend(text.bytes()),
            None => report.stderr += &text,
        }
        Ok(())
    }

    fn write(&self, build: &Build, sources: &[Source], report: &mut Report) -> Result<(), String> {
        let inputs: Vec<&Arc<str>> = sources
            .iter()
            .map(|source| &source.name)
            .chain(&build.included_files)
            .collect();
        let mut written = Vec::new();
        for (product, to) in &self.outputs {
            if *product == Product::Text {
                to.write(None, build.text.as_bytes(), &inputs, report)?;
                continue;
            }
            if let (Destination::File(path), [_, _, ..]) = (to, &build.modules[..]) {
                return Err(format!(
                    "the inputs make a module for each of their stages, and `{path}` can hold one"
                ));
            }
            for module in &build.modules {
                to.write(module.stage, &product.of(module)?, &inputs, report)?;
                written.extend(self.depfile.as_ref().and_then(|_| to.path(module.stage)));
            }
        }
        let Some(Depfile { to, target }) = &self.depfile else {
            return Ok(());
        };
        to.write(
            None,
            output::make_rule(
                target.as_ref().map_or(&written, std::slice::from_ref),
                &inputs,
            )
            .as_bytes(),
            &inputs,
            report,
        )
    }
}

/// glibc gives a large block pages of its own and returns them when it is freed, so the next stage
/// must fault in fresh ones. It stops doing so for blocks up to the largest that it has seen freed.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
}

impl Product {
    fn of(&self, module: &Module) -> Result<Vec<u8>, String> {
        let words = &module.words;
        let text = match self {
            Self::Text | Self::Binary => {
                return Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect());
            }
            Self::Words(form) => Ok(form.text(words)),
            Self::Assembly => shaderc_rs::disassemble(words, Default::default()),
            Self::Listing => shaderc_rs::disassemble(words, shaderc_rs::Disassembly::Listing),
            Self::Reflection => shaderc_rs::reflect(words).map(|reflection| reflection.to_json()),
        };
        text.map(String::into_bytes)
            .map_err(|error| error.to_string())
    }
}
