//! Getting UTF-8 text out of bytes that may be compressed or in UTF-16.
//!
//! A format is known by the first bytes and never by the file's name, since a pipe has none. Decompression
//! comes first and the encoding second, so a gzipped UTF-16 file is read too. Archives and other
//! compressions are recognised only to say what they are.
//!
//! To add a compression, name it in [`is_compressed`] and [`decode`], and take it off the list of
//! [`UnsupportedFormat`]. `casemill-judge` must know its extension too, in `find/naming.rs`, to find such tests.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Chain, Cursor, Read, Seek, Take},
    mem,
};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;
use flate2::bufread::GzDecoder;
use infer::archive::{self, is_gz};
use zstd::zstd_safe::{MAGIC_SKIPPABLE_MASK, MAGIC_SKIPPABLE_START, MAGICNUMBER};

use super::{Packing, buffer::SharedText, zstd::ZstdFrames};
use crate::workers::LentWorkers;

/// Enough to know a format by. A tar archive has its mark furthest in, at byte 257.
const HEAD: usize = 264;

/// The compressed bytes that are read at once.
const GZIP_BUFFER: usize = 32 << 10;

pub(super) type Reader<'r> = Box<dyn Read + 'r>;
/// A reader that gives its first bytes again.
type Rewound<R> = Chain<Cursor<Vec<u8>>, Take<R>>;
type Matcher = fn(&[u8]) -> bool;

/// The text of some bytes, and what was undone to get at it.
pub(super) struct Decoded<'r> {
    /// An error if the start of the text cannot be had, or is no text.
    pub(super) text: io::Result<Text<'r>>,
    pub(super) packing: Packing,
}

/// A reader of UTF-8 text.
pub(super) enum Text<'r> {
    /// The text comes from the frames unchanged, so their buffers can be shared.
    Zstd(Box<Rewound<ZstdFrames<'r>>>),
    Other(Reader<'r>),
}

impl Text<'_> {
    /// [`ZstdFrames::share`], if it applies.
    pub(super) fn share(&mut self, bytes_before: usize) -> Option<SharedText> {
        let Self::Zstd(reader) = self else { return None };
        let (head, frames) = reader.get_mut();
        // While some of the head is unread, the frames are further on than this reader.
        if head.position() < head.get_ref().len() as u64 {
            return None;
        }
        frames.get_mut().share(bytes_before)
    }
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Zstd(reader) => reader.read(buffer),
            Self::Other(reader) => reader.read(buffer),
        }
    }
}

/// Fails only if the first bytes of `reader` itself cannot be read.
pub(super) fn decode<'r>(reader: impl Read + 'r, workers: &LentWorkers) -> io::Result<Decoded<'r>> {
    let (head, whole) = look_ahead(reader)?;
    let whole: Reader = Box::new(whole);
    let unpacked = if is_zstd(&head) {
        let frames = ZstdFrames::new(whole, workers)?;
        look_ahead(frames).map(|(head, frames)| (head, Text::Zstd(Box::new(frames))))
    } else {
        let bytes = if is_gz(&head) { Box::new(GzipMembers::new(whole)) } else { whole };
        look_ahead(bytes).map(|(head, bytes)| (head, Text::Other(Box::new(bytes))))
    };
    let mut packing = Packing { compressed: is_compressed(&head), utf16: false };
    let text = unpacked.and_then(|(head, text)| {
        if let Some(format) = UnsupportedFormat::of(&head) {
            return Err(io::Error::new(io::ErrorKind::Unsupported, format));
        }
        packing.utf16 = is_utf16(&head);
        Ok(if packing.utf16 { Text::Other(Box::new(DecodeReaderBytes::new(text))) } else { text })
    });
    Ok(Decoded { text, packing })
}

/// Whether `file` is text that needs no decoding. It must be at its start, and is left there.
pub(super) fn is_plain(mut file: &File) -> io::Result<bool> {
    let mut bytes = [0; HEAD];
    let length = file.read(&mut bytes)?;
    file.rewind()?;
    let head = &bytes[..length];
    Ok(!is_compressed(head) && !is_utf16(head) && UnsupportedFormat::of(head).is_none())
}

/// The first bytes of `reader`, and a reader of all of it.
fn look_ahead<R: Read>(mut reader: R) -> io::Result<(Vec<u8>, Rewound<R>)> {
    let mut head = Vec::new();
    reader.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
    // A terminal that has signalled its end would wait again if it were asked again.
    let rest = reader.take(if head.len() < HEAD { 0 } else { u64::MAX });
    Ok((head.clone(), Cursor::new(head).chain(rest)))
}

fn is_compressed(head: &[u8]) -> bool {
    is_gz(head) || is_zstd(head)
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
        Self(GzDecoder::new(Box::new(BufReader::with_capacity(GZIP_BUFFER, file))))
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
