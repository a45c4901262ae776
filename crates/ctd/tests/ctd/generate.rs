//! Generated inputs: that they are valid, of the size that was asked for, and varied.

use std::collections::HashSet;

use casemill_ctd::{Error, Generator, Options, Scale, Shape};

use crate::{
    idioms::*,
    support::{generator, integers, try_generator},
};

fn try_write(generator: &Generator, seed: u64, bytes: Option<u64>) -> Result<Vec<u8>, Error> {
    let mut input = Vec::new();
    let result = generator.write(seed, bytes, &mut |text| {
        input.extend(text);
        Ok(())
    });
    assert_eq!(input.len() as u64, *result.as_ref().unwrap_or(&0), "all is written, or nothing");
    result.map(|_| input)
}

/// Returns the number of cases.
fn assert_valid(generator: &Generator, input: &[u8]) -> u64 {
    let report = generator.description().check(&mut &*input, &Options::default()).unwrap();
    assert!(report.is_valid(), "{report:?}");
    report.cases
}

fn written(description: &str, pins: &str, seed: u64, bytes: Option<u64>) -> Vec<u8> {
    let generator = generator(description, pins);
    let input = try_write(&generator, seed, bytes)
        .unwrap_or_else(|error| panic!("{description} {pins}: {error}"));
    assert_valid(&generator, &input);
    input
}

fn varied(description: &str, seeds: u64, values: u64, magnitude: u64) -> Vec<Vec<u8>> {
    let generator = generator(description, "");
    let input = |seed| {
        generator
            .varied(seed, Scale { values, magnitude })
            .unwrap_or_else(|error| panic!("{description}, seed {seed}: {error}"))
    };
    (0..seeds).map(input).inspect(|input| _ = assert_valid(&generator, input)).collect()
}

#[test]
fn every_idiom_gives_inputs_that_differ_and_are_short_enough_to_read() {
    for description in ALL {
        let inputs: HashSet<_> = (0..10).map(|seed| written(description, "", seed, None)).collect();
        assert!(inputs.len() >= 7, "{description}");
        for input in inputs {
            assert!(input.len() <= 700, "{description}: {}", String::from_utf8_lossy(&input));
        }
    }
}

#[test]
fn every_idiom_gives_varied_inputs_that_keep_to_their_scale() {
    for description in ALL {
        for (values, magnitude) in [(1, 1), (10, 3), (10, u64::MAX), (300, 10), (300, u64::MAX)] {
            for input in varied(description, 12, values, magnitude) {
                let words = input.split(u8::is_ascii_whitespace).count() as u64;
                assert!(
                    words <= 3 * values + 10,
                    "{description}: {words} words for {values} values"
                );
            }
        }
    }
}

#[test]
fn a_size_in_bytes_is_met() {
    let counted = [
        ARRAYS,
        ARRAY,
        GRID,
        WORD,
        PERMUTATION,
        NAMES,
        GRAPHS,
        RISING,
        SORTED,
        BOUNDED_SUM,
        COUNTING,
    ];
    for description in counted.into_iter().chain([TO_THE_END, BEFORE_ZERO, READ_AHEAD, LAST_ROUND])
    {
        for seed in 0..2 {
            let length = written(description, "", seed, Some(50_000)).len();
            assert!((40_000..60_000).contains(&length), "{description}: {length}");
        }
    }
}

#[test]
fn an_input_too_long_to_hold_back_is_valid_and_has_its_size() {
    assert!(written(ARRAYS, "", 1, Some(40_000_000)).len().abs_diff(40_000_000) < 100_000);
}

#[test]
fn a_number_of_cases_is_met_however_the_loop_ends() {
    for description in
        [ARRAYS, BOUNDED_SUM, GRAPHS, COUNTING, TO_THE_END, BEFORE_ZERO, READ_AHEAD, LAST_ROUND]
    {
        for cases in [1, 2, 77] {
            let input = written(description, &format!("cases={cases}"), cases, None);
            assert_eq!(assert_valid(&generator(description, ""), &input), cases, "{description}");
        }
    }
}

#[test]
fn inputs_that_take_every_possible_value_are_made() {
    let sorted = |mut numbers: Vec<i64>| {
        numbers.sort();
        numbers
    };
    let permutation = integers(&written(PERMUTATION, "n=200000", 1, None)).split_off(1);
    let rises = permutation.array_windows().filter(|[a, b]| a < b).count();
    assert!((99_000..102_000).contains(&rises), "it is shuffled: {rises}");
    assert!(sorted(permutation).into_iter().eq(1..=200_000));
    assert!(
        integers(&written(RISING, "n=20000 x=1..20000", 1, None))[1..]
            .iter()
            .copied()
            .eq(1..=20_000)
    );
    assert!(
        integers(&written(FALLING, "n=1000", 1, None))[1..].iter().copied().eq((1..=1000).rev())
    );
    assert_eq!(integers(&written(EXACT_SUM, "n=1000 total=10^6", 1, None))[2..], [1000; 1000]);
    assert_eq!(integers(&written(GRAPHS, "t=1 n=60 m=1770", 1, None)).len(), 3 + 2 * 1770);
    assert_eq!(integers(&written(DERANGEMENT, "n=3000", 1, None)).len(), 3001);
    assert_eq!(
        written(CARDS, "n=52", 1, None).split(|&byte| byte == b'\n').collect::<HashSet<_>>().len(),
        54
    );
}

