//! Matching one `INT`, `FLOAT` or `FLOATP`.
//!
//! A number is as long as its digits go, and has no `+` and no leading zero. An integer is never `-0`. A float
//! has digits on both sides of its point, if it has one, and may have an exponent.

use std::{cmp::Ordering, ops::Range};

use super::{
    Matched, Matcher, Observer,
    digits::{WINDOW, short_integer},
};
use crate::{
    error::Mistake,
    limits::NUMBER_DIGITS,
    syntax::{Command, FloatForm, Notation, Number},
    value::{Value, too_large},
};

/// A float that is further than this fraction inside or outside a bound is judged by its `f64`, whose error is
/// ten million times smaller. Only those near a bound need exact arithmetic.
const SURE_DISTANCE: f64 = 1e-9;

/// Rust stops reading an exponent at about 65,536, and in a longer float the digits can make up for that. Such
/// a float is judged exactly.
const MAX_ROUNDED_LENGTH: usize = 10_000;

/// Where the parts of a float lie in the text ahead.
struct FloatText {
    whole: Range<usize>,
    decimals: Range<usize>,
    /// With its sign, but without the `e`.
    exponent: Option<Range<usize>>,
}

impl FloatText {
    fn length(&self) -> usize {
        self.exponent.as_ref().unwrap_or(&self.decimals).end
    }
}

