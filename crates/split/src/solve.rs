//! Solving an input with a user's program: run the first parts, check them, and pass all outputs on.

use casemill_par::Progress;
use casemill_run::Program;

use crate::{
    CaseFile, Error, Failure, check,
    join::Join,
    schedule::Schedule,
    workers::{Run, Workers},
};

impl CaseFile {
    /// Gives `emit` what `program` would write for the whole input, from up to `threads` runs at a time. The
    /// program's time limit holds for each case, and its other limits for each run. `progress` counts the cases whose output has been given.
    pub fn solve(
        &self,
        program: &Program,
        threads: usize,
        progress: &Progress,
        mut emit: impl FnMut(&[u8]) -> Result<(), casemill_io::Error>,
    ) -> Result<(), Error> {
        let threads = (threads as u64).min(self.cases()).max(1) as usize;
        let mut has_output = false;
        Workers::with(self, program, threads, |workers| {
            let schedule = Schedule::new(self, workers, threads, program.time_limit);
            Solver { file: self, schedule }.solve(|join, part| {
                join.append(part, 0, |text| {
                    has_output |= !text.is_empty();
                    Ok(emit(text)?)
                })?;
                progress.advance(self.bytes(&part.cases)?, part.case_count());
                Ok(())
            })
        })?;
        match &program.output_file {
            Some(name) if !has_output && self.cases() > 0 => {
                Err(Error::NoOutputFile(name.display().to_string()))
            }
            _ => Ok(()),
        }
    }
}

struct Solver<'a> {
    file: &'a CaseFile,
    schedule: Schedule<'a>,
}

impl Solver<'_> {
    fn solve(
        &mut self,
        mut deliver: impl FnMut(Join, &Run) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.file.cases() == 0 {
            let run = self.schedule.run(0..0)?;
            return deliver(Join::default(), &self.unless_failed(run)?);
        }
        let (mut parts, join) = self.check_first_parts()?;
        deliver(join, &parts[0])?;
        // The first of `parts` is always the one that was delivered last. It is kept for another check.
        loop {
            if parts.len() == 1 {
                parts.extend(self.next_part()?);
            }
            let Some(pair @ [_, part]) = parts.first_chunk() else { return Ok(()) };
            if let Some(case) = join.first_unanswered(part) {
                return Err(Error::Unanswered(case));
            }
            if !join.expects_labels_of(part) {
                self.check(&[join], pair)?;
            }
            deliver(join, part)?;
            parts.remove(0);
        }
    }

    /// Runs the first parts, and finds the way to join them that gives the program's own output.
    fn check_first_parts(&mut self) -> Result<(Vec<Run>, Join), Error> {
        let (mut parts, mut costs) = (Vec::new(), Vec::new());
        while !check::can_choose(&costs)
            && let Some(part) = self.next_part()?
        {
            costs.push(part.cost());
            parts.push(part);
        }
        if parts.len() == 1 {
            return Ok((parts, Join::default()));
        }
        let chosen = check::choose(&costs);
        let checked = &parts[chosen.clone()];
        let (join, together) = self.check(&Join::candidates(checked), checked)?;
        self.schedule.sizer.record_check(&costs[chosen], together.cost());
        Ok((parts, join))
    }

    /// Runs the neighbouring `parts` as one. Returns that run, and which of `candidates` gives its output.
    fn check(&mut self, candidates: &[Join], parts: &[Run]) -> Result<(Join, Run), Error> {
        let run = self.schedule.run(parts[0].cases.start..parts[parts.len() - 1].cases.end)?;
        let together = self.unless_failed(run)?;
        let scratch = self.file.folder.path().join("joined");
        Ok((check::find_join(candidates, parts, &together, &scratch)?, together))
    }

    fn next_part(&mut self) -> Result<Option<Run>, Error> {
        self.schedule.next_part()?.map(|part| self.unless_failed(part)).transpose()
    }

    /// `run` if it has ended well. Otherwise its cases are halved for as long as a half fails too.
    fn unless_failed(&mut self, mut run: Run) -> Result<Run, Error> {
        if !run.has_failed() {
            return Ok(run);
        }
        self.schedule.give_up();
        while let Some(half) = self.failing_half(&run)? {
            run = half;
        }
        Err(Error::Failed(
            Failure { cases: run.case_numbers(), outcome: run.outcome.clone() }.into(),
        ))
    }

    fn failing_half(&mut self, run: &Run) -> Result<Option<Run>, Error> {
        if run.case_count() <= 1 {
            return Ok(None);
        }
        let middle = run.cases.start.midpoint(run.cases.end);
        for cases in [run.cases.start..middle, middle..run.cases.end] {
            let half = self.schedule.run(cases)?;
            if half.has_failed() {
                return Ok(Some(half));
            }
        }
        Ok(None)
    }
}
