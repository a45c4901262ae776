//! The messages between a caller and its helper process.

use std::{
    ffi::OsString,
    io::{self, BufRead, BufReader, Write},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Limits, Outcome, Program, sys::Channel};

/// The one argument that makes this executable a helper.
pub(super) const HELPER_ARGUMENT: &str = "--casemill-run-helper";

/// A helper's first message: the path of its folder, or why it could not make one.
pub(crate) type Greeting = Result<OsString, String>;

/// A request for one run.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) program: Program,
    /// The path of the input. As a `PathBuf` it could not be sent unless it were UTF-8.
    pub(crate) input: OsString,
    pub(crate) limits: Limits,
}

/// A helper's answer to a [`Request`].
#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Ran(Outcome),
    /// The system would not start the program, for this reason.
    NotStarted(String),
    /// The helper's own work failed, for this reason.
    HelperFailed(String),
}

pub(super) fn send(mut channel: &Channel, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    channel.write_all(&line)
}

pub(super) fn receive<T: DeserializeOwned>(channel: &Channel) -> io::Result<T> {
    // The two sides take turns, so this short-lived buffer cannot swallow a part of the next message.
    let mut line = String::new();
    if BufReader::new(channel).read_line(&mut line)? == 0 {
        return Err(io::Error::other("the helper process is gone"));
    }
    Ok(serde_json::from_str(&line)?)
}
