//! From our messages to PonGo's. It tells the difference between the view and what it last told, so skipped
//! batches need no care of their own.

use super::wire::{ARENA, Ball, BallCourse, Cell, Drawn, Item, Message, Paddle, Player, STEPS_A_SECOND};
use brickpong_protocol::{
    Arena, Batch, Event, GameOver, RoomCode, SEATS, Seat, ServerMessage, Surface, Tick, View, Welcome,
};

const COLORS: [[u8; 3]; SEATS] = [[255, 107, 94], [255, 200, 61], [64, 214, 159], [84, 169, 255]];
/// A grid is 12 KB. When bricks are hit more often than this, a change waits for the next one.
const GRIDS_A_SECOND: u32 = 6;
const GRIDS_AT_ONCE: u32 = 4;

pub(super) struct Translator {
    room: RoomCode,
    arena: Arena,
    physics_hz: u32,
    view: View,
    told: Option<Scene>,
    told_grid: Vec<u8>,
    grid_told_at: Tick,
    /// When the grids sent so far will have been paid for.
    grids_paid_at: Tick,
}

struct Scene {
    /// With the player's score.
    paddles: [Option<(Paddle, i32)>; SEATS],
    balls: Vec<Ball>,
}

impl Translator {
    pub(super) fn new(welcome: &Welcome) -> Translator {
        Translator {
            room: welcome.room,
            arena: welcome.arena,
            physics_hz: welcome.physics_hz.into(),
            view: View::new(welcome),
            told: None,
            told_grid: Vec::new(),
            grid_told_at: Tick(0),
            grids_paid_at: Tick(0),
        }
    }

    pub(super) fn translate(&mut self, message: &ServerMessage) -> Vec<Message> {
        match message {
            ServerMessage::Welcome(welcome) => Vec::from_iter(
                welcome.seat.map(|seat| Message::PlayerAssignment { player_index: seat.index() }),
            ),
            ServerMessage::Batch(batch) => self.batch(batch),
            ServerMessage::GameOver(over) => vec![self.game_over(over)],
            _ => Vec::new(),
        }
    }

    fn batch(&mut self, batch: &Batch) -> Vec<Message> {
        // The view applies a batch even if it finds fault with it, so its verdict is not needed.
        _ = self.view.apply(batch);
        let scene = self.scene(batch);
        let (initial, mut updates) = match &self.told {
            Some(told) => (None, changes(told, &scene)),
            None => (Some(introduction(&scene)), changes(&scene, &scene)),
        };
        self.told = Some(scene);
        updates.extend(self.grid());
        initial.into_iter().chain([Message::GameUpdates { updates }]).collect()
    }

    fn game_over(&self, GameOver { outcome, .. }: &GameOver) -> Message {
        let winner_index = if let [winner] = outcome.winners[..] { winner.index() as i32 } else { -1 };
        Message::GameOver {
            winner_index,
            final_scores: outcome.scores,
            reason: outcome.reason.clone(),
            room: self.room,
        }
    }

    fn scene(&self, batch: &Batch) -> Scene {
        let happened = |is_it: &dyn Fn(Event) -> bool| batch.updates.iter().any(|update| is_it(update.event));
        let snapshot = self.view.snapshot();
        let paddles = Seat::ALL.map(|seat| {
            let player = snapshot.players[seat.index()]?;
            let collided = happened(&|event| matches!(event, Event::Bounce { seat: at, surface: Surface::Paddle, .. } if at == seat));
            let (length, depth) = (self.length(player.standing.length), self.length(self.arena.paddle_depth));
            let (along, speed) = (self.length(player.paddle.position) - length / 2, self.speed(player.paddle.velocity));
            let across = if matches!(seat, Seat::RIGHT | Seat::BOTTOM) { ARENA - depth } else { 0 };
            let turned = |along, across| if seat.moves_along_x() { (along, across) } else { (across, along) };
            let ((x, y), (width, height), (vx, vy)) = (turned(along, across), turned(length, depth), turned(speed, 0));
            let paddle = Paddle { x, y, width, height, index: seat.index(), vx, vy, is_moving: speed != 0, collided };
            Some((paddle, player.score))
        });
        let balls = snapshot.balls.iter().map(|ball| Ball {
            course: BallCourse {
                id: ball.id.0,
                x: self.length(ball.course.x),
                y: self.length(ball.course.y),
                vx: self.speed(ball.course.vx),
                vy: self.speed(ball.course.vy),
                collided: happened(&|event| matches!(event, Event::Bounce { id, .. } | Event::Hit { id, .. } if id == ball.id)),
                phasing: ball.traits.phasing_until.is_some(),
            },
            radius: self.length(ball.traits.radius),
            owner_index: ball.owner.map_or(-1, |seat| seat.index() as i32),
            mass: ball.traits.mass,
            is_permanent: ball.traits.permanent,
        });
        Scene { paddles, balls: balls.collect() }
    }

