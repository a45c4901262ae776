//! `casemill audit`.

use anyhow::{Result, ensure};
use casemill_io::{Bounds, Size};
use casemill_judge::{
    Audit, Entry, Histogram, Item, ItemKind, ItemStatus, OPERATION_BUDGET, TestSet,
    skipped_files_note,
};
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::audit_described;
use crate::{
    Outcome,
    args::{FormatArgs, ReportFormat, SearchArgs, TestSetArgs},
    messages,
    progress::Bar,
    shell, stdout,
    text::{counted, table},
};

/// The length of a histogram's bar that stands for all cases.
const FULL_BAR: u64 = 24;

const EXAMPLES: &str = "\
Examples:
  casemill audit tests/                      what it catches, what it misses, and how to mend that
  casemill audit tests.zip --max-enemies 20  within other bounds
  casemill audit 1.in 2.in --format json
  casemill audit -p sum.ctd tests/           any problem: which bounds of its description are reached

Exit status: 0 if the set is strong within the bounds, 1 if it is weak, 2 for any error.";

/// Tell which known mistakes a test set catches, and what it covers
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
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
        let rules = self.tests.rules(Bounds::usual)?;
        let mut set = self.tests.find()?;
        let descriptions = self.tests.descriptions(&mut set)?;
        ensure!(set.failures.is_empty(), set.failures.remove(0).1);
        skipped_files_note(set.skipped.iter().map(Entry::name))
            .inspect(|files| messages::note(files));
        if !descriptions.all().is_empty() {
            let mut options = casemill_ctd::Options::default();
            options.crlf = rules.crlf;
            options.kernel = mill.config().kernel;
            return audit_described::run(&descriptions, &set, &options, self.format.format, &mill);
        }

        let bar = Bar::start(mill.progress(), None);
        let audit = Audit::of(&mill, &set.tests, &rules)?;
        drop(bar);
        audit.warnings.iter().for_each(messages::warning);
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

/// Each slow method that depends on the time limit, with the most that the bounds let it cost.
fn time_limit_costs(audit: &Audit) -> String {
    let row = |item: &Item| {
        let cost = match operations(item)? {
            (_, Some(file)) => {
                format!(
                    "about {:.1e} operations on the heaviest file within the bounds",
                    file as f64
                )
            }
            (case, None) => format!(
                "about {:.1e} operations a case, and a file may have any number (--max-cases)",
                case as f64
            ),
        };
        Some([String::new(), item.name.into(), cost])
    };
    table(&audit.items.iter().filter_map(row).collect::<Vec<_>>(), &[])
}

fn command(item: &Item) -> Option<String> {
    let ItemStatus::Open(arguments) = &item.standing else { return None };
    Some(shell::line(["casemill", "gen"].into_iter().chain(arguments.iter().map(String::as_str))))
}

fn summary(audit: &Audit, set: &TestSet) -> String {
    let count = |wanted| audit.items.iter().filter(|item| status(item) == wanted).count();
    format!(
        "{}: {} with {}; {} of {} caught, {} in the coverage",
        if audit.is_strong() { "strong" } else { "weak" },
        counted(set.tests.len(), "test"),
        counted(audit.coverage.cases, &format!("{} case", audit.problem)),
        count("caught"),
        counted(count("caught") + count("survives"), "known mistake"),
        counted(count("missing"), "hole"),
    )
}