#[test]
fn rising_values_and_a_bounded_sum_are_spread_over_all_rounds() {
    let values = integers(&written(SORTED, "n=1000", 1, None));
    assert!((400_000_000..600_000_000).contains(&values[500]), "{}", values[500]);

    let input = written(BOUNDED_SUM, "cases=100", 1, Some(10_000_000));
    let sizes: Vec<_> =
        input.split(|&byte| byte == b'\n').skip(1).step_by(2).flat_map(integers).collect();
    assert_eq!(sizes.iter().sum::<i64>(), 200_000);
    assert!(sizes.iter().filter(|&&size| size > 1000).count() > 50, "{sizes:?}");
}

#[test]
fn settings_hold_for_numbers_elements_floats_and_lengths() {
    let sizes: HashSet<_> =
        (0..40).map(|seed| integers(&written(ARRAY, "n=5..9", seed, None))[0]).collect();
    assert_eq!(sizes, (5..=9).collect());
    assert_eq!(written(ARRAY, "n=1e1 a=-7", 1, None), b"10\n-7 -7 -7 -7 -7 -7 -7 -7 -7 -7\n");
    assert_eq!(written("FLOATP(0, 9, 1, 2, x)", "x=2.25", 1, None), b"2.25");
    assert_eq!(integers(&written(WORD, "s=777", 1, None)), [777]);
}

#[test]
fn pins_that_cannot_hold_are_refused_at_once() {
    for (description, pins, message) in [
        (ARRAYS, "m=5", "p.ctd reads no `m`; it reads a, n, t"),
        (ARRAYS, "n=0", "n=0 does not fit p.ctd:2:12: INT(1, 200000, n)"),
        (ARRAYS, "n=2.5", "n=2.5 does not fit"),
        (ARRAYS, "cases=2000000", "a count of 2000000 cases does not fit p.ctd:1:1"),
        (ARRAYS, "t=3 cases=4", "t=3 and a count of 4 cases cannot both hold"),
        (ARRAYS, "n=9..5", "the range ends before it starts"),
        (ARRAYS, "n", "expected NAME=NUMBER"),
        (ARRAYS, "n=t", "expected NAME=NUMBER"),
        (WORD, "cases=2", "has no loop over cases"),
    ] {
        let error = try_generator(description, pins).unwrap_err().to_string();
        assert!(error.contains(message), "{pins}: {error}");
    }
}

