//! Interned symbols and indexed facts.

mod cliques;
mod database;
mod flat;
mod matrices;
pub(crate) mod planes;
mod read;
mod relation;
mod vocabulary;
mod word;

pub(crate) use cliques::{Cliques, find_cliques};
pub use database::Database;
pub(crate) use database::DatabaseBuilder;
pub(crate) use flat::{FlatSymbols, PredicateName, Recent, flat_body};
pub(crate) use matrices::{BitIndex, CHUNK, Matrices, Projections, Widths, with_matrices};
pub(crate) use relation::{Relation, Span};
pub(crate) use vocabulary::{Entry, Functor, Pred, Tuple};
pub use vocabulary::{Value, Vocabulary};
pub(crate) use word::Word;
