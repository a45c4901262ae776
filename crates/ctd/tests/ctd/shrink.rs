//! Shrinking an input for as long as it shows a bug, which here is a test of its text.

use std::collections::HashSet;

use casemill_ctd::{Error, Generator, Options, Scale};

use crate::{
    idioms::*,
    support::{generator, integers},
};

/// The simplest form of `input` that `fails`, and the number of inputs that were tried.
fn shrink(generator: &Generator, input: Vec<u8>, fails: &dyn Fn(&[u8]) -> bool) -> (String, usize) {
    let (mut sample, mut tried) = (generator.sample(input).unwrap(), 0);
    loop {
        let simpler = generator.simpler(&sample, &|| false).find(|simpler| {
            tried += 1;
            let report = generator.description().check(&mut simpler.text(), &Options::default());
            assert!(report.unwrap().is_valid());
            fails(simpler.text())
        });
        match simpler {
            Some(simpler) => sample = simpler,
            None => return (String::from_utf8(sample.text().into()).unwrap(), tried),
        }
    }
}

/// What some failing inputs of about 200 values shrink to.
fn ends(description: &str, fails: impl Fn(&[u8]) -> bool) -> Vec<String> {
    let generator = generator(description, "");
    let inputs = (0..3000)
        .map(|seed| generator.varied(seed, Scale { values: 200, magnitude: u64::MAX }).unwrap());
    let ends: Vec<_> = inputs
        .filter(|input| fails(input))
        .take(8)
        .map(|input| shrink(&generator, input, &fails).0)
        .collect();
    assert_eq!(ends.len(), 8, "too few inputs of {description} fail");
    ends
}

fn assert_ends(description: &str, fails: impl Fn(&[u8]) -> bool, simplest: &[&str]) {
    for end in ends(description, fails) {
        assert!(simplest.contains(&&*end), "{description}: {end:?}");
    }
}

fn lines(input: &[u8]) -> Vec<Vec<i64>> {
    input.trim_ascii_end().split(|&byte| byte == b'\n').map(integers).collect()
}

fn has(input: &[u8], text: &str) -> bool {
    String::from_utf8_lossy(input).contains(text)
}

#[test]
fn a_bug_that_any_input_shows_ends_as_the_least_input() {
    for (description, least) in [
        (ARRAYS, "1\n1\n0\n"),
        (GRID, "1 1\n#\n"),
        (WORD, "1\na\n"),
        (PERMUTATION, "1\n1\n"),
        (DERANGEMENT, "2\n2 1\n"),
        (GRAPHS, "1\n2 1\n1 2\n"),
        (RISING, "1\n1\n"),
        (EXACT_SUM, "1 1\n1\n"),
        (COUNTING, "1\n1\n"),
        (TO_THE_END, ""),
        (BEFORE_ZERO, "0\n"),
        (READ_AHEAD, "0\n"),
        (LAST_ROUND, "0 0\n"),
    ] {
        assert_ends(description, |_| true, &[least]);
    }
}

#[test]
fn every_idiom_shrinks_to_a_few_values() {
    for description in ALL {
        for end in ends(description, |_| true) {
            assert!(end.split_whitespace().count() <= 6, "{description}: {end:?}");
        }
    }
}

#[test]
fn a_sum_that_overflows_ends_as_three_numbers() {
    let overflows = |input: &[u8]| {
        lines(input)[2..].iter().any(|line| line.iter().sum::<i64>() > i32::MAX.into())
    };
    for end in ends(ARRAYS, overflows) {
        let lines = lines(end.as_bytes());
        assert_eq!(
            (lines.len(), lines[2].len(), lines[2].iter().sum()),
            (3, 3, 1_i64 << 31),
            "{end}"
        );
    }
}

#[test]
fn a_long_array_of_small_numbers_shrinks_in_few_steps() {
    let input = format!("100000\n{}30000\n", "30000 ".repeat(99_999));
    let overflows = |input: &[u8]| integers(input)[1..].iter().sum::<i64>() > i32::MAX.into();
    let (end, tried) = shrink(&generator(ARRAY, ""), input.into(), &overflows);
    assert!(end.starts_with("3\n") && tried < 1000, "{end:.99} after {tried}");
}

#[test]
fn equal_values_are_lowered_together() {
    let repeats = |input: &[u8]| lines(input)[1].array_windows().any(|[a, b]| a == b && *a > 100);
    assert_ends(ARRAY, repeats, &["2\n101 101\n"]);
}

#[test]
fn what_matters_in_two_arrays_comes_to_one_index() {
    let fails = |input: &[u8]| lines(input)[1..].iter().all(|line| line.iter().any(|&it| it >= 90));
    assert_ends(TWO_ARRAYS, fails, &["1\n90\n90\n"]);
}

