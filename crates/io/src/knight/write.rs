//! Writing a knight's case.

use casemill_knight::Board;

use crate::{Problem, Size, problem::write::write_case};

/// Appends the case of a knight's board.
#[inline]
pub fn write_knight(board: &Board, out: &mut Vec<u8>) {
    let size = Size::new(board.rows().into(), board.cols().into()).expect("a board has cells");
    // Nearly all squares are empty, so an empty board is written first and the pieces are put on it.
    write_case(Problem::Knight, size, out, |text| {
        let row_bytes = 2 * size.cols() as usize;
        text.as_chunks_mut().0.fill(*b"0 ");
        (1..=size.rows() as usize).for_each(|row| text[row * row_bytes - 1] = b'\n');
        for (index, piece) in board.pieces().iter().enumerate() {
            let at = piece.row as usize * row_bytes + 2 * piece.col as usize;
            text[at] = if index == 0 { b'3' } else { b'1' };
        }
    });
}
