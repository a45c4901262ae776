//! What each value of a description is for, as far as its text tells.
//!
//! A role says how much care a value needs. Most need none, and are drawn between their bounds at once. A role
//! that is guessed wrongly costs time or variety, and never makes an input invalid.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    Description,
    syntax::{
        Command, CommandId, CommandKind, Expr, ExprKind, Loop, Operator, Reference, Rounds, Test,
        VariableId,
    },
    value::Value,
};

/// The role of a command that reads a value. Of a loop, only the last two fields tell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Role {
    /// Whether the value can make a later command fail, other than by `UNIQUE`.
    pub(super) is_constrained: bool,
    /// The number of loops around it, from the innermost, after whose current round it still matters.
    pub(super) outlives: usize,
    /// The loops whose rounds it counts, and the strings whose length it gives.
    pub(crate) counts: Vec<CommandId>,
    /// The integers in inner loops that it is the upper bound of, as a graph's size is for its vertices.
    pub(crate) bounds: Vec<CommandId>,
    /// The `WHILE` that it can end.
    pub(super) ends: Option<CommandId>,
    /// Whether it is added to a total.
    pub(super) is_summed: bool,
    /// Whether it is a part of what a `UNIQUE` or an `INARRAY` tests.
    pub(super) may_repeat: bool,

    /// Whether the rounds of this loop may differ in their number of values.
    pub(super) has_varying_rounds: bool,
    /// Whether this `WHILE` counts by ones up or down to a number that it does not change.
    pub(super) is_counting: bool,
}

/// The roles of all commands.
pub(super) fn of(description: &Description) -> Vec<Role> {
    let uses = Uses::new(description);
    let mut roles: Vec<_> = uses.commands.iter().map(|command| uses.role(command)).collect();
    for command in &uses.commands {
        let varies = !roles[command.id].counts.is_empty()
            || matches!(command.kind, CommandKind::Regex(..))
            || as_loop(command).is_some_and(|it| matches!(it.rounds, Rounds::While(_)));
        for &around in uses.loops_around[command.id].iter().filter(|_| varies) {
            roles[around].has_varying_rounds = true;
        }
    }
    roles
}

