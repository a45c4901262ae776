//! Repairs the rounding errors that pile up as the inverse is updated from pivot to pivot.

use super::{DUAL_TOLERANCE, NONE, PRIMAL_TOLERANCE, Simplex};

/// A variable goes to its other bound if its corrected reduced cost has the wrong sign by this much.
const FLIP_TOLERANCE: f64 = 100.0 * DUAL_TOLERANCE;

impl Simplex {
    /// Goes back to the basis of logical variables, which has no rounding errors.
    pub(in crate::search) fn restart(&mut self) {
        let basis = &mut self.basis;
        for (variable, reduced) in basis.variables.iter_mut().zip(&mut basis.reduced) {
            (variable.value, variable.position, *reduced) = (0.0, NONE, variable.cost);
        }
        basis.inverse.fill(0.0);
        basis.weights.fill(1.0);
        basis.residual.fill(0.0);
        basis.direction.fill(0.0);
        (basis.objective, basis.pivots) = (0.0, 0);
        for (position, row) in self.rows.iter().enumerate() {
            basis.basic[position] = row[0].0;
            basis.variables[row[0].0 as usize].position = position as u32;
            basis.inverse[position * basis.stride + position] = -1.0;
        }
        (0..self.columns.len()).for_each(|variable| self.move_to_best_bound(variable));
    }

    /// Corrects the duals and the values by one round of iterative refinement. If the values are
    /// too far off for that, it restarts.
    pub(in crate::search) fn refresh(&mut self) {
        self.apply_residual();
        self.ray = 0.0;
        let mut duals = self.duals();
        let reduced_cost = |simplex: &Self, duals: &[f64], variable: usize| {
            let priced: f64 = simplex.column(variable).map(|(row, entry)| entry * duals[row]).sum();
            simplex.basis.variables[variable].cost - priced
        };
        let old = duals.clone();
        let lines = self.basis.inverse.chunks(self.basis.stride);
        for (position, line) in lines.enumerate() {
            let error = reduced_cost(self, &old, self.basis.basic[position] as usize);
            duals.iter_mut().zip(line).for_each(|(dual, entry)| *dual += error * entry);
            self.basis.weights[position] = line.iter().map(|entry| entry * entry).sum();
        }
        for (row, residual) in self.rows.iter().zip(&mut self.basis.residual) {
            let term = |&(variable, coefficient): &(u32, f32)| {
                f64::from(coefficient) * self.basis.variables[variable as usize].value
            };
            *residual = row.iter().map(term).sum();
        }
        if !self.basis.residual.iter().all(|residual| residual.abs() < PRIMAL_TOLERANCE) {
            return self.restart();
        }
        for variable in 0..self.columns.len() {
            let reduced =
                if self.is_basic(variable) { 0.0 } else { reduced_cost(self, &duals, variable) };
            self.basis.reduced[variable] = reduced;
            if reduced * self.basis.direction[variable] < -FLIP_TOLERANCE {
                self.move_to_best_bound(variable);
            }
        }
        self.apply_residual();
        let basis = &mut self.basis;
        basis.objective =
            basis.variables.iter().map(|variable| variable.cost * variable.value).sum();
        basis.pivots = 0;
    }
}
