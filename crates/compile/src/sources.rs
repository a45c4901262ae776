//! The sources of one program, and their language.

use std::path::{Path, PathBuf};

use crate::{
    Error, files,
    languages::{Language, Languages},
    start,
};

pub(crate) struct Sources<'a> {
    /// The file or the folder, as the user named it.
    pub(crate) name: &'a Path,
    pub(crate) language: &'a Language,
    /// The files to compile. There is at least one, and the program starts in the first.
    pub(crate) files: Vec<PathBuf>,
}

impl<'a> Sources<'a> {
    /// The sources of `name`, which is one source or a folder with those of one language.
    pub(crate) fn find(name: &'a Path, languages: &'a Languages) -> Result<Self, Error> {
        let path = files::as_argument(name);
        let mut files = if path.is_dir() { files::list(&path)? } else { vec![path] };
        files.retain(|file| languages.by_extension(file).is_some());

        let mut found = files.iter().filter_map(|file| languages.by_extension(file));
        let Some(language) = found.next() else {
            return Err(Error::NoKnownSource { path: name.into() });
        };
        if let Some(other) = found.find(|other| other.key != language.key) {
            let message = format!("it has sources in both {} and {}", language.name, other.name);
            return Err(Error::failed(name, message));
        }

        let texts =
            files.iter().map(|file| files::read_text(file)).collect::<Result<Vec<_>, _>>()?;
        let main = start::index_of_main(name, language, &files, &texts)?;
        files.swap(0, main);
        let language = languages.by_shebang(&texts[main]).unwrap_or(language);
        Ok(Self { name, language, files })
    }
}
