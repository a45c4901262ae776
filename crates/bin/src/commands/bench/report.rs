//! The results of `bench` as text, JSON and CSV.

use anyhow::Result;
use casemill_grade::{Bench, BenchInput, Curve, Failure, NotRun, Point};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value, json};

use crate::{
    named_files,
    spreadsheet::{csv, text_cell},
    text::{compile_error_block, escaped, megabytes, stderr_block, table, time_of_run},
};

const CSV_HEADER: [&str; 10] = [
    "program",
    "verdict",
    "rows",
    "cols",
    "cases",
    "bytes",
    "seconds",
    "memory_bytes",
    "mb_per_second",
    "growth",
];

pub(super) struct Report {
    pub(super) bench: Bench,
    /// The curves of the user's programs.
    pub(super) programs: Vec<Curve>,
    /// The curve of casemill's own solver.
    pub(super) own: Curve,
}

impl Report {
    /// All curves, in the order in which they are shown.
    pub(super) fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.programs.iter().chain([&self.own])
    }

    pub(super) fn text(&self) -> String {
        let header =
            ["program", "board", "cases", "input", "time", "memory", "MB/s", "× casemill", ""];
        let mut rows = vec![header.map(String::from)];
        let mut conclusions = Vec::new();
        let mut all_details = String::new();
        for curve in self.curves() {
            rows.extend(curve.points.iter().map(|point| self.row(curve, point)));
            conclusions.push([curve.name.clone(), conclusion(curve)]);
            all_details += &details(curve);
        }
        let runs = table(&rows, &[1, 2, 3, 4, 5, 6, 7]);
        format!("{runs}\n{all_details}\n{}", table(&conclusions, &[]))
    }

    fn row(&self, curve: &Curve, point: &Point) -> [String; 9] {
        let Point { input, result, .. } = point;
        let one_decimal =
            |value: Option<f64>| value.map(|it| format!("{it:.1}")).unwrap_or_default();
        [
            curve.name.clone(),
            input.size.to_string(),
            HumanCount(input.cases).to_string(),
            DecimalBytes(input.bytes).to_string(),
            time_of_run(result.time, result.was_stopped, result.was_idle),
            megabytes(result.memory),
            one_decimal(speed(point)),
            one_decimal(self.ratio(point)),
            result.verdict().map(|verdict| verdict.name().into()).unwrap_or_default(),
        ]
    }

    pub(super) fn json(&self) -> Value {
        let point = |point: &Point| {
            let Point { input, result, .. } = point;
            json!({
                "rows": input.size.rows(),
                "cols": input.size.cols(),
                "cases": input.cases,
                "cells": input.cells(),
                "bytes": input.bytes,
                "verdict": result.verdict_name(),
                "message": result.failure.as_ref().map(|failure| &failure.message),
                "stderr": result.failure.as_ref().map(|it| String::from_utf8_lossy(&it.stderr)),
                "seconds": result.time.as_secs_f64(),
                "memory_bytes": result.memory,
                "mb_per_second": speed(point),
                "times_casemill": self.ratio(point),
            })
        };
        let program = |curve: &Curve| {
            json!({
                "name": curve.name,
                "verdict": curve.verdict_name(),
                "message": curve.not_run.as_ref().map(NotRun::message),
                "likely_cause": curve.likely_cause.as_ref().map(named_files::explanation),
                "growth": curve.growth(),
                "start_seconds": curve.start_time.as_secs_f64(),
                "tests": Vec::from_iter(curve.points.iter().map(point)),
            })
        };
        json!({
            "problem": self.bench.recipe.problem.name(),
            "seed": self.bench.seed,
            "runs": self.bench.runs,
            "programs": Vec::from_iter(self.curves().map(program)),
        })
    }

    pub(super) fn csv(&self) -> Result<String> {
        let number = |value: Option<f64>| value.map(|it| format!("{it:.3}")).unwrap_or_default();
        let mut rows = Vec::new();
        for curve in self.curves() {
            rows.extend(curve.points.iter().map(|point @ Point { input, result, .. }| {
                [
                    text_cell(&curve.name),
                    result.verdict_name().into(),
                    input.size.rows().to_string(),
                    input.size.cols().to_string(),
                    input.cases.to_string(),
                    input.bytes.to_string(),
                    format!("{:.6}", result.time.as_secs_f64()),
                    result.memory.to_string(),
                    number(speed(point)),
                    number(curve.growth()),
                ]
            }));
            if let Some(not_run) = &curve.not_run {
                let mut row: [String; CSV_HEADER.len()] = Default::default();
                (row[0], row[1]) = (text_cell(&curve.name), not_run.verdict_name().into());
                rows.push(row);
            }
        }
        csv(&CSV_HEADER, rows)
    }

    /// How many times as long as casemill's own solver the run of `point` took, if both passed.
    fn ratio(&self, point: &Point) -> Option<f64> {
        let own = self.own.points.iter().find(|own| own.input == point.input)?;
        Some(speed(own)? / speed(point)?)
    }
}

/// Megabytes of input for each second of processor time, if the run passed and could be timed.
fn speed(Point { input, result, .. }: &Point) -> Option<f64> {
    (result.failure.is_none() && !result.time.is_zero())
        .then(|| input.bytes as f64 / 1e6 / result.time.as_secs_f64())
}

/// The failure that gives a program its verdict.
fn main_failure(curve: &Curve) -> Option<(&BenchInput, &Failure)> {
    let mut points = curve.points.iter();
    (curve.first_fault())
        .or_else(|| points.find_map(|point| Some((&point.input, point.result.failure.as_ref()?))))
}

/// What the tables have no room for: a compiler's message, standard error, and the likely cause of a failure.
fn details(curve: &Curve) -> String {
    if let Some(NotRun::CompileError(message)) = &curve.not_run {
        return compile_error_block(&curve.name, message);
    }
    let name = escaped(&curve.name);
    let mut text = String::new();
    if let Some((input, failure)) = main_failure(curve).filter(|(_, it)| !it.stderr.is_empty()) {
        text +=
            &format!("\n{name} at {}, {}", input.size, stderr_block(&failure.stderr).trim_start());
    }
    if let Some(cause) = &curve.likely_cause {
        text += &format!("\n{name}: {}\n", escaped(&named_files::explanation(cause)));
    }
    text
}

/// How the time of a program grows, and where it has failed.
fn conclusion(curve: &Curve) -> String {
    if let Some(not_run) = &curve.not_run {
        return not_run.verdict_name().into();
    }
    let failure = main_failure(curve).map(|(input, failure)| {
        let separator = if failure.message.is_empty() { "" } else { ": " };
        format!("{} at {}{separator}{}", failure.verdict, input.size, failure.message)
    });
    match (curve.growth(), failure) {
        (Some(growth), None) => format!("about cells^{growth:.1}"),
        (Some(growth), Some(failure)) => format!("about cells^{growth:.1}; {failure}"),
        (None, Some(failure)) => failure,
        (None, None) => "too few runs were long enough to tell how it grows".into(),
    }
}
