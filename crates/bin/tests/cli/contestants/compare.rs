//! The tests that compare audit's report with what the programs do.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    input::{Failure, Input, Outcome, Problem, Program, Statement},
    knight::INFINITY,
    sets::{TestSet, knight_sets, puzzle_sets},
    slow::BUDGET,
};
use crate::support::Folder;

/// What audit and the program say of one mistake on one test set.
#[derive(Debug)]
struct Comparison {
    mistake: &'static str,
    /// The file, from 0, and the case, from 1, at which audit says that the program fails, and how.
    reported: Option<(usize, usize, String)>,
    /// The file, from 0, in which the program really fails first, and how.
    observed: Option<(usize, Failure)>,
}

impl Comparison {
    fn agrees(&self, files: &[Input]) -> bool {
        match (&self.reported, self.observed) {
            (None, None) => true,
            (Some((file, case, how)), Some((observed_file, failure))) => {
                (*file, *case) == (observed_file, failure.case)
                    && describes(how, failure.outcome, &files[*file], *case)
            }
            _ => false,
        }
    }
}

/// Whether audit's words `how` are true of a program's `outcome` on a case.
fn describes(how: &str, outcome: Outcome, input: &Input, case: usize) -> bool {
    match outcome {
        Outcome::LosesItsPlace => how == "loses its place",
        Outcome::Moves(INFINITY) => how == "prints its infinity",
        Outcome::Moves(_) | Outcome::Solvable(_) => {
            how == format!("prints {outcome}, not {}", input.answer(case))
        }
        Outcome::PrintsNothing => how == "prints nothing",
        Outcome::OverrunsArray => how == "runs past its arrays",
        Outcome::LooksOffTheBoard => how == "looks for an enemy off the board",
        Outcome::TooSlow(operations) => how.contains(&format!(" {:.1e} ", operations as f64)),
    }
}

fn all_programs(problem: Problem) -> Vec<(&'static str, Program)> {
    [problem.wrong_programs(), problem.slow_programs()].concat()
}

