//! Gathering the evidence that a program makes one of the audit's known mistakes.
//!
//! The counterexample alone rules most mistakes out, and costs no run. If any is left, the program
//! answers a few boards of every stage that is small, or no larger than the one where it failed. A
//! rare mistake shows too seldom in those. So each further *pass* takes more boards, and only from the
//! stages where the program has been wrong. No board counts twice.

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, RandomState},
    mem,
    ops::Range,
    time::{Duration, Instant},
};

use casemill_gen::{Board, Scratch};
use casemill_io::Answer;
use casemill_judge::{MistakeMatch, MistakeMatcher};
use casemill_knight::SearchLimit;
use casemill_par::Mill;

use crate::{
    Error, Finding, Stress, Verdict,
    boards::{BoardSource, BoardSubject},
    stage::{Extent, Stage},
    subject::AnswerLimit,
    tester::Tester,
};

/// A mistake is named only if it and the program are wrong alike on so many boards, and both right on
/// so many. A program that errs at random does that by chance less than once in a million times.
const MIN_WRONG: u64 = 8;
const MIN_RIGHT: u64 = 16;

/// The first pass takes up to so many boards of a stage, and fewer if they would exceed so many bytes.
/// A stage is small if one of its boards is within those bytes.
const FIRST_PASS_BOARDS: u64 = 32;
const FIRST_PASS_BYTES: u64 = 32 << 10;

/// There are at most so many passes, and each doubles the boards that a stage has given.
const PASSES: u32 = 8;

/// The program is run once it has this many boards waiting, or this many bytes.
const RUN_BOARDS: usize = 512;
const RUN_BYTES: u64 = 4 << 20;

/// A run may take this much longer than twice the failing run. A slower one is no evidence.
const RUN_TIME: Duration = Duration::from_secs(1);

/// No run is started after this long.
const TOTAL_TIME: Duration = Duration::from_secs(5);

/// A board whose answer takes longer than this to prove is left out.
const PROOF_TIME: Duration = Duration::from_millis(50);

/// Stepping through a list by this prime visits every place once, and neighbours lie far apart.
const SCATTERING_STEP: u64 = 1_000_003;

/// The known mistakes that give the same answers as the program which has failed with `finding`.
pub(super) fn find_mistakes(
    stress: &Stress,
    subject: &BoardSubject,
    finding: &Finding,
    mill: &Mill,
) -> Result<Vec<MistakeMatch>, Error> {
    if finding.verdict != Verdict::WrongAnswer {
        return Ok(Vec::new());
    }
    let mut evidence = Evidence {
        subject,
        mill,
        tester: Tester::new(subject, &stress.program)?,
        time_limit: stress.program.time_limit.min(RUN_TIME + 2 * finding.usage.time()),
        deadline: Instant::now() + TOTAL_TIME,
        matcher: MistakeMatcher::new(stress.recipe.problem, stress.recipe.bounds),
        seen: HashSet::new(),
        hasher: RandomState::new(),
        telling_stages: finding.stage.into_iter().collect(),
    };
    evidence.seen.extend(finding.boards.iter().map(|board| evidence.hasher.hash_one(board)));
    evidence.observe(finding.input(), &finding.answers, &finding.output)?;
    if evidence.is_settled() {
        return Ok(evidence.proven());
    }

    let stages = subject.stages(stress.seed)?;
    let failing_bytes = finding.stage.map_or(0, |stage| stages[stage].mean_bytes);
    let is_in_first_pass = |&stage: &usize| {
        let Stage { first_round, mean_bytes, .. } = stages[stage];
        (first_round == 0 && mean_bytes <= FIRST_PASS_BYTES.max(failing_bytes))
            || finding.stage == Some(stage)
    };
    let mut chosen: Vec<_> = (0..stages.len()).filter(is_in_first_pass).collect();
    for pass in 0..PASSES {
        evidence.run_pass(&stages, &chosen, pass)?;
        if evidence.is_settled() || !evidence.proven().is_empty() {
            break;
        }
        chosen = evidence.telling_stages.iter().copied().collect();
    }
    Ok(evidence.proven())
}

/// The program's answers so far, and what it takes to get more.
struct Evidence<'a> {
    subject: &'a BoardSubject,
    mill: &'a Mill,
    tester: Tester<'a, BoardSubject>,
    time_limit: Duration,
    deadline: Instant,
    matcher: MistakeMatcher,
    /// The digests of the boards so far.
    seen: HashSet<u64>,
    hasher: RandomState,
    /// The stages in which the program has been wrong.
    telling_stages: BTreeSet<usize>,
}

/// The boards that wait for the next run.
#[derive(Default)]
struct Waiting {
    cases: Vec<(Board, Answer)>,
    /// The stage of each.
    stages: Vec<usize>,
    bytes: u64,
}

