//! The list of the files that a suite wrote, by which they are later told from the user's own.

use std::{
    fs::{self, Metadata},
    path::Path,
};

use twox_hash::XxHash3_128;

use super::File;

/// No file of a suite is larger, so a larger one is someone else's and need not be read.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// What stands between the hash and the path, as in the output of `sha256sum`.
const SEPARATOR: &str = "  ";

/// The text of a manifest. Each line has the hash of a file's content, and its path.
pub(super) struct Manifest(String);

impl Manifest {
    /// The manifest at `path`. One that is missing or cannot be read lists nothing.
    pub(super) fn read(path: &Path) -> Self {
        Self(fs::read_to_string(path).unwrap_or_default())
    }

    pub(super) fn of(files: &[File]) -> Self {
        Self(files.iter().map(|file| line_for(&file.path, &file.bytes)).collect())
    }

    /// A manifest with the lines of both. It may list one path with two contents.
    pub(super) fn joined_with(&self, other: &Self) -> Self {
        Self(self.0.clone() + &other.0)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.lines().filter_map(|line| line.split_once(SEPARATOR)).map(|(_, path)| path)
    }

    /// Whether it lists `file` with the content that the file now has.
    pub(super) fn lists(&self, file: &ExistingFile) -> bool {
        self.0.split_inclusive('\n').any(|line| Some(line) == file.line.as_deref())
    }

    pub(super) fn to_file(&self, name: &Path) -> File {
        File::plain(name.display().to_string(), self.0.clone().into())
    }
}

fn line_for(path: &str, bytes: &[u8]) -> String {
    format!("{:032x}{SEPARATOR}{path}\n", XxHash3_128::oneshot(bytes))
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
