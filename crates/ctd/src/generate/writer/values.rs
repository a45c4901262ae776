//! Writing one `INT`, `FLOAT`, `FLOATP` or `REGEX`.

use dashu_int::{IBig, UBig, ops::UnsignedAbs};

use super::{
    Failure, Writer, Written,
    choice::{self, Choice, Kind},
    sweep::Sweep,
};
use crate::{
    error::Mistake,
    generate::{
        Template, USUAL_DECIMALS,
        random::Random,
        range::Range,
        strategy::{Position, Style},
        strings::Chooser,
    },
    pattern,
    syntax::{Command, Expr, FloatForm, Notation, Number, Reference},
    value::Value,
};

/// A float has no more decimals than this, unless it must.
const MAX_DECIMALS: usize = 400;

/// A varied float has at most so many decimals, if its description sets no limit. A double holds no more.
const MAX_VARIED_DECIMALS: usize = 15;

/// The strings that are drawn for one command before its round fails.
const STRING_TRIES: usize = 16;

/// The longest string, which must fit in memory.
const MAX_STRING_BYTES: u64 = 1 << 32;

impl<'a> Writer<'a> {
    pub(super) fn integer(&mut self, command: &'a Command, number: &'a Number) -> Written {
        let bound = |bound| {
            Ok::<_, Box<Failure>>(
                self.state.integer(bound)?.to_integer().expect("it is an integer"),
            )
        };
        let range = Range::new(bound(&number.least)?, bound(&number.most)?);
        let range =
            self.pinned_part(command, range, 0).ok_or_else(|| Failure::unmet(&command.span))?;
        self.require_separated(command, &range)?;
        let recorded = self.recorded(command).and_then(Value::to_integer);
        let value = Value::from(self.choose(
            Choice::new(command, number.target.as_ref(), Kind::Integer),
            &range,
            recorded,
        )?);
        match &value {
            Value::Small(small) => {
                self.output.write_number(itoa::Buffer::new().format(*small).as_bytes(), command)?
            }
            big => self.output.write_number(
                big.to_integer().unwrap_or_default().to_string().as_bytes(),
                command,
            )?,
        }
        number.target.as_ref().map_or(Ok(()), |target| self.assign(target, value))
    }

    /// A float is drawn as an integer, whose last digits become its decimals.
    pub(super) fn float(
        &mut self,
        command: &'a Command,
        number: &'a Number,
        form: &FloatForm,
    ) -> Written {
        let bounds = [
            self.state.number(&number.least)?.into_owned(),
            self.state.number(&number.most)?.into_owned(),
        ];
        let allowed = match &form.decimals {
            Some([fewest, most]) => [self.state.integer(fewest)?, self.state.integer(most)?]
                .map(|it| it.approximate() as usize),
            None => [0, usize::MAX],
        };
        let recorded = self.recorded(command).and_then(Value::to_fraction);
        let wanted = match &recorded {
            Some(recorded) => (0..MAX_DECIMALS)
                .find(|&it| (recorded * UBig::from(10_u8).pow(it)).is_int())
                .unwrap_or(MAX_DECIMALS),
            None if self.replay.is_some() => 0,
            None if self.order.is_varied => {
                let most = if form.decimals.is_some() { allowed[1] } else { MAX_VARIED_DECIMALS };
                Random::new(self.order.seed, command.id as u64 + 1)
                    .one_of(&[0, 1, 2, USUAL_DECIMALS, most])
                    .saturating_add(self.pressure())
            }
            None => USUAL_DECIMALS + self.pressure(),
        };
        // Between close bounds there may be no float with so few decimals.
        let fewest = wanted.min(MAX_DECIMALS).min(allowed[1]).max(allowed[0]);
        let most = allowed[1].min(fewest.max(MAX_DECIMALS)).min(crate::limits::FLOAT_DIGITS);
        let with_range = |decimals| {
            Some((decimals, self.pinned_part(command, scaled(&bounds, decimals), decimals)?))
        };
        let (decimals, range) =
            (fewest..=most).find_map(with_range).ok_or_else(|| Failure::unmet(&command.span))?;

        self.require_separated(command, &range)?;
        let recorded = recorded.map(|it| (it * UBig::from(10_u8).pow(decimals)).trunc());
        let mut digits = self.choose(
            Choice::new(command, number.target.as_ref(), Kind::Float(decimals)),
            &range,
            recorded,
        )?;
        let text = match form.notation {
            Some(Notation::Scientific) => scientific(&mut digits, decimals, allowed),
            _ => fixed(&digits, decimals),
        };
        self.output.write_number(text.as_bytes(), command)?;
        number
            .target
            .as_ref()
            .map_or(Ok(()), |target| self.assign(target, choice::float(digits, decimals)))
    }

    pub(super) fn string(
        &mut self,
        command: &'a Command,
        pattern: &Expr,
        target: Option<&'a Reference>,
    ) -> Written {
        let own_template;
        let template = match &self.generator.templates[command.id] {
            Some(template) => template,
            None => {
                let source = self.state.string(pattern)?;
                own_template = Template::new(&pattern::tree_to_draw_from(
                    source,
                    &self.state.work,
                    &pattern.span,
                )?);
                &own_template
            }
        };
        let lengths = Range::new(template.shortest, template.longest);
        let lengths =
            self.pinned_part(command, lengths, 0).ok_or_else(|| Failure::unmet(&command.span))?;
        let choice = Choice::new(command, target, Kind::Length);
        let text = match self.recorded(command) {
            Some(Value::String(recorded)) => {
                let length = self.choose(choice, &lengths, Some(recorded.len().into()))?;
                let mut text = recorded.to_vec();
                text.resize(
                    string_length(command, length)? as usize,
                    recorded.last().copied().unwrap_or(b'a'),
                );
                text
            }
            _ => self.draw_string(command, choice, template, &lengths)?,
        };
        self.output.write_value(&text, text.len(), command)?;
        target.map_or(Ok(()), |target| self.assign(target, Value::String(text.into())))
    }

