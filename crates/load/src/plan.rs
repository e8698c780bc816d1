//! What a run is asked to do.

use crate::cohort::Cohort;
use crate::controls::{Controls, Device};
use crate::{Misbehaviour, Threshold};
use brickpong_protocol::contest::NewTournament;
use brickpong_protocol::{Format, SEATS};
use serde::{Serialize, Serializer};
use std::time::Duration;

/// How fast clients arrive when no ramp is given.
const JOINS_PER_SECOND: f64 = 500.0;
/// Far more than one machine has sockets for, and few enough to lay out in memory.
const MAX_CLIENTS: usize = 1_000_000;
const MAX_ENTRANTS: usize = 256;
const MAX_TIME: Duration = Duration::from_secs(30 * 24 * 3600);

/// Who connects, what they do, and what must hold. Start from [`Plan::default`].
#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    /// Clients that play, misbehaving ones included.
    pub players: usize,
    /// Players, or idle clients, in each room: 1 to 4.
    pub per_room: usize,
    /// Clients that watch, spread over the playing rooms.
    pub spectators: usize,
    /// Clients that sit in lobbies of their own and never get ready.
    pub idle: usize,
    /// Players use quick play, and open no rooms of their own.
    pub quick_play: bool,
    /// The rooms are listed, and their matches enter the public history.
    pub public: bool,
    /// The server's default if absent.
    pub mode: Option<String>,
    pub format: Format,
    /// Players ask for compact batches, as the page does.
    pub compact: bool,
    pub controls: Controls,
    /// Inputs a second from each player. If absent, what is usual for their controls.
    pub input_rate: Option<f64>,
    /// Decides the rooms' seeds, the players' aim and when clients misbehave.
    pub seed: u64,
    /// The time over which clients arrive. 500 a second if absent.
    #[serde(skip)]
    pub ramp: Option<Duration>,
    /// Play that is not measured, once everyone is in.
    #[serde(rename = "warmup_s", serialize_with = "seconds")]
    pub warmup: Duration,
    /// The measured time. For a tournament, the longest that it may take.
    #[serde(rename = "duration_s", serialize_with = "seconds")]
    pub duration: Duration,
    /// How long a client tries to get in, and how long it waits for a batch in a match.
    #[serde(rename = "timeout_s", serialize_with = "seconds")]
    pub timeout: Duration,
    /// A longer wait for a batch that is due is a stall, which fails the run.
    #[serde(rename = "max_gap_s", serialize_with = "seconds")]
    pub max_gap: Duration,
    /// The share of the players that misbehave, from 0 to 1.
    pub misbehave: f64,
    /// The ways in which they do, dealt out in turn.
    pub misbehaviours: Vec<Misbehaviour>,
    /// The delay of [`Misbehaviour::Lag`].
    #[serde(rename = "lag_s", serialize_with = "seconds")]
    pub lag: Duration,
    /// The players enter this tournament, and open no rooms of their own.
    pub tournament: Option<NewTournament>,
    #[serde(skip)]
    pub thresholds: Vec<Threshold>,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan {
            players: 100,
            per_room: SEATS,
            spectators: 0,
            idle: 0,
            quick_play: false,
            public: false,
            mode: None,
            format: Format::Binary,
            compact: true,
            controls: Controls::Keys,
            input_rate: None,
            seed: 1,
            ramp: None,
            warmup: Duration::ZERO,
            duration: Duration::from_secs(30),
            timeout: Duration::from_secs(15),
            max_gap: Duration::from_secs(2),
            misbehave: 0.0,
            misbehaviours: Misbehaviour::DEFAULT.to_vec(),
            lag: Duration::from_millis(150),
            tournament: None,
            thresholds: Vec::new(),
        }
    }
}

impl Plan {
    pub(crate) fn clients(&self) -> usize {
        self.players.saturating_add(self.spectators).saturating_add(self.idle)
    }

    /// The cohort that charts show, and that a threshold means when it names none.
    pub(crate) fn leading_cohort(&self) -> Cohort {
        if self.players > 0 { Cohort::Players } else { Cohort::Idle }
    }

    pub(crate) fn ramp_time(&self) -> Duration {
        self.ramp.unwrap_or_else(|| self.usual_ramp())
    }

