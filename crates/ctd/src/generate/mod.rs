//! Writing inputs that a description accepts.
//!
//! The [`writer`] walks the description as the matcher does, but draws each value where that reads one. A value
//! that later commands depend on is first put to a [`forecast`], which rules out those that leave no way to finish.
//! What a forecast cannot see, such as a repeat under `UNIQUE`, is mended by writing the last round again. The
//! matcher then reads the result, so a wrong forecast can cost time but never gives an invalid input.
//!
//! | Modules | Their job |
//! |---|---|
//! | [`pins`], [`roles`] | What the user asks for; what each value of the description is for |
//! | [`forecast`], [`prospects`], [`estimate`] | Running commands, variables and values as ranges |
//! | [`strategy`], [`strings`], [`random`], [`range`] | Drawing numbers and strings |
//! | [`writer`] | One input, from start to end |
//! | [`stream`] | Checking a long input while it is still being written |

mod estimate;
mod forecast;
mod pins;
mod prospects;
mod random;
mod range;
mod roles;
mod strategy;
mod stream;
mod strings;
mod writer;

pub use self::pins::{Pins, Setting};
use self::{
    forecast::{Forecast, Premises},
    random::Random,
    writer::{Order, Writer},
};
pub(crate) use self::{roles::Role, strings::Template};
use crate::{
    Description, Error,
    limits::Work,
    pattern,
    shrink::Token,
    state::State,
    syntax::{Command, CommandKind, ExprKind},
    value::Value,
};

/// The decimals of a float, where its description leaves the choice.
const USUAL_DECIMALS: usize = 6;

/// An input that is meant to be read has from this many values to three times as many.
const READABLE_VALUES: u64 = 10;

/// A pinned size lets the other sizes of an input grow too, but not past this many values.
const MAX_VALUES_BESIDE_PIN: f64 = 1e6;

/// What the size of an input is measured in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Bytes,
    /// Numbers, and characters of strings.
    Values,
}

/// How large a [varied](Generator::varied) input may be, as far as its description allows it to be so small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// About the most numbers and characters that it has.
    pub values: u64,
    /// Its numbers stay within this distance of zero, or of their bound nearest to zero. `u64::MAX` is no limit.
    pub magnitude: u64,
}

/// How the size of a [shaped](Generator::shaped) input is divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// As its seed decides.
    Any,
    /// As few cases as may be, and the first as large as may be.
    FewestCases,
    /// As many cases as may be, which share the rest.
    MostCases,
}

/// Makes inputs that a description accepts. The same arguments give the same bytes on every machine, but perhaps
/// not in another release.
///
/// ```
/// use casemill_ctd::{Description, Generator, Pins, Scale};
///
/// let text = "INT(1, 100, n) NEWLINE  REPI(i, n, SPACE) INT(1, n, a[i]) END NEWLINE  ASSERT(UNIQUE(a))";
/// let mut pins = Pins::default();
/// pins.settings.push("n=3".parse()?);
/// let generator = Generator::new(Description::parse("permutation.ctd", text.as_bytes())?, &pins)?;
/// let mut input = generator.varied(1, Scale { values: 10, magnitude: 10 })?;
/// input.sort();
/// assert_eq!(input, b"\n\n  1233");
/// # Ok::<(), casemill_ctd::Error>(())
/// ```
#[derive(Debug)]
pub struct Generator {
    pub(crate) description: Description,
    cases: Option<u64>,
    /// By command: its role, the bounds that it is pinned to, and for a `REGEX` the lengths of its strings.
    pub(crate) roles: Vec<Role>,
    pinned: Vec<Option<[Value; 2]>>,
    lengths: Vec<[i64; 2]>,
    /// By command, the expression of a `REGEX`, unless that is a variable.
    pub(crate) templates: Vec<Option<Template>>,
}

impl Generator {
    /// It is an error if `pins` name what `description` does not read, or lie outside its constant bounds.
    pub fn new(description: Description, pins: &Pins) -> Result<Self, Error> {
        let pinned = pins.by_command(&description)?;
        let template = |command: &Command| match &command.kind {
            CommandKind::Regex(it, _) if let ExprKind::Constant(Value::String(text)) = &it.kind => {
                Some(Template::new(
                    &pattern::tree_to_draw_from(text, &Work::default(), &it.span).ok()?,
                ))
            }
            _ => None,
        };
        let templates: Vec<_> = description.tree.all_commands().into_iter().map(template).collect();
        let lengths = |(template, pin): (&Option<Template>, &Option<[Value; 2]>)| {
            let [shortest, longest] = template
                .as_ref()
                .map_or([0, forecast::ENDLESS], |it| [it.shortest as i64, it.longest as i64]);
            pin.as_ref().map_or([shortest, longest], |pin| {
                pin.each_ref().map(|it| (it.approximate() as i64).clamp(shortest, longest))
            })
        };
        Ok(Self {
            cases: pins.cases,
            roles: roles::of(&description),
            lengths: templates.iter().zip(&pinned).map(lengths).collect(),
            templates,
            pinned,
            description,
        })
    }

