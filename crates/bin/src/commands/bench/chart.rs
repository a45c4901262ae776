//! The times of `bench` as an SVG picture. Both axes are logarithmic, so a power law is a straight line.

use std::{collections::BTreeMap, ops::Range};

use anyhow::Result;
use casemill_grade::Curve;
use indicatif::HumanCount;
use plotters::prelude::*;

use super::report::{Report, ShownInput};
use crate::text::escaped;

const PICTURE_SIZE: (u32, u32) = (800, 500);
const FONT: (&str, u32) = ("sans-serif", 16);

/// A run is drawn as no shorter than this, in seconds, because a logarithmic axis has no zero.
const LEAST_TIME: f64 = 1e-5;

/// Colours that stay apart for the colour-blind, from Okabe and Ito.
const OWN_COLOUR: RGBColor = RGBColor(0, 0, 0);
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

pub(super) fn svg(report: &Report<impl ShownInput>) -> Result<String> {
    let mut text = String::new();
    draw(report, &SVGBackend::with_string(&mut text, PICTURE_SIZE).into_drawing_area())?;
    Ok(text)
}

fn draw<Input: ShownInput>(
    report: &Report<Input>,
    area: &DrawingArea<SVGBackend, plotters::coord::Shift>,
) -> Result<()> {
    let (axis_title, place) = &report.axis;
    let lines: Vec<_> = report.curves().map(|curve| line(curve, *place)).collect();
    let sizes = range(lines.iter().flatten().map(|&(size, _)| size));
    let times = range(lines.iter().flatten().map(|&(_, time)| time));

    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(area)
        .margin(20)
        .x_label_area_size(50)
        .y_label_area_size(80)
        .build_cartesian_2d(sizes.log_scale(), times.log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_labels(6)
        .x_desc(axis_title)
        .y_desc("processor time of a run, in seconds")
        .x_label_formatter(&|&size| HumanCount(size.round() as u64).to_string())
        .y_label_formatter(&|time| format!("{}", *time as f32))
        .draw()?;

    let colours = COLOURS.iter().cycle().take(report.programs.len()).chain([&OWN_COLOUR]);
    for ((curve, line), colour) in report.curves().zip(lines).zip(colours) {
        let style = colour.stroke_width(2).filled();
        let growth = Input::growth(curve).map(|growth| format!(", {}^{growth:.1}", report.unit));
        chart
            .draw_series(LineSeries::new(line, style).point_size(3))?
            .label(escaped(&curve.name) + &growth.unwrap_or_default())
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .background_style(WHITE.mix(0.8))
        .label_font(FONT)
        .draw()?;
    Ok(area.present()?)
}

/// The runs of `curve` that passed, each as the `place` of its input and a time.
fn line<Input>(curve: &Curve<Input>, place: fn(&Input) -> u64) -> Vec<(f64, f64)> {
    let passed = curve.points.iter().filter(|point| point.result.failure.is_none());
    // The inputs come from short to long, so a later one of the same size replaces an earlier one.
    let times: BTreeMap<_, _> =
        passed.map(|point| (place(&point.input), point.result.time.as_secs_f64())).collect();
    times.into_iter().map(|(size, time)| (size.max(1) as f64, time.max(LEAST_TIME))).collect()
}

/// The whole powers of ten around `values`.
fn range(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(1.0).log10().floor();
    let most = values.reduce(f64::max).unwrap_or(1.0).log10().ceil().max(least + 1.0);
    10_f64.powf(least)..10_f64.powf(most)
}
