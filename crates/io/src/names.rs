//! Paths, and the errors about them, which must mean the same on every system.

use std::{
    io,
    path::{self, Component, Path},
};

/// Whether `name`, when it is joined to a folder, stays inside that: it has no root, no drive and no `..`.
pub fn stays_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

/// `path` as text with one `/` between its parts, for a name that is recorded or compared.
pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    let mut parts = text.split(path::is_separator);
    let first = parts.next();
    Vec::from_iter(first.into_iter().chain(parts.filter(|part| !matches!(*part, "" | "."))))
        .join("/")
}

/// Whether the extension of `path` is one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// For `map_err`, where `path` is opened as a file. Of a folder, Windows says only that access is denied.
pub(crate) fn or_is_a_folder(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| match error.kind() {
        io::ErrorKind::PermissionDenied if path.is_dir() => io::ErrorKind::IsADirectory.into(),
        _ => error,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_gives_one_name() {
        for path in [Path::new("a").join("b"), "a//b".into(), "a/./b/".into()] {
            assert_eq!(with_slashes(&path), "a/b");
        }
        assert_eq!(with_slashes(Path::new("/a/../b")), "/a/../b");
    }
}
