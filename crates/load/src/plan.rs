//! The flags of `brickpong load`, which are the short form of a scenario.

use crate::controls::Controls;
use crate::misbehaviour::Misbehaviour;
use crate::scenario::{Group, Kind, Scenario, Share, Stage, Time, Transport, factor, time};
use crate::threshold::Threshold;
use brickpong_protocol::contest::{NewTournament, TournamentFormat};
use brickpong_protocol::{Format, SEATS};
use clap::ArgAction;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::time::Duration;

/// How fast clients arrive when no ramp is given.
const JOINS_PER_SECOND: f64 = 500.0;
const LEAST_DURATION: Duration = Duration::from_secs(30);

/// Who connects, what they do, and what must hold. The comment on a flag is its help and its row in the manual.
#[derive(Clone, Debug, Serialize, clap::Args)]
#[command(next_help_heading = "Clients")]
pub struct Plan {
    /// Clients that play, misbehaving ones included.
    #[arg(skip)]
    pub players: usize,
    /// Players in each room
    #[arg(long, value_name = "N", default_value_t = SEATS, conflicts_with = "quick_play")]
    pub per_room: usize,
    /// Clients that watch, spread over the rooms
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub spectators: usize,
    /// Clients that only idle in lobbies of their own
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub idle: usize,
    /// Use quick play instead of opening private rooms
    #[arg(long)]
    pub quick_play: bool,
    /// Open public rooms, which people can see and join
    #[arg(long)]
    pub public: bool,
    /// The game mode [default: the server's]
    #[arg(long, value_name = "NAME")]
    pub mode: Option<String>,
    /// The form of batches: binary or json
    #[arg(long, default_value = "binary", value_parser = format)]
    pub format: Format,
    /// Players take every update, and do not ask for compact batches
    #[arg(long = "no-compact", action = ArgAction::SetFalse)]
    pub compact: bool,
    /// What carries batches and inputs: websocket, datagrams or mixed (half of the clients each)
    #[arg(long, value_name = "KIND", default_value = "websocket", hide_possible_values = true)]
    pub transport: Transport,
    /// What players steer with: keys, pointer (a finger or a mouse) or mixed (half of each)
    #[arg(long, value_name = "KIND", default_value = "keys")]
    pub controls: Controls,
    /// Inputs a second from each player [default: 5 with keys, and 60 with a pointer]
    #[arg(long, value_name = "HZ")]
    pub input_rate: Option<f64>,
    /// Decides the boards, the players' aim and when clients misbehave [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// The time over which clients arrive [default: 500 a second]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Times")]
    #[serde(skip)]
    pub ramp: Option<Duration>,
    /// Play that is not measured, once everyone is in
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = time, help_heading = "Times")]
    #[serde(rename = "warmup_s", serialize_with = "seconds")]
    pub warmup: Duration,
    /// The measured time, the most that a tournament may take, or the time into which a scenario's stages are fitted [default: until the players have seen a match end, and at least 30s; 10s for each trial of --find-capacity; 2h for a tournament]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Times")]
    #[arg(default_value_ifs = [("find_capacity", "true", "10s"), ("tournament", "true", "2h")])]
    #[serde(skip)]
    pub duration: Option<Duration>,
    /// How long a client tries to get in, and waits for a batch in a match [default: 15s]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Times")]
    #[serde(skip)]
    pub timeout: Option<Duration>,
    /// A longer wait for a batch is a stall, which fails the run [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Times")]
    #[serde(skip)]
    pub max_gap: Option<Duration>,

    /// The share of the players that misbehave, such as 10% or 0.1
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = share, help_heading = "Misbehaving")]
    pub misbehave: f64,
    /// How they do: any of stall, vanish, reconnect, rubbish, lag, toggle, download, qr and hoard, and in a tournament no_show and late [default: the first five; in a tournament no_show, reconnect, late and vanish]
    #[arg(
        long = "misbehaviour",
        value_name = "WAYS",
        value_delimiter = ',',
        requires = "misbehave",
        help_heading = "Misbehaving"
    )]
    #[arg(default_value = "stall,vanish,reconnect,rubbish,lag", hide_default_value = true)]
    #[arg(default_value_if("tournament", "true", "no_show,reconnect,late,vanish"))]
    pub misbehaviours: Vec<Misbehaviour>,
    /// The delay of those that lag
    #[arg(long, value_name = "TIME", default_value = "150ms", value_parser = time, requires = "misbehave", help_heading = "Misbehaving")]
    #[serde(rename = "lag_s", serialize_with = "seconds")]
    pub lag: Duration,

    /// The players enter this tournament, and open no rooms of their own.
    #[arg(skip)]
    pub tournament: Option<NewTournament>,
    #[arg(skip)]
    #[serde(skip)]
    pub thresholds: Vec<Threshold>,
}

