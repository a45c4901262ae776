//! Finding the source in which the program of a folder starts.
//!
//! A folder often holds a generator or an old attempt too. Running that would blame the solution for
//! another file's output, so a folder that leaves a doubt is refused.

use std::path::{Path, PathBuf};

use crate::{Error, files, java::Classes, languages::Language};

/// How a statement that imports another source begins, in lower case.
const IMPORT_STARTS: [&str; 6] =
    ["import ", "from ", "mod ", "pub mod ", "pub(crate) mod ", "uses "];

/// The index of the one among `files` in which the program `name` starts. `texts` are their contents.
pub(crate) fn index_of_main(
    name: &Path,
    language: &Language,
    files: &[PathBuf],
    texts: &[String],
) -> Result<usize, Error> {
    let all: Vec<_> = (0..files.len()).collect();
    let is_named_main = |index: usize| {
        let stem = files[index].file_stem().unwrap_or_default();
        stem.eq_ignore_ascii_case("main") || stem == "__main__"
    };
    let is_imported = |index: usize| {
        all.iter().any(|&other| other != index && imports(&texts[other], &files[index]))
    };

    let mut candidates = all.clone();
    if language.starts_in_a_class() {
        let classes: Vec<_> = texts.iter().map(|text| Classes::of(text)).collect();
        prefer(&mut candidates, |index| classes[index].main.is_some());
        prefer(&mut candidates, |index| classes[index].has_classic_main);
    } else if !language.run.mentions("{main}") && !language.compile.mentions("{main}") {
        // The linker finds `main` by itself, and refuses two.
        return Ok(0);
    }
    if candidates.iter().copied().any(is_named_main) {
        prefer(&mut candidates, is_named_main);
        prefer(&mut candidates, |index| files[index].parent() == Some(&files::as_argument(name)));
    } else if !language.starts_in_a_class() {
        prefer(&mut candidates, |index| !files[index].ends_with("__init__.py"));
        prefer(&mut candidates, |index| !is_imported(index));
    }
    match candidates[..] {
        [main] => Ok(main),
        _ => Err(Error::ambiguous(name, candidates.iter().map(|&index| &files[index]))),
    }
}

/// Keeps the `candidates` that are better, unless none is.
fn prefer(candidates: &mut Vec<usize>, is_better: impl Fn(usize) -> bool) {
    if candidates.iter().copied().any(&is_better) {
        candidates.retain(|&index| is_better(index));
    }
}

/// Whether `text` has a statement that imports `file`. A comment or a variable of that name is none.
fn imports(text: &str, file: &Path) -> bool {
    let is_import = |statement: &&str| {
        let statement = statement.trim_start().to_lowercase();
        IMPORT_STARTS.iter().any(|start| statement.starts_with(start))
    };
    text.split(['\n', ';']).filter(is_import).any(|statement| files::mentions(statement, file))
}
