//! Tables with any delimiter: a labelled string a row, or an event a row.

mod formula;
pub(super) mod headings;
mod layout;
mod read;
mod records;
mod roles;
pub(super) mod write;

#[cfg(feature = "logs")]
pub(super) use {
    layout::Layout,
    read::{GLUE, START_BYTES, as_events, whole_lines},
    records::{Visit, cell, for_each, unreadable},
    roles::Roles,
};
