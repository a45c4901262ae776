//! `casemill validate`: check a judge's data to the byte.
//!
//! The library gives one [`Report`] for each file. As text, the findings are printed as they come, and a
//! table and a summary follow. As JSON, all is printed at the end. A judge gets only the worst finding.

use annotate_snippets::Level;
use anyhow::{Result, ensure};
use casemill_judge::{Entry, Finding, Report, Severity, TestSet, Validator, skipped_files_note};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value, json};

use super::audit_described::json_of_command;
use crate::{
    Outcome,
    args::{FormatArgs, ReportFormat, SolverArgs, TestSetArgs},
    files::{is_dash, open_input},
    interrupt, messages,
    progress::Bar,
    protocol::{JudgeVerdict, Protocol, ValidatorWords},
    stdout,
    text::{counted, table},
};

const EXAMPLES: &str = "\
Examples:
  casemill validate tests/                     every input, and its answers
  casemill validate tests.zip --max-enemies 10 --format json
  casemill validate --fix tests/               mend spacing, line ends and encoding
  casemill validate -p sum.ctd tests/          any problem, by its checktestdata description
  casemill validate -p knight --protocol kattis < 1.in

Exit status: 0 if all is valid, 1 if not, 2 if the job could not be done. A protocol has its own.";

/// Check a judge's data to the byte: layout, bounds, answers and pairing
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Rewrite each input whose only faults are of layout; no number or text is changed or dropped
    #[arg(long)]
    fix: bool,

    #[command(flatten)]
    format: FormatArgs,

    /// Validate one input for a judge, and answer with its exit statuses
    #[arg(long, conflicts_with_all = ["fix", "format"])]
    #[arg(value_parser = Protocol::parser_without_cms())]
    protocol: Option<Protocol>,

    #[command(flatten)]
    solver: SolverArgs,

    #[command(flatten)]
    tests: TestSetArgs,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mill = self.solver.mill()?;
        let validator = Validator::new(&mill, self.tests.rules(|bounds| bounds)?).fixing(self.fix);
        if let Some(protocol) = self.protocol {
            return self.for_a_judge(protocol, validator);
        }
        let reads_stdin = self.tests.paths.iter().any(|path| is_dash(path));
        ensure!(!(self.fix && reads_stdin), "--fix rewrites files; name a file or a folder");

        if self.fix {
            interrupt::watch();
        }

        let mut set = self.tests.find()?;
        let descriptions = self.tests.descriptions(&mut set)?;
        let validator = validator.described_by(&descriptions);
        if let Some(files) = skipped_files_note(descriptions.other_validators().iter().cloned()) {
            messages::note(&format!("only the .ctd input validators are run; {files}"));
        }
        let mut reports = Vec::new();
        // The callback cannot return an error, so the first failure to print is kept for later.
        let mut printed = Ok(());
        let bar = Bar::start(mill.progress(), None);
        validator.set(&set, |report| {
            if self.format.format == ReportFormat::Text
                && printed.is_ok()
                && !report.findings.is_empty()
            {
                printed = bar.suspend(|| report.findings.iter().try_for_each(print_finding));
            }
            reports.push(report);
        });
        drop(bar);
        printed?;
        if self.format.format == ReportFormat::Json {
            stdout::print(format_args!("{:#}", json(&set, &reports)))?;
        } else {
            if let Some(note) = skipped_files_note(set.skipped.iter().map(Entry::name)) {
                messages::note(&note);
            }
            stdout::print(format_args!("{}\n{}", file_table(&reports), summary(&set, &reports)))?;
        }
        Ok(match reports.iter().filter_map(Report::severity).max() {
            Some(Severity::Failure) => Outcome::Failure,
            Some(Severity::Error) => Outcome::Negative,
            _ => Outcome::Success,
        })
    }

    fn for_a_judge(&self, protocol: Protocol, validator: Validator) -> Result<Outcome> {
        let ValidatorWords { input: path, doubtful_flag } =
            protocol.sort_validator_words(&self.tests.paths)?;
        let descriptions = self.tests.descriptions(&mut TestSet::of_input(path))?;
        let entry = Entry::new(path);
        let report = match descriptions.of(&entry) {
            [] => validator.input(open_input(path)?),
            descriptions => validator.described_input(descriptions, &entry),
        };
        if let Some(name) = doubtful_flag.filter(|_| report.bytes == 0) {
            open_input(name)?;
        }
        let in_one_line = |finding: &Finding| match &finding.command {
            Some(command) => format!("{finding} ({command})"),
            None => finding.to_string(),
        };
        let worst =
            report.findings.iter().find(|finding| Some(finding.severity) == report.severity());
        Ok(match worst.map(|finding| (finding.severity, in_one_line(finding))) {
            Some((Severity::Failure, message)) => protocol.announce(JudgeVerdict::Failed, &message),
            Some((Severity::Error, message)) => protocol.announce(JudgeVerdict::Invalid, &message),
            _ => protocol.announce(JudgeVerdict::Accepted, ""),
        })
    }
}

