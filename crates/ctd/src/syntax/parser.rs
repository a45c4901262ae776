//! Parsing commands, by recursive descent.

use std::collections::HashMap;

use super::{
    Command, CommandKind, ExprKind, FloatForm, Loop, Notation, Number, Reference, Rounds, Span,
    Tree, Variable, VariableId,
    lexer::{Token, tokens},
};
use crate::{
    error::Mistake,
    limits::{DEPTH, STEPS_PER_ELEMENT, Work},
    pattern,
    value::Value,
};

pub(super) type Parsed<T> = Result<T, Box<Mistake>>;

/// The tree of the description `text`.
pub(crate) fn parse(text: &[u8]) -> Parsed<Tree> {
    let mut parser = Parser::new(text)?;
    let mut commands = parser.commands()?;
    if let Token::Fixed(word) = parser.token() {
        return Err(Mistake::at(&parser.span(), format!("this `{word}` belongs to no block")));
    }
    commands.push(Command { kind: CommandKind::Eof, id: parser.new_id(), span: parser.span() });
    Ok(Tree { commands, ..parser.tree })
}

/// The value of `text`, if that is an expression of numbers alone.
pub(crate) fn parse_number(text: &[u8]) -> Option<Value> {
    let mut parser = Parser::new(text).ok()?;
    match (parser.expression().ok()?.kind, parser.token()) {
        (ExprKind::Constant(value), Token::End) if !matches!(value, Value::String(_)) => {
            Some(value)
        }
        _ => None,
    }
}

pub(super) struct Parser<'a> {
    text: &'a [u8],
    tokens: Vec<(Token, Span)>,
    /// The index of the next token.
    next: usize,
    pub(super) depth: usize,
    /// The greatest depth in the term that is being parsed, as far as it has been read.
    pub(super) deepest: usize,
    /// What computing with literals has cost.
    pub(super) work: Work,
    variable_ids: HashMap<&'a [u8], VariableId>,
    pub(super) tree: Tree,
}

/// Moving through the tokens.
impl<'a> Parser<'a> {
    fn new(text: &'a [u8]) -> Parsed<Self> {
        let work = Work::default();
        let tokens = tokens(text, &work)?;
        Ok(Self {
            text,
            tokens,
            next: 0,
            depth: 0,
            deepest: 0,
            work,
            variable_ids: HashMap::new(),
            tree: Tree::default(),
        })
    }

    pub(super) fn token(&self) -> &Token {
        &self.tokens[self.next].0
    }

    /// The span of the next token.
    pub(super) fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    /// The span from `start` to the end of the last token that was taken.
    pub(super) fn span_from(&self, start: usize) -> Span {
        start..self.tokens[self.next - 1].1.end
    }

    pub(super) fn advance(&mut self) {
        self.next += 1;
    }

    /// Takes the keyword or symbol `wanted`, if it comes next.
    pub(super) fn take(&mut self, wanted: &str) -> bool {
        let is_next = matches!(self.token(), Token::Fixed(word) if *word == wanted);
        self.next += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, wanted: &str) -> Parsed<()> {
        if self.take(wanted) { Ok(()) } else { Err(self.unexpected(&format!("`{wanted}`"))) }
    }

    pub(super) fn unexpected(&self, expected: &str) -> Box<Mistake> {
        let found = match self.token() {
            Token::End => "the end of the description".into(),
            _ => format!("`{}`", casemill_io::clip(&self.text[self.span()])),
        };
        Mistake::at(&self.span(), format!("expected {expected}, found {found}"))
    }

