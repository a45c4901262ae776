//! The cases of an input: the rounds of its description's outermost loop.
//!
//! To write a file of some of the cases, it must be known what else depends on their number. These are the
//! ways in which setters say how many there are:
//!
//! ```text
//! a count           INT(1, 100, t) NEWLINE  REP(t) … END
//! looking ahead     WHILE(!ISEOF) … END       WHILE(!MATCH("0")) … END  STRING("0") NEWLINE
//! a last round      SET(n = 1)  WHILE(n != 0)  INT(0, 9, n) NEWLINE  IF(n != 0) … END  END
//! reading ahead     INT(0, 9, n) NEWLINE  WHILE(n != 0)  …  INT(0, 9, n) NEWLINE  END
//! ```
//!
//! In the third, the last round reads the terminator and is no case. In the fourth, each round ends by reading
//! the first line of the next case, so the cases are cut before that line.

use std::ops::Range;

use crate::{
    Description, Error, Options, Source,
    layout::Repairs,
    matcher::{Observer, Reading},
    pattern::Dialect,
    syntax::{
        Command, CommandId, CommandKind, Comparison, Expr, Loop, Rounds, Test, Tree, VariableId,
    },
};

/// The parts of an input around its cases, as ranges of its bytes.
///
/// Another input is the opening with another count in it, some cases with the separator between them, and the
/// closing. Whether that is valid must still be checked, since cases may depend on each other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The number of cases.
    pub cases: u64,
    /// All before the first case.
    pub opening: Range<u64>,
    /// The digits in the opening that give the number of cases, if it is given.
    pub count: Option<Range<u64>>,
    /// What stands between the first two cases. It is often empty.
    pub separator: Range<u64>,
    /// All after the last case.
    pub closing: Range<u64>,
}

/// The commands that tell where cases start and end.
#[derive(Debug)]
pub(crate) struct CaseLoop {
    /// The loop and all commands in it. The first one after it is at the end of this range.
    pub(crate) commands: Range<CommandId>,
    /// The `INT` that reads the number of cases.
    count: Option<CommandId>,
    separator: Option<CommandId>,
    /// The command in the loop with which a case starts.
    start: CommandId,
    /// The command before the loop with which the first case starts, if the loop reads ahead.
    first_start: Option<CommandId>,
    /// Whether what starts like the last case is the terminator.
    ends_with_terminator: bool,
    /// Whether a message should name the case. That would be odd for the numbers of one line.
    names_cases: bool,
}

