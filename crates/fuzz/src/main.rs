//! Fuzzing on stable Rust. A round is a function of its seed: it makes a file, spoils it, and compares
//! casemill with a plain reference. `cargo test` plays the first seeds of every target.
#![forbid(unsafe_code)]

mod checker;
mod files;
mod reader;
mod validator;

use std::{
    panic,
    process::ExitCode,
    time::{Duration, Instant},
};

use casemill_simd::Kernel;
use clap::{Parser, ValueEnum};
use rand::SeedableRng;

type Random = rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Target {
    Reader,
    Validator,
    Checker,
}

impl Target {
    /// Panics at a finding.
    fn play(self, seed: u64) {
        let random = &mut Random::seed_from_u64(seed);
        match self {
            Self::Reader => reader::round(random),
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

fn main() -> ExitCode {
    let (Cli { target, time, seed: first }, started) = (Cli::parse(), Instant::now());
    let mut seed = first;
    while seed == first || started.elapsed() < time {
        if panic::catch_unwind(|| target.play(seed)).is_err() {
            eprintln!("replay with --seed {seed} --time 0s");
            return ExitCode::FAILURE;
        }
        seed += 1;
    }
    let kernels: Vec<_> = Kernel::available().map(Kernel::name).collect();
    println!("{} rounds on {}: no finding", seed - first, kernels.join(", "));
    ExitCode::SUCCESS
}

#[test]
fn the_reader_agrees_with_its_reference() {
    (0..1200).for_each(|seed| Target::Reader.play(seed));
}

#[test]
fn the_validator_agrees_with_its_reference() {
    (0..600).for_each(|seed| Target::Validator.play(seed));
}

#[test]
fn the_checker_agrees_with_its_reference() {
    (0..600).for_each(|seed| Target::Checker.play(seed));
}
