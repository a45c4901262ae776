//! Reading a run of small boards, whose sizes may change at every case.
//!
//! Scanning one small board costs more in setting up, and in mispredicted branches, than in its bytes. So a
//! run is read in stages, each of which does one thing for many boards:
//!
//! 1. `numbers.rs` lists the [`Numbers`] of the text without regard to cases.
//! 2. `group.rs` walks along that list from header to header, and collects a [`Group`] of up to 32 cases.
//! 3. The problem proves the group's boards legal. The smallest puzzles take a lane of a vector each.
//!
//! A [`Visitor`] then gets those boards together. Like the scan, all this may only declare a board legal. The run
//! ends at the first case that it is unsure of.

use casemill_simd::{LANES, Simd};

use super::{
    CaseGroup, Visitor,
    group::{Group, GroupEnd},
    numbers::{Numbers, VIEW},
};
use crate::{Format, text::skip_plain_gaps};

/// The memory for the runs of one batch.
#[derive(Debug, Default)]
pub(super) struct SmallReader {
    /// It is allocated at the first small board.
    numbers: Option<Box<Numbers>>,
}

impl SmallReader {
    /// Visits up to `most` cases from the offset `start` on, for as long as they are small and legal. Returns
    /// their number, and the offset at which the last one ends.
    #[inline(always)]
    pub(super) fn read<F: Format, S: Simd>(
        &mut self,
        simd: S,
        format: &mut F,
        text: &[u8],
        start: usize,
        most: u64,
        visitor: &mut impl Visitor<F>,
    ) -> (u64, usize) {
        // A board's cells are looked at in one view of the list, and tables by their number have that length.
        const { assert!(F::SMALL_CELLS < VIEW as u64) };
        let numbers = &mut **self.numbers.get_or_insert_default();
        numbers.restart(start);
        let mut run = Run { text, numbers, group: Group::default() };
        let (mut left, mut end) = (most, start);
        loop {
            let group_end = run.fill_group::<F, S>(simd, left.min(LANES as u64) as usize);
            let legal = run.visit_group(simd, format, &mut end, visitor);
            left -= legal as u64;
            match group_end {
                _ if legal < run.group.len() || left == 0 => break,
                GroupEnd::NotSmall => break,
                GroupEnd::Needs(_) if run.numbers.is_full() && run.group.next() > 0 => {
                    // The unfinished case is listed again, which costs less than moving its numbers would.
                    run.numbers.restart(skip_plain_gaps(text, end));
                    run.group.restart(0);
                }
                // The list cannot grow to hold the next case.
                _ if legal == 0 => break,
                _ => run.group.restart(run.group.next()),
            }
        }
        (most - left, end)
    }
}

/// A run that is being read.
struct Run<'a> {
    text: &'a [u8],
    numbers: &'a mut Numbers,
    group: Group,
}

impl Run<'_> {
    /// Collects up to `most` cases in the group, and lists more numbers as they are needed.
    #[inline(always)]
    fn fill_group<F: Format, S: Simd>(&mut self, simd: S, most: usize) -> GroupEnd {
        loop {
            let group_end = self.group.extend(self.numbers, most, F::SMALL_CELLS);
            let GroupEnd::Needs(needed) = group_end else { return group_end };
            // A board of more than `GROUPED_CELLS` gains nothing from a full group, so its group ends with the
            // list. The stages then take turns more often, and prefetched text arrives during the later ones.
            if self.group.most_cells() > F::GROUPED_CELLS
                || !self.numbers.grow(simd, self.text, needed)
            {
                return group_end;
            }
        }
    }

    /// Visits the group's cases up to the first that is not legal, and returns their number. `end` is the offset
    /// at which the last case that was visited ends.
    #[inline(always)]
    fn visit_group<F: Format, S: Simd>(
        &self,
        simd: S,
        format: &mut F,
        end: &mut usize,
        visitor: &mut impl Visitor<F>,
    ) -> usize {
        let Self { text, numbers, group } = self;
        let len = if group.len() > 0 { format.read_group(simd, group, numbers) } else { 0 };
        if let Some(last) = len.checked_sub(1) {
            // A mapped file may have changed since it was listed, which must not move the end back or out of the text.
            let start = *end;
            *end = group.end(numbers, last).max(start).min(text.len());
            let text = &text[..*end];
            visitor.visit_group(&mut CaseGroup { format, group, numbers, len, text, start });
        }
        len
    }
}
