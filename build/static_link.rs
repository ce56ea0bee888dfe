//! Links the release program statically on Linux: loading three shared libraries takes longer than
//! compiling an everyday shader.
//!
//! `+crt-static` would do it, but a package cannot set that for its own program alone. So the
//! linker is given scripts under the names of the shared libraries, which send it to their
//! archives.

use std::{env, fs, io, path::Path, process::Command};

/// What `rustc` links, and what the linker takes in its place.
const SUBSTITUTES: [(&str, &[&str]); 3] = [
    ("libgcc_s.so", &["libgcc_eh.a", "libgcc.a"]),
    ("libm.so", &["libm.a"]),
    ("libc.so", &["libc.a", "libgcc_eh.a", "libgcc.a"]),
];

/// The functions that most compiles run. Side by side they cost a third fewer page faults.
const FUNCTION_ORDER: &str = "build/function_order.txt";

pub fn configure(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=SHADERC_RS_DYNAMIC");
    println!("cargo::rerun-if-changed={FUNCTION_ORDER}");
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
    for (library, archives) in SUBSTITUTES {
        fs::write(
            folder.join(library),
            format!("GROUP(-l:{})", archives.join(" -l:")),
        )?;
    }
    let order = Path::new(&variable("CARGO_MANIFEST_DIR")).join(FUNCTION_ORDER);
    let script = folder.join("order.ld");
    fs::write(&script, ordering_script(&fs::read_to_string(&order)?))?;
    let arguments = [
        format!("-L{}", folder.display()),
        "-static".to_owned(),
        "-no-pie".to_owned(),
        "-Wl,--no-warn-symbol-ordering".to_owned(),
        format!("-Wl,--symbol-ordering-file={}", order.display()),
        format!("-Wl,-T,{}", script.display()),
        // Despite its name, this makes LLD 22 write the file in one piece. Linux then caches it in
        // large pages, as it does an installed copy, and those are faster to map.
        "-Wl,--mmap-output-file".to_owned(),
    ];
    // Only LLD takes an order, and some distributions install the archives only on request.
    fs::write(folder.join("probe.rs"), "fn main() {}")?;
    let links = |arguments: &&[String]| {
        let works =
            |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
        let flags = arguments
            .iter()
            .map(|argument| format!("-Clink-arg={argument}"));
        works(
            Command::new(variable("RUSTC"))
                .current_dir(&folder)
                .arg("probe.rs")
                .args(flags),
        ) && works(&mut Command::new(folder.join("probe")))
    };
    for argument in [&arguments[..], &arguments[..3]]
        .into_iter()
        .find(links)
        .unwrap_or_default()
    {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// Gathers the functions that are listed as patterns, which an ordering file does not take, and
/// their jump tables.
fn ordering_script(order: &str) -> String {
    let gather = |section: &str, infix: &str| {
        let patterns = order.lines().filter(|name| name.ends_with('*'));
        let inputs: String = patterns
            .map(|name| format!("*({section}.{name} {section}.{infix}.{name})\n"))
            .collect();
        format!("SECTIONS {{ {section}.hot : {{\n{inputs}}} }} INSERT BEFORE {section};\n")
    };
    gather(".rodata", ".Lswitch.table") + &gather(".text", "unlikely")
}
