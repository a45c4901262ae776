//! A whole file of cases: how many, which part of them, and making them on all cores.
//!
//! A *run* is the cases that an [`Amount`] asks for, usually those of indices 0, 1, 2 and so on. A
//! [`Shard`] is a consecutive share of the run: of 10 cases, shard 2 of 3 has the fourth to the
//! sixth. The file is cut into jobs of about [`JOB_BYTES`], which the mill's threads make and the
//! calling thread passes on in order.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use casemill_io::Answer;
use casemill_knight::SearchLimit;
use casemill_par::Mill;

use crate::{Error, Generator, Scratch, require};

/// For an amount in bytes, the sizes of this many cases are added up exactly. A longer run is
/// estimated from their mean, whose error is far below the tenth that is promised.
const EXACT_CASES: u64 = 1 << 18;

/// The text that one job makes. It is small enough to be still in cache when it is written.
const JOB_BYTES: u64 = 512 << 10;

/// A short file is cut into this many jobs for each thread too, because its answers may be hard.
const JOBS_PER_THREAD: u64 = 16;

/// How much is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Amount {
    /// Exactly so many cases.
    Cases(u64),
    /// Whole cases that come within a tenth of so many bytes.
    Bytes(u64),
}

/// One of several disjoint parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    /// The only part of one.
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    /// Number `part`, from 1, of `parts`.
    pub fn new(part: u64, parts: u64) -> Option<Self> {
        (1..=parts).contains(&part).then_some(Self { part, parts })
    }

    /// Its number, from 1.
    pub fn part(self) -> u64 {
        self.part
    }

    /// The number of parts.
    pub fn parts(self) -> u64 {
        self.parts
    }

    /// Its consecutive share of `0..total`.
    pub fn share(self, total: u64) -> Range<u64> {
        let end = |part| (u128::from(total) * u128::from(part) / u128::from(self.parts)) as u64;
        end(self.part - 1)..end(self.part)
    }
}

/// The cases of one file.
#[derive(Clone, Debug)]
pub struct Stream {
    generator: Generator,
    /// The whole run has the cases below this index, and then those of `tail`.
    head: u64,
    tail: Vec<u64>,
    /// This file's part of the run.
    part: Range<u64>,
}

/// What a job writes into. Once they are emitted, the buffers are used again by a later job.
#[derive(Default)]
struct JobBuffers {
    text: Vec<u8>,
    answers: Vec<Answer>,
    answer_text: Vec<u8>,
}

impl Stream {
    /// The part `shard` of the first `amount` of `generator`. No board is made yet, and the time
    /// does not grow with the amount.
    pub fn new(generator: Generator, amount: Amount, shard: Shard) -> Result<Self, Error> {
        let (head, tail) = match amount {
            Amount::Cases(cases) => (cases, Vec::new()),
            Amount::Bytes(bytes) => generator.run_of_bytes(bytes)?,
        };
        let total = head + tail.len() as u64;
        let parts = shard.parts;
        require!(total > 0, "a file needs at least one case");
        require!(total >= parts, "{parts} parts need as many cases, and there are only {total}");
        let stream = Self { generator, head, tail, part: shard.share(total) };
        let cases = stream.cases();
        let most = stream.generator.bounds.max_cases;
        let plural = if most == 1 { "" } else { "s" };
        require!(
            cases <= most,
            "a file may have at most {most} case{plural} (--max-cases), not {cases}"
        );
        Ok(stream)
    }

    /// The number of cases.
    pub fn cases(&self) -> u64 {
        self.part.end - self.part.start
    }

