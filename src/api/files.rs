//! Includes from the file system. Nothing else in the library touches it.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;
use same_file::is_same_file;

use super::{IncludeRequest, Included, Includer, native_path, path_name};
use crate::source::limits;

/// A file's bytes as text: UTF-8, or what a byte order mark says.
///
/// A byte that does not decode becomes U+FFFD, so a comment may be in any encoding.
///
/// ```
/// assert_eq!(&*shaderc_rs::decode(b"\xff\xfeh\0i\0"), "hi");
/// ```
pub fn decode(bytes: &[u8]) -> Arc<str> {
    match str::from_utf8(bytes) {
        // The decoder first asks what the processor can do, which in a virtual machine takes as
        // long as a compile.
        Ok(text) if !text.starts_with('\u{feff}') => text.into(),
        _ => encoding_rs::UTF_8.decode(bytes).0.into(),
    }
}

/// Where a [`FileIncluder`] looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum IncludeSearch {
    /// As glslang and DXC do: for `"name"` beside each open file, innermost first, and then in the
    /// folders; for `<name>` in the folders first.
    #[default]
    BesideOpenFiles,
    /// As glslc does: for `"name"` beside the file that asks, and then in the folders; for `<name>`
    /// only in the folders.
    BesideIncluder,
}

/// The files that several [`FileIncluder`]s have read. Clones share them.
///
/// It does not notice a change on disk, so make one for each build of a project.
#[derive(Clone, Default)]
pub struct FileCache(Arc<Mutex<CachedFiles>>);

#[derive(Default)]
struct CachedFiles {
    /// None for a path that names no file.
    texts: FxHashMap<PathBuf, Option<Arc<str>>>,
    bytes: usize,
}

impl FileCache {
    fn read(&self, path: &Path) -> io::Result<Option<Arc<str>>> {
        let files = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = files().texts.get(path) {
            return Ok(text.clone());
        }
        let (text, mut files) = (read_if_file(path)?, files());
        if files.bytes > limits::SHARED_BYTES {
            *files = CachedFiles::default();
        }
        files.bytes += path.as_os_str().len() + text.as_deref().map_or(0, str::len);
        Ok(files.texts.entry(path.to_owned()).or_insert(text).clone())
    }
}

/// A file's [decoded](decode) text, or none if the path names no file.
///
/// # Errors
///
/// If there is a file, and it cannot be read.
pub fn read_if_file(path: &Path) -> io::Result<Option<Arc<str>>> {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
    match fs::read(path) {
        Ok(bytes) => Ok(Some(decode(&bytes))),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Finds included files on disk, and reads each once for as long as it lives.
///
/// Where it looks is its [`IncludeSearch`].
#[derive(Default)]
pub struct FileIncluder {
    folders: Vec<PathBuf>,
    search: IncludeSearch,
    cache: Option<FileCache>,
    /// What each path that was tried led to.
    paths: FxHashMap<PathBuf, Option<Included>>,
    /// The files by their length, to recognise one under a second path.
    lengths: FxHashMap<usize, Vec<Included>>,
}

impl FileIncluder {
    /// An includer with these folders, as `-I` gives them.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            folders: folders.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// The same includer with another order of search.
    pub fn searching(self, search: IncludeSearch) -> Self {
        Self { search, ..self }
    }

    /// The same includer, which does not read again what others with this cache have.
    pub fn sharing(self, cache: FileCache) -> Self {
        Self {
            cache: Some(cache),
            ..self
        }
    }

    fn open(
        &mut self,
        path: PathBuf,
        read: impl FnOnce(&Path) -> io::Result<Option<Arc<str>>>,
    ) -> io::Result<Option<Included>> {
        if let Some(known) = self.paths.get(&path) {
            return Ok(known.clone());
        }
        let file = read(&path)?.map(|text| self.identify(&path, text));
        self.paths.insert(path, file.clone());
        Ok(file)
    }

    /// `#pragma once` needs one name for a file. The disk is asked only if two texts are equal.
    fn identify(&mut self, path: &Path, text: Arc<str>) -> Included {
        let alike = self.lengths.entry(text.len()).or_default();
        let is_at = |other: &Path| {
            is_same_file(other, path).unwrap_or_else(|_| without_dots(other) == without_dots(path))
        };
        let same = |known: &&Included| known.text == text && is_at(&native_path(&known.name));
        alike.iter().find(same).cloned().unwrap_or_else(|| {
            let file = Included {
                name: path_name(path).into(),
                text,
            };
            alike.push(file.clone());
            file
        })
    }

    /// Searches as usual, but with `read` in place of the disk. It gives none for a path that names
    /// no file.
    pub fn include_from(
        &mut self,
        request: &IncludeRequest,
        mut read: impl FnMut(&Path) -> io::Result<Option<Arc<str>>>,
    ) -> Result<Included, String> {
        let name = request.name.replace('\\', "/");
        let depth = match self.search {
            IncludeSearch::BesideOpenFiles => usize::MAX,
            IncludeSearch::BesideIncluder => usize::from(!request.angled),
        };
        let beside = request
            .stack
            .iter()
            .rev()
            .take(depth)
            .filter_map(|file| Some(native_path(file).parent()?.join(&name)));
        let mut candidates: Vec<_> = beside.collect();
        let position = if request.angled { 0 } else { candidates.len() };
        candidates.splice(
            position..position,
            self.folders.iter().map(|folder| folder.join(&name)),
        );
        for path in &candidates {
            if let Some(file) = self
                .open(path.clone(), &mut read)
                .map_err(|error| error.to_string())?
            {
                return Ok(file);
            }
        }
        Err(
            match candidates
                .iter()
                .find_map(|path| in_any_case(path).filter(|it| it.is_file()))
            {
                Some(path) => format!("`{}` differs from it in letter case", path.display()),
                None => "there is no such file beside the source or in a folder of `-I`".to_owned(),
            },
        )
    }
}

impl Includer for FileIncluder {
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String> {
        match self.cache.clone() {
            Some(cache) => self.include_from(request, |path| cache.read(path)),
            None => self.include_from(request, read_if_file),
        }
    }
}

/// A path with `.` and `..` worked out, as they are where there are no links.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}

/// What a path would name on a file system that ignores case, as that of Windows does.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_empty() || path.exists() {
        return Some(path.to_owned());
    }
    let (folder, name) = (in_any_case(path.parent()?)?, path.file_name()?);
    let entries = fs::read_dir(Path::new(".").join(&folder)).ok()?.flatten();
    let alike = entries
        .map(|entry| entry.file_name())
        .filter(|it| it.eq_ignore_ascii_case(name));
    Some(folder.join(alike.min()?))
}