impl CaseLoop {
    /// The loop over the cases of `tree`, or why there is none.
    pub(crate) fn of(tree: &Tree) -> Result<Self, &'static str> {
        let mut loops =
            tree.commands.iter().enumerate().filter_map(|(index, command)| match &command.kind {
                CommandKind::Loop(inner) if inner.body.iter().any(Command::can_read) => {
                    Some((index, &**inner))
                }
                _ => None,
            });
        let (index, inner) = loops.next().ok_or("no loop at its top level reads anything")?;
        if loops.next().is_some() {
            return Err("several loops at its top level read the input");
        }
        let before = &tree.commands[..index];
        let mut found = Self {
            commands: tree.commands[index].id..tree.commands[index + 1].id,
            count: None,
            separator: inner.separator.as_ref().map(|separator| separator.id),
            start: inner.body[0].id,
            first_start: None,
            ends_with_terminator: false,
            names_cases: !inner
                .separator
                .as_ref()
                .is_some_and(|it| matches!(it.kind, CommandKind::Space)),
        };
        match (count_of(inner), &inner.rounds) {
            (Some(count), _) => found.count = Some(reader_of(count, before)?),
            (None, Rounds::While(test)) => found.find_terminator(test, inner, before)?,
            (None, Rounds::Count(_)) => unreachable!("a counted loop has a count"),
        }
        Ok(found)
    }

    /// Notes how a loop ends whose `test` depends on what the loop itself has read.
    fn find_terminator(
        &mut self,
        test: &Test,
        inner: &Loop,
        before: &[Command],
    ) -> Result<(), &'static str> {
        const UNCLEAR: &str =
            "it is not clear whether the last round of its loop is a case or a terminator";
        let leaves = test.leaves();
        let is_tested = |variable| {
            leaves
                .iter()
                .flat_map(|leaf| leaf.operands())
                .any(|it| it.uses(&|other| other == variable))
        };
        let decides = |command: &Command| assigns(command, &is_tested);
        let Some(deciding) = inner.body.iter().position(decides) else { return Ok(()) };
        if leaves.iter().any(|leaf| matches!(leaf, Test::IsEof | Test::Match(_))) {
            return Err(UNCLEAR);
        }
        self.ends_with_terminator = true;

        let reads_ahead = |command: &Command| is_value(command) && decides(command);
        if let Some(first) = before.iter().position(reads_ahead) {
            self.first_start = Some(before[line_start(before, first)].id);
            self.start = inner.body[line_start(&inner.body, deciding)].id;
            let is_plain = inner.separator.is_none() && is_value(&inner.body[deciding]);
            return if is_plain { Ok(()) } else { Err(UNCLEAR) };
        }
        // The last round is a terminator only if it can leave out all but its first line.
        let is_newline = |command: &&Command| matches!(command.kind, CommandKind::Newline);
        let mut rest = inner.body.iter().skip_while(|command| !is_newline(command));
        let reads_data = inner
            .body
            .iter()
            .any(|command| decides(command) && (is_value(command) || is_branch(command)));
        if reads_data && !rest.any(is_value) { Ok(()) } else { Err(UNCLEAR) }
    }

    /// The number of cases after so many `rounds` have begun, and perhaps have all ended well.
    pub(crate) fn cases_in(&self, rounds: u64, is_complete: bool) -> u64 {
        let has_terminator_round = self.ends_with_terminator && self.first_start.is_none();
        rounds.saturating_sub((has_terminator_round && is_complete).into())
    }

    /// The case that `command` is in after so many `rounds` have begun, if a message should name one.
    pub(crate) fn case_of(&self, command: CommandId, rounds: u64) -> Option<u64> {
        let is_in_next = Some(command) == self.separator
            || (self.first_start.is_some() && command >= self.start);
        let is_inside = self.commands.contains(&command) && command != self.commands.start;
        (self.names_cases && is_inside).then(|| rounds + u64::from(is_in_next))
    }
}

/// The number of rounds of a `REP(t)`, or of a `WHILEI(i, i < t)`.
fn count_of(inner: &Loop) -> Option<&Expr> {
    match (&inner.rounds, &inner.counter) {
        (Rounds::Count(count), _) => Some(count),
        (
            Rounds::While(Test::Compare(Comparison { if_less: true, if_equal: false, .. }, sides)),
            Some(counter),
        ) => (sides[0].as_plain_variable() == Some(counter.variable)).then(|| &sides[1]),
        _ => None,
    }
}

/// The `INT` among the commands `before` a loop that reads its `count`.
fn reader_of(count: &Expr, before: &[Command]) -> Result<CommandId, &'static str> {
    let variable = count.as_plain_variable();
    let last = before.iter().rfind(|command| assigns(command, &|other| Some(other) == variable));
    match last {
        Some(Command { kind: CommandKind::Int(_), id, .. }) => Ok(*id),
        _ => Err("the number of rounds of its loop is not a number that an `INT` reads before it"),
    }
}

/// Whether `command`, or one inside it, assigns a variable that `is_wanted`.
fn assigns(command: &Command, is_wanted: &impl Fn(VariableId) -> bool) -> bool {
    command.with_descendants().into_iter().flat_map(Command::assigned_variables).any(is_wanted)
}

/// Whether `command` itself reads a number or a string.
fn is_value(command: &Command) -> bool {
    matches!(command.kind, CommandKind::Int(_) | CommandKind::Float(..) | CommandKind::Regex(..))
}

