//! Random puzzles are drawn in several quick ways. Each must give the boards of one plain shuffle.

use std::ops::RangeInclusive;

use casemill_gen::{Amount, Blank, Generator, Only, Recipe, Scratch, Shard, Stream};
use casemill_io::Problem;
use casemill_par::{Config, Mill};
use casemill_simd::Kernel;
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

const SEED: u64 = 5;

fn recipe(rows: RangeInclusive<u32>, cols: RangeInclusive<u32>) -> Recipe {
    let mut recipe = Recipe::new(Problem::Puzzle);
    (recipe.rows, recipe.cols) = (Some(rows), Some(cols));
    (recipe.bounds.min_side, recipe.bounds.max_side) = (1, u32::MAX);
    (recipe.bounds.allow_even, recipe.bounds.max_cases) = (true, u64::MAX);
    recipe
}

fn random_of(index: u64) -> SplitMix64 {
    let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
    SplitMix64::seed_from_u64(mix(mix(SEED) ^ index))
}

/// One number below the product of `bounds`, as its digits in that mixed radix.
fn draw(random: &mut SplitMix64, bounds: &[usize]) -> Vec<usize> {
    let product = bounds.iter().product::<usize>() as u128;
    let mut wide = u128::from(random.next_u64()) * product;
    while wide % (1 << 64) < (1 << 64) % product {
        wide = u128::from(random.next_u64()) * product;
    }
    let number = (wide >> 64) as usize;
    let digit = |nth: usize| number / bounds[nth + 1..].iter().product::<usize>() % bounds[nth];
    (0..bounds.len()).map(digit).collect()
}

/// The text of case `index`, for a recipe of at most 4,096 sizes that asks for nothing else.
fn plain_case(recipe: &Recipe, index: u64) -> String {
    let mut random = random_of(index);
    let sides =
        |range: &Option<RangeInclusive<u32>>| range.clone().unwrap().map(|side| side as usize);
    let with_rows = |rows| sides(&recipe.cols).map(move |cols| (rows, cols));
    let sizes: Vec<_> = sides(&recipe.rows).flat_map(with_rows).collect();
    let (rows, cols) =
        sizes[if sizes.len() > 1 { draw(&mut random, &[sizes.len()])[0] } else { 0 }];
    let blank = draw(&mut random, &[rows, cols]);
    let mut tiles = Vec::new();
    while tiles.len() + 1 < rows * cols {
        let next = tiles.len() + 1;
        let together = if next + 2 < rows * cols && next + 2 <= 1 << 20 { 3 } else { 1 };
        for place in draw(&mut random, &[next, next + 1, next + 2][..together]) {
            let end = tiles.len();
            tiles.push(end + 1);
            tiles.swap(place, end);
        }
    }
    tiles.insert(blank[0] * cols + blank[1], 0);
    let line =
        |row: &[usize]| row.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n";
    format!("{rows} {cols}\n") + &tiles.chunks(cols).map(line).collect::<String>()
}

/// Checks the text and, if given, the answers of the first `cases` on every kernel.
fn assert_written(generator: &Generator, cases: u64, text: &[u8], answers: Option<&[u8]>) {
    let stream = Stream::new(generator.clone(), Amount::Cases(cases), Shard::WHOLE).unwrap();
    for kernel in Kernel::available() {
        let mut config = Config::default();
        (config.kernel, config.threads) = (kernel, 1.try_into().ok());
        let mut written = [Vec::new(), Vec::new()];
        let emit = |text: &[u8], answers: &[u8]| {
            written[0].extend_from_slice(text);
            written[1].extend_from_slice(answers);
            Ok::<_, ()>(())
        };
        stream.write(&Mill::new(config), true, emit).unwrap();
        assert!(written[0] == [text, b"0 0\n"].concat(), "{kernel}: {generator:?}");
        assert!(answers.is_none_or(|answers| answers == written[1]), "{kernel}: {generator:?}");
    }
}

#[test]
fn boards_of_any_size_are_those_of_a_plain_shuffle() {
    for (rows, cols, cases) in [
        (3..=3, 3..=3, 4500),
        (2..=4, 2..=4, 4500),
        (1..=9, 1..=9, 4500),
        (1..=40, 1..=40, 200),
        (1..=1, 49_150..=49_160, 12),
        (1025..=1025, 1026..=1026, 1),
    ] {
        let recipe = recipe(rows, cols);
        let text: String = (0..cases).map(|index| plain_case(&recipe, index)).collect();
        assert_written(&Generator::new(&recipe, SEED).unwrap(), cases, text.as_bytes(), None);
    }
}

#[test]
fn small_boards_drawn_together_are_those_drawn_alone() {
    const CASES: u64 = 700;
    for &blank in Blank::ALL {
        for only in [None, Some(Only::Yes), Some(Only::No)] {
            let mut recipe = recipe(1..=8, 1..=5);
            (recipe.blank, recipe.only) = (Some(blank), only);
            let generator = Generator::new(&recipe, SEED).unwrap();
            let (mut text, mut answers) = (Vec::new(), Vec::new());
            for index in 0..CASES {
                let board = generator.board(index);
                board.write(&mut text);
                board.answer().write(index + 1, &mut answers);
            }
            assert_written(&generator, CASES, &text, Some(&answers));
        }
    }
}

#[test]
fn a_draw_that_depends_on_the_lower_half_of_its_word_is_right() {
    // The last three tiles of a 4 × 4 board are placed by its sixth word.
    let depends_on_it = |&index: &u64| {
        let mut random = random_of(index);
        let word = (0..6).fold(0, |_, _| random.next_u64());
        let number = |word: u64| (u128::from(word) * 13 * 14 * 15) >> 64;
        number(word) != number(word >> 32 << 32)
    };
    let rare = (1..).find(depends_on_it).unwrap();
    let (recipe, indices) = (recipe(4..=4, 4..=4), rare - 1..=rare + 1);
    let mut text = Vec::new();
    let generator = Generator::new(&recipe, SEED).unwrap();
    generator.append(indices.clone(), &mut text, None, &mut Scratch::default());
    let expected: String = indices.map(|index| plain_case(&recipe, index)).collect();
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}