impl<O: Observer> Matcher<'_, O> {
    #[inline(always)]
    pub(super) fn integer(&mut self, command: &Command, number: &Number) -> Matched {
        let window = self.text.peek_padded(WINDOW).0.first_chunk().expect("the text is padded");
        if let Some((value, length)) = short_integer(window)
            && let Some(least) = self.state.small(&number.least)
            && let Some(most) = self.state.small(&number.most)
            && (least..=most).contains(&value)
        {
            if O::WATCHES_NUMBERS {
                self.observer.number(
                    command.id,
                    &Value::Small(value),
                    [&Value::Small(least), &Value::Small(most)],
                );
            }
            return self.take_number(number, Value::Small(value), length);
        }
        self.any_integer(command, number)
    }

    /// The plain reader of an integer, which defines what one is.
    #[inline(never)]
    fn any_integer(&mut self, command: &Command, number: &Number) -> Matched {
        let least = self.state.integer(&number.least)?.into_owned();
        let most = self.state.integer(&number.most)?.into_owned();
        let digits = self.whole_part(command, number, "an integer")?;
        let text = &self.text.peek(digits.end)[..digits.end];
        if text == b"-0" {
            return Err(self.misspelt(
                command,
                number,
                digits.end,
                "negative-zero",
                "zero has no sign",
            ));
        }
        // Finding the value of a million digits takes a while, and is needless if no bound is that long.
        let could_fit = digits.len() <= 1 + least.bits().max(most.bits()) / 3;
        let value = could_fit.then(|| Value::integer(digits.start > 0, &text[digits.clone()]));
        match value.filter(|value| is_between(value, &least, &most)) {
            None => Err(self.out_of_range(command, number, digits.end, [&least, &most])),
            Some(value) => {
                self.observer.number(command.id, &value, [&least, &most]);
                self.take_number(number, value, digits.end)
            }
        }
    }

    #[inline(never)]
    pub(super) fn float(
        &mut self,
        command: &Command,
        number: &Number,
        form: &FloatForm,
    ) -> Matched {
        let parts = self.float_text(command, number, form.notation)?;
        self.check_decimals(command, number, form, &parts)?;
        let length = parts.length();
        let least = self.state.number(&number.least)?.into_owned();
        let most = self.state.number(&number.most)?.into_owned();
        let text = &self.text.peek(length)[..length];
        let as_text = |range: Range<usize>| str::from_utf8(&text[range]).expect("a float is ASCII");

        let rounded = as_text(0..length).parse().expect("Rust reads every float of the language");
        let is_inside = surely_between(rounded, least.approximate(), most.approximate())
            .filter(|_| parts.exponent.is_none() || length <= MAX_ROUNDED_LENGTH);
        let is_stored =
            number.target.as_ref().is_some_and(|it| self.state.arrays[it.variable].is_used());
        if is_inside == Some(true) && !is_stored && !O::WATCHES_NUMBERS {
            self.last_value = self.text.place(length);
            self.text.advance(length);
            return Ok(number.target.iter().try_for_each(|it| self.state.check_indices(it))?);
        }
        if is_inside != Some(false) {
            let exponent = parts.exponent.map_or(0, |it| as_text(it).parse().unwrap_or(i64::MAX));
            let is_negative = parts.whole.start > 0;
            let value =
                Value::float(is_negative, &text[parts.whole], &text[parts.decimals], exponent)
                    .map_err(|message| Mistake::at(&command.span, message))?;
            if is_between(&value, &least, &most) {
                self.observer.number(command.id, &value, [&least, &most]);
                return self.take_number(number, value, length);
            }
        }
        Err(self.out_of_range(command, number, length, [&least, &most]))
    }

    /// Moves past a number of this `length`, and stores its `value`.
    #[inline(always)]
    fn take_number(&mut self, number: &Number, value: Value, length: usize) -> Matched {
        self.last_value = self.text.place(length);
        self.text.advance(length);
        match &number.target {
            Some(target) => Ok(self.state.assign(target, value, &self.last_value)?),
            None => Ok(()),
        }
    }

    /// The byte so many bytes ahead.
    fn byte_ahead(&mut self, distance: usize) -> Option<u8> {
        self.text.peek(distance + 1).get(distance).copied()
    }

    /// The digits from `start` bytes ahead. Of more than any number may have, it is only the first.
    fn digits_ahead(&mut self, start: usize) -> Range<usize> {
        start..start + self.text.count_ahead(start, NUMBER_DIGITS + 2, u8::is_ascii_digit)
    }

    /// The digits that a number starts with, after its sign. `expected` is what messages call the number.
    fn whole_part(
        &mut self,
        command: &Command,
        number: &Number,
        expected: &str,
    ) -> Matched<Range<usize>> {
        let sign_length = usize::from(self.byte_ahead(0) == Some(b'-'));
        let digits = self.digits_ahead(sign_length);
        if digits.is_empty() {
            let name = self.name_of(number.target.as_ref()).map(|name| format!(" for {name}"));
            return Err(
                self.unexpected(command, &format!("{expected}{}", name.unwrap_or_default()))
            );
        }
        if digits.len() > 1 && self.byte_ahead(digits.start) == Some(b'0') {
            return Err(self.misspelt(
                command,
                number,
                digits.end,
                "leading-zero",
                "it has a leading zero",
            ));
        }
        Ok(digits)
    }

    fn float_text(
        &mut self,
        command: &Command,
        number: &Number,
        notation: Option<Notation>,
    ) -> Matched<FloatText> {
        let misspelt = |matcher: &mut Self, length, reason| {
            Err(matcher.misspelt(command, number, length, "float", reason))
        };
        let whole = self.whole_part(command, number, "a number")?;
        let mut decimals = whole.end..whole.end;
        if self.byte_ahead(whole.end) == Some(b'.') {
            decimals = self.digits_ahead(whole.end + 1);
            if decimals.is_empty() {
                return misspelt(self, decimals.end, "a digit must follow its point");
            }
        }

        // In fixed notation an `e` is no part of the number, and is left to the next command.
        let has_exponent = notation != Some(Notation::Fixed)
            && matches!(self.byte_ahead(decimals.end), Some(b'e' | b'E'));
        if !has_exponent && notation == Some(Notation::Scientific) {
            return misspelt(self, decimals.end, "it must have an exponent");
        }
        let mut parts = FloatText { whole, decimals, exponent: None };
        if has_exponent {
            let start = parts.decimals.end + 1;
            let sign_length = usize::from(matches!(self.byte_ahead(start), Some(b'+' | b'-')));
            let digits = self.digits_ahead(start + sign_length);
            if digits.is_empty() {
                return misspelt(self, digits.end, "its exponent has no digits");
            } else if digits.len() > 1 && self.byte_ahead(digits.start) == Some(b'0') {
                return misspelt(self, digits.end, "its exponent has a leading zero");
            }
            parts.exponent = Some(start..digits.end);
        }
        if parts.length() > NUMBER_DIGITS {
            return Err(Mistake::at(&command.span, too_large()).into());
        }
        Ok(parts)
    }

    /// The two further rules of a `FLOATP`.
    fn check_decimals(
        &mut self,
        command: &Command,
        number: &Number,
        form: &FloatForm,
        parts: &FloatText,
    ) -> Matched {
        let Some(bounds @ [fewest, most]) = &form.decimals else { return Ok(()) };
        let values =
            [self.state.integer(fewest)?.into_owned(), self.state.integer(most)?.into_owned()];
        if let Some(negative) = values.iter().position(|value| value.approximate() < 0.0) {
            return Err(Mistake::at(
                &bounds[negative].span,
                "a number of decimals cannot be negative",
            )
            .into());
        }
        let count = parts.decimals.len();
        let reason = if !is_between(&Value::Small(count as i64), &values[0], &values[1]) {
            let range = self.describe_range([fewest, most], values.each_ref());
            format!("its decimals are {count}, expected {range}")
        } else if parts.exponent.is_some()
            && (parts.whole.len() > 1 || self.byte_ahead(parts.whole.start) == Some(b'0'))
        {
            "with an exponent, it must have one digit from 1 to 9 before its point".into()
        } else {
            return Ok(());
        };
        Err(self.misspelt(command, number, parts.length(), "decimals", &reason))
    }
}

fn is_between(value: &Value, least: &Value, most: &Value) -> bool {
    value.compare(least) != Some(Ordering::Less) && value.compare(most) != Some(Ordering::Greater)
}

/// Whether a number lies between two bounds, if their rounded values leave no doubt.
fn surely_between(value: f64, least: f64, most: f64) -> Option<bool> {
    // Near zero, an `f64` loses its precision, and what is rounded to zero may have either sign.
    let doubt =
        if value.is_finite() { value.abs() * SURE_DISTANCE + f64::MIN_POSITIVE } else { 0.0 };
    // What is rounded to infinity is at least the greatest `f64`.
    let low = (value - doubt).min(f64::MAX / 2.0);
    let high = (value + doubt).max(f64::MIN / 2.0);
    if least < low && high < most {
        Some(true)
    } else if high < least || most < low {
        Some(false)
    } else {
        None
    }
}
