//! What a format cannot hold.

use super::SampleFormat;

/// Why a sample or a model cannot be written in some format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The symbol would be read back as something else.
    #[error("the {format} format cannot hold the symbol {symbol:?}")]
    Symbol {
        /// The format.
        format: SampleFormat,
        /// The symbol's name.
        symbol: String,
    },
    /// The format has only positive rows.
    #[error("the {0} format cannot hold negative or unlabelled rows")]
    Label(SampleFormat),
    /// The format has no place for this kind of data.
    #[error("the {format} format cannot hold {what}")]
    Unsupported {
        /// The format's name.
        format: &'static str,
        /// What it cannot hold.
        what: &'static str,
    },
}
