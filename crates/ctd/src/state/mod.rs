//! The variables of a running description, and the values of its expressions.
//!
//! Each expression is tried first by [`State::small`], in 64 bits and without allocating. Only if a value
//! is of another kind, or something overflows or is missing, does [`State::value`] go over it again. That
//! one defines what an expression means, and gives the errors.

mod array;
mod journal;
mod unique;

use std::{borrow::Cow, cmp::Ordering, sync::Arc};

pub(crate) use self::{
    array::{Array, Index, element_name},
    journal::Journal,
    unique::{UniqueTuples, Uniqueness},
};
use crate::{
    error::Mistake,
    limits::{BITS_PER_STEP, STORED_BITS_PER_STEP, Work},
    syntax::{Expr, ExprKind, Operator, Reference, Span, Tree, VariableId},
    text::Place,
    value::Value,
};

pub(crate) type Evaluated<T> = Result<T, Box<Mistake>>;

pub(crate) struct State<'a> {
    tree: &'a Tree,
    /// Every variable is an array. A plain `x` is its element without an index.
    pub(crate) arrays: Vec<Array>,
    pub(crate) work: Work,
}

impl<'a> State<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            arrays: tree.variables.iter().map(Array::new).collect(),
            work: Work::default(),
        }
    }

    pub(crate) fn name(&self, variable: VariableId) -> &'a str {
        &self.tree.variables[variable].name
    }

    /// The value of `expression`, if that and all on the way to it are integers of 64 bits.
    #[inline(always)]
    pub(crate) fn small(&self, expression: &Expr) -> Option<i64> {
        // The two commonest kinds take no call.
        let value = match &expression.kind {
            ExprKind::Constant(value) => value,
            ExprKind::Variable(Reference { variable, indices, .. }) if indices.is_empty() => {
                self.arrays[*variable].plain()?
            }
            _ => return self.small_compound(expression),
        };
        if let Value::Small(small) = *value { Some(small) } else { None }
    }

    fn small_compound(&self, expression: &Expr) -> Option<i64> {
        match &expression.kind {
            ExprKind::Arithmetic(operator, operands) => {
                operator.apply_to_small(self.small(&operands[0])?, self.small(&operands[1])?)
            }
            ExprKind::Length(string) => match self.stored(string)? {
                Value::String(bytes) => Some(bytes.len() as i64),
                _ => None,
            },
            _ => match *self.stored(expression)? {
                Value::Small(small) => Some(small),
                _ => None,
            },
        }
    }

    /// The value of a constant, or of a variable whose indices are [small](Self::small).
    #[inline(always)]
    fn stored<'v>(&'v self, expression: &'v Expr) -> Option<&'v Value> {
        match &expression.kind {
            ExprKind::Constant(value) => Some(value),
            ExprKind::Variable(Reference { variable, indices, .. }) => {
                let array = &self.arrays[*variable];
                match &indices[..] {
                    [] => array.plain(),
                    [index] => array.at_position(self.small(index)?),
                    _ => self.stored_at(array, indices),
                }
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn stored_at<'v>(&self, array: &'v Array, indices: &[Expr]) -> Option<&'v Value> {
        array.at(&indices
            .iter()
            .map(|it| self.small(it).map(Value::Small))
            .collect::<Option<Index>>()?)
    }

    /// The value of `expression`.
    #[inline]
    pub(crate) fn value<'v>(&'v self, expression: &'v Expr) -> Evaluated<Cow<'v, Value>> {
        match &expression.kind {
            ExprKind::Constant(value) => Ok(Cow::Borrowed(value)),
            _ => self.compound_value(expression),
        }
    }

    fn compound_value<'v>(&'v self, expression: &'v Expr) -> Evaluated<Cow<'v, Value>> {
        let span = &expression.span;
        Ok(match &expression.kind {
            ExprKind::Constant(value) => Cow::Borrowed(value),
            ExprKind::Variable(reference) => {
                let index = self.index(reference)?;
                Cow::Borrowed(self.arrays[reference.variable].at(&index).ok_or_else(|| {
                    let name = element_name(self.name(reference.variable), &index);
                    Mistake::at(span, format!("{name} has no value here"))
                })?)
            }
            ExprKind::Arithmetic(operator, operands) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                Cow::Owned(calculate(&left, *operator, &right, &self.work, span)?)
            }
            ExprKind::Length(string) => Cow::Owned(Value::Small(self.string(string)?.len() as i64)),
        })
    }

    pub(crate) fn integer<'v>(&'v self, expression: &'v Expr) -> Evaluated<Cow<'v, Value>> {
        match self.value(expression)? {
            value if value.is_integer() => Ok(value),
            other => Err(wrong_type(expression, "an integer", &other)),
        }
    }

    pub(crate) fn number<'v>(&'v self, expression: &'v Expr) -> Evaluated<Cow<'v, Value>> {
        match self.value(expression)? {
            value if matches!(*value, Value::String(_)) => {
                Err(wrong_type(expression, "a number", &value))
            }
            value => Ok(value),
        }
    }

    #[inline]
    pub(crate) fn string<'v>(&'v self, expression: &'v Expr) -> Evaluated<&'v Arc<Vec<u8>>> {
        // No operator makes a string, so each is borrowed from a literal or a variable.
        match self.value(expression)? {
            Cow::Borrowed(Value::String(bytes)) => Ok(bytes),
            other => Err(wrong_type(expression, "a string", &other)),
        }
    }

    /// The order of two numbers, or of two strings.
    pub(crate) fn compare(&self, left: &Expr, right: &Expr) -> Evaluated<Ordering> {
        let span = left.span.start..right.span.end;
        let (left, right) = (self.value(left)?, self.value(right)?);
        let bits = left.bits().max(right.bits());
        // Fractions are compared by multiplying them out.
        if left.is_float() || right.is_float() {
            self.work.add_for_product(bits, &span)?;
        } else {
            self.work.add(bits as u64 / BITS_PER_STEP, &span)?;
        }
        left.compare(&right).ok_or_else(|| {
            Mistake::at(
                &span,
                format!("{} cannot be compared with {}", left.type_name(), right.type_name()),
            )
        })
    }

    pub(crate) fn index(&self, reference: &Reference) -> Evaluated<Index> {
        let part = |index| {
            let value = self.integer(index)?;
            self.count_storing(&value, &index.span)?;
            Ok(value.into_owned())
        };
        reference.indices.iter().map(part).collect()
    }

    /// Counts the work and the memory that a long `value` takes, as an element of an array or as an index.
    #[inline]
    pub(crate) fn count_storing(&self, value: &Value, span: &Span) -> Evaluated<()> {
        match value {
            Value::Small(_) => Ok(()),
            _ => self.work.add(value.bits() as u64 / STORED_BITS_PER_STEP, span),
        }
    }

    /// Finds the mistakes in the indices of a `target` that is not stored, such as a counter that no loop has.
    #[inline(always)]
    pub(crate) fn check_indices(&self, target: &Reference) -> Evaluated<()> {
        if target.indices.iter().any(|index| self.small(index).is_none()) {
            self.index(target)?;
        }
        Ok(())
    }

    /// Stores `value`, which was read at `place`, unless the variable is never used.
    #[inline(always)]
    pub(crate) fn assign(
        &mut self,
        target: &Reference,
        value: Value,
        place: &Place,
    ) -> Evaluated<()> {
        if !self.arrays[target.variable].is_used() {
            return self.check_indices(target);
        }
        if target.indices.is_empty() {
            self.arrays[target.variable].set_plain(value, place);
        } else if let [index] = &target.indices[..]
            && let Some(position) = self.small(index)
        {
            self.arrays[target.variable].set_at_position(position, value, place);
        } else {
            let index = self.index(target)?;
            self.arrays[target.variable].set(index, value, place);
        }
        Ok(())
    }

    /// Stores the string `bytes`, and leaves some other buffer in their place.
    pub(crate) fn assign_string(
        &mut self,
        target: &Reference,
        bytes: &mut Vec<u8>,
        place: &Place,
    ) -> Evaluated<()> {
        if !self.arrays[target.variable].is_used() {
            return self.check_indices(target);
        }
        // A line that is read into the same variable each time then needs no allocation.
        if target.indices.is_empty()
            && let Some(old) = self.arrays[target.variable].plain_string_to_reuse()
        {
            std::mem::swap(old, bytes);
            return Ok(());
        }
        self.assign(target, Value::String(bytes.clone().into()), place)
    }
}

/// `left operator right`, which stands at `span`, with its cost added to `work`.
pub(crate) fn calculate(
    left: &Value,
    operator: Operator,
    right: &Value,
    work: &Work,
    span: &Span,
) -> Evaluated<Value> {
    // This is counted first, since for two long fractions it takes minutes.
    if operator != Operator::Power && (left.is_float() || right.is_float()) {
        work.add_for_reduction([left.bits(), right.bits()], span)?;
    }
    let result = left.apply(operator, right).map_err(|message| Mistake::at(span, message))?;
    let bits = result.bits().max(left.bits()).max(right.bits());
    match operator {
        Operator::Add | Operator::Subtract if result.is_integer() => {
            work.add_for_pass(bits, span)?
        }
        _ => work.add_for_product(bits, span)?,
    }
    Ok(result)
}

#[cold]
fn wrong_type(expression: &Expr, expected: &str, found: &Value) -> Box<Mistake> {
    let hint = match found {
        Value::Float(_) if expected == "an integer" => "; write a power of ten as in 10^9, not 1e9",
        _ => "",
    };
    Mistake::at(
        &expression.span,
        format!("expected {expected}, but this is {}{hint}", found.type_name()),
    )
}
