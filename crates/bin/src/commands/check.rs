//! `casemill check`.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

use anyhow::{Result, bail, ensure};
use casemill_judge::{Checker, Entry, Mismatch, MismatchKind, Verdict};
use serde_json::json;

use crate::{
    Outcome,
    options::{ProblemArgs, SolverArgs, is_dash, open_input},
    page::{self, Format, FormatArgs, counted},
    progress::Bar,
    protocol::{Protocol, Ruling, write_report},
    report, shell,
};

const USAGE: &str = "\
casemill check [OPTIONS] INPUT OUTPUT [ANSWER]
       casemill check --protocol testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       casemill check --protocol kattis INPUT ANSWER FEEDBACK_DIR [FLAG]... < OUTPUT";

const EXAMPLES: &str = "\
Examples:
  casemill check 1.in 1.out                 against casemill's own answers
  ./program < 1.in | casemill check 1.in -  from a pipe
  oj test --judge-command 'casemill check'  as another tool's judge

Exit status: 0 if the output is right, 1 if it is not, 2 for any error. A protocol has its own.";

/// Compare a program's output with the right answers
#[derive(Debug, clap::Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The input, the program's output and, if there is one, the jury's answer; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<OsString>,

    #[command(flatten)]
    kind: ProblemArgs,

    #[command(flatten)]
    page: FormatArgs,

    /// Take a judge's arguments, and answer with its exit statuses and reports
    #[arg(long, conflicts_with = "format")]
    protocol: Option<Protocol>,

    /// testlib's `-appes`
    #[arg(long, hide = true, requires = "protocol")]
    appes: bool,

    #[command(flatten)]
    solver: SolverArgs,
}

/// Whose files a check reads.
struct Files<'a> {
    input: &'a Path,
    output: &'a Path,
    answer: Option<&'a Path>,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let paths: Vec<_> = self.files.iter().map(Path::new).collect();
        match (self.protocol, paths.as_slice()) {
            (None, &[input, output, ref answer @ ..]) if answer.len() < 2 => {
                // `oj test` passes an empty name for a test without an answer.
                let answer = answer.first().copied().filter(|path| !path.as_os_str().is_empty());
                self.for_a_person(&Files { input, output, answer })
            }
            (Some(protocol @ Protocol::Testlib), &[input, output, answer, ref report @ ..])
                if report.len() < 2 =>
            {
                let files = Files { input, output, answer: Some(answer) };
                self.for_a_judge(protocol, &files, &[], report.first().copied())
            }
            (Some(protocol @ Protocol::Kattis), &[input, answer, feedback, ref flags @ ..]) => {
                let files = Files { input, output: Path::new("-"), answer: Some(answer) };
                self.for_a_judge(protocol, &files, flags, Some(&feedback.join("judgemessage.txt")))
            }
            (None, _) => bail!("expected INPUT OUTPUT [ANSWER]"),
            (Some(Protocol::Testlib), _) => bail!("expected INPUT OUTPUT ANSWER [REPORT [-appes]]"),
            (Some(Protocol::Kattis), _) => bail!("expected INPUT ANSWER FEEDBACK_DIR [FLAG]..."),
        }
    }

    fn check(&self, files: &Files, flags: &[&Path]) -> Result<Verdict> {
        let all = [files.input, files.output].into_iter().chain(files.answer);
        ensure!(
            all.filter(|path| is_dash(path)).count() < 2,
            "only one file can be standard input"
        );
        let mill = self.solver.mill()?;
        let mut checker = Checker::new(&mill);
        checker.decodes_output = self.protocol.is_none();
        checker.strictness.letter_case = flags.contains(&Path::new("case_sensitive"));
        checker.strictness.spacing = flags.contains(&Path::new("space_change_sensitive"));

        let mut document = mill.open(open_input(files.input)?, self.kind.problem)?;
        let bar = Bar::start(mill.progress(), document.length());
        let verdict =
            checker.check(&mut document, Entry::new(files.output), files.answer.map(Entry::new));
        drop(bar);
        document.take_warnings().iter().for_each(report::warning);
        Ok(verdict?)
    }

    fn for_a_judge(
        &self,
        protocol: Protocol,
        files: &Files,
        flags: &[&Path],
        report: Option<&Path>,
    ) -> Result<Outcome> {
        let (ruling, message) = match self.check(files, flags) {
            Ok(verdict) => match verdict.first() {
                None => (Ruling::Accepted, counted(verdict.cases, "case")),
                Some(first) if first.kind == MismatchKind::Wrong => {
                    (Ruling::Wrong, format!("{first}; {}", tally(&verdict)))
                }
                Some(first) => (Ruling::Malformed, first.to_string()),
            },
            Err(error) => (Ruling::Failed, error.to_string()),
        };
        if let Some(path) = report {
            write_report(path, ruling, &message, self.appes)?;
        }
        Ok(protocol.rule(ruling, &message))
    }

    fn for_a_person(&self, files: &Files) -> Result<Outcome> {
        let verdict = self.check(files, &[])?;
        let case = verdict.first().and_then(|first| first.case).filter(|_| !is_dash(files.input));
        let commands = case.map(|case| {
            [("extract", "--cases"), ("explain", "--case")]
                .map(|(command, flag)| self.command(command, files.input, flag, case))
        });
        if self.page.format == Format::Json {
            page::print(format_args!("{:#}", json(&verdict, commands)))?;
        } else {
            page::print(text(&verdict, &Entry::new(files.output).name(), commands))?;
        }
        Ok(if verdict.first().is_none() { Outcome::Success } else { Outcome::Negative })
    }

    fn command(&self, name: &str, input: &Path, flag: &str, case: u64) -> String {
        let is_like_a_flag = input.as_os_str().as_encoded_bytes().starts_with(b"-");
        let (input, case) =
            (Path::new(if is_like_a_flag { "." } else { "" }).join(input), case.to_string());
        let words =
            ["casemill".as_ref(), name.as_ref(), input.as_os_str(), flag.as_ref(), case.as_ref()];
        let problem = self.kind.problem.into_iter().flat_map(|problem| ["-p", problem.name()]);
        shell::line(words.into_iter().chain(problem.map(OsStr::new)))
    }
}

