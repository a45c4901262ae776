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
    protocol::{JudgeVerdict, Protocol},
};

/// The exit status if memory runs out before the arguments are read. Any status of our own could be a
/// verdict to a judge whose protocol is not known yet, so this is the one that the system's loader gives
/// for a program that cannot start.
const CANNOT_START: u8 = 127;

/// The longest wait for the programs under test to be killed.
const CLEANUP_SECONDS: u32 = 3;

/// The message is put together on the stack, in a buffer of this size.
const MAX_MESSAGE_BYTES: usize = 128;

/// How a lack of memory is reported: the exit status, and the prefix of the message.
static FAILURE: OnceLock<(u8, &str)> = OnceLock::new();

/// From now on, a lack of memory is reported as `protocol` reports a failure, or else as any error.
pub(crate) fn install_handler(protocol: Option<Protocol>) {
    FAILURE.get_or_init(|| match protocol {
        Some(protocol) => protocol.status_and_prefix(JudgeVerdict::Failed),
        None => (2, "error: "),
    });
    // SAFETY: the handler has the signature that `signal` calls for. It does more than a handler may only
    // after a failed request for memory, and `end_run` is made to be called at any such place.
    unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as usize) };
}

/// Starting a thread takes a little memory straight from the system, not from our allocator, and the C
/// library or Rust's runtime aborts if it gets none. `errno` then still says so, which tells this abort
/// from any other.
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

/// Cleans up, prints `cause` and exits. This may be called on any thread and under any lock, except the
/// lock on `Output`'s list of temporary files, under which nothing allocates.
fn end_run(cause: fmt::Arguments) -> ! {
    // Killing the programs under test takes a lock that a thread without memory may hold for ever, so an
    // alarm ends that wait. Leaving early does no harm: each helper process sees its socket close, and
    // then kills its program and removes its files.
    if interrupt::begin_shutdown() {
        casemill_io::Output::abandon_all();
        exit_after(CLEANUP_SECONDS);
        print_message(cause);
        casemill_stress::abandon_all();
    }
    exit()
}

/// Writes to the file descriptor directly, because a thread that is stuck may hold the lock of `Stderr`.
fn print_message(cause: fmt::Arguments) {
    let mut line = Cursor::new([0; MAX_MESSAGE_BYTES]);
    let (_, prefix) = failure();
    let _ = writeln!(line, "{prefix}out of memory: {cause}");
    let _ = rustix::io::write(io::stderr(), &line.get_ref()[..line.position() as usize]);
}

/// Exits in `seconds` at the latest. It sets an alarm, since there may be no memory for a timer thread.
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
    let (status, _) = failure();
    signal_hook::low_level::exit(status.into())
}
