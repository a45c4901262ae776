//! Telling a user that a program opens files by name, and which flags give it those files.

use std::ffi::OsStr;

use casemill_grade::{LikelyCause, NamedFiles};

use crate::shell;

/// Such as `it reads A.INP and writes A.OUT; run it with --input-file A.INP --output-file A.OUT`.
pub(crate) fn advice(files: &NamedFiles) -> String {
    let uses =
        [("reads", "--input-file", &files.input), ("writes", "--output-file", &files.output)];
    let (mut deeds, mut flags) = (Vec::new(), Vec::new());
    for (verb, flag, name) in uses {
        let Some(name) = name else { continue };
        // After a space, a name that begins with a dash would be taken for a flag.
        let separator = if name.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
        deeds.push(format!("{verb} {}", name.display()));
        flags.push(format!("{flag}{separator}{}", shell::line([name])));
    }
    if files.is_doubtful {
        return format!(
            "it {}; if that is its output and no log, run it with {}",
            deeds.join(" and "),
            flags.join(" ")
        );
    }
    let caveat = if files.passes { "" } else { " (it still fails then, for another reason)" };
    format!("it {}; run it with {}{caveat}", deeds.join(" and "), flags.join(" "))
}

/// The words for `cause`, with what to do about it.
pub(crate) fn explanation(cause: &LikelyCause) -> String {
    match cause {
        LikelyCause::NamedFiles(files) => advice(files),
        LikelyCause::IgnoresOutputFile(name) => advice_on_ignored_output(name),
    }
}

/// The words for a program that answers on standard output, though `--output-file` is `name`.
pub(crate) fn advice_on_ignored_output(name: &OsStr) -> String {
    format!(
        "it wrote to standard output, and not to {}; run it without --output-file",
        name.display()
    )
}
