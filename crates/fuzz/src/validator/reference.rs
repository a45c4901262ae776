//! A strict validator as a problem setter would write it, line by line.

use crate::problems::{Framing, ProblemSpec};

/// The numbers of each line, if the text is nothing but such lines.
fn lines(text: &[u8], crlf: bool) -> Option<Vec<Vec<usize>>> {
    let text = String::from_utf8(text.to_vec()).ok()?;
    let text = if crlf { text.replace("\r\n", "\n") } else { text };
    let number = |word: &str| word.parse().ok().filter(|value: &usize| value.to_string() == word);
    text.strip_suffix('\n')?.split('\n').map(|line| line.split(' ').map(number).collect()).collect()
}

/// Takes one case from `lines`, and says whether it is there, well formed and within the bounds.
fn next_case_is_valid(spec: &ProblemSpec, lines: &mut impl Iterator<Item = Vec<usize>>) -> bool {
    let Some(&[rows, cols]) = lines.next().as_deref() else { return false };
    if !spec.sides.contains(&rows) || !spec.sides.contains(&cols) {
        return false;
    }
    let board: Option<Vec<_>> =
        (0..rows).map(|_| lines.next().filter(|row| row.len() == cols)).collect();
    board.is_some_and(|board| (spec.is_valid_board)(rows, cols, board.concat()))
}

pub(super) fn is_valid(spec: &ProblemSpec, text: &[u8], crlf: bool) -> bool {
    let Some(lines) = lines(text, crlf) else { return false };
    let mut lines = lines.into_iter();
    match spec.framing {
        Framing::LeadingCount => {
            let Some(&[cases]) = lines.next().as_deref() else { return false };
            (0..cases).all(|_| next_case_is_valid(spec, &mut lines)) && lines.next().is_none()
        }
        Framing::ClosingZeros => {
            let is_closed = lines.next_back() == Some(vec![0, 0]);
            while lines.len() > 0 {
                if !next_case_is_valid(spec, &mut lines) {
                    return false;
                }
            }
            is_closed
        }
    }
}