/// Findings are this command's result, so they go to standard output. The exception is a failure to judge
/// a file, which is an error like any other and goes to standard error.
fn print_finding(finding: &Finding) -> Result<()> {
    let title = finding.to_string();
    let line = finding.place.map_or(0, |(line, _)| line);
    let command = finding.command.as_ref().map(|it| format!("\n{}", messages::render_command(it)));
    let shown = |level| {
        messages::render_excerpt(level, &title, line, &finding.excerpt)
            + command.as_deref().unwrap_or_default()
    };
    match finding.severity {
        Severity::Warning if messages::is_quiet() => {}
        Severity::Warning => stdout::print(shown(Level::WARNING))?,
        Severity::Fixed => {
            stdout::print(messages::render_title(Level::NOTE.with_name("fixed"), &title))?
        }
        Severity::Error => stdout::print(shown(Level::ERROR))?,
        _ => messages::print(&shown(Level::ERROR)),
    }
    Ok(())
}

fn status(report: &Report) -> &'static str {
    match report.severity() {
        None | Some(Severity::Warning) => "valid",
        Some(Severity::Fixed) => "fixed",
        Some(Severity::Error) => "invalid",
        Some(_) => "failed",
    }
}

fn file_table(reports: &[Report]) -> String {
    const HEADER: [&str; 7] = ["File", "Answers", "Problem", "Cases", "Size", "Result", "Findings"];
    const NUMERIC_COLUMNS: [usize; 2] = [3, 4];
    let mut rows = vec![HEADER.map(String::from)];
    rows.extend(reports.iter().map(file_row));
    table(&rows, &NUMERIC_COLUMNS)
}

fn file_row(report: &Report) -> [String; 7] {
    let mut rules = Vec::new();
    for finding in &report.findings {
        if !rules.contains(&finding.rule) {
            rules.push(finding.rule);
        }
    }
    let answer_names: Vec<_> =
        report.answers.iter().filter_map(|path| path.rsplit('/').next()).collect();
    [
        report.file.clone(),
        answer_names.join(", "),
        match &report.description {
            Some(path) => path.rsplit('/').next().unwrap_or(path).into(),
            None => report.problem.map_or(String::new(), |problem| problem.to_string()),
        },
        HumanCount(report.cases).to_string(),
        DecimalBytes(report.bytes).to_string(),
        status(report).into(),
        rules.join(", "),
    ]
}

/// One line, such as `3 tests with 40 cases: 2 valid, 1 invalid, 1 warning`.
fn summary(set: &TestSet, reports: &[Report]) -> String {
    let mut parts = Vec::new();
    for name in ["valid", "fixed", "invalid", "failed"] {
        let count = reports.iter().filter(|report| status(report) == name).count();
        if count > 0 {
            parts.push(format!("{count} {name}"));
        }
    }
    let findings = reports.iter().flat_map(|report| &report.findings);
    let warnings = findings.filter(|finding| finding.severity == Severity::Warning).count();
    if warnings > 0 {
        parts.push(counted(warnings, "warning"));
    }
    let cases: u64 = reports.iter().map(|report| report.cases).sum();
    format!(
        "{} with {}: {}",
        counted(set.tests.len(), "test"),
        counted(cases, "case"),
        parts.join(", ")
    )
}

fn json(set: &TestSet, reports: &[Report]) -> Value {
    let file = |report: &Report| {
        json!({
            "file": report.file,
            "answers": report.answers,
            "problem": report.problem.map(|problem| problem.name()),
            "description": report.description,
            "cases": report.cases,
            "bytes": report.bytes,
            "status": status(report),
        })
    };
    let finding = |finding: &Finding| {
        let (line, column) = finding.place.unzip();
        json!({
            "severity": match finding.severity {
                Severity::Warning => "warning",
                Severity::Fixed => "fixed",
                Severity::Error => "error",
                _ => "failure",
            },
            "file": finding.file,
            "line": line,
            "column": column,
            "case": finding.case,
            "rule": finding.rule,
            "message": finding.message,
            "count": finding.count,
            "command": finding.command.as_ref().map(json_of_command),
        })
    };
    json!({
        "valid": reports.iter().all(Report::is_valid),
        "summary": summary(set, reports),
        "files": Value::from_iter(reports.iter().map(file)),
        "findings": Value::from_iter(reports.iter().flat_map(|report| &report.findings).map(finding)),
        "skipped": Value::from_iter(set.skipped.iter().map(Entry::name)),
    })
}
