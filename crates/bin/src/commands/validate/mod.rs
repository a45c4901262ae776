//! `casemill validate`: check a judge's data to the byte, and repair it.
//!
//! The library gives one [`Report`] for each file. As text, the findings are printed as they come, and a
//! table and a summary follow. As JSON, all is printed at the end. A judge gets only the worst finding.

mod remedies;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use casemill_io::has_extension;
use casemill_judge::{
    Entry, Finding, Report, Severity, Test, TestSet, Validator, skipped_files_note,
};

use self::remedies::Remedies;
use crate::{
    Outcome,
    args::{FormatArgs, ReportFormat, SolverArgs, TestSetArgs},
    files::{is_dash, open_input},
    interrupt, messages,
    progress::Bar,
    protocol::{JudgeVerdict, Protocol, ValidatorWords},
    stdout,
};

const EXAMPLES: &str = "\
Examples:
  casemill validate tests/                     every input, and its answers
  casemill validate tests.zip --max-enemies 10 --format json
  casemill validate --fix tests/               mend spacing, line ends and encoding
  casemill validate --fix --fix-answers old.zip -o new.zip
  casemill validate -p sum.ctd tests/          any problem, by its checktestdata description
  casemill validate -p knight --protocol kattis < 1.in

Exit status: 0 if all is valid, 1 if not, 2 if the job could not be done. A protocol has its own.";

/// The extensions of archives that `-o` does not write. A folder with such a name would only mislead.
const OTHER_ARCHIVES: [&str; 8] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"];

/// Check a judge's data to the byte: layout, bounds, answers and pairing; and repair it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Mend the layout of inputs and the form of answer files; no number or text is changed or dropped
    #[arg(long)]
    fix: bool,

    /// Write the right answers where they are wrong or missing, and mend the form of the others
    #[arg(long)]
    fix_answers: bool,

    /// Leave the set alone, and write all of it, repaired, to this new folder or .zip; alone, it means --fix
    #[arg(short, long, value_name = "NEW")]
    output: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArgs,

    /// Validate one input for a judge, and answer with its exit statuses
    #[arg(
        long,
        conflicts_with_all = ["fix", "fix_answers", "output", "format"],
        value_parser = Protocol::parser_without_cms(),
    )]
    protocol: Option<Protocol>,

    #[command(flatten)]
    solver: SolverArgs,

    #[command(flatten)]
    tests: TestSetArgs,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mill = self.solver.mill()?;
        let validator = Validator::new(&mill, self.tests.rules(|bounds| bounds)?);
        if let Some(protocol) = self.protocol {
            return self.for_a_judge(protocol, validator);
        }
        let fixes = self.fix || (self.output.is_some() && !self.fix_answers);
        if fixes || self.fix_answers {
            let reads_stdin = self.tests.paths.iter().any(|path| is_dash(path));
            ensure!(
                !reads_stdin,
                "standard input cannot be repaired; name a file, a folder or a zip"
            );
            interrupt::watch();
        }

        let mut set = self.tests.find()?;
        let descriptions = self.tests.descriptions(&mut set)?;
        let is_described = |test: &Test| !descriptions.of(&test.input).is_empty();
        ensure!(
            !self.fix_answers || set.tests.is_empty() || !set.tests.iter().all(is_described),
            "--fix-answers is for the built-in problems, since a description does not tell the answers; \
             --fix mends the form of answer files"
        );
        let copying = self.copying(&set)?;
        if let Some(files) = skipped_files_note(descriptions.other_validators().iter().cloned()) {
            messages::note(&format!("only the .ctd input validators are run; {files}"));
        }
        let validator =
            validator.fixing(fixes).fixing_answers(self.fix_answers).described_by(&descriptions);
        let remedies =
            Remedies::new(&set, &descriptions, self.tests.as_flags(), self.output.as_deref());
        // The reports on the tests come first, in their order.
        let remedy =
            |index, finding: &Finding| remedies.command(finding.remedy?, set.tests.get(index)?);

        let mut reports = Vec::new();
        // The callback cannot return an error, so the first failure to print is kept for later.
        let mut printed = Ok(());
        let bar = Bar::start(mill.progress(), None);
        let collect = |report: Report| {
            if self.format.format == ReportFormat::Text
                && printed.is_ok()
                && !report.findings.is_empty()
            {
                let print =
                    |finding| report::print_finding(finding, remedy(reports.len(), finding));
                printed = bar.suspend(|| report.findings.iter().try_for_each(print));
            }
            reports.push(report);
        };
        let copy = match copying {
            Some((source, new)) => {
                validator.set_into_copy(&set, source, new, collect)?.then_some(new)
            }
            None => {
                validator.set(&set, collect);
                None
            }
        };
        drop(bar);
        printed?;

        if self.format.format == ReportFormat::Json {
            // The commands are for the copy, so they would not work without it.
            let remedy =
                |index, it: &Finding| remedy(index, it).filter(|_| copy == self.output.as_deref());
            stdout::print(format_args!("{:#}", report::json(&set, &reports, remedy, copy)))?;
        } else {
            if let Some(note) = skipped_files_note(set.skipped_names()) {
                messages::note(&note);
            }
            report::print_overview(&set, &reports)?;
            copy.inspect(|new| {
                messages::note(&format!("wrote the repaired set to {}", new.display()))
            });
        }
        if let (Some(new), None) = (&self.output, copy) {
            bail!("{} was not written, because the work on some file has failed", new.display());
        }
        Ok(match reports.iter().filter_map(Report::severity).max() {
            Some(Severity::Failure) => Outcome::Failure,
            Some(Severity::Error) => Outcome::Negative,
            _ => Outcome::Success,
        })
    }

    /// Under `-o`, the folder or zip that holds `set`, and the path for its copy.
    fn copying(&self, set: &TestSet) -> Result<Option<(&Path, &Path)>> {
        let Some(new) = &self.output else { return Ok(None) };
        ensure!(!is_dash(new), "-o takes the name of a new folder or zip, and not standard output");
        ensure!(
            !has_extension(new, &OTHER_ARCHIVES),
            "-o writes a folder or a .zip, and no archive such as {}",
            new.display()
        );
        if let Some((_, error)) = set.failures.first() {
            bail!("{error}");
        }
        match self.tests.paths.as_slice() {
            [source] if !source.exists() => {
                bail!("cannot read {}: there is no such folder or zip", source.display())
            }
            [source] if set.tests.iter().all(|test| set.root_of(&test.input).is_some()) => {
                Ok(Some((source, new)))
            }
            _ => bail!("-o makes a copy of one folder or zip; name just that"),
        }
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
