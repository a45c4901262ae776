//! What the two built-in subjects have in common: a case is a board with rows and columns, which
//! `casemill-gen` can draw, write and answer.
//!
//! The puzzle and the knight implement [`BoardProblem`], which asks only for what differs between
//! them. That makes each a [`Subject`], through the one implementation in this file. `stages.rs` lays
//! out the boards that they are tested on.

mod scope;
mod source;
mod stages;

use std::{fs::File, path::Path};

use casemill_gen::{Board, Recipe, Scratch};
use casemill_io::{Answer, Size};
use casemill_judge::Comparison;
use casemill_knight::{SearchLimit, Unproven};
use casemill_run::Cancellation;

pub(crate) use self::{
    scope::{Scope, Span, clamped, shorter_sides},
    source::BoardSource,
    stages::{Exhaustive, Variant},
};
use crate::{
    Error,
    stage::Stage,
    subject::{AnswerLimit, Subject},
    tester::WrongOutput,
};

/// A run may write this much output, and [`OUTPUT_BYTES_PER_CASE`] more for each case.
const OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_CASE: u64 = 64;

/// Either of the built-in subjects.
pub(crate) type BoardSubject = dyn Subject<
        Case = Board,
        Answer = Answer,
        Unanswered = Unproven,
        Source = BoardSource,
        Class = Size,
        Scratch = Scratch,
    >;

/// What is particular to one problem on boards.
pub(crate) trait BoardProblem: Sync {
    /// The sizes and bounds that every board keeps to.
    fn scope(&self) -> &Scope;

    /// Whether the pieces on `board` are as the scope asks. Its size is checked separately.
    fn admits_pieces(&self, _board: &Board) -> bool {
        true
    }

    /// The sets of boards that are small enough to be tried in full.
    fn exhaustive(&self) -> Vec<Exhaustive>;

    /// The scope's recipe, narrowed to each level of difficulty that does not come from the size, the
    /// easiest first. Each level is tried on all sizes.
    fn difficulty_levels(&self) -> Vec<Recipe>;

    /// The name, recipe and variants of a stage for a mistake that random boards would miss, if the
    /// problem has one.
    fn special_stage(&self) -> Option<(&'static str, Recipe, Vec<Variant>)> {
        None
    }

    /// As [`Subject::unanswered_error`], for a problem whose answers take a search.
    fn unproven_error(&self, _unproven: Unproven, _case: u64) -> Option<Error> {
        None
    }

    /// As [`Subject::simpler`]. A board of another problem has none.
    fn simpler_boards<'a>(&'a self, board: &'a Board) -> Box<dyn Iterator<Item = Board> + 'a>;
}

impl<P: BoardProblem> Subject for P {
    type Case = Board;
    type Answer = Answer;
    type Unanswered = Unproven;
    type Source = BoardSource;
    type Class = Size;
    type Scratch = Scratch;

    fn scratch(&self, _: &Cancellation) -> Result<Scratch, Error> {
        Ok(Scratch::default())
    }

    fn stages(&self, seed: u64) -> Result<Vec<Stage<BoardSource>>, Error> {
        stages::stages(self, seed)
    }

    fn sample(&self) -> Option<Vec<(Board, Answer)>> {
        let scope = self.scope();
        let boards = Board::sample(scope.recipe.problem);
        let is_in_scope = |board: &Board| {
            let size = board.size();
            scope.size(size.rows(), size.cols()).is_some() && self.admits_pieces(board)
        };
        let answers: Vec<_> = boards.iter().map(Board::answer).collect();
        (boards.len() as u64 <= self.max_cases() && boards.iter().all(is_in_scope))
            .then(|| boards.into_iter().zip(answers).collect())
    }

    fn cases(
        &self,
        source: &BoardSource,
        indices: &mut dyn Iterator<Item = u64>,
        _: Vec<u8>,
    ) -> Result<Vec<Board>, Error> {
        Ok(indices.map(|index| source.board(index)).collect())
    }

    fn class(&self, source: &BoardSource, index: u64) -> Option<Size> {
        Some(source.size(index))
    }

    fn case_bytes(&self, source: &BoardSource, index: u64) -> Option<u64> {
        Some(self.scope().recipe.problem.case_bytes(source.size(index)))
    }

    fn append(
        &self,
        source: &BoardSource,
        index: u64,
        text: &mut Vec<u8>,
        answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
        limit: AnswerLimit,
    ) -> Result<Size, Unproven> {
        source.append(index, text, answers, scratch, search_limit(limit))
    }

    fn max_cases(&self) -> u64 {
        self.scope().recipe.bounds.max_cases
    }

    fn write_opening(&self, cases: u64, text: &mut Vec<u8>) {
        self.scope().recipe.problem.write_start(cases, text);
    }

    fn write_case(&self, board: &Board, text: &mut Vec<u8>) {
        board.write(text);
    }

    fn write_closing(&self, text: &mut Vec<u8>) {
        self.scope().recipe.problem.write_end(text);
    }

    fn answer(
        &self,
        board: &Board,
        _: &mut Scratch,
        limit: AnswerLimit,
    ) -> Result<Answer, Unproven> {
        board.answer_within(search_limit(limit))
    }

    fn unanswered_error(&self, unproven: Unproven, case: u64) -> Option<Error> {
        self.unproven_error(unproven, case)
    }

    fn output_limit(&self, answers: &[Answer]) -> u64 {
        OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * answers.len() as u64
    }

    fn compare(
        &self,
        _: &Path,
        output: &Path,
        answers: &[Answer],
        _: &mut Scratch,
    ) -> Result<Option<WrongOutput>, Error> {
        let mut comparison = Comparison::new(File::open(output)?);
        answers.iter().try_for_each(|&answer| comparison.expect(answer))?;
        Ok(comparison.finish()?.first().cloned().map(WrongOutput::Mismatch))
    }

    fn simpler<'a>(
        &'a self,
        board: &'a Board,
        _: &'a (dyn Fn() -> bool + Sync),
    ) -> Box<dyn Iterator<Item = Board> + 'a> {
        self.simpler_boards(board)
    }
}

fn search_limit(limit: AnswerLimit<'_>) -> SearchLimit<'_> {
    SearchLimit { time: limit.time, stop: limit.stop }
}
