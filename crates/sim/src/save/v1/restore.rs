//! From the stored types to the live ones. A live field that is not stored gets its starting value here.

use super::layout as v1;
use crate::geometry::{Disc, vector};
use crate::mode::IndexSet;
use crate::physics::{BallState, BotState, IdleTicks, PhysicsState, PlayerState};
use crate::random::Random;
use crate::rules::state::{Backlog, Finale, Levels, Lives, Rules, Scores, StoredLevel, Targets};
use crate::setup::Version;
use crate::{BallId, EndCause, Grid, Paddle, PickupId, Progress, Seat, Standing, Stats, Tick};

/// The result is not yet validated.
pub(crate) fn restore(saved: v1::Match, version: Version) -> (PhysicsState, Rules) {
    (physics(saved.physics, version), rules(saved.rules))
}

fn physics(saved: v1::Physics, version: Version) -> PhysicsState {
    PhysicsState {
        version,
        physics_hz: saved.physics_hz,
        start: Tick(saved.start),
        elapsed: saved.elapsed,
        random: Random::from_state(saved.random),
        grid: grid(saved.grid),
        balls: saved.balls.into_iter().map(ball).collect(),
        next_ball: BallId(saved.next_ball),
        players: saved.players.map(|seated| seated.map(player)),
        pickups: Vec::new(),
        next_pickup: PickupId(0),
        run: None,
    }
}

fn grid(saved: v1::Grid) -> Grid {
    Grid { life: saved.life.to_vec(), kind: saved.kind.to_vec() }
}

fn ball(saved: v1::Ball) -> BallState {
    let v1::Ball { centre: (x, y), velocity: (vx, vy), radius, .. } = saved;
    BallState {
        id: BallId(saved.id),
        disc: Disc { centre: vector(x, y), velocity: vector(vx, vy), radius },
        owner: saved.owner.map(seat),
        brought_by: saved.brought_by.map(seat),
        mass: saved.mass,
        fast: saved.fast,
        phasing_until: saved.phasing_until.map(Tick),
        expires: saved.expires.map(Tick),
        served_at: None,
        growth_due: saved.growth_due,
        boosts_due: saved.boosts_due,
        idle: IdleTicks {
            since_brick: saved.since_brick,
            since_brick_or_paddle: saved.since_brick_or_paddle,
            since_brick_or_edge: saved.since_brick_or_edge,
        },
        turned: false,
    }
}

fn player(saved: v1::Player) -> PlayerState {
    let v1::Player { position, velocity, length, lives, shield, out, .. } = saved;
    PlayerState {
        paddle: Paddle { position, velocity },
        steering: saved.steering,
        standing: Standing { length, lives, shield, out },
        resized_until: saved.wide_until.map(Tick),
        swing: None,
        bot: saved.bot.map(bot),
    }
}

fn bot(saved: v1::Bot) -> BotState {
    let chase = saved.chase.map(|(id, velocity)| (BallId(id), velocity));
    BotState { strength: saved.strength, wait: saved.wait, plan: saved.plan, chase, swing_at: None }
}

fn rules(saved: v1::Rules) -> Rules {
    let stats =
        |v1::Stats { rank, saves, goals, misses, bricks }| Stats { rank, saves, goals, misses, bricks };
    let progress = |v1::Progress { count, goal, done }| Progress { count, goal, done };
    Rules {
        scores: Scores { by_seat: saved.scores, stats: saved.stats.map(stats) },
        targets: Targets(saved.targets.into_iter().map(progress).collect()),
        levels: levels(saved.levels),
        lives: Lives { team: saved.team_lives, out_since: saved.out_since, contested: saved.contested },
        deadline: saved.deadline,
        backlog: Backlog { morale: saved.morale, players: saved.backlog_players },
        finale: Finale { begun: saved.finale_begun, balls_due: saved.finale_balls_due },
        aim_exits: IndexSet(saved.aim_exits),
        sudden_death: None,
        ended: saved.ended.map(end_cause),
        meters_changed: false,
    }
}

fn levels(saved: v1::Levels) -> Levels {
    let level =
        |(cells, life): (v1::Grid, &[u8])| StoredLevel { grid: grid(cells), starting_life: life.to_vec() };
    Levels {
        current: saved.current,
        visited: IndexSet(saved.visited),
        starting_life: saved.starting_life.to_vec(),
        bricks_here: saved.bricks_here,
        bricks_left: saved.bricks_left,
        stored: saved.stored.into_iter().map(level).collect(),
        exit: None,
    }
}

fn seat(saved: v1::Seat) -> Seat {
    Seat::ALL[saved as usize]
}

fn end_cause(cause: v1::EndCause) -> EndCause {
    match cause {
        v1::EndCause::BoardCleared => EndCause::BoardCleared,
        v1::EndCause::TargetsMet => EndCause::TargetsMet,
        v1::EndCause::TimeUp => EndCause::TimeUp,
        v1::EndCause::OutOfLives => EndCause::OutOfLives,
        v1::EndCause::LastStanding => EndCause::LastStanding,
        v1::EndCause::BacklogFull => EndCause::BacklogFull,
        v1::EndCause::TimeLimit => EndCause::TimeLimit,
        v1::EndCause::Abandoned => EndCause::Abandoned,
        v1::EndCause::Unknown => EndCause::Unknown,
    }
}
