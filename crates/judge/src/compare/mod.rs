//! Comparing a program's output with the right answers.
//!
//! An output can be gigabytes long, or endless, so it is never held whole. A [`Comparison`] is given
//! the right answers as they are computed. It writes each one as the judge would, and reads as many
//! words of the output from [`tokens`].
//!
//! A difference is of one of two kinds. Where `NO` is right, `YES` is a *wrong* answer: it is counted,
//! and the comparison goes on. `maybe` is *malformed*: it is no longer clear which word belongs to
//! which case, so the comparison stops. The result is a [`Verdict`].
//!
//! [`Checker`] is the whole job: it solves an input, and feeds the comparisons.
//!
//! For a problem that casemill cannot solve, [`WordComparison`] compares the output with an answer file.

mod checker;
mod dos_end;
mod tokens;
mod verdict;
mod words;

use std::io::{self, Read};

use casemill_io::Answer;
use casemill_par::Answers;

pub(crate) use self::tokens::{MAX_WORD_BYTES, Tokens};
use self::verdict::MismatchKind::{Malformed, Wrong};
pub use self::{
    checker::Checker,
    verdict::{Mismatch, MismatchKind, Verdict},
    words::{Difference, WordComparison},
};
use crate::problem;

/// Which differences count, besides different words. By default, none does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strictness {
    /// `yes` is not `YES`.
    pub letter_case: bool,
    /// White space must be the judge's, to the byte.
    pub spacing: bool,
}

impl Strictness {
    pub(crate) fn words_match(self, a: &[u8], b: &[u8]) -> bool {
        if self.letter_case { a == b } else { a.eq_ignore_ascii_case(b) }
    }
}

/// An output that is being compared with the right answers as they come, in bounded memory.
///
/// By default any white space separates words, and letter case does not count. A leading BOM is
/// always skipped.
#[derive(Debug)]
pub struct Comparison<R> {
    tokens: Tokens<R>,
    strictness: Strictness,
    verdict: Verdict,
    /// The judge's text for the answers that are being compared. It is a field so that its memory is reused.
    expected_text: Vec<u8>,
    /// The bytes that [`Comparison::expect_all`] has found to be exactly the judge's.
    verbatim_bytes: u64,
}

impl<R: Read> Comparison<R> {
    /// A comparison with the default [`Strictness`]. It buffers `output` itself.
    pub fn new(output: R) -> Self {
        Self::with_strictness(output, Strictness::default())
    }

    /// A comparison in which the differences named by `strictness` count too.
    pub fn with_strictness(output: R, strictness: Strictness) -> Self {
        Self {
            tokens: Tokens::new(output),
            strictness,
            verdict: Verdict::default(),
            expected_text: Vec::new(),
            verbatim_bytes: 0,
        }
    }

    /// Compares the next case, whose right answer is `answer`.
    pub fn expect(&mut self, answer: Answer) -> io::Result<()> {
        self.verdict.cases += 1;
        if self.verdict.malformed.is_some() {
            return Ok(());
        }
        let case = Some(self.verdict.cases);
        let strictness = self.strictness;
        self.expected_text.clear();
        answer.write(self.verdict.cases, &mut self.expected_text);

        // In the judge's text, each word is followed by exactly one byte of white space.
        let mut words = self.expected_text.split_inclusive(u8::is_ascii_whitespace).peekable();
        while let Some((&separator, word)) = words.next().and_then(<[u8]>::split_last) {
            if !strictness.spacing {
                self.tokens.skip_space()?;
            }
            let token = self.tokens.next()?;
            if !strictness.words_match(token.text, word) {
                // Only the last word is the answer. Any before it are a label, such as `Case #1`.
                let is_label = words.peek().is_some();
                if is_label || !problem::is_possible_answer(token.text, answer, strictness) {
                    self.verdict.malformed =
                        Some(Mismatch::new(Malformed, case, Some(word), &token));
                    break;
                }
                self.verdict.wrong += 1;
                self.verdict
                    .first_wrong
                    .get_or_insert_with(|| Mismatch::new(Wrong, case, Some(word), &token));
            }
            if strictness.spacing && !self.tokens.take_space(|space| space == separator)? {
                let found = self.tokens.next()?;
                self.verdict.malformed =
                    Some(Mismatch::new(Malformed, case, Some(&[separator]), &found));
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
        if self.verdict.malformed.is_none()
            && let Some(first) = answers.iter().next()
        {
            if !self.strictness.spacing {
                self.tokens.skip_space()?;
            }
            if let Some(lines) = self.tokens.take_lines(answers.text(&mut self.expected_text))? {
                self.verdict.cases += lines / problem::lines_per_case(first);
                self.verbatim_bytes += self.expected_text.len() as u64;
                return Ok(());
            }
        }
        answers.iter().try_for_each(|answer| self.expect(answer))
    }

    pub(crate) fn verbatim_bytes(&self) -> u64 {
        self.verbatim_bytes
    }

    /// Checks that the output ends here, and returns the verdict.
    pub fn finish(mut self) -> io::Result<Verdict> {
        if self.verdict.malformed.is_none() {
            if !self.strictness.spacing {
                self.tokens.skip_space()?;
            }
            let token = self.tokens.next()?;
            if !token.text.is_empty() {
                self.verdict.malformed = Some(Mismatch::new(Malformed, None, None, &token));
            }
        }
        Ok(self.verdict)
    }
}
