//! The names that each judge gives a test's files.

use casemill_gen::Suite;

use super::MANIFEST_NAMES;

/// The fewest digits in the number of a test.
const MIN_NUMBER_WIDTH: usize = 2;

/// How a test set is laid out in a folder or zip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// `x.in` and `x.ans`.
    #[default]
    Ans,
    /// `x.in` and `x.out`.
    Out,
    /// A Kattis package in the legacy format: its `data`, with its validators.
    Kattis,
    /// `01` and `01.a`.
    Polygon,
    /// `in/x.in` and `out/x.out`.
    LibraryChecker,
    /// `input1.txt` and `output1.txt`, with `config.yaml`.
    Hydro,
    /// `TEST01/KNIGHT.INP` and `TEST01/KNIGHT.OUT`.
    Themis,
    /// `1.in` and `1.out`.
    Numbered,
    /// `x.in` and `x.out`, with `init.yml`.
    Dmoj,
    /// A Kattis package in the format `2025-09`.
    Kattis2025,
    /// `input/input0.txt` and `output/output0.txt`, with `task.yaml`.
    Cms,
}

/// Where a test goes.
#[derive(Debug)]
pub(super) struct TestPaths {
    /// Its place in the suite, from 1.
    pub(super) number: usize,
    /// The index of its subtask.
    pub(super) subtask: Option<usize>,
    pub(super) input: String,
    pub(super) answer: String,
}

impl Layout {
    /// The paths of each input of `suite` and of its answers.
    pub(super) fn paths(self, suite: &Suite) -> Vec<TestPaths> {
        // Numbers are padded to one width, so that the names sort in the order of the tests.
        let width = suite.inputs.len().to_string().len().max(MIN_NUMBER_WIDTH);
        let task = suite.problem.name().to_uppercase();
        let mut tests = Vec::new();
        for (test, number) in suite.inputs.iter().zip(1..) {
            let padded = format!("{number:0width$}");
            let subtask = test.subtask.map(|index| subtask_name(suite, index));
            let name = match &subtask {
                Some(subtask) => format!("{padded}-{subtask}-{}", test.name),
                None => format!("{padded}-{}", test.name),
            };
            let [input, answer] = match self {
                Self::Ans => ["in", "ans"].map(|end| format!("{name}.{end}")),
                Self::Out | Self::Dmoj => ["in", "out"].map(|end| format!("{name}.{end}")),
                Self::Kattis | Self::Kattis2025 => {
                    let folder = match subtask {
                        _ if test.is_sample => "sample".into(),
                        Some(subtask) => format!("secret/{subtask}"),
                        None => "secret".into(),
                    };
                    ["in", "ans"].map(|end| format!("data/{folder}/{padded}-{}.{end}", test.name))
                }
                Self::Polygon => ["", ".a"].map(|end| format!("{number:02}{end}")),
                Self::LibraryChecker => ["in", "out"].map(|end| format!("{end}/{name}.{end}")),
                Self::Hydro => ["input", "output"].map(|start| format!("{start}{number}.txt")),
                Self::Themis => ["INP", "OUT"].map(|end| format!("TEST{padded}/{task}.{end}")),
                Self::Numbered => ["in", "out"].map(|end| format!("{number}.{end}")),
                Self::Cms => ["input", "output"].map(|it| format!("{it}/{it}{}.txt", number - 1)),
            };
            tests.push(TestPaths { number, subtask: test.subtask, input, answer });
        }
        tests
    }

    /// The name of its manifest, and the name that other layouts use.
    pub(super) fn manifest_names(self) -> [&'static str; 2] {
        let [hidden, visible] = MANIFEST_NAMES;
        match self {
            Self::Kattis | Self::Kattis2025 => [visible, hidden],
            _ => [hidden, visible],
        }
    }
}

/// Such as `subtask1`. The number is padded, since Kattis runs groups in the order of their names.
pub(super) fn subtask_name(suite: &Suite, index: usize) -> String {
    let width = suite.subtasks.len().to_string().len();
    format!("subtask{:0width$}", index + 1)
}
