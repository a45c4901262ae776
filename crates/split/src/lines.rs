//! Reading a program's output line by line, in bounded memory however long a line is.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use crate::{Error, PIECE_BYTES};

pub(crate) struct Lines<'a> {
    path: &'a Path,
    reader: BufReader<File>,
    piece: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub(crate) fn open(path: &'a Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::reading(path))?;
        Ok(Self { path, reader: BufReader::with_capacity(PIECE_BYTES, file), piece: Vec::new() })
    }

    /// The next line with its line end, or the next [`PIECE_BYTES`] of a longer one. It is empty at the end.
    pub(crate) fn next_piece(&mut self) -> Result<&[u8], Error> {
        self.piece.clear();
        let mut reader = (&mut self.reader).take(PIECE_BYTES as u64);
        reader.read_until(b'\n', &mut self.piece).map_err(Error::reading(self.path))?;
        Ok(&self.piece)
    }
}