    fn draw_string(
        &mut self,
        command: &Command,
        choice: Choice<'a>,
        template: &Template,
        lengths: &Range,
    ) -> Written<Vec<u8>> {
        let is_swept = self.generator.roles[command.id].may_repeat && self.round().is_sweeping;
        let mut tries = 0;
        loop {
            let length = string_length(command, self.choose(choice, lengths, None)?)?;
            let style = if tries + self.pressure() == 0 {
                self.strategy.value_style(command.id)
            } else {
                Style::Uniform
            };
            let round = self.rounds.last_mut().expect("the whole input is a round");
            let (position, sweep) = (round.position(), round.sweep.as_mut().filter(|_| is_swept));
            let mut text = Vec::new();
            template.write(
                length,
                &mut text,
                &mut Letters { style, length, position, sweep, random: &mut self.random },
            );
            self.premises.add_effort(length / 4);

            tries += 1;
            let accepted = match lengths.nearest(text.len()) == text.len().into() {
                true => self.require_accepted(choice, || Value::String(text.clone().into())),
                false => Err(Failure::unmet(&command.span)),
            };
            if accepted.is_ok() || is_swept || tries == STRING_TRIES {
                return accepted.map(|()| text);
            }
        }
    }

    /// Fails if the description has a number follow another directly. Trying other values would hide that mistake,
    /// since a list of one number needs no separator. Only a minus sign may have been meant to part them.
    fn require_separated(&self, command: &Command, range: &Range) -> Written {
        if self.output.ends_with_number() && range.least >= IBig::ZERO {
            let message = "this number comes right after another, so the two would read as one; put SPACE or \
                           NEWLINE between them, as in REP(n, SPACE)";
            return Err(Failure::sure_mistake(Mistake::at(&command.span, message)));
        }
        Ok(())
    }

    fn recorded(&mut self, command: &Command) -> Option<&'a Value> {
        self.replay.as_mut()?.value(command.id)
    }

    /// The part of `range` that `command` is pinned to, where its integers end with so many `decimals`.
    fn pinned_part(
        &self,
        command: &Command,
        range: Option<Range>,
        decimals: usize,
    ) -> Option<Range> {
        let Some(pin) = &self.generator.pinned[command.id] else { return range };
        let (range, pin) = (range?, scaled(pin, decimals)?);
        Range::new(range.least.max(pin.least), range.most.min(pin.most))
    }
}

/// Chooses the letters of one string in a style, or by a sweep.
struct Letters<'a> {
    style: Style,
    length: u64,
    /// The round that the string is in. For a string of one letter, that is what rises or falls.
    position: Position,
    sweep: Option<&'a mut Sweep>,
    random: &'a mut Random,
}

impl Chooser for Letters<'_> {
    fn letter(&mut self, count: u64, offset: u64) -> u64 {
        if self.sweep.is_some() || self.style == Style::Uniform {
            return self.structure(count);
        }
        let position = if self.length > 1 {
            Position { number: offset, count: self.length }
        } else {
            self.position
        };
        let letters = Range::new(0, count - 1).expect("a class has a member");
        self.style.draw(&letters, position, self.random).try_into().expect("it is below the count")
    }

    fn structure(&mut self, count: u64) -> u64 {
        match &mut self.sweep {
            _ if count == 1 => 0,
            Some(sweep) => sweep.choose(count),
            None => self.random.below(count),
        }
    }
}

fn string_length(command: &Command, length: IBig) -> Written<u64> {
    let too_long = || {
        Failure::fatal(
            &command.span,
            format!("this string would be longer than {} GiB", MAX_STRING_BYTES >> 30),
        )
    };
    length.try_into().ok().filter(|&length| length <= MAX_STRING_BYTES).ok_or_else(too_long)
}

/// The numbers between `bounds` that have so many `decimals`, without their point.
fn scaled(bounds: &[Value; 2], decimals: usize) -> Option<Range> {
    let [least, most] =
        bounds.each_ref().map(|bound| Some(bound.to_fraction()? * UBig::from(10_u8).pow(decimals)));
    Range::new(least?.ceil(), most?.floor())
}

/// Such as `-0.050`, for the `digits` -50 with three `decimals`.
fn fixed(digits: &IBig, decimals: usize) -> String {
    let magnitude = digits.unsigned_abs().to_string();
    let mut text = "0".repeat((decimals + 1).saturating_sub(magnitude.len())) + &magnitude;
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    if *digits < IBig::ZERO { format!("-{text}") } else { text }
}

/// The same number as `-5.0e-2`, with an `allowed` number of decimals. The `digits` that do not fit become zeros.
fn scientific(digits: &mut IBig, decimals: usize, allowed: [usize; 2]) -> String {
    let after_first = (&*digits).unsigned_abs().to_string().len() - 1;
    let shown = after_first.min(allowed[1]).max(allowed[0]);
    let [lost, added] = [after_first.saturating_sub(shown), shown.saturating_sub(after_first)]
        .map(|it| IBig::from(10).pow(it));
    let kept = &*digits / &lost;
    *digits = &kept * lost;
    format!("{}e{}", fixed(&(kept * added), shown), after_first as i64 - decimals as i64)
}
