//! What format 3 adds to the first layout: pickups, waiting serves, swings, sudden death and a forfeit.
//!
//! Postcard knows fields and variants only by their order, so nothing in these types may change.

use crate::physics::PhysicsState;
use crate::rules::state::{Rules, SuddenDeath};
use crate::{BallId, Course, EndCause, Pickup, PickupId, PickupKind, Seat, Tick};
use serde::{Deserialize, Serialize};

/// Stored by their places in these lists. Only format 4 has a bolt.
const KINDS: [PickupKind; 5] =
    [PickupKind::ExtraBall, PickupKind::Wide, PickupKind::Shield, PickupKind::Narrow, PickupKind::Bolt];
const CAUSES: [EndCause; 3] = [EndCause::TimeUp, EndCause::BoardCleared, EndCause::TargetsMet];

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Additions {
    pickups: Vec<SavedPickup>,
    next_pickup: u32,
    /// Each waiting ball's id, and the tick of its serve.
    serves: Vec<(u32, u32)>,
    swings: [Option<u32>; 4],
    bot_swings: [Option<u32>; 4],
    /// The ending that it puts off, and the ticks played when it began.
    sudden_death: Option<(u8, u32)>,
    forfeited: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedPickup {
    id: u32,
    kind: u8,
    seat: u8,
    course: [i32; 4],
}

impl Additions {
    pub(super) fn of(state: &PhysicsState, rules: &Rules) -> Additions {
        let pickup = |&Pickup { id, kind, seat, course: Course { x, y, vx, vy } }| SavedPickup {
            id: id.0,
            kind: place_in(&KINDS, kind),
            seat: seat.index() as u8,
            course: [x, y, vx, vy],
        };
        Additions {
            pickups: state.pickups.iter().map(pickup).collect(),
            next_pickup: state.next_pickup.0,
            serves: state.balls.iter().filter_map(|ball| Some((ball.id.0, ball.served_at?.0))).collect(),
            swings: state.players.map(|player| Some(player?.swing?.0)),
            bot_swings: state.players.map(|player| Some(player?.bot?.swing_at?.0)),
            sudden_death: rules
                .sudden_death
                .map(|SuddenDeath { cause, since }| (place_in(&CAUSES, cause), since)),
            forfeited: rules.ended == Some(EndCause::Forfeit),
        }
    }

    /// `None` if a number names nothing. The result is not yet validated.
    pub(super) fn restore(self, state: &mut PhysicsState, rules: &mut Rules) -> Option<()> {
        for SavedPickup { id, kind, seat, course: [x, y, vx, vy] } in self.pickups {
            let (kind, seat) = (*KINDS.get(usize::from(kind))?, Seat::try_from(seat).ok()?);
            state.pickups.push(Pickup { id: PickupId(id), kind, seat, course: Course { x, y, vx, vy } });
        }
        state.next_pickup = PickupId(self.next_pickup);
        for (id, at) in self.serves {
            let index = state.ball_index(BallId(id))?;
            state.balls[index].served_at = Some(Tick(at));
        }
        for (index, player) in state.players.iter_mut().enumerate() {
            let Some(player) = player else { continue };
            player.swing = self.swings[index].map(Tick);
            if let Some(bot) = &mut player.bot {
                bot.swing_at = self.bot_swings[index].map(Tick);
            }
        }
        if let Some((cause, since)) = self.sudden_death {
            rules.sudden_death = Some(SuddenDeath { cause: *CAUSES.get(usize::from(cause))?, since });
        }
        if self.forfeited {
            rules.ended = Some(EndCause::Forfeit);
        }
        Some(())
    }
}

fn place_in<T: PartialEq>(list: &[T], item: T) -> u8 {
    list.iter().position(|each| *each == item).expect("the list has all that a match can hold") as u8
}
