//! The report of `test` as JSON and as CSV.

use anyhow::Result;
use casemill_grade::{NotRun, SlowestRun, Test, TestResult, TimeLimitAdvice, Verdict};
use serde_json::{Value, json};

use super::{
    points::Scoring,
    report::{Group, ProgramReport, Report},
};
use crate::spreadsheet::{csv, text_cell};

impl Report {
    pub(super) fn json(&self) -> Value {
        let groups = self.groups();
        let programs = self.programs.iter().map(|program| self.json_of_program(program, &groups));
        json!({
            "programs": Vec::from_iter(programs),
            "time_limit": self.time_limit.as_secs_f64(),
            "max_points": self.scoring.as_ref().map(Scoring::possible),
            "memory_limit": self.memory_limit,
            "suggested_time_limit": self.advice.as_ref().map(json_of_advice),
            "warnings": Vec::from_iter(self.warnings()),
        })
    }

    fn json_of_program(&self, program: &ProgramReport, groups: &[Group]) -> Value {
        let grade = &program.grade;
        let group = |Group { name, tests }: &Group| json!({ "name": name, "verdict": grade.verdict_name_on(tests.iter().copied()) });
        let tests = grade.runs().map(|(test, result)| json_of_run(&self.tests.tests[test], result));
        json!({
            "name": grade.name,
            "verdict": grade.verdict_name(),
            "message": grade.not_run.as_ref().map(NotRun::message),
            "likely_cause": program.likely_cause,
            "passed": program.passed(),
            "expected": program.folder,
            "as_expected": self.is_package.then_some(program.surprise.is_none()),
            "surprise": program.surprise,
            "groups": Vec::from_iter(groups.iter().map(group)),
            "points": self.scoring.as_ref().map(|scoring| scoring.earned(grade)),
            "subtasks": Vec::from_iter(self.scoring.iter().flat_map(|scoring| scoring.json(grade))),
            "tests": Vec::from_iter(tests),
        })
    }

    /// A row for each program and test, so that a pivot table can sum them up in any way.
    pub(super) fn csv(&self) -> Result<String> {
        let rows = self.programs.iter().flat_map(|ProgramReport { grade, surprise, .. }| {
            let points = self.scoring.as_ref().map(|scoring| scoring.earned(grade));
            self.tests.tests.iter().enumerate().map(move |(index, test)| {
                let result = grade.results[index].as_ref();
                let cells = [
                    text_cell(&grade.name),
                    text_cell(test.group.as_deref().unwrap_or_default()),
                    text_cell(&test.name),
                    grade.verdict_name_on([index]).into(),
                    result.map(|it| format!("{:.6}", it.time.as_secs_f64())).unwrap_or_default(),
                    result.map(|it| it.memory.to_string()).unwrap_or_default(),
                ];
                let as_expected = self.is_package.then(|| surprise.is_none().to_string());
                cells.into_iter().chain(as_expected).chain(points.map(|it| it.to_string()))
            })
        });
        let mut header = vec!["program", "group", "test", "verdict", "seconds", "memory_bytes"];
        header.extend(self.is_package.then_some("as_expected"));
        header.extend(self.scoring.as_ref().map(|_| "program_points"));
        csv(&header, rows)
    }
}

fn json_of_run(test: &Test, result: &TestResult) -> Value {
    let failure = result.failure.as_ref().map(|failure| {
        json!({
            "message": failure.message,
            "signal": failure.verdict.signal(),
            "status": if let Verdict::Status(status) = failure.verdict { Some(status) } else { None },
            "stderr": String::from_utf8_lossy(&failure.stderr),
            "saved_output": failure.saved_output.as_ref().map(|path| path.display().to_string()),
        })
    });
    json!({
        "name": test.name,
        "group": test.group,
        "verdict": result.verdict_name(),
        "seconds": result.time.as_secs_f64(),
        "memory_bytes": result.memory,
        "stopped": result.was_stopped,
        "repeated": result.was_repeated,
        "failure": failure,
    })
}

fn json_of_advice(advice: &TimeLimitAdvice) -> Value {
    let run = |run: &SlowestRun| {
        json!({
            "program": run.program,
            "test": run.test,
            "seconds": run.time.as_secs_f64(),
            "stopped": run.was_stopped,
        })
    };
    json!({
        "seconds": advice.suggested.map(|time| time.as_secs_f64()),
        "keeps_margins": advice.keeps_margins,
        "slowest_accepted": run(&advice.slowest_accepted),
        "fastest_too_slow": advice.fastest_too_slow.as_ref().map(run),
    })
}
