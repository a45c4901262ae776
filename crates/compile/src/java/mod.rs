//! What Java needs beyond its entry in the table.

mod classes;
mod launcher;

pub(crate) use self::{
    classes::Classes,
    launcher::{is_launcher, with_default_options},
};
