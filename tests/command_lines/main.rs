//! The program as a build system meets it: arguments in; files, streams and a status out.

mod bindings;
mod effects;
#[cfg(unix)]
mod files;
mod many;
mod messages;
mod outputs;
mod selection;
mod spellings;
#[cfg(windows)]
mod windows;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderc-rs");

const FRAGMENT: &str =
    "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }\n";
const VERTEX: &str = "#version 450\nvoid main() { gl_Position = vec4(1); }\n";
const PIXEL: &str = "float4 main() : SV_Target { return 1; }\n";
/// Its error is on line 2.
const BROKEN: &str = "#version 450\nvoid main() { absent; }\n";

/// A temporary working folder.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run_program(&self, program: &Path, line: &str, input: &str) -> Run {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .args(shlex::split(line).unwrap());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run {
            status: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    fn run(&self, line: &str) -> Run {
        self.run_program(Path::new(PROGRAM), line, "")
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, 0, "{line}: {run:?}");
        run.stdout
    }

    /// Checks that a run fails, and says `words`.
    #[track_caller]
    fn fail(&self, line: &str, words: &str) -> Run {
        let run = self.run(line);
        assert!(
            run.status != 0 && (run.stderr.contains(words) || run.stdout.contains(words)),
            "{line}: {run:?}"
        );
        run
    }

    #[track_caller]
    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn module(&self, name: &str) -> Vec<u8> {
        let bytes = fs::read(self.path(name)).unwrap();
        assert!(
            bytes.starts_with(&0x0723_0203_u32.to_le_bytes()),
            "{name} is not SPIR-V"
        );
        bytes
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().display().to_string())
            .collect();
        names.sort();
        names
    }
}
