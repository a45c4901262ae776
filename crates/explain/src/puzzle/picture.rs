//! The puzzle's picture: misplaced tiles are shaded, and the blank and the tiles to swap are
//! marked.

use std::fmt::{self, Formatter};

use super::Puzzle;
use crate::{
    canvas::{Canvas, GREEN, RED, circle, fitting_font, label, rounded},
    counted,
};

/// The width of a border or a mark, as a share of a cell's side.
const LINE_SHARE: f64 = 1.0 / 16.0;

/// The most of a cell's width and height that its number takes.
const LABEL_WIDTH_SHARE: f64 = 0.84;
const LABEL_HEIGHT_SHARE: f64 = 0.4;

const AMBER: &str = "#f7c873";

/// Past this many rows or columns, tiles are shaded in blocks.
const MAX_BLOCKS: u32 = 128;

/// The most tiles that show their number: all of them, or else the misplaced ones.
const MAX_LABELS: usize = 2500;

/// The least side of a cell, in pixels, that gets a border and may get a number.
const MIN_DETAILED_CELL: f64 = 9.0;
/// A marked cell with a side below this gets a ring too, so that it can be found.
const MIN_UNRINGED_CELL: f64 = 24.0;
const RING_RADIUS: f64 = 18.0;

pub(super) fn draw(puzzle: &Puzzle, out: &mut Formatter, title: &str) -> fmt::Result {
    let board = &puzzle.board;
    let swap = board.mending_swap();
    let canvas = Canvas::new(board.rows(), board.cols());
    let misplaced = board.misplaced().count();
    let block = [board.rows(), board.cols()].map(|lines| lines.div_ceil(MAX_BLOCKS));
    let mut caption = format!("{}. Amber: ", counted(puzzle.inversions, "inversion"));
    if block != [1, 1] {
        caption += &format!("blocks of {} × {} that hold the ", block[0], block[1]);
    }
    caption += &format!("{}. Green: the blank.", counted(misplaced as u64, "misplaced tile"));
    if let Some([a, b]) = swap {
        caption += &format!(" Red: swapping {a} and {b} would make it solvable.");
    }
    canvas.picture(out, (title, &caption), |out| {
        shade(puzzle, canvas, block, out)?;
        let (width, height) = canvas.cell;
        if canvas.cell_side() >= MIN_DETAILED_CELL {
            let border = format!(r#"d="M0 0h{width}v{height}H0z" fill="none" stroke="white""#);
            canvas.pattern(
                out,
                1,
                &format!(r#"{border} stroke-width="{}""#, rounded(width * LINE_SHARE)),
            )?;
        }
        for (&tile, place) in board.tiles().iter().zip(0..) {
            let (row, col) = (place / board.cols(), place % board.cols());
            if tile == 0 {
                mark(canvas, (row, col), GREEN, GREEN, out)?;
                continue;
            } else if swap.is_some_and(|swap| swap.contains(&tile)) {
                let fill = if canvas.cell_side() < MIN_DETAILED_CELL { RED } else { "none" };
                mark(canvas, (row, col), RED, fill, out)?;
            }
            // A tile at home is numbered only if all tiles can be.
            let labels_needed = if tile == place + 1 { board.tiles().len() } else { misplaced };
            if labels_needed <= MAX_LABELS && canvas.cell_side() >= MIN_DETAILED_CELL {
                let number = tile.to_string();
                let font =
                    fitting_font(&number, LABEL_WIDTH_SHARE * width, LABEL_HEIGHT_SHARE * height);
                label(out, canvas.centre(row, col), font, number)?;
            }
        }
        Ok(())
    })
}

/// One path, with a rectangle for each run of blocks that hold a misplaced tile.
fn shade(puzzle: &Puzzle, canvas: Canvas, block: [u32; 2], out: &mut Formatter) -> fmt::Result {
    let (rows, cols) = (puzzle.board.rows(), puzzle.board.cols());
    let mut shaded = [[false; MAX_BLOCKS as usize]; MAX_BLOCKS as usize];
    for (place, _) in puzzle.board.misplaced() {
        shaded[(place / cols / block[0]) as usize][(place % cols / block[1]) as usize] = true;
    }
    let corner = |row: u32, col: u32| {
        let (x, y) = canvas.corner(rows.min(row * block[0]), cols.min(col * block[1]));
        (rounded(x), rounded(y))
    };
    write!(out, r#"<path fill="{AMBER}" d=""#)?;
    for (row, blocks) in (0..).zip(&shaded) {
        let mut col = 0;
        for run in blocks.chunk_by(bool::eq) {
            let (left, top) = corner(row, col);
            col += run.len() as u32;
            if run[0] {
                let (right, bottom) = corner(row + 1, col);
                write!(out, "M{left} {top}H{right}V{bottom}H{left}z")?;
            }
        }
    }
    writeln!(out, r#""/>"#)
}

/// Outlines a cell, and rings one that is too small to catch the eye.
fn mark(
    canvas: Canvas,
    (row, col): (u32, u32),
    colour: &str,
    fill: &str,
    out: &mut Formatter,
) -> fmt::Result {
    let centre = canvas.centre(row, col);
    let line = (canvas.cell_side() * LINE_SHARE).max(1.0);
    let [width, height] = [canvas.cell.0, canvas.cell.1].map(|side| (side - 2.0 * line).max(2.0));
    let [x, y, width, height, line] =
        [centre.0 - width / 2.0, centre.1 - height / 2.0, width, height, line].map(rounded);
    writeln!(
        out,
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" stroke="{colour}" stroke-width="{line}"/>"#
    )?;
    if canvas.cell_side() < MIN_UNRINGED_CELL {
        circle(
            out,
            centre,
            RING_RADIUS,
            &format!(r#"fill="none" stroke="{colour}" stroke-width="4""#),
        )?;
    }
    Ok(())
}
