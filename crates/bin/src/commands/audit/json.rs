//! The report of `audit` as JSON.

use casemill_io::Size;
use casemill_judge::{
    Audit, BoundFlags, Entry, Histogram, Item, ItemKind, ItemStatus, SubtaskAudit, TestSet,
};
use serde_json::{Value, json};

use super::{command, is_mistake, operations, status, summary};

pub(super) fn json(audit: &Audit, set: &TestSet) -> Value {
    let subtask = |SubtaskAudit { number, subtask, files, audit, .. }: &SubtaskAudit| {
        let mut json = json_of_group(audit, files);
        json["number"] = json!(number);
        json["points"] = json!(subtask.points);
        json["bounds"] = json!(BoundFlags::stating(&subtask.bounds, audit.problem));
        json
    };
    let mut json =
        json_of_group(audit, &Vec::from_iter(set.tests.iter().map(|it| it.input.name())));
    json["problem"] = json!(audit.problem.name());
    json["skipped"] = set.skipped.iter().map(Entry::name).collect();
    json["time_limit"] = json!(audit.time_limit.map(|time| time.as_secs_f64()));
    json["operation_budget"] = json!(audit.items.iter().filter_map(|it| it.operation_budget).max());
    json["subtasks"] = audit.subtasks.iter().map(subtask).collect();
    json
}

/// The fields that a whole set and a subtask both have.
fn json_of_group(audit: &Audit, files: &[String]) -> Value {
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
            "operation_budget": item.operation_budget,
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
        "summary": summary(audit, files.len()),
        "files": files,
        "cases": audit.coverage.cases,
        "cases_out_of_bounds": audit.coverage.out_of_bounds,
        "mistakes": Value::from_iter(audit.items.iter().filter(is_mistake).map(item)),
        "coverage": {
            "smallest": audit.coverage.smallest.map(size),
            "largest": audit.coverage.largest.map(size),
            "kinds": Value::from_iter(audit.items.iter().filter(|item| !is_mistake(item)).map(item)),
            "histograms": Value::from_iter(audit.coverage.histograms.iter().map(histogram)),
        },
    })
}
