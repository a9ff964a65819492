//! Symbols and sets of symbols as a person reads them. Models and drawings both use these.

pub(crate) mod class;
mod legible;
pub(crate) mod moves;

pub use class::SymbolClass;
pub use legible::Legible;
