//! Drawing a description, from pieces that each aim at some fast path.
//!
//! Each name has one type. `n` is a count, `i` and `j` are counters, `x` and `y` are integers, `a` and `b` are
//! arrays of integers, `f` is a float and `s` is a string. The pieces share them, so they meet each other's values.

use dashu_int::IBig;
use rand::{RngExt, seq::IndexedRandom};

use super::{
    regex::Regex,
    tree::{Command, Element, Expr, FloatForm, Name, Rounds, Test},
};
use crate::Random;

pub(super) fn description(random: &mut Random) -> Vec<Command> {
    let mut commands: Vec<_> =
        ["i", "j", "x", "y"].map(|name| Command::Set(plain(name), constant(1))).into();
    commands.extend(pieces(random, 2));
    if random.random_ratio(1, 6) {
        let mut body = vec![Command::Int(integer_bounds(random), None), Command::Newline];
        body.extend(pieces(random, 0));
        let rounds = Rounds::While(Test::Not(Test::IsEof.into()));
        commands.push(Command::Loop { counter: Some("j"), rounds, separator: None, body });
    }
    commands
}

fn pick<T: Clone>(random: &mut Random, choices: &[T]) -> T {
    choices.choose(random).unwrap().clone()
}

fn plain(name: Name) -> Element {
    Element(name, Vec::new())
}

fn variable(name: Name) -> Expr {
    Expr::Element(plain(name))
}

fn constant(value: impl Into<IBig>) -> Expr {
    Expr::Integer(value.into())
}

fn arithmetic(left: Expr, operator: char, right: Expr) -> Expr {
    Expr::Arithmetic(left.into(), operator, right.into())
}

/// Some pieces, which may hold blocks down to this `depth`.
fn pieces(random: &mut Random, depth: u32) -> Vec<Command> {
    (0..random.random_range(1..4)).flat_map(|_| piece(random, depth)).collect()
}

fn piece(random: &mut Random, depth: u32) -> Vec<Command> {
    match random.random_range(0..if depth == 0 { 12 } else { 16 }) {
        0..3 => list(random, if depth == 2 { &[9, 40, 300, 2000] } else { &[3, 12, 40] }),
        3 | 4 => table(random),
        5 => vec![Command::Int(integer_bounds(random), Some(target(random))), separator(random)],
        6 | 7 => float(random),
        8 | 9 => string(random),
        10 => vec![Command::Set(target(random), expression(random, 3))],
        11 => {
            let body = vec![Command::Int(integer_bounds(random), Some(target(random)))];
            let rounds = Rounds::While(Test::Not(Test::Match(";\n").into()));
            let separator = Some(Command::Space.into());
            vec![Command::Loop { counter: Some("i"), rounds, separator, body }, Command::Newline]
        }
        12 | 13 => {
            let test = test(random, 2);
            vec![Command::If(test, [pieces(random, depth - 1), pieces(random, depth - 1)])]
        }
        _ => {
            let mut body = pieces(random, depth - 1);
            body.extend(random.random::<bool>().then(|| Command::Unset(vec!["a", "b"])));
            let rounds = Rounds::Count(constant(random.random_range(0..4)));
            let separator = random.random::<bool>().then(|| separator(random).into());
            vec![Command::Loop { counter: Some("j"), rounds, separator, body }]
        }
    }
}

fn separator(random: &mut Random) -> Command {
    match random.random_range(0..9) {
        0 => Command::String(pick(random, &[",", ", ", "\n;"])),
        1..5 => Command::Space,
        _ => Command::Newline,
    }
}

/// A branch that shows in the input whether `test` holds. Unlike an assertion, it lets the reading go on.
fn witness(test: Test) -> Command {
    Command::If(test, [vec![Command::String("yes\n")], vec![Command::String("no\n")]])
}

/// A count of up to one of `lengths`, so many integers, and often a test of what they have stored.
fn list(random: &mut Random, lengths: &[u32]) -> Vec<Command> {
    let count = Command::Int([constant(0), constant(pick(random, lengths))], Some(plain("n")));
    let target = match random.random_range(0..4) {
        0 => None,
        1 => Some(target(random)),
        _ => Some(Element("a", vec![variable("i")])),
    };
    let mut body = vec![Command::Int(integer_bounds(random), target)];
    let mut between = Some(separator(random));
    body.extend(between.take_if(|_| random.random()));
    let (rounds, separator) = (Rounds::Count(variable("n")), between.map(Box::new));
    let counter = random.random_ratio(7, 8).then_some("i");
    let list = Command::Loop { counter, rounds, separator, body };
    let mut commands = vec![count, Command::Newline, list, Command::Newline];
    commands.extend(random.random_ratio(2, 3).then(|| witness(array_test(random))));
    commands
}

/// Lines of two numbers that are stored at the same index, with `UNIQUE` after each or after all.
fn table(random: &mut Random) -> Vec<Command> {
    let (index, most) = (index(random), pick(random, &[3, 30, 1000]));
    let read =
        |name| Command::Int([constant(0), constant(most)], Some(Element(name, index.clone())));
    let mut body = vec![read("a"), Command::Space, read("b"), Command::Newline];
    body.extend(random.random::<bool>().then(|| witness(array_test(random))));
    let rounds = Rounds::Count(constant(random.random_range(0..20)));
    let mut commands =
        Vec::from_iter(random.random_ratio(3, 4).then(|| Command::Unset(vec!["a", "b"])));
    commands.push(Command::Loop { counter: Some("i"), rounds, separator: None, body });
    let last = array_test(random);
    commands.push(if random.random_ratio(1, 5) { Command::Assert(last) } else { witness(last) });
    commands
}

