//! A checked mode, and what follows from its settings.

use super::IndexSet;
use super::file::{Arrivals, BoardTable, Finale, Lives, MOST_CELLS, Scoring, Timer};
use super::levels::{BrickFilter, Goal, Kind, Level, Target};
use super::run::Run;
use super::settings::{
    BallSettings, GameClock, PaddleSettings, PickupSettings, PowerUpSettings, ServeSettings, SmashSettings,
};
use super::stage::Stage;
use crate::{
    Arena, BoardSheet, CellRole, Grid, Motion, RulesSheet, Seat, Sides, Smash, Strength, UNIT, Upgrade,
};
use std::sync::Arc;

/// The rules of one kind of match. Every `Mode` has passed the checks, so any of them can be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mode {
    pub(super) name: String,
    pub(super) shared_id: Option<String>,
    pub(super) description: String,
    pub(super) contents: String,
    pub(super) team: bool,
    pub(super) campaign: bool,
    pub(super) sides: Sides,
    /// The file has the key `sides`.
    pub(super) names_sides: bool,
    pub(crate) sudden_death: bool,
    pub(super) fills_with_bots: bool,
    pub(super) bot_strength: Strength,
    pub(crate) arena: Arena,
    pub(crate) paddle: PaddleSettings,
    pub(crate) ball: BallSettings,
    pub(crate) board: BoardTable,
    pub(crate) power_ups: PowerUpSettings,
    pub(crate) pickups: Option<PickupSettings>,
    pub(crate) serves: ServeSettings,
    pub(super) smash: Option<SmashSettings>,
    /// Never empty. Play starts on the first.
    pub(crate) levels: Vec<Level>,
    /// Never empty. The first is the plain brick.
    pub(crate) kinds: Vec<Kind>,
    /// At least one is not optional.
    pub(crate) targets: Vec<Target>,
    pub(crate) scoring: Scoring,
    pub(crate) starting_score: i32,
    pub(crate) score_floor: i32,
    pub(crate) timer: Option<Timer>,
    pub(crate) lives: Option<Lives>,
    pub(crate) finale: Option<Finale>,
    pub(crate) arrivals: Option<Arrivals>,
    pub(crate) game_clock: Option<GameClock>,
    /// Set if its match is a board of a journey.
    pub(crate) stage: Option<Stage>,
    pub(super) boards: Vec<Arc<Mode>>,
    pub(crate) run: Option<Run>,
}

impl Mode {
    /// The whole mode as a JSON mode file, for checkpoints and replays. It states its format's version
    /// and every default, so a later release reads the same mode from it.
    pub fn contents(&self) -> &str {
        &self.contents
    }

    /// What rooms and records call the mode: its `name`, or its id if a player has shared it.
    pub fn name(&self) -> &str {
        self.shared_id.as_ref().unwrap_or(&self.name)
    }

    /// What players read: the `name` in its file.
    pub fn title(&self) -> &str {
        &self.name
    }

