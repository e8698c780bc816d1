//! From a stored room to a live one.

use super::codec::{RestoreError, damaged, decode};
use super::{form, upgrade};
use crate::modes::Modes;
use crate::room::action::Action;
use crate::room::journal::Journal;
use crate::room::live_match::Match;
use crate::room::pause::Pause;
use crate::room::people::People;
use crate::room::person::{Person, Presence};
use crate::room::setup::{RoomConfig, RoomSetup};
use crate::room::state::{PhaseState, Room};
use brickpong_protocol::RoomCode;
use brickpong_sim::{PHYSICS_HZ, Setup, World};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a restored room waits for its players.
const RECONNECT_WAIT: Duration = Duration::from_secs(5);
/// No flag takes a longer time.
const LONGEST_RESERVATION: Duration = Duration::from_hours(24);

impl RoomSetup {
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
            fills_with_bots: saved.fills_with_bots,
            strength: saved.strength,
            match_ids: saved.match_ids,
            host_key: saved.host_key,
            booking: saved.booking,
        })
    }
}

impl Room {
    /// An empty `state` is that of a room that was never checkpointed. Each grace period starts afresh.
    pub(crate) fn restore(
        code: RoomCode,
        setup: RoomSetup,
        (state, journal): (&[u8], Vec<u8>),
        config: Arc<RoomConfig>,
        now: Instant,
    ) -> Result<Room, RestoreError> {
        let (held_until, kept_until) = (now + config.seat_grace, now + config.room_grace);
        let mut room = Room::new(code, setup, config, now);
        if state.is_empty() {
            return Ok(room);
        }
        let from_v1 = |old| upgrade::state_from_v1(old, &journal, room.settings.drop_in);
        let saved: form::State = decode(state, from_v1, upgrade::state_from_v2)?;
        let people = saved.people.into_iter().map(|each| person(each, held_until, now));
        room.people = People::new(people.collect(), saved.arrivals);
        (room.bots, room.settings, room.expelled) = (saved.bots, saved.settings, saved.expelled);
        (room.tally, room.matches, room.next_start) = (saved.tally, saved.matches, saved.next_start);
        room.actions.extend(saved.awaited_mode.as_ref().map(|awaited| Action::FindMode(awaited.id.clone())));
        room.awaited_mode = saved.awaited_mode;
        (room.waits_until, room.host_held_until) = (Some(now + RECONNECT_WAIT), Some(kept_until));
        room.kept_until = kept_until;
        match saved.phase {
            form::Phase::Lobby => {}
            form::Phase::Results(json) => {
                let result = Some(serde_json::from_str(&json).map_err(damaged)?);
                room.phase = PhaseState::BetweenMatches { result, starts_by: None };
            }
            form::Phase::Countdown => room.count_down(now),
            form::Phase::Match(saved) => room.phase = current_match(saved, room.match_setup(), journal, now)?,
        }
        room.handle_timeout(now);
        Ok(room)
    }
}

fn person(saved: form::Person, held_until: Instant, now: Instant) -> Person {
    let presence = match saved.presence {
        form::Presence::Connected => Presence::Reconnecting,
        form::Presence::Lost => Presence::Lost { held_until },
        form::Presence::Reserved { ms_left } => {
            Presence::Reserved { held_until: now + Duration::from_millis(ms_left).min(LONGEST_RESERVATION) }
        }
    };
    let form::Person { identity, seat, wants_seat, ready, has_resigned, wins, .. } = saved;
    let mut person =
        Person { seat, wants_seat, ready, has_resigned, wins, ..Person::new(identity, presence, now) };
    if saved.is_dropping_in {
        person.drop_in(now);
    }
    person
}

fn current_match(
    saved: form::Match,
    mut setup: Setup,
    mut journal: Vec<u8>,
    now: Instant,
) -> Result<PhaseState, RestoreError> {
    let world = World::restore(setup.mode.clone(), &saved.world).map_err(damaged)?;
    setup.sim_version = world.sim_version();
    let is_whole = journal.len() >= saved.journal_bytes as usize;
    journal.truncate(saved.journal_bytes as usize);
    let journal = Journal::read(setup.start, journal).ok();
    let journal = journal.filter(|journal| is_whole && journal.last_tick() <= world.tick());
    let mut current = Match::resume(setup, world, saved.stays, journal);
    current.source = saved.source;
    if !current.is_consistent() {
        return Err(damaged("its players are not those of its match"));
    }
    let mut pause = Pause::new(Duration::from_millis(saved.pause_ms_left.into()));
    if saved.pause != form::Pause::None {
        pause.begin(now);
    }
    if saved.pause == form::Pause::CountingDown {
        pause.count_down(now);
    }
    Ok(PhaseState::Match { current, pause })
}
