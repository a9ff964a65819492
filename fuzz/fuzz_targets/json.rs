//! Saved models, and the settings for logs that they keep.
#![no_main]

use gi_core::Model;
use gi_core::format::{ModelFile, SampleReader};

libfuzzer_sys::fuzz_target!(|text: &str| {
    gi_fuzz::check_model(text, Model::from_json);
    if let Ok(ModelFile { log: Some(log), .. }) = ModelFile::from_json(text) {
        let reader = SampleReader::new().like(log);
        let _ = reader.read("id,event,time\n1,a,2\n1,b 7,1\n");
    }
});
