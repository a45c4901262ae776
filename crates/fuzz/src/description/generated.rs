//! What casemill generates from a description, and what it shrinks an input to, must be valid for the reference.

use casemill_ctd::{Description, Generator, Pins, Scale};
use rand::{RngExt, seq::IndexedRandom};

use super::{Outcome, reference, tree::Command, variables::Stop};
use crate::{Random, files};

/// The simpler inputs that are looked at in one round.
const SHRINK_STEPS: usize = 12;

/// `source` is the text of `commands`, and `valid` is an input that they accept.
pub(super) fn round(
    random: &mut Random,
    commands: &[Command],
    source: &str,
    valid: &[u8],
) -> Outcome {
    let description = Description::parse("fuzz.ctd", source.as_bytes()).unwrap();
    let generator = Generator::new(description, &Pins::default()).unwrap();
    let assert_valid = |text: &[u8]| {
        let ends = reference::run(commands, text);
        let is_valid = ends.contains(&Ok(())) || ends.contains(&Err(Stop::GivenUp));
        assert!(is_valid, "{ends:?}\n{source}\n{}", files::excerpt(text));
    };

    let mut sample = generator.sample(valid.into()).unwrap();
    for _ in 0..SHRINK_STEPS / 3 {
        let Some(simpler) = generator
            .simpler(&sample, &|| false)
            .take(3)
            .inspect(|it| assert_valid(it.text()))
            .last()
        else {
            break;
        };
        sample = simpler;
    }

    let values = *[1, 10, 300].choose(random).unwrap();
    let magnitude = *[2, 1000, u64::MAX].choose(random).unwrap();
    match generator.varied(random.random(), Scale { values, magnitude }) {
        Ok(text) => {
            assert_valid(&text);
            Outcome::Generated
        }
        Err(_) => Outcome::NotGenerated,
    }
}
