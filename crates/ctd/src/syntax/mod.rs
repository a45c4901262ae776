//! The tree of a description. [`lexer`] splits its text into tokens, [`parser`] makes commands of them, and
//! [`expression`] their arguments.

mod expression;
mod lexer;
mod parser;

use std::{cmp::Ordering, ops::Range};

pub(crate) use self::parser::{parse, parse_number};
use crate::value::Value;

/// Bytes of the description's text.
pub(crate) type Span = Range<usize>;

/// The index of a variable in [`Tree::variables`].
pub(crate) type VariableId = usize;

/// The number of a command. They count from 0 in the order of the text, so a block's own comes before those
/// of its separator and its body.
pub(crate) type CommandId = usize;

#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// The commands at the top level. The last is the `EOF` that every description ends with.
    pub(crate) commands: Vec<Command>,
    pub(crate) command_count: usize,
    pub(crate) variables: Vec<Variable>,
    /// The number of `UNIQUE` tests.
    pub(crate) unique_count: usize,
    /// Whether some regular expression may match differently in the two [dialects](crate::pattern::Dialect).
    pub(crate) depends_on_dialect: bool,
    /// Whether some `STRING` or `REGEX` may read a space or a tab. Any regular expression is taken to.
    pub(crate) may_read_blanks: bool,
}

/// A name, and how the description uses it.
#[derive(Debug, Default)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Whether its value is ever used. If not, it need not be stored.
    pub(crate) is_used: bool,
    /// Whether it comes first in a `UNIQUE`, whose failure names the places of two of its elements.
    pub(crate) keeps_places: bool,
    /// Whether an `INARRAY` searches it.
    pub(crate) is_searched: bool,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub(crate) kind: CommandKind,
    pub(crate) id: CommandId,
    /// For a block, this covers only its head, such as `REP(n)`.
    pub(crate) span: Span,
}

// The enums that the matcher switches on have a tag of their own, which is quicker to read than one that the
// compiler has hidden in a field.
#[derive(Debug)]
#[repr(u8)]
pub(crate) enum CommandKind {
    Space,
    Newline,
    Eof,
    Int(Box<Number>),
    /// `FLOAT` and `FLOATP`.
    Float(Box<Number>, Box<FloatForm>),
    String(Expr),
    Regex(Expr, Option<Reference>),
    Assert(Test),
    Set(Vec<(Reference, Expr)>),
    Unset(Vec<VariableId>),
    /// `REP`, `REPI`, `WHILE` and `WHILEI`.
    Loop(Box<Loop>),
    If(Test, [Vec<Command>; 2]),
}

/// The bounds of a number that is read, and where it is stored.
#[derive(Debug)]
pub(crate) struct Number {
    pub(crate) least: Expr,
    pub(crate) most: Expr,
    pub(crate) target: Option<Reference>,
}

/// How a float must be written.
#[derive(Debug)]
pub(crate) struct FloatForm {
    /// The fewest and the most decimals, for `FLOATP`.
    pub(crate) decimals: Option<[Expr; 2]>,
    pub(crate) notation: Option<Notation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Fixed,
    Scientific,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) counter: Option<Reference>,
    pub(crate) rounds: Rounds,
    pub(crate) separator: Option<Command>,
    pub(crate) body: Vec<Command>,
    /// What one round counts towards the [limit](crate::limits::IDLE_STEPS), without the loops inside it.
    pub(crate) steps: u64,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Rounds {
    Count(Expr),
    While(Test),
}

