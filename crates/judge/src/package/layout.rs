//! The names that each judge gives a test's files.

use std::path::Path;

use casemill_gen::Suite;
use casemill_par::Mill;

use super::File;
use crate::Error;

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
    /// Each input of `suite` and its answers.
    pub(super) fn tests(self, suite: Suite, mill: &Mill) -> Result<Vec<File>, Error> {
        let (width, task) =
            (suite.inputs.len().to_string().len().max(2), suite.problem.name().to_uppercase());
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
            let text = casemill_io::Input::from_bytes(&input_path, input.text.clone());
            let (mut answers, mut buffer) = (Vec::new(), Vec::new());
            mill.solve(&mut mill.open(text, Some(suite.problem))?, |batch| {
                answers.extend_from_slice(batch.text(&mut buffer));
                Ok::<_, Error>(())
            })
            // A case's number alone would not tell which test it is in.
            .map_err(|error| match error {
                Error::Solve(cause @ casemill_par::Error::TimeLimit(..)) => {
                    Error::TimeLimit { file: input_path.clone(), mistake: None, cause }
                }
                other => other,
            })?;
            files.extend([File::plain(input_path, input.text), File::plain(answer_path, answers)]);
        }
        Ok(files)
    }

    /// Where the list of what was written is kept. A Kattis package may have no hidden file.
    pub(super) fn ledger(self) -> &'static Path {
        Path::new(if self == Self::Kattis { "casemill-suite.sum" } else { ".casemill-suite.sum" })
    }
}

/// The validators of a Kattis package: folders with a copy of `program` and the scripts that run it.
pub(super) fn kattis_validators(suite: &Suite, program: &[u8]) -> Vec<File> {
    let bounds: String =
        suite.bounds.flags(suite.problem).iter().map(|flag| format!(" {flag}")).collect();
    let roles = [("input", "validate", bounds.as_str()), ("output", "check", "")];
    let folder = |(role, command, flags)| {
        let line = format!("{command} -p {}{flags} --protocol kattis", suite.problem);
        let run = format!("#!/bin/sh\nexec \"$(dirname \"$0\")/casemill\" {line} \"$@\"\n");
        let build = "#!/bin/sh\n# There is nothing to build, but problemtools knows the folder by this file.\n";
        [("build", build.into()), ("run", run.into()), ("casemill", program.to_vec())].map(
            |(name, bytes)| File {
                path: format!("{role}_validators/casemill/{name}"),
                bytes,
                is_program: true,
            },
        )
    };
    roles.into_iter().flat_map(folder).collect()
}

/// The least `problem.yaml` that makes use of the validators.
pub(super) fn kattis_settings() -> File {
    File::plain("problem.yaml".into(), "validation: custom\n".into())
}
