//! A scenario as its file has it. These types give the keys, their defaults and their ranges, and their doc comments are
//! the reference.

use super::values::{Share, Time};
use crate::controls::{Controls, Device};
use crate::measurements::Cohort;
use crate::misbehaviour::Misbehaviour;
use crate::threshold::Threshold;
use brickpong_protocol::{Format, SEATS};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use std::time::Duration;

/// The newest format. A change to what a key means needs a new one; a new key does not.
const VERSION: u32 = 1;
/// Far more than one machine has sockets for.
pub(super) const MAX_CLIENTS: usize = 1_000_000;
pub(super) const MAX_ENTRANTS: usize = 256;

/// Who comes, when, and what must hold.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scenario {
    /// The version of this format.
    #[default(VERSION)]
    #[schemars(range(min = 1, max = VERSION))]
    pub(crate) version: u32,
    /// What the report calls it.
    #[schemars(length(max = 80))]
    pub(crate) name: String,
    /// Decides the boards, the players' aim, and when clients misbehave. It does not fix the timing.
    #[default(1)]
    #[schemars(range(min = 0, max = 1_000_000_000_000_000_u64))]
    pub(crate) seed: u64,
    /// How long a client tries to get in, and waits for a batch or an answer.
    #[default(Time::seconds(15))]
    pub(crate) timeout: Time,
    /// A longer wait for a batch is a stall, which fails the run.
    #[default(Time::seconds(2))]
    pub(crate) max_gap: Time,
    /// After the last stage, play on until each player who is still there has seen a match end. A group that saw none fails.
    pub(crate) await_results: bool,
    /// Limits such as `"phones.gap_p99<50ms"`. `--threshold` adds to them.
    #[schemars(length(max = 200))]
    pub(crate) thresholds: Vec<Threshold>,
    /// They follow each other, and say how the load changes.
    #[schemars(length(max = 100))]
    pub(crate) stages: Vec<Stage>,
    /// They run together, and are measured apart.
    #[schemars(length(max = 32))]
    pub(crate) groups: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Stage {
    /// What the progress line and the charts call it.
    #[schemars(length(max = 40))]
    pub(crate) name: String,
    /// How long it lasts. Each stage needs one. With 0, the load jumps.
    pub(crate) duration: Time,
    /// The share of each group's `clients` or `rate` at the stage's end. The load moves there evenly from where the stage
    /// before left it, and at first from 0.
    #[default(Share(1.0))]
    pub(crate) load: Share,
    /// With false, only joins, pauses, errors and checks count. Such stages come first, and the first of them goes on until
    /// its clients are playing.
    #[default(true)]
    pub(crate) measured: bool,
}

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Group {
    /// What reports and thresholds call it: letters, digits, `-` and `_`. Its kind, if left out.
    #[schemars(length(max = 40))]
    pub(crate) name: String,
    /// What its clients do.
    pub(crate) kind: Kind,
    /// How many are there at full load. Each that leaves is replaced.
    #[schemars(range(min = 1, max = MAX_CLIENTS))]
    pub(crate) clients: Option<usize>,
    /// In place of `clients`: how many arrive in a second at full load, however many are there already.
    #[schemars(range(min = 0.001, max = 100_000))]
    pub(crate) rate: Option<f64>,
    /// How long each stays; to the end, if left out. A `rate` needs it. For a tournament it is the most that the tournament
    /// may take, or else 2 hours.
    pub(crate) stay: Option<Time>,
    /// The game mode, or a shared mode's id. The server's default, if left out.
    #[schemars(length(min = 1, max = 80))]
    pub(crate) mode: Option<String>,
    /// How many come together and share a room. Bots take the other seats, if the mode says so.
    #[default(SEATS)]
    #[schemars(range(min = 1, max = SEATS))]
    pub(crate) per_room: usize,
    /// Use quick play, and open no private rooms.
    pub(crate) quick_play: bool,
    /// Open public rooms.
    pub(crate) public: bool,
    /// What players steer with. A pointer is a finger or a mouse that never rests, which is the most that the page sends.
    #[default(Controls::Keys)]
    pub(crate) controls: Controls,
    /// Inputs a second from each player. If left out, 5 with keys and 60 with a pointer.
    #[schemars(range(min = 0, max = 1000))]
    pub(crate) input_rate: Option<f64>,
    /// What carries batches and inputs. A client on datagrams costs the tester several times as much CPU.
    #[default(Transport::Websocket)]
    pub(crate) transport: Transport,
    /// The form of batches.
    #[default(Format::Binary)]
    pub(crate) format: Format,
    /// Players ask for compact batches, as the page does. Without them they can check each step of a paddle, as spectators do.
    #[default(true)]
    pub(crate) compact: bool,
    /// The share that misbehaves. They are reported apart, as the group `misbehaving`.
    pub(crate) misbehave: Share,
    /// The ways in which they do, dealt out in turn. If left out, the first five; in a tournament `no_show`, `reconnect`,
    /// `late` and `vanish`.
    #[schemars(length(max = 32))]
    pub(crate) misbehaviours: Vec<Misbehaviour>,
    /// The delay of those that lag.
    #[default(Time(Duration::from_millis(150)))]
    pub(crate) lag: Time,
    /// The group whose rooms they watch. The first that plays, if left out.
    #[schemars(length(min = 1, max = 40))]
    pub(crate) watch: Option<String>,
    /// A knockout, and not a Swiss.
    pub(crate) knockout: bool,
    /// The rounds of a Swiss. The server chooses, if left out.
    #[schemars(range(min = 1, max = 20))]
    pub(crate) rounds: Option<u32>,
    /// How long a tournament's match waits for its players.
    #[default(Time::seconds(15))]
    pub(crate) no_show: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    #[default]
    Players,
    Spectators,
    Idle,
    Ranked,
    Daily,
    Tournament,
    Visitors,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        ["players", "spectators", "idle", "ranked", "daily", "tournament", "visitors"][self as usize]
    }

    pub(crate) fn cohort(self) -> Cohort {
        match self {
            Kind::Players | Kind::Ranked | Kind::Daily | Kind::Tournament => Cohort::Players,
            Kind::Spectators => Cohort::Spectators,
            Kind::Idle => Cohort::Idle,
            Kind::Visitors => Cohort::Visitors,
        }
    }

    /// Whether a group of this kind has any use for the key.
    pub(super) fn takes(self, key: &str) -> bool {
        match key {
            "rate" => self != Kind::Tournament,
            "mode" => matches!(self, Kind::Players | Kind::Idle | Kind::Ranked | Kind::Tournament),
            "per_room" | "public" => matches!(self, Kind::Players | Kind::Idle),
            "quick_play" => self == Kind::Players,
            "controls" | "input_rate" | "compact" => self.cohort().plays(),
            "transport" | "format" => self != Kind::Visitors,
            "misbehave" | "misbehaviours" | "lag" => matches!(self, Kind::Players | Kind::Tournament),
            "watch" => self == Kind::Spectators,
            "knockout" | "rounds" | "no_show" => self == Kind::Tournament,
            _ => true,
        }
    }
}

