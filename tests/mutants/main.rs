//! Valid shaders, damaged a few tokens at a time: none may crash the compiler, hang it, or give an
//! invalid module.
//!
//! By default this is a quick seeded run over `Test/`. `docs/testing.md` says how to make it a long
//! one.

mod mutate;
mod trial;

use std::{
    env, fs,
    panic::catch_unwind,
    path::{Path, PathBuf},
};

use fastrand::Rng;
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
        .filter(|(source, flags)| flags.compile(source).is_some())
        .collect()
}

#[test]
fn no_mutant_breaks_the_compiler() {
    let (corpus, first) = (corpus(), setting("MUTANT_SEED", 0));
    let validates = setting("VALIDATE_MUTANTS", 0) != 0;
    let (mut accepted, mut faults) = (0, 0);
    for seed in first..first + setting("MUTANTS", 1000) {
        let mut random = Rng::with_seed(seed);
        let (original, flags) = &corpus[random.usize(..corpus.len())];
        let mut source = original.clone();
        source.text = mutate::mutate(&source.text, &mut random).into();
        // It is written first, so that a hang or an abort leaves it behind too.
        let name = Path::new(&*source.name).file_name().unwrap().display();
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}.{name}"));
        fs::write(&kept, format!("{}\n// {flags:?}\n", source.text)).unwrap();
        let outcome = catch_unwind(|| {
            let words = flags.compile(&source)?;
            trial::damage_module(words.clone(), &mut Rng::with_seed(seed));
            Some(if validates {
                flags.validate(&words)
            } else {
                Ok(())
            })
        });
        let verdict = outcome.unwrap_or_else(|_| Some(Err("a panic".to_owned())));
        accepted += usize::from(verdict.is_some());
        if let Some(Err(fault)) = verdict {
            println!("{}: {fault}", kept.display());
            faults += 1;
        } else {
            fs::remove_file(kept).unwrap();
        }
    }
    println!("{accepted} mutants were accepted, and {faults} show a fault");
    assert!(accepted > 0 && faults == 0);
}
