//! Comparing a program's output with the right answers, word by word.

mod checker;
mod tokens;

use std::{
    fmt,
    io::{self, Read},
};

use casemill_io::Answer;
use casemill_par::Answers;

pub use self::checker::Checker;
use self::tokens::{LONGEST, Token, Tokens};

/// What a comparison minds beyond the words. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strictness {
    /// `yes` is not `YES`.
    pub letter_case: bool,
    /// White space must be the judge's, to the byte.
    pub spacing: bool,
}

/// How an output departs from the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MismatchKind {
    /// It has an answer here, but not the right one.
    Wrong,
    /// It has something that is no answer, ends too soon or goes on too long.
    Malformed,
}

/// A place where an output departs from the right one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// How it departs.
    pub kind: MismatchKind,
    /// The case, from 1; `None` for text after the last answer.
    pub case: Option<u64>,
    /// The line of the output, from 1.
    pub line: u64,
    /// The column, from 1.
    pub column: u64,
    /// What belongs here; `None` for the end of the output.
    pub expected: Option<String>,
    /// What stands here, clipped and with control characters spelled out; `None` for the end.
    pub found: Option<String>,
}

impl Mismatch {
    /// Both values, without the case.
    pub fn message(&self) -> String {
        let shown = |word: &Option<String>| match (word, self.kind) {
            (None, _) => "the end of the output".into(),
            (Some(word), MismatchKind::Wrong) => word.clone(),
            (Some(word), MismatchKind::Malformed) => format!("`{word}`"),
        };
        format!("expected {}, found {}", shown(&self.expected), shown(&self.found))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.case {
            Some(case) => write!(f, "case {case}: {}", self.message()),
            None => write!(f, "after the last case: {}", self.message()),
        }
    }
}

/// How a whole output compares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of cases.
    pub cases: u64,
    /// The number of wrong answers, up to the place where the output is malformed.
    pub wrong: u64,
    /// The first of them.
    pub first_wrong: Option<Mismatch>,
    /// Where the output is malformed. Nothing after it is compared.
    pub malformed: Option<Mismatch>,
}

impl Verdict {
    /// The earliest mismatch, which decides the verdict; `None` if the output is right.
    pub fn first(&self) -> Option<&Mismatch> {
        self.first_wrong.as_ref().or(self.malformed.as_ref())
    }
}

/// An output that is being compared with the right answers as they come, in bounded memory.
///
/// Any white space separates words, letter case does not count, and a leading BOM is skipped.
#[derive(Debug)]
pub struct Comparison<R> {
    tokens: Tokens<R>,
    strictness: Strictness,
    verdict: Verdict,
    right: Vec<u8>,
}

impl<R: Read> Comparison<R> {
    /// A generous comparison of `output`, which needs no buffer of its own.
    pub fn new(output: R) -> Self {
        Self::with_strictness(output, Strictness::default())
    }

    /// A comparison of `output` that minds what `strictness` says.
    pub fn with_strictness(output: R, strictness: Strictness) -> Self {
        let (tokens, verdict) = (Tokens::new(output), Verdict::default());
        Self { tokens, strictness, verdict, right: Vec::new() }
    }

    /// Compares the next case.
    pub fn expect(&mut self, answer: Answer) -> io::Result<()> {
        self.verdict.cases += 1;
        if self.verdict.malformed.is_some() {
            return Ok(());
        }
        let case = Some(self.verdict.cases);
        self.right.clear();
        answer.write(self.verdict.cases, &mut self.right);
        let mut words = self.right.split_inclusive(u8::is_ascii_whitespace).peekable();
        while let Some((&gap, word)) = words.next().and_then(<[u8]>::split_last) {
            if !self.strictness.spacing {
                self.tokens.skip_space()?;
            }
            let (token, strictness) = (self.tokens.next()?, self.strictness);
            if !strictness.equates(token.text, word) {
                if words.peek().is_some() || !strictness.could_answer(token.text, answer) {
                    self.verdict.malformed = Some(malformed(case, Some(word), &token));
                    break;
                }
                self.verdict.wrong += 1;
                self.verdict.first_wrong.get_or_insert_with(|| Mismatch {
                    kind: MismatchKind::Wrong,
                    ..malformed(case, Some(word), &token)
                });
            }
            if strictness.spacing && !self.tokens.take_space(|space| space == gap)? {
                self.verdict.malformed = Some(malformed(case, Some(&[gap]), &self.tokens.next()?));
                break;
            }
        }
        Ok(())
    }

    /// Compares the next cases. Where the output is the judge's to the byte, this is one `memcmp`.
    ///
    /// # Panics
    /// If `answers` do not start at the next case.
    pub fn expect_all(&mut self, answers: &Answers) -> io::Result<()> {
        assert_eq!(answers.first_case(), self.verdict.cases + 1);
        if let (Some(first), None) = (answers.iter().next(), &self.verdict.malformed) {
            if !self.strictness.spacing {
                self.tokens.skip_space()?;
            }
            if let Some(lines) = self.tokens.take_lines(answers.text(&mut self.right))? {
                self.right.clear();
                first.write(1, &mut self.right);
                self.verdict.cases +=
                    lines / memchr::memchr_iter(b'\n', &self.right).count() as u64;
                return Ok(());
            }
        }
        answers.iter().try_for_each(|answer| self.expect(answer))
    }

    /// Checks that the output ends here.
    pub fn finish(mut self) -> io::Result<Verdict> {
        if self.verdict.malformed.is_none() {
            if !self.strictness.spacing {
                self.tokens.skip_space()?;
            }
            let token = self.tokens.next()?;
            self.verdict.malformed =
                (!token.text.is_empty()).then(|| malformed(None, None, &token));
        }
        Ok(self.verdict)
    }
}

impl Strictness {
    fn equates(self, a: &[u8], b: &[u8]) -> bool {
        if self.letter_case { a == b } else { a.eq_ignore_ascii_case(b) }
    }

    /// Whether `word` is a value of the same kind as `answer`. Judges take no `07`, `+7` or `-0`.
    fn could_answer(self, word: &[u8], answer: Answer) -> bool {
        match (answer, word) {
            (Answer::Solvable(_), _) => self.equates(word, b"YES") || self.equates(word, b"NO"),
            (_, [b'0']) => true,
            (_, [b'-', b'1'..=b'9', rest @ ..] | [b'1'..=b'9', rest @ ..]) => {
                word.len() <= LONGEST && rest.iter().all(u8::is_ascii_digit)
            }
            _ => false,
        }
    }
}

#[cold]
fn malformed(case: Option<u64>, expected: Option<&[u8]>, found: &Token) -> Mismatch {
    let shown = |word: &[u8]| {
        let start = String::from_utf8_lossy(&word[..word.len().min(LONGEST)]);
        format!("{}{}", start.escape_debug(), if word.len() > LONGEST { "…" } else { "" })
    };
    Mismatch {
        kind: MismatchKind::Malformed,
        case,
        line: found.line,
        column: found.column,
        expected: expected.map(shown),
        found: (!found.text.is_empty()).then(|| shown(found.text)),
    }
}
