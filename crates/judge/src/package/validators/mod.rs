//! The two validators of a Kattis package, as C source that the judge compiles.
//!
//! A copy of casemill's own binary would run only on a machine like the one that made the package, and DOMjudge's
//! import would take away its permission to run. Source works on any system, processor and C library, and keeps a
//! package small and the same wherever it is made. The price is a second reader and solver, as plain as can be, which
//! the tests hold to the verdicts of `validate` and `check`.

use casemill_io::{Bounds, Problem};

use super::File;

const READER: (&str, &str) = ("reader.h", include_str!("reader.h"));

pub(super) fn for_inputs(folder: &str, problem: Problem, bounds: &Bounds) -> Vec<File> {
    validator(folder, &[("main.c", include_str!("validate.c")), READER], problem, bounds)
}

pub(super) fn for_outputs(folder: &str, problem: Problem, bounds: &Bounds) -> Vec<File> {
    let sources =
        [("main.c", include_str!("check.c")), READER, ("solver.h", include_str!("solver.h"))];
    validator(folder, &sources, problem, bounds)
}

fn validator(
    folder: &str,
    sources: &[(&str, &str)],
    problem: Problem,
    bounds: &Bounds,
) -> Vec<File> {
    let file = |name: &str, text: &str| File::plain(format!("{folder}/{name}"), text.into());
    let script = |name, text| File { is_program: true, ..file(name, text) };
    let mut files = vec![
        script("build", include_str!("build.sh")),
        script("run", include_str!("run.sh")),
        // The first release had the program under this name, and a layout keeps the names of its files.
        file("casemill", &header(problem, bounds)),
    ];
    files.extend(sources.iter().map(|(name, text)| file(name, text)));
    files
}

/// The C header that says what the validators are for.
fn header(problem: Problem, bounds: &Bounds) -> String {
    let definitions = [
        ("PROBLEM", problem.name().to_uppercase()),
        ("MIN_SIDE", bounds.min_side.to_string()),
        ("MAX_SIDE", bounds.max_side.to_string()),
        (
            "MAX_CASES",
            i64::try_from(bounds.max_cases).map_or("LLONG_MAX".into(), |it| it.to_string()),
        ),
        ("MAX_ENEMIES", bounds.max_enemies.to_string()),
        ("ALLOW_EVEN", u8::from(bounds.allow_even).to_string()),
        ("ALLOW_UNREACHABLE", u8::from(bounds.allow_unreachable).to_string()),
    ];
    let lines = definitions.map(|(name, value)| format!("#define {name} {value}\n"));
    format!(
        "/* The problem and the bounds that casemill made these tests for. */\n{}",
        lines.concat()
    )
}