#[test]
fn values_up_to_a_count_are_renumbered() {
    let has_valley = |input: &[u8]| lines(input)[1].array_windows().any(|[a, b, c]| a > b && b < c);
    assert_ends(PERMUTATION, has_valley, &["3\n2 1 3\n", "3\n3 1 2\n"]);

    let has_triangle = |input: &[u8]| {
        let edges: HashSet<_> =
            lines(input)[2..].iter().flat_map(|it| [(it[0], it[1]), (it[1], it[0])]).collect();
        lines(input)[0] == [1]
            && edges
                .iter()
                .any(|&(a, b)| edges.iter().any(|&(c, d)| b == c && edges.contains(&(d, a))))
    };
    for end in ends(GRAPHS, has_triangle) {
        assert!(end.starts_with("1\n3 3\n"), "{end}");
    }
}

#[test]
fn strings_lose_letters_together_with_their_count() {
    assert_ends(WORD, |input| has(input, "zz"), &["2\nzz\n"]);
    assert_ends(GRID, |input| has(input, "#.#"), &["1 3\n#.#\n"]);
}

#[test]
fn the_case_that_fails_is_kept_alone_however_the_loop_ends() {
    let has_long_line =
        |input: &[u8]| lines(input).iter().any(|line| line.len() >= 3 && line.ends_with(&[99]));
    assert_ends(TO_THE_END, has_long_line, &["2 0 99\n"]);
    assert_ends(BEFORE_ZERO, has_long_line, &["2 0 99\n0\n"]);
    assert_ends(READ_AHEAD, has_long_line, &["3\n0 0 99\n0\n"]);
}

#[test]
fn floats_lose_their_decimals_and_long_numbers_their_digits() {
    let first = |input: &[u8]| String::from_utf8_lossy(input).trim().parse::<f64>().unwrap();
    assert_ends("FLOAT(-1000, 1000) NEWLINE", |input| first(input) >= 16.5, &["17\n"]);
    assert_ends("INT(1, 10^100) NEWLINE", |input| input.len() > 21, &["100000000000000000000\n"]);
}

#[test]
fn simpler_inputs_keep_to_the_settings() {
    assert_eq!(
        shrink(&generator(ARRAY, "n=2..9 a=5..50"), b"4\n9 8 7 6\n".into(), &|_| true).0,
        "2\n5 5\n"
    );
}

/// Whether the edges on the `lines` after the first join all vertices, and close a cycle.
fn is_connected_with_cycle(lines: &[Vec<i64>]) -> bool {
    let mut labels = Vec::from_iter(0..=lines[0][0]);
    for edge in lines[1..].iter().filter(|line| line.len() == 2) {
        let [old, new] = [0, 1].map(|end| labels[edge[end] as usize]);
        labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
    }
    lines[0][1] >= lines[0][0] && labels[1..].iter().all(|&label| label == labels[1])
}

#[test]
fn a_connected_graph_loses_vertices_with_their_edges() {
    let description = "INT(2, 1000, n) SPACE INT(1, 2000, m) NEWLINE REP(n) INT(0, 9) NEWLINE END \
        REPI(i, m) INT(1, n, u[i]) SPACE INT(1, n, v[i]) NEWLINE ASSERT(u[i] < v[i]) END ASSERT(UNIQUE(u, v))";
    let weights = (1..=300).map(|vertex| if vertex == 170 { "9\n" } else { "1\n" });
    let path = (1..300).map(|vertex| format!("{vertex} {}\n", vertex + 1));
    let ring = format!("300 300\n{}{}1 300\n", String::from_iter(weights), String::from_iter(path));
    let fails = |input: &[u8]| is_connected_with_cycle(&lines(input)) && has(input, "\n9\n");
    let (end, tried) = shrink(&generator(description, ""), ring.into(), &fails);
    assert!(end.starts_with("3 3\n") && tried < 500, "{end} after {tried}");
}

#[test]
fn a_count_may_be_read_again_inside_its_loop() {
    let description = "INT(1, 100, k) NEWLINE REP(k) INT(1, 100, k) NEWLINE END";
    let fails = |input: &[u8]| integers(input)[1..].iter().any(|&it| it >= 77);
    assert_ends(description, fails, &["1\n77\n"]);
}

#[test]
fn the_list_ends_when_the_caller_says_so() {
    let generator = generator("INT(1, 100) NEWLINE", "");
    let sample = generator.sample(b"99\n".into()).unwrap();
    assert_ne!(generator.simpler(&sample, &|| false).count(), 0);
    assert_eq!(generator.simpler(&sample, &|| true).count(), 0);
}

#[test]
fn an_invalid_input_is_no_sample() {
    for input in ["2\n1\n", "1\r\n1\r\n"] {
        assert!(matches!(generator(ARRAY, "").sample(input.into()), Err(Error::Invalid(_))));
    }
}
