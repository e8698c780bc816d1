//! What a run is asked to do, who its clients are, and when each is due.

use crate::controls::{Controls, Device};
use crate::measurements::{Cohort, Elapsed};
use crate::{Misbehaviour, Threshold};
use brickpong_protocol::contest::NewTournament;
use brickpong_protocol::{Format, SEATS};
use clap::ArgAction;
use humantime::parse_duration;
use serde::{Serialize, Serializer};
use std::collections::VecDeque;
use std::time::Duration;

/// How fast clients arrive when no ramp is given.
const JOINS_PER_SECOND: f64 = 500.0;
/// Far more than one machine has sockets for, and few enough to lay out in memory.
const MAX_CLIENTS: usize = 1_000_000;
const MAX_ENTRANTS: usize = 256;
const MAX_TIME: Duration = Duration::from_secs(30 * 24 * 3600);

/// What carries the batches and inputs of a run's clients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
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
    /// Open public rooms, whose matches enter the public history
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
    /// Decides the boards, the players' aim and when clients misbehave
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    /// The time over which clients arrive [default: 500 a second]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = "Times")]
    #[serde(skip)]
    pub ramp: Option<Duration>,
    /// Play that is not measured, once everyone is in
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = time, help_heading = "Times")]
    #[serde(rename = "warmup_s", serialize_with = "seconds")]
    pub warmup: Duration,
    /// The measured time, or the most that a tournament may take [default: 30s; 10s for each trial of --find-capacity; 2h for a tournament]
    #[arg(long, value_name = "TIME", default_value = "30s", hide_default_value = true, value_parser = time, help_heading = "Times")]
    #[arg(default_value_ifs = [("find_capacity", "true", "10s"), ("tournament", "true", "2h")])]
    #[serde(rename = "duration_s", serialize_with = "seconds")]
    pub duration: Duration,
    /// How long a client tries to get in, and waits for a batch in a match
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = time, help_heading = "Times")]
    #[serde(rename = "timeout_s", serialize_with = "seconds")]
    pub timeout: Duration,
    /// A longer wait for a batch is a stall, which fails the run
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = time, help_heading = "Times")]
    #[serde(rename = "max_gap_s", serialize_with = "seconds")]
    pub max_gap: Duration,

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
            (self.misbehave == 0.0 || self.players > 1, "misbehaving needs two players, so that one behaves"),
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
            (
                self.transport == Transport::Websocket || self.format == Format::Binary,
                "datagrams need the binary format",
            ),
            (!self.duration.is_zero(), "the duration must be longer than 0"),
            (!self.timeout.is_zero(), "the timeout must be longer than 0"),
            (!self.max_gap.is_zero(), "the longest gap must be longer than 0"),
            (times.iter().all(|time| *time <= MAX_TIME), "no time may be longer than 30 days"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault)
    }
}

/// A bare number is seconds.
pub fn time(typed: &str) -> Result<Duration, String> {
    let seconds = typed.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| parse_duration(typed).ok()).ok_or_else(|| "a time looks like 500ms, 30s or 10m".into())
}

fn share(typed: &str) -> Result<f64, &'static str> {
    let (number, whole) = typed.trim().strip_suffix('%').map_or((typed, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..1.0).contains(share)).ok_or("a share is under the whole, such as 10% or 0.1")
}

fn format(typed: &str) -> Result<Format, &'static str> {
    serde_json::from_value(typed.to_lowercase().into()).map_err(|_| "the formats are binary and json")
}

fn seconds<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(time.as_secs_f64())
}

/// What one client is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClientPlan {
    pub(crate) id: usize,
    /// Clients with the same index share a room.
    pub(crate) room_index: usize,
    pub(crate) cohort: Cohort,
    pub(crate) misbehaviour: Option<Misbehaviour>,
    /// `None` for a client that does not play.
    pub(crate) device: Option<Device>,
    pub(crate) due: Elapsed,
}

impl ClientPlan {
    pub(crate) fn name(&self) -> String {
        format!("load-{}", self.id)
    }
}

/// Every client in order of arrival: room by room, the idle ones first.
pub(crate) fn client_plans(plan: &Plan) -> Vec<ClientPlan> {
    let mut clients = Vec::with_capacity(plan.clients());
    let ramp = plan.ramp_time();
    let mut devices = (0..).map(|player| plan.controls.device(player));
    let mut enter = |room_index, cohort: Cohort, misbehaviour| {
        let device = cohort.plays().then(|| devices.next()).flatten();
        let due = ramp.mul_f64(clients.len() as f64 / plan.clients() as f64);
        clients.push(ClientPlan { id: clients.len(), room_index, cohort, misbehaviour, device, due });
    };
    (0..plan.idle).for_each(|n| enter(n / plan.per_room, Cohort::Idle, None));

    let rooms = playing_rooms(plan);
    for (n, players) in rooms.iter().enumerate() {
        let room_index = plan.idle.div_ceil(plan.per_room) + n;
        for &way in players {
            enter(room_index, if way.is_some() { Cohort::Misbehaving } else { Cohort::Players }, way);
        }
        (0..share_of(n, rooms.len(), plan.spectators))
            .for_each(|_| enter(room_index, Cohort::Spectators, None));
    }
    clients
}

