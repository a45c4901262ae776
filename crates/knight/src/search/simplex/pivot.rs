//! One iteration of the dual simplex method.
//!
//! A basic variable that is outside its bounds is chosen to leave the basis. Its row of the
//! tableau, the *pivot row*, shows which other variables could bring it back. The ratio test picks
//! one of them to enter, so that all reduced costs keep their signs. Then the values, the reduced
//! costs and the inverse are updated.

use super::vectors::{subtract_dense, subtract_sparse, to_sparse};
use super::{
    Basis, DUAL_TOLERANCE, LANES, NONE, PRIMAL_TOLERANCE, Simplex, Status, Variable, column,
};

/// A smaller entry of the pivot row is never pivoted on, since dividing by it would magnify errors.
const MIN_PIVOT: f64 = 1e-6;
/// Smaller entries of the inverse are rounding errors.
const NOISE: f64 = 1e-11;

/// A variable that may enter the basis.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    variable: u32,
    /// The size of its entry in the pivot row.
    size: f64,
    /// The dual step that takes its reduced cost to 0, and the step that takes it too far.
    ratio: f64,
    limit: f64,
}

/// The ratio test found that no variable can bring the leaving one within its bounds, so the program
/// has no solution.
struct Infeasible {
    /// The dual step that passes the last candidate.
    ratio: f64,
    /// How fast the objective still rises beyond that step.
    slope: f64,
}

impl Simplex {
    /// One pivot, if one is needed.
    pub(super) fn iterate(&mut self, cutoff: f64) -> Status {
        self.apply_residual();
        self.ray = 0.0;
        if self.basis.objective > cutoff {
            return Status::CutOff;
        }
        let Some((position, excess)) = self.choose_leaving() else { return Status::Optimal };
        self.compute_pivot_row(position);
        match self.choose_entering(excess) {
            Ok(entering) => {
                self.pivot(position, entering, excess);
                Status::Paused
            }
            Err(Infeasible { ratio, slope }) => {
                // The duals can rise without end, and the certificate needs some that pass the cutoff.
                let step = ratio + (cutoff + 1.0 - self.basis.objective) / slope;
                self.ray = step.copysign(excess);
                Status::CutOff
            }
        }
    }

    /// The position in the basis whose variable is furthest outside its bounds, relative to its
    /// steepest-edge weight. With it comes its *excess*: positive above the upper bound, and
    /// negative below the lower. `None` if the basis is optimal.
    fn choose_leaving(&self) -> Option<(usize, f64)> {
        let (mut best, mut steepest) = (None, 0.0);
        for (position, (&variable, &weight)) in
            self.basis.basic.iter().zip(&self.basis.weights).enumerate()
        {
            let Variable { lower, upper, value, .. } = self.basis.variables[variable as usize];
            let (below, above) = (lower - value, value - upper);
            let outside = if below > above { below } else { above };
            let score = if outside > PRIMAL_TOLERANCE { outside * outside / weight } else { 0.0 };
            if score > steepest {
                (best, steepest) =
                    (Some((position, if below > above { -below } else { above })), score);
            }
        }
        best
    }

    fn compute_pivot_row(&mut self, position: usize) {
        let line = &self.basis.inverse[position * self.basis.stride..][..self.rows.len()];
        to_sparse(line, NOISE, &mut self.line);
        self.pivot_row.clear();
        self.pivot_row.resize(self.columns.len(), 0.0);
        let pivot_row = &mut self.pivot_row[..];
        for &(row, factor) in &self.line {
            let row = &self.rows[row as usize];
            for &(variable, coefficient) in row {
                pivot_row[variable as usize] += factor * f64::from(coefficient);
            }
            self.effort += row.len() as u64;
        }
        self.effort += 2 * (self.columns.len() + self.rows.len()) as u64;
    }

