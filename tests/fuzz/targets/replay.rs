//! A replay's parts, without their compression.
#![no_main]

libfuzzer_sys::fuzz_target!(|parts: &[u8]| {
    brickpong_server::fuzz::replay(parts);
});
