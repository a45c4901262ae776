//! The text so far, and what has been promised of the byte after it.
//!
//! `ISEOF` and `MATCH` look at text that is not written yet. So the writer chooses how they come out, and that choice
//! is a promise which the next command that writes must keep.

use std::{mem, sync::mpsc::SyncSender};

use super::{Failure, Written};
use crate::{generate::Unit, syntax::Command};

/// So much text is held back, which keeps open the choice of writing it again.
const HELD_BYTES: usize = 32 << 20;

/// Once an input is past that, each case is sent on as soon as there is this much.
const PIECE_BYTES: usize = 256 << 10;

/// The longest input that has no sink.
const MAX_KEPT_BYTES: usize = 1 << 30;

/// What may come next.
#[derive(Clone, Copy)]
struct Promise {
    /// A bit for each byte.
    bytes: [u128; 2],
    may_end: bool,
}

impl Promise {
    const NONE: Self = Self { bytes: [u128::MAX; 2], may_end: true };

    fn allows(&self, byte: u8) -> bool {
        self.bytes[usize::from(byte / 128)] >> (byte % 128) & 1 == 1
    }
}

/// A place in the text to go back to.
#[derive(Clone, Copy)]
pub(super) struct TextMark {
    bytes: u64,
    values: u64,
    number_end: Option<u64>,
    promise: Option<Promise>,
}

pub(super) struct Output {
    text: Vec<u8>,
    sink: Option<SyncSender<Vec<u8>>>,
    /// The bytes before `text`, which the sink has.
    sent: u64,
    values: u64,
    /// The bytes up to the end of the last number.
    number_end: Option<u64>,
    promise: Option<Promise>,
}

impl Output {
    pub(super) fn new(sink: Option<SyncSender<Vec<u8>>>) -> Self {
        Self { text: Vec::new(), sink, sent: 0, values: 0, number_end: None, promise: None }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.sent + self.text.len() as u64
    }

    pub(super) fn size(&self, unit: Unit) -> f64 {
        (if unit == Unit::Bytes { self.bytes() } else { self.values }) as f64
    }

    /// All text, unless some has been sent.
    pub(super) fn whole_text(&self) -> Option<&[u8]> {
        (self.sent == 0).then_some(&self.text)
    }

    pub(super) fn into_text(self) -> Vec<u8> {
        self.text
    }

    /// Adds the `text` of `command`, unless that breaks a promise.
    pub(super) fn write(&mut self, text: &[u8], command: &Command) -> Written {
        if let Some(&first) = text.first()
            && self.promise.take().is_some_and(|promise| !promise.allows(first))
        {
            return Err(Failure::unmet(&command.span));
        }
        self.text.extend_from_slice(text);
        Ok(())
    }

    /// The same for a string, which counts as so many `values`.
    pub(super) fn write_value(&mut self, text: &[u8], values: usize, command: &Command) -> Written {
        self.values += values as u64;
        self.write(text, command)
    }

    /// The same for a number.
    pub(super) fn write_number(&mut self, text: &[u8], command: &Command) -> Written {
        self.write_value(text, 1, command)?;
        self.number_end = Some(self.bytes());
        Ok(())
    }

    pub(super) fn ends_with_number(&self) -> bool {
        self.number_end == Some(self.bytes())
    }

    /// The text, to which so many `values` will be added. It is `None` while there is a promise to keep.
    pub(super) fn text_for(&mut self, values: u64) -> Option<&mut Vec<u8>> {
        self.promise.is_none().then(|| {
            self.values += values;
            &mut self.text
        })
    }

    /// Promises that the input ends here, or that it does not. Returns false if the opposite is promised already.
    pub(super) fn promise_end(&mut self, ends: bool) -> bool {
        self.promise_that(ends, Promise { bytes: [0; 2], may_end: true })
    }

    /// The same for whether the next byte is one of `bytes`.
    pub(super) fn promise_match(&mut self, matches: bool, bytes: &[u8]) -> bool {
        let mut set = Promise { bytes: [0; 2], may_end: false };
        bytes.iter().for_each(|byte| set.bytes[usize::from(byte / 128)] |= 1 << (byte % 128));
        self.promise_that(matches, set)
    }

    fn promise_that(&mut self, is_in_set: bool, set: Promise) -> bool {
        let old = self.promise.unwrap_or(Promise::NONE);
        let bytes = [0, 1].map(|half| {
            old.bytes[half] & if is_in_set { set.bytes[half] } else { !set.bytes[half] }
        });
        let new = Promise { bytes, may_end: old.may_end && set.may_end == is_in_set };
        let is_possible = new.may_end || new.bytes != [0; 2];
        if is_possible {
            self.promise = Some(new);
        }
        is_possible
    }

    pub(super) fn mark(&self) -> TextMark {
        TextMark {
            bytes: self.bytes(),
            values: self.values,
            number_end: self.number_end,
            promise: self.promise,
        }
    }

    /// Takes back all since `mark`, and returns true, unless some of that has been sent.
    pub(super) fn rewind(&mut self, mark: TextMark) -> bool {
        let Some(kept) = mark.bytes.checked_sub(self.sent) else { return false };
        self.text.truncate(kept as usize);
        (self.values, self.number_end, self.promise) = (mark.values, mark.number_end, mark.promise);
        true
    }

    /// Sends the text on if it is long, and returns whether it did. It is called between two rounds of `command`.
    #[inline]
    pub(super) fn send_if_long(&mut self, command: &Command, is_outermost: bool) -> Written<bool> {
        let limit = if is_outermost && self.sent > 0 { PIECE_BYTES } else { HELD_BYTES };
        if self.text.len() < limit { Ok(false) } else { self.send(command) }
    }

    fn send(&mut self, command: &Command) -> Written<bool> {
        let Some(sink) = &self.sink else {
            let message =
                || format!("this loop makes an input longer than {} GiB", MAX_KEPT_BYTES >> 30);
            return if self.text.len() > MAX_KEPT_BYTES {
                Err(Failure::fatal(&command.span, message()))
            } else {
                Ok(false)
            };
        };
        self.sent = self.bytes();
        let piece = mem::replace(&mut self.text, Vec::with_capacity(2 * PIECE_BYTES));
        sink.send(piece)
            .map(|()| true)
            .map_err(|_| Failure::fatal(&command.span, "nothing reads the input".into()))
    }
}
