//! Telling the tests of a package's own validators from those of its problem.
//!
//! Their files are odd or wrong on purpose, so a repair would take away what they test.

use std::path::Path;

use super::{
    Entry,
    descriptions::{absolute, without_links},
    naming,
};

/// Folders of right outputs in an unusual form, which the output validator must accept. The plural is that of
/// older versions of BAPCtools.
const VALID_OUTPUT_FOLDERS: [&str; 2] = ["valid_output", "valid_outputs"];

/// Whether `input` is part of a test of a validator.
///
/// A search passes over the folders of invalid data, but the user may name one, as `data/*` does. Outside a package,
/// `bad` may just as well hold the files that are to be repaired, so such a name counts only beside `secret`.
pub(crate) fn is_validator_test(input: &Entry) -> bool {
    let holds_validator_tests = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        VALID_OUTPUT_FOLDERS.iter().any(|other| other.eq_ignore_ascii_case(&name))
            || (naming::holds_invalid_data(&name) && folder.with_file_name("secret").is_dir())
    };
    without_links(&absolute(input)).ancestors().skip(1).any(holds_validator_tests)
}
