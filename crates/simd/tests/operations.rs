//! Every operation of every kernel against its definition, a byte at a time.

use std::{array, io::Write};

use casemill_simd::{
    BLOCK, BLOCK_NUMBERS, GAPS, GATHER_ROOM, Kernel, LOOKBACK, Lanes, NumberEnd, Simd, dispatch,
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

fn places(block: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    block.iter().enumerate().map(|(at, &byte)| u64::from(test(byte)) << at).sum()
}

#[test]
fn a_kernel_is_found_by_name_or_refused_aloud() {
    for name in ["scalar", "avx2", "avx512", "neon"] {
        match name.parse::<Kernel>() {
            Ok(kernel) => assert_eq!(kernel.name(), name),
            Err(error) => {
                assert!(error.to_string().contains("lacks"));
                // Straight to the stream, which the test harness does not capture.
                writeln!(std::io::stderr(), "NOT TESTED: this processor lacks {name}").unwrap();
            }
        }
    }
    assert!("mmx".parse::<Kernel>().unwrap_err().to_string().contains("the kernels are"));
    assert_eq!(Kernel::best().name() == "neon", cfg!(target_arch = "aarch64"));
}

#[test]
fn every_byte_is_classified_at_every_place() {
    for kernel in Kernel::available() {
        for shift in 0..=255_u8 {
            let block: [u8; BLOCK] = array::from_fn(|at| shift.wrapping_add(at as u8));
            let (classes, found) =
                dispatch!(kernel, |simd| (simd.classify(&block), simd.find(&block, 200)));
            assert_eq!(classes.digits, places(&block, |byte| byte.is_ascii_digit()), "{kernel}");
            assert_eq!(classes.gaps, places(&block, |byte| GAPS.contains(&byte)), "{kernel}");
            assert_eq!(found, places(&block, |byte| byte == 200), "{kernel}");
        }
    }
}

fn check_numbers<const WIDTH: usize>(kernel: Kernel, window: &[u8; LOOKBACK + BLOCK]) {
    let is_end = |at: &usize| window[at - 1].is_ascii_digit() && !window[*at].is_ascii_digit();
    let ends: Vec<usize> = (LOOKBACK..LOOKBACK + BLOCK).filter(is_end).collect();
    let mask = ends.iter().map(|at| 1 << (at - LOOKBACK)).sum();
    let mut words = [0; GATHER_ROOM];
    dispatch!(kernel, |simd| simd.gather::<WIDTH>(window, mask, &mut words));
    for (nth, &end) in ends.iter().enumerate() {
        let place = dispatch!(kernel, |simd| simd.select(mask, nth as u32));
        assert_eq!(place as usize + LOOKBACK, end, "{kernel}");
        let digits = window[end - WIDTH..end].rsplit(|byte| !byte.is_ascii_digit()).next().unwrap();
        let expected: u32 = str::from_utf8(digits).unwrap().parse().unwrap();
        let eight = words[nth / 8 * 8 * WIDTH..].first_chunk().unwrap();
        let values = dispatch!(kernel, |simd| simd.decode::<WIDTH>(eight));
        assert_eq!(values[nth % 8], expected, "{kernel}, {}", window.escape_ascii());
        let sixteen = words[nth / 16 * 16 * WIDTH..].first_chunk().unwrap();
        let values = dispatch!(kernel, |simd| simd.decode_sixteen::<WIDTH>(sixteen));
        assert_eq!(
            values.as_flattened()[nth % 16],
            expected,
            "{kernel}, {}",
            window.escape_ascii()
        );
    }
}

/// Returns whether the block is fit for a list of short numbers.
fn check_short_numbers(kernel: Kernel, window: &[u8; LOOKBACK + BLOCK], offset: u16) -> bool {
    let mut expected = Vec::new();
    let mut is_fit = true;
    for at in LOOKBACK..LOOKBACK + BLOCK {
        let digits = window[at - 3..at].rsplit(|byte| !byte.is_ascii_digit()).next().unwrap();
        is_fit &= GAPS.contains(&window[at]) || window[at].is_ascii_digit() && digits.len() < 3;
        if !window[at].is_ascii_digit() && !digits.is_empty() {
            let value: u16 = str::from_utf8(digits).unwrap().parse().unwrap();
            expected.push((value, usize::from(offset) + at - LOOKBACK, window[at] == b' '));
        }
    }
    let (mut values, mut ends) = ([0; BLOCK_NUMBERS], [NumberEnd::default(); BLOCK_NUMBERS]);
    let count =
        dispatch!(kernel, |simd| simd.short_numbers(window, offset, &mut values, &mut ends));
    let found =
        values.into_iter().zip(ends).map(|(value, end)| (value, end.offset(), end.is_space()));
    let found = (count, Vec::from_iter(found.take(expected.len())));
    assert_eq!(
        found,
        (is_fit.then_some(expected.len()), expected),
        "{kernel}, {}",
        window.escape_ascii()
    );
    is_fit
}

#[test]
fn short_numbers_are_listed_and_anything_else_is_noticed() {
    let mut random = Random::seed_from_u64(4);
    let mut fit = 0;
    for round in 0..6000 {
        let mut text = Vec::new();
        while text.len() < LOOKBACK + BLOCK {
            text.extend(
                (0..random.random_range(1..=1 + round % 3))
                    .map(|_| random.random_range(b'0'..=b'9')),
            );
            text.extend(
                (0..random.random_range(1..=1 + round / 3 % 2))
                    .map(|_| GAPS.choose(&mut random).unwrap()),
            );
        }
        let mut window: [u8; LOOKBACK + BLOCK] = *text.last_chunk().unwrap();
        // One byte is left alone, made a digit or made anything.
        let at = random.random_range(0..window.len());
        window[at] = *[window[at], b'7', random.random()].choose(&mut random).unwrap();
        let offset = random.random_range(0..=(1 << 15) - BLOCK as u16);
        let fits = Vec::from_iter(
            Kernel::available().map(|kernel| check_short_numbers(kernel, &window, offset)),
        );
        fit += u32::from(fits[0]);
    }
    assert!((2000..5000).contains(&fit), "{fit}");
}

#[test]
fn wide_lanes_are_clamped_to_bytes() {
    for first in (0..=u16::MAX).step_by(7) {
        let halves: [[u16; 16]; 2] = array::from_fn(|half| {
            array::from_fn(|lane| first.wrapping_add((16 * half + lane) as u16))
        });
        let expected = halves
            .as_flattened()
            .iter()
            .map(|&lane| if lane < 1 << 15 { lane.min(255) as u8 } else { 0 });
        for kernel in Kernel::available() {
            let bytes = dispatch!(kernel, |simd| simd.narrow(halves.each_ref()).bytes());
            assert!(expected.clone().eq(bytes), "{kernel}, from {first}");
        }
    }
}

#[test]
fn gathered_words_decode_to_their_numbers() {
    let mut random = Random::seed_from_u64(1);
    for round in 0..4000 {
        let window = array::from_fn(|at| {
            let digit = match round % 8 {
                0 => at % 2 == round / 8 % 2,
                density => random.random_ratio(density as u32, 8),
            };
            *if digit { b"0123456789" } else { b" \n\r\t,;/:\0\xFF" }.choose(&mut random).unwrap()
        });
        for kernel in Kernel::available() {
            check_numbers::<4>(kernel, &window);
            check_numbers::<8>(kernel, &window);
        }
    }
}

#[test]
fn lanes_compute_what_they_say() {
    let mut random = Random::seed_from_u64(2);
    for _ in 0..2000 {
        let a: [u8; 32] = random.random();
        let b: [u8; 32] =
            a.map(|byte| if random.random_ratio(1, 4) { byte } else { random.random() });
        let each = |rule: fn(u8, u8) -> u8| array::from_fn(|lane| rule(a[lane], b[lane]));
        let picked = |lane: usize| a[lane & 16 | usize::from(b[lane] & 15)];
        let in_turn = |first: usize| {
            array::from_fn(|lane| [a, b][lane % 2][lane / 16 * 16 + first + lane % 16 / 2])
        };
        let expected: [[u8; 32]; 14] = [
            each(|a, b| a & b),
            each(|a, b| a | b),
            each(|a, b| a ^ b),
            each(u8::saturating_add),
            each(u8::wrapping_add),
            each(u8::wrapping_sub),
            in_turn(0),
            in_turn(8),
            each(u8::min),
            each(|a, b| 255 * u8::from(a == b)),
            each(|a, b| 255 * u8::from(a as i8 > b as i8)),
            array::from_fn(|lane| picked(lane) * u8::from(b[lane] < 128)),
            array::from_fn(|lane| a[(lane + 16) % 32]),
            [a[0]; 32],
        ];
        for kernel in Kernel::available() {
            let (lanes, mask) = dispatch!(kernel, |simd| {
                let (x, y) = (simd.load(&a), simd.load(&b));
                let lanes = [
                    x & y,
                    x | y,
                    x ^ y,
                    x.saturating_add(y),
                    x.wrapping_add(y),
                    x.wrapping_sub(y),
                    x.interleave(y)[0],
                    x.interleave(y)[1],
                    x.min(y),
                    x.equals(y),
                    x.exceeds(y),
                    x.shuffle(y),
                    x.swap_halves(),
                    simd.splat(a[0]),
                ];
                (lanes.map(Lanes::bytes), x.mask())
            });
            assert_eq!(lanes, expected, "{kernel}");
            assert_eq!(u64::from(mask), places(&a, |byte| byte >= 128), "{kernel}");
        }
    }
}

#[test]
fn a_bit_is_toggled_and_its_word_returned() {
    let before: [u64; 3] = Random::seed_from_u64(3).random();
    for (kernel, bit) in
        Kernel::available().flat_map(|kernel| (0..192).map(move |bit| (kernel, bit)))
    {
        let (mut words, mut expected) = (before, before);
        expected[bit / 64] ^= 1 << (bit % 64);
        let shifted = dispatch!(kernel, |simd| simd.toggle(&mut words, bit));
        assert_eq!((shifted, words), (before[bit / 64] >> (bit % 64), expected), "{kernel}");
    }
}

#[test]
fn a_bit_past_the_words_wraps_around() {
    let before: [u64; 4] = Random::seed_from_u64(5).random();
    for kernel in Kernel::available() {
        for bit in (0..1000).chain([usize::MAX]) {
            let (mut words, mut expected, word) = (before, before, bit % 256 / 64);
            expected[word] ^= 1 << (bit % 64);
            let found = dispatch!(kernel, |simd| simd.toggle_wrapping(&mut words, bit));
            assert_eq!((found, words), ((before[word] >> (bit % 64), word), expected), "{kernel}");
        }
    }
}
