//! The results of `bench` as text, JSON and CSV.

use anyhow::Result;
use casemill_grade::{Curve, Failure, NotRun, Point};
use indicatif::DecimalBytes;
use serde_json::{Value, json};

use crate::{
    named_files,
    spreadsheet::{csv, text_cell},
    text::{compile_error_block, escaped, megabytes, stderr_block, table, time_of_run},
};

/// What a report says of one input, which depends on the kind of problem.
pub(super) trait ShownInput: PartialEq + Sized {
    /// The titles of the table's columns that come before its length.
    const TITLES: &[&str];
    /// Those of its [fields](Self::fields) that the CSV has.
    const CSV_COLUMNS: &[&str];

    /// Its texts under those titles. The first is its name.
    fn columns(&self) -> Vec<String>;

    /// An object with what the JSON says of it, besides its length.
    fn fields(&self) -> Value;

    fn bytes(&self) -> u64;

    fn growth(curve: &Curve<Self>) -> Option<f64>;

    fn name(&self) -> String {
        self.columns().swap_remove(0)
    }
}

pub(super) struct Report<Input> {
    /// The name of a built-in problem or of a description.
    pub(super) problem: String,
    pub(super) seed: u64,
    pub(super) runs: usize,
    /// The curves of the user's programs.
    pub(super) programs: Vec<Curve<Input>>,
    /// The curve of casemill's own solver, if it has one for the problem.
    pub(super) own: Option<Curve<Input>>,
    /// What the time grows with, such as `cells`.
    pub(super) unit: String,
    /// The title of the chart's horizontal axis, and the place of an input on it.
    pub(super) axis: (String, fn(&Input) -> u64),
    /// The last line of the text, if there is more to say.
    pub(super) remark: Option<String>,
}

impl<Input: ShownInput> Report<Input> {
    /// All curves, in the order in which they are shown.
    pub(super) fn curves(&self) -> impl Iterator<Item = &Curve<Input>> {
        self.programs.iter().chain(&self.own)
    }

    pub(super) fn text(&self) -> String {
        let ratio = self.own.as_ref().map(|_| "× casemill");
        let header = [
            &["program"],
            Input::TITLES,
            &["input", "time", "memory", "MB/s"],
            ratio.as_slice(),
            &[""],
        ];
        let mut rows = vec![Vec::from_iter(header.concat().into_iter().map(String::from))];
        let mut conclusions = Vec::new();
        let mut all_details = String::new();
        for curve in self.curves() {
            rows.extend(curve.points.iter().map(|point| self.row(curve, point)));
            conclusions.push([curve.name.clone(), conclusion(curve, &self.unit)]);
            all_details += &details(curve);
        }
        let runs = table(&rows, &Vec::from_iter(1..rows[0].len() - 1));
        let remark = self.remark.as_ref().map(|remark| format!("\n\n{}", escaped(remark)));
        format!("{runs}\n{all_details}\n{}{}", table(&conclusions, &[]), remark.unwrap_or_default())
    }

    fn row(&self, curve: &Curve<Input>, point: &Point<Input>) -> Vec<String> {
        let Point { input, result, .. } = point;
        let one_decimal =
            |value: Option<f64>| value.map(|it| format!("{it:.1}")).unwrap_or_default();
        let mut row = vec![curve.name.clone()];
        row.extend(input.columns());
        row.extend([
            DecimalBytes(input.bytes()).to_string(),
            time_of_run(result.time, result.was_stopped, result.was_idle),
            megabytes(result.memory),
            one_decimal(speed(point)),
        ]);
        row.extend(self.own.as_ref().map(|_| one_decimal(self.ratio(point))));
        row.push(result.verdict().map(|verdict| verdict.name().into()).unwrap_or_default());
        row
    }

    pub(super) fn json(&self) -> Value {
        let point = |point: &Point<Input>| {
            let Point { input, result, .. } = point;
            let run = json!({
                "bytes": input.bytes(),
                "verdict": result.verdict_name(),
                "message": result.failure.as_ref().map(|failure| &failure.message),
                "stderr": result.failure.as_ref().map(|it| String::from_utf8_lossy(&it.stderr)),
                "seconds": result.time.as_secs_f64(),
                "memory_bytes": result.memory,
                "mb_per_second": speed(point),
                "times_casemill": self.ratio(point),
            });
            let fields = [input.fields(), run].into_iter().filter_map(|it| it.as_object().cloned());
            Value::Object(fields.flatten().collect())
        };
        let program = |curve: &Curve<Input>| {
            json!({
                "name": curve.name,
                "verdict": curve.verdict_name(),
                "message": curve.not_run.as_ref().map(NotRun::message),
                "likely_cause": curve.likely_cause.as_ref().map(named_files::explanation),
                "growth": Input::growth(curve),
                "start_seconds": curve.start_time.as_secs_f64(),
                "tests": Vec::from_iter(curve.points.iter().map(point)),
            })
        };
        json!({
            "problem": self.problem,
            "seed": self.seed,
            "runs": self.runs,
            "programs": Vec::from_iter(self.curves().map(program)),
        })
    }

