//! The layout of a replay file, as `docs/reference/wire-formats.md` gives it, and of a replay's source.
//!
//! A source is `BPRS`, a version byte, and then the first two parts of the replay, not compressed. Both are read
//! and written a part at a time, so the memory that they take does not grow with the unpacked length.

use super::header::{HeaderV1, ReplayError};
use crate::Journal;
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};

const REPLAY: &[u8] = b"BPRP";
const SOURCE: &[u8] = b"BPRS";
const VERSION: u8 = 1;
/// Above the longest header, which is that of a journal full of names.
const LONGEST_PART: u32 = 32 << 20;
const IN_MEMORY: &str = "writing to memory does not fail";

/// Gives the batches that follow a header and a journal.
pub(super) struct Reader<'a> {
    parts: Box<dyn BufRead + 'a>,
    part: Vec<u8>,
}

pub(super) fn is_source(bytes: &[u8]) -> bool {
    bytes.starts_with(SOURCE)
}

pub(super) fn open(file: &[u8]) -> Result<(HeaderV1, Journal, Reader<'_>), ReplayError> {
    Reader::start(Box::new(BufReader::new(GzDecoder::new(after_version(file, REPLAY)?))))
}

pub(super) fn open_source(source: &[u8]) -> Result<(HeaderV1, Journal, Reader<'_>), ReplayError> {
    Reader::start(Box::new(after_version(source, SOURCE)?))
}

fn after_version<'a>(bytes: &'a [u8], magic: &[u8]) -> Result<&'a [u8], ReplayError> {
    match bytes.strip_prefix(magic) {
        Some([VERSION, rest @ ..]) => Ok(rest),
        Some([version, ..]) if *version > VERSION => Err(ReplayError::NewerFormat(*version)),
        _ => Err(ReplayError::NotAReplay),
    }
}

impl<'a> Reader<'a> {
    fn start(parts: Box<dyn BufRead + 'a>) -> Result<(HeaderV1, Journal, Reader<'a>), ReplayError> {
        let mut reader = Reader { parts, part: Vec::new() };
        let header = reader.next_part()?.ok_or_else(cut_short)?;
        let header: HeaderV1 = serde_json::from_slice(header).map_err(ReplayError::damaged)?;
        let journal = Journal::read(header.start, reader.next_part()?.ok_or_else(cut_short)?.to_vec())?;
        Ok((header, journal, reader))
    }

    /// `None` at the end, once the file's checksum has held.
    pub(super) fn next_part(&mut self) -> Result<Option<&[u8]>, ReplayError> {
        if self.parts.fill_buf().map_err(ReplayError::damaged)?.is_empty() {
            return Ok(None);
        }
        let mut length = [0; 4];
        self.parts.read_exact(&mut length).map_err(|_| cut_short())?;
        let length = u32::from_le_bytes(length);
        if length > LONGEST_PART {
            return Err(ReplayError::damaged("one of its parts is longer than any that a server writes"));
        }
        self.part.clear();
        (&mut self.parts).take(length.into()).read_to_end(&mut self.part).map_err(ReplayError::damaged)?;
        if self.part.len() == length as usize { Ok(Some(&self.part)) } else { Err(cut_short()) }
    }
}

fn cut_short() -> ReplayError {
    ReplayError::damaged("it ends too soon")
}

pub(super) fn write_source(header: &HeaderV1, journal: &Journal) -> Vec<u8> {
    let mut source = [SOURCE, &[VERSION]].concat();
    write_start(&mut source, header, journal);
    source
}

pub(super) struct Writer(BufWriter<GzEncoder<Vec<u8>>>);

impl Writer {
    pub(super) fn new(header: &HeaderV1, journal: &Journal) -> Writer {
        let mut writer = Writer::empty();
        write_start(&mut writer.0, header, journal);
        writer
    }

    fn empty() -> Writer {
        Writer(BufWriter::new(GzEncoder::new([REPLAY, &[VERSION]].concat(), Compression::default())))
    }

    pub(super) fn part(&mut self, bytes: &[u8]) {
        write_part(&mut self.0, bytes);
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect(IN_MEMORY).finish().expect(IN_MEMORY)
    }
}

fn write_start(out: &mut impl Write, header: &HeaderV1, journal: &Journal) {
    write_part(out, &serde_json::to_vec(header).expect("a header is plain data"));
    write_part(out, journal.bytes());
}

fn write_part(out: &mut impl Write, bytes: &[u8]) {
    out.write_all(&(bytes.len() as u32).to_le_bytes()).and_then(|()| out.write_all(bytes)).expect(IN_MEMORY);
}

/// A file that has these bytes under its compression, for tests and fuzzing.
#[doc(hidden)]
pub fn pack(parts: &[u8]) -> Vec<u8> {
    let mut writer = Writer::empty();
    writer.0.write_all(parts).expect(IN_MEMORY);
    writer.finish()
}
