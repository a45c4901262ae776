//! Changes to the program. Each updates the inverse and keeps the basis dual feasible, so that
//! solving goes on from where it was.

use super::{Entry, LANES, NONE, Simplex, Variable, vectors::retain_marked};

/// The coefficients that a new row has room for.
const USUAL_ROW_LENGTH: usize = 24;

impl Simplex {
    /// Adds a variable between 0 and 1 with `coefficients` by row.
    pub(in crate::search) fn add_column(
        &mut self,
        cost: f64,
        coefficients: impl Iterator<Item = (usize, f32)>,
    ) {
        let variable = self.add_variable(cost, (0.0, 1.0));
        for (row, coefficient) in coefficients {
            let dual = self.basis.reduced[self.logical(row)];
            self.basis.reduced[variable] -= f64::from(coefficient) * dual;
            self.add_entry(row, variable, coefficient);
        }
        self.move_to_best_bound(variable);
    }

    /// Adds a row with `coefficients` by variable. Its logical variable gets `bounds` and joins the
    /// basis.
    pub(in crate::search) fn add_row(
        &mut self,
        bounds: (f64, f64),
        coefficients: impl Iterator<Item = (usize, f32)>,
    ) {
        let row = self.rows.len();
        let logical = self.add_variable(0.0, bounds);
        self.rows.push(Vec::with_capacity(USUAL_ROW_LENGTH));
        self.add_entry(row, logical, -1.0);
        coefficients.for_each(|(variable, coefficient)| self.add_entry(row, variable, coefficient));

        let basis = &mut self.basis;
        // The lines are full, so they are copied into longer ones with room to grow.
        if row == basis.stride {
            let stride = (row + row / 8 + 8).next_multiple_of(LANES);
            let mut wider = Vec::with_capacity(stride * stride);
            for line in basis.inverse.chunks(row.max(1)) {
                wider.extend_from_slice(line);
                wider.resize(wider.len() + stride - row, 0.0);
            }
            (basis.inverse, basis.stride) = (wider, stride);
        }
        // The new line is the sum of the basic variables' lines, times their coefficients in this
        // row.
        basis.inverse.resize((row + 1) * basis.stride, 0.0);
        let (old, new) = basis.inverse.split_at_mut(row * basis.stride);
        let mut sum = 0.0;
        for &(variable, coefficient) in &self.rows[row][1..] {
            let Variable { value, position, .. } = basis.variables[variable as usize];
            sum += f64::from(coefficient) * value;
            if position != NONE {
                let line = &old[position as usize * basis.stride..][..row];
                new.iter_mut()
                    .zip(line)
                    .for_each(|(to, from)| *to += f64::from(coefficient) * from);
                self.effort += row as u64 / 2;
            }
        }
        new[row] = -1.0;
        basis.weights.push(new[..=row].iter().map(|entry| entry * entry).sum());
        basis.residual.push(0.0);
        basis.basic.push(logical as u32);
        (basis.variables[logical].value, basis.variables[logical].position) = (sum, row as u32);
    }

    /// Drops the variables that are not `kept`, and renumbers the rest in order. A logical one must
    /// be basic, and takes its row along. Any other must be at 0 and not basic.
    pub(in crate::search) fn retain(&mut self, kept: &[bool]) {
        self.apply_residual();
        let rows: Vec<_> = (0..self.rows.len()).filter(|&row| kept[self.logical(row)]).collect();
        let renumber = |count: &mut u32, &kept: &bool| {
            Some(std::mem::replace(count, *count + u32::from(kept)))
        };
        let numbers: Vec<_> = kept.iter().scan(0, renumber).collect();

        let basis = &mut self.basis;
        let mut size = 0;
        for position in 0..basis.basic.len() {
            let variable = basis.basic[position] as usize;
            if kept[variable] {
                let (from, to) = (position * basis.stride, size * basis.stride);
                for (new, &old) in rows.iter().enumerate() {
                    basis.inverse[to + new] = basis.inverse[from + old];
                }
                basis.inverse[to + rows.len()..to + basis.stride].fill(0.0);
                basis.weights[size] = basis.weights[position];
                basis.basic[size] = numbers[variable];
                basis.variables[variable].position = size as u32;
                size += 1;
            }
        }
        basis.inverse.truncate(size * basis.stride);
        basis.weights.truncate(size);
        basis.basic.truncate(size);
        basis.residual.truncate(size);
        retain_marked(&mut basis.variables, kept);
        retain_marked(&mut basis.reduced, kept);
        retain_marked(&mut basis.direction, kept);

        // The columns' linked lists are built anew from the rows that are left.
        self.rows.retain(|row| kept[row[0].0 as usize]);
        self.entries.clear();
        self.columns.clear();
        self.columns.resize(basis.variables.len(), NONE);
        for (row, coefficients) in self.rows.iter_mut().enumerate() {
            coefficients.retain(|&(variable, _)| kept[variable as usize]);
            for (variable, coefficient) in coefficients {
                *variable = numbers[*variable as usize];
                let first = &mut self.columns[*variable as usize];
                let next = std::mem::replace(first, self.entries.len() as u32);
                self.entries.push(Entry { row: row as u32, next, coefficient: *coefficient });
            }
        }
        self.effort += (size * size + 4 * self.entries.len()) as u64;
    }

    pub(in crate::search) fn set_bounds(&mut self, variable: usize, bounds: (f64, f64)) {
        if self.bounds(variable) != bounds {
            let changed = &mut self.basis.variables[variable];
            (changed.lower, changed.upper) = bounds;
            self.move_to_best_bound(variable);
        }
    }

    fn add_variable(&mut self, cost: f64, (lower, upper): (f64, f64)) -> usize {
        self.basis.variables.push(Variable { cost, lower, upper, value: 0.0, position: NONE });
        self.basis.reduced.push(cost);
        self.basis.direction.push(0.0);
        self.columns.push(NONE);
        self.columns.len() - 1
    }

    fn add_entry(&mut self, row: usize, variable: usize, coefficient: f32) {
        self.rows[row].push((variable as u32, coefficient));
        let next = std::mem::replace(&mut self.columns[variable], self.entries.len() as u32);
        self.entries.push(Entry { row: row as u32, next, coefficient });
    }
}
