//! Text for a terminal: paragraphs and aligned tables, with a blank line before each.

use std::fmt::{self, Formatter};

use anstyle::{AnsiColor, Style};

/// Where paragraphs wrap, and about where tables end.
pub(crate) const WIDTH: usize = 88;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const BLUE: Style = AnsiColor::Cyan.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();

/// One entry of a table.
pub(crate) type Entry = (String, Style);

pub(crate) struct Page<'a, 'f> {
    out: &'a mut Formatter<'f>,
    colour: bool,
}

impl<'a, 'f> Page<'a, 'f> {
    pub(crate) fn new(out: &'a mut Formatter<'f>, colour: bool) -> Self {
        Self { out, colour }
    }

    pub(crate) fn title(&mut self, title: &str) -> fmt::Result {
        let style = self.effective_style(PLAIN.bold());
        writeln!(self.out, "{style}{title}{style:#}")
    }

    pub(crate) fn paragraph(&mut self, text: &str) -> fmt::Result {
        writeln!(self.out, "\n{}", textwrap::fill(text, WIDTH))
    }

    /// Each column is as wide as its widest entry, and set to the right.
    pub(crate) fn table(&mut self, rows: &[Vec<Entry>], gap: usize) -> fmt::Result {
        let width = |col: usize| rows.iter().map(|row| row[col].0.chars().count()).max();
        self.aligned(rows, |col| width(col).unwrap_or(0) + if col == 0 { 2 } else { gap })
    }

    /// A board with its `rows` and `cols` numbered; `None` stands for those left out. The last
    /// character of an entry is its mark, or a space.
    pub(crate) fn board(
        &mut self,
        rows: &[Option<u32>],
        cols: &[Option<u32>],
        entry: impl Fn(u32, u32) -> Entry,
    ) -> fmt::Result {
        let faint = |text: &str| (format!("{text} "), FAINT);
        let number = |line: Option<u32>| line.map_or(faint(""), |line| faint(&line.to_string()));
        let mut table = vec![[None].iter().chain(cols).map(|&col| number(col)).collect::<Vec<_>>()];
        table.extend(rows.iter().map(|&row| {
            let entries = cols.iter().map(|&col| match (row, col) {
                (Some(row), Some(col)) => entry(row, col),
                (None, _) => faint(":"),
                (_, None) => faint("…"),
            });
            [number(row)].into_iter().chain(entries).collect()
        }));
        let widest = |part: fn(&Vec<Entry>) -> &[Entry]| {
            table.iter().flat_map(part).map(|entry| entry.0.chars().count()).max().unwrap_or(0)
        };
        let margin = widest(|row| &row[..1]);
        let width = widest(|row| &row[1..]);
        self.aligned(&table, |col| if col == 0 { margin + 2 } else { width + 1 })
    }

    /// Fills indented lines with `words`, however many there are.
    pub(crate) fn words(&mut self, words: impl Iterator<Item = String>) -> fmt::Result {
        let mut line = String::from(" ");
        writeln!(self.out)?;
        for word in words {
            if line.len() + word.len() >= WIDTH {
                writeln!(self.out, "{line}")?;
                line.truncate(1);
            }
            line.extend([" ", &word]);
        }
        writeln!(self.out, "{line}")
    }

    /// Writes `rows` with each column set to the right in its `width`.
    fn aligned(&mut self, rows: &[Vec<Entry>], width: impl Fn(usize) -> usize) -> fmt::Result {
        let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
        writeln!(self.out)?;
        for row in rows {
            // Padding is held back until something visible follows, so that no line ends in a
            // space.
            let mut spaces = 0;
            for ((text, style), width) in row.iter().zip(&widths) {
                let visible = text.trim_end();
                let style = self.effective_style(*style);
                spaces += width - text.chars().count();
                if !visible.is_empty() {
                    write!(self.out, "{:spaces$}{style}{visible}{style:#}", "")?;
                    spaces = 0;
                }
                spaces += text.len() - visible.len();
            }
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn effective_style(&self, style: Style) -> Style {
        if self.colour { style } else { PLAIN }
    }
}

/// The most columns that [`Page::board`] can show within [`WIDTH`].
pub(crate) fn board_columns(rows: u32, largest_entry: u64) -> u32 {
    // The row numbers take an indent of two and a space. An entry takes a space and its mark.
    let margin = digits(rows) + 3;
    ((WIDTH - margin) / (digits(largest_entry) + 2)) as u32
}

fn digits(number: impl Into<u64>) -> usize {
    number.into().max(1).ilog10() as usize + 1
}
