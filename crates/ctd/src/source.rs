//! Where an input comes from.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::Path,
};

/// An input that may have to be read more than once. Its bytes are taken as they are.
///
/// A valid input is usually read once. One with CRLF is read again with that mended, to see what else is
/// wrong with it.
pub trait Source {
    /// What messages call it.
    fn name(&self) -> String;

    /// Starts reading it from its beginning.
    fn open(&mut self) -> io::Result<Box<dyn Read + '_>>;

    /// Whether it can be opened more than once. A pipe cannot.
    fn is_rereadable(&self) -> bool {
        true
    }
}

impl Source for &[u8] {
    fn name(&self) -> String {
        "<input>".into()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(*self))
    }
}

impl Source for &Path {
    fn name(&self) -> String {
        self.display().to_string()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(self)?))
    }

    fn is_rereadable(&self) -> bool {
        self.is_file()
    }
}

/// A copy of a pipe's text, in a temporary file that has no name and so cannot be left behind.
pub(crate) struct TemporaryCopy {
    name: String,
    file: File,
}

impl TemporaryCopy {
    pub(crate) fn of(source: &mut dyn Source) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut source.open()?, &mut file)?;
        Ok(Self { name: source.name(), file })
    }
}

impl Source for TemporaryCopy {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        self.file.rewind()?;
        Ok(Box::new(&self.file))
    }
}
