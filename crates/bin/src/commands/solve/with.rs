//! `casemill solve --with`: answer the cases with a user's program, on all cores.

use std::{
    ffi::{OsStr, OsString},
    time::Duration,
};

use anyhow::Result;
use casemill_ctd::Description;
use casemill_grade::Verdict;
use casemill_io::Output;
use casemill_par::{Mill, Progress};
use casemill_run::Program;
use casemill_split::{CaseFile, Difference, Error, Failure};

use crate::{
    Outcome,
    args::{InputArgs, ProgramArgs},
    files, interrupt, messages,
    progress::Bar,
    shell, text,
};

/// The program that `--with` names. `command` is what stood after `--`.
pub(super) fn build(
    args: &ProgramArgs,
    named: Option<&OsStr>,
    command: &[OsString],
) -> Result<Program> {
    let mut program = args.build(named, command)?;
    program.time_limit = args.time_limit.unwrap_or(Duration::MAX);
    Ok(program)
}

/// Writes what `program` answers for `input`, and counts the cases in `progress`.
pub(super) fn solve(
    program: &Program,
    input: &InputArgs,
    mill: &Mill,
    progress: &Progress,
    mut output: Output,
) -> Result<Outcome> {
    interrupt::watch();
    let description = input.problem.description()?;
    let file = find_cases(input, description.as_ref(), mill)?;
    let (done, cases) = (progress.clone(), file.cases());
    let bar =
        Bar::with_template(Some(cases), "{bar:24} {human_pos} of {human_len} cases", move |bar| {
            bar.set_position(done.cases());
        });
    let solved = file.solve(program, mill.threads(), progress, |text| bar.write(&mut output, text));
    drop(bar);

    let Err(error) = solved else {
        output.finish()?;
        return Ok(Outcome::Success);
    };
    let (details, outcome) = match &error {
        Error::Failed(failure) => {
            let invalid =
                description.and_then(|it| file.require_valid_alone(&it, &failure.cases).err());
            (failure_details(failure, invalid, input), Outcome::Negative)
        }
        Error::Differs(difference) => {
            // A program cannot be blamed for what it does with parts that are no valid inputs.
            if let Some(description) = &description {
                let (first, last) = difference.cases.clone().into_inner();
                for cases in [first..=first, last..=last] {
                    file.require_valid_alone(description, &cases)?;
                }
            }
            (difference_details(difference), Outcome::Failure)
        }
        Error::Unanswered(_) | Error::NoOutputFile(_) => (String::new(), Outcome::Negative),
        _ => return Err(error.into()),
    };
    messages::error(&error.into());
    if !details.is_empty() {
        messages::print(details.trim_end());
    }
    Ok(outcome)
}

fn find_cases(
    input: &InputArgs,
    description: Option<&Description>,
    mill: &Mill,
) -> Result<CaseFile> {
    if let Some(description) = description {
        let mut entry = files::open_entry(&input.file);
        let _bar = Bar::with_template(None, "{spinner} finding the cases", |_| {});
        return Ok(CaseFile::of_described(description, &mut entry)?);
    }
    let mut document = input.open(mill)?;
    let bar = Bar::start(mill.progress(), document.length());
    let file = CaseFile::of_built_in(mill, &mut document);
    drop(bar);
    document.take_warnings().iter().for_each(messages::warning);
    Ok(file?)
}

/// `invalid` says why its cases are no valid input of their own, if they are not.
fn failure_details(failure: &Failure, invalid: Option<Error>, input: &InputArgs) -> String {
    let mut details = String::new();
    if let Some(verdict) = Verdict::of_ending(failure.outcome.ending) {
        details += &format!("  {verdict}\n");
    }
    let (first, last) = failure.cases.clone().into_inner();
    if first < last {
        details += "  no single case repeats it: the program passes each half of these cases\n";
    }
    details += &text::stderr_block(&failure.outcome.stderr);
    if let Some(reason) = invalid {
        details += &format!("\nthe cause may be that {}", text::escaped(&reason.to_string()));
    } else if !failure.cases.is_empty() {
        let list = if first < last { format!("{first}..{last}") } else { first.to_string() };
        details += &format!("\nto get that input:\n    {}\n", extract_command(input, &list));
    }
    details
}

fn extract_command(input: &InputArgs, list: &str) -> String {
    let mut words = vec![OsString::from("casemill"), "extract".into()];
    if let Some(problem) = input.problem.as_argument() {
        words.extend(["-p".into(), problem.into()]);
    }
    if !files::is_dash(&input.file) {
        words.push(shell::path_argument(&input.file).into());
    }
    words.extend(["--cases".into(), list.into()]);
    shell::line(words)
}

fn difference_details(difference: &Difference) -> String {
    let Difference { line, together, split, .. } = difference;
    let common = together.iter().zip(split).take_while(|(one, other)| one == other).count();
    let start = common.saturating_sub(SHOWN_BEFORE_DIFFERENCE);
    format!(
        "  line {line} from one run:   {}\n  line {line} from the parts: {}\n\
         Each case must be answered on its own: without a header, a total, or state from an earlier case.",
        shown(together, start),
        shown(split, start),
    )
}

/// The most bytes of a line that are shown before its first difference, and in all.
const SHOWN_BEFORE_DIFFERENCE: usize = 40;
const SHOWN_BYTES: usize = 80;

/// `line` in quotes from the offset `start` on. Its line end is spelled out, since that may be what differs.
fn shown(line: &[u8], start: usize) -> String {
    if line.is_empty() {
        return "the end of the output".into();
    }
    let end = line.len().min(start + SHOWN_BYTES);
    let dots = |is_clipped: bool| if is_clipped { "…" } else { "" };
    let piece = text::escaped(&String::from_utf8_lossy(&line[start..end]));
    format!("\"{}{piece}{}\"", dots(start > 0), dots(end < line.len()))
}
