//! Leaving out the Ctrl-Z with which DOS ends a text file. The answers of old contests often have one.

use std::io::{self, BufRead, BufReader, Read};

const CTRL_Z: u8 = 0x1a;

/// A stream without its last byte, if that is a Ctrl-Z.
pub(super) struct WithoutDosEnd<R>(BufReader<R>);

impl<R: Read> WithoutDosEnd<R> {
    pub(super) fn new(reader: R) -> Self {
        Self(BufReader::new(reader))
    }

    fn is_at_end(&mut self) -> io::Result<bool> {
        loop {
            match self.0.fill_buf() {
                // The caller could not try again without losing the bytes that were just read.
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                rest => return Ok(rest?.is_empty()),
            }
        }
    }
}

impl<R: Read> Read for WithoutDosEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let has_dos_end = buffer[..length].ends_with(&[CTRL_Z]) && self.is_at_end()?;
        Ok(length - usize::from(has_dos_end))
    }
}
