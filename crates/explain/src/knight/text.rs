//! The knight's proof in words: the board with the route on it, a table of the captures, the route,
//! and the method that showed no route to be shorter.

use std::{fmt, ops::RangeInclusive};

use casemill_knight::Square;

use super::Knight;
use crate::{
    MAX_TEXT_MOVES, Options,
    page::{BLUE, Entry, FAINT, GREEN, PLAIN, Page, RED, YELLOW, board_columns},
};

/// The most rows that the board takes on the page.
const MAX_ROWS: u32 = 32;

pub(super) fn write(knight: &Knight, page: &mut Page, options: Options) -> fmt::Result {
    write_board(knight, page)?;
    if let Err(Square { row, col }) = knight.tour {
        let start = knight.board.knight();
        return page.paragraph(&format!(
            "No moves lead from the knight in row {}, column {} to the enemy in row {row}, column \
             {col}, so the answer is -1.",
            start.row, start.col
        ));
    } else if knight.captures.is_empty() {
        return page.paragraph("There is no enemy, so the knight need not move.");
    }
    write_captures(knight, page)?;
    if options.most_moves(MAX_TEXT_MOVES).is_some_and(|most| knight.moves() > most as u64) {
        page.paragraph(&format!(
            "The route is left out, as it has more than {MAX_TEXT_MOVES} moves. --all-moves lists it."
        ))?;
    } else {
        page.paragraph("The route, as row,column, with a * for each capture:")?;
        let mut captures = knight.captures.iter().peekable();
        page.words(knight.route().map(|(total, Square { row, col })| {
            let mark = captures.next_if(|capture| capture.total == total).map_or("", |_| "*");
            format!("{row},{col}{mark}")
        }))?;
    }
    let method = if knight.needs_search() {
        "branch and cut raised a lower bound for all orders of capture until it met this one"
    } else {
        "a dynamic program over the subsets of enemies covered every order of capture"
    };
    page.paragraph(&format!("No route is shorter: each leg is a shortest path, and {method}."))
}

fn write_captures(knight: &Knight, page: &mut Page) -> fmt::Result {
    let header = ["Capture", "Row", "Column", "Leg", "Total"].map(|name| (name.into(), FAINT));
    let start = knight.board.knight();
    let start =
        ["start".into(), start.row.to_string(), start.col.to_string(), "".into(), "0".into()];
    let mut table = vec![header.to_vec(), start.map(|text| (text, PLAIN)).to_vec()];
    table.extend((1..).zip(&knight.captures).map(|(nth, capture)| {
        let Square { row, col } = capture.square;
        let numbers = [nth, row.into(), col.into(), capture.leg, capture.total];
        numbers.map(|number| (number.to_string(), PLAIN)).to_vec()
    }));
    page.table(&table, 2)
}

/// The whole board if it fits, or else the part that the route is on, or else that part scaled down.
fn write_board(knight: &Knight, page: &mut Page) -> fmt::Result {
    let (rows, cols) = (knight.board.rows(), knight.board.cols());
    let max_cols = |label: u64| board_columns(rows, label);
    let cols_that_fit = max_cols(knight.moves().max(u64::from(cols - 1)));
    let fits = |[rows, cols]: &[RangeInclusive<u32>; 2]| {
        rows.end() - rows.start() < MAX_ROWS && cols.end() - cols.start() < cols_that_fit
    };
    let whole = [0..=rows - 1, 0..=cols - 1];
    let part = if fits(&whole) { whole.clone() } else { bounding_box(knight) };
    let mut legend = if fits(&part) {
        write_squares(knight, part.clone(), page)?
    } else {
        let cols_that_fit = max_cols((knight.captures.len() as u64).max(u64::from(cols - 1)));
        write_blocks(knight, part.clone(), cols_that_fit, page)?
    };
    if knight.tour.is_err() {
        legend += " An x is an enemy, and an X one out of reach.";
    }
    if part != whole {
        legend += " The rest of the board is empty.";
    }
    page.paragraph(&format!("{legend} Rows and columns count from 0."))
}

