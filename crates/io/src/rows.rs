//! Boards are read by numbers, but their lines tell what the writer meant.

use crate::{Fault, Size, words::Words};

/// The size of the case at `words`, which moves to its first row, if the header has a line to itself.
fn lined_header(words: &mut Words) -> Option<Size> {
    let alone = words.clone().lines(3).next()?.0 == 2;
    words.size().filter(|_| alone)
}

fn numbers(count: usize) -> String {
    format!("{count} number{}", if count == 1 { "" } else { "s" })
}

/// A row of the wrong length shifts all later numbers, so its `fault` shows further on. If the case
/// at `words` has such a row before the fault, among rows of the right length, this blames the row.
pub(crate) fn blame_row(mut words: Words, fault: Fault) -> Fault {
    let Some(size) = lined_header(&mut words) else { return fault };
    let cols = size.cols() as usize;
    let mut lines = words.lines(usize::MAX).take(size.rows() as usize).enumerate();
    let before = |span: &std::ops::Range<usize>| span.end <= fault.span.start;
    let odd_one = lines.find(|(_, (count, span))| *count != cols || !before(span));
    match odd_one {
        Some((row, (count, span)))
            if before(&span)
                && (row > 0 || lines.next().is_some_and(|(_, next)| next.0 == cols)) =>
        {
            let message = format!("this row has {}, but the header says {cols}", numbers(count));
            Fault::new("row-length", span, message)
                .pointing_to("reading on goes wrong at", fault.span.start)
        }
        _ => fault,
    }
}

/// Enough to see a layout, and little enough to do before the other threads start.
const MOST_CELLS: usize = 1 << 14;

/// The most words after a header that [`check_shape`] looks at.
pub(crate) const SHAPE_WORDS: usize = 3 * MOST_CELLS;

/// A warning if the lines of the legal case at `words` disagree with its header.
pub(crate) fn check_shape(mut words: Words) -> Option<Fault> {
    let size = lined_header(&mut words)?;
    let (rows, cols) = (size.rows() as usize, size.cols() as usize);
    // The next case may share the board's last line, and need not be in the batch.
    if rows * cols <= SHAPE_WORDS {
        let end = words.clone().iter().nth(rows * cols - 1)?.span.end;
        words = Words::new(&words.text[..end], words.at, true);
    }
    let mut lines = words.lines(MOST_CELLS).take(rows.min(MOST_CELLS.div_ceil(cols)));
    let (count, span) = lines.find(|&(count, _)| count != cols.min(MOST_CELLS))?;
    let more = if count == MOST_CELLS { " or more" } else { "" };
    let hint = if count == rows { " (are rows and columns swapped?)" } else { "" };
    let message = format!(
        "this line has {}{more}, but the header says {cols} columns{hint}; boards are read by their headers",
        numbers(count)
    );
    Some(Fault::new("row-length", span, message))
}
