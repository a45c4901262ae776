//! Stress-testing a solution of any problem.
//!
//! casemill knows nothing of such a problem, so the user supplies what a built-in subject has inside it.
//! Inputs come from a description or a generator, right answers from a *reference* program, and a validator
//! may reject inputs for what a description cannot say. Those programs and the checker are the *tools*.
//!
//! | Modules | Their job |
//! |---|---|
//! | `subject` | The way of one input: made, validated, answered, compared and made simpler |
//! | `case` | An input and its right output |
//! | `supply`, `stages` | Where inputs come from, and the sizes and magnitudes at which they are made |
//! | `passed_over` | Inputs that cannot be used, and how many of them are too many |
//! | `reference` | Asking the reference, and learning which stages are too much for it |
//! | `tools` | Running the generator and the validator, and the report of a tool that fails |
//! | `results` | What a search and a shrink return |

mod case;
mod passed_over;
mod reference;
mod results;
mod stages;
mod subject;
mod supply;
mod tools;

use std::{path::PathBuf, sync::Arc, time::Duration};

use casemill_ctd::Generator;
use casemill_gen::{Amount, Shard};
use casemill_grade::Check;
use casemill_par::Mill;
use casemill_run::Program;

use self::{
    case::{Input, RightOutput},
    subject::Described,
};
pub use self::{
    results::{DescribedCoverage, DescribedFinding},
    tools::ToolFailure,
};
use crate::{
    Diagnosis, Error, Verdict, diagnosis,
    search::{self, Found},
    shrink::{self, Shrunk},
    subject::AnswerLimit,
    tester::Tester,
};

/// The usual time of a search.
const SEARCH_TIME: Duration = Duration::from_secs(20);

/// Where the inputs of a [`DescribedStress`] come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Inputs {
    /// They are made from a description, from tiny to the largest.
    Described(Arc<Generator>),
    /// A program writes them, with a seed as its last argument. If there is a description, they must follow
    /// it, and are shrunk by it.
    Program(Box<Program>, Option<Arc<Generator>>),
    /// There is only this one, which the description must accept.
    Given(Vec<u8>, Arc<Generator>),
}

/// A stress test for any problem. Its steps are those of [`Stress`](crate::Stress), and a *case* is a whole
/// input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DescribedStress {
    /// What is tested, and its limits.
    pub program: Program,
    /// What it is tested on.
    pub inputs: Inputs,
    /// The program that gives the right answers. It is never blamed for its time or memory. Without it, an
    /// output is judged only if `check` has checkers.
    pub reference: Option<Program>,
    /// How an output is judged.
    pub check: Check,
    /// A program that must accept each input, by exiting with 0 or 42.
    pub validator: Option<Program>,
    /// Decides the series of inputs.
    pub seed: u64,
    /// The part of the series to take.
    pub shard: Shard,
    /// The search ends after this long, unless `amount` ends it first.
    pub time: Option<Duration>,
    /// The search ends once all shards together have had this much, unless `time` ends it first.
    pub amount: Option<Amount>,
    /// How long shrinking may take.
    pub shrink_time: Duration,
    /// As [`Stress::sources`](crate::Stress::sources).
    pub sources: Vec<PathBuf>,
}

impl DescribedStress {
    /// Twenty seconds of looking for crashes and broken limits.
    pub fn new(inputs: Inputs, program: Program) -> Self {
        Self {
            program,
            inputs,
            reference: None,
            check: Check::default(),
            validator: None,
            seed: 1,
            shard: Shard::WHOLE,
            time: Some(SEARCH_TIME),
            amount: None,
            shrink_time: Duration::from_secs(10),
            sources: Vec::new(),
        }
    }

