//! Finding the cases of an input by its description.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    ops::{Range, RangeInclusive},
    path::{Path, PathBuf},
};

use casemill_ctd::{Description, Options, Source};
use casemill_judge::Entry;
use casemill_run::TemporaryFolder;

use crate::{CaseFile, Error, case_file::IndexWriter, frame::Frame};

impl CaseFile {
    /// Reads all of `input`, which must follow `description` but for faults of layout that can be mended.
    pub fn of_described(description: &Description, input: &mut Entry) -> Result<Self, Error> {
        let folder = TemporaryFolder::new()?;
        let (frame, index) = find_cases(
            description,
            input,
            &folder,
            || IndexWriter::new(&folder),
            IndexWriter::push,
        )?;
        index.finish(frame, folder)
    }

    /// Fails with [`Error::InvalidAlone`] unless the `cases` with these numbers, from 1, follow `description`
    /// as an input of their own. The numbers are those of a [`Failure`](crate::Failure).
    pub fn require_valid_alone(
        &self,
        description: &Description,
        cases: &RangeInclusive<u64>,
    ) -> Result<(), Error> {
        let path = self.folder.path().join("part");
        self.write_part(&(cases.start() - 1..*cases.end()), &path)?;
        require_valid(description, &path)
    }
}

/// Returns the frame of `input`, and a collection from `start` to which `add` has added the bytes of each
/// case. If the input has to be decoded or mended, these are bytes of a copy in `folder`.
pub(crate) fn find_cases<Cases>(
    description: &Description,
    input: &mut Entry,
    folder: &TemporaryFolder,
    start: impl Fn() -> Result<Cases, Error>,
    add: impl Fn(&mut Cases, Range<u64>) -> Result<(), Error>,
) -> Result<(Frame, Cases), Error> {
    description.require_cases()?;
    let find_in = |source: &mut PlainFile| {
        let mut cases = start()?;
        let mut added = Ok(());
        let found = description.find_cases(source, |bytes| {
            if added.is_ok() {
                added = add(&mut cases, bytes);
            }
        })?;
        let casemill_ctd::Frame { opening, count, separator, closing, .. } = found;
        let frame = Frame { file: source.path.clone(), opening, count, separator, closing };
        added.map(|()| (frame, cases))
    };

    let path = input.to_plain_file(&folder.path().join("decoded"))?;
    let mut source = PlainFile { name: input.name(), path };
    // Most inputs need no mending, and are read only once.
    match find_in(&mut source) {
        Err(Error::Description(casemill_ctd::Error::Invalid(_))) => {
            find_in(&mut mended(description, source, folder.path().join("mended"))?)
        }
        found => found,
    }
}

/// A copy of `source` at `path`, without its faults of layout. Any other fault is an error.
fn mended(
    description: &Description,
    mut source: PlainFile,
    path: PathBuf,
) -> Result<PlainFile, Error> {
    let mut report = description.check(&mut source, &Options::default())?;
    if let Some(violation) = report.violation.take() {
        return Err(casemill_ctd::Error::Invalid(violation.into()).into());
    }
    let mut copy = BufWriter::new(File::create(&path).map_err(Error::writing(&path))?);
    description.mend(&mut source, &report, &mut copy)?;
    copy.flush().map_err(Error::writing(&path))?;
    Ok(PlainFile { name: source.name, path })
}

/// Fails unless the file at `path`, which holds some cases of an input, follows `description` to the byte.
pub(crate) fn require_valid(description: &Description, mut path: &Path) -> Result<(), Error> {
    let report = description.check(&mut path, &Options::default())?;
    match report.violation.into_iter().chain(report.layout).next() {
        Some(violation) => Err(Error::InvalidAlone(violation.into())),
        None => Ok(()),
    }
}

/// An input or a copy of it, which messages call by the input's name.
struct PlainFile {
    name: String,
    path: PathBuf,
}

impl Source for PlainFile {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(&self.path)?))
    }
}
