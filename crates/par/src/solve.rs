//! Solving as a job for the pipeline.

use std::ops::ControlFlow;

use casemill_io::{Case, Cases, Document, Format, with_format};

use crate::{
    Answers, Collected, Error, Mill,
    in_order::{InOrder, Shared},
};

/// The fewest answers whose text is worth a job.
const LEAST_SHARED_ANSWERS: usize = 256;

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

    /// The draft of one board that no worker has seen.
    #[doc(hidden)]
    fn draft_of(board: &Self::Board) -> Self::Draft;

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
        with_format!(document.problem(), |F| {
            let work = draft_plainly::<F>(self);
            self.read_in_segments(document, &|_| false, work, |accepted, collected| {
                let draft = match collected {
                    Collected::Batch(draft) => draft,
                    Collected::Segment(segment) => match (segment.fault, segment.board) {
                        (Some(fault), _) => return Err(Error::invalid(fault.clone()).into()),
                        (None, Some(board)) => F::draft_of(board),
                        (None, None) => return Ok(ControlFlow::Continue(())),
                    },
                };
                F::settle(self, draft, accepted.first_case(), &mut emit).map(ControlFlow::Continue)
            })
        })
    }

    /// [`Mill::solve`], giving `write` the judge's output. Case numbers are known only once a batch is
    /// accepted, so long runs of answers go back to the pool to become text.
    pub fn solve_to_text<E: From<Error>>(
        &self,
        document: &mut Document,
        mut write: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let shared = Shared::<()>::default();
        self.scope(document.length(), |scope| {
            let mut texts = InOrder::<_, _, Vec<u8>>::new(self, scope, &shared);
            let mut can_write = true;
            let solved = self.solve(document, |answers| {
                let short = answers.len() < LEAST_SHARED_ANSWERS;
                can_write = false;
                while (short || !texts.wants_more())
                    && let Some(((), text)) = texts.pop()
                {
                    write(&text.wait())?;
                }
                if short {
                    write(answers.text(&mut Vec::new()))?;
                } else {
                    texts.push((), 0, move |()| {
                        let mut text = Vec::new();
                        answers.text(&mut text);
                        text
                    });
                }
                can_write = true;
                Ok(())
            });
            // The cases before a fault are answered too.
            while can_write && let Some(((), text)) = texts.pop() {
                write(&text.wait())?;
            }
            solved
        })
    }
}

/// Outside the generic [`Mill::solve`], so that the vector code is compiled once for all callers.
fn draft_plainly<F: Solve>(
    mill: &Mill,
) -> impl Fn(&mut Cases<F>, &mut F::Scratch) -> F::Draft + Sync {
    move |cases, scratch| F::draft(mill, cases, scratch, |_| {})
}