/// What carries the batches and inputs of a group's clients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Transport {
    Websocket,
    Datagrams,
    Mixed,
}

impl Transport {
    /// Mixed, clients go in pairs, so that each carrier gets both kinds of mixed controls.
    pub(crate) fn has_datagrams(self, client: usize) -> bool {
        self == Transport::Datagrams || (self == Transport::Mixed && client % 4 < 2)
    }
}

impl Group {
    /// How many arrive and leave together. Ranked players come in pairs, so that none is left without an opponent.
    pub(crate) fn party_size(&self) -> usize {
        match self.kind {
            Kind::Players | Kind::Idle => self.per_room,
            Kind::Ranked => 2,
            Kind::Spectators | Kind::Daily | Kind::Tournament | Kind::Visitors => 1,
        }
    }

    pub(crate) fn ways_to_misbehave(&self) -> &[Misbehaviour] {
        use Misbehaviour::*;
        match self.kind {
            _ if !self.misbehaviours.is_empty() => &self.misbehaviours,
            Kind::Tournament => &[NoShow, Reconnect, Late, Vanish],
            _ => &[Stall, Vanish, Reconnect, Rubbish, Lag],
        }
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
}

impl Scenario {
    /// Multiplies each group's clients or rate. Rooms stay whole, and no group is lost.
    pub fn scale(&mut self, factor: f64) {
        for group in &mut self.groups {
            let (whole, most) = match group.kind {
                Kind::Tournament => (SEATS, MAX_ENTRANTS),
                _ => (group.party_size(), usize::MAX),
            };
            let rooms = |clients: usize| ((clients as f64 * factor / whole as f64).round() as usize).max(1);
            group.clients = group.clients.map(|clients| rooms(clients).saturating_mul(whole).min(most));
            group.rate = group.rate.map(|rate| rate * factor);
        }
    }

    /// Stretches or shrinks the stages, so that together they last this long. Stays are as people behave, and are kept.
    pub fn fit_into(&mut self, time: Duration) {
        let length = self.length();
        for stage in self.stages.iter_mut().filter(|_| !length.is_zero()) {
            stage.duration.0 = time.mul_f64(stage.duration.0.div_duration_f64(length));
        }
    }

    pub(crate) fn length(&self) -> Duration {
        self.stages.iter().map(|stage| stage.duration.0).sum()
    }

    /// The cohort that charts show, and that a threshold means when it names no group.
    pub(crate) fn leading_cohort(&self) -> Cohort {
        self.groups.iter().map(|group| group.kind.cohort()).min().unwrap_or(Cohort::Players)
    }

    /// The index of the group that these spectators watch.
    pub(crate) fn watched_by(&self, spectators: &Group) -> Option<usize> {
        let is_meant = |group: &Group| spectators.watch.as_ref().is_none_or(|name| *name == group.name);
        self.groups.iter().position(|group| group.kind.cohort().plays() && is_meant(group))
    }
}
