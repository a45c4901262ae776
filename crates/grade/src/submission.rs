//! The programs under test: finding them in a folder, and compiling them.

use std::{
    convert::Infallible,
    path::{Path, PathBuf},
};

use casemill_compile::Compiler;
use casemill_run::Program;
use walkdir::WalkDir;

use crate::{Error, parallel};

/// A program with the name that reports give it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// Its name.
    pub name: String,
    /// What is run, with its limits; or why nothing can be.
    pub program: Result<Program, NotRun>,
}

/// Why a program was not run on all its tests. The other programs are tested even so.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotRun {
    /// It does not compile, and this is the compiler's message.
    CompileError(String),
    /// It could not be judged, through no fault of its own: its compiler is missing, it cannot be started,
    /// or the checker has failed.
    NotTested(String),
}

impl Submission {
    /// The submission that a [`Compiler`] has made, or failed to make.
    pub fn new(name: String, compiled: Result<Program, casemill_compile::Error>) -> Self {
        let program = compiled.map_err(|error| match error {
            casemill_compile::Error::Failed { message, .. } => NotRun::CompileError(message),
            other => NotRun::NotTested(other.to_string()),
        });
        Self { name, program }
    }

    /// Compiles those of the named `programs` that are source files, `jobs` at a time. Each run of
    /// them gets an empty working folder, so that it harms neither the tests nor another run.
    pub fn compile_all(
        programs: &[(String, Program)],
        compiler: &Compiler,
        jobs: usize,
    ) -> Vec<Self> {
        let mut workers = vec![(); jobs.min(programs.len()).max(1)];
        let Ok(submissions) = parallel::map(&mut workers, programs.len(), |(), index| {
            let (name, program) = &programs[index];
            let mut program = program.clone();
            program.wants_own_folder = true;
            Ok::<_, Infallible>(Self::new(name.clone(), compiler.compile(&program)))
        });
        submissions
    }

    /// The files in `folder` and below it, in natural order: first those that are programs, and then the
    /// others. Hidden files and folders are left out.
    pub fn find_in(folder: &Path, compiler: &Compiler) -> Result<[Vec<PathBuf>; 2], Error> {
        let (programs, others) =
            files_below(folder)?.into_iter().partition(|file| compiler.is_program(file));
        Ok([programs, others])
    }
}

/// The files in `folder` and below it that are not hidden, in natural order.
pub(crate) fn files_below(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = walk(WalkDir::new(folder), folder)?;
    files.retain(|path| path.is_file());
    Ok(files)
}

/// The files and folders directly in `folder` that are not hidden, in natural order. A folder that does
/// not exist has none.
pub(crate) fn children(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if folder.is_dir() { walk(WalkDir::new(folder).max_depth(1), folder) } else { Ok(Vec::new()) }
}

fn walk(walk: WalkDir, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    walk.min_depth(1)
        .sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()))
        .into_iter()
        .filter_entry(|entry| !casemill_judge::is_hidden(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.map(walkdir::DirEntry::into_path))
        .collect::<Result<_, _>>()
        .map_err(|error| Error::reading(folder)(error.into()))
}
