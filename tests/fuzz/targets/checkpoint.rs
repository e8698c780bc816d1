//! A room's saved state, behind its length in two bytes, and then its journal.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((length, rest)) = bytes.split_first_chunk() else { return };
    let (state, journal) = rest.split_at(rest.len().min(u16::from_le_bytes(*length).into()));
    brickpong_server::fuzz::checkpoint(state, journal);
});
