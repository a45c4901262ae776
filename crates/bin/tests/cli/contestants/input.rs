//! An input file as the programs see it, and the judging of what they make of it.

use std::{cell::OnceCell, fmt};

use super::{knight, puzzle, slow};

/// A mistaken program, which runs on one file until its first failure.
pub(super) type Program = fn(&Input) -> Option<Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Problem {
    Puzzle,
    Knight,
}

impl Problem {
    /// The programs that give wrong answers or crash, each with audit's name for its mistake.
    pub(super) fn wrong_programs(self) -> &'static [(&'static str, Program)] {
        match self {
            Self::Puzzle => puzzle::PROGRAMS,
            Self::Knight => knight::PROGRAMS,
        }
    }

    /// The programs that are too slow, each with audit's name for its mistake.
    pub(super) fn slow_programs(self) -> &'static [(&'static str, Program)] {
        match self {
            Self::Puzzle => slow::PUZZLE_PROGRAMS,
            Self::Knight => slow::KNIGHT_PROGRAMS,
        }
    }
}

/// What a problem's statement promises, from which a contestant takes the sizes of arrays.
#[derive(Clone, Copy, Debug)]
pub(super) struct Statement {
    pub(super) problem: Problem,
    pub(super) max_side: usize,
    pub(super) max_enemies: usize,
    /// Whether boards of one row or column, even × even puzzles and unreachable enemies may occur.
    pub(super) allows_any_board: bool,
}

impl Statement {
    /// The bounds that audit and `gen --suite` have by default.
    pub(super) const PUZZLE: Self =
        Self { problem: Problem::Puzzle, max_side: 999, max_enemies: 0, allows_any_board: false };
    pub(super) const KNIGHT: Self =
        Self { problem: Problem::Knight, max_side: 105, max_enemies: 10, allows_any_board: false };

    /// The flags that give audit these bounds.
    pub(super) fn flags(self) -> String {
        let (side, enemies) = (self.max_side, self.max_enemies);
        let (flags, for_any_board) = match self.problem {
            Problem::Puzzle => ("-p puzzle".into(), "--min-side 1 --allow-even"),
            Problem::Knight => {
                (format!("-p knight --max-enemies {enemies}"), "--allow-unreachable")
            }
        };
        let for_any_board = if self.allows_any_board { for_any_board } else { "" };
        format!("{flags} --max-side {side} {for_any_board}")
    }

    /// The cells of the largest board.
    pub(super) fn max_cells(self) -> usize {
        let needs_odd_side = self.problem == Problem::Puzzle && !self.allows_any_board;
        if needs_odd_side && self.max_side.is_multiple_of(2) {
            self.max_side * (self.max_side - 1)
        } else {
            self.max_side * self.max_side
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) rows: usize,
    pub(super) cols: usize,
    /// The cells, row by row.
    pub(super) cells: Vec<i64>,
}

/// What a program does on one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Solvable(bool),
    Moves(i64),
    PrintsNothing,
    OverrunsArray,
    LooksOffTheBoard,
    /// It answers the case right but reads too little of it, and so fails later in the file.
    LosesItsPlace,
    /// It has passed the budget, with this many operations since the start of the file.
    TooSlow(u64),
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Solvable(yes) => out.write_str(if yes { "YES" } else { "NO" }),
            Self::Moves(moves) => write!(out, "{moves}"),
            _ => write!(out, "{self:?}"),
        }
    }
}

/// The first case of a file that a program gets wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Failure {
    /// The case, from 1.
    pub(super) case: usize,
    pub(super) outcome: Outcome,
}

pub(super) struct Input {
    pub(super) statement: Statement,
    pub(super) text: String,
    pub(super) cases: Vec<Case>,
    /// The right answers, which are found only when they are needed.
    answers: Vec<OnceCell<Outcome>>,
}

impl Input {
    pub(super) fn new(statement: Statement, text: String) -> Self {
        let mut numbers = text.split_ascii_whitespace().map(|word| word.parse::<i64>().unwrap());
        if statement.problem == Problem::Knight {
            numbers.next();
        }
        let mut cases = Vec::new();
        while let (Some(rows @ 1..), Some(cols)) = (numbers.next(), numbers.next()) {
            let (rows, cols) = (rows as usize, cols as usize);
            cases.push(Case { rows, cols, cells: numbers.by_ref().take(rows * cols).collect() });
        }
        Self { statement, answers: vec![OnceCell::new(); cases.len()], cases, text }
    }

    /// What the right program prints for a case, counted from 1.
    pub(super) fn answer(&self, case: usize) -> Outcome {
        let solve = match self.statement.problem {
            Problem::Puzzle => puzzle::right,
            Problem::Knight => knight::right,
        };
        match self.answers.get(case - 1) {
            Some(answer) => *answer.get_or_init(|| solve(&self.cases[case - 1])),
            None => Outcome::PrintsNothing,
        }
    }

    /// Finds the first of a program's `outcomes` that is wrong, missing or one too many.
    pub(super) fn judge(&self, mut outcomes: impl Iterator<Item = Outcome>) -> Option<Failure> {
        (1..=self.cases.len() + 1).find_map(|case| {
            let outcome = outcomes.next().unwrap_or(Outcome::PrintsNothing);
            (outcome != self.answer(case)).then_some(Failure { case, outcome })
        })
    }

    /// Judges a program that reads each case correctly and then calls `solve`.
    pub(super) fn each_case(&self, solve: impl FnMut(&Case) -> Outcome) -> Option<Failure> {
        self.judge(self.cases.iter().map(solve))
    }
}
