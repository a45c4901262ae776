//! Writing a knight's case.

use casemill_knight::Board;

use crate::{CaseWriter, Size};

/// Appends the case of a knight's board.
#[inline]
pub fn write_knight(board: &Board, out: &mut Vec<u8>) {
    CaseWriter::for_one_case(out).knight(board);
}

impl CaseWriter<'_> {
    /// The same as [`write_knight`].
    #[inline]
    pub fn knight(&mut self, board: &Board) {
        let size = Size::new(board.rows().into(), board.cols().into()).expect("a board has cells");
        let length = 2 * size.cells() as usize;
        // Nearly all squares are empty, so an empty board is written first and the pieces are put on it.
        self.header(size);
        self.append(length, |text| {
            let row_bytes = 2 * size.cols() as usize;
            text.as_chunks_mut().0.fill(*b"0 ");
            (1..=size.rows() as usize).for_each(|row| text[row * row_bytes - 1] = b'\n');
            for (index, piece) in board.pieces().iter().enumerate() {
                let at = piece.row as usize * row_bytes + 2 * piece.col as usize;
                text[at] = if index == 0 { b'3' } else { b'1' };
            }
            length
        });
    }
}
