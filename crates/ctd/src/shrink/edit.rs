//! The edits of an input's tokens.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{
    Token, TokenKind,
    graph::Graph,
    lists::{List, Member},
    plan::Plan,
};
use crate::{syntax::Operator, value::Value};

pub(super) enum Edit {
    /// Removes some elements from a list, and lowers its count. If it `keeps_sums`, their integers are shared out
    /// among the others: a sum that overflows then needs only a few of them.
    Remove {
        list: usize,
        elements: Range<usize>,
        renumbering: Renumbering,
        keeps_sums: bool,
    },
    /// Makes one vertex of the ends of some edges, in a list that is a [`Graph`].
    MergeEnds {
        list: usize,
        edges: Range<usize>,
    },
    Change(Selection, Change),
    /// Replaces the integers by the smallest ones that have the same order and signs.
    Rank,
    EqualLetters {
        from: u8,
        to: u8,
    },
    Letter {
        at: usize,
        offset: usize,
        to: u8,
    },
    OtherBranch(usize),
    /// Exchanges two neighbouring rounds, which start and end at these tokens.
    Swap([usize; 3]),
}

/// When `n` falls, what becomes of the values from 1 to `n`. In both ways some numbers are dropped, and the larger
/// ones move down.
#[derive(Clone, Copy)]
pub(super) enum Renumbering {
    /// A permutation stays one, and so does a tree that has lost a leaf.
    DropUnused,
    /// Values that point at elements go on pointing at the same ones.
    DropPositions,
}

