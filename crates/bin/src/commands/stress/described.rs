//! `stress` for a problem that is not built in.

use std::{path::Path, time::Duration};

use anyhow::{Result, anyhow};
use casemill_grade::Check;
use casemill_stress::{
    DescribedCoverage, DescribedFinding, DescribedStress, Diagnosis, Error, SavedFiles, ToolFailure,
};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value, json};

use super::{
    Args, steps,
    summary::{Failure, Passed, Size, Summary, input_block},
};
use crate::{
    args::refuse_unless_built_in,
    messages, shell,
    text::{counted, escaped, start_of, stderr_block},
};

const NOUN: &str = "input";

/// Of an input that is too long to show, the first line is shown if it has at most so many bytes.
const SHOWN_FIRST_LINE_BYTES: usize = 40;

/// There is a warning if more inputs than this were passed over for each that was used.
const UNREMARKED_PASSED_OVER_PER_INPUT: u64 = 9;

/// Tests the program by the description at `path`, if there is one. Returns `None` once it has reported that a
/// reference, a generator or a checker has failed.
pub(super) fn run(args: &Args, path: Option<&Path>) -> Result<Option<Summary>> {
    refuse_unless_built_in(
        args.sizes.given_flag().or(args.bounds.given_flag()).or(args.search.given_flag()),
    )?;
    let stress = stress(args, path)?;
    let mill = args.search.mill()?;
    let (searched, elapsed) = steps::search(&mill, NOUN, || stress.search(&mill));
    let (coverage, suspect) = match searched {
        Err(Error::Tool(failure)) => {
            report_tool_failure(&failure, &args.save);
            return Ok(None);
        }
        searched => searched?,
    };

    let (mut failure, mut is_shrinking_cut_short) = (None, false);
    let (remarks, warnings);
    if let Some(suspect) = suspect {
        let finding = steps::shrink(suspect.verdict(), || stress.shrink(suspect))?;
        let saved = steps::save(&args.save, |folder| finding.save_all(folder));
        let diagnosis = steps::diagnose(|| stress.diagnose(&finding, &coverage));
        (remarks, warnings) =
            (remarks_on_finding(&finding, &stress), warnings_on_finding(&finding));
        is_shrinking_cut_short = finding.is_shrinking_cut_short;
        failure = Some(failure_of(finding, &stress, diagnosis, saved));
    } else {
        remarks = remarks_on_pass(&coverage, &stress);
        warnings = warnings_on_pass(args, &coverage, &stress, elapsed);
    }
    Ok(Some(Summary {
        problem: path.map(|path| path.display().to_string()),
        program: stress.program,
        seed: stress.seed,
        shard: stress.shard,
        elapsed,
        given: args.inputs.from.as_ref().map(|file| file.display().to_string()),
        own_fields: own_fields(&coverage, is_shrinking_cut_short),
        passed: passed(coverage),
        failure,
        remarks,
        warnings,
    }))
}

fn stress(args: &Args, path: Option<&Path>) -> Result<DescribedStress> {
    let mut stress = DescribedStress::new(args.inputs.inputs(path)?, args.build_program()?);
    (stress.reference, stress.check) = args.reference.build(&args.program)?;
    stress.validator = args.inputs.validator()?;
    stress.sources = args.sources();
    stress.seed = args.series.seed();
    stress.shard = args.series.shard();
    stress.amount = args.series.amount();
    stress.time = args.time(stress.time);
    stress.shrink_time = args.shrink_time.unwrap_or(stress.shrink_time);
    Ok(stress)
}

/// Prints `failure` as an error, and saves its input in `folder`.
fn report_tool_failure(failure: &ToolFailure, folder: &Path) {
    messages::error(&anyhow!("{}", failure.message));
    let mut details = String::new();
    if let Some(input) = &failure.input {
        details += &input_block(input, &measures(input));
    }
    details += &stderr_block(&failure.stderr);
    if let Some(path) = steps::save(folder, |folder| failure.save(folder)).flatten() {
        details += &format!("\nsaved: {}", escaped(&shell::line([path])));
    }
    if !details.is_empty() {
        messages::print(details.trim_end());
    }
}

fn passed(coverage: DescribedCoverage) -> Passed {
    let extremes = coverage.lengths.first().zip(coverage.lengths.last());
    Passed {
        noun: NOUN,
        cases: coverage.cases,
        bytes: coverage.bytes,
        runs: coverage.cases,
        sizes: coverage.lengths.len(),
        extremes: extremes.map(|(&least, &most)| [size(least), size(most)]),
        not_reached: coverage.not_reached,
        usage: coverage.usage,
    }
}

fn own_fields(
    coverage: &DescribedCoverage,
    is_shrinking_cut_short: bool,
) -> Vec<(&'static str, Value)> {
    vec![
        ("checked", json!(coverage.checked)),
        ("largest_checked", json!(coverage.longest_checked.map(|bytes| size(bytes).json))),
        ("beyond_reference", json!(coverage.beyond_reference)),
        ("rejected", json!(coverage.rejected)),
        ("not_generated", json!(coverage.not_generated)),
        ("max_values", json!(coverage.max_values)),
        ("shrinking_cut_short", json!(is_shrinking_cut_short)),
    ]
}

