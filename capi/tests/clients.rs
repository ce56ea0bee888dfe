//! Programs in C and C++ that use each interface as an engine does.
//!
//! `CFLAGS` are added to the compiler's, as in `CFLAGS=-fsanitize=address`.

#![cfg(unix)]

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

/// Cargo builds only a Rust library for a package's tests, and adding one would cost the C
/// libraries their link-time optimisation.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut build = Command::new(env!("CARGO"));
    // With both packages, the compiler is the one that a plain `cargo build` makes.
    build.args(["build", "--package=shaderc-rs", "--package=shaderc-rs-capi"]);
    assert!(build.status().unwrap().success());
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("debug/libshaderc.a")
});

fn run(compiler: &str, source: &str) {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.replace('.', "-"));
    let mut build = Command::new(compiler);
    build
        .args(["-Wall", "-Werror", "-Iinclude", "-pthread", "-o"])
        .arg(&program);
    build
        .arg(format!("tests/clients/{source}"))
        .arg(&*LIBRARY)
        .args(["-lm", "-ldl"]);
    build.args(env::var("CFLAGS").unwrap_or_default().split_whitespace());
    assert!(build.status().unwrap().success(), "{build:?}");
    assert!(Command::new(program).status().unwrap().success());
}

#[test]
fn libshaderc() {
    run("cc", "shaderc.c");
}

#[test]
fn libshaderc_classes() {
    run("c++", "shaderc.cpp");
}

#[test]
fn libdxcompiler() {
    run("c++", "dxc.cpp");
}

#[test]
#[ignore = "needs glslang's own headers, by `-I` in CFLAGS"]
fn libglslang() {
    run("cc", "glslang.c");
}
