//! The progress bar of a long run, on terminals only.
//!
//! The workers never draw. They only add to the counters of a [`Progress`], and a thread of the bar's own
//! reads those and redraws at a fixed rate. So the bar also moves while one hard case takes all the time.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use casemill_io::Output;
use casemill_par::{Progress, Proving};
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::messages;

/// A run shorter than this shows nothing.
const FIRST_DRAW_DELAY: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

const TEMPLATE_WITH_LENGTH: &str = "{bar:24} {decimal_bytes} of {decimal_total_bytes}, {wide_msg}";
const TEMPLATE_WITHOUT_LENGTH: &str = "{spinner} {decimal_bytes}, {wide_msg}";

/// A progress bar that redraws itself, and is erased when dropped.
pub(crate) struct Bar {
    bar: ProgressBar,
    /// `None` if nothing is to be shown.
    redraw_thread: Option<RedrawThread>,
}

impl Bar {
    /// Shows `progress` through an input of `length` bytes, or a spinner if the length is not known.
    pub(crate) fn start(progress: &Progress, length: Option<u64>) -> Self {
        let progress = progress.clone();
        let template =
            if length.is_some() { TEMPLATE_WITH_LENGTH } else { TEMPLATE_WITHOUT_LENGTH };
        Self::with_template(length, template, move |bar| {
            bar.set_position(progress.bytes());
            bar.set_message(match progress.proving() {
                Some(Proving { case, lower, upper, .. }) => {
                    format!("proving case {case}: at least {lower}, at most {upper}")
                }
                None => format!("{} cases", HumanCount(progress.cases())),
            });
        })
    }

    /// Shows how many of the runs of some programs are over.
    pub(crate) fn of_runs(progress: &casemill_grade::Progress) -> Self {
        let progress = progress.clone();
        Self::with_template(None, "{spinner} {msg}", move |bar| {
            bar.set_message(match progress.done_and_planned() {
                (_, 0) => "getting ready".into(),
                (done, planned) => format!("{} of {} runs", HumanCount(done), HumanCount(planned)),
            });
        })
    }

    /// Shows an indicatif `template`. `update` sets its position and message before each redraw.
    pub(crate) fn with_template(
        length: Option<u64>,
        template: &'static str,
        update: impl Fn(&ProgressBar) + Send + 'static,
    ) -> Self {
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        let redraw_thread = if io::stderr().is_terminal() && !messages::is_quiet() {
            // If no thread can be started, the run goes on without a bar.
            RedrawThread::spawn(bar.clone(), template, update).ok()
        } else {
            None
        };
        Self { bar, redraw_thread }
    }

    /// Writes `text` and flushes it. If `output` is a terminal too, the bar is hidden meanwhile.
    pub(crate) fn write(&self, output: &mut Output, text: &[u8]) -> Result<(), casemill_io::Error> {
        let shares_screen = !text.is_empty() && output.is_terminal();
        let mut write = || output.write(text).and_then(|()| output.flush());
        if shares_screen { self.bar.suspend(write) } else { write() }
    }

    /// Hides the bar while `print` writes to the terminal.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(thread) = self.redraw_thread.take() {
            thread.stop();
            self.bar.finish_and_clear();
        }
    }
}

struct RedrawThread {
    /// Nothing is ever sent. The thread sleeps by waiting on this channel, so dropping the sender wakes
    /// it at once.
    keep_running: Sender<()>,
    handle: JoinHandle<()>,
}

impl RedrawThread {
    fn spawn(
        bar: ProgressBar,
        template: &'static str,
        update: impl Fn(&ProgressBar) + Send + 'static,
    ) -> io::Result<Self> {
        let (keep_running, receiver) = mpsc::channel();
        let is_running_after =
            move |time| receiver.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        let handle = thread::Builder::new().spawn(move || {
            if !is_running_after(FIRST_DRAW_DELAY) {
                return;
            }
            bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
            bar.set_draw_target(ProgressDrawTarget::stderr());
            while is_running_after(REDRAW_INTERVAL) {
                update(&bar);
                bar.tick();
            }
        })?;
        Ok(Self { keep_running, handle })
    }

    fn stop(self) {
        drop(self.keep_running);
        let _ = self.handle.join();
    }
}
