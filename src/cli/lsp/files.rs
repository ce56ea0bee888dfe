//! The editor's unsaved text, over the disk.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashMap;
use shaderc_rs::{FileIncluder, IncludeRequest, Included, Includer};

/// The one name of a file, whatever links lead to it and whether or not it exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || {
        Some(
            dunce::canonicalize(path.parent()?)
                .ok()?
                .join(path.file_name()?),
        )
    };
    (dunce::canonicalize(path).ok().or_else(in_real_folder)).unwrap_or_else(|| path.to_owned())
}

/// By real path.
#[derive(Clone, Default)]
pub struct Overlay(pub FxHashMap<PathBuf, Arc<str>>);

impl Overlay {
    /// None if the path names no file.
    pub fn read(&self, path: &Path) -> io::Result<Option<Arc<str>>> {
        match self.0.get(path) {
            Some(text) => Ok(Some(text.clone())),
            None => shaderc_rs::read_if_file(path),
        }
    }
}

/// Searches as a build does, and remembers which file each name stands for.
pub struct OverlayIncluder<'a> {
    pub search: FileIncluder,
    pub overlay: &'a Overlay,
    /// The real path of each name that a shader has for a file.
    pub paths: FxHashMap<Arc<str>, PathBuf>,
}

impl Includer for OverlayIncluder<'_> {
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String> {
        self.search.include_from(request, |path| {
            let real = real_path(path);
            let text = self.overlay.read(&real)?;
            self.paths.extend(
                text.as_ref()
                    .map(|_| (shaderc_rs::path_name(path).into(), real)),
            );
            Ok(text)
        })
    }
}
