//! Input that cannot be mapped: pipes, compressed files and UTF-16.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    mem,
    os::unix::fs::FileExt,
};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use infer::archive::{self, is_gz};
use zstd::zstd_safe::{MAGIC_SKIPPABLE_MASK, MAGIC_SKIPPABLE_START, MAGICNUMBER};

use super::{Batch, Packing, buffer::Buffer};

/// Enough to know a format by. A tar archive has its mark furthest in, at byte 257.
const HEAD: usize = 264;

/// The window of `zstd --long=31`. Memory is taken only if a file asks for it.
const ZSTD_WINDOW_LOG: u32 = 31;

/// A pipe is locked while it is read, so its writer waits for a long read.
const READ_STEP: usize = 256 << 10;

type Reader<'r> = Box<dyn Read + 'r>;
type Matcher = fn(&[u8]) -> bool;

/// Whether `file` is text that needs no decoding.
pub(super) fn is_plain(file: &File) -> io::Result<bool> {
    let mut bytes = [0; HEAD];
    let length = file.read_at(&mut bytes, 0)?;
    let head = &bytes[..length];
    Ok(!is_gz(head) && !is_zstd(head) && !is_utf16(head) && UnsupportedFormat::of(head).is_none())
}

/// A pipe holds 64 KiB by default, which makes its two ends wait for each other all the time.
pub(super) fn widen_pipe(file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
    #[cfg(not(target_os = "linux"))]
    let _ = file;
}

/// The first bytes of `reader`, and a reader of all of it.
fn look_ahead<'r>(mut reader: impl Read + 'r) -> io::Result<(Vec<u8>, Reader<'r>)> {
    let mut head = Vec::new();
    reader.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
    // A terminal that has signalled its end would wait again if it were asked again.
    let rest = reader.take(if head.len() < HEAD { 0 } else { u64::MAX });
    Ok((head.clone(), Box::new(Cursor::new(head).chain(rest))))
}

/// Whether `reader` is compressed, and what it holds.
fn decompress<'r>(reader: impl Read + 'r) -> io::Result<(bool, Reader<'r>)> {
    let (head, whole) = look_ahead(reader)?;
    Ok(if is_gz(&head) {
        (true, Box::new(GzipMembers::new(whole)))
    } else if is_zstd(&head) {
        let mut decoder = zstd::Decoder::new(whole)?;
        decoder.window_log_max(ZSTD_WINDOW_LOG)?;
        (true, Box::new(decoder))
    } else {
        (false, whole)
    })
}

/// The first frame may be a skippable one of any length, which the decoder passes over.
fn is_zstd(head: &[u8]) -> bool {
    let magic = head.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
    magic == MAGICNUMBER || magic & MAGIC_SKIPPABLE_MASK == MAGIC_SKIPPABLE_START
}

/// The text of all members of a gzip file. Tapes and `dd` pad a file with zeros to a whole block, which
/// `gzip` accepts and flate2's `MultiGzDecoder` takes for a broken member.
struct GzipMembers<'r>(GzDecoder<Box<dyn BufRead + 'r>>);

impl<'r> GzipMembers<'r> {
    fn new(file: Reader<'r>) -> Self {
        Self(GzDecoder::new(Box::new(BufReader::with_capacity(32 << 10, file))))
    }

    /// Goes past any zeros to the next member, and says whether there is one.
    fn next_member(&mut self) -> io::Result<bool> {
        let rest = self.0.get_mut();
        loop {
            let bytes = rest.fill_buf()?;
            match bytes.iter().take_while(|&&byte| byte == 0).count() {
                0 if bytes.is_empty() => return Ok(false),
                0 => break,
                zeros => rest.consume(zeros),
            }
        }
        self.0 = GzDecoder::new(mem::replace(rest, Box::new(io::empty())));
        Ok(true)
    }
}

impl Read for GzipMembers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.0.read(buffer)?;
            if read > 0 || buffer.is_empty() || !self.next_member()? {
                return Ok(read);
            }
        }
    }
}

fn is_utf16(head: &[u8]) -> bool {
    Encoding::for_bom(head).is_some_and(|bom| bom.0 != UTF_8)
}

