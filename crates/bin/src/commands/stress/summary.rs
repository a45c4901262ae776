//! What a stress test says at its end. `json.rs` has the same for a script.

use std::{
    ffi::OsStr,
    path::{self, Path},
    time::Duration,
};

use casemill_gen::Amount;
use casemill_stress::{Cause, Coverage, Diagnosis, Finding, SavedFiles, Stress, Usage, Verdict};
use indicatif::{DecimalBytes, HumanCount};

use super::diagnosis;
use crate::{
    shell,
    text::{block, counted, escaped, start_of, stderr_block},
};

/// An input of up to so many bytes is shown. Past so many lines, only its start is.
pub(super) const SHOWN_INPUT_BYTES: usize = 2000;
const SHOWN_INPUT_LINES: usize = 30;

/// A run that waits for less than this has only been started and stopped.
const NOTABLE_IDLE_TIME: Duration = Duration::from_millis(100);

/// A warning gives so many examples of the boards that were not reached.
const SHOWN_EXAMPLES: usize = 3;

pub(super) struct Summary {
    pub(super) stress: Stress,
    pub(super) coverage: Coverage,
    pub(super) elapsed: Duration,
    pub(super) finding: Option<Finding>,
    pub(super) diagnosis: Diagnosis,
    pub(super) saved: Option<SavedFiles>,
}

impl Summary {
    pub(super) fn text(&self) -> String {
        match &self.finding {
            None => self.text_of_pass(),
            Some(finding) => self.text_of_failure(finding),
        }
    }

    /// What a pass does not cover, if the search ended before the program had met every kind of board.
    pub(super) fn warning(&self) -> Option<String> {
        let missed = &self.coverage.not_reached;
        if self.finding.is_some() || missed.is_empty() {
            return None;
        }
        // The name of a kind is a range of sizes, of which some may have passed. So it stands in only
        // where no size is missing, as when the boards differ in their enemies.
        let examples = match &self.coverage.missing_sizes[..] {
            [] => missed.clone(),
            sizes => sizes.iter().map(ToString::to_string).collect(),
        };
        let flag = match self.stress.amount {
            _ if self.stress.time.is_some_and(|time| self.elapsed >= time) => "--time",
            Some(Amount::Bytes(_)) => "--bytes",
            _ => "--cases",
        };
        Some(format!(
            "the search is incomplete; raise {flag}. It has not tried {} of board, such as {}",
            counted(missed.len(), "kind"),
            examples[..examples.len().min(SHOWN_EXAMPLES)].join(", ")
        ))
    }

    fn text_of_pass(&self) -> String {
        let Coverage { cases, bytes, runs, sizes, .. } = &self.coverage;
        let seconds = self.elapsed.as_secs_f64();
        let range =
            self.coverage.extremes().map(|[least, most]| format!(", from {least} to {most}"));
        format!(
            "passed: {} in {}{}\n{} in {}, {seconds:.1} s, {} cases/s, seed {}\nno run took more than {}",
            counted(*cases, "case"),
            counted(sizes.len(), "size"),
            range.unwrap_or_default(),
            DecimalBytes(*bytes),
            counted(*runs, "run"),
            HumanCount((*cases as f64 / seconds) as u64),
            self.stress.seed,
            time_and_memory(self.coverage.usage),
        )
    }

    fn text_of_failure(&self, finding: &Finding) -> String {
        let mut text = format!("{}: {}\n", finding.verdict, self.what_went_wrong(finding));
        let explanation = diagnosis::text(&self.diagnosis);
        // Any input would have failed, so showing this one would only mislead.
        if self.diagnosis.cause.as_ref().is_some_and(Cause::is_setup) {
            text += &format!("the run took {}\n\n{explanation}", time_and_memory(finding.usage));
            return (text + &stderr_block(&finding.stderr)).trim_end().into();
        }
        text += &format!(
            "found after {} and {:.1} s, seed {}\n",
            counted(self.coverage.cases, "right case"),
            self.elapsed.as_secs_f64(),
            self.stress.seed
        );
        text += &format!("the run took {}\n", time_and_memory(finding.usage));
        if !explanation.is_empty() {
            text += &format!("\n{explanation}");
        }
        if !finding.repeats {
            text += "The failure did not repeat on a second run, so the input is not shrunk. Look for \
                     uninitialised memory, a race, or a limit that is only just met.\n";
        }
        text += &input_block(finding);
        text += &block("right answer", start_of(&finding.expected()).lines());
        text += &block("its output", start_of(&finding.output).lines());
        text += &stderr_block(&finding.stderr);
        if let Some(SavedFiles { input, answer, output, stderr, .. }) = &self.saved {
            let mut paths = vec![input, answer, output];
            paths.extend((!finding.stderr.is_empty()).then_some(stderr));
            let lines = [
                format!("saved:   {}", shell::line(paths)),
                format!("replay:  {}", self.replay(input)),
                format!("explain: {}", explain(input, finding)),
            ];
            text.extend(lines.map(|line| format!("\n{}", escaped(&line))));
        }
        text.trim_end().into()
    }