fn tally(verdict: &Verdict) -> String {
    let verb = if verdict.wrong == 1 { "is" } else { "are" };
    let more = if verdict.malformed.is_some() { " before the output is malformed" } else { "" };
    format!("{} of {} {verb} wrong{more}", verdict.wrong, counted(verdict.cases, "case"))
}

fn text(verdict: &Verdict, output: &str, commands: Option<[String; 2]>) -> String {
    let placed = |title, mismatch: &Mismatch| {
        format!("{title}: {output}:{}:{}: {mismatch}", mismatch.line, mismatch.column)
    };
    let mut lines = Vec::new();
    lines.extend(verdict.first_wrong.iter().map(|first| placed("wrong answer", first)));
    lines.extend(verdict.malformed.iter().map(|place| placed("malformed output", place)));
    lines.extend(verdict.first_wrong.is_some().then(|| tally(verdict)));
    if let Some([extract, explain]) = commands {
        lines.extend([
            "To see the case, and why its answer is right:".into(),
            format!("  {extract}"),
            format!("  {explain}"),
        ]);
    }
    if lines.is_empty() {
        lines.push(format!("ok: {}, all right", counted(verdict.cases, "case")));
    }
    lines.iter().map(|line| report::escaped(line)).collect::<Vec<_>>().join("\n")
}

fn json(verdict: &Verdict, commands: Option<[String; 2]>) -> serde_json::Value {
    let mismatch = |mismatch: &Mismatch| {
        let Mismatch { case, line, column, expected, found, .. } = mismatch;
        json!({ "case": case, "line": line, "column": column, "expected": expected, "found": found })
    };
    let [extract, explain] = commands.map_or([None, None], |commands| commands.map(Some));
    json!({
        "verdict": match verdict.first().map(|first| first.kind) {
            None => "ok",
            Some(MismatchKind::Wrong) => "wrong-answer",
            Some(_) => "malformed-output",
        },
        "cases": verdict.cases,
        "wrong": verdict.wrong,
        "first_wrong": verdict.first_wrong.as_ref().map(mismatch),
        "malformed": verdict.malformed.as_ref().map(mismatch),
        "extract": extract,
        "explain": explain,
    })
}
