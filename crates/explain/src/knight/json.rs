//! The knight's proof as JSON.

use std::fmt::{self, Formatter};

use casemill_knight::Square;
use serde::Serialize;

use super::Knight;
use crate::json::{LazyArray, write_line};

/// The names and the order of these fields are part of the released output.
#[derive(Serialize)]
struct Object<Route> {
    case: u64,
    problem: &'static str,
    rows: u32,
    columns: u32,
    answer: i64,
    method: Option<&'static str>,
    unreachable: Option<(u32, u32)>,
    captures: Vec<(u32, u32)>,
    legs: Vec<u64>,
    route: Route,
}

pub(super) fn write(knight: &Knight, case: u64, out: &mut Formatter) -> fmt::Result {
    let method = if knight.needs_search() { "branch-and-cut" } else { "subset-dp" };
    let object = Object {
        case,
        problem: "knight",
        rows: knight.board.rows(),
        columns: knight.board.cols(),
        answer: knight.tour.as_ref().map_or(-1, |tour| tour.moves.cast_signed()),
        method: knight.tour.is_ok().then_some(method),
        unreachable: knight.tour.as_ref().err().copied().map(pair),
        captures: knight.captures.iter().map(|capture| pair(capture.square)).collect(),
        legs: knight.captures.iter().map(|capture| capture.leg).collect(),
        route: LazyArray(|| knight.route().map(|(_, square)| pair(square))),
    };
    write_line(out, &object)
}

fn pair(square: Square) -> (u32, u32) {
    (square.row, square.col)
}
