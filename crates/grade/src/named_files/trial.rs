//! One run of a program in a fresh folder, and what it shows of the files that the program uses.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use casemill_run::{Ending, Error, Limits, Program, Runner};

/// Any program with a named file gets a fresh folder, so each is given one that it never opens.
const UNUSED_NAME: &str = ".casemill-unused";

/// So much of the start of an output tells two runs apart.
const COMPARED_BYTES: u64 = 64 << 10;

/// The most files that are looked at, of those that a run leaves behind.
const MAX_WRITTEN_FILES: usize = 16;

/// A file with one of these in its name is meant as the output, and is no log.
const SIGNS_OF_OUTPUT: [&str; 3] = ["out", "ans", "res"];

/// What all the runs of one discovery have in common.
pub(super) struct Trials<'a> {
    pub(super) runner: &'a mut Runner,
    pub(super) program: &'a Program,
    pub(super) input: &'a Path,
    pub(super) limits: Limits,
    pub(super) is_right: &'a mut dyn FnMut(&Path) -> bool,
}

/// What one run has shown.
pub(super) struct Trial {
    pub(super) behaviour: Behaviour,
    /// The file that holds its output, unless that is on standard output.
    pub(super) output_file: Option<OsString>,
    /// Whether it ended well, and that output is right.
    pub(super) passes: bool,
    /// Whether it ended well, and that output is not blank.
    pub(super) has_answered: bool,
    pub(super) stderr: String,
}

/// What is the same in two runs of a program that got the same input. Standard error is not part of
/// it, because it often holds times and addresses.
#[derive(PartialEq)]
pub(super) struct Behaviour {
    ending: Ending,
    /// The start of its output. It is empty if the run was stopped, which may happen at any point.
    output: Vec<u8>,
}

impl Trial {
    /// Whether its standard error has `name` in it.
    pub(super) fn mentions(&self, name: &OsStr) -> bool {
        self.stderr.contains(&*name.to_string_lossy())
    }
}

impl Trials<'_> {
    /// Runs the program with the input on standard input alone.
    pub(super) fn run_without_input_file(&mut self) -> Result<Trial, Error> {
        self.run(UNUSED_NAME.as_ref())
    }

    /// Runs the program with the input on standard input, and in the file `input_name` too.
    pub(super) fn run(&mut self, input_name: &OsStr) -> Result<Trial, Error> {
        let mut program = self.program.clone();
        program.input_file = Some(input_name.into());
        program.output_file = None;
        let outcome = self.runner.run(&program, self.input, self.limits)?;

        let folder = self.runner.working_folder();
        let stdout = self.runner.output_path();
        let written = written_files(&folder, input_name);
        let has_succeeded = outcome.ending == Ending::Exited(0);
        let mut is_right = |path: &Path| has_succeeded && (self.is_right)(path);
        let (output_file, passes) = if is_right(&stdout) {
            (None, true)
        } else if let Some(name) = written.iter().find(|name| is_right(&folder.join(name))) {
            (Some(name.clone()), true)
        } else {
            // A wrong program may write a log or dump its core, and neither is its output.
            let is_silent = read_start(&stdout, COMPARED_BYTES)?.trim_ascii().is_empty();
            let only_file = written.first().filter(|_| written.len() == 1 && has_succeeded);
            let named_like_output = written.iter().find(|name| is_named_like_output(name));
            (named_like_output.or(only_file).filter(|_| is_silent).cloned(), false)
        };

        let output = match (outcome.ending, &output_file) {
            (Ending::Exited(_) | Ending::Signal(_), Some(name)) => {
                read_start(&folder.join(name), COMPARED_BYTES)?
            }
            (Ending::Exited(_) | Ending::Signal(_), None) => read_start(&stdout, COMPARED_BYTES)?,
            _ => Vec::new(),
        };
        Ok(Trial {
            has_answered: has_succeeded && !output.trim_ascii().is_empty(),
            behaviour: Behaviour { ending: outcome.ending, output },
            output_file,
            passes,
            stderr: String::from_utf8_lossy(&outcome.stderr).into_owned(),
        })
    }
}

/// The regular files in `folder` besides the input, sorted by name.
fn written_files(folder: &Path, input_name: &OsStr) -> Vec<OsString> {
    // The program may have removed its own folder.
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let names = files.map(|entry| entry.file_name()).filter(|name| name != input_name);
    let mut names: Vec<_> = names.take(MAX_WRITTEN_FILES).collect();
    names.sort();
    names
}

fn is_named_like_output(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    SIGNS_OF_OUTPUT.iter().any(|sign| name.contains(sign))
}

/// The first `bytes` of a file.
pub(super) fn read_start(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(bytes).read_to_end(&mut start)?;
    Ok(start)
}