/// Some tokens with numbers or strings.
#[derive(Clone)]
pub(super) enum Selection {
    All,
    Between(Range<usize>),
    One(usize),
    /// This number, and the next one.
    WithNext(usize),
    EqualTo(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Change {
    Simplest,
    Negate,
    /// Moves it towards its simplest by this power of two.
    Step(usize),
    Divide(i64),
    /// Leaves a float so many decimals.
    Round(usize),
}

impl Edit {
    /// The tokens of `plan` after this edit, unless it does not apply to them.
    pub(super) fn apply(&self, plan: &Plan) -> Option<Vec<Token>> {
        let mut tokens = plan.tokens.clone();
        match *self {
            Self::Remove { list, ref elements, renumbering, keeps_sums } => {
                return remove(plan, tokens, &plan.lists[list], elements, renumbering, keeps_sums);
            }
            Self::MergeEnds { list, ref edges } => {
                return Graph::of(&plan.lists[list], plan)?.merge_ends(edges, plan);
            }
            Self::Change(ref selection, change) => {
                for at in selection.tokens(plan) {
                    let changed = change.apply(&tokens[at], plan)?;
                    if let (Some(old), &Value::Small(new)) = (tokens[at].small(), &changed) {
                        renumber(plan, &mut tokens, at, |used| {
                            unused(used, old, old.saturating_sub(new))
                        });
                    }
                    *tokens[at].value_mut()? = changed;
                }
            }
            Self::Rank => rank(plan, &mut tokens),
            Self::EqualLetters { from, to } => {
                for token in &mut tokens {
                    edit_string(token, |text| {
                        text.iter_mut().filter(|it| **it == from).for_each(|it| *it = to)
                    });
                }
            }
            Self::Letter { at, offset, to } => {
                edit_string(&mut tokens[at], |text| text[offset] = to)
            }
            Self::OtherBranch(at) => {
                tokens[at].kind =
                    TokenKind::Branch(matches!(tokens[at].kind, TokenKind::Branch(false)))
            }
            Self::Swap([first, second, end]) => tokens[first..end].rotate_left(second - first),
        }
        Some(tokens)
    }
}

impl Selection {
    fn tokens(&self, plan: &Plan) -> Vec<usize> {
        match *self {
            Self::All => plan.numbers().collect(),
            Self::Between(ref range) => {
                plan.contents.iter().copied().filter(|at| range.contains(at)).collect()
            }
            Self::One(at) => vec![at],
            Self::WithNext(first) => plan.numbers().skip_while(|&at| at < first).take(2).collect(),
            Self::EqualTo(first) => plan
                .numbers()
                .filter(|&at| plan.tokens[at].value() == plan.tokens[first].value())
                .collect(),
        }
    }
}

impl Change {
    fn apply(self, token: &Token, plan: &Plan) -> Option<Value> {
        let Some((value, simplest)) = token.number() else {
            let first = plan.first_letters[token.command].first().unwrap_or(&u8::MAX);
            return Some(Value::String(
                Vec::from_iter(token.string()?.iter().map(|it| *it.min(first))).into(),
            ));
        };
        match self {
            Self::Simplest => Some(simplest),
            Self::Negate => Value::Small(0).apply(Operator::Subtract, value).ok(),
            Self::Divide(divisor) => value.apply(Operator::Divide, &Value::Small(divisor)).ok(),
            Self::Step(power) => {
                let side = value.compare(&simplest)?;
                let operator = if side.is_gt() { Operator::Subtract } else { Operator::Add };
                let moved = value.apply(operator, &(IBig::ONE << power).into()).ok()?;
                Some(if moved.compare(&simplest)? == side { moved } else { simplest })
            }
            Self::Round(_) if value.is_integer() => Some(value.clone()),
            Self::Round(decimals) => {
                let scale = UBig::from(10_u8).pow(decimals);
                Some(RBig::from_parts((value.to_fraction()? * &scale).round(), scale).into())
            }
        }
    }
}

fn edit_string(token: &mut Token, edit: impl FnOnce(&mut Vec<u8>)) {
    if let Some(Value::String(text)) = token.value_mut() {
        edit(std::sync::Arc::make_mut(text));
    }
}

fn remove(
    plan: &Plan,
    mut tokens: Vec<Token>,
    list: &List,
    elements: &Range<usize>,
    renumbering: Renumbering,
    keeps_sums: bool,
) -> Option<Vec<Token>> {
    let mut removed = Vec::new();
    for member in &list.members {
        match *member {
            Member::String(at) => edit_string(&mut tokens[at], |text| {
                text.drain(elements.start.min(text.len())..elements.end.min(text.len()));
            }),
            Member::Loop(ref starts) => {
                let rounds = Member::tokens_of(starts, elements);
                if keeps_sums {
                    share_out(&mut tokens, starts[0]..starts[starts.len() - 1], &rounds, plan);
                }
                keep_next_header(plan, &mut tokens, &rounds);
                removed.push(rounds);
            }
        }
    }
    // The members of one list may lie inside each other, as the rows and the cells of a square do.
    let mut is_kept = vec![true; tokens.len()];
    removed.into_iter().for_each(|range| is_kept[range].fill(false));
    let mut is_kept = is_kept.into_iter();
    tokens.retain(|_| is_kept.next().unwrap_or(true));

    // A count stands before all that it counts, so it has not moved.
    if let Some(at) = list.count {
        let (old, fewer) = (tokens[at].small()?, elements.len() as i64);
        let new = old.checked_sub(fewer).filter(|&new| new == tokens[at].nearest(new.into()))?;
        *tokens[at].value_mut()? = Value::Small(new);
        renumber(plan, &mut tokens, at, |used| match renumbering {
            Renumbering::DropUnused => unused(used, old, fewer),
            Renumbering::DropPositions => {
                let first = used.first().map_or(1, |&least| least.min(1)) + elements.start as i64;
                let positions = first..first + fewer;
                vec![positions]
            }
        });
    }
    Some(tokens)
}

/// Adds the integers of the tokens `removed` to those of the same command that stay among `all`, as far as their
/// bounds allow.
fn share_out(tokens: &mut [Token], all: Range<usize>, removed: &Range<usize>, plan: &Plan) {
    let integers = |range: Range<usize>| {
        let first = plan.contents.partition_point(|&at| at < range.start);
        let within = plan.contents[first..].iter().take_while(move |&&at| at < range.end);
        within.filter_map(|&at| Some((at, i128::from(plan.tokens[at].small()?))))
    };
    let mut sums: HashMap<_, i128> = HashMap::new();
    for (at, number) in integers(removed.clone()) {
        *sums.entry(tokens[at].command).or_default() += number;
    }
    for (at, number) in integers(all).filter(|(at, _)| !removed.contains(at)) {
        let left = sums.entry(tokens[at].command).or_default();
        let raised = tokens[at].nearest(number + *left);
        *left -= i128::from(raised) - number;
        tokens[at].value_mut().into_iter().for_each(|value| *value = Value::Small(raised));
    }
}

/// If each of the `rounds` that go ends with the header of the next case, the last such header takes the place of the
/// one before them.
fn keep_next_header(plan: &Plan, tokens: &mut [Token], rounds: &Range<usize>) {
    let case_loop = plan.generator.description.case_loop.as_ref().ok();
    let Some(first) = case_loop
        .filter(|it| it.commands.start == tokens[rounds.start].command)
        .and_then(|it| it.next_header())
    else {
        return;
    };
    let header = plan.tokens[rounds.clone()]
        .iter()
        .rev()
        .take_while(|token| token.command >= first)
        .filter_map(Token::value);
    for (old, new) in
        tokens[..rounds.start].iter_mut().rev().filter_map(Token::value_mut).zip(header)
    {
        *old = new.clone();
    }
}

/// Renumbers the integers that the token `at` is the bound of. `dropped` gives the numbers to drop in rising order,
/// from those in use.
fn renumber(
    plan: &Plan,
    tokens: &mut [Token],
    at: usize,
    dropped: impl FnOnce(&BTreeSet<i64>) -> Vec<Range<i64>>,
) {
    let bound = tokens[at].command;
    let bounded = &plan.generator.roles[bound].bounds;
    if bounded.is_empty() {
        return;
    }
    let in_scope = tokens[at + 1..].iter_mut().take_while(|token| token.command != bound);
    let numbers: Vec<_> = in_scope
        .filter(|token| bounded.contains(&token.command))
        .filter_map(Token::value_mut)
        .collect();
    let small = |value: &Value| if let Value::Small(small) = *value { Some(small) } else { None };
    let dropped = dropped(&numbers.iter().filter_map(|value| small(value)).collect());
    let before_each: Vec<_> = dropped
        .iter()
        .scan(0, |sum, gap| Some(std::mem::replace(sum, *sum + (gap.end - gap.start))))
        .collect();
    for value in numbers {
        if let Some(number) = small(value)
            && let Some(last) = dropped.partition_point(|gap| gap.start < number).checked_sub(1)
        {
            *value = Value::Small(
                number - before_each[last] - (dropped[last].end.min(number) - dropped[last].start),
            );
        }
    }
}

/// Up to `count` numbers from 1 to `most` that are not `used`: the largest such, as ranges in rising order.
fn unused(used: &BTreeSet<i64>, most: i64, mut count: i64) -> Vec<Range<i64>> {
    let (mut gaps, mut end) = (Vec::new(), most.saturating_add(i64::from(!used.contains(&0))));
    for below in used.iter().rev().copied().filter(|&it| it > 0).chain([0]) {
        let length = end.saturating_sub(below).saturating_sub(1).min(count);
        if length > 0 {
            gaps.push(end - length..end);
            count -= length;
        }
        end = end.min(below);
    }
    gaps.reverse();
    gaps
}

fn rank(plan: &Plan, tokens: &mut [Token]) {
    let numbers = || plan.numbers().filter_map(|at| Some((at, plan.tokens[at].small()?)));
    let sorted =
        Vec::from_iter(numbers().map(|(_, number)| number).chain([0]).collect::<BTreeSet<_>>());
    let place = |number: i64| sorted.partition_point(|&it| it < number) as i64;
    for (at, number) in numbers() {
        tokens[at]
            .value_mut()
            .into_iter()
            .for_each(|value| *value = Value::Small(place(number) - place(0)));
    }
}
