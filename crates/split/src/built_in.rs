//! Finding the cases of a puzzle's or a knight's input.
//!
//! casemill reads these in any spacing, but a user's program may not. So the cases are copied as a judge
//! would space them, and the parts are cut from that copy.

use std::{fs::File, io::Write, ops::ControlFlow};

use casemill_io::{Cases, Document, with_format};
use casemill_par::Mill;
use casemill_run::TemporaryFolder;

use crate::{CaseFile, Error, case_file::IndexWriter, frame::Frame};

impl CaseFile {
    /// Reads all of `document`, whose cases must be legal.
    pub fn of_built_in(mill: &Mill, document: &mut Document) -> Result<Self, Error> {
        let (problem, kernel) = (document.problem(), mill.config().kernel);
        let folder = TemporaryFolder::new()?;
        let mut index = IndexWriter::new(&folder)?;
        let path = folder.path().join("input");
        let mut copy = File::create(&path).map_err(Error::writing(&path))?;

        // The frame may point anywhere in the file, so the closing is written before the cases too.
        let mut text = Vec::new();
        problem.write_start(0, &mut text);
        let opening = 0..text.len() as u64;
        let count = problem.counts_cases().then(|| 0..text.trim_ascii_end().len() as u64);
        problem.write_end(&mut text);
        let closing = opening.end..text.len() as u64;
        copy.write_all(&text).map_err(Error::writing(&path))?;

        let mut offset = closing.end;
        with_format!(problem, |F| {
            let tidy_up = |cases: &mut Cases<F>, (): &mut ()| {
                let (mut text, mut ends) = (Vec::new(), Vec::new());
                cases.for_each(|case| {
                    case.write(problem, kernel, &mut text);
                    ends.push(text.len() as u64);
                });
                (text, ends)
            };
            mill.read(document, tidy_up, |_, (text, ends)| {
                copy.write_all(&text).map_err(Error::writing(&path))?;
                let batch_start = offset;
                for end in ends {
                    index.push(offset..batch_start + end)?;
                    offset = batch_start + end;
                }
                Ok::<_, Error>(ControlFlow::Continue(()))
            })
        })?;
        index.finish(Frame { file: path, opening, count, separator: 0..0, closing }, folder)
    }
}
