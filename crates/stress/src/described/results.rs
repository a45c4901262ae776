//! What a stress test of any problem has covered, and what it has found.

use std::{collections::BTreeSet, io, path::Path, time::Duration};

use casemill_judge::Difference;
use casemill_run::Program;

use super::case::{Input, RightOutput};
use crate::{
    SavedFiles, Usage, Verdict, diagnosis::has_filled_heap, shrink::Shrunk, tester::WrongOutput,
};

/// The inputs that a program has passed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DescribedCoverage {
    /// Their number.
    pub cases: u64,
    /// Their bytes.
    pub bytes: u64,
    /// Their different lengths.
    pub lengths: BTreeSet<u64>,
    /// The most time and memory that any of their runs took.
    pub usage: Usage,
    /// How many of their outputs were judged. On the others it has only kept to its limits and not crashed.
    pub checked: u64,
    /// The length of the longest input whose output was judged.
    pub longest_checked: Option<u64>,
    /// The least kinds of input that the reference could not manage, such as `1,001 values within ±1,000`.
    pub beyond_reference: Vec<String>,
    /// The kinds of input of which it has passed none, the largest first.
    pub not_reached: Vec<String>,
    /// The inputs that the validator has rejected.
    pub rejected: u64,
    /// The inputs that could not be made, because an assertion of the description was not met.
    pub not_generated: u64,
    /// The most values that an input was given, if the description may allow more.
    pub max_values: Option<u64>,
}

/// A valid input on which the program has failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DescribedFinding {
    /// How it failed.
    pub verdict: Verdict,
    /// Whether it failed in this way twice. If not, the input is as it was found.
    pub repeats: bool,
    /// The input.
    pub input: Vec<u8>,
    /// The length of the input before it was shrunk.
    pub original_bytes: u64,
    /// Whether the time for shrinking ended while there was more to try.
    pub is_shrinking_cut_short: bool,
    /// What the reference wrote, if there is one and it manages this input.
    pub expected: Option<Vec<u8>>,
    /// Whether the reference wrote nothing for every input of the search, as if it were not set up right.
    pub is_reference_silent: bool,
    /// What is wrong with the output, if that is how it failed. A checker may leave it empty.
    pub message: Option<String>,
    /// The first word that differs, if words were compared.
    pub difference: Option<Difference>,
    /// What the program wrote, up to about the limit.
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub stderr: Vec<u8>,
    /// The time and memory of the failing run.
    pub usage: Usage,
    is_checked: bool,
}

impl DescribedFinding {
    pub(super) fn new(
        shrunk: Shrunk<Input, RightOutput>,
        original_bytes: u64,
        is_reference_silent: bool,
    ) -> Self {
        let Shrunk { failure, repeats, is_cut_short } = shrunk;
        let (input, right) = &failure.cases[0];
        let (message, difference) = match failure.wrong_output {
            Some(WrongOutput::Refused(refusal, difference)) => (Some(refusal.message), difference),
            _ => (None, None),
        };
        Self {
            verdict: failure.verdict,
            repeats,
            input: input.text().into(),
            original_bytes,
            is_shrinking_cut_short: is_cut_short,
            expected: right.text().map(Into::into),
            is_reference_silent,
            message,
            difference,
            output: failure.output,
            stderr: failure.stderr,
            usage: failure.usage,
            is_checked: right.is_checked(),
        }
    }

    /// The input with its right output, to be run again.
    pub(super) fn case(&self) -> (Input, RightOutput) {
        let right = match &self.expected {
            Some(text) => RightOutput::Written(text[..].into(), Duration::ZERO),
            None if self.is_checked => RightOutput::LeftToChecker,
            None => RightOutput::Unknown,
        };
        (Input::Plain(self.input[..].into()), right)
    }

    /// As [`Finding::has_filled_heap`](crate::Finding::has_filled_heap).
    pub fn has_filled_heap(&self, program: &Program) -> bool {
        has_filled_heap(program, &self.stderr)
    }

    /// As [`Finding::save_all`](crate::Finding::save_all). The answer file is empty if no answer is known.
    pub fn save_all(&self, folder: &Path) -> io::Result<SavedFiles> {
        let expected = self.expected.as_deref().unwrap_or_default();
        SavedFiles::write(folder, [&self.input, expected, &self.output, &self.stderr])
    }
}
