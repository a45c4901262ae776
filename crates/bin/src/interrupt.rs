//! Tidying up when a signal ends the process.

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

const CAUGHT: [c_int; 4] = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ];

/// From now on Ctrl-C and its like remove what is half done and end the programs under test, and then
/// kill the process as usual. It costs a thread, so only work that can leave something behind asks.
pub(crate) fn watch() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        let (sender, receiver) = mpsc::channel();
        // Signals are caught only once there is a thread to heed them.
        if thread::Builder::new().spawn(move || receiver.recv().map(heed)).is_ok()
            && let Ok(signals) =
                Signals::new(CAUGHT.into_iter().filter(|&signal| !is_ignored(signal)))
        {
            let _ = sender.send(signals);
        }
    });
}

/// Returns only to the first thread that calls it, which must then end the process. A signal and several
/// threads without memory may all want to, and the others wait here for the end. The result is false if
/// this thread had begun already.
pub(crate) fn begin_ending() -> bool {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    // It has no destructor, so its use allocates nothing.
    thread_local!(static IS_OURS: Cell<bool> = const { Cell::new(false) });
    if IS_OURS.replace(true) {
        return false;
    }
    while IS_TAKEN.swap(true, Relaxed) {
        thread::sleep(Duration::from_secs(1));
    }
    true
}

fn heed(mut signals: Signals) {
    // A file past the size limit then fails to be written, as on a full disk.
    if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
        begin_ending();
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
