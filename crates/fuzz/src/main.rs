//! A fuzzer that compares casemill with plain reference implementations, on stable Rust.
//!
//! casemill reads with vector code, on several threads, in batches whose borders are guesses. A bug there
//! may show only on an odd file that is cut at an odd place. So a *round* of the fuzzer makes a random
//! file, often corrupts a few bytes of it, and checks two things: that casemill agrees with a slow and
//! obvious reference, and that its result does not depend on the kernel, the threads, the batches or
//! the size of a read.
//!
//! A round depends only on its seed, so a failure is easy to repeat:
//!
//! ```text
//! cargo run --release -p casemill-fuzz -- reader --time 10m
//! cargo run --release -p casemill-fuzz -- reader --seed 4711 --time 0s
//! ```
//!
//! `cargo test` runs the first seeds of every target. Adding, removing or reordering a random draw changes
//! the round of every seed.
//!
//! Each [`Target`] is a module with a function `round`; start with [`reader`]. They share [`files`], which
//! makes the inputs, [`settings`], which draws the ways to run casemill, and [`problems`], which has all
//! that differs between the two problems.
#![forbid(unsafe_code)]

mod checker;
mod description;
mod extractor;
mod files;
mod problems;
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
    Description,
}

impl Target {
    /// Panics if casemill gives a wrong result.
    fn run_round(self, seed: u64) {
        let random = &mut Random::seed_from_u64(seed);
        match self {
            Self::Reader => reader::round(random),
            Self::Extractor => {
                extractor::round(random);
                (0..extractor::MISCOUNTED_ROUNDS).for_each(|_| extractor::miscounted_round(random));
            }
            Self::Validator => validator::round(random),
            Self::Checker => checker::round(random),
            Self::Description => _ = description::round(random),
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
    let Cli { target, time, seed: first } = Cli::parse();
    let started = Instant::now();
    // A release build aborts at a panic, so it cannot be caught. The panic hook prints the seed instead.
    static CURRENT_SEED: AtomicU64 = AtomicU64::new(0);
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        default_hook(info);
        eprintln!("replay with --seed {} --time 0s", CURRENT_SEED.load(Relaxed));
    }));
    let mut seed = first;
    while seed == first || started.elapsed() < time {
        CURRENT_SEED.store(seed, Relaxed);
        target.run_round(seed);
        seed += 1;
    }
    let kernels: Vec<_> = Kernel::available().map(Kernel::name).collect();
    println!("{} rounds on {}: no finding", seed - first, kernels.join(", "));
}

#[test]
fn the_reader_agrees_with_its_reference() {
    (0..1200).for_each(|seed| Target::Reader.run_round(seed));
}

#[test]
fn the_extractor_agrees_with_its_reference() {
    (0..400).for_each(|seed| Target::Extractor.run_round(seed));
}

#[test]
fn the_validator_agrees_with_its_reference() {
    (0..600).for_each(|seed| Target::Validator.run_round(seed));
}

#[test]
fn the_checker_agrees_with_its_reference() {
    (0..600).for_each(|seed| Target::Checker.run_round(seed));
}

#[test]
fn descriptions_agree_with_their_reference() {
    use description::Outcome::*;
    let round = |seed| description::round(&mut Random::seed_from_u64(seed));
    let outcomes: Vec<_> = (0..1000).flat_map(round).collect();
    let count = |wanted| outcomes.iter().filter(|&&it| it == wanted).count();
    for (outcome, least) in [
        (Valid, 1000),
        (Invalid, 1000),
        (Mended, 100),
        (Mistake, 30),
        (GarbageAccepted, 300),
        (GarbageRefused, 1000),
        (Generated, 500),
    ] {
        assert!(count(outcome) >= least, "only {} are {outcome:?}", count(outcome));
    }
    assert!(count(GivenUp) < 100);
    assert!(count(NotGenerated) < 20, "{} were not generated", count(NotGenerated));
}
