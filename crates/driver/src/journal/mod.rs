//! A match's journal: everything that reached it from outside, from which it can be played again.

mod entry;
pub(crate) mod v1;

use brickpong_protocol::Tick;

pub use entry::Entry;

#[derive(Debug, thiserror::Error)]
#[error("its journal cannot be read")]
pub struct DamagedJournal;

/// Entries in postcard, each behind the ticks since the one before. It only grows, so that a checkpoint
/// can store just its new end.
#[derive(Clone)]
pub struct Journal {
    start: Tick,
    last_tick: Tick,
    bytes: Vec<u8>,
}

impl Journal {
    pub fn new(start: Tick) -> Journal {
        Journal { start, last_tick: start, bytes: Vec::new() }
    }

    pub fn read(start: Tick, bytes: Vec<u8>) -> Result<Journal, DamagedJournal> {
        let (mut rest, mut last_tick) = (&bytes[..], start);
        while !rest.is_empty() {
            (last_tick, _) = next_entry(&mut rest, last_tick).ok_or(DamagedJournal)?;
        }
        Ok(Journal { start, last_tick, bytes })
    }

    /// Notes what happened between this tick and the next.
    pub fn record(&mut self, tick: Tick, entry: &Entry) {
        let ticks = (tick - self.last_tick) as u32;
        self.last_tick = tick;
        // Doubling would leave a third of every room's journal unused.
        if self.bytes.capacity() - self.bytes.len() < 16 {
            self.bytes.reserve_exact((self.bytes.len() / 8).max(512));
        }
        postcard::to_io(&(ticks, v1::Entry::of(entry)), &mut self.bytes).expect("an entry is plain data");
    }

    pub fn entries(&self) -> impl Iterator<Item = (Tick, Entry<'_>)> {
        let (mut rest, mut tick) = (&self.bytes[..], self.start);
        std::iter::from_fn(move || next_entry(&mut rest, tick).inspect(|entry| tick = entry.0))
    }

    /// The tick from which this journal tells the match. It tells one journal of a room from the next.
    pub fn origin(&self) -> Tick {
        match self.entries().next() {
            Some((tick, Entry::State(_))) => tick,
            _ => self.start,
        }
    }

    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

fn next_entry<'a>(rest: &mut &'a [u8], after: Tick) -> Option<(Tick, Entry<'a>)> {
    let ((ticks, entry), unread) = postcard::take_from_bytes::<(u32, v1::Entry)>(rest).ok()?;
    *rest = unread;
    Some((after + ticks, entry.into_live()?))
}
