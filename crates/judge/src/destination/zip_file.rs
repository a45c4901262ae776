//! Writing a zip to an [`Output`].
//!
//! It is as plain as a zip can be, so that every judge's library reads it: Deflate, each size before its data,
//! and zip64 only where a size needs it. No entry has the time at which it was written.

use std::{
    cell::Cell,
    fmt,
    io::{self, Seek, SeekFrom, Write},
    path::Path,
};

use casemill_io::Output;
use zip::{CompressionMethod, DateTime, System, ZipWriter, write::SimpleFileOptions};

/// A file of this length gets sizes of 64 bits. That is a little before 4 GiB, because Deflate makes some data longer.
const LARGE_FILE_BYTES: u64 = 4_000_000_000;

const OPTIONS: SimpleFileOptions = SimpleFileOptions::DEFAULT
    .compression_method(CompressionMethod::Deflated)
    .last_modified_time(DateTime::DEFAULT)
    .system(System::Unix);

pub(super) struct ZipFile(ZipWriter<Sink>);

impl ZipFile {
    pub(super) fn new(output: Output) -> Self {
        let sink = Sink { output: Some(output), error: Cell::new(None), position: 0, length: 0 };
        Self(ZipWriter::new(sink))
    }

    /// Begins a file that will have `length` bytes.
    pub(super) fn start_file(&mut self, name: &Path, mode: u32, length: u64) -> io::Result<()> {
        let options = OPTIONS.unix_permissions(mode).large_file(length >= LARGE_FILE_BYTES);
        Ok(self.0.start_file(entry_name(name)?, options)?)
    }

    /// Appends to the file that was begun last.
    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)?;
        self.0.get_ref().and_then(|sink| sink.error.take()).map_or(Ok(()), Err)
    }

    pub(super) fn add_folder(&mut self, name: &Path, mode: u32) -> io::Result<()> {
        Ok(self.0.add_directory(entry_name(name)?, OPTIONS.unix_permissions(mode))?)
    }

    pub(super) fn add_link(&mut self, name: &Path, target: &Path) -> io::Result<()> {
        Ok(self.0.add_symlink(entry_name(name)?, as_text(target)?, OPTIONS)?)
    }

    /// Writes the zip's directory, and returns the output for the caller to finish.
    pub(super) fn finish(self) -> io::Result<Output> {
        let Sink { output, error, .. } = self.0.finish()?;
        output.ok_or_else(|| error.take().unwrap_or(io::Error::other("a part of it was lost")))
    }
}

impl fmt::Debug for ZipFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ZipFile").finish_non_exhaustive()
    }
}

/// `name` with `/` between its parts, on any system.
fn entry_name(name: &Path) -> io::Result<String> {
    let parts: io::Result<Vec<_>> = name.iter().map(|part| as_text(Path::new(part))).collect();
    Ok(parts?.join("/"))
}

/// Readers take a `\` for the end of a folder's name, so no name may have one.
fn as_text(path: &Path) -> io::Result<&str> {
    let reason = "a name in a zip must be UTF-8 and have no `\\`; rename it, or write a folder";
    path.to_str().filter(|text| !text.contains('\\')).ok_or_else(|| io::Error::other(reason))
}

/// An output as the zip library wants it. It keeps an error instead of returning it, because the library
/// writes once more when it is dropped, and would print the error of that write to standard error.
struct Sink {
    /// It is dropped at the first error, so that it can never be finished.
    output: Option<Output>,
    error: Cell<Option<io::Error>>,
    position: u64,
    length: u64,
}

impl Sink {
    fn attempt(&mut self, step: impl FnOnce(&mut Output) -> Result<(), casemill_io::Error>) {
        if let Some(Err(error)) = self.output.as_mut().map(step) {
            self.output = None;
            self.error.set(Some(match error {
                casemill_io::Error::Write { source, .. } => source,
                other => io::Error::other(other),
            }));
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|output| output.write(bytes));
        self.position += bytes.len() as u64;
        self.length = self.length.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Sink {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::End(offset) => self.length.saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        if position != self.position {
            self.attempt(|output| output.seek(position));
            self.position = position;
        }
        Ok(position)
    }
}