/// What a pass does and does not show.
fn remarks_on_pass(coverage: &DescribedCoverage, stress: &DescribedStress) -> Vec<String> {
    let &DescribedCoverage { cases, checked, rejected, not_generated, .. } = coverage;
    let mut remarks = Vec::new();
    if stress.reference.is_none() && matches!(stress.check, Check::Words(_)) {
        remarks.push(
            "no output was checked: without --reference, only crashes and limits are looked for"
                .into(),
        );
    } else if checked < cases {
        remarks.push(format!(
            "the reference answered {}, of up to {}; the other {} had only to keep to the limits and not crash",
            counted(checked, NOUN),
            DecimalBytes(coverage.longest_checked.unwrap_or_default()),
            HumanCount(cases - checked),
        ));
    }
    if !coverage.beyond_reference.is_empty() {
        remarks.push(format!(
            "the reference needs too much time or memory from: {}",
            coverage.beyond_reference.join("; ")
        ));
    }
    if rejected > 0 {
        remarks.push(format!("the validator rejected {}", counted(rejected, "more input")));
    }
    if not_generated > 0 {
        remarks.push(format!(
            "{} could not be made to meet an assertion",
            counted(not_generated, "more input")
        ));
    }
    if let Some(values) = coverage.max_values {
        remarks.push(format!(
            "inputs were kept to {} values, though the description may allow more",
            HumanCount(values)
        ));
    }
    remarks
}

fn warnings_on_pass(
    args: &Args,
    coverage: &DescribedCoverage,
    stress: &DescribedStress,
    elapsed: Duration,
) -> Vec<String> {
    let DescribedCoverage { cases, rejected, not_generated, not_reached, .. } = coverage;
    let passed_over = rejected + not_generated;
    let mut warnings = Vec::new();
    if passed_over > UNREMARKED_PASSED_OVER_PER_INPUT * cases {
        warnings.push(format!(
            "only {} of {} could be used; --generator can make the legal ones directly",
            HumanCount(*cases),
            counted(cases + passed_over, NOUN)
        ));
    }
    if let Some(largest) = not_reached.first() {
        let kinds = format!("{} of input", counted(not_reached.len(), "kind"));
        warnings.push(match passed_over {
            0 => args.incomplete_warning(stress.time, elapsed, &kinds, not_reached),
            _ => format!(
                "the search is incomplete: it got no legal example of {kinds}, such as {largest}; --generator can make them directly"
            ),
        });
    }
    warnings
}

fn remarks_on_finding(finding: &DescribedFinding, stress: &DescribedStress) -> Vec<String> {
    let mut remarks = Vec::new();
    if (finding.input.len() as u64) < finding.original_bytes {
        let lengths = [finding.original_bytes, finding.input.len() as u64].map(DecimalBytes);
        remarks.push(format!("shrunk from {} to {}", lengths[0], lengths[1]));
    }
    if finding.is_shrinking_cut_short && !stress.shrink_time.is_zero() {
        remarks.push(
            "shrinking ran out of time; a longer --shrink-time may give a smaller input".into(),
        );
    }
    if stress.reference.is_some() && finding.expected.is_none() {
        remarks.push(
            "the reference does not manage this input, so its right answer is not known".into(),
        );
    }
    remarks
}

fn warnings_on_finding(finding: &DescribedFinding) -> Vec<String> {
    let warning = "the reference has written nothing for any input; if it opens files by name, give \
                   --input-file and --output-file";
    Vec::from_iter(
        (finding.is_reference_silent && finding.message.is_some()).then(|| warning.into()),
    )
}

fn failure_of(
    finding: DescribedFinding,
    stress: &DescribedStress,
    diagnosis: Diagnosis,
    saved: Option<SavedFiles>,
) -> Failure {
    let size = size(finding.input.len() as u64);
    let difference = finding.difference.as_ref();
    Failure {
        verdict: finding.verdict,
        repeats: finding.repeats,
        amount: format!("an input of {}", size.text),
        measures: measures(&finding.input),
        cases: 1,
        case: 1,
        size,
        wrong_output: finding.message.as_deref().map(first_line),
        expected: difference.and_then(|it| it.expected.clone()),
        found: difference.and_then(|it| it.found.clone()),
        has_filled_heap: finding.has_filled_heap(&stress.program),
        input: finding.input,
        right_output: finding.expected,
        output: finding.output,
        stderr: finding.stderr,
        usage: finding.usage,
        diagnosis,
        saved,
        explain: None,
    }
}

/// The start of what a comparison or a checker has said of an output, fit for one line.
fn first_line(message: &str) -> String {
    escaped(start_of(message.as_bytes()).lines().next().unwrap_or("the checker refuses the output"))
}

fn measures(input: &[u8]) -> String {
    let lines = input.iter().filter(|&&byte| byte == b'\n').count();
    let first =
        String::from_utf8_lossy(input.split(|&byte| byte == b'\n').next().unwrap_or_default());
    // The first line usually holds the counts, which say more than the length does.
    let start = if first.len() <= SHOWN_FIRST_LINE_BYTES {
        format!("; the first is `{}`", escaped(&first))
    } else {
        String::new()
    };
    format!("{} in {}{start}", DecimalBytes(input.len() as u64), counted(lines, "line"))
}

fn size(bytes: u64) -> Size {
    Size { text: DecimalBytes(bytes).to_string(), json: json!({ "bytes": bytes }) }
}
