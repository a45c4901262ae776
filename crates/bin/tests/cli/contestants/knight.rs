//! The knight's right program, and one program for each mistake that gives a wrong answer or a
//! crash.

use std::collections::VecDeque;

use super::{
    arrays,
    input::{
        Case, Failure, Input,
        Outcome::{self, LooksOffTheBoard, Moves, OverrunsArray},
        Program,
    },
};

/// A row and a column.
type Square = (i64, i64);

/// The distance from each piece to each other piece. The knight is piece 0.
type Distances = Vec<Vec<i64>>;

pub(super) const INFINITY: i64 = 1_000_000;

/// The four moves down the board come first, and two up and one to the left comes last.
const MOVES: [(i64, i64); 8] =
    [(1, 2), (2, 1), (1, -2), (2, -1), (-1, 2), (-2, 1), (-1, -2), (-2, -1)];

/// The knight, and then the enemies in reading order.
fn pieces(case: &Case) -> Vec<Square> {
    let holding = |piece| (0..case.cells.len()).filter(move |&place| case.cells[place] == piece);
    let square = |place| ((place / case.cols) as i64, (place % case.cols) as i64);
    holding(3).chain(holding(1)).map(square).collect()
}

/// The flat index of a square, if it is on the board.
fn place(case: &Case, (row, col): Square) -> Option<usize> {
    let is_inside = (0..case.rows as i64).contains(&row) && (0..case.cols as i64).contains(&col);
    is_inside.then(|| row as usize * case.cols + col as usize)
}

/// Runs a breadth-first search from each piece. A square that it does not reach stays `unvisited`.
fn search(case: &Case, pieces: &[Square], moves: &[(i64, i64)], unvisited: i64) -> Distances {
    let from = |&start: &Square| {
        let mut steps = vec![unvisited; case.cells.len()];
        steps[place(case, start).unwrap()] = 0;
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some(((row, col), so_far)) = queue.pop_front() {
            for (down, right) in moves {
                let next = (row + down, col + right);
                if let Some(place) = place(case, next)
                    && steps[place] == unvisited
                {
                    steps[place] = so_far + 1;
                    queue.push_back((next, so_far + 1));
                }
            }
        }
        pieces.iter().map(|&piece| steps[place(case, piece).unwrap()]).collect()
    };
    pieces.iter().map(from).collect()
}

fn distances(case: &Case) -> Distances {
    search(case, &pieces(case), &MOVES, INFINITY)
}

/// For each enemy, the length of the shortest tour that ends on it, by the subset DP.
fn tours_by_last_enemy(distances: &Distances) -> Vec<i64> {
    let enemies = distances.len() - 1;
    let mut best = vec![INFINITY; (1 << enemies) * enemies];
    for first in 0..enemies {
        best[(1 << first) * enemies + first] = distances[0][first + 1];
    }
    for taken in 1..1_usize << enemies {
        for last in 0..enemies {
            let so_far = best[taken * enemies + last];
            if so_far >= INFINITY {
                continue;
            }
            for next in (0..enemies).filter(|next| taken & 1 << next == 0) {
                let entry = &mut best[(taken | 1 << next) * enemies + next];
                *entry = (so_far + distances[last + 1][next + 1]).min(*entry);
            }
        }
    }
    best.split_off(best.len() - enemies)
}

fn shortest_tour(distances: &Distances) -> i64 {
    tours_by_last_enemy(distances).into_iter().min().unwrap_or(0)
}

/// Prints the best total, or −1 if no tour was found.
fn print(best: i64) -> Outcome {
    Moves(if best >= INFINITY { -1 } else { best })
}

pub(super) fn right(case: &Case) -> Outcome {
    print(shortest_tour(&distances(case)))
}

/// A program with the right distances, which prints −1 if an enemy is out of reach and `total` if
/// not.
fn with_total(input: &Input, total: fn(&Distances) -> i64) -> Option<Failure> {
    input.each_case(|case| {
        let distances = distances(case);
        Moves(if distances[0].contains(&INFINITY) { -1 } else { total(&distances) })
    })
}

fn length(distances: &Distances, tour: &[usize]) -> i64 {
    tour.windows(2).map(|pair| distances[pair[0]][pair[1]]).sum()
}

