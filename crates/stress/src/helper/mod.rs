//! The helper process, which starts and watches the program for one worker.
//!
//! A child's peak memory starts from its parent's, so the parent must be small. The helper is also the
//! ancestor of nothing but the program, so it can find and end all that the program leaves behind.
//! It does so as soon as its socket closes, even if that is because casemill was killed.

mod family;
mod watch;

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    process,
    time::Duration,
};

use rustix::process::{Resource, getrlimit, setrlimit};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use self::watch::Watcher;
use crate::{Program, Verdict};

/// The one argument that makes this executable a helper.
pub(crate) const MARK: &str = "--casemill-stress-helper";

/// The files in a helper's folder.
pub(crate) const INPUT: &str = "input";
pub(crate) const OUTPUT: &str = "output";

/// An order to run the program once. The helper first receives the [`Program`] and sends its folder.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub(crate) time_limit: Duration,
    pub(crate) output_limit: u64,
}

/// What became of an order.
#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Ran(Ending),
    NotStarted(String),
    Failed(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Ending {
    /// What is wrong, before any look at the output.
    pub(crate) verdict: Option<Verdict>,
    /// Processor time, or the time spent waiting if that is more.
    pub(crate) time: Duration,
    /// The end of standard error.
    pub(crate) stderr: Vec<u8>,
}

pub(crate) fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    socket.write_all(&line)
}

/// Messages take turns, so no buffer can hold a part of the next.
pub(crate) fn receive<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<T> {
    let mut line = String::new();
    if BufReader::new(socket).read_line(&mut line)? == 0 {
        return Err(io::Error::other("the helper process is gone"));
    }
    Ok(serde_json::from_str(&line)?)
}

/// Call this first in `main`. Programs are started through a copy of the running executable, and in
/// such a copy this does that work and never returns.
pub fn serve_if_helper() {
    if env::args_os().skip(1).eq([MARK]) {
        // The only way out is the socket's closing, and then nobody is listening.
        let _ = serve();
        process::exit(0);
    }
}

fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let program: Program = receive(&socket)?;
    for (resource, most) in [(Resource::Stack, program.memory_limit), (Resource::Core, 0)] {
        let mut limit = getrlimit(resource);
        limit.current = Some(limit.maximum.map_or(most, |hard| hard.min(most)));
        setrlimit(resource, limit)?;
    }
    let mut watcher = Watcher::new(&program, &socket)?;
    let folder = tempfile::Builder::new().prefix("casemill-").tempdir();
    let path = folder.as_ref().map(|folder| folder.path().as_os_str());
    send(&socket, &path.map_err(|error| error.kind().to_string()))?;
    let folder = folder?;
    loop {
        let order = watcher.next_order()?;
        let reply = watcher.run(folder.path(), &order);
        send(&socket, &reply.unwrap_or_else(|error| Reply::Failed(error.to_string())))?;
    }
}
