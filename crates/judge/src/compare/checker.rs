//! Checking a program's output, and the jury's answers with it, in one pass over the input.

use casemill_io::Document;
use casemill_par::Mill;

use crate::{Comparison, Entry, Error, Strictness, Verdict};

/// Compares outputs with the right answers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Checker<'a> {
    mill: &'a Mill,
    /// What is minded in the output beyond its words.
    pub strictness: Strictness,
    /// Whether the output may be compressed or UTF-16, as a saved file may and a contestant's may not.
    pub decodes_output: bool,
}

impl<'a> Checker<'a> {
    /// A generous checker.
    pub fn new(mill: &'a Mill) -> Self {
        Self { mill, strictness: Strictness::default(), decodes_output: true }
    }

    /// The verdict on `output`. The jury's `answer` is not trusted: if it is wrong, that is the error.
    pub fn check(
        &self,
        input: &mut Document,
        mut output: Entry,
        mut answer: Option<Entry>,
    ) -> Result<Verdict, Error> {
        let (output_name, answer_name) = (output.name(), answer.as_ref().map(Entry::name));
        let answer_name = answer_name.unwrap_or_default();
        let text = if self.decodes_output { output.text()? } else { output.bytes()? };
        let mut output = Comparison::with_strictness(text, self.strictness);
        let mut answer = answer.as_mut().map(Entry::text).transpose()?.map(Comparison::new);
        self.mill.solve(input, |right| {
            if let Some(answer) = &mut answer {
                answer.expect_all(&right).map_err(Error::reading(&answer_name))?;
            }
            output.expect_all(&right).map_err(Error::reading(&output_name))
        })?;
        let jury =
            answer.map(Comparison::finish).transpose().map_err(Error::reading(&answer_name))?;
        match jury.as_ref().and_then(Verdict::first) {
            Some(mismatch) => Err(Error::Jury(answer_name, mismatch.clone().into())),
            None => output.finish().map_err(Error::reading(&output_name)),
        }
    }
}
