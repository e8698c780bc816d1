//! A batch for a player who joined with `compact`. It has fewer updates, in the same layout.

use super::batch::write_head;
use super::bytes::Writer;
use super::update;
use crate::{Batch, Event, SEATS, Seat, Update};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tick;
    use crate::binary::decode;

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
