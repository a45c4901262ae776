//! Telling from a description's tree which loop goes over the cases, and how it ends.
//!
//! A wrong guess here would cut an input into pieces that may be valid and yet are not its cases. So only the
//! idioms of [`Ending`] are taken, and any other loop is refused.

use std::{mem, ops::Range};

use crate::syntax::{Command, CommandId, CommandKind, Expr, Loop, Rounds, Test, Tree, VariableId};

/// Why a description has no cases.
type Refusal = &'static str;

const UNCLEAR: Refusal = "its `WHILE` depends on what it reads, and it is not clear where a case ends and a \
    terminator begins; `REP(t)`, `WHILE(!ISEOF)` and `WHILE(!MATCH(…))` leave no doubt";

/// How a loop over cases knows that it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    /// `INT(1, 100, t) NEWLINE  REP(t) … END`, with that `INT`.
    Count(CommandId),
    /// `WHILE(!ISEOF) … END`, or `WHILE(!MATCH("0")) … END` with the terminator after it.
    LookAhead,
    /// `SET(n = 1)  WHILE(n != 0)  INT(0, 9, n) NEWLINE  IF(n != 0) … END  END`. The last round reads the
    /// terminator, and is no case.
    TerminatorRound,
    /// `INT(0, 9, n) NEWLINE  WHILE(n != 0)  …  INT(0, 9, n) NEWLINE  END`. Each round ends by reading the header
    /// of the next case. These are the first commands of the two headers.
    ReadAhead { first: CommandId, next: CommandId },
}

/// The commands that tell where cases start and end.
#[derive(Debug)]
pub(crate) struct CaseLoop {
    /// The loop and all commands in it. The first one after it is at the end of this range.
    pub(crate) commands: Range<CommandId>,
    pub(super) separator: Option<CommandId>,
    body_start: CommandId,
    pub(super) ending: Ending,
    /// Whether a message should name the case. That would be odd for the numbers of one line.
    names_cases: bool,
}

impl CaseLoop {
    /// The loop over the cases of `tree`, or why there is none.
    pub(crate) fn of(tree: &Tree) -> Result<Self, Refusal> {
        let mut loops =
            tree.commands.iter().enumerate().filter_map(|(index, command)| match &command.kind {
                CommandKind::Loop(it) if it.body.iter().any(Command::can_read) => {
                    Some((index, &**it))
                }
                _ => None,
            });
        let (index, the_loop) = loops.next().ok_or("no loop at its top level reads anything")?;
        if loops.next().is_some() {
            return Err("several loops at its top level read the input");
        }
        // There is always a command after the loop, if only the final `EOF`.
        let (before, after) = (&tree.commands[..index], &tree.commands[index + 1..]);
        let separator = the_loop.separator.as_ref();
        Ok(Self {
            commands: tree.commands[index].id..after[0].id,
            separator: separator.map(|it| it.id),
            body_start: the_loop.body[0].id,
            ending: match &the_loop.rounds {
                Rounds::Count(count) => ending_of_rep(count, before)?,
                Rounds::While(test) => ending_of_while(test, the_loop, before, after)?,
            },
            names_cases: !separator.is_some_and(|it| matches!(it.kind, CommandKind::Space)),
        })
    }

    /// Whether a case, or a terminator that begins like one, starts with `command`.
    #[inline]
    pub(super) fn starts_case(&self, command: CommandId) -> bool {
        match self.ending {
            Ending::ReadAhead { first, next } => command == first || command == next,
            _ => command == self.body_start,
        }
    }

    /// Whether the last thing that starts like a case is the terminator.
    pub(super) fn reads_terminator(&self) -> bool {
        matches!(self.ending, Ending::TerminatorRound | Ending::ReadAhead { .. })
    }

    /// The number of cases after so many `rounds` have begun, and perhaps have all ended well.
    pub(crate) fn cases_in(&self, rounds: u64, is_complete: bool) -> u64 {
        rounds.saturating_sub((self.ending == Ending::TerminatorRound && is_complete).into())
    }

    /// The rounds of an input with so many `cases`.
    pub(crate) fn rounds_for(&self, cases: u64) -> u64 {
        cases.saturating_add((self.ending == Ending::TerminatorRound).into())
    }

    /// The `INT` that reads the number of cases, if that is given.
    pub(crate) fn count_reader(&self) -> Option<CommandId> {
        if let Ending::Count(id) = self.ending { Some(id) } else { None }
    }

    /// If each round ends by reading the header of the next case, the first command of that header.
    pub(crate) fn next_header(&self) -> Option<CommandId> {
        if let Ending::ReadAhead { next, .. } = self.ending { Some(next) } else { None }
    }

    /// The case that `command` is in after so many `rounds` have begun, if a message should name one.
    pub(crate) fn case_of(&self, command: CommandId, rounds: u64) -> Option<u64> {
        let is_in_next = Some(command) == self.separator
            || matches!(self.ending, Ending::ReadAhead { next, .. } if command >= next);
        let is_inside = self.commands.contains(&command) && command != self.commands.start;
        (self.names_cases && is_inside).then(|| rounds + u64::from(is_in_next))
    }
}

fn ending_of_rep(count: &Expr, before: &[Command]) -> Result<Ending, Refusal> {
    let reader = count.as_plain_variable().and_then(|variable| integer_that_sets(variable, before));
    reader
        .map(Ending::Count)
        .ok_or("the number of rounds of its loop is not a number that an `INT` reads before it")
}

