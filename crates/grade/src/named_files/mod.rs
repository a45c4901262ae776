//! Finding the files that a program opens by name, where a judge gives it the standard streams.
//!
//! Many contests ask for `freopen("KNIGHT.INP", "r", stdin)`, and such a program fails every test
//! elsewhere, often without a word. Watching its system calls is not portable, so the names are guessed
//! and then tried:
//!
//! 1. The program runs in a fresh folder that lacks its input file. What it leaves there shows its
//!    output file.
//! 2. [`candidates`] guesses names for the input file, from that run and from the program's own text.
//! 3. The program runs with the input under each name in turn. A name is the right one if the program
//!    then passes, or at least does something else than without it.

mod candidates;
mod paths;
mod trial;

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use casemill_run::{Error, Limits, Program, Runner};

use self::trial::{Trial, Trials};

/// No further name is tried after this long. A program may hang on every wrong one.
const TIME_FOR_NAMES: Duration = Duration::from_secs(10);

/// How often the runs with and without a file are repeated, before the file is taken for the cause of
/// their difference.
const REPEATS: usize = 2;

/// The files that a program uses in place of the standard streams. At least one is named.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedFiles {
    /// The file that it reads, for [`Program::input_file`].
    pub input: Option<OsString>,
    /// The file that it writes, for [`Program::output_file`].
    pub output: Option<OsString>,
    /// Whether its output was right once it had these files.
    pub passes: bool,
    /// Whether the only evidence is a file that it wrote with a wrong output, which may be a log.
    pub is_doubtful: bool,
}

impl NamedFiles {
    /// Finds the files of a `program` that has failed on `input`, by running it a few times under
    /// `limits`. Returns `None` if it seems to use none, or only those that it is given already.
    ///
    /// Names are looked for in the files that its command names, and in `also_search`, such as its
    /// source. `is_right` tells whether a file holds the right output for `input`.
    pub fn discover(
        runner: &mut Runner,
        program: &Program,
        input: &Path,
        limits: Limits,
        also_search: &[PathBuf],
        mut is_right: impl FnMut(&Path) -> bool,
    ) -> Result<Option<Self>, Error> {
        let mut trials = Trials { runner, program, input, limits, is_right: &mut is_right };
        let without_input = trials.run_without_input_file()?;
        let mut names = candidates::input_names(program, also_search, &without_input);
        if without_input.passes {
            // It falls back on standard input. So it can only have been misled by a file that lies in
            // the current folder.
            names.retain(|name| !program.has_own_folder() && Path::new(name).is_file());
        }
        let (input, trial) = match find_input(&mut trials, names, &without_input)? {
            Some((name, trial)) => (Some(name), trial),
            None => (None, without_input),
        };

        let is_new =
            |found: &Option<OsString>, given: &Option<OsString>| found.is_some() && found != given;
        let reads_other_file = is_new(&input, &program.input_file);
        // A file that is left blank, or by a crash, says nothing of where the answers go.
        let writes_other_file = is_new(&trial.output_file, &program.output_file)
            && (trial.passes || trial.has_answered);
        let is_doubtful = !reads_other_file && !trial.passes;
        let found = Self { input, output: trial.output_file, passes: trial.passes, is_doubtful };
        Ok((reads_other_file || writes_other_file).then_some(found))
    }

    /// A path with a folder in it that `program` seems to open, and that no named file can serve. The
    /// program must have failed without output, and with this `stderr`.
    pub fn path_with_folder(program: &Program, stderr: &[u8]) -> Option<String> {
        paths::path_with_folder(program, stderr)
    }
}

/// The first of `names` that the program reads, and its run with that file.
fn find_input(
    trials: &mut Trials,
    names: Vec<OsString>,
    without_input: &Trial,
) -> Result<Option<(OsString, Trial)>, Error> {
    let started = Instant::now();
    for name in names.into_iter().take_while(|_| started.elapsed() < TIME_FOR_NAMES) {
        let trial = trials.run(&name)?;
        let is_read = if trial.behaviour == without_input.behaviour {
            let has_stopped_complaining = without_input.mentions(&name) && !trial.mentions(&name);
            trial.passes || has_stopped_complaining
        } else {
            is_due_to_the_file(trials, &name, &trial, without_input)?
        };
        if is_read {
            return Ok(Some((name, trial)));
        }
    }
    Ok(None)
}

/// Whether the file `name` is why the run `with_input` differs from the one `without_input`. A program
/// that answers at random differs with any name, so the difference must show again and again.
fn is_due_to_the_file(
    trials: &mut Trials,
    name: &OsStr,
    with_input: &Trial,
    without_input: &Trial,
) -> Result<bool, Error> {
    // A program that lacks its input may print garbage, which need not be the same each time.
    let must_repeat_without = !with_input.passes;
    for _ in 0..REPEATS {
        let again = trials.run_without_input_file()?.behaviour;
        if again == with_input.behaviour
            || (must_repeat_without && again != without_input.behaviour)
            || trials.run(name)?.behaviour != with_input.behaviour
        {
            return Ok(false);
        }
    }
    Ok(true)
}
