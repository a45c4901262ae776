//! The cases that one group of tests can be made of, and what each of them catches.

use std::ops::Range;

use casemill_gen::{Board, Part, Series, Suite};
use casemill_io::{Answer, Bounds, Problem, Size};

use super::{
    MAX_BYTES,
    choice::{Candidate, Group, Worth},
    reach,
};
use crate::{
    Error, ItemKind,
    audit::{CheckSet, Trial},
};

/// The most cases of one series that are tried singly.
const MAX_TRIED_CASES: u64 = 500;

/// A series that has few cases in a complete suite is tried on more, as far as these bytes and cases go.
const EXTRA_BYTES: u64 = 256 << 10;
const EXTRA_CASES: u64 = 64;

/// A large board catches a narrow number only every other time, so this many are tried unless they are huge.
const LARGE_CASES: u64 = 4;
const HUGE_BYTES: u64 = 1 << 20;

/// So many of the first cases of a series are also tried in pairs, if a pair is small.
const PAIRS: u64 = 32;
const MAX_PAIR_BYTES: u64 = 4 << 10;

/// A board with more enemies can take long to audit. It is tried only on what nothing else has caught.
const MAX_CHEAP_ENEMIES: usize = 12;

/// The most that a test takes besides its cases: their number, or the closing `0 0`.
pub(super) const TEST_BYTES: u64 = 9;

/// Consecutive cases of a series, which stay together in a test.
#[derive(Clone, Debug)]
pub(super) struct Run {
    /// The index of the series in its pool.
    pub(super) series: usize,
    pub(super) cases: Range<u64>,
    /// The bytes of the cases, and at least those of their answers.
    pub(super) bytes: u64,
    /// What it is known to achieve.
    pub(super) worth: Worth,
}

impl Run {
    pub(super) fn len(&self) -> u64 {
        self.cases.end - self.cases.start
    }
}

/// What one group of tests can be made of.
pub(super) struct Pool<'a> {
    pub(super) trial: Trial<'a>,
    /// The series of a complete suite, the most telling first, then the lean ones, and then the heavy ones.
    pub(super) series: Vec<Series>,
    pub(super) usual: Range<usize>,
    pub(super) heavy: Range<usize>,
    /// The runs that are worth choosing from: none achieves as much as another with fewer cases and bytes.
    pub(super) runs: Vec<Run>,
    /// The edges of the bounds that the group's boards must be at.
    pub(super) required_edges: u8,
    /// The cases that one of its tests must have.
    pub(super) required_cases: u64,
    /// The longest side of the subtask before, if this one allows a longer.
    pub(super) easier_side: Option<u32>,
    /// No answer takes more bytes.
    answer_bytes: u64,
    /// The checks that some run satisfies.
    satisfied: CheckSet,
}

impl<'a> Pool<'a> {
    /// Audits the cases within the bounds of `trial`, but for those that could never fit into `max_bytes`.
    /// `previous` has the bounds of the subtask before.
    pub(super) fn new(
        trial: Trial<'a>,
        previous: Option<&Bounds>,
        seed: u64,
        max_bytes: u64,
    ) -> Result<Self, Error> {
        let Trial { problem, bounds, .. } = trial;
        let easier_side = previous.map(|it| it.max_side).filter(|&side| side < bounds.max_side);
        let mut series = Series::usual(problem, &bounds, seed);
        if series.is_empty() {
            return Err(Error::Plan(Suite::why_no_board(&bounds)));
        }
        let usual = 0..series.len();
        series.extend(Series::lean(problem, &bounds, easier_side, seed));
        let first_heavy = series.len();
        series.extend(Part::heavy(problem, &bounds, seed).iter().map(Series::from));
        let mut pool = Self {
            trial,
            usual,
            heavy: first_heavy..series.len(),
            series,
            runs: Vec::new(),
            required_edges: 0,
            required_cases: 0,
            easier_side,
            answer_bytes: answer_bytes(&trial),
            satisfied: CheckSet::EMPTY,
        };

        // Somewhat larger runs are tried too, so that an error can say how many bytes would do.
        let max_bytes = max_bytes.max(HUGE_BYTES);
        let mut order = Vec::from_iter(0..first_heavy);
        order.sort_by_key(|&series| pool.is_costly(series));
        for series in order {
            pool.try_series(series, max_bytes)?;
        }
        for heavy in trial.heavy_parts(seed) {
            let is_same = |&series: &usize| pool.series[series].name() == heavy.part.name();
            let series = pool.heavy.clone().find(is_same).expect("both are from `Part::heavy`");
            pool.try_run(series, 0..*heavy.cases.start(), max_bytes)?;
        }
        pool.drop_needless_runs();
        Ok(pool)
    }

    /// Tries the cases of `series` singly, in pairs, and in the runs that fail a slow method.
    fn try_series(&mut self, series: usize, max_bytes: u64) -> Result<(), Error> {
        let usual = self.series[series].usual_cases();
        let extra = match self.case_bytes(series, 0) {
            _ if self.is_costly(series) || !self.series[series].is_endless() => 0,
            HUGE_BYTES.. => 0,
            bytes => (EXTRA_BYTES / bytes).clamp(LARGE_CASES, EXTRA_CASES),
        };
        let tried = usual.min(MAX_TRIED_CASES).max(extra);
        for case in 0..tried {
            self.try_run(series, case..case + 1, max_bytes)?;
        }
        if !self.is_costly(series) {
            for case in 0..PAIRS.min(tried - 1) {
                self.try_run(series, case..case + 2, MAX_PAIR_BYTES)?;
            }
        }

        let file = self.run_within(series, 0..usual.min(self.trial.bounds.max_cases), max_bytes);
        if file.len() > 1 {
            let (name, text) = (self.series[series].name(), self.text(std::slice::from_ref(&file)));
            for cases in self.trial.first_cases(name, text, self.trial.checks_of(ItemKind::Slow))? {
                self.try_run(series, 0..cases, max_bytes)?;
            }
        }
        Ok(())
    }

