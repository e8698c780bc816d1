//! From the live types to the stored ones.

use super::layout as v1;
use crate::physics::{BallState, BotState, PhysicsState, PlayerState};
use crate::rules::state::{Levels, Rules};
use crate::{EndCause, Grid, Progress, Seat, Stats};

pub(crate) fn save<'a>(state: &'a PhysicsState, live: &'a Rules) -> v1::Match<'a> {
    v1::Match { physics: physics(state), rules: rules(live) }
}

fn physics(state: &PhysicsState) -> v1::Physics<'_> {
    v1::Physics {
        physics_hz: state.physics_hz,
        start: state.start.0,
        elapsed: state.elapsed,
        random: state.random.state(),
        grid: grid(&state.grid),
        balls: state.balls.iter().map(ball).collect(),
        next_ball: state.next_ball.0,
        players: state.players.map(|seated| seated.map(player)),
    }
}

fn grid(grid: &Grid) -> v1::Grid<'_> {
    v1::Grid { life: &grid.life, kind: &grid.kind }
}

fn ball(ball: &BallState) -> v1::Ball {
    v1::Ball {
        id: ball.id.0,
        centre: (ball.disc.centre.x, ball.disc.centre.y),
        velocity: (ball.disc.velocity.x, ball.disc.velocity.y),
        radius: ball.disc.radius,
        owner: ball.owner.map(seat),
        brought_by: ball.brought_by.map(seat),
        mass: ball.mass,
        fast: ball.fast,
        phasing_until: ball.phasing_until.map(|tick| tick.0),
        expires: ball.expires.map(|tick| tick.0),
        growth_due: ball.growth_due,
        boosts_due: ball.boosts_due,
        since_brick: ball.idle.since_brick,
        since_brick_or_paddle: ball.idle.since_brick_or_paddle,
        since_brick_or_edge: ball.idle.since_brick_or_edge,
    }
}

fn player(player: PlayerState) -> v1::Player {
    v1::Player {
        position: player.paddle.position,
        velocity: player.paddle.velocity,
        steering: player.steering,
        length: player.standing.length,
        lives: player.standing.lives,
        shield: player.standing.shield,
        out: player.standing.out,
        wide_until: player.resized_until.map(|tick| tick.0),
        bot: player.bot.map(bot),
    }
}

fn bot(bot: BotState) -> v1::Bot {
    let chase = bot.chase.map(|(id, velocity)| (id.0, velocity));
    v1::Bot { strength: bot.strength, wait: bot.wait, plan: bot.plan, chase }
}

fn rules(rules: &Rules) -> v1::Rules<'_> {
    let stats =
        |Stats { rank, saves, goals, misses, bricks }| v1::Stats { rank, saves, goals, misses, bricks };
    let progress = |&Progress { count, goal, done }| v1::Progress { count, goal, done };
    v1::Rules {
        scores: rules.scores.by_seat,
        stats: rules.scores.stats.map(stats),
        targets: rules.targets.0.iter().map(progress).collect(),
        levels: levels(&rules.levels),
        team_lives: rules.lives.team,
        out_since: rules.lives.out_since,
        contested: rules.lives.contested,
        deadline: rules.deadline,
        morale: rules.backlog.morale,
        backlog_players: rules.backlog.players,
        finale_begun: rules.finale.begun,
        finale_balls_due: rules.finale.balls_due,
        aim_exits: rules.aim_exits.0,
        ended: rules.ended.map(end_cause),
    }
}

fn levels(levels: &Levels) -> v1::Levels<'_> {
    v1::Levels {
        current: levels.current,
        visited: levels.visited.0,
        starting_life: &levels.starting_life,
        bricks_here: levels.bricks_here,
        bricks_left: levels.bricks_left,
        stored: levels.stored.iter().map(|level| (grid(&level.grid), &level.starting_life[..])).collect(),
    }
}

fn seat(seat: Seat) -> v1::Seat {
    [v1::Seat::Right, v1::Seat::Top, v1::Seat::Left, v1::Seat::Bottom][seat.index()]
}

fn end_cause(cause: EndCause) -> v1::EndCause {
    match cause {
        EndCause::BoardCleared => v1::EndCause::BoardCleared,
        EndCause::TargetsMet => v1::EndCause::TargetsMet,
        EndCause::TimeUp => v1::EndCause::TimeUp,
        EndCause::OutOfLives => v1::EndCause::OutOfLives,
        EndCause::LastStanding => v1::EndCause::LastStanding,
        EndCause::BacklogFull => v1::EndCause::BacklogFull,
        EndCause::TimeLimit => v1::EndCause::TimeLimit,
        EndCause::Abandoned => v1::EndCause::Abandoned,
        EndCause::Forfeit | EndCause::Unknown => v1::EndCause::Unknown,
    }
}
