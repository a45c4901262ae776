//! The limits of a description. Each is far beyond what real ones need, and is there so that a slip such as
//! `10^(10^10)` or `WHILE(1 == 1) END` gets an error and not a wait.

use std::cell::Cell;

use crate::{error::Mistake, syntax::Span};

/// The length of a description's text.
pub(crate) const DESCRIPTION_BYTES: usize = 1 << 20;

/// How deep blocks, expressions and regular expressions may nest. Each operator of a chain such as
/// `a + b + c` counts as a level. Parsing and running recurse once for each level.
pub(crate) const DEPTH: usize = 200;

/// The bits of an integer, and of each part of a fraction: about 2.5 million digits.
pub(crate) const NUMBER_BITS: usize = 1 << 23;

/// A number with more decimal digits than this is surely past [`NUMBER_BITS`].
pub(crate) const NUMBER_DIGITS: usize = NUMBER_BITS / 3;

/// The significant digits of a written float whose exact value is needed. Bringing it to its lowest terms takes
/// time for their square.
pub(crate) const FLOAT_DIGITS: usize = 100_000;

/// The memory of the automaton for one regular expression.
pub(crate) const PATTERN_BYTES: usize = 64 << 20;

/// The work between two bytes of the input. A step is about one simple command, so this is a second or two,
/// and enough to compare all pairs of 10,000 values.
pub(crate) const IDLE_STEPS: u64 = 200_000_000;

/// The steps that storing an element of an array counts for. This also bounds the memory that a loop can
/// take without reading.
pub(crate) const STEPS_PER_ELEMENT: u64 = 16;

/// The bits that can be added or compared in one step.
pub(crate) const BITS_PER_STEP: u64 = 256;

/// The bits of a long value that can be kept in an array for one step. This bounds their memory, as
/// [`STEPS_PER_ELEMENT`] does for short ones.
pub(crate) const STORED_BITS_PER_STEP: u64 = 8;

/// The steps that were taken since the input was last seen to move on.
#[derive(Debug, Default)]
pub(crate) struct Work {
    steps: Cell<u64>,
    offset: u64,
}

impl Work {
    /// Starts the count anew if the input has moved on to `offset`.
    #[inline]
    pub(crate) fn reset_if_moved(&mut self, offset: u64) {
        if offset != self.offset {
            *self = Self { steps: Cell::new(0), offset };
        }
    }

    /// Counts `steps` for what stands at `span`, and fails past [`IDLE_STEPS`].
    #[inline]
    pub(crate) fn add(&self, steps: u64, span: &Span) -> Result<(), Box<Mistake>> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > IDLE_STEPS { Err(too_much_work(span)) } else { Ok(()) }
    }

    /// Starts the count anew, and returns what it was.
    pub(crate) fn take_steps(&self) -> u64 {
        self.steps.take()
    }

    /// Counts an operation that goes once over so many `bits`, and is too large for a machine word.
    pub(crate) fn add_for_pass(&self, bits: usize, span: &Span) -> Result<(), Box<Mistake>> {
        self.add(STEPS_PER_ELEMENT + bits as u64 / BITS_PER_STEP, span)
    }

    /// Counts a multiplication or division of so many `bits`, whose cost is about their power of 1.5.
    pub(crate) fn add_for_product(&self, bits: usize, span: &Span) -> Result<(), Box<Mistake>> {
        let words = bits as u64 / 64;
        self.add(STEPS_PER_ELEMENT + words * words.isqrt() / 4, span)
    }

    /// Counts bringing a fraction to its lowest terms, whose cost is the product of the `bits` of two numbers.
    pub(crate) fn add_for_reduction(
        &self,
        bits: [usize; 2],
        span: &Span,
    ) -> Result<(), Box<Mistake>> {
        let [a, b] = bits.map(|bits| bits as u64 / 64);
        self.add(a * b, span)
    }
}

#[cold]
fn too_much_work(span: &Span) -> Box<Mistake> {
    let millions = IDLE_STEPS / 1_000_000;
    Mistake::at(span, format!("this takes over {millions} million steps without reading any input"))
}
