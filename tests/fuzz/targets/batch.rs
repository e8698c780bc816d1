//! Whatever decodes as a binary batch survives being encoded again.
#![no_main]

use brickpong_protocol::{Event, binary};

libfuzzer_sys::fuzz_target!(|frame: &[u8]| {
    let Ok(mut batch) = binary::decode(frame) else { return };
    batch.updates.retain(|update| update.event != Event::Unknown);
    let mut again = Vec::new();
    binary::encode(&batch, &mut again);
    assert_eq!(binary::decode(&again), Ok(batch));
});
