//! Sources that an editor has saved in something other than UTF-8.

use std::path::Path;

use crate::{Error, files};

/// `bytes` as text. Whatever is not UTF-8 is taken for Latin-1, so that each byte stays one character.
pub(crate) fn to_utf8(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

/// Fails if `source`, a file of `program`, is in UTF-16. A compiler would only complain of null bytes.
pub(crate) fn refuse_utf16(program: &Path, source: &Path) -> Result<(), Error> {
    // It begins with a byte order mark, or else with two ASCII characters of two bytes each.
    match files::read_source(source)?[..] {
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => {
            let message = format!("{} is in UTF-16; save it as UTF-8", source.display());
            Err(Error::failed(program, message))
        }
        _ => Ok(()),
    }
}
