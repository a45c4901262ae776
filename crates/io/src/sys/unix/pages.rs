//! The pages of a mapped file, or of a long buffer.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    mem::{self, MaybeUninit},
    sync::OnceLock,
};

/// This is set when the first file is mapped.
static HANDLER: OnceLock<Handler> = OnceLock::new();

/// What the handler of SIGBUS must know.
struct Handler {
    /// The handler that was there before ours.
    previous: libc::sigaction,
    page_size: usize,
    note_loss: fn(usize) -> Option<usize>,
}

/// The size of a page.
pub(crate) fn page_size() -> usize {
    // SAFETY: the call only reads a constant of the system.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Takes `pages` out of our resident memory. macOS only makes them the first to go when it needs room.
///
/// # Safety
/// They must be whole pages of a shared, read-only map of a file.
pub(crate) unsafe fn release_pages(pages: &[u8]) {
    // SAFETY: a dropped page of such a map comes back with the same bytes, so no borrow can tell.
    unsafe { libc::madvise(pages.as_ptr().cast_mut().cast(), pages.len(), libc::MADV_DONTNEED) };
}

/// Asks for huge pages wherever they fit in `memory`. Only Linux has a way to ask.
pub(crate) fn prefer_huge_pages(memory: &[MaybeUninit<u8>]) {
    /// The size of a huge page on x86-64, and on ARM with pages of 4 KiB.
    const HUGE_PAGE: usize = 2 << 20;
    let aligned = memory.get(memory.as_ptr().align_offset(HUGE_PAGE)..).unwrap_or_default();
    let pages = &aligned[..aligned.len() / HUGE_PAGE * HUGE_PAGE];
    if !pages.is_empty() {
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no byte, and a system that does not know it only refuses it.
        let _ = unsafe {
            libc::madvise(pages.as_ptr().cast_mut().cast(), pages.len(), libc::MADV_HUGEPAGE)
        };
    }
}

/// From now on, a page that a truncation has taken from a map reads as zeros, where it would raise SIGBUS.
/// `note_loss` gets the address, and returns the end of its map if that is one of ours.
///
/// # Safety
/// `note_loss` must neither lock nor allocate, and must answer only for a live map of a file.
pub(crate) unsafe fn replace_lost_pages(note_loss: fn(usize) -> Option<usize>) {
    HANDLER.get_or_init(|| Handler { page_size: page_size(), note_loss, previous: install() });
}

/// Makes ours the handler of SIGBUS. Returns the one before.
fn install() -> libc::sigaction {
    // SAFETY: a zeroed `sigaction` is valid, both pointers are to live values, and the handler has
    // the signature that `SA_SIGINFO` calls for.
    unsafe {
        let (mut action, mut previous): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaction(libc::SIGBUS, &action, &mut previous);
        previous
    }
}

extern "C" fn on_bus_error(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let Some(handler @ Handler { previous, .. }) = HANDLER.get() else { return };
    // SAFETY: the kernel passes a valid `info`.
    let (code, address) = unsafe { ((*info).si_code, (*info).si_addr()) };
    // A signal that a process has sent has a code outside this range on every system, and no address.
    let is_fault = (1..0x80).contains(&code);
    if is_fault && fill_with_zeros(address, handler) {
        return;
    }
    // SAFETY: the earlier handler is called as its flags say that it expects. `signal`, `raise` and
    // `sigaction` are system calls that a handler may make.
    unsafe {
        match previous.sa_sigaction {
            libc::SIG_IGN if !is_fault => {}
            libc::SIG_IGN | libc::SIG_DFL => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
                return;
            }
            handler if previous.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, InfoHandler>(handler)(signal, info, context);
            }
            handler => mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
        }
    }
    // Rust's own handler gives up by restoring the default action, so that a fault kills when it comes
    // again. A signal that was sent does not come again, and the maps still need their guard.
    if !is_fault {
        install();
    }
}

type InfoHandler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// If `address` is in one of our maps, replaces the map from its page on with zeros.
fn fill_with_zeros(address: *mut c_void, handler: &Handler) -> bool {
    let Some(end) = (handler.note_loss)(address.addr()) else { return false };
    let start = address.map_addr(|address| address - address % handler.page_size);
    let length = end - start.addr();
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: only pages of one of our own maps are replaced, by a system call that a handler may make.
    unsafe { libc::mmap(start, length, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
}

/// Makes any access to `pages` end the process. They must be whole pages of a map, and must not be used again.
#[cfg(test)]
pub(crate) unsafe fn forbid_access(pages: &mut [u8]) {
    // SAFETY: the caller gives these pages up.
    let status = unsafe { libc::mprotect(pages.as_mut_ptr().cast(), pages.len(), libc::PROT_NONE) };
    assert_eq!(status, 0);
}
