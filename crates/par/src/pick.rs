//! Reaching cases by their numbers, without solving those before them.

use std::ops::ControlFlow;

use casemill_io::{Accepted, Case, Cases, Document, Format};

use crate::{Error, Mill};

impl Mill {
    /// Gives `visit` the cases with the `wanted` numbers, which count from 1 and ascend, and stops
    /// reading after the last. The cases before it are only checked, on all threads.
    ///
    /// # Panics
    /// If `document` is not for the problem of `F`.
    pub fn pick<F: Format, E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        mut visit: impl FnMut(Case<F::Board>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.pick_in_place::<F, E>(document, wanted, |_, _, case| visit(case))
    }

    /// [`Mill::pick`], with the text that each case stands in and its number.
    pub(crate) fn pick_in_place<F: Format, E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        mut visit: impl FnMut(&Accepted, u64, Case<F::Board>) -> Result<(), E>,
    ) -> Result<(), E> {
        let options = self.read_options();
        let (mut wanted, mut format) = (wanted.into_iter().peekable(), F::default());
        let check = |_: &mut Cases<F>, (): &mut ()| {};
        self.read(document, check, |accepted, ()| {
            // A worker cannot know its cases' numbers, so a batch with a wanted one is read again.
            let (mut number, mut outcome) = (accepted.first_case(), Ok(()));
            if wanted.peek().is_some_and(|&next| next < number + accepted.cases()) {
                let mut cases =
                    Cases::new(&mut format, accepted.batch(), accepted.cases(), &options);
                cases.for_each(|case| {
                    if outcome.is_ok() && wanted.next_if_eq(&number).is_some() {
                        outcome = visit(accepted, number, case);
                    }
                    number += 1;
                });
            }
            let done = wanted.peek().is_none();
            outcome.map(|()| if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        match wanted.next() {
            Some(case) => Err(Error::NoSuchCase { case, cases: document.accepted().1 }.into()),
            None => Ok(()),
        }
    }
}
