//! Writing a package as a zip, with its files at the root, where every judge looks for them.
//!
//! The zip holds the manifest too. So unpacking it gives the very folder that casemill would have written.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Read},
    path::Path,
};

use casemill_io::Output;
use zip::ZipArchive;

use super::{
    Package,
    manifest::{self, MANIFEST_NAMES, MAX_FILE_BYTES, Manifest},
    settings::Settings,
};
use crate::{Error, destination::Destination};

impl Package {
    pub(super) fn write_zip(&self, path: &Path) -> Result<(), Error> {
        // This is taken before the zip is read, so that a change from here on is noticed.
        let seen = fs::metadata(path).ok();
        if let Some(seen) = &seen
            && !(seen.is_file() && is_as_written(path).unwrap_or(false))
        {
            return Err(Error::Foreign(path.display().to_string()));
        }

        let settings = self.settings.as_ref().map(Settings::to_file);
        let files = || self.files.iter().chain(&settings);
        let [manifest_name, _] = self.layout.manifest_names();
        let manifest = Manifest::of(files()).to_file(manifest_name, &self.record);
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).map_err(Error::writing(path))?;
        let mut zip = Destination::zip(path, Output::replace(path, seen.as_ref())?);
        for file in files().chain([&manifest]) {
            let mode = if file.is_program { 0o755 } else { 0o644 };
            zip.add_file(Path::new(&file.path), mode, file.bytes.len() as u64, &file.bytes[..])?;
        }
        zip.finish()
    }
}

/// Whether the zip at `path` holds a manifest, and besides it exactly the files that this lists.
fn is_as_written(path: &Path) -> io::Result<bool> {
    let mut zip = ZipArchive::new(fs::File::open(path)?)?;
    let Some(index) = MANIFEST_NAMES.iter().find_map(|name| zip.index_for_name(name)) else {
        return Ok(false);
    };
    let manifest = Manifest::from(io::read_to_string(zip.by_index(index)?.take(MAX_FILE_BYTES))?);
    let mut missing: BTreeSet<_> = manifest.lines().collect();
    for other in (0..zip.len()).filter(|&other| other != index) {
        let file = zip.by_index(other)?;
        if file.is_dir() {
            continue;
        }
        let (name, mut bytes) = (file.name()?.into_owned(), Vec::new());
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        if !missing.remove(manifest::line_for(&name, &bytes).as_str()) {
            return Ok(false);
        }
    }
    Ok(missing.is_empty() && !zip.has_duplicate_names())
}
