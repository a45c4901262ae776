//! The variables at some later point of a description, as far as they can be told now.

use smallvec::SmallVec;

use super::estimate::Estimate;
use crate::{
    state::State,
    syntax::{Comparison, Expr, ExprKind, Reference, Test, VariableId},
    value::Value,
};

/// The indices of an element, if they are known.
type Index = Option<SmallVec<[i64; 2]>>;

#[derive(Clone, PartialEq)]
struct Element {
    index: Index,
    value: Estimate,
}

/// What has been assigned to one variable.
#[derive(Clone, Default, PartialEq)]
struct Assigned {
    /// The last element, and the one before it. Two are enough for `a[i - 1] < a[i]`.
    recent: [Option<Element>; 2],
    /// Whether any other element may have changed too.
    has_others: bool,
}

/// The real variables, with estimates in place of those that are still to be assigned.
#[derive(Clone)]
pub(super) struct Prospects<'a> {
    state: &'a State<'a>,
    variables: Vec<Assigned>,
}

impl<'a> Prospects<'a> {
    pub(super) fn new(state: &'a State<'a>) -> Self {
        Self { state, variables: vec![Assigned::default(); state.arrays.len()] }
    }

    pub(super) fn estimate(&self, expression: &Expr) -> Estimate {
        match &expression.kind {
            ExprKind::Constant(value) => Estimate::exactly(value.clone()),
            ExprKind::Variable(reference) => {
                self.element(reference.variable, &self.index(reference))
            }
            ExprKind::Arithmetic(operator, operands) => {
                self.estimate(&operands[0]).apply(*operator, &self.estimate(&operands[1]))
            }
            ExprKind::Length(string) => self.estimate(string).length(),
        }
    }

    /// What was last assigned to `variable`.
    pub(super) fn latest(&self, variable: VariableId) -> Option<&Estimate> {
        Some(&self.variables[variable].recent[0].as_ref()?.value)
    }

    /// The least and the greatest total length of the strings that were last assigned, where it is in doubt.
    pub(super) fn length_of_latest_strings(&self) -> [f64; 2] {
        (0..self.variables.len()).fold([0.0; 2], |total, variable| match self.latest(variable) {
            Some(&Estimate::StringOfLength(least, most)) => {
                [total[0] + least as f64, total[1] + most as f64]
            }
            _ => total,
        })
    }

    fn index(&self, reference: &Reference) -> Index {
        // Most variables are no arrays, and collecting even nothing is a tenth of a forecast's time.
        if reference.indices.is_empty() {
            return Some(SmallVec::new());
        }
        reference.indices.iter().map(|index| self.estimate(index).as_small()).collect()
    }

    fn element(&self, variable: VariableId, index: &Index) -> Estimate {
        let Some(parts) = index else { return Estimate::Unknown };
        let assigned = &self.variables[variable];
        if let Some(element) = assigned.recent.iter().flatten().find(|it| it.index == *index) {
            return element.value.clone();
        }
        let value =
            self.state.arrays[variable].at(&parts.iter().copied().map(Value::Small).collect());
        value.filter(|_| !assigned.has_others).cloned().map_or(Estimate::Unknown, Estimate::exactly)
    }

    pub(super) fn assign(&mut self, target: &Reference, value: Estimate) {
        if !self.state.arrays[target.variable].is_used() {
            return;
        }
        let index = self.index(target);
        if index.is_none() {
            self.forget(target.variable);
        }
        let Assigned { recent: [last, before], has_others } = &mut self.variables[target.variable];
        if last.as_ref().is_some_and(|last| last.index != index) {
            *has_others |= before.is_some();
            *before = last.take();
        }
        *last = Some(Element { index, value });
    }

    pub(super) fn forget(&mut self, variable: VariableId) {
        self.variables[variable] = Assigned { recent: [None, None], has_others: true };
    }

    /// Whether `test` may come out as `outcome`.
    pub(super) fn may_be(&self, test: &Test, outcome: bool) -> bool {
        match test {
            Test::Not(test) => self.may_be(test, !outcome),
            Test::And(parts) | Test::Or(parts) if needs_both(test, outcome) => {
                parts.iter().all(|it| self.may_be(it, outcome))
            }
            Test::And(parts) | Test::Or(parts) => parts.iter().any(|it| self.may_be(it, outcome)),
            Test::Compare(comparison, sides) => self
                .estimate(&sides[0])
                .may_be(comparison.with_outcome(outcome), &self.estimate(&sides[1])),
            _ => true,
        }
    }

