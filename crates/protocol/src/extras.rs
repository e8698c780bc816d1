//! A view's pickups, serves, swings and sudden death, kept from the updates.

use crate::{Course, Event, Extras, Pickup, Serve, Update};

pub(crate) fn advance(extras: &mut Extras, ticks: i32) {
    for pickup in &mut extras.pickups {
        pickup.course = pickup.course.after(ticks);
    }
}

/// `age` is the ticks from the update to the view. `None` if the update's subject is not there.
pub(crate) fn change(extras: &mut Extras, update: &Update, age: i32) -> Option<()> {
    match update.event {
        Event::Pickup { id, kind, seat, x, y, vx, vy } => {
            extras.pickups.push(Pickup { id, kind, seat, course: Course { x, y, vx, vy }.after(age) });
        }
        Event::PickupEnd { id, .. } => {
            let index = extras.pickups.iter().position(|pickup| pickup.id == id)?;
            extras.pickups.remove(index);
        }
        Event::Serve { id, at, vx, vy } => extras.serves.push(Serve { id, at, vx, vy }),
        Event::Ball { id, .. } | Event::Remove { id } => extras.serves.retain(|serve| serve.id != id),
        Event::Swing { seat } => extras.swings[seat.index()] = Some(update.tick + 1),
        Event::Leave { seat } => extras.swings[seat.index()] = None,
        Event::SuddenDeath => extras.sudden_death = true,
        _ => {}
    }
    Some(())
}
