//! Finding a package's submissions, each with the rules that it must meet.

use std::path::{Path, PathBuf};

use casemill_compile::Compiler;

use super::{
    Package,
    expectations::{Bound, Expectations, Rule},
};
use crate::{
    Error, Test,
    strays::is_stray,
    submission::{children, files_below},
};

/// A submission that has not been compiled yet.
pub(super) struct Candidate {
    /// Such as `accepted/ada.cpp`.
    pub(super) name: String,
    /// Such as `accepted`.
    pub(super) folder: String,
    pub(super) path: PathBuf,
    pub(super) rules: Vec<Rule>,
    /// Why it cannot be tested, if that is known beforehand.
    pub(super) obstacle: Option<String>,
}

/// What is in the folders of `submissions`.
#[derive(Default)]
pub(super) struct Found {
    pub(super) candidates: Vec<Candidate>,
    /// The names of files that are no submissions, or of which nothing is expected.
    pub(super) skipped: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Package {
    pub(super) fn find_submissions(
        &self,
        tests: &[Test],
        compiler: &Compiler,
    ) -> Result<Found, Error> {
        let expectations = Expectations::of(self)?;
        let last_name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let submissions = self.root.join("submissions");
        let mut found = Found::default();
        for folder_path in children(&submissions)? {
            let folder = last_name(&folder_path);
            let copies = self.temporary.path().join("submissions").join(&folder);
            for path in children(&folder_path)? {
                let name = format!("{folder}/{}", last_name(&path));
                let rules = expectations.rules(&folder, &name);
                if rules.is_empty() || is_stray(&path, compiler) {
                    found.skipped.push(format!("submissions/{name}"));
                    continue;
                }
                let obstacle = entrypoint_obstacle(&path, &rules, compiler)?;
                let path = self.with_constants(&path, &copies)?;
                found.candidates.push(Candidate {
                    name,
                    folder: folder.clone(),
                    path,
                    rules,
                    obstacle,
                });
            }
        }
        if found.candidates.is_empty() {
            let reason =
                "there is no submission in a folder such as `accepted`; name a program to test";
            return Err(Error::unusable(&submissions, reason));
        }
        let names: Vec<_> = found.candidates.iter().map(|it| it.name.as_str()).collect();
        found.warnings = expectations.idle_patterns(&names, tests);
        Ok(found)
    }
}

impl Candidate {
    /// Whether it must be within the time limit on every test.
    pub(super) fn sets_time_limit(&self) -> bool {
        (self.rules.iter())
            .any(|rule| rule.is_about_all_tests() && rule.bound() == Some(Bound::Lower))
    }
}

/// Why the submission at `path` might not start where its `rules` say. A compiler cannot be told where to start,
/// so that is sure only if there is one source, or if the entry point is the `main` that it would choose.
fn entrypoint_obstacle(
    path: &Path,
    rules: &[Rule],
    compiler: &Compiler,
) -> Result<Option<String>, Error> {
    let entrypoint = rules.iter().find_map(|rule| rule.entrypoint.as_ref());
    let Some(entrypoint) = entrypoint.filter(|_| path.is_dir()) else { return Ok(None) };
    let sources = files_below(path)?.iter().filter(|file| compiler.is_source(file)).count();
    let stem = Path::new(entrypoint).with_extension("");
    let is_main =
        ["main", "__main__"].iter().any(|main| stem.as_os_str().eq_ignore_ascii_case(main));
    Ok((sources > 1 && !is_main)
        .then(|| format!("casemill cannot start it at its entrypoint `{entrypoint}`")))
}
