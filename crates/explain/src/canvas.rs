//! What both problems' pictures share: the scale, and an SVG frame of a title, a board with
//! numbered sides and a caption. A picture holds no user's text, so nothing needs escaping.

use std::fmt::{self, Display, Formatter};

/// Lengths are in pixels. A board's longer side has at most this many.
const MAX_SIDE: f64 = 1260.0;
/// A board is stretched across if it would be thinner than this.
const MIN_SIDE: f64 = 48.0;
const MAX_CELL: f64 = 64.0;
/// From this side on, a cell is a whole number of pixels, which keeps its edges sharp.
const MIN_ROUNDED_CELL: f64 = 4.0;
/// From this side on, a cell stays square even on a thin board.
const MIN_SQUARE_CELL: f64 = 12.0;
const MIN_WIDTH: f64 = 440.0;
/// The least distance between two numbers along a side.
const TICK_SPACING: f64 = 24.0;

pub(crate) const INK: &str = "#24292f";
pub(crate) const BLUE: &str = "#1f5fbf";
pub(crate) const GREEN: &str = "#1a7f37";
pub(crate) const RED: &str = "#cf222e";
pub(crate) const LIGHT: &str = "#f6f3ec";
pub(crate) const SHADE: &str = "#e2dccd";
const FAINT: &str = "#656d76";

/// The width of a digit, as a part of the font's size.
const DIGIT_WIDTH: f64 = 0.66;
/// The mean width of a caption's letter, likewise.
const LETTER_WIDTH: f64 = 0.56;
/// How far a digit's baseline is below its middle, likewise.
const BASELINE_DROP: f64 = 0.36;

const MIN_FONT: f64 = 13.0;
/// The size of the title's font, relative to the caption's.
const TITLE_SCALE: f64 = 1.25;

/// Across and down from the board's top left corner.
pub(crate) type Point = (f64, f64);

/// How large a board is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Canvas {
    rows: u32,
    cols: u32,
    /// The width and height of a cell.
    pub(crate) cell: Point,
}

impl Canvas {
    pub(crate) fn new(rows: u32, cols: u32) -> Self {
        let cell = (MAX_SIDE / f64::from(rows.max(cols))).min(MAX_CELL);
        let cell = if cell >= MIN_ROUNDED_CELL { cell.floor() } else { cell };
        let stretched = |lines: u32| cell.max(MIN_SIDE / f64::from(lines));
        let cell =
            if cell >= MIN_SQUARE_CELL { (cell, cell) } else { (stretched(cols), stretched(rows)) };
        Self { rows, cols, cell }
    }

    /// The shorter side of a cell.
    pub(crate) fn cell_side(self) -> f64 {
        self.cell.0.min(self.cell.1)
    }

    pub(crate) fn corner(self, row: u32, col: u32) -> Point {
        (f64::from(col) * self.cell.0, f64::from(row) * self.cell.1)
    }

    pub(crate) fn centre(self, row: u32, col: u32) -> Point {
        let (x, y) = self.corner(row, col);
        (x + self.cell.0 / 2.0, y + self.cell.1 / 2.0)
    }

