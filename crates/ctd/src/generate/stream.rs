//! Checking an input while it is still being written.
//!
//! The writer has a thread of its own. The calling thread matches its text against the description, and passes on
//! only what has matched.

use std::{
    io::{self, Cursor, Read, Write},
    sync::mpsc::{self, Receiver},
    thread,
};

use super::{
    Generator,
    writer::{Order, Writer},
};
use crate::{Error, Source, matcher::Reading};

/// The pieces that may wait between the two threads.
const WAITING_PIECES: usize = 8;

type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), casemill_io::Error>;

/// Gives `emit` the input of `order`, and returns its length.
pub(super) fn write(generator: &Generator, order: Order, emit: Emit) -> Result<u64, Error> {
    let description = &generator.description;
    let (sender, receiver) = mpsc::sync_channel(WAITING_PIECES);
    let mut output = Emitter { emit, error: None };
    let mut pieces = Pieces { receiver, current: Cursor::default() };
    thread::scope(|scope| {
        let writer = scope.spawn(move || {
            let rest = Writer::new(generator, order, Some(sender.clone())).write();
            rest.map(|(rest, _)| _ = sender.send(rest))
        });
        let matched =
            description.attempt(&mut pieces, Reading::strict(), &mut (), Some(&mut output));
        let has_ended = pieces.receiver.try_recv() == Err(mpsc::TryRecvError::Disconnected);
        let checked = matched.and_then(|attempt| {
            description.require_valid(&attempt, &pieces).map(|()| attempt.bytes)
        });
        // A writer that is still at work stops when it can send no more.
        drop(pieces);
        match (output.error, writer.join().expect("the writer does not panic")) {
            (Some(error), _) => Err(error.into()),
            (None, Err(failure)) if has_ended => Err(failure.into_error(description)),
            (None, _) => checked,
        }
    })
}

/// The text that the writer sends.
struct Pieces {
    receiver: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64
            && let Ok(piece) = self.receiver.recv()
        {
            self.current = Cursor::new(piece);
        }
        self.current.read(buffer)
    }
}

impl Source for Pieces {
    fn name(&self) -> String {
        "<generated>".into()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self))
    }

    fn is_rereadable(&self) -> bool {
        false
    }
}

/// Passes text to `emit`, and keeps its error, which would lose its type as an [`io::Error`].
struct Emitter<'a> {
    emit: Emit<'a>,
    error: Option<casemill_io::Error>,
}

impl Write for Emitter<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.error = (self.emit)(text).err();
        if self.error.is_none() { Ok(text.len()) } else { Err(io::ErrorKind::Other.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
