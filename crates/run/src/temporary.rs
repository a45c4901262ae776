//! A folder for files that last as long as a job.

use std::path::PathBuf;

use crate::{Error, Runner};

/// A temporary folder that is removed even if this process is killed. It may hold gigabytes. A runner's
/// helper process does that for its own folder, so this is a runner that runs nothing.
#[derive(Debug)]
pub struct TemporaryFolder(Runner);

impl TemporaryFolder {
    /// Makes an empty one.
    pub fn new() -> Result<Self, Error> {
        Ok(Self(Runner::new()?))
    }

    /// Where it is.
    pub fn path(&self) -> PathBuf {
        self.0.scratch_folder()
    }
}
