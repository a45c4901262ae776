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
//! Nothing here assumes a board. `boards/mod.rs` has the implementation for the two built-in problems.
//! `described/subject.rs` has the one for any other problem: each whole input is one case, and the right
//! answers come from another program, whose runner is the [`Subject::Scratch`].
//!
//! To add a subject, implement this trait and pass it to `search::search` and `shrink::shrink`. The
//! public types above those two functions belong to one kind of subject each.

use std::{hash::Hash, path::Path, time::Duration};

use casemill_run::Cancellation;

use crate::{Error, stage::Stage, tester::WrongOutput};

/// A problem, together with the bounds that its cases keep to.
pub(crate) trait Subject: Sync {
    /// One valid case.
    type Case: Clone + Eq + Hash + Send;
    /// The right answer of one case.
    type Answer: Clone + Send;
    /// Why a right answer was not found.
    type Unanswered: Send;
    /// A numbered supply of cases. A case should depend only on its source and its index, because
    /// shards must agree on it.
    type Source: Sync;
    /// What a report says that it has covered, such as the size of a board.
    type Class: Copy + Eq + Hash + Send;
    /// What one thread keeps from case to case.
    type Scratch: Send;

    /// A new scratch. Any program that it runs is stopped by `cancellation`.
    fn scratch(&self, cancellation: &Cancellation) -> Result<Self::Scratch, Error>;

    /// The stages of the search, the cheapest first. At least one must be endless. It is an error if
    /// no case keeps to the bounds.
    fn stages(&self, seed: u64) -> Result<Vec<Stage<Self::Source>>, Error>;

    /// The sample of the problem's statement with its right answers, unless there is none or it is
    /// outside the bounds.
    fn sample(&self) -> Option<Vec<(Self::Case, Self::Answer)>>;

    /// The cases of `source` at `indices`, of which [`Subject::append`] has made the text `input`.
    fn cases(
        &self,
        source: &Self::Source,
        indices: &mut dyn Iterator<Item = u64>,
        input: Vec<u8>,
    ) -> Result<Vec<Self::Case>, Error>;

    /// The class of the case of `source` at `index`, if that is known without making the case.
    fn class(&self, source: &Self::Source, index: u64) -> Option<Self::Class>;

    /// The length of that case's text, on the same condition.
    fn case_bytes(&self, source: &Self::Source, index: u64) -> Option<u64>;

    /// Appends that case to `text` and, if they are given, its right answer to `answers`. The search
    /// calls this millions of times a second, so a subject may do it without building the case.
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

    /// How many of `answers` are only placeholders, with which any output is right.
    fn count_unchecked(&self, _answers: &[Self::Answer]) -> u64 {
        0
    }

    /// The most bytes that a program may write for an input with these `answers`.
    fn output_limit(&self, answers: &[Self::Answer]) -> u64;

    /// What is wrong with the file `output`, which a program wrote for the file `input`.
    fn compare(
        &self,
        input: &Path,
        output: &Path,
        answers: &[Self::Answer],
        scratch: &mut Self::Scratch,
    ) -> Result<Option<WrongOutput>, Error>;

    /// Whether a right program may come near its time limit. Runs slow each other down, so the search
    /// then believes a time-out only if it happens again while nothing else runs.
    fn may_be_near_time_limit(&self) -> bool {
        false
    }

    /// Valid cases that are simpler than `case`, with the largest simplifications first. No chain of
    /// ever simpler cases may be endless. A subject that must search for them ends the list once `stop`
    /// returns true.
    fn simpler<'a>(
        &'a self,
        case: &'a Self::Case,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Box<dyn Iterator<Item = Self::Case> + 'a>;
}

/// When a subject must give up looking for a right answer.
#[derive(Clone, Copy)]
pub(crate) struct AnswerLimit<'a> {
    /// How long one case may take.
    pub(crate) time: Option<Duration>,
    /// Returns true once the answer is no longer wanted.
    pub(crate) stop: &'a (dyn Fn() -> bool + Sync),
}
