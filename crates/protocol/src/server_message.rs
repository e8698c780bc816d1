//! What the server sends.

use crate::contest::{ContestKind, Reserved, Searching, TournamentNews};
use crate::{
    Arena, BotLevel, Extras, Grid, Outcome, Participant, PersonId, PlayerId, Reaction, Refusal, RoomCode,
    Rotation, RulesSheet, SEATS, Seat, Snapshot, Spectator, Strength, TallyRow, Tick, Update, Upgrade,
};
use brickpong_sim::World;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    /// The answer to a `join`, and again when the client's seat or the mode changes. It resets the client's view.
    Welcome(Box<Welcome>),
    /// Follows `welcome`, and comes again whenever any of it changes.
    Room(Box<RoomState>),
    /// One on every broadcast tick of a running match, and none otherwise.
    Batch(Box<Batch>),
    /// Follows `room` for whoever joins a paused match, which sends no batches.
    Still(Box<Still>),
    /// Follows a match's last batch, and follows `room` for whoever joins on the results screen.
    GameOver(Box<GameOver>),
    /// The answer to a `ping`. `tick` is the newest tick played, or null when no match is running.
    Pong { id: u32, tick: Option<Tick> },
    /// A fatal one is followed by a close frame.
    Error(Refusal),
    /// Everyone who has no seat, in order of turn. Only for a client that joined with `queue`.
    Queue { people: Vec<Spectator> },
    /// The room's matches by person, best first. Only for a client that joined with `queue`.
    Tally { rows: Vec<TallyRow> },
    /// Only for a client that joined with `queue`.
    Reaction { id: PersonId, reaction: Reaction },
    /// A host's message cannot be carried out now.
    Ignored { reason: String },
    /// The answer to a `join` with `tournament`, and again as the tournament changes.
    Tournament(Box<TournamentNews>),
    /// A seat is held for the client, in a tournament, a ranked match or the daily board.
    Reserved(Reserved),
    /// About once a second, while a `join` with `ranked` waits.
    Searching(Box<Searching>),
    /// From the operator, to everyone. Whoever joins while it lasts gets it too.
    Announcement(Announcement),
    /// Where to open a session for datagrams. Only for a client that joined with `datagrams`.
    Datagrams(Box<DatagramOffer>),
    /// The first session is open. From here on, a binary message on this WebSocket is a packet.
    Packets,
    /// In a run, between boards, to each player: three upgrades to `choose` from. It comes again after a new `welcome`.
    Offer {
        /// The board that comes next, as an index into the rules' `levels`.
        board: u8,
        /// The tick on which the lot decides.
        until: Tick,
        options: Vec<Upgrade>,
    },
    /// A message from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    pub room: RoomCode,
    /// Null for a spectator.
    pub seat: Option<Seat>,
    /// The secret that takes this seat, or place in the queue, back. Null for a spectator without `queue`.
    pub token: Option<String>,
    pub physics_hz: u16,
    pub broadcast_hz: u16,
    pub arena: Arena,
    pub rules: RulesSheet,
    /// Null for a guest.
    pub player: Option<PlayerId>,
    /// The client's own number in this room.
    pub id: Option<PersonId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoomState {
    pub phase: Phase,
    pub public: bool,
    /// The host's seat. Null in a quick-play room, and if the host has none.
    pub host: Option<Seat>,
    /// By seat; null for an empty one.
    pub seats: [Option<Occupant>; SEATS],
    pub spectators: u32,
    /// Matches finished in this room.
    pub matches: u32,
    /// Milliseconds until this phase ends by itself, if it will.
    pub ends_in_ms: Option<u32>,
    /// The room has just been restored, and is paused until its players are back.
    pub waiting: bool,
    /// The mode's name.
    #[serde(default)]
    pub mode: String,
    /// Null in a quick-play room.
    pub host_id: Option<PersonId>,
    #[serde(default)]
    pub locked: bool,
    #[serde(default)]
    pub rotation: Rotation,
    /// Whether someone may take a free seat in a running match.
    #[serde(default)]
    pub drop_in: bool,
    /// The seated people whom those who are ready wait for, until `ends_in_ms`.
    #[serde(default)]
    pub awaited: Vec<PersonId>,
    /// Set in a room that is booked for certain players. It plays one match, and has no host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<ContestKind>,
    /// Set where the bots follow the people's results: their level in this match, or else in the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot_level: Option<BotLevel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Lobby,
    Countdown,
    Playing,
    Paused,
    Results,
}

/// The person or bot in a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Occupant {
    pub name: String,
    /// Null unless it is one of the server's own bots.
    pub bot: Option<Strength>,
    /// A client that joined with `bot`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    pub ready: bool,
    /// The person is disconnected, has gone silent or has stepped away, and a bot minds the paddle.
    pub away: bool,
    /// Matches won in this room.
    pub wins: u32,
    /// Null for a guest or a bot.
    pub player: Option<PlayerId>,
    /// Null for a bot.
    pub id: Option<PersonId>,
}

/// The updates since the batch before. A keyframe also has `grid` and `snapshot`, as of `tick`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    pub tick: Tick,
    pub updates: Vec<Update>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Snapshot>,
    /// On a keyframe, unless they are empty.
    #[serde(default, skip_serializing_if = "Extras::is_empty")]
    pub extras: Extras,
    /// On a keyframe: batches before it were skipped, so do not apply `updates` to the view you hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
}

impl Batch {
    /// Makes this a keyframe of the world as it stands, or with `None` no keyframe.
    #[doc(hidden)]
    pub fn set_keyframe(&mut self, world: Option<&World>) {
        self.snapshot = world.map(World::snapshot);
        self.grid = world.map(|world| world.grid().clone());
        self.extras = world.map(World::extras).unwrap_or_default();
    }
}

/// A picture to show until play resumes. It is no keyframe: the first batch still is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Still {
    pub tick: Tick,
    pub grid: Grid,
    pub snapshot: Snapshot,
    #[serde(default, skip_serializing_if = "Extras::is_empty")]
    pub extras: Extras,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GameOver {
    /// The match's id in `/api/matches`.
    pub id: String,
    /// By seat; null for an empty one.
    pub names: [Option<String>; SEATS],
    /// One for each stay in a seat, in the order that they began. Empty for a match that version 0.1 stored.
    #[serde(default)]
    pub participants: Vec<Participant>,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// A contest's result that the database does not have yet, and that a crash could still undo. Once it is
    /// stored, the message comes again without this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsaved: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Announcement {
    /// A client may get the same one again, and need show it only once.
    pub id: i64,
    /// Empty if the one before is withdrawn.
    pub text: String,
    pub seconds_left: u32,
}

/// Open a WebTransport session at `https://HOST:PORT` with this path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DatagramOffer {
    /// If absent, the WebSocket's host. An IPv6 address is in brackets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    pub port: u16,
    /// It holds a secret, which works once.
    pub path: String,
    /// The SHA-256 of the certificate, in hexadecimal. If absent, check the certificate as for the WebSocket.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
}
