//! Reaching cases by their numbers, without solving those before them.

use std::ops::ControlFlow;

use casemill_io::{Case, Cases, Document, Format, Skim};

use crate::{Error, Mill};

impl Mill {
    /// Gives `visit` the cases with the `wanted` numbers, which count from 1 and ascend, and stops
    /// reading after the last. Those cases are proven legal; the others are only [skimmed](Skim), on
    /// all threads.
    ///
    /// # Panics
    /// If `document` is not for the problem of `F`.
    pub fn pick<F: Format, E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        mut visit: impl FnMut(Case<F::Board>) -> Result<(), E>,
    ) -> Result<(), E> {
        let options = self.read_options();
        let mut wanted = wanted.into_iter().peekable();
        let (mut format, mut prover) = (Skim::<F>::default(), Skim::<F>::default());
        let check = |_: &mut Cases<Skim<F>>, (): &mut ()| {};
        self.read(document, check, |accepted, ()| {
            // A worker cannot know its cases' numbers, so a batch with a wanted one is read again.
            let (mut number, mut outcome) = (accepted.first_case(), Ok(()));
            if wanted.peek().is_some_and(|&next| next < number + accepted.cases()) {
                let mut cases =
                    Cases::new(&mut format, accepted.batch(), accepted.cases(), &options);
                cases.for_each(|case| {
                    if outcome.is_ok() && wanted.next_if_eq(&number).is_some() {
                        outcome = match prover.prove(&case, &options) {
                            Ok(case) => visit(case),
                            Err(fault) => {
                                let located = accepted.locate(fault, Some(number)).into();
                                Err(Error::Io(casemill_io::Error::Invalid(located)).into())
                            }
                        };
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
