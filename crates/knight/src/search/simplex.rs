//! A dual simplex method for small programs whose rows, columns and bounds keep changing.
//!
//! Each row has a *logical* variable that equals its sum, so the program is `A x = 0` with bounds.
//! Every variable has two finite bounds. Any basis is then dual feasible once the other variables
//! stand at the right bound, and so every change is followed by a warm start.
//!
//! The inverse of the basis is kept whole, which makes rows cheap to add and drop and gives exact
//! steepest-edge weights. Nothing here is trusted: see [`super::certificate`].

/// How far a variable may lie outside its bounds.
const PRIMAL_TOLERANCE: f64 = 1e-6;
/// How far a reduced cost may have the wrong sign.
const DUAL_TOLERANCE: f64 = 1e-8;
const MIN_PIVOT: f64 = 1e-6;
/// Smaller entries of the inverse are rounding errors.
const NOISE: f64 = 1e-11;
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

/// A variable that may enter the basis.
#[derive(Clone, Copy)]
struct Candidate {
    variable: u32,
    /// The size of its entry in the pivot row.
    size: f64,
    /// The dual step that takes its reduced cost to 0, and the step that takes it too far.
    ratio: f64,
    limit: f64,
}

/// All that solving changes.
#[derive(Clone, Default)]
struct Basis {
    variables: Vec<Variable>,
    reduced: Vec<f64>,
    /// The way each variable can move: 1 up, -1 down, 0 if it is basic or fixed.
    freedom: Vec<f64>,
    /// The variable in each position.
    basic: Vec<u32>,
    /// One line of `stride` numbers for each position.
    inverse: Vec<f64>,
    stride: usize,
    /// The squared norm of each line.
    weights: Vec<f64>,
    /// `A x`, which the basic variables have yet to make up for.
    residual: Vec<f64>,
    objective: f64,
    pivots: u32,
}

impl Basis {
    /// A clone that keeps the memory of the inverse.
    fn copy_from(&mut self, other: &mut Self) {
        let (mut inverse, original) =
            (std::mem::take(&mut self.inverse), std::mem::take(&mut other.inverse));
        inverse.clone_from(&original);
        *self = Self { inverse, ..other.clone() };
        other.inverse = original;
    }
}

#[derive(Default)]
pub(super) struct Simplex {
    /// Variables with their coefficients. The logical variable comes first.
    rows: Vec<Vec<(u32, f32)>>,
    columns: Vec<u32>,
    entries: Vec<Entry>,
    basis: Basis,
    /// The basis to return to after a probe.
    saved: Basis,
    /// The step along `line` that takes the duals of an infeasible program past the cutoff.
    ray: f64,
    /// The non-zero part of the leaving variable's line of the inverse.
    line: Vec<(u32, f64)>,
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
            freedom: Vec::with_capacity(variables),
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

    /// Adds a variable between 0 and 1 with `coefficients` by row.
    pub(super) fn add_column(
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
        self.place(variable);
    }

