//! Guesses the lines that the enemies stand in, and sorts the pieces along them.
//!
//! An order of the pieces gives nested borders, one after each piece, from which `stars.rs` picks
//! its handles. The borders should run the way that the shortest edges between the lines do.
//! Otherwise each such edge crosses several handles, and a fractional tour obeys the cut cheaply
//! by using a little of many of them.
//!
//! For a knight, that way is often a slant. Ten rows down take five moves whether they go one
//! column to the left or five to the right, so between shifted rows the shortest edges lean.

use super::cut::Set;
use super::graph::{Graph, KNIGHT, Support};
use super::union_find::UnionFind;

/// The fewest pieces in a line, and the most lines.
const MIN_LINE: usize = 5;
pub(super) const MAX_LINES: usize = 8;
/// The weight of a partner that is one move further than the nearest, whose weight is 1.
const SECOND_NEAREST_WEIGHT: f64 = 0.1;
/// How often each line is moved to where its partners pull it.
const ALIGNING_ROUNDS: usize = 20;

/// Guesses at the lines. The edges of `support` are joined in order of length, and whenever only a
/// few groups are left, the large ones among them are one guess.
pub(super) fn find_lines(graph: &Graph, support: &Support) -> Vec<Vec<Set>> {
    let mut edges: Vec<_> = support.iter().map(|&(edge, _)| edge).collect();
    edges.retain(|edge| edge.ends().0 != KNIGHT && edge.ends().1 != graph.exit());
    edges.sort_by_key(|&edge| graph.length(edge));
    let mut groups = UnionFind::new(graph.exit());
    let mut count = graph.exit();
    let mut choices = Vec::new();
    for level in edges.chunk_by(|&a, &b| graph.length(a) == graph.length(b)) {
        let joined = level.iter().filter(|&&edge| groups.join(edge)).count();
        count -= joined;
        if joined > 0 && count <= 2 * MAX_LINES {
            let mut lines = vec![Set::new(); graph.exit()];
            (0..graph.exit()).for_each(|piece| lines[groups.root(piece)].push(piece as u16));
            lines.retain(|line| line.len() >= MIN_LINE);
            choices.extend((2..=MAX_LINES).contains(&lines.len()).then_some(lines));
        }
    }
    choices
}

/// The pieces from one end of the board to the other, and those of each line from end to end. The
/// borders of this order meet the lines at right angles.
pub(super) fn straight_order(graph: &Graph, lines: &[Set]) -> Set {
    let distance = |a: u16, b: u16| graph.distance(a.into(), b.into());
    let farthest = |set: &[u16], from: u16| {
        set.iter().copied().max_by_key(|&piece| distance(from, piece)).unwrap_or(from)
    };
    let longest = lines.iter().max_by_key(|line| line.len()).expect("there are lines");
    let first = farthest(longest, longest[0]);
    let last = farthest(longest, first);
    let mut order: Set = (0..graph.exit() as u16).collect();
    // In a plane, this difference of squares orders the pieces by their projection on the longest
    // line.
    order.sort_by_key(|&piece| distance(first, piece).pow(2) - distance(last, piece).pow(2));
    // A knight's distances are not quite a plane's, so each line's pieces are sorted again among
    // their own places, by the distance from that line's end.
    for line in lines {
        let end = farthest(line, farthest(line, first));
        let mut sorted = line.clone();
        sorted.sort_by_key(|&piece| distance(end, piece));
        let places = order.iter_mut().filter(|piece| line.binary_search(piece).is_ok());
        places.zip(sorted).for_each(|(place, piece)| *place = piece);
    }
    order
}

/// The pieces in an order whose borders follow the shortest edges between the lines.
///
/// The pieces of each line are numbered as they come in `straight`. Each line's numbers are then
/// shifted so that, by least squares, a piece's number is near those of its *partners*, the nearest
/// pieces of other lines. A piece in no line gets the mean of its partners' numbers.
pub(super) fn slanted_order(graph: &Graph, lines: &[Set], straight: &[u16]) -> Set {
    let mut line_of = vec![None; graph.exit()];
    for (index, line) in lines.iter().enumerate() {
        line.iter().for_each(|&piece| line_of[usize::from(piece)] = Some(index));
    }
    let mut numbers = vec![0.0; graph.exit()];
    let mut lengths = [0.0; MAX_LINES];
    for piece in straight.iter().map(|&piece| usize::from(piece)) {
        if let Some(line) = line_of[piece] {
            lengths[line] += 1.0;
            numbers[piece] = lengths[line];
        }
    }
    // Each partner of a piece, with its line and its weight.
    let partners = |piece: usize| {
        let (row, own) = (graph.row(piece), line_of[piece]);
        let others = lines.iter().enumerate().filter(move |&(line, _)| Some(line) != own);
        let others =
            others.flat_map(|(line, set)| set.iter().map(move |&at| (usize::from(at), line)));
        let nearest = others.clone().map(|(other, _)| row[other]).min().expect("two lines");
        others.filter(move |&(other, _)| row[other] <= nearest + 1).map(move |(other, line)| {
            (other, line, if row[other] == nearest { 1.0 } else { SECOND_NEAREST_WEIGHT })
        })
    };

    // For each two lines, the weight of the partners between them. For each line, how far its
    // partners' numbers are ahead of its own, times their weights.
    let mut weights = [[0.0; MAX_LINES]; MAX_LINES];
    let mut leads = [0.0; MAX_LINES];
    for (piece, own) in (0..graph.exit()).filter_map(|piece| Some((piece, line_of[piece]?))) {
        partners(piece).for_each(|(other, line, weight)| {
            let lead = weight * (numbers[other] - numbers[piece]);
            weights[own][line] += weight;
            weights[line][own] += weight;
            leads[own] += lead;
            leads[line] -= lead;
        });
    }
    let mut shifts = [0.0; MAX_LINES];
    for line in (0..ALIGNING_ROUNDS).flat_map(|_| 0..lines.len()) {
        let pull: f64 =
            weights[line].iter().zip(shifts).map(|(weight, shift)| weight * shift).sum();
        shifts[line] = (leads[line] + pull) / weights[line].iter().sum::<f64>();
    }

    let shifted = |piece: usize| match line_of[piece] {
        Some(line) => numbers[piece] + shifts[line],
        None => {
            let (sum, total) = partners(piece).fold((0.0, 0.0), |sums, (other, line, weight)| {
                (sums.0 + weight * (numbers[other] + shifts[line]), sums.1 + weight)
            });
            sum / total
        }
    };
    let numbers: Vec<_> = (0..graph.exit()).map(shifted).collect();
    let mut order = straight.to_vec();
    order.sort_by(|&a, &b| numbers[usize::from(a)].total_cmp(&numbers[usize::from(b)]));
    order
}
