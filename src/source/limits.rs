//! Every bound on the input. Each is far above real use, and keeps a compile within a 2 MB stack.

/// Expressions and statements inside each other. Operator chains and `else if` do not count.
pub const NESTING: u16 = 200;

/// SPIR-V's own limit on nested control flow, which an `else if` ladder does count towards.
pub const CONTROL_FLOW_NESTING: usize = 1023;

/// Scalars in a value that is built, compared or converted one scalar at a time.
pub const FLATTENED_SCALARS: u64 = 1 << 20;

/// SPIR-V's limit on the members of a struct and the cases of a switch.
pub const MEMBERS: usize = 16_383;

/// The elements of an array that is written out, since each is a word of one instruction.
pub const LISTED_ELEMENTS: usize = 65_532;

/// Errors reported by one compile.
pub const ERRORS: usize = 500;