fn float(random: &mut Random) -> Vec<Command> {
    let exponent = pick(random, &[-400, -20, -3, -1, 0, 0, 15, 308]);
    let least = pick(random, &[-7, -1, 0, 0, 1, 3, 123_456_789_012_345_678]);
    let most = least + pick(random, &[0, 1, 1, 25, 1000]);
    let fewest = random.random_range(0..4);
    let form = FloatForm {
        decimals: random.random_ratio(1, 3).then(|| [fewest, fewest + random.random_range(0..25)]),
        target: plain(pick(random, &["f", "unused"])),
        has_exponent: pick(random, &[None, None, Some(false), Some(true)]),
    };
    let is_stored = form.target.0 == "f";
    let bounds = [least, most].map(|digits| Expr::Float(digits, exponent));
    let sum = arithmetic(variable("f"), pick(random, &['+', '-', '*']), bounds[0].clone());
    let test = Test::Compare(sum, comparison(random), bounds[1].clone());
    let mut commands = vec![Command::Float(bounds, form), separator(random)];
    commands.extend(is_stored.then(|| witness(test)));
    commands
}

fn string(random: &mut Random) -> Vec<Command> {
    let is_stored: bool = random.random();
    let regex = Command::Regex(Regex::any(random), is_stored.then(|| plain("s")));
    let mut commands = vec![regex, separator(random)];
    if is_stored {
        commands
            .extend([Command::Int([Expr::Length("s"), Expr::Length("s")], None), Command::Newline]);
    }
    commands
}

fn integer_bounds(random: &mut Random) -> [Expr; 2] {
    let power = IBig::from(10).pow(random.random_range(0..22));
    match random.random_range(0..8) {
        0 => [constant(i64::MIN), constant(i64::MAX)],
        1 => {
            let least = expression(random, 2);
            [least.clone(), arithmetic(least, '+', constant(pick(random, &[0, 5, 1000])))]
        }
        2 => [constant(1), constant(power)],
        3 => [constant(power.clone()), constant(power * 10 - 1)],
        _ => [constant(-&power), constant(power)],
    }
}

fn target(random: &mut Random) -> Element {
    match pick(random, &["x", "y", "a", "b"]) {
        name @ ("x" | "y") => plain(name),
        name => Element(name, index(random)),
    }
}

/// Indices that rise, fall, repeat, have gaps, lie past 64 bits or come in pairs, or none.
fn index(random: &mut Random) -> Vec<Expr> {
    let i = variable("i");
    match random.random_range(0..11) {
        0 => vec![arithmetic(i, '+', constant(pick(random, &[1, -3, i64::MAX - 4, i64::MIN])))],
        1 => vec![arithmetic(constant(5), '-', i)],
        2 | 3 => vec![arithmetic(i, '%', constant(random.random_range(1..6)))],
        4 => vec![arithmetic(i, '*', constant(pick(random, &[2, 1_i64 << 61])))],
        5 => vec![arithmetic(arithmetic(i, '*', constant(3)), '%', constant(7))],
        6 => vec![variable("j"), i],
        7 => vec![expression(random, 1)],
        8 => Vec::new(),
        _ => vec![i],
    }
}

/// An integer.
fn expression(random: &mut Random, depth: u32) -> Expr {
    match random.random_range(0..if depth == 0 { 24 } else { 48 }) {
        0 => Expr::Element(Element("a", vec![constant(random.random_range(0..9))])),
        1..16 => variable(pick(random, &["i", "j", "x", "y"])),
        16..24 => constant(pick(random, &[0, 1, -1, 2, 7, -10, 1 << 32, i64::MAX, i64::MIN])),
        24..27 => {
            arithmetic(expression(random, depth - 1), '^', constant(random.random_range(0..4)))
        }
        // A divisor is a variable, since casemill refuses a constant zero even where it is never reached.
        27..33 => {
            let divisor = variable(pick(random, &["x", "y"]));
            arithmetic(expression(random, depth - 1), pick(random, &['/', '%']), divisor)
        }
        _ => {
            let operator = pick(random, &['+', '-', '*']);
            arithmetic(expression(random, depth - 1), operator, expression(random, depth - 1))
        }
    }
}

fn comparison(random: &mut Random) -> &'static str {
    pick(random, &["<", "<=", "==", "!=", ">=", ">"])
}

fn array_test(random: &mut Random) -> Test {
    match random.random_range(0..8) {
        0..4 => Test::Unique(vec!["a"]),
        4 => Test::Unique(pick(random, &[["a", "b"], ["b", "a"]]).into()),
        5 => Test::InArray(expression(random, 0), "a"),
        _ => Test::InArray(constant(random.random_range(0..4)), pick(random, &["a", "b"])),
    }
}

fn test(random: &mut Random, depth: u32) -> Test {
    match random.random_range(0..if depth == 0 { 3 } else { 6 }) {
        0 => array_test(random),
        1 | 2 => Test::Compare(expression(random, 2), comparison(random), expression(random, 1)),
        3 => Test::Not(test(random, depth - 1).into()),
        4 => Test::And([test(random, depth - 1), test(random, depth - 1)].into()),
        _ => Test::Or([test(random, depth - 1), test(random, depth - 1)].into()),
    }
}
