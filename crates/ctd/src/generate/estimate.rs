//! What is known of a value that has not been drawn yet: interval arithmetic.

use std::cmp::Ordering;

use dashu_int::IBig;

use crate::{
    syntax::{Comparison, Operator},
    value::Value,
};

/// Nothing is known of a longer number. That keeps each step of a forecast quick.
const MAX_BITS: usize = 4096;

/// An end that may go anywhere moves outwards by this power of two. The other end may still tell something.
const ANYWHERE_BITS: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Estimate {
    Unknown,
    /// The least and the greatest that a number can be, both of its type. Or one string, twice.
    Between(Value, Value),
    /// The least and the greatest length of a string.
    StringOfLength(i64, i64),
}

impl Estimate {
    pub(super) fn exactly(value: Value) -> Self {
        Self::between(value.clone(), value)
    }

    pub(super) fn between(least: Value, most: Value) -> Self {
        let is_long =
            |end: &Value| matches!(end, Value::Big(_) | Value::Float(_)) && end.bits() > MAX_BITS;
        if is_long(&least) || is_long(&most) { Self::Unknown } else { Self::Between(least, most) }
    }

    pub(super) fn integers(least: i64, most: i64) -> Self {
        Self::Between(Value::Small(least), Value::Small(most))
    }

    /// Its ends, if it is a number.
    pub(super) fn ends(&self) -> Option<[&Value; 2]> {
        match self {
            Self::Between(least, most) if !matches!(least, Value::String(_)) => Some([least, most]),
            _ => None,
        }
    }

    /// Its ends, rounded into 64 bits.
    pub(super) fn small_ends(&self) -> Option<[i64; 2]> {
        let small =
            |end: &Value| if let Value::Small(it) = *end { it } else { end.approximate() as i64 };
        self.ends().map(|ends| ends.map(small))
    }

    /// The integer that it is sure to be.
    pub(super) fn as_small(&self) -> Option<i64> {
        match *self {
            Self::Between(Value::Small(least), Value::Small(most)) if least == most => Some(least),
            _ => None,
        }
    }

    /// Its `STRLEN`.
    pub(super) fn length(&self) -> Self {
        match self {
            Self::Between(Value::String(bytes), _) => {
                Self::exactly(Value::Small(bytes.len() as i64))
            }
            &Self::StringOfLength(least, most) => Self::integers(least, most),
            _ => Self::Unknown,
        }
    }

    /// What is known of a value that is either this or `other`.
    pub(super) fn or(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        if let (Some(a), Some(b)) = (self.ends(), other.ends()) {
            return Self::around([a[0], a[1], b[0], b[1]].map(|end| Some(end.clone())));
        }
        match (self.length().small_ends(), other.length().small_ends()) {
            (Some(a), Some(b)) => Self::StringOfLength(a[0].min(b[0]), a[1].max(b[1])),
            _ => Self::Unknown,
        }
    }

    /// From the least to the greatest of `values`, unless one is missing.
    fn around<const N: usize>(values: [Option<Value>; N]) -> Self {
        let order = |a: &&Value, b: &&Value| a.compare(b).unwrap_or(Ordering::Equal);
        let known = values.iter().flatten();
        match (known.clone().min_by(order), known.max_by(order)) {
            (Some(least), Some(most)) if values.iter().all(Option::is_some) => {
                Self::between(least.clone(), most.clone())
            }
            _ => Self::Unknown,
        }
    }

    pub(super) fn apply(&self, operator: Operator, other: &Self) -> Self {
        let (Some([a, b]), Some([c, d])) = (self.ends(), other.ends()) else {
            return Self::Unknown;
        };
        let at = |left, right| calculate(left, operator, right);
        if a == b && c == d {
            return at(a, c).map_or(Self::Unknown, Self::exactly);
        }
        let (zero, one) = (&Value::Small(0), &Value::Small(1));
        match operator {
            Operator::Add => Self::around([at(a, c), at(b, d)]),
            Operator::Subtract => Self::around([at(a, d), at(b, c)]),
            Operator::Remainder if !is_less(a, zero) && is_less(zero, c) => {
                Self::around([Some(zero.clone()), calculate(d, Operator::Subtract, one)])
            }
            Operator::Remainder => Self::Unknown,
            Operator::Divide if !is_less(zero, c) && !is_less(d, zero) => Self::Unknown,
            Operator::Power if is_less(a, zero) => Self::Unknown,
            // What is left only rises or only falls with each operand, so its extremes are at the corners.
            _ => Self::around([at(a, c), at(a, d), at(b, c), at(b, d)]),
        }
    }

