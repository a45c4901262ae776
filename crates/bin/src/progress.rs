//! The progress bar of a long run, on terminals only.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use casemill_io::Output;
use casemill_par::{Progress, Proving};
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::report;

/// A run shorter than this shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

const WITH_LENGTH: &str = "{bar:24} {decimal_bytes} of {decimal_total_bytes}, {wide_msg}";
const WITHOUT_LENGTH: &str = "{spinner} {decimal_bytes}, {wide_msg}";

/// Redraws itself on a thread of its own, and is wiped when dropped.
pub(crate) struct Bar {
    bar: ProgressBar,
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Bar {
    /// Shows `progress` towards `length` bytes.
    pub(crate) fn start(progress: &Progress, length: Option<u64>) -> Self {
        let progress = progress.clone();
        Self::painted_by(
            length,
            if length.is_some() { WITH_LENGTH } else { WITHOUT_LENGTH },
            move |bar| {
                bar.set_position(progress.bytes());
                bar.set_message(match progress.proving() {
                    Some(Proving { case, lower, upper, .. }) => {
                        format!("proving case {case}: at least {lower}, at most {upper}")
                    }
                    None => format!("{} cases", HumanCount(progress.cases())),
                });
            },
        )
    }

    /// Shows indicatif's `template`, which `paint` fills in at every tick.
    pub(crate) fn painted_by(
        length: Option<u64>,
        template: &'static str,
        paint: impl Fn(&ProgressBar) + Send + 'static,
    ) -> Self {
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        let start_painter = || {
            let ((alive, dropped), bar) = (mpsc::channel(), bar.clone());
            let lasts = move |time| dropped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            let painter = thread::Builder::new().spawn(move || {
                if lasts(DELAY) {
                    bar.set_style(
                        ProgressStyle::with_template(template).expect("a valid template"),
                    );
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while lasts(TICK) {
                        paint(&bar);
                        bar.tick();
                    }
                }
            });
            // If no thread can be started, the run goes on without a bar.
            Some((alive, painter.ok()?))
        };
        let painter =
            (io::stderr().is_terminal() && !report::is_quiet()).then(start_painter).flatten();
        Self { bar, painter }
    }

    /// Writes `text` at once. If `output` is the terminal too, the bar steps aside for it.
    pub(crate) fn write(&self, output: &mut Output, text: &[u8]) -> Result<(), casemill_io::Error> {
        let shares_screen = !text.is_empty() && output.is_terminal();
        let mut write = || output.write(text).and_then(|()| output.flush());
        if shares_screen { self.bar.suspend(write) } else { write() }
    }

    /// Steps aside while `print` writes to the terminal.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((alive, painter)) = self.painter.take() {
            drop(alive);
            let _ = painter.join();
            self.bar.finish_and_clear();
        }
    }
}
