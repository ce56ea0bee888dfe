//! `IDxcBlob` and its kin: bytes, and what is known of their encoding.

use std::{fs, io, sync::Arc};

use crate::{
    com::{Bool, Class, Guid, Interface, Lent, Object, Status, This, interface},
    ffi::{Out, WideChar, WideStr, from_utf32, slice, wide_string},
};

const BLOB: Guid = Guid::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
const BLOB_ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);
pub const BLOB_UTF8: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);
pub const BLOB_WIDE: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);

/// A Windows code page.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct CodePage(u32);

impl CodePage {
    pub const UNKNOWN: Self = Self(0);
    const UTF8: Self = Self(65001);
    const UTF16: Self = Self(1200);
    const UTF32: Self = Self(12000);
    const WIDE: Self = if cfg!(windows) {
        Self::UTF16
    } else {
        Self::UTF32
    };

    /// The size of a code unit, if the page is one of Unicode's.
    fn unit(self) -> Option<usize> {
        match self {
            Self::UTF8 => Some(1),
            Self::UTF16 => Some(2),
            Self::UTF32 => Some(4),
            _ => None,
        }
    }

    fn is_terminated(self, bytes: &[u8]) -> bool {
        self.unit()
            .is_some_and(|unit| bytes.ends_with(&[0; 4][..unit]))
    }

    /// Any other page is read as a file is. Callers often count the terminator, which is dropped.
    pub fn decode(self, bytes: &[u8]) -> Arc<str> {
        let text: Arc<str> = match self {
            Self::UTF16 => {
                let units = bytes
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&unit| u16::from_ne_bytes(unit));
                String::from_utf16_lossy(&units.collect::<Vec<_>>()).into()
            }
            Self::UTF32 => from_utf32(
                bytes
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&unit| u32::from_ne_bytes(unit)),
            )
            .into(),
            _ => shaderc_rs::decode(bytes),
        };
        match text.trim_start_matches('\u{feff}').trim_end_matches('\0') {
            trimmed if trimmed.len() < text.len() => trimmed.into(),
            _ => text,
        }
    }
}

/// `DxcBuffer`
#[repr(C)]
pub struct Buffer {
    start: *const u8,
    size: usize,
    pub code_page: CodePage,
}

impl Buffer {
    /// A view of any `IDxcBlob`, for as long as that lives.
    unsafe fn of(blob: &Object) -> Self {
        let (mut is_known, mut code_page) = (Bool::default(), CodePage::UNKNOWN);
        if let Ok(encoded) = blob.query(BLOB_ENCODING) {
            unsafe { encoded.call(5, &raw mut is_known, &raw mut code_page) };
        }
        Self {
            start: unsafe { blob.get(3) },
            size: unsafe { blob.get(4) },
            code_page: if is_known == 0 {
                CodePage::UNKNOWN
            } else {
                code_page
            },
        }
    }

    pub fn bytes(&self) -> &[u8] {
        unsafe { slice(self.start, self.size) }
    }

    pub fn text(&self) -> Arc<str> {
        self.code_page.decode(self.bytes())
    }
}

/// What keeps a blob's bytes alive.
#[expect(dead_code, reason = "each is only held")]
enum Owner {
    /// The system's allocator aligns them for any code unit, and for a module's words.
    Bytes(Vec<u8>),
    Blob(Object),
    Caller,
}

pub struct Blob {
    pub buffer: Buffer,
    _owner: Owner,
}

impl Blob {
    /// Text gets a terminator if it lacks one. An empty blob has no bytes at all, which callers test.
    pub fn new(mut bytes: Vec<u8>, code_page: CodePage) -> Self {
        if !bytes.is_empty() && !code_page.is_terminated(&bytes) {
            bytes.resize(bytes.len() + code_page.unit().unwrap_or(0), 0);
        }
        let start = bytes.first().map_or(std::ptr::null(), |_| bytes.as_ptr());
        Self {
            buffer: Buffer {
                start,
                size: bytes.len(),
                code_page,
            },
            _owner: Owner::Bytes(bytes),
        }
    }

    pub fn utf8(text: &str) -> Self {
        Self::new(text.into(), CodePage::UTF8)
    }

    pub fn wide(text: &str) -> Self {
        let bytes = wide_string(text)
            .into_iter()
            .flat_map(WideChar::to_ne_bytes);
        Self::new(bytes.collect(), CodePage::WIDE)
    }

    pub fn from_file(name: &WideStr, code_page: CodePage) -> Result<Self, Status> {
        match fs::read(name.text().ok_or(Status::NULL_POINTER)?) {
            Ok(bytes) => Ok(Self::new(bytes, code_page)),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                Err(Status::ACCESS_DENIED)
            }
            Err(_) => Err(Status::FILE_NOT_FOUND),
        }
    }

    /// The caller keeps the bytes alive.
    pub unsafe fn pinned(start: *const u8, size: u32, code_page: CodePage) -> Self {
        Self {
            buffer: Buffer {
                start,
                size: size as usize,
                code_page,
            },
            _owner: Owner::Caller,
        }
    }

    /// A view of any `IDxcBlob`.
    pub unsafe fn of(blob: &Object) -> Self {
        Self {
            buffer: unsafe { Buffer::of(blob) },
            _owner: Owner::Blob(blob.clone()),
        }
    }

    /// A view of the blob that a method was given.
    pub fn of_argument(blob: &Lent) -> Result<Self, Status> {
        Ok(unsafe { Self::of(blob.as_ref().ok_or(Status::NULL_POINTER)?) })
    }

    /// None if that is not all within the blob.
    pub fn part(mut self, offset: u32, size: u32) -> Option<Self> {
        let part = self
            .buffer
            .bytes()
            .get(offset as usize..)?
            .get(..size as usize)?;
        (self.buffer.start, self.buffer.size) = (part.as_ptr(), part.len());
        Some(self)
    }
}

impl Class for Blob {
    /// The two interfaces for strings differ only in their type of character.
    const INTERFACES: &[Interface] = &[interface!(
        [BLOB, BLOB_ENCODING, BLOB_UTF8, BLOB_WIDE]:
        get_pointer, get_size, get_encoding, get_string, get_string_length
    )];

    fn offers(&self, id: Guid) -> bool {
        let Buffer {
            size, code_page, ..
        } = self.buffer;
        let is_string = || size == 0 || code_page.is_terminated(self.buffer.bytes());
        match id {
            BLOB_UTF8 => code_page == CodePage::UTF8 && is_string(),
            BLOB_WIDE => code_page == CodePage::WIDE && is_string(),
            _ => true,
        }
    }
}

extern "system" fn get_pointer(this: &This<Blob>) -> *const u8 {
    this.buffer.start
}

extern "system" fn get_size(this: &This<Blob>) -> usize {
    this.buffer.size
}

extern "system" fn get_encoding(
    this: &This<Blob>,
    is_known: Out<Bool>,
    out: Out<CodePage>,
) -> Status {
    let code_page = this.buffer.code_page;
    Status::of_setting(is_known.set((code_page != CodePage::UNKNOWN).into()) & out.set(code_page))
}

extern "system" fn get_string(this: &This<Blob>) -> *const u8 {
    match this.buffer.size {
        0 => std::ptr::from_ref::<WideChar>(&0).cast(),
        _ => this.buffer.start,
    }
}

extern "system" fn get_string_length(this: &This<Blob>) -> usize {
    (this.buffer.size / this.buffer.code_page.unit().unwrap_or(1)).saturating_sub(1)
}