    /// Everyone leaves at once, so the server gets as long for that as it usually does for their joins.
    pub(crate) fn time_to_answer_leave(&self) -> Duration {
        (self.max_gap + self.usual_ramp()).min(self.timeout)
    }

    fn usual_ramp(&self) -> Duration {
        Duration::from_secs_f64(self.clients() as f64 / JOINS_PER_SECOND)
    }

    /// `None` if players send no inputs.
    pub(crate) fn input_period(&self, device: Device) -> Option<Duration> {
        let rate = self.input_rate.unwrap_or(device.usual_rate());
        (rate > 0.0).then(|| Duration::from_secs_f64(1.0 / rate))
    }

    pub(crate) fn mean_input_rate(&self) -> f64 {
        let usual = |player| self.controls.device(player).usual_rate();
        self.input_rate.unwrap_or(usual(0).midpoint(usual(1)))
    }

    /// The first reason why this plan cannot be run.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let times =
            [self.ramp.unwrap_or_default(), self.warmup, self.duration, self.timeout, self.max_gap, self.lag];
        let is_tournament = self.tournament.is_some();
        let rules = [
            (self.players > 0 || self.idle > 0, "there must be at least one player or idle client"),
            (self.clients() <= MAX_CLIENTS, "one tester holds 1,000,000 clients at most"),
            ((1..=SEATS).contains(&self.per_room), "a room holds 1 to 4 players"),
            (self.spectators == 0 || self.players > 0, "spectators need players to watch"),
            (
                self.input_rate.is_none_or(|rate| rate == 0.0 || (0.01..=1000.0).contains(&rate)),
                "the input rate must be 0, or from 0.01 to 1000 a second",
            ),
            ((0.0..1.0).contains(&self.misbehave), "the share that misbehaves must be from 0% to under 100%"),
            (self.misbehave == 0.0 || self.players > 1, "misbehaving needs two players, so that one behaves"),
            (self.misbehave == 0.0 || !self.misbehaviours.is_empty(), "no way to misbehave is given"),
            (
                !is_tournament || (2..=MAX_ENTRANTS).contains(&self.players),
                "a tournament has 2 to 256 entrants",
            ),
            (
                is_tournament || !self.misbehaviours.iter().any(|way| way.needs_tournament()),
                "no_show and late need a tournament",
            ),
            (
                !is_tournament || !self.misbehaviours.contains(&Misbehaviour::Toggle),
                "toggle needs a room with a host, which a tournament's lack",
            ),
            (!self.duration.is_zero(), "the duration must be longer than 0"),
            (!self.timeout.is_zero(), "the timeout must be longer than 0"),
            (!self.max_gap.is_zero(), "the longest gap must be longer than 0"),
            (times.iter().all(|time| *time <= MAX_TIME), "no time may be longer than 30 days"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault)
    }
}

fn seconds<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(time.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_senseless_plan_is_refused_with_its_cause() {
        let sound = Plan::default;
        assert_eq!(sound().fault(), None);
        for (plan, cause) in [
            (Plan { players: 0, ..sound() }, "at least one"),
            (Plan { players: usize::MAX, idle: 1, ..sound() }, "1,000,000"),
            (Plan { per_room: 5, ..sound() }, "1 to 4"),
            (Plan { players: 0, idle: 4, spectators: 1, ..sound() }, "to watch"),
            (Plan { input_rate: Some(f64::NAN), ..sound() }, "input rate"),
            (Plan { input_rate: Some(1e-300), ..sound() }, "input rate"),
            (Plan { misbehave: 1.0, ..sound() }, "under 100%"),
            (Plan { misbehave: 0.5, players: 1, ..sound() }, "two players"),
            (Plan { misbehave: 0.5, misbehaviours: Vec::new(), ..sound() }, "no way"),
            (Plan { duration: Duration::ZERO, ..sound() }, "duration"),
            (Plan { timeout: Duration::ZERO, ..sound() }, "timeout"),
            (Plan { max_gap: Duration::ZERO, ..sound() }, "longest gap"),
            (Plan { ramp: Some(Duration::MAX), ..sound() }, "30 days"),
        ] {
            assert!(plan.fault().is_some_and(|fault| fault.contains(cause)), "{cause}: {:?}", plan.fault());
        }
    }
}
