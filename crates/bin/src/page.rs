//! A report on standard output, for a person or for a program.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use unicode_width::UnicodeWidthStr;

use crate::report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

#[derive(Debug, Args)]
pub(crate) struct FormatArgs {
    /// For a person or for a program
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(crate) format: Format,
}

/// Prints `text` and a line feed. A closed pipe is no error, so that the exit status still gives the
/// verdict.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let text = with_json_escapes(&text.to_string());
    let mut stdout = anstream::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            bail!("cannot write <stdout>: {error}")
        }
        _ => Ok(()),
    }
}

/// `text` with the control characters that JSON allows in a string written as `\uXXXX`, which a parser
/// reads as the same string. Those before the space are left: JSON has escaped them, and in a report for a
/// person they are our own line ends and colours.
fn with_json_escapes(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c > ' ' && report::is_control(c) {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `count` and `noun`, such as `1 case` or `1,024 cases`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// `rows` in aligned columns. The columns whose indices are in `right_aligned` are flush right. Control
/// characters are escaped, so a cell may hold a user's text.
pub(crate) fn table<const N: usize>(rows: &[[String; N]], right_aligned: &[usize]) -> String {
    let rows: Vec<_> =
        rows.iter().map(|row| row.each_ref().map(|cell| report::escaped(cell))).collect();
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
