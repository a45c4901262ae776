//! Benchmarks of each stage of solving on its own, to tell which one a change has made faster or slower.
//!
//! | Group | What it times |
//! |---|---|
//! | `split` | cutting a file into batches |
//! | `scan` | reading and checking the cases of a batch, on each kernel |
//! | `parity` | the parity of a puzzle's inversions, on each kernel and by counting cycles |
//! | `inversions` | their exact number, on one thread and on all |
//! | `distances` | the knight's distances between pieces, by formula and by breadth-first search |
//! | `tour` | the knight's shortest tour, by each method |
//!
//! `cargo bench -p casemill-benches -- scan` runs one group. The programs in `peers/` are what the whole
//! command is compared with; see `docs/performance.md`.
#![allow(missing_docs)]

use std::{fmt::Write, time::Duration};

use bumpalo::Bump;
use casemill_io::{Cases, Document, Format, Input, Knight, Puzzle, ReadOptions};
use casemill_knight::{DistanceMethod, Distances, Search, Solver, Square};
use casemill_par::{Config, Mill};
use casemill_puzzle::{Summary, Tally};
use casemill_simd::{Kernel, dispatch};
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// The least size of the files that `split` and `scan` read.
const FILE_BYTES: usize = 16 << 20;

/// The size of the batches that `split` cuts.
const BATCH_BYTES: usize = 1 << 20;

/// The enemies on each board of a knight's file.
const FILE_ENEMIES: u32 = 5;

/// The time of a tour varies from board to board, so `tour` times this many together.
const KNIGHT_BOARDS: u64 = 32;

/// The numbers below `side` squared, in random order.
fn shuffled(side: u32, seed: u64) -> Vec<u32> {
    let mut tiles = Vec::from_iter(0..side * side);
    tiles.shuffle(&mut Random::seed_from_u64(seed));
    tiles
}

fn knight_boards(side: u32, enemies: usize) -> Vec<casemill_knight::Board> {
    let board = |seed| {
        let places = shuffled(side, seed).into_iter().take(enemies + 1);
        let pieces = Vec::from_iter(places.map(|place| Square::new(place / side, place % side)));
        casemill_knight::Board::new(side, side, pieces[0], &pieces[1..]).unwrap()
    };
    (0..KNIGHT_BOARDS).map(board).collect()
}

/// A file of random square boards. Each is a [`shuffled`] board whose numbers `cell` has turned into cells.
fn file<F: Format>(side: u32, cell: fn(u32) -> u32) -> Vec<u8> {
    let mut text = String::new();
    let mut cases = 0;
    while text.len() < FILE_BYTES {
        writeln!(text, "{side} {side}").unwrap();
        for (tile, nth) in shuffled(side, cases).into_iter().zip(1..) {
            write!(text, "{}{}", cell(tile), if nth % side == 0 { '\n' } else { ' ' }).unwrap();
        }
        cases += 1;
    }
    if F::PROBLEM.counts_cases() { format!("{cases}\n{text}") } else { text + "0 0\n" }.into()
}

fn open(text: &[u8]) -> Document<'static> {
    Document::open(Input::from_bytes("file", text.to_vec()), None, Kernel::best()).unwrap()
}

fn split_and_scan<F: Format>(criterion: &mut Criterion, side: u32, cell: fn(u32) -> u32) {
    let text = file::<F>(side, cell);
    let name = format!("{}-{side}", F::PROBLEM);
    let bytes = Throughput::Bytes(text.len() as u64);
    criterion.benchmark_group("split").throughput(bytes.clone()).bench_function(&name, |bencher| {
        let count = |document: &mut Document| {
            std::iter::from_fn(|| document.next_batch(BATCH_BYTES).unwrap()).count()
        };
        bencher.iter_batched_ref(|| open(&text), count, BatchSize::PerIteration);
    });

    // The whole file is one batch.
    let batch = open(&text).next_batch(2 * FILE_BYTES).unwrap().unwrap();
    let mut format = F::default();
    let mut options = ReadOptions::default();
    let mut group = criterion.benchmark_group("scan");
    for kernel in Kernel::available() {
        options.kernel = kernel;
        group.throughput(bytes.clone()).bench_function(
            BenchmarkId::new(&name, kernel),
            |bencher| {
                bencher.iter(|| Cases::new(&mut format, &batch, u64::MAX, &options).finish());
            },
        );
    }
}