    /// The whole picture. `draw` adds what stands on the board.
    pub(crate) fn picture(
        self,
        out: &mut Formatter,
        (title, caption): (&str, &str),
        draw: impl FnOnce(&mut Formatter) -> fmt::Result,
    ) -> fmt::Result {
        let (width, height) = self.corner(self.rows, self.cols);
        // The lettering grows with the picture, which is mostly seen shrunk to fit.
        let font = (width.max(height) / 64.0).max(MIN_FONT).round();
        let tick_width = |lines: u32| font * DIGIT_WIDTH * (lines - 1).to_string().len() as f64;
        let left = (tick_width(self.rows) + 2.0 * font).round();
        let top = 5.0 * font;
        let title_width = TITLE_SCALE * font * DIGIT_WIDTH * title.chars().count() as f64;
        let right = (tick_width(self.cols) / 2.0).max(font) + font;
        let page_width = (left + width + right).max(MIN_WIDTH).max(title_width + 2.0 * font).ceil();
        let stretched = if self.cell.0 == self.cell.1 { "" } else { " Not to scale." };
        let caption = format!("{caption}{stretched}");
        let lines =
            textwrap::wrap(&caption, ((page_width - 2.0 * font) / (LETTER_WIDTH * font)) as usize);
        let page_height = (top + height + font * (1.5 * lines.len() as f64 + 2.0)).ceil();

        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {page_width} {page_height}" width="{page_width}" height="{page_height}" font-family="sans-serif" font-size="{font}" fill="{INK}">
<title>{title}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{font}" y="{}" font-size="{}" font-weight="bold">{title}</text>"#,
            2.0 * font,
            TITLE_SCALE * font,
        )?;
        for (nth, line) in (0..).zip(lines) {
            let y = rounded(top + height + font * (2.25 + 1.5 * f64::from(nth)));
            writeln!(out, r#"<text x="{font}" y="{y}">{line}</text>"#)?;
        }
        writeln!(out, r#"<g transform="translate({left} {top})" text-anchor="middle">"#)?;
        writeln!(out, r#"<g fill="{FAINT}">"#)?;
        for col in ticks(self.cols, (tick_width(self.cols) + font) / self.cell.0) {
            label(out, (self.centre(0, col).0, -1.2 * font), 0.9 * font, col)?;
        }
        for row in ticks(self.rows, TICK_SPACING.max(2.0 * font) / self.cell.1) {
            label(out, (-left / 2.0, self.centre(row, 0).1), 0.9 * font, row)?;
        }
        let frame = format!(r#"width="{}" height="{}""#, rounded(width), rounded(height));
        writeln!(out, "</g>\n<rect {frame} fill=\"{LIGHT}\" stroke=\"{FAINT}\"/>")?;
        draw(out)?;
        writeln!(out, "</g>\n</svg>")
    }

    /// Covers the board with the path `motif`, which is drawn for the first `repeat` × `repeat` cells.
    pub(crate) fn pattern(self, out: &mut Formatter, repeat: u32, motif: &str) -> fmt::Result {
        let (across, down) = self.corner(repeat, repeat);
        let (width, height) = self.corner(self.rows, self.cols);
        writeln!(
            out,
            r#"<pattern id="cells" width="{across}" height="{down}" patternUnits="userSpaceOnUse"><path {motif}/></pattern>
<rect width="{width}" height="{height}" fill="url(#cells)"/>"#
        )
    }
}

/// The lines to number: multiples of a round number that is at least `least_step`.
fn ticks(lines: u32, least_step: f64) -> impl Iterator<Item = u32> {
    let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    (0..lines).step_by(steps.find(|&step| step as f64 >= least_step).unwrap_or(u64::MAX) as usize)
}

/// `length` rounded to a tenth of a pixel, which keeps the file short.
pub(crate) fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// The largest font, up to `most`, in which `text` is no wider than `width`.
pub(crate) fn fitting_font(text: &str, width: f64, most: f64) -> f64 {
    most.min(width / (DIGIT_WIDTH * text.chars().count() as f64))
}

/// Writes `text` with its middle at a point.
pub(crate) fn label(
    out: &mut Formatter,
    (x, y): Point,
    font: f64,
    text: impl Display,
) -> fmt::Result {
    let [x, y, font] = [x, y + BASELINE_DROP * font, font].map(rounded);
    writeln!(out, r#"<text x="{x}" y="{y}" font-size="{font}">{text}</text>"#)
}

pub(crate) fn circle(out: &mut Formatter, (x, y): Point, radius: f64, paint: &str) -> fmt::Result {
    let [x, y, radius] = [x, y, radius].map(rounded);
    writeln!(out, r#"<circle cx="{x}" cy="{y}" r="{radius}" {paint}/>"#)
}
