//! From a live room to its stored form.

use super::codec::encode;
use super::{v1, v2};
use crate::room::booking::RoomBooking;
use crate::room::live_match::Match;
use crate::room::pause::Pause;
use crate::room::person::{ClientKind, Person, Presence};
use crate::room::setup::{RoomKind, RoomSetup};
use crate::room::state::{PhaseState, Room};
use crate::room::stays::{Controller, Stay};
use crate::room::tally::{Holder, Row};
use brickpong_protocol::Rotation;
use brickpong_protocol::contest::ContestKind;
use std::time::Instant;

impl RoomSetup {
    pub(crate) fn save(&self) -> Vec<u8> {
        let base = v1::Setup {
            kind: match self.kind {
                RoomKind::Created => v1::RoomKind::Created,
                RoomKind::QuickPlay => v1::RoomKind::QuickPlay,
                RoomKind::Instant => v1::RoomKind::Instant,
            },
            mode: self.mode.contents().to_owned(),
            public: self.public,
            physics_hz: self.physics_hz,
            seed: self.seed,
            fills_with_bots: self.fills_with_bots,
            strength: self.strength.into(),
            match_ids: self.match_ids.0,
        };
        encode(&v2::Setup {
            base,
            host_key: self.host_key.map(|key| key.0),
            booking: self.booking.as_deref().map(booking),
        })
    }
}

impl Room {
    /// Everything but the setup and the match's journal. Someone who has no token to come back with is left out.
    pub(crate) fn save(&self, now: Instant) -> Vec<u8> {
        let people = self.people.iter().filter(|person| person.identity.client != ClientKind::Tokenless);
        encode(&v2::State {
            people: people.map(|each| person(each, now)).collect(),
            arrivals: self.people.arrivals(),
            bots: self.bots.strengths.map(|bot| bot.map(Into::into)),
            bot_wins: self.bots.wins,
            host: self.settings.host.map(|id| id.0),
            locked: self.settings.locked,
            rotation: match self.settings.rotation {
                Rotation::WinnerStays => v2::Rotation::WinnerStays,
                Rotation::Everyone => v2::Rotation::Everyone,
                Rotation::None | Rotation::Unknown => v2::Rotation::None,
            },
            drop_in: self.settings.drop_in,
            kicked: self.settings.kicked.iter().map(|&player| player.into()).collect(),
            tally: self.tally.0.iter().map(tally_row).collect(),
            matches: self.matches,
            next_start: self.next_start.0,
            phase: match &self.phase {
                PhaseState::BetweenMatches { result: None, .. } => v2::Phase::Lobby,
                PhaseState::BetweenMatches { result: Some(result), .. } => {
                    v2::Phase::Results(serde_json::to_string(result).expect("a result is plain data"))
                }
                PhaseState::Countdown { .. } => v2::Phase::Countdown,
                PhaseState::Match { current, pause } => {
                    v2::Phase::Match(Box::new(current_match(current, pause, now)))
                }
            },
        })
    }
}

fn booking(booking: &RoomBooking) -> v2::Booking {
    v2::Booking {
        contest: match booking.contest {
            ContestKind::Ranked => v2::Contest::Ranked,
            ContestKind::Daily => v2::Contest::Daily,
            ContestKind::Tournament | ContestKind::Unknown => v2::Contest::Tournament,
        },
        no_show_ms: booking.no_show.as_millis() as u32,
        players: booking
            .players
            .iter()
            .map(|each| (each.player.into(), each.name.clone(), each.token.0))
            .collect(),
    }
}

fn person(person: &Person, now: Instant) -> v2::Person {
    v2::Person {
        id: person.id().0,
        name: person.identity.name.clone(),
        player: person.identity.player.map(Into::into),
        token: person.identity.token.0,
        can_queue: person.can_queue(),
        source: person.identity.source,
        presence: match person.presence {
            Presence::Connected(_) | Presence::Reconnecting => v2::Presence::Connected,
            Presence::Lost { .. } => v2::Presence::Lost,
            Presence::Reserved { held_until } => v2::Presence::Reserved {
                ms_left: held_until.saturating_duration_since(now).as_millis() as u64,
            },
        },
        seat: person.seat.map(|seat| seat.index() as u8),
        wants_seat: person.wants_seat,
        ready: person.ready,
        wins: person.wins,
    }
}

fn tally_row(row: &Row) -> v2::TallyRow {
    let holder = match row.holder {
        Holder::Player(player) => v2::Holder::Player(player.into()),
        Holder::Guest(id) => v2::Holder::Guest(id.0),
    };
    v2::TallyRow { holder, name: row.name.clone(), matches: row.matches, wins: row.wins, points: row.points }
}

fn current_match(current: &Match, pause: &Pause, now: Instant) -> v2::Match {
    v2::Match {
        paused: pause.ends_at().is_some(),
        pause_ms_left: pause.allowance(now).as_millis() as u32,
        world: current.world().save(),
        stays: current.stays.0.iter().map(stay).collect(),
        source: current.source,
        journal_bytes: current.journal.bytes().len() as u32,
    }
}

fn stay(stay: &Stay) -> v2::Stay {
    v2::Stay {
        seat: stay.seat.index() as u8,
        controller: match stay.controller {
            Controller::Bot(strength) => v2::Controller::Bot(strength.into()),
            Controller::Person { id, player, minder } => v2::Controller::Person {
                id: id.0,
                player: player.map(Into::into),
                minder: minder.map(Into::into),
            },
        },
        name: stay.name.clone(),
        from: stay.from,
        grant: stay.grant,
        minded: stay.minded,
        counted_to: stay.counted_to,
        left: stay.left.map(|totals| (totals.score, totals.saves, totals.misses)),
    }
}
