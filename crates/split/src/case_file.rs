//! An input whose cases can be reached by their numbers.
//!
//! There may be hundreds of millions of cases, so their places are kept in a temporary file, the *index*.
//! In this crate a `Range<u64>` of cases counts from 0. Only what a user sees counts from 1.

use std::{
    fs::File,
    io::{BufWriter, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use casemill_run::TemporaryFolder;
use sync_file::{RandomAccessFile, ReadAt};

use crate::{Error, frame::Frame};

/// An entry of the index is the offsets at which a case starts and ends.
type IndexEntry = [[u8; size_of::<u64>()]; 2];

/// An input that has been read to its end, and whose cases have been found.
#[derive(Debug)]
pub struct CaseFile {
    frame: Frame,
    cases: u64,
    index: RandomAccessFile,
    index_path: PathBuf,
    /// It holds the index, any copy of the input, and the outputs that wait for their turn.
    pub(crate) folder: TemporaryFolder,
}

impl CaseFile {
    /// The number of its cases.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    /// Writes an input with only these `cases` to `path`.
    pub(crate) fn write_part(&self, cases: &Range<u64>, path: &Path) -> Result<(), Error> {
        self.frame.write(cases.end - cases.start, &[self.span(cases)?], path)
    }

    /// The bytes that `cases` take.
    pub(crate) fn bytes(&self, cases: &Range<u64>) -> Result<u64, Error> {
        self.span(cases).map(|span| span.end - span.start)
    }

    fn span(&self, cases: &Range<u64>) -> Result<Range<u64>, Error> {
        if cases.is_empty() {
            return Ok(0..0);
        }
        Ok(self.span_of_case(cases.start)?.start..self.span_of_case(cases.end - 1)?.end)
    }

    fn span_of_case(&self, case: u64) -> Result<Range<u64>, Error> {
        let mut entry = IndexEntry::default();
        self.index
            .read_exact_at(entry.as_flattened_mut(), case * size_of::<IndexEntry>() as u64)
            .map_err(Error::reading(&self.index_path))?;
        let [start, end] = entry.map(u64::from_le_bytes);
        Ok(start..end)
    }
}

/// Makes a [`CaseFile`] while its cases are found.
pub(crate) struct IndexWriter {
    index: BufWriter<File>,
    path: PathBuf,
    cases: u64,
}

impl IndexWriter {
    pub(crate) fn new(folder: &TemporaryFolder) -> Result<Self, Error> {
        let path = folder.path().join("index");
        let index = BufWriter::new(File::create(&path).map_err(Error::writing(&path))?);
        Ok(Self { index, path, cases: 0 })
    }

    /// Adds the next case, which takes these `bytes` of the input.
    pub(crate) fn push(&mut self, bytes: Range<u64>) -> Result<(), Error> {
        let entry: IndexEntry = [bytes.start, bytes.end].map(u64::to_le_bytes);
        self.cases += 1;
        self.index.write_all(entry.as_flattened()).map_err(Error::writing(&self.path))
    }

    pub(crate) fn finish(
        mut self,
        frame: Frame,
        folder: TemporaryFolder,
    ) -> Result<CaseFile, Error> {
        self.index.flush().map_err(Error::writing(&self.path))?;
        let index = RandomAccessFile::open(&self.path).map_err(Error::reading(&self.path))?;
        Ok(CaseFile { frame, cases: self.cases, index, index_path: self.path, folder })
    }
}