/// Runs the `programs` on the `files` that audit's `report` names, in the same order.
fn compare(
    report: &Value,
    files: &[Input],
    programs: &[(&'static str, Program)],
) -> Vec<Comparison> {
    let (names, entries) =
        (report["files"].as_array().unwrap(), report["mistakes"].as_array().unwrap());
    let compare = |&(mistake, program): &(&'static str, Program)| {
        let entry = entries.iter().find(|entry| entry["name"] == mistake).expect(mistake);
        let reported = (entry["status"] == "caught").then(|| {
            let file = names.iter().position(|name| *name == entry["file"]).unwrap();
            (file, entry["case"].as_u64().unwrap() as usize, entry["how"].as_str().unwrap().into())
        });
        let observed =
            files.iter().enumerate().find_map(|(file, input)| Some((file, program(input)?)));
        Comparison { mistake, reported, observed }
    };
    programs.iter().map(compare).collect()
}

/// Writes the set's files and returns audit's report on them.
fn audit(set: &TestSet) -> Value {
    let (folder, mut line) = (Folder::new(), String::from("casemill audit --format json"));
    for (number, input) in set.files.iter().enumerate() {
        folder.write(&format!("{number}.in"), &input.text);
        line += &format!(" {number}.in");
    }
    // Audit makes and tries a remedy for each mistake that survives. A limit on cases keeps those
    // small.
    let most_cases = set.files.iter().map(|input| input.cases.len()).max().unwrap();
    let flags = set.files[0].statement.flags();
    let report = folder.run(&format!("{line} {flags} --max-cases {most_cases}")).json();
    // The programs size their arrays by the bounds, so a case outside them would overrun any
    // program.
    assert_eq!(report["cases_out_of_bounds"], 0, "{}", set.name);
    report
}

fn disagreements(set: &str, files: &[Input], comparisons: &[Comparison]) -> Vec<String> {
    let disagreeing = comparisons.iter().filter(|comparison| !comparison.agrees(files));
    disagreeing.map(|comparison| format!("{set}: {comparison:?}")).collect()
}

/// Checks that audit and the programs agree on all `sets`, and that they agree on each mistake both
/// where it is caught and where it is not.
fn check_sets(problem: Problem, sets: &[TestSet]) {
    let programs = all_programs(problem);
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for set in sets {
        let report = audit(set);
        let programs = if set.is_for_slow_programs { problem.slow_programs() } else { &programs };
        let comparisons = compare(&report, &set.files, programs);
        found.extend(disagreements(&set.name, &set.files, &comparisons));
        seen.extend(comparisons.iter().map(|each| (each.mistake, each.observed.is_some())));
    }
    assert!(found.is_empty(), "audit and a program disagree:\n{}", found.join("\n"));
    for (mistake, _) in programs {
        assert!(seen.contains(&(mistake, true)), "no set catches {mistake}");
        assert!(seen.contains(&(mistake, false)), "no set lets {mistake} pass");
    }
}

/// Checks that audit and the programs agree on the default suite, and returns the mistakes whose
/// wrong programs pass all of it.
fn check_suite(problem: &str, statement: Statement) -> Vec<&'static str> {
    let folder = Folder::new();
    folder.run(&format!("casemill gen {problem} --suite s")).exits(0);
    let report = folder.run("casemill audit s --format json").json();
    let read = |name: &Value| {
        let name = name.as_str().unwrap();
        let input = Input::new(statement, folder.read(name));
        let answers = folder.read(&name.replace(".in", ".ans"));
        let answers = answers.lines().filter(|line| !line.starts_with("Case"));
        let printed = (1..=input.cases.len()).map(|case| input.answer(case).to_string());
        assert!(printed.eq(answers), "the right program fails {name}");
        input
    };
    let files: Vec<_> = report["files"].as_array().unwrap().iter().map(read).collect();
    let wrong = compare(&report, &files, statement.problem.wrong_programs());
    let slow = compare(&report, &files, statement.problem.slow_programs());
    let found = [&wrong, &slow].map(|each| disagreements("suite", &files, each)).concat();
    assert!(found.is_empty(), "audit and a program disagree:\n{}", found.join("\n"));
    wrong.iter().filter(|each| each.observed.is_none()).map(|each| each.mistake).collect()
}

#[test]
fn every_mistake_that_audit_knows_has_one_program() {
    for (problem, name) in [(Problem::Puzzle, "puzzle"), (Problem::Knight, "knight")] {
        let line = format!("casemill audit data/{name}-sample.in --max-side 12 --format json");
        let report = Folder::new().run(&line).json();
        let entries = report["mistakes"].as_array().unwrap();
        let mut mistakes: Vec<_> =
            entries.iter().map(|entry| entry["name"].as_str().unwrap()).collect();
        let mut programs: Vec<_> = all_programs(problem).iter().map(|&(name, _)| name).collect();
        mistakes.sort();
        programs.sort();
        assert_eq!(mistakes, programs, "the {name}'s mistakes and programs");
        assert_eq!(report["operation_budget"], BUDGET);
    }
}

#[test]
fn audit_agrees_with_the_puzzle_programs_on_small_sets() {
    check_sets(Problem::Puzzle, &puzzle_sets());
}

#[test]
fn audit_agrees_with_the_knight_programs_on_small_sets() {
    check_sets(Problem::Knight, &knight_sets());
}

#[test]
fn audit_agrees_with_the_puzzle_programs_on_the_suite() {
    // These two need a board that is even × even or a single line, which the default bounds rule
    // out.
    assert_eq!(check_suite("puzzle", Statement::PUZZLE), ["distance-from-top", "parity-on-a-line"]);
}

#[test]
fn audit_agrees_with_the_knight_programs_on_the_suite() {
    // The default bounds rule out an enemy that cannot be reached, and the suite has no answer
    // over 255.
    assert_eq!(check_suite("knight", Statement::KNIGHT), ["unreachable-added", "total-in-a-byte"]);
}
