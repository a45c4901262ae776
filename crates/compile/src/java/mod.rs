//! What Java needs beyond its entry in the table.

mod classes;
mod launcher;

pub(crate) use self::{
    classes::Classes,
    launcher::{fitted, is_launcher},
};
