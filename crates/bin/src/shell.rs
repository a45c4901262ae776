//! Commands for the user to paste.

use std::ffi::OsStr;

use crate::report::is_control;

/// `words` as one line for a POSIX shell. It has no control characters, so it can be shown as it is.
pub(crate) fn line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(|word| quoted(word.as_ref())).collect::<Vec<_>>().join(" ")
}

fn quoted(word: &OsStr) -> String {
    match word.to_str().filter(|text| !text.contains(is_control)) {
        Some(text) => shlex::try_quote(text).expect("only a NUL is refused, a control").into(),
        None => made_by_printf(word.as_encoded_bytes()),
    }
}

/// A word that gives `bytes`, which cannot be shown or copied as they are. `$'…'` would be shorter, but
/// dash, the `sh` of Debian and Ubuntu, does not know it.
fn made_by_printf(bytes: &[u8]) -> String {
    // The shell drops line ends from the end of what `printf` prints. They are taken from `IFS`
    // instead, which is a space, a tab and a line end.
    let line_ends = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
    let octal = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    let mut format = String::new();
    for chunk in bytes[..bytes.len() - line_ends].utf8_chunks() {
        for c in chunk.valid().chars() {
            // These mean something to the shell or to `printf`, which takes a first `-` for a flag.
            if is_control(c) || "'!\\%".contains(c) || c == '-' && format.is_empty() {
                format += &octal(c.to_string().as_bytes());
            } else {
                format.push(c);
            }
        }
        format += &octal(chunk.invalid());
    }
    format!("\"$(printf '{format}'){}\"", "${IFS#??}".repeat(line_ends))
}
