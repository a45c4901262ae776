//! Comparing an output with an answer file, against a reference that holds both in memory.

use std::io::{self, Read};

use casemill_judge::WordComparison;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

fn comparison(letter_case: bool, spacing: bool, tolerance: Option<f64>) -> WordComparison {
    let mut comparison = WordComparison::default();
    comparison.strictness.letter_case = letter_case;
    comparison.strictness.spacing = spacing;
    comparison.absolute_tolerance = tolerance;
    comparison
}

fn message(comparison: WordComparison, output: &str, answer: &str) -> Option<String> {
    comparison.compare(output.as_bytes(), answer.as_bytes()).unwrap().map(|it| it.to_string())
}

/// The words of `text`, each with its line. Where `spacing` counts, each white space is a word too.
fn words(text: &str, spacing: bool) -> Vec<(String, u64)> {
    let mut words: Vec<(String, u64)> = Vec::new();
    let (mut line, mut previous) = (1, ' ');
    for c in text.chars() {
        if !c.is_whitespace() && !previous.is_whitespace() {
            words.last_mut().unwrap().0.push(c);
        } else if !c.is_whitespace() || spacing {
            words.push((c.into(), line));
        }
        line += u64::from(c == '\r' || (c == '\n' && previous != '\r'));
        previous = c;
    }
    words.push((String::new(), line));
    words
}

/// The lines of the output and of the answer at the first difference.
fn reference(comparison: WordComparison, output: &str, answer: &str) -> Option<(u64, u64)> {
    let strictness = comparison.strictness;
    let is_right =
        |found: &str, expected: &str| match (found.parse::<f64>(), expected.parse::<f64>()) {
            _ if found == expected => true,
            (Ok(a), Ok(b)) if comparison.absolute_tolerance.is_some() => (a - b).abs() < 0.1,
            _ => !strictness.letter_case && found.to_lowercase() == expected.to_lowercase(),
        };
    let pairs =
        words(output, strictness.spacing).into_iter().zip(words(answer, strictness.spacing));
    pairs.into_iter().find(|(a, b)| !is_right(&a.0, &b.0)).map(|(a, b)| (a.1, b.1))
}

#[test]
fn the_first_difference_is_that_of_the_reference() {
    const SPACES: [&str; 7] = [" ", " ", "\n", "\n", "\r\n", "\r", " \t\n\n"];
    let long_words = [4095, 4096, 4097, 8192, 70_000].map(|length| "w".repeat(length));
    let short_words = ["1", "1.0", "1.05", "1.5", "12", "yes", "YES", "no", "é"];
    let (mut same, mut different) = (0, 0);
    for seed in 0..1500 {
        let random = &mut Random::seed_from_u64(seed);
        let any_word = |random: &mut Random| match random.random_ratio(1, 200) {
            true => long_words.choose(random).unwrap().as_str(),
            false => short_words.choose(random).unwrap(),
        };
        let count =
            if seed % 100 == 0 { 5000 } else { *[0, 1, 3, 40, 300].choose(random).unwrap() };
        let answer: Vec<_> =
            (0..count).flat_map(|_| [any_word(random), SPACES.choose(random).unwrap()]).collect();
        let mut output = answer.clone();
        for _ in 0..random.random_range(0..3).min(count) {
            let at = random.random_range(0..output.len());
            match random.random_range(0..8) {
                0 => output[at] = "",
                1 => output.push(any_word(random)),
                2..5 => output[at | 1] = SPACES.choose(random).unwrap(),
                _ => output[at & !1] = any_word(random),
            }
            output.resize(output.len().next_multiple_of(2), "");
        }
        let (output, answer) = (output.concat(), answer.concat());

        let tolerance = random.random::<bool>().then_some(0.1);
        let comparison = comparison(random.random(), random.random_ratio(1, 4), tolerance);
        let difference = comparison.compare(output.as_bytes(), answer.as_bytes()).unwrap();
        let lines = difference.map(|it| (it.line, it.answer_line));
        assert_eq!(lines, reference(comparison, &output, &answer), "seed {seed}");
        *if lines.is_some() { &mut different } else { &mut same } += 1;
    }
    assert!(same > 300 && different > 300, "{same} and {different}");
}

#[test]
fn a_tolerance_applies_to_finite_decimal_numbers() {
    let mut both = comparison(true, false, Some(1e-3));
    both.relative_tolerance = Some(1e-3);
    for (output, answer) in
        [("0.101", "0.1"), ("1e3", "1000.9"), ("-0.000", "0"), ("+.5", "0.5"), ("nan", "nan")]
    {
        assert_eq!(message(both, output, answer), None);
    }
    for (output, answer) in [
        ("0.1011", "0.1"),
        ("nan", "1"),
        ("inf", "1e308"),
        ("1", "inf"),
        ("0,5", "0.5"),
        ("0x1", "1"),
    ] {
        assert!(message(both, output, answer).is_some(), "{output} is not {answer}");
    }
    assert!(message(comparison(true, false, Some(1e-3)), "1000.9", "1000").is_some());
    assert!(message(comparison(true, false, None), "1.0", "1").is_some());
}

#[test]
fn a_difference_is_shown_where_it_is() {
    let strict = comparison(true, false, None);
    let shown = |output: &str, answer: &str| message(strict, output, answer).unwrap();
    assert_eq!(shown("\u{FEFF}1\n", "1 2"), "line 2: expected `2`, found the end of the output");
    assert_eq!(shown("1 \x1b[m", "1"), "line 1: expected the end of the output, found `\\u{1b}[m`");
    let digits = "0123456789".repeat(1000);
    assert_eq!(
        shown(&format!("{digits}a"), &format!("{digits}b")),
        "line 1: expected `…4567890123456789b`, found `…4567890123456789a`"
    );
}

#[test]
fn an_endless_word_is_not_read_to_its_end() {
    let difference =
        WordComparison::default().compare(io::repeat(b'7'), io::repeat(b'7').take(1 << 20));
    assert_eq!(difference.unwrap().unwrap().expected.unwrap(), "…");
}

#[test]
fn integers_are_held_to_the_tolerance_exactly() {
    let (power, nines) = (format!("1{}", "0".repeat(60)), "9".repeat(60));
    for (output, answer, tolerance, is_right) in [
        ("1000000000000000100", "1000000000000000000", 0.0, false),
        ("1000000000000000100", "1000000000000000000", 99.0, false),
        ("1000000000000000100", "1000000000000000000", 100.0, true),
        (&nines, &power, 0.5, false),
        (&nines, &power, 1.0, true),
        ("-1", "+01", 1.9, false),
        ("-0", "0", 0.0, true),
    ] {
        let found = message(comparison(true, false, Some(tolerance)), output, answer);
        assert_eq!(found.is_none(), is_right, "{output} {answer} {tolerance}");
    }
}

#[test]
fn ctrl_z_counts_except_at_the_very_end() {
    let is_right = |output, answer| message(comparison(true, true, None), output, answer).is_none();
    assert!(is_right("3\r\n", "3\r\n\x1a") && is_right("3\x1a", "3") && is_right("\x1a", ""));
    assert!(!is_right("3\x1a4", "3") && !is_right("3\x1a\n", "3\n"));
}
