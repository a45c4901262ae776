//! Cleaning up when a signal, such as that of Ctrl-C, ends the process.
//!
//! A signal runs no destructors, so temporary files and the programs under test would be left behind.
//! A signal handler may do too little to clean them up, so a thread waits for the signal instead. It
//! cleans up and then lets the signal take its usual effect, so that the shell sees why we ended.

use std::{
    cell::Cell,
    ffi::c_int,
    mem, ptr,
    sync::{
        Once,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

use casemill_io::Output;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ},
    iterator::Signals,
    low_level::emulate_default_handler,
};

const CAUGHT_SIGNALS: [c_int; 4] = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ];

/// Starts the thread that waits for signals, unless it is running. A thread takes time to start, so
/// call this only before work that can leave something behind.
pub(crate) fn watch() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        let (sender, receiver) = mpsc::channel();
        // The thread is started first: if that failed with the signals caught, Ctrl-C would do nothing.
        let thread = thread::Builder::new().spawn(move || receiver.recv().map(clean_up_on_signal));
        let signals = CAUGHT_SIGNALS.into_iter().filter(|&signal| !is_ignored(signal));
        if thread.is_ok()
            && let Ok(signals) = Signals::new(signals)
        {
            let _ = sender.send(signals);
        }
    });
}

/// Chooses the one thread that cleans up and ends the process, since a signal and several threads
/// without memory may all want to. The first caller gets true, and must end the process. Any other
/// thread blocks here until then. If the first thread calls again, it gets false.
pub(crate) fn begin_shutdown() -> bool {
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    // A thread-local without a destructor needs no allocation, which matters when memory has run out.
    thread_local!(static HAS_BEGUN_ON_THIS_THREAD: Cell<bool> = const { Cell::new(false) });
    if HAS_BEGUN_ON_THIS_THREAD.replace(true) {
        return false;
    }
    while HAS_BEGUN.swap(true, Relaxed) {
        thread::sleep(Duration::from_secs(1));
    }
    true
}

fn clean_up_on_signal(mut signals: Signals) {
    // SIGXFSZ is caught only so that it does not kill us. A write past the limit on file sizes then
    // fails with an ordinary error, as on a full disk.
    if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
        begin_shutdown();
        Output::abandon_all();
        casemill_stress::abandon_all();
        let _ = emulate_default_handler(signal);
    }
}

/// Under `nohup`, or in the background of a script, a signal is ignored and must stay so.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
