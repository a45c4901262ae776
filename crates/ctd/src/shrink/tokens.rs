//! An input as a list of its values, with marks for the rounds of its loops.
//!
//! ```text
//! INT(1, 9, n) NEWLINE  REP(n, SPACE) INT(1, 9) END      2⏎5 7      2  round 5  round 7  end
//! ```

use crate::{matcher::Observer, syntax::CommandId, value::Value};

#[derive(Clone)]
pub(crate) struct Token {
    pub(crate) command: CommandId,
    pub(crate) kind: TokenKind,
}

#[derive(Clone)]
pub(crate) enum TokenKind {
    /// A number with its bounds, rounded into 64 bits. Or a string.
    Value { value: Value, bounds: [i64; 2] },
    /// How the test of an `IF` came out.
    Branch(bool),
    /// The start of a round.
    Round,
    /// The end of a loop.
    End,
}

impl Token {
    pub(super) fn value(&self) -> Option<&Value> {
        if let TokenKind::Value { value, .. } = &self.kind { Some(value) } else { None }
    }

    pub(super) fn value_mut(&mut self) -> Option<&mut Value> {
        if let TokenKind::Value { value, .. } = &mut self.kind { Some(value) } else { None }
    }

    /// Its number, and the simplest one between its bounds: that nearest to zero.
    pub(super) fn number(&self) -> Option<(&Value, Value)> {
        let value = self.value().filter(|value| !matches!(value, Value::String(_)))?;
        Some((value, Value::Small(self.nearest(0))))
    }

    /// The integer between its bounds that is nearest to `wanted`.
    pub(super) fn nearest(&self, wanted: i128) -> i64 {
        let TokenKind::Value { bounds: [least, most], .. } = self.kind else { return 0 };
        wanted.max(least.into()).min(most.into()) as i64
    }

    pub(super) fn small(&self) -> Option<i64> {
        if let Some(&Value::Small(small)) = self.value() { Some(small) } else { None }
    }

    pub(super) fn string(&self) -> Option<&[u8]> {
        if let Some(Value::String(text)) = self.value() { Some(text) } else { None }
    }

    /// What it adds to the size of an input.
    pub(super) fn values(&self) -> usize {
        self.string().map_or(self.value().is_some().into(), <[u8]>::len)
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    pub(super) tokens: Vec<Token>,
}

impl Recorder {
    fn push(&mut self, command: CommandId, kind: TokenKind) {
        self.tokens.push(Token { command, kind });
    }
}

impl Observer for Recorder {
    const WATCHES_NUMBERS: bool = true;
    const WATCHES_STRINGS: bool = true;

    fn watches_body_of(&self, _id: CommandId) -> bool {
        true
    }

    fn number(&mut self, id: CommandId, value: &Value, bounds: [&Value; 2]) {
        let bounds =
            bounds.map(
                |bound| if let Value::Small(it) = *bound { it } else { bound.approximate() as i64 },
            );
        self.push(id, TokenKind::Value { value: value.clone(), bounds });
    }

    fn string(&mut self, id: CommandId, text: &[u8]) {
        self.push(
            id,
            TokenKind::Value { value: Value::String(text.to_vec().into()), bounds: [0; 2] },
        );
    }

    fn round(&mut self, id: CommandId) {
        self.push(id, TokenKind::Round);
    }

    fn loop_end(&mut self, id: CommandId) {
        self.push(id, TokenKind::End);
    }

    fn branch(&mut self, id: CommandId, holds: bool) {
        self.push(id, TokenKind::Branch(holds));
    }
}
