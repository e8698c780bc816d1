//! The layout of a replay file, as `docs/protocol.md` gives it.

use super::error::ReplayError;
use brickpong_protocol::{Arena, GameOver, RulesSheet, Seat, Strength, Tick};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};

const MAGIC: &[u8] = b"BPRP";
const VERSION: u8 = 1;
/// Several times what 30 minutes of the busiest match unpack to.
const UNPACKED_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) physics_hz: u16,
    pub(super) arena: Arena,
    pub(super) rules: RulesSheet,
    pub(super) result: GameOver,
    pub(super) roster: Vec<RosterEntry>,
    pub(super) sim_version: u32,
    pub(super) mode: String,
    /// Text, because JavaScript's numbers cannot hold every seed.
    pub(super) seed: String,
    pub(super) start: Tick,
    pub(super) hash: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct RosterEntry {
    pub(super) tick: Tick,
    pub(super) seat: Seat,
    pub(super) name: String,
    pub(super) bot: Option<Strength>,
}

pub(super) struct Replay {
    pub(super) header: Header,
    pub(super) journal: Vec<u8>,
    pub(super) batches: Vec<Vec<u8>>,
}

pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn new(header: &Header, journal: &[u8]) -> Writer {
        let mut writer = Writer(Vec::new());
        writer.part(&serde_json::to_vec(header).expect("a header is plain data"));
        writer.part(journal);
        writer
    }

    pub(super) fn part(&mut self, bytes: &[u8]) {
        self.0.extend((bytes.len() as u32).to_le_bytes());
        self.0.extend(bytes);
    }

    pub(super) fn finish(self) -> Vec<u8> {
        pack(&self.0)
    }
}

pub(crate) fn pack(parts: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new([MAGIC, &[VERSION]].concat(), Compression::default());
    gzip.write_all(parts).and_then(|()| gzip.finish()).expect("writing to memory does not fail")
}

pub(super) fn unpack(file: &[u8]) -> Result<Vec<u8>, ReplayError> {
    let packed = match file.strip_prefix(MAGIC) {
        Some([VERSION, packed @ ..]) => packed,
        Some([version, ..]) if *version > VERSION => return Err(ReplayError::NewerFormat(*version)),
        _ => return Err(ReplayError::NotAReplay),
    };
    let mut parts = Vec::new();
    GzDecoder::new(packed).take(UNPACKED_BYTES).read_to_end(&mut parts).map_err(ReplayError::damaged)?;
    Ok(parts)
}

pub(super) fn read(file: &[u8]) -> Result<Replay, ReplayError> {
    let parts = unpack(file)?;
    let mut rest = &parts[..];
    let header = serde_json::from_slice(next_part(&mut rest)?).map_err(ReplayError::damaged)?;
    let journal = next_part(&mut rest)?.to_vec();
    let mut batches = Vec::new();
    while !rest.is_empty() {
        batches.push(next_part(&mut rest)?.to_vec());
    }
    Ok(Replay { header, journal, batches })
}

fn next_part<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], ReplayError> {
    let cut = || ReplayError::damaged("it ends too soon");
    let (length, body) = rest.split_first_chunk().ok_or_else(cut)?;
    let part;
    (part, *rest) = body.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut)?;
    Ok(part)
}
