//! Writing cases as a judge requires them: single spaces, and a line feed after each line.
//!
//! Room for the text is made a few kilobytes at a time and then filled, while it is still in the cache.
//! Numbers are written as whole 8-byte words (`word.rs`), of which only the first bytes count. Each one runs
//! past its end, and the next one writes over that.

use casemill_simd::Kernel;

use super::word::{NUMBER_ROOM, put_number};
use crate::{Problem, Size};

/// The room that a writer for many cases makes ahead of them.
const EXTRA_ROOM: usize = 4 << 10;

impl Problem {
    /// Appends what stands before the first of `cases` cases.
    pub fn write_start(self, cases: u64, out: &mut Vec<u8>) {
        if self.counts_cases() {
            out.extend_from_slice(itoa::Buffer::new().format(cases).as_bytes());
            out.push(b'\n');
        }
    }

    /// Appends what stands after the last case.
    pub fn write_end(self, out: &mut Vec<u8>) {
        if !self.counts_cases() {
            out.extend_from_slice(b"0 0\n");
        }
    }

    /// The bytes of a legal case that is spaced as a judge requires, with its header.
    #[inline]
    pub const fn case_bytes(self, size: Size) -> u64 {
        // Each side has one digit more than its logarithm, and a gap.
        (size.rows().ilog10() + size.cols().ilog10() + 4) as u64 + self.board_bytes(size)
    }
}

/// Appends cases to some text, which is complete once this is dropped.
///
/// Making room for a small case takes as long as writing it, so this makes room for many at a time.
#[derive(Debug)]
pub struct CaseWriter<'a> {
    out: &'a mut Vec<u8>,
    /// The length of the text. The rest of `out` is room.
    end: usize,
    /// The room that is made beyond what a case needs.
    extra_room: usize,
    pub(crate) kernel: Kernel,
}

impl<'a> CaseWriter<'a> {
    /// A writer for many cases.
    #[inline]
    pub fn new(out: &'a mut Vec<u8>, kernel: Kernel) -> Self {
        Self { end: out.len(), out, extra_room: EXTRA_ROOM, kernel }
    }

    #[inline]
    pub(crate) fn for_one_case(out: &'a mut Vec<u8>) -> Self {
        Self { end: out.len(), out, extra_room: 0, kernel: Kernel::default() }
    }

    /// Has `fill` write into room of so many `bytes`, and keeps the length that it returns.
    #[inline(always)]
    pub(crate) fn append(&mut self, bytes: usize, fill: impl FnOnce(&mut [u8]) -> usize) {
        if self.out.len() - self.end < bytes {
            self.make_room(bytes);
        }
        self.end += fill(&mut self.out[self.end..][..bytes]);
    }

    #[cold]
    fn make_room(&mut self, bytes: usize) {
        self.out.resize(self.end + bytes + self.extra_room, 0);
    }

    /// Has the memory for a long case found in one step, so that it is not copied as it grows.
    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.out.reserve(bytes + 2 * EXTRA_ROOM);
    }

    /// Appends the header of a case.
    #[inline(always)]
    pub(crate) fn header(&mut self, size: Size) {
        self.append(2 * NUMBER_ROOM, |text| {
            if size.rows().max(size.cols()) < 10 {
                let [rows, cols] = [size.rows(), size.cols()].map(|side| b'0' + side as u8);
                text[..4].copy_from_slice(&[rows, b' ', cols, b'\n']);
                return 4;
            }
            let after_rows = put_number(size.rows(), text, 0);
            let end = put_number(size.cols(), text, after_rows);
            text[end - 1] = b'\n';
            end
        });
    }
}

impl Drop for CaseWriter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.out.truncate(self.end);
    }
}