fn reading(criterion: &mut Criterion) {
    for side in [3, 15, 999] {
        split_and_scan::<Puzzle>(criterion, side, |tile| tile);
    }
    for side in [10, 100] {
        split_and_scan::<Knight>(criterion, side, knight_cell);
    }
}

/// Turns a number of a shuffled board into the knight (3), an enemy (1) or an empty square (0).
fn knight_cell(number: u32) -> u32 {
    match number {
        0 => 3,
        1..=FILE_ENEMIES => 1,
        _ => 0,
    }
}

fn parity(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parity");
    let mut tally = Tally::default();
    for side in [15, 127, 999] {
        let tiles = shuffled(side, 1);
        group.throughput(Throughput::Elements(tiles.len() as u64));
        for kernel in Kernel::available() {
            group.bench_function(BenchmarkId::new(kernel.name(), side), |bencher| {
                bencher.iter(|| {
                    tally.start(side, side).unwrap();
                    dispatch!(kernel, |simd| tally.feed(simd, &tiles));
                    tally.finish()
                });
            });
        }
        group.bench_function(BenchmarkId::new("cycles", side), |bencher| {
            bencher.iter(|| Summary::of(side, side, &tiles, &Bump::new()));
        });
    }
}

fn inversions(criterion: &mut Criterion) {
    let board = casemill_puzzle::Board::new(999, 999, shuffled(999, 1)).unwrap();
    let mill = Mill::new(Config::default());
    criterion
        .benchmark_group("inversions")
        .throughput(Throughput::Elements(board.tiles().len() as u64))
        .bench_function("one-thread", |bencher| bencher.iter(|| board.inversions()))
        .bench_function("all-threads", |bencher| bencher.iter(|| mill.inversions(&board)));
}

fn distances(criterion: &mut Criterion) {
    let board = &knight_boards(100, 10)[0];
    let mut group = criterion.benchmark_group("distances");
    for (name, method) in [("formula", DistanceMethod::Auto), ("bfs", DistanceMethod::Bfs)] {
        group.bench_function(name, |bencher| bencher.iter(|| Distances::new(board, method)));
    }
}

/// Times each method, with the distances that it needs: the subset DP on several boards at once in vector
/// lanes, the subset DP on one board, and the search. These times show where [`Distances::CROSSOVER`]
/// should be: at the most enemies for which the DP still beats the search.
fn tour(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tour");
    for enemies in [5, 10, 12, 13, 16, 104] {
        let boards = knight_boards(30, enemies);
        let mut solver = Solver::default();
        let tables =
            || boards.iter().map(|board| Distances::new(board, DistanceMethod::Auto).unwrap());
        group.throughput(Throughput::Elements(boards.len() as u64));
        if enemies <= Distances::CROSSOVER {
            group.bench_function(BenchmarkId::new("lanes", enemies), |bencher| {
                bencher.iter(|| {
                    boards.iter().for_each(|board| solver.push(board));
                    solver.finish()
                });
            });
        }
        if enemies <= Distances::MAX_SUBSET_ENEMIES {
            group.bench_function(BenchmarkId::new("subsets", enemies), |bencher| {
                bencher.iter(|| {
                    tables().map(|table| table.subset_tour(&Bump::new()).moves).sum::<u64>()
                });
            });
        }
        group.bench_function(BenchmarkId::new("search", enemies), |bencher| {
            bencher.iter(|| tables().for_each(|table| Search::new(table).work(&|| false)));
        });
    }
}

criterion_group! {
    name = stages;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = reading, parity, inversions, distances, tour
}
criterion_main!(stages);
