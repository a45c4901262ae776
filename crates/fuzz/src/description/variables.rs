//! The variables of a running description and the values of its expressions, as maps of exact fractions.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::{IBig, ops::BitTest};
use dashu_ratio::RBig;

use super::tree::{Element, Expr, Name, Test};

/// A round is given up if a number grows past this.
const MAX_BITS: usize = 4000;

/// Why a description has stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    /// The input is at fault. For a number or a separator, this is its offset.
    Fault(Option<usize>),
    Mistake,
    /// The numbers are too long for the reference.
    GivenUp,
}

/// Types are not kept, since a random description never has a float or a string where an integer must be.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Number(RBig),
    String(Vec<u8>),
}

type Array = BTreeMap<Vec<RBig>, Value>;

#[derive(Default)]
pub(super) struct Variables(BTreeMap<Name, Array>);

/// `digits × 10^exponent`.
pub(super) fn decimal(digits: IBig, exponent: i32) -> RBig {
    let scale = RBig::from(IBig::from(10).pow(exponent.unsigned_abs() as usize));
    if exponent < 0 { RBig::from(digits) / scale } else { RBig::from(digits) * scale }
}

impl Variables {
    pub(super) fn set(&mut self, target: Option<&Element>, value: Value) -> Result<(), Stop> {
        if let Some(Element(name, indices)) = target {
            let index = self.index(indices)?;
            self.0.entry(name).or_default().insert(index, value);
        }
        Ok(())
    }

    pub(super) fn set_counter(&mut self, counter: Option<Name>, round: usize) -> Result<(), Stop> {
        let counter = counter.map(|name| Element(name, Vec::new()));
        self.set(counter.as_ref(), Value::Number(round.into()))
    }

    pub(super) fn unset(&mut self, names: &[Name]) {
        self.0.retain(|name, _| !names.contains(name));
    }

    fn array(&self, name: Name) -> &Array {
        static EMPTY: Array = Array::new();
        self.0.get(name).unwrap_or(&EMPTY)
    }

    fn index(&self, indices: &[Expr]) -> Result<Vec<RBig>, Stop> {
        indices.iter().map(|index| self.number(index)).collect()
    }

    pub(super) fn count(&self, count: &Expr) -> Result<usize, Stop> {
        self.number(count)?.numerator().try_into().or(Err(Stop::GivenUp))
    }

    pub(super) fn bounds(&self, [least, most]: &[Expr; 2]) -> Result<[RBig; 2], Stop> {
        Ok([self.number(least)?, self.number(most)?])
    }

    pub(super) fn number(&self, expression: &Expr) -> Result<RBig, Stop> {
        match expression {
            Expr::Integer(value) => Ok(value.clone().into()),
            Expr::Float(digits, exponent) => Ok(decimal((*digits).into(), *exponent)),
            Expr::Element(Element(name, indices)) => {
                match self.array(name).get(&self.index(indices)?) {
                    Some(Value::Number(value)) => Ok(value.clone()),
                    _ => Err(Stop::Mistake),
                }
            }
            Expr::Length(name) => match self.array(name).get(&Vec::new()) {
                Some(Value::String(bytes)) => Ok(bytes.len().into()),
                _ => Err(Stop::Mistake),
            },
            Expr::Arithmetic(left, operator, right) => {
                let (a, b) = (self.number(left)?, self.number(right)?);
                let result = match operator {
                    '+' => a + b,
                    '-' => a - b,
                    '*' => a * b,
                    '^' => (0..self.count(right)?).fold(RBig::ONE, |power, _| power * &a),
                    _ if b.is_zero() => return Err(Stop::Mistake),
                    '/' => (a / b).trunc().into(),
                    _ => &a - RBig::from((&a / &b).trunc()) * b,
                };
                if result.numerator().bit_len() > MAX_BITS {
                    Err(Stop::GivenUp)
                } else {
                    Ok(result)
                }
            }
        }
    }

    /// Whether `test` holds before the byte `next`.
    pub(super) fn test(&self, test: &Test, next: Option<u8>) -> Result<bool, Stop> {
        Ok(match test {
            Test::Compare(left, symbol, right) => {
                let (a, b) = (self.number(left)?, self.number(right)?);
                match *symbol {
                    "<" => a < b,
                    "<=" => a <= b,
                    "==" => a == b,
                    "!=" => a != b,
                    ">=" => a >= b,
                    _ => a > b,
                }
            }
            Test::Not(test) => !self.test(test, next)?,
            Test::And(tests) => self.test(&tests[0], next)? && self.test(&tests[1], next)?,
            Test::Or(tests) => self.test(&tests[0], next)? || self.test(&tests[1], next)?,
            Test::IsEof => next.is_none(),
            Test::Match(bytes) => bytes.bytes().any(|byte| Some(byte) == next),
            Test::Unique(names) => {
                let first = self.array(names[0]);
                if names.iter().any(|name| !self.array(name).keys().eq(first.keys())) {
                    return Err(Stop::Fault(None));
                }
                let tuple = |index| names.iter().map(|name| &self.array(name)[index]).collect();
                first.keys().map(tuple).collect::<BTreeSet<Vec<_>>>().len() == first.len()
            }
            Test::InArray(wanted, name) => {
                let wanted = Value::Number(self.number(wanted)?);
                self.array(name).values().any(|value| *value == wanted)
            }
        })
    }
}