    /// What its inputs follow.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Gives `emit` an input with uniform values, piece by piece, and returns its length. That is about `bytes`, if
    /// the description allows it. Otherwise the input is small enough to read, or about as small as its pins allow.
    ///
    /// After an error `emit` has had nothing, unless the input was over 32 MB long by then.
    pub fn write(
        &self,
        seed: u64,
        bytes: Option<u64>,
        emit: &mut dyn FnMut(&[u8]) -> Result<(), casemill_io::Error>,
    ) -> Result<u64, Error> {
        let (unit, size) = match bytes {
            Some(bytes) => (Unit::Bytes, bytes as f64),
            None => (Unit::Values, self.natural_size(seed)),
        };
        let order =
            Order { seed, unit, size, magnitude: None, is_varied: false, shape: Shape::Any };
        stream::write(self, order, emit)
    }

    /// An input that is meant to break programs. The seed chooses a few styles for it, such as all values at
    /// their bounds, equal values or sorted ones.
    pub fn varied(&self, seed: u64, scale: Scale) -> Result<Vec<u8>, Error> {
        self.shaped(seed, scale, Shape::Any, &|| false).map(|(text, _)| text)
    }

    /// A [varied](Self::varied) input of this `shape`, and the number of its values. It fails soon after `stop` has
    /// become true.
    pub fn shaped(
        &self,
        seed: u64,
        scale: Scale,
        shape: Shape,
        stop: &dyn Fn() -> bool,
    ) -> Result<(Vec<u8>, u64), Error> {
        let magnitude = Some(scale.magnitude).filter(|&it| it < u64::MAX);
        let order = Order {
            seed,
            unit: Unit::Values,
            size: scale.values as f64,
            magnitude,
            is_varied: true,
            shape,
        };
        Writer::new(self, order, None)
            .until(stop)
            .write()
            .map_err(|failure| failure.into_error(&self.description))
    }

    /// The smallest and the largest scale that make a difference. The largest may be far more than the description
    /// allows, and more than any machine holds.
    pub fn scales(&self) -> [Scale; 2] {
        let (premises, state) =
            (Premises::new(self, Unit::Values), State::new(&self.description.tree));
        let mut forecast = Forecast::new(&premises, &state);
        let ([fewest, most], magnitude) = match forecast.commands(&self.description.tree.commands) {
            Ok(()) => (forecast.size, forecast.magnitude),
            Err(_) => ([1.0, f64::INFINITY], f64::INFINITY),
        };
        let scale = |values: f64, magnitude: f64| Scale {
            values: (values as u64).max(1),
            magnitude: (magnitude as u64).max(1),
        };
        [scale(fewest, 1.0), scale(most, magnitude)]
    }

    /// The input nearest to `tokens` that the description's bounds allow, with its number of values. It may still
    /// be invalid.
    pub(crate) fn replay(&self, tokens: &[Token]) -> Option<(Vec<u8>, u64)> {
        let order = Order {
            seed: 0,
            unit: Unit::Values,
            size: tokens.len() as f64,
            magnitude: None,
            is_varied: true,
            shape: Shape::Any,
        };
        Writer::new(self, order, None).replay(tokens)
    }

    /// The values of an input for which no size was asked. Whoever pins the vertices of a graph at 1,000 expects
    /// more than a few edges, so a pinned size raises it.
    fn natural_size(&self, seed: u64) -> f64 {
        let readable = READABLE_VALUES + Random::new(seed, u64::MAX).below(2 * READABLE_VALUES + 1);
        let pins = self
            .pinned
            .iter()
            .zip(&self.roles)
            .filter(|(_, role)| !role.counts.is_empty() || !role.bounds.is_empty());
        let pinned =
            pins.filter_map(|(pin, _)| Some(pin.as_ref()?[1].approximate())).fold(0.0, f64::max);
        let for_cases = self.cases.unwrap_or(0).saturating_mul(READABLE_VALUES);
        (readable.max(for_cases) as f64).max((2.0 * pinned).min(MAX_VALUES_BESIDE_PIN))
    }
}
