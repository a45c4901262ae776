//! What a suite records of itself: its command, its bounds, and which tests make up each subtask.
//!
//! Most layouts have no place for bounds, and some number their tests, so that nothing in a name tells
//! the subtask. The record keeps both for `validate`, `audit` and `test`. It is YAML, and stands as
//! comments at the top of the suite's list of checksums, so a suite needs no second file of our own:
//!
//! ```text
//! # casemill-suite: 2
//! # command: casemill gen knight --subtask=100:max-side=8
//! # problem: knight
//! # bounds: {min-side: 1, max-side: 8, max-enemies: 10}
//! # subtasks:
//! # - points: 100
//! #   bounds: {min-side: 1, max-side: 8, max-enemies: 10}
//! #   inputs: [1.in, 2.in]
//! ```
//!
//! A list of version 1 has only checksums, and so no record.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use casemill_gen::{Subtask, Suite};
use casemill_io::{Bounds, Problem};
use casemill_knight::MAX_ENEMIES;
use serde::{Deserialize, Serialize};

use crate::{BoundFlags, Test, problem};

/// A later release may add fields under this version. It needs a new one only if this reader would go wrong.
const VERSION: u32 = 2;

/// What the first line of a record starts with, once it is no comment.
const FIRST_KEY: &str = "casemill-suite:";

/// The record of a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The command that makes the suite, but for `--suite`.
    pub command: String,
    /// The problem.
    pub problem: Problem,
    /// What every test keeps to.
    pub bounds: Bounds,
    /// The time limit that the suite was made for.
    pub time_limit: Option<Duration>,
    /// The subtasks.
    pub subtasks: Vec<Subtask>,
    /// The path of each input from the record's folder, and the index of its subtask.
    pub inputs: BTreeMap<String, Option<usize>>,
}

/// The place of a test in a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recorded {
    /// The suite's record. All tests of one suite share it.
    pub record: Arc<Record>,
    /// The index of the test's subtask.
    pub subtask: Option<usize>,
    /// Whether the record lists the test. If not, it was added later.
    pub is_listed: bool,
}

/// A record as it is written.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct WrittenRecord {
    casemill_suite: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    command: String,
    problem: String,
    bounds: BoundFlags,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    time_limit: Option<String>,
    /// The inputs that are in no subtask.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    subtasks: Vec<WrittenSubtask>,
}

#[derive(Serialize, Deserialize)]
struct WrittenSubtask {
    points: u32,
    bounds: BoundFlags,
    inputs: Vec<String>,
}

impl Record {
    /// The record of `suite`, whose inputs are laid out at `input_paths`.
    pub fn new(suite: &Suite, input_paths: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let paths = input_paths.into_iter().map(|path| path.as_ref().to_owned());
        Self {
            command: suite.command.join(" "),
            problem: suite.problem,
            bounds: suite.bounds,
            time_limit: suite.time_limit,
            subtasks: suite.subtasks.clone(),
            inputs: paths.zip(suite.inputs.iter().map(|input| input.subtask)).collect(),
        }
    }

    /// The record of the one suite that `tests` are of, perhaps with further tests from elsewhere.
    pub fn common_to(tests: &[Test]) -> Option<&Arc<Self>> {
        let mut records = tests.iter().filter_map(|test| Some(&test.recorded.as_ref()?.record));
        let first = records.next()?;
        records.all(|record| Arc::ptr_eq(record, first)).then_some(first)
    }

    /// The paths of the inputs that are in `subtask`, or in none, in natural order.
    pub fn inputs_of(&self, subtask: Option<usize>) -> Vec<String> {
        let inputs = self.inputs.iter().filter(|&(_, &own)| own == subtask);
        let mut paths: Vec<_> = inputs.map(|(path, _)| path.clone()).collect();
        alphanumeric_sort::sort_str_slice(&mut paths);
        paths
    }

    /// The lines that start the list of checksums.
    pub fn to_comments(&self) -> String {
        let subtask = |(index, subtask): (usize, &Subtask)| WrittenSubtask {
            points: subtask.points,
            bounds: BoundFlags::stating(&subtask.bounds, self.problem),
            inputs: self.inputs_of(Some(index)),
        };
        let written = WrittenRecord {
            casemill_suite: VERSION,
            command: self.command.clone(),
            problem: self.problem.name().into(),
            bounds: BoundFlags::stating(&self.bounds, self.problem),
            time_limit: self.time_limit.map(|time| humantime::format_duration(time).to_string()),
            inputs: self.inputs_of(None),
            subtasks: self.subtasks.iter().enumerate().map(subtask).collect(),
        };
        let yaml = serde_norway::to_string(&written).expect("YAML holds any numbers and strings");
        yaml.lines().map(|line| format!("# {line}\n")).collect()
    }