/// The rows and the columns that hold the pieces and the route.
fn bounding_box(knight: &Knight) -> [RangeInclusive<u32>; 2] {
    let (mut first, mut last) = (knight.board.knight(), knight.board.knight());
    for at in knight.route().map(|(_, at)| at).chain(knight.board.enemies().iter().copied()) {
        first = Square::new(first.row.min(at.row), first.col.min(at.col));
        last = Square::new(last.row.max(at.row), last.col.max(at.col));
    }
    [first.row..=last.row, first.col..=last.col]
}

/// An entry for each square. Returns the legend.
fn write_squares(
    knight: &Knight,
    part: [RangeInclusive<u32>; 2],
    page: &mut Page,
) -> Result<String, fmt::Error> {
    let visits = knight.visits();
    let [rows, cols] = part.map(|lines| lines.map(Some).collect::<Vec<_>>());
    page.board(&rows, &cols, |row, col| {
        let square = Square::new(row, col);
        let first_visit = visits.get(&square).map(|totals| totals[0]);
        match (first_visit, knight.board.enemies().contains(&square)) {
            (Some(0), _) => ("K ".into(), GREEN),
            (Some(total), true) => (format!("{total}*"), RED),
            (Some(total), false) => (format!("{total} "), BLUE),
            (None, true) => uncaptured_entry(knight, square),
            (None, false) => (". ".into(), FAINT),
        }
    })?;
    Ok(match knight.moves() {
        0 => "K is the knight.",
        _ => "K is the knight, a number the move that first lands there, and a * a capture.",
    }
    .into())
}

/// An entry for each block of squares, at most `max_cols` across. Returns the legend.
fn write_blocks(
    knight: &Knight,
    [rows, cols]: [RangeInclusive<u32>; 2],
    max_cols: u32,
    page: &mut Page,
) -> Result<String, fmt::Error> {
    let (top, left) = (*rows.start(), *cols.start());
    let height = (rows.end() - top + 1).div_ceil(MAX_ROWS);
    let width = (cols.end() - left + 1).div_ceil(max_cols);
    let block =
        |at: Square| ((at.row - top) / height * max_cols + (at.col - left) / width) as usize;

    let mut crossed = vec![false; (MAX_ROWS * max_cols) as usize];
    knight.route().for_each(|(_, at)| crossed[block(at)] = true);
    let plain = |&crossed| if crossed { ("o ".into(), BLUE) } else { (". ".into(), FAINT) };
    let mut entries: Vec<Entry> = crossed.iter().map(plain).collect();

    // Where a block holds several pieces, it shows the first of this list, and the sorts keep that
    // order.
    let mut pieces = vec![(knight.board.knight(), ("K ".into(), GREEN))];
    let captures = (1..).zip(&knight.captures);
    pieces.extend(captures.map(|(nth, capture)| (capture.square, (format!("{nth} "), RED))));
    if knight.tour.is_err() {
        let mut enemies = knight.board.enemies().to_vec();
        enemies.sort_by_key(|&enemy| !knight.is_out_of_reach(enemy));
        pieces.extend(enemies.into_iter().map(|enemy| (enemy, uncaptured_entry(knight, enemy))));
    }
    pieces.sort_by_key(|piece| block(piece.0));
    for together in pieces.chunk_by(|a, b| block(a.0) == block(b.0)) {
        let (at, (text, style)) = &together[0];
        let mark = if together.len() > 1 { "+" } else { " " };
        entries[block(*at)] = (text.replace(' ', mark), *style);
    }

    let rows: Vec<_> = rows.step_by(height as usize).map(Some).collect();
    let cols: Vec<_> = cols.step_by(width as usize).map(Some).collect();
    page.board(&rows, &cols, |row, col| entries[block(Square::new(row, col))].clone())?;
    let route = match knight.moves() {
        0 => "",
        _ => " A number is a capture's turn, and an o the route.",
    };
    Ok(format!(
        "An entry stands for {height} × {width} squares. K is the knight, and a + means more \
         pieces than one.{route}"
    ))
}

fn uncaptured_entry(knight: &Knight, enemy: Square) -> Entry {
    if knight.is_out_of_reach(enemy) { ("X ".into(), RED) } else { ("x ".into(), YELLOW) }
}
