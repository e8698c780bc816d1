//! What a client sends. Always JSON text.

use crate::{ErrorCode, PersonId, PlayerId, Reaction, Refusal, Rotation, Seat, Steering, Strength, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The version that a client names in its `join`.
pub const PROTOCOL_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    /// The first message on a connection.
    Join(Join),
    /// Ready to start, or on the results screen, ready for a rematch.
    Ready,
    /// Takes a `ready` back.
    Unready,
    Input(Input),
    /// Asks for a `pong` with the same id.
    Ping {
        id: u32,
    },
    /// While a player is away, a bot minds the paddle.
    Away {
        away: bool,
    },
    /// Gives the seat up at once. The server then closes the connection.
    Leave,
    /// Host only: starts the countdown, whoever is not ready.
    Start,
    /// For the host, or a lone player: stops every clock, or starts them again.
    Pause {
        paused: bool,
    },
    /// Host only: seats a bot, or changes the strength of the one in that seat.
    AddBot {
        #[serde(default)]
        seat: Option<Seat>,
        #[serde(default)]
        strength: Option<Strength>,
    },
    /// Host only: leaves this seat empty.
    RemoveBot {
        seat: Seat,
    },
    /// Host only: sends this seat's player out of the room.
    Kick {
        seat: Seat,
    },
    /// Changes one's name, in any phase.
    Rename {
        name: String,
    },
    /// Takes a free seat, or asks for one in the queue.
    Sit,
    /// Gives the seat up, or stops asking for one, and stays in the room.
    Stand,
    /// Shown to everyone. Past the rate limit it is dropped.
    React {
        reaction: Reaction,
    },
    /// Host only, between matches: changes the room's mode.
    SetMode {
        mode: String,
    },
    /// Host only, between matches: changes to this board of the room's journey, if someone in the room has reached it.
    SetBoard {
        board: u8,
    },
    /// Host only.
    SetRotation {
        rotation: Rotation,
    },
    /// Host only: whether someone may take a free seat in a running match.
    SetDropIn {
        allowed: bool,
    },
    /// Host only: refuses newcomers. Tokens, the host key and the keys of the room's own people still let them in.
    Lock {
        locked: bool,
    },
    /// Host only: hands the role on.
    MakeHost {
        id: PersonId,
    },
    /// Host only: sends someone out of the room, whether or not they have a seat.
    KickPerson {
        id: PersonId,
    },
    /// For the host, or a lone player: ends a pause after a countdown.
    Resume,
    /// Between matches, in a room that has a `bot_level`: lowers one's own level by two.
    Easier,
    /// The same, but raises it.
    Harder,
    /// In a run: answers an `offer`. If none is open, it is passed over.
    Choose {
        /// A place in the offer's `options`: 0, 1 or 2.
        option: u8,
    },
    /// A message from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// With no `room` this is quick play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Join {
    pub protocol: u32,
    #[serde(default)]
    pub name: String,
    /// A room's code, in any letter case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// With `room`: the token of an earlier `welcome`, to take that seat back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// For quick play: a mode other than the server's default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    #[serde(default)]
    pub spectate: bool,
    #[serde(default)]
    pub format: Format,
    /// With the binary format, for a player: each batch has only the last `paddle` update of each seat, and only the
    /// player's own newest `ack`. The view at the end of a batch stays exact.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub compact: bool,
    /// With the binary format: asks for a `datagrams` message, which a server sends if it can.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub datagrams: bool,
    /// The player's secret: 32 hexadecimal digits that the client makes and keeps. Without one, a guest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// With `room`: the secret that `POST /api/rooms` gave, to be the host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host_key: Option<String>,
    /// Whether the client may be put in the queue, and moved between it and a seat by a new `welcome`.
    /// If absent, true for a `join` with a `key` or a `host_key`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<bool>,
    /// A tournament's code. With a `key` this enters it or comes back, and with `spectate` only listens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<String>,
    /// With `tournament` and a `key`: carries on as the entrant that they are. It enters nobody, and brings nobody back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resume: bool,
    /// With a `key`: waits for a ranked match in `mode`, which is `duel` if absent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ranked: bool,
    /// With a `key`: asks for an attempt at today's board.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub daily: bool,
    /// The client is a program. Others see it marked as `program`, quick play and ranked play put it with other
    /// programs, and it is in none of the people's tables.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
    /// For a person with a `key`: asks for an unrated match against this player, a bot that is waiting for a ranked one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub challenge: Option<PlayerId>,
}

impl Join {
    /// Quick play under this name. Set the other fields for anything else.
    pub fn new(name: impl Into<String>) -> Join {
        Join {
            protocol: PROTOCOL_VERSION,
            name: name.into(),
            room: None,
            token: None,
            mode: None,
            spectate: false,
            format: Format::Json,
            compact: false,
            datagrams: false,
            key: None,
            host_key: None,
            queue: None,
            tournament: None,
            resume: false,
            ranked: false,
            daily: false,
            bot: false,
            challenge: None,
        }
    }
}

/// The form in which batches come. All else is JSON either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Json,
    Binary,
}

/// Steers the paddle until the next input. Give one of `direction` and `target`, or neither with `action`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    /// A rising number that fits 32 bits. An `ack` update returns it.
    #[serde(default)]
    pub seq: u32,
    /// -1 lowers x or y, 1 raises it, 0 stops.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<i8>,
    /// Where the paddle's centre should go, along its wall. Rounded to a whole unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    /// The first tick on which the paddle should move this way. If absent or past, the next one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tick: Option<Tick>,
    /// One press of the action, on that same tick.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub action: bool,
}

impl Input {
    pub fn new(seq: u32, steering: Steering, tick: Option<Tick>) -> Input {
        let (direction, target) = match steering {
            Steering::Stop => (Some(0), None),
            Steering::Lower => (Some(-1), None),
            Steering::Raise => (Some(1), None),
            Steering::Target(position) => (None, Some(f64::from(position))),
        };
        Input { seq, direction, target, tick, action: false }
    }

    /// Presses the action, and leaves the steering as it is.
    pub fn act(seq: u32, tick: Option<Tick>) -> Input {
        Input { seq, direction: None, target: None, tick, action: true }
    }

    /// Whether this only says `earlier` again, as a client may do to make TCP notice a loss sooner.
    pub fn repeats(&self, earlier: &Input) -> bool {
        self.tick.is_some() && (self == earlier || *self == Input { action: false, ..*earlier })
    }

    /// As [`steering`](Input::steering), but `None` for an input that only presses the action.
    pub fn steering_if_any(&self) -> Result<Option<Steering>, Refusal> {
        let only_acts = self.action && self.direction.is_none() && self.target.is_none();
        if only_acts { Ok(None) } else { self.steering().map(Some) }
    }

    pub fn steering(&self) -> Result<Steering, Refusal> {
        let bad = |cause: &str| Err(Refusal::new(ErrorCode::BadMessage, cause));
        match (self.direction, self.target) {
            (Some(-1), None) => Ok(Steering::Lower),
            (Some(0), None) => Ok(Steering::Stop),
            (Some(1), None) => Ok(Steering::Raise),
            (Some(_), None) => bad("An input's direction must be -1, 0 or 1."),
            (None, Some(target)) => Ok(Steering::Target(target.round() as i32)),
            _ => bad("An input needs either a direction or a target."),
        }
    }
}
