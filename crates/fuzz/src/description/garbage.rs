//! Texts that are seldom descriptions. The parser must refuse them at a place in them, or accept them.

use casemill_ctd::{Description, Error, Options};
use rand::{RngExt, seq::IndexedRandom};

use crate::{Random, files, settings};

const TOKENS: &str = r#"SPACE NEWLINE EOF INT( FLOAT( FLOATP( STRING( REGEX( ASSERT( SET( UNSET( REP( REPI(
    WHILE( WHILEI( IF( IF(ISEOF) REP(1) ELSE END ISEOF MATCH( UNIQUE( INARRAY( STRLEN( FIXED ( ) ) , , [ ] a a[
    x+ 0 1 1.5 1e 1e999 . 9223372036854775808 "a" " \ \400 # = == < ! && || + - * / % ^ _ é"#;

const PATTERN_TOKENS: &str =
    r"a b ab . ( ( ) ) | [ [^ ] ] - [:alpha:] [: * + ? { {2} {0} {1,3} {,2} } , ^ $ \\ \\. \0 \377";

/// Parses a spoiled copy of `description` or some random tokens, and tells whether that was accepted.
pub(super) fn round(random: &mut Random, description: &str, input: &[u8]) -> bool {
    let mut text = description.as_bytes().to_vec();
    let at = random.random_range(0..=text.len());
    match random.random_range(0..6) {
        0 => files::corrupt(random, &mut text),
        1 => _ = text.splice(at..at, soup(random, TOKENS, " ").bytes()),
        2 => {
            let times = *[2, 60, 199, 5000].choose(random).unwrap();
            text.splice(at..at, soup(random, TOKENS, "").repeat(times).bytes());
        }
        3 => text = soup(random, TOKENS, " ").into(),
        _ => {
            let pattern = soup(random, PATTERN_TOKENS, "") + &soup(random, PATTERN_TOKENS, "");
            text = format!("REGEX(\"{pattern}\")").into();
        }
    }
    let parsed = Description::parse("fuzz.ctd", &text[..]);
    let is_accepted = parsed.is_ok();
    // A spoiled `WHILE` is often endless, and meeting the limit on work takes a second.
    let may_be_endless = text.windows(5).any(|word| word == b"WHILE");
    let error = parsed.and_then(|parsed| match may_be_endless {
        true => Ok(()),
        false => parsed.check(&mut &*input, &Options::default()).map(drop),
    });
    match error {
        Ok(()) => {}
        Err(Error::Mistake(mistake)) => {
            let lines = text.split(|byte| b"\r\n".contains(byte)).count() as u64;
            assert!((1..=lines).contains(&mistake.line), "{mistake}\n{}", files::excerpt(&text));
        }
        Err(other) => assert!(settings::looks_packed(&text), "{other}\n{}", files::excerpt(&text)),
    }
    is_accepted
}

/// A few of `tokens`, with `glue` between them.
fn soup(random: &mut Random, tokens: &str, glue: &str) -> String {
    let tokens: Vec<_> = tokens.split_whitespace().collect();
    let drawn = (0..random.random_range(1..5)).map(|_| *tokens.choose(random).unwrap());
    drawn.collect::<Vec<_>>().join(glue)
}
