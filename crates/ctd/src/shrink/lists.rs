//! The parts of an input that can be shortened: the rounds of its loops, and the letters of its strings.

use std::{collections::HashMap, ops::Range};

use super::{Token, TokenKind};
use crate::{
    Generator,
    syntax::{CommandKind, Rounds},
};

/// Some loops and strings whose lengths go together, so that an element must go from all of them at once. A count `n`
/// with the two arrays after it is one list, and so is the width of a grid with all its rows.
pub(super) struct List {
    /// The token that gives their length, if one does.
    pub(super) count: Option<usize>,
    pub(super) members: Vec<Member>,
    /// The elements of its longest member, and the values of them all.
    pub(super) length: usize,
    pub(super) values: usize,
}

pub(super) enum Member {
    /// The tokens at which each round starts, and last the end of the loop.
    Loop(Vec<usize>),
    /// The token of a string.
    String(usize),
}

impl Member {
    /// The tokens of those of `rounds` that a loop has.
    pub(super) fn tokens_of(starts: &[usize], rounds: &Range<usize>) -> Range<usize> {
        let start = |round: usize| starts[round.min(starts.len() - 1)];
        start(rounds.start)..start(rounds.end)
    }
}

/// A loop whose end has not come yet.
struct OpenLoop {
    command: usize,
    /// The token that counted it when it started. Its own rounds may read that variable again.
    count: Option<usize>,
    starts: Vec<usize>,
    values_before: usize,
}

/// The lists of `tokens`. A loop with a constant count is none.
pub(super) fn of(tokens: &[Token], generator: &Generator) -> Vec<List> {
    let commands = generator.description.tree.all_commands();
    let mut lists: Vec<List> = Vec::new();
    // By command, the latest token that counts it; and by such a token, its list.
    let mut counted_by = vec![None; commands.len()];
    let mut list_of_count = HashMap::new();
    let mut open: Vec<OpenLoop> = Vec::new();
    let mut values_so_far = 0;

    for (at, token) in tokens.iter().enumerate() {
        values_so_far += token.values();
        let mut count = counted_by[token.command];
        let (member, length, values) = match &token.kind {
            TokenKind::Round | TokenKind::End => {
                let command = token.command;
                if open.last().is_none_or(|it| it.command != command) {
                    let values_before = values_so_far;
                    open.push(OpenLoop { command, count, starts: Vec::new(), values_before });
                }
                open.last_mut().expect("it is open").starts.push(at);
                let Some(ended) = open.pop_if(|_| matches!(token.kind, TokenKind::End)) else {
                    continue;
                };
                count = ended.count;
                let rounds = ended.starts.len() - 1;
                (Member::Loop(ended.starts), rounds, values_so_far - ended.values_before)
            }
            _ if let Some(text) = token.string() => (Member::String(at), text.len(), text.len()),
            _ => {
                generator.roles[token.command]
                    .counts
                    .iter()
                    .for_each(|&it| counted_by[it] = Some(at));
                continue;
            }
        };
        let is_fixed = match &commands[token.command].kind {
            CommandKind::Loop(inner) => matches!(inner.rounds, Rounds::Count(_)),
            _ => generator.templates[token.command]
                .as_ref()
                .is_some_and(|it| it.shortest as usize >= length),
        };
        if length == 0 || (is_fixed && count.is_none()) {
            continue;
        }
        let number =
            count.map_or(lists.len(), |count| *list_of_count.entry(count).or_insert(lists.len()));
        if number == lists.len() {
            lists.push(List { count, members: Vec::new(), length: 0, values: 0 });
        }
        let list = &mut lists[number];
        list.members.push(member);
        (list.length, list.values) = (list.length.max(length), list.values + values);
    }
    // The outer lists come first, since their elements hold those of the inner ones.
    lists.sort_by_key(|list| {
        list.count.unwrap_or(match &list.members[0] {
            Member::Loop(starts) => starts[0],
            &Member::String(at) => at,
        })
    });
    lists
}
