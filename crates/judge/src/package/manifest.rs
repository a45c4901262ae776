//! The list of the files that a suite wrote, by which they are later told from the user's own.

use std::{
    fs::{self, Metadata},
    path::Path,
};

use twox_hash::XxHash3_128;

use super::File;

/// A manifest is hidden, except in a Kattis package, which allows no hidden file.
pub(crate) const MANIFEST_NAMES: [&str; 2] = [".casemill-suite.sum", "casemill-suite.sum"];

/// No file of a suite is larger, so a larger one is someone else's and need not be read.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 30;

/// What stands between the hash and the path, as in the output of `sha256sum`.
const SEPARATOR: &str = "  ";

/// The lines of a manifest. Each has the hash of a file's content, and its path.
pub(crate) struct Manifest(Vec<String>);

impl From<String> for Manifest {
    /// The comments in `text` are the suite's [`Record`](crate::Record), and are left out.
    fn from(text: String) -> Self {
        Self(text.lines().filter(|line| !line.starts_with('#')).map(Into::into).collect())
    }
}

impl Manifest {
    /// The manifest at `path`. One that is missing or cannot be read lists nothing.
    pub(super) fn read(path: &Path) -> Self {
        fs::read_to_string(path).unwrap_or_default().into()
    }

    pub(super) fn of<'a>(files: impl IntoIterator<Item = &'a File>) -> Self {
        Self(files.into_iter().map(|file| line_for(&file.path, &file.bytes)).collect())
    }

    /// A manifest with the lines of both. It may list one path with two contents.
    pub(super) fn joined_with(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.lines().filter_map(|line| line.split_once(SEPARATOR)).map(|(_, path)| path)
    }

    /// Whether it lists `file` with the content that the file now has.
    pub(super) fn lists(&self, file: &ExistingFile) -> bool {
        file.line.as_ref().is_some_and(|line| self.0.contains(line))
    }

    /// The file with this `name`, which starts with the comments of `record`.
    pub(super) fn to_file(&self, name: &str, record: &str) -> File {
        let lines: String = self.lines().flat_map(|line| [line, "\n"]).collect();
        File::plain(name.into(), format!("{record}{lines}").into())
    }
}

pub(super) fn line_for(path: &str, bytes: &[u8]) -> String {
    format!("{:032x}{SEPARATOR}{path}", XxHash3_128::oneshot(bytes))
}

/// Something that is in the folder already.
pub(super) struct ExistingFile {
    /// This is taken before the content is read, so that a change during the reading shows later.
    pub(super) metadata: Metadata,
    /// The line that a manifest would have for it, or `None` if it cannot be a file of a suite.
    line: Option<String>,
}

impl ExistingFile {
    /// What is at `path` within `folder`, if anything is.
    pub(super) fn at(folder: &Path, path: &str) -> Option<Self> {
        let full_path = folder.join(path);
        let metadata = fs::symlink_metadata(&full_path).ok()?;
        let may_be_ours = metadata.is_file() && metadata.len() <= MAX_FILE_BYTES;
        let bytes = if may_be_ours { fs::read(&full_path).ok() } else { None };
        Some(Self { metadata, line: bytes.map(|bytes| line_for(path, &bytes)) })
    }
}
