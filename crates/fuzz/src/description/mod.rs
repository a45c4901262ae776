//! Fuzzes the checktestdata language, as `casemill validate -p X.ctd` uses it.
//!
//! A round [draws](draw) a description as a [`tree`], [writes](writer) some inputs for it, and spoils half of them.
//! casemill gets only the description's text, and must agree with the [`reference`](mod@reference), which walks the tree. Its
//! report must not depend on the kernel or the size of a read. Then the parser is given some [`garbage`].
//! Last, if some input was valid, casemill's own are checked: see [`generated`].

mod draw;
mod garbage;
mod generated;
mod reference;
mod regex;
mod tree;
mod variables;
mod writer;

use std::io::{self, Read};

use casemill_ctd::{Coverage, Description, Error, Options, Report, Source, Violation};
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use self::{tree::Command, variables::Stop};
use crate::{
    Random, files,
    settings::{AS_STREAM, ShortReads},
};

const INPUTS_PER_ROUND: usize = 4;

/// How one input or one piece of garbage has fared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Valid,
    Invalid,
    Mended,
    Mistake,
    GivenUp,
    GarbageAccepted,
    GarbageRefused,
    Generated,
    NotGenerated,
}

struct Stream<'a> {
    text: &'a [u8],
    read_size: usize,
    is_rereadable: bool,
    was_opened: bool,
}

impl Source for Stream<'_> {
    fn name(&self) -> String {
        self.text.name()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        assert!(self.is_rereadable || !self.was_opened, "a pipe is opened twice");
        self.was_opened = true;
        Ok(Box::new(ShortReads { text: self.text, read_size: self.read_size }))
    }

    fn is_rereadable(&self) -> bool {
        self.is_rereadable
    }
}

pub(crate) fn round(random: &mut Random) -> Vec<Outcome> {
    let commands = draw::description(random);
    let source = tree::joined(&commands, "\n");
    let description = Description::parse("fuzz.ctd", source.as_bytes())
        .unwrap_or_else(|error| panic!("{error}\n{source}"));
    let (mut outcomes, mut valid) = (Vec::new(), None);
    for _ in 0..INPUTS_PER_ROUND {
        let mut text = writer::input(random, &commands);
        match random.random_range(0..8) {
            0..3 => files::corrupt(random, &mut text),
            3 => text = with_faulty_layout(random, &text),
            _ => {}
        }
        let shown = format!("{source}\n{}", files::excerpt(&text));
        outcomes.push(
            Trial { commands: &commands, description: &description, text: &text, shown }
                .run(random),
        );
        if outcomes.last() == Some(&Outcome::Valid) {
            valid = Some(text.clone());
        }
        let is_accepted = garbage::round(random, &source, &text);
        outcomes.push(if is_accepted { Outcome::GarbageAccepted } else { Outcome::GarbageRefused });
    }
    outcomes.extend(valid.map(|valid| generated::round(random, &commands, &source, &valid)));
    outcomes
}

fn with_faulty_layout(random: &mut Random, text: &[u8]) -> Vec<u8> {
    let mut pick = |choices: &[&'static str]| choices.choose(random).unwrap().as_bytes();
    let line_end = pick(&["\n", "\r\n", "\r", " \n", "\t \r\n"]);
    let lines: Vec<_> = text.trim_ascii_end().split(|&byte| byte == b'\n').collect();
    [pick(&["", "", "\u{FEFF}"]), &lines.join(line_end), pick(&["", "\n", "\r\n", "\n\n \n"])]
        .concat()
}

/// All that casemill says of an input: its faults in order, or the description's mistake.
fn findings(checked: &Result<Report, Error>) -> Result<Vec<Violation>, String> {
    let report = checked.as_ref().map_err(Error::to_string)?;
    let mut faults: Vec<_> = report.layout.iter().chain(&report.violation).cloned().collect();
    // An excerpt is left out if its line has left the buffer, and that depends on the reads.
    faults.iter_mut().for_each(|fault| fault.data.excerpt = Default::default());
    Ok(faults)
}

/// One input of one description.
struct Trial<'a> {
    commands: &'a [Command],
    description: &'a Description,
    text: &'a [u8],
    shown: String,
}

impl Trial<'_> {
    fn run(&self, random: &mut Random) -> Outcome {
        let expected = reference::run(self.commands, self.text);
        if expected.contains(&Err(Stop::GivenUp)) {
            return Outcome::GivenUp;
        }
        let checked = self.description.check(&mut &*self.text, &Options::default());
        let found = findings(&checked);
        let shown = format!("{expected:?}, but {found:?}\n{}", self.shown);
        assert_eq!(found.as_ref().is_ok_and(Vec::is_empty), expected.contains(&Ok(())), "{shown}");
        assert!(expected != [Err(Stop::Mistake); 2] || found.is_err(), "{shown}");
        if let Ok([first, ..]) = found.as_deref() {
            let place = (first.data.line, first.data.column);
            let agrees = |end: &Result<(), Stop>| matches!(end, Err(Stop::Fault(offset)) if offset.is_none_or(|it| self.place(it) == place));
            assert!(expected.iter().any(agrees), "{shown}");
        }
        Kernel::available().for_each(|kernel| self.vary(random, kernel, &found));
        match checked {
            Ok(report) if report.is_valid() => Outcome::Valid,
            Ok(report) if report.violation.is_none() => self.mend(&report),
            Ok(_) => Outcome::Invalid,
            Err(_) => Outcome::Mistake,
        }
    }

    fn place(&self, offset: usize) -> (u64, u64) {
        let mut lines = self.text[..offset].rsplit(|&byte| byte == b'\n');
        let column = lines.next().unwrap().len() + 1;
        (lines.count() as u64 + 1, column as u64)
    }

    /// Reads the input in another way, which must not change what is `found`.
    fn vary(&self, random: &mut Random, kernel: Kernel, found: &Result<Vec<Violation>, String>) {
        let mut options = Options::default();
        options.kernel = kernel;
        let read_size = *[1, 2, 7, 33, 100, 1000, AS_STREAM].choose(random).unwrap();
        let is_rereadable = random.random();
        let stream = &mut Stream { text: self.text, read_size, is_rereadable, was_opened: false };
        let varied = findings(&match random.random_ratio(1, 4) {
            true => self.description.cover(stream, &options, &mut Coverage::default()),
            false => self.description.check(stream, &options),
        });
        let shown = format!("{kernel:?}, reads of {read_size}\n{}", self.shown);
        if is_rereadable {
            assert_eq!(varied, *found, "{shown}");
        } else {
            // A pipe is read only up to its first fault, and may have other words for that.
            assert_eq!(varied == Ok(Vec::new()), *found == Ok(Vec::new()), "{shown}");
        }
    }

    /// What is mended must be valid, and differ only in white space, a BOM and a Ctrl-Z.
    fn mend(&self, report: &Report) -> Outcome {
        let mut mended = Vec::new();
        self.description.mend(&mut &*self.text, report, &mut mended).expect(&self.shown);
        let ends = reference::run(self.commands, &mended);
        assert!(ends.contains(&Ok(())) || ends.contains(&Err(Stop::GivenUp)), "{}", self.shown);
        let data = |text: &[u8]| {
            let mut data = text.strip_prefix(casemill_io::BOM).unwrap_or(text).to_vec();
            data.retain(|byte| !byte.is_ascii_whitespace() && *byte != 0x1A);
            data
        };
        assert_eq!(data(&mended), data(self.text), "{}", self.shown);
        Outcome::Mended
    }
}
