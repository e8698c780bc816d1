//! The stored types. Postcard knows fields and variants only by their order, so nothing here may change, and
//! a new variant goes last.
//!
//! Each field means what the live field of the same name means.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Match<'a> {
    #[serde(borrow)]
    pub(super) physics: Physics<'a>,
    pub(super) rules: Rules<'a>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Physics<'a> {
    pub physics_hz: u16,
    pub start: u32,
    pub elapsed: u32,
    /// The state of xoshiro256++.
    pub random: [u64; 4],
    #[serde(borrow)]
    pub grid: Grid<'a>,
    pub balls: Vec<Ball>,
    pub next_ball: u32,
    pub players: [Option<Player>; 4],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Grid<'a> {
    pub life: &'a [u8],
    pub kind: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ball {
    pub id: u32,
    pub centre: (i32, i32),
    pub velocity: (i32, i32),
    pub radius: i32,
    pub owner: Option<Seat>,
    pub brought_by: Option<Seat>,
    pub mass: u16,
    pub fast: bool,
    pub phasing_until: Option<u32>,
    pub expires: Option<u32>,
    pub growth_due: i32,
    pub boosts_due: u8,
    pub since_brick: u16,
    pub since_brick_or_paddle: u16,
    pub since_brick_or_edge: u16,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Seat {
    Right,
    Top,
    Left,
    Bottom,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Player {
    pub position: i32,
    pub velocity: i32,
    #[serde(with = "Steering")]
    pub steering: crate::Steering,
    pub length: i32,
    pub lives: Option<u16>,
    pub shield: bool,
    pub out: bool,
    pub wide_until: Option<u32>,
    pub bot: Option<Bot>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Steering")]
enum Steering {
    Stop,
    Lower,
    Raise,
    Target(i32),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Bot {
    #[serde(with = "Strength")]
    pub strength: crate::Strength,
    pub wait: u16,
    #[serde(with = "Steering")]
    pub plan: crate::Steering,
    pub chase: Option<(u32, i32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Strength")]
enum Strength {
    Easy,
    Normal,
    Hard,
    Level(crate::BotLevel),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rules<'a> {
    pub scores: [i32; 4],
    pub stats: [Stats; 4],
    pub targets: Vec<Progress>,
    #[serde(borrow)]
    pub levels: Levels<'a>,
    pub team_lives: Option<u32>,
    pub out_since: [Option<u32>; 4],
    pub contested: bool,
    pub deadline: Option<u32>,
    pub morale: Option<u32>,
    pub backlog_players: u8,
    pub finale_begun: bool,
    pub finale_balls_due: u8,
    /// One bit for each level.
    pub aim_exits: u32,
    pub ended: Option<EndCause>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stats {
    pub rank: u8,
    pub saves: u32,
    pub goals: u32,
    pub misses: u32,
    pub bricks: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    pub count: i32,
    pub goal: i32,
    pub done: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Levels<'a> {
    pub current: u8,
    /// One bit for each level.
    pub visited: u32,
    pub starting_life: &'a [u8],
    pub bricks_here: u32,
    pub bricks_left: u32,
    /// Each level's grid and starting lives.
    pub stored: Vec<(Grid<'a>, &'a [u8])>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum EndCause {
    BoardCleared,
    TargetsMet,
    TimeUp,
    OutOfLives,
    LastStanding,
    BacklogFull,
    TimeLimit,
    Abandoned,
    #[serde(other)]
    Unknown,
}
