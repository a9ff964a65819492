//! AT&T text, with and without the reader's options.
#![no_main]

use gi_core::Model;
use gi_core::format::AttReader;

libfuzzer_sys::fuzz_target!(|text: &str| {
    gi_fuzz::check_model(text, Model::from_att);
    gi_fuzz::check_model(text, |text| {
        let reader = AttReader::new().epsilon("0").ignore_weights(true);
        reader.read(text)
    });
});
