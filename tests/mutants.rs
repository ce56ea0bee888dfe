//! Valid shaders, damaged a few tokens at a time: none may crash the compiler, hang it, or give an invalid module.
//!
//! By default this is a quick seeded run over `Test/`. `docs/testing.md` says how to make it a long one.

use std::{
    env, fs,
    io::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use fastrand::Rng;
use shaderc_rs::{
    Compiler, Disassembly, FileIncluder, Goal, Source,
    options::{HlslDialect, Optimisation, Options, Stage, Target},
};

const TOO_LONG: Duration = Duration::from_secs(10);
/// What the edges of the grammar and of the number types are made of.
const SPICE: &str = "0 1 -1 4294967295 2147483648 1e39 0.0 ( ) [ ] { } , ; . : ? = # ## \n#if \n#define \\ \" /* const in out struct void";

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

fn corpus() -> Vec<Source> {
    let folder = env::var_os("MUTANT_CORPUS").map_or(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("Test"),
        PathBuf::from,
    );
    let shaders = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter_map(|entry| {
            let name = entry.path().to_str()?;
            let stage = name
                .trim_end_matches(".hlsl")
                .rsplit('.')
                .next()
                .and_then(Stage::from_extension)?;
            Some(Source::new(
                name,
                shaderc_rs::decode(&fs::read(name).ok()?),
                stage,
            ))
        });
    shaders.collect()
}

/// Words, and single other characters, each with the blanks after it.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let pairs = text.char_indices().skip(1).zip(text.chars());
    let starts = pairs
        .filter(|&((_, next), last)| !(next.is_whitespace() || is_word(next) && is_word(last)));
    let bounds: Vec<_> = [0]
        .into_iter()
        .chain(starts.map(|((at, _), _)| at))
        .chain([text.len()])
        .collect();
    bounds
        .windows(2)
        .map(|pair| &text[pair[0]..pair[1]])
        .collect()
}

fn mutate(text: &str, random: &mut Rng) -> String {
    let mut tokens = tokens(text);
    for _ in 0..random.usize(1..4) {
        let [at, other] = [(); 2].map(|()| random.usize(..tokens.len()));
        // A token of the same sort often keeps the shader valid, and so reaches the later stages.
        let sort = |token: &str| {
            token
                .chars()
                .next()
                .map(|first| (first.is_alphabetic(), first.is_numeric()))
        };
        let alike = tokens[other..]
            .iter()
            .copied()
            .find(|token| sort(token) == sort(tokens[at]));
        match random.u8(..8) {
            0 => tokens[at] = "",
            1 => tokens.swap(at, other),
            2 => tokens.insert(at, tokens[other]),
            3 => {
                tokens[at] = random
                    .choice(SPICE.split(' ').collect::<Vec<_>>())
                    .unwrap_or_default()
            }
            _ => tokens[at] = alike.unwrap_or_default(),
        }
    }
    tokens.concat()
}

fn validate(words: &[u32]) -> Result<(), String> {
    let mut command = Command::new("spirv-val");
    command.args([
        "--target-env",
        "vulkan1.3",
        "--scalar-block-layout",
        "--workgroup-scalar-block-layout",
        "-",
    ]);
    let mut child = command
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("spirv-val is on PATH");
    let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    child.stdin.take().unwrap().write_all(&bytes).unwrap();
    let output = child.wait_with_output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr)
        .lines()
        .next()
        .unwrap_or_default()
        .to_owned();
    if output.status.success() {
        Ok(())
    } else {
        Err(complaint)
    }
}

/// The module's text and its words, damaged in turn, go through the assembler and the reader.
fn damage_module(mut words: Vec<u32>, random: &mut Rng) {
    let text = shaderc_rs::disassemble(&words, Disassembly::default())
        .expect("our own module is well formed");
    drop(Compiler::default().assemble(&mutate(&text, random), None));
    let at = random.usize(..words.len());
    words[at] ^= 1 << random.u32(..32);
    words.truncate(if random.u8(..4) == 0 { at } else { words.len() });
    drop(
        [Disassembly::default(), Disassembly::Listing]
            .map(|form| shaderc_rs::disassemble(&words, form)),
    );
    drop(shaderc_rs::reflect(&words));
}

#[test]
fn no_mutant_breaks_the_compiler() {
    let (corpus, first, validates) = (
        corpus(),
        setting("MUTANT_SEED", 0),
        setting("VALIDATE_MUTANTS", 0) != 0,
    );
    let (mut accepted, mut faults) = (0, Vec::new());
    for seed in first..first + setting("MUTANTS", 2000) {
        let mut random = Rng::with_seed(seed);
        let mut source = corpus[random.usize(..corpus.len())].clone();
        source.text = mutate(&source.text, &mut random).into();
        let mut options = Options::default();
        options.target = Some(Target::vulkan(3));
        (
            options.bindings.auto_bind,
            options.bindings.auto_locate,
            options.warnings.all,
        ) = (true, true, true);
        options.hlsl.dialect = if random.bool() {
            HlslDialect::Dxc
        } else {
            HlslDialect::Glslang
        };
        options.codegen.optimisation = if random.bool() {
            Optimisation::Speed
        } else {
            Optimisation::None
        };
        let flags = format!(
            "{:?}, {:?}",
            options.hlsl.dialect, options.codegen.optimisation
        );
        let start = Instant::now();
        let verdict = catch_unwind(AssertUnwindSafe(|| {
            let mut build = Compiler::default().build(
                &[source.clone()],
                Goal::Spirv,
                &options,
                &mut FileIncluder::default(),
            );
            shaderc_rs::render(
                &build.diagnostics,
                shaderc_rs::Style::Human { colour: false },
            );
            let Some(module) = build.modules.pop() else {
                return Ok(());
            };
            accepted += 1;
            damage_module(module.words.clone(), &mut random);
            if validates {
                validate(&module.words)
            } else {
                Ok(())
            }
        }));
        let fault = match verdict {
            Err(_) => "a panic".to_owned(),
            Ok(Err(complaint)) => complaint,
            Ok(Ok(())) if start.elapsed() > TOO_LONG => format!("{:?}", start.elapsed()),
            Ok(Ok(())) => continue,
        };
        let name = Path::new(&*source.name)
            .file_name()
            .unwrap_or_default()
            .display();
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}.{name}"));
        fs::write(&kept, &*source.text).unwrap();
        faults.push(format!("{} ({flags}): {fault}", kept.display()));
    }
    println!("{accepted} mutants were accepted");
    assert!(accepted > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
