//! Comparing outputs with the right answers.

use std::io::{self, Read};

use casemill_io::Answer::{self, Moves, Solvable};
use casemill_judge::{Comparison, MismatchKind, Strictness, Verdict};

const PUZZLES: [Answer; 3] = [Solvable(true), Solvable(false), Solvable(true)];
const KNIGHTS: [Answer; 2] = [Moves(Some(7)), Moves(None)];

fn compare_with(output: impl Read, answers: &[Answer], strictness: Strictness) -> Verdict {
    let mut comparison = Comparison::with_strictness(output, strictness);
    answers.iter().for_each(|&answer| comparison.expect(answer).unwrap());
    comparison.finish().unwrap()
}

fn compare(output: &str, answers: &[Answer]) -> Verdict {
    compare_with(output.as_bytes(), answers, Strictness::default())
}

#[test]
fn spacing_and_letter_case_do_not_count() {
    for output in ["YES\nNO\nYES\n", "yes no Yes", "\u{FEFF}\r\n YES\r\n\tNO\r\nYES \r\n\r\n"] {
        assert_eq!(compare(output, &PUZZLES).first(), None, "{output:?}");
    }
    assert_eq!(compare("case  #1 7\nCASE\n#2\n-1", &KNIGHTS).first(), None);
}

#[test]
fn wrong_answers_are_counted_and_the_first_is_located() {
    let verdict = compare("YES\r\n  yes\rNO\n", &PUZZLES);
    let first = verdict.first().unwrap();
    assert_eq!((verdict.cases, verdict.wrong, &verdict.malformed), (3, 2, &None));
    assert_eq!((first.kind, first.line, first.column), (MismatchKind::Wrong, 2, 3));
    assert_eq!(first.to_string(), "case 2: expected NO, found yes");
}

#[test]
fn output_that_is_not_an_answer_is_malformed() {
    for (output, answers, message) in [
        ("", &PUZZLES[..], "case 1: expected `YES`, found the end of the output"),
        ("YES NO\0 YES", &PUZZLES, "case 2: expected `NO`, found `NO\\0`"),
        (
            "YES NO YES 1",
            &PUZZLES,
            "after the last case: expected the end of the output, found `1`",
        ),
        ("7\n-1\n", &KNIGHTS, "case 1: expected `Case`, found `7`"),
        ("Case #1: 7", &KNIGHTS, "case 1: expected `#1`, found `#1:`"),
        ("Case #1 07", &KNIGHTS, "case 1: expected `7`, found `07`"),
        ("Case #1 7 Case #1 -1", &KNIGHTS, "case 2: expected `#2`, found `#1`"),
    ] {
        let verdict = compare(output, answers);
        let first = verdict.first().unwrap();
        assert_eq!((first.kind, first.to_string()), (MismatchKind::Malformed, message.into()));
        assert_eq!(verdict.cases, answers.len() as u64);
    }
}

#[test]
fn the_earlier_mismatch_decides() {
    let verdict = compare("Case #1\n-3\nCase", &KNIGHTS);
    assert_eq!(verdict.first().unwrap().to_string(), "case 1: expected 7, found -3");
    assert_eq!(verdict.malformed.unwrap().case, Some(2));
}

#[test]
fn an_endless_word_is_not_read_to_its_end() {
    let verdict =
        compare_with(b"Case #1 ".chain(io::repeat(b'9')), &KNIGHTS, Strictness::default());
    assert!(verdict.malformed.unwrap().found.unwrap().ends_with("99…"));
}

#[test]
fn each_strictness_option_rejects_only_its_own_differences() {
    let mut exact_case = Strictness::default();
    exact_case.letter_case = true;
    let mut exact_spacing = Strictness::default();
    exact_spacing.spacing = true;
    for (output, passes) in [
        ("YES\nNO\nYES\n", [true, true]),
        ("YES\nno\nYES\n", [false, true]),
        ("YES\nNO\nYES", [true, false]),
        ("YES\nNO\nYES\n\n", [true, false]),
        (" YES\nNO\nYES\n", [true, false]),
        ("YES\r\nNO\r\nYES\r\n", [true, false]),
    ] {
        let verdicts = [exact_case, exact_spacing]
            .map(|strictness| compare_with(output.as_bytes(), &PUZZLES, strictness));
        assert_eq!(verdicts.map(|verdict| verdict.first().is_none()), passes, "{output:?}");
    }
}
