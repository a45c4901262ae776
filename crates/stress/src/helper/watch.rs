//! One run of the program: start it, drain both its streams, and hold it to the limits.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    os::{
        fd::OwnedFd,
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::{ioctl_fionbio, retry_on_intr},
    process::Pid,
};
use signal_hook::{
    consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM},
    low_level::pipe,
};

use super::{Ending, INPUT, OUTPUT, Order, Reply, family::Family, receive};
use crate::{Program, Verdict};

/// How often time and memory are looked at.
const TICK: Duration = Duration::from_millis(20);

/// How much of the end of standard error is kept.
const STDERR_BYTES: usize = 2048;

pub(super) struct Watcher<'a> {
    program: &'a Program,
    socket: &'a UnixStream,
    /// Readable once a signal asks the helper to end, and once a child has ended.
    signalled: UnixStream,
    child_ended: UnixStream,
    family: Family,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(program: &'a Program, socket: &'a UnixStream) -> io::Result<Self> {
        let alarm = |signals: &[i32]| {
            let (reader, writer) = UnixStream::pair()?;
            for &signal in signals {
                pipe::register(signal, writer.try_clone()?)?;
            }
            io::Result::Ok(reader)
        };
        let (signalled, child_ended) = (alarm(&[SIGINT, SIGTERM, SIGHUP])?, alarm(&[SIGCHLD])?);
        Ok(Self { program, socket, signalled, child_ended, family: Family::new()? })
    }

    pub(super) fn next_order(&self) -> io::Result<Order> {
        let mut sources = [self.socket, &self.signalled].map(|fd| PollFd::new(fd, PollFlags::IN));
        retry_on_intr(|| poll(&mut sources, None))?;
        if sources[1].revents().is_empty() { receive(self.socket) } else { Err(dismissed()) }
    }

    /// Runs the program on the input in `folder`, and leaves its output there.
    pub(super) fn run(&mut self, folder: &Path, order: &Order) -> io::Result<Reply> {
        let (mut command, named_output) = self.prepare(folder)?;
        let mut streams = Streams::new(File::create(folder.join(OUTPUT))?, order.output_limit);
        streams.named_output = named_output;
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(error) => return Ok(Reply::NotStarted(error.to_string())),
        };
        self.family.adopt(Pid::from_child(&child));
        streams.pipes =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(Into::into)]
                .map(|pipe| pipe.map(File::from));
        let watched = self.watch(&mut streams, order);
        let (status, usage) = self.family.end();
        let (stopped, waited) = watched?;
        streams.finish()?;

        let verdict = stopped.or(self.breach(usage.time, usage.memory, &streams, order));
        let crash = status.and_then(|status| match status.signal() {
            Some(signal) => Some(Verdict::Signal(signal)),
            None => status.code().filter(|&code| code != 0).map(Verdict::Status),
        });
        let (time, stderr) = (usage.time.max(waited), streams.stderr);
        Ok(Reply::Ran(Ending { verdict: verdict.or(crash), time, stderr }))
    }

    /// The command, and the file that it should write if that is not standard output.
    fn prepare(&self, folder: &Path) -> io::Result<(Command, Option<PathBuf>)> {
        let (words, work) = (self.program.words(), folder.join("work"));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).process_group(0).stdin(File::open(folder.join(INPUT))?);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        if self.program.has_own_folder() {
            if work.exists() {
                fs::remove_dir_all(&work)?;
            }
            fs::create_dir(&work)?;
            command.current_dir(&work).env("PWD", &work);
        }
        if let Some(name) = &self.program.input_file {
            fs::hard_link(folder.join(INPUT), work.join(name))?;
        }
        Ok((command, self.program.output_file.as_ref().map(|name| work.join(name))))
    }

    /// Waits until the program ends or must be stopped. Returns why, and how long it was idle.
    ///
    /// Time on the clock counts only while no process wants the processor, so a busy machine fails
    /// nobody.
    fn watch(
        &mut self,
        streams: &mut Streams,
        order: &Order,
    ) -> io::Result<(Option<Verdict>, Duration)> {
        streams.pipes.iter().flatten().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        let (mut looked, mut waited) = (Instant::now(), Duration::ZERO);
        let timeout = Timespec::try_from(TICK).expect("a short time");
        loop {
            let alarms = [self.socket, &self.signalled, &self.child_ended];
            let alarms = alarms.into_iter().map(|fd| PollFd::new(fd, PollFlags::IN));
            let pipes = streams.pipes.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN));
            let mut sources: Vec<_> = alarms.chain(pipes).collect();
            retry_on_intr(|| poll(&mut sources, Some(&timeout)))?;
            let [hung_up, signalled, ended] =
                [0, 1, 2].map(|nth| !sources[nth].revents().is_empty());
            if hung_up || signalled {
                return Err(dismissed());
            }
            streams.drain()?;
            if ended && (&self.child_ended).read(&mut [0; 256])? > 0 && self.family.has_ended() {
                return Ok((None, waited));
            }
            if streams.written > order.output_limit {
                return Ok((Some(Verdict::OutputLimit), waited));
            }
            if looked.elapsed() >= TICK {
                let (usage, is_working) = self.family.look();
                // A long gap between two looks was the helper's own wait, not the program's.
                waited += if is_working { Duration::ZERO } else { looked.elapsed().min(2 * TICK) };
                looked = Instant::now();
                let time = usage.time.max(waited * 2 / 3);
                if let Some(verdict) = self.breach(time, usage.memory, streams, order) {
                    return Ok((Some(verdict), waited));
                }
            }
        }
    }

    fn breach(
        &self,
        time: Duration,
        memory: u64,
        streams: &Streams,
        order: &Order,
    ) -> Option<Verdict> {
        let named = streams.named_output.as_ref().and_then(|path| path.metadata().ok());
        if memory > self.program.memory_limit {
            Some(Verdict::MemoryLimit)
        } else if named.map_or(streams.written, |file| file.len()) > order.output_limit {
            Some(Verdict::OutputLimit)
        } else {
            (time > order.time_limit).then_some(Verdict::TimeLimit)
        }
    }
}

