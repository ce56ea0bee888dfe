//! Links the release program statically on Linux: loading three shared libraries takes longer than
//! compiling an everyday shader. It stays position-independent, so its addresses are randomised.
//!
//! `+crt-static` would do it, but a package cannot set that for its own program alone, and in
//! `.cargo/config.toml` it also reaches procedural macros, which then fail to build. So the linker
//! is given scripts under the names of the shared libraries, which send it to their archives.

use std::{env, fs, io, path::Path, process::Command};

/// What `rustc` links, and what the linker takes in its place.
const SUBSTITUTES: [(&str, &str); 3] = [
    ("libgcc_s.so", "GROUP(-l:libgcc_eh.a -l:libgcc.a)"),
    ("libm.so", "GROUP(-l:libm.a)"),
    ("libc.so", "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)"),
];

pub fn configure(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=SHADERC_RS_DYNAMIC");
    let variable = |name| env::var(name).unwrap_or_default();
    let wanted = variable("PROFILE") == "release" && variable("SHADERC_RS_DYNAMIC").is_empty();
    let native_glibc =
        variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("-linux-gnu");
    // Whoever passes flags to `rustc` or names a linker has their own idea of how to link.
    let customised =
        !variable("CARGO_ENCODED_RUSTFLAGS").is_empty() || !variable("RUSTC_LINKER").is_empty();
    if !wanted || !native_glibc || customised || variable("CARGO_FEATURE_CLI").is_empty() {
        return Ok(());
    }
    let folder = out.join("static");
    fs::create_dir_all(&folder)?;
    for (library, script) in SUBSTITUTES {
        fs::write(folder.join(library), script)?;
    }
    let arguments = [format!("-L{}", folder.display()), "-static-pie".to_owned()];

    // Some distributions install the archives only on request.
    fs::write(folder.join("probe.rs"), "fn main() {}")?;
    let mut probe = Command::new(variable("RUSTC"));
    probe.current_dir(&folder).arg("probe.rs");
    probe.args(arguments.iter().map(|it| format!("-Clink-arg={it}")));
    let works = |mut command: Command| command.output().is_ok_and(|it| it.status.success());
    if works(probe) && works(Command::new(folder.join("probe"))) {
        for argument in arguments {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}
