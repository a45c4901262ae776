//! The times of `bench` as an SVG picture. Both axes are logarithmic, so a power law is a straight line.

use std::{collections::BTreeMap, ops::Range};

use anyhow::Result;
use casemill_grade::{BenchInput, Curve};
use indicatif::HumanCount;
use plotters::prelude::*;

use super::report::Report;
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

pub(super) fn svg(report: &Report) -> Result<String> {
    let mut text = String::new();
    draw(report, &SVGBackend::with_string(&mut text, PICTURE_SIZE).into_drawing_area())?;
    Ok(text)
}

fn draw(report: &Report, area: &DrawingArea<SVGBackend, plotters::coord::Shift>) -> Result<()> {
    // With several sides, the picture is of the longest inputs only, and its axis is the size of a board.
    let by_board = report.bench.sides.len() > 1;
    let lines: Vec<_> = report.curves().map(|curve| line(curve, by_board)).collect();
    let cells = range(lines.iter().flatten().map(|&(cells, _)| cells));
    let times = range(lines.iter().flatten().map(|&(_, time)| time));

    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(area)
        .margin(20)
        .x_label_area_size(50)
        .y_label_area_size(80)
        .build_cartesian_2d(cells.log_scale(), times.log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_labels(6)
        .x_desc(if by_board { "cells of a board" } else { "cells of the input" })
        .y_desc("processor time of a run, in seconds")
        .x_label_formatter(&|&cells| HumanCount(cells.round() as u64).to_string())
        .y_label_formatter(&|time| format!("{}", *time as f32))
        .draw()?;

    let colours = COLOURS.iter().cycle().take(report.programs.len()).chain([&OWN_COLOUR]);
    for ((curve, line), colour) in report.curves().zip(lines).zip(colours) {
        let style = colour.stroke_width(2).filled();
        let growth = curve.growth().map(|growth| format!(", cells^{growth:.1}"));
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

/// The runs of `curve` that passed, each as a number of cells and a time.
fn line(curve: &Curve, by_board: bool) -> Vec<(f64, f64)> {
    let cells = |input: &BenchInput| if by_board { input.size.cells() } else { input.cells() };
    let passed = curve.points.iter().filter(|point| point.result.failure.is_none());
    // The inputs come from short to long, so a later one of the same size replaces an earlier one.
    let times: BTreeMap<_, _> =
        passed.map(|point| (cells(&point.input), point.result.time.as_secs_f64())).collect();
    times.into_iter().map(|(cells, time)| (cells as f64, time.max(LEAST_TIME))).collect()
}

/// The whole powers of ten around `values`.
fn range(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(1.0).log10().floor();
    let most = values.reduce(f64::max).unwrap_or(1.0).log10().ceil().max(least + 1.0);
    10_f64.powf(least)..10_f64.powf(most)
}
