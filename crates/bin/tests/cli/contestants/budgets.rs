//! Holds what `gen --suite` says of a suite under a budget to what the mistaken programs do on it.

use std::collections::BTreeSet;

use super::input::{Input, Statement};
use crate::support::Folder;

/// The mistakes whose programs pass all inputs that have these `names`.
fn passing(folder: &Folder, names: &[String], statement: Statement) -> BTreeSet<&'static str> {
    let inputs: Vec<_> =
        names.iter().map(|name| Input::new(statement, folder.read(name))).collect();
    let problem = statement.problem;
    let programs = problem.wrong_programs().iter().chain(problem.slow_programs());
    let passing = programs.filter(|(_, run)| inputs.iter().all(|input| run(input).is_none()));
    passing.map(|&(name, _)| name).collect()
}

/// The mistakes that a warning in `messages` says were let go.
fn let_go(messages: &str) -> BTreeSet<&str> {
    let start = "warning: the budget had to let go";
    let lists = messages.lines().filter(|line| line.starts_with(start));
    lists.flat_map(|line| line.rsplit(": ").next().unwrap().split(", ")).collect()
}

/// Checks that under each of `budgets`, just the programs pass that are said to be let go, besides those
/// `beyond` any suite. Each budget comes with the number that it may let go.
fn check(problem: &str, statement: Statement, beyond: &[&str], budgets: &[(&str, usize)]) {
    for &(budget, most_let_go) in budgets {
        let folder = Folder::new();
        let run = folder.run(&format!("casemill gen {problem} --suite s {budget}"));
        let said = let_go(&run.exits(0).stderr);
        let names: Vec<_> = folder.run("ls s/*.in").stdout.lines().map(String::from).collect();
        let mut passing = passing(&folder, &names, statement);
        passing.retain(|name| !beyond.contains(name));
        assert_eq!(passing, said, "{budget}");
        assert!(said.len() <= most_let_go, "{budget} lets go of {said:?}");
    }
}

#[test]
fn just_the_knight_programs_that_are_let_go_pass() {
    let beyond = ["unreachable-added", "total-in-a-byte", "every-order", "every-subset"];
    let budgets = [
        ("--tests 1", 0),
        ("--tests 4 --max-cases 3 --seed 5", 0),
        ("--tests 1 --max-cases 2", 4),
        // The largest board takes 22 KB.
        ("--max-bytes 3KB", 3),
        ("--max-bytes 200", 10),
    ];
    check("knight", Statement::KNIGHT, &beyond, &budgets);
}

#[test]
fn just_the_puzzle_programs_that_are_let_go_pass() {
    let beyond = ["distance-from-top", "parity-on-a-line"];
    // The largest board takes 6.9 MB, and only `one-cell-short` needs it.
    let budgets = [("--tests 2 --max-bytes 2MB", 1), ("--max-bytes 30KB", 6)];
    check("puzzle", Statement::PUZZLE, &beyond, &budgets);
}

#[test]
fn each_subtask_alone_fails_the_programs_that_a_whole_suite_within_its_bounds_does() {
    let folder = Folder::new();
    let subtasks = "--subtask 20:max-enemies=3,max-side=8 --subtask 80:max-enemies=6,max-side=30";
    let run = folder.run(&format!("casemill gen knight --suite s --tests 2 {subtasks}"));
    assert!(!run.exits(0).stderr.contains("let go"), "{}", run.stderr);
    let names: Vec<_> = folder.run("ls s/*.in").stdout.lines().map(String::from).collect();
    assert_eq!(names.len(), 2);
    for (name, (max_enemies, max_side)) in names.chunks(1).zip([(3, 8), (6, 30)]) {
        let statement = Statement { max_side, max_enemies, ..Statement::KNIGHT };
        let flags = format!("--max-enemies {max_enemies} --max-side {max_side}");
        let whole = folder.run(&format!("casemill gen knight --suite w {flags} && ls w/*.in"));
        let whole: Vec<_> = whole.exits(0).stdout.lines().map(String::from).collect();
        let [own, whole] = [name, &whole].map(|names| passing(&folder, names, statement));
        assert!(own.is_subset(&whole), "{name:?} lets {own:?} pass, and a whole suite {whole:?}");
    }
}
