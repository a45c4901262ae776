//! Text for a person to read: escaped control characters, plurals and tables.

use unicode_bidi::format_chars::{ALM, FSI, LRE, LRI, LRM, LRO, PDF, PDI, RLE, RLI, RLM, RLO};
use unicode_width::UnicodeWidthStr;

/// Whether a terminal or an editor would obey `c` rather than show it: it is a control of C0 or C1, it
/// changes the direction of text, or it is Unicode's end of a line or a paragraph. The joiners and
/// selectors that emoji and some scripts need are invisible too, but harmless.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, ALM | LRM | RLM | LRE | RLE | LRO | RLO | PDF | LRI | RLI | FSI | PDI)
        || matches!(c, '\u{2028}' | '\u{2029}')
}

/// A user's `text` with its control characters spelled out, so that it cannot steer a terminal.
pub(crate) fn escaped(text: &str) -> String {
    let shown =
        |c: char| if is_control(c) && c != '\t' { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(shown).collect()
}

/// `count` and `noun`, such as `1 case` or `1,024 cases`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// `rows` in aligned columns. The columns whose indices are in `right_aligned` are flush right. Control
/// characters are escaped, so a cell may hold a user's text.
pub(crate) fn table<const N: usize>(rows: &[[String; N]], right_aligned: &[usize]) -> String {
    let rows: Vec<_> = rows.iter().map(|row| row.each_ref().map(|cell| escaped(cell))).collect();
    let widths: [_; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if right_aligned.contains(&column) { padding + cell } else { cell.clone() + &padding }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