    /// Adds a row with `coefficients` by variable, and with it one variable.
    pub(super) fn add_row(
        &mut self,
        bounds: (f64, f64),
        coefficients: impl Iterator<Item = (usize, f32)>,
    ) {
        let (row, logical) = (self.rows.len(), self.add_variable(0.0, bounds));
        self.rows.push(Vec::with_capacity(24));
        self.add_entry(row, logical, -1.0);
        coefficients.for_each(|(variable, coefficient)| self.add_entry(row, variable, coefficient));

        let basis = &mut self.basis;
        if row == basis.stride {
            let stride = (row + row / 8 + 8).next_multiple_of(LANES);
            let mut wider = Vec::with_capacity(stride * stride);
            for line in basis.inverse.chunks(row.max(1)) {
                wider.extend_from_slice(line);
                wider.resize(wider.len() + stride - row, 0.0);
            }
            (basis.inverse, basis.stride) = (wider, stride);
        }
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
    pub(super) fn retain(&mut self, kept: &[bool]) {
        self.settle();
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
        retain_marked(&mut basis.freedom, kept);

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

    pub(super) fn set_bounds(&mut self, variable: usize, bounds: (f64, f64)) {
        if self.bounds(variable) != bounds {
            let changed = &mut self.basis.variables[variable];
            (changed.lower, changed.upper) = bounds;
            self.place(variable);
        }
    }

    /// The optimum with other `bounds` on one variable, or a value below it after `pivots` pivots
    /// or `budget` effort. The program is left as it was.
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

    /// Goes back to the basis of logical variables, which has no rounding errors.
    pub(super) fn restart(&mut self) {
        let basis = &mut self.basis;
        for (variable, reduced) in basis.variables.iter_mut().zip(&mut basis.reduced) {
            (variable.value, variable.position, *reduced) = (0.0, NONE, variable.cost);
        }
        basis.inverse.fill(0.0);
        basis.weights.fill(1.0);
        basis.residual.fill(0.0);
        basis.freedom.fill(0.0);
        (basis.objective, basis.pivots) = (0.0, 0);
        for (position, row) in self.rows.iter().enumerate() {
            basis.basic[position] = row[0].0;
            basis.variables[row[0].0 as usize].position = position as u32;
            basis.inverse[position * basis.stride + position] = -1.0;
        }
        (0..self.columns.len()).for_each(|variable| self.place(variable));
    }

    /// Corrects the duals and the values by one round of iterative refinement.
    pub(super) fn refresh(&mut self) {
        self.settle();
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
            if reduced * self.basis.freedom[variable] < -100.0 * DUAL_TOLERANCE {
                self.place(variable);
            }
        }
        self.settle();
        let basis = &mut self.basis;
        basis.objective =
            basis.variables.iter().map(|variable| variable.cost * variable.value).sum();
        basis.pivots = 0;
    }

    fn add_variable(&mut self, cost: f64, (lower, upper): (f64, f64)) -> usize {
        self.basis.variables.push(Variable { cost, lower, upper, value: 0.0, position: NONE });
        self.basis.reduced.push(cost);
        self.basis.freedom.push(0.0);
        self.columns.push(NONE);
        self.columns.len() - 1
    }

    fn add_entry(&mut self, row: usize, variable: usize, coefficient: f32) {
        self.rows[row].push((variable as u32, coefficient));
        let next = std::mem::replace(&mut self.columns[variable], self.entries.len() as u32);
        self.entries.push(Entry { row: row as u32, next, coefficient });
    }

    fn column(&self, variable: usize) -> impl Iterator<Item = (usize, f64)> {
        column(&self.entries, self.columns[variable])
    }

    /// Puts a variable outside the basis at the bound that its reduced cost asks for.
    fn place(&mut self, variable: usize) {
        if !self.is_basic(variable) {
            self.shift(variable, if self.basis.reduced[variable] < 0.0 { -1.0 } else { 1.0 });
        }
    }

    /// Moves a variable outside the basis to the bound from which it has this `freedom`.
    fn shift(&mut self, variable: usize, freedom: f64) {
        let basis = &mut self.basis;
        let Variable { lower, upper, value, .. } = &mut basis.variables[variable];
        let bound = if freedom > 0.0 { *lower } else { *upper };
        let step = bound - std::mem::replace(value, bound);
        basis.freedom[variable] = if lower == upper { 0.0 } else { freedom };
        if step != 0.0 {
            basis.objective += step * basis.reduced[variable];
            for (row, coefficient) in column(&self.entries, self.columns[variable]) {
                basis.residual[row] += step * coefficient;
            }
        }
    }

    /// Lets the basic variables make up for the residual.
    fn settle(&mut self) {
        let basis = &mut self.basis;
        gather(&basis.residual, 0.0, &mut self.line);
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

    /// One pivot, if one is needed.
    fn iterate(&mut self, cutoff: f64) -> Status {
        self.settle();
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
            Err((ratio, slope)) => {
                let step = ratio + (cutoff + 1.0 - self.basis.objective) / slope;
                self.ray = step.copysign(excess);
                Status::CutOff
            }
        }
    }

    /// The position with the steepest edge, and how far its variable is above or below its bounds.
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
        gather(line, NOISE, &mut self.line);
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

    /// The long-step ratio test, with Harris's preference for large pivots. Variables that are
    /// passed go to `flips`. If all are, the error is the last ratio and the slope that is left.
    fn choose_entering(&mut self, excess: f64) -> Result<usize, (f64, f64)> {
        let Basis { variables, reduced, freedom, .. } = &self.basis;
        let sign = excess.signum();
        self.eligible.resize(self.pivot_row.len(), 0);
        let (eligible, mut count) = (&mut self.eligible[..], 0);
        for (variable, (entry, freedom)) in self.pivot_row.iter().zip(freedom).enumerate() {
            eligible[count] = variable as u32;
            count += usize::from(sign * entry * freedom > MIN_PIVOT);
        }
        self.candidates.clear();
        self.candidates.extend(eligible[..count].iter().map(|&variable| {
            let at = variable as usize;
            let (size, room) = (self.pivot_row[at].abs(), reduced[at] * freedom[at]);
            let scale = size.recip();
            Candidate {
                variable,
                size,
                ratio: room * scale,
                limit: (room + DUAL_TOLERANCE) * scale,
            }
        }));
        self.flips.clear();
        let (mut slope, mut ratio) = (excess.abs(), 0.0);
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
        Err((ratio, slope))
    }

    fn pivot(&mut self, position: usize, entering: usize, excess: f64) {
        // The flips move the leaving variable at once, and the others when they next settle.
        let leaving = self.basis.basic[position] as usize;
        let mut rest = excess;
        for index in 0..self.flips.len() {
            let variable = self.flips[index] as usize;
            let before = self.value(variable);
            self.shift(variable, -self.basis.freedom[variable]);
            rest -= self.pivot_row[variable] * (self.value(variable) - before);
        }

        let basis = &mut self.basis;
        let pivot = self.pivot_row[entering];
        let room = (basis.reduced[entering] * basis.freedom[entering]).max(0.0);
        let dual_step = room * basis.freedom[entering] / pivot;
        basis.objective += dual_step * rest;
        basis
            .reduced
            .iter_mut()
            .zip(&self.pivot_row)
            .for_each(|(cost, entry)| *cost -= dual_step * entry);
        (basis.reduced[entering], basis.reduced[leaving]) = (0.0, -dual_step);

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

        // The entering variable takes over the whole excess: the residual then takes back the flips.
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
        basis.freedom[entering] = 0.0;
        let left = &mut basis.variables[leaving];
        left.position = NONE;
        left.value = if excess > 0.0 { left.upper } else { left.lower };
        basis.freedom[leaving] = if left.lower == left.upper { 0.0 } else { -excess.signum() };
        basis.pivots += 1;
    }
}

/// The rows and coefficients of the list that begins at `first`.
fn column(entries: &[Entry], first: u32) -> impl Iterator<Item = (usize, f64)> {
    std::iter::successors(entries.get(first as usize), |entry| entries.get(entry.next as usize))
        .map(|entry| (entry.row as usize, entry.coefficient.into()))
}

/// Takes `factor` times `other` from `line`, and returns its squared norm.
fn subtract_dense(line: &mut [f64], factor: f64, other: &[f64]) -> f64 {
    let mut squares = [0.0; LANES];
    for (line, other) in
        line.as_chunks_mut::<LANES>().0.iter_mut().zip(other.as_chunks::<LANES>().0)
    {
        *line = std::array::from_fn(|lane| line[lane] - factor * other[lane]);
        squares = std::array::from_fn(|lane| squares[lane] + line[lane] * line[lane]);
    }
    squares.iter().sum()
}

/// Takes `factor` times `other` from `line`, and returns the growth of its squared norm.
fn subtract_sparse(line: &mut [f64], factor: f64, other: &[(u32, f64)]) -> f64 {
    let growths = other.iter().map(|&(at, entry)| {
        let old = line[at as usize];
        let new = old - factor * entry;
        line[at as usize] = new;
        (new - old) * (new + old)
    });
    growths.sum()
}

/// Lists the numbers of `dense` that are larger than `noise`, without a branch for each.
fn gather(dense: &[f64], noise: f64, sparse: &mut Vec<(u32, f64)>) {
    sparse.resize(dense.len(), (0, 0.0));
    let mut count = 0;
    for (index, &entry) in dense.iter().enumerate() {
        sparse[count] = (index as u32, entry);
        count += usize::from(entry.abs() > noise);
    }
    sparse.truncate(count);
}

/// Keeps the items whose place in `kept` is true.
pub(super) fn retain_marked<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}