fn text(audit: &Audit, set: &TestSet) -> String {
    let rows = |wanted: &[&str]| {
        let items = audit.items.iter().filter(|item| wanted.contains(&status(item)));
        let rows = items.map(|item| {
            let detail = match &item.standing {
                ItemStatus::Met(first) => {
                    format!("{}, case {}: {}", first.file, first.case, first.how)
                }
                _ if item.kind == ItemKind::Slow => format!("{} (an estimate)", item.about),
                _ => item.about.into(),
            };
            [String::new(), item.name.into(), detail]
        });
        table(&rows.collect::<Vec<_>>(), &[])
    };
    let names = audit
        .items
        .iter()
        .filter(is_mistake)
        .filter(|item| item.standing == ItemStatus::OutOfBounds);
    let names = names.map(|item| item.name).collect::<Vec<_>>().join(", ");
    let sections = [
        ("Mistakes that are caught", rows(&["caught"])),
        (
            "Mistakes that no known case within the bounds shows",
            if names.is_empty() { names } else { format!("  {names}") },
        ),
        ("Slow methods that pass or fail by the time limit", time_limit_costs(audit)),
        ("Coverage", coverage(audit)),
        ("Mistakes that survive", rows(&["survives"])),
        ("Holes in the coverage", rows(&["missing"])),
        ("To close them, save what these print as new tests", remedies(audit)),
    ];
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    sections.map(|(title, body)| format!("{title}\n{body}\n\n")).collect::<String>()
        + &summary(audit, set)
}

fn coverage(audit: &Audit) -> String {
    let coverage = &audit.coverage;
    let total = coverage.cases;
    let Some((smallest, largest)) = coverage.smallest.zip(coverage.largest) else {
        return String::new();
    };
    let rows = coverage.histograms.iter().flat_map(|Histogram { name, bars, .. }| {
        bars.iter().enumerate().map(move |(nth, &(label, count))| {
            [
                String::new(),
                if nth == 0 { name } else { "" }.into(),
                label.into(),
                HumanCount(count).to_string(),
                format!("{:.0}%", 100.0 * count as f64 / total as f64),
                "█".repeat((count * FULL_BAR).div_ceil(total) as usize),
            ]
        })
    });
    let histograms = table(&rows.collect::<Vec<_>>(), &[3, 4]);
    format!("  the smallest board is {smallest}, and the largest {largest}\n{histograms}")
}

/// Each command once, below the names of all that it closes.
fn remedies(audit: &Audit) -> String {
    let mut commands: Vec<(String, Vec<&str>)> = Vec::new();
    for (command, name) in audit.items.iter().filter_map(|item| Some((command(item)?, item.name))) {
        match commands.iter_mut().find(|(known, _)| *known == command) {
            Some((_, names)) => names.push(name),
            None => commands.push((command, vec![name])),
        }
    }
    let lines =
        commands.iter().map(|(command, names)| format!("  # {}\n  {command}", names.join(", ")));
    lines.collect::<Vec<_>>().join("\n")
}

fn json(audit: &Audit, set: &TestSet) -> Value {
    let item = |item: &Item| {
        let first = if let ItemStatus::Met(first) = &item.standing { Some(first) } else { None };
        json!({
            "name": item.name,
            "about": item.about,
            "status": status(item),
            "estimate": item.kind == ItemKind::Slow,
            "file": first.map(|first| &first.file),
            "case": first.map(|first| first.case),
            "how": first.map(|first| &first.how).filter(|how| !how.is_empty()),
            "command": command(item),
            "operations": operations(item).map(|(case, file)| json!({ "case": case, "file": file })),
        })
    };
    let size = |size: Size| json!({ "rows": size.rows(), "cols": size.cols() });
    let histogram = |histogram: &Histogram| {
        let bars =
            histogram.bars.iter().map(|(label, cases)| json!({ "label": label, "cases": cases }));
        json!({ "name": histogram.name, "bars": Value::from_iter(bars) })
    };
    json!({
        "strong": audit.is_strong(),
        "summary": summary(audit, set),
        "problem": audit.problem.name(),
        "files": Value::from_iter(set.tests.iter().map(|test| test.input.name())),
        "skipped": Value::from_iter(set.skipped.iter().map(Entry::name)),
        "cases": audit.coverage.cases,
        "cases_out_of_bounds": audit.coverage.out_of_bounds,
        "operation_budget": OPERATION_BUDGET,
        "mistakes": Value::from_iter(audit.items.iter().filter(is_mistake).map(item)),
        "coverage": {
            "smallest": audit.coverage.smallest.map(size),
            "largest": audit.coverage.largest.map(size),
            "kinds": Value::from_iter(audit.items.iter().filter(|item| !is_mistake(item)).map(item)),
            "histograms": Value::from_iter(audit.coverage.histograms.iter().map(histogram)),
        },
    })
}
