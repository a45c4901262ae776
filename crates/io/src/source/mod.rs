//! Where text comes from.
//!
//! A plain file is mapped into memory (`map.rs`). Anything else, such as a pipe or a compressed file, is a
//! stream that is read into buffers (`stream.rs`, `decode.rs`, `zstd/`). [`Input`] hides which it is: the
//! caller *peeks* at the text ahead to choose a cut, and then *takes* the text up to that cut as a [`Batch`].

mod batch;
mod buffer;
mod decode;
mod guard;
mod map;
mod stream;
mod zstd;

use std::{
    fmt,
    fs::File,
    io::{self, IsTerminal, Read, Seek},
    path::Path,
    sync::Arc,
};

pub use self::batch::Batch;
use self::{decode::UnsupportedFormat, map::InputBytes, stream::Stream};
pub(crate) use self::{guard::note_change, map::release_pages};
use crate::{
    Diagnostic, Error, Excerpt, Workers,
    sys::{self, Standard},
    workers::LentWorkers,
};

/// An input's text, decompressed and in UTF-8. A plain file is mapped; all else is streamed.
pub struct Input<'r> {
    name: Arc<str>,
    source: Source<'r>,
    taken: u64,
    /// Whether the next batch starts a line.
    is_at_line_start: bool,
}

/// What had to be undone to get at an input's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packing {
    /// It is gzip or zstd.
    pub compressed: bool,
    /// It is UTF-16.
    pub utf16: bool,
}

enum Source<'r> {
    InMemory(Arc<InputBytes>),
    Stream(Stream<'r>),
}

impl Input<'static> {
    /// The file, pipe or device at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.display().to_string();
        File::open(path)
            .map_err(crate::names::or_is_a_folder(path))
            .and_then(|file| Self::from_file(&name, file))
            .map_err(|source| Error::Read { name, source })
    }

    /// Standard input, which is mapped if it is a file.
    pub fn stdin() -> Result<Self, Error> {
        let name = "<stdin>";
        if io::stdin().is_terminal() {
            // A console of Windows gives UTF-16, which Rust's own stream turns into UTF-8.
            return Self::from_reader(name, io::stdin());
        }
        Standard::Input
            .duplicate()
            .and_then(|file| Self::from_file(name, file))
            .map_err(|source| Error::Read { name: name.into(), source })
    }

    /// Plain text in memory.
    pub fn from_bytes(name: &str, text: Vec<u8>) -> Self {
        Self::new(name, Source::InMemory(Arc::new(InputBytes::from_bytes(text))))
    }

    fn from_file(name: &str, mut file: File) -> io::Result<Self> {
        // Files under /proc say that they are empty, and standard input may have been read in part.
        if sys::is_regular(&file).unwrap_or(false)
            && file.metadata().is_ok_and(|metadata| metadata.len() > 0)
            && file.stream_position()? == 0
            && decode::is_plain(&file)?
            && let Ok(bytes) = InputBytes::map(&file)
        {
            return Ok(Self::new(name, Source::InMemory(Arc::new(bytes))));
        }
        sys::widen_pipe(&file);
        Ok(Self::new(name, Source::Stream(Stream::new(file)?)))
    }
}

impl<'r> Input<'r> {
    /// Whatever `reader` gives: text, UTF-16 with a BOM, gzip or zstd.
    pub fn from_reader(name: &str, reader: impl Read + 'r) -> Result<Self, Error> {
        let stream =
            Stream::new(reader).map_err(|source| Error::Read { name: name.into(), source })?;
        Ok(Self::new(name, Source::Stream(stream)))
    }

    /// The text that [`Input::from_reader`] would see, for files that hold no cases. An archive, or
    /// a compression other than gzip and zstd, is an error of the kind [`io::ErrorKind::Unsupported`].
    pub fn decode(reader: impl Read + 'r) -> io::Result<Box<dyn Read + 'r>> {
        Ok(Self::decode_with_packing(reader)?.0)
    }

    /// [`Input::decode`], which also tells what had to be undone.
    #[doc(hidden)]
    pub fn decode_with_packing(
        reader: impl Read + 'r,
    ) -> io::Result<(Box<dyn Read + 'r>, Packing)> {
        let decoded = decode::decode(reader, &LentWorkers::default())?;
        Ok((Box::new(decoded.text?), decoded.packing))
    }

    fn new(name: &str, source: Source<'r>) -> Self {
        Self { name: name.into(), source, taken: 0, is_at_line_start: true }
    }

    /// Lets `workers` unpack the rest of it, if it is a zstd file of many frames.
    #[doc(hidden)]
    pub fn unpack_on(&mut self, workers: Arc<dyn Workers>) {
        if let Source::Stream(stream) = &self.source {
            stream.workers.lend(workers);
        }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of the text, if it is known in advance.
    pub fn length(&self) -> Option<u64> {
        match &self.source {
            Source::InMemory(bytes) => Some(bytes.text().len() as u64),
            Source::Stream(_) => None,
        }
    }

    /// The length of the text. A stream is read to learn it, but counts as `limit` bytes at most.
    #[doc(hidden)]
    pub fn measure(mut self, limit: u64) -> u64 {
        const STEP: usize = 256 << 10;
        if let Some(length) = self.length() {
            return length;
        }
        while self.taken < limit
            && let length @ 1.. = self.peek(STEP).0.len()
        {
            self.take(length);
        }
        self.taken.min(limit)
    }

    /// How its text was packed.
    pub fn packing(&self) -> Packing {
        match &self.source {
            Source::InMemory(_) => Packing::default(),
            Source::Stream(stream) => stream.packing,
        }
    }

    pub(crate) fn shared_name(&self) -> Arc<str> {
        Arc::clone(&self.name)
    }

    /// The bytes given out so far.
    pub(crate) fn taken(&self) -> u64 {
        self.taken
    }

    /// The text that was not taken yet, and whether the input ends with it. It has at least `wanted` bytes,
    /// unless the input ends or fails first.
    pub(crate) fn peek(&mut self, wanted: usize) -> (&[u8], bool) {
        match &mut self.source {
            Source::InMemory(bytes) => (&bytes.text()[self.taken as usize..], true),
            Source::Stream(stream) => stream.peek(wanted),
        }
    }

    /// The first `length` bytes of what was peeked at.
    pub(crate) fn take(&mut self, length: usize) -> Batch {
        let start = self.taken as usize;
        self.taken += length as u64;
        let batch = match &mut self.source {
            Source::InMemory(bytes) => {
                Batch::mapped(Arc::clone(bytes), start..start + length, self.is_at_line_start)
            }
            Source::Stream(stream) => stream.take(length, self.is_at_line_start),
        };
        self.is_at_line_start = batch.starts_line_at(length);
        batch
    }

    /// Fails if a stream broke off or is no text, or if a mapped file has changed.
    pub(crate) fn check(&mut self) -> Result<(), Error> {
        let outcome = match &mut self.source {
            Source::InMemory(bytes) => bytes.check_unchanged(),
            Source::Stream(stream) => stream.check(),
        };
        outcome.map_err(|error| match error.downcast::<UnsupportedFormat>() {
            // The file was read, and is not what it should be. A validator calls that invalid, not unreadable.
            Ok(format) => Error::Invalid(Box::new(Diagnostic {
                file: self.name.to_string(),
                line: 1,
                column: 1,
                case: None,
                rule: "unsupported-format",
                message: format.to_string(),
                excerpt: Excerpt::default(),
            })),
            Err(source) => Error::Read { name: self.name.to_string(), source },
        })
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
