//! Having a helper run the program on some cases, and judging the outcome.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, Seek, Write},
    mem,
    net::Shutdown,
    os::{
        fd::OwnedFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use casemill_io::{Answer, Problem};
use casemill_judge::{Comparison, Mismatch, MismatchKind};

use crate::{
    Error, Program, Verdict,
    helper::{INPUT, MARK, OUTPUT, Order, Reply, receive, send},
};

/// The output that is allowed: a fixed part, and a part for each case.
const OUTPUT_BYTES: (u64, u64) = (1 << 20, 64);

/// Text is written in pieces of about this size, while it is still in cache.
const PIECE_BYTES: usize = 256 << 10;

/// The sockets of all helpers.
static HELPERS: Mutex<Vec<Weak<UnixStream>>> = Mutex::new(Vec::new());

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every program that is being tested, removes its files, and blocks every later attempt to
/// start or judge one. For a process that is about to die of a signal.
pub fn abandon_all() {
    let helpers = lock(&HELPERS);
    let sockets: Vec<_> = helpers.iter().filter_map(Weak::upgrade).collect();
    sockets.iter().for_each(|socket| dismiss(socket));
    // A helper's end closes when it has tidied up and exited.
    sockets.iter().for_each(|socket| drop(io::copy(&mut &**socket, &mut io::sink())));
    mem::forget(helpers);
}

/// Has the helper at `socket` stop its run and exit.
pub(crate) fn dismiss(socket: &UnixStream) {
    let _ = socket.shutdown(Shutdown::Write);
}

/// A finished run.
#[derive(Debug)]
pub(crate) struct Run {
    /// `None` if all is right.
    pub(crate) verdict: Option<Verdict>,
    /// The first place where the output is not the right one, unless the run failed in another way.
    pub(crate) mismatch: Option<Mismatch>,
    pub(crate) bytes: u64,
    pub(crate) time: Duration,
    pub(crate) stderr: Vec<u8>,
}

/// A helper process, and the input that it runs the program on.
pub(crate) struct Runner {
    name: OsString,
    problem: Problem,
    helper: Helper,
    folder: PathBuf,
    text: Vec<u8>,
    answers: Vec<Answer>,
}

struct Helper {
    process: Child,
    socket: Arc<UnixStream>,
}

impl Helper {
    fn start() -> io::Result<Self> {
        let mut helpers = lock(&HELPERS);
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(env::current_exe()?);
        // In a group of its own, Ctrl-C reaches it only through us.
        command.arg(MARK).process_group(0).stdin(OwnedFd::from(theirs)).stdout(Stdio::null());
        let helper = Self { process: command.spawn()?, socket: Arc::new(ours) };
        helpers.retain(|socket| socket.strong_count() > 0);
        helpers.push(Arc::downgrade(&helper.socket));
        Ok(helper)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        dismiss(&self.socket);
        let _ = self.process.wait();
        // If a signal is being dealt with, that ends the process, and no error of ours.
        drop(lock(&HELPERS));
    }
}

impl Runner {
    pub(crate) fn new(program: &Program, problem: Problem) -> Result<Self, Error> {
        let helper = Helper::start()?;
        send(&helper.socket, program)?;
        let folder: Result<OsString, String> = receive(&helper.socket)?;
        Ok(Self {
            name: program.words().swap_remove(0),
            problem,
            helper,
            folder: folder.map_err(io::Error::other)?.into(),
            text: Vec::new(),
            answers: Vec::new(),
        })
    }

    pub(crate) fn socket(&self) -> Weak<UnixStream> {
        Arc::downgrade(&self.helper.socket)
    }

    /// Runs the program on `cases`, each of which `write` appends with its answer. If `write` fails,
    /// the program is not started.
    pub(crate) fn run<T, E: From<Error> + From<io::Error>>(
        &mut self,
        cases: impl ExactSizeIterator<Item = T>,
        mut write: impl FnMut(T, &mut Vec<u8>, &mut Vec<Answer>) -> Result<(), E>,
        time_limit: Duration,
    ) -> Result<Run, E> {
        // Writing over the last input reuses its pages, which costs far less than new ones.
        let path = self.folder.join(INPUT);
        let mut input = File::options().write(true).create(true).truncate(false).open(path)?;
        let Self { text, answers, .. } = self;
        text.clear();
        answers.clear();
        self.problem.write_start(cases.len() as u64, text);
        for case in cases {
            write(case, text, answers)?;
            if text.len() >= PIECE_BYTES {
                input.write_all(text)?;
                text.clear();
            }
        }
        self.problem.write_end(text);
        input.write_all(text)?;
        let bytes = input.stream_position()?;
        input.set_len(bytes)?;

        let output_limit = OUTPUT_BYTES.0 + OUTPUT_BYTES.1 * answers.len() as u64;
        send(&self.helper.socket, &Order { time_limit, output_limit })?;
        let ending = match receive(&self.helper.socket)? {
            Reply::Ran(ending) => ending,
            Reply::Failed(reason) => return Err(io::Error::other(reason).into()),
            Reply::NotStarted(reason) => {
                return Err(Error::Start { name: self.name.display().to_string(), reason }.into());
            }
        };
        let mismatch = if ending.verdict.is_none() { self.compare()? } else { None };
        let verdict = ending.verdict.or(mismatch.as_ref().map(|mismatch| match mismatch.kind {
            MismatchKind::Wrong => Verdict::WrongAnswer,
            _ => Verdict::MalformedOutput,
        }));
        Ok(Run { verdict, mismatch, bytes, time: ending.time, stderr: ending.stderr })
    }

    /// The right answers of the last input, as far as it was written.
    pub(crate) fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// What the program wrote in the last run.
    pub(crate) fn output(&self) -> io::Result<Vec<u8>> {
        fs::read(self.folder.join(OUTPUT))
    }

    fn compare(&self) -> io::Result<Option<Mismatch>> {
        let mut comparison = Comparison::new(File::open(self.folder.join(OUTPUT))?);
        self.answers.iter().try_for_each(|&answer| comparison.expect(answer))?;
        Ok(comparison.finish()?.first().cloned())
    }
}
