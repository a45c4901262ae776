//! The two compressed formats, each as a header, blocks that are compressed apart, and a trailer.
//!
//! A zstd file is simply a frame for each block, which lets a reader unpack them on all cores too. A gzip
//! file could be a member for each block, but some readers stop silently after the first. So it is one
//! member, as pigz writes it: each block is deflate data that ends on a whole byte and leaves the stream
//! open, and the checksums of the blocks are combined.

use std::{
    io::{self, Write},
    mem,
    path::Path,
};

use flate2::{Crc, write::DeflateEncoder};

/// The default of gzip and pigz. At lower levels, knight's boards take a tenth to four fifths more room.
const GZIP_LEVEL: u32 = 6;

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

    pub(super) fn compress(self, text: &[u8]) -> io::Result<Block> {
        let mut checksum = Crc::new();
        let bytes = match self {
            Self::Gzip => {
                checksum.update(text);
                let mut encoder =
                    DeflateEncoder::new(Vec::new(), flate2::Compression::new(GZIP_LEVEL));
                encoder.write_all(text)?;
                // A flush ends the data on a whole byte. It is taken before the encoder can end the stream.
                encoder.flush()?;
                mem::take(encoder.get_mut())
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
