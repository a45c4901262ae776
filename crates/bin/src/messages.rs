//! Notes, warnings and errors on standard error, in the style of a compiler's.
//!
//! Messages quote file names and pieces of input, which may hold anything. That text goes through
//! [`escaped`], so that it cannot steer the terminal. `--quiet` silences notes and warnings, but never
//! errors.

use std::{
    io::Write,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use casemill_ctd::CommandPlace;
use casemill_io::{Diagnostic, Excerpt};
use clap::error::{ContextKind, ContextValue};

use crate::text::{escaped, is_control};

static QUIET: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Relaxed);
}

pub(crate) fn is_quiet() -> bool {
    QUIET.load(Relaxed)
}

/// Prints `text` without escaping it, even under `--quiet`. Its colours are dropped if standard error is
/// not a terminal, or `NO_COLOR` is set.
pub(crate) fn print(text: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

pub(crate) fn note(message: &str) {
    if !is_quiet() {
        print(&render_title(Level::NOTE, message));
    }
}

/// A warning that is about no place in a file.
pub(crate) fn warn(message: &str) {
    if !is_quiet() {
        print(&render_title(Level::WARNING, message));
    }
}

pub(crate) fn warning(diagnostic: &Diagnostic) {
    if !is_quiet() {
        print(&render_diagnostic(Level::WARNING, diagnostic));
    }
}

/// The error of `casemill_io` in `error`, whether it came directly or wrapped by another library.
pub(crate) fn io_error(error: &anyhow::Error) -> Option<&casemill_io::Error> {
    if let Some(casemill_par::Error::Io(inner)) = error.downcast_ref() {
        return Some(inner);
    }
    if let Some(casemill_judge::Error::Io(inner)) = error.downcast_ref() {
        return Some(inner);
    }
    if let Some(casemill_grade::Error::Judge(casemill_judge::Error::Io(inner))) =
        error.downcast_ref()
    {
        return Some(inner);
    }
    if let Some(casemill_ctd::Error::Io(inner)) = description_error(error) {
        return Some(inner);
    }
    if let Some(casemill_split::Error::Judge(casemill_judge::Error::Io(inner))) =
        error.downcast_ref()
    {
        return Some(inner);
    }
    error.downcast_ref()
}

/// The error of `casemill_ctd` in `error`, whether it came directly or as the source of another library's.
fn description_error(error: &anyhow::Error) -> Option<&casemill_ctd::Error> {
    error.chain().find_map(|cause| cause.downcast_ref())
}

fn compile_error(error: &anyhow::Error) -> Option<&casemill_compile::Error> {
    match error.downcast_ref() {
        Some(casemill_grade::Error::Compile(inner)) => Some(inner),
        _ => error.downcast_ref(),
    }
}

pub(crate) fn error(error: &anyhow::Error) {
    if let Some(casemill_compile::Error::Failed { name, message }) = compile_error(error) {
        let title = render_title(Level::ERROR, &format!("{name} does not compile"));
        let lines = message.lines().map(|line| format!("\n  {}", escaped(line)));
        return print(&(title + &lines.collect::<String>()));
    }
    match description_error(error) {
        Some(casemill_ctd::Error::Mistake(place) | casemill_ctd::Error::Unmet(place)) => {
            return print(&render_diagnostic(Level::ERROR, place));
        }
        Some(casemill_ctd::Error::Invalid(violation)) => {
            let data = render_diagnostic(Level::ERROR, &violation.data);
            return print(&format!("{data}\n{}", render_command(&violation.command)));
        }
        _ => {}
    }
    print(&match io_error(error) {
        Some(casemill_io::Error::Invalid(diagnostic)) => {
            render_diagnostic(Level::ERROR, diagnostic)
        }
        _ => render_title(Level::ERROR, &error.to_string()),
    });
}

/// Prints clap's `error`, and escapes the control characters of the arguments that it quotes.
pub(crate) fn usage_error(mut error: clap::Error) {
    let quoted = error.context().filter_map(|(kind, value)| match value {
        ContextValue::String(text) if text.contains(is_control) => Some((kind, escaped(text))),
        _ => None,
    });
    for (kind, text) in quoted.collect::<Vec<_>>() {
        if kind == ContextKind::InvalidArg {
            // The tip repeats the argument among clap's own colour codes, where the two cannot be told
            // apart. So the tip is dropped.
            error.remove(ContextKind::Suggested);
        }
        error.insert(kind, ContextValue::String(text));
    }
    // The reason why a value was refused may quote it too. So the whole text is rendered without
    // colours, and then escaped.
    let text = error.render().to_string();
    print(&text.lines().map(escaped).collect::<Vec<_>>().join("\n"));
}

/// `message` after its coloured level, such as `error: `.
pub(crate) fn render_title(level: Level, message: &str) -> String {
    Renderer::styled().render(&[Group::with_title(level.primary_title(escaped(message)))])
}

/// `diagnostic` above an excerpt of the line that it is about.
fn render_diagnostic(level: Level, diagnostic: &Diagnostic) -> String {
    render_excerpt(level, &diagnostic.to_string(), diagnostic.line, &diagnostic.excerpt)
}

/// The command of a description that has refused an input, to follow the error.
pub(crate) fn render_command(command: &CommandPlace) -> String {
    let CommandPlace { file, line, column, text, excerpt, .. } = command;
    let title = format!("{file}:{line}:{column}: ");
    if excerpt.marked.is_empty() {
        return render_title(Level::NOTE, &format!("{title}the description ends here"));
    }
    // The excerpt shows the command, unless that is long.
    let is_whole = excerpt.text[excerpt.marked.clone()] == *text;
    let words = if is_whole { "required by this command" } else { &format!("required by {text}") };
    render_excerpt(Level::NOTE, &(title + words), *line, excerpt)
}

/// `title` above `excerpt`, a piece of line number `line`.
pub(crate) fn render_excerpt(level: Level, title: &str, line: u64, excerpt: &Excerpt) -> String {
    if excerpt.text.is_empty() {
        return render_title(level, title);
    }
    // Escaping lengthens the text, so the marked range is measured again in the escaped text.
    let escaped_offset = |offset: usize| escaped(&excerpt.text[..offset]).len();
    let marked = escaped_offset(excerpt.marked.start)..escaped_offset(excerpt.marked.end);
    let snippet = Snippet::source(escaped(&excerpt.text))
        .line_start(line as usize)
        .annotation(AnnotationKind::Primary.span(marked));
    Renderer::styled().render(&[level.primary_title(escaped(title)).element(snippet)])
}
