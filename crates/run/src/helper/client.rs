//! The caller's side of a helper process: starting it, asking it, and ending it.

use std::{
    env, io, mem,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use serde::de::DeserializeOwned;

use super::protocol::{HELPER_ARGUMENT, Request, receive, send};
use crate::sys::Channel;

/// The channels to all helpers of this process, for [`abandon_all`].
static ALL_CHANNELS: Mutex<Vec<Weak<Channel>>> = Mutex::new(Vec::new());

/// Locks `mutex` even after a panic, because programs must still be stopped then.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every program that is running, and waits until its files are removed. From then on, a thread
/// that creates or drops a runner blocks for ever, so call it only in a process that is about to die,
/// as of a signal. It takes one lock and allocates nothing.
pub fn abandon_all() {
    let channels = lock(&ALL_CHANNELS);
    for channel in channels.iter().filter_map(Weak::upgrade) {
        channel.close_sending();
    }
    for channel in channels.iter().filter_map(Weak::upgrade) {
        // Reading ends when the helper exits, which it does after it has tidied up.
        let _ = io::copy(&mut &*channel, &mut io::sink());
    }
    mem::forget(channels);
}

/// A running helper process. Dropping it ends the process and waits for it.
#[derive(Debug)]
pub(crate) struct Helper {
    process: Child,
    channel: Arc<Channel>,
}

impl Helper {
    pub(crate) fn start() -> io::Result<Self> {
        // The lock is taken before the process exists, so that `abandon_all` cannot miss it.
        let mut channels = lock(&ALL_CHANNELS);
        let mut command = Command::new(env::current_exe()?);
        command.arg(HELPER_ARGUMENT).stdout(Stdio::null());
        let (process, channel) = Channel::to_new_process(command)?;
        let channel = Arc::new(channel);
        channels.retain(|channel| channel.strong_count() > 0);
        channels.push(Arc::downgrade(&channel));
        Ok(Self { process, channel })
    }

    pub(crate) fn send(&self, request: &Request) -> io::Result<()> {
        send(&self.channel, request)
    }

    /// Waits for the helper's next message.
    pub(crate) fn receive<T: DeserializeOwned>(&self) -> io::Result<T> {
        receive(&self.channel)
    }

    /// Tells the helper to kill its program and exit.
    pub(crate) fn stop(&self) {
        self.channel.close_sending();
    }

    pub(crate) fn channel(&self) -> Weak<Channel> {
        Arc::downgrade(&self.channel)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.stop();
        let _ = self.process.wait();
        // After `abandon_all` this blocks for ever. Otherwise this thread would report its lost
        // helper as an error, and might exit the process before the signal does.
        drop(lock(&ALL_CHANNELS));
    }
}