    /// Gives `emit` the file piece by piece, each with the judge's output for it if `with_answers`,
    /// and moves the mill's progress. Every answer is proven, however long that takes;
    /// [`Stream::write_in_time`] keeps to the mill's time limit for a case.
    pub fn write<E>(
        &self,
        mill: &Mill,
        with_answers: bool,
        emit: impl FnMut(&[u8], &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.write_pieces(mill, with_answers, None, |_| unreachable!("there is no limit"), emit)
    }

    /// [`Stream::write`], but the first case that is not proven within the mill's `case_time_limit`
    /// ends it with [`casemill_par::Error::TimeLimit`]. `emit` has then had the cases before that one.
    pub fn write_in_time<E: From<casemill_par::Error>>(
        &self,
        mill: &Mill,
        with_answers: bool,
        emit: impl FnMut(&[u8], &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.write_pieces(mill, with_answers, mill.config().case_time_limit, E::from, emit)
    }

    fn write_pieces<E>(
        &self,
        mill: &Mill,
        with_answers: bool,
        case_time_limit: Option<Duration>,
        to_error: fn(casemill_par::Error) -> E,
        mut emit: impl FnMut(&[u8], &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let problem = self.generator.problem;
        let largest = self.generator.sizes.largest();
        let mut frame = Vec::new();
        problem.write_start(self.cases(), &mut frame);
        emit(&frame, &[])?;

        let share = self.cases().div_ceil(JOBS_PER_THREAD * mill.threads() as u64);
        let job_cases = (JOB_BYTES / problem.case_bytes(largest)).clamp(1, share);
        let job_memory =
            job_cases * problem.case_bytes(largest) + largest.cells() * size_of::<u32>() as u64;
        // A job takes its buffers only when it begins, so that few are in use and those stay in cache.
        let spare = Mutex::new(Vec::<JobBuffers>::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let jobs = self.part.clone().step_by(job_cases as usize).map(|start| {
            let places = start..self.part.end.min(start.saturating_add(job_cases));
            (places, job_memory as usize)
        });
        // After an error, the searches of later jobs must end too, or the error would wait for them.
        let has_failed = AtomicBool::new(false);
        let limit = SearchLimit { time: case_time_limit, stop: &|| has_failed.load(Relaxed) };
        let work = |places: Range<u64>, scratch: &mut Option<Scratch>| {
            let scratch = scratch.get_or_insert_with(|| Scratch::for_mill(mill));
            let mut buffers = spare().pop().unwrap_or_default();
            let JobBuffers { text, answers, answer_text } = &mut buffers;
            text.clear();
            answers.clear();
            answer_text.clear();
            let indices = places.clone().map(|place| self.index(place));
            let wanted = with_answers.then_some(&mut *answers);
            let appended = self.generator.append_within(indices, text, wanted, scratch, limit);
            for (answer, place) in answers.iter().zip(places.clone()) {
                answer.write(place - self.part.start + 1, answer_text);
            }
            let next_case = places.start - self.part.start + answers.len() as u64 + 1;
            let cases = appended
                .map(|()| places.end - places.start)
                .map_err(|unproven| casemill_par::Error::time_limit(next_case, unproven));
            (cases, buffers)
        };
        mill.map_in_order(jobs, work, |(cases, buffers)| {
            let cases = emit(&buffers.text, &buffers.answer_text)
                .and_then(|()| cases.map_err(to_error))
                .inspect_err(|_| has_failed.store(true, Relaxed))?;
            mill.progress().advance(buffers.text.len() as u64, cases);
            spare().push(buffers);
            Ok(())
        })?;

        frame.clear();
        problem.write_end(&mut frame);
        emit(&frame, &[])
    }

    /// The generator's index of the case at `place` in the run.
    #[inline]
    fn index(&self, place: u64) -> u64 {
        place.checked_sub(self.head).map_or(place, |nth| self.tail[nth as usize])
    }
}

impl Generator {
    /// Chooses a run of about `target` bytes, from the sizes alone, and returns its head and tail.
    ///
    /// Cases are taken in order while they fit. One that would overshoot the target by more than a
    /// tenth is skipped, and smaller ones after it are taken instead: those are the tail.
    fn run_of_bytes(&self, target: u64) -> Result<(u64, Vec<u64>), Error> {
        let mut frame = Vec::new();
        let (mut head, mut tail) = (0, Vec::new());
        let mut sum = 0;
        let mut length = |sum: u64, cases: u64| {
            frame.clear();
            self.problem.write_start(cases, &mut frame);
            self.problem.write_end(&mut frame);
            sum + frame.len() as u64
        };
        let mut distance_to_target = u64::MAX;
        let mut smallest = u64::MAX;
        for index in 0..EXACT_CASES {
            let bytes = self.problem.case_bytes(self.size(index));
            let length_with_case = length(sum + bytes, head + tail.len() as u64 + 1);
            smallest = smallest.min(bytes);
            if distance_to_target <= target / 10
                && length_with_case.abs_diff(target) >= distance_to_target
            {
                return Ok((head, tail));
            } else if length_with_case <= target.saturating_add(target / 10) {
                if index == head {
                    head += 1;
                } else {
                    tail.push(index);
                }
                (sum, distance_to_target) = (sum + bytes, length_with_case.abs_diff(target));
            }
        }
        if head == EXACT_CASES {
            return Ok((
                (u128::from(target) * u128::from(EXACT_CASES) / u128::from(sum)) as u64,
                tail,
            ));
        }
        require!(
            distance_to_target <= target / 10,
            "whole cases of these sizes, {smallest} bytes or more each, do not come within 10% of \
             {target} bytes; use --cases, or change the sizes"
        );
        Ok((head, tail))
    }
}
