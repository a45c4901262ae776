//! Telling which known mistakes would have given the answers that a real program gave.
//!
//! The audit knows what each mistaken program prints on a case. A [`MistakeMatcher`] starts with all
//! of them as candidates, and is shown the real program's outputs. One case on which the two differ
//! rules a mistake out, whether the real program is right there or wrong in another way.

use std::ops::ControlFlow::Continue;

use casemill_io::{Answer, BOM, Bounds, Cases, Input, Problem, with_format};
use casemill_knight::SearchLimit;
use casemill_par::Mill;

use super::{
    case_view::CaseView,
    catalogue::{Audited, Behaviour, Check, Criterion},
};
use crate::Error;

/// A known mistake that explains all the answers so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MistakeMatch {
    /// Its name in an audit, such as `parity-of-rows`.
    pub name: &'static str,
    /// What it is, in words.
    pub about: &'static str,
    /// The cases on which both the mistake and the program are right.
    pub right: u64,
    /// The cases on which both are wrong, and in the same way.
    pub wrong: u64,
    /// Whether it explains them only if a detail differs, such as how ties are broken.
    pub is_variation: bool,
}

/// What a mistaken program does on one case.
#[derive(Clone)]
struct Prediction {
    behaviour: Behaviour,
    /// What it may do instead, if a detail of the mistake differs.
    variations: Vec<Behaviour>,
}

/// How a [`Prediction`] compares with what the program has printed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Agreement {
    Exact,
    AsVariation,
    Differs,
    /// The audit cannot tell what the mistake does, so the case is no evidence either way.
    Unknown,
}

/// Compares a program's outputs with those of the known mistakes.
#[derive(Debug)]
pub struct MistakeMatcher {
    problem: Problem,
    bounds: Bounds,
    /// The mistakes that are not ruled out, each with the number of its check.
    candidates: Vec<(usize, MistakeMatch)>,
}

impl MistakeMatcher {
    /// Every mistake of `problem` is a candidate, if the audit can tell its answer to any case of a
    /// file. Some are modelled only up to their first failure, which is too little to know them by.
    pub fn new(problem: Problem, bounds: Bounds) -> Self {
        let mut candidates = Vec::new();
        with_format!(problem, |F| {
            for (number, check) in F::MISTAKES.iter().enumerate() {
                if matches!(check.criterion, Criterion::Wrong(_) | Criterion::KeptCount { .. }) {
                    let (name, about) = (check.name, check.about);
                    candidates.push((
                        number,
                        MistakeMatch { name, about, right: 0, wrong: 0, is_variation: false },
                    ));
                }
            }
        });
        Self { problem, bounds, candidates }
    }

    /// The mistakes that are not ruled out, in the order of the catalogue.
    pub fn candidates(&self) -> impl Iterator<Item = MistakeMatch> {
        self.candidates.iter().map(|&(_, candidate)| candidate)
    }

    /// Takes in that the program printed `output` for `input`, whose right answers are `answers`.
    /// Returns for each case whether the program is wrong on it. An output that is not one answer for
    /// each case rules out every mistake.
    pub fn observe(
        &mut self,
        mill: &Mill,
        input: Vec<u8>,
        answers: &[Answer],
        output: &[u8],
        limit: SearchLimit,
    ) -> Result<Vec<bool>, Error> {
        let Some(printed) = printed_answers(output, answers) else {
            self.candidates.clear();
            return Ok(Vec::new());
        };
        let predictions = with_format!(self.problem, |F| self.predict::<F>(mill, input, limit)?);
        let mut predictions = predictions.into_iter();
        self.candidates.retain_mut(|(_, candidate)| {
            let of_candidate = predictions.next().unwrap_or_default();
            let mut cases = of_candidate.iter().zip(&printed).zip(answers);
            cases.all(|((prediction, printed), &right)| {
                let agreement = prediction.agreement(printed, right);
                candidate.record(agreement, is_same(printed, right));
                agreement != Agreement::Differs
            })
        });
        Ok(printed.iter().zip(answers).map(|(printed, right)| !is_same(printed, right)).collect())
    }

