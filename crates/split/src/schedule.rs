//! Keeping every worker busy with parts, and handing the finished ones on in the order of the input.
//!
//! All of this happens on the calling thread. It starts parts whenever it waits for a run, so a slow reader
//! of the output slows the programs too. A slow part does not: the outputs after it wait on disk.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    time::Duration,
};

use casemill_run::Ending;

use crate::{
    CaseFile, Error,
    sizes::PartSizer,
    workers::{Job, Run, Workers},
};

/// A part of several cases has at most this many times the bytes of an average part, since long cases tend
/// to be costly. And as it is copied, it has at most [`MAX_PART_BYTES`].
const PART_BYTES_FACTOR: u64 = 2;
const MAX_PART_BYTES: u64 = 256 << 20;

pub(crate) struct Schedule<'a> {
    file: &'a CaseFile,
    workers: Workers<'a>,
    threads: usize,
    /// The user's limit for each case.
    time_limit: Duration,
    pub(crate) sizer: PartSizer,
    /// The cases before this one are in some part.
    cases_cut: u64,
    /// The cases before this one have been handed on.
    cases_done: u64,
    /// The pieces of stopped parts that are not started yet, by their first case.
    pieces: BTreeMap<u64, Range<u64>>,
    /// The finished parts that are not handed on yet, by their first case.
    finished: HashMap<u64, Run>,
    /// The first case of the earliest part that has failed. No part after it is started.
    failed_at: u64,
    jobs_started: u64,
    jobs_running: usize,
}

impl<'a> Schedule<'a> {
    pub(crate) fn new(
        file: &'a CaseFile,
        workers: Workers<'a>,
        threads: usize,
        time_limit: Duration,
    ) -> Self {
        Self {
            file,
            workers,
            threads,
            time_limit,
            sizer: PartSizer::new(file.cases(), threads),
            cases_cut: 0,
            cases_done: 0,
            pieces: BTreeMap::new(),
            finished: HashMap::new(),
            failed_at: u64::MAX,
            jobs_started: 0,
            jobs_running: 0,
        }
    }

    /// Waits for the next part. It must not be called again after one that has failed.
    pub(crate) fn next_part(&mut self) -> Result<Option<Run>, Error> {
        while self.cases_done < self.file.cases() {
            self.start_parts()?;
            if let Some(part) = self.finished.remove(&self.cases_done) {
                self.cases_done = part.cases.end;
                return Ok(Some(part));
            }
            let (_, part) = self.next_finished()?;
            self.accept_part(part);
        }
        Ok(None)
    }

    /// Runs the program on `cases` as soon as a worker is free. The others go on with parts meanwhile.
    pub(crate) fn run(&mut self, cases: Range<u64>) -> Result<Run, Error> {
        let case_count = u32::try_from(cases.end - cases.start).unwrap_or(u32::MAX);
        let id = self.start(cases, self.time_limit.saturating_mul(case_count.max(1)));
        loop {
            self.start_parts()?;
            match self.next_finished()? {
                (job, run) if job.id == id => return Ok(run),
                (_, part) => self.accept_part(part),
            }
        }
    }

    /// Starts no more parts.
    pub(crate) fn give_up(&mut self) {
        self.failed_at = 0;
    }

    fn start_parts(&mut self) -> Result<(), Error> {
        while self.jobs_running < self.threads {
            let cases = match self.pieces.pop_first() {
                Some((_, piece)) => piece,
                None if self.cases_cut < self.file.cases() => self.cut_part()?,
                None => break,
            };
            if cases.start >= self.failed_at {
                break;
            }
            let patience = self.sizer.patience(cases.end - cases.start).unwrap_or(Duration::MAX);
            self.start(cases, self.time_limit.min(patience));
        }
        Ok(())
    }

    fn cut_part(&mut self) -> Result<Range<u64>, Error> {
        // With one thread nothing is gained by cutting, and one run needs no check.
        if self.threads == 1 {
            self.cases_cut = self.file.cases();
            return Ok(0..self.cases_cut);
        }
        let average_bytes = self.file.bytes(&(0..self.file.cases()))? / self.sizer.parts();
        let most_bytes = MAX_PART_BYTES.min(PART_BYTES_FACTOR * average_bytes);
        let start = self.cases_cut;
        let mut size = self.sizer.next_size(start);
        while size > 1 && self.file.bytes(&(start..start + size))? > most_bytes {
            size /= 2;
        }
        self.cases_cut += size;
        Ok(start..start + size)
    }

    fn start(&mut self, cases: Range<u64>, time_limit: Duration) -> u64 {
        let id = self.jobs_started;
        self.workers.start(Job { id, cases, time_limit });
        self.jobs_started += 1;
        self.jobs_running += 1;
        id
    }

    fn next_finished(&mut self) -> Result<(Job, Run), Error> {
        self.jobs_running -= 1;
        self.workers.next_finished()
    }

    fn accept_part(&mut self, part: Run) {
        let Range { start, end } = part.cases;
        // The user has not chosen the parts, so only a single case can be blamed for its time.
        if part.outcome.ending == Ending::TimeLimit && part.case_count() > 1 {
            let size = self.sizer.record_stop(part.case_count(), part.cost());
            for first in (start..end).step_by(size as usize) {
                self.pieces.insert(first, first..end.min(first + size));
            }
            return;
        }
        if part.has_failed() {
            self.failed_at = self.failed_at.min(start);
        } else {
            self.sizer.record_run(part.case_count(), part.cost());
        }
        self.finished.insert(start, part);
    }
}
