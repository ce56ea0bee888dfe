//! One test for each shader in `Test/`: what the compiler prints must equal
//! `Test/baseResults/NAME.out`.
//!
//! `docs/testing.md` describes the comments by which a shader states its flags and its results.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode, Output},
};

use libtest_mimic::{Arguments, Failed, Trial};

const DEFAULT_RUN: &str = "-V --spirv-dis";
const UPDATE: &str = "UPDATE_BASELINES=1 cargo test --test baselines";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    Compare,
    /// Also gives each module to `spirv-val`, and to `spirv-run` if the shader states its results.
    Validate,
    Update,
}

fn main() -> ExitCode {
    let is_set = |name| env::var_os(name).is_some_and(|value| value != "0" && !value.is_empty());
    let mode = match () {
        () if is_set("UPDATE_BASELINES") => Mode::Update,
        () if is_set("VALIDATE_BASELINES") => Mode::Validate,
        () => Mode::Compare,
    };
    let shaders = file_names(&shader_folder())
        .map(|name| Trial::test(name.clone(), move || check(&name, mode)));
    let trials = shaders.chain([Trial::test("no_baseline_is_stale", move || {
        check_stale(mode)
    })]);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn shader_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("Test")
}

fn baseline_folder() -> PathBuf {
    shader_folder().join("baseResults")
}

fn file_names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder)
        .expect("the folder is in the repository")
        .flatten();
    let mut names: Vec<_> = entries
        .filter(|entry| entry.path().is_file())
        .map(|entry| entry.file_name())
        .collect();
    names.sort();
    names
        .into_iter()
        .map(|name| name.display().to_string())
        .filter(|name| !name.starts_with('.'))
}

fn check_stale(mode: Mode) -> Result<(), Failed> {
    let has_shader = |name: &str| {
        name.strip_suffix(".out")
            .is_some_and(|shader| shader_folder().join(shader).is_file())
    };
    let stale: Vec<_> = file_names(&baseline_folder())
        .filter(|name| !has_shader(name))
        .collect();
    if mode == Mode::Update {
        stale
            .iter()
            .try_for_each(|name| fs::remove_file(baseline_folder().join(name)))?;
    } else if !stale.is_empty() {
        return Err(format!("no shader has {stale:?}; remove them with {UPDATE}").into());
    }
    Ok(())
}

fn check(name: &str, mode: Mode) -> Result<(), Failed> {
    let source = shaderc_rs::decode(&fs::read(shader_folder().join(name))?);
    let stated = |key: &'static str| {
        source
            .lines()
            .filter_map(move |line| line.strip_prefix(key))
            .map(str::trim)
    };
    let mut runs: Vec<_> = stated("// run:").collect();
    if runs.is_empty() {
        runs.push(DEFAULT_RUN);
    }
    let mut actual = String::new();
    for run in runs {
        let module = tempfile::NamedTempFile::new()?.into_temp_path();
        actual += &compile(name, run, &module)?;
        if mode >= Mode::Validate && fs::metadata(&module)?.len() > 0 {
            validate(run, &module)?;
            stated("// words:").try_for_each(|words| execute(words, &module))?;
        } else if mode >= Mode::Validate && stated("// words:").next().is_some() {
            return Err(format!("there is no module to run:\n{actual}").into());
        }
    }
    let path = baseline_folder().join(format!("{name}.out"));
    if mode == Mode::Update {
        return Ok(fs::write(path, actual)?);
    }
    let expected = fs::read_to_string(path)
        .map_err(|_| format!("there is no baseline; make it with {UPDATE} {name}"))?;
    let diff = similar::TextDiff::from_lines(&expected, &actual);
    match expected == actual {
        true => Ok(()),
        false => Err(format!(
            "{}\nIf this is right: {UPDATE} {name}",
            diff.unified_diff().header("baseline", "now")
        )
        .into()),
    }
}

/// The transcript of one run.
fn compile(name: &str, run: &str, module: &Path) -> Result<String, Failed> {
    let arguments = shlex::split(run).ok_or("a quote in `// run:` is not closed")?;
    let has = |prefixes: &[&str]| {
        arguments
            .iter()
            .any(|word| prefixes.iter().any(|prefix| word.starts_with(prefix)))
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_shaderc-rs"));
    command
        .current_dir(shader_folder())
        .args(&arguments)
        .arg(name);
    match arguments.first().map(String::as_str) {
        Some("dxc") => command.arg("-Fo").arg(module),
        Some("glslc") if !has(&["-E", "-M", "-o"]) => command.arg("-o").arg(module),
        Some("glslc") => &mut command,
        _ if has(&["-V", "-G", "-H", "--target-env"]) => {
            command.arg("--quiet").arg("-o").arg(module)
        }
        _ => &mut command,
    };
    let output = command.output()?;
    let ending = match output.status.code() {
        Some(0) => String::new(),
        Some(code @ 1..=5) => format!("exit {code}\n"),
        _ => return Err(format!("the compiler crashed:\n{}", text(&output)).into()),
    };
    Ok(format!(
        "$ shaderc-rs {run} {name}\n{}{ending}",
        text(&output)
    ))
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

fn judge(program: &str, arguments: &[&str], module: &Path) -> Result<String, Failed> {
    let output = Command::new(program).args(arguments).arg(module).output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(format!("{program}: {}", text(&output)).into()),
    }
}

fn validate(run: &str, module: &Path) -> Result<(), Failed> {
    // The first whose words are in the flags.
    const ENVIRONMENTS: [(&str, &str); 10] = [
        ("universal1.5", "spv1.5"),
        ("-G", "opengl4.5"),
        ("opengl", "opengl4.5"),
        ("vulkan1.4", "vulkan1.4"),
        ("vulkan1.3", "vulkan1.3"),
        ("spirv1.6", "vulkan1.3"),
        ("vulkan1.2", "vulkan1.2"),
        ("spirv1.5", "vulkan1.2"),
        ("spirv1.4", "vulkan1.1spv1.4"),
        ("vulkan1.1", "vulkan1.1"),
    ];
    let flags = run.replace("-Gis", "");
    let environment = ENVIRONMENTS
        .iter()
        .find(|(words, _)| flags.contains(words))
        .map_or("vulkan1.0", |row| row.1);
    let layouts = ["--scalar-block-layout", "--workgroup-scalar-block-layout"];
    judge(
        "spirv-val",
        &[&["--target-env", environment], &layouts[..]].concat(),
        module,
    )
    .map(drop)
}

fn execute(expected: &str, module: &Path) -> Result<(), Failed> {
    let found: Vec<u32> = serde_json::from_str(&judge("spirv-run", &["words"], module)?)?;
    let expected = expected
        .split_whitespace()
        .map(word)
        .collect::<Option<Vec<_>>>()
        .ok_or("a word is no number")?;
    match found.starts_with(&expected) {
        true => Ok(()),
        false => Err(format!(
            "the shader wrote {:?}, not {expected:?}",
            &found[..expected.len().min(found.len())]
        )
        .into()),
    }
}

/// The bits of `7`, `-7`, `0x7` or `7.0`.
fn word(text: &str) -> Option<u32> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text
            .parse::<i64>()
            .map(|value| value as u32)
            .or_else(|_| text.parse().map(f32::to_bits))
            .ok(),
    }
}
