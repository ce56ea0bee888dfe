//! Files and streams.

use std::{
    fs,
    io::{self, Seek, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use shaderc_rs::{native_bytes, native_path};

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

    /// Writes to a file that is none of `inputs`; or, with no path, to standard output.
    pub fn write(
        &mut self,
        path: Option<String>,
        bytes: &[u8],
        inputs: &[&Arc<str>],
    ) -> Result<(), String> {
        let Some(path) = path else {
            self.stdout.extend(bytes);
            return Ok(());
        };
        if native_path(&path).exists()
            && let Some(file) = FileId::of(&path)
            && inputs
                .iter()
                .any(|input| FileId::of(input).as_ref() == Some(&file))
        {
            return Err(format!("the output `{path}` would replace an input"));
        }
        write_file(&path, bytes)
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
        let _ = io::stderr().write_all(&native_bytes(&self.stderr));
        self.status
    }
}

/// The same for every path to one regular file, whether it exists yet or not.
#[derive(PartialEq, Eq, Hash)]
pub enum FileId {
    #[cfg(unix)]
    Inode {
        device: u64,
        number: u64,
    },
    Path(PathBuf),
}

impl FileId {
    /// None for a device or a pipe, which any number of outputs may share.
    pub fn of(name: &str) -> Option<Self> {
        if cfg!(windows) && name.eq_ignore_ascii_case("nul") {
            return None;
        }
        let path = Path::new(".").join(native_path(name));
        match fs::metadata(&path) {
            Ok(file) if !file.is_file() => None,
            #[cfg(unix)]
            Ok(file) => {
                use std::os::unix::fs::MetadataExt;
                Some(Self::Inode {
                    device: file.dev(),
                    number: file.ino(),
                })
            }
            #[cfg(not(unix))]
            Ok(_) => Some(Self::at(path.canonicalize().ok()?)),
            Err(_) => Some(Self::at(
                path.parent()?.canonicalize().ok()?.join(path.file_name()?),
            )),
        }
    }

    fn at(canonical: PathBuf) -> Self {
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        Self::Path(match ignores_case {
            true => canonical.to_string_lossy().to_lowercase().into(),
            false => canonical,
        })
    }
}

/// Writes in place, so that a file keeps its permissions and its other links, and its folder need
/// not be writable.
pub fn write_file(name: &str, bytes: &[u8]) -> Result<(), String> {
    let path = native_path(name);
    let result = match fs::File::create_new(&path) {
        Ok(mut file) => file
            .write_all(bytes)
            .inspect_err(|_| drop(fs::remove_file(&path))),
        Err(_) if path.is_file() => overwrite(&path, bytes),
        Err(_) => fs::write(&path, bytes),
    };
    result.map_err(|error| format!("cannot write `{name}`: {error}"))
}

/// The file grows before any of it changes, so a full disk leaves it as it was.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::File::options().write(true).open(path)?;
    let old_length = file.seek(io::SeekFrom::End(0))?;
    let (overlap, growth) = bytes.split_at(bytes.len().min(old_length as usize));
    file.write_all(growth)
        .inspect_err(|_| drop(file.set_len(old_length)))?;
    file.rewind()?;
    file.write_all(overlap)?;
    file.set_len(bytes.len() as u64)
}
