//! A table as CSV that a spreadsheet shows as it was meant.
//!
//! Quotes do not make a cell text: a spreadsheet still runs `"=1+1"` as a formula, and turns `"01"` into 1
//! and `"3-4"` into a date. A leading apostrophe does, so a name that is in such danger gets one.

use std::path::Path;

use anyhow::Result;

use crate::text::escaped;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The other words that may stand beside the digits of a number or a time.
const WORDS_OF_VALUES: [&str; 3] = ["e", "am", "pm"];

/// A name of the user's, as a cell that stays text.
pub(crate) fn text_cell(name: &str) -> String {
    let name = escaped(name);
    let start = name.trim_start();
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || looks_like_value(start.trim_end()) { format!("'{name}") } else { name }
}

/// Whether a spreadsheet may take `text` for a number, a sum of money, a date, a time or a truth value.
fn looks_like_value(text: &str) -> bool {
    let text = text.to_lowercase();
    let ends_in_letters = (Path::new(&text).extension())
        .is_some_and(|end| end.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic));
    let is_month = |word: &str| word.len() >= 3 && MONTHS.iter().any(|it| it.starts_with(word));
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let has_only_words_of_values =
        words.all(|word| is_month(word) || WORDS_OF_VALUES.contains(&word));
    let is_digit = |c: char| c.is_ascii_digit();
    matches!(text.as_str(), "true" | "false")
        || (text.starts_with(is_digit) && !ends_in_letters)
        || (text.contains(is_digit) && has_only_words_of_values)
}

/// `rows` under `header`, without the last line end.
pub(crate) fn csv(
    header: &[&str],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    let text = String::from_utf8(writer.into_inner()?)?;
    // Without a byte order mark, Excel takes UTF-8 for the system's own encoding.
    let mark = if text.is_ascii() { "" } else { "\u{FEFF}" };
    Ok(format!("{mark}{}", text.trim_end_matches('\n')))
}

#[cfg(test)]
mod tests {
    use super::text_cell;

    #[test]
    fn only_a_name_in_danger_gets_an_apostrophe() {
        for name in
            ["01", "3-4", "1e5", ".5", "MAR-1", "Jan 2", "Sept 3", "TRUE", "$5", "(1)", "=x"]
        {
            assert_eq!(text_cell(name), format!("'{name}"));
        }
        for name in ["", "1.in", "may", "mark-1", "group1", "true.c", "small/2"] {
            assert_eq!(text_cell(name), name);
        }
    }
}