/// A variable, or an element of it.
#[derive(Debug)]
pub(crate) struct Reference {
    pub(crate) variable: VariableId,
    pub(crate) indices: Vec<Expr>,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum ExprKind {
    /// A literal, or what the parser has computed from literals alone.
    Constant(Value),
    Variable(Reference),
    /// `-x` is `0 - x`.
    Arithmetic(Operator, Box<[Expr; 2]>),
    /// `STRLEN`.
    Length(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Test {
    Not(Box<Test>),
    And(Box<[Test; 2]>),
    Or(Box<[Test; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    IsEof,
    Match(Box<Expr>),
    /// Its variables, and its number among the description's `UNIQUE` tests.
    Unique(Vec<VariableId>, usize),
    InArray(Box<Expr>, VariableId),
}

/// A comparison, as the orders of its left and right side for which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Comparison {
    pub(crate) if_less: bool,
    pub(crate) if_equal: bool,
    pub(crate) if_greater: bool,
}

impl Comparison {
    #[inline]
    pub(crate) fn holds(self, order: Ordering) -> bool {
        [self.if_less, self.if_equal, self.if_greater][(order as i8 + 1) as usize]
    }

    /// The comparison that holds where this one has this `outcome`.
    pub(crate) fn with_outcome(self, outcome: bool) -> Self {
        let Self { if_less, if_equal, if_greater } = self;
        Self {
            if_less: if_less == outcome,
            if_equal: if_equal == outcome,
            if_greater: if_greater == outcome,
        }
    }

    /// The same with its sides exchanged.
    pub(crate) fn reversed(self) -> Self {
        Self { if_less: self.if_greater, if_greater: self.if_less, ..self }
    }
}

impl Operator {
    /// `left self right`, if that has a value that fits in 64 bits.
    #[inline(always)]
    pub(crate) fn apply_to_small(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Power => left.checked_pow(right.try_into().ok()?),
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
        }
    }
}

impl Tree {
    /// All its commands, by their numbers.
    pub(crate) fn all_commands(&self) -> Vec<&Command> {
        self.commands.iter().flat_map(Command::with_descendants).collect()
    }
}

impl Command {
    /// The commands directly inside it.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        let lists: [&[Self]; 2] = match &self.kind {
            CommandKind::Loop(inner) => [inner.separator.as_slice(), &inner.body],
            CommandKind::If(_, [then, otherwise]) => [then, otherwise],
            _ => [&[], &[]],
        };
        lists.into_iter().flatten()
    }

    /// It and all commands inside it, in the order of the text.
    pub(crate) fn with_descendants(&self) -> Vec<&Self> {
        let (mut all, mut pending) = (Vec::new(), vec![self]);
        while let Some(command) = pending.pop() {
            all.push(command);
            let first_child = pending.len();
            pending.extend(command.children());
            pending[first_child..].reverse();
        }
        all
    }

    /// Whether it or a command inside it can take bytes from the input.
    pub(crate) fn can_read(&self) -> bool {
        use CommandKind::*;
        matches!(self.kind, Space | Newline | Int(_) | Float(..) | String(_) | Regex(..))
            || self.children().any(Self::can_read)
    }

    /// The variables that it gives a value, or takes one from, itself.
    pub(crate) fn assigned_variables(&self) -> Vec<VariableId> {
        let target = match &self.kind {
            CommandKind::Set(pairs) => {
                return pairs.iter().map(|(target, _)| target.variable).collect();
            }
            CommandKind::Unset(variables) => return variables.clone(),
            CommandKind::Loop(inner) => inner.counter.as_ref(),
            _ => self.target(),
        };
        target.iter().map(|target| target.variable).collect()
    }

    /// Where it stores the number or the string that it reads.
    pub(crate) fn target(&self) -> Option<&Reference> {
        match &self.kind {
            CommandKind::Int(number) | CommandKind::Float(number, _) => number.target.as_ref(),
            CommandKind::Regex(_, target) => target.as_ref(),
            _ => None,
        }
    }

    /// The test of an `ASSERT`, an `IF` or a `WHILE`.
    pub(crate) fn test(&self) -> Option<&Test> {
        match &self.kind {
            CommandKind::Assert(test) | CommandKind::If(test, _) => Some(test),
            CommandKind::Loop(inner) if let Rounds::While(test) = &inner.rounds => Some(test),
            _ => None,
        }
    }

    /// Its own arguments that have a value, without the indices of its targets.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            CommandKind::Int(number) | CommandKind::Float(number, _) => {
                vec![&number.least, &number.most]
            }
            CommandKind::String(text) | CommandKind::Regex(text, _) => vec![text],
            CommandKind::Set(pairs) => pairs.iter().map(|(_, value)| value).collect(),
            CommandKind::Loop(inner) if let Rounds::Count(count) = &inner.rounds => vec![count],
            _ => self.test().into_iter().flat_map(Test::leaves).flat_map(Test::operands).collect(),
        }
    }
}

impl Expr {
    /// Its variable, if it is nothing but one without an index.
    pub(crate) fn as_plain_variable(&self) -> Option<VariableId> {
        match &self.kind {
            ExprKind::Variable(reference) if reference.indices.is_empty() => {
                Some(reference.variable)
            }
            _ => None,
        }
    }

    /// The variables in it, each with its indices and after the variables of those.
    pub(crate) fn references(&self) -> Vec<&Reference> {
        match &self.kind {
            ExprKind::Constant(_) => Vec::new(),
            ExprKind::Variable(reference) => {
                reference.indices.iter().flat_map(Self::references).chain([reference]).collect()
            }
            ExprKind::Arithmetic(_, operands) => {
                operands.iter().flat_map(Self::references).collect()
            }
            ExprKind::Length(string) => string.references(),
        }
    }

    /// The variables in it.
    pub(crate) fn variables(&self) -> Vec<VariableId> {
        self.references().into_iter().map(|reference| reference.variable).collect()
    }

    /// Whether some variable in it `is_wanted`.
    pub(crate) fn uses(&self, is_wanted: &impl Fn(VariableId) -> bool) -> bool {
        match &self.kind {
            ExprKind::Constant(_) => false,
            ExprKind::Variable(Reference { variable, indices, .. }) => {
                is_wanted(*variable) || indices.iter().any(|index| index.uses(is_wanted))
            }
            ExprKind::Arithmetic(_, operands) => operands.iter().any(|it| it.uses(is_wanted)),
            ExprKind::Length(string) => string.uses(is_wanted),
        }
    }
}

impl Test {
    /// The tests in it that are not made of others.
    pub(crate) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Not(test) => test.leaves(),
            Self::And(tests) | Self::Or(tests) => tests.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// Whether it looks at the text ahead.
    pub(crate) fn looks_ahead(&self) -> bool {
        match self {
            Self::Not(test) => test.looks_ahead(),
            Self::And(tests) | Self::Or(tests) => tests.iter().any(Self::looks_ahead),
            leaf => matches!(leaf, Self::IsEof | Self::Match(_)),
        }
    }

    /// The expressions of a [leaf](Self::leaves).
    pub(crate) fn operands(&self) -> &[Expr] {
        match self {
            Self::Compare(_, sides) => &**sides,
            Self::Match(operand) | Self::InArray(operand, _) => std::slice::from_ref(operand),
            _ => &[],
        }
    }
}