    /// Whether it is a player's, and not the server's own.
    pub fn is_shared(&self) -> bool {
        self.shared_id.is_some()
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    /// A journey's boards, each a mode with the journey's name. The journey itself plays as its first.
    /// Empty for any other mode, and for a board.
    pub fn boards(&self) -> &[Arc<Mode>] {
        &self.boards
    }

    /// The journey's board that has this number, counted from 1. The error says why there is none.
    pub fn numbered_board(&self, number: u8) -> Result<&Arc<Mode>, String> {
        let board = usize::from(number).checked_sub(1).and_then(|index| self.boards.get(index));
        board.ok_or_else(|| match self.boards.len() {
            0 => format!("The mode {:?} is no journey, so it has no boards to choose from.", self.name),
            boards => format!("The mode {:?} has boards 1 to {boards}, and no board {number}.", self.name),
        })
    }

    /// Which board of a journey its match is, if any.
    pub fn board_sheet(&self) -> Option<&BoardSheet> {
        self.stage.as_ref().map(|stage| &stage.sheet)
    }

    /// The cells that play starts with, unless they are generated.
    pub fn drawing(&self) -> Option<&Grid> {
        self.levels[0].drawn.as_ref()
    }

    /// Whether the players share one score and one pool of lives.
    pub fn is_team(&self) -> bool {
        self.team
    }

    pub fn sides(&self) -> &Sides {
        &self.sides
    }

    /// The seats in play, in the order to fill them. The first two face each other, if any two do.
    pub fn seats(&self) -> &[Seat] {
        &self.sides.seating
    }

    /// The sides as the mode's file names them. Empty if it does not.
    pub fn named_sides(&self) -> Vec<Vec<Seat>> {
        self.sides.iter().filter(|_| self.names_sides).map(Vec::from).collect()
    }

    /// Whether scores belong to sides, and not to single players or to a team.
    pub fn is_played_by_sides(&self) -> bool {
        self.names_sides && !self.team
    }

    /// Whether a ball of this owner can score on this seat. In a team, any can.
    pub(crate) fn can_score_on(&self, owner: Option<Seat>, seat: Seat) -> bool {
        !(self.is_played_by_sides() && owner.is_some_and(|owner| self.sides.are_allies(owner, seat)))
    }

    /// No score falls below this.
    pub fn score_floor(&self) -> i32 {
        self.score_floor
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
        // What lies behind a gate may be needed, so its key is no bonus.
        let opens_gate =
            |index| self.kinds.iter().any(|kind| kind.role == CellRole::Gate && kind.until == Some(index));
        let words = |(index, target): (u8, &Target)| match target.optional && !opens_gate(index) {
            true => format!("Bonus: {}", target.text),
            false => target.text.clone(),
        };
        let is_campaign = self.levels.iter().any(|level| level.next.is_some());
        RulesSheet {
            name: self.name.clone(),
            description: self.description.clone(),
            team: self.team,
            motion: self.motion(physics_hz),
            kinds: self.kinds.iter().map(Kind::sheet).collect(),
            targets: (0..).zip(&self.targets).map(words).collect(),
            target_levels: self.targets.iter().filter(|_| is_campaign).map(Target::only_level).collect(),
            levels: self.levels.iter().map(|level| level.name.clone()).collect(),
            events: self.scoring.own.keys().cloned().collect(),
            sides: self.named_sides(),
            smash: self.smash(physics_hz),
            pickup_radius: self.pickups.map(|pickups| pickups.radius),
            serve_after_goal: self.serves.after_goal,
            sudden_death: self.sudden_death,
            journey: self.board_sheet().cloned(),
            run: self.run.as_ref().map(Run::sheet),
        }
    }

    /// What players can pick in a run. Empty in any other mode.
    pub fn upgrades(&self) -> &[Upgrade] {
        self.run.as_ref().map_or(&[], |run| &run.upgrades)
    }

    pub(crate) fn smash(&self, physics_hz: u16) -> Option<Smash> {
        self.smash.map(|smash| smash.per_tick(physics_hz))
    }

    pub(crate) fn motion(&self, physics_hz: u16) -> Motion {
        Motion {
            paddle_speed: self.paddle.speed.per_tick(physics_hz),
            return_speed_min: self.ball.return_speed_min.per_tick(physics_hz),
            return_speed_max: self.ball.return_speed_max.per_tick(physics_hz),
            speed_cap: self.ball.speed_cap.per_tick(physics_hz),
            paddle_push: self.paddle.push,
            return_gain: self.ball.return_gain.per_tick(physics_hz),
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
            Goal::Visit { count, .. } | Goal::Run { count } => count,
            Goal::Survive { seconds } => seconds,
            Goal::Score { points } => points,
        }
    }

    pub(super) fn has_arrivals(&self) -> bool {
        self.arrivals.as_ref().is_some_and(|arrivals| arrivals.chance.0 > 0 || arrivals.peak_hour.is_some())
    }

    /// A level's bricks as kind, life and count. A generated board's have the most life that they may.
    pub(super) fn bricks_at_start(&self, level: u8) -> impl Iterator<Item = (u8, u8, u32)> {
        let drawn = self.levels[usize::from(level)].drawn.as_ref();
        let cells = drawn.into_iter().flat_map(|grid| grid.kind.iter().zip(&grid.life));
        let bricks = cells.filter(|&(&kind, &life)| life > 0 && self.kind(kind).role == CellRole::Brick);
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

    /// What a cell of this kind has become once these targets are done. `None` if it is gone.
    pub(crate) fn kind_after(&self, number: u8, done: IndexSet) -> Option<u8> {
        let kind = self.kind(number);
        match kind.until {
            Some(target) if done.contains(target) => self.kind_after(kind.becomes?, done),
            _ => Some(number),
        }
    }

    /// The cells that can be reached from the arena's rim by breaking bricks, in order, while these targets
    /// are done. Each is empty (`None`), or has the kind of a brick or an exit.
    pub(crate) fn within_reach(
        &self,
        grid: &Grid,
        done: IndexSet,
    ) -> impl Iterator<Item = (u16, Option<u8>)> + Clone {
        let side = self.arena.cells;
        let content = move |cell: u16| {
            let cell = usize::from(cell);
            self.kind_after(grid.kind[cell], done).filter(|_| grid.life[cell] > 0)
        };
        let role = move |cell| content(cell).map(|kind| self.kind(kind).role);

        // On the stack, because a match calls this and a tick does not allocate.
        let mut reached = [false; MOST_CELLS * MOST_CELLS];
        let (mut open, mut waiting) = ([0; MOST_CELLS * MOST_CELLS], 1);
        reached[0] = true;
        while waiting > 0 {
            waiting -= 1;
            for cell in neighbours(open[waiting], side) {
                let is_solid = matches!(role(cell), Some(CellRole::Wall | CellRole::Gate));
                let is_new = !is_solid && !std::mem::replace(&mut reached[usize::from(cell)], true);
                if is_new && role(cell) != Some(CellRole::Exit) {
                    open[waiting] = cell;
                    waiting += 1;
                }
            }
        }
        (0..side * side)
            .filter(move |&cell| reached[usize::from(cell)])
            .map(move |cell| (cell, content(cell)))
    }
}

fn neighbours(cell: u16, side: u16) -> impl Iterator<Item = u16> {
    let (x, y) = (cell % side, cell / side);
    let (left, right) = ((x > 0).then(|| cell - 1), (x + 1 < side).then(|| cell + 1));
    [left, right, cell.checked_sub(side), (y + 1 < side).then(|| cell + side)].into_iter().flatten()
}

/// The default mode's: 12 balls at a speed of 900, among 18 by 18 cells of 50.
const USUAL_BALL_WORK: u64 = 12 * 900 / 50;
const USUAL_CELLS: u64 = 18 * 18;

/// How much faster traffic grows with the balls' work than CPU does, in tenths. `tests/bench/modes` measures both.
const TRAFFIC_GROWTH: u64 = 48;
/// What exits add to the traffic of a usual board, in rooms, when every ball soon finds one.
const EXITS_TRAFFIC: u64 = 20;
/// What a run's effects add, in rooms, when every seat fires as many as it may.
const EFFECTS_TRAFFIC: u64 = 12;

/// What a mode costs a server to run. Both figures follow from the mode's limits and not from a trial, so no way of
/// playing gets round them.
impl Mode {
    /// The CPU that a room of this mode takes, in rooms of the default mode. Checkpoints grow with the boards of all
    /// levels, and exits can make every batch a keyframe. A run stores no boards, and pays that share for its effects.
    pub fn cost(&self) -> u32 {
        let board = self.board_size();
        let stored = board * (self.levels.len() as u64 - 1) / 8;
        let has_exits = self.kinds.iter().any(|kind| kind.leads_to.is_some());
        let exits = if has_exits { 2 * board } else { 0 };
        ((self.work_in_play() + stored + exits + 50) / 100) as u32
    }

    /// The bytes that it sends and records, in rooms of the default mode. Exits count in full once a level has as many
    /// as the board is wide.
    pub fn traffic(&self) -> u32 {
        let is_exit = |kind: &&u8| self.kinds[usize::from(**kind)].leads_to.is_some();
        let drawings = self.levels.iter().filter_map(|level| level.drawn.as_ref());
        let most_exits = drawings.map(|grid| grid.kind.iter().filter(is_exit).count()).max().unwrap_or(0);
        let width = u64::from(self.arena.cells);
        let exits = EXITS_TRAFFIC * self.board_size() * width.min(most_exits as u64) / width;
        let in_play = 100 + (self.work_in_play() - 100) * TRAFFIC_GROWTH / 10;
        let effects = if self.upgrades().is_empty() { 0 } else { 100 * EFFECTS_TRAFFIC };
        ((in_play + exits + effects + 50) / 100) as u32
    }

    /// In hundredths of the default mode's. Updates and contacts grow with the cells that the balls cross each second.
    /// Keyframes and the bots' aim grow with the board.
    fn work_in_play(&self) -> u64 {
        let cell = u64::from(self.arena.cell.unsigned_abs() / UNIT.unsigned_abs());
        let speed = u64::from(self.ball.speed_cap.0.unsigned_abs() / UNIT.unsigned_abs());
        let balls = 100 * self.ball.count_cap as u64 * speed / cell / USUAL_BALL_WORK;
        balls.max(100) * (100 + self.board_size().max(100)) / 200
    }

    /// In hundredths of the default mode's.
    fn board_size(&self) -> u64 {
        100 * u64::from(self.arena.cells).pow(2) / USUAL_CELLS
    }
}
