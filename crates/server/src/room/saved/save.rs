//! From a live room to its stored form.

use super::codec::encode;
use super::form;
use crate::room::live_match::Match;
use crate::room::pause::Pause;
use crate::room::person::{ClientKind, Person, Presence};
use crate::room::setup::RoomSetup;
use crate::room::state::{PhaseState, Room};
use brickpong_protocol::GameOver;
use std::time::Instant;

impl RoomSetup {
    pub(crate) fn save(&self) -> Vec<u8> {
        encode(&form::Setup {
            kind: self.kind,
            mode: self.mode.contents().to_owned(),
            public: self.public,
            physics_hz: self.physics_hz,
            seed: self.seed,
            fills_with_bots: self.fills_with_bots,
            strength: self.strength,
            match_ids: self.match_ids,
            host_key: self.host_key,
            booking: self.booking.clone(),
        })
    }
}

impl Room {
    /// Everything but the setup and the match's journal. Someone who has no token to come back with is left out.
    pub(crate) fn save(&self, now: Instant) -> Vec<u8> {
        let people = self.people.iter().filter(|person| person.identity.client != ClientKind::Tokenless);
        encode(&form::State {
            people: people.map(|each| person(each, now)).collect(),
            arrivals: self.people.arrivals(),
            bots: self.bots.clone(),
            settings: self.settings.clone(),
            expelled: self.expelled.clone(),
            awaited_mode: self.awaited_mode.clone(),
            tally: self.tally.clone(),
            matches: self.matches,
            next_start: self.next_start,
            phase: match &self.phase {
                PhaseState::BetweenMatches { result: None, .. } => form::Phase::Lobby,
                PhaseState::BetweenMatches { result: Some(result), .. }
                | PhaseState::Saving { result, .. } => {
                    // No checkpoint is stored ahead of its match, so whoever reads this one has a saved result.
                    let result = &GameOver { unsaved: false, ..(**result).clone() };
                    form::Phase::Results(serde_json::to_string(result).expect("a result is plain data"))
                }
                PhaseState::Countdown { .. } => form::Phase::Countdown,
                PhaseState::Match { current, pause } => {
                    form::Phase::Match(current_match(current, pause, now))
                }
            },
        })
    }
}

fn person(person: &Person, now: Instant) -> form::Person {
    form::Person {
        identity: person.identity.clone(),
        presence: match person.presence {
            Presence::Connected(_) | Presence::Reconnecting => form::Presence::Connected,
            Presence::Lost { .. } => form::Presence::Lost,
            Presence::Reserved { held_until } => form::Presence::Reserved {
                ms_left: held_until.saturating_duration_since(now).as_millis() as u64,
            },
        },
        seat: person.seat,
        wants_seat: person.wants_seat,
        ready: person.ready,
        has_resigned: person.has_resigned,
        is_dropping_in: person.minded_until.is_some(),
        wins: person.wins,
    }
}

fn current_match(current: &Match, pause: &Pause, now: Instant) -> form::Match {
    form::Match {
        pause: match pause.ends_at() {
            None => form::Pause::None,
            Some(_) if pause.is_counting_down() => form::Pause::CountingDown,
            Some(_) => form::Pause::Held,
        },
        pause_ms_left: pause.allowance(now).as_millis() as u32,
        world: current.world().save(),
        stays: current.stays.clone(),
        source: current.source,
        journal_bytes: current.journal.bytes().len() as u32,
    }
}
