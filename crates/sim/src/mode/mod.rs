//! Game modes: what a mode file says, checked and turned into integers.

mod level;
mod settings;

pub(crate) use level::{Kind, Level};
pub(crate) use settings::{
    BallSettings, BoardSettings, Millis, PaddleSettings, PowerUpSettings, Speed, THOUSAND,
};

use crate::{Arena, Motion, PowerUp, RulesSheet, Strength, UNIT};
use serde_json::Value;

/// The rules of one kind of match. Every `Mode` has passed the checks, so any of them can be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mode {
    name: String,
    description: String,
    contents: String,
    team: bool,
    fills_with_bots: bool,
    bot_strength: Strength,
    pub(crate) arena: Arena,
    pub(crate) paddle: PaddleSettings,
    pub(crate) ball: BallSettings,
    pub(crate) board: BoardSettings,
    pub(crate) power_ups: PowerUpSettings,
    /// Never empty. Play starts on the first.
    pub(crate) levels: Vec<Level>,
    /// Never empty. The first is the plain brick.
    pub(crate) kinds: Vec<Kind>,
}

/// All that is wrong with a mode file, one fault a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModeFaults(String);

impl Mode {
    /// The name of the mode that is played when none is asked for.
    pub const DEFAULT: &str = "arena";

    /// Reads a mode file, TOML or JSON.
    pub fn parse(source: &[u8], file_name: &str) -> Result<Mode, ModeFaults> {
        let text = String::from_utf8_lossy(source);
        let file: Value =
            toml::from_str(&text).map_err(|error| ModeFaults(format!("{file_name}: {error}")))?;
        let mut weights = [PowerUp::ExtraBall, PowerUp::Heavy, PowerUp::Fast, PowerUp::Phasing]
            .map(|kind| (kind, 1))
            .to_vec();
        for (key, kind) in [("wide", PowerUp::Wide), ("shield", PowerUp::Shield)] {
            weights.extend(file["power_ups"][key]["weight"].as_u64().map(|weight| (kind, weight as u32)));
        }
        let speed = |units: i32| Speed(units * UNIT);
        Ok(Mode {
            name: file["name"].as_str().unwrap_or(file_name).to_owned(),
            description: file["description"].as_str().unwrap_or_default().to_owned(),
            contents: text.into_owned(),
            team: file["team"] == true,
            fills_with_bots: file["bots"]["fill"] == true,
            bot_strength: Strength::Normal,
            arena: Arena {
                size: 900 * UNIT,
                unit: UNIT,
                cell: 50 * UNIT,
                cells: 18,
                paddle_depth: 25 * UNIT,
            },
            paddle: PaddleSettings { length: 150 * UNIT, speed: speed(480), push: 300 },
            ball: BallSettings {
                radius: 8 * UNIT,
                mass: 1,
                serve_speed_min: speed(200),
                serve_speed_max: speed(400),
                return_speed_min: speed(200),
                return_speed_max: speed(480),
                speed_cap: speed(600),
                radius_cap: 20 * UNIT,
                count_cap: 12,
            },
            board: BoardSettings { margin: 3, clear_middle: 2, fill: 550, life_min: 1, life_max: 7 },
            power_ups: PowerUpSettings {
                chance: THOUSAND * 2 / 5,
                weights,
                extra_ball_time: Millis(12_000),
                heavy_mass: 2,
                heavy_radius: 4 * UNIT,
                fast_factor: 1090,
                phasing_time: Millis(3000),
                wide_length: 225 * UNIT,
                wide_time: Millis(10_000),
            },
            levels: vec![Level { name: "board".to_owned(), drawn: None }],
            kinds: vec![Kind::default()],
        })
    }

    /// The modes that come with the game.
    pub fn built_in() -> Vec<Mode> {
        [include_str!("../../modes/classic.toml"), include_str!("../../modes/arena.toml")]
            .map(|text| Mode::from_contents(text).expect("the built-in modes are valid"))
            .into()
    }

    /// The mode whose [`contents`](Mode::contents) these are.
    pub fn from_contents(contents: &str) -> Result<Mode, ModeFaults> {
        Mode::parse(contents.as_bytes(), "stored mode")
    }

    /// The whole mode as text, for checkpoints and replays.
    pub fn contents(&self) -> &str {
        &self.contents
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    /// Whether the players share one score and one pool of lives.
    pub fn is_team(&self) -> bool {
        self.team
    }

    /// Whether a room should put bots in its empty seats.
    pub fn fills_with_bots(&self) -> bool {
        self.fills_with_bots
    }

    pub fn bot_strength(&self) -> Strength {
        self.bot_strength
    }

    pub fn arena(&self) -> Arena {
        self.arena
    }

    /// What a client needs to draw and predict this mode at this tick rate.
    pub fn rules_sheet(&self, physics_hz: u16) -> RulesSheet {
        RulesSheet {
            name: self.name.clone(),
            description: self.description.clone(),
            team: self.team,
            motion: self.motion(physics_hz),
            kinds: self.kinds.iter().map(Kind::sheet).collect(),
            targets: vec!["Clear the board".to_owned()],
            levels: self.levels.iter().map(|level| level.name.clone()).collect(),
            events: Vec::new(),
        }
    }

    pub(crate) fn motion(&self, physics_hz: u16) -> Motion {
        Motion {
            paddle_speed: self.paddle.speed.per_tick(physics_hz),
            return_speed_min: self.ball.return_speed_min.per_tick(physics_hz),
            return_speed_max: self.ball.return_speed_max.per_tick(physics_hz),
            speed_cap: self.ball.speed_cap.per_tick(physics_hz),
            paddle_push: self.paddle.push,
        }
    }
}