    /// Feeds the program until it fails or the budget is spent, and moves the mill's progress.
    ///
    /// It is an error if a tool fails, or if a pass would mean nothing: hardly any input could be made or was
    /// accepted, or the reference has answered none.
    pub fn search(
        &self,
        mill: &Mill,
    ) -> Result<(DescribedCoverage, Option<DescribedSuspect>), Error> {
        let Self { ref program, seed, mut shard, mut time, mut amount, .. } = *self;
        if let Inputs::Given(..) = self.inputs {
            (shard, time, amount) = (Shard::WHOLE, None, Some(Amount::Cases(1)));
        }
        let subject = Described::new(self, 0)?;
        let plan = search::Plan { program, seed, shard, time, amount };
        let (passed, found) = search::search(&subject, &plan, mill)?;
        let coverage = subject.coverage(passed);
        if found.is_none() {
            subject.require_conclusive(&coverage)?;
        }
        let is_reference_silent = subject.is_reference_silent();
        let searched = (coverage.cases + coverage.rejected + 1).saturating_mul(shard.parts());
        Ok((coverage, found.map(|found| DescribedSuspect { found, searched, is_reference_silent })))
    }

    /// Runs the program on `suspect` again and, if it fails as before, shrinks the input. Without a
    /// description, it looks for a shorter input among the generator's instead.
    pub fn shrink(&self, suspect: DescribedSuspect) -> Result<DescribedFinding, Error> {
        let DescribedSuspect { mut found, searched, is_reference_silent } = suspect;
        let (original, right) = found.failure.cases[0].clone();
        found.case_time_limit = Some(reference::time_for_candidates(&right, self.shrink_time));
        let subject = Described::new(self, searched)?;
        let shrunk = if found.failure.wrong_output.is_some() {
            shrink::shrink(&subject, &self.program, found, self.shrink_time)?
        } else {
            self.shrink_without_answers(&subject, found, searched)?
        };
        Ok(DescribedFinding::new(shrunk, original.text().len() as u64, is_reference_silent))
    }

    /// Shrinks a crash or a broken limit. That needs no right answers, and the reference may be far slower
    /// than the program, so it is asked only about the result.
    fn shrink_without_answers(
        &self,
        subject: &Described,
        found: Found<Input, RightOutput>,
        searched: u64,
    ) -> Result<Shrunk<Input, RightOutput>, Error> {
        let unanswered = Described::new(self, searched)?.without_answers();
        let mut shrunk =
            shrink::shrink(&unanswered, &self.program, found.clone(), self.shrink_time)?;
        let (input, right) = &mut shrunk.failure.cases[0];
        if *input == found.failure.cases[0].0 {
            return Ok(shrunk);
        }
        let limit = AnswerLimit { time: found.case_time_limit, stop: &|| false };
        match subject.answer_if_able(input, limit)? {
            Some(answer) => *right = answer,
            // An input that the reference crashes on is probably illegal, in a way that nothing has declared.
            None => return shrink::shrink(subject, &self.program, found, self.shrink_time),
        }
        Ok(shrunk)
    }

    /// Runs the program a few more times, to learn whether its `finding` is due to something besides its
    /// algorithm. Before that it has got `coverage` right.
    pub fn diagnose(
        &self,
        finding: &DescribedFinding,
        coverage: &DescribedCoverage,
    ) -> Result<Diagnosis, Error> {
        let mut diagnosis = Diagnosis::default();
        let is_easy = coverage.cases == 0;
        let may_have_cause =
            is_easy || matches!(finding.verdict, Verdict::MemoryLimit | Verdict::Status(_));
        if finding.repeats && may_have_cause {
            let subject = Described::new(self, 0)?;
            let mut tester = Tester::new(&subject, &self.program)?;
            diagnosis.cause =
                diagnosis::find_cause(&mut tester, &self.sources, vec![finding.case()], is_easy)?;
        }
        Ok(diagnosis)
    }
}

/// An input on which the program has failed.
#[derive(Debug)]
pub struct DescribedSuspect {
    found: Found<Input, RightOutput>,
    /// About how many inputs of the series come up to this one.
    searched: u64,
    is_reference_silent: bool,
}

impl DescribedSuspect {
    /// How the program failed.
    pub fn verdict(&self) -> Verdict {
        self.found.failure.verdict
    }
}
