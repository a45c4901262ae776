//! Parsing an extended regular expression, as each of the two implementations of the language does.
//!
//! They agree on all the usual forms, and differ in these:
//!
//! | | The original, as POSIX | pyctd |
//! |---|---|---|
//! | `^`, `$` | The start of the match, the end of the input | Themselves |
//! | `\` in `[…]` | Itself | An escape, as outside |
//! | `\$` | `$` | `\` and `$` |
//! | `\d` | Refused | `\` and `d` |
//! | `[[:alpha:]]`, `[]a]`, `a+?` | Allowed | Refused |
//! | `a{,3}` | Refused | Allowed |

use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Dot, Hir, Look, Repetition};

use super::Dialect;
use crate::limits::DEPTH;

/// What a backslash takes the special meaning from, in both dialects.
const SPECIAL: &[u8] = b"(){}[]*+?|\\^.-";

type IsMember = fn(&u8) -> bool;

const NAMED_CLASSES: [(&str, IsMember); 12] = [
    ("[:alnum:]", u8::is_ascii_alphanumeric),
    ("[:alpha:]", u8::is_ascii_alphabetic),
    ("[:blank:]", |byte| matches!(byte, b' ' | b'\t')),
    ("[:cntrl:]", u8::is_ascii_control),
    ("[:digit:]", u8::is_ascii_digit),
    ("[:graph:]", u8::is_ascii_graphic),
    ("[:lower:]", u8::is_ascii_lowercase),
    ("[:print:]", |byte| matches!(byte, b' '..=b'~')),
    ("[:punct:]", u8::is_ascii_punctuation),
    ("[:space:]", |byte| matches!(byte, b' ' | b'\t'..=b'\r')),
    ("[:upper:]", u8::is_ascii_uppercase),
    ("[:xdigit:]", u8::is_ascii_hexdigit),
];

type Parsed<T> = Result<T, &'static str>;

/// The expression `text`, or what is wrong with it.
pub(super) fn parse(text: &[u8], dialect: Dialect) -> Parsed<Hir> {
    let mut parser = Parser { rest: text, is_posix: dialect == Dialect::Original };
    let hir = parser.alternatives(0)?;
    if parser.rest.is_empty() { Ok(hir) } else { Err("a `)` has no `(`") }
}

struct Parser<'a> {
    rest: &'a [u8],
    is_posix: bool,
}

impl Parser<'_> {
    fn take(&mut self, wanted: &str) -> bool {
        let rest = self.rest.strip_prefix(wanted.as_bytes());
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn alternatives(&mut self, depth: usize) -> Parsed<Hir> {
        let mut alternatives = Vec::new();
        loop {
            let mut sequence = Vec::new();
            while !matches!(self.rest, [] | [b'|' | b')', ..]) {
                sequence.push(self.repeated(depth)?);
            }
            alternatives.push(Hir::concat(sequence));
            if !self.take("|") {
                return Ok(Hir::alternation(alternatives));
            }
        }
    }

    /// An atom with the repetitions after it.
    fn repeated(&mut self, depth: usize) -> Parsed<Hir> {
        // Each level here is up to three in the tree: a repetition of alternatives of sequences.
        const MAX_GROUP_DEPTH: usize = DEPTH / 4;
        const MAX_REPETITIONS: usize = 2;
        if depth > MAX_GROUP_DEPTH {
            return Err("its groups are nested over 50 levels deep");
        }
        let mut hir = self.atom(depth)?;
        let mut repetitions = 0;
        while let Some((min, max)) = self.repetition()? {
            repetitions += 1;
            if repetitions > if self.is_posix { MAX_REPETITIONS } else { 1 } {
                return Err("a repetition follows another");
            }
            hir = Hir::repetition(Repetition { min, max, greedy: true, sub: hir.into() });
        }
        Ok(hir)
    }

    fn atom(&mut self, depth: usize) -> Parsed<Hir> {
        Ok(match self.next().expect("the caller has seen a byte") {
            b'(' => {
                let group = self.alternatives(depth + 1)?;
                if self.take(")") { group } else { return Err("a `(` has no `)`") }
            }
            b'[' => Hir::class(Class::Bytes(self.class()?)),
            b'.' => Hir::dot(Dot::AnyByte),
            b'*' | b'+' | b'?' | b'{' => return Err("a repetition has nothing to repeat"),
            b'^' if self.is_posix => Hir::look(Look::Start),
            b'$' if self.is_posix => Hir::look(Look::End),
            b'\\' if self.is_posix => match self.next() {
                Some(byte) if !byte.is_ascii_alphanumeric() => Hir::literal([byte]),
                _ => return Err("a backslash escapes nothing"),
            },
            byte => Hir::literal([self.unescaped(byte)]),
        })
    }

    /// For pyctd, the byte that `byte`, which was just taken, stands for.
    fn unescaped(&mut self, byte: u8) -> u8 {
        let escapes = byte == b'\\' && self.rest.first().is_some_and(|next| SPECIAL.contains(next));
        if escapes && !self.is_posix { self.next().unwrap_or(byte) } else { byte }
    }

    /// The fewest and the most times of the repetition that comes next, if one does.
    fn repetition(&mut self) -> Parsed<Option<(u32, Option<u32>)>> {
        for (symbol, bounds) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.take(symbol) {
                return Ok(Some(bounds));
            }
        }
        if !self.take("{") {
            return Ok(None);
        }
        let least = self.count()?;
        let has_comma = self.take(",");
        let most = if has_comma { self.count()? } else { least };
        let least = least.or((has_comma && !self.is_posix).then_some(0));
        match least.filter(|_| self.take("}")) {
            None => Err("a `{` is not followed by `n}`, `n,}` or `n,m}`"),
            Some(least) if most.is_some_and(|most| most < least) => {
                Err("a repetition ends before it starts")
            }
            Some(least) => Ok(Some((least, most))),
        }
    }

    fn count(&mut self) -> Parsed<Option<u32>> {
        let (digits, rest) =
            self.rest.split_at(self.rest.iter().take_while(|it| it.is_ascii_digit()).count());
        self.rest = rest;
        let parse = || String::from_utf8_lossy(digits).parse().or(Err("a repetition is past 2^32"));
        (!digits.is_empty()).then(parse).transpose()
    }

    /// The rest of a class, after its `[`.
    fn class(&mut self) -> Parsed<ClassBytes> {
        let is_negated = self.take("^");
        let mut ranges = Vec::new();
        // To POSIX, a `]` that comes first is a member.
        while (self.is_posix && ranges.is_empty()) || !self.take("]") {
            if self.is_posix && self.rest.starts_with(b"[:") {
                let named = NAMED_CLASSES.iter().find(|(name, _)| self.take(name));
                let (_, is_member) = named.ok_or("a class has an unknown name")?;
                ranges
                    .extend((0..=u8::MAX).filter(is_member).map(|it| ClassBytesRange::new(it, it)));
                continue;
            }
            let first = self.member()?;
            let is_range = !self.rest.starts_with(b"-]") && self.take("-");
            let last = if is_range { self.member()? } else { first };
            if last < first {
                return Err("a range in a class ends before it starts");
            }
            ranges.push(ClassBytesRange::new(first, last));
        }
        if ranges.is_empty() {
            return Err("a class is empty");
        }
        let mut class = ClassBytes::new(ranges);
        if is_negated {
            class.negate();
        }
        Ok(class)
    }

    fn member(&mut self) -> Parsed<u8> {
        match self.next().ok_or("a `[` has no `]`")? {
            b'[' if !self.is_posix => Err("a class holds a `[`"),
            byte => Ok(self.unescaped(byte)),
        }
    }
}