/// Completes `tour` by always taking the nearest enemy. `is_nearer` is `<` or `<=`, which decides
/// ties.
fn greedy(
    distances: &Distances,
    mut tour: Vec<usize>,
    is_nearer: fn(&i64, &i64) -> bool,
) -> Vec<usize> {
    while tour.len() < distances.len() {
        let (mut nearest, mut least) = (0, INFINITY);
        for (enemy, distance) in distances[tour[tour.len() - 1]].iter().enumerate() {
            if !tour.contains(&enemy) && is_nearer(distance, &least) {
                (nearest, least) = (enemy, *distance);
            }
        }
        tour.push(nearest);
    }
    tour
}

fn two_opt(distances: &Distances) -> i64 {
    let mut tour = greedy(distances, vec![0], i64::lt);
    loop {
        let before = length(distances, &tour);
        for first in 1..tour.len() {
            for last in first + 1..tour.len() {
                let mut changed = tour.clone();
                changed[first..=last].reverse();
                if length(distances, &changed) < length(distances, &tour) {
                    tour = changed;
                }
            }
        }
        if length(distances, &tour) == before {
            return before;
        }
    }
}

/// The length of a shortest spanning tree, by Kruskal's method.
fn spanning_tree(distances: &Distances) -> i64 {
    let pieces = distances.len();
    let mut edges: Vec<_> =
        (0..pieces).flat_map(|a| (0..a).map(move |b| (distances[a][b], a, b))).collect();
    edges.sort();
    let (mut component, mut total) = (Vec::from_iter(0..pieces), 0);
    for (distance, a, b) in edges {
        let (kept, merged) = (component[a], component[b]);
        if kept != merged {
            total += distance;
            component.iter_mut().filter(|label| **label == merged).for_each(|label| *label = kept);
        }
    }
    total
}

/// The special cases that the distance formula needs.
#[derive(Clone, Copy, PartialEq)]
enum Exception {
    NextSquare,
    Diagonal,
    Corner,
}

/// The usual closed form of the distance on an endless board, with some of its `exceptions`.
fn formula(case: &Case, a: Square, b: Square, exceptions: &[Exception]) -> i64 {
    let (down, right) = ((a.0 - b.0).abs(), (a.1 - b.1).abs());
    let (x, y) = (down.max(right), down.min(right));
    let (bottom, edge) = (case.rows as i64 - 1, case.cols as i64 - 1);
    let corners = [(0, 0), (0, edge), (bottom, 0), (bottom, edge)];
    let is_in_corner = corners.contains(&a) || corners.contains(&b);
    match (x, y) {
        (1, 0) if exceptions.contains(&Exception::NextSquare) => 3,
        (2, 2) if exceptions.contains(&Exception::Diagonal) => 4,
        (1, 1) if exceptions.contains(&Exception::Corner) && is_in_corner => 4,
        _ => x - y - 2 * (x - 2 * y).div_euclid(if 2 * y > x { 3 } else { 4 }),
    }
}

fn solve_by_formula(case: &Case, exceptions: &[Exception]) -> Outcome {
    let pieces = pieces(case);
    let from = |&a: &Square| pieces.iter().map(|&b| formula(case, a, b, exceptions)).collect();
    print(shortest_tour(&pieces.iter().map(from).collect()))
}

/// A program that knows that no formula holds on a narrow board, and searches there.
fn with_formula(input: &Input, exceptions: &[Exception]) -> Option<Failure> {
    input.each_case(|case| {
        if case.rows < 5 || case.cols < 5 {
            right(case)
        } else {
            solve_by_formula(case, exceptions)
        }
    })
}

fn with_moves(input: &Input, moves: &[(i64, i64)]) -> Option<Failure> {
    input.each_case(|case| print(shortest_tour(&search(case, &pieces(case), moves, INFINITY))))
}

