//! Checking a program's output, and the jury's answers with it, in one pass over the input.

use casemill_io::Document;
use casemill_par::Mill;

use crate::{Comparison, Entry, Error, Strictness, Verdict};

/// Solves an input, and compares a program's output with the answers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Checker<'a> {
    mill: &'a Mill,
    /// Which differences count in the output, besides different words.
    pub strictness: Strictness,
    /// Whether the output may be compressed or UTF-16. That suits a saved file, but a judge should
    /// take a contestant's output as it is.
    pub decodes_output: bool,
}

impl<'a> Checker<'a> {
    /// A checker with the default [`Strictness`], which decodes the output.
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
        let output_name = output.name();
        let jury_name = answer.as_ref().map(Entry::name).unwrap_or_default();
        let output_text = if self.decodes_output { output.text()? } else { output.bytes()? };
        let mut output = Comparison::with_strictness(output_text, self.strictness);
        let mut jury = answer.as_mut().map(Entry::text).transpose()?.map(Comparison::new);

        self.mill.solve(input, |right| {
            if let Some(jury) = &mut jury {
                jury.expect_all(&right).map_err(Error::reading(&jury_name))?;
            }
            output.expect_all(&right).map_err(Error::reading(&output_name))
        })?;

        if let Some(jury) = jury {
            let verdict = jury.finish().map_err(Error::reading(&jury_name))?;
            if let Some(mismatch) = verdict.first() {
                return Err(Error::Jury(jury_name, mismatch.clone().into()));
            }
        }
        output.finish().map_err(Error::reading(&output_name))
    }
}
