//! Telling programs from the other files that gather among them.
//!
//! The executable bit alone says little, since every file has it on a disk that came from Windows.

use std::{fs::File, io::Read, path::Path};

use casemill_compile::{Compiler, starts_as_a_program};
use casemill_io::has_extension;

/// The extensions of copies that editors leave, and of what compilers leave that cannot be run by itself.
const LEFTOVER_EXTENSIONS: [&str; 7] = ["bak", "orig", "swp", "class", "o", "pyc", "so"];

/// The extensions of notes, of test data, and of files that are only of use on Windows.
const OTHER_EXTENSIONS: [&str; 12] =
    ["md", "txt", "yaml", "pdf", "log", "in", "ans", "out", "db", "ini", "exe", "obj"];

/// Whether the file at `path` is a source, or can be run on this system.
pub(crate) fn is_program(path: &Path, compiler: &Compiler) -> bool {
    compiler.is_source(path) || (compiler.is_program(path) && !is_leftover(path) && may_run(path))
}

/// Whether `path` is plainly no submission. One in an unknown language is not a stray, and must be reported.
pub(crate) fn is_stray(path: &Path, compiler: &Compiler) -> bool {
    if path.is_dir() {
        return path.ends_with("__pycache__");
    }
    let names_no_language = path.extension().is_none() || has_extension(path, &OTHER_EXTENSIONS);
    !compiler.is_source(path) && (is_leftover(path) || (names_no_language && !may_run(path)))
}

fn is_leftover(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b"~") || has_extension(path, &LEFTOVER_EXTENSIONS)
}

/// Whether `path` begins as a program does. One that cannot be read counts, so that its failure is reported.
fn may_run(path: &Path) -> bool {
    let mut start = Vec::new();
    // Opening a FIFO could wait for ever.
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).is_ok();
    !is_read || starts_as_a_program(path, &start)
}
