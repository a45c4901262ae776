//! The result of a stress test as one JSON object.

use std::ffi::OsString;

use casemill_io::Size;
use casemill_stress::{Cause, Finding, Verdict};
use serde_json::{Value, json};

use super::{
    diagnosis,
    summary::{SHOWN_INPUT_BYTES, Summary, explain},
};

impl Summary {
    pub(super) fn json(&self) -> Value {
        let Self { stress, coverage, finding, .. } = self;
        let usage = finding.as_ref().map_or(coverage.usage, |finding| finding.usage);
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
            "complete": coverage.not_reached.is_empty(),
            "not_reached": coverage.not_reached,
            "run_seconds": usage.processor_time.as_secs_f64(),
            "memory_bytes": usage.peak_memory,
            "fails_sample": self.diagnosis.fails_sample,
            "likely_cause": self.diagnosis.cause.as_ref().map(json_of_cause),
            "likely_mistake": self.diagnosis.mistakes.first().map(|mistake| mistake.name),
            "failure": finding.as_ref().map(|finding| self.json_of_failure(finding)),
        })
    }

    fn json_of_failure(&self, finding: &Finding) -> Value {
        let input = finding.input();
        let case = finding.case();
        let saved = self.saved.as_ref();
        let saved_input = saved.map(|saved| &saved.input);
        json!({
            "message": self.what_went_wrong(finding),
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
            "files": {
                "input": saved.map(|saved| saved.input.to_string_lossy()),
                "answer": saved.map(|saved| saved.answer.to_string_lossy()),
                "output": saved.map(|saved| saved.output.to_string_lossy()),
                "stderr": saved.map(|saved| saved.stderr.to_string_lossy()),
            },
            "replay": saved_input.map(|input| self.replay(input)),
            "explain": saved_input.map(|input| explain(input, finding)),
        })
    }
}

fn json_of_cause(cause: &Cause) -> Value {
    let files = if let Cause::NamedFiles(files) = cause { Some(files) } else { None };
    let name = |name: &Option<OsString>| Some(name.as_ref()?.display().to_string());
    json!({
        "kind": cause.name(),
        "message": diagnosis::message(cause),
        "input_file": files.and_then(|files| name(&files.input)),
        "output_file": files.and_then(|files| name(&files.output)),
    })
}

fn sides(size: Size) -> Value {
    json!({ "rows": size.rows(), "cols": size.cols() })
}