    /// The record in the `text` of a list of checksums, if it has one. The error says what is wrong with it.
    pub(crate) fn from_comments(text: &str) -> Result<Option<Self>, String> {
        // The other lines become empty, so that a message has the file's own line numbers.
        let lines = text.lines().map(|line| line.strip_prefix("# ").unwrap_or(""));
        let yaml = lines.collect::<Vec<_>>().join("\n");
        let Some(version) = yaml.lines().find_map(|line| line.strip_prefix(FIRST_KEY)) else {
            return Ok(None);
        };
        if version.trim() != VERSION.to_string() {
            return Err(format!("this release reads only version {VERSION}"));
        }
        let written: WrittenRecord = serde_norway::from_str(&yaml).map_err(|it| it.to_string())?;

        let problem = problem::ALL.into_iter().find(|problem| problem.name() == written.problem);
        let problem = problem.ok_or(format!("there is no problem {:?}", written.problem))?;
        let time_limit = written.time_limit.map(|text| {
            let time = humantime::parse_duration(&text).ok().filter(|time| !time.is_zero());
            time.ok_or(format!("{text:?} is no time limit"))
        });
        let mut record = Self {
            command: written.command,
            problem,
            bounds: checked_bounds(&written.bounds, problem)?,
            time_limit: time_limit.transpose()?,
            subtasks: Vec::new(),
            inputs: written.inputs.into_iter().map(|path| (path, None)).collect(),
        };
        for (index, subtask) in written.subtasks.into_iter().enumerate() {
            let bounds = checked_bounds(&subtask.bounds, problem)?;
            record.subtasks.push(Subtask::new(subtask.points, bounds));
            for path in subtask.inputs {
                if record.inputs.insert(path.clone(), Some(index)).is_some() {
                    return Err(format!("it lists {path:?} twice"));
                }
            }
        }
        Ok(Some(record))
    }
}

/// The bounds that `flags` state. Anyone can edit a record, so they may be any that the command line refuses.
fn checked_bounds(flags: &BoundFlags, problem: Problem) -> Result<Bounds, String> {
    let bounds = flags.apply(Bounds::of(problem));
    let is_possible = (1..=bounds.max_side).contains(&bounds.min_side)
        && bounds.max_cases > 0
        && bounds.max_enemies <= MAX_ENEMIES;
    is_possible.then_some(bounds).ok_or(format!("{} are no bounds", flags.words().join(",")))
}

#[cfg(test)]
mod tests {
    use casemill_gen::SuiteInput;

    use super::*;

    fn record() -> Record {
        let mut bounds = Bounds::of(Problem::Knight);
        bounds.allow_unreachable = true;
        let mut narrow = bounds;
        (narrow.min_side, narrow.max_side, narrow.max_cases, narrow.max_enemies) = (2, 8, 50, 3);
        let mut suite = Suite::empty(Problem::Knight, bounds);
        suite.command = vec!["casemill".into(), "gen".into()];
        suite.time_limit = Some(Duration::from_millis(1500));
        suite.subtasks = vec![Subtask::new(20, narrow), Subtask::new(80, bounds)];
        for subtask in [None, Some(0), Some(0), Some(1)] {
            let mut input = SuiteInput::new("any", Vec::new());
            input.subtask = subtask;
            suite.inputs.push(input);
        }
        // YAML would take some of these for numbers, unless they are quoted.
        Record::new(&suite, ["01", "9", "10", "in/a b.in"])
    }

    #[test]
    fn a_record_is_read_as_it_was_written() {
        let text = record().to_comments() + "0123  01\n";
        for text in [text.replace('\n', "\r\n"), text] {
            assert_eq!(Record::from_comments(&text), Ok(Some(record())));
        }
    }

    #[test]
    fn a_list_of_checksums_alone_has_no_record() {
        assert_eq!(Record::from_comments("# my notes\n0123  01.in\n"), Ok(None));
    }

    #[test]
    fn a_damaged_record_is_refused_with_the_reason() {
        for (right, wrong, reason) in [
            ("casemill-suite: 2", "casemill-suite: 3", "only version 2"),
            ("problem: knight", "problem: chess", "no problem \"chess\""),
            ("max-side: 8", "max-side: 0", "max-side=0"),
            ("max-side: 8", "max-sides: 8", "unknown field `max-sides`"),
            ("max-cases: 50", "max-cases: 0", "max-cases=0"),
            ("max-enemies: 3", "max-enemies: 5000", "max-enemies=5000"),
            ("1s 500ms", "0s", "no time limit"),
            ("points: 20", "points: many", "points"),
            ("'10'", "'9'", "lists \"9\" twice"),
        ] {
            let text = record().to_comments().replace(right, wrong);
            let error = Record::from_comments(&text).unwrap_err();
            assert!(error.contains(reason), "{wrong}: {error}");
        }
    }
}
