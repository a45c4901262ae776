//! A checker that splits both texts into words and compares the lists.

use crate::problems::ProblemSpec;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub(super) first_wrong_case: Option<u64>,
    pub(super) wrong_cases: u64,
    /// The case at which the output is malformed. If it goes on too long, that is one past the last.
    pub(super) malformed_case: Option<u64>,
}

fn words(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text).to_ascii_lowercase();
    let words = text
        .strip_prefix('\u{FEFF}')
        .unwrap_or(&text)
        .split([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

pub(super) fn compare(spec: &ProblemSpec, right: &[u8], output: &[u8]) -> Outcome {
    let (right, output) = (words(right), words(output));
    let mut outcome = Outcome::default();
    for index in 0..right.len().max(output.len()) {
        let case = (index / spec.words_per_answer + 1) as u64;
        let is_last_of_case = (index + 1) % spec.words_per_answer == 0;
        match (right.get(index), output.get(index)) {
            (expected, found) if expected == found => {}
            (Some(_), Some(found)) if is_last_of_case && (spec.is_answer_word)(found) => {
                outcome.first_wrong_case.get_or_insert(case);
                outcome.wrong_cases += 1;
            }
            _ => {
                outcome.malformed_case = Some(case);
                break;
            }
        }
    }
    outcome
}
