//! Messages on standard error.

use std::{
    io::Write,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use casemill_io::{Diagnostic, Excerpt};
use clap::error::{ContextKind, ContextValue};
use unicode_bidi::format_chars::{ALM, FSI, LRE, LRI, LRM, LRO, PDF, PDI, RLE, RLI, RLM, RLO};

static QUIET: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Relaxed);
}

pub(crate) fn is_quiet() -> bool {
    QUIET.load(Relaxed)
}

/// Prints our own text. Its colours are dropped off a terminal and under `NO_COLOR`.
pub(crate) fn print(text: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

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

pub(crate) fn note(message: &str) {
    if !is_quiet() {
        print(&titled(Level::NOTE, message));
    }
}

pub(crate) fn warning(diagnostic: &Diagnostic) {
    if !is_quiet() {
        print(&located(Level::WARNING, diagnostic));
    }
}

/// The error of reading or writing that `error` is, whichever library has passed it on.
pub(crate) fn io_error(error: &anyhow::Error) -> Option<&casemill_io::Error> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(casemill_par::Error::Io(inner)), _) | (_, Some(casemill_judge::Error::Io(inner))) => {
            Some(inner)
        }
        _ => error.downcast_ref(),
    }
}

pub(crate) fn error(error: &anyhow::Error) {
    print(&match io_error(error) {
        Some(casemill_io::Error::Invalid(diagnostic)) => located(Level::ERROR, diagnostic),
        _ => titled(Level::ERROR, &error.to_string()),
    });
}

/// Prints clap's `error` without the control characters of the arguments that it quotes.
pub(crate) fn usage_error(mut error: clap::Error) {
    let quoted = error.context().filter_map(|(kind, value)| match value {
        ContextValue::String(text) if text.contains(is_control) => Some((kind, escaped(text))),
        _ => None,
    });
    for (kind, text) in quoted.collect::<Vec<_>>() {
        if kind == ContextKind::InvalidArg {
            // Its tip repeats the argument between colours, where it cannot be told from them.
            error.remove(ContextKind::Suggested);
        }
        error.insert(kind, ContextValue::String(text));
    }
    // The reason for which a value was refused may quote it too, so the text goes without colours.
    let text = error.render().to_string();
    print(&text.lines().map(escaped).collect::<Vec<_>>().join("\n"));
}

pub(crate) fn titled(level: Level, message: &str) -> String {
    Renderer::styled().render(&[Group::with_title(level.primary_title(escaped(message)))])
}

/// `diagnostic` above the piece of its line.
pub(crate) fn located(level: Level, diagnostic: &Diagnostic) -> String {
    excerpted(level, &diagnostic.to_string(), diagnostic.line, &diagnostic.excerpt)
}

/// `title` above `excerpt`, a piece of line number `line`.
pub(crate) fn excerpted(level: Level, title: &str, line: u64, excerpt: &Excerpt) -> String {
    if excerpt.text.is_empty() {
        return titled(level, title);
    }
    let [start, end] =
        [excerpt.marked.start, excerpt.marked.end].map(|at| escaped(&excerpt.text[..at]).len());
    let snippet = Snippet::source(escaped(&excerpt.text))
        .line_start(line as usize)
        .annotation(AnnotationKind::Primary.span(start..end));
    Renderer::styled().render(&[level.primary_title(escaped(title)).element(snippet)])
}
