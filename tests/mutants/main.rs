//! Valid shaders, damaged a few tokens at a time: none may crash the compiler, hang it, or give an
//! invalid module.
//!
//! By default this is a quick seeded run over `Test/`. `docs/testing.md` says how to make it a long
//! one.

mod mutate;
mod oracle;
mod trial;

use std::{
    collections::HashSet,
    env, fs,
    hash::{BuildHasher, RandomState},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use fastrand::Rng;
use oracle::Oracle;
use shaderc_rs::{Source, options::Stage};
use trial::Flags;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

fn read(path: &Path) -> Option<Source> {
    let name = path.to_str()?;
    let stage = Stage::from_extension(name.trim_end_matches(".hlsl").rsplit('.').next()?)?;
    Some(Source::new(
        name,
        shaderc_rs::decode(&fs::read(path).ok()?),
        stage,
    ))
}

/// Each shader with each of a few sets of flags under which it compiles.
fn corpus() -> Vec<(Source, Flags)> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("Test");
    let folder = env::var_os("MUTANT_CORPUS").map_or(own, PathBuf::from);
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    let mut random = Rng::with_seed(setting("MUTANT_SEED", 0));
    let sources = entries.filter_map(|entry| read(entry.ok()?.path()));
    let pairs =
        sources.flat_map(|source| [(); 4].map(|()| (source.clone(), Flags::random(&mut random))));
    pairs
        .filter(|(source, flags)| !matches!(catch_unwind(|| flags.compile(source)), Ok(None)))
        .collect()
}

/// The modules of so many mutants are validated together.
const BATCH: u64 = 20_000;

struct Mutant {
    source: Source,
    flags: Flags,
    /// Where it is kept while it runs, and afterwards if it shows a fault.
    path: PathBuf,
}

impl Mutant {
    /// Writes it at once, so that a hang or an abort leaves it behind too.
    fn new(corpus: &[(Source, Flags)], seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (mut source, flags) = corpus[random.usize(..corpus.len())].clone();
        source.text = mutate::mutate(&source.text, &mut random).into();
        let name = Path::new(&*source.name).file_name().unwrap().display();
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}.{name}"));
        fs::write(&path, format!("{}\n// {flags:?}\n", source.text)).unwrap();
        Self {
            source,
            flags,
            path,
        }
    }
}

#[test]
fn no_mutant_breaks_the_compiler() {
    let (corpus, first) = (corpus(), setting("MUTANT_SEED", 0));
    let last = first + setting("MUTANTS", 1000) - 1;
    let mut oracle = (setting("VALIDATE_MUTANTS", 0) != 0).then(Oracle::new);
    let (mut accepted, mut faults) = (0, 0);
    // Most mutants give a module that an earlier one gave.
    let (hasher, mut seen) = (RandomState::new(), HashSet::new());
    let mut fault = |mutant: Mutant, complaint: &str| {
        println!("{}: {complaint}", mutant.path.display());
        faults += 1;
    };
    for seed in first..=last {
        let mutant = Mutant::new(&corpus, seed);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let words = mutant.flags.compile(&mutant.source)?;
            accepted += 1;
            let arguments = mutant.flags.validator_arguments(&mutant.source);
            if seen.insert(hasher.hash_one((&words, &arguments))) {
                trial::damage_module(words.clone(), &mut Rng::with_seed(seed));
                oracle.as_mut()?.add(seed, &words, arguments);
            }
            Some(())
        }));
        match outcome {
            Ok(_) => fs::remove_file(mutant.path).unwrap(),
            Err(_) => fault(mutant, "an internal error"),
        }
        if let Some(oracle) = oracle
            .as_mut()
            .filter(|_| seed == last || seed % BATCH == 0)
        {
            for (seed, complaint) in oracle.complaints() {
                let mutant = Mutant::new(&corpus, seed);
                match mutant.flags.excuses(&mutant.source, &complaint) {
                    true => fs::remove_file(mutant.path).unwrap(),
                    false => fault(mutant, &complaint),
                }
            }
        }
    }
    let distinct = seen.len();
    println!(
        "{accepted} mutants were accepted, with {distinct} distinct modules and {faults} faults"
    );
    assert!(accepted > 0 && faults == 0);
}
