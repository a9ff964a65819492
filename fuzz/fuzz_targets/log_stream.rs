//! JSON Lines, XES, raw lines and gzip, read whole and followed. The first byte picks the options.
#![no_main]

use std::num::NonZeroUsize;

use gi_core::Windows;
use gi_core::format::{Messages, ParseError, SampleReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let pattern = r"^(?<id>\w+) (?<label>[+-])?(?<event>.*)";
    let messages = Messages {
        pattern: (choice & 1 == 1).then(|| pattern.to_owned()),
        skip_unmatched: choice & 2 == 2,
        masks: Vec::from_iter((choice & 4 == 4).then(|| r"u(\S*)|(x(y))".to_owned())),
        ..Messages::default()
    };
    let windows = NonZeroUsize::new(usize::from(choice >> 3 & 3)).map(|size| Windows {
        size,
        stride: NonZeroUsize::MIN,
    });
    let reader = SampleReader::new().messages(messages).windows(windows);
    if let Ok(Ok(file)) = reader.open(bytes).map(|stream| stream.read()) {
        assert!(file.ids.is_none_or(|ids| ids.len() == file.sample.len()));
        if choice & 32 == 32 {
            let like = SampleReader::new().like(file.settings);
            let _ = like.open(bytes).map(|stream| stream.read());
        }
    }
    if let Ok(stream) = reader.open_live(bytes) {
        let _ = stream.follow(|_| Ok::<_, ParseError>(()));
    }
});
