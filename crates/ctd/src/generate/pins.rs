//! What a user asks of generated inputs, beyond what their description does.

use std::{fmt, str::FromStr};

use super::estimate::is_less;
use crate::{
    Description, Error,
    syntax::{self, Command, CommandKind, Expr, ExprKind},
    value::Value,
};

/// What all inputs of a [`Generator`](crate::Generator) keep to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pins {
    /// Narrower bounds for some variables.
    pub settings: Vec<Setting>,
    /// The number of cases.
    pub cases: Option<u64>,
}

/// Narrower bounds for a variable that is read: for a number, for each element of an array, or for the length of
/// a string. It is parsed from `n=1000` or `n=5..9`. A bound is written as in a description, so `10^5` will do.
#[derive(Clone, Debug)]
pub struct Setting {
    variable: String,
    text: String,
    bounds: [Value; 2],
}

impl Setting {
    /// The name of its variable.
    pub fn variable(&self) -> &str {
        &self.variable
    }

    /// The one whole number that it allows, if it is no range.
    pub fn number(&self) -> Option<u64> {
        match self.bounds {
            [Value::Small(least), Value::Small(most)] if least == most => least.try_into().ok(),
            _ => None,
        }
    }
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(setting: &str) -> Result<Self, Error> {
        let misspelt = || {
            Error::Pin("expected NAME=NUMBER or NAME=LEAST..MOST, such as n=1000 or n=5..9".into())
        };
        let (variable, text) = setting.split_once('=').ok_or_else(misspelt)?;
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        let bounds = [least, most].map(|bound| syntax::parse_number(bound.as_bytes()));
        let [Some(least), Some(most)] = bounds else { return Err(misspelt()) };
        if is_less(&most, &least) {
            return Err(Error::Pin("the range ends before it starts".into()));
        }
        Ok(Self {
            variable: variable.trim().into(),
            text: text.trim().into(),
            bounds: [least, most],
        })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.variable, self.text)
    }
}

impl Pins {
    /// By command, the bounds that it is pinned to.
    pub(super) fn by_command(
        &self,
        description: &Description,
    ) -> Result<Vec<Option<[Value; 2]>>, Error> {
        let commands = description.tree.all_commands();
        let name_of =
            |command: &Command| Some(&*description.tree.variables[command.target()?.variable].name);
        // Beside its bounds, each command has the words that asked for them.
        let mut pinned = vec![None; commands.len()];
        let mut pin = |command: &Command, bounds: &[Value; 2], what: String| {
            let place = description.place(&command.span);
            if !overlaps(command, bounds) {
                return Err(Error::Pin(format!("{what} does not fit {place}")));
            }
            match pinned[command.id].replace((bounds.clone(), what.clone())) {
                Some((other_bounds, other)) if other_bounds != *bounds => {
                    Err(Error::Pin(format!("{other} and {what} cannot both hold for {place}")))
                }
                _ => Ok(()),
            }
        };

        for setting in &self.settings {
            let mut readers =
                commands.iter().filter(|it| name_of(it) == Some(&setting.variable)).peekable();
            if readers.peek().is_none() {
                let mut names: Vec<_> = commands.iter().filter_map(|it| name_of(it)).collect();
                names.sort();
                names.dedup();
                let known = if names.is_empty() {
                    "it names nothing that it reads".into()
                } else {
                    format!("it reads {}", names.join(", "))
                };
                return Err(Error::Pin(format!(
                    "{} reads no `{}`; {known}",
                    description.name(),
                    setting.variable
                )));
            }
            readers.try_for_each(|reader| pin(reader, &setting.bounds, setting.to_string()))?;
        }
        if let Some(cases) = self.cases
            && let Some(counter) = description.case_loop()?.count_reader()
        {
            let count = Value::from(dashu_int::IBig::from(cases));
            pin(commands[counter], &[count.clone(), count], format!("a count of {cases} cases"))?;
        }
        Ok(pinned.into_iter().map(|pin| pin.map(|(bounds, _)| bounds)).collect())
    }
}

/// Whether `command` may read something within `bounds`, as far as its constant bounds tell.
fn overlaps(command: &Command, [least, most]: &[Value; 2]) -> bool {
    let (CommandKind::Int(number) | CommandKind::Float(number, _)) = &command.kind else {
        return true;
    };
    let is = |bound: &Expr, test: &dyn Fn(&Value) -> bool| matches!(&bound.kind, ExprKind::Constant(it) if test(it));
    let has_integer =
        least.to_fraction().zip(most.to_fraction()).is_some_and(|(a, b)| a.ceil() <= b.floor());
    !is(&number.least, &|bound| is_less(most, bound))
        && !is(&number.most, &|bound| is_less(bound, least))
        && (has_integer || matches!(command.kind, CommandKind::Float(..)))
}