/// The players of each room in order of arrival, each with the way in which it misbehaves.
fn playing_rooms(plan: &Plan) -> Vec<Vec<Option<Misbehaviour>>> {
    let misbehaving = misbehaving(plan);
    let mut ways = plan.misbehaviours.iter().copied().cycle();
    let players = (0..plan.players).map(|n| share_of(n, plan.players, misbehaving) > 0);
    let mut waiting: VecDeque<_> =
        players.map(|misbehaves| misbehaves.then(|| ways.next()).flatten()).collect();
    let mut rooms = Vec::new();
    while !waiting.is_empty() {
        let mut room: Vec<_> = waiting.drain(..plan.per_room.min(waiting.len())).collect();
        // Only the host can pause, and a bot needs an empty seat.
        if let Some(toggler) = room.iter().position(|way| *way == Some(Misbehaviour::Toggle)) {
            room.swap(0, toggler);
            if room.len() == SEATS {
                waiting.push_front(room.remove(SEATS - 1));
            }
        }
        rooms.push(room);
    }
    rooms
}

/// Any share is at least one player, and never all of them.
fn misbehaving(plan: &Plan) -> usize {
    match plan.misbehave {
        0.0 => 0,
        share => ((plan.players as f64 * share).round() as usize).clamp(1, plan.players - 1),
    }
}

/// What the `n`th of `places` gets when `items` are spread evenly.
fn share_of(n: usize, places: usize, items: usize) -> u64 {
    let before = |n: usize| n as u64 * items as u64 / places as u64;
    before(n + 1) - before(n)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::plan;

    #[test]
    fn times_and_shares_are_read_as_people_write_them() {
        assert_eq!(["90", "90s", "1m 30s", "1.5m"].map(time), [const { Ok(Duration::from_secs(90)) }; 4]);
        assert_eq!(["25%", "25 %", "0.25"].map(share), [Ok(0.25); 3]);
        assert!(["-1", "soon", "NaN"].iter().all(|typed| time(typed).is_err()));
        assert!(["10", "100%", "-5%", "NaN"].iter().all(|typed| share(typed).is_err()));
    }

    #[test]
    fn a_senseless_plan_is_refused_with_its_cause() {
        assert_eq!(plan().fault(), None);
        for (plan, cause) in [
            (Plan { players: 0, ..plan() }, "at least one"),
            (Plan { players: usize::MAX, idle: 1, ..plan() }, "1,000,000"),
            (Plan { per_room: 5, ..plan() }, "1 to 4"),
            (Plan { players: 0, idle: 4, spectators: 1, ..plan() }, "to watch"),
            (Plan { input_rate: Some(f64::NAN), ..plan() }, "input rate"),
            (Plan { input_rate: Some(1e-300), ..plan() }, "input rate"),
            (Plan { misbehave: 0.5, players: 1, ..plan() }, "two players"),
            (Plan { transport: Transport::Mixed, format: Format::Json, ..plan() }, "binary format"),
            (Plan { duration: Duration::ZERO, ..plan() }, "duration"),
            (Plan { timeout: Duration::ZERO, ..plan() }, "timeout"),
            (Plan { max_gap: Duration::ZERO, ..plan() }, "longest gap"),
            (Plan { ramp: Some(Duration::MAX), ..plan() }, "30 days"),
        ] {
            assert!(plan.fault().is_some_and(|fault| fault.contains(cause)), "{cause}: {:?}", plan.fault());
        }
    }

    fn rooms(clients: &[ClientPlan], cohort: Cohort) -> Vec<usize> {
        clients.iter().filter(|client| client.cohort == cohort).map(|client| client.room_index).collect()
    }

    #[test]
    fn rooms_fill_in_turn_and_idle_clients_keep_to_their_own() {
        let ramp = Some(Duration::from_secs(14));
        let clients = client_plans(&Plan { players: 6, spectators: 3, idle: 5, ramp, ..plan() });
        assert_eq!(rooms(&clients, Cohort::Idle), [0, 0, 0, 0, 1]);
        assert_eq!(rooms(&clients, Cohort::Players), [2, 2, 2, 2, 3, 3]);
        assert_eq!(rooms(&clients, Cohort::Spectators), [2, 3, 3]);
        assert_eq!((clients[0].due, clients[7].due), (Duration::ZERO, Duration::from_secs(7)));
    }

    #[test]
    fn those_who_misbehave_are_spread_among_the_rest_and_use_every_way() {
        let clients = client_plans(&Plan { players: 20, misbehave: 0.25, ..plan() });
        assert_eq!(rooms(&clients, Cohort::Misbehaving), [0, 1, 2, 3, 4]);
        assert_eq!(
            clients.iter().filter_map(|client| client.misbehaviour).collect::<Vec<_>>(),
            plan().misbehaviours
        );
    }

    #[test]
    fn a_client_that_toggles_comes_first_to_a_room_with_a_seat_to_spare() {
        let toggle = Some(Misbehaviour::Toggle);
        let plan = Plan { players: 8, misbehave: 0.25, misbehaviours: vec![Misbehaviour::Toggle], ..plan() };
        assert_eq!(playing_rooms(&plan), [vec![toggle, None, None], vec![None; 4], vec![toggle]]);
    }

    #[test]
    fn mixed_controls_give_every_other_player_a_pointer() {
        let plan = Plan { players: 2, per_room: 1, spectators: 2, controls: Controls::Mixed, ..plan() };
        let devices: Vec<_> = client_plans(&plan).iter().map(|client| client.device).collect();
        assert_eq!(devices, [Some(Device::Keys), None, Some(Device::Pointer), None]);
    }

    #[test]
    fn a_share_is_at_least_one_player_and_never_all() {
        assert_eq!(misbehaving(&Plan { players: 4, misbehave: 0.01, ..plan() }), 1);
        assert_eq!(misbehaving(&Plan { players: 4, misbehave: 0.99, ..plan() }), 3);
    }
}
