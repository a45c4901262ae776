//! The steps of a stress test as the user sees them, each with its line of progress.

use std::{
    io,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::anyhow;
use casemill_par::Mill;
use casemill_stress::{Diagnosis, Error, Verdict};
use indicatif::{DecimalBytes, HumanCount};

use crate::{interrupt, messages, progress::Bar};

/// The result of `search`, and how long it took. It moves the progress of `mill`, whose cases are called `noun`.
pub(super) fn search<T>(
    mill: &Mill,
    noun: &'static str,
    search: impl FnOnce() -> T,
) -> (T, Duration) {
    interrupt::watch();
    let started = Instant::now();
    let progress = mill.progress().clone();
    let _bar = Bar::with_template(None, "{spinner} {wide_msg}", move |bar| {
        let rate = HumanCount((progress.cases() as f64 / started.elapsed().as_secs_f64()) as u64);
        let cases = HumanCount(progress.cases());
        let bytes = DecimalBytes(progress.bytes());
        bar.set_message(format!("{cases} {noun}s, {bytes}, {rate} {noun}s/s"));
    });
    (search(), started.elapsed())
}

/// The result of `shrink`, which works on a failure with this `verdict`.
pub(super) fn shrink<T>(verdict: Verdict, shrink: impl FnOnce() -> T) -> T {
    let message = format!("{verdict}: confirming and shrinking");
    let _bar =
        Bar::with_template(None, "{spinner} {msg}", move |bar| bar.set_message(message.clone()));
    shrink()
}

/// What `save` has saved in `folder`. A finding that cannot be saved is still shown.
pub(super) fn save<T>(folder: &Path, save: impl FnOnce(&Path) -> io::Result<T>) -> Option<T> {
    let failed = |error| anyhow!("cannot save in {}: {error}", folder.display());
    save(folder).map_err(|error| messages::error(&failed(error))).ok()
}

/// What `diagnose` has learnt. A finding that cannot be diagnosed is still shown.
pub(super) fn diagnose(diagnose: impl FnOnce() -> Result<Diagnosis, Error>) -> Diagnosis {
    let _bar = Bar::with_template(None, "{spinner} looking for the cause", |_| {});
    diagnose().map_err(|error| messages::warn(&error.to_string())).unwrap_or_default()
}
