//! The two compressed formats, each as a header, blocks that are compressed apart, and a trailer.
//!
//! A zstd file is simply a frame for each block, which lets a reader unpack them on all cores too. A gzip
//! file could be a member for each block, but some readers stop silently after the first. So it is one
//! member, as pigz writes it: each block is deflate data that ends on a whole byte and leaves the stream
//! open, and the checksums of the blocks are combined.

use std::{io, path::Path};

use flate2::{Compress, Crc, FlushCompress};

/// The text before a block that deflate may refer to.
pub(super) const HISTORY_BYTES: usize = 32 << 10;

/// The default level of gzip and pigz. zlib-rs takes a shortcut at it that misses long repeats, so boards
/// that are nearly empty or nearly alike take up to ten times the room.
const QUICK_GZIP_LEVEL: u32 = 6;

/// The first level that finds them. On other text it gains nothing, and takes up to twice the time.
const THOROUGH_GZIP_LEVEL: u32 = 7;

/// The start of a block on which both levels are tried.
const SAMPLE_BYTES: usize = 48 << 10;

/// Files are large and are written once, so speed counts for more than size.
const ZSTD_LEVEL: i32 = 1;

/// The mark of gzip, the method deflate, no flags, no time, no hint of the level, and an unknown system.
const GZIP_HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];

/// Deflate data that holds no text and ends the stream.
const DEFLATE_END: [u8; 2] = [3, 0];

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstd,
}

/// Some compressed text.
pub(super) struct Block {
    pub(super) bytes: Vec<u8>,
    /// Of the text, if the trailer needs it.
    pub(super) checksum: Crc,
}

impl Compression {
    /// The compression that the name of a file asks for.
    pub(super) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    pub(super) fn header(self) -> &'static [u8] {
        match self {
            Self::Gzip => &GZIP_HEADER,
            Self::Zstd => &[],
        }
    }

    /// Compresses `text`, which follows `history` in the file.
    pub(super) fn compress(self, history: &[u8], text: &[u8]) -> io::Result<Block> {
        let mut checksum = Crc::new();
        let bytes = match self {
            Self::Gzip => {
                checksum.update(text);
                deflate(history, text, gzip_level(history, text)?)?
            }
            Self::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
                compressor.include_checksum(true)?;
                compressor.compress(text)?
            }
        };
        Ok(Block { bytes, checksum })
    }

    /// What follows the last block. `checksum` is that of all blocks.
    pub(super) fn trailer(self, checksum: &Crc) -> Vec<u8> {
        match self {
            Self::Gzip => {
                let [sum, length] = [checksum.sum(), checksum.amount()].map(u32::to_le_bytes);
                [&DEFLATE_END[..], &sum, &length].concat()
            }
            Self::Zstd => Vec::new(),
        }
    }
}

/// The thorough level if it saves a twentieth of a sample of `text`, and otherwise the quick one.
fn gzip_level(history: &[u8], text: &[u8]) -> io::Result<u32> {
    let sample = &text[..text.len().min(SAMPLE_BYTES)];
    let quick = deflate(history, sample, QUICK_GZIP_LEVEL)?.len();
    let thorough = deflate(history, sample, THOROUGH_GZIP_LEVEL)?.len();
    Ok(if thorough < quick - quick / 20 { THOROUGH_GZIP_LEVEL } else { QUICK_GZIP_LEVEL })
}

/// Deflate data for `text` that ends on a whole byte and leaves the stream open.
fn deflate(history: &[u8], text: &[u8], level: u32) -> io::Result<Vec<u8>> {
    let mut compressor = Compress::new(flate2::Compression::new(level), false);
    if !history.is_empty() {
        compressor.set_dictionary(history)?;
    }
    let mut bytes = Vec::new();
    // The flush is complete once it leaves some room unused.
    while bytes.len() == bytes.capacity() {
        bytes.reserve(text.len() + 64);
        let rest = &text[compressor.total_in() as usize..];
        compressor.compress_vec(rest, &mut bytes, FlushCompress::Sync)?;
    }
    Ok(bytes)
}
