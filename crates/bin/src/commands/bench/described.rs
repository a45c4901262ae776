//! `bench` for a problem that is given by a description.

use std::{path::Path, str::FromStr};

use anyhow::{Context, Result, anyhow, bail, ensure};
use casemill_ctd::Setting;
use casemill_grade::{BenchStep, Curve, DescribedBench, DescribedInput};
use indicatif::DecimalBytes;
use serde_json::{Value, json};

use super::{
    Args,
    report::{Report, ShownInput},
    sorted,
};
use crate::{
    Outcome,
    args::{first_given, generator, refuse_unless_built_in},
};

/// The value of one `--set`.
#[derive(Clone, Debug)]
pub(super) enum SettingList {
    /// It holds for every input.
    Fixed(Setting),
    /// The variable of this name takes each of these values, which rise.
    Growing(String, Vec<u64>),
}

impl FromStr for SettingList {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((name, list)) = text.split_once('=').filter(|(_, list)| list.contains(',')) else {
            return Ok(Self::Fixed(setting(text)?));
        };
        let number = |value| setting(&format!("{name}={value}")).ok()?.number();
        let values: Option<_> = list.split(',').map(number).collect();
        let values = values.context("expected a list of whole numbers, such as n=1000,10^4")?;
        let name = setting(&format!("{name}=1"))?.variable().into();
        Ok(Self::Growing(name, sorted(values)))
    }
}

fn setting(text: &str) -> Result<Setting> {
    text.parse().map_err(|error| anyhow!("{error}"))
}

impl ShownInput for DescribedInput {
    const TITLES: &[&str] = &["size"];
    const CSV_COLUMNS: &[&str] = &["value", "checked"];

    fn columns(&self) -> Vec<String> {
        vec![self.name.clone()]
    }

    fn fields(&self) -> Value {
        json!({ "name": self.name, "value": self.value, "checked": self.is_checked })
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn growth(curve: &Curve<Self>) -> Option<f64> {
        curve.growth()
    }
}

impl Args {
    pub(super) fn run_described(&self, path: &Path) -> Result<Outcome> {
        let flags = [
            (!self.sides.is_empty(), "--sides"),
            (self.enemies.is_some(), "--enemies"),
            (self.allow_even, "--allow-even"),
        ];
        refuse_unless_built_in(
            first_given(flags).or(self.shape.given_flag()).or(self.search.given_flag()),
        )?;
        ensure!(!self.submissions.is_empty(), "name a program to time");
        let (variable, steps) = self.steps(path)?;
        let mut bench = DescribedBench::new(generator(path, Vec::new(), None)?, steps);
        bench.seed = self.seed.get();
        bench.runs = self.runs.get();
        (bench.reference, bench.check) = self.reference.build(&self.program)?;

        self.measure_and_report(|submissions, _, grader, _| {
            let programs = bench.run(&submissions, grader)?;
            Ok(Report {
                problem: path.display().to_string(),
                seed: bench.seed,
                runs: bench.runs,
                remark: remark_on_unchecked(&programs, &bench),
                programs,
                own: None,
                unit: variable.unwrap_or("bytes").into(),
                axis: (variable.unwrap_or("bytes of the input").into(), DescribedInput::size),
            })
        })
    }

    /// The variable that grows, if one does, and the inputs of the description at `path`.
    fn steps(&self, path: &Path) -> Result<(Option<&str>, Vec<BenchStep>)> {
        let (mut fixed, mut growing) = (Vec::new(), Vec::new());
        for list in &self.set {
            match list {
                SettingList::Fixed(setting) => fixed.push(setting.clone()),
                SettingList::Growing(name, values) => growing.push((name.as_str(), values)),
            }
        }
        let lengths = sorted(self.bytes.clone());
        let step = |name: String, more: Option<Setting>, bytes: Option<u64>| -> Result<_> {
            let mut step = BenchStep::new(
                name,
                generator(path, fixed.iter().cloned().chain(more).collect(), None)?,
            );
            step.bytes = bytes;
            Ok(step)
        };
        match (&growing[..], &lengths[..]) {
            (&[(name, values)], [] | [_]) => {
                ensure!(fixed.iter().all(|it| it.variable() != name), "--set names {name} twice");
                let steps = values.iter().map(|&value| {
                    let text = format!("{name}={value}");
                    let mut step =
                        step(text.clone(), Some(setting(&text)?), lengths.first().copied())?;
                    step.value = Some(value);
                    Ok(step)
                });
                Ok((Some(name), steps.collect::<Result<_>>()?))
            }
            ([], []) => {
                ensure!(
                    !fixed.is_empty(),
                    "say what grows, as in --set n=1000,10000,100000 or --bytes 1MB,10MB"
                );
                let name = Vec::from_iter(fixed.iter().map(ToString::to_string)).join(" ");
                Ok((None, vec![step(name, None, None)?]))
            }
            ([], _) => {
                let steps = lengths
                    .iter()
                    .map(|&bytes| step(DecimalBytes(bytes).to_string(), None, Some(bytes)));
                Ok((None, steps.collect::<Result<_>>()?))
            }
            _ => bail!("only one thing may grow: give a list to one --set, or to --bytes"),
        }
    }
}

/// Says from which input on the outputs of `curves` were not checked, if there is such an input.
fn remark_on_unchecked(curves: &[Curve<DescribedInput>], bench: &DescribedBench) -> Option<String> {
    let mut points = curves.iter().flat_map(|curve| &curve.points);
    let first = points.find(|point| !point.input.is_checked)?;
    Some(match bench.reference {
        None => {
            "the answers are not checked; --reference names a program that gives the right ones"
                .into()
        }
        Some(_) => format!(
            "from {} on the answers are not checked, since the reference breaks a limit",
            first.input.name
        ),
    })
}
