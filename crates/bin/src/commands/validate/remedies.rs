//! The command that mends a finding.
//!
//! It must work when it is pasted. So it repeats the flags that say what is valid, and for a zip it names a copy
//! that does not exist yet.

use std::{
    collections::HashSet,
    ffi::OsString,
    path::{Path, PathBuf},
};

use casemill_judge::{Descriptions, Entry, Remedy, Test, TestSet, is_zip_name};

use crate::shell;

pub(super) struct Remedies<'a> {
    set: &'a TestSet,
    /// The flags of this run that say what is valid.
    flags: Vec<OsString>,
    /// The copy that this run writes. What is left to repair is then in there.
    copy: Option<&'a Path>,
    /// The folders and zips with a test whose answers casemill can compute.
    solvable_roots: HashSet<&'a Path>,
}

impl<'a> Remedies<'a> {
    pub(super) fn new(
        set: &'a TestSet,
        descriptions: &Descriptions,
        flags: Vec<OsString>,
        copy: Option<&'a Path>,
    ) -> Self {
        let solvable = set.tests.iter().filter(|test| descriptions.of(&test.input).is_empty());
        let solvable_roots = solvable.filter_map(|test| set.root_of(&test.input)).collect();
        Self { set, flags, copy, solvable_roots }
    }

    /// The command line that applies `remedy` to `test`. There is none for a zip on standard input.
    pub(super) fn command(&self, remedy: Remedy, test: &Test) -> Option<String> {
        let root = self.set.root_of(&test.input);
        let zip = match self.copy {
            Some(copy) => Some(copy).filter(|copy| is_zip_name(copy)),
            None => root.filter(|root| !root.is_dir()),
        };
        let mut words = Vec::from(["casemill", "validate"].map(OsString::from));
        if let Some(zip) = zip {
            // One command does all for a zip, because a second would find the copy's name taken.
            words.push("--fix".into());
            if self.solvable_roots.contains(root?) {
                words.push("--fix-answers".into());
            }
            words.extend([argument(zip), "-o".into(), argument(&free_name_for_copy(zip))]);
        } else {
            words.push(if remedy == Remedy::Fix { "--fix" } else { "--fix-answers" }.into());
            words.extend(self.paths_of(test)?.into_iter().map(argument));
        }
        Some(shell::line(words.iter().chain(&self.flags)))
    }

    /// The paths by which the files of `test` are found: its folder, or else the files themselves.
    fn paths_of<'t>(&'t self, test: &'t Test) -> Option<Vec<&'t Path>> {
        if let Some(copy) = self.copy {
            return Some(vec![copy]);
        }
        let path_of = |file: &'t Entry| self.set.root_of(file).or(file.file());
        let mut paths: Vec<_> =
            [&test.input].into_iter().chain(&test.answers).map(path_of).collect::<Option<_>>()?;
        paths.dedup();
        Some(paths)
    }
}

fn argument(path: &Path) -> OsString {
    shell::path_argument(path).into()
}

/// `tests-fixed.zip` for `tests.zip`, or `tests-fixed-2.zip` if that is taken, and so on.
fn free_name_for_copy(zip: &Path) -> PathBuf {
    let name = |number: u64| {
        let mut name = zip.with_extension("").into_os_string();
        name.push(if number == 1 { "-fixed.zip".into() } else { format!("-fixed-{number}.zip") });
        PathBuf::from(name)
    };
    (1..)
        .map(name)
        .find(|name| name.symlink_metadata().is_err())
        .expect("the numbers do not run out")
}
