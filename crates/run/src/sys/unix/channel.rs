//! The connection between a caller and its helper: a socket, which is the helper's standard input.

use std::{
    io::{self, Read, Write},
    net::Shutdown,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{Child, Command},
};

/// One end of a two-way stream of bytes. It is used through `&Channel`, so one thread can close it
/// while another is waiting to read. Reading reaches the end when the other process dies.
#[derive(Debug)]
pub(crate) struct Channel {
    pub(super) socket: UnixStream,
}

impl Channel {
    /// Starts `command`, which gets the other end by calling [`Channel::to_parent`].
    pub(crate) fn to_new_process(mut command: Command) -> io::Result<(Child, Self)> {
        let (ours, theirs) = UnixStream::pair()?;
        // In a process group of its own it does not get the terminal's Ctrl-C, so its parent decides
        // when it ends.
        command.process_group(0).stdin(OwnedFd::from(theirs));
        Ok((command.spawn()?, Self { socket: ours }))
    }

    /// The end of a process that [`Channel::to_new_process`] has started.
    pub(crate) fn to_parent() -> io::Result<Self> {
        Ok(Self { socket: io::stdin().as_fd().try_clone_to_owned()?.into() })
    }

    /// Makes the other side read the end of the stream. This side can still read. It must neither
    /// allocate nor block, because [`abandon_all`](crate::abandon_all) calls it.
    pub(crate) fn close_sending(&self) {
        // It fails only if the other side is gone already.
        let _ = self.socket.shutdown(Shutdown::Write);
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.socket).read(buffer)
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.socket).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&self.socket).flush()
    }
}
