//! Surviving a file that changes under its memory map.
//!
//! Touching a page that a truncation has taken from a mapped file raises SIGBUS, which would kill the
//! process. The handler here puts pages of zeros in its place, and notes that it did. No legal input holds a
//! NUL, so the reading soon stops at a fault, and the note then turns that into the true error.
//!
//! So the bytes of a map can differ between two reads. Code that reads a legal case again may not count on
//! finding it legal, and calls [`note_change`] where it would otherwise panic.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    mem,
    ops::Range,
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

/// The most files that are mapped at once. Any further one is streamed.
const MOST_MAPS: usize = 256;

/// The addresses of one live map, and what has happened to it. A free slot starts at 0.
struct Slot {
    start: AtomicUsize,
    end: AtomicUsize,
    lost_a_page: AtomicBool,
    changed: AtomicBool,
}

/// A signal handler may neither lock nor allocate, so the maps are listed in a fixed table of atomics.
static SLOTS: [Slot; MOST_MAPS] = [const {
    Slot {
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        lost_a_page: AtomicBool::new(false),
        changed: AtomicBool::new(false),
    }
}; _];

/// The handler that was there before ours, and the page size. This is set when the first file is mapped.
static INSTALLED: OnceLock<(libc::sigaction, usize)> = OnceLock::new();

impl Slot {
    fn holding(address: usize) -> Option<&'static Self> {
        // Another thread may give a slot to a new map meanwhile. The start is read again to make sure that
        // it belongs to the same map as the end.
        SLOTS.iter().find(|slot| {
            let start = slot.start.load(SeqCst);
            (start..slot.end.load(SeqCst)).contains(&address) && start == slot.start.load(SeqCst)
        })
    }
}

/// Protects one map for as long as it lives.
pub(super) struct Guard(&'static Slot);

impl Guard {
    /// `None` if there are [`MOST_MAPS`] already.
    pub(super) fn new(addresses: Range<*const u8>) -> Option<Self> {
        INSTALLED.get_or_init(install);
        let claim = |slot: &&Slot| {
            slot.start.compare_exchange(0, addresses.start.addr(), SeqCst, SeqCst).is_ok()
        };
        let slot = SLOTS.iter().find(claim)?;
        slot.lost_a_page.store(false, SeqCst);
        slot.changed.store(false, SeqCst);
        slot.end.store(addresses.end.addr(), SeqCst);
        Some(Self(slot))
    }

    pub(super) fn has_lost_a_page(&self) -> bool {
        self.0.lost_a_page.load(SeqCst)
    }

    /// Whether [`note_change`] was called for its map.
    pub(super) fn has_changed(&self) -> bool {
        self.0.changed.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

/// The size of a page, once any file has been mapped.
pub(super) fn page_size() -> Option<usize> {
    INSTALLED.get().map(|&(_, page)| page)
}

/// Whether `text` lies in one of our maps.
pub(super) fn is_mapped(text: &[u8]) -> bool {
    Slot::holding(text.as_ptr().addr()).is_some()
}

/// Makes the reading of the file that holds `text` end with an error, because `text` is not what it
/// was when it was first read. Returns `stand_in`, a harmless result to go on with until then.
///
/// # Panics
/// If `text` is not mapped, and so cannot have changed.
#[cold]
pub(crate) fn note_change<T>(text: &[u8], stand_in: T) -> T {
    let slot = Slot::holding(text.as_ptr().addr()).expect("only a mapped text changes");
    slot.changed.store(true, SeqCst);
    stand_in
}

/// Makes ours the handler of SIGBUS. Returns the one before, and the page size.
fn install() -> (libc::sigaction, usize) {
    // SAFETY: a zeroed `sigaction` is valid, both pointers are to live values, and the handler has
    // the signature that `SA_SIGINFO` calls for.
    unsafe {
        let (mut action, mut previous): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaction(libc::SIGBUS, &action, &mut previous);
        (previous, libc::sysconf(libc::_SC_PAGESIZE) as usize)
    }
}

extern "C" fn on_bus_error(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let Some((previous, page)) = INSTALLED.get() else { return };
    // SAFETY: the kernel passes a valid `info`.
    let (code, address) = unsafe { ((*info).si_code, (*info).si_addr()) };
    // A signal that a process has sent has a code outside this range on every system, and no address.
    let is_fault = (1..0x80).contains(&code);
    if is_fault && fill_with_zeros(address, *page) {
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
fn fill_with_zeros(address: *mut c_void, page: usize) -> bool {
    let Some(slot) = Slot::holding(address.addr()) else { return false };
    slot.lost_a_page.store(true, SeqCst);
    let start = address.map_addr(|address| address / page * page);
    let length = slot.end.load(SeqCst) - start.addr();
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: only pages of one of our own maps are replaced, by a system call that a handler may make.
    unsafe { libc::mmap(start, length, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
}