fn is_branch(command: &Command) -> bool {
    matches!(command.kind, CommandKind::If(..))
}

/// The index of the first command that reads a part of the same line as `commands[index]`.
fn line_start(commands: &[Command], index: usize) -> usize {
    let is_in_line = |command: &&Command| {
        is_value(command) || matches!(command.kind, CommandKind::Space | CommandKind::String(_))
    };
    index - commands[..index].iter().rev().take_while(is_in_line).count()
}

/// Builds the frame from the offsets at which the commands of a [`CaseLoop`] run.
struct CaseFinder<'a, F> {
    case_loop: &'a CaseLoop,
    each_case: F,
    frame: Frame,
    /// Where the count starts, until the next command tells where it ends.
    count_start: Option<u64>,
    /// Where the current case starts, and where the separator after it does.
    case_start: Option<u64>,
    separator_start: Option<u64>,
    last_case_end: Option<u64>,
}

impl<F: FnMut(Range<u64>)> CaseFinder<'_, F> {
    fn end_case(&mut self, start: u64, end: u64) {
        (self.each_case)(start..end);
        self.frame.cases += 1;
        self.last_case_end = Some(end);
    }
}

impl<F: FnMut(Range<u64>)> Observer for CaseFinder<'_, F> {
    fn watches_body_of(&self, id: CommandId) -> bool {
        id == self.case_loop.commands.start
    }

    #[inline]
    fn command(&mut self, id: CommandId, offset: u64) {
        let case_loop = self.case_loop;
        if let Some(start) = self.count_start.take() {
            self.frame.count = Some(start..offset);
        }
        if id == case_loop.start || Some(id) == case_loop.first_start {
            let end = self.separator_start.take().unwrap_or(offset);
            match self.case_start.replace(offset) {
                None => self.frame.opening = 0..offset,
                Some(start) => self.end_case(start, end),
            }
            if self.frame.cases == 1 {
                self.frame.separator = end..offset;
            }
        } else if Some(id) == case_loop.separator {
            self.separator_start = Some(offset);
        } else if Some(id) == case_loop.count {
            self.count_start = Some(offset);
        } else if id == case_loop.commands.end {
            match self.case_start {
                None => self.frame.opening = 0..offset,
                Some(start) if !case_loop.ends_with_terminator => self.end_case(start, offset),
                Some(_) => {}
            }
            self.frame.closing.start = self.last_case_end.unwrap_or(self.frame.opening.end);
        }
    }
}

impl Description {
    /// Validates `source`, gives `each_case` the bytes of each of its cases, and returns what lies around them.
    /// It is an error if `source` is not valid, even for its layout, and some cases may have been given by then.
    ///
    /// `source` may be read more than once, so it must not be a pipe.
    pub fn find_cases(
        &self,
        source: &mut dyn Source,
        each_case: impl FnMut(Range<u64>),
    ) -> Result<Frame, Error> {
        let case_loop = self.case_loop()?;
        let options = Options::default();
        // The cases must be given only once, so the dialect that accepts the input is found first.
        let dialect = match self.tree.depends_on_dialect {
            true => self.check(source, &options)?.reading.dialect,
            false => Dialect::ALL[0],
        };
        let mut finder = CaseFinder {
            case_loop,
            each_case,
            frame: Frame::default(),
            count_start: None,
            case_start: None,
            separator_start: None,
            last_case_end: None,
        };
        let reading = Reading { dialect, repairs: Repairs::default(), kernel: options.kernel };
        let attempt = self.attempt(source, reading, &mut finder, None)?;
        self.require_valid(&attempt, source)?;
        finder.frame.closing.end = attempt.bytes;
        Ok(finder.frame)
    }

    /// Fails with [`Error::NoCases`] unless its inputs have cases.
    pub fn require_cases(&self) -> Result<(), Error> {
        self.case_loop().map(drop)
    }

    fn case_loop(&self) -> Result<&CaseLoop, Error> {
        self.case_loop.as_ref().map_err(|reason| Error::NoCases(self.name().into(), reason))
    }
}
