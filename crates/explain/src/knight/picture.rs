//! The knight's picture: the numbered route over the board.

use std::fmt::{self, Formatter};

use casemill_knight::Square;

use super::Knight;
use crate::canvas::{BLUE, Canvas, GREEN, INK, RED, SHADE, circle, fitting_font, label, rounded};

/// The least side of a square, in pixels, on a board that is drawn chequered.
const MIN_CHEQUERED_CELL: f64 = 6.0;
/// The least side of a square that has room for the number of its move.
const MIN_NUMBERED_CELL: f64 = 30.0;

/// On a numbered square, a piece's radius as a part of the square's side.
const PIECE_RADIUS: f64 = 0.38;
/// The size of the disc on a square that the route only passes, relative to a piece's.
const PASSING_DISC_SCALE: f64 = 0.8;

/// On small squares a piece is drawn larger than life, within these radii.
const MIN_RADIUS: f64 = 6.5;
const MAX_RADIUS: f64 = 15.0;

/// The route's line skips squares that are fewer pixels than this from its last point. That bounds
/// the size of the picture, however long the route.
const MIN_STROKE: f64 = 6.0;

pub(super) fn draw(knight: &Knight, out: &mut Formatter, title: &str) -> fmt::Result {
    let canvas = Canvas::new(knight.board.rows(), knight.board.cols());
    let centre = |at: Square| canvas.centre(at.row, at.col);
    let numbers_moves = canvas.cell_side() >= MIN_NUMBERED_CELL;
    let caption = match (&knight.tour, numbers_moves) {
        (Err(_), _) => "K is the knight. Red enemies cannot be reached; black ones can.",
        _ if knight.captures.is_empty() => "K is the knight.",
        (_, true) => "K is the knight. Numbers count its moves; the enemies are red.",
        (_, false) => "K is the knight. The enemies are numbered in the order of capture.",
    };
    canvas.picture(out, (title, caption), |out| {
        if canvas.cell_side() >= MIN_CHEQUERED_CELL {
            let (width, height) = canvas.cell;
            let dark = format!("M{width} 0h{width}v{height}H0v{height}h{width}z");
            canvas.pattern(out, 2, &format!(r#"d="{dark}" fill="{SHADE}""#))?;
        }
        route_line(knight, canvas, out)?;
        let disc = |out: &mut Formatter, at, size: f64, text: &str, [fill, ink]: [&str; 2]| {
            let radius = size
                * if numbers_moves {
                    PIECE_RADIUS * canvas.cell_side()
                } else {
                    radius(knight, canvas, at)
                };
            circle(out, centre(at), radius, &format!(r#"fill="{fill}" stroke="{ink}""#))?;
            write!(out, r#"<g fill="{ink}" font-weight="bold">"#)?;
            label(out, centre(at), fitting_font(text, 1.7 * radius, 1.1 * radius), text)?;
            write!(out, "</g>")
        };
        if numbers_moves {
            for (at, totals) in knight.visits() {
                let name = |&total: &u64| if total == 0 { "K".into() } else { total.to_string() };
                let text = totals.iter().map(name).collect::<Vec<_>>().join(",");
                match knight.board.pieces().iter().position(|&piece| piece == at) {
                    Some(0) => disc(out, at, 1.0, &text, [GREEN, "white"]),
                    Some(_) => disc(out, at, 1.0, &text, [RED, "white"]),
                    None => disc(out, at, PASSING_DISC_SCALE, &text, ["white", BLUE]),
                }?;
            }
        } else {
            for (nth, capture) in (1..).zip(&knight.captures) {
                disc(out, capture.square, 1.0, &nth.to_string(), [RED, "white"])?;
            }
            disc(out, knight.board.knight(), 1.0, "K", [GREEN, "white"])?;
        }
        for &enemy in knight.board.enemies().iter().filter(|_| knight.tour.is_err()) {
            let fill = if knight.is_out_of_reach(enemy) { RED } else { INK };
            disc(out, enemy, 1.0, "×", [fill, "white"])?;
        }
        Ok(())
    })
}

fn route_line(knight: &Knight, canvas: Canvas, out: &mut Formatter) -> fmt::Result {
    let width = rounded((canvas.cell_side() / 18.0).max(2.0));
    write!(
        out,
        r#"<polyline fill="none" stroke="{BLUE}" stroke-width="{width}" stroke-linejoin="round" points=""#
    )?;
    let mut captures = knight.captures.iter().peekable();
    let mut last = None;
    for (total, at) in knight.route() {
        let point = canvas.centre(at.row, at.col);
        // The distance is measured by a cell's shorter side. On a board that is stretched across,
        // every move would otherwise seem far.
        let far = |last: Square| {
            let squares = last.row.abs_diff(at.row).max(last.col.abs_diff(at.col));
            f64::from(squares) * canvas.cell_side() >= MIN_STROKE
        };
        if captures.next_if(|capture| capture.total == total).is_some() || last.is_none_or(far) {
            write!(out, "{},{} ", rounded(point.0), rounded(point.1))?;
            last = Some(at);
        }
    }
    writeln!(out, r#""/>"#)
}

/// The radius of a piece on a small square: half the way to its nearest neighbour.
fn radius(knight: &Knight, canvas: Canvas, piece: Square) -> f64 {
    let (x, y) = canvas.centre(piece.row, piece.col);
    let others = knight.board.pieces().iter().filter(|&&other| other != piece);
    let centres = others.map(|other| canvas.centre(other.row, other.col));
    let gap = centres.map(|other| (other.0 - x).hypot(other.1 - y)).fold(f64::INFINITY, f64::min);
    (gap / 2.0).clamp(MIN_RADIUS, MAX_RADIUS)
}
