//! Random regular expressions, texts that match them, and a matcher that tries every way.

use std::{collections::HashSet, fmt};

use rand::{RngExt, seq::IndexedRandom};

use super::tree::joined;
use crate::Random;

/// A class as it is written, and its members.
type Class = (&'static str, fn(u8) -> bool);

/// These match no separator, so a run of them may have any length.
const LETTERS: [Class; 6] = [
    ("a", |byte| byte == b'a'),
    ("b", |byte| byte == b'b'),
    ("[ab]", |byte| matches!(byte, b'a' | b'b')),
    ("[a-z]", |byte| byte.is_ascii_lowercase()),
    ("[.#A-Cx-z]", |byte| b".#ABCxyz".contains(&byte)),
    (r"[~-\377]", |byte| byte >= b'~'),
];

const WIDE_CLASSES: [Class; 3] =
    [(".", |_| true), (r"[^\n]", |byte| byte != b'\n'), (r"[\0-\40]", |byte| byte <= b' ')];

pub(super) enum Regex {
    Class(Class),
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    Repeat(Box<Regex>, usize, Option<usize>),
}

impl Regex {
    pub(super) fn any(random: &mut Random) -> Self {
        let least = *[0, 0, 1, 1, 2, 31, 32, 33].choose(random).unwrap();
        let most = least + *[0, 1, 5, 40, 100].choose(random).unwrap();
        match random.random_range(0..6) {
            0 | 1 => {
                let class = Self::Class(*LETTERS.choose(random).unwrap());
                Self::Repeat(class.into(), least, random.random::<bool>().then_some(most))
            }
            2 => {
                let class = Self::Class(*WIDE_CLASSES.choose(random).unwrap());
                Self::Repeat(class.into(), most, Some(most))
            }
            3 => Self::Repeat(Self::short(random, 2).into(), least % 3, None),
            _ => {
                let optional = Self::Repeat(Self::short(random, 2).into(), 0, Some(1));
                Self::Sequence(vec![Self::short(random, 2), optional])
            }
        }
    }

    /// One whose matches are short, but not empty. Libraries differ on how an empty match is repeated.
    fn short(random: &mut Random, depth: u32) -> Self {
        let kind = if depth == 0 { 0 } else { random.random_range(0..5) };
        let mut part = || Self::short(random, depth - 1);
        match kind {
            0 => Self::Class(*LETTERS[..4].choose(random).unwrap()),
            1 => Self::Sequence(vec![part(), part()]),
            2 => Self::Repeat(part().into(), 1, Some(3)),
            _ => Self::Choice(vec![part(), part()]),
        }
    }

    /// Appends a text that it matches.
    pub(super) fn write(&self, random: &mut Random, text: &mut Vec<u8>) {
        match self {
            Self::Class((_, is_member)) => {
                let from: u8 = random.random();
                text.extend((from..=u8::MAX).chain(0..from).find(|&byte| is_member(byte)));
            }
            Self::Sequence(parts) => parts.iter().for_each(|part| part.write(random, text)),
            Self::Choice(parts) => parts.choose(random).unwrap().write(random, text),
            Self::Repeat(part, least, most) => {
                let most = most.unwrap_or(least + [3, 100].choose(random).unwrap());
                (0..random.random_range(*least..=most)).for_each(|_| part.write(random, text));
            }
        }
    }

    /// Where each match from `start` ends, in the order in which backtracking finds them.
    pub(super) fn ends(&self, text: &[u8], start: usize) -> Vec<usize> {
        match self {
            Self::Class((_, is_member)) => text
                .get(start)
                .filter(|&&byte| is_member(byte))
                .map(|_| start + 1)
                .into_iter()
                .collect(),
            Self::Sequence(parts) => parts.iter().fold(vec![start], |starts, part| {
                starts.into_iter().flat_map(|start| part.ends(text, start)).collect()
            }),
            Self::Choice(parts) => parts.iter().flat_map(|part| part.ends(text, start)).collect(),
            Self::Repeat(part, least, most) => {
                // Each entry is a number of rounds, where they end, and whether one more has been tried.
                let mut pending = vec![(0, start, false)];
                let (mut seen, mut ends) = (HashSet::new(), Vec::new());
                while let Some((rounds, at, has_tried_more)) = pending.pop() {
                    let rounds = rounds.min(most.unwrap_or(*least));
                    if has_tried_more || Some(rounds) == *most {
                        ends.extend((rounds >= *least).then_some(at));
                    } else if seen.insert((rounds, at)) {
                        pending.push((rounds, at, true));
                        let more = part.ends(text, at).into_iter().rev();
                        pending.extend(more.map(|end| (rounds + 1, end, false)));
                    }
                }
                ends
            }
        }
    }
}

impl fmt::Display for Regex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class((text, _)) => write!(f, "{text}"),
            Self::Sequence(parts) => write!(f, "{}", joined(parts, "")),
            Self::Choice(parts) => write!(f, "({})", joined(parts, "|")),
            Self::Repeat(part, 0, None) => write!(f, "({part})*"),
            Self::Repeat(part, 1, None) => write!(f, "({part})+"),
            Self::Repeat(part, 0, Some(1)) => write!(f, "({part})?"),
            Self::Repeat(part, least, most) => {
                write!(f, "({part}){{{least},{}}}", joined(most, ""))
            }
        }
    }
}
