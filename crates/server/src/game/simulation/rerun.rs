//! Plays a finished match again from its journal, and checks its physics and its participants.

use brickpong_driver::{Entry, RecordedMatch};
use brickpong_protocol::{Event, Seat, Update};
use brickpong_sim::{Checker, World};

/// A stay, as the updates alone tell it.
#[derive(Debug, PartialEq)]
struct Stay {
    seat: Seat,
    grant: i32,
    points: i32,
    left: bool,
}

pub(super) fn check_by_playing_again(recorded: &RecordedMatch) {
    let mut world = World::new(recorded.setup.clone());
    let (mut checker, mut entries) = (Checker::new(&world), recorded.journal.entries().peekable());
    let (mut updates, mut stays) = (Vec::new(), Vec::new());
    while !world.is_over() {
        while let Some((_, entry)) = entries.next_if(|(tick, _)| *tick <= world.tick()) {
            if let Entry::Command(command) = entry {
                world.apply(command, &mut updates);
            }
        }
        world.step(&mut updates);
        checker.check(&world, &updates).unwrap();
        updates.drain(..).for_each(|update| follow(&mut stays, update, recorded.setup.mode.is_team()));
    }
    assert_eq!(world.hash(), recorded.hash);

    let result = &recorded.result;
    let told = result.participants.iter().map(|each| Stay {
        seat: each.seat,
        grant: each.grant,
        points: each.points,
        left: each.left,
    });
    assert_eq!(told.collect::<Vec<_>>(), stays, "the participants are not those who played");
    for stay in result.participants.iter().filter(|stay| !stay.left) {
        assert_eq!(stay.grant + stay.points, result.outcome.scores[stay.seat.index()]);
        assert_eq!(
            (Some(&stay.name), stay.to),
            (result.names[stay.seat.index()].as_ref(), result.outcome.ticks)
        );
    }
}

fn follow(stays: &mut Vec<Stay>, update: Update, is_team: bool) {
    if let Event::Join { seat, score, .. } = update.event {
        stays.push(Stay { seat, grant: score, points: 0, left: false });
    }
    for stay in stays.iter_mut().filter(|stay| !stay.left) {
        match update.event {
            Event::Leave { seat } => stay.left = seat == stay.seat,
            Event::Score { seat, points, .. } if is_team || seat == Some(stay.seat) => stay.points += points,
            _ => {}
        }
    }
}
