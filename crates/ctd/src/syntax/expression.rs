//! Parsing expressions and tests, by the precedence of their operators.
//!
//! After `(`, it is not known whether a number or a test follows: compare `(a + b) < c` and `(a < b) && c < d`.
//! So both are parsed by one function, as a [`Term`], and each operator then checks what it was given.

use super::{
    Comparison, Expr, ExprKind, Operator, Reference, Span, Test, VariableId,
    lexer::Token,
    parser::{Parsed, Parser},
};
use crate::{error::Mistake, state::calculate, value::Value};

/// How tightly each operator binds, from the loosest. All that have two operands group from the left, `^` too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Any,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Minus,
    Power,
}

enum Infix {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Operator),
}

enum Term {
    Value(Expr),
    Test(Test, Span),
}

fn infix(symbol: &str) -> Option<(Infix, Precedence)> {
    let compare = |if_less, if_equal, if_greater| {
        (Infix::Compare(Comparison { if_less, if_equal, if_greater }), Precedence::Comparison)
    };
    Some(match symbol {
        "||" => (Infix::Or, Precedence::Or),
        "&&" => (Infix::And, Precedence::And),
        "<" => compare(true, false, false),
        "<=" => compare(true, true, false),
        "==" => compare(false, true, false),
        "!=" => compare(true, false, true),
        ">=" => compare(false, true, true),
        ">" => compare(false, false, true),
        "+" => (Infix::Arithmetic(Operator::Add), Precedence::Sum),
        "-" => (Infix::Arithmetic(Operator::Subtract), Precedence::Sum),
        "*" => (Infix::Arithmetic(Operator::Multiply), Precedence::Product),
        "/" => (Infix::Arithmetic(Operator::Divide), Precedence::Product),
        "%" => (Infix::Arithmetic(Operator::Remainder), Precedence::Product),
        "^" => (Infix::Arithmetic(Operator::Power), Precedence::Power),
        _ => return None,
    })
}

impl Term {
    fn into_value(self) -> Parsed<Expr> {
        match self {
            Self::Value(expression) => Ok(expression),
            Self::Test(_, span) => Err(Mistake::at(&span, "expected a value, but this is a test")),
        }
    }

    fn into_test(self) -> Parsed<Test> {
        match self {
            Self::Test(test, _) => Ok(test),
            Self::Value(Expr { span, .. }) => {
                Err(Mistake::at(&span, "expected a test such as `a == b`, but this is a value"))
            }
        }
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.term(Precedence::Any)?.into_value()
    }

    pub(super) fn test(&mut self) -> Parsed<Test> {
        self.term(Precedence::Any)?.into_test()
    }

    /// A variable with its indices, if it has any.
    pub(super) fn reference(&mut self) -> Parsed<Reference> {
        let start = self.span().start;
        let variable = self.variable_name()?;
        let mut indices = Vec::new();
        if self.take("[") {
            indices = self.list(Self::expression)?;
            self.expect("]")?;
        }
        Ok(Reference { variable, indices, span: self.span_from(start) })
    }

    /// A literal, a variable or a `STRLEN`.
    pub(super) fn value(&mut self) -> Parsed<Expr> {
        let start = self.span().start;
        let kind = match self.token().clone() {
            Token::Literal(value) => {
                self.advance();
                ExprKind::Constant(value)
            }
            Token::Name => {
                let reference = self.reference()?;
                self.tree.variables[reference.variable].is_used = true;
                ExprKind::Variable(reference)
            }
            Token::Fixed("STRLEN") => {
                self.advance();
                self.descend()?;
                let string = self.in_parentheses(Self::value)?;
                self.depth -= 1;
                ExprKind::Length(string.into())
            }
            _ => return Err(self.unexpected("a value")),
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    /// The longest term from here whose operators all bind more tightly than `outer`.
    fn term(&mut self, outer: Precedence) -> Parsed<Term> {
        let start = self.span().start;
        let deepest_before = std::mem::take(&mut self.deepest);
        self.descend()?;
        let mut left = self.operand()?;
        while let Token::Fixed(symbol) = self.token()
            && let Some((operator, precedence)) = infix(symbol)
            && precedence > outer
        {
            // Each operator puts all that came before it one level further down the tree.
            self.reach(self.deepest + 1)?;
            self.advance();
            let right = self.term(precedence)?;
            left = self.join(left, operator, right, self.span_from(start))?;
        }
        self.depth -= 1;
        self.deepest = self.deepest.max(deepest_before);
        Ok(left)
    }

    /// A term that does not begin with another.
    fn operand(&mut self) -> Parsed<Term> {
        let start = self.span().start;
        let Token::Fixed(word @ ("(" | "-" | "!" | "ISEOF" | "MATCH" | "UNIQUE" | "INARRAY")) =
            *self.token()
        else {
            return self.value().map(Term::Value);
        };
        if word == "(" {
            return self.in_parentheses(|parser| parser.term(Precedence::Any));
        }
        self.advance();
        let test = match word {
            "-" => {
                let zero = Expr { kind: ExprKind::Constant(Value::Small(0)), span: start..start };
                let operand = self.term(Precedence::Minus)?.into_value()?;
                return self.arithmetic(Operator::Subtract, [zero, operand], self.span_from(start));
            }
            "!" => Test::Not(self.term(Precedence::Not)?.into_test()?.into()),
            "ISEOF" => Test::IsEof,
            "MATCH" => Test::Match(self.in_parentheses(Self::value)?.into()),
            "UNIQUE" => self.in_parentheses(Self::unique)?,
            _ => self.in_parentheses(Self::in_array)?,
        };
        Ok(Term::Test(test, self.span_from(start)))
    }

    fn unique(&mut self) -> Parsed<Test> {
        let variables = self.list(Self::used_variable)?;
        self.tree.variables[variables[0]].keeps_places = true;
        self.tree.unique_count += 1;
        Ok(Test::Unique(variables, self.tree.unique_count - 1))
    }

    fn in_array(&mut self) -> Parsed<Test> {
        let wanted = self.expression()?;
        self.expect(",")?;
        let variable = self.used_variable()?;
        self.tree.variables[variable].is_searched = true;
        Ok(Test::InArray(wanted.into(), variable))
    }

    fn used_variable(&mut self) -> Parsed<VariableId> {
        let variable = self.variable_name()?;
        self.tree.variables[variable].is_used = true;
        Ok(variable)
    }

    fn join(&mut self, left: Term, operator: Infix, right: Term, span: Span) -> Parsed<Term> {
        let test = match operator {
            Infix::Or => Test::Or([left.into_test()?, right.into_test()?].into()),
            Infix::And => Test::And([left.into_test()?, right.into_test()?].into()),
            Infix::Compare(comparison) => {
                Test::Compare(comparison, [left.into_value()?, right.into_value()?].into())
            }
            Infix::Arithmetic(operator) => {
                return self.arithmetic(operator, [left.into_value()?, right.into_value()?], span);
            }
        };
        Ok(Term::Test(test, span))
    }

    /// Two constants become one, so that a bound such as `10^9` is computed once and not for each number.
    fn arithmetic(&mut self, operator: Operator, operands: [Expr; 2], span: Span) -> Parsed<Term> {
        let kind = match [&operands[0].kind, &operands[1].kind] {
            [ExprKind::Constant(left), ExprKind::Constant(right)] => {
                ExprKind::Constant(calculate(left, operator, right, &self.work, &span)?)
            }
            _ => ExprKind::Arithmetic(operator, operands.into()),
        };
        Ok(Term::Value(Expr { kind, span }))
    }
}
