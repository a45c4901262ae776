//! Reading a user's files.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{Error, sys};

/// The files in `folder` and below it, in order of name. Hidden ones, such as `.git`, are left out.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.map_err(io::Error::from).map_err(Error::reading(folder))?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The bytes of a source, without the byte order mark that some editors write and `javac` refuses.
pub(crate) fn read_source(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = fs::read(path).map_err(Error::reading(path))?;
    Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).into())
}

/// A source as text, to search in. Bytes that are not UTF-8 are replaced.
pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&read_source(path)?).into())
}

/// Whether `text` has the name of `file`, less its extension, as a word in any letter case. That is how
/// a source imports a module, a unit or a class.
pub(crate) fn mentions(text: &str, file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.any(|word| word.eq_ignore_ascii_case(&stem))
}

/// Whether `bytes` hold a null, as machine code does and a source does not.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}

/// Whether `path` is a file that the system can execute.
pub(crate) fn is_executable(path: &Path) -> bool {
    // With a folder before it, the name is not looked up in `PATH`.
    sys::find_executable(Path::new(".").join(path).as_ref()).is_some()
}

/// `path`, with `./` before it if a compiler would take it for a flag or for a file of flags.
pub(crate) fn as_argument(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.into(),
    }
}
