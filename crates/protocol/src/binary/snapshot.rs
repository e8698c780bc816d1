//! A keyframe's snapshot, and the records that updates share with it.

use super::bytes::{DecodeError, Reader, Writer};
use crate::{
    Ball, BallId, BallTraits, Course, Meters, Paddle, Player, Progress, SEATS, Snapshot, Standing, Tick,
};

pub(super) fn write(snapshot: &Snapshot, out: &mut Writer) {
    out.unsigned(snapshot.balls.len() as u64);
    for ball in &snapshot.balls {
        out.unsigned(ball.id.0);
        write_course(ball.course, out);
        out.seat(ball.owner);
        write_traits(ball.traits, out);
    }
    out.flags(snapshot.players.map(|player| player.is_some()));
    for Player { score, paddle, standing } in snapshot.players.iter().flatten() {
        for number in [*score, paddle.position, paddle.velocity, standing.length] {
            out.signed(number);
        }
        out.optional(standing.lives);
        out.flags([standing.shield, standing.out]);
    }
    write_meters(&snapshot.meters, out);
    out.unsigned(snapshot.targets.len() as u64);
    for &progress in &snapshot.targets {
        write_progress(progress, out);
    }
}

pub(super) fn read(input: &mut Reader) -> Result<Snapshot, DecodeError> {
    let mut snapshot = Snapshot::default();
    for _ in 0..input.unsigned::<u16>()? {
        let id = BallId(input.unsigned()?);
        snapshot.balls.push(Ball {
            id,
            course: read_course(input)?,
            owner: input.seat()?,
            traits: read_traits(input)?,
        });
    }
    for (seated, player) in input.flags::<SEATS>()?.into_iter().zip(&mut snapshot.players) {
        if seated {
            let score = input.signed()?;
            let paddle = Paddle { position: input.signed()?, velocity: input.signed()? };
            let (length, lives, [shield, out]) = (input.signed()?, input.optional()?, input.flags()?);
            *player = Some(Player { score, paddle, standing: Standing { length, lives, shield, out } });
        }
    }
    snapshot.meters = read_meters(input)?;
    for _ in 0..input.unsigned::<u16>()? {
        snapshot.targets.push(read_progress(input)?);
    }
    Ok(snapshot)
}

pub(super) fn write_course(Course { x, y, vx, vy }: Course, out: &mut Writer) {
    for number in [x, y, vx, vy] {
        out.signed(number);
    }
}

pub(super) fn read_course(input: &mut Reader) -> Result<Course, DecodeError> {
    Ok(Course { x: input.signed()?, y: input.signed()?, vx: input.signed()?, vy: input.signed()? })
}

pub(super) fn write_traits(traits: BallTraits, out: &mut Writer) {
    out.signed(traits.radius);
    out.unsigned(traits.mass);
    out.flags([traits.permanent, traits.fast, traits.phasing_until.is_some()]);
    if let Some(until) = traits.phasing_until {
        out.unsigned(until.0);
    }
}

pub(super) fn read_traits(input: &mut Reader) -> Result<BallTraits, DecodeError> {
    let (radius, mass, [permanent, fast, phasing]) = (input.signed()?, input.unsigned()?, input.flags()?);
    let phasing_until = phasing.then(|| input.unsigned().map(Tick)).transpose()?;
    Ok(BallTraits { radius, mass, permanent, fast, phasing_until })
}

pub(super) fn write_meters(meters: &Meters, out: &mut Writer) {
    let Meters { time_left, game_clock, lives, morale, backlog, backlog_threshold, backlog_cap, .. } =
        *meters;
    let gauges = [time_left, game_clock, lives, morale, backlog, backlog_threshold, backlog_cap];
    out.unsigned(meters.elapsed);
    out.byte(meters.level);
    out.flags([meters.finale, meters.peak]);
    out.flags(gauges.map(|gauge| gauge.is_some()));
    for gauge in gauges.into_iter().flatten() {
        out.unsigned(gauge);
    }
}

pub(super) fn read_meters(input: &mut Reader) -> Result<Meters, DecodeError> {
    let (elapsed, level, [finale, peak]) = (input.unsigned()?, input.byte()?, input.flags()?);
    let [time_left, game_clock, lives, morale, backlog, backlog_threshold, backlog_cap] =
        input.flags()?.map(|present| present.then(|| input.unsigned()).transpose());
    Ok(Meters {
        elapsed,
        time_left: time_left?,
        game_clock: game_clock?,
        lives: lives?,
        morale: morale?,
        backlog: backlog?,
        backlog_threshold: backlog_threshold?,
        backlog_cap: backlog_cap?,
        level,
        finale,
        peak,
    })
}

pub(super) fn write_progress(progress: Progress, out: &mut Writer) {
    out.signed(progress.count);
    out.signed(progress.goal);
    out.flags([progress.done]);
}

pub(super) fn read_progress(input: &mut Reader) -> Result<Progress, DecodeError> {
    let (count, goal, [done]) = (input.signed()?, input.signed()?, input.flags()?);
    Ok(Progress { count, goal, done })
}
