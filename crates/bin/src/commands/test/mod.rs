//! `casemill test`.

mod checking;
mod data;
mod report;
mod text;

use std::{fs, path::PathBuf};

use anyhow::{Result, anyhow, ensure};
use casemill_compile::Compiler;
use casemill_grade::{Grader, NotRun, Package, Tests};
use casemill_par::Mill;
use casemill_run::Program;

use self::{checking::CheckArgs, report::Report};
use crate::{
    Outcome,
    args::{ProgramArgs, SearchArgs, SubmissionArgs, TableFormat, TableFormatArgs, parse_bytes},
    files, interrupt, messages, named_files,
    progress::Bar,
    stdout,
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

    /// Its output [default: 64MB, and four times the answer file]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    #[arg(help_heading = "Each run of the program")]
    output_limit: Option<u64>,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mill = self.search.mill()?;
        interrupt::watch();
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
        let report = self.grade(tests, package.as_ref(), &grader)?;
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
        Ok(report.outcome())
    }

    /// The tests, each with the way in which it is checked.
    fn load_tests(&self, package: Option<&Package>, mill: &Mill) -> Result<Tests> {
        let _bar = Bar::start(mill.progress(), None);
        let compiler = Compiler::for_user()?;
        let answers = self.checking.answers();
        let checker = self.checking.checker(&compiler)?;
        let mut tests = match package {
            None => Tests::load(&self.tests, answers, mill)?,
            Some(package) => {
                let mut tests = package.tests(answers, mill)?;
                let checkers = match checker.clone() {
                    Some(checker) => vec![checker],
                    None => package.checkers(&compiler)?,
                };
                package.configure(&mut tests.tests, &checkers)?;
                tests
            }
        };
        self.checking.apply(&mut tests.tests, checker.filter(|_| package.is_none()))?;
        Ok(tests)
    }

    fn grade(&self, tests: Tests, package: Option<&Package>, grader: &Grader) -> Result<Report> {
        let mut template = Program::new("", [""; 0]);
        if let Some(package) = package {
            template.time_limit = package.time_limit().unwrap_or(template.time_limit);
            template.memory_limit = package.memory_limit();
        }
        let template = self.program.apply(template)?;

        if let Some(package) = package.filter(|_| self.submissions.is_empty()) {
            let compiler = self.program.compiler()?;
            let time_limit = self.program.time_limit.or(package.time_limit());
            let _bar = Bar::of_runs(&grader.progress);
            let verified =
                package.verify(&tests.tests, &template, time_limit, &compiler, grader)?;
            return Ok(Report::of_package(tests, &template, verified));
        }
        let submissions = self.submissions.compile(&template, &self.program, grader.jobs)?;
        let _bar = Bar::of_runs(&grader.progress);
        let grades = grader.grade(&submissions, &tests.tests)?;
        let mut report = Report::of_programs(tests, &template, grades);
        for (program, submission) in report.programs.iter_mut().zip(&submissions) {
            let files = grader.find_named_files(submission, &report.tests.tests, &program.grade)?;
            program.likely_cause = files.as_ref().map(named_files::advice);
        }
        Ok(report)
    }
}
