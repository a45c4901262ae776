//! `casemill audit`, and the words that its reports in [`text`](mod@text) and [`json`](mod@json) share.

mod json;
mod text;

use std::time::Duration;

use anyhow::{Result, ensure};
use casemill_io::Bounds;
use casemill_judge::{Audit, Item, ItemKind, ItemStatus, Record, TestSet, skipped_files_note};

use self::{json::json, text::text};
use super::audit_described;
use crate::{
    Outcome,
    args::{FormatArgs, ReportFormat, SearchArgs, TestSetArgs, parse_time},
    messages,
    progress::Bar,
    shell, stdout,
    text::counted,
};

const EXAMPLES: &str = "\
Examples:
  casemill audit tests/                      what it catches, what it misses, and how to mend that
  casemill audit tests.zip --max-enemies 20  within other bounds
  casemill audit tests/ --time-limit 2s      which slow methods would exceed that
  casemill audit 1.in 2.in --format json
  casemill audit -p sum.ctd tests/           any problem: which bounds of its description are reached

Exit status: 0 if the set is strong within the bounds, 1 if it is weak, 2 for any error.";

/// Tell which known mistakes a test set catches, and what it covers
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The judge's time limit, which tells what is too slow [default: a suite's own, or else 10^10 operations]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    format: FormatArgs,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    tests: TestSetArgs,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mill = self.search.mill()?;
        let mut rules = self.tests.rules(Bounds::usual)?;
        rules.time_limit = self.time_limit;
        let mut set = self.tests.find()?;
        let descriptions = self.tests.descriptions(&mut set)?;
        ensure!(set.failures.is_empty(), set.failures.remove(0).1);
        skipped_files_note(set.skipped_names()).inspect(|files| messages::note(files));
        if !descriptions.all().is_empty() {
            ensure!(
                self.time_limit.is_none(),
                "--time-limit is only for the built-in problems, whose slow methods casemill knows"
            );
            let mut options = casemill_ctd::Options::default();
            options.crlf = rules.crlf;
            options.kernel = mill.config().kernel;
            return audit_described::run(&descriptions, &set, &options, self.format.format, &mill);
        }

        let bar = Bar::start(mill.progress(), None);
        let audit = Audit::of(&mill, &set.tests, &rules)?;
        drop(bar);
        audit.warnings.iter().for_each(messages::warning);
        note_about_records(&audit, &set).inspect(|note| messages::note(note));
        if let outside @ 1.. = audit.coverage.out_of_bounds {
            let cases = counted(outside, "case");
            messages::note(&format!(
                "the audit includes {cases} outside the bounds; `validate` names them"
            ));
        }
        match self.format.format {
            ReportFormat::Text => stdout::print(text(&audit, &set))?,
            ReportFormat::Json => stdout::print(format_args!("{:#}", json(&audit, &set)))?,
        }
        Ok(if audit.is_strong() { Outcome::Success } else { Outcome::Negative })
    }
}

/// Says so if the audit has not gone by the records of the tests in `set` as a user might expect.
fn note_about_records(audit: &Audit, set: &TestSet) -> Option<String> {
    if Record::common_to(&set.tests).is_none() && set.tests.iter().any(|it| it.recorded.is_some()) {
        let note = "the tests are of several suites, so no suite's record of its bounds is used";
        return Some(note.into());
    }
    let in_subtasks: usize = audit.subtasks.iter().map(|subtask| subtask.files.len()).sum();
    let others = set.tests.len() - in_subtasks;
    (in_subtasks > 0 && others > 0).then(|| {
        format!(
            "the suite's record has {} in no subtask; what only those catch is not counted",
            counted(others, "test")
        )
    })
}

fn is_mistake(item: &&Item) -> bool {
    item.kind != ItemKind::Coverage
}

fn status(item: &Item) -> &'static str {
    match (&item.standing, is_mistake(&item)) {
        (ItemStatus::Met(_), true) => "caught",
        (ItemStatus::Met(_), false) => "covered",
        (ItemStatus::Open(_), true) => "survives",
        (ItemStatus::Open(_), false) => "missing",
        (ItemStatus::DependsOnTimeLimit { .. }, _) => "depends-on-time-limit",
        _ => "out-of-bounds",
    }
}

/// The operations of a slow method that depends on the time limit: on the heaviest case within the
/// bounds, and on the heaviest file.
fn operations(item: &Item) -> Option<(u64, Option<u64>)> {
    match item.standing {
        ItemStatus::DependsOnTimeLimit { case_operations, file_operations, .. } => {
            Some((case_operations, file_operations))
        }
        _ => None,
    }
}

fn command(item: &Item) -> Option<String> {
    let ItemStatus::Open(arguments) = &item.standing else { return None };
    Some(shell::line(["casemill", "gen"].into_iter().chain(arguments.iter().map(String::as_str))))
}

/// The verdict on so many `tests`.
fn summary(audit: &Audit, tests: usize) -> String {
    let count = |wanted| audit.items.iter().filter(|item| status(item) == wanted).count();
    format!(
        "{}: {} with {}; {} of {} caught, {} in the coverage",
        if audit.is_strong() { "strong" } else { "weak" },
        counted(tests, "test"),
        counted(audit.coverage.cases, &format!("{} case", audit.problem)),
        count("caught"),
        counted(count("caught") + count("survives"), "known mistake"),
        counted(count("missing"), "hole"),
    )
}
