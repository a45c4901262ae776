//! The knight's proof: a route, and the method that showed none to be shorter.

mod json;
mod picture;
mod text;

use std::{
    collections::BTreeMap,
    fmt::{self, Formatter},
};

use casemill_knight::{Board, Distances, Square, Tour};

use crate::{Options, Proof, counted, page::Page};

#[derive(Debug)]
pub(crate) struct Knight {
    board: Board,
    /// The shortest tour, or else an enemy out of reach.
    tour: Result<Tour, Square>,
    /// In the order of the route.
    captures: Vec<Capture>,
}

#[derive(Debug)]
struct Capture {
    square: Square,
    /// The moves since the previous capture.
    leg: u64,
    /// The moves since the start.
    total: u64,
}

impl Knight {
    pub(crate) fn new(board: Board, tour: Option<Tour>) -> Self {
        let tour = tour.ok_or_else(|| board.unreachable_enemy().expect("an enemy out of reach"));
        let mut knight = Self { board, tour, captures: Vec::new() };
        knight.captures = knight.follow_route();
        knight
    }

    /// Lists the captures. An enemy is captured when it is first stepped on, which may be before
    /// its turn in the tour.
    fn follow_route(&self) -> Vec<Capture> {
        let mut remaining = self.board.enemies().to_vec();
        let mut captures = Vec::<Capture>::new();
        for (total, square) in self.route() {
            if let Ok(index) = remaining.binary_search(&square) {
                let leg = total - captures.last().map_or(0, |last| last.total);
                captures.push(Capture { square: remaining.remove(index), leg, total });
            }
        }
        captures
    }

    /// The squares with the numbers of their moves. Without a tour, the knight stays where it is.
    fn route(&self) -> impl Iterator<Item = (u64, Square)> {
        let moved = self.tour.iter().flat_map(|tour| self.board.route(tour).skip(1));
        (0..).zip([self.board.knight()].into_iter().chain(moved))
    }

    /// The numbers of the moves that land on each square. It holds the whole route, so it is only
    /// for one that stays in a small part of the board.
    fn visits(&self) -> BTreeMap<Square, Vec<u64>> {
        let mut visits = BTreeMap::<_, Vec<_>>::new();
        self.route().for_each(|(total, square)| visits.entry(square).or_default().push(total));
        visits
    }

    fn moves(&self) -> u64 {
        self.tour.as_ref().map_or(0, |tour| tour.moves)
    }

    /// Whether the board has too many enemies for the subset DP.
    fn needs_search(&self) -> bool {
        self.board.enemies().len() > Distances::CROSSOVER
    }

    fn is_out_of_reach(&self, enemy: Square) -> bool {
        self.board.distance(self.board.knight(), enemy).is_none()
    }
}

impl Proof for Knight {
    fn headline(&self) -> String {
        let answer =
            self.tour.as_ref().map_or("answer -1".into(), |tour| counted(tour.moves, "move"));
        let enemies = match self.board.enemies().len() {
            1 => "1 enemy".into(),
            enemies => format!("{enemies} enemies"),
        };
        format!("knight on {} × {}, {enemies}, {answer}", self.board.rows(), self.board.cols())
    }

    fn text(&self, page: &mut Page, options: Options) -> fmt::Result {
        text::write(self, page, options)
    }

    fn json(&self, case: u64, out: &mut Formatter, _: Options) -> fmt::Result {
        json::write(self, case, out)
    }

    fn svg(&self, out: &mut Formatter, title: &str) -> fmt::Result {
        picture::draw(self, out, title)
    }
}
