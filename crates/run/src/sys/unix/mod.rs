//! Linux, macOS and other Unix systems, which differ only in the module `descendants`.

mod channel;
#[cfg_attr(target_os = "linux", path = "descendants_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "descendants_other.rs")]
mod descendants;
mod process_tree;
mod supervisor;

pub(crate) use self::{channel::Channel, supervisor::Supervisor};

/// The name of the signal in an [`Ending::Signal`](crate::Ending::Signal), such as `SIGSEGV`.
pub fn signal_name(number: i32) -> Option<&'static str> {
    signal_hook::low_level::signal_name(number)
}
