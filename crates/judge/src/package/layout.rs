//! The names that each judge gives a test's files.

use std::path::Path;

use casemill_gen::Suite;
use casemill_io::{Input, Problem};
use casemill_par::Mill;

use super::File;
use crate::Error;

/// The fewest digits in the number of a test.
const MIN_NUMBER_WIDTH: usize = 2;

/// How a test set is laid out in a folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// `x.in` and `x.ans`.
    #[default]
    Ans,
    /// `x.in` and `x.out`.
    Out,
    /// A Kattis package's `data`, with its validators.
    Kattis,
    /// `01` and `01.a`.
    Polygon,
    /// `in/x.in` and `out/x.out`.
    LibraryChecker,
    /// `input1.txt` and `output1.txt`.
    Hydro,
    /// `TEST01/KNIGHT.INP` and `TEST01/KNIGHT.OUT`.
    Themis,
}

impl Layout {
    /// Solves each input of `suite`, and returns the files of the inputs and their answers.
    pub(super) fn tests(self, suite: Suite, mill: &Mill) -> Result<Vec<File>, Error> {
        // Numbers are padded to one width, so that the names sort in the order of the tests.
        let width = suite.inputs.len().to_string().len().max(MIN_NUMBER_WIDTH);
        let task = suite.problem.name().to_uppercase();
        let mut files = Vec::new();
        for (input, number) in suite.inputs.into_iter().zip(1..) {
            let name = format!("{number:0width$}-{}", input.name);
            let group = if input.is_sample { "sample" } else { "secret" };
            let [input_path, answer_path] = match self {
                Self::Ans => ["in", "ans"].map(|end| format!("{name}.{end}")),
                Self::Out => ["in", "out"].map(|end| format!("{name}.{end}")),
                Self::Kattis => ["in", "ans"].map(|end| format!("data/{group}/{name}.{end}")),
                Self::Polygon => ["", ".a"].map(|end| format!("{number:02}{end}")),
                Self::LibraryChecker => ["in", "out"].map(|end| format!("{end}/{name}.{end}")),
                Self::Hydro => ["input", "output"].map(|start| format!("{start}{number}.txt")),
                Self::Themis => {
                    ["INP", "OUT"].map(|end| format!("TEST{number:0width$}/{task}.{end}"))
                }
            };
            let answers = solve(mill, suite.problem, &input_path, input.text.clone())?;
            files.extend([File::plain(input_path, input.text), File::plain(answer_path, answers)]);
        }
        Ok(files)
    }

    /// The name of the manifest. It is hidden, except in a Kattis package, which allows no hidden file.
    pub(super) fn manifest_name(self) -> &'static Path {
        Path::new(if self == Self::Kattis { "casemill-suite.sum" } else { ".casemill-suite.sum" })
    }
}

/// The answer file for the input with this `name` and `text`.
fn solve(mill: &Mill, problem: Problem, name: &str, text: Vec<u8>) -> Result<Vec<u8>, Error> {
    let mut document = mill.open(Input::from_bytes(name, text), Some(problem))?;
    let mut answers = Vec::new();
    let mut buffer = Vec::new();
    let result = mill.solve(&mut document, |batch| {
        answers.extend_from_slice(batch.text(&mut buffer));
        Ok::<_, Error>(())
    });
    result.map_err(|error| error.in_file(name))?;
    Ok(answers)
}

/// The two validators of a Kattis package: one for inputs, and one for a program's output.
pub(super) fn kattis_validators(suite: &Suite, program: &[u8]) -> Vec<File> {
    let problem = suite.problem;
    let bounds: String =
        suite.bounds.flags(problem).iter().map(|flag| format!(" {flag}")).collect();
    let input = kattis_validator("input", &format!("validate -p {problem}{bounds}"), program);
    let output = kattis_validator("output", &format!("check -p {problem}"), program);
    input.into_iter().chain(output).collect()
}

/// One validator: a folder with a copy of `program`, and the scripts that run it with `arguments`.
fn kattis_validator(role: &str, arguments: &str, program: &[u8]) -> [File; 3] {
    let run = format!(
        "#!/bin/sh\nexec \"$(dirname \"$0\")/casemill\" {arguments} --protocol kattis \"$@\"\n"
    );
    let build =
        "#!/bin/sh\n# There is nothing to build, but problemtools knows the folder by this file.\n";
    let file = |name: &str, bytes| File {
        path: format!("{role}_validators/casemill/{name}"),
        bytes,
        is_program: true,
    };
    [file("build", build.into()), file("run", run.into()), file("casemill", program.to_vec())]
}

/// The shortest `problem.yaml` that makes Kattis use the output validator.
pub(super) fn kattis_settings() -> File {
    File::plain("problem.yaml".into(), "validation: custom\n".into())
}
