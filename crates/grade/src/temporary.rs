//! A folder for files that last as long as a job.

use std::path::PathBuf;

use casemill_run::Runner;

use crate::Error;

/// A temporary folder that is removed even if this process is killed. It may hold gigabytes. A runner's
/// helper process does that for its own folder, so this is a runner that runs nothing.
#[derive(Debug)]
pub(crate) struct TemporaryFolder(Runner);

impl TemporaryFolder {
    pub(crate) fn new() -> Result<Self, Error> {
        Ok(Self(Runner::new()?))
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.0.scratch_folder()
    }
}
