//! What comes before the first case: title lines, the number of cases, and the signs of which problem a
//! file is for.

use crate::{
    Fault, Problem,
    read::FAULT_MARGIN,
    text::{
        BOM, first_line_length,
        words::{Halt, MAX_STRETCH, Word, Words, first_char, too_long},
    },
};

/// The number of words that are looked at to recognise a problem.
const SAMPLE_WORDS: usize = 256;

/// Latin-1 and the Windows code pages have their letters from this byte on.
const FIRST_LEGACY_LETTER: u8 = 0xC0;

#[derive(Debug)]
pub(super) struct Preamble {
    pub(super) problem: Problem,
    /// The number of cases, if the file states it.
    pub(super) promised_cases: Option<u64>,
    /// The warning for title lines, if there are any.
    pub(super) titles: Option<Fault>,
    /// The bytes before the first case.
    pub(super) length: usize,
}

/// Reads the start of an input. `ends_input` says that `text` is all of it.
pub(super) fn read(
    text: &[u8],
    ends_input: bool,
    problem: Option<Problem>,
) -> Result<Preamble, Halt> {
    let after_bom = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let mut words = Words::new(text, after_bom, ends_input);
    let titles = skip_titles(&mut words)?;
    let start = words.at;
    let sample = sample(words.clone())?;
    let Some(first) = sample.first() else {
        return Err(Halt::from(match titles {
            Some(titles) => Fault::new("empty", titles.span, "the input has text but no numbers"),
            None => Fault::new("empty", 0..0, "the input is empty"),
        }));
    };
    let first_number = words.number(first)?;
    let Some(problem) = problem.or_else(|| recognise(&sample)) else {
        let message =
            "cannot tell which problem this is for; say so with `-p puzzle` or `-p knight`";
        return Err(Fault::new("unknown-problem", first.span.clone(), message).into());
    };
    let promised_cases = problem.counts_cases().then_some(first_number);
    let length = if problem.counts_cases() { first.span.end } else { start };
    Ok(Preamble { problem, promised_cases, titles, length })
}

/// Moves `words` to the first line that starts with neither a letter nor `#`. Returns a warning if there
/// were such lines.
fn skip_titles(words: &mut Words) -> Result<Option<Fault>, Halt> {
    let mut first_title = None;
    let mut count = 0;
    loop {
        words.skip_gap();
        if words.at > MAX_STRETCH {
            return Err(too_long("text above the data", 0));
        } else if !words.ends_input && words.at + FAULT_MARGIN > words.text.len() {
            return Err(Halt::Incomplete);
        }
        let rest = &words.text[words.at..];
        if !is_title(rest) {
            break;
        }
        let line = words.at..words.at + first_line_length(rest);
        words.at = line.end;
        count += 1;
        first_title.get_or_insert(line);
    }
    let lines = if count == 1 { "this title line".into() } else { format!("{count} title lines") };
    Ok(first_title.map(|span| Fault::new("title", span, format!("skipped {lines} above the data"))))
}

fn is_title(line: &[u8]) -> bool {
    match first_char(line) {
        Some(first) => first.is_alphabetic() || first == '#',
        // What is not UTF-8 may be a title in an older encoding.
        None => line.first().is_some_and(|&byte| byte >= FIRST_LEGACY_LETTER),
    }
}

/// The first [`SAMPLE_WORDS`] words, or as many as can be read.
fn sample(mut words: Words) -> Result<Vec<Word>, Halt> {
    let mut sample = Vec::new();
    while sample.len() < SAMPLE_WORDS {
        match words.next() {
            Ok(Some(word)) => sample.push(word),
            Err(halt) if sample.is_empty() || halt == Halt::Incomplete => return Err(halt),
            // A later fault is reported in its turn, after the cases before it have been answered.
            Ok(None) | Err(_) => break,
        }
    }
    if !words.ends_input && words.at + FAULT_MARGIN > words.text.len() {
        return Err(Halt::Incomplete);
    }
    Ok(sample)
}

/// The problem whose files start with the words of `sample`, if there is exactly one.
fn recognise(sample: &[Word]) -> Option<Problem> {
    let numbers: Vec<u64> = sample.iter().map_while(|word| word.value).collect();
    let lines = sample.chunk_by(|_, next| !next.starts_line);
    let words_on_lines: Vec<usize> = lines.map(<[_]>::len).collect();
    let [puzzle, knight] = [Problem::Puzzle, Problem::Knight].map(|one| one.could_start(&numbers));
    // The lines count for more than the numbers, because a faulty file of one problem can happen to be a
    // legal start for the other. A knight's file has one number on its first line, and a puzzle's two.
    match (words_on_lines.as_slice(), puzzle, knight) {
        ([1, 2, ..], ..) => Some(Problem::Knight),
        ([2, ..], ..) | (_, true, false) => Some(Problem::Puzzle),
        (_, false, true) | ([1, ..], false, false) => Some(Problem::Knight),
        _ => None,
    }
}
