//! Solving as a job for the pipeline.

use std::ops::ControlFlow;

use casemill_io::{Case, Cases, Document, Format, with_format};

use crate::{Answers, Error, Mill};

/// How a problem is solved, in the two steps of [`Mill::read`].
pub trait Solve: Format {
    /// A worker's memory.
    type Scratch: Default + Send;
    /// The answers of a batch, but for those that take long.
    type Draft: Send;

    /// On a worker: answers the cases, and shows each to `inspect`.
    fn draft(
        mill: &Mill,
        cases: &mut Cases<Self>,
        scratch: &mut Self::Scratch,
        inspect: impl FnMut(Case<Self::Board>),
    ) -> Self::Draft;

    /// On the calling thread: finishes the draft, and gives `emit` the answers as they are proven.
    fn settle<E: From<Error>>(
        mill: &Mill,
        draft: Self::Draft,
        first_case: u64,
        emit: impl FnMut(Answers) -> Result<(), E>,
    ) -> Result<(), E>;
}

impl Mill {
    /// Gives `emit` the answers of `document` in order, up to its end or its earliest fault.
    pub fn solve<E: From<Error>>(
        &self,
        document: &mut Document,
        mut emit: impl FnMut(Answers) -> Result<(), E>,
    ) -> Result<(), E> {
        with_format!(document.problem(), |F| self.read(
            document,
            draft_plainly::<F>(self),
            |accepted, draft| F::settle(self, draft, accepted.first_case(), &mut emit)
                .map(ControlFlow::Continue),
        ))
    }
}

/// Outside the generic [`Mill::solve`], so that the vector code is compiled once for all callers.
fn draft_plainly<F: Solve>(
    mill: &Mill,
) -> impl Fn(&mut Cases<F>, &mut F::Scratch) -> F::Draft + Sync {
    move |cases, scratch| F::draft(mill, cases, scratch, |_| {})
}
