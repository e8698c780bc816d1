//! Game modes: what a mode file says, checked and turned into integers.
//!
//! `read` turns bytes into the types in `file`, and `build` turns those into a [`Mode`].

mod build;
mod fault;
mod file;
mod level;
mod reach;
mod read;
mod settings;
mod target;

pub use fault::{ModeFault, ModeFaults};
pub(crate) use file::{Arrivals, Finale, Lives, MOST_LEVELS, OnExpire, Scoring, Timer};
pub(crate) use level::{IndexSet, Kind, Level};
pub(crate) use settings::{
    BallSettings, BoardSettings, GameClock, Millis, PaddleSettings, PowerUpSettings, Speed, THOUSAND,
};
pub(crate) use target::{BrickFilter, Goal, Target};

use crate::{Arena, Motion, RulesSheet, Strength};

const BUILT_IN: [(&str, &str); 5] = [
    ("classic.toml", include_str!("../../modes/classic.toml")),
    ("arena.toml", include_str!("../../modes/arena.toml")),
    ("survival.toml", include_str!("../../modes/survival.toml")),
    ("rush.toml", include_str!("../../modes/rush.toml")),
    ("vault.toml", include_str!("../../modes/vault.toml")),
];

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
    /// At least one is not optional.
    pub(crate) targets: Vec<Target>,
    pub(crate) scoring: Scoring,
    pub(crate) timer: Option<Timer>,
    pub(crate) lives: Option<Lives>,
    pub(crate) finale: Option<Finale>,
    pub(crate) arrivals: Option<Arrivals>,
    pub(crate) game_clock: Option<GameClock>,
}

impl Mode {
    /// The name of the mode that is played when none is asked for.
    pub const DEFAULT: &str = "arena";

    /// A larger file is refused, so a reader need take in only one byte more than this.
    pub const MOST_BYTES: usize = 256 * 1024;

    /// Reads a mode file, TOML or JSON. `file_name` starts each fault, and names a mode that has no `name`.
    pub fn parse(source: &[u8], file_name: &str) -> Result<Mode, ModeFaults> {
        let refused = |fault| ModeFaults::new(file_name, vec![fault]);
        if source.len() > Mode::MOST_BYTES {
            let cause = format!("a mode file is at most {} KiB", Mode::MOST_BYTES / 1024);
            return Err(refused(ModeFault::new(1, "", cause)));
        }
        Mode::load(&read::decode(source).map_err(refused)?, file_name)
    }

    /// The mode whose [`contents`](Mode::contents) these are.
    pub fn from_contents(contents: &str) -> Result<Mode, ModeFaults> {
        Mode::load(contents, "stored mode")
    }

    fn load(text: &str, file_name: &str) -> Result<Mode, ModeFaults> {
        let refused = |faults| ModeFaults::new(file_name, faults);
        let (file, mut report) = read::read(text, file_name).map_err(refused)?;
        let mode = build::build(file, file_name, &mut report);
        let faults = report.into_faults();
        if faults.is_empty() { Ok(mode) } else { Err(refused(faults)) }
    }

    /// The modes that come with the game.
    pub fn built_in() -> Vec<Mode> {
        let parse = |(name, text): (&str, &str)| Mode::parse(text.as_bytes(), name);
        BUILT_IN.map(|file| parse(file).expect("the built-in modes are valid")).into()
    }

    /// The JSON Schema of a mode file, for editors.
    pub fn json_schema() -> serde_json::Value {
        file::schema().clone()
    }

    /// The whole mode as a JSON mode file, for checkpoints and replays. It states its format's version
    /// and every default, so a later release reads the same mode from it.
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
        let words = |target: &Target| match target.optional {
            true => format!("Bonus: {}", target.text),
            false => target.text.clone(),
        };
        RulesSheet {
            name: self.name.clone(),
            description: self.description.clone(),
            team: self.team,
            motion: self.motion(physics_hz),
            kinds: self.kinds.iter().map(Kind::sheet).collect(),
            targets: self.targets.iter().map(words).collect(),
            levels: self.levels.iter().map(|level| level.name.clone()).collect(),
            events: self.scoring.own.keys().cloned().collect(),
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

    pub(crate) fn kind(&self, number: u8) -> &Kind {
        &self.kinds[usize::from(number)]
    }

    /// A brick pays its own points, else its event's, else the table's, else its starting life.
    pub(crate) fn brick_points(&self, kind: &Kind, starting_life: u8) -> i32 {
        kind.points.or(self.scoring.brick.map(|points| points.0)).unwrap_or(starting_life.into())
    }

    /// The count at which a target is met, before any brick has arrived.
    pub(crate) fn needed_for(&self, goal: &Goal, players: usize) -> u32 {
        match *goal {
            Goal::Break { count: Some(count), .. } => count.with(players),
            Goal::Break { ref bricks, count: None } => self.count_at_start(bricks),
            Goal::Visit { count, .. } => count,
            Goal::Survive { seconds } => seconds,
            Goal::Score { points } => points,
        }
    }

    fn has_arrivals(&self) -> bool {
        self.arrivals.as_ref().is_some_and(|arrivals| arrivals.chance.0 > 0 || arrivals.peak_hour.is_some())
    }

    /// A level's bricks as kind, life and count. A generated board's have the most life that they may.
    fn bricks_at_start(&self, level: u8) -> impl Iterator<Item = (u8, u8, u32)> {
        let drawn = self.levels[usize::from(level)].drawn.as_ref();
        let cells = drawn.into_iter().flat_map(|grid| grid.kind.iter().zip(&grid.life));
        let bricks =
            cells.filter(|&(&kind, &life)| life > 0 && self.kind(kind).role == crate::CellRole::Brick);
        let generated =
            drawn.is_none().then(|| (0, self.board.life_max, self.board.bricks(self.arena.cells)));
        bricks.map(|(&kind, &life)| (kind, life, 1)).chain(generated)
    }

    pub(crate) fn count_at_start(&self, bricks: &BrickFilter) -> u32 {
        let in_level = |level| {
            let admitted = move |&(kind, ..): &(u8, u8, u32)| bricks.admits(self.kind(kind), level);
            self.bricks_at_start(level).filter(admitted).map(|(.., count)| count)
        };
        (0..self.levels.len() as u8).flat_map(in_level).sum()
    }
}
