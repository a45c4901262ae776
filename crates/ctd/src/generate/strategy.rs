//! The ways to draw a number, and choosing a few of them for each input.
//!
//! Uniform draws from 1 to 10⁹ never give two equal numbers, a sorted array or one that is all at the maximum.
//! Nor does a new style for each number. So each command keeps one style for a whole input, and an input has
//! only a few styles.

use dashu_int::{
    IBig, UBig,
    ops::{BitTest, SquareRoot, UnsignedAbs},
};

use super::{Generator, Shape, random::Random, range::Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Uniform,
    Least,
    Most,
    /// The least or the most.
    Extremes,
    /// A bound, zero, or a neighbour of one.
    NearBounds,
    /// The top hundredth of the range, where sums overflow and yet the numbers differ.
    High,
    /// At most so far from zero.
    Small(u8),
    /// One of so many numbers, which the seed decides.
    Few {
        count: u8,
        seed: u64,
    },
    /// Seven times in eight the one number that the seed decides.
    Mostly {
        seed: u64,
    },
    Rising,
    Falling,
    /// Each number of bits is as likely, and so is a neighbour of a power of two.
    AnyLength,
    /// About the geometric mean of the bounds. For a count, that leaves as much to the counts after it.
    Balanced,
}

/// Which of how many numbers is drawn, from 0.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) number: u64,
    pub(super) count: u64,
}

impl Style {
    fn any(random: &mut Random) -> Self {
        use Style::*;
        let seed = random.word();
        let styles = [
            Uniform,
            Uniform,
            Uniform,
            Least,
            Most,
            Most,
            Extremes,
            NearBounds,
            High,
            Small(random.one_of(&[1, 2, 5, 10])),
            Few { count: 1, seed },
            Few { count: random.one_of(&[2, 3, 5]), seed },
            Mostly { seed },
            Rising,
            Falling,
            AnyLength,
        ];
        random.one_of(&styles)
    }

    pub(super) fn draw(self, range: &Range, position: Position, random: &mut Random) -> IBig {
        let Range { least, most } = range;
        match self {
            Self::Uniform => random.within(range),
            Self::Least => least.clone(),
            Self::Most => most.clone(),
            Self::Extremes => random.one_of(&[least, most]).clone(),
            Self::NearBounds => {
                let bound = random.one_of(&[least, most, &IBig::ZERO]).clone();
                range.nearest(bound + random.one_of(&[-1, 0, 0, 1]))
            }
            Self::High => random.within(&range.from(most - range.count() / 100)),
            Self::Small(distance) => random.within(&range.near_zero(&distance.into())),
            Self::Few { count, seed } => {
                Random::new(seed, random.below(count.into())).within(range)
            }
            Self::Mostly { .. } if random.one_in(8) => random.within(range),
            Self::Mostly { seed } => Random::new(seed, 0).within(range),
            Self::Rising => random.within(&slice(range, position)),
            Self::Falling => least + most - random.within(&slice(range, position)),
            Self::AnyLength => {
                let bits = least.unsigned_abs().max(most.unsigned_abs()).bit_len();
                let power = IBig::ONE << random.below(bits as u64 + 1) as usize;
                let near = range.near_zero(&power);
                if random.one_in(2) {
                    return random.within(&near);
                }
                let end = if *least < IBig::ZERO && random.one_in(2) { -power } else { power };
                range.nearest(end + random.one_of(&[-1, 0, 1]))
            }
            Self::Balanced => {
                let positive =
                    |end: &IBig| UBig::try_from(end.clone()).unwrap_or_default().max(UBig::ONE);
                let mean = (positive(least) * positive(most)).sqrt();
                let spread = &mean / 2_u8;
                random.within(&range.from(&mean - &spread).up_to(mean + spread))
            }
        }
    }
}

/// The part of `range` that belongs to `position`, if all positions get equal parts in order.
fn slice(range: &Range, Position { number, count }: Position) -> Range {
    let start = |number: u64| &range.least + range.count() * number / count.max(1);
    range.from(start(number)).up_to(start(number + 1) - 1)
}

/// How one input is drawn.
pub(super) struct Strategy {
    /// By command, the style of its values or letters, and that of its size if it has one.
    styles: Vec<[Style; 2]>,
    /// Whether the input takes all the room that it may.
    pub(super) fills: bool,
    /// Whether each round of a loop leaves the later ones their share, of the room and of a bounded total.
    pub(super) shares: bool,
    /// If there is one, a bound of later values is at most the room divided by this. A graph needs few vertices for
    /// its edges to meet, however large their weights are.
    pub(super) room_per_bound: Option<u8>,
}

impl Strategy {
    /// Uniform values, and sizes of which none is extreme.
    pub(super) fn plain(commands: usize) -> Self {
        Self {
            styles: vec![[Style::Uniform, Style::Balanced]; commands],
            fills: true,
            shares: true,
            room_per_bound: None,
        }
    }

    /// These sizes, with all values in one `style`.
    pub(super) fn with_values(mut self, style: Style) -> Self {
        self.styles.iter_mut().for_each(|[values, _]| *values = style);
        self
    }

    /// These values, with all sizes of an input of `generator` at the ends that `shape` names.
    pub(super) fn with_shape(mut self, shape: Shape, generator: &Generator) -> Self {
        if shape == Shape::Any {
            return self;
        }
        for ([values, size], role) in self.styles.iter_mut().zip(&generator.roles) {
            *size = Style::Most;
            if !role.bounds.is_empty() {
                *values = Style::Most;
            }
        }
        // Where all cases are equally large, fewer of them only make the input smaller.
        if let Ok(case_loop) = &generator.description.case_loop
            && generator.roles[case_loop.commands.start].has_varying_rounds
        {
            match (shape, case_loop.count_reader()) {
                (Shape::MostCases, Some(_)) => {}
                // Without a count there is no bound to reach, and a million tiny cases are slow to make.
                (Shape::MostCases, None) => {
                    self.styles[case_loop.commands.start][1] = Style::Balanced
                }
                (_, count) => {
                    self.styles[count.unwrap_or(case_loop.commands.start)][1] = Style::Least
                }
            }
        }
        Self { fills: false, shares: shape == Shape::MostCases, room_per_bound: None, ..self }
    }

    /// The values nearest to zero, and the least sizes.
    pub(super) fn simplest(commands: usize) -> Self {
        Self {
            styles: vec![[Style::Small(0), Style::Least]; commands],
            fills: false,
            shares: false,
            room_per_bound: None,
        }
    }

    pub(super) fn varied(commands: usize, random: &mut Random) -> Self {
        let values: Vec<_> = (0..=random.below(3)).map(|_| Style::any(random)).collect();
        let sizes = [Style::Least, Style::Most, Style::Balanced, Style::Uniform];
        Self {
            styles: (0..commands)
                .map(|_| [random.one_of(&values), random.one_of(&sizes)])
                .collect(),
            fills: !random.one_in(3),
            shares: !random.one_in(4),
            room_per_bound: random.one_of(&[None, Some(3), Some(6)]),
        }
    }

    pub(super) fn value_style(&self, command: usize) -> Style {
        self.styles[command][0]
    }

    pub(super) fn size_style(&self, command: usize) -> Style {
        self.styles[command][1]
    }
}
