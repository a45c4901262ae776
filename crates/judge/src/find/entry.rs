//! One file of a test set, whether it is on disk, in a zip or on standard input.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use casemill_io::{BOM, Input};

use super::archive::Archive;
use crate::Error;

/// The bytes that are copied at a time.
const COPY_BYTES: usize = 64 << 10;

/// A file on disk, a file in a zip, or standard input.
#[derive(Clone, Debug)]
pub struct Entry {
    path: PathBuf,
    location: Location,
}

#[derive(Clone, Debug)]
enum Location {
    Stdin,
    Disk,
    /// The file with this index in a zip.
    Zip(Archive, usize),
    /// A symbolic link in a zip that leads to no file in it.
    BrokenLink,
    /// Another file on disk, which holds its repaired text.
    Elsewhere(PathBuf),
}

impl Entry {
    /// The file at `path`, or standard input for `-`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        match path.into() {
            path if path.as_os_str() == "-" => {
                Self { path: "<stdin>".into(), location: Location::Stdin }
            }
            path => Self { path, location: Location::Disk },
        }
    }

    pub(super) fn zipped(path: PathBuf, archive: Archive, index: usize) -> Self {
        Self { path, location: Location::Zip(archive, index) }
    }

    pub(super) fn broken_link(path: PathBuf) -> Self {
        Self { path, location: Location::BrokenLink }
    }

    /// An entry with its name, whose bytes are those of `file`.
    pub(crate) fn with_content_of(&self, file: PathBuf) -> Self {
        let location = if file == self.path { Location::Disk } else { Location::Elsewhere(file) };
        Self { path: self.path.clone(), location }
    }

    /// What messages call it. A file in a zip is named as if the zip were a folder.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Its [name](Self::name), as a path.
    #[doc(hidden)]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, if it is a regular file on disk.
    pub fn file(&self) -> Option<&Path> {
        (matches!(self.location, Location::Disk) && self.path.is_file()).then_some(&self.path)
    }

    pub(super) fn is_stdin(&self) -> bool {
        matches!(self.location, Location::Stdin)
    }

    /// Whether it can be read more than once. A pipe cannot.
    pub(crate) fn is_rereadable(&self) -> bool {
        matches!(self.location, Location::Zip(..) | Location::Elsewhere(_)) || self.file().is_some()
    }

    /// Opens it to read its cases. This needs `mut` because reading from a zip moves its file position.
    pub(crate) fn input(&mut self) -> Result<Input<'_>, Error> {
        let name = self.name();
        Ok(match self.location {
            Location::Stdin => Input::stdin()?,
            Location::Disk => Input::open(&self.path)?,
            Location::Zip(..) | Location::BrokenLink | Location::Elsewhere(_) => {
                Input::from_reader(&name, self.bytes()?)?
            }
        })
    }

    /// Opens it to read its bytes as they are stored.
    pub(crate) fn bytes(&mut self) -> Result<Box<dyn Read + '_>, Error> {
        let name = self.name();
        self.open().map_err(Error::reading(&name))
    }

    /// [`Entry::bytes`], with an error that does not name it.
    pub(crate) fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        match &mut self.location {
            Location::Stdin => Ok(Box::new(io::stdin())),
            Location::Disk => File::open(&self.path).map(|file| Box::new(file) as _),
            Location::Elsewhere(path) => File::open(path).map(|file| Box::new(file) as _),
            Location::Zip(archive, index) => archive.read(*index).map(|file| Box::new(file) as _),
            Location::BrokenLink => {
                Err(io::Error::other("it is a symbolic link that leads to no file in the zip"))
            }
        }
    }

    /// The start of its text, which is all of any real file of settings. Bytes that are not UTF-8 are replaced.
    pub(crate) fn settings_text(&mut self) -> Result<String, Error> {
        const MAX_BYTES: u64 = 4 << 20;
        let name = self.name();
        let mut bytes = Vec::new();
        self.text()?.take(MAX_BYTES).read_to_end(&mut bytes).map_err(Error::reading(&name))?;
        Ok(String::from_utf8_lossy(bytes.strip_prefix(BOM).unwrap_or(&bytes)).into())
    }

    /// Opens it to read its text, decompressed and in UTF-8. If it is in a format that cannot be
    /// decoded, [`is_unsupported_format`] holds for the error.
    pub(crate) fn text(&mut self) -> Result<Box<dyn Read + '_>, Error> {
        let name = self.name();
        Input::decode(self.bytes()?).map_err(Error::reading(&name))
    }

    /// A file that another program can read its text from. That is the entry itself if it is plain text on
    /// disk. Otherwise its text is written to `copy`: decompressed, in UTF-8 and without a BOM.
    #[doc(hidden)]
    pub fn to_plain_file(&mut self, copy: &Path) -> Result<PathBuf, Error> {
        let name = self.name();
        let on_disk = self.file().map(Path::to_owned);
        let mut text = self.text()?;
        let mut start = read_start(&mut text).map_err(Error::reading(&name))?;
        if start.starts_with(BOM) {
            start.drain(..BOM.len());
        } else if let Some(path) = on_disk {
            // Whatever needs decoding is known by its first bytes, and decoding changes those.
            let stored = File::open(&path).and_then(read_start).map_err(Error::reading(&name))?;
            if stored == start {
                return Ok(path);
            }
        }

        let mut text = BufReader::with_capacity(COPY_BYTES, start.as_slice().chain(text));
        let mut file = File::create(copy).map_err(Error::writing(copy))?;
        while let piece @ [_, ..] = text.fill_buf().map_err(Error::reading(&name))? {
            file.write_all(piece).map_err(Error::writing(copy))?;
            let length = piece.len();
            text.consume(length);
        }
        Ok(copy.into())
    }
}

/// Enough of the start of `reader` to hold a BOM or the mark of a compression.
fn read_start(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(8).read_to_end(&mut start)?;
    Ok(start)
}

/// Whether `error` says that a file is an archive, or is compressed in a way that is not supported.
pub(crate) fn is_unsupported_format(error: &Error) -> bool {
    matches!(error, Error::Io(casemill_io::Error::Read { source, .. })
        if source.kind() == io::ErrorKind::Unsupported)
}