    /// The words that follow the name of the verdict.
    pub(super) fn what_went_wrong(&self, finding: &Finding) -> String {
        let program = &self.stress.program;
        let cases = counted(finding.boards.len(), "case");
        match (finding.verdict, &finding.mismatch, &program.output_file) {
            (Verdict::MalformedOutput, _, Some(name)) if finding.output.is_empty() => {
                format!("it wrote nothing to {}", escaped(&name.to_string_lossy()))
            }
            (_, Some(mismatch), _) => mismatch.to_string(),
            (Verdict::TimeLimit, ..) => {
                let limit = humantime::format_duration(program.time_limit);
                format!("more than {limit} (--time-limit) on {cases}")
            }
            (Verdict::MemoryLimit, ..) if finding.has_filled_heap(program) => {
                let limit = DecimalBytes(program.memory_limit);
                format!(
                    "the Java heap that casemill chose for {limit} (--memory-limit) was full on {cases}"
                )
            }
            (Verdict::MemoryLimit, ..) => {
                format!(
                    "more than {} (--memory-limit) on {cases}",
                    DecimalBytes(program.memory_limit)
                )
            }
            _ => format!("on {cases}"),
        }
    }

    /// A shell command that runs the program on `input` and shows its output.
    pub(super) fn replay(&self, input: &Path) -> String {
        let program = &self.stress.program;
        let quoted = |word: &OsStr| shell::line([word]);
        if program.input_file.is_none() && program.output_file.is_none() {
            // The replay needs no folder of its own, so its paths can stay as the user wrote them.
            let mut here = program.clone();
            here.wants_own_folder = false;
            return format!("{} < {}", shell::line(here.words()), quoted(input.as_os_str()));
        }
        let command = shell::line(program.words());
        let input = quoted(path::absolute(input).as_deref().unwrap_or(input).as_os_str());
        let named = |name: &OsStr| quoted(Path::new(".").join(name).as_os_str());
        let copy =
            program.input_file.as_ref().map(|name| format!("cp {input} {} && ", named(name)));
        let show = program.output_file.as_ref().map(|name| format!(" && cat {}", named(name)));
        format!(
            "(cd \"$(mktemp -d)\" && {}{command} < {input}{})",
            copy.unwrap_or_default(),
            show.unwrap_or_default()
        )
    }
}

/// Such as `0.25 s and 3.10 MB`. Waiting is mentioned only where it outweighs the work.
fn time_and_memory(usage: Usage) -> String {
    let Usage { processor_time, idle_time, peak_memory, .. } = usage;
    let mut time = format!("{:.2} s", processor_time.as_secs_f64());
    if idle_time > processor_time.max(NOTABLE_IDLE_TIME) {
        time += &format!(" ({:.2} s idle)", idle_time.as_secs_f64());
    }
    format!("{time} and {}", DecimalBytes(peak_memory))
}

/// The input of `finding`: whole if it is short, and otherwise its measures.
fn input_block(finding: &Finding) -> String {
    let input = finding.input();
    let text = String::from_utf8_lossy(&input);
    let is_small = input.len() <= SHOWN_INPUT_BYTES;
    if is_small && text.lines().count() <= SHOWN_INPUT_LINES {
        return block("input", text.lines());
    }
    let cases = counted(finding.boards.len(), "case");
    let bytes = DecimalBytes(input.len() as u64);
    let size = finding.boards[finding.case() as usize - 1].size();
    let title = format!("input: {cases}, {bytes}; case {} is {size}", finding.case());
    if is_small { block(&title, start_of(&input).lines()) } else { format!("\n{title}\n") }
}

/// A shell command that proves the right answer of the case that went wrong.
pub(super) fn explain(input: &Path, finding: &Finding) -> String {
    let input = shell::line([shell::path_argument(input)]);
    format!("casemill explain {input} --case {}", finding.case())
}
