//! The caller's handles: one to run a program, and one to cancel runs from another thread.

use std::{
    ffi::OsString,
    io,
    path::PathBuf,
    sync::{Mutex, Weak},
};

use crate::{
    Error, Limits, Outcome, Program,
    helper::{Folder, Greeting, Helper, Reply, lock},
    sys::Channel,
};

/// Runs one program, any number of times. It owns a helper process and a temporary folder, and both
/// are gone once it is dropped.
#[derive(Debug)]
pub struct Runner {
    program_name: OsString,
    helper: Helper,
    folder: Folder,
}

impl Runner {
    /// Starts a helper process for `program`. The program itself is not started yet.
    pub fn new(program: &Program) -> Result<Self, Error> {
        let helper = Helper::start()?;
        let greeting: Greeting = helper.ask(program)?;
        let folder = Folder::new(greeting.map_err(io::Error::other)?);
        Ok(Self { program_name: program.words().swap_remove(0), helper, folder })
    }

    /// The file that the program gets as its input. Write it before the first run; it is kept from
    /// one run to the next.
    pub fn input_path(&self) -> PathBuf {
        self.folder.input()
    }

    /// The file that holds the output of the last run, up to about its limit.
    pub fn output_path(&self) -> PathBuf {
        self.folder.output()
    }

    /// Runs the program once, and returns when all its processes are gone.
    pub fn run(&mut self, limits: Limits) -> Result<Outcome, Error> {
        match self.helper.ask(&limits)? {
            Reply::Ran(outcome) => Ok(outcome),
            Reply::NotStarted(reason) => {
                Err(Error::Start { name: self.program_name.display().to_string(), reason })
            }
            Reply::HelperFailed(reason) => Err(io::Error::other(reason).into()),
        }
    }
}

/// Stops a group of runners from any thread.
#[derive(Debug, Default)]
pub struct Cancellation(Mutex<CancellationState>);

#[derive(Debug, Default)]
struct CancellationState {
    is_cancelled: bool,
    channels: Vec<Weak<Channel>>,
}

impl Cancellation {
    /// Adds `runner` to the group. If the group is cancelled already, so is the runner.
    pub fn register(&self, runner: &Runner) {
        let mut state = lock(&self.0);
        if state.is_cancelled {
            runner.helper.stop();
        } else {
            state.channels.push(runner.helper.channel());
        }
    }

    /// Kills the programs of the group, without waiting for them. Its runs that are under way, and
    /// all later ones, return [`Error::Helper`].
    pub fn cancel(&self) {
        let mut state = lock(&self.0);
        state.is_cancelled = true;
        for channel in state.channels.iter().filter_map(Weak::upgrade) {
            channel.close_sending();
        }
    }

    /// Whether [`Cancellation::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        lock(&self.0).is_cancelled
    }
}
