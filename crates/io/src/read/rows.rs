//! Comparing a board's lines with its header, to give a better message.
//!
//! Boards are read by counting numbers, as a contestant's program reads them, so line breaks mean
//! nothing. But they show what the writer meant. If a row lacks a number, every later number moves up by
//! one, and the reader notices only when it takes the next header for a cell. The row is the better
//! place to report.

use std::ops::Range;

use crate::{Fault, Size, text::words::Words};

/// [`check_shape`] looks at about this many cells. That is enough to see how a board is laid out, and
/// little enough to do on the thread that every worker waits for.
const SHAPE_CELLS: usize = 1 << 14;

/// The most words after a header that [`check_shape`] can reach: it may end its last row past
/// [`SHAPE_CELLS`], and that row may be too long.
pub(crate) const SHAPE_WORDS: usize = 3 * SHAPE_CELLS;

/// The size of the case at `words`, if its header has a line to itself. `words` moves past the header.
fn header_on_its_own_line(words: &mut Words) -> Option<Size> {
    let (words_on_line, _) = words.clone().lines(3).next()?;
    words.size().filter(|_| words_on_line == 2)
}

fn numbers(count: usize) -> String {
    format!("{count} number{}", if count == 1 { "" } else { "s" })
}

/// `fault`, or in its place a fault of the row that has caused it. `words` stands at the case's header.
pub(crate) fn blame_row(mut words: Words, fault: Fault) -> Fault {
    let Some(size) = header_on_its_own_line(&mut words) else { return fault };
    let cols = size.cols() as usize;
    let is_before_fault = |line: &Range<usize>| line.end <= fault.span.start;
    let mut lines = words.lines(usize::MAX).take(size.rows() as usize).enumerate();
    let Some((row, (count, line))) =
        lines.find(|(_, (count, line))| *count != cols || !is_before_fault(line))
    else {
        return fault;
    };
    // A line is only taken for a row if the line before it or after it is a row of the right length.
    let has_rows = row > 0 || lines.next().is_some_and(|(_, (count, _))| count == cols);
    if !is_before_fault(&line) || !has_rows {
        return fault;
    }
    let message = format!("this row has {}, but the header says {cols}", numbers(count));
    Fault::new("row-length", line, message)
        .pointing_to("reading on goes wrong at", fault.span.start)
}

/// A warning if the lines of the legal case at `words` disagree with its header.
pub(crate) fn check_shape(mut words: Words) -> Option<Fault> {
    let size = header_on_its_own_line(&mut words)?;
    let (rows, cols) = (size.rows() as usize, size.cols() as usize);
    // The next case may share the board's last line. It must not count, since it need not be in the batch.
    if rows * cols <= SHAPE_WORDS {
        let end = words.clone().iter().nth(rows * cols - 1)?.span.end;
        words = Words::new(&words.text[..end], words.at, true);
    }
    let mut lines = words.lines(SHAPE_CELLS).take(rows.min(SHAPE_CELLS.div_ceil(cols)));
    let (count, line) = lines.find(|&(count, _)| count != cols.min(SHAPE_CELLS))?;
    let more = if count == SHAPE_CELLS { " or more" } else { "" };
    let hint = if count == rows { " (are rows and columns swapped?)" } else { "" };
    let message = format!(
        "this line has {}{more}, but the header says {cols} columns{hint}; boards are read by their headers",
        numbers(count)
    );
    Some(Fault::new("row-length", line, message))
}
