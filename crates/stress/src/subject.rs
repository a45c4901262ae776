//! What the search and the shrinker need to know of a problem.
//!
//! A *subject* draws cases, writes them, says what is right, and offers simpler ones. An *input* is a
//! list of cases between an opening and a closing, and one run of the program answers all of them. For
//! the puzzle:
//!
//! ```text
//! input                    right answers
//!            the opening, which is empty
//! 1 2        a case        YES
//! 1 0
//! 1 3        a case        NO
//! 2 1 0
//! 0 0        the closing
//! ```
//!
//! Nothing here assumes a board. A problem whose inputs are not lists of cases can make each whole
//! input one case, with [`Subject::max_cases`] at 1. One whose answers come from another program can
//! keep that program's runner in its [`Subject::Scratch`].
//!
//! To add a subject, implement this trait and pass it to `search::search` and `shrink::shrink`.
//! `boards/mod.rs` has the implementation for the two built-in problems. The public types above those two
//! functions, `Stress`, `Suspect`, `Finding` and `Coverage`, speak of boards. So a subject without boards
//! gets an entry point and a finding of its own beside `stress.rs`, and is not added to `Problem`.

use std::{fs::File, hash::Hash, io, time::Duration};

use casemill_judge::Mismatch;

use crate::{Error, stage::Stage};

/// A problem, together with the bounds that its cases keep to.
pub(crate) trait Subject: Sync {
    /// One valid case.
    type Case: Clone + Eq + Hash + Send;
    /// The right answer of one case.
    type Answer: Clone + Send;
    /// Why a right answer was not found.
    type Unanswered: Send;
    /// A numbered supply of cases. A case must depend only on its source and its index, because it is
    /// drawn again when it has failed, and shards must agree on it.
    type Source: Sync;
    /// What a report says that it has covered, such as the size of a board.
    type Class: Copy + Eq + Hash + Send;
    /// What one thread keeps from case to case.
    type Scratch: Default + Send;

    /// The stages of the search, the cheapest first. At least one must be endless. It is an error if
    /// no case keeps to the bounds.
    fn stages(&self, seed: u64) -> Result<Vec<Stage<Self::Source>>, Error>;

    /// The sample of the problem's statement with its right answers, unless there is none or it is
    /// outside the bounds.
    fn sample(&self) -> Option<Vec<(Self::Case, Self::Answer)>>;

    /// The case of `source` at `index`.
    fn draw(&self, source: &Self::Source, index: u64) -> Self::Case;

    /// The class of that case.
    fn class(&self, source: &Self::Source, index: u64) -> Self::Class;

    /// The length of that case's text.
    fn case_bytes(&self, source: &Self::Source, index: u64) -> u64;

    /// Appends that case to `text` and, if they are given, its right answer to `answers`. The result
    /// must be that of `draw`, `write_case` and `answer`. The search calls this millions of times a
    /// second, so a subject may do it without building the case.
    fn append(
        &self,
        source: &Self::Source,
        index: u64,
        text: &mut Vec<u8>,
        answers: Option<&mut Vec<Self::Answer>>,
        scratch: &mut Self::Scratch,
        limit: AnswerLimit,
    ) -> Result<Self::Class, Self::Unanswered>;

    /// The most cases that one input may hold.
    fn max_cases(&self) -> u64;

    /// Appends what stands before the first of `cases` cases.
    fn write_opening(&self, cases: u64, text: &mut Vec<u8>);

    /// Appends the text of one case.
    fn write_case(&self, case: &Self::Case, text: &mut Vec<u8>);

    /// Appends what stands after the last case.
    fn write_closing(&self, text: &mut Vec<u8>);

    /// The right answer of `case`, unless finding it reaches `limit`.
    fn answer(
        &self,
        case: &Self::Case,
        scratch: &mut Self::Scratch,
        limit: AnswerLimit,
    ) -> Result<Self::Answer, Self::Unanswered>;

    /// The error that ends the search because its case number `case`, from 1, has no right answer.
    /// With `None` the search goes on without that case and the rest of its batch.
    fn unanswered_error(&self, reason: Self::Unanswered, case: u64) -> Option<Error>;

    /// The first place where a program's `output` departs from `answers`.
    fn compare(&self, output: File, answers: &[Self::Answer]) -> io::Result<Option<Mismatch>>;

    /// Valid cases that are simpler than `case`, with the largest simplifications first. No chain of
    /// ever simpler cases may be endless.
    fn simpler<'a>(&'a self, case: &'a Self::Case) -> Box<dyn Iterator<Item = Self::Case> + 'a>;
}

/// When a subject must give up looking for a right answer.
#[derive(Clone, Copy)]
pub(crate) struct AnswerLimit<'a> {
    /// How long one case may take.
    pub(crate) time: Option<Duration>,
    /// Returns true once the answer is no longer wanted.
    pub(crate) stop: &'a (dyn Fn() -> bool + Sync),
}