impl Evidence<'_> {
    /// The candidates for which there is enough evidence. One that matches exactly displaces variations.
    fn proven(&self) -> Vec<MistakeMatch> {
        let is_proven = |found: &MistakeMatch| found.wrong >= MIN_WRONG && found.right >= MIN_RIGHT;
        let mut proven: Vec<_> = self.matcher.candidates().filter(is_proven).collect();
        if proven.iter().any(|found| !found.is_variation) {
            proven.retain(|found| !found.is_variation);
        }
        proven
    }

    /// Whether no more evidence is wanted: no candidate is left, or only one that is proven, or the
    /// time is spent.
    fn is_settled(&self) -> bool {
        let candidates = self.matcher.candidates().count();
        candidates == 0
            || (candidates == 1 && self.proven().len() == 1)
            || Instant::now() >= self.deadline
    }

    /// Runs the program on the boards that the `chosen` stages give in this `pass`. It ends at a run that
    /// is too slow, because later stages cost still more.
    fn run_pass(
        &mut self,
        stages: &[Stage<BoardSource>],
        chosen: &[usize],
        pass: u32,
    ) -> Result<(), Error> {
        let most_boards = self.subject.max_cases().min(RUN_BOARDS as u64) as usize;
        let mut waiting = Waiting::default();
        for &number in chosen {
            let stage = &stages[number];
            for index in indices(stage, pass) {
                let Some(case) = self.new_case(&stage.source, index) else { continue };
                waiting.cases.push(case);
                waiting.stages.push(number);
                waiting.bytes += stage.mean_bytes;
                if waiting.cases.len() >= most_boards || waiting.bytes >= RUN_BYTES {
                    let is_in_time = self.run(mem::take(&mut waiting))?;
                    if !is_in_time || self.is_settled() {
                        return Ok(());
                    }
                }
            }
        }
        if !waiting.cases.is_empty() {
            self.run(waiting)?;
        }
        Ok(())
    }

    /// The board of `source` at `index` with its answer, unless it was seen before or is too hard.
    fn new_case(&mut self, source: &BoardSource, index: u64) -> Option<(Board, Answer)> {
        let board = source.board(index);
        if !self.seen.insert(self.hasher.hash_one(&board)) || Instant::now() >= self.deadline {
            return None;
        }
        let limit = AnswerLimit { time: Some(PROOF_TIME), stop: &|| false };
        let answer = self.subject.answer(&board, &mut Scratch::default(), limit).ok()?;
        Some((board, answer))
    }

    /// Runs the program on the `waiting` boards, and returns whether it kept to its time and memory.
    fn run(&mut self, waiting: Waiting) -> Result<bool, Error> {
        let run = self.tester.test_cases(&waiting.cases, self.time_limit)?;
        if matches!(run.verdict, Some(Verdict::TimeLimit | Verdict::MemoryLimit)) {
            return Ok(false);
        }
        let answers = self.tester.answers().to_vec();
        let is_wrong = self.observe(self.tester.input()?, &answers, &self.tester.output()?)?;
        let wrong_cases = waiting.stages.into_iter().zip(is_wrong).filter(|&(_, wrong)| wrong);
        self.telling_stages.extend(wrong_cases.map(|(stage, _)| stage));
        Ok(true)
    }

    /// Shows the matcher one run, and returns for each case whether the program is wrong on it.
    fn observe(
        &mut self,
        input: Vec<u8>,
        answers: &[Answer],
        output: &[u8],
    ) -> Result<Vec<bool>, Error> {
        let limit = SearchLimit { time: Some(PROOF_TIME), ..SearchLimit::NONE };
        self.matcher.observe(self.mill, input, answers, output, limit).map_err(Error::Diagnosis)
    }
}

/// The indices of the boards that `stage` gives in this `pass`.
fn indices(stage: &Stage<BoardSource>, pass: u32) -> Vec<u64> {
    let affordable = (FIRST_PASS_BYTES / stage.mean_bytes).min(FIRST_PASS_BOARDS);
    let in_pass = |first_pass: u64| -> Range<u64> {
        let total = first_pass << pass;
        if pass == 0 { 0..total } else { total / 2..total }
    };
    match stage.extent {
        Extent::Endless { variants } => {
            in_pass(affordable.max(variants.min(FIRST_PASS_BOARDS))).collect()
        }
        Extent::Steady { cases_per_round, .. } => in_pass(cases_per_round).collect(),
        Extent::Exhaustive { cases } => {
            let places = in_pass(affordable).take_while(|&nth| nth < cases);
            places.map(|nth| nth * SCATTERING_STEP % cases).collect()
        }
    }
}