fn ending_of_while(
    test: &Test,
    the_loop: &Loop,
    before: &[Command],
    after: &[Command],
) -> Result<Ending, Refusal> {
    let body = &the_loop.body;
    let tested = tested_variables(test, body);
    let in_body = || body.iter().flat_map(Command::with_descendants);
    let reads_tested = |command: &Command| is_value(command) && assigns(command, &tested);
    let reads_in_deciding_branch = |command: &Command| {
        matches!(command.kind, CommandKind::If(..))
            && assigns(command, &tested)
            && command.can_read()
    };

    if !in_body().any(|command| reads_tested(command) || reads_in_deciding_branch(command)) {
        return ending_of_counting(tested, the_loop, before, after);
    }
    if test.looks_ahead() {
        return Err(UNCLEAR);
    }
    if before.iter().any(reads_tested) {
        return if the_loop.separator.is_none() {
            ending_of_read_ahead(before, body, &tested)
        } else {
            Err(UNCLEAR)
        };
    }

    // The last round must be able to read less than a case: after its first line, only what that line asks for.
    let first_line = body.iter().position(|command| matches!(command.kind, CommandKind::Newline));
    let rest = &body[first_line.unwrap_or(body.len())..];
    let read: Vec<_> =
        in_body().filter(|it| is_value(it)).flat_map(Command::assigned_variables).collect();
    let always_reads = |command: &Command| match &command.kind {
        CommandKind::Loop(inner) if let Rounds::Count(count) = &inner.rounds => {
            command.can_read() && !count.uses(&|variable| read.contains(&variable))
        }
        _ => is_value(command),
    };
    let has_optional_part = body.iter().any(|command| command.children().any(Command::can_read));
    // In a case of one line, a terminator is told by its first value. A later one is more likely a flag for "more".
    let is_told_by_first = body.iter().find(|command| is_value(command)).is_some_and(reads_tested);
    let can_be_terminator =
        !rest.iter().any(always_reads) && (has_optional_part || is_told_by_first);
    if can_be_terminator { Ok(Ending::TerminatorRound) } else { Err(UNCLEAR) }
}

/// The variables that decide `test`: its own, and those that `body` computes them from.
fn tested_variables(test: &Test, body: &[Command]) -> Vec<VariableId> {
    let own = variables_of(test);
    let mut tested = own.clone();
    for command in body.iter().flat_map(Command::with_descendants).filter(|it| assigns(it, &own)) {
        match &command.kind {
            CommandKind::If(condition, _) => tested.extend(variables_of(condition)),
            CommandKind::Set(pairs) => {
                let sources = pairs.iter().filter(|(target, _)| own.contains(&target.variable));
                tested.extend(sources.flat_map(|(_, value)| value.variables()));
            }
            _ => {}
        }
    }
    tested
}

/// The ending of a `WHILE` that no value of a case decides. It has a count if a number from before it is
/// `tested`, or is compared with its counter afterwards. Whether that is the number of cases shows in each input.
fn ending_of_counting(
    mut tested: Vec<VariableId>,
    the_loop: &Loop,
    before: &[Command],
    after: &[Command],
) -> Result<Ending, Refusal> {
    for command in after {
        if let (CommandKind::Assert(test), Some(counter)) = (&command.kind, &the_loop.counter)
            && let variables = variables_of(test)
            && variables.contains(&counter.variable)
        {
            tested.extend(variables);
        }
    }
    let mut readers = tested.into_iter().filter_map(|variable| integer_that_sets(variable, before));
    match readers.next() {
        None => Ok(Ending::LookAhead),
        Some(reader) if readers.all(|other| other == reader) => Ok(Ending::Count(reader)),
        Some(_) => Err("several numbers before its loop decide how many rounds it has"),
    }
}

/// A loop reads ahead only if its `body` ends by reading just what is read `before` it, and reads nothing that is
/// `tested` elsewhere. If less were the same, it would be a guess where the header of a case begins.
fn ending_of_read_ahead(
    before: &[Command],
    body: &[Command],
    tested: &[VariableId],
) -> Result<Ending, Refusal> {
    let [header, reading] =
        [before, body].map(|commands| Vec::from_iter(commands.iter().filter(|it| it.can_read())));
    let (case, next_header) = reading.split_at(reading.len().saturating_sub(header.len()));
    let form = |commands: &[&Command]| {
        let all = commands
            .iter()
            .flat_map(|command| command.with_descendants())
            .filter(|it| it.can_read());
        Vec::from_iter(all.map(|it| (mem::discriminant(&it.kind), it.assigned_variables())))
    };
    if form(&header) != form(next_header) || case.iter().any(|command| assigns(command, tested)) {
        return Err(UNCLEAR);
    }
    Ok(Ending::ReadAhead { first: header[0].id, next: next_header[0].id })
}

/// The last of `commands` to assign `variable`, if that is an `INT`.
fn integer_that_sets(variable: VariableId, commands: &[Command]) -> Option<CommandId> {
    let last = commands.iter().rfind(|command| assigns(command, &[variable]))?;
    matches!(last.kind, CommandKind::Int(_)).then_some(last.id)
}

fn variables_of(test: &Test) -> Vec<VariableId> {
    test.leaves().into_iter().flat_map(Test::operands).flat_map(Expr::variables).collect()
}

/// Whether `command`, or one inside it, assigns one of `variables`.
fn assigns(command: &Command, variables: &[VariableId]) -> bool {
    let mut assigned = command.with_descendants().into_iter().flat_map(Command::assigned_variables);
    assigned.any(|variable| variables.contains(&variable))
}

/// Whether `command` itself reads a number or a string.
fn is_value(command: &Command) -> bool {
    matches!(command.kind, CommandKind::Int(_) | CommandKind::Float(..) | CommandKind::Regex(..))
}
