//! The settings that no result may depend on.

use std::{
    io::{self, Read},
    num::NonZeroUsize,
};

use casemill_io::Input;
use casemill_par::Config;
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::Random;

/// The number of cells past which a board is large: the usual one, or one that small files reach.
pub(crate) fn large_cells(random: &mut Random) -> Option<u64> {
    *[None, Some(0), Some(8), Some(300)].choose(random).unwrap()
}

/// One thread, one batch and the portable kernel.
pub(crate) fn simplest(large_cells: Option<u64>) -> Config {
    let mut config = Config::default();
    (config.kernel, config.threads) = (Kernel::SCALAR, NonZeroUsize::new(1));
    (config.batch_bytes, config.large_cells) = (Some(usize::MAX / 2), large_cells);
    config
}

/// Random threads and batches, on `kernel`.
pub(crate) fn any(random: &mut Random, kernel: Kernel, large_cells: Option<u64>) -> Config {
    let mut config = simplest(large_cells);
    (config.kernel, config.threads) = (kernel, NonZeroUsize::new(random.random_range(1..4)));
    let most_bytes = *[40_000, 4000, 400, 40].choose(random).unwrap();
    config.batch_bytes = Some(random.random_range(1..=most_bytes));
    config.cuts_blindly = random.random();
    config
}

/// `text` as a stream that gives at most `step` bytes a read or, if `step` is 0, as a file.
pub(crate) fn input(text: &[u8], step: usize) -> Input<'_> {
    match step {
        0 => Input::from_bytes("file", text.to_vec()),
        _ => Input::from_reader("file", Trickle { text, step }).unwrap(),
    }
}

/// A `step` for [`input`].
pub(crate) fn any_step(random: &mut Random) -> usize {
    *[0, 0, 1, 7, 4096, usize::MAX].choose(random).unwrap()
}

struct Trickle<'a> {
    text: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.step.min(buffer.len());
        self.text.read(&mut buffer[..length])
    }
}
