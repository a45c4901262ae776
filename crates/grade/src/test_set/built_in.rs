//! The right answers of the two problems that casemill can solve, and telling their tests from others.
//!
//! An input of another problem may be a legal puzzle by chance: `2 1`, `0 1` is also a graph with one edge.
//! Judging it as a puzzle would fail every right program. So the decision is made for the whole set. A test
//! is *evidence* if its input is legal, has a case, and draws no warning such as a missing `0 0`, and if its
//! answer file begins as ours do. A test without an answer file needs only to be legal, since there is
//! nothing else to judge it by. The set is of the built-in problems if at least half its tests are evidence.

use std::{
    fs::File,
    io::{Read, Write},
};

use casemill_io::{Input, Problem};
use casemill_judge::{WordComparison, can_begin_output};
use casemill_par::Mill;

use super::{Answers, PlainFile, PlainFiles};
use crate::{Error, check::compare_files};

/// So much of an answer file is read to find its first word.
const FIRST_WORD_SAMPLE_BYTES: u64 = 256;

/// Writes the right answers of each test to its spare path and returns its problem, if `answers` and the
/// tests call for that.
pub(super) fn compute_answers(
    tests: &[PlainFiles],
    answers: Answers,
    mill: &Mill,
) -> Result<Vec<Option<Problem>>, Error> {
    let mut problems = vec![None; tests.len()];
    let named_problem = match answers {
        Answers::Computed(problem) => Some(problem),
        Answers::Recognised if recognise(tests, &mut problems, mill)? => None,
        Answers::Recognised | Answers::Trusted => return Ok(vec![None; tests.len()]),
    };
    for (test, problem) in tests.iter().zip(&mut problems).filter(|(_, problem)| problem.is_none())
    {
        *problem = Some(solve(test, named_problem, mill)?.problem);
    }
    Ok(problems)
}

/// Whether `tests` are of the built-in problems. Those that it has solved on the way get their `problems`.
fn recognise(
    tests: &[PlainFiles],
    problems: &mut [Option<Problem>],
    mill: &Mill,
) -> Result<bool, Error> {
    let mut other_tests = 0;
    for (test, problem) in tests.iter().zip(problems) {
        let mut is_evidence = false;
        if test.answer.as_ref().map_or(Ok(true), begins_like_ours)? {
            match solve(test, None, mill) {
                Ok(solved) => {
                    *problem = Some(solved.problem);
                    is_evidence =
                        solved.has_cases && (test.answer.is_none() || !solved.has_warnings);
                }
                Err(Error::Judge(casemill_judge::Error::Io(casemill_io::Error::Invalid(_)))) => {}
                Err(error) => return Err(error),
            }
        }
        other_tests += usize::from(!is_evidence);
        if 2 * other_tests > tests.len() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// An empty answer file counts too, since it may be one that was never finished.
fn begins_like_ours(answer: &PlainFile) -> Result<bool, Error> {
    let mut start = Vec::new();
    File::open(&answer.path)
        .and_then(|file| file.take(FIRST_WORD_SAMPLE_BYTES).read_to_end(&mut start))
        .map_err(Error::reading(&answer.path))?;
    let mut words = start.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    Ok(words.next().is_none_or(can_begin_output))
}

struct Solved {
    problem: Problem,
    has_cases: bool,
    has_warnings: bool,
}

/// Writes the right answers of `test` to its spare path.
fn solve(test: &PlainFiles, problem: Option<Problem>, mill: &Mill) -> Result<Solved, Error> {
    let PlainFile { name, path } = &test.input;
    let input = Input::from_reader(name, File::open(path).map_err(Error::reading(path))?)?;
    let mut document = mill.open(input, problem)?;
    let spare_path = &test.spare_path;
    let mut answers = File::create(spare_path).map_err(Error::writing(spare_path))?;
    let mut has_cases = false;
    let solved = mill.solve_to_text(&mut document, |text| {
        has_cases |= !text.is_empty();
        answers.write_all(text).map_err(casemill_judge::Error::writing(spare_path))
    });
    solved.map_err(|error| error.in_file(name))?;
    let has_warnings = !document.take_warnings().is_empty();
    Ok(Solved { problem: document.problem(), has_cases, has_warnings })
}

/// The name of the answer file of `test` and its first wrong case, if it differs from the computed answers.
pub(super) fn fault_of_answer_file(
    test: &PlainFiles,
    problem: Problem,
) -> Result<Option<String>, Error> {
    let Some(PlainFile { name, path }) = &test.answer else { return Ok(None) };
    let difference = compare_files(&WordComparison::default(), path, &test.spare_path)?;
    Ok(difference.map(|found| format!("{name}:{}: {}", found.line, found.to_mismatch(problem))))
}
