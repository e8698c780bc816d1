//! A whole batch: its tick and flags, a keyframe if it has one, and its updates. A player who joined with `compact`
//! gets fewer updates, in the same layout.
//!
//! The grid takes about one byte a brick: the empty cells before it in the high half, its life in the low.

use super::bytes::{DecodeError, Reader, Writer};
use super::{extras, snapshot, update};
use crate::{Batch, Event, Grid, SEATS, Seat, Tick, Update};

const KEYFRAME: u64 = 1;
const SKIPPED: u64 = 2;

/// Appends the batch to `out`.
pub fn encode(batch: &Batch, out: &mut Vec<u8>) {
    let mut out = Writer(out);
    write_head(batch, &mut out);
    for update in &batch.updates {
        update::write(update, batch.tick, &mut out);
    }
}

/// All but the updates.
fn write_head(batch: &Batch, out: &mut Writer) {
    let keyframe = batch.snapshot.as_ref().zip(batch.grid.as_ref());
    let flags = if keyframe.is_some() { KEYFRAME } else { 0 } | if batch.skipped { SKIPPED } else { 0 };
    out.unsigned(u64::from(batch.tick.0) << 2 | flags);
    if let Some((snapshot, grid)) = keyframe {
        out.section(|out| {
            snapshot::write(snapshot, out);
            extras::write(&batch.extras, out);
        });
        out.section(|out| write(grid, out));
    }
}

/// Reads what [`encode`] wrote. An update from a later version becomes `Event::Unknown`.
pub fn decode(frame: &[u8]) -> Result<Batch, DecodeError> {
    let mut input = Reader(frame);
    let head: u64 = input.unsigned()?;
    let tick = Tick(u32::try_from(head >> 2).map_err(|_| DecodeError("its tick is out of range"))?);
    let mut batch = Batch { tick, skipped: head & SKIPPED != 0, ..Batch::default() };
    if head & KEYFRAME != 0 {
        let mut section = input.section()?;
        batch.snapshot = Some(snapshot::read(&mut section)?);
        batch.extras = extras::read(&mut section)?;
        batch.grid = Some(read(&mut input.section()?)?);
    }
    while !input.is_empty() {
        batch.updates.push(update::read(tick, &mut input)?);
    }
    Ok(batch)
}

/// Appends what all such players share: the batch with no `ack`, and only each seat's last `paddle`.
pub fn encode_compact(batch: &Batch, out: &mut Vec<u8>) {
    let mut out = Writer(out);
    write_head(batch, &mut out);
    let mut last_paddle = [0; SEATS];
    for (index, update) in batch.updates.iter().enumerate() {
        if let Event::Paddle { seat, .. } = update.event {
            last_paddle[seat.index()] = index;
        }
    }
    for (index, update) in batch.updates.iter().enumerate() {
        match update.event {
            Event::Ack { .. } => {}
            Event::Paddle { seat, .. } if last_paddle[seat.index()] != index => {}
            _ => update::write(update, batch.tick, &mut out),
        }
    }
}

/// Appends what follows [`encode_compact`] for one player: that seat's newest `ack`, if the batch has one.
pub fn encode_ack(batch: &Batch, player: Seat, out: &mut Vec<u8>) {
    let is_own = |update: &&Update| matches!(update.event, Event::Ack { seat, .. } if seat == player);
    if let Some(ack) = batch.updates.iter().rfind(is_own) {
        update::write(ack, batch.tick, &mut Writer(out));
    }
}

const LONGEST_GAP: u8 = 15;
/// In place of a life: the life and the kind follow, a byte each.
const LIFE_ESCAPE: u8 = 15;

pub(super) fn write(grid: &Grid, out: &mut Writer) {
    out.unsigned(grid.life.len() as u64);
    let mut gap = 0;
    for (&life, &kind) in grid.life.iter().zip(&grid.kind) {
        if life == 0 && kind == 0 {
            gap += 1;
            continue;
        }
        while gap > u32::from(LONGEST_GAP) {
            out.byte(LONGEST_GAP << 4);
            gap -= u32::from(LONGEST_GAP);
        }
        let gap_bits = (std::mem::take(&mut gap) as u8) << 4;
        if kind == 0 && life < LIFE_ESCAPE {
            out.byte(gap_bits | life);
        } else {
            out.0.extend([gap_bits | LIFE_ESCAPE, life, kind]);
        }
    }
}

