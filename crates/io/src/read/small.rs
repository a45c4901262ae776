//! Reading a run of small boards, whose sizes may change at every case.
//!
//! Scanning one small board costs more in setting up, and in mispredicted branches, than in its bytes. So a
//! run is read in two stages. The first lists the [`Numbers`] of the text without regard to cases. The second,
//! here, walks along that list from header to header, and gives each board to the problem as an array.
//!
//! Like the scan, this may only declare a board legal. The run ends at the first case that it is unsure of.

use casemill_simd::Simd;

use super::numbers::{Numbers, VIEW};
use crate::{
    Case, Format, Size,
    spacing::{self, SmallSpacing},
    text::skip_plain_gaps,
};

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
        // The check of spacing also looks at the number before the header.
        const { assert!(1 + HEADER + F::SMALL_CELLS as usize <= VIEW) };
        let numbers = &mut **self.numbers.get_or_insert_default();
        numbers.restart(start);
        let mut spacing = self.spacing;
        let mut left = most;
        // The offset at which the last case ends.
        let mut end = start;
        // The index of the next header in the list, and the numbers from there that are known to be needed.
        let (mut next, mut needed) = (0, HEADER);
        'run: loop {
            if numbers.is_full() && next > 0 {
                // The unfinished case is listed again, which costs less than moving its numbers would.
                numbers.restart(skip_plain_gaps(text, end));
                (next, spacing) = (0, self.spacing);
            }
            let listed_before = numbers.listed_end();
            if !numbers.grow(simd, text, next + needed) {
                break;
            }
            let line_end_bytes = spacing.as_mut().and_then(
                #[inline(always)]
                |spacing| {
                    spacing.note_gaps(simd, text, listed_before..numbers.listed_end());
                    spacing.line_end_bytes()
                },
            );

            let listed = numbers.len();
            needed = HEADER;
            while next + HEADER <= listed {
                let [rows, cols, ..] = *numbers.values(next);
                let size = match Size::new(rows.into(), cols.into()) {
                    Some(size) if size.cells() <= F::SMALL_CELLS && left > 0 => size,
                    _ => break 'run,
                };
                let after = next + HEADER + size.cells() as usize;
                if after > listed {
                    needed = after - next;
                    break;
                }
                // A mapped file may have changed since it was listed. Even so, the cases must lie in
                // the text and in order, since visitors rely on that.
                let case_end = numbers.end(after - 1).min(text.len()).max(end);
                let is_legal = format.read_small(
                    simd,
                    size,
                    numbers.values(next + HEADER),
                    #[inline(always)]
                    |board| {
                        let tidy_gap = line_end_bytes.filter(
                            #[inline(always)]
                            |&gap| {
                                next > 0
                                    && spacing::follows_tidily::<F, S>(
                                        simd,
                                        size,
                                        numbers.ends(next - 1),
                                        case_end - end,
                                        gap,
                                    )
                            },
                        );
                        let start = match tidy_gap {
                            Some(gap) => end + gap,
                            None => skip_plain_gaps(text, end).min(case_end),
                        };
                        // Indexing could panic, and would make even a visitor that ignores the text pay for it.
                        let text = text.get(start..case_end).unwrap_or(&text[..0]);
                        visit(Case {
                            board,
                            text,
                            offset: start,
                            follows_tidily: tidy_gap.is_some(),
                        });
                    },
                );
                if !is_legal {
                    break 'run;
                }
                (next, end) = (after, case_end);
                left -= 1;
            }
        }
        (most - left, end)
    }
}
