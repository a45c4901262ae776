//! Tidying up when a signal ends the process.

use std::{ffi::c_int, mem, ptr, thread};

use casemill_io::Output;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};

/// From now on Ctrl-C and its like remove what is half done and end the programs under test, and then
/// kill the process as usual.
pub(crate) fn watch() {
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    if let Ok(mut signals) = Signals::new(heeded) {
        thread::spawn(move || {
            if let Some(signal) = signals.forever().next() {
                Output::abandon_all();
                casemill_stress::abandon_all();
                let _ = emulate_default_handler(signal);
            }
        });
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
