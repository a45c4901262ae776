//! Writing an input that a description is likely to accept.
//!
//! It pays no heed to assertions, and may put one number just past its bound. The reference decides.

use dashu_int::IBig;
use dashu_ratio::RBig;
use rand::{RngExt, seq::IndexedRandom};

use super::{
    tree::{Command, FloatForm, Rounds},
    variables::{Stop, Value, Variables, decimal},
};
use crate::Random;

pub(super) fn input(random: &mut Random, commands: &[Command]) -> Vec<u8> {
    let numbers_to_slip = random.random_ratio(1, 4).then(|| up_to_any_scale(random));
    let mut writer =
        Writer { random, text: Vec::new(), variables: Variables::default(), numbers_to_slip };
    // The text up to a mistake is a good input too: casemill must meet that mistake.
    let _ = writer.commands(commands);
    writer.text
}

fn up_to_any_scale(random: &mut Random) -> usize {
    let scale = *[3, 10, 30, 300].choose(random).unwrap();
    random.random_range(0..scale)
}

struct Writer<'a> {
    random: &'a mut Random,
    text: Vec<u8>,
    variables: Variables,
    /// How many numbers come before the one that is out of range, if one is to be.
    numbers_to_slip: Option<usize>,
}

impl Writer<'_> {
    fn commands(&mut self, commands: &[Command]) -> Result<(), Stop> {
        commands.iter().try_for_each(|command| self.command(command))
    }

    fn command(&mut self, command: &Command) -> Result<(), Stop> {
        match command {
            Command::Space => self.text.push(b' '),
            Command::Newline => self.text.push(b'\n'),
            Command::String(text) => self.text.extend(text.bytes()),
            Command::Int(bounds, target) => {
                let value = self.integer(self.variables.bounds(bounds)?);
                self.text.extend(value.to_string().bytes());
                self.variables.set(target.as_ref(), Value::Number(value.into()))?;
            }
            Command::Float(bounds, form) => {
                let value = self.float(self.variables.bounds(bounds)?, form);
                self.variables.set(Some(&form.target), Value::Number(value))?;
            }
            Command::Regex(regex, target) => {
                let start = self.text.len();
                regex.write(self.random, &mut self.text);
                self.variables.set(target.as_ref(), Value::String(self.text[start..].into()))?;
            }
            Command::Assert(_) => {}
            Command::Set(target, value) => {
                self.variables.set(Some(target), Value::Number(self.variables.number(value)?))?
            }
            Command::Unset(names) => self.variables.unset(names),
            Command::Loop { counter, rounds, separator, body } => {
                let count = match rounds {
                    Rounds::Count(count) => self.variables.count(count)?,
                    Rounds::While(_) => self.random.random_range(0..5),
                };
                for round in 0..count {
                    self.variables.set_counter(*counter, round)?;
                    if let Some(separator) = separator.as_ref().filter(|_| round > 0) {
                        self.command(separator)?;
                    }
                    self.commands(body)?;
                }
                self.variables.set_counter(*counter, count)?;
            }
            Command::If(test, [then, otherwise]) => {
                self.commands(if self.variables.test(test, None)? { then } else { otherwise })?
            }
        }
        Ok(())
    }

    /// An integer between two bounds. It is often at one, and has any number of digits.
    fn integer(&mut self, [least, most]: [RBig; 2]) -> IBig {
        let (least, most) = (least.ceil(), most.floor());
        let slips = self.numbers_to_slip == Some(0);
        self.numbers_to_slip = self.numbers_to_slip.and_then(|count| count.checked_sub(1));
        if slips || most < least {
            return if self.random.random() { least - 1 } else { most + 1 };
        }
        let any = IBig::from(self.random.random::<i128>() >> self.random.random_range(0..128));
        match self.random.random_range(0..16) {
            0 => least,
            1 => most,
            _ if least <= any && any <= most => any,
            _ => IBig::from(self.random.random::<u128>()) % (most - &least + 1) + least,
        }
    }

    /// Writes a float, as a whole number of units of its last decimal.
    fn float(&mut self, bounds: [RBig; 2], form: &FloatForm) -> RBig {
        let [fewest, most] = form.decimals.unwrap_or([0, 25]);
        let places = self.random.random_range(fewest..=most);
        let units = self.integer(bounds.map(|bound| bound * decimal(1.into(), places as i32)));
        let signed = units.to_string();
        let (sign, digits) = signed.split_at(usize::from(units < IBig::ZERO));
        let mut digits = digits.to_string();

        let (mut whole_length, mut exponent) = (1, String::new());
        if form.has_exponent.unwrap_or_else(|| self.random.random_ratio(1, 4)) {
            let letters = ["e", "E"].choose(self.random).unwrap();
            exponent = format!("{letters}{:+}", digits.len() as i32 - 1 - places as i32);
        } else {
            digits = format!("{digits:0>width$}", width = places + 1);
            whole_length = digits.len() - places;
        }
        let (whole, decimals) = digits.split_at(whole_length);
        let point = if decimals.is_empty() { "" } else { "." };
        self.text.extend(format!("{sign}{whole}{point}{decimals}{exponent}").bytes());
        decimal(units, -(places as i32))
    }
}
