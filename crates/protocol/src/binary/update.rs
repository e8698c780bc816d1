//! Updates. The frequent ones have a form of their own. The rest, and every later one, go as JSON.

use super::bytes::{DecodeError, Reader, Writer};
use super::snapshot::{
    read_course, read_meters, read_progress, read_traits, write_course, write_meters, write_progress,
    write_traits,
};
use crate::{BallId, Course, Event, Progress, ScoreCause, Seat, Surface, Tick, Update};

// Kinds of update. Each of the first three is for seat 0, and seats 1 to 3 have the next three numbers.
const PADDLE: u8 = 0;
const ACK: u8 = 4;
const BOUNCE: u8 = 8;
const BALL: u8 = 12;
const HIT: u8 = 13;
const OWNER: u8 = 14;
const SCORE: u8 = 15;
const CELL: u8 = 16;
const METERS: u8 = 17;
const TARGET: u8 = 18;
const SPAWN: u8 = 19;
const TRAITS: u8 = 20;
const REMOVE: u8 = 21;
const JSON: u8 = 31;

/// In place of an age: the age follows as a number.
const AGE_ESCAPE: u8 = 7;

// Clients and stored replays rely on these tables, so they never change.
const SURFACES: [Surface; 4] = [Surface::Paddle, Surface::Goal, Surface::Wall, Surface::Shield];
const CAUSES: [ScoreCause; 4] = [ScoreCause::Brick, ScoreCause::Goal, ScoreCause::Concede, ScoreCause::Save];

pub(super) fn write(update: &Update, now: Tick, out: &mut Writer) {
    let tag_at = out.0.len();
    out.byte(0);
    let age = now - update.tick;
    let age_bits = u8::try_from(age).map_or(AGE_ESCAPE, |age| age.min(AGE_ESCAPE));
    if age_bits == AGE_ESCAPE {
        out.signed(age);
    }
    out.0[tag_at] = write_event(update.event, out) << 3 | age_bits;
}

/// Returns the kind that it wrote.
fn write_event(event: Event, out: &mut Writer) -> u8 {
    match event {
        Event::Paddle { seat, position, velocity } => {
            out.signed(position);
            out.signed(velocity);
            PADDLE + seat.index() as u8
        }
        Event::Ack { seat, seq } => {
            out.unsigned(seq);
            ACK + seat.index() as u8
        }
        Event::Bounce { id, seat, surface } if let Some(surface) = index_in(&SURFACES, surface) => {
            out.unsigned(id.0);
            out.byte(surface);
            BOUNCE + seat.index() as u8
        }
        Event::Ball { id, x, y, vx, vy } => {
            out.unsigned(id.0);
            write_course(Course { x, y, vx, vy }, out);
            BALL
        }
        Event::Hit { id, cell, life } => {
            out.unsigned(id.0);
            out.unsigned(cell);
            out.byte(life);
            HIT
        }
        Event::Owner { id, owner } => {
            out.unsigned(id.0);
            out.seat(owner);
            OWNER
        }
        Event::Score { seat, points, total, cause, event: None, cell }
            if let Some(cause) = index_in(&CAUSES, cause) =>
        {
            out.seat(seat);
            out.signed(points);
            out.signed(total);
            out.byte(cause);
            out.optional(cell);
            SCORE
        }
        Event::Cell { cell, life, kind } => {
            out.unsigned(cell);
            out.0.extend([life, kind]);
            CELL
        }
        Event::Meters { meters } => {
            write_meters(&meters, out);
            METERS
        }
        Event::Target { index, count, goal, done } => {
            out.byte(index);
            write_progress(Progress { count, goal, done }, out);
            TARGET
        }
        Event::Spawn { id, owner, traits } => {
            out.unsigned(id.0);
            out.seat(owner);
            write_traits(traits, out);
            SPAWN
        }
        Event::Traits { id, traits } => {
            out.unsigned(id.0);
            write_traits(traits, out);
            TRAITS
        }
        Event::Remove { id } => {
            out.unsigned(id.0);
            REMOVE
        }
        rare => {
            out.section(|out| serde_json::to_writer(&mut *out.0, &rare).expect("an event is plain data"));
            JSON
        }
    }
}

pub(super) fn read(now: Tick, input: &mut Reader) -> Result<Update, DecodeError> {
    let tag = input.byte()?;
    let age = if tag & 7 == AGE_ESCAPE { input.signed()? } else { i64::from(tag & 7) };
    let tick =
        u32::try_from(i64::from(now.0) - age).map_err(|_| DecodeError("an update's tick is out of range"))?;
    Ok(Update { tick: Tick(tick), event: read_event(tag >> 3, input)? })
}

fn read_event(kind: u8, input: &mut Reader) -> Result<Event, DecodeError> {
    let seat = Seat::ALL[usize::from(kind % 4)];
    let id = |input: &mut Reader| input.unsigned().map(BallId);
    Ok(match kind {
        PADDLE..ACK => Event::Paddle { seat, position: input.signed()?, velocity: input.signed()? },
        ACK..BOUNCE => Event::Ack { seat, seq: input.unsigned()? },
        BOUNCE..BALL => Event::Bounce { id: id(input)?, seat, surface: entry_in(&SURFACES, input)? },
        BALL => {
            let (id, Course { x, y, vx, vy }) = (id(input)?, read_course(input)?);
            Event::Ball { id, x, y, vx, vy }
        }
        HIT => Event::Hit { id: id(input)?, cell: input.unsigned()?, life: input.byte()? },
        OWNER => Event::Owner { id: id(input)?, owner: input.seat()? },
        SCORE => Event::Score {
            seat: input.seat()?,
            points: input.signed()?,
            total: input.signed()?,
            cause: entry_in(&CAUSES, input)?,
            event: None,
            cell: input.optional()?,
        },
        CELL => Event::Cell { cell: input.unsigned()?, life: input.byte()?, kind: input.byte()? },
        METERS => Event::Meters { meters: read_meters(input)? },
        TARGET => {
            let (index, Progress { count, goal, done }) = (input.byte()?, read_progress(input)?);
            Event::Target { index, count, goal, done }
        }
        SPAWN => Event::Spawn { id: id(input)?, owner: input.seat()?, traits: read_traits(input)? },
        TRAITS => Event::Traits { id: id(input)?, traits: read_traits(input)? },
        REMOVE => Event::Remove { id: id(input)? },
        JSON => {
            serde_json::from_slice(input.section()?.0).map_err(|_| DecodeError("an update's JSON is bad"))?
        }
        _ => return Err(DecodeError("an update is of no known kind")),
    })
}

fn index_in<T: PartialEq>(table: &[T], entry: T) -> Option<u8> {
    table.iter().position(|known| *known == entry).map(|number| number as u8)
}

fn entry_in<T: Copy>(table: &[T], input: &mut Reader) -> Result<T, DecodeError> {
    table.get(usize::from(input.byte()?)).copied().ok_or(DecodeError("a number names nothing"))
}