    /// The long-step ratio test. It goes through the candidates by their ratio, and among nearly
    /// equal ones takes the largest pivot first, as Harris does. A candidate that cannot remove the
    /// excess even at its other bound is put in `flips`, to be moved there, and the first that can
    /// is returned.
    fn choose_entering(&mut self, excess: f64) -> Result<usize, Infeasible> {
        let Basis { variables, reduced, direction, .. } = &self.basis;
        let sign = excess.signum();
        self.eligible.resize(self.pivot_row.len(), 0);
        // Each variable is written and only the eligible ones are counted, which avoids a branch.
        let eligible = &mut self.eligible[..];
        let mut count = 0;
        for (variable, (entry, direction)) in self.pivot_row.iter().zip(direction).enumerate() {
            eligible[count] = variable as u32;
            count += usize::from(sign * entry * direction > MIN_PIVOT);
        }
        self.candidates.clear();
        self.candidates.extend(eligible[..count].iter().map(|&variable| {
            let at = variable as usize;
            let size = self.pivot_row[at].abs();
            let room = reduced[at] * direction[at];
            let scale = size.recip();
            Candidate {
                variable,
                size,
                ratio: room * scale,
                limit: (room + DUAL_TOLERANCE) * scale,
            }
        }));
        self.flips.clear();
        let mut slope = excess.abs();
        let mut ratio = 0.0;
        while !self.candidates.is_empty() {
            let limits = self.candidates.iter().map(|candidate| candidate.limit);
            let limit = limits.fold(f64::INFINITY, |a, b| if b < a { b } else { a });
            let (mut best, mut largest) = (0, 0.0);
            for (index, candidate) in self.candidates.iter().enumerate() {
                if candidate.ratio <= limit && candidate.size > largest {
                    (best, largest) = (index, candidate.size);
                }
            }
            self.effort += 2 * self.candidates.len() as u64;
            let Candidate { variable, size, .. } = self.candidates.swap_remove(best);
            let Variable { lower, upper, .. } = variables[variable as usize];
            slope -= size * (upper - lower);
            if slope <= PRIMAL_TOLERANCE {
                return Ok(variable as usize);
            }
            ratio = limit;
            self.flips.push(variable);
        }
        Err(Infeasible { ratio, slope })
    }

    /// Exchanges the variable at `position` of the basis for `entering`.
    fn pivot(&mut self, position: usize, entering: usize, excess: f64) {
        // The flips move the leaving variable at once. The other basic variables follow when the
        // residual is next applied.
        let leaving = self.basis.basic[position] as usize;
        let mut rest = excess;
        for index in 0..self.flips.len() {
            let variable = self.flips[index] as usize;
            let before = self.value(variable);
            self.move_to_bound(variable, -self.basis.direction[variable]);
            rest -= self.pivot_row[variable] * (self.value(variable) - before);
        }

        let basis = &mut self.basis;
        let pivot = self.pivot_row[entering];
        let room = (basis.reduced[entering] * basis.direction[entering]).max(0.0);
        let dual_step = room * basis.direction[entering] / pivot;
        basis.objective += dual_step * rest;
        basis
            .reduced
            .iter_mut()
            .zip(&self.pivot_row)
            .for_each(|(cost, entry)| *cost -= dual_step * entry);
        (basis.reduced[entering], basis.reduced[leaving]) = (0.0, -dual_step);

        // The entering variable's column of the tableau says how each line of the inverse changes.
        self.pivot_column.clear();
        self.pivot_column.resize(basis.basic.len(), 0.0);
        for (row, coefficient) in column(&self.entries, self.columns[entering]) {
            for (sum, line) in
                self.pivot_column.iter_mut().zip(basis.inverse.chunks_exact(basis.stride))
            {
                *sum += coefficient * line[row];
            }
            self.effort += basis.basic.len() as u64;
        }

        // The entering variable takes over the whole excess, as if nothing had been flipped. The
        // flips are still in the residual, and applying that corrects it.
        let step = excess / pivot;
        self.line.iter_mut().for_each(|(_, entry)| *entry /= pivot);
        self.pivot_column[position] = 0.0;
        let size = basis.basic.len();
        self.dense_line.clear();
        self.dense_line.resize(size.next_multiple_of(LANES), 0.0);
        self.line.iter().for_each(|&(row, entry)| self.dense_line[row as usize] = entry);
        for (other, &factor) in self.pivot_column.iter().enumerate() {
            if factor.abs() > NOISE {
                basis.variables[basis.basic[other] as usize].value -= step * factor;
                let line = &mut basis.inverse[other * basis.stride..][..basis.stride];
                let weight = if LANES * self.line.len() > size {
                    subtract_dense(line, factor, &self.dense_line)
                } else {
                    basis.weights[other] + subtract_sparse(line, factor, &self.line)
                };
                basis.weights[other] = weight.max(MIN_PIVOT);
                self.effort += self.line.len().min(size / LANES) as u64;
            }
        }
        basis.inverse[position * basis.stride..][..size].copy_from_slice(&self.dense_line[..size]);
        basis.weights[position] = self.line.iter().map(|(_, entry)| entry * entry).sum();

        basis.basic[position] = entering as u32;
        basis.variables[entering].value += step;
        basis.variables[entering].position = position as u32;
        basis.direction[entering] = 0.0;
        let left = &mut basis.variables[leaving];
        left.position = NONE;
        left.value = if excess > 0.0 { left.upper } else { left.lower };
        basis.direction[leaving] = if left.lower == left.upper { 0.0 } else { -excess.signum() };
        basis.pivots += 1;
    }
}
