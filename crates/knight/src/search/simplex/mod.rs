//! A dual simplex method for small programs whose rows, columns and bounds keep changing.
//!
//! Branch and cut solves a long series of programs, each a little different from the last, so every
//! solution must start from the one before. The dual method suits that. It keeps a basis whose
//! objective is a lower bound, and pivots until no variable is outside its bounds. It can also stop
//! early, once that bound passes a cutoff.
//!
//! Each row has a *logical* variable that equals its sum. The row `x + y = 2` becomes
//! `x + y - s = 0` with `s` between 2 and 2, so the program is `A x = 0` with bounds. Every
//! variable has two finite bounds. Any basis is then dual feasible once the variables outside it
//! stand at the right bound, and so no change needs a first phase.
//!
//! The inverse of the basis is kept as a dense matrix, which makes rows cheap to add and drop and
//! gives exact steepest-edge weights. Its rows are called *lines* here, to tell them from the
//! program's.
//!
//! `pivot.rs` has one iteration, `edit.rs` the changes to the program, and `refresh.rs` the repair
//! of rounding errors. No result is trusted: see [`super::certificate`].

mod edit;
mod pivot;
mod refresh;
mod vectors;

pub(super) use vectors::retain_marked;

use pivot::Candidate;
use vectors::to_sparse;

/// How far a variable may lie outside its bounds.
const PRIMAL_TOLERANCE: f64 = 1e-6;
/// How far a reduced cost may have the wrong sign.
const DUAL_TOLERANCE: f64 = 1e-8;
/// The pivots between two corrections of the rounding errors.
const REFRESH_PERIOD: u32 = 400;
/// Lines are padded to a multiple of this, for the compiler's vectoriser.
const LANES: usize = 4;
const NONE: u32 = u32::MAX;

/// Why [`Simplex::solve`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Optimal,
    /// The optimum is above the cutoff, or there is no solution.
    CutOff,
    /// More pivots are needed.
    Paused,
}

#[derive(Clone, Copy)]
struct Variable {
    cost: f64,
    lower: f64,
    upper: f64,
    value: f64,
    /// Its place in the basis, or `NONE`.
    position: u32,
}

/// A coefficient, in a linked list for each column.
#[derive(Clone, Copy)]
struct Entry {
    row: u32,
    next: u32,
    coefficient: f32,
}

/// Everything that a pivot changes, so that [`Simplex::probe`] can save and restore it.
#[derive(Clone, Default)]
struct Basis {
    variables: Vec<Variable>,
    /// The reduced cost of each variable.
    reduced: Vec<f64>,
    /// The way each variable can move: 1 up, -1 down, 0 if it is basic or fixed.
    direction: Vec<f64>,
    /// The variable in each position.
    basic: Vec<u32>,
    /// One line of `stride` numbers for each position.
    inverse: Vec<f64>,
    stride: usize,
    /// The squared norm of each line, which is its steepest-edge weight.
    weights: Vec<f64>,
    /// `A x`, which the basic variables have yet to make up for.
    residual: Vec<f64>,
    objective: f64,
    /// The pivots since rounding errors were last corrected.
    pivots: u32,
}

impl Basis {
    /// Becomes a clone of `other`, but reuses its own memory for the inverse, which is large.
    fn copy_from(&mut self, other: &mut Self) {
        let mut inverse = std::mem::take(&mut self.inverse);
        let original = std::mem::take(&mut other.inverse);
        inverse.clone_from(&original);
        *self = Self { inverse, ..other.clone() };
        other.inverse = original;
    }
}

#[derive(Default)]
pub(super) struct Simplex {
    /// Variables with their coefficients. The logical variable comes first.
    rows: Vec<Vec<(u32, f32)>>,
    /// For each variable, where its list in `entries` begins.
    columns: Vec<u32>,
    entries: Vec<Entry>,
    basis: Basis,
    /// The basis to return to after a probe.
    saved: Basis,
    /// The step along `line` that takes the duals of an infeasible program past the cutoff.
    ray: f64,
    /// The non-zero part of the leaving variable's line of the inverse.
    line: Vec<(u32, f64)>,
    /// This and the fields below it, up to `flips`, are scratch memory for one pivot.
    dense_line: Vec<f64>,
    pivot_row: Vec<f64>,
    pivot_column: Vec<f64>,
    eligible: Vec<u32>,
    candidates: Vec<Candidate>,
    flips: Vec<u32>,
    /// Arithmetic operations so far, roughly.
    pub(super) effort: u64,
}

impl Simplex {
    pub(super) fn with_capacity(rows: usize, variables: usize) -> Self {
        let rows = rows.next_multiple_of(LANES);
        let basis = Basis {
            variables: Vec::with_capacity(variables),
            reduced: Vec::with_capacity(variables),
            direction: Vec::with_capacity(variables),
            basic: Vec::with_capacity(rows),
            inverse: Vec::with_capacity(rows * rows),
            stride: rows,
            weights: Vec::with_capacity(rows),
            residual: Vec::with_capacity(rows),
            ..Basis::default()
        };
        Self {
            rows: Vec::with_capacity(rows),
            columns: Vec::with_capacity(variables),
            entries: Vec::with_capacity(4 * variables),
            basis,
            line: Vec::with_capacity(rows),
            flips: Vec::with_capacity(rows),
            ..Self::default()
        }
    }

