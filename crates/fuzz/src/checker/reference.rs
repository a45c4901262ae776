//! A checker that splits both texts into words and compares the lists.

/// The first wrong case, the number of wrong ones, and the case at which the output is malformed,
/// which is one past the last if it goes on too long.
pub(super) type Outcome = (Option<u64>, u64, Option<u64>);

fn words(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text).to_ascii_lowercase();
    let words = text
        .strip_prefix('\u{FEFF}')
        .unwrap_or(&text)
        .split([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

pub(super) fn compare(right: &[u8], output: &[u8]) -> Outcome {
    let (right, output) = (words(right), words(output));
    let per_case = if right[0] == "case" { 3 } else { 1 };
    let is_value = |word: &String| match per_case {
        1 => word == "yes" || word == "no",
        _ => word.len() <= 32 && word.parse::<i128>().is_ok_and(|value| value.to_string() == *word),
    };
    let mut wrong = Vec::new();
    for at in 0..right.len().max(output.len()) {
        let case = (at / per_case + 1) as u64;
        match (right.get(at), output.get(at)) {
            (expected, found) if expected == found => {}
            (Some(_), Some(found)) if (at + 1) % per_case == 0 && is_value(found) => {
                wrong.push(case)
            }
            _ => return (wrong.first().copied(), wrong.len() as u64, Some(case)),
        }
    }
    (wrong.first().copied(), wrong.len() as u64, None)
}
