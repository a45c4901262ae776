//! Having another program judge an output, in the way that testlib or Kattis would call it.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{self, Path},
    time::Duration,
};

use casemill_compile::Compiler;
use casemill_run::{Ending, Limits, Program, Runner};

use crate::{Error, Failure, NotRun, Test, Verdict};

/// A checker's limits are those that the Kattis format promises to one.
const TIME_LIMIT: Duration = Duration::from_secs(60);
const MEMORY_LIMIT: u64 = 2 << 30;
const OUTPUT_LIMIT: u64 = 8 << 20;

/// So much of a checker's message is kept.
const MESSAGE_BYTES: u64 = 2048;

/// How a checker is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckerProtocol {
    /// `checker INPUT OUTPUT ANSWER`. It exits with 0 for right, 1 for wrong and 2 for malformed.
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`. It exits with 42 for right and 43 for wrong.
    Kattis,
}

/// A program that judges outputs.
#[derive(Clone, Debug)]
pub struct Checker {
    program: Program,
    protocol: CheckerProtocol,
    /// What follows the protocol's own arguments.
    flags: Vec<String>,
}

impl Checker {
    /// The checker at `path`, which is an executable, a source file or a folder that holds one program.
    pub fn new(path: &Path, protocol: CheckerProtocol, compiler: &Compiler) -> Result<Self, Error> {
        let mut program = Program::new(path, [""; 0]);
        program.time_limit = TIME_LIMIT;
        program.memory_limit = MEMORY_LIMIT;
        Ok(Self { program: compiler.compile(&program)?, protocol, flags: Vec::new() })
    }

    pub(crate) fn with_flags(&self, flags: &[String]) -> Self {
        Self { flags: flags.into(), ..self.clone() }
    }

    /// What is wrong with `output`, if anything is. The inner error says that the checker has failed.
    pub(crate) fn run(
        &self,
        runner: &mut Runner,
        test: &Test,
        output: &Path,
    ) -> Result<Result<Option<Failure>, NotRun>, Error> {
        let feedback = runner.scratch_folder().join("feedback");
        let arguments = self.arguments(test, output, &feedback);
        let program = self.program.with_arguments(arguments.map_err(Error::writing(&feedback))?);
        let mut limits = Limits::of(&program);
        limits.output_bytes = OUTPUT_LIMIT;
        let outcome = match runner.run(&program, output, limits) {
            Err(casemill_run::Error::Start { name, reason }) => {
                return Err(Error::Unusable(name, format!("cannot start the checker: {reason}")));
            }
            outcome => outcome?,
        };

        let written = [feedback.join("judgemessage.txt"), feedback.join("judgeerror.txt")];
        let texts = written.iter().map(|path| start_of(path)).chain([outcome.stderr]);
        let message = texts
            .chain([start_of(&runner.output_path())])
            .map(|text| String::from_utf8_lossy(&text).trim().to_owned())
            .find(|text| !text.is_empty())
            .unwrap_or_default();
        Ok(match self.protocol.verdict(outcome.ending) {
            Some(verdict) => Ok(verdict.map(|verdict| Failure::new(verdict, message))),
            None => Err(NotRun::NotTested(self.failure(test, outcome.ending, &message))),
        })
    }

    /// The checker's arguments. Under Kattis, this also makes `feedback` an empty folder.
    fn arguments(&self, test: &Test, output: &Path, feedback: &Path) -> io::Result<Vec<OsString>> {
        // A checker may change its folder, and would take a path that starts with `-` for a flag.
        let (input, answer) = (path::absolute(&test.input)?, path::absolute(&test.answer)?);
        let paths = match self.protocol {
            CheckerProtocol::Testlib => [input, output.into(), answer],
            CheckerProtocol::Kattis => {
                if feedback.exists() {
                    fs::remove_dir_all(feedback)?;
                }
                fs::create_dir(feedback)?;
                // The protocol promises a separator at the end.
                [input, answer, feedback.join("")]
            }
        };
        Ok(paths.into_iter().map(OsString::from).chain(self.flags.iter().map(Into::into)).collect())
    }

    /// The words for a checker that came to an `ending` which is no verdict.
    fn failure(&self, test: &Test, ending: Ending, message: &str) -> String {
        let how = match (ending, Verdict::of_ending(ending)) {
            (Ending::Exited(status), _) => format!("exit status {status}"),
            (_, verdict) => verdict.map(|verdict| verdict.to_string()).unwrap_or_default(),
        };
        let hint = match (self.protocol, ending) {
            (CheckerProtocol::Testlib, Ending::Exited(42 | 43)) => {
                "; for a Kattis validator, give --checker-protocol kattis"
            }
            (CheckerProtocol::Kattis, Ending::Exited(0)) => {
                "; a Kattis validator exits with 42 or 43"
            }
            _ => "",
        };
        let separator = if message.is_empty() { "" } else { ": " };
        format!("the checker failed on {} ({how}{hint}){separator}{message}", test.name)
    }
}

impl CheckerProtocol {
    /// The verdict that a checker gives by its `ending`: `Some(None)` for a right output, and `None` if it
    /// gives none.
    fn verdict(self, ending: Ending) -> Option<Option<Verdict>> {
        let Ending::Exited(status) = ending else { return None };
        match (self, status) {
            (Self::Testlib, 0) | (Self::Kattis, 42) => Some(None),
            // testlib's 7 gives partial points, which is not a pass.
            (Self::Testlib, 1 | 7) | (Self::Kattis, 43) => Some(Some(Verdict::WrongAnswer)),
            // Its 4 is text after the end, and its 8 an end that comes too soon.
            (Self::Testlib, 2 | 4 | 8) => Some(Some(Verdict::MalformedOutput)),
            _ => None,
        }
    }
}

/// The start of a file that a checker may or may not have written.
fn start_of(path: &Path) -> Vec<u8> {
    let mut text = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(MESSAGE_BYTES).read_to_end(&mut text));
    text
}
