//! Grammars.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| gi_fuzz::check_model(text, gi_core::Model::from_grammar));
