//! The settings that validation and the audit share.

use casemill_io::{Bounds, Problem};

use crate::problem;

/// What a judge's data is held to. The default is each problem's own bounds, and LF as the line end.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// The problem. If it is `None`, each file's problem is detected from its content.
    pub problem: Option<Problem>,
    /// Whether a line may end with CRLF as well as LF.
    pub crlf: bool,
    bounds: [(Problem, Bounds); problem::ALL.len()],
}

impl Default for Rules {
    fn default() -> Self {
        let bounds = problem::ALL.map(|problem| (problem, Bounds::of(problem)));
        Self { problem: None, crlf: false, bounds }
    }
}

impl Rules {
    /// The bounds of `problem`.
    pub fn bounds(&self, problem: Problem) -> Bounds {
        let found = self.bounds.iter().find(|(known, _)| *known == problem);
        let (_, bounds) = found.expect("every problem has bounds");
        *bounds
    }

    /// The bounds of each problem, to change them.
    pub fn bounds_mut(&mut self) -> impl Iterator<Item = (Problem, &mut Bounds)> {
        self.bounds.iter_mut().map(|(problem, bounds)| (*problem, bounds))
    }
}
