//! `bench` for the puzzle and the knight.

use std::{env, iter, ops::RangeInclusive};

use anyhow::Result;
use casemill_gen::{Recipe, Shape};
use casemill_grade::{Bench, BenchInput, Curve, Submission};
use casemill_io::{Bounds, Problem};
use casemill_run::Program;
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::{
    Args,
    report::{Report, ShownInput},
    sorted,
};
use crate::{Outcome, args::refuse_for_built_in, messages};

/// The name of casemill's own solver among the programs.
const OWN_NAME: &str = "casemill";

/// A small knight's board takes less time than a program needs to start, so each default input has many.
const DEFAULT_KNIGHT_BYTES: u64 = 1_000_000;

/// No smaller square board has enough tiles for the shape `overflow`.
const LEAST_OVERFLOW_SIDE: u32 = 257;

impl ShownInput for BenchInput {
    const TITLES: &[&str] = &["board", "cases"];
    const CSV_COLUMNS: &[&str] = &["rows", "cols", "cases"];

    fn columns(&self) -> Vec<String> {
        vec![self.size.to_string(), HumanCount(self.cases).to_string()]
    }

    fn fields(&self) -> Value {
        json!({ "rows": self.size.rows(), "cols": self.size.cols(), "cases": self.cases, "cells": self.cells() })
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn growth(curve: &Curve) -> Option<f64> {
        curve.growth()
    }
}

impl Args {
    pub(super) fn run_built_in(&self, problem: Problem) -> Result<Outcome> {
        let setting = self.set.first().map(|_| "--set");
        refuse_for_built_in(setting.or(self.reference.given_flag()), problem)?;
        let bench = self.bench(problem);
        // With several sides, the picture is of the longest inputs only.
        let axis: (_, fn(&BenchInput) -> u64) = if bench.sides.len() > 1 {
            ("cells of a board".into(), |input| input.size.cells())
        } else {
            ("cells of the input".into(), BenchInput::cells)
        };
        self.measure_and_report(|mut submissions, template, grader, mill| {
            submissions.push(Self::own_solver(problem, template)?);
            let mut programs = bench.run(&submissions, grader, mill)?;
            Ok(Report {
                problem: problem.name().into(),
                seed: bench.seed,
                runs: bench.runs,
                own: programs.pop(),
                programs,
                unit: "cells".into(),
                axis,
                remark: None,
            })
        })
    }

    fn bench(&self, problem: Problem) -> Bench {
        let mut recipe = Recipe::new(problem);
        self.shape.apply(&mut recipe);
        let sides = self.sides(problem, recipe.shape);
        recipe.enemies.clone_from(&self.enemies);
        recipe.bounds = self.bounds(problem, &sides);

        let mut bench = Bench::new(recipe, sides);
        bench.seed = self.seed.get();
        bench.runs = self.runs.get();
        bench.bytes = sorted(self.bytes.clone());
        if problem == Problem::Knight && self.sides.is_empty() && self.bytes.is_empty() {
            bench.bytes = vec![DEFAULT_KNIGHT_BYTES];
        }
        bench
    }

    fn sides(&self, problem: Problem, shape: Shape) -> Vec<u32> {
        if !self.sides.is_empty() {
            return sorted(self.sides.iter().flat_map(doubling).collect());
        }
        // Where the lengths of the inputs grow, the boards stay the same.
        match (problem, shape, self.bytes.len() > 1) {
            (Problem::Puzzle, Shape::Overflow, true) => vec![LEAST_OVERFLOW_SIDE],
            (Problem::Puzzle, Shape::Overflow, false) => vec![LEAST_OVERFLOW_SIDE, 499, 999],
            (_, _, true) => vec![25],
            (Problem::Knight, _, false) => vec![13, 25, 49, 99],
            (_, _, false) => vec![31, 63, 125, 249, 499, 999],
        }
    }

    /// The statement's bounds, widened to hold what was asked for by name.
    fn bounds(&self, problem: Problem, sides: &[u32]) -> Bounds {
        let statement = Bounds::of(problem);
        let largest = sides.last().copied().unwrap_or_default();
        if largest > statement.max_side {
            let most = statement.max_side;
            messages::note(&format!(
                "the statement allows no side over {most}, so a right program may fail"
            ));
        }
        let mut bounds = statement.usual();
        bounds.max_side = u32::MAX;
        bounds.allow_even |= self.allow_even;
        if let Some(enemies) = &self.enemies {
            bounds.max_enemies = (*enemies.end() as usize).min(casemill_knight::MAX_ENEMIES);
        }
        bounds
    }

    /// `casemill solve` on one thread, as the other programs are likely to have.
    fn own_solver(problem: Problem, template: &Program) -> Result<Submission> {
        let arguments = ["solve", "--problem", problem.name(), "--jobs", "1"];
        let mut program = Program::new(env::current_exe()?, arguments);
        program.time_limit = template.time_limit;
        program.memory_limit = program.memory_limit.max(template.memory_limit);
        Ok(Submission::new(OWN_NAME.into(), program.name().into(), Ok(program)))
    }
}

/// The start of `range`, its doubles, and its end. A double that is close to the end is left out.
fn doubling(range: &RangeInclusive<u32>) -> Vec<u32> {
    let (start, end) = (*range.start(), *range.end());
    let doubles = iter::successors(Some(start.max(1)), |side| side.checked_mul(2));
    let inner = doubles.take_while(|&side| side < end - end / 4);
    [start].into_iter().chain(inner).chain([end]).collect()
}
