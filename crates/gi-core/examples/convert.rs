//! Reads a model in any format, or else a regular expression of its own, and writes it in several.
//!
//! `cargo run -p gi-core --example convert [MODEL]`

use gi_core::format::{RegexReader, RegexWriter};
use gi_core::{Grammar, Model, text};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = match std::env::args_os().nth(1) {
        Some(path) => Model::parse(&text::read_file(path)?)?,
        None => RegexReader::new().read("(ab)+c?")?.into(),
    };
    println!("{model}");
    println!("{}", model.to_json());
    println!("{}", model.to_dot());
    if !model.has_outputs() {
        println!("{}", Grammar::from_nfa(model.as_nfa()));
        println!("{}", RegexWriter::new().write(&*model.to_dfa()?)?);
    }
    Ok(())
}