    /// Audits these `cases` of `series` as a file, if they take at most `max_bytes` and the bounds allow it.
    fn try_run(&mut self, series: usize, cases: Range<u64>, max_bytes: u64) -> Result<(), Error> {
        let Trial { problem, bounds, .. } = self.trial;
        let mut run = self.run_within(series, cases.clone(), max_bytes);
        if run.cases != cases || run.len() > bounds.max_cases {
            return Ok(());
        }
        let mut edges = 0;
        let note_edges =
            |board: &Board| edges |= reach::edges(board, problem, &bounds, self.easier_side);
        let text = self.text_of(run.len(), self.boards(&run).inspect(note_edges));

        let mut checks = self.trial.checks();
        if self.is_costly(series) {
            checks = checks.without(self.satisfied);
        }
        let satisfied = self.trial.satisfied(self.series[series].name(), text, checks)?;
        let kinds = self.trial.checks_of(ItemKind::Coverage);
        let (mistakes, kinds) = (satisfied.without(kinds).0, satisfied.intersection(kinds).0);
        run.worth = Worth { edges, mistakes, kinds };
        self.satisfied.0 |= satisfied.0;
        self.runs.push(run);
        Ok(())
    }

    fn is_costly(&self, series: usize) -> bool {
        self.series[series].max_enemies(0) > MAX_CHEAP_ENEMIES
    }

    /// Leaves out each run for which another does as much with no more cases and bytes.
    fn drop_needless_runs(&mut self) {
        let mut runs = std::mem::take(&mut self.runs);
        runs.sort_by_key(|run| (run.bytes, run.len()));
        for run in runs {
            let does_as_much =
                |kept: &Run| kept.len() <= run.len() && kept.worth.includes(run.worth);
            if !self.runs.iter().any(does_as_much) {
                self.runs.push(run);
            }
        }
    }

    /// The group as the choice sees it. Its candidates are in the order of the runs.
    pub(super) fn to_group(&self) -> Group {
        let candidate =
            |run: &Run| Candidate { cases: run.len(), bytes: run.bytes, worth: run.worth };
        Group {
            candidates: self.runs.iter().map(candidate).collect(),
            max_cases: self.trial.bounds.max_cases,
            required_edges: self.required_edges,
            reserved_bytes: self.reserved_bytes(),
        }
    }

    /// The series of the smallest boards. They are all of one size.
    pub(super) fn smallest_series(&self) -> usize {
        let smallest = self.usual.clone().find(|&series| self.series[series].name() == "smallest");
        smallest.expect("if the bounds allow any board, they allow a smallest")
    }

    /// The bytes that are sure to be enough for filling a test up to the required cases.
    pub(super) fn reserved_bytes(&self) -> u64 {
        match self.required_cases {
            0 | 1 => 0,
            cases => (cases - 1).saturating_mul(self.case_bytes(self.smallest_series(), 0)),
        }
    }

    /// As many of these `cases` of `series` as take at most `max_bytes`. They are not made or audited.
    pub(super) fn run_within(&self, series: usize, cases: Range<u64>, max_bytes: u64) -> Run {
        let empty = cases.start..cases.start;
        let mut run = Run { series, cases: empty, bytes: 0, worth: Worth::default() };
        for case in cases {
            let bytes = run.bytes + self.case_bytes(series, case);
            if bytes > max_bytes {
                break;
            }
            (run.cases.end, run.bytes) = (case + 1, bytes);
        }
        run
    }

    pub(super) fn case_bytes(&self, series: usize, case: u64) -> u64 {
        self.bytes_of(self.series[series].size(case))
    }

    /// The bytes of a case of `size`, and at least those of its answer.
    pub(super) fn bytes_of(&self, size: Size) -> u64 {
        self.trial.problem.case_bytes(size) + self.answer_bytes
    }

    /// The input that has the cases of `runs`.
    pub(super) fn text(&self, runs: &[Run]) -> Vec<u8> {
        self.text_of(runs.iter().map(Run::len).sum(), runs.iter().flat_map(|run| self.boards(run)))
    }

    fn boards(&self, run: &Run) -> impl Iterator<Item = Board> {
        run.cases.clone().map(|case| self.series[run.series].board(case))
    }

    /// The input that has `boards`, which are so many `cases`.
    pub(super) fn text_of(&self, cases: u64, boards: impl IntoIterator<Item = Board>) -> Vec<u8> {
        let mut text = Vec::new();
        self.trial.problem.write_start(cases, &mut text);
        boards.into_iter().for_each(|board| board.write(&mut text));
        self.trial.problem.write_end(&mut text);
        text
    }
}

/// The bytes of the longest answer within the bounds. Cases are chosen before they are solved.
fn answer_bytes(trial: &Trial) -> u64 {
    let bounds = &trial.bounds;
    let longest = match trial.problem {
        // No capture takes more moves than the longer side and a short detour, and −1 has two characters.
        Problem::Knight => Answer::Moves(Some(
            10.max(bounds.max_enemies as u64 * (u64::from(bounds.max_side) + 4)),
        )),
        _ => Answer::Solvable(true),
    };
    let mut text = Vec::new();
    // A case with its answer takes more than ten bytes.
    longest.write(bounds.max_cases.min(MAX_BYTES / 10 - 1), &mut text);
    text.len() as u64
}
