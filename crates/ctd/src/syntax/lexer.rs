//! Splitting a description into tokens.

use super::Span;
use crate::{error::Mistake, limits::Work, value::Value};

/// The keywords. One that begins with another comes before it.
const KEYWORDS: [&str; 25] = [
    "ASSERT",
    "ELSE",
    "END",
    "EOF",
    "FIXED",
    "FLOATP",
    "FLOAT",
    "IF",
    "INARRAY",
    "INT",
    "ISEOF",
    "MATCH",
    "NEWLINE",
    "REGEX",
    "REPI",
    "REP",
    "SCIENTIFIC",
    "SET",
    "SPACE",
    "STRING",
    "STRLEN",
    "UNIQUE",
    "UNSET",
    "WHILEI",
    "WHILE",
];

/// The symbols, in the same order.
const SYMBOLS: [&str; 21] = [
    "&&", "||", "<=", ">=", "==", "!=", "<", ">", "=", "!", "+", "-", "*", "/", "%", "^", "(", ")",
    "[", "]", ",",
];

#[derive(Clone, Debug)]
pub(super) enum Token {
    /// A keyword or a symbol.
    Fixed(&'static str),
    Name,
    Literal(Value),
    End,
}

/// The tokens of `text`, of which the last is [`Token::End`].
pub(super) fn tokens(text: &[u8], work: &Work) -> Result<Vec<(Token, Span)>, Box<Mistake>> {
    let mut lexer = Lexer { text, at: 0 };
    let mut tokens = Vec::new();
    while let Some(first) = lexer.skip_to_token() {
        let start = lexer.at;
        let token = match first {
            b'"' => lexer.string()?,
            b'0'..=b'9' => lexer.number()?,
            b'.' if text.get(start + 1).is_some_and(u8::is_ascii_digit) => lexer.number()?,
            b'a'..=b'z' => lexer.name()?,
            b'A'..=b'Z' => lexer.fixed(&KEYWORDS).ok_or_else(|| lexer.unknown_word())?,
            _ => lexer.fixed(&SYMBOLS).ok_or_else(|| lexer.unknown_character())?,
        };
        // `1e999999` is short to write and slow to compute, so literals are work like any other.
        if let Token::Literal(value) = &token {
            work.add_for_product(value.bits(), &(start..lexer.at))?;
        }
        tokens.push((token, start..lexer.at));
    }
    // A mistake at the end is shown after the last token, and not on an empty line below it.
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn take_while(&mut self, is_wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| is_wanted(byte)).count();
        self.at += length;
        &rest[..length]
    }

    /// Passes white space and comments, and returns the byte after them.
    fn skip_to_token(&mut self) -> Option<u8> {
        loop {
            self.take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
            match self.rest().first()? {
                b'#' => self.take_while(|&byte| byte != b'\n'),
                &byte => return Some(byte),
            };
        }
    }

    fn fixed(&mut self, choices: &[&'static str]) -> Option<Token> {
        let found = choices.iter().find(|choice| self.rest().starts_with(choice.as_bytes()))?;
        self.at += found.len();
        Some(Token::Fixed(found))
    }

    fn name(&mut self) -> Result<Token, Box<Mistake>> {
        self.take_while(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        if self.rest().starts_with(b"_") { Err(self.unknown_word()) } else { Ok(Token::Name) }
    }

    fn number(&mut self) -> Result<Token, Box<Mistake>> {
        let start = self.at;
        let whole = self.take_while(u8::is_ascii_digit);
        let decimals = self.rest().starts_with(b".").then(|| {
            self.at += 1;
            self.take_while(u8::is_ascii_digit)
        });
        let exponent = match self.rest() {
            [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                let exponent_start = self.at + 1;
                self.at += 2;
                self.take_while(u8::is_ascii_digit);
                let text = String::from_utf8_lossy(&self.text[exponent_start..self.at]);
                Some(text.parse().unwrap_or(i64::MAX))
            }
            _ => None,
        };
        let value = match (decimals, exponent) {
            (None, None) => Ok(Value::integer(false, whole)),
            _ => Value::float(false, whole, decimals.unwrap_or_default(), exponent.unwrap_or(0)),
        };
        value.map(Token::Literal).map_err(|message| Mistake::at(&(start..self.at), message))
    }

    fn string(&mut self) -> Result<Token, Box<Mistake>> {
        let start = self.at;
        self.at += 1;
        let mut bytes = Vec::new();
        loop {
            let (length, byte) = match *self.rest() {
                [] => {
                    return Err(Mistake::at(
                        &(start..start + 1),
                        "this string has no closing `\"`",
                    ));
                }
                [b'"', ..] => break,
                [b'\\', b'0'..=b'7', ..] => self.octal_escape()?,
                [b'\\', b'\n', ..] => (2, None),
                [b'\\', b'n', ..] => (2, Some(b'\n')),
                [b'\\', b't', ..] => (2, Some(b'\t')),
                [b'\\', b'r', ..] => (2, Some(b'\r')),
                [b'\\', b'b', ..] => (2, Some(b'\x08')),
                [b'\\', escaped @ (b'"' | b'\\'), ..] => (2, Some(escaped)),
                // This includes a backslash before anything else, which stands for itself.
                [byte, ..] => (1, Some(byte)),
            };
            bytes.extend(byte);
            self.at += length;
        }
        self.at += 1;
        Ok(Token::Literal(Value::String(bytes.into())))
    }

    /// The length and the byte of the escape such as `\101` that starts here.
    fn octal_escape(&self) -> Result<(usize, Option<u8>), Box<Mistake>> {
        let digits =
            self.rest()[1..].iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7'));
        let length = 1 + digits.clone().count();
        match u8::try_from(digits.fold(0, |value, digit| 8 * value + u32::from(digit - b'0'))) {
            Ok(byte) => Ok((length, Some(byte))),
            Err(_) => {
                Err(Mistake::at(&(self.at..self.at + length), "an escape goes up to `\\377`"))
            }
        }
    }

    /// The mistake for the whole word that this place is in.
    fn unknown_word(&self) -> Box<Mistake> {
        let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let start = self.at - self.text[..self.at].iter().rev().take_while(is_letter).count();
        let end = self.at + self.rest().iter().take_while(is_letter).count();
        let word = casemill_io::clip(&self.text[start..end]);
        let message = format!(
            "`{word}` is no command, and a variable's name has only lower-case letters and digits"
        );
        Mistake::at(&(start..end), message)
    }

    fn unknown_character(&self) -> Box<Mistake> {
        let chunk = self.rest()[..self.rest().len().min(4)].utf8_chunks().next();
        let character = chunk.and_then(|chunk| chunk.valid().chars().next());
        let span = self.at..self.at + character.map_or(1, char::len_utf8);
        let shown = character.map_or("this byte".into(), |c| format!("{c:?}"));
        Mistake::at(&span, format!("{shown} means nothing here"))
    }
}
