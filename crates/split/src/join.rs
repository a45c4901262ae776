//! Joining the outputs of parts into what one run on all their cases would write.

use crate::{Error, labels, workers::Run};

/// What a program may write between two cases, but not after the last.
const SEPARATORS: [&[u8]; 5] = [b"", b"\n", b"\n\n", b"\r\n", b"\r\n\r\n"];

/// A way to join outputs. The check finds the one that suits the program.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Join {
    /// Whether each case has a label, which must be numbered through.
    renumbers: bool,
    separator: &'static [u8],
}

impl Join {
    /// The ways that may suit the program that has made `parts`, the likeliest first.
    pub(crate) fn candidates(parts: &[Run]) -> Vec<Self> {
        let has_labels = parts.iter().all(|part| part.labels.in_order == part.case_count());
        let choices: &[bool] = if has_labels { &[true, false] } else { &[false] };
        let with_separators =
            |&renumbers| SEPARATORS.map(|separator| Self { renumbers, separator });
        choices.iter().flat_map(with_separators).collect()
    }

    /// Whether `part` has no labels but those that this way expects. Any others may be numbers of cases or
    /// mere text, and only another check can tell.
    pub(crate) fn expects_labels_of(self, part: &Run) -> bool {
        let expected = if self.renumbers { part.case_count() } else { 0 };
        part.labels.in_order == expected && part.labels.stray == 0
    }

    /// The number of the first case of `part` that lacks its label, if cases have labels.
    pub(crate) fn first_unanswered(self, part: &Run) -> Option<u64> {
        let lacks_one = self.renumbers && part.labels.in_order < part.case_count();
        lacks_one.then(|| part.cases.start + part.labels.in_order + 1)
    }

    /// Gives `emit` what `part` adds to an output that begins with the case `first_case`.
    pub(crate) fn append(
        self,
        part: &Run,
        first_case: u64,
        mut emit: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let cases_before = part.cases.start - first_case;
        if cases_before > 0 {
            emit(self.separator)?;
        }
        let shift = if self.renumbers { cases_before } else { 0 };
        labels::renumber(&part.output, part.case_count(), shift, emit)
    }
}
