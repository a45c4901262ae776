//! The programs under test: finding them in a folder, and compiling them.

use std::{
    convert::Infallible,
    path::{Path, PathBuf},
};

use casemill_compile::Compiler;
use casemill_run::Program;
use walkdir::WalkDir;

use crate::{Error, parallel, strays};

/// A program with the name that reports give it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// Its name.
    pub name: String,
    /// The file or folder that it was made from.
    pub source: PathBuf,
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

/// The files in a folder of programs and below it, in natural order. Hidden ones are left out.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct FolderContents {
    /// The sources and the executables.
    pub programs: Vec<PathBuf>,
    /// The symbolic links that lead nowhere.
    pub dangling_links: Vec<PathBuf>,
    /// All other files.
    pub others: Vec<PathBuf>,
}

impl Submission {
    /// The submission that a [`Compiler`] has made of `source`, or failed to make.
    pub fn new(
        name: String,
        source: PathBuf,
        compiled: Result<Program, casemill_compile::Error>,
    ) -> Self {
        let program = compiled.map_err(|error| match error {
            casemill_compile::Error::Failed { message, .. } => NotRun::CompileError(message),
            other => NotRun::NotTested(other.to_string()),
        });
        Self { name, source, program }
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
            let compiled = compiler.compile(&program);
            Ok::<_, Infallible>(Self::new(name.clone(), program.name().into(), compiled))
        });
        submissions
    }

    /// Whether the file at `path` is a source or an executable, by its name and its first bytes.
    pub fn is_program(path: &Path, compiler: &Compiler) -> bool {
        strays::is_program(path, compiler)
    }

    /// Looks for programs in `folder`. Symbolic links are followed.
    pub fn find_in(folder: &Path, compiler: &Compiler) -> Result<FolderContents, Error> {
        let mut contents = FolderContents::default();
        for path in walk(WalkDir::new(folder), folder)? {
            if !path.exists() {
                contents.dangling_links.push(path);
            } else if path.is_file() && Self::is_program(&path, compiler) {
                contents.programs.push(path);
            } else if !path.is_dir() {
                contents.others.push(path);
            }
        }
        Ok(contents)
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

/// The paths that `walk` finds in `folder`, through symbolic links. A dangling link is among them.
fn walk(walk: WalkDir, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_visible = |path: &Path| {
        !casemill_judge::is_hidden(&path.file_name().unwrap_or_default().to_string_lossy())
    };
    let walk = walk.min_depth(1).follow_links(true);
    let mut paths = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| is_visible(entry.path())) {
        match entry {
            Ok(entry) => paths.push(entry.into_path()),
            // A link to a folder above leads to no file that is not listed anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                Some(link) => paths.extend(is_visible(link).then(|| link.to_owned())),
                None => return Err(Error::reading(folder)(error.into())),
            },
        }
    }
    paths.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    Ok(paths)
}
