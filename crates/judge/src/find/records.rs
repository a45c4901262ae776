//! Finding the [`Record`] of the suite that a test lies in.
//!
//! A user may name a whole suite, one of its sub-folders or a single input, and each must get the same
//! bounds. So the search starts at the test, and goes up through the folders to the nearest record.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Entry, TestSet, has_compression_suffix};
use crate::{Error, Record, Recorded, package::MANIFEST_NAMES};

/// Reads each folder's record once, when a test first needs it.
#[derive(Default)]
pub(super) struct Records {
    /// The files in zips that may hold a record, by their paths.
    zipped: HashMap<PathBuf, Entry>,
    /// The records of the folders that were looked into.
    by_folder: HashMap<PathBuf, Vec<Arc<Record>>>,
    failures: Vec<(String, Error)>,
}

impl Records {
    /// Keeps those of a zip's `files` that may hold a record.
    pub(super) fn note_zipped(&mut self, files: &[Entry]) {
        let is_wanted = |file: &&Entry| {
            MANIFEST_NAMES.iter().any(|name| file.path().ends_with(name)) && file.file().is_none()
        };
        let wanted = files.iter().filter(is_wanted);
        self.zipped.extend(wanted.map(|file| (file.path().into(), file.clone())));
    }

    /// Gives each test of `set` its place in a suite. A damaged record becomes one of the set's failures.
    pub(super) fn attach(mut self, set: &mut TestSet) {
        for test in &mut set.tests {
            test.recorded = self.place_of(&test.input);
        }
        set.failures.append(&mut self.failures);
    }

    fn place_of(&mut self, input: &Entry) -> Option<Recorded> {
        // A pipe lies in no suite, and neither does a zip that was merely saved in a suite's folder.
        let is_on_disk = input.file().is_some();
        let mut path = input.path().to_owned();
        if is_on_disk {
            let folder = fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?;
            path = folder.join(path.file_name()?);
        }
        if has_compression_suffix(&input.name()) {
            path.set_extension("");
        }
        path.ancestors().skip(1).find_map(|folder| {
            let names = path.strip_prefix(folder).ok()?.iter().map(|name| name.to_string_lossy());
            let inner_path = names.collect::<Vec<_>>().join("/");
            // A folder has two records if it was written in two layouts.
            let places = self.of_folder(folder, is_on_disk).iter();
            let places = places.filter_map(|record| place_in(record, &inner_path));
            places.min_by_key(|place| !place.is_listed)
        })
    }

    fn of_folder(&mut self, folder: &Path, is_on_disk: bool) -> &[Arc<Record>] {
        if !is_on_disk
            && MANIFEST_NAMES.iter().all(|it| !self.zipped.contains_key(&folder.join(it)))
        {
            return &[];
        }
        self.by_folder.entry(folder.into()).or_insert_with(|| {
            let mut records = Vec::new();
            for path in MANIFEST_NAMES.map(|name| folder.join(name)) {
                let on_disk = || path.is_file().then(|| Entry::new(&path));
                let Some(file) = self.zipped.get(&path).cloned().or_else(on_disk) else { continue };
                match read(file.clone()) {
                    Ok(record) => records.extend(record.map(Arc::new)),
                    Err(error) => self.failures.push((file.name(), error)),
                }
            }
            records
        })
    }
}

fn read(mut file: Entry) -> Result<Option<Record>, Error> {
    Record::from_comments(&file.settings_text()?).map_err(|why| Error::Record(file.name(), why))
}

/// The place in the suite of the input at `path`, which starts at the folder of `record`.
///
/// An input that the user has added belongs to the suite if it lies as deep as a listed one. It is in a
/// subtask if all listed inputs of its folder are, since a judge would count it there.
fn place_in(record: &Arc<Record>, path: &str) -> Option<Recorded> {
    let place = |subtask, is_listed| Recorded { record: record.clone(), subtask, is_listed };
    if let Some(&subtask) = record.inputs.get(path) {
        return Some(place(subtask, true));
    }
    let depth = |path: &str| path.matches('/').count();
    record.inputs.keys().find(|listed| depth(listed) == depth(path))?;
    let is_beside = |listed: &str| Path::new(listed).parent() == Path::new(path).parent();
    let mut subtasks = record.inputs.iter().filter(|(it, _)| is_beside(it)).map(|(_, &it)| it);
    let first = subtasks.next().flatten();
    Some(place(first.filter(|_| subtasks.all(|other| other == first)), false))
}
