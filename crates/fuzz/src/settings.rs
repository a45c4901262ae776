//! The ways to run casemill that must not change its result: kernel, threads, batches and reads.

use std::{
    io::{self, Read},
    num::NonZeroUsize,
};

use casemill_io::Input;
use casemill_par::Config;
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::Random;

/// The read size for which [`input`] gives a file in memory, not a stream.
pub(crate) const AS_FILE: usize = 0;

/// The read size for which [`input`] gives a stream that fills every buffer.
pub(crate) const AS_STREAM: usize = usize::MAX;

/// A batch size that no file reaches.
pub(crate) const ONE_BATCH: usize = usize::MAX / 2;

/// The number of cells past which a board counts as large and is read piece by piece. It is either
/// `None`, for no board at all, or so low that small files take that path too.
pub(crate) fn large_cells(random: &mut Random) -> Option<u64> {
    *[None, Some(0), Some(8), Some(300)].choose(random).unwrap()
}

/// One thread, one batch and the portable kernel.
pub(crate) fn simplest(large_cells: Option<u64>) -> Config {
    let mut config = Config::default();
    config.kernel = Kernel::SCALAR;
    config.threads = NonZeroUsize::new(1);
    config.batch_bytes = Some(ONE_BATCH);
    config.large_cells = large_cells.or(Some(u64::MAX));
    config
}

/// Random threads and batches, on `kernel`.
pub(crate) fn any(random: &mut Random, kernel: Kernel, large_cells: Option<u64>) -> Config {
    let mut config = simplest(large_cells);
    config.kernel = kernel;
    config.threads = NonZeroUsize::new(random.random_range(1..4));
    let max_bytes = *[40_000, 4000, 400, 40].choose(random).unwrap();
    config.batch_bytes = Some(random.random_range(1..=max_bytes));
    config.cuts_blindly = random.random();
    config
}

/// `text` as a stream that gives at most `read_size` bytes a read, or as a file for [`AS_FILE`].
pub(crate) fn input(text: &[u8], read_size: usize) -> Input<'_> {
    match read_size {
        AS_FILE => Input::from_bytes("file", text.to_vec()),
        _ => Input::from_reader("file", ShortReads { text, read_size }).unwrap(),
    }
}

/// A `read_size` for [`input`].
pub(crate) fn any_read_size(random: &mut Random) -> usize {
    *[AS_FILE, AS_FILE, 1, 7, 4096, AS_STREAM].choose(random).unwrap()
}

/// Whether casemill takes `text` for compressed data or UTF-16, as it may after random damage.
pub(crate) fn looks_packed(text: &[u8]) -> bool {
    input(text, 1).packing() != Default::default()
}

/// A stream of `text` that gives at most `read_size` bytes a read.
pub(crate) struct ShortReads<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) read_size: usize,
}

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.read_size.min(buffer.len());
        self.text.read(&mut buffer[..length])
    }
}