    pub(super) fn csv(&self) -> Result<String> {
        let number = |value: Option<f64>| value.map(|it| format!("{it:.3}")).unwrap_or_default();
        let measures = ["bytes", "seconds", "memory_bytes", "mb_per_second", "growth"];
        let header = [&["program", "verdict"], Input::CSV_COLUMNS, &measures].concat();
        let mut rows = Vec::new();
        for curve in self.curves() {
            for point @ Point { input, result, .. } in &curve.points {
                let mut row = vec![text_cell(&curve.name), result.verdict_name().into()];
                let fields = input.fields();
                row.extend(Input::CSV_COLUMNS.iter().map(|&name| match &fields[name] {
                    Value::Null => String::new(),
                    value => value.to_string(),
                }));
                row.extend([
                    input.bytes().to_string(),
                    format!("{:.6}", result.time.as_secs_f64()),
                    result.memory.to_string(),
                    number(speed(point)),
                    number(Input::growth(curve)),
                ]);
                rows.push(row);
            }
            if let Some(not_run) = &curve.not_run {
                let mut row = vec![text_cell(&curve.name), not_run.verdict_name().into()];
                row.resize(header.len(), String::new());
                rows.push(row);
            }
        }
        csv(&header, rows)
    }

    /// How many times as long as casemill's own solver the run of `point` took, if both passed.
    fn ratio(&self, point: &Point<Input>) -> Option<f64> {
        let own = self.own.as_ref()?.points.iter().find(|own| own.input == point.input)?;
        Some(speed(own)? / speed(point)?)
    }
}

/// Megabytes of input for each second of processor time, if the run passed and could be timed.
fn speed(Point { input, result, .. }: &Point<impl ShownInput>) -> Option<f64> {
    (result.failure.is_none() && !result.time.is_zero())
        .then(|| input.bytes() as f64 / 1e6 / result.time.as_secs_f64())
}

/// The failure that gives a program its verdict.
fn main_failure<Input>(curve: &Curve<Input>) -> Option<(&Input, &Failure)> {
    let mut points = curve.points.iter();
    (curve.first_fault())
        .or_else(|| points.find_map(|point| Some((&point.input, point.result.failure.as_ref()?))))
}

/// What the tables have no room for: a compiler's message, standard error, and the likely cause of a failure.
fn details(curve: &Curve<impl ShownInput>) -> String {
    if let Some(NotRun::CompileError(message)) = &curve.not_run {
        return compile_error_block(&curve.name, message);
    }
    let name = escaped(&curve.name);
    let mut text = String::new();
    if let Some((input, failure)) = main_failure(curve).filter(|(_, it)| !it.stderr.is_empty()) {
        text += &format!(
            "\n{name} at {}, {}",
            escaped(&input.name()),
            stderr_block(&failure.stderr).trim_start()
        );
    }
    if let Some(cause) = &curve.likely_cause {
        text += &format!("\n{name}: {}\n", escaped(&named_files::explanation(cause)));
    }
    text
}

/// How the time of a program grows, and where it has failed.
fn conclusion<Input: ShownInput>(curve: &Curve<Input>, unit: &str) -> String {
    if let Some(not_run) = &curve.not_run {
        return not_run.verdict_name().into();
    }
    let failure = main_failure(curve).map(|(input, failure)| {
        let separator = if failure.message.is_empty() { "" } else { ": " };
        format!("{} at {}{separator}{}", failure.verdict, input.name(), failure.message)
    });
    match (Input::growth(curve), failure) {
        (Some(growth), None) => format!("about {unit}^{growth:.1}"),
        (Some(growth), Some(failure)) => format!("about {unit}^{growth:.1}; {failure}"),
        (None, Some(failure)) => failure,
        (None, None) => "too few runs were long enough to tell how it grows".into(),
    }
}
