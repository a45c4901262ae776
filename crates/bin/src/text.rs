//! Text for a person to read: escaped control characters, plurals, tables, and pieces of what a program wrote.

use std::time::Duration;

use casemill_gen::Subtask;
use casemill_io::{Bounds, Problem};
use casemill_judge::BoundFlags;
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

/// What a subtask's tests keep to, in the words of `--subtask`.
pub(crate) fn bounds_of(subtask: &Subtask, problem: Problem) -> String {
    let mut flags = BoundFlags::stating(&subtask.bounds, problem);
    flags.min_side = flags.min_side.filter(|&side| side != Bounds::of(problem).min_side);
    flags.words().join(",")
}

/// A program's time, such as `0.250 s`.
pub(crate) fn seconds(time: Duration) -> String {
    format!("{:.3} s", time.as_secs_f64())
}

/// The time of a run in a table. That of a stopped run is only a lower bound, and that of an idle one says nothing.
pub(crate) fn time_of_run(time: Duration, was_stopped: bool, was_idle: bool) -> String {
    match (was_stopped, was_idle) {
        (_, true) => "idle".into(),
        (true, false) => format!(">{}", seconds(time)),
        (false, false) => seconds(time),
    }
}

/// A program's memory, such as `12.5 MB`.
pub(crate) fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// `rows` in aligned columns. The columns whose indices are in `right_aligned` are flush right. Control
/// characters are escaped, so a cell may hold a user's text. All rows must have the same length.
pub(crate) fn table(rows: &[impl AsRef<[String]>], right_aligned: &[usize]) -> String {
    let escaped_row = |row: &[String]| row.iter().map(|cell| escaped(cell)).collect();
    let rows: Vec<Vec<_>> = rows.iter().map(|row| escaped_row(row.as_ref())).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if right_aligned.contains(&column) { padding + cell } else { cell.clone() + &padding }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The most lines of a program's text that are shown, and the most characters of each.
const SHOWN_LINES: usize = 12;
const SHOWN_CHARACTERS: usize = 200;

/// The first lines of a program's text, with `…` where they are clipped.
pub(crate) fn start_of(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let more = text.lines().nth(SHOWN_LINES).map(|_| "…".to_owned());
    text.lines().take(SHOWN_LINES).map(clipped).chain(more).collect()
}

/// The last lines of a program's standard error as a [`block`], or nothing if it wrote none.
pub(crate) fn stderr_block(stderr: &[u8]) -> String {
    if stderr.is_empty() {
        return String::new();
    }
    let text = String::from_utf8_lossy(stderr);
    let skipped = text.lines().count().saturating_sub(SHOWN_LINES);
    block("end of its standard error", text.lines().skip(skipped))
}

/// A compiler's `message` about the program `name` as a [`block`].
pub(crate) fn compile_error_block(name: &str, message: &str) -> String {
    block(&format!("{} does not compile", escaped(name)), start_of(message.as_bytes()).lines())
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…\n", &line[..end]),
        None => format!("{line}\n"),
    }
}

/// `lines` indented under `title`, with control characters escaped.
pub(crate) fn block<'a>(title: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let lines: String = lines.map(|line| format!("    {}\n", escaped(line))).collect();
    if lines.is_empty() { format!("\n{title}: none\n") } else { format!("\n{title}:\n{lines}") }
}
