//! A table as CSV that a spreadsheet shows as it was meant.
//!
//! Quotes do not make a cell text: a spreadsheet still runs `"=1+1"` as a formula, and turns `"01"` into 1
//! and `"3-4"` into a date. A leading apostrophe does, so a name that is in such danger gets one.

use std::path::Path;

use anyhow::Result;

use crate::text::escaped;

/// A name of the user's, as a cell that stays text.
pub(crate) fn text_cell(name: &str) -> String {
    let name = escaped(name);
    let start = name.trim_start();
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let ends_in_letters = (Path::new(start).extension())
        .is_some_and(|end| end.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic));
    let is_value = start.starts_with(|c: char| c.is_ascii_digit()) && !ends_in_letters;
    if is_formula || is_value { format!("'{name}") } else { name }
}

/// `rows` under `header`, without the last line end.
pub(crate) fn csv<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    let text = String::from_utf8(writer.into_inner()?)?;
    // Without a byte order mark, Excel takes UTF-8 for the system's own encoding.
    let mark = if text.is_ascii() { "" } else { "\u{FEFF}" };
    Ok(format!("{mark}{}", text.trim_end_matches('\n')))
}
