//! Saving an input with what was written for it, under names that no earlier finding has.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// The files in which a finding was saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedFiles {
    /// The input.
    pub input: PathBuf,
    /// The right output.
    pub answer: PathBuf,
    /// What the program wrote.
    pub output: PathBuf,
    /// The end of its standard error.
    pub stderr: PathBuf,
}

impl SavedFiles {
    /// Writes the four `texts`, which are in the order of the fields.
    pub(crate) fn write(folder: &Path, texts: [&[u8]; 4]) -> io::Result<Self> {
        let [input, answer, output, stderr] =
            write_numbered(folder, "counterexample", ["in", "ans", "out", "err"], texts)?;
        Ok(Self { input, answer, output, stderr })
    }
}

/// Writes each of `texts` in `folder` as `stem` with its extension. Where any of those names is taken, the
/// stem gets `-2` and so on.
pub(crate) fn write_numbered<const N: usize>(
    folder: &Path,
    stem: &str,
    extensions: [&str; N],
    texts: [&[u8]; N],
) -> io::Result<[PathBuf; N]> {
    fs::create_dir_all(folder)?;
    let mut number = 0;
    loop {
        number += 1;
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let paths = extensions.map(|extension| folder.join(format!("{stem}{suffix}.{extension}")));
        if paths.iter().any(|path| path.symlink_metadata().is_ok()) {
            continue;
        }
        // Shards may save in one folder at the same time. Only one of them can create the first file,
        // and the others move on to the next number.
        match File::create_new(&paths[0]) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            file => file?.write_all(texts[0])?,
        }
        for (path, text) in paths.iter().zip(texts).skip(1) {
            fs::write(path, text)?;
        }
        return Ok(paths);
    }
}
