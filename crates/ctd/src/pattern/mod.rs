//! Matching a regular expression at the current place of the input.
//!
//! Most real ones are one class with a repetition, such as `[a-z]{1,100}`, and are matched by vector code
//! ([`class_run`]). Any other becomes an automaton ([`automaton`]). Neither goes back in the input, so the
//! time is linear whatever the expression.
//!
//! The two implementations of the language do not always match the same text. On `ab`, the original takes the
//! longest match of `a|ab`, and pyctd the first alternative that fits. An input is valid if either would
//! accept it. So where a description has such an expression, an input that fails in one [`Dialect`] is read
//! again in the other.

mod automaton;
mod class_run;
mod syntax;

use casemill_simd::Kernel;
use regex_syntax::hir::Hir;

use self::{automaton::Automaton, class_run::ClassRun};
use crate::{error::Mistake, limits::Work, syntax::Span, text::Text};

/// Whose regular expressions are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Pyctd,
    Original,
}

impl Dialect {
    /// In the order in which they are tried.
    pub(crate) const ALL: [Self; 2] = [Self::Pyctd, Self::Original];

    fn other(self) -> Self {
        if self == Self::Pyctd { Self::Original } else { Self::Pyctd }
    }
}

pub(crate) enum Pattern {
    ClassRun(ClassRun),
    Automaton(Box<Automaton>),
}

impl Pattern {
    /// The expression `text`, which stands at `span`.
    pub(crate) fn new(
        text: &[u8],
        dialect: Dialect,
        work: &Work,
        span: &Span,
    ) -> Result<Self, Box<Mistake>> {
        let hir = parse(text, dialect, span)?;
        Ok(match ClassRun::of(&hir) {
            Some(run) => Self::ClassRun(run),
            None => Self::Automaton(Automaton::new(&hir, dialect, work, span)?.into()),
        })
    }

    /// Moves `text` past a match, and appends it to `matched`. If there is none, it returns false, and leaves
    /// `text` at the first byte that cannot be part of one.
    #[inline]
    pub(crate) fn take(
        &mut self,
        text: &mut Text,
        matched: Option<&mut Vec<u8>>,
        kernel: Kernel,
    ) -> bool {
        match self {
            Self::ClassRun(run) => run.take(text, matched, kernel),
            Self::Automaton(automaton) => automaton.take(text, matched),
        }
    }
}

/// Whether the expression `text` may match differently in the two dialects. This also finds its mistakes.
pub(crate) fn depends_on_dialect(
    text: &[u8],
    work: &Work,
    span: &Span,
) -> Result<bool, Box<Mistake>> {
    let [first, second] = Dialect::ALL;
    let patterns =
        (Pattern::new(text, first, work, span)?, Pattern::new(text, second, work, span)?);
    Ok(parse(text, first, span)? != parse(text, second, span)?
        || match patterns {
            (Pattern::Automaton(mut a), Pattern::Automaton(mut b)) => a.may_differ_from(&mut b),
            _ => false,
        })
}

/// The tree of the expression `text` in the dialect that is tried first, once it is known to be within the limits.
pub(crate) fn tree_to_draw_from(
    text: &[u8],
    work: &Work,
    span: &Span,
) -> Result<Hir, Box<Mistake>> {
    Pattern::new(text, Dialect::ALL[0], work, span)?;
    parse(text, Dialect::ALL[0], span)
}

/// An expression that only one dialect can parse means in both what it means there.
fn parse(text: &[u8], dialect: Dialect, span: &Span) -> Result<Hir, Box<Mistake>> {
    syntax::parse(text, dialect)
        .or_else(|reason| syntax::parse(text, dialect.other()).or(Err(reason)))
        .map_err(|reason| Mistake::at(span, format!("this is no regular expression: {reason}")))
}
