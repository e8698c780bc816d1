//! A whole batch: its tick and flags, a keyframe if it has one, and its updates.

use super::bytes::{Reader, Writer};
use super::error::DecodeError;
use super::{extras, grid, snapshot, update};
use crate::{Batch, Tick};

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
pub(super) fn write_head(batch: &Batch, out: &mut Writer) {
    let keyframe = batch.snapshot.as_ref().zip(batch.grid.as_ref());
    let flags = if keyframe.is_some() { KEYFRAME } else { 0 } | if batch.skipped { SKIPPED } else { 0 };
    out.unsigned(u64::from(batch.tick.0) << 2 | flags);
    if let Some((snapshot, grid)) = keyframe {
        out.section(|out| {
            snapshot::write(snapshot, out);
            extras::write(&batch.extras, out);
        });
        out.section(|out| grid::write(grid, out));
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
        batch.grid = Some(grid::read(&mut input.section()?)?);
    }
    while !input.is_empty() {
        batch.updates.push(update::read(tick, &mut input)?);
    }
    Ok(batch)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BallId, Event, Grid, PowerUp, Seat, Snapshot, Update};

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
}
