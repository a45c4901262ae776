//! Commands for the user to paste.

use std::ffi::OsStr;

/// `words` as one line for a POSIX shell.
pub(crate) fn line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    // No argument or path holds a NUL, the one byte that cannot be quoted.
    let quoter = shlex::Quoter::new().allow_nul(true);
    let words: Vec<_> = words.into_iter().map(|word| word.as_ref().display().to_string()).collect();
    quoter.join(words.iter().map(String::as_str)).expect("only a NUL is refused")
}
