//! Validating an input, which takes one reading if it is valid.
//!
//! If a reading stops at something like a CRLF, that is noted as a fault of [layout](crate::layout), and the
//! input is read again with it mended. So one report tells both that a file has CRLF and that its last number
//! is too large. There are only a few kinds of repair, so there are only a few readings.

use std::io::{self, Read, Write};

use casemill_io::Diagnostic;
use casemill_simd::Kernel;

use crate::{
    Description, Error, Source, Violation,
    layout::{Mended, Repair, Repairs},
    matcher::{Fault, Matcher, Observer, Reading, Stop},
    pattern::Dialect,
    source::TemporaryCopy,
    syntax::Span,
    text::{Failure, Text},
};

/// A report gives the input's length even if a fault stops the reading. A pipe, which may be endless, is read
/// this far past the fault to learn it.
const MAX_MEASURED_BYTES: u64 = 64 << 20;

/// How an input is validated.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whether a line may end with CRLF as well as LF.
    pub crlf: bool,
    /// The vector code to use. No result depends on it.
    pub kernel: Kernel,
}

impl Default for Options {
    fn default() -> Self {
        Self { crlf: false, kernel: Kernel::best() }
    }
}

/// What is wrong with an input, if anything is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The cases that were begun. Without a loop over cases, the whole input is one.
    pub cases: u64,
    /// The length of the input.
    pub bytes: u64,
    /// The first place of each kind of fault that [`Description::mend`] can mend. Of a pipe, it has only the
    /// first fault, and nothing is known of the rest.
    pub layout: Vec<Violation>,
    /// The first other fault. Nothing after it is read.
    pub violation: Option<Violation>,
    /// The last reading, which gets furthest.
    pub(crate) reading: Reading,
}

impl Report {
    /// Whether the description accepts the input as it is.
    pub fn is_valid(&self) -> bool {
        self.layout.is_empty() && self.violation.is_none()
    }

    /// A key by which the report that has less to complain of is the greater.
    fn merit(&self) -> impl Ord + use<> {
        let place = self.violation.as_ref().map(|it| (it.data.line, it.data.column));
        (place.is_none(), place, self.layout.is_empty())
    }
}

/// The result of one reading.
pub(crate) struct Attempt {
    pub(crate) rounds: u64,
    pub(crate) bytes: u64,
    fault: Option<Box<Fault>>,
}

impl Attempt {
    /// The command that the input does not match, if there is one.
    pub(crate) fn failed_command(&self) -> Option<&Span> {
        self.fault.as_ref().map(|fault| &fault.command_span)
    }
}

impl Description {
    /// Validates `source`. An input that is not valid is no error.
    pub fn check(&self, source: &mut dyn Source, options: &Options) -> Result<Report, Error> {
        Ok(self.check_observed(source, options, || ())?.0)
    }

    /// Writes `source` to `output` without the faults of layout that its `report` lists. It is an error if the
    /// result is not valid, and `output` is then incomplete.
    pub fn mend(
        &self,
        source: &mut dyn Source,
        report: &Report,
        output: &mut dyn Write,
    ) -> Result<(), Error> {
        let attempt = self.attempt(source, report.reading, &mut (), Some(output))?;
        self.require_valid(&attempt, source)
    }

    /// [`Description::check`], with a new observer for each reading. Returns the one that belongs to the report.
    pub(crate) fn check_observed<O: Observer>(
        &self,
        source: &mut dyn Source,
        options: &Options,
        new_observer: impl Fn() -> O,
    ) -> Result<(Report, O), Error> {
        if self.tree.depends_on_dialect && !source.is_rereadable() {
            let mut copy = TemporaryCopy::of(source).map_err(reading_error(source.name()))?;
            return self.check_observed(&mut copy, options, new_observer);
        }
        let [first, second] = Dialect::ALL;
        let repairs =
            if options.crlf { Repairs::default().with(Repair::Crlf) } else { Repairs::default() };
        let mut check_in = |dialect| {
            self.check_with_repairs(
                source,
                Reading { dialect, repairs, kernel: options.kernel },
                &new_observer,
            )
        };
        let checked = check_in(first);
        let is_final = match &checked {
            Ok((report, _)) => report.is_valid(),
            Err(error) => !matches!(error, Error::Mistake(_)),
        };
        if is_final || !self.tree.depends_on_dialect {
            return checked;
        }
        match (checked, check_in(second)) {
            (Ok(first), Ok(second)) if second.0.merit() > first.0.merit() => Ok(second),
            (Err(_), Ok(second)) if second.0.violation.is_none() => Ok(second),
            (checked, _) => checked,
        }
    }