    /// Goes one level deeper. The caller puts `depth` back.
    pub(super) fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        self.reach(self.depth)
    }

    /// Notes that some part of the tree lies at `depth`.
    pub(super) fn reach(&mut self, depth: usize) -> Parsed<()> {
        self.deepest = self.deepest.max(depth);
        if depth > DEPTH {
            return Err(Mistake::at(
                &self.span(),
                format!("this is nested over {DEPTH} levels deep"),
            ));
        }
        Ok(())
    }

    pub(super) fn in_parentheses<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.expect("(")?;
        let parsed = inner(self)?;
        self.expect(")")?;
        Ok(parsed)
    }

    /// One or more of `item`, with commas between them.
    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn after_comma<T>(&mut self, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(",")?;
        item(self)
    }

    fn optional<T>(&mut self, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.take(",").then(|| item(self)).transpose()
    }

    pub(super) fn variable_name(&mut self) -> Parsed<VariableId> {
        let Token::Name = self.token() else { return Err(self.unexpected("a variable")) };
        let name = &self.text[self.span()];
        self.advance();
        let variables = &mut self.tree.variables;
        Ok(*self.variable_ids.entry(name).or_insert_with(|| {
            variables.push(Variable {
                name: String::from_utf8_lossy(name).into(),
                ..Variable::default()
            });
            variables.len() - 1
        }))
    }

    fn new_id(&mut self) -> usize {
        self.tree.command_count += 1;
        self.tree.command_count - 1
    }
}

