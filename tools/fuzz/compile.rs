//! The trial of `tests/mutants`, with libFuzzer keeping the mutants that reach new code.
//!
//! An input is a shader, and a fragment shader unless it has a `#pragma shader_stage`.

#![no_main]

#[path = "../../tests/mutants/mutate.rs"]
mod mutate;
#[expect(dead_code, reason = "nothing is counted here")]
#[path = "../../tests/mutants/oracle.rs"]
mod oracle;
#[path = "../../tests/mutants/trial.rs"]
mod trial;

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use shaderc_rs::{Source, StageChoice, options::Stage};

fuzz_target!(|bytes: &[u8]| {
    let mut random = Rng::with_seed(bytes.len() as u64);
    let flags = trial::Flags::random(&mut random);
    let stage = StageChoice::Pragma(Some(Stage::Fragment));
    let source = Source::new("input", shaderc_rs::decode(bytes), stage);
    if let Some(words) = flags.compile(&source) {
        if std::env::var_os("VALIDATE_MUTANTS").is_some() {
            let mut oracle = oracle::Oracle::new();
            oracle.add(0, &words, flags.validator_arguments(&source));
            for (_, complaint) in oracle.complaints() {
                assert!(flags.excuses(&source, &complaint), "{flags:?}: {complaint}");
            }
        }
        trial::damage_module(words, &mut random);
    }
});

fuzz_mutator!(|bytes: &mut [u8], length: usize, room: usize, seed: u32| {
    if seed.is_multiple_of(4) {
        return fuzzer_mutate(bytes, length, room);
    }
    let text = String::from_utf8_lossy(&bytes[..length]);
    let mutant = mutate::mutate(&text, &mut Rng::with_seed(seed.into()));
    let length = mutant.len().min(room);
    bytes[..length].copy_from_slice(&mutant.as_bytes()[..length]);
    length
});
