//! Which bounds and branches of a description a set of tests reaches.
//!
//! Programs break at the ends of what is allowed. If `n` may be 1 to 200,000 and no test has 200,000, a solution
//! with too short an array passes. A bound such as the `n` in `INT(1, n)` is followed too: it is reached where
//! the number equals what the bound is at that moment.

use std::cmp::Ordering;

use crate::{
    CommandPlace, Description, Error, Options, Report, Source,
    matcher::Observer,
    syntax::{Command, CommandId, CommandKind, Expr, Tree},
    value::Value,
};

/// What the tests that were [added](Description::cover) so far reach.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// By command.
    seen: Vec<Seen>,
    /// By command, the names of the first tests to reach each of its two goals.
    tests: Vec<[Option<String>; 2]>,
}

/// What one command has met.
#[derive(Clone, Debug, Default)]
struct Seen {
    /// The least and the greatest number that it has read.
    extremes: Option<[Value; 2]>,
    /// For a number, whether it has been at each bound. For an `IF`, whether its test has held and has failed.
    goals: [bool; 2],
}

/// What the tests do to one `INT`, `FLOAT` or `FLOATP`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NumberCoverage {
    /// The command.
    pub command: CommandPlace,
    /// The variable that it reads, as it is written.
    pub variable: Option<String>,
    /// Its lower bound.
    pub least: Bound,
    /// Its upper bound.
    pub greatest: Bound,
}

/// One bound of a number.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bound {
    /// The bound as it is written.
    pub text: String,
    /// Whether it is the same for every input.
    pub is_constant: bool,
    /// The name of the first test with a number at this bound.
    pub reached_by: Option<String>,
    /// The number that is furthest in its direction, if any was read.
    pub extreme: Option<String>,
}

/// One side of an `IF`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Branch {
    /// The `IF`.
    pub command: CommandPlace,
    /// Whether this is the side on which its test holds.
    pub holds: bool,
    /// The name of the first test that takes it.
    pub taken_by: Option<String>,
}

impl Seen {
    fn widen(&mut self, value: &Value) {
        let extremes = self.extremes.get_or_insert_with(|| [value.clone(), value.clone()]);
        for (extreme, further) in extremes.iter_mut().zip([Ordering::Less, Ordering::Greater]) {
            if value.compare(extreme) == Some(further) {
                *extreme = value.clone();
            }
        }
    }
}

impl Observer for Vec<Seen> {
    const WATCHES_NUMBERS: bool = true;

    fn number(&mut self, id: CommandId, value: &Value, [least, most]: [&Value; 2]) {
        let seen = &mut self[id];
        seen.widen(value);
        seen.goals[0] |= value == least;
        seen.goals[1] |= value == most;
    }

    fn branch(&mut self, id: CommandId, holds: bool) {
        self[id].goals[usize::from(!holds)] = true;
    }
}

impl Description {
    /// Validates `source`, and adds what it reaches to `coverage`, which must be new or of this description. An
    /// input with a [violation](Report::violation) adds nothing.
    pub fn cover(
        &self,
        source: &mut dyn Source,
        options: &Options,
        coverage: &mut Coverage,
    ) -> Result<Report, Error> {
        let commands = self.tree.command_count;
        let (report, seen) =
            self.check_observed(source, options, || vec![Seen::default(); commands])?;
        coverage.seen.resize(commands, Seen::default());
        coverage.tests.resize(commands, Default::default());
        if report.violation.is_none() {
            for (id, seen) in seen.iter().enumerate() {
                seen.extremes.iter().flatten().for_each(|value| coverage.seen[id].widen(value));
                for goal in (0..2).filter(|&goal| seen.goals[goal]) {
                    coverage.tests[id][goal].get_or_insert_with(|| source.name());
                }
            }
        }
        Ok(report)
    }
}

impl Coverage {
    /// Each number of `description`, in the order of its text.
    pub fn numbers(&self, description: &Description) -> Vec<NumberCoverage> {
        let is_variable = variables_that_vary(&description.tree);
        let of_command = |command: &Command| {
            let (CommandKind::Int(number) | CommandKind::Float(number, _)) = &command.kind else {
                return None;
            };
            let extremes = self.seen.get(command.id).and_then(|seen| seen.extremes.as_ref());
            let bound = |goal: usize, expression: &Expr| Bound {
                text: description.quote(&expression.span),
                is_constant: !expression.uses(&|variable| is_variable[variable]),
                reached_by: self.first_test(command, goal),
                extreme: extremes.map(|extremes| extremes[goal].to_string()),
            };
            Some(NumberCoverage {
                command: description.place(&command.span),
                variable: number.target.as_ref().map(|target| description.quote(&target.span)),
                least: bound(0, &number.least),
                greatest: bound(1, &number.most),
            })
        };
        all_commands(&description.tree).filter_map(of_command).collect()
    }

    /// Both sides of each `IF` of `description`, in the order of its text.
    pub fn branches(&self, description: &Description) -> Vec<Branch> {
        let branches =
            all_commands(&description.tree).filter(|it| matches!(it.kind, CommandKind::If(..)));
        let sides = |command: &Command| {
            [0, 1].map(|goal| Branch {
                command: description.place(&command.span),
                holds: goal == 0,
                taken_by: self.first_test(command, goal),
            })
        };
        branches.flat_map(sides).collect()
    }

    fn first_test(&self, command: &Command, goal: usize) -> Option<String> {
        self.tests.get(command.id)?[goal].clone()
    }
}

fn all_commands(tree: &Tree) -> impl Iterator<Item = &Command> {
    tree.commands.iter().flat_map(Command::with_descendants)
}

/// For each variable, whether its value may depend on the input. One that is only a name for a constant, as
/// after `SET(maxn = 10^5)`, does not.
fn variables_that_vary(tree: &Tree) -> Vec<bool> {
    let mut assignments = vec![0; tree.variables.len()];
    all_commands(tree)
        .flat_map(Command::assigned_variables)
        .for_each(|variable| assignments[variable] += 1);
    let mut varies = vec![false; tree.variables.len()];
    for command in all_commands(tree) {
        let CommandKind::Set(pairs) = &command.kind else {
            command.assigned_variables().into_iter().for_each(|variable| varies[variable] = true);
            continue;
        };
        // Inside a block, the input decides which of several assignments has come last.
        let always_runs = tree.commands.binary_search_by_key(&command.id, |it| it.id).is_ok();
        for (target, value) in pairs {
            let is_constant = target.indices.is_empty()
                && !value.uses(&|variable| {
                    varies[variable] || (!always_runs && assignments[variable] > 1)
                });
            varies[target.variable] |=
                !is_constant || (!always_runs && assignments[target.variable] > 1);
        }
    }
    varies
}
