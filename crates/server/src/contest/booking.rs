//! Making bookings: a room's setup, with a seat and a token for each player.

use crate::limits::Limits;
use crate::manager::random_code;
use crate::modes::{Modes, room_cost};
use crate::room::{BookedPlayer, RoomBooking, RoomKind, RoomSetup};
use crate::secret::Token;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{ErrorCode, Refusal};
use brickpong_sim::Mode;
use brickpong_store::{Booking, NamedPlayer, NewSeat, StoreError};
use std::sync::Arc;
use std::time::Duration;

/// A tournament of 256 has 128 rooms to a round, and those of earlier rounds stay open while they show their results.
const BOOKED_PER_OPENED_ROOM: u32 = 4;

#[derive(Clone)]
pub(crate) struct BookingFactory {
    pub(super) modes: Modes,
    physics_hz: u16,
    /// The booked rooms that one address may have open. It is never more than half of a server's rooms.
    pub(super) most_rooms: u32,
}

/// What is the same for the matches of one contest.
pub(super) struct MatchTerms {
    pub(super) contest: ContestKind,
    pub(super) mode: Arc<Mode>,
    pub(super) no_show: Duration,
    /// Gives all its matches the same bricks.
    pub(super) board_seed: Option<u64>,
}

impl BookingFactory {
    pub(crate) fn new(modes: Modes, physics_hz: u16, limits: &Limits) -> BookingFactory {
        let most_rooms =
            limits.max_rooms_per_address.saturating_mul(BOOKED_PER_OPENED_ROOM).min(limits.max_rooms / 2);
        BookingFactory { modes, physics_hz, most_rooms }
    }

    /// A mode as it was stored, whether or not it is still on offer.
    pub(super) fn stored_mode(&self, contents: &str) -> Result<Arc<Mode>, StoreError> {
        self.modes
            .with_contents(contents)
            .map_err(|faults| StoreError::Damaged(format!("its mode has faults: {faults}")))
    }

    pub(super) fn no_more_rooms(&self) -> Refusal {
        let cause = format!("Your address has its limit of {} rooms for contests.", self.most_rooms);
        Refusal::new(ErrorCode::TooManyRooms, cause)
    }

    /// Bots fill the spare seats if the mode says so, or if someone would otherwise lack an ally. Someone who
    /// plays alone gets none.
    pub(super) fn book<'a>(
        &self,
        terms: &MatchTerms,
        source: Option<u16>,
        players: impl IntoIterator<Item = &'a NamedPlayer>,
    ) -> Booking {
        let (booked, seats): (Vec<_>, Vec<_>) = players.into_iter().map(seat).unzip();
        let has_allies = terms.mode.sides().iter().any(|side| side.len() > 1);
        let usual = RoomSetup::new(RoomKind::Created, terms.mode.clone(), self.physics_hz);
        let setup = RoomSetup {
            fills_with_bots: booked.len() > 1 && (usual.fills_with_bots || has_allies),
            booking: Some(Arc::new(RoomBooking {
                contest: terms.contest,
                no_show: terms.no_show,
                players: booked,
                board_seed: terms.board_seed,
            })),
            ..usual
        };
        Booking {
            match_id: setup.match_ids.nth(0),
            room: random_code(),
            setup: setup.save(),
            seats,
            source,
            cost: room_cost(&terms.mode),
        }
    }
}

fn seat(NamedPlayer { player, name, program }: &NamedPlayer) -> (BookedPlayer, NewSeat) {
    let (player, token) = (*player, Token::random());
    (
        BookedPlayer { player, name: name.clone(), token: token.hash(), program: *program },
        NewSeat { player, token: token.reveal(), source: None },
    )
}
