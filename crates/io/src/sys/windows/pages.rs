//! The pages of a mapped file, or of a long buffer.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use windows_sys::Win32::System::Memory::VirtualUnlock;

/// The size of a page, on x86-64 and ARM alike.
pub(crate) fn page_size() -> usize {
    4096
}

/// Takes `pages` out of our resident memory.
///
/// # Safety
/// They must be whole pages of a shared, read-only map of a file.
pub(crate) unsafe fn release_pages(pages: &[u8]) {
    // SAFETY: the call changes no byte. For pages that are not locked it reports a failure, and is documented to
    // remove them from the working set.
    unsafe { VirtualUnlock(pages.as_ptr().cast(), pages.len()) };
}

/// Does nothing, because Windows gives large pages only to a user with a special right.
pub(crate) fn prefer_huge_pages(_memory: &[MaybeUninit<u8>]) {}

/// Does nothing, because Windows lets nobody truncate a file while it is mapped.
///
/// # Safety
/// Nothing is required here. The Unix side has a condition.
pub(crate) unsafe fn replace_lost_pages(_note_loss: fn(usize) -> Option<usize>) {}

/// Makes any access to `pages` end the process. They must be whole pages of a map, and must not be used again.
#[cfg(test)]
pub(crate) unsafe fn forbid_access(pages: &mut [u8]) {
    use windows_sys::Win32::System::Memory::{PAGE_NOACCESS, VirtualProtect};
    // SAFETY: the caller gives these pages up, and the last pointer is to a live number.
    let status =
        unsafe { VirtualProtect(pages.as_ptr().cast(), pages.len(), PAGE_NOACCESS, &mut 0) };
    assert_ne!(status, 0);
}
