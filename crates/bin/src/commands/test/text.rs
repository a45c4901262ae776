//! The report of `test` for a person: a table of all runs, the details of failures, and a line for each program.

use std::collections::HashMap;

use casemill_grade::{Failure, NotRun, SlowestRun, TestResult, TimeLimitAdvice};

use super::{
    points::Scoring,
    report::{Group, ProgramReport, Report},
};
use crate::{
    shell,
    text::{
        block, compile_error_block, counted, escaped, megabytes, start_of, stderr_block, table,
        time_of_run,
    },
};

/// So many programs stand side by side, which about fills a terminal's width. More get further tables.
const PROGRAMS_PER_TABLE: usize = 3;

/// The verdict, the time and the memory.
type Cells = [String; 3];

impl Report {
    pub(super) fn text(&self) -> String {
        let groups = self.groups();
        let have_run: Vec<_> =
            self.programs.iter().filter(|program| program.grade.runs().next().is_some()).collect();
        let mut parts: Vec<_> = have_run
            .chunks(PROGRAMS_PER_TABLE)
            .map(|some| self.table_of_runs(some, &groups))
            .collect();
        parts.extend(self.programs.iter().filter_map(|program| self.details(program)));
        parts.extend(self.scoring.as_ref().map(Scoring::table));
        parts.push(self.table_of_programs());
        parts.push(self.conclusion());
        parts.extend(self.advice.as_ref().map(advice));
        parts.join("\n\n")
    }

    /// A row for each test, and one for each group after its last test.
    fn table_of_runs(&self, programs: &[&ProgramReport], groups: &[Group]) -> String {
        let row = |first: &str, cells: &dyn Fn(&ProgramReport) -> Cells| {
            let cells = programs.iter().flat_map(|program| cells(program));
            [first.to_owned()].into_iter().chain(cells).collect::<Vec<_>>()
        };
        // Some judges give each test a folder, and a row for that would only repeat the test's.
        let has_real_groups = groups.iter().any(|group| group.tests.len() > 1);
        let group_ending_at: HashMap<_, _> = (groups.iter().filter(|_| has_real_groups))
            .map(|group| (group.tests[group.tests.len() - 1], group))
            .collect();

        let mut rows =
            vec![row("test", &|it| [it.grade.name.clone(), "time".into(), "memory".into()])];
        for (index, test) in self.tests.tests.iter().enumerate() {
            rows.push(row(&test.name, &|program| cells(program, &[index])));
            if let Some(Group { name, tests }) = group_ending_at.get(&index) {
                rows.push(row(&format!("group {name}"), &|program| cells(program, tests)));
            }
        }
        let numbers: Vec<_> = (1..rows[0].len()).filter(|column| column % 3 != 1).collect();
        table(&rows, &numbers)
    }

    fn table_of_programs(&self) -> String {
        let all_tests = Vec::from_iter(0..self.tests.tests.len());
        let last_title = if self.is_package { "as its folder says?" } else { "first failure" };
        let points_title = self.scoring.as_ref().map(|_| "points");
        let titles = ["program", "verdict", "passed", "time", "memory"].into_iter();
        let mut rows =
            vec![Vec::from_iter(titles.chain(points_title).chain([last_title]).map(String::from))];
        for program in &self.programs {
            let grade = &program.grade;
            let [_, time, memory] = cells(program, &all_tests);
            let last = match (&program.surprise, grade.first_failure()) {
                (Some(surprise), _) => format!("no: {surprise}"),
                _ if self.is_package => "yes".into(),
                (None, Some((test, _))) => self.tests.tests[test].name.clone(),
                (None, None) => String::new(),
            };
            let passed = format!("{}/{}", program.passed(), all_tests.len());
            let points = self.scoring.as_ref().map(|scoring| scoring.sum(grade));
            let cells = [grade.name.clone(), grade.verdict_name().into(), passed, time, memory];
            rows.push(cells.into_iter().chain(points).chain([last]).collect());
        }
        table(&rows, &[2, 3, 4])
    }

