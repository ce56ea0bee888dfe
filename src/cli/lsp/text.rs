//! Between the protocol's positions and URIs, and offsets and paths.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{ClientCapabilities, Position, PositionEncodingKind, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// What a position's column counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn agreed_with(client: &ClientCapabilities) -> Self {
        let offered = (client.general.as_ref()).and_then(|it| it.position_encodings.as_ref());
        match offered.is_some_and(|it| it.contains(&PositionEncodingKind::UTF8)) {
            true => Self::Utf8,
            false => Self::Utf16,
        }
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
        }
    }

    pub fn measure(self, text: &str) -> u32 {
        match self {
            Self::Utf8 => text.len() as u32,
            Self::Utf16 => WideEncoding::Utf16.measure(text) as u32,
        }
    }
}

pub struct Text {
    pub text: Arc<str>,
    lines: LineIndex,
    encoding: Encoding,
}

impl Text {
    pub fn new(text: Arc<str>, encoding: Encoding) -> Self {
        // In the protocol a lone `\r` also ends a line.
        let lines = match text.contains('\r') {
            true => LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")),
            false => LineIndex::new(&text),
        };
        Self {
            text,
            lines,
            encoding,
        }
    }

    /// A position past the end of its line stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(start) = self.lines.offset(LineCol { line, col: 0 }).map(usize::from) else {
            return self.text.len();
        };
        let own = self.text[start..]
            .split(['\n', '\r'])
            .next()
            .unwrap_or_default();
        let col = character.min(self.encoding.measure(own));
        let narrow = match self.encoding {
            Encoding::Utf8 => None,
            Encoding::Utf16 => self
                .lines
                .to_utf8(WideEncoding::Utf16, WideLineCol { line, col }),
        };
        start + own.floor_char_boundary(narrow.map_or(col, |it| it.col) as usize)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let narrow = self.lines.line_col(offset);
        let wide = (self.lines.to_wide(WideEncoding::Utf16, narrow))
            .filter(|_| self.encoding == Encoding::Utf16);
        Position::new(narrow.line, wide.map_or(narrow.col, |it| it.col))
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    pub fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }
}

/// A document that is no file, such as a new one, gets its URI as a path that names nothing.
pub fn path_of(uri: &Uri) -> PathBuf {
    if !uri.scheme().is_some_and(|it| it.eq_lowercase("file")) {
        return uri.as_str().into();
    }
    let host = uri.authority().map_or("", |it| it.as_str());
    let path = match uri.path().as_str() {
        path if !matches!(host, "" | "localhost") => format!("//{host}{path}"),
        // `/c:/a`
        path if cfg!(windows) => path.trim_start_matches('/').to_owned(),
        path => path.to_owned(),
    };
    percent_decode_str(&path)
        .decode_utf8_lossy()
        .as_ref()
        .into()
}

/// None for a path that is not absolute.
pub fn uri_of(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &(NON_ALPHANUMERIC.remove(b'/').remove(b':'))
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    let mut bytes = Some(path)
        .filter(|it| it.is_absolute())?
        .as_os_str()
        .as_encoded_bytes()
        .to_vec();
    if cfg!(windows) {
        bytes
            .iter_mut()
            .filter(|it| **it == b'\\')
            .for_each(|it| *it = b'/');
    }
    let escaped = percent_encode(&bytes, ESCAPED).to_string();
    let prefix = match escaped.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{prefix}{escaped}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_the_agreed_units() {
        let text = "a\r\né😀x\rb";
        let x = text.find('x').unwrap();
        for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3)] {
            let text = Text::new(text.into(), encoding);
            assert_eq!(text.position(x), Position::new(1, column));
            assert_eq!(text.offset(Position::new(1, column)), x);
            assert_eq!(text.offset(Position::new(0, 99)), 1);
            assert_eq!(text.offset(Position::new(2, 0)), x + 2);
            assert_eq!(text.offset(Position::new(9, 0)), x + 3);
        }
    }

    #[test]
    fn a_path_comes_back_from_its_uri() {
        let path = std::env::temp_dir().join("a b#%é").join("c+d.hlsl");
        assert_eq!(path_of(&uri_of(&path).unwrap()), path);
    }
}