    /// Reads `source` with more and more repairs, for as long as one helps.
    fn check_with_repairs<O: Observer>(
        &self,
        source: &mut dyn Source,
        mut reading: Reading,
        new_observer: &impl Fn() -> O,
    ) -> Result<(Report, O), Error> {
        let mut observer = new_observer();
        let mut attempt = self.attempt(source, reading, &mut observer, None)?;
        let mut layout = Vec::new();
        while let Some(fault) = &attempt.fault
            && let Some(suspicion) = fault.suspicion
        {
            let mut violation = self.violation(fault, attempt.rounds, source);
            violation.blame(suspicion.repair);
            if !source.is_rereadable() {
                if suspicion.is_sure {
                    layout.push(violation);
                    attempt.fault = None;
                }
                break;
            }

            let repairs = reading.repairs.with_at(suspicion.repair, fault.line_and_column);
            let repaired = Reading { repairs, ..reading };
            let mut next_observer = new_observer();
            let next = self.attempt(source, repaired, &mut next_observer, None)?;
            let has_helped = next.fault.as_ref().is_none_or(|next| {
                (next.line_and_column, next.command) != (fault.line_and_column, fault.command)
                    && next.line_and_column >= fault.line_and_column
            });
            if !has_helped && !suspicion.is_sure {
                break;
            }
            layout.push(violation);
            (reading, observer, attempt) = (repaired, next_observer, next);
        }
        let violation =
            attempt.fault.as_ref().map(|fault| self.violation(fault, attempt.rounds, source));
        let cases = match &self.case_loop {
            Ok(case_loop) => case_loop.cases_in(attempt.rounds, violation.is_none()),
            Err(_) => 1,
        };
        Ok((Report { cases, bytes: attempt.bytes, layout, violation, reading }, observer))
    }

    /// Reads `source` once, and writes what is matched to `copy`.
    pub(crate) fn attempt<O: Observer>(
        &self,
        source: &mut dyn Source,
        reading: Reading,
        observer: &mut O,
        copy: Option<&mut dyn Write>,
    ) -> Result<Attempt, Error> {
        let name = source.name();
        let measured_bytes = if source.is_rereadable() { u64::MAX } else { MAX_MEASURED_BYTES };
        let mut reader =
            Mended::new(source.open().map_err(reading_error(name.clone()))?, reading.repairs);
        let text = Text::new(&mut reader, copy.map(|copy| copy as _));
        let mut matcher = Matcher::new(self, reading, text, observer);
        let result = matcher.run();
        let rounds = matcher.case_rounds;
        // If reading has failed, the text only seemed to end, and the result means nothing.
        match matcher.text.finish() {
            Ok(()) => {}
            Err(Failure::Read(error)) => return Err(reading_error(name)(error)),
            Err(Failure::Write(source)) => {
                return Err(casemill_io::Error::Write {
                    name: format!("the mended {name}"),
                    source,
                }
                .into());
            }
        }
        let fault = match result {
            Ok(()) => None,
            Err(Stop::Mistake(mistake)) => return Err(self.error(*mistake)),
            Err(Stop::Fault(fault)) => {
                // The length is only for a report, so an error past the fault can be let go.
                let _ = io::copy(&mut reader.by_ref().take(measured_bytes), &mut io::sink());
                Some(fault)
            }
        };
        Ok(Attempt { rounds, bytes: reader.bytes_read, fault })
    }

    pub(crate) fn require_valid(
        &self,
        attempt: &Attempt,
        source: &dyn Source,
    ) -> Result<(), Error> {
        let Some(fault) = &attempt.fault else { return Ok(()) };
        let mut violation = self.violation(fault, attempt.rounds, source);
        if let Some(suspicion) = fault.suspicion.filter(|suspicion| suspicion.is_sure) {
            violation.blame(suspicion.repair);
        }
        Err(Error::Invalid(violation.into()))
    }

    /// The `fault` of `source`, which was met after so many `rounds` of the loop over cases had begun.
    fn violation(&self, fault: &Fault, rounds: u64, source: &dyn Source) -> Violation {
        let Fault { rule, message, line_and_column, excerpt, .. } = fault;
        let mut data = Diagnostic::new(
            &source.name(),
            *line_and_column,
            rule,
            message.clone(),
            excerpt.clone(),
        );
        data.case = self.case_loop.as_ref().ok().and_then(|it| it.case_of(fault.command, rounds));
        Violation { data, command: self.place(&fault.command_span) }
    }
}

impl Violation {
    /// Calls it by the name of the fault that `repair` mends.
    fn blame(&mut self, repair: Repair) {
        let (rule, message) = repair.fault();
        self.data.rule = rule;
        self.data.message = message.into();
    }
}

fn reading_error(name: String) -> impl FnOnce(io::Error) -> Error {
    |source| casemill_io::Error::Read { name, source }.into()
}
