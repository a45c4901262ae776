//! The cases of an input: the rounds of its description's outermost loop.
//!
//! [`case_loop`] tells from the description which commands mark a case. This file watches where in an input those
//! commands run.

mod case_loop;

use std::{
    io::{self, Read},
    ops::Range,
};

pub(crate) use self::case_loop::CaseLoop;
use self::case_loop::Ending;
use crate::{
    Description, Error, Options, Source,
    layout::Repairs,
    matcher::{Observer, Reading},
    pattern::Dialect,
    syntax::CommandId,
};

/// The parts of an input around its cases, as ranges of its bytes.
///
/// Another input is the opening with another count in it, some cases with the separator between them, and the
/// closing. Whether that is valid must still be checked, since cases may depend on each other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The number of cases.
    pub cases: u64,
    /// All before the first case.
    pub opening: Range<u64>,
    /// The digits in the opening that give the number of cases, if it is given.
    pub count: Option<Range<u64>>,
    /// What stands between the first two cases. It is often empty.
    pub separator: Range<u64>,
    /// All after the last case.
    pub closing: Range<u64>,
}

/// Builds the frame from the offsets at which the commands of a [`CaseLoop`] run.
struct CaseFinder<'a, F> {
    case_loop: &'a CaseLoop,
    each_case: F,
    frame: Frame,
    /// Where the count starts, until the next command tells where it ends.
    count_start: Option<u64>,
    /// Where the current case starts, and where the separator after it does.
    case_start: Option<u64>,
    separator_start: Option<u64>,
    last_case_end: Option<u64>,
}

impl<F: FnMut(Range<u64>)> CaseFinder<'_, F> {
    fn end_case(&mut self, start: u64, end: u64) {
        (self.each_case)(start..end);
        self.frame.cases += 1;
        self.last_case_end = Some(end);
    }
}

impl<F: FnMut(Range<u64>)> Observer for CaseFinder<'_, F> {
    fn watches_body_of(&self, id: CommandId) -> bool {
        id == self.case_loop.commands.start
    }

    #[inline]
    fn command(&mut self, id: CommandId, offset: u64) {
        let case_loop = self.case_loop;
        if let Some(start) = self.count_start.take() {
            self.frame.count = Some(start..offset);
        }
        if case_loop.starts_case(id) {
            let end = self.separator_start.take().unwrap_or(offset);
            match self.case_start.replace(offset) {
                None => self.frame.opening = 0..offset,
                Some(start) => self.end_case(start, end),
            }
            if self.frame.cases == 1 {
                self.frame.separator = end..offset;
            }
        } else if Some(id) == case_loop.separator {
            self.separator_start = Some(offset);
        } else if case_loop.ending == Ending::Count(id) {
            self.count_start = Some(offset);
        } else if id == case_loop.commands.end {
            match self.case_start {
                None => self.frame.opening = 0..offset,
                Some(start) if !case_loop.reads_terminator() => self.end_case(start, offset),
                Some(_) => {}
            }
            self.frame.closing.start = self.last_case_end.unwrap_or(self.frame.opening.end);
        }
    }
}

/// Whether the count of `frame`, if it has one, is its number of cases. A `WHILE` may use a number in other ways.
fn count_is_right(frame: &Frame, source: &mut dyn Source) -> io::Result<bool> {
    let Some(count) = &frame.count else { return Ok(true) };
    let mut text = source.open()?;
    io::copy(&mut text.by_ref().take(count.start), &mut io::sink())?;
    Ok(io::read_to_string(text.take(count.end - count.start))? == frame.cases.to_string())
}

impl Description {
    /// Validates `source`, gives `each_case` the bytes of each of its cases, and returns what lies around them.
    /// It is an error if `source` is not valid, even for its layout, and some cases may have been given by then.
    ///
    /// `source` may be read more than once, so it must not be a pipe.
    pub fn find_cases(
        &self,
        source: &mut dyn Source,
        each_case: impl FnMut(Range<u64>),
    ) -> Result<Frame, Error> {
        let case_loop = self.case_loop()?;
        let options = Options::default();
        // The cases must be given only once, so the dialect that accepts the input is found first.
        let dialect = match self.tree.depends_on_dialect {
            true => self.check(source, &options)?.reading.dialect,
            false => Dialect::ALL[0],
        };
        let mut finder = CaseFinder {
            case_loop,
            each_case,
            frame: Frame::default(),
            count_start: None,
            case_start: None,
            separator_start: None,
            last_case_end: None,
        };
        let reading = Reading { dialect, repairs: Repairs::default(), kernel: options.kernel };
        let attempt = self.attempt(source, reading, &mut finder, None)?;
        self.require_valid(&attempt, source)?;
        finder.frame.closing.end = attempt.bytes;
        let name = source.name();
        match count_is_right(&finder.frame, source) {
            Ok(true) => Ok(finder.frame),
            Ok(false) => {
                let reason = "the number that decides how many rounds it has is not their number";
                Err(Error::NoCases(self.name().into(), reason))
            }
            Err(source) => Err(casemill_io::Error::Read { name, source }.into()),
        }
    }

    /// Fails with [`Error::NoCases`] unless its inputs have cases.
    pub fn require_cases(&self) -> Result<(), Error> {
        self.case_loop().map(drop)
    }

    pub(crate) fn case_loop(&self) -> Result<&CaseLoop, Error> {
        self.case_loop.as_ref().map_err(|reason| Error::NoCases(self.name().into(), reason))
    }
}
