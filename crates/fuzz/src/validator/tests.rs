//! Checks of the validator on chosen files, where random ones would seldom hit the spot.

use std::num::NonZeroUsize;

use casemill_io::{Input, Problem};
use casemill_par::{Config, Mill};

use super::{reference, validate};
use crate::{
    problems::{knight, puzzle},
    settings::ONE_BATCH,
};

#[test]
fn every_change_of_one_byte_is_judged_as_the_reference_judges_it() {
    let tiny = "2 3\n1 2 3\n4 5 0\n".repeat(6);
    let files = [
        (
            &puzzle::SPEC,
            format!("{tiny}3 4\n1 2 3 4\n5 0 7 8\n9 10 11 6\n3 2\n1 2\n3 4\n5 0\n0 0\n"),
            false,
        ),
        (
            &knight::SPEC,
            "3\n3 3\n3 0 0\n0 0 1\n0 0 0\n1 1\n3\n2 5\n0 0 1 0 0\n3 0 0 0 1\n".into(),
            false,
        ),
        (&knight::SPEC, "2\r\n2 3\r\n3 0 0\r\n0 0 1\r\n2 1\r\n0\r\n3\r\n".into(), true),
    ];
    let mut config = Config::default();
    config.threads = NonZeroUsize::new(1);
    let mill = Mill::new(config);
    for (spec, text, crlf) in files {
        let mut valid = 0;
        for at in 0..=text.len() {
            // Each byte value replaces the byte here or is inserted before it, or that byte is dropped.
            let bytes = (0..=u8::MAX).flat_map(|byte| [(1, Some(byte)), (0, Some(byte))]);
            for (removed, added) in bytes.chain([(1, None)]) {
                let mut text = Vec::from(text.as_bytes());
                text.splice(at..text.len().min(at + removed), added);
                let expected = reference::is_valid(spec, &text, crlf);
                let report =
                    validate(&mill, Input::from_bytes("file", text.clone()), spec.problem, crlf);
                assert_eq!(report.is_valid(), expected, "{report:?}\n{}", text.escape_ascii());
                valid += usize::from(expected);
            }
        }
        assert!(valid >= text.len(), "the file itself must be valid");
    }
}

#[test]
fn a_long_gap_has_the_same_findings_wherever_the_batches_are_cut() {
    let cases = "2 3\n1 2 3\n4 5 0\n".repeat(2000);
    for gap in ["\r", " ", "\u{3000}"].map(|filler| filler.repeat(5000) + "\t") {
        let text = format!("{cases}{gap}{cases}0 0\n");
        let [cut, whole] = [cases.len() - 1, ONE_BATCH].map(|bytes| {
            let mut config = Config::default();
            config.batch_bytes = Some(bytes);
            let input = Input::from_bytes("file", text.clone().into());
            validate(&Mill::new(config), input, Problem::Puzzle, false)
        });
        assert!(!whole.is_valid());
        assert_eq!(cut, whole);
    }
}
