//! What a stress test says at its end.

use std::{
    ffi::OsStr,
    path::{self, Path, PathBuf},
    time::Duration,
};

use casemill_io::Size;
use casemill_stress::{Coverage, Finding, Stress, Verdict};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value, json};

use crate::{
    shell,
    text::{counted, escaped},
};

/// An input of up to so many bytes is shown.
const SHOWN_INPUT_BYTES: usize = 2000;

/// The most lines of a program's text that are shown, and the most characters of each.
const SHOWN_LINES: usize = 12;
const SHOWN_CHARACTERS: usize = 200;

pub(super) struct Summary {
    pub(super) stress: Stress,
    pub(super) coverage: Coverage,
    pub(super) elapsed: Duration,
    pub(super) finding: Option<Finding>,
    /// The finding's input, answers and output.
    pub(super) saved: Option<[PathBuf; 3]>,
}

impl Summary {
    pub(super) fn text(&self) -> String {
        match &self.finding {
            None => self.text_of_pass(),
            Some(finding) => self.text_of_failure(finding),
        }
    }

    fn text_of_pass(&self) -> String {
        let Coverage { cases, bytes, runs, sizes, .. } = &self.coverage;
        let seconds = self.elapsed.as_secs_f64();
        let range =
            self.coverage.extremes().map(|[least, most]| format!(", from {least} to {most}"));
        format!(
            "passed: {} in {}{}\n{} in {}, {seconds:.1} s, {} cases/s, seed {}",
            counted(*cases, "case"),
            counted(sizes.len(), "size"),
            range.unwrap_or_default(),
            DecimalBytes(*bytes),
            counted(*runs, "run"),
            HumanCount((*cases as f64 / seconds) as u64),
            self.stress.seed,
        )
    }

    fn text_of_failure(&self, finding: &Finding) -> String {
        let mut text = format!("{}: {}\n", finding.verdict, self.cause(finding));
        text += &format!(
            "found after {} and {:.1} s, seed {}\n",
            counted(self.coverage.cases, "right case"),
            self.elapsed.as_secs_f64(),
            self.stress.seed
        );
        if !finding.repeats {
            text += "The failure did not repeat on a second run, so the input is not shrunk. Look for \
                     uninitialised memory, a race, or a limit that is only just met.\n";
        }
        let input = finding.input();
        text += &if input.len() <= SHOWN_INPUT_BYTES {
            block("input", String::from_utf8_lossy(&input).lines())
        } else {
            let cases = counted(finding.boards.len(), "case");
            let bytes = DecimalBytes(input.len() as u64);
            let size = finding.boards[finding.case() as usize - 1].size();
            format!("\ninput: {cases}, {bytes}; case {} is {size}\n", finding.case())
        };
        text += &block("right answer", start_of(&finding.expected()).lines());
        text += &block("its output", start_of(&finding.output).lines());
        if !finding.stderr.is_empty() {
            let stderr = String::from_utf8_lossy(&finding.stderr);
            let skipped = stderr.lines().count().saturating_sub(SHOWN_LINES);
            text += &block("end of its standard error", stderr.lines().skip(skipped));
        }
        if let Some(paths @ [input, ..]) = &self.saved {
            let lines = [
                format!("saved:   {}", shell::line(paths)),
                format!("replay:  {}", self.replay(input)),
                format!("explain: {}", explain(input, finding)),
            ];
            text.extend(lines.map(|line| format!("\n{}", escaped(&line))));
        }
        text.trim_end().into()
    }

    pub(super) fn json(&self) -> Value {
        let Self { stress, coverage, finding, .. } = self;
        json!({
            "verdict": finding.as_ref().map_or("passed", |finding| finding.verdict.name()),
            "problem": stress.recipe.problem.name(),
            "seed": stress.seed,
            "shard": format!("{}/{}", stress.shard.part(), stress.shard.parts()),
            "cases": coverage.cases,
            "bytes": coverage.bytes,
            "runs": coverage.runs,
            "seconds": self.elapsed.as_secs_f64(),
            "sizes": coverage.sizes.len(),
            "smallest": coverage.extremes().map(|[least, _]| sides(least)),
            "largest": coverage.extremes().map(|[_, most]| sides(most)),
            "failure": finding.as_ref().map(|finding| self.json_of_failure(finding)),
        })
    }

    fn json_of_failure(&self, finding: &Finding) -> Value {
        let input = finding.input();
        let case = finding.case();
        let path = |nth: usize| self.saved.as_ref().map(|paths| paths[nth].display().to_string());
        let saved_input = self.saved.as_ref().map(|[input, ..]| input);
        json!({
            "message": self.cause(finding),
            "repeats": finding.repeats,
            "signal": finding.verdict.signal(),
            "status": if let Verdict::Status(status) = finding.verdict { Some(status) } else { None },
            "cases": finding.boards.len(),
            "case": case,
            "size": sides(finding.boards[case as usize - 1].size()),
            "input": (input.len() <= SHOWN_INPUT_BYTES).then(|| String::from_utf8_lossy(&input)),
            "expected": finding.answers[case as usize - 1].to_string(),
            "found": finding.mismatch.as_ref().and_then(|mismatch| mismatch.found.as_ref()),
            "stderr": String::from_utf8_lossy(&finding.stderr),
            "files": { "input": path(0), "answer": path(1), "output": path(2) },
            "replay": saved_input.map(|input| self.replay(input)),
            "explain": saved_input.map(|input| explain(input, finding)),
        })
    }

    /// What went wrong, to follow the name of the verdict.
    fn cause(&self, finding: &Finding) -> String {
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
    fn replay(&self, input: &Path) -> String {
        let program = &self.stress.program;
        let quoted = |word: &OsStr| shell::line([word]);
        let command = shell::line(program.words());
        if !program.has_own_folder() {
            return format!("{command} < {}", quoted(input.as_os_str()));
        }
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

fn sides(size: Size) -> Value {
    json!({ "rows": size.rows(), "cols": size.cols() })
}

/// A shell command that proves the right answer of the case that went wrong.
fn explain(input: &Path, finding: &Finding) -> String {
    let input = shell::line([shell::path_argument(input)]);
    format!("casemill explain {input} --case {}", finding.case())
}

/// The first lines of a program's text, with `…` where they are clipped.
fn start_of(text: &[u8]) -> String {
    let clipped = |line: &str| match line.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…\n", &line[..end]),
        None => format!("{line}\n"),
    };
    let text = String::from_utf8_lossy(text);
    let more = text.lines().nth(SHOWN_LINES).map(|_| "…".to_owned());
    text.lines().take(SHOWN_LINES).map(clipped).chain(more).collect()
}

/// `lines` indented under `title`, with control characters escaped.
fn block<'a>(title: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let lines: String = lines.map(|line| format!("    {}\n", escaped(line))).collect();
    if lines.is_empty() { format!("\n{title}: none\n") } else { format!("\n{title}:\n{lines}") }
}
