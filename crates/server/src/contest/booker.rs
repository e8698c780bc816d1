//! Making bookings: a room's setup, with a seat and a token for each player.

use crate::manager::random_code;
use crate::modes::Modes;
use crate::refusals::unreadable_mode;
use crate::room::{BookedPlayer, RoomBooking, RoomKind, RoomSetup};
use crate::secret::Token;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{PlayerId, Refusal};
use brickpong_sim::Mode;
use brickpong_store::{Booking, NamedPlayer, now_ms};
use std::sync::Arc;
use std::time::Duration;

/// After the no-show time. No match lasts 30 minutes, and the rest is for restarts.
const TIME_FOR_A_RESULT: Duration = Duration::from_mins(40);

#[derive(Clone)]
pub(crate) struct Booker {
    pub(crate) modes: Modes,
    pub(crate) physics_hz: u16,
}

/// What is the same for the matches of one contest.
pub(super) struct MatchTerms {
    pub(super) contest: ContestKind,
    pub(super) mode: Arc<Mode>,
    pub(super) no_show: Duration,
    /// Random if `None`.
    pub(super) seed: Option<u64>,
}

impl Booker {
    /// A mode as it was stored, whether or not it is still on offer.
    pub(super) fn stored_mode(&self, contents: &str) -> Result<Arc<Mode>, Refusal> {
        self.modes.with_contents(contents).map_err(unreadable_mode)
    }

    /// Bots fill the spare seats if the mode says so, or if someone would otherwise lack an ally. Someone who
    /// plays alone gets none.
    pub(super) fn book<'a>(
        &self,
        terms: &MatchTerms,
        players: impl IntoIterator<Item = &'a NamedPlayer>,
    ) -> Booking {
        let (booked, seats): (Vec<_>, Vec<_>) = players.into_iter().map(seat).unzip();
        let has_allies = terms.mode.sides().iter().any(|side| side.len() > 1);
        let usual = RoomSetup::new(RoomKind::Created, terms.mode.clone(), self.physics_hz);
        let setup = RoomSetup {
            seed: terms.seed.unwrap_or(usual.seed),
            fills_with_bots: booked.len() > 1 && (usual.fills_with_bots || has_allies),
            booking: Some(Arc::new(RoomBooking {
                contest: terms.contest,
                no_show: terms.no_show,
                players: booked,
            })),
            ..usual
        };
        let expires_at_ms = now_ms() + (terms.no_show + TIME_FOR_A_RESULT).as_millis() as i64;
        Booking {
            match_id: setup.match_ids.nth(0),
            room: random_code(),
            setup: setup.save(),
            seats,
            expires_at_ms,
        }
    }
}

fn seat(NamedPlayer { player, name }: &NamedPlayer) -> (BookedPlayer, (PlayerId, String)) {
    let token = Token::random();
    (BookedPlayer { player: *player, name: name.clone(), token: token.hash() }, (*player, token.reveal()))
}
