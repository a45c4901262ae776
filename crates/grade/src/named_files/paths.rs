//! Noticing that a program opens a path with a folder in it, such as `D:\code\input.txt`.
//!
//! Such a path may lead out of the working folder, so the input cannot be put there to try the guess.

use casemill_run::Program;

use super::{
    candidates::{
        MAX_FILE_BYTES, MAX_FILES, MAX_NAME_BYTES, files_of_command, missing_files, stem_of_input,
    },
    trial::read_start,
};

/// See [`NamedFiles::path_with_folder`](super::NamedFiles::path_with_folder).
pub(super) fn path_with_folder(program: &Program, stderr: &[u8]) -> Option<String> {
    // A program that complains of something else has not failed for a path that it merely holds.
    if !stderr.is_empty() {
        return missing_files(&String::from_utf8_lossy(stderr))
            .into_iter()
            .find(|path| has_folder(path));
    }
    let files = files_of_command(program).into_iter().take(MAX_FILES);
    files.flat_map(|file| read_start(&file, MAX_FILE_BYTES)).find_map(|code| path_in(&code))
}

/// The first string in `code` that is the path of an input or an output in a folder. A script has quotes
/// around a string, and compiled code has bytes that are not text.
fn path_in(code: &[u8]) -> Option<String> {
    let strings = code.split(|byte| byte.is_ascii_control() || b"\"'".contains(byte));
    let is_path = |text: &&str| {
        let is_data = stem_of_input(text).is_some() || text.to_lowercase().ends_with(".out");
        let is_comment = text.trim_start().starts_with(['#', '*']) || text.contains("//");
        text.len() <= MAX_NAME_BYTES && is_data && has_folder(text) && !is_comment
    };
    strings.flat_map(str::from_utf8).find(is_path).map(String::from)
}

/// A backslash counts on every system, since the program may have been written for Windows.
fn has_folder(path: &str) -> bool {
    path.contains(['/', '\\'])
}
