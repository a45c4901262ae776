//! `stress` for the puzzle and the knight.

use anyhow::Result;
use casemill_io::Problem;
use casemill_stress::{Coverage, Diagnosis, Finding, SavedFiles, Stress};
use indicatif::DecimalBytes;
use serde_json::json;

use super::{
    Args, steps,
    summary::{Failure, Passed, Size, Summary},
};
use crate::{args::refuse_for_built_in, shell, text::counted};

const NOUN: &str = "case";

pub(super) fn run(args: &Args, problem: Problem) -> Result<Summary> {
    refuse_for_built_in(args.inputs.given_flag().or(args.reference.given_flag()), problem)?;
    let stress = stress(args, problem)?;
    let mill = args.search.mill()?;
    let (searched, elapsed) = steps::search(&mill, NOUN, || stress.search(&mill));
    let (coverage, suspect) = searched?;

    let mut failure = None;
    let mut warnings = Vec::new();
    if let Some(suspect) = suspect {
        let finding = steps::shrink(suspect.verdict(), || stress.shrink(suspect))?;
        let saved = steps::save(&args.save, |folder| finding.save_all(folder));
        let diagnosis = steps::diagnose(|| stress.diagnose(&finding, &coverage, &mill));
        failure = Some(failure_of(finding, &stress, diagnosis, saved));
    } else if !coverage.not_reached.is_empty() {
        // The name of a kind is a range of sizes, of which some may have passed. So it stands in only
        // where no size is missing, as when the boards differ in their enemies.
        let examples = match &coverage.missing_sizes[..] {
            [] => coverage.not_reached.clone(),
            sizes => sizes.iter().map(ToString::to_string).collect(),
        };
        let kinds = format!("{} of board", counted(coverage.not_reached.len(), "kind"));
        warnings.push(args.incomplete_warning(stress.time, elapsed, &kinds, &examples));
    }
    Ok(Summary {
        problem: Some(problem.name().into()),
        program: stress.program,
        seed: stress.seed,
        shard: stress.shard,
        elapsed,
        given: None,
        passed: passed(coverage),
        failure,
        remarks: Vec::new(),
        own_fields: Vec::new(),
        warnings,
    })
}

fn stress(args: &Args, problem: Problem) -> Result<Stress> {
    let mut stress = Stress::new(problem, args.build_program()?);
    stress.sources = args.sources();
    stress.recipe.bounds = args.bounds.apply(stress.recipe.bounds)?;
    args.sizes.apply(&mut stress.recipe);
    stress.seed = args.series.seed();
    stress.shard = args.series.shard();
    stress.amount = args.series.amount();
    stress.time = args.time(stress.time);
    stress.shrink_time = args.shrink_time.unwrap_or(stress.shrink_time);
    Ok(stress)
}

fn passed(coverage: Coverage) -> Passed {
    Passed {
        noun: NOUN,
        cases: coverage.cases,
        bytes: coverage.bytes,
        runs: coverage.runs,
        sizes: coverage.sizes.len(),
        extremes: coverage.extremes().map(|extremes| extremes.map(size)),
        not_reached: coverage.not_reached,
        usage: coverage.usage,
    }
}

fn failure_of(
    finding: Finding,
    stress: &Stress,
    diagnosis: Diagnosis,
    saved: Option<SavedFiles>,
) -> Failure {
    let (input, case) = (finding.input(), finding.case());
    let amount = counted(finding.boards.len(), NOUN);
    let size = size(finding.boards[case as usize - 1].size());
    let explain = |saved: &SavedFiles| {
        let input = shell::line([shell::path_argument(&saved.input)]);
        format!("casemill explain {input} --case {case}")
    };
    Failure {
        verdict: finding.verdict,
        repeats: finding.repeats,
        measures: format!(
            "{amount}, {}; case {case} is {}",
            DecimalBytes(input.len() as u64),
            size.text
        ),
        input,
        amount,
        cases: finding.boards.len(),
        case,
        size,
        right_output: Some(finding.expected()),
        wrong_output: finding.mismatch.as_ref().map(ToString::to_string),
        expected: Some(finding.answers[case as usize - 1].to_string()),
        has_filled_heap: finding.has_filled_heap(&stress.program),
        found: finding.mismatch.and_then(|mismatch| mismatch.found),
        output: finding.output,
        stderr: finding.stderr,
        usage: finding.usage,
        diagnosis,
        explain: saved.as_ref().map(explain),
        saved,
    }
}

fn size(size: casemill_io::Size) -> Size {
    Size { text: size.to_string(), json: json!({ "rows": size.rows(), "cols": size.cols() }) }
}