impl Plan {
    /// The scenario that these flags stand for, or the first reason why they make no sense.
    pub fn scenario(&self) -> Result<Scenario, String> {
        if self.players == 0 && self.idle == 0 {
            return Err("there must be at least one player or idle client".into());
        }
        if self.duration.is_some_and(|duration| duration.is_zero()) {
            return Err("the duration must be longer than 0".into());
        }
        let clients = self.players as f64 + self.spectators as f64 + self.idle as f64;
        let ramp = self.ramp.unwrap_or(Duration::from_secs_f64(clients.min(1e7) / JOINS_PER_SECOND));
        // A run goes on until its tournament is over.
        let duration =
            if self.tournament.is_some() { Duration::ZERO } else { self.duration.unwrap_or(LEAST_DURATION) };
        let stages =
            [("joining", ramp, false), ("warming up", self.warmup, false), ("measuring", duration, true)];
        let stage = |(name, time, measured): (&str, _, _)| Stage {
            name: name.into(),
            duration: Time(time),
            measured,
            ..Stage::default()
        };
        self.complete(Scenario {
            await_results: self.duration.is_none(),
            stages: stages.map(stage).into(),
            groups: self.groups(),
            ..Scenario::default()
        })
    }

    /// A scenario from a file, changed by those flags that are not about its groups.
    pub fn applied_to(&self, mut scenario: Scenario) -> Result<Scenario, String> {
        if let Some(duration) = self.duration {
            scenario.fit_into(duration);
        }
        self.complete(scenario)
    }

    fn complete(&self, mut scenario: Scenario) -> Result<Scenario, String> {
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        scenario.timeout = self.timeout.map_or(scenario.timeout, Time);
        scenario.max_gap = self.max_gap.map_or(scenario.max_gap, Time);
        scenario.add_thresholds(&self.thresholds)?;
        scenario.faults().into_iter().next().map_or(Ok(scenario), |(_, cause)| Err(cause))
    }

    fn groups(&self) -> Vec<Group> {
        let group = |kind: Kind, clients| Group {
            name: kind.cohort().name().into(),
            kind,
            clients: Some(clients),
            mode: self.mode.clone(),
            per_room: self.per_room,
            public: self.public,
            transport: self.transport,
            format: self.format,
            compact: self.compact,
            ..Group::default()
        };
        let mut players = Group {
            quick_play: self.quick_play,
            controls: self.controls,
            input_rate: self.input_rate,
            misbehave: Share(self.misbehave),
            misbehaviours: self.misbehaviours.clone(),
            lag: Time(self.lag),
            ..group(Kind::Players, self.players)
        };
        if let Some(tournament) = &self.tournament {
            players.kind = Kind::Tournament;
            players.stay = self.duration.map(Time);
            players.knockout = tournament.format == Some(TournamentFormat::Knockout);
            players.rounds = tournament.rounds;
            players.no_show =
                tournament.no_show_seconds.map_or(players.no_show, |time| Time::seconds(time.into()));
        }
        let groups = [players, group(Kind::Spectators, self.spectators), group(Kind::Idle, self.idle)];
        groups.into_iter().filter(|group| group.clients != Some(0)).collect()
    }