/// The commands.
impl Parser<'_> {
    /// The commands up to the next `END` or `ELSE` of this level, or to the end of the text.
    fn commands(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        loop {
            commands.push(match *self.token() {
                Token::End | Token::Fixed("END" | "ELSE") => return Ok(commands),
                Token::Fixed(keyword @ ("REP" | "REPI" | "WHILE" | "WHILEI" | "IF")) => {
                    self.block(keyword)?
                }
                _ => self.simple_command()?,
            });
        }
    }

    fn block(&mut self, keyword: &str) -> Parsed<Command> {
        let (id, start) = (self.new_id(), self.span().start);
        self.descend()?;
        self.advance();
        let (kind, span) = if keyword == "IF" {
            let test = self.in_parentheses(Self::test)?;
            let span = self.span_from(start);
            let then = self.commands()?;
            let otherwise = if self.take("ELSE") { self.commands()? } else { Vec::new() };
            (CommandKind::If(test, [then, otherwise]), span)
        } else {
            let mut head = self.in_parentheses(|parser| parser.loop_head(keyword))?;
            let span = self.span_from(start);
            head.body = self.commands()?;
            head.steps += steps_for_text(&span);
            head.steps += head.separator.iter().chain(&head.body).map(steps).sum::<u64>();
            (CommandKind::Loop(head.into()), span)
        };
        if let Token::End = self.token() {
            return Err(Mistake::at(&span, format!("this `{keyword}` has no `END`")));
        }
        self.expect("END")?;
        self.depth -= 1;
        Ok(Command { kind, id, span })
    }

    /// The arguments of a loop, as a loop with an empty body.
    fn loop_head(&mut self, keyword: &str) -> Parsed<Loop> {
        let mut counter = None;
        if keyword.ends_with('I') {
            counter = Some(self.reference()?);
            self.expect(",")?;
        }
        let rounds = match keyword {
            "REP" | "REPI" => Rounds::Count(self.expression()?),
            _ => Rounds::While(self.test()?),
        };
        let separator = self.optional(Self::simple_command)?;
        let steps = 1 + counter.as_ref().map_or(0, steps_to_store);
        Ok(Loop { counter, rounds, separator, body: Vec::new(), steps })
    }

    fn simple_command(&mut self) -> Parsed<Command> {
        let (id, start) = (self.new_id(), self.span().start);
        let arguments: fn(&mut Self) -> Parsed<CommandKind> = match self.token() {
            Token::Fixed("SPACE") => |_| Ok(CommandKind::Space),
            Token::Fixed("NEWLINE") => |_| Ok(CommandKind::Newline),
            Token::Fixed("EOF") => |_| Ok(CommandKind::Eof),
            Token::Fixed("INT") => |parser| parser.in_parentheses(Self::int),
            Token::Fixed("FLOAT") => |parser| parser.in_parentheses(|it| it.float(false)),
            Token::Fixed("FLOATP") => |parser| parser.in_parentheses(|it| it.float(true)),
            Token::Fixed("STRING") => |parser| parser.in_parentheses(Self::string),
            Token::Fixed("REGEX") => |parser| parser.in_parentheses(Self::regex),
            Token::Fixed("ASSERT") => {
                |parser| parser.in_parentheses(Self::test).map(CommandKind::Assert)
            }
            Token::Fixed("SET") => |parser| parser.in_parentheses(Self::set),
            Token::Fixed("UNSET") => |parser| parser.in_parentheses(Self::unset),
            _ => return Err(self.unexpected("a command")),
        };
        self.advance();
        Ok(Command { kind: arguments(self)?, id, span: self.span_from(start) })
    }

    fn int(&mut self) -> Parsed<CommandKind> {
        let least = self.expression()?;
        let most = self.after_comma(Self::expression)?;
        Ok(CommandKind::Int(Number { least, most, target: self.optional(Self::reference)? }.into()))
    }

    fn float(&mut self, has_decimals: bool) -> Parsed<CommandKind> {
        let least = self.expression()?;
        let most = self.after_comma(Self::expression)?;
        let mut decimals = None;
        if has_decimals {
            decimals =
                Some([self.after_comma(Self::expression)?, self.after_comma(Self::expression)?]);
        }
        let target = self.optional(Self::reference)?;
        let notation = self.optional(|parser| match () {
            () if parser.take("FIXED") => Ok(Notation::Fixed),
            () if parser.take("SCIENTIFIC") => Ok(Notation::Scientific),
            () => Err(parser.unexpected("`FIXED` or `SCIENTIFIC`")),
        })?;
        Ok(CommandKind::Float(
            Number { least, most, target }.into(),
            FloatForm { decimals, notation }.into(),
        ))
    }

    fn string(&mut self) -> Parsed<CommandKind> {
        let expression = self.value()?;
        self.tree.may_read_blanks |= match &expression.kind {
            ExprKind::Constant(Value::String(text)) => {
                text.contains(&b' ') || text.contains(&b'\t')
            }
            _ => true,
        };
        Ok(CommandKind::String(expression))
    }

    fn regex(&mut self) -> Parsed<CommandKind> {
        let expression = self.value()?;
        self.tree.may_read_blanks = true;
        self.tree.depends_on_dialect |= match &expression.kind {
            ExprKind::Constant(Value::String(text)) => {
                pattern::depends_on_dialect(text, &self.work, &expression.span)?
            }
            _ => true,
        };
        Ok(CommandKind::Regex(expression, self.optional(Self::reference)?))
    }

    fn set(&mut self) -> Parsed<CommandKind> {
        let assignment = |parser: &mut Self| {
            let target = parser.reference()?;
            parser.expect("=")?;
            Ok((target, parser.expression()?))
        };
        self.list(assignment).map(CommandKind::Set)
    }

    fn unset(&mut self) -> Parsed<CommandKind> {
        self.list(Self::variable_name).map(CommandKind::Unset)
    }
}

/// What running `command` once counts towards the limit on work. A loop counts its own rounds.
fn steps(command: &Command) -> u64 {
    let own = 1 + steps_for_text(&command.span);
    own + match &command.kind {
        CommandKind::Set(pairs) => pairs.iter().map(|(target, _)| steps_to_store(target)).sum(),
        CommandKind::Regex(_, target) => {
            STEPS_PER_ELEMENT + target.as_ref().map_or(0, steps_to_store)
        }
        CommandKind::Unset(variables) => variables.len() as u64,
        CommandKind::If(..) => command.children().map(steps).sum(),
        _ => 0,
    }
}

/// A long command is about as much slower than a short one as its text is longer.
fn steps_for_text(span: &Span) -> u64 {
    const BYTES_PER_STEP: usize = 32;
    (span.len() / BYTES_PER_STEP) as u64
}

fn steps_to_store(target: &Reference) -> u64 {
    STEPS_PER_ELEMENT * target.indices.len() as u64
}