    /// What a table has no room for. A failure is shown in full only if the reader is likely to look into it:
    /// that of the only program, or one that a package does not expect.
    fn details(&self, program: &ProgramReport) -> Option<String> {
        let name = escaped(&program.grade.name);
        if let Some(NotRun::CompileError(message)) = &program.grade.not_run {
            return Some(compile_error_block(&program.grade.name, message).trim().into());
        }
        let cause =
            program.likely_cause.as_ref().map(|cause| format!("{name}: {}", escaped(cause)));
        let is_wanted =
            if self.is_package { program.surprise.is_some() } else { self.programs.len() == 1 };
        let failure =
            (program.grade.first_failure().filter(|_| is_wanted)).map(|(test, failure)| {
                format!("{name} on {}: {}", escaped(&self.tests.tests[test].name), in_full(failure))
            });
        failure.into_iter().chain(cause).reduce(|failure, cause| format!("{failure}\n\n{cause}"))
    }

    fn conclusion(&self) -> String {
        let tests = counted(self.tests.tests.len(), "test");
        let count = |holds: fn(&&ProgramReport) -> bool| self.programs.iter().filter(holds).count();
        let result = match &self.programs[..] {
            all if self.is_package => {
                let expected = count(|program| program.surprise.is_none());
                format!("{expected} of {} as expected on {tests}", counted(all.len(), "submission"))
            }
            [only] => {
                let points = self.scoring.as_ref().map(|scoring| {
                    let possible = counted(scoring.possible(), "point");
                    format!(" and {} of {possible} earned", scoring.earned(&only.grade))
                });
                format!("{} of {tests} passed{}", only.passed(), points.unwrap_or_default())
            }
            all => {
                let passed = count(|program| program.grade.has_passed());
                format!("{passed} of {} passed all of {tests}", counted(all.len(), "program"))
            }
        };
        let time = self.time_limit.as_secs_f64();
        format!("{result}, with limits of {time} s and {}", memory_limit(self.memory_limit))
    }
}

/// The verdict of `program` on the tests with these indices, with its longest time and its most memory.
fn cells(program: &ProgramReport, tests: &[usize]) -> Cells {
    let results = tests.iter().filter_map(|&test| program.grade.results[test].as_ref());
    let slowest = results.clone().max_by_key(|result| (result.was_stopped, result.time));
    let time = |result: &TestResult| time_of_run(result.time, result.was_stopped, result.was_idle);
    [
        program.grade.verdict_name_on(tests.iter().copied()).into(),
        slowest.map(time).unwrap_or_default(),
        results.map(|result| result.memory).max().map(megabytes).unwrap_or_default(),
    ]
}

/// A memory limit in the unit that it was most likely given in. A package gives it in MiB.
fn memory_limit(bytes: u64) -> String {
    const MIB: u64 = 1 << 20;
    if bytes.is_multiple_of(MIB) {
        format!("{} MiB", bytes / MIB)
    } else {
        format!("{:.0} MB", bytes as f64 / 1e6)
    }
}

fn in_full(failure: &Failure) -> String {
    let message = start_of(failure.message.as_bytes());
    let mut text = match message.lines().collect::<Vec<_>>()[..] {
        [] => format!("{}\n", failure.verdict),
        [line] => format!("{}: {}\n", failure.verdict, escaped(line)),
        _ => block(&failure.verdict.to_string(), message.lines()).trim_start().into(),
    };
    text += &stderr_block(&failure.stderr);
    if let Some(path) = &failure.saved_output {
        text += &format!("\nits output is saved as {}", shell::line([path]));
    }
    text.trim_end().into()
}

fn advice(advice: &TimeLimitAdvice) -> String {
    let suggestion = match advice.suggested.map(|time| time.as_secs_f64()) {
        Some(time) if advice.keeps_margins => format!("{time} s"),
        Some(time) => format!("{time} s, though these two are too close for the package's margins"),
        None if advice.slowest_accepted.was_stopped => {
            "none, since a right program was stopped".into()
        }
        None => "none, since a program that must be too slow is no slower than a right one".into(),
    };
    let row = |title: &str, run: &SlowestRun| {
        let place = format!("{} on {}", run.program, run.test);
        [format!("  {title}"), time_of_run(run.time, run.was_stopped, run.was_idle), place]
    };
    let mut rows = vec![row("slowest accepted", &advice.slowest_accepted)];
    rows.extend(advice.fastest_too_slow.as_ref().map(|run| row("fastest too slow", run)));
    format!("suggested time limit: {suggestion}\n{}", table(&rows, &[1]))
}
