//! Tables with any delimiter: a labelled string a row, or an event a row.

mod formula;
mod headings;
mod layout;
mod read;
mod records;
mod roles;
pub(super) mod write;
