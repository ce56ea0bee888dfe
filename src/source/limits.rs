//! Every bound on the input. Each is far above real use, and keeps a compile within a 2 MB stack.

/// Expressions and statements inside each other. Chains and `else if` do not count.
pub const NESTING: u16 = 256;

/// The links of a chain of `?:`, or of members, calls and subscripts. The tree has these one inside
/// another, so a long one is compiled on a stack of its own.
pub const CHAIN_LINKS: u16 = 4096;

/// SPIR-V's own limit on nested control flow, which an `else if` ladder does count towards.
pub const CONTROL_FLOW_NESTING: usize = 1023;

/// Scalars in a value that is built, compared or converted one scalar at a time.
pub const FLATTENED_SCALARS: u64 = 1 << 20;

/// SPIR-V's limit on the members of a struct and the cases of a switch.
pub const MEMBERS: usize = 16_383;

/// The elements of an array that is written out, since each is a word of one instruction.
pub const LISTED_ELEMENTS: usize = 65_532;

/// The members and elements that one global with resources in it is split into.
pub const SPLIT_PARTS: usize = 4096;

/// SPIR-V's limit on the ids of a module.
pub const INSTRUCTIONS: usize = 4_194_303;

/// Instructions that inlining or unrolling may add to make a module legal.
pub const EXPANDED_INSTRUCTIONS: usize = 1 << 21;

/// Instantiations of templates that each bring about the next. DXC allows 256.
pub const INSTANTIATION_DEPTH: u32 = 1024;

/// Instantiations and substitutions in a compile, beyond one for each of its tokens.
pub const INSTANTIATIONS: usize = 100_000;

/// Errors reported by one compile.
pub const ERRORS: usize = 500;

/// Tokens that all the macros of a compile read and make, counted at each step of expansion.
pub const EXPANDED_TOKENS: usize = 100_000_000;

/// Tokens that exist at once: the preprocessor's output, and the replacements on their way there.
pub const LIVE_TOKENS: usize = 12_000_000;

pub const MACRO_PARAMETERS: usize = 1024;

/// Files that include each other.
pub const INCLUDE_DEPTH: usize = 200;

/// Included text, counted each time that it is read.
pub const INCLUDED_BYTES: usize = 64 << 20;

/// What a compiler keeps between compiles: declarations that it has checked, and for each thread,
/// names and bytes of preprocessed headers. Past one of these it forgets them, and starts again.
pub const SHARED_VERDICTS: usize = 400_000;
pub const SHARED_NAMES: usize = 1 << 16;
pub const SHARED_BYTES: usize = 48 << 20;
