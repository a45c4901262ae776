//! Ending the run in good order when an allocation fails.
//!
//! Rust's own answer is to abort, which leaves temporary files and gives no exit status, and stable Rust
//! has no hook for it. So the allocator itself ends the run, and never returns a null pointer. It cannot
//! tell who is asking, so a failed `try_reserve` ends the run as well. zstd takes its memory from the C
//! library, and reports a lack of it as an ordinary error.
#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout},
    ffi::c_int,
    fmt,
    io::{self, Cursor, Write},
    sync::OnceLock,
};

use mimalloc::MiMalloc;

use crate::{
    interrupt,
    protocol::{Protocol, Ruling},
};

/// The exit status until the arguments are read, which is the loader's for a program that cannot start.
/// Any status of our own could be a verdict to a judge whose protocol is not known yet.
const CANNOT_START: u8 = 127;

/// The longest wait for the programs under test to be ended.
const TIDYING_SECONDS: u32 = 3;

/// The exit status, and the start of the message.
static FAILURE: OnceLock<(u8, &str)> = OnceLock::new();

/// From now on, a lack of memory is reported as `protocol` reports a failure, or else as any error.
pub(crate) fn report_under(protocol: Option<Protocol>) {
    let failure = |protocol: Protocol| protocol.status_and_prefix(Ruling::Failed);
    FAILURE.get_or_init(|| protocol.map_or((2, "error: "), failure));
    // SAFETY: the handler has the signature that `signal` calls for. It does more than a handler may only
    // after a failed request for memory, and `end_run` is made to be called at any such place.
    unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as usize) };
}

/// A new thread asks the system for a little memory past our allocator, and the C library or Rust's
/// runtime aborts if it gets none. That failure is then the thread's last error.
extern "C" fn on_abort(signal: c_int) {
    if io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory {
        end_run(format_args!("the system has no more to give"));
    }
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

fn failure() -> (u8, &'static str) {
    FAILURE.get().copied().unwrap_or((CANNOT_START, "error: "))
}

/// mimalloc, but a failed allocation ends the run.
pub(crate) struct Allocator;

// SAFETY: every call goes to mimalloc with its arguments unchanged, and its result is returned
// unchanged or not at all. Nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        or_end_run(unsafe { MiMalloc.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        or_end_run(unsafe { MiMalloc.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method, and `block` came from mimalloc.
        or_end_run(unsafe { MiMalloc.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of this same method, and `block` came from mimalloc.
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn or_end_run(block: *mut u8, size: usize) -> *mut u8 {
    #[cold]
    #[inline(never)]
    fn refused(size: usize) -> ! {
        end_run(format_args!("cannot get {size} more bytes"))
    }
    if block.is_null() { refused(size) } else { block }
}

/// This may be called on any thread, while it holds any lock but that of the unfinished outputs.
fn end_run(cause: fmt::Arguments) -> ! {
    // Ending the programs under test allocates a little, so it can lead here again, and it takes a lock
    // that a thread without memory may hold. Neither harms: if we leave without waiting, each helper
    // process sees its socket close, and then ends its program and removes its files.
    if interrupt::begin_ending() {
        casemill_io::Output::abandon_all();
        exit_after(TIDYING_SECONDS);
        print_message(cause);
        casemill_stress::abandon_all();
    }
    exit()
}

/// Writes past the lock of standard error, which a thread that will never go on may hold.
fn print_message(cause: fmt::Arguments) {
    let mut line = Cursor::new([0; 128]);
    let _ = writeln!(line, "{}out of memory: {cause}", failure().1);
    let _ = rustix::io::write(io::stderr(), &line.get_ref()[..line.position() as usize]);
}

/// An alarm does this, since there may be no memory for another thread.
fn exit_after(seconds: u32) {
    extern "C" fn on_alarm(_: c_int) {
        exit()
    }
    // SAFETY: the handler has the signature that `signal` calls for, and does only what a handler may:
    // it makes an atomic read and calls `_exit`.
    unsafe {
        libc::signal(libc::SIGALRM, on_alarm as *const () as usize);
        libc::alarm(seconds);
    }
}

/// Unlike `process::exit`, this runs no destructors of threads, which could need memory or a lock.
fn exit() -> ! {
    signal_hook::low_level::exit(failure().0.into())
}
