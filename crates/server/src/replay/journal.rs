//! A match's causes, in the order in which they reached it.

use super::ReplayError;
use brickpong_protocol::{Seat, Strength, Tick};
use brickpong_sim::Command;
use serde::{Deserialize, Serialize};

/// Stored by variant number, so a new variant goes last.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cause<'a> {
    Command(Command),
    /// Who has this seat from now on.
    Name {
        seat: Seat,
        name: &'a str,
        bot: Option<Strength>,
    },
    /// A saved world, in place of everything before. Only ever the first entry.
    State(&'a [u8]),
}

/// Entries of postcard, each the ticks since the one before and a cause. It only grows, so that a checkpoint
/// can store just its new end.
#[derive(Clone)]
pub(crate) struct Journal {
    start: Tick,
    last_tick: Tick,
    bytes: Vec<u8>,
}

impl Journal {
    pub(crate) fn new(start: Tick) -> Journal {
        Journal { start, last_tick: start, bytes: Vec::new() }
    }

    pub(crate) fn read(start: Tick, bytes: Vec<u8>) -> Result<Journal, ReplayError> {
        let (mut rest, mut last_tick) = (&bytes[..], start);
        while !rest.is_empty() {
            let damaged = || ReplayError::damaged("its journal cannot be read");
            (last_tick, _) = next_entry(&mut rest, last_tick).ok_or_else(damaged)?;
        }
        Ok(Journal { start, last_tick, bytes })
    }

    /// Notes what happened between this tick and the next.
    pub(crate) fn record(&mut self, tick: Tick, cause: &Cause) {
        let ticks = (tick - self.last_tick) as u32;
        self.last_tick = tick;
        // Doubling would leave a third of every room's journal unused.
        if self.bytes.capacity() - self.bytes.len() < 16 {
            self.bytes.reserve_exact((self.bytes.len() / 8).max(512));
        }
        postcard::to_io(&(ticks, cause), &mut self.bytes).expect("a cause is plain data");
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Tick, Cause<'_>)> {
        let (mut rest, mut tick) = (&self.bytes[..], self.start);
        std::iter::from_fn(move || next_entry(&mut rest, tick).inspect(|entry| tick = entry.0))
    }

    /// The tick from which this journal tells the match. It tells one journal of a room from the next.
    pub(crate) fn origin(&self) -> Tick {
        match self.entries().next() {
            Some((tick, Cause::State(_))) => tick,
            _ => self.start,
        }
    }

    pub(crate) fn last_tick(&self) -> Tick {
        self.last_tick
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

fn next_entry<'a>(rest: &mut &'a [u8], after: Tick) -> Option<(Tick, Cause<'a>)> {
    let ((ticks, cause), unread) = postcard::take_from_bytes::<(u32, Cause)>(rest).ok()?;
    *rest = unread;
    Some((after + ticks, cause))
}
