//! Gives modules to `spirv-val` by the folder, since starting it costs more than a compile.

use std::{collections::BTreeSet, fs, path::PathBuf, process::Command};

use tempfile::TempDir;

pub struct Oracle {
    folder: TempDir,
    /// Each list of arguments has a folder, which is named for them.
    waiting: BTreeSet<String>,
}

impl Oracle {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            waiting: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, seed: u64, words: &[u32], arguments: String) {
        let folder = self.folder.path().join(&arguments);
        fs::create_dir_all(&folder).unwrap();
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        fs::write(folder.join(format!("{seed}.spv")), bytes).unwrap();
        self.waiting.insert(arguments);
    }

    /// The seed of each invalid module since the last call, with the complaint.
    pub fn complaints(&mut self) -> Vec<(u64, String)> {
        let mut complaints = Vec::new();
        for arguments in std::mem::take(&mut self.waiting) {
            let folder = self.folder.path().join(&arguments);
            let output = Command::new("spirv-val")
                .args(arguments.split(' '))
                .arg(&folder)
                .output()
                .expect("spirv-val is on PATH");
            let text = String::from_utf8_lossy(&output.stderr);
            let before = complaints.len();
            complaints.extend(text.lines().filter_map(|line| {
                let (path, complaint) = line.strip_prefix("error: ")?.split_once(".spv:")?;
                let seed = PathBuf::from(path).file_name()?.to_str()?.parse().ok()?;
                Some((seed, complaint.to_owned()))
            }));
            assert_eq!(
                output.status.success(),
                complaints.len() == before,
                "{text}"
            );
            fs::remove_dir_all(folder).unwrap();
        }
        complaints
    }
}
