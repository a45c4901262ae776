//! Putting the likely reason for a failure into words.

use casemill_stress::{Cause, Diagnosis, MistakeMatch};

use crate::{
    named_files,
    text::{counted, escaped},
};

/// What `diagnosis` has learnt, as whole lines. It is empty if that is nothing.
pub(super) fn text(diagnosis: &Diagnosis) -> String {
    let mut lines = Vec::new();
    if diagnosis.fails_sample == Some(true) {
        lines.push("it fails on the statement's sample".to_owned());
    }
    lines.extend(diagnosis.cause.iter().map(|cause| format!("likely cause: {}", message(cause))));
    if let [first, others @ ..] = &diagnosis.mistakes[..] {
        let named = |mistake: &MistakeMatch| format!("`{}`: {}", mistake.name, mistake.about);
        lines.push(format!("it behaves like {}", named(first)));
        lines.extend(others.iter().map(|other| format!("or like {}", named(other))));
        lines.push(format!(
            "(wrong in the same way on {}, and right on the other {})",
            counted(first.wrong, "board"),
            first.right
        ));
    }
    lines.iter().map(|line| escaped(line) + "\n").collect()
}

pub(super) fn message(cause: &Cause) -> String {
    match cause {
        Cause::NotStarted => {
            "the program did not start; check the command, and its class path, script or modules"
                .into()
        }
        Cause::NamedFiles(files) => named_files::advice(files),
        Cause::NoOutput => {
            "it gives no output at all. If it opens files by name, --input-file and \
            --output-file must have those names, and otherwise be left out"
                .into()
        }
        Cause::CostPerCase => {
            "it pays a high price for each case, however small, such as clearing a \
            huge table. If your judge's files have fewer cases, say so with --max-cases"
                .into()
        }
        Cause::EarlierCase => {
            "these cases are quick when apart, so one leaves something behind that \
            slows a later one. If your judge's files have one case each, say so with --max-cases 1"
                .into()
        }
        Cause::IgnoresOutputFile(name) => named_files::advice_on_ignored_output(name),
        Cause::PathWithFolder(path) => format!(
            "it seems to open {path}, and no flag serves a path with a folder. Use the standard \
            streams, or a bare name with --input-file or --output-file"
        ),
        Cause::ExitStatus => {
            "its output is right, but a judge wants exit status 0. In C, declare `int main` and end \
            it with `return 0`"
                .into()
        }
        Cause::FullHeap => {
            "casemill gives Java a heap that is smaller than the limit, to leave room for Java \
            itself. Raise --memory-limit, or choose the heap with JAVA_TOOL_OPTIONS=-XmxSIZE"
                .into()
        }
        Cause::RunawayMemory => {
            "the input is tiny, so look for endless recursion (the stack counts as memory), a loop \
            that allocates without end, or a huge array"
                .into()
        }
        other => other.name().into(),
    }
}
