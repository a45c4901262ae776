//! The quick writer of answers against `format!`.

use casemill_io::Answer;

#[test]
fn runs_of_moves_are_written_as_the_judge_prints_them() {
    let usual = (0..1000).map(Some);
    let moves: Vec<_> =
        usual.clone().chain([None, Some(1000), Some(u64::MAX)]).chain(usual.rev()).collect();
    for first in [1, 99, 100, 937, 99_999, u64::MAX - 3000] {
        let line = |(moves, case): (&Option<u64>, u64)| {
            format!("Case #{case}\n{}\n", moves.map_or(-1, i128::from))
        };
        let mut text = b"before\n".to_vec();
        Answer::write_moves(&moves, first, &mut text);
        let expected: String = moves.iter().zip(first..).map(line).collect();
        assert_eq!(String::from_utf8(text).unwrap(), format!("before\n{expected}"));
    }
}

#[test]
fn runs_of_verdicts_are_written_as_the_judge_prints_them() {
    let verdicts: Vec<_> = (0..8 * 256 + 5).map(|bit| (bit / 8) >> (bit % 8) & 1 == 1).collect();
    let mut text = Vec::new();
    Answer::write_verdicts(&verdicts, &mut text);
    let expected: String = verdicts.iter().map(|&yes| if yes { "YES\n" } else { "NO\n" }).collect();
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}
