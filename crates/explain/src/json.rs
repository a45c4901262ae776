//! Writes JSON through [`Display`](fmt::Display) while it is being made.
//!
//! A proof can have billions of moves, so neither they nor the text are held in memory. `serde_json`
//! pulls the moves from an iterator, and its bytes go on to the formatter a buffer at a time.

use std::{
    fmt::{self, Formatter},
    io::{self, BufWriter, Write},
};

use serde::{Serialize, Serializer};

/// Writes `value` on one line.
pub(crate) fn write_line(out: &mut Formatter, value: &impl Serialize) -> fmt::Result {
    let mut buffer = BufWriter::new(AsciiWriter(out));
    let written = serde_json::to_writer(&mut buffer, value)
        .map_err(io::Error::from)
        .and_then(|()| buffer.write_all(b"\n"))
        .and_then(|()| buffer.flush());
    // A buffer that is dropped writes what it holds, and a formatter that has failed must get no more.
    let _ = buffer.into_parts();
    written.map_err(|_| fmt::Error)
}

/// An array whose items come from the iterator that the function returns.
pub(crate) struct LazyArray<F>(pub(crate) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for LazyArray<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// Passes bytes on to a formatter. No proof holds a user's text, so its JSON is ASCII, and a buffer
/// never ends inside a character.
struct AsciiWriter<'a, 'f>(&'a mut Formatter<'f>);

impl Write for AsciiWriter<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = str::from_utf8(bytes).map_err(io::Error::other)?;
        self.0.write_str(text).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
