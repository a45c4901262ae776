//! Fuzzing on stable Rust. A round is a function of its seed: it makes a file, spoils it, and compares
//! casemill with a plain reference. `cargo test` plays the first seeds of every target.
#![forbid(unsafe_code)]

mod checker;
mod extractor;
mod files;
mod reader;
mod settings;
mod validator;

use std::{
    panic,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use casemill_simd::Kernel;
use clap::{Parser, ValueEnum};
use rand::SeedableRng;

type Random = rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Target {
    Reader,
    Extractor,
    Validator,
    Checker,
}

impl Target {
    /// Panics at a finding.
    fn play(self, seed: u64) {
        let random = &mut Random::seed_from_u64(seed);
        match self {
            Self::Reader => reader::round(random),
            Self::Extractor => extractor::round(random),
            Self::Validator => validator::round(random),
            Self::Checker => checker::round(random),
        }
    }
}

/// Compare a part of casemill with its plain reference, on every kernel of this processor
#[derive(Debug, Parser)]
struct Cli {
    target: Target,
    /// How long to go on; 0s plays one round
    #[arg(long, default_value = "10m", value_parser = humantime::parse_duration)]
    time: Duration,
    /// The first round's seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() {
    let (Cli { target, time, seed: first }, started) = (Cli::parse(), Instant::now());
    // A hook, because a release build aborts at a panic.
    static PLAYING: AtomicU64 = AtomicU64::new(0);
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |finding| {
        report(finding);
        eprintln!("replay with --seed {} --time 0s", PLAYING.load(Relaxed));
    }));
    let mut seed = first;
    while seed == first || started.elapsed() < time {
        PLAYING.store(seed, Relaxed);
        target.play(seed);
        seed += 1;
    }
    let kernels: Vec<_> = Kernel::available().map(Kernel::name).collect();
    println!("{} rounds on {}: no finding", seed - first, kernels.join(", "));
}

#[test]
fn the_reader_agrees_with_its_reference() {
    (0..1200).for_each(|seed| Target::Reader.play(seed));
}

#[test]
fn the_extractor_agrees_with_its_reference() {
    (0..400).for_each(|seed| Target::Extractor.play(seed));
}

#[test]
fn the_validator_agrees_with_its_reference() {
    (0..600).for_each(|seed| Target::Validator.play(seed));
}

#[test]
fn the_checker_agrees_with_its_reference() {
    (0..600).for_each(|seed| Target::Checker.play(seed));
}
