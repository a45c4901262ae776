//! Making a valid input of some cases of another, by its description.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    ops::{Range, RangeInclusive},
};

use casemill_ctd::Description;
use casemill_judge::Entry;
use casemill_run::TemporaryFolder;

use crate::{Error, PIECE_BYTES, described};

/// Gives `emit` an input that follows `description` and has the `wanted` cases of `input`, or gives it nothing
/// and fails.
///
/// The numbers of cases count from 1, and the ranges ascend and do not overlap. They may go on past the end of
/// the input, as long as that has case number `last_needed`.
pub fn extract(
    description: &Description,
    input: &mut Entry,
    wanted: &[RangeInclusive<u64>],
    last_needed: u64,
    mut emit: impl FnMut(&[u8]) -> Result<(), casemill_io::Error>,
) -> Result<(), Error> {
    let folder = TemporaryFolder::new()?;
    let (frame, selection) = described::find_cases(
        description,
        input,
        &folder,
        || Ok(Selection { wanted, seen: 0, taken: 0, spans: Vec::new() }),
        |selection, bytes| {
            selection.offer(bytes);
            Ok(())
        },
    )?;
    let cases = selection.seen;
    if cases < last_needed {
        let case =
            selection.wanted.first().map_or(last_needed, |range| *range.start()).max(cases + 1);
        return Err(casemill_par::Error::NoSuchCase { case, cases }.into());
    }

    let path = folder.path().join("extract");
    frame.write(selection.taken, &selection.spans, &path)?;
    described::require_valid(description, &path)?;
    let file = File::open(&path).map_err(Error::reading(&path))?;
    let mut text = BufReader::with_capacity(PIECE_BYTES, file);
    while let piece @ [_, ..] = text.fill_buf().map_err(Error::reading(&path))? {
        emit(piece)?;
        let length = piece.len();
        text.consume(length);
    }
    Ok(())
}

/// The wanted cases among those that have been seen.
struct Selection<'a> {
    /// The ranges that are not complete yet.
    wanted: &'a [RangeInclusive<u64>],
    seen: u64,
    taken: u64,
    /// The bytes of each range.
    spans: Vec<Range<u64>>,
}

impl Selection<'_> {
    /// Takes the next case, which has these `bytes`, if it is wanted.
    fn offer(&mut self, bytes: Range<u64>) {
        self.seen += 1;
        let Some(range) = self.wanted.first().filter(|range| range.contains(&self.seen)) else {
            return;
        };
        self.taken += 1;
        match self.spans.last_mut() {
            Some(span) if self.seen > *range.start() => span.end = bytes.end,
            _ => self.spans.push(bytes),
        }
        if self.seen == *range.end() {
            self.wanted = &self.wanted[1..];
        }
    }
}
