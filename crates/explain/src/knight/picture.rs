//! The knight's picture: the numbered route over the board.

use std::fmt::{self, Formatter};

use casemill_knight::Square;

use super::Knight;
use crate::canvas::{BLUE, Canvas, GREEN, INK, RED, SHADE, circle, fitted, label, short};

/// The least side of a square that is chequered, and of one that has room for its move's number.
const SMALL_CELL: f64 = 6.0;
const LARGE_CELL: f64 = 30.0;

/// On small squares a piece is drawn larger than life, within these radii.
const MIN_RADIUS: f64 = 6.5;
const MAX_RADIUS: f64 = 15.0;

/// The line leaves out squares that are nearer than this to the last, which bounds its points.
const LEAST_STROKE: f64 = 6.0;

pub(super) fn draw(knight: &Knight, out: &mut Formatter, title: &str) -> fmt::Result {
    let canvas = Canvas::new(knight.board.rows(), knight.board.cols());
    let (centre, roomy) = (|at: Square| canvas.centre(at.row, at.col), canvas.room() >= LARGE_CELL);
    let caption = match (&knight.tour, roomy) {
        (Err(_), _) => "K is the knight. Red enemies cannot be reached; black ones can.",
        _ if knight.captures.is_empty() => "K is the knight.",
        (_, true) => "K is the knight. Numbers count its moves; the enemies are red.",
        (_, false) => "K is the knight. The enemies are numbered in the order of capture.",
    };
    canvas.picture(out, (title, caption), |out| {
        if canvas.room() >= SMALL_CELL {
            let (width, height) = canvas.cell;
            let dark = format!("M{width} 0h{width}v{height}H0v{height}h{width}z");
            canvas.pattern(out, 2, &format!(r#"d="{dark}" fill="{SHADE}""#))?;
        }
        line(knight, canvas, out)?;
        let disc = |out: &mut Formatter, at, size: f64, text: &str, [fill, ink]: [&str; 2]| {
            let radius =
                size * if roomy { 0.38 * canvas.room() } else { radius(knight, canvas, at) };
            circle(out, centre(at), radius, &format!(r#"fill="{fill}" stroke="{ink}""#))?;
            write!(out, r#"<g fill="{ink}" font-weight="bold">"#)?;
            label(out, centre(at), fitted(text, 1.7 * radius, 1.1 * radius), text)?;
            write!(out, "</g>")
        };
        if roomy {
            for (at, totals) in knight.visits() {
                let name = |&total: &u64| if total == 0 { "K".into() } else { total.to_string() };
                let text = totals.iter().map(name).collect::<Vec<_>>().join(",");
                match knight.board.pieces().iter().position(|&piece| piece == at) {
                    Some(0) => disc(out, at, 1.0, &text, [GREEN, "white"]),
                    Some(_) => disc(out, at, 1.0, &text, [RED, "white"]),
                    None => disc(out, at, 0.8, &text, ["white", BLUE]),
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

fn line(knight: &Knight, canvas: Canvas, out: &mut Formatter) -> fmt::Result {
    let width = short((canvas.room() / 18.0).max(2.0));
    write!(
        out,
        r#"<polyline fill="none" stroke="{BLUE}" stroke-width="{width}" stroke-linejoin="round" points=""#
    )?;
    let (mut captures, mut last) = (knight.captures.iter().peekable(), None);
    for (total, at) in knight.route() {
        let point = canvas.centre(at.row, at.col);
        // Along the board's length only: a stretched board's every move crosses many pixels.
        let far = |last: Square| {
            let squares = last.row.abs_diff(at.row).max(last.col.abs_diff(at.col));
            f64::from(squares) * canvas.room() >= LEAST_STROKE
        };
        if captures.next_if(|capture| capture.total == total).is_some() || last.is_none_or(far) {
            write!(out, "{},{} ", short(point.0), short(point.1))?;
            last = Some(at);
        }
    }
    writeln!(out, r#""/>"#)
}

/// A piece on a small square reaches half way to its nearest neighbour.
fn radius(knight: &Knight, canvas: Canvas, piece: Square) -> f64 {
    let (x, y) = canvas.centre(piece.row, piece.col);
    let others = knight.board.pieces().iter().filter(|&&other| other != piece);
    let centres = others.map(|other| canvas.centre(other.row, other.col));
    let gap = centres.map(|other| (other.0 - x).hypot(other.1 - y)).fold(f64::INFINITY, f64::min);
    (gap / 2.0).clamp(MIN_RADIUS, MAX_RADIUS)
}
