//! What each version of a stored room holds. `tests/product` opens the release's whole database, with version 1.

use super::booked::booked;
use super::*;
use brickpong_protocol::RoomCode;
use ciborium::Value;
use std::path::Path;

/// Who has each seat at the end of [`evening`].
const SEATED: [&str; 4] = ["P4", "Mortar", "P5", "P3"];

/// An evening in its second match, paused, with a queue, a kick, a lock and someone who has left.
fn evening() -> Rig {
    let mut rig = Rig::evening(SPRINT, 7);
    rig.enter(9, big_screen()).unwrap();
    rig.say(9, ClientMessage::SetRotation { rotation: Rotation::Everyone });
    let id = rig.id_of(6);
    rig.say(9, ClientMessage::KickPerson { id });
    rig.start(9);
    rig.finish();
    rig.start(9);
    rig.step(50);
    rig.say(2, ClientMessage::Leave);
    rig.say(9, ClientMessage::Lock { locked: true });
    rig.say(9, ClientMessage::Pause { paused: true });
    rig
}

/// The files are never rewritten. `UPDATE_FIXTURES=1` writes one that is missing.
fn fixture(name: &str, newest: &[u8]) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/rooms").join(name);
    if std::env::var_os("UPDATE_FIXTURES").is_some() && !path.exists() {
        std::fs::write(&path, newest).unwrap();
    }
    std::fs::read(path).unwrap()
}

/// Replaces the rig's room with the one of this name. The rig's own is what a missing fixture is made from.
fn open_fixture(rig: &mut Rig, name: &str) {
    let journal = rig.room.current_match().map_or(&[][..], |current| current.journal().bytes());
    let journal = fixture(&format!("{name}.journal"), journal);
    let setup = fixture(&format!("{name}.setup"), &rig.room.setup.save());
    let state = fixture(&format!("{name}.state"), &rig.room.save(rig.now));
    open(rig, &setup, &state, journal);
}

fn open(rig: &mut Rig, setup: &[u8], state: &[u8], journal: Vec<u8>) {
    let config = rig.room.config.clone();
    let setup = RoomSetup::restore(setup, &config.modes).unwrap();
    rig.room = Room::restore(RoomCode::from_entropy(0), setup, (state, journal), config, rig.now).unwrap();
}

fn body(saved: &[u8]) -> Value {
    ciborium::from_reader(&saved[1..]).unwrap()
}

/// Whether `new` has all that `old` has, under the same names.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Map(new), Value::Map(old)) => {
            old.iter().all(|(name, old)| new.iter().any(|(same, new)| same == name && keeps(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        // A match's state has versions and fixtures of its own.
        (Value::Bytes(_), Value::Bytes(old)) if old.len() > 32 => true,
        _ => new == old,
    }
}

/// Adds a field to every struct. An enum's variant is a map of one entry, and stays so.
fn grow(value: &mut Value) {
    match value {
        Value::Map(fields) => {
            fields.iter_mut().for_each(|(_, value)| grow(value));
            if fields.len() > 1 {
                fields.insert(0, ("later".into(), Value::Array(vec![1.into(), "two".into()])));
            }
        }
        Value::Array(items) => items.iter_mut().for_each(grow),
        _ => {}
    }
}

#[test]
fn a_room_of_each_version_opens_whole() {
    for (version, names) in [("2", ["P4", "P5", "Volley", "P3"]), ("3", SEATED)] {
        let mut rig = evening();
        open_fixture(&mut rig, version);
        check_evening(rig, names);
    }
}

#[test]
fn no_stored_field_is_lost_to_a_default() {
    let mut lobby = booked(SPRINT, 3, &[0, 1]);
    lobby.say(1, ClientMessage::Leave);
    for (name, mut rig) in [("3", evening()), ("3-booked", lobby)] {
        open_fixture(&mut rig, name);
        for (part, saved) in [("setup", rig.room.setup.save()), ("state", rig.room.save(rig.now))] {
            let (new, old) = (body(&saved), body(&fixture(&format!("{name}.{part}"), &saved)));
            assert!(keeps(&new, &old), "{name}.{part} had {old:?}, and now has {new:?}");
        }
    }
}

#[test]
fn fields_that_a_later_version_adds_are_passed_over() {
    let mut rig = evening();
    let [setup, state] = [rig.room.setup.save(), rig.room.save(rig.now)].map(|saved| {
        let (mut value, mut grown) = (body(&saved), saved[..1].to_vec());
        grow(&mut value);
        ciborium::into_writer(&value, &mut grown).unwrap();
        grown
    });
    let journal = rig.room.current_match().unwrap().journal().bytes().to_vec();
    open(&mut rig, &setup, &state, journal);
    check_evening(rig, SEATED);
}

#[test]
fn four_players_add_under_750_bytes_to_their_match() {
    let mut rig = Rig::evening(SPRINT, 4);
    rig.start(0);
    let world = rig.room.current_match().unwrap().world().save();
    let added = rig.room.save(rig.now).len() - world.len();
    assert!(added < 750, "{added}");
}

fn check_evening(mut rig: Rig, names: [&str; 4]) {
    _ = [0, 1, 3, 4, 5, 9].map(|client| rig.sit_again(client, client).unwrap());
    assert_eq!(rig.names(), names);
    assert_eq!(rig.queue(), ["", "P0", "P1"]);
    assert_eq!(rig.enter(6, player(6)), Err(ErrorCode::Kicked));
    assert_eq!(rig.enter(7, player(7)), Err(ErrorCode::RoomLocked));
    assert_eq!((rig.state().rotation, rig.room.tally.0.len()), (Rotation::Everyone, 4));
    assert_eq!(rig.say(9, ClientMessage::Pause { paused: false }), None);
    let recorded = rig.finish();
    let left = recorded.result.participants.iter().find(|stay| stay.left).unwrap();
    assert_eq!((left.player, left.to, recorded.journal.origin()), (Some(player_id(2)), 50, Tick(240)));
    assert_eq!(rig.enter(8, big_screen()), Ok(None));
}