    /// Narrows the variables to those for which `test` has this `outcome`, and returns whether any are left.
    pub(super) fn assume(&mut self, test: &Test, outcome: bool) -> bool {
        match test {
            Test::Not(test) => self.assume(test, !outcome),
            Test::And(parts) | Test::Or(parts) if needs_both(test, outcome) => {
                parts.iter().all(|it| self.assume(it, outcome))
            }
            Test::And(parts) | Test::Or(parts) => {
                match parts.each_ref().map(|it| self.may_be(it, outcome)) {
                    [true, true] => true,
                    [true, false] => self.assume(&parts[0], outcome),
                    [false, _] => self.assume(&parts[1], outcome),
                }
            }
            Test::Compare(comparison, sides) => {
                let comparison = comparison.with_outcome(outcome);
                let [left, right] = sides.each_ref().map(|side| self.estimate(side));
                let is_possible = left.may_be(comparison, &right);
                if is_possible {
                    self.narrow(&sides[0], &left, comparison, &right);
                    self.narrow(&sides[1], &right, comparison.reversed(), &left);
                }
                is_possible
            }
            _ => true,
        }
    }

    /// Notes that `side comparison other` holds, if `side` is a variable or its length.
    fn narrow(
        &mut self,
        side: &Expr,
        estimate: &Estimate,
        comparison: Comparison,
        other: &Estimate,
    ) {
        let (reference, is_length) = match &side.kind {
            ExprKind::Variable(reference) => (reference, false),
            ExprKind::Length(string) if let ExprKind::Variable(reference) = &string.kind => {
                (reference, true)
            }
            _ => return,
        };
        let index = self.index(reference);
        let mut recent = self.variables[reference.variable].recent.iter_mut().flatten();
        let Some(element) = recent.find(|it| index.is_some() && it.index == index) else { return };
        let narrowed = estimate.given(comparison, other);
        if !is_length {
            element.value = narrowed;
        } else if let (Estimate::StringOfLength(..), Some([least, most])) =
            (&element.value, narrowed.small_ends())
        {
            element.value = Estimate::StringOfLength(least, most);
        }
    }

    /// Widens it to hold `other` too.
    pub(super) fn join(&mut self, other: &Self) {
        for (variable, theirs) in other.variables.iter().enumerate() {
            let own = &self.variables[variable];
            if own == theirs {
                continue;
            }
            let mut has_others = own.has_others || theirs.has_others;
            let recent = [0, 1].map(|age| {
                let [a, b] = [own, theirs].map(|it| it.recent[age].as_ref().map(|it| &it.index));
                has_others |= a.zip(b).is_some_and(|(a, b)| a != b);
                let index = a.or(b)?;
                let value = self.element(variable, index).or(&other.element(variable, index));
                Some(Element { index: index.clone(), value })
            });
            self.variables[variable] = Assigned { recent, has_others };
        }
    }

    /// What it becomes in so many more `rounds` like the last two, before which it was as in `earlier`. Unless it
    /// `trusts_trends`, whatever has changed becomes unknown.
    pub(super) fn continued(&self, earlier: [&Self; 2], rounds: i64, trusts_trends: bool) -> Self {
        let mut later = self.clone();
        for variable in (0..self.variables.len()).filter(|_| rounds > 0) {
            let history = [earlier[0], earlier[1], self].map(|it| &it.variables[variable]);
            if history[1] == history[2] {
                continue;
            }
            later.forget(variable);
            if let ([Some(first), Some(second), Some(third)], true) =
                (history.map(|it| it.recent[0].as_ref()), trusts_trends)
            {
                let moved = |(before, now): (&i64, &i64)| {
                    now.checked_add(now.checked_sub(*before)?.checked_mul(rounds)?)
                };
                let indices = second.index.as_ref().zip(third.index.as_ref());
                let index =
                    indices.and_then(|(before, now)| before.iter().zip(now).map(moved).collect());
                let value = Estimate::continued([first, second, third].map(|it| &it.value), rounds);
                later.variables[variable].recent[0] = Some(Element { index, value });
            }
        }
        later
    }
}

/// Whether both parts of an `&&` or `||` must have this `outcome` for the whole to have it.
fn needs_both(test: &Test, outcome: bool) -> bool {
    matches!(test, Test::And(_)) == outcome
}
