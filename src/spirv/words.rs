//! How instructions and strings are laid out in words.

use crate::{codes::Op, options::SpirvVersion};

pub const MAGIC: u32 = 0x0723_0203;

/// Khronos has given us no tool number, and 0 is the one for such tools.
const GENERATOR: u32 = 0;

/// The words of the longest instruction, since its length has 16 bits.
pub const LONGEST_INSTRUCTION: usize = 0xffff;

pub fn header(version: SpirvVersion, bound: u32) -> [u32; 5] {
    [MAGIC, version as u32, GENERATOR, bound, 0]
}

pub fn first_word(op: Op, length: usize) -> u32 {
    (length as u32) << 16 | u32::from(op)
}

pub fn push_instruction(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push(first_word(op, operands.len() + 1));
    words.extend_from_slice(operands);
}

/// Appends a string with its terminating zero, four bytes a word. As in C, a zero byte ends it early.
pub fn push_string(words: &mut Vec<u32>, text: &str) {
    let end = memchr::memchr(0, text.as_bytes()).unwrap_or(text.len());
    let (whole, rest) = text.as_bytes()[..end].as_chunks();
    words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    words.push(
        rest.iter()
            .rfold(0, |word, &byte| word << 8 | u32::from(byte)),
    );
}

/// Appends an instruction that ends in a string.
pub fn push_with_string(words: &mut Vec<u32>, op: Op, operands: &[u32], text: &str) {
    let start = words.len();
    words.push(0);
    words.extend_from_slice(operands);
    push_string(words, text);
    words[start] = first_word(op, words.len() - start);
}

/// Cuts source text into pieces that each fit in an instruction. A zero byte would end a string,
/// and is left out.
pub fn text_pieces(text: &str) -> impl Iterator<Item = &str> {
    const LONGEST: usize = (LONGEST_INSTRUCTION - 5) * 4;
    text.split('\0').flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let end = (1..=rest.len().min(LONGEST)).rfind(|&end| rest.is_char_boundary(end))?;
            let piece;
            (piece, rest) = rest.split_at(end);
            Some(piece)
        })
    })
}

/// The string that `words` start with.
pub fn read_string(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into_owned()
}

/// How many of `words` the string that they start with takes, if it ends.
pub fn string_length(words: &[u32]) -> Option<usize> {
    Some(
        words
            .iter()
            .position(|word| word.to_le_bytes().contains(&0))?
            + 1,
    )
}
