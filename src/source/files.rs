//! The text of a compile. All files share one range of offsets, so a span is two numbers.

use std::{cell::OnceCell, ops::Index, sync::Arc};

use super::{Arena, Expansions, Handle};

/// Bytes of some file. A token that a macro's body supplied has the span of the macro's use.
///
/// If that macro was used by another, `end` lies past all text and stands for
/// one of the nested [`Expansions`]. [`Files::end_of`] gives the offset either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of what the source did not write.
    pub const NONE: Self = Self { start: 0, end: 0 };

    pub fn is_none(self) -> bool {
        self.start == 0
    }

    /// The same bytes of a file that lies `shift` further, modulo 2³².
    pub fn shifted(self, shift: u32) -> Span {
        Span {
            start: self.start.wrapping_add(shift),
            end: self.end.wrapping_add(shift),
        }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span {
            start: self.start,
            end: last.end.max(self.end),
        }
    }
}

pub type FileId = Handle<File>;

pub struct File {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// The offset of the first byte.
    pub base: u32,
    /// The `#include` that brought the file in.
    pub included_from: Span,
    /// In the order of their offsets.
    pub marks: Vec<LineMark>,
    line_starts: OnceCell<Vec<u32>>,
}

/// What a `#line` directive says of the lines from `offset` on.
pub struct LineMark {
    pub offset: u32,
    pub line: u32,
    /// The file's name, or GLSL's source string number as text.
    pub name: Option<Arc<str>>,
}

/// A place as the user counts it: from 1, and after `#line`.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    pub file: FileId,
    pub name: &'a str,
    pub line: u32,
    pub column: u32,
}

/// What the name of a header that the compiler holds itself starts with.
pub const BUILT_IN_FOLDER: &str = "<built-in>/";

impl File {
    /// Whether a build depends on it, beside its main file.
    pub fn is_from_includer(&self) -> bool {
        !self.included_from.is_none() && !self.name.starts_with(BUILT_IN_FOLDER)
    }

    /// The line that holds `offset`, from 0, and the offset at which it starts.
    pub fn physical_line(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            let after = breaks.map(|at| self.base + at as u32 + 1);
            [self.base].into_iter().chain(after).collect()
        });
        let line = starts.partition_point(|&start| start <= offset) - 1;
        (line as u32, starts[line])
    }
}

#[derive(Default)]
pub struct Files {
    files: Arena<File>,
    /// Each file's `base`, for searching.
    bases: Vec<u32>,
    end: u32,
    pub expansions: Expansions,
}

impl Files {
    /// Adds a file, unless the compile would then hold 4 GB of text.
    pub fn add(&mut self, name: Arc<str>, text: Arc<str>, included_from: Span) -> Option<FileId> {
        // The gap keeps offset 0 free, and a file's end apart from the next one's start.
        let base = self.end + 1;
        self.end = base
            .checked_add(text.len().try_into().ok()?)
            .filter(|&end| end < self.expansions.free_offsets())?;
        self.bases.push(base);
        let (marks, line_starts) = Default::default();
        Some(self.files.push(File {
            name,
            text,
            base,
            included_from,
            marks,
            line_starts,
        }))
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.files.iter()
    }

    pub fn mark_line(&mut self, file: FileId, mark: LineMark) {
        self.files[file].marks.push(mark);
    }

    /// The span of a token that came through `macros`, innermost first, in the use at `user`.
    pub fn through_macros(&mut self, user: Span, macros: impl Iterator<Item = Span>) -> Span {
        match self.expansions.free_offsets() - 1 > self.end {
            true => self.expansions.nest(user, macros),
            false => user,
        }
    }

    pub fn end_of(&self, span: Span) -> u32 {
        self.expansions.end_of(span)
    }

    pub fn file_at(&self, offset: u32) -> Option<FileId> {
        let after = self.bases.partition_point(|&base| base <= offset);
        after.checked_sub(1).map(FileId::from_index)
    }

    /// The text of a span, or as much of it as lies in one file.
    pub fn text(&self, span: Span) -> &str {
        let Some(file) = self.file_at(span.start).map(|id| &self[id]) else {
            return "";
        };
        let end = (self.end_of(span).saturating_sub(file.base) as usize).min(file.text.len());
        file.text
            .get((span.start - file.base) as usize..end)
            .unwrap_or_default()
    }

    pub fn locate(&self, offset: u32) -> Option<Location<'_>> {
        let id = self.file_at(offset)?;
        let file = &self[id];
        let (physical, line_start) = file.physical_line(offset);
        let marks = &file.marks[..file.marks.partition_point(|mark| mark.offset <= offset)];
        let line = marks.last().map_or(physical + 1, |mark| {
            mark.line
                .wrapping_add(physical - file.physical_line(mark.offset).0)
        });
        let renamed = marks.last().and_then(|mark| mark.name.as_deref());
        let name = renamed.unwrap_or(&file.name);
        Some(Location {
            file: id,
            name,
            line,
            column: offset - line_start + 1,
        })
    }
}

impl Index<FileId> for Files {
    type Output = File;
    fn index(&self, id: FileId) -> &File {
        &self.files[id]
    }
}
