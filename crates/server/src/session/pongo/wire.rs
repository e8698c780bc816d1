//! PonGo's messages. Positions are whole numbers in 900 x 900, and velocities are per 25 ms.

use brickpong_protocol::{Refusal, RoomCode, SEATS, Steering};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) const ARENA: i32 = 900;
pub(super) const STEPS_A_SECOND: i32 = 40;

/// All that a client sends.
#[derive(Deserialize)]
pub(super) struct DirectionMessage {
    #[serde(default)]
    direction: Value,
}

impl DirectionMessage {
    pub(super) fn steering(&self) -> Steering {
        match self.direction.as_str() {
            Some("ArrowLeft") => Steering::Lower,
            Some("ArrowRight") => Steering::Raise,
            _ => Steering::Stop,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "messageType", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Message {
    PlayerAssignment {
        player_index: usize,
    },
    InitialPlayersAndBallsState {
        players: Vec<Player>,
        paddles: Vec<Drawn<Paddle>>,
        balls: Vec<Drawn<Ball>>,
    },
    GameUpdates {
        updates: Vec<Item>,
    },
    GameOver {
        winner_index: i32,
        final_scores: [i32; SEATS],
        reason: String,
        #[serde(rename = "roomPID")]
        room: RoomCode,
    },
    /// Our own addition, since PonGo has no way to name a cause.
    Error(Refusal),
}

#[derive(Serialize)]
#[serde(tag = "messageType", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Item {
    PlayerJoined {
        player: Player,
        paddle: Paddle,
        #[serde(flatten)]
        centre: Centre,
    },
    PlayerLeft {
        index: usize,
    },
    ScoreUpdate {
        index: usize,
        score: i32,
    },
    PaddlePositionUpdate(Drawn<Paddle>),
    BallSpawned {
        ball: Ball,
        #[serde(flatten)]
        centre: Centre,
    },
    BallPositionUpdate(Drawn<BallCourse>),
    BallOwnerChanged {
        id: u32,
        new_owner_index: i32,
    },
    BallRemoved {
        id: u32,
    },
    FullGridUpdate {
        cell_size: i32,
        bricks: Vec<Cell>,
    },
}

#[derive(Serialize)]
pub(super) struct Drawn<T> {
    #[serde(flatten)]
    pub(super) thing: T,
    #[serde(flatten)]
    pub(super) centre: Centre,
}

/// In the client's drawing coordinates: from the middle, y up.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Centre {
    #[serde(rename = "r3fX")]
    x: f32,
    #[serde(rename = "r3fY")]
    y: f32,
}

impl Centre {
    pub(super) fn of_box(x: i32, y: i32, width: i32, height: i32) -> Centre {
        Centre { x: (2 * x + width - ARENA) as f32 / 2.0, y: (ARENA - 2 * y - height) as f32 / 2.0 }
    }
}

#[derive(Serialize)]
pub(super) struct Player {
    pub(super) index: usize,
    pub(super) id: String,
    pub(super) color: [u8; 3],
    pub(super) score: i32,
}

/// `x` and `y` are its top left corner.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Paddle {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) index: usize,
    pub(super) vx: i32,
    pub(super) vy: i32,
    pub(super) is_moving: bool,
    pub(super) collided: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Ball {
    #[serde(flatten)]
    pub(super) course: BallCourse,
    pub(super) radius: i32,
    pub(super) owner_index: i32,
    pub(super) mass: u16,
    pub(super) is_permanent: bool,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct BallCourse {
    pub(super) id: u32,
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) vx: i32,
    pub(super) vy: i32,
    pub(super) collided: bool,
    pub(super) phasing: bool,
}

/// `x` and `y` are its centre, in drawing coordinates.
#[derive(Serialize)]
pub(super) struct Cell {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) life: u8,
    /// 0 is a brick, and 2 is empty.
    #[serde(rename = "type")]
    pub(super) kind: u8,
}

impl Paddle {
    pub(super) fn drawn(self) -> Drawn<Paddle> {
        Drawn { thing: self, centre: Centre::of_box(self.x, self.y, self.width, self.height) }
    }
}

impl BallCourse {
    pub(super) fn centre(&self) -> Centre {
        Centre::of_box(self.x, self.y, 0, 0)
    }
}