/// Removes each case's enemies from its list one case too late.
fn with_old_enemies(input: &Input) -> Option<Failure> {
    let mut old_enemies = Vec::new();
    input.each_case(|case| {
        let read = pieces(case);
        let mut enemies = std::mem::replace(&mut old_enemies, read[1..].to_vec());
        enemies.extend(&read[1..]);
        // A square that is listed twice adds no move to a tour, but would double the time of the
        // DP.
        enemies.sort();
        enemies.dedup();
        if enemies.iter().any(|&enemy| place(case, enemy).is_none()) {
            return LooksOffTheBoard;
        }
        let pieces = [&read[..1], &enemies].concat();
        print(shortest_tour(&search(case, &pieces, &MOVES, INFINITY)))
    })
}

fn with_one_piece_too_few(input: &Input) -> Option<Failure> {
    let mut array = vec![(0, 0); input.statement.max_enemies];
    input.each_case(|case| {
        let mut count = 0;
        for piece in pieces(case) {
            let Some(entry) = array.get_mut(count) else { return OverrunsArray };
            *entry = piece;
            count += 1;
        }
        print(shortest_tour(&search(case, &array[..count], &MOVES, INFINITY)))
    })
}

pub(super) const PROGRAMS: &[(&str, Program)] = &[
    ("nearest-first", |input| {
        with_total(input, |distances| length(distances, &greedy(distances, vec![0], i64::lt)))
    }),
    ("nearest-last-tie", |input| {
        with_total(input, |distances| length(distances, &greedy(distances, vec![0], i64::le)))
    }),
    ("nearest-after-any", |input| {
        with_total(input, |distances| {
            let tours =
                (1..distances.len()).map(|first| greedy(distances, vec![0, first], i64::lt));
            tours.map(|tour| length(distances, &tour)).min().unwrap_or(0)
        })
    }),
    ("two-opt", |input| with_total(input, two_opt)),
    ("reading-order", |input| {
        with_total(input, |distances| length(distances, &Vec::from_iter(0..distances.len())))
    }),
    ("spanning-tree", |input| with_total(input, spanning_tree)),
    ("returns-to-start", |input| {
        with_total(input, |distances| {
            let tours = tours_by_last_enemy(distances);
            tours.iter().zip(1..).map(|(tour, last)| tour + distances[last][0]).min().unwrap_or(0)
        })
    }),
    ("formula-next-square", |input| with_formula(input, &[Exception::Diagonal, Exception::Corner])),
    ("formula-diagonal", |input| with_formula(input, &[Exception::NextSquare, Exception::Corner])),
    ("formula-in-a-corner", |input| {
        with_formula(input, &[Exception::NextSquare, Exception::Diagonal])
    }),
    ("formula-on-a-narrow-board", |input| {
        let exceptions = [Exception::NextSquare, Exception::Diagonal, Exception::Corner];
        input.each_case(|case| solve_by_formula(case, &exceptions))
    }),
    ("forward-moves-only", |input| with_moves(input, &MOVES[..4])),
    ("one-move-missing", |input| with_moves(input, &MOVES[..7])),
    ("sides-swapped", |input| {
        input.each_case(|case| right(&Case { rows: case.cols, cols: case.rows, ..case.clone() }))
    }),
    ("unreachable-added", |input| {
        input.each_case(|case| Moves(shortest_tour(&search(case, &pieces(case), &MOVES, -1))))
    }),
    ("no-enemy-unhandled", |input| {
        with_total(input, |distances| {
            tours_by_last_enemy(distances).into_iter().fold(INFINITY, i64::min)
        })
    }),
    ("best-not-reset", |input| {
        let mut best = INFINITY;
        input.each_case(|case| {
            best = best.min(shortest_tour(&distances(case)));
            print(best)
        })
    }),
    ("enemies-not-reset", with_old_enemies),
    ("one-case-only", |input| input.judge(input.cases.first().map(right).into_iter())),
    ("infinity-of-100", |input| with_total(input, |distances| shortest_tour(distances).min(100))),
    ("total-in-8-bits", |input| {
        with_total(input, |distances| (shortest_tour(distances) as i8).into())
    }),
    ("total-in-a-byte", |input| {
        with_total(input, |distances| (shortest_tour(distances) as u8).into())
    }),
    ("one-row-short", arrays::one_row_short),
    ("one-column-short", arrays::one_column_short),
    ("one-cell-short", arrays::one_cell_short),
    ("one-enemy-short", with_one_piece_too_few),
];
