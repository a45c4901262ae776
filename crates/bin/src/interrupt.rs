//! Tidying up when a signal ends the process.

use std::{
    ffi::c_int,
    mem, ptr,
    sync::{Once, mpsc},
    thread,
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

fn heed(mut signals: Signals) {
    // A file past the size limit then fails to be written, as on a full disk.
    if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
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
