//! The report of `audit` for a person.

use casemill_judge::{Audit, Histogram, Item, ItemKind, ItemStatus, SubtaskAudit, TestSet};
use indicatif::HumanCount;

use super::{command, is_mistake, operations, status, summary};
use crate::text::{bounds_of, counted, table};

/// The length of a histogram's bar that stands for all cases.
const FULL_BAR: u64 = 24;

pub(super) fn text(audit: &Audit, set: &TestSet) -> String {
    let is_slow_under_limit =
        |item: &Item| item.kind == ItemKind::Slow && audit.time_limit.is_some();
    let out_of_bounds = |is_slow: bool| {
        let items = audit.items.iter().filter(is_mistake);
        let items = items.filter(|item| item.standing == ItemStatus::OutOfBounds);
        let items = items.filter(|item| is_slow_under_limit(item) == is_slow);
        let names = items.map(|item| item.name).collect::<Vec<_>>().join(", ");
        if names.is_empty() { names } else { format!("  {names}") }
    };
    let limit = humantime::format_duration(audit.time_limit.unwrap_or_default());
    let mut text = sections([
        ("Mistakes that are caught", rows(audit, "caught")),
        ("Mistakes that no known case within the bounds shows", out_of_bounds(false)),
        ("Slow methods that pass or fail by the time limit", time_limit_costs(audit)),
        (&format!("Slow methods that the bounds let finish within {limit}"), out_of_bounds(true)),
        ("Coverage", coverage(audit)),
    ]);
    if audit.subtasks.is_empty() {
        text += &gaps(audit, "");
    }
    for SubtaskAudit { number, audit, .. } in &audit.subtasks {
        text += &gaps(audit, &format!(" in subtask {number}"));
    }
    text + &sections([("Subtasks", subtasks(audit))]) + &summary(audit, set.tests.len())
}

/// Each body that is not empty, below its title.
fn sections<const N: usize>(sections: [(&str, String); N]) -> String {
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    sections.map(|(title, body)| format!("{title}\n{body}\n\n")).collect()
}

/// A row for each item whose status is `wanted`.
fn rows(audit: &Audit, wanted: &str) -> String {
    let rows = audit.items.iter().filter(|item| status(item) == wanted).map(|item| {
        let detail = match &item.standing {
            ItemStatus::Met(first) => format!("{}, case {}: {}", first.file, first.case, first.how),
            _ if item.kind == ItemKind::Slow => format!("{} (an estimate)", item.about),
            _ => item.about.into(),
        };
        [String::new(), item.name.into(), detail]
    });
    table(&rows.collect::<Vec<_>>(), &[])
}

/// What is open, and how to close it. Each title ends with `place`.
fn gaps(audit: &Audit, place: &str) -> String {
    sections([
        (&format!("Mistakes that survive{place}"), rows(audit, "survives")),
        (&format!("Holes in the coverage{place}"), rows(audit, "missing")),
        (&format!("To close them, save what these print as new tests{place}"), remedies(audit)),
    ])
}

fn subtasks(audit: &Audit) -> String {
    let row = |SubtaskAudit { number, subtask, files, audit, .. }: &SubtaskAudit| {
        let (points, bounds) =
            (counted(subtask.points, "point"), bounds_of(subtask, audit.problem));
        [String::new(), number.to_string(), points, bounds, summary(audit, files.len())]
    };
    table(&audit.subtasks.iter().map(row).collect::<Vec<_>>(), &[1, 2])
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
