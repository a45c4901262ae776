//! Cutting cases out of an input.

use casemill_io::{Document, with_format};

use crate::{Error, Mill, pick::Picked};

/// Text is passed on in pieces of at least this size, so that a short extract comes whole or not at all.
const PIECE_BYTES: usize = 1 << 20;

impl Mill {
    /// Gives `emit` a valid file that holds the `count` cases with the `wanted` numbers,
    /// which count from 1 and ascend. Those cases are proven legal; the others are only counted.
    pub fn extract<E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        count: u64,
        emit: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.extract_to_end(document, wanted, count, u64::MAX, emit)
    }

    /// [`Mill::extract`], where `wanted` may go on past the end of the input once the input has had
    /// case number `last_needed`. `count` matters only to a problem whose files begin with it.
    #[doc(hidden)]
    pub fn extract_to_end<E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        count: u64,
        last_needed: u64,
        mut emit: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let problem = document.problem();
        let kernel = self.config.kernel;
        let mut text = Vec::new();
        problem.write_start(count, &mut text);
        let lacking = with_format!(problem, |F| {
            self.find_cases::<F, E>(document, wanted, false, |picked| {
                match picked {
                    Picked::Whole(case) => case.write(problem, kernel, &mut text),
                    Picked::Segment(accepted, segment) => segment.write(accepted, &mut text),
                }
                if text.len() >= PIECE_BYTES {
                    emit(&text)?;
                    text.clear();
                }
                Ok(())
            })
        })?;
        if let Some(case) = lacking.filter(|&case| case <= last_needed) {
            return Err(Error::no_such_case(case, document).into());
        }
        problem.write_end(&mut text);
        emit(&text)
    }
}
