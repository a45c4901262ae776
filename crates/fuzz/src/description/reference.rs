//! The plainest way to run a description: on the whole input in memory, a byte at a time.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{
    tree::{Command, FloatForm, Rounds, Test},
    variables::{Stop, Value, Variables, decimal},
};

/// How `commands` end on `text`: if a regular expression takes its first match, and if it takes its longest.
pub(super) fn run(commands: &[Command], text: &[u8]) -> [Result<(), Stop>; 2] {
    [false, true].map(|takes_longest| {
        let mut reader = Reader { text, at: 0, variables: Variables::default(), takes_longest };
        reader.commands(commands)?;
        require(reader.at == text.len(), Some(reader.at))
    })
}

fn require(holds: bool, offset: Option<usize>) -> Result<(), Stop> {
    if holds { Ok(()) } else { Err(Stop::Fault(offset)) }
}

fn is_natural(digits: &str) -> bool {
    digits == "0" || digits.starts_with(|first| first != '0')
}

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    variables: Variables,
    takes_longest: bool,
}

impl<'a> Reader<'a> {
    fn commands(&mut self, commands: &[Command]) -> Result<(), Stop> {
        commands.iter().try_for_each(|command| self.command(command))
    }

    fn command(&mut self, command: &Command) -> Result<(), Stop> {
        let start = self.at;
        match command {
            Command::Space => require(self.take(" "), Some(start)),
            Command::Newline => require(self.take("\n"), Some(start)),
            Command::String(text) => require(self.take(text), None),
            Command::Int(bounds, target) => {
                let bounds = self.variables.bounds(bounds)?;
                let value = self.integer().filter(|it| bounds[0] <= *it && *it <= bounds[1]);
                let value = value.ok_or(Stop::Fault(Some(start)))?;
                self.variables.set(target.as_ref(), Value::Number(value))
            }
            Command::Float(bounds, form) => {
                let value = self.float(form)?;
                let [least, most] = self.variables.bounds(bounds)?;
                require(least <= value && value <= most, Some(start))?;
                self.variables.set(Some(&form.target), Value::Number(value))
            }
            Command::Regex(regex, target) => {
                let ends = regex.ends(self.text, start);
                let end = if self.takes_longest { ends.iter().max() } else { ends.first() };
                self.at = *end.ok_or(Stop::Fault(None))?;
                self.variables.set(target.as_ref(), Value::String(self.text[start..self.at].into()))
            }
            Command::Assert(test) => require(self.test(test)?, None),
            Command::Set(target, value) => {
                self.variables.set(Some(target), Value::Number(self.variables.number(value)?))
            }
            Command::Unset(names) => {
                self.variables.unset(names);
                Ok(())
            }
            Command::Loop { counter, rounds, separator, body } => {
                let count = match rounds {
                    Rounds::Count(count) => self.variables.count(count)?,
                    Rounds::While(_) => usize::MAX,
                };
                for round in 0.. {
                    self.variables.set_counter(*counter, round)?;
                    if round == count || matches!(rounds, Rounds::While(test) if !self.test(test)?)
                    {
                        break;
                    }
                    if let Some(separator) = separator.as_ref().filter(|_| round > 0) {
                        self.command(separator)?;
                    }
                    self.commands(body)?;
                }
                Ok(())
            }
            Command::If(test, [then, otherwise]) => {
                self.commands(if self.test(test)? { then } else { otherwise })
            }
        }
    }

    fn test(&self, test: &Test) -> Result<bool, Stop> {
        self.variables.test(test, self.text.get(self.at).copied())
    }

    fn take(&mut self, wanted: &str) -> bool {
        let is_next = self.text[self.at..].starts_with(wanted.as_bytes());
        self.at += if is_next { wanted.len() } else { 0 };
        is_next
    }

    fn sign(&mut self) -> &'static str {
        if self.take("-") { "-" } else { "" }
    }

    fn digits(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += length;
        str::from_utf8(&rest[..length]).unwrap()
    }

    fn integer(&mut self) -> Option<RBig> {
        let text = format!("{}{}", self.sign(), self.digits());
        let value: IBig = text.parse().ok()?;
        (value.to_string() == text).then(|| value.into())
    }

    fn float(&mut self, form: &FloatForm) -> Result<RBig, Stop> {
        let start = Some(self.at);
        let (sign, whole) = (self.sign(), self.digits());
        let decimals = self.take(".").then(|| self.digits());
        require(is_natural(whole) && decimals != Some(""), start)?;
        let decimals = decimals.unwrap_or_default();

        let has_exponent = form.has_exponent != Some(false) && (self.take("e") || self.take("E"));
        require(has_exponent || form.has_exponent != Some(true), start)?;
        let mut exponent = 0;
        if has_exponent {
            let sign = if self.take("+") { "" } else { self.sign() };
            let digits = self.digits();
            require(is_natural(digits), start)?;
            exponent = format!("{sign}{digits}").parse::<i16>().or(Err(Stop::GivenUp))?.into();
        }
        if let Some([fewest, most]) = form.decimals {
            require((fewest..=most).contains(&decimals.len()), start)?;
            require(!has_exponent || (whole.len() == 1 && whole != "0"), start)?;
        }
        let digits = format!("{sign}{whole}{decimals}").parse().unwrap();
        Ok(decimal(digits, exponent - decimals.len() as i32))
    }
}