fn dismissed() -> io::Error {
    io::Error::other("the helper process was told to end")
}

/// What the program writes: its output goes to a file, and only the end of its errors is kept.
struct Streams {
    /// Standard output and standard error, while they are open.
    pipes: [Option<File>; 2],
    output: File,
    named_output: Option<PathBuf>,
    written: u64,
    most: u64,
    stderr: Vec<u8>,
}

impl Streams {
    fn new(output: File, most: u64) -> Self {
        Self {
            pipes: [None, None],
            output,
            named_output: None,
            written: 0,
            most,
            stderr: Vec::new(),
        }
    }

    /// Reads once from each pipe, so that a flood cannot hold up the rest. Returns whether any came.
    fn drain(&mut self) -> io::Result<bool> {
        let (mut buffer, mut any) = ([0; 1 << 16], false);
        for (nth, slot) in self.pipes.iter_mut().enumerate() {
            let Some(pipe) = slot else { continue };
            let text = match pipe.read(&mut buffer) {
                Ok(length) => &buffer[..length],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
                Err(error) => return Err(error),
            };
            any |= !text.is_empty();
            if text.is_empty() {
                *slot = None;
            } else if nth == 0 && self.named_output.is_none() {
                self.output.write_all(text)?;
                self.written += text.len() as u64;
            } else {
                self.stderr.extend_from_slice(text);
                self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_BYTES));
            }
        }
        Ok(any)
    }

    /// Takes what is left in the pipes, which hold a megabyte at most, and in the named file.
    fn finish(&mut self) -> io::Result<()> {
        for _ in 0..32 {
            if !self.drain()? {
                break;
            }
        }
        if let Some(path) = self.named_output.as_ref().filter(|path| path.is_file()) {
            io::copy(&mut File::open(path)?.take(self.most), &mut self.output)?;
        }
        Ok(())
    }
}
