//! The words for an input that does not match, with the values that a reader needs to see why.

use casemill_io::{Excerpt, clip};

use super::{Matcher, Observer, Stop};
use crate::{
    layout::{self, Suspicion},
    state::{Uniqueness, element_name},
    syntax::{Command, CommandId, Expr, ExprKind, Number, Reference, Span, Test},
    text::{PADDING, Place},
    value::Value,
};

/// The most values that are listed for an assertion.
const MAX_SHOWN_VALUES: usize = 6;

/// A place where the input does not match.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) rule: &'static str,
    pub(crate) message: String,
    pub(crate) line_and_column: (u64, u64),
    pub(crate) excerpt: Excerpt,
    pub(crate) command: CommandId,
    pub(crate) command_span: Span,
    pub(crate) suspicion: Option<Suspicion>,
}

impl<O: Observer> Matcher<'_, O> {
    fn fault(
        &mut self,
        command: &Command,
        place: Place,
        rule: &'static str,
        message: String,
    ) -> Box<Fault> {
        Box::new(Fault {
            rule,
            message,
            line_and_column: place.line_and_column(),
            excerpt: self.text.excerpt(&place),
            command: command.id,
            command_span: command.span.clone(),
            suspicion: layout::suspect(&mut self.text, &command.kind, self.reading.repairs),
        })
    }

    /// A fault that is shown at the last number or string that was read.
    #[cold]
    pub(super) fn at_last_value(
        &mut self,
        command: &Command,
        rule: &'static str,
        message: String,
    ) -> Stop {
        Stop::Fault(self.fault(command, self.last_value, rule, message))
    }

    /// The text ahead is not what was `expected`.
    #[cold]
    pub(super) fn unexpected(&mut self, command: &Command, expected: &str) -> Stop {
        let before = self.text.behind().last().copied();
        let ahead = self.text.peek(PADDING);
        let word = ahead.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        let (rule, found) = match (before, ahead.first()) {
            (None, None) => ("unexpected-end", "an empty file".into()),
            (Some(b'\n'), None) => ("unexpected-end", "the end of the file".into()),
            (_, None) => ("unexpected-end", "the end of the file, with no final newline".into()),
            (None | Some(b'\n'), Some(b'\n')) => ("blank-line", "a blank line".into()),
            (Some(b' '), Some(b'\n')) => {
                ("unexpected-text", "the end of the line after a trailing space".into())
            }
            (_, Some(b'\n')) => ("unexpected-text", "the end of the line".into()),
            (None | Some(b'\n'), Some(b' ')) => ("leading-space", "a leading space".into()),
            (Some(b' '), Some(b' ')) => ("double-space", "a second space".into()),
            (_, Some(b' ')) => ("unexpected-text", "a space".into()),
            (_, Some(b'\t')) => ("tab", "a tab".into()),
            _ => {
                let shown = clip(if word.is_empty() { &ahead[..1] } else { word });
                ("unexpected-text", format!("`{}`", shown.escape_debug()))
            }
        };
        let length = word.len().max(1);
        let message = format!("expected {expected}, found {found}");
        Stop::Fault(self.fault(command, self.text.place(length), rule, message))
    }

    /// The number of this `length` ahead is not written as it must be, for this `reason`.
    #[cold]
    pub(super) fn misspelt(
        &mut self,
        command: &Command,
        number: &Number,
        length: usize,
        rule: &'static str,
        reason: &str,
    ) -> Stop {
        let message = format!("{}, but {reason}", self.describe_number(number, length));
        Stop::Fault(self.fault(command, self.text.place(length), rule, message))
    }

    /// The number of this `length` ahead is not between `bounds`.
    #[cold]
    pub(super) fn out_of_range(
        &mut self,
        command: &Command,
        number: &Number,
        length: usize,
        bounds: [&Value; 2],
    ) -> Stop {
        let range = self.describe_range([&number.least, &number.most], bounds);
        let message = format!("{}, expected {range}", self.describe_number(number, length));
        Stop::Fault(self.fault(command, self.text.place(length), "range", message))
    }

    /// No match of `pattern` begins at `start`, and the text ahead is where that became clear.
    #[cold]
    pub(super) fn failed_regex(
        &mut self,
        command: &Command,
        pattern: &Expr,
        target: Option<&Reference>,
        start: &Place,
    ) -> Stop {
        let pattern =
            self.with_value(pattern).unwrap_or_else(|| self.description.quote(&pattern.span));
        let name = self.name_of(target).map(|name| format!(" for {name}")).unwrap_or_default();
        let expected = match self.text.offset() - start.offset {
            0 => format!("a match of {pattern}{name}"),
            1 => format!("more of a match of {pattern}{name} after 1 character"),
            length => format!("more of a match of {pattern}{name} after {length} characters"),
        };
        self.unexpected(command, &expected)
    }

    #[cold]
    pub(super) fn failed_assertion(&mut self, command: &Command, test: &Test) -> Stop {
        // Of `a && b`, only the part that fails is of interest.
        let mut test = test;
        while let Test::And(parts) = test {
            test = &parts[usize::from(matches!(self.test(command, &parts[0]), Ok(true)))];
        }
        if let Test::Unique(variables, number) = test
            && let Ok(Uniqueness::Repeated(earlier, later)) =
                self.unique_tuples[*number].test(&self.state, variables, &command.span)
        {
            let (earlier, _, (line, column)) = self.state.describe_tuple(variables, earlier);
            let (later, value, line_and_column) = self.state.describe_tuple(variables, later);
            let message =
                format!("{later} is {value}, and so is {earlier} at line {line}, column {column}");
            let fault = self.fault(command, self.last_value, "unique", message);
            // The line of the later one may be long gone.
            return Stop::Fault(Box::new(Fault {
                line_and_column,
                excerpt: Excerpt::default(),
                ..*fault
            }));
        }

        let mut values = Vec::new();
        for operand in test.leaves().into_iter().flat_map(Test::operands) {
            self.list_values(operand, &mut values);
        }
        let message = match &values[..] {
            [] => "the assertion fails".into(),
            _ => format!("the assertion fails with {}", values.join(", ")),
        };
        self.at_last_value(command, "assertion", message)
    }

    /// Adds the value of `expression` to `values`, and those of the variables that it is computed from.
    fn list_values(&self, expression: &Expr, values: &mut Vec<String>) {
        let mut pending = vec![(expression, true)];
        while let Some((expression, is_whole)) = pending.pop()
            && values.len() < MAX_SHOWN_VALUES
        {
            let mut is_shown = true;
            if let ExprKind::Arithmetic(_, operands) = &expression.kind {
                pending.extend(operands.iter().rev().map(|operand| (operand, false)));
                is_shown = is_whole;
            }
            let shown = is_shown.then(|| self.with_value(expression)).flatten();
            values.extend(shown.filter(|shown| !values.contains(shown)));
        }
    }

    /// Such as `a[3] = 7`. It is `None` for a constant, and for what has no value.
    fn with_value(&self, expression: &Expr) -> Option<String> {
        let name = match &expression.kind {
            ExprKind::Constant(_) => return None,
            ExprKind::Variable(reference) => self.name_of(Some(reference))?,
            _ => self.description.quote(&expression.span),
        };
        Some(format!("{name} = {}", self.state.value(expression).ok()?))
    }

    /// Such as `1 to n = 5`.
    pub(super) fn describe_range(&self, bounds: [&Expr; 2], values: [&Value; 2]) -> String {
        let [least, most] = bounds
            .map(|it| self.with_value(it).unwrap_or_else(|| self.description.quote(&it.span)));
        if values[0] == values[1] && least == most { least } else { format!("{least} to {most}") }
    }

    /// Such as `a[3] is 0`, for the number of this `length` ahead.
    fn describe_number(&mut self, number: &Number, length: usize) -> String {
        let name = self.name_of(number.target.as_ref()).unwrap_or_else(|| "the number".into());
        format!("{name} is {}", clip(&self.text.peek(length)[..length]))
    }

    /// The name of `target` with the values of its indices.
    pub(super) fn name_of(&self, target: Option<&Reference>) -> Option<String> {
        let target = target?;
        Some(match self.state.index(target) {
            Ok(index) => element_name(self.state.name(target.variable), &index),
            Err(_) => self.description.quote(&target.span),
        })
    }
}
