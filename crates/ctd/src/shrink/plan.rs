//! The edits that are tried on an input, from those that gain most.
//!
//! 1. Blocks of elements are removed, and blocks of values are made the simplest. All blocks of about 2ᵏ values come
//!    before those of 2ᵏ⁻¹, so cases go before their elements, and a long array is halved in a few steps. A block
//!    of edges that cannot be removed has its ends merged instead.
//! 2. All numbers are lowered together, then the equal ones, then each alone, then neighbours in pairs. Each moves by
//!    falling powers of two, which is a binary search for the least that still fails.
//! 3. Letters are replaced by the first ones of their alphabet.
//! 4. Neighbouring rounds are put in order. That brings what matters in two arrays to the same index, so that the
//!    rest can go.

use std::{cmp::Reverse, collections::HashMap, iter, rc::Rc};

use super::{
    Token, TokenKind,
    edit::{Change, Edit, Renumbering, Selection},
    graph::Graph,
    lists::{self, List, Member},
};
use crate::{Generator, syntax::Operator, value::Value};

/// The letters that another may be replaced by.
const FIRST_LETTERS: usize = 3;

/// The place of an edit in the order. It means about the same for the input that the edit has made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub(super) group: Group,
    /// What the edit works on, and its number among the edits of that.
    subject: (usize, usize),
    step: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    #[default]
    Start,
    /// Removing blocks of this many values, and then making them the simplest.
    Blocks {
        size: Reverse<usize>,
        keeps_them: bool,
    },
    AllNumbers,
    EqualNumbers,
    EachNumber,
    Pairs,
    EqualLetters,
    EachLetter,
    Branches,
    Order,
}

/// The edits of one group, each after the `subject` and the `step` of its [`Position`].
type Edits = Box<dyn Iterator<Item = ((usize, usize), usize, Edit)>>;

