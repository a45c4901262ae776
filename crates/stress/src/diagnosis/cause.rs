//! The reasons for a failure that lie in no one case of the input.

use std::ffi::OsString;

use casemill_grade::NamedFiles;
use casemill_run::Program;

use crate::{Finding, Verdict};

/// No method needs megabytes for an input of up to so many bytes.
const SMALL_INPUT_BYTES: usize = 40;

/// The likely reason for a failure, where that is not any one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The command ran, but did not get as far as the program: a class, script or module is missing.
    NotStarted,
    /// The program opens files by name, and was not given them.
    NamedFiles(NamedFiles),
    /// It prints its answers on standard output, and not in the output file of this name.
    IgnoresOutputFile(OsString),
    /// It prints nothing, and seems to open this path, which cannot be given to it.
    PathWithFolder(String),
    /// It ends well but prints nothing, even on standard error, and no file was found that it opens.
    NoOutput,
    /// It pays a high price for each case, however small, so a file of very many is too slow.
    CostPerCase,
    /// Several quick cases hang together, because one leaves something behind for a later one.
    EarlierCase,
    /// Its output is right and it has no complaint, but its exit status is not 0.
    ExitStatus,
    /// The Java heap that was sized to fit its memory limit is full.
    FullHeap,
    /// It breaks the memory limit on a tiny input, as endless recursion does.
    RunawayMemory,
}

impl Cause {
    /// Why `program` breaks a limit with `finding`, if that is how it fails and no hard case explains it.
    pub(super) fn of_broken_limit(finding: &Finding, program: &Program) -> Option<Self> {
        // The search blames several cases only after their parts have been quick. It has no such proof
        // for the sample.
        let has_several = finding.boards.len() > 1 && finding.stage.is_some();
        match finding.verdict {
            Verdict::TimeLimit if finding.is_many_cases_input => Some(Self::CostPerCase),
            Verdict::TimeLimit if has_several => Some(Self::EarlierCase),
            Verdict::MemoryLimit => {
                Self::of_memory_limit(program, &finding.input(), &finding.stderr)
            }
            _ => None,
        }
    }

    /// Why `program` breaks the memory limit on `input` with this `stderr`, if its size does not explain it.
    pub(super) fn of_memory_limit(program: &Program, input: &[u8], stderr: &[u8]) -> Option<Self> {
        if has_filled_heap(program, stderr) {
            return Some(Self::FullHeap);
        }
        (input.len() <= SMALL_INPUT_BYTES).then_some(Self::RunawayMemory)
    }

    /// A stable name, such as `named-files`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::NotStarted => "not-started",
            Self::NamedFiles(_) => "named-files",
            Self::NoOutput => "no-output",
            Self::CostPerCase => "cost-per-case",
            Self::EarlierCase => "earlier-case",
            Self::IgnoresOutputFile(_) => "ignores-output-file",
            Self::PathWithFolder(_) => "path-with-folder",
            Self::ExitStatus => "exit-status",
            Self::FullHeap => "full-heap",
            Self::RunawayMemory => "runaway-memory",
        }
    }

    /// Whether the program would have failed on any input, so that the one in hand shows nothing.
    pub fn is_setup(&self) -> bool {
        match self {
            Self::NotStarted | Self::IgnoresOutputFile(_) => true,
            Self::NamedFiles(files) => !files.is_doubtful,
            _ => false,
        }
    }
}

/// Whether `program` says in `stderr` that its heap is full.
pub(crate) fn has_filled_heap(program: &Program, stderr: &[u8]) -> bool {
    let stderr = String::from_utf8_lossy(stderr);
    program.out_of_memory_message.as_ref().is_some_and(|message| stderr.contains(message))
}
