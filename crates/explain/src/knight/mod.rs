//! The knight's proof: a route, and the method that showed none to be shorter.

mod picture;
mod text;

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use casemill_knight::{Board, Distances, Square, Tour};

use crate::{Options, Proof, counted, or_null, page::Page};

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
    /// The moves since the capture before, and since the start.
    leg: u64,
    total: u64,
}

impl Knight {
    pub(crate) fn new(board: Board, tour: Option<Tour>) -> Self {
        let tour = tour.ok_or_else(|| board.unreachable_enemy().expect("an enemy out of reach"));
        let mut knight = Self { board, tour, captures: Vec::new() };
        knight.captures = knight.follow_route();
        knight
    }

    /// An enemy falls when it is first stepped on, which may be before its turn in the tour.
    fn follow_route(&self) -> Vec<Capture> {
        let (mut standing, mut captures) = (self.board.enemies().to_vec(), Vec::<Capture>::new());
        for (total, square) in self.route() {
            if let Ok(index) = standing.binary_search(&square) {
                let leg = total - captures.last().map_or(0, |last| last.total);
                captures.push(Capture { square: standing.remove(index), leg, total });
            }
        }
        captures
    }

    /// The squares with the numbers of their moves. Without a tour, the knight stays where it is.
    fn route(&self) -> impl Iterator<Item = (u64, Square)> {
        let moved = self.tour.iter().flat_map(|tour| self.board.route(tour).skip(1));
        (0..).zip([self.board.knight()].into_iter().chain(moved))
    }

    /// The moves that land on each square. Only for a route that stays in a small part of the board.
    fn visits(&self) -> BTreeMap<Square, Vec<u64>> {
        let mut visits = BTreeMap::<_, Vec<_>>::new();
        self.route().for_each(|(total, square)| visits.entry(square).or_default().push(total));
        visits
    }

    fn moves(&self) -> u64 {
        self.tour.as_ref().map_or(0, |tour| tour.moves)
    }

    fn is_searched(&self) -> bool {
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

    fn json(&self, out: &mut Formatter, _: Options) -> fmt::Result {
        let (answer, method) = match &self.tour {
            Ok(tour) if self.is_searched() => {
                (tour.moves.cast_signed(), Some(r#""branch-and-cut""#))
            }
            Ok(tour) => (tour.moves.cast_signed(), Some(r#""subset-dp""#)),
            Err(_) => (-1, None),
        };
        write!(
            out,
            r#""problem":"knight","rows":{},"columns":{},"answer":{answer},"method":{},"unreachable":{},"captures":"#,
            self.board.rows(),
            self.board.cols(),
            or_null(method),
            or_null(self.tour.as_ref().err().map(|&enemy| pair(enemy))),
        )?;
        array(out, self.captures.iter().map(|capture| pair(capture.square)))?;
        write!(out, r#","legs":"#)?;
        array(out, self.captures.iter().map(|capture| capture.leg))?;
        write!(out, r#","route":"#)?;
        array(out, self.route().map(|(_, square)| pair(square)))
    }

    fn svg(&self, out: &mut Formatter, title: &str) -> fmt::Result {
        picture::draw(self, out, title)
    }
}

fn pair(square: Square) -> impl Display {
    fmt::from_fn(move |out| write!(out, "[{},{}]", square.row, square.col))
}

fn array(out: &mut Formatter, items: impl Iterator<Item = impl Display>) -> fmt::Result {
    write!(out, "[")?;
    for (nth, item) in items.enumerate() {
        write!(out, "{}{item}", if nth == 0 { "" } else { "," })?;
    }
    write!(out, "]")
}