/// Where each variable of a description is assigned and used.
struct Uses<'a> {
    description: &'a Description,
    commands: Vec<&'a Command>,
    /// By command, the commands inside it, and the loops that it is in from the innermost.
    inside: Vec<Range<CommandId>>,
    loops_around: Vec<Vec<CommandId>>,
    /// By variable, in the order of the text.
    assignments: Vec<Vec<(CommandId, &'a Reference)>>,
    uses: Vec<Vec<(CommandId, &'a Reference)>>,
    /// By variable, those that a `SET` computes from it, or that it decides whether or how often to set.
    derived: Vec<BTreeSet<VariableId>>,
    /// The variables of all `UNIQUE` and `INARRAY` tests.
    searched: BTreeSet<VariableId>,
}

impl<'a> Uses<'a> {
    fn new(description: &'a Description) -> Self {
        let commands = description.tree.all_commands();
        let variables = description.tree.variables.len();
        let mut this = Self {
            description,
            inside: commands
                .iter()
                .map(|it| it.id + 1..it.id + it.with_descendants().len())
                .collect(),
            loops_around: vec![Vec::new(); commands.len()],
            assignments: vec![Vec::new(); variables],
            uses: vec![Vec::new(); variables],
            derived: vec![BTreeSet::new(); variables],
            searched: BTreeSet::new(),
            commands,
        };
        for id in 0..this.commands.len() {
            this.add(this.commands[id]);
        }
        this
    }

    fn add(&mut self, command: &'a Command) {
        let used: Vec<_> = command.expressions().into_iter().flat_map(Expr::references).collect();
        used.iter().for_each(|it| self.uses[it.variable].push((command.id, it)));
        let counter = as_loop(command).and_then(|it| it.counter.as_ref());
        let targets = settings(command)
            .iter()
            .map(|(target, _)| target)
            .chain(command.target())
            .chain(counter);
        targets.for_each(|it| self.assignments[it.variable].push((command.id, it)));

        for (target, value) in settings(command) {
            value
                .variables()
                .into_iter()
                .for_each(|it| _ = self.derived[it].insert(target.variable));
        }
        for inner in self.inside[command.id].clone() {
            let targets = settings(self.commands[inner]).iter().map(|(target, _)| target.variable);
            used.iter().for_each(|it| self.derived[it.variable].extend(targets.clone()));
            if as_loop(command).is_some() {
                self.loops_around[inner].insert(0, command.id);
            }
        }
        for leaf in command.test().into_iter().flat_map(Test::leaves) {
            match leaf {
                Test::Unique(variables, _) => self.searched.extend(variables),
                Test::InArray(value, _) => self.searched.extend(value.variables()),
                _ => {}
            }
        }
    }

    fn role(&self, command: &Command) -> Role {
        let Some(target) = command.target() else {
            return Role { is_counting: self.is_counting(command), ..Role::default() };
        };
        let affected = self.affected_by(target.variable);
        let loops = &self.loops_around[command.id];
        let outlived = loops
            .iter()
            .rposition(|&it| affected.iter().any(|&variable| self.outlives(variable, it)));
        let mut role = Role {
            outlives: outlived.map_or(0, |outermost| outermost + 1),
            may_repeat: !affected.is_disjoint(&self.searched),
            ..Role::default()
        };
        for &(user, reference) in affected.iter().flat_map(|&variable| &self.uses[variable]) {
            self.add_use(&mut role, command, self.commands[user], reference);
        }
        role
    }

    /// Adds to the `role` of `reader` that `user` has a `reference` to a variable that it affects.
    fn add_use(&self, role: &mut Role, reader: &Command, user: &Command, reference: &Reference) {
        let is_integer = matches!(reader.kind, CommandKind::Int(_));
        let is_in_loop_of_reader = |id: CommandId| {
            self.loops_around[id].iter().any(|it| self.loops_around[reader.id].contains(it))
        };
        match &user.kind {
            CommandKind::Set(pairs) => {
                let is_total =
                    pairs.iter().any(|(target, _)| target.variable == reference.variable);
                role.is_summed |= is_total && is_in_loop_of_reader(user.id);
                return;
            }
            CommandKind::If(..) => {
                let can_fail =
                    |it: &&Command| it.can_read() || matches!(it.kind, CommandKind::Assert(_));
                role.is_constrained |=
                    self.commands[self.inside[user.id].clone()].iter().any(can_fail);
                return;
            }
            CommandKind::Loop(inner)
                if matches!(inner.rounds, Rounds::While(_)) && !self.is_counting(user) =>
            {
                role.ends = role.ends.or((reader.id < self.inside[user.id].end).then_some(user.id));
            }
            CommandKind::Loop(_) if is_integer && user.can_read() => role.counts.push(user.id),
            CommandKind::Int(number) if is_integer => {
                let is_deeper =
                    self.loops_around[user.id].len() > self.loops_around[reader.id].len();
                let own = reader.target().map(|it| it.variable);
                if is_deeper && number.most.uses(&|variable| Some(variable) == own) {
                    role.bounds.push(user.id);
                }
            }
            CommandKind::Assert(test) if is_integer => {
                let strings = test
                    .leaves()
                    .into_iter()
                    .filter_map(|leaf| string_measured_by(leaf, reference));
                role.counts.extend(
                    strings.flat_map(|string| &self.assignments[string]).map(|&(id, _)| id),
                );
            }
            _ => {}
        }
        role.is_constrained = true;
    }

    /// `variable`, and all that are derived from it in any number of steps.
    fn affected_by(&self, variable: VariableId) -> BTreeSet<VariableId> {
        let (mut affected, mut pending) = (BTreeSet::from([variable]), vec![variable]);
        while let Some(variable) = pending.pop() {
            pending.extend(self.derived[variable].iter().filter(|&&it| affected.insert(it)));
        }
        affected
    }

    /// Whether what a round of the loop `id` puts into `variable` is used in a later round, or after the loop.
    fn outlives(&self, variable: VariableId, id: CommandId) -> bool {
        let body = &self.inside[id];
        let assignments: Vec<_> =
            self.assignments[variable].iter().filter(|(it, _)| body.contains(it)).collect();
        let Some(&&(first_assignment, _)) = assignments.first() else { return false };
        let counter =
            as_loop(self.commands[id]).and_then(|it| it.counter.as_ref()).map(|it| it.variable);
        let is_of_other_round = |used: &Reference| {
            let text = |it: &Reference| self.description.quote(&it.span).replace(' ', "");
            used.indices.iter().any(|index| index.uses(&|it| Some(it) == counter))
                && assignments.iter().all(|(_, assigned)| text(assigned) != text(used))
        };
        self.uses[variable].iter().any(|&(user, used)| {
            user >= body.end
                || (user >= id && (user <= first_assignment || is_of_other_round(used)))
        })
    }

    fn is_counting(&self, command: &Command) -> bool {
        let Some(Loop { rounds: Rounds::While(Test::Compare(_, sides)), counter, body, .. }) =
            as_loop(command)
        else {
            return false;
        };
        let steps_by_one = |variable: VariableId| {
            let is_step = |(target, value): &(Reference, Expr)| {
                matches!(&value.kind, ExprKind::Arithmetic(Operator::Add | Operator::Subtract, operands)
                    if target.variable == variable
                        && operands[0].as_plain_variable() == Some(variable)
                        && matches!(operands[1].kind, ExprKind::Constant(Value::Small(1))))
            };
            counter.as_ref().is_some_and(|it| it.variable == variable)
                || body.iter().flat_map(settings).any(is_step)
        };
        let changes = |variable: VariableId| {
            self.assignments[variable].iter().any(|(it, _)| self.inside[command.id].contains(it))
        };
        (0..2).any(|side| {
            sides[side].as_plain_variable().is_some_and(steps_by_one)
                && !sides[1 - side].uses(&changes)
        })
    }
}

/// The `s` of a test such as `STRLEN(s) == n`, where `reference` is the `n`.
fn string_measured_by(leaf: &Test, reference: &Reference) -> Option<VariableId> {
    let Test::Compare(comparison, sides) = leaf else { return None };
    let is_equality = !comparison.if_less && !comparison.if_greater;
    (0..2).find_map(|side| match &sides[side].kind {
        ExprKind::Length(string)
            if is_equality && sides[1 - side].uses(&|it| it == reference.variable) =>
        {
            Some(string.references().last()?.variable)
        }
        _ => None,
    })
}

fn as_loop(command: &Command) -> Option<&Loop> {
    if let CommandKind::Loop(inner) = &command.kind { Some(inner) } else { None }
}

/// The assignments of a `SET`.
fn settings(command: &Command) -> &[(Reference, Expr)] {
    if let CommandKind::Set(pairs) = &command.kind { pairs } else { &[] }
}
