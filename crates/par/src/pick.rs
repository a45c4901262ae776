//! Reaching cases by their numbers, without solving those before them.
//!
//! The workers only count the cases of their batches, with a [`Skim`] reader. Once a batch is accepted, the
//! numbers of its cases are known. If one of them is wanted, the calling thread reads the batch again and
//! proves that case legal.

use std::{cell::RefCell, ops::ControlFlow};

use casemill_io::{Accepted, Case, Cases, Document, Format, Segment, Skim};

use crate::{Collected, Error, Mill};

/// A case that was asked for, or a part of one.
pub(crate) enum Picked<'a, Board> {
    Whole(Case<'a, Board>),
    Segment(&'a Accepted, &'a Segment<'a, ()>),
}

impl Mill {
    /// Gives `visit` the cases with the `wanted` numbers, which count from 1 and ascend, and stops
    /// reading after the last. Those cases are proven legal. The others are only counted, on
    /// all threads, and may be illegal as long as their lines show where they end.
    ///
    /// # Panics
    /// If `document` is not for the problem of `F`.
    pub fn pick<F: Format, E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        mut visit: impl FnMut(Case<F::Board>) -> Result<(), E>,
    ) -> Result<(), E> {
        let lacking = self.find_cases::<F, E>(document, wanted, true, |picked| match picked {
            Picked::Whole(case) => visit(case),
            Picked::Segment(..) => unreachable!("a wanted case is held whole"),
        })?;
        Ok(lacking.map_or(Ok(()), |case| Err(Error::no_such_case(case, document)))?)
    }

    /// [`Mill::pick`], where a large case of a stream comes in segments unless the job `needs_whole`
    /// cases. Returns the first wanted number that the input lacks.
    pub(crate) fn find_cases<F: Format, E: From<Error>>(
        &self,
        document: &mut Document,
        wanted: impl IntoIterator<Item = u64>,
        needs_whole: bool,
        mut visit: impl FnMut(Picked<F::Board>) -> Result<(), E>,
    ) -> Result<Option<u64>, E> {
        let options = self.read_options();
        let wanted = RefCell::new(wanted.into_iter().peekable());
        let next_wanted = || wanted.borrow_mut().peek().copied();
        // One reader goes through a batch while the other proves its cases.
        let mut format = Skim::<F>::default();
        let mut prover = Skim::<F>::default();

        let skim = |cases: &mut Cases<Skim<F>>, (): &mut ()| for_each_case(cases, |_| {});
        let collect = |accepted: &Accepted, collected: Collected<(), ()>| {
            let mut number = accepted.first_case();
            let mut outcome = Ok(());
            match collected {
                Collected::Segment(segment) if next_wanted() == Some(number) => {
                    if let Some(fault) = segment.fault {
                        return Err(Error::invalid(fault.clone()).into());
                    }
                    wanted.borrow_mut().next_if(|_| segment.is_last);
                    outcome = visit(Picked::Segment(accepted, &segment));
                }
                Collected::Batch(())
                    if next_wanted().is_some_and(|next| next < number + accepted.cases()) =>
                {
                    let batch = accepted.batch();
                    let mut cases = Cases::new(&mut format, batch, accepted.cases(), &options);
                    for_each_case(&mut cases, |case| {
                        if outcome.is_ok() && wanted.borrow_mut().next_if_eq(&number).is_some() {
                            outcome = match prover.prove_in(batch, &case, &options) {
                                Ok(case) => visit(Picked::Whole(case)),
                                Err(fault) => {
                                    Err(Error::invalid(accepted.locate_illegal(fault, number))
                                        .into())
                                }
                            };
                        }
                        number += 1;
                    });
                }
                _ => {}
            }
            outcome?;
            Ok(next_wanted().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(())))
        };
        let is_held = |case| needs_whole && next_wanted() == Some(case);
        self.read_in_segments::<_, _, _, E>(document, &is_held, skim, collect)?;
        Ok(next_wanted())
    }
}

/// Visits the cases of a batch, and with them the illegal ones that can be passed.
#[inline(always)]
fn for_each_case<F: Format>(cases: &mut Cases<Skim<F>>, mut visit: impl FnMut(Case<()>)) {
    loop {
        cases.for_each(&mut visit);
        match cases.pass_illegal() {
            Some(illegal) => visit(illegal.case),
            None => return,
        }
    }
}
