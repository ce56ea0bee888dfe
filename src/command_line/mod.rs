//! The command lines of glslang, glslc and DXC, each read by a table of flags into [`Task`]s.
//!
//! The program and the C library share this. It is no part of the stable API. Reading a command
//! line writes nothing, and reads only the files of limits that it names.

mod dxc;
mod flags;
mod glslang;
mod glslc;
mod invocation;
mod product;
mod replies;
mod task;
mod tool;

pub use flags::{Flag, Group};
pub use invocation::{classify, minor_version, spirv_version};
pub use product::{Product, Words, make_rule, make_words};
pub use replies::{DXC_VERSION, GLSLANG_VERSION, default_limits};
pub use task::{Depfile, Destination, Input, Log, Task, read, read_text};
pub use tool::{Plan, Tool};
