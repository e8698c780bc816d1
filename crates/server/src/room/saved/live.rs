//! From a live room to its stored form, and back.

use super::codec::{RestoreError, damaged, decode, encode};
use super::{form, upgrade};
use crate::modes::Modes;
use crate::room::action::Action;
use crate::room::setup::{RoomConfig, RoomSetup};
use crate::room::state::Room;
use brickpong_protocol::RoomCode;
use brickpong_sim::PHYSICS_HZ;
use std::sync::Arc;
use std::time::Instant;

impl RoomSetup {
    pub(crate) fn save(&self) -> Vec<u8> {
        encode(&form::Setup {
            kind: self.kind,
            mode: self.mode.contents().to_owned(),
            public: self.public,
            physics_hz: self.physics_hz,
            seed: self.seed,
            seeding: self.seeding,
            fills_with_bots: self.fills_with_bots,
            strength: self.strength,
            match_ids: self.match_ids,
            host_key: self.host_key,
            booking: self.booking.clone(),
        })
    }

    pub(crate) fn restore(saved: &[u8], modes: &Modes) -> Result<RoomSetup, RestoreError> {
        let saved: form::Setup =
            decode(saved, upgrade::setup_from_v1, |old| Ok(upgrade::setup_from_v2(old)))?;
        if !PHYSICS_HZ.contains(&saved.physics_hz) {
            return Err(damaged("its tick rate is out of range"));
        }
        Ok(RoomSetup {
            kind: saved.kind,
            mode: modes.with_contents(&saved.mode).map_err(damaged)?,
            public: saved.public,
            physics_hz: saved.physics_hz,
            seed: saved.seed,
            seeding: saved.seeding,
            fills_with_bots: saved.fills_with_bots,
            strength: saved.strength,
            match_ids: saved.match_ids,
            host_key: saved.host_key,
            booking: saved.booking,
        })
    }
}

impl Room {
    /// Everything but the setup and the match's journal.
    pub(crate) fn save(&self, now: Instant) -> Vec<u8> {
        encode(&form::State {
            people: self.seating.iter().filter_map(|person| person.save(now)).collect(),
            arrivals: self.seating.arrivals(),
            bots: self.seating.bots().clone(),
            hosting: self.hosting.clone(),
            expelled: self.expelled.clone(),
            awaited_mode: self.awaited_mode.clone(),
            tally: self.tally.clone(),
            matches: self.phases.matches(),
            next_start: self.phases.next_start(),
            phase: self.phases.save(now),
        })
    }

    /// An empty `state` is that of a room that was never checkpointed. Each grace period starts afresh.
    pub(crate) fn restore(
        code: RoomCode,
        setup: RoomSetup,
        (state, journal): (&[u8], Vec<u8>),
        config: Arc<RoomConfig>,
        now: Instant,
    ) -> Result<Room, RestoreError> {
        let mut room = Room::new(code, setup, config, now);
        if state.is_empty() {
            return Ok(room);
        }
        let from_v1 = |old| upgrade::state_from_v1(old, &journal, room.hosting.drop_in);
        let saved: form::State = decode(state, from_v1, upgrade::state_from_v2)?;
        room.phases
            .restore(saved.phase, saved.matches, saved.next_start, journal, &room.setup, now)
            .map_err(damaged)?;
        room.seating.restore(saved.people, saved.arrivals, saved.bots, now);
        (room.hosting, room.expelled, room.tally) = (saved.hosting, saved.expelled, saved.tally);
        room.kept_until = now + room.config.room_grace;
        if let Some(awaited) = saved.awaited_mode {
            room.announcer.push(Action::FindMode(room.query_for(&awaited)));
            room.awaited_mode = Some(awaited);
        }
        room.handle_timeout(now);
        Ok(room)
    }
}
