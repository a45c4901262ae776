//! Where results go. A file appears under its name only once it is complete.

use std::{
    fmt,
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    os::fd::AsFd,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use flate2::{Compression, write::GzEncoder};

use crate::Error;

/// The kernel's own limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// The temporary files of all outputs that are still being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Standard output or a named file. Dropping it without [`Output::finish`] leaves the old file whole.
pub struct Output {
    name: String,
    writer: BufWriter<Encoder>,
    draft: Option<Draft>,
}

impl Output {
    /// Standard output.
    pub fn stdout() -> Result<Self, Error> {
        let file = io::stdout().as_fd().try_clone_to_owned();
        Self::new("<stdout>".into(), file.map(|file| (Encoder::Plain(file.into()), None)))
    }

    /// The file at `path`, compressed if its name ends in `.gz` or `.zst`. Symbolic links are
    /// followed, and a device or FIFO is written in place.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let opened = open(path).and_then(|(file, draft)| Ok((Encoder::new(path, file)?, draft)));
        Self::new(path.display().to_string(), opened)
    }

    fn new(name: String, opened: io::Result<(Encoder, Option<Draft>)>) -> Result<Self, Error> {
        match opened {
            Ok((encoder, draft)) => Ok(Self { name, writer: BufWriter::new(encoder), draft }),
            Err(source) => Err(Error::Write { name, source }),
        }
    }

    /// Whether a person sees it as it is written.
    pub fn is_terminal(&self) -> bool {
        matches!(self.writer.get_ref(), Encoder::Plain(file) if file.is_terminal())
    }

    /// Appends `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.writer
            .write_all(bytes)
            .map_err(|source| Error::Write { name: self.name.clone(), source })
    }

    /// Appends formatted text as it is made, for [`write!`].
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> Result<(), Error> {
        self.writer
            .write_fmt(text)
            .map_err(|source| Error::Write { name: self.name.clone(), source })
    }

    /// Passes on what was written, for whoever is waiting at a terminal or a pipe.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.writer.flush().map_err(|source| Error::Write { name: self.name.clone(), source })
    }

    /// Completes the output and gives a file its name.
    pub fn finish(self) -> Result<(), Error> {
        let Self { name, writer, draft } = self;
        let finish = || {
            writer.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
            draft.map_or(Ok(()), Draft::publish)
        };
        finish().map_err(|source| Error::Write { name, source })
    }

    /// Removes the temporary files of all unfinished outputs, and blocks every later attempt to make
    /// or finish one. For a process that is about to die of a signal.
    pub fn abandon_all() {
        let paths = unfinished();
        paths.iter().for_each(|path| drop(fs::remove_file(path)));
        std::mem::forget(paths);
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("name", &self.name).finish_non_exhaustive()
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&target) else { break };
        if target
            .parent()
            .and_then(|folder| folder.canonicalize().ok())
            .is_some_and(|folder| folder.starts_with("/proc"))
        {
            // `/dev/stdout` and its like stand for a file that is open already.
            return Ok((File::options().append(true).open(path)?, None));
        }
        target.set_file_name(link);
    }
    if let Some(old) = &old {
        // Also for a plain file: one that may not be written may not be replaced.
        let file = File::options().write(true).open(path)?;
        if !old.is_file() {
            return Ok((file, None));
        }
    }
    let mut paths = unfinished();
    let folder = target.parent().unwrap_or(Path::new("."));
    // Made as any file is, with the permissions that the umask leaves.
    let made = tempfile::Builder::new()
        .prefix(".casemill-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        made.as_file().set_permissions(old.permissions())?;
    }
    let (file, temporary) = made.keep()?;
    paths.push(temporary.clone());
    Ok((file, Some(Draft { temporary, target })))
}

/// A temporary file beside its target, so that a rename can replace the target in one step.
struct Draft {
    temporary: PathBuf,
    target: PathBuf,
}

impl Draft {
    fn publish(self) -> io::Result<()> {
        let mut paths = unfinished();
        fs::rename(&self.temporary, &self.target)?;
        paths.retain(|path| *path != self.temporary);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        for path in unfinished().extract_if(.., |path| *path == self.temporary) {
            let _ = fs::remove_file(path);
        }
    }
}

enum Encoder {
    Plain(File),
    Gzip(GzEncoder<File>),
    Zstd(zstd::Encoder<'static, File>),
}

impl Encoder {
    fn new(path: &Path, file: File) -> io::Result<Self> {
        Ok(match path.extension().and_then(|extension| extension.to_str()) {
            Some("gz") => Self::Gzip(GzEncoder::new(file, Compression::fast())),
            Some("zst") => {
                let mut encoder = zstd::Encoder::new(file, 1)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
            _ => Self::Plain(file),
        })
    }

    fn finish(self) -> io::Result<File> {
        match self {
            Self::Plain(file) => Ok(file),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
            Self::Zstd(encoder) => encoder.write(bytes),
        }
    }

    /// A compressor is not flushed: its bytes would depend on how the text was cut.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
