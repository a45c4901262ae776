//! One file of a test set, wherever it lies.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use casemill_io::Input;

use super::archive::Archive;
use crate::Error;

/// A file on disk, a file in a zip, or standard input.
#[derive(Clone, Debug)]
pub struct Entry {
    path: PathBuf,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Stdin,
    Disk,
    Zip(Archive, usize),
    /// A symbolic link in a zip that leads to no file in it.
    BrokenLink,
}

impl Entry {
    /// The file at `path`, or standard input for `-`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        match path.into() {
            path if path.as_os_str() == "-" => Self { path: "<stdin>".into(), place: Place::Stdin },
            path => Self { path, place: Place::Disk },
        }
    }

    pub(crate) fn zipped(path: PathBuf, archive: Archive, index: usize) -> Self {
        Self { path, place: Place::Zip(archive, index) }
    }

    pub(crate) fn broken_link(path: PathBuf) -> Self {
        Self { path, place: Place::BrokenLink }
    }

    /// What messages call it. A file in a zip is named as if the zip were a folder.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, if it is a regular file on disk.
    pub fn file(&self) -> Option<&Path> {
        (matches!(self.place, Place::Disk) && self.path.is_file()).then_some(&self.path)
    }

    pub(crate) fn is_stdin(&self) -> bool {
        matches!(self.place, Place::Stdin)
    }

    /// Whether it can be read more than once, as a pipe cannot.
    pub(crate) fn is_lasting(&self) -> bool {
        matches!(self.place, Place::Zip(..)) || self.file().is_some()
    }

    /// Opens it for its cases. It is `mut` because each open entry of a zip needs its own place in it.
    pub(crate) fn input(&mut self) -> Result<Input<'_>, Error> {
        let name = self.name();
        Ok(match self.place {
            Place::Stdin => Input::stdin()?,
            Place::Disk => Input::open(&self.path)?,
            Place::Zip(..) | Place::BrokenLink => Input::from_reader(&name, self.bytes()?)?,
        })
    }

    /// Its bytes, as they are.
    pub(crate) fn bytes(&mut self) -> Result<Box<dyn Read + '_>, Error> {
        let name = self.name();
        let bytes: io::Result<Box<dyn Read>> = match &mut self.place {
            Place::Stdin => Ok(Box::new(io::stdin())),
            Place::Disk => File::open(&self.path).map(|file| Box::new(file) as _),
            Place::Zip(archive, index) => archive.read(*index).map(|file| Box::new(file) as _),
            Place::BrokenLink => {
                Err(io::Error::other("it is a symbolic link that leads to no file in the zip"))
            }
        };
        bytes.map_err(Error::reading(&name))
    }

    /// Its text, decompressed and in UTF-8. See [`is_unsupported_format`] for one of the errors.
    pub(crate) fn text(&mut self) -> Result<Box<dyn Read + '_>, Error> {
        let name = self.name();
        Input::decode(self.bytes()?).map_err(Error::reading(&name))
    }
}

/// Whether `error` is [`Entry::text`]'s for an archive, or for a compression that is not read.
pub(crate) fn is_unsupported_format(error: &Error) -> bool {
    matches!(error, Error::Io(casemill_io::Error::Read { source, .. })
        if source.kind() == io::ErrorKind::Unsupported)
}
