//! Reading a run of small boards, whose sizes may change at every case.
//!
//! Scanning one small board costs more in setting up, and in mispredicted branches, than in its bytes. So a
//! run is read in two stages. The first lists the [`Numbers`] of the text without regard to cases. The second,
//! here, walks along that list from header to header, and gives each board to the problem as an array.
//!
//! Like the scan, this may only declare a board legal. The run ends at the first case that it is unsure of.

use casemill_simd::Simd;

use super::numbers::{Numbers, VIEW};
use crate::{Case, Format, Size, spacing::SmallSpacing, text::skip_plain_gaps};

/// The numbers of a header.
const HEADER: usize = 2;

/// The cells of a small board, each below 1,000, followed by any numbers.
pub(crate) type SmallCells = [u16; VIEW];

/// The memory and the settings for the runs of one batch.
#[derive(Debug, Default)]
pub(super) struct SmallReader {
    /// It is allocated at the first small board.
    numbers: Option<Box<Numbers>>,
    /// Set if each case should say whether it is tidy.
    pub(super) spacing: Option<SmallSpacing>,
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
        visit: &mut impl FnMut(Case<F::Board>),
    ) -> (u64, usize) {
        const { assert!(F::SMALL_CELLS as usize + HEADER <= VIEW) };
        let numbers = &mut **self.numbers.get_or_insert_default();
        let mut spacing = self.spacing;
        let mut count = 0;
        // The index of the next header in the list, and the numbers that are known to be needed from there.
        let (mut next, mut needed) = (0, HEADER);
        numbers.restart(start);
        // The offset at which the cases before the list end.
        let mut list_start = start;
        let end_before = |numbers: &Numbers, list_start, index: usize| {
            if index == 0 { list_start } else { numbers.end(index - 1) }
        };
        'run: loop {
            if numbers.is_full() && next > 0 {
                // The unfinished case is listed again, which costs less than moving its numbers would.
                list_start = numbers.end(next - 1);
                numbers.restart(skip_plain_gaps(text, list_start));
                next = 0;
                spacing = self.spacing;
            }
            let unchecked = numbers.listed_end();
            if !numbers.grow(simd, text, next + needed) {
                break;
            }
            if let Some(spacing) = &mut spacing {
                spacing.note_gaps(simd, text, unchecked..numbers.listed_end());
            }

            needed = HEADER;
            while next + HEADER <= numbers.len() {
                let [rows, cols, ..] = *numbers.values(next);
                let size = Size::new(rows.into(), cols.into());
                let Some(size) = size.filter(|size| size.cells() <= F::SMALL_CELLS && count < most)
                else {
                    break 'run;
                };
                let after = next + HEADER + size.cells() as usize;
                if after > numbers.len() {
                    needed = after - next;
                    break;
                }
                let is_legal = format.read_small(
                    simd,
                    size,
                    numbers.values(next + HEADER),
                    #[inline(always)]
                    |board| {
                        let start = skip_plain_gaps(text, end_before(numbers, list_start, next));
                        let text = text.get(start..numbers.end(after - 1)).unwrap_or_default();
                        let is_known_tidy = spacing.is_some_and(|spacing| {
                            spacing.is_tidy(simd, F::PROBLEM, size, text.len(), numbers.ends(next))
                        });
                        visit(Case { board, text, offset: start, is_known_tidy });
                    },
                );
                if !is_legal {
                    break 'run;
                }
                next = after;
                count += 1;
            }
        }
        (count, end_before(numbers, list_start, next))
    }
}
