//! Taking the values of an input from the tokens of another.
//!
//! The tokens have been edited, so they need not fit any more: a loop may have more rounds than its count, or a
//! branch that is now taken no values. Within a round the commands come in the order of their numbers, so what is
//! left over can be told and skipped.

use crate::{
    shrink::{Token, TokenKind},
    syntax::CommandId,
    value::Value,
};

pub(super) struct Replay<'a> {
    tokens: &'a [Token],
    /// The loops that are under way, each with whether it has run out of recorded rounds.
    loops: Vec<(CommandId, bool)>,
}

impl<'a> Replay<'a> {
    pub(super) fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, loops: Vec::new() }
    }

    pub(super) fn value(&mut self, id: CommandId) -> Option<&'a Value> {
        match &self.take(id)?.kind {
            TokenKind::Value { value, .. } => Some(value),
            _ => None,
        }
    }

    pub(super) fn branch(&mut self, id: CommandId) -> Option<bool> {
        if let TokenKind::Branch(holds) = self.take(id)?.kind { Some(holds) } else { None }
    }

    pub(super) fn has_more_values(&self) -> bool {
        self.tokens.iter().any(|token| matches!(token.kind, TokenKind::Value { .. }))
    }

    pub(super) fn enter_loop(&mut self, id: CommandId) {
        let is_recorded = self.seek(id);
        self.loops.push((id, !is_recorded));
    }

    /// Moves to the next round of the innermost loop, and returns whether that was recorded.
    pub(super) fn next_round(&mut self) -> bool {
        let (id, is_used_up) = self.loops.last_mut().expect("a loop is under way");
        while !*is_used_up {
            match self.tokens.split_off_first() {
                Some(token) if token.command != *id => {}
                Some(Token { kind: TokenKind::Round, .. }) => return true,
                _ => *is_used_up = true,
            }
        }
        false
    }

    pub(super) fn leave_loop(&mut self) {
        while self.next_round() {}
        self.loops.pop();
    }

    fn take(&mut self, id: CommandId) -> Option<&'a Token> {
        if self.seek(id) { self.tokens.split_off_first() } else { None }
    }

    /// Skips the tokens of earlier commands in this round, and returns whether the next one is of command `id`.
    fn seek(&mut self, id: CommandId) -> bool {
        let innermost = self.loops.last().copied();
        if innermost.is_some_and(|(_, is_used_up)| is_used_up) {
            return false;
        }
        let is_earlier = |token: &&Token| {
            token.command < id && innermost.is_none_or(|(it, _)| it != token.command)
        };
        self.tokens = &self.tokens[self.tokens.iter().take_while(is_earlier).count()..];
        self.tokens.first().is_some_and(|token| token.command == id)
    }
}
