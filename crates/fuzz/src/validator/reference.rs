//! A strict validator as a setter would write it: line by line, with a search for the knight's reach.

use casemill_io::Problem;

/// The numbers of each line, if the text is nothing but such lines.
fn lines(text: &[u8], crlf: bool) -> Option<Vec<Vec<usize>>> {
    let text = String::from_utf8(text.to_vec()).ok()?;
    let text = if crlf { text.replace("\r\n", "\n") } else { text };
    let number = |word: &str| word.parse().ok().filter(|value: &usize| value.to_string() == word);
    text.strip_suffix('\n')?.split('\n').map(|line| line.split(' ').map(number).collect()).collect()
}

/// The width and the cells of the next board, whose sides must lie in `least..=most`.
fn board(
    lines: &mut impl Iterator<Item = Vec<usize>>,
    least: usize,
    most: usize,
) -> Option<(usize, Vec<usize>)> {
    let [rows, cols] = lines.next()?[..] else { return None };
    if rows < least || cols < least || rows > most || cols > most {
        return None;
    }
    let rows: Option<Vec<_>> =
        (0..rows).map(|_| lines.next().filter(|row| row.len() == cols)).collect();
    Some((cols, rows?.concat()))
}

fn is_puzzle((cols, mut tiles): (usize, Vec<usize>)) -> bool {
    tiles.sort_unstable();
    (cols % 2 == 1 || tiles.len() / cols % 2 == 1) && tiles.iter().copied().eq(0..tiles.len())
}

fn is_knight((cols, mut cells): (usize, Vec<usize>)) -> bool {
    const VISITED: usize = 3;
    let count = |piece| cells.iter().filter(|&&cell| cell == piece).count();
    if count(3) != 1 || count(1) > 104 || count(0) + count(1) + 1 != cells.len() {
        return false;
    }
    let (rows, cols) = ((cells.len() / cols) as isize, cols as isize);
    let mut open = Vec::from_iter(cells.iter().position(|&cell| cell == 3));
    while let Some(at) = open.pop() {
        for (down, right) in
            [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
        {
            let (row, col) = (at as isize / cols + down, at as isize % cols + right);
            let next = (row * cols + col) as usize;
            if (0..rows).contains(&row) && (0..cols).contains(&col) && cells[next] != VISITED {
                cells[next] = VISITED;
                open.push(next);
            }
        }
    }
    !cells.contains(&1)
}

pub(super) fn is_valid(problem: Problem, text: &[u8], crlf: bool) -> bool {
    let Some(mut lines) = lines(text, crlf) else { return false };
    if problem == Problem::Puzzle {
        let is_closed = lines.pop() == Some(vec![0, 0]);
        let mut lines = lines.into_iter();
        while lines.len() > 0 {
            if !board(&mut lines, 2, 999).is_some_and(is_puzzle) {
                return false;
            }
        }
        return is_closed;
    }
    let mut lines = lines.into_iter();
    let Some(&[cases]) = lines.next().as_deref() else { return false };
    (0..cases).all(|_| board(&mut lines, 1, 105).is_some_and(is_knight)) && lines.next().is_none()
}