    /// The report's `plan`, which has each value whether it was asked for or not. `scenario` is this plan's.
    pub fn to_json(&self, scenario: &Scenario) -> Value {
        let mut plan = json!(self);
        let rate = Group { controls: self.controls, input_rate: self.input_rate, ..Group::default() }
            .mean_input_rate();
        plan["input_rate"] = rate.into();
        plan["seed"] = scenario.seed.into();
        plan["duration_s"] = self.duration.unwrap_or(LEAST_DURATION).as_secs_f64().into();
        plan["timeout_s"] = scenario.timeout.0.as_secs_f64().into();
        plan["max_gap_s"] = scenario.max_gap.0.as_secs_f64().into();
        plan
    }
}

fn share(typed: &str) -> Result<f64, &'static str> {
    factor(typed).ok().filter(|share| *share < 1.0).ok_or("a share is under the whole, such as 10% or 0.1")
}

fn format(typed: &str) -> Result<Format, &'static str> {
    serde_json::from_value(typed.to_lowercase().into()).map_err(|_| "the formats are binary and json")
}

fn seconds<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(time.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{plan, scenario};

    #[test]
    fn times_and_shares_are_read_as_people_write_them() {
        assert_eq!(["90", "90s", "1m 30s", "1.5m"].map(time), [const { Ok(Duration::from_secs(90)) }; 4]);
        assert_eq!(["25%", "25 %", "0.25"].map(share), [Ok(0.25); 3]);
        assert!(["-1", "soon", "NaN", "31d"].iter().all(|typed| time(typed).is_err()));
        assert!(["10", "100%", "-5%", "NaN"].iter().all(|typed| share(typed).is_err()));
    }

    #[test]
    fn a_senseless_plan_is_refused_with_its_cause() {
        assert!(plan().scenario().is_ok());
        for (plan, cause) in [
            (Plan { players: 0, ..plan() }, "at least one"),
            (Plan { players: usize::MAX, idle: 1, ..plan() }, "1,000,000"),
            (Plan { per_room: 5, ..plan() }, "1 to 4"),
            (Plan { players: 0, idle: 4, spectators: 1, ..plan() }, "to watch"),
            (Plan { input_rate: Some(f64::NAN), ..plan() }, "input rate"),
            (Plan { input_rate: Some(1e-300), ..plan() }, "input rate"),
            (Plan { misbehave: 0.5, players: 1, ..plan() }, "two players"),
            (Plan { transport: Transport::Mixed, format: Format::Json, ..plan() }, "binary format"),
            (Plan { duration: Some(Duration::ZERO), ..plan() }, "duration"),
            (Plan { timeout: Some(Duration::ZERO), ..plan() }, "timeout"),
            (Plan { max_gap: Some(Duration::ZERO), ..plan() }, "longest gap"),
            (Plan { ramp: time("30d").ok(), ..plan() }, "30 days"),
            (Plan { thresholds: vec!["phones.errors==0".parse().unwrap()], ..plan() }, "no group `phones`"),
        ] {
            let fault = plan.scenario().unwrap_err();
            assert!(fault.contains(cause), "{cause}: {fault}");
        }
    }

    #[test]
    fn the_flags_are_the_short_form_of_a_file() {
        let long_form = scenario(
            "await_results = true
            stages = [
                {name = 'joining', duration = '200ms', measured = false},
                {name = 'warming up', duration = 0, measured = false},
                {name = 'measuring', duration = '30s'},
            ]
            groups = [{clients = 100, misbehaviours = ['stall', 'vanish', 'reconnect', 'rubbish', 'lag']}]",
        );
        assert_eq!(plan().scenario().unwrap(), long_form);
        assert!(!Plan { duration: time("5s").ok(), ..plan() }.scenario().unwrap().await_results);
    }
}