#[test]
fn what_cannot_be_met_is_named() {
    for (description, pins, command) in [
        (GRID, "h=1000 w=101", "meets ASSERT(h * w <= 100000)"),
        (CARDS, "n=53", "meets ASSERT(UNIQUE(rank, suit))"),
        (RISING, "n=11 x=1..10", "meets ASSERT(last < x)"),
        (BOUNDED_SUM, "t=3 n=70000", "meets ASSERT(sum <= 200000)"),
        (r#"INT(1, 9) STRING("0")"#, "", "meets INT(1, 9)"),
        ("WHILE(1 == 1) SPACE END", "", "cannot make this loop end"),
        ("INT(1, 9, a) SET(b = a / 0)", "", "divides by zero"),
    ] {
        let error = try_write(&generator(description, pins), 1, None).unwrap_err().to_string();
        assert!(error.contains(command), "{description}: {error}");
    }
}

#[test]
fn varied_arrays_have_the_shapes_that_break_programs() {
    let arrays: Vec<_> =
        varied(ARRAY, 300, 30, u64::MAX).iter().map(|input| integers(input).split_off(1)).collect();
    let distinct = |array: &[i64]| array.iter().collect::<HashSet<_>>().len();
    let has = |is_wanted: &dyn Fn(&[i64]) -> bool| {
        arrays.iter().any(|array| array.len() > 9 && is_wanted(array))
    };
    assert!(has(&|array| array.iter().all(|&it| it == 1_000_000_000)));
    assert!(has(&|array| array.iter().all(|&it| it == -1_000_000_000)));
    assert!(has(&|array| distinct(array) == 1 && array[0].abs() < 1_000_000_000));
    assert!(has(&|array| distinct(array) == 3));
    assert!(has(&|array| array.contains(&0)));
    assert!(has(&|array| array.is_sorted_by(|a, b| a < b)));
    assert!(has(&|array| array.is_sorted_by(|a, b| a > b)));
    assert!(arrays.iter().any(|array| array.len() == 1));
    assert!(varied(WORD, 50, 30, u64::MAX).iter().any(|input| input.ends_with(b"zzzzzzzzzz\n")));
    assert!(
        varied(ARRAY, 50, 30, 4)
            .iter()
            .all(|input| integers(input)[1..].iter().all(|it| it.abs() <= 4))
    );
}

#[test]
fn the_largest_inputs_lie_on_the_border_of_a_product() {
    let sides: Vec<_> =
        varied(GRID, 12, 1_000_000, u64::MAX).iter().map(|input| integers(input)).collect();
    assert!(sides.iter().any(|sides| sides[0] * sides[1] == 100_000), "{sides:?}");
}

#[test]
fn a_shape_reaches_the_bounds_under_a_bounded_sum() {
    let description = "INT(1, 100, t) NEWLINE SET(sum = 0) REP(t) INT(1, 2000, n) NEWLINE SET(sum = sum + n) \
        REP(n, SPACE) INT(1, 9) END NEWLINE END ASSERT(sum <= 2000)";
    let generator = generator(description, "");
    let [_, largest] = generator.scales();
    for seed in 0..10 {
        let shaped = |shape| generator.shaped(seed, largest, shape, &|| false).unwrap();
        let (fewest, values) = shaped(Shape::FewestCases);
        assert!(fewest.starts_with(b"1\n2000\n") && values == 2002);
        assert_eq!(assert_valid(&generator, &shaped(Shape::MostCases).0), 100);
    }
}

#[test]
fn a_long_input_is_given_up_when_the_caller_says_so() {
    let generator = generator("REP(10^9) INT(1, 9, a) SPACE INT(a, 9) NEWLINE END", "");
    let error = generator.shaped(1, generator.scales()[1], Shape::Any, &|| true).unwrap_err();
    assert!(error.to_string().contains("stopped"), "{error}");
}

#[test]
fn a_later_loop_may_assert_that_an_array_is_sorted() {
    for comparison in ["<", ">"] {
        let description = format!(
            "INT(1, 10^5, n) NEWLINE REPI(i, n) INT(1, 10^9, a[i]) NEWLINE END \
             REPI(i, n - 1) ASSERT(a[i] {comparison} a[i + 1]) END"
        );
        let numbers = integers(&written(&description, "n=20000", 1, None));
        assert_eq!(numbers.len(), 20_001);
    }
}

#[test]
fn a_mistake_in_the_description_is_named() {
    let mistakes = [
        ("INT(1, 5, n) NEWLINE SET(i = 0) WHILE(i < n) SET(j = i + 1) END", "make this loop end"),
        ("INT(1, 30, n) NEWLINE REP(n) INT(1, 9) END NEWLINE", "put SPACE or NEWLINE between"),
        ("INT(1, 9) FLOAT(0, 1) NEWLINE", "put SPACE or NEWLINE between"),
    ];
    for (description, words) in mistakes {
        let error = try_write(&generator(description, ""), 1, None).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn graphs_with_few_vertices_and_large_weights_are_common() {
    let description = "INT(2, 10^5, n) SPACE INT(1, 10^5, m) NEWLINE \
        REP(m) INT(1, n) SPACE INT(1, n) SPACE INT(1, 10^9) NEWLINE END";
    let is_wanted = |numbers: &Vec<i64>| {
        numbers[0] <= numbers[1] && numbers[2..].iter().sum::<i64>() > i32::MAX.into()
    };
    let inputs = varied(description, 100, 30, u64::MAX);
    assert!(inputs.iter().map(|input| integers(input)).filter(is_wanted).count() >= 20);
}

#[test]
fn scales_are_those_of_the_bounds() {
    let [least, most] = generator(ARRAY, "").scales();
    assert_eq!((least.values, most.values, most.magnitude), (2, 200_001, 1_000_000_000));
}

#[test]
fn a_list_written_at_once_equals_one_written_number_by_number() {
    for (least, most) in [("0", "9"), ("-10^9", "10^9"), ("-2^63", "2^63 - 2"), ("7", "10^17")] {
        for (head, tail) in [("REP(40000, SPACE)", ""), ("REP(40000)", "NEWLINE")] {
            // A command that does nothing keeps the loop from being taken for a list.
            let [fast, plain] = ["", "SET(z = 0)"].map(|extra| {
                written(&format!("{head} INT({least}, {most}) {tail} {extra} END"), "", 5, None)
            });
            assert!(fast == plain, "{least} to {most}");
        }
    }
}

/// The values come from this release. They show that no machine, and no run, gives others.
#[test]
fn the_same_arguments_give_the_same_bytes() {
    let all = ALL.iter().flat_map(|description| {
        [vec![written(description, "", 7, None)], varied(description, 3, 50, u64::MAX)]
    });
    let digest = all
        .flatten()
        .flatten()
        .fold(0_u64, |digest, byte| digest.wrapping_mul(1_000_003) ^ u64::from(byte));
    assert_eq!(digest, 2_936_022_932_303_723_822);
}