/// An input, with what its edits need to know of it.
pub(super) struct Plan<'a> {
    pub(super) generator: &'a Generator,
    pub(super) tokens: Vec<Token>,
    pub(super) lists: Vec<List>,
    /// The tokens of its numbers and strings, without those that give a size.
    pub(super) contents: Vec<usize>,
    /// By command, the first letters that a `REGEX` may hold, and whether an `IF` looks at the text ahead.
    pub(super) first_letters: Vec<Vec<u8>>,
    looks_ahead: Vec<bool>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(generator: &'a Generator, tokens: Vec<Token>) -> Self {
        let is_content = |token: &Token| {
            let role = &generator.roles[token.command];
            token.value().is_some() && role.counts.is_empty() && role.bounds.is_empty()
        };
        let first_letters = generator.templates.iter().map(|template| {
            let alphabet = template.iter().flat_map(|it| it.alphabet());
            alphabet.filter(|letter| !letter.is_ascii_whitespace()).take(FIRST_LETTERS).collect()
        });
        let commands = generator.description.tree.all_commands();
        Self {
            generator,
            lists: lists::of(&tokens, generator),
            contents: (0..tokens.len()).filter(|&at| is_content(&tokens[at])).collect(),
            first_letters: first_letters.collect(),
            looks_ahead: commands
                .iter()
                .map(|it| it.test().is_some_and(|test| test.looks_ahead()))
                .collect(),
            tokens,
        }
    }

    pub(super) fn values(&self) -> u64 {
        self.tokens.iter().map(Token::values).sum::<usize>() as u64
    }

    /// All edits in order from `start`, and then those before it.
    pub(super) fn edits_from(
        plan: Rc<Self>,
        start: Position,
    ) -> impl Iterator<Item = (Position, Edit)> + use<'a> {
        use Group::*;
        let largest = plan.values().max(plan.tokens.len() as u64).max(1).ilog2();
        let blocks = (0..=largest).rev().flat_map(|k| {
            [false, true].map(|keeps_them| Blocks { size: Reverse(1 << k), keeps_them })
        });
        let groups: Vec<_> = blocks
            .chain([
                AllNumbers,
                EqualNumbers,
                EachNumber,
                Pairs,
                EqualLetters,
                EachLetter,
                Branches,
                Order,
            ])
            .collect();
        let later = groups
            .clone()
            .into_iter()
            .filter(move |&group| group >= start.group)
            .map(|group| (group, true));
        let earlier = groups
            .into_iter()
            .filter(move |&group| group <= start.group)
            .map(|group| (group, false));
        later.chain(earlier).flat_map(move |(group, is_later)| {
            let edits = plan
                .edits(group)
                .map(move |(subject, step, edit)| (Position { group, subject, step }, edit));
            edits.filter(move |(position, _)| (*position >= start) == is_later)
        })
    }

    fn edits(&self, group: Group) -> Edits {
        match group {
            Group::Start => Box::new(iter::empty()),
            Group::Blocks { size, keeps_them: false } => self.removals(size.0),
            Group::Blocks { size, keeps_them: true } => self.simplest_blocks(size.0),
            Group::AllNumbers => {
                let ranks = ((0, 0), 0, Edit::Rank);
                let divisions = [1000, 10, 2].map(|by| {
                    (
                        (1, 0),
                        usize::MAX - by as usize,
                        Edit::Change(Selection::All, Change::Divide(by)),
                    )
                });
                let nearest =
                    self.numbers().map(|at| self.distance_bits(at)).filter(|&bits| bits > 0).min();
                let shifts = steps(Selection::All, nearest.unwrap_or(0))
                    .map(|(step, edit)| ((2, 0), step, edit));
                Box::new([ranks].into_iter().chain(divisions).chain(shifts))
            }
            Group::EqualNumbers => {
                let mut counts: HashMap<_, usize> = HashMap::new();
                self.numbers()
                    .for_each(|at| *counts.entry(self.tokens[at].value()).or_default() += 1);
                let firsts = self.numbers().filter(|&at| {
                    counts.remove(&self.tokens[at].value()).is_some_and(|count| count > 1)
                });
                self.lowerings(firsts, Selection::EqualTo)
            }
            Group::EachNumber => {
                let all = (0..self.tokens.len()).filter(|&at| self.tokens[at].number().is_some());
                self.lowerings(all, Selection::One)
            }
            Group::Pairs => self.lowerings(self.numbers(), Selection::WithNext),
            Group::EqualLetters => self.equal_letters(),
            Group::EachLetter => self.each_letter(),
            Group::Branches => {
                let is_free = |token: &Token| {
                    matches!(token.kind, TokenKind::Branch(_)) && self.looks_ahead[token.command]
                };
                let free = (0..self.tokens.len()).filter(|&at| is_free(&self.tokens[at]));
                Box::new(
                    Vec::from_iter(free).into_iter().map(|at| ((at, 0), 0, Edit::OtherBranch(at))),
                )
            }
            Group::Order => self.swaps(),
        }
    }

    /// The tokens of the numbers that give no size.
    pub(super) fn numbers(&self) -> impl Iterator<Item = usize> {
        self.contents.iter().copied().filter(|&at| self.tokens[at].number().is_some())
    }

    /// The bits of the distance between the number of token `at` and its simplest.
    fn distance_bits(&self, at: usize) -> usize {
        let distance = self.tokens[at]
            .number()
            .and_then(|(value, simplest)| value.apply(Operator::Subtract, &simplest).ok());
        distance.map_or(0, |it| {
            if it.is_float() {
                Value::from(it.to_fraction().unwrap_or_default().trunc()).bits()
            } else {
                it.bits()
            }
        })
    }

    /// Removing blocks of at least `size` values, and fewer than twice as many.
    fn removals(&self, size: usize) -> Edits {
        let edits_of = |(number, list): (usize, &List)| {
            let (total, length) =
                (list.length, size / (list.values / list.length).max(1).next_power_of_two());
            if !(1..=total).contains(&length) {
                return None;
            }
            let renumbers = list
                .count
                .is_some_and(|at| !self.generator.roles[self.tokens[at].command].bounds.is_empty());
            let has_loop = list.members.iter().any(|member| matches!(member, Member::Loop(_)));
            let is_graph = Graph::of(list, self).is_some();
            Some((0..total).step_by(length).flat_map(move |start| {
                let elements = start..total.min(start + length);
                let remove = |renumbering, keeps_sums| Edit::Remove {
                    list: number,
                    elements: elements.clone(),
                    renumbering,
                    keeps_sums,
                };
                let variants = [
                    Some(remove(Renumbering::DropUnused, false)),
                    renumbers.then(|| remove(Renumbering::DropPositions, false)),
                    is_graph.then(|| Edit::MergeEnds { list: number, edges: elements.clone() }),
                    (has_loop && !renumbers && start == 0)
                        .then(|| remove(Renumbering::DropUnused, true)),
                ];
                // After any of them has been kept, another block has this start and gets all of them.
                variants.into_iter().flatten().map(move |edit| ((number, start), 0, edit))
            }))
        };
        Box::new(
            Vec::from_iter(self.lists.iter().enumerate().filter_map(edits_of))
                .into_iter()
                .flatten(),
        )
    }

    /// Making blocks of `size` numbers and strings the simplest.
    fn simplest_blocks(&self, size: usize) -> Edits {
        let is_simplest = |&at: &usize| match (self.tokens[at].number(), self.tokens[at].string()) {
            (Some((value, simplest)), _) => *value == simplest,
            (_, text) => text.into_iter().flatten().all(|letter| {
                self.first_letters[self.tokens[at].command]
                    .first()
                    .is_none_or(|first| letter <= first)
            }),
        };
        let blocks = self.contents.chunks(size).filter(|block| !block.iter().all(is_simplest));
        let ranges = Vec::from_iter(blocks.map(|block| block[0]..block[block.len() - 1] + 1));
        Box::new(ranges.into_iter().map(|range| {
            ((range.start, 0), 0, Edit::Change(Selection::Between(range), Change::Simplest))
        }))
    }

    /// Lowering the selection of each of `tokens` in ever smaller steps.
    fn lowerings(
        &self,
        tokens: impl Iterator<Item = usize>,
        select: fn(usize) -> Selection,
    ) -> Edits {
        let subjects = tokens.filter_map(|at| {
            let (value, simplest) = self.tokens[at].number()?;
            (*value != simplest)
                .then(|| (at, self.distance_bits(at), value.approximate() < 0.0, value.is_float()))
        });
        Box::new(Vec::from_iter(subjects).into_iter().flat_map(
            move |(at, bits, is_negative, is_float)| {
                let roundings =
                    [0, 1, 2, 3, 6].map(Change::Round).into_iter().filter(move |_| is_float);
                let jumps = [Change::Simplest]
                    .into_iter()
                    .chain(is_negative.then_some(Change::Negate))
                    .chain(roundings);
                let jumps = jumps.map(move |change| (0, Edit::Change(select(at), change)));
                jumps.chain(steps(select(at), bits)).map(move |(step, edit)| ((at, 0), step, edit))
            },
        ))
    }

    /// Replacing one letter by another in all strings.
    fn equal_letters(&self) -> Edits {
        let mut pairs = std::collections::BTreeSet::new();
        for token in &self.tokens {
            let mut is_used = [false; 256];
            token
                .string()
                .into_iter()
                .flatten()
                .for_each(|&letter| is_used[usize::from(letter)] = true);
            for &to in &self.first_letters[token.command] {
                pairs.extend(
                    (to..=u8::MAX)
                        .skip(1)
                        .filter(|&from| is_used[usize::from(from)])
                        .map(|from| (from, to)),
                );
            }
        }
        Box::new(
            pairs
                .into_iter()
                .map(|(from, to)| ((from.into(), 0), to.into(), Edit::EqualLetters { from, to })),
        )
    }

    fn each_letter(&self) -> Edits {
        let strings = (0..self.tokens.len()).filter_map(|at| match self.tokens[at].value()? {
            Value::String(text) => {
                Some((at, text.clone(), self.first_letters[self.tokens[at].command].clone()))
            }
            _ => None,
        });
        Box::new(Vec::from_iter(strings).into_iter().flat_map(|(at, text, letters)| {
            (0..text.len()).flat_map(move |offset| {
                let earlier =
                    Vec::from_iter(letters.iter().copied().filter(|&to| to < text[offset]));
                earlier
                    .into_iter()
                    .map(move |to| ((at, offset), to.into(), Edit::Letter { at, offset, to }))
            })
        }))
    }

    fn swaps(&self) -> Edits {
        let mut swaps = Vec::new();
        for member in self.lists.iter().flat_map(|list| &list.members) {
            let Member::Loop(starts) = member else { continue };
            swaps.extend(starts.array_windows().copied());
        }
        swaps.sort();
        Box::new(
            swaps
                .into_iter()
                .map(|starts: [usize; 3]| ((starts[0], starts[1]), 0, Edit::Swap(starts))),
        )
    }
}

/// Lowering `selection` by each power of two that has at most so many `bits`, with the number of each step.
fn steps(selection: Selection, bits: usize) -> impl Iterator<Item = (usize, Edit)> {
    (0..bits).rev().map(move |power| {
        (usize::MAX - power, Edit::Change(selection.clone(), Change::Step(power)))
    })
}
