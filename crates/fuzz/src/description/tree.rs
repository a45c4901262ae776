//! A description as the fuzzer's own tree, and its text.

use std::fmt::{self, Display};

use dashu_int::IBig;

use super::regex::Regex;

pub(super) type Name = &'static str;

/// A variable with its indices.
#[derive(Clone)]
pub(super) struct Element(pub(super) Name, pub(super) Vec<Expr>);

#[derive(Clone)]
pub(super) enum Expr {
    Integer(IBig),
    /// A float, as its digits and a power of ten.
    Float(i64, i32),
    Element(Element),
    Length(Name),
    Arithmetic(Box<Expr>, char, Box<Expr>),
}

pub(super) enum Test {
    Compare(Expr, &'static str, Expr),
    Not(Box<Test>),
    And(Box<[Test; 2]>),
    Or(Box<[Test; 2]>),
    IsEof,
    Match(&'static str),
    Unique(Vec<Name>),
    InArray(Expr, Name),
}

pub(super) enum Command {
    Space,
    Newline,
    String(&'static str),
    Int([Expr; 2], Option<Element>),
    Float([Expr; 2], FloatForm),
    Regex(Regex, Option<Element>),
    Assert(Test),
    Set(Element, Expr),
    Unset(Vec<Name>),
    Loop {
        counter: Option<Name>,
        rounds: Rounds,
        separator: Option<Box<Command>>,
        body: Vec<Command>,
    },
    If(Test, [Vec<Command>; 2]),
}

pub(super) struct FloatForm {
    pub(super) decimals: Option<[usize; 2]>,
    pub(super) target: Element,
    /// Whether it must have an exponent or must have none, if either.
    pub(super) has_exponent: Option<bool>,
}

pub(super) enum Rounds {
    Count(Expr),
    While(Test),
}

pub(super) fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn last_argument(argument: &Option<impl Display>) -> String {
    argument.as_ref().map(|it| format!(", {it}")).unwrap_or_default()
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(name, indices) if indices.is_empty() => write!(f, "{name}"),
            Self(name, indices) => write!(f, "{name}[{}]", joined(indices, ", ")),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(digits, exponent) => write!(f, "{digits}e{exponent}"),
            Self::Element(element) => write!(f, "{element}"),
            Self::Length(name) => write!(f, "STRLEN({name})"),
            Self::Arithmetic(left, operator, right) => write!(f, "({left}) {operator} ({right})"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compare(left, symbol, right) => write!(f, "{left} {symbol} {right}"),
            Self::Not(test) => write!(f, "!({test})"),
            Self::And(tests) => write!(f, "({} && {})", tests[0], tests[1]),
            Self::Or(tests) => write!(f, "({} || {})", tests[0], tests[1]),
            Self::IsEof => write!(f, "ISEOF"),
            Self::Match(bytes) => write!(f, "MATCH({bytes:?})"),
            Self::Unique(names) => write!(f, "UNIQUE({})", names.join(", ")),
            Self::InArray(value, name) => write!(f, "INARRAY({value}, {name})"),
        }
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Space => write!(f, "SPACE"),
            Self::Newline => write!(f, "NEWLINE"),
            Self::String(text) => write!(f, "STRING({text:?})"),
            Self::Int([least, most], target) => {
                write!(f, "INT({least}, {most}{})", last_argument(target))
            }
            Self::Float([least, most], FloatForm { decimals, target, has_exponent }) => {
                match decimals {
                    None => write!(f, "FLOAT({least}, {most}")?,
                    Some([fewest, greatest]) => {
                        write!(f, "FLOATP({least}, {most}, {fewest}, {greatest}")?
                    }
                }
                let notation = has_exponent.map(|has| if has { "SCIENTIFIC" } else { "FIXED" });
                write!(f, ", {target}{})", last_argument(&notation))
            }
            Self::Regex(regex, target) => write!(f, "REGEX(\"{regex}\"{})", last_argument(target)),
            Self::Assert(test) => write!(f, "ASSERT({test})"),
            Self::Set(target, value) => write!(f, "SET({target} = {value})"),
            Self::Unset(names) => write!(f, "UNSET({})", names.join(", ")),
            Self::Loop { counter, rounds, separator, body } => {
                let open = counter.map_or("(".into(), |name| format!("I({name}, "));
                match rounds {
                    Rounds::Count(count) => write!(f, "REP{open}{count}")?,
                    Rounds::While(test) => write!(f, "WHILE{open}{test}")?,
                }
                write!(f, "{}) {} END", last_argument(separator), joined(body, " "))
            }
            Self::If(test, [then, otherwise]) => {
                write!(f, "IF({test}) {} ELSE {} END", joined(then, " "), joined(otherwise, " "))
            }
        }
    }
}
