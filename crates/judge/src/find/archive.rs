//! Zips, which are streamed and never unpacked to disk.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    os::unix::fs::FileExt,
    path::Path,
    sync::Arc,
};

use zip::{CompressionMethod, ZipArchive};

use crate::{Entry, Error};

/// The most files and folders in a zip.
pub const MAX_ZIP_ENTRIES: usize = 100_000;

/// The most bytes that a zip may unpack to.
pub const MAX_ZIP_BYTES: u64 = 16 << 30;

/// The kernel's own limits on a chain of symbolic links, and on the bytes of a link's target.
const MAX_LINKS: usize = 40;
const MAX_TARGET: u64 = 4096;

/// A clone shares the directory and has its own place in the file.
#[derive(Clone, Debug)]
pub(crate) struct Archive(ZipArchive<Cursor>);

/// Whether the regular file at `path` is a zip, by its content.
pub(crate) fn is_zip(path: &Path) -> bool {
    let mut head = [0; 8];
    let read = File::open(path).and_then(|file| file.read_exact_at(&mut head, 0));
    read.is_ok() && infer::archive::is_zip(&head)
}

/// The files in the zip at `path`. A symbolic link stands for the file in the zip that it leads to.
pub(crate) fn entries(path: &Path) -> Result<Vec<Entry>, Error> {
    let list = || {
        let mut zip = ZipArchive::new(Cursor { file: Arc::new(File::open(path)?), at: 0 })?;
        let refuse = |why: String| Err(io::Error::other(why));
        if zip.len() > MAX_ZIP_ENTRIES {
            return refuse(format!(
                "{} entries are past the limit of {MAX_ZIP_ENTRIES}",
                zip.len()
            ));
        } else if zip.has_duplicate_names() {
            return refuse("two of its entries have the same name".into());
        }
        let members = members(&mut zip)?;
        let by_name = members.iter().map(|(name, member)| (normalised(name), member)).collect();
        let (mut entries, mut bytes) = (Vec::new(), 0_u64);
        for (name, member) in &members {
            // The name is only ever shown, so `..` in it can do no harm.
            let shown = path.join(name.trim_start_matches('/'));
            entries.push(match follow_links(name, member, &by_name) {
                Some(index) => {
                    bytes = bytes.saturating_add(zip.by_index_data(index)?.size());
                    Entry::zipped(shown, Archive(zip.clone()), index)
                }
                None => Entry::broken_link(shown),
            });
        }
        if bytes > MAX_ZIP_BYTES {
            let most = MAX_ZIP_BYTES >> 30;
            return refuse(format!("it unpacks to {bytes} bytes, past the limit of {most} GiB"));
        }
        Ok(entries)
    };
    list().map_err(Error::reading(&path.display().to_string()))
}

/// An entry of a zip that is not a folder.
enum Member {
    File {
        index: usize,
    },
    /// The target is `None` if it cannot be read.
    Link {
        target: Option<String>,
    },
}

fn members(zip: &mut ZipArchive<Cursor>) -> io::Result<Vec<(String, Member)>> {
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        let name = entry.name()?.replace('\\', "/");
        if entry.is_symlink() {
            let link = zip.by_index(index).ok();
            let target = link.and_then(|link| io::read_to_string(link.take(MAX_TARGET)).ok());
            members.push((name, Member::Link { target }));
        } else if entry.is_file() {
            members.push((name, Member::File { index }));
        }
    }
    Ok(members)
}

/// The index of the file that `member` is or leads to. A link never leads out of the zip.
fn follow_links<'a>(
    name: &str,
    mut member: &'a Member,
    by_name: &HashMap<String, &'a Member>,
) -> Option<usize> {
    let mut name = name.to_owned();
    for _ in 0..=MAX_LINKS {
        let target = match member {
            Member::File { index } => return Some(*index),
            Member::Link { target } => target.as_ref().filter(|target| !target.starts_with('/'))?,
        };
        name = normalised(&format!("{name}/../{target}"));
        member = by_name.get(&name)?;
    }
    None
}

/// `name` without `.` and empty parts, and with `..` only at its start.
fn normalised(name: &str) -> String {
    let mut parts = Vec::new();
    for part in name.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

impl Archive {
    pub(crate) fn read(&mut self, index: usize) -> io::Result<impl Read + '_> {
        // The library's errors are not passed on as they are: one of the kind `Unsupported` would be
        // taken for a fault of the entry's content.
        let file = self.0.by_index(index).map_err(io::Error::other)?;
        #[allow(deprecated, reason = "nothing else tells the number of an unknown method")]
        if let CompressionMethod::Unsupported(method) = file.compression() {
            return Err(io::Error::other(format!(
                "it is compressed by zip method {method}, which is not supported; zip it again with Deflate"
            )));
        }
        Ok(Declared { left: file.size(), file })
    }
}

/// Holds an entry to the size that it declares, on which the limit rests.
struct Declared<R> {
    file: R,
    left: u64,
}

impl<R: Read> Read for Declared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        let longer = || io::Error::other("it is longer than the zip's directory says");
        self.left = self.left.checked_sub(read as u64).ok_or_else(longer)?;
        Ok(read)
    }
}

/// A place in a shared file.
#[derive(Clone, Debug)]
struct Cursor {
    file: Arc<File>,
    at: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.at).inspect(|&read| self.at += read as u64)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(step) => self.at.checked_add_signed(step),
            SeekFrom::End(step) => self.file.metadata()?.len().checked_add_signed(step),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
