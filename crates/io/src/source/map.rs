//! A text that is all there at once: a memory map, or bytes in memory.
//!
//! Touching a page that a truncation has taken from a mapped file raises SIGBUS. The handler here
//! puts zeros in its place. No legal input holds a NUL, so reading stops at once, and
//! [`Whole::check_length`] then tells the true cause.
//!
//! The bytes of a map can therefore differ between two reads. Code that reads a legal case again may
//! not count on finding it legal, and calls [`note_change`] where it would otherwise panic.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    fs::File,
    io, mem,
    ops::Range,
    sync::{
        OnceLock,
        atomic::{
            AtomicBool, AtomicUsize,
            Ordering::{Relaxed, SeqCst},
        },
    },
};

use memmap2::Mmap;

/// Pages are given back in steps of this size: each step interrupts every other thread. It is a
/// multiple of any page size.
const RELEASE_STEP: usize = 8 << 20;

pub(crate) struct Whole {
    store: Store,
    /// The text before this offset will not be read again, unless a fault needs its lines counted.
    finished: AtomicUsize,
    released: AtomicUsize,
}

enum Store {
    Bytes(Vec<u8>),
    // The guard goes first: its addresses must be free of it before they can be mapped again.
    Map { guard: Guard, map: Mmap, file: File },
}

impl Whole {
    fn new(store: Store) -> Self {
        Self { store, finished: AtomicUsize::new(0), released: AtomicUsize::new(0) }
    }

    pub(super) fn from_bytes(text: Vec<u8>) -> Self {
        Self::new(Store::Bytes(text))
    }

    pub(super) fn map(file: &File) -> io::Result<Self> {
        // SAFETY: the guard turns truncation into zeros. Another process writing to the file can
        // still change the bytes, as with any map; no length or pointer is derived unchecked from them.
        let map = unsafe { Mmap::map(file)? };
        let guard =
            Guard::new(map.as_ptr_range()).ok_or_else(|| io::Error::other("too many maps"))?;
        Ok(Self::new(Store::Map { guard, map, file: file.try_clone()? }))
    }

    #[inline]
    pub(crate) fn text(&self) -> &[u8] {
        match &self.store {
            Store::Bytes(bytes) => bytes,
            Store::Map { map, .. } => map,
        }
    }

    pub(crate) fn finish_before(&self, offset: usize) {
        self.finished.store(offset / RELEASE_STEP * RELEASE_STEP, Relaxed);
    }

    pub(super) fn release_finished(&self) {
        let finished = self.finished.load(Relaxed);
        let released = self.released.fetch_max(finished, Relaxed);
        release(self.text().get(released..finished).unwrap_or_default());
    }

    pub(super) fn check_length(&self) -> io::Result<()> {
        let Store::Map { guard: Guard(slot), map, file } = &self.store else { return Ok(()) };
        if slot.struck.load(SeqCst) || file.metadata()?.len() < map.len() as u64 {
            Err(io::Error::other("it was truncated while it was being read"))
        } else if slot.changed.load(SeqCst) {
            Err(io::Error::other("it was changed while it was being read"))
        } else {
            Ok(())
        }
    }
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

/// If `text` is part of a map, takes the pages that lie wholly in it out of the resident set.
pub(crate) fn release(text: &[u8]) {
    let Some((_, page)) = INSTALLED.get() else { return };
    let pages = text.get(text.as_ptr().align_offset(*page)..).unwrap_or_default();
    if pages.len() >= *page && Slot::holding(pages.as_ptr().addr()).is_some() {
        // SAFETY: the pages belong to one of our maps, which the borrow keeps alive. It is shared and
        // read-only, so a dropped page comes back with the same bytes, and no borrow can tell.
        unsafe {
            libc::madvise(
                pages.as_ptr().cast_mut().cast(),
                pages.len() / page * page,
                libc::MADV_DONTNEED,
            )
        };
    }
}

/// The addresses of one live map. The handler can take no lock, so the slots are fixed.
struct Slot {
    start: AtomicUsize,
    end: AtomicUsize,
    /// Whether a page was missing.
    struck: AtomicBool,
    /// Whether a second read has found other bytes than the first.
    changed: AtomicBool,
}

impl Slot {
    fn holding(address: usize) -> Option<&'static Self> {
        // The end is read between two equal starts, so the pair is not made of two maps' halves.
        SLOTS.iter().find(|slot| {
            let start = slot.start.load(SeqCst);
            (start..slot.end.load(SeqCst)).contains(&address) && start == slot.start.load(SeqCst)
        })
    }
}

static SLOTS: [Slot; 256] = [const {
    Slot {
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        struck: AtomicBool::new(false),
        changed: AtomicBool::new(false),
    }
}; _];

/// The handler that was there before ours, and the page size.
static INSTALLED: OnceLock<(libc::sigaction, usize)> = OnceLock::new();

struct Guard(&'static Slot);

impl Guard {
    fn new(addresses: Range<*const u8>) -> Option<Self> {
        INSTALLED.get_or_init(install);
        let claim = |slot: &&Slot| {
            slot.start.compare_exchange(0, addresses.start.addr(), SeqCst, SeqCst).is_ok()
        };
        let slot = SLOTS.iter().find(claim)?;
        slot.struck.store(false, SeqCst);
        slot.changed.store(false, SeqCst);
        slot.end.store(addresses.end.addr(), SeqCst);
        Some(Self(slot))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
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
    slot.struck.store(true, SeqCst);
    let start = address.map_addr(|address| address / page * page);
    let length = slot.end.load(SeqCst) - start.addr();
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: only pages of one of our own maps are replaced, by a system call that a handler may make.
    unsafe { libc::mmap(start, length, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
}