    /// Whether `self comparison other` may hold.
    pub(super) fn may_be(&self, comparison: Comparison, other: &Self) -> bool {
        let (Self::Between(a, b), Self::Between(c, d)) = (self, other) else { return true };
        (comparison.if_less && is_less(a, d))
            || (comparison.if_greater && is_less(c, b))
            || (comparison.if_equal && !is_less(b, c) && !is_less(d, a))
    }

    /// What is left of it if `self comparison other` holds, which must be possible.
    pub(super) fn given(&self, comparison: Comparison, other: &Self) -> Self {
        let (Some([a, b]), Some([c, d])) = (self.ends(), other.ends()) else { return self.clone() };
        if a.is_integer() && !(c.is_integer() && d.is_integer()) {
            return self.clone();
        }
        // An integer that may not equal a bound is at least one away from it. A float may be as near as it likes.
        let gap = if a.is_float() {
            Value::Small(0).to_float()
        } else {
            Value::Small((!comparison.if_equal).into())
        };
        let is_hole = |end: &Value| !comparison.if_equal && c == d && end == c;
        let above = calculate(c, Operator::Add, &gap)
            .filter(|it| (!comparison.if_less || is_hole(a)) && is_less(a, it));
        let below = calculate(d, Operator::Subtract, &gap)
            .filter(|it| (!comparison.if_greater || is_hole(b)) && is_less(it, b));
        Self::between(above.unwrap_or_else(|| a.clone()), below.unwrap_or_else(|| b.clone()))
    }

    /// What a value with this `history` becomes after so many more `steps`. An end that has moved by the same amount
    /// twice goes on so, one that has come to rest stays, and any other may go anywhere.
    pub(super) fn continued(history: [&Self; 3], steps: i64) -> Self {
        let [Some(first), Some(before), Some(now)] = history.map(Self::ends) else {
            return if history[1] == history[2] { history[2].clone() } else { Self::Unknown };
        };
        let moved = |end: usize| {
            let step = calculate(now[end], Operator::Subtract, before[end])?;
            let is_steady = step == Value::Small(0)
                || step == calculate(before[end], Operator::Subtract, first[end])?;
            let distance = match is_steady {
                true => calculate(&step, Operator::Multiply, &Value::Small(steps))?,
                false => Value::from(IBig::from([-1, 1][end]) << ANYWHERE_BITS),
            };
            calculate(now[end], Operator::Add, &distance)
        };
        match (moved(0), moved(1)) {
            (Some(least), Some(most)) if !is_less(&most, &least) => Self::between(least, most),
            // One end has overtaken the other. It is kept, so that the bound which it has passed gets the blame.
            (Some(least), Some(most)) => {
                Self::exactly(if is_less(now[0], &least) { least } else { most })
            }
            _ => Self::Unknown,
        }
    }
}

#[inline]
pub(super) fn is_less(left: &Value, right: &Value) -> bool {
    left.compare(right) == Some(Ordering::Less)
}

/// It is `None` for a mistake, and for a power that would take long.
fn calculate(left: &Value, operator: Operator, right: &Value) -> Option<Value> {
    if let (&Value::Small(left), &Value::Small(right)) = (left, right)
        && let Some(result) = operator.apply_to_small(left, right)
    {
        return Some(Value::Small(result));
    }
    let is_long = operator == Operator::Power
        && left.bits() as f64 * right.approximate() > 2.0 * MAX_BITS as f64;
    if is_long { None } else { left.apply(operator, right).ok() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All ranges within -3 to 3, each with all its numbers.
    fn ranges() -> Vec<(Estimate, Vec<i64>)> {
        let from = |least| {
            (least..=3).map(move |most| (Estimate::integers(least, most), (least..=most).collect()))
        };
        (-3..=3).flat_map(from).collect()
    }

    fn holds(estimate: &Estimate, number: i64) -> bool {
        estimate.small_ends().is_none_or(|[least, most]| (least..=most).contains(&number))
    }

    #[test]
    fn no_result_lies_outside_its_estimate() {
        use Operator::*;
        for ((left, xs), (right, ys)) in
            ranges().iter().flat_map(|a| ranges().into_iter().map(move |b| (a, b)))
        {
            for (x, y) in xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y))) {
                for operator in [Add, Subtract, Multiply, Divide, Remainder, Power] {
                    let estimate = left.apply(operator, &right);
                    let result = operator.apply_to_small(x, y);
                    assert!(
                        result.is_none_or(|it| holds(&estimate, it)),
                        "{x} {operator:?} {y}: {estimate:?}"
                    );
                }
                for bits in 1..7 {
                    let comparison = Comparison {
                        if_less: bits & 1 > 0,
                        if_equal: bits & 2 > 0,
                        if_greater: bits & 4 > 0,
                    };
                    if comparison.holds(x.cmp(&y)) {
                        assert!(
                            left.may_be(comparison, &right)
                                && holds(&left.given(comparison, &right), x)
                        );
                    }
                }
            }
        }
    }
}
