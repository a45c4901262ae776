//! Making an input simpler, and keeping it valid.
//!
//! The text is not edited. Matching it gives a list of [`tokens`]: its values, and where each round of a loop
//! starts. An [`edit`] changes that list, such as by removing three rounds and lowering their count by three. The
//! writer then makes a new input from the list, and moves each value into the range that the description now gives
//! it. So whatever follows from an edit is put right by the same code that generates.
//!
//! [`plan`] says which edits are tried, and in what order. Whether a simpler input is kept is for the caller to say.

mod edit;
mod graph;
mod lists;
mod plan;
mod tokens;

use std::{
    collections::HashSet,
    hash::{BuildHasher, Hash, Hasher, RandomState},
    rc::Rc,
    sync::Arc,
};

pub(crate) use self::tokens::{Token, TokenKind};
use self::{
    plan::{Plan, Position},
    tokens::Recorder,
};
use crate::{Error, Generator, Options};

/// If so many tokens have been written without a new valid input, the other edits of that kind and size are left out.
/// That keeps the wait for the next input short, as when no value of a long permutation can be lowered alone.
const FRUITLESS_TOKENS: usize = 500_000;

/// Writing so many letters of a string costs about as much as one token.
const LETTERS_PER_TOKEN: usize = 16;

/// A valid input on its way to being made [simpler](Generator::simpler). Two are equal if their texts are.
#[derive(Clone, Debug)]
pub struct Sample {
    text: Arc<Vec<u8>>,
    /// The edit that has made it, from which the next ones go on.
    made_at: Position,
}

impl Sample {
    /// The input.
    pub fn text(&self) -> &[u8] {
        &self.text
    }
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Sample {}

impl Hash for Sample {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl Generator {
    /// `input`, ready to be made simpler. It is an error if it is not valid, even for its layout.
    pub fn sample(&self, input: Vec<u8>) -> Result<Sample, Error> {
        let report = self.description.check(&mut &input[..], &Options::default())?;
        match report.layout.into_iter().next().or(report.violation) {
            Some(violation) => Err(Error::Invalid(violation.into())),
            None => Ok(Sample { text: input.into(), made_at: Position::default() }),
        }
    }

    /// Valid inputs that are simpler than `sample`, with the largest steps first. Each has fewer values, or as many
    /// in a shorter text, or else comes earlier in the order of bytes. So no chain of them is endless.
    ///
    /// The list of one that is kept starts where this list stood, and comes round to its beginning. If none of a list
    /// is kept, every edit has been tried on `sample`. The list ends early once `stop` returns true, which is asked
    /// before each edit: many may go by without giving a valid input.
    pub fn simpler<'a>(
        &'a self,
        sample: &'a Sample,
        stop: &'a dyn Fn() -> bool,
    ) -> impl Iterator<Item = Sample> + 'a {
        let options = Options::default();
        let recorded =
            self.description.check_observed(&mut sample.text(), &options, Recorder::default);
        let plan = Rc::new(Plan::new(
            self,
            recorded.map(|(_, recorder)| recorder.tokens).unwrap_or_default(),
        ));
        let own_order = (plan.values(), sample.text.len(), sample.text());
        let (mut seen, hasher) = (HashSet::new(), RandomState::new());
        let mut fruitless = (Position::default().group, 0);
        let cost = plan.tokens.len() + own_order.0 as usize / LETTERS_PER_TOKEN;

        let edits = Plan::edits_from(Rc::clone(&plan), sample.made_at);
        edits.take_while(|_| !stop()).filter_map(move |(position, edit)| {
            if fruitless.0 != position.group {
                fruitless = (position.group, 0);
            } else if fruitless.1 > FRUITLESS_TOKENS {
                return None;
            }
            fruitless.1 += cost;
            let (text, values) = self.replay(&edit.apply(&plan)?)?;
            let is_wanted = (values, text.len(), &text[..]) < own_order
                && seen.insert(hasher.hash_one(&text))
                && self
                    .description
                    .check(&mut &text[..], &options)
                    .is_ok_and(|report| report.is_valid());
            is_wanted.then(|| {
                fruitless.1 = 0;
                Sample { text: text.into(), made_at: position }
            })
        })
    }
}
