//! Where the new text of a repaired file goes.

use std::{
    fs::{self, Metadata},
    io::{self, Write},
    path::PathBuf,
};

use casemill_io::Output;

use super::{Validator, copy::RepairedFiles};
use crate::Error;

/// The place for one repaired file.
#[derive(Clone, Debug)]
pub(super) enum Target<'a> {
    /// The file itself. It is replaced only while it is as it was `seen`, where `None` is no file.
    InPlace { path: PathBuf, seen: Option<Metadata> },
    /// The file `name` in a copy of the set.
    InCopy { files: &'a RepairedFiles<'a>, name: PathBuf },
}

impl Target<'_> {
    /// Where the user will find the file.
    pub(super) fn name(&self) -> String {
        match self {
            Self::InPlace { path, .. } => path.display().to_string(),
            Self::InCopy { files, name } => files.final_path(name).display().to_string(),
        }
    }
}

impl Validator<'_> {
    /// Has `fill` write the file for `target`, which gets it only if that succeeds. Returns the new file.
    pub(super) fn write_to(
        &self,
        target: &Target,
        fill: impl FnOnce(&mut NewText) -> Result<(), Error>,
    ) -> Result<PathBuf, Error> {
        let filled = |mut output| {
            self.mill.compress(&mut output);
            let mut text = NewText { output, crlf: self.rules.crlf, converted: Vec::new() };
            fill(&mut text).map(|()| text.output)
        };
        match target {
            Target::InPlace { path, seen } => {
                if let (None, Some(folder)) = (seen, path.parent()) {
                    fs::create_dir_all(folder).map_err(Error::writing(path))?;
                }
                // The old file may be the only copy.
                filled(Output::replace(path, seen.as_ref())?)?.finish_synced()?;
                Ok(path.clone())
            }
            Target::InCopy { files, name } => {
                files.write(name, |path| Ok(filled(Output::create(path)?)?.finish()?))
            }
        }
    }
}

/// Takes text with LF line ends, and writes it with those that the rules ask for.
pub(super) struct NewText {
    output: Output,
    crlf: bool,
    /// The text with CRLF. It is a field so that its memory is reused.
    converted: Vec<u8>,
}

impl NewText {
    pub(super) fn append(&mut self, text: &[u8]) -> Result<(), Error> {
        if !self.crlf {
            return Ok(self.output.write(text)?);
        }
        self.converted.clear();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text) {
            self.converted.extend_from_slice(&text[start..end]);
            self.converted.push(b'\r');
            start = end;
        }
        self.converted.extend_from_slice(&text[start..]);
        Ok(self.output.write(&self.converted)?)
    }
}

impl Write for NewText {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.append(text).map(|()| text.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