pub(super) fn read(input: &mut Reader) -> Result<Grid, DecodeError> {
    let cells = usize::from(input.unsigned::<u16>()?);
    let mut grid = Grid { life: vec![0; cells], kind: vec![0; cells] };
    let mut cell = 0;
    while !input.is_empty() {
        let byte = input.byte()?;
        cell += usize::from(byte >> 4);
        let (life, kind) = match byte & 0xf {
            0 => continue,
            LIFE_ESCAPE => (input.byte()?, input.byte()?),
            life => (life, 0),
        };
        if cell >= cells {
            return Err(DecodeError("a brick lies outside the grid"));
        }
        (grid.life[cell], grid.kind[cell]) = (life, kind);
        cell += 1;
    }
    Ok(grid)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::binary::decode;
    use crate::{BallId, PowerUp, Snapshot};

    fn encoded(batch: &Batch) -> Vec<u8> {
        let mut out = Vec::new();
        encode(batch, &mut out);
        out
    }

    #[test]
    fn the_layout_is_the_documented_one() {
        let event = Event::Paddle { seat: Seat::LEFT, position: 300, velocity: -2 };
        let batch =
            Batch { tick: Tick(8), updates: vec![Update { tick: Tick(5), event }], ..Batch::default() };
        assert_eq!(encoded(&batch), [0x20, 0x13, 0xd8, 0x04, 0x03]);
    }

    #[test]
    fn extremes_and_rare_updates_survive() {
        let events = [
            Event::Ball { id: BallId(u32::MAX), x: i32::MIN, y: i32::MAX, vx: -1, vy: 0 },
            Event::PowerUp { kind: PowerUp::Shield, id: BallId(1), seat: None, cell: 323 },
            Event::Ack { seat: Seat::BOTTOM, seq: u32::MAX },
        ];
        let ticks = [Tick(0), Tick(u32::MAX), Tick(993)];
        let batch = Batch {
            tick: Tick(1000),
            updates: ticks.into_iter().zip(events).map(|(tick, event)| Update { tick, event }).collect(),
            grid: Some(Grid {
                life: [vec![0; 40], vec![1, 14, 15, 255, 0]].concat(),
                kind: [vec![0; 43], vec![9, 0]].concat(),
            }),
            snapshot: Some(Snapshot::default()),
            skipped: true,
            ..Batch::default()
        };
        assert_eq!(decode(&encoded(&batch)), Ok(batch));
    }

    #[test]
    fn an_update_from_a_later_version_is_passed_over() {
        let json = br#"{"type":"confetti","tick":8}"#;
        let frame = [&[0x20, 31 << 3, json.len() as u8], &json[..]].concat();
        assert_eq!(decode(&frame).unwrap().updates, [Update { tick: Tick(8), event: Event::Unknown }]);
    }

    #[test]
    fn a_cut_frame_is_an_error() {
        assert_eq!(decode(&[0x20, 0x13, 0xd8]), Err(DecodeError("it ends too soon")));
    }

    #[test]
    fn a_player_gets_each_last_paddle_and_only_the_own_newest_ack() {
        let paddle = |seat, position| Event::Paddle { seat, position, velocity: 1 };
        let ack = |seat, seq| Event::Ack { seat, seq };
        let (left, top) = (Seat::LEFT, Seat::TOP);
        let events =
            [paddle(top, 9), paddle(left, 1), ack(left, 1), ack(left, 2), paddle(left, 2), ack(top, 7)];
        let updates = (1..).zip(events).map(|(tick, event)| Update { tick: Tick(tick), event }).collect();
        let (batch, mut bytes) = (Batch { tick: Tick(6), updates, ..Batch::default() }, Vec::new());
        encode_compact(&batch, &mut bytes);
        encode_ack(&batch, left, &mut bytes);
        assert_eq!(decode(&bytes).unwrap().updates, [0, 4, 3].map(|index| batch.updates[index]));
    }
}
