//! A text that is all there at once: a memory map, or bytes in memory.
//!
//! Touching a page that a truncation has taken from a mapped file raises SIGBUS. The handler here
//! puts zeros in its place. No legal input holds a NUL, so reading stops at once, and
//! [`Whole::check_length`] then tells the true cause.
#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    fs::File,
    io, mem,
    ops::Range,
    ptr,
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
        match &self.store {
            Store::Map { guard, map, file }
                if guard.0.struck.load(SeqCst) || file.metadata()?.len() < map.len() as u64 =>
            {
                Err(io::Error::other("it was truncated while it was being read"))
            }
            _ => Ok(()),
        }
    }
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
    struck: AtomicBool,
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
    Slot { start: AtomicUsize::new(0), end: AtomicUsize::new(0), struck: AtomicBool::new(false) }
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

fn install() -> (libc::sigaction, usize) {
    // SAFETY: a zeroed `sigaction` is valid, both pointers are to live values, and the handler has
    // the signature that `SA_SIGINFO` calls for.
    unsafe {
        let (mut action, mut previous): (libc::sigaction, libc::sigaction) = mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, &mut previous);
        (previous, libc::sysconf(libc::_SC_PAGESIZE) as usize)
    }
}

extern "C" fn on_bus_error(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    let Some((previous, page)) = INSTALLED.get() else { return };
    // SAFETY: the kernel passes a valid `info`. Only pages of one of our own maps are replaced, and
    // `mmap` and `sigaction` are plain system calls, which a handler may make.
    unsafe {
        let address = (*info).si_addr();
        if let Some(slot) = Slot::holding(address.addr()) {
            slot.struck.store(true, SeqCst);
            let start = address.map_addr(|address| address / page * page);
            let length = slot.end.load(SeqCst) - start.addr();
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            if libc::mmap(start, length, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED {
                return;
            }
        }
        // Not ours to mend: the access faults again, under the earlier handler.
        libc::sigaction(libc::SIGBUS, previous, ptr::null_mut());
    }
}