    /// For each candidate, what it does on each case of `input`.
    fn predict<F: Audited>(
        &self,
        mill: &Mill,
        input: Vec<u8>,
        limit: SearchLimit,
    ) -> Result<Vec<Vec<Prediction>>, Error> {
        let checks: Vec<_> = self.candidates.iter().map(|&(number, _)| F::check(number)).collect();
        // A worker does what needs one case alone. A kept count needs the cases in order.
        let predict_batch = |cases: &mut Cases<F>, (): &mut ()| {
            let mut batch = Vec::new();
            cases.for_each(|case| {
                let view = CaseView::<F>::new(&case, &self.bounds, mill.config().kernel, limit);
                let of_case: Vec<_> =
                    checks.iter().map(|check| Prediction::new(check, &view)).collect();
                batch.push((case.board.clone(), of_case));
            });
            batch
        };

        let mut predictions = vec![Vec::new(); checks.len()];
        let mut is_count_odd = vec![false; checks.len()];
        let mut document = mill.open(Input::from_bytes("<stress>", input), Some(F::PROBLEM))?;
        mill.read(&mut document, predict_batch, |_, batch| {
            for (board, of_case) in batch {
                for (nth, mut prediction) in of_case.into_iter().enumerate() {
                    if let Criterion::KeptCount { adds_odd, after_odd } = checks[nth].criterion {
                        if is_count_odd[nth] && after_odd(&board).is_some() {
                            prediction.behaviour = Behaviour::Fails("prints the other answer");
                        }
                        is_count_odd[nth] ^= adds_odd(&board);
                    }
                    predictions[nth].push(prediction);
                }
            }
            Ok::<_, Error>(Continue(()))
        })?;
        Ok(predictions)
    }
}

impl Prediction {
    /// What the program of `check` does on `case`, if that is the first of its file.
    fn new<F: Audited>(check: &Check<F>, case: &CaseView<F>) -> Self {
        let behaviour = match check.criterion {
            Criterion::Wrong(program) => program(case),
            _ => Behaviour::Passes,
        };
        let variations = F::VARIATIONS.iter().filter(|variations| variations.mistake == check.name);
        Self { behaviour, variations: variations.flat_map(|it| (it.behaviours)(case)).collect() }
    }

    /// How this compares with what the program has `printed` on a case whose answer is `right`.
    fn agreement(&self, printed: &str, right: Answer) -> Agreement {
        let agrees = |behaviour: &Behaviour| match *behaviour {
            Behaviour::Prints(answer) => is_same(printed, answer),
            Behaviour::PrintsNonsense(number) => is_same(printed, number),
            Behaviour::Fails(_) => !is_same(printed, right),
            Behaviour::Passes => is_same(printed, right),
            Behaviour::Unknown(_) => false,
        };
        match self.behaviour {
            Behaviour::Unknown(_) => Agreement::Unknown,
            _ if agrees(&self.behaviour) => Agreement::Exact,
            _ if self.variations.iter().any(agrees) => Agreement::AsVariation,
            _ => Agreement::Differs,
        }
    }
}

impl MistakeMatch {
    /// Counts a case on which the program `is_right` or not, if the mistake agrees with it there.
    fn record(&mut self, agreement: Agreement, is_right: bool) {
        if matches!(agreement, Agreement::Exact | Agreement::AsVariation) {
            self.right += u64::from(is_right);
            self.wrong += u64::from(!is_right);
            self.is_variation |= agreement == Agreement::AsVariation;
        }
    }
}

fn is_same(printed: &str, answer: impl ToString) -> bool {
    printed.eq_ignore_ascii_case(&answer.to_string())
}

/// The word that `output` has in the place of each of `answers`, unless the rest of it is not the
/// judge's text.
fn printed_answers<'a>(output: &'a [u8], answers: &[Answer]) -> Option<Vec<&'a str>> {
    let output = str::from_utf8(output.strip_prefix(BOM).unwrap_or(output)).ok()?;
    let mut words = output.split_ascii_whitespace();
    let mut printed = Vec::new();
    for (answer, case) in answers.iter().zip(1..) {
        let mut expected = Vec::new();
        answer.write(case, &mut expected);
        // Only the last word is the answer. Any before it are a label, such as `Case #1`.
        let mut label = str::from_utf8(&expected).ok()?.split_ascii_whitespace();
        label.next_back();
        if !label.all(|word| words.next().is_some_and(|found| is_same(found, word))) {
            return None;
        }
        printed.push(words.next()?);
    }
    words.next().is_none().then_some(printed)
}
