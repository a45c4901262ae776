//! A run of bytes of one class, such as `[.#]+`, matched 32 bytes at a time.

use casemill_simd::{Kernel, Lanes, Simd, dispatch};
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::text::Text;

const LANES: usize = 32;

pub(crate) struct ClassRun {
    /// The first and the last byte of each range of the class.
    ranges: Vec<(u8, u8)>,
    has_line_feed: bool,
    least: u64,
    most: u64,
}

impl ClassRun {
    /// `hir` as a run, if it is one.
    pub(super) fn of(hir: &Hir) -> Option<Self> {
        let (member, least, most) = match hir.kind() {
            HirKind::Repetition(it) => {
                (&*it.sub, it.min.into(), it.max.map_or(u64::MAX, u64::from))
            }
            _ => (hir, 1, 1),
        };
        let class = match member.kind() {
            HirKind::Literal(literal) if literal.0.len() == 1 => {
                return Some(Self::new(vec![(literal.0[0], literal.0[0])], least, most));
            }
            HirKind::Class(Class::Bytes(class)) => class.clone(),
            HirKind::Class(Class::Unicode(class)) => class.to_byte_class()?,
            _ => return None,
        };
        Some(Self::new(
            class.iter().map(|range| (range.start(), range.end())).collect(),
            least,
            most,
        ))
    }

    fn new(ranges: Vec<(u8, u8)>, least: u64, most: u64) -> Self {
        let has_line_feed = ranges.iter().any(|&(first, last)| (first..=last).contains(&b'\n'));
        Self { ranges, has_line_feed, least, most }
    }

    /// As [`Pattern::take`](super::Pattern::take).
    #[inline]
    pub(super) fn take(
        &self,
        text: &mut Text,
        mut matched: Option<&mut Vec<u8>>,
        kernel: Kernel,
    ) -> bool {
        let mut count = 0;
        loop {
            let (bytes, available) = text.peek_padded(1);
            let limit = (self.most - count).min(available as u64) as usize;
            let length = dispatch!(kernel, |simd| self.length(simd, bytes, limit));
            if let Some(matched) = &mut matched {
                matched.extend_from_slice(&bytes[..length]);
            }
            if self.has_line_feed {
                text.advance_over_lines(length)
            } else {
                text.advance(length)
            }
            count += length as u64;
            if length < available || available == 0 {
                return count >= self.least;
            }
        }
    }

    /// The number of members at the start of `bytes`, up to `limit`. There must be a vector's room after that.
    #[inline(always)]
    fn length<S: Simd>(&self, simd: S, bytes: &[u8], limit: usize) -> usize {
        let mut length = 0;
        while length < limit {
            let block = simd.load(bytes[length..].first_chunk().expect("the text is padded"));
            let mut members = simd.splat(0);
            for &(first, last) in &self.ranges {
                let (first, last) = (simd.splat(first), simd.splat(last));
                members =
                    members | (block.min(first).equals(first) & block.min(last).equals(block));
            }
            let leading = members.mask().trailing_ones() as usize;
            length += leading;
            if leading < LANES {
                break;
            }
        }
        length.min(limit)
    }
}