    pub(super) fn objective(&self) -> f64 {
        self.basis.objective
    }

    pub(super) fn value(&self, variable: usize) -> f64 {
        self.basis.variables[variable].value
    }

    pub(super) fn is_basic(&self, variable: usize) -> bool {
        self.basis.variables[variable].position != NONE
    }

    pub(super) fn bounds(&self, variable: usize) -> (f64, f64) {
        (self.basis.variables[variable].lower, self.basis.variables[variable].upper)
    }

    /// The logical variable of `row`.
    pub(super) fn logical(&self, row: usize) -> usize {
        self.rows[row][0].0 as usize
    }

    /// The multiplier of each row, after [`Simplex::solve`].
    pub(super) fn duals(&self) -> Vec<f64> {
        let mut duals: Vec<_> =
            (0..self.rows.len()).map(|row| self.basis.reduced[self.logical(row)]).collect();
        if self.ray != 0.0 {
            self.line.iter().for_each(|&(row, entry)| duals[row as usize] += self.ray * entry);
        }
        duals
    }

    /// Tries other `bounds` on one variable, and leaves the program as it was. Returns the optimum,
    /// or a lower bound on it if `pivots` pivots or `budget` effort run out first, and at most
    /// `cutoff`.
    pub(super) fn probe(
        &mut self,
        variable: usize,
        bounds: (f64, f64),
        cutoff: f64,
        pivots: u32,
        budget: u64,
    ) -> f64 {
        self.saved.copy_from(&mut self.basis);
        let deadline = self.effort + budget;
        self.set_bounds(variable, bounds);
        self.basis.pivots = 0;
        let mut status = Status::Paused;
        while status == Status::Paused && self.basis.pivots < pivots && self.effort < deadline {
            status = self.iterate(cutoff);
        }
        self.effort += self.saved.inverse.len() as u64 / 4;
        std::mem::swap(&mut self.basis, &mut self.saved);
        if status == Status::CutOff { cutoff } else { self.saved.objective.min(cutoff) }
    }

    /// Pivots until the optimum is known or above `cutoff`, or `budget` effort is spent.
    pub(super) fn solve(&mut self, cutoff: f64, budget: u64) -> Status {
        let deadline = self.effort + budget;
        loop {
            if self.basis.pivots >= REFRESH_PERIOD {
                self.refresh();
            }
            let status = self.iterate(cutoff);
            if status != Status::Paused || self.effort >= deadline {
                return status;
            }
        }
    }

    fn column(&self, variable: usize) -> impl Iterator<Item = (usize, f64)> {
        column(&self.entries, self.columns[variable])
    }

    /// Puts a variable outside the basis at the bound that its reduced cost asks for.
    fn move_to_best_bound(&mut self, variable: usize) {
        if !self.is_basic(variable) {
            self.move_to_bound(
                variable,
                if self.basis.reduced[variable] < 0.0 { -1.0 } else { 1.0 },
            );
        }
    }

    /// Moves a variable outside the basis to the bound from which it can go in `direction`. The
    /// basic variables follow only at the next [`Simplex::apply_residual`].
    fn move_to_bound(&mut self, variable: usize, direction: f64) {
        let basis = &mut self.basis;
        let Variable { lower, upper, value, .. } = &mut basis.variables[variable];
        let bound = if direction > 0.0 { *lower } else { *upper };
        let step = bound - std::mem::replace(value, bound);
        basis.direction[variable] = if lower == upper { 0.0 } else { direction };
        if step != 0.0 {
            basis.objective += step * basis.reduced[variable];
            for (row, coefficient) in column(&self.entries, self.columns[variable]) {
                basis.residual[row] += step * coefficient;
            }
        }
    }

    /// Moves the basic variables so that `A x = 0` holds again.
    fn apply_residual(&mut self) {
        let basis = &mut self.basis;
        to_sparse(&basis.residual, 0.0, &mut self.line);
        if self.line.is_empty() {
            return;
        }
        for (line, &variable) in basis.inverse.chunks(basis.stride).zip(&basis.basic) {
            let step: f64 = self.line.iter().map(|&(row, entry)| line[row as usize] * entry).sum();
            basis.variables[variable as usize].value -= step;
        }
        basis.residual.fill(0.0);
        self.effort += (self.line.len() * basis.basic.len()) as u64;
    }
}

/// The rows and coefficients of the list that begins at `first`.
fn column(entries: &[Entry], first: u32) -> impl Iterator<Item = (usize, f64)> {
    std::iter::successors(entries.get(first as usize), |entry| entries.get(entry.next as usize))
        .map(|entry| (entry.row as usize, entry.coefficient.into()))
}
