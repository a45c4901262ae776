//! `casemill test`.

mod checking;
mod data;
mod points;
mod report;
mod text;

use std::{fs, path::PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use casemill_compile::Compiler;
use casemill_grade::{Grader, NotRun, Package, Submission, Tests};
use casemill_par::Mill;
use casemill_run::Program;

use self::{checking::CheckArgs, report::Report};
use crate::{
    Outcome,
    args::{ProgramArgs, SearchArgs, SubmissionArgs, TableFormat, TableFormatArgs, parse_bytes},
    files, interrupt, messages, named_files,
    progress::Bar,
    shell, stdout,
};

const EXAMPLES: &str = "\
Examples:
  casemill test tests/ solution.cpp
  casemill test tests.zip class/ --time-limit 2s --format csv > marks.csv
  casemill test tests/ --checker check.cpp -- python3 solution.py
  casemill test package/                    a Kattis package, with its own submissions

This is no sandbox: the programs can do all that you can.

Exit status: 0 if every program passed every test, 1 if not, 2 if one could not be tested.
For a package's own submissions, 0 means that each got the verdict that its folder names.";

/// Run programs on a set of tests, for any problem, and show verdicts, times and memory
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A folder, a zip, a Kattis package or one input
    #[arg(value_name = "TESTS")]
    tests: PathBuf,

    #[command(flatten)]
    submissions: SubmissionArgs,

    /// Keep the output and standard error of each failed run in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    format: TableFormatArgs,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    checking: CheckArgs,

    #[command(flatten)]
    program: ProgramArgs,

    /// Its output [default: 64MB plus four times the answer file]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    #[arg(help_heading = "Each run of the program")]
    output_limit: Option<u64>,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mill = self.search.mill()?;
        interrupt::watch();
        self.check_tests_argument()?;
        let package = Package::open(&self.tests)?;
        ensure!(
            package.is_some() || !self.submissions.is_empty(),
            "name a program to test, as in `casemill test TESTS solution.cpp`; \
             only a Kattis package brings its own"
        );
        if files::is_dash(&self.tests) {
            files::note_if_stdin_is_terminal();
        }
        let mut grader = Grader::new(mill.threads());
        grader.output_limit = self.output_limit.or(package.as_ref().map(Package::output_limit));
        grader.save.clone_from(&self.save);
        if let Some(folder) = &self.save {
            fs::create_dir_all(folder)
                .map_err(|error| anyhow!("cannot save in {}: {error}", folder.display()))?;
        }

        let tests = self.load_tests(package.as_ref(), &mill)?;
        self.checking.recognition_note(&tests).inspect(|note| messages::note(note));
        let mut report = self.grade(tests, package.as_ref(), &grader)?;
        let grades = report.programs.iter().map(|program| &program.grade);
        let doubt = Grader::doubt_about_checker(&report.tests.tests, grades)?;
        report.tests.warnings.extend(doubt);
        report.warnings().for_each(|warning| messages::warn(&warning));
        report.notes.iter().for_each(|note| messages::note(note));
        match self.format.format {
            // A table of programs of which none could even start would only hide the reason.
            TableFormat::Text if report.is_blank() => {}
            TableFormat::Text => stdout::print(report.text())?,
            TableFormat::Json => stdout::print(format_args!("{:#}", report.json()))?,
            TableFormat::Csv => stdout::print(report.csv()?)?,
        }
        for program in &report.programs {
            if let Some(NotRun::NotTested(reason)) = &program.grade.not_run {
                messages::error(&anyhow!("{} was not tested: {reason}", program.grade.name));
            }
        }
        report.save_error().inspect(|error| messages::error(&anyhow!("{error}")));
        Ok(report.outcome())
    }

    /// Refuses a `TESTS` that does not exist, or is a program.
    fn check_tests_argument(&self) -> Result<()> {
        if files::is_dash(&self.tests) {
            return Ok(());
        }
        let name = self.tests.display();
        let found =
            fs::metadata(&self.tests).map_err(|error| anyhow!("cannot read {name}: {error}"))?;
        if found.is_file() && Submission::is_program(&self.tests, &Compiler::for_user()?) {
            let tests = self.submissions.paths().last().unwrap_or("TESTS".as_ref());
            let swapped = shell::line([tests, &self.tests]);
            bail!("{name} is a program, but the tests come first, as in `casemill test {swapped}`");
        }
        Ok(())
    }

    /// The tests, each with the way in which it is checked.
    fn load_tests(&self, package: Option<&Package>, mill: &Mill) -> Result<Tests> {
        let _bar = Bar::start(mill.progress(), None);
        let compiler = Compiler::for_user()?;
        let answers = self.checking.answers();
        let mut tests = match package {
            None => Tests::load(&self.tests, answers, mill)?,
            Some(package) => package.tests(answers, self.checking.output_rules(&compiler), mill)?,
        };
        self.checking.require_valid(&tests)?;
        self.checking.apply(&mut tests, &compiler)?;
        Ok(tests)
    }

    fn grade(&self, tests: Tests, package: Option<&Package>, grader: &Grader) -> Result<Report> {
        let mut template = Program::new("", [""; 0]);
        let recorded_limit = tests.record.as_ref().and_then(|record| record.time_limit);
        template.time_limit = recorded_limit.unwrap_or(template.time_limit);
        if let Some(package) = package {
            template.time_limit = package.time_limit().unwrap_or(template.time_limit);
            template.memory_limit = package.memory_limit();
        }
        let template = self.program.apply(template)?;

        if let Some(package) = package.filter(|_| self.submissions.is_empty()) {
            let compiler = self.program.compiler()?;
            let time_limit = self.program.time_limit.or(package.time_limit()).or(recorded_limit);
            let _bar = Bar::of_runs(&grader.progress);
            let verified =
                package.verify(&tests.tests, &template, time_limit, &compiler, grader)?;
            return Ok(Report::of_package(tests, &template, verified));
        }
        let submissions = self.submissions.compile(&template, &self.program, grader.jobs)?;
        let _bar = Bar::of_runs(&grader.progress);
        let grades = grader.grade(&submissions, &tests.tests)?;
        let mut report = Report::of_programs(tests, &template, grades);
        let tests = &report.tests.tests;
        let mut crlf_note = None;
        for (program, submission) in report.programs.iter_mut().zip(&submissions) {
            let cause = grader.likely_cause(submission, tests, &program.grade)?;
            program.likely_cause = cause.as_ref().map(named_files::explanation);
            if crlf_note.is_none() {
                let test = grader.test_failed_for_crlf(submission, tests, &program.grade)?;
                crlf_note = test.map(|test| report::crlf_note(&submission.name, test));
            }
        }
        report.notes.extend(crlf_note);
        Ok(report)
    }
}
