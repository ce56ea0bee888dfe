//! The C interfaces of libshaderc, DXC and glslang, each a translation into the Rust API.
//!
//! # Safety
//!
//! Every pointer is null or what the interface's header says that it is. [`ffi`] and [`com`] turn
//! that promise into types, which only a caller from C can make. Elsewhere `unsafe` only pairs a
//! pointer with its length, or calls a caller's callback.

mod com;
mod dxc;
mod ffi;
mod glslang;
mod shaderc;
