//! Hunts for boards within the statement's bounds that the search is slow to prove.
//!
//! ```sh
//! cargo run --release -p casemill-knight --example hunt -- SEED STEPS [FAMILY...] > slow.in
//! ```
//!
//! For each family it draws boards, and then climbs: it keeps changing the slowest ones a little.
//! Each of the two stages may spend `STEPS` steps of the search. The slowest board of each family
//! goes to standard output, in one input file, and a table goes to standard error.
//!
//! Boards are ranked by their steps and not by a clock, so the same arguments find the same boards
//! however busy the machine is. A step takes a fraction of a millisecond.

mod families;
mod layout;
mod mutation;

use std::cmp::Reverse;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use casemill_knight::Search;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use families::{Draw, FAMILIES};
use layout::Layout;

/// How many of the slowest boards are kept to climb from.
const KEPT: usize = 4;
/// A search is given up after this many steps.
const MAX_STEPS: u64 = 100_000;

/// A board, and how its search went.
struct Trial {
    layout: Layout,
    steps: u64,
    time: Duration,
    bounds: (u64, u64),
}

impl Trial {
    fn run(layout: Layout) -> Self {
        let (start, steps) = (Instant::now(), AtomicU64::new(0));
        let search = Search::new(layout.distances());
        search.work(&|| steps.fetch_add(1, Ordering::Relaxed) >= MAX_STEPS);
        Self { layout, steps: steps.into_inner(), time: start.elapsed(), bounds: search.bounds() }
    }
}

/// Tries the boards that `next` makes, given the `slowest` so far, until `budget` steps are spent.
/// Returns how many it tried.
fn hunt(slowest: &mut Vec<Trial>, budget: u64, mut next: impl FnMut(&[Trial]) -> Layout) -> u64 {
    let (mut spent, mut tried) = (0, 0);
    while spent <= budget {
        let layout = next(slowest);
        spent += 1;
        if slowest.iter().all(|kept| kept.layout != layout) {
            let trial = Trial::run(layout);
            spent += trial.steps;
            tried += 1;
            slowest.push(trial);
            slowest.sort_by_key(|trial| Reverse(trial.steps));
            slowest.truncate(KEPT);
        }
    }
    tried
}

/// The slowest board that is found from one family. Reports on both stages.
fn hunt_family((name, draw): (&str, Draw), seed: u64, budget: u64) -> Layout {
    let report = |stage: &str, tried: u64, Trial { steps, time, bounds, .. }: &Trial| {
        let answer = match bounds {
            (lower, upper) if lower == upper => format!("{upper} moves"),
            (lower, upper) => format!("{lower} to {upper} moves, not proven"),
        };
        eprintln!("{name:9} {tried:6} {stage}, slowest {steps:6} steps, {time:8.2?}, {answer}");
    };
    let (mut random, mut slowest) = (Random::seed_from_u64(seed), Vec::new());
    let tried = hunt(&mut slowest, budget, |_| draw(&mut random));
    report("drawn  ", tried, &slowest[0]);
    let tried = hunt(&mut slowest, budget, |kept| {
        let parent = kept.choose(&mut random).expect("a board has been drawn");
        mutation::mutated(&parent.layout, &mut random)
    });
    report("changed", tried, &slowest[0]);
    slowest.swap_remove(0).layout
}

/// Runs the hunt that `arguments` ask for. `None` if they make no sense.
fn run(arguments: &[String]) -> Option<()> {
    let [seed, budget, names @ ..] = arguments else { return None };
    let (seed, budget) = (seed.parse().ok()?, budget.parse().ok()?);
    let named = |name: &String| FAMILIES.into_iter().find(|family| family.0 == name);
    let families: Vec<_> = match names {
        [] => FAMILIES.into(),
        _ => names.iter().map(named).collect::<Option<_>>()?,
    };
    println!("{}", families.len());
    families.into_iter().for_each(|family| print!("{}", hunt_family(family, seed, budget)));
    Some(())
}

fn main() -> ExitCode {
    if run(&std::env::args().skip(1).collect::<Vec<_>>()).is_some() {
        return ExitCode::SUCCESS;
    }
    let names = FAMILIES.map(|(name, _)| name).join(", ");
    eprintln!("usage: hunt SEED STEPS [FAMILY...] > slow.in\nThe families are {names}.");
    ExitCode::from(2)
}