/// An archive or a compressed file that is known by its content, and cannot be read as an input.
#[derive(Debug, thiserror::Error)]
#[error("this is {0}, not text; {1}")]
pub(super) struct UnsupportedFormat(&'static str, &'static str);

impl UnsupportedFormat {
    fn of(head: &[u8]) -> Option<Self> {
        const UNPACK: &str = "unpack it first";
        const RECOMPRESS: &str = "unpack it first, or use gzip or zstd";
        const NAME_IT: &str = "unpack it first, or give its path to `validate` or `audit`";
        let formats: [(Matcher, _, _); _] = [
            (archive::is_zip, "a zip archive", NAME_IT),
            (archive::is_rar, "a RAR archive", UNPACK),
            (archive::is_7z, "a 7z archive", UNPACK),
            (archive::is_tar, "a tar archive", UNPACK),
            (archive::is_xz, "an xz file", RECOMPRESS),
            (archive::is_bz2, "a bzip2 file", RECOMPRESS),
            (archive::is_lz4, "an LZ4 file", RECOMPRESS),
            (archive::is_lz, "an lzip file", RECOMPRESS),
        ];
        // Some of the marks are plain letters, which a title may hold by chance. All these formats
        // also have a byte in their header that no text has.
        let is_binary = head.iter().any(|&byte| byte < b'\t');
        let (_, name, remedy) = formats.into_iter().find(|(is, ..)| is_binary && is(head))?;
        Some(Self(name, remedy))
    }
}

enum State {
    Open,
    Ended,
    /// The text before the failure is still given out.
    Failed(Option<io::Error>),
}

pub(super) struct Stream<'r> {
    reader: Reader<'r>,
    buffer: Buffer,
    /// The bytes of `buffer` that hold text.
    filled: usize,
    state: State,
    pub(super) packing: Packing,
}

impl<'r> Stream<'r> {
    pub(super) fn new(reader: impl Read + 'r) -> io::Result<Self> {
        let (compressed, bytes) = decompress(reader)?;
        let start = look_ahead(bytes).and_then(|start| match UnsupportedFormat::of(&start.0) {
            Some(format) => Err(io::Error::new(io::ErrorKind::Unsupported, format)),
            None => Ok(start),
        });
        let ((head, bytes), state) = match start {
            Ok(start) => (start, State::Open),
            Err(error) => (look_ahead(io::empty())?, State::Failed(Some(error))),
        };
        let reader = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes));
        let packing = Packing { compressed, utf16: is_utf16(&head) };
        Ok(Self { reader, buffer: Buffer::default(), filled: 0, state, packing })
    }

    /// The text of a stream that was not peeked at.
    pub(super) fn into_reader(mut self) -> io::Result<Reader<'r>> {
        self.check().map(|()| self.reader)
    }

    pub(super) fn peek(&mut self, wanted: usize) -> (&[u8], bool) {
        while self.filled < wanted && matches!(self.state, State::Open) {
            // A step at a time: memory is taken for text that came, not for what a header promised.
            let end = wanted.min(self.filled + READ_STEP);
            match self.reader.read(&mut self.buffer.grown_to(end)[self.filled..end]) {
                Ok(0) => self.state = State::Ended,
                Ok(read) => self.filled += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.state = State::Failed(Some(error)),
            }
        }
        (&self.buffer.bytes[..self.filled], matches!(self.state, State::Ended))
    }

    pub(super) fn take(&mut self, length: usize) -> Batch {
        let (mut next, rest) = (self.buffer.another(), &self.buffer.bytes[length..self.filled]);
        next.grown_to(rest.len())[..rest.len()].copy_from_slice(rest);
        self.filled = rest.len();
        let last = self.filled == 0 && matches!(self.state, State::Ended);
        Batch::streamed(mem::replace(&mut self.buffer, next), length, last)
    }

    pub(super) fn check(&mut self) -> io::Result<()> {
        match &mut self.state {
            State::Failed(error) => {
                Err(error.take().unwrap_or_else(|| io::Error::other("it broke off")))
            }
            _ => Ok(()),
        }
    }
}
