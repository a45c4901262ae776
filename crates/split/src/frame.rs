//! Writing some cases of an input between its opening and its closing.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use crate::Error;

/// All of an input that is not a case, as ranges of the bytes of a plain file.
#[derive(Debug)]
pub(crate) struct Frame {
    pub(crate) file: PathBuf,
    pub(crate) opening: Range<u64>,
    /// The digits of the number of cases, if the opening has them.
    pub(crate) count: Option<Range<u64>>,
    /// What stands between two cases.
    pub(crate) separator: Range<u64>,
    pub(crate) closing: Range<u64>,
}

impl Frame {
    /// Writes an input of `count` cases to `path`. Each of `spans` is the bytes of some consecutive cases.
    pub(crate) fn write(&self, count: u64, spans: &[Range<u64>], path: &Path) -> Result<(), Error> {
        let mut source = File::open(&self.file).map_err(Error::reading(&self.file))?;
        let mut out = BufWriter::new(File::create(path).map_err(Error::writing(path))?);
        let mut copy = |bytes: &Range<u64>, out: &mut BufWriter<File>| {
            let length = bytes.end - bytes.start;
            source.seek(SeekFrom::Start(bytes.start)).map_err(Error::reading(&self.file))?;
            if io::copy(&mut (&source).take(length), out).map_err(Error::writing(path))? < length {
                let cause = io::Error::other("it was truncated while it was read");
                return Err(Error::reading(&self.file)(cause));
            }
            Ok(())
        };

        if let Some(digits) = &self.count {
            copy(&(self.opening.start..digits.start), &mut out)?;
            write!(out, "{count}").map_err(Error::writing(path))?;
            copy(&(digits.end..self.opening.end), &mut out)?;
        } else {
            copy(&self.opening, &mut out)?;
        }
        for (index, span) in spans.iter().enumerate() {
            if index > 0 {
                copy(&self.separator, &mut out)?;
            }
            copy(span, &mut out)?;
        }
        copy(&self.closing, &mut out)?;
        out.flush().map_err(Error::writing(path))
    }
}
