//! `casemill validate`.

use annotate_snippets::Level;
use anyhow::{Result, bail, ensure};
use casemill_judge::{Entry, Finding, Report, Severity, TestSet, Validator};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value, json};

use crate::{
    Outcome, interrupt,
    options::{SolverArgs, is_dash, open_input},
    page::{self, Format, FormatArgs, counted},
    progress::Bar,
    protocol::{Protocol, Ruling},
    report,
    test_set::{TestSetArgs, passed_over},
};

const EXAMPLES: &str = "\
Examples:
  casemill validate tests/                     every input, and its answers
  casemill validate tests.zip --max-enemies 10 --format json
  casemill validate --fix tests/               mend spacing, line ends and encoding
  casemill validate -p knight --protocol kattis < 1.in

Exit status: 0 if all is valid, 1 if not, 2 if the job could not be done. A protocol has its own.";

/// Check a judge's data to the byte: form, bounds, answers and pairing
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Rewrite each input whose only faults are of form; no number or text is changed or dropped
    #[arg(long)]
    fix: bool,

    #[command(flatten)]
    page: FormatArgs,

    /// Validate one input for a judge, and answer with its exit statuses
    #[arg(long, conflicts_with_all = ["fix", "format"])]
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

        let (set, mut reports, mut printed) = (self.tests.find()?, Vec::new(), Ok(()));
        let bar = Bar::start(mill.progress(), None);
        validator.set(&set, |report| {
            if self.page.format == Format::Text && printed.is_ok() && !report.findings.is_empty() {
                printed = bar.suspend(|| report.findings.iter().try_for_each(show));
            }
            reports.push(report);
        });
        drop(bar);
        printed?;
        if self.page.format == Format::Json {
            page::print(format_args!("{:#}", json(&set, &reports)))?;
        } else {
            passed_over(&set.skipped).inspect(|files| report::note(files));
            page::print(format_args!("{}\n{}", table(&reports), summary(&set, &reports)))?;
        }
        Ok(match reports.iter().filter_map(Report::severity).max() {
            Some(Severity::Failure) => Outcome::Failure,
            Some(Severity::Error) => Outcome::Negative,
            _ => Outcome::Success,
        })
    }

    fn for_a_judge(&self, protocol: Protocol, validator: Validator) -> Result<Outcome> {
        let [path] = self.tests.paths.as_slice() else {
            bail!("a judge's validator takes one input, as a rule on standard input")
        };
        let report = validator.input(open_input(path)?);
        let worst =
            report.findings.iter().find(|finding| Some(finding.severity) == report.severity());
        Ok(match worst.map(|finding| (finding.severity, finding.to_string())) {
            Some((Severity::Failure, message)) => protocol.rule(Ruling::Failed, &message),
            Some((Severity::Error, message)) => protocol.rule(Ruling::Invalid, &message),
            _ => protocol.rule(Ruling::Accepted, ""),
        })
    }
}

/// A failure is our error, on standard error. All else is the result.
fn show(finding: &Finding) -> Result<()> {
    let (title, line) = (finding.to_string(), finding.place.map_or(0, |(line, _)| line));
    let shown = |level| report::excerpted(level, &title, line, &finding.excerpt);
    match finding.severity {
        Severity::Warning if report::is_quiet() => {}
        Severity::Warning => page::print(shown(Level::WARNING))?,
        Severity::Fixed => page::print(report::titled(Level::NOTE.with_name("fixed"), &title))?,
        Severity::Error => page::print(shown(Level::ERROR))?,
        _ => report::print(&shown(Level::ERROR)),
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

fn table(reports: &[Report]) -> String {
    let row = |report: &Report| {
        let mut rules = Vec::new();
        for finding in &report.findings {
            if !rules.contains(&finding.rule) {
                rules.push(finding.rule);
            }
        }
        let answers = report.answers.iter().filter_map(|name| name.rsplit('/').next());
        [
            report.file.clone(),
            answers.collect::<Vec<_>>().join(", "),
            report.problem.map_or(String::new(), |problem| problem.to_string()),
            HumanCount(report.cases).to_string(),
            DecimalBytes(report.bytes).to_string(),
            status(report).into(),
            rules.join(", "),
        ]
    };
    let header =
        ["File", "Answers", "Problem", "Cases", "Size", "Result", "Findings"].map(String::from);
    page::table(&[header].into_iter().chain(reports.iter().map(row)).collect::<Vec<_>>(), &[3, 4])
}

fn count(reports: &[Report], wanted: &str) -> usize {
    reports.iter().filter(|report| status(report) == wanted).count()
}

fn summary(set: &TestSet, reports: &[Report]) -> String {
    let cases: u64 = reports.iter().map(|report| report.cases).sum();
    let counts = ["valid", "fixed", "invalid", "failed"].map(|one| (count(reports, one), one));
    let counts =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, one)| format!("{count} {one}"));
    let findings = reports.iter().flat_map(|report| &report.findings);
    let warnings = findings.filter(|finding| finding.severity == Severity::Warning).count();
    let parts: Vec<_> =
        counts.chain((warnings > 0).then(|| counted(warnings, "warning"))).collect();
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
