//! What differs between operating systems when files are read and written.
//!
//! `unix` and `windows` each define the names below, and nothing else in this crate asks which system it is on.
//!
//! | File on each side | Its names | Their job |
//! |---|---|---|
//! | `streams.rs` | [`NULL_DEVICE`], [`Standard`], [`is_null_device`], [`is_regular`], `open_device`, `widen_pipe` | Standard streams, pipes and devices |
//! | `paths.rs` | `SystemPath`, [`retry_while_held`], [`NAMES_IGNORE_CASE`], [`check_name`], [`real_path`] | Making, renaming and removing, also while the process dies |
//! | `metadata.rs` | `Identity`, [`mode_of`], [`set_mode`] | What is recorded about a file |
//! | `pages.rs` | `page_size`, `release_pages`, `replace_lost_pages`, `prefer_huge_pages` | The pages of a mapped file, or of a long buffer |

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

use std::{io, path::Path};

#[cfg(test)]
pub(crate) use self::system::pages::forbid_access;
pub(crate) use self::system::{
    metadata::Identity,
    pages::{page_size, prefer_huge_pages, release_pages, replace_lost_pages},
    paths::SystemPath,
    streams::{open_device, widen_pipe},
};
pub use self::system::{
    metadata::{mode_of, set_mode},
    paths::{NAMES_IGNORE_CASE, check_name, real_path, retry_while_held},
    streams::{NULL_DEVICE, is_null_device, is_regular},
};

/// A standard stream. Each side gives it `duplicate`, for a file of its own, and [`Standard::path`].
#[derive(Clone, Copy, Debug)]
pub enum Standard {
    /// Standard input.
    Input,
    /// Standard output.
    Output,
}

/// Lets whoever may read the file at `path` run it too.
pub fn make_executable(path: &Path) -> io::Result<()> {
    let Some(mode) = mode_of(&path.metadata()?) else { return Ok(()) };
    let execute_bits = (mode & 0o444) >> 2;
    set_mode(path, mode | execute_bits)
}