    fn grid(&mut self) -> Option<Item> {
        let (now, life, cost) = (self.view.tick(), &self.view.grid().life, self.physics_hz / GRIDS_A_SECOND);
        let affordable = self.grids_paid_at < now + cost * GRIDS_AT_ONCE || !self.view.is_live();
        if !(*life != self.told_grid && affordable || now >= self.grid_told_at + self.physics_hz) {
            return None;
        }
        self.told_grid.clone_from(life);
        (self.grid_told_at, self.grids_paid_at) = (now, self.grids_paid_at.max(now) + cost);
        let cells = i32::from(self.arena.cells);
        let offset = |place: i32| (2 * place + 1 - cells) * ARENA / (2 * cells);
        let bricks = (0..).zip(life).map(|(cell, &life)| Cell {
            x: offset(cell % cells),
            y: -offset(cell / cells),
            life,
            kind: if life > 0 { 0 } else { 2 },
        });
        Some(Item::FullGridUpdate { cell_size: ARENA / cells, bricks: bricks.collect() })
    }

    fn length(&self, ours: i32) -> i32 {
        (f64::from(ours) * f64::from(ARENA) / f64::from(self.arena.size)).round() as i32
    }

    fn speed(&self, per_tick: i32) -> i32 {
        self.length(per_tick * self.physics_hz as i32 / STEPS_A_SECOND)
    }
}

fn player(index: usize, score: i32) -> Player {
    Player { index, id: format!("player{index}"), color: COLORS[index], score }
}

fn introduction(scene: &Scene) -> Message {
    let paddles = || scene.paddles.iter().flatten();
    Message::InitialPlayersAndBallsState {
        players: paddles().map(|(paddle, score)| player(paddle.index, *score)).collect(),
        paddles: paddles().map(|(paddle, _)| paddle.drawn()).collect(),
        balls: scene.balls.iter().map(|&ball| Drawn { thing: ball, centre: ball.course.centre() }).collect(),
    }
}

fn changes(told: &Scene, scene: &Scene) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, pair) in told.paddles.into_iter().zip(scene.paddles).enumerate() {
        match pair {
            (None, None) => {}
            (Some(_), None) => items.push(Item::PlayerLeft { index }),
            (None, Some((paddle, score))) => {
                items.push(Item::PlayerJoined {
                    player: player(index, score),
                    paddle,
                    centre: paddle.drawn().centre,
                });
            }
            (Some((old_paddle, old_score)), Some((paddle, score))) => {
                items.extend((score != old_score).then_some(Item::ScoreUpdate { index, score }));
                items.extend((paddle != old_paddle).then(|| Item::PaddlePositionUpdate(paddle.drawn())));
            }
        }
    }
    // The format cannot change these in a ball that it knows, so such a ball is removed and spawned again.
    let build = |ball: &Ball| (ball.course.id, ball.radius, ball.mass, ball.is_permanent);
    let gone = told.balls.iter().filter(|old| !scene.balls.iter().any(|ball| build(ball) == build(old)));
    items.extend(gone.map(|old| Item::BallRemoved { id: old.course.id }));
    for &ball in &scene.balls {
        let centre = ball.course.centre();
        match told.balls.iter().find(|old| build(old) == build(&ball)) {
            None => items.push(Item::BallSpawned { ball, centre }),
            Some(old) if old.owner_index != ball.owner_index => {
                items.push(Item::BallOwnerChanged { id: ball.course.id, new_owner_index: ball.owner_index });
            }
            Some(_) => {}
        }
        items.push(Item::BallPositionUpdate(Drawn { thing: ball.course, centre }));
    }
    items
}
