//! Putting the constants of `problem.yaml` into a package's programs.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::Package;
use crate::{Error, submission::files_below};

impl Package {
    /// The `program`, a file or a folder, with the constants put in. That is the program itself if there are
    /// none, and else a copy of the same name in `folder`.
    pub(super) fn with_constants(&self, program: &Path, folder: &Path) -> Result<PathBuf, Error> {
        if self.settings.constants.is_empty() {
            return Ok(program.into());
        }
        let files = if program.is_dir() { files_below(program)? } else { vec![program.into()] };
        let parent = program.parent().unwrap_or(program);
        let copy_of = |path: &Path| folder.join(path.strip_prefix(parent).unwrap_or(path));
        for file in files {
            let copy = copy_of(&file);
            self.copy_with_constants(&file, &copy).map_err(Error::writing(&copy))?;
        }
        Ok(copy_of(program))
    }

    fn copy_with_constants(&self, file: &Path, copy: &Path) -> io::Result<()> {
        let bytes = match String::from_utf8(fs::read(file)?) {
            Ok(text) => self.settings.constants.put_into(&text).into_bytes(),
            Err(binary) => binary.into_bytes(),
        };
        fs::create_dir_all(copy.parent().unwrap_or(copy))?;
        fs::write(copy, bytes)?;
        fs::set_permissions(copy, file.metadata()?.permissions())
    }
}
