//! Where results go. A file appears under its name only once it is complete.
//!
//! Code that reads a file and then replaces or removes it takes the file's metadata before it reads,
//! and hands that to [`Output::replace`] or [`Output::remove`]. They refuse if the file has changed,
//! so that nobody's newer work is lost.

use std::{
    collections::LinkedList,
    ffi::{CStr, CString},
    fmt,
    fs::{self, File, Metadata},
    io::{self, BufWriter, IsTerminal, Write},
    os::{fd::AsFd, unix::fs::MetadataExt},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use flate2::{Compression, write::GzEncoder};
use rustix::fs::{Mode, OFlags};

use crate::Error;

/// The kernel's own limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// The temporary files of all outputs that are still being written.
///
/// Nothing may allocate while it holds this lock, because a failed allocation calls
/// [`Output::abandon_all`], which would wait for the lock for ever. So the paths are ready for the
/// system's calls, and the list is of a kind whose nodes can be made beforehand.
static UNFINISHED: Mutex<LinkedList<CString>> = Mutex::new(LinkedList::new());

fn unfinished() -> MutexGuard<'static, LinkedList<CString>> {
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

    /// Like [`Output::create`], for a file that the caller has read. `seen` is its metadata from before
    /// the reading, or `None` if there was no file. This call and the finishing of the output both fail
    /// if the file is no longer that one.
    #[doc(hidden)]
    pub fn replace(path: &Path, seen: Option<&Metadata>) -> Result<Self, Error> {
        let version = seen.map(Version::of);
        ensure_unchanged(path, version).map_err(writing(path))?;
        let mut output = Self::create(path)?;
        if let Some(draft) = &mut output.draft {
            draft.replaces = Replaces::Only(version);
        }
        Ok(output)
    }

    /// Removes the file at `path`, unless it has changed since its metadata was `seen`.
    #[doc(hidden)]
    pub fn remove(path: &Path, seen: &Metadata) -> Result<(), Error> {
        ensure_unchanged(path, Some(Version::of(seen)))
            .and_then(|()| fs::remove_file(path))
            .map_err(writing(path))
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
        self.finish_after(|_| Ok(()))
    }

    /// Like [`Output::finish`], but the file is on the disk before it takes the old one's place. Without
    /// that, a power cut can leave neither, which matters where the old file was the only copy.
    #[doc(hidden)]
    pub fn finish_synced(self) -> Result<(), Error> {
        self.finish_after(File::sync_all)
    }

    /// `prepare` gets the complete temporary file, if there is one, before it is renamed.
    fn finish_after(self, prepare: fn(&File) -> io::Result<()>) -> Result<(), Error> {
        let Self { name, writer, draft } = self;
        let finish = || {
            let file = writer.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
            draft.map_or(Ok(()), |draft| prepare(&file).and_then(|()| draft.publish()))
        };
        finish().map_err(|source| Error::Write { name, source })
    }

    /// Removes the temporary files of all unfinished outputs, and blocks every later attempt to make
    /// or finish one. For a process that is about to die of a signal or for lack of memory: it
    /// allocates nothing.
    pub fn abandon_all() {
        let paths = unfinished();
        paths.iter().for_each(|path| _ = rustix::fs::unlink(path.as_c_str()));
        std::mem::forget(paths);
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("name", &self.name).finish_non_exhaustive()
    }
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Write { name: path.display().to_string(), source }
}

/// The metadata of the file at `path`, or `None` if there is no file.
fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// What tells a file from another of the same name, and from itself after a change.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Version {
    device: u64,
    inode: u64,
    length: u64,
    modified: (i64, i64),
    /// A program can set the time of modification back, as `cp -p` does, but not this time.
    status_changed: (i64, i64),
}

impl Version {
    fn of(file: &Metadata) -> Self {
        Self {
            device: file.dev(),
            inode: file.ino(),
            length: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
            status_changed: (file.ctime(), file.ctime_nsec()),
        }
    }
}

/// Fails unless `path` has the file `expected`, or no file for `None`.
fn ensure_unchanged(path: &Path, expected: Option<Version>) -> io::Result<()> {
    if metadata(path)?.as_ref().map(Version::of) == expected {
        return Ok(());
    }
    Err(io::Error::other("it changed during the run, so it is left as it now is; run again"))
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    let old = metadata(path)?;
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
    let folder = target.parent().unwrap_or(Path::new("."));
    let made = tempfile::Builder::new().prefix(".casemill-").make_in(folder, create_unfinished)?;
    let ((file, temporary), _) = made.keep()?;
    let draft = Draft { temporary, target, replaces: Replaces::Anything };
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, Some(draft)))
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
}

/// Makes a new file and lists it in one step, so that [`Output::abandon_all`] cannot miss it.
fn create_unfinished(path: &Path) -> io::Result<(File, CString)> {
    let path = c_path(path)?;
    let mut node = LinkedList::from([path.clone()]);
    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
    let mut paths = unfinished();
    // It is made as any file is, with the permissions that the umask leaves.
    let file = rustix::fs::open(path.as_c_str(), flags, Mode::from_raw_mode(0o666))?;
    paths.append(&mut node);
    Ok((file.into(), path))
}

/// Takes `path` off the list, and says whether it was there.
fn unlist(paths: &mut LinkedList<CString>, path: &CStr) -> bool {
    paths.extract_if(|listed| listed.as_c_str() == path).next().is_some()
}

/// A temporary file beside its target, so that a rename can replace the target in one step.
struct Draft {
    temporary: CString,
    target: PathBuf,
    replaces: Replaces,
}

/// What a temporary file may take the place of.
enum Replaces {
    Anything,
    /// The file as it was read, or with `None` no file at all.
    Only(Option<Version>),
}

impl Draft {
    fn publish(self) -> io::Result<()> {
        // No system call compares and renames in one step, so the comparison comes as late as it can.
        if let Replaces::Only(expected) = self.replaces {
            ensure_unchanged(&self.target, expected)?;
        }
        let target = c_path(&self.target)?;
        let mut paths = unfinished();
        rustix::fs::rename(self.temporary.as_c_str(), target.as_c_str())?;
        unlist(&mut paths, &self.temporary);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut paths = unfinished();
        if unlist(&mut paths, &self.temporary) {
            let _ = rustix::fs::unlink(self.temporary.as_c_str());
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

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    #[test]
    fn a_file_is_removed_only_while_it_is_unchanged() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        let seen = path.metadata().unwrap();
        fs::write(&path, "newer").unwrap();
        assert!(Output::remove(&path, &seen).is_err() && path.exists());
        Output::remove(&path, &path.metadata().unwrap()).unwrap();
        assert!(!path.exists());
    }

    #[test]
    fn a_file_that_appears_where_none_was_is_not_replaced() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("file");
        let output = Output::replace(&path, None).unwrap();
        fs::write(&path, "mine").unwrap();
        assert!(output.finish().is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    }
}
