//! Cutting cases out of an input.

use casemill_io::{Document, with_format};

use crate::{Error, Mill};

/// Text is passed on in pieces of at least this size, so a short extract comes whole or not at all.
const PIECE_BYTES: usize = 1 << 20;

impl Mill {
    /// Gives `emit` a file in the judge's form that holds the `count` cases with the `wanted` numbers,
    /// which count from 1 and ascend. Those cases are proven legal; the ones before them are skimmed.
    pub fn extract<E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        count: u64,
        mut emit: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (problem, mut text) = (document.problem(), Vec::new());
        problem.write_start(count, &mut text);
        with_format!(problem, |F| self.pick::<F, E>(document, wanted, |case| {
            case.write(problem, self.config.kernel, &mut text);
            if text.len() >= PIECE_BYTES {
                emit(&text)?;
                text.clear();
            }
            Ok(())
        }))?;
        problem.write_end(&mut text);
        emit(&text)
    }
}
