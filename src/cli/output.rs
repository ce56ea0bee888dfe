//! Files and streams. A file is written whole or not at all.

use std::{
    fs,
    io::{self, Read, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use shaderc_rs::options::Stage;

/// What a task has to say. It is printed at once, so that tasks do not interleave.
#[derive(Default)]
pub struct Report {
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub status: u8,
}

impl Report {
    pub fn reply(text: String) -> Self {
        Self {
            stdout: text.into_bytes(),
            ..Self::default()
        }
    }

    pub fn refusal(message: &str) -> Self {
        let mut report = Self::default();
        report.refuse(message);
        report
    }

    /// For a fault that is not in a shader.
    pub fn refuse(&mut self, message: &str) {
        self.stderr += &format!("shaderc-rs: error: {message}\n");
        self.status = 1;
    }

    /// Returns the exit status.
    pub fn print(mut self) -> u8 {
        if !self.stdout.is_empty()
            && let Err(error) = io::stdout()
                .write_all(&self.stdout)
                .and_then(|()| io::stdout().flush())
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.refuse(&format!("cannot write to standard output: {error}"));
        }
        // There is nowhere to report that this failed.
        let _ = io::stderr().write_all(self.stderr.as_bytes());
        self.status
    }
}

/// `-` is standard input.
pub fn read(path: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = if path == "-" {
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        fs::read(path)
    };
    read.map_err(|error| format!("cannot read `{path}`: {error}"))
}

pub fn read_text(path: &str) -> Result<Arc<str>, String> {
    read(path).map(|bytes| shaderc_rs::decode(&bytes))
}

#[derive(Clone)]
pub enum Destination {
    Stdout,
    File(String),
    /// `frag.spv` and so on.
    ByStage,
}

impl Destination {
    pub fn named(name: String) -> Self {
        if name == "-" {
            Self::Stdout
        } else {
            Self::File(name)
        }
    }

    pub fn path(&self, stage: Option<Stage>) -> Option<String> {
        match self {
            Self::Stdout => None,
            Self::File(path) => Some(path.clone()),
            Self::ByStage => Some(format!("{}.spv", stage?.extension())),
        }
    }

    /// Refuses to replace one of `inputs`.
    pub fn write(
        &self,
        stage: Option<Stage>,
        bytes: &[u8],
        inputs: &[&Arc<str>],
        report: &mut Report,
    ) -> Result<(), String> {
        let Some(path) = self.path(stage) else {
            report.stdout.extend(bytes);
            return Ok(());
        };
        let same_name =
            |input: &&&Arc<str>| Path::new(&****input).file_name() == Path::new(&path).file_name();
        let same_file = |input: &&Arc<str>| {
            fs::canonicalize(&***input)
                .is_ok_and(|real| fs::canonicalize(&path).is_ok_and(|it| it == real))
        };
        match inputs.iter().filter(same_name).any(same_file) {
            true => Err(format!("the output `{path}` would replace an input")),
            false => write_file(&path, bytes),
        }
    }
}

pub fn write_file(path: &str, bytes: &[u8]) -> Result<(), String> {
    let result = match fs::symlink_metadata(path) {
        Ok(entry) if !entry.is_file() => match fs::canonicalize(path) {
            // A device or a pipe cannot be replaced, nor can the file behind `/dev/stdout`.
            Ok(real)
                if real.is_file() && !path.starts_with("/dev/") && !path.starts_with("/proc/") =>
            {
                replace(&real, bytes)
            }
            _ => fs::write(path, bytes),
        },
        _ => replace(Path::new(path), bytes),
    };
    result.map_err(|error| format!("cannot write `{path}`: {error}"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static WRITTEN: AtomicU32 = AtomicU32::new(0);
    // Processes in two containers may share a folder and an id, so a name that is taken is passed
    // over.
    let (partial, mut file) = loop {
        let serial = WRITTEN.fetch_add(1, Ordering::Relaxed);
        let partial = path.with_file_name(format!(".shaderc-rs-{}-{serial}", std::process::id()));
        match fs::File::create_new(&partial) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => break (partial, file?),
        }
    };
    let written = file.write_all(bytes);
    drop(file);
    written
        .and_then(|()| fs::rename(&partial, path))
        .inspect_err(|_| drop(fs::remove_file(&partial)))
}

/// A rule that Make and Ninja read.
pub fn make_rule(targets: &[String], inputs: &[&Arc<str>]) -> String {
    fn list<'a>(paths: impl Iterator<Item = &'a str>) -> String {
        let escaped = paths.map(|path| {
            path.replace('$', "$$")
                .replace('#', "\\#")
                .replace("\\ ", "\\\\ ")
                .replace(' ', "\\ ")
        });
        escaped.collect::<Vec<_>>().join(" ")
    }
    format!(
        "{}: {}\n",
        list(targets.iter().map(String::as_str)),
        list(inputs.iter().map(|input| &***input))
    )
}

/// A module as text for a C compiler.
#[derive(Clone, PartialEq)]
pub enum Words {
    /// glslc's `-mfmt=num` and `-mfmt=c`.
    List,
    Initialiser,
    /// glslang's `-x` and `--vn`.
    Glslang,
    GlslangArray(String),
    /// DXC's `-Fh`.
    Bytes(String),
}

impl Words {
    pub fn text(&self, words: &[u32]) -> String {
        let lines = |items: Vec<String>, per_line: usize, indent: &str| {
            let lines = items
                .chunks(per_line)
                .map(|line| format!("{indent}{}", line.join(",")));
            lines.collect::<Vec<_>>().join(",\n")
        };
        let listed = |per_line, indent| {
            lines(
                words.iter().map(|word| format!("{word:#010x}")).collect(),
                per_line,
                indent,
            )
        };
        match self {
            Self::List => format!("{}\n", listed(4, "")),
            Self::Initialiser => format!("{{{}}}\n", listed(4, "")),
            Self::Glslang => format!("{}\n", listed(8, "\t")),
            Self::GlslangArray(name) => format!(
                "#pragma once\nconst uint32_t {name}[] = {{\n{}\n}};\n",
                listed(8, "\t")
            ),
            Self::Bytes(name) => {
                let bytes = words
                    .iter()
                    .flat_map(|word| word.to_le_bytes())
                    .map(|byte| format!(" {byte:#04x}"));
                format!(
                    "const unsigned char {name}[] = {{\n{}\n}};\n",
                    lines(bytes.collect(), 12, " ")
                )
            }
        }
    }
}
