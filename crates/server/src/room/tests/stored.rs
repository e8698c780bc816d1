//! What each version of a stored room holds. `tests/product` opens the release's whole database, with version 1.

use super::*;
use brickpong_protocol::RoomCode;
use std::path::Path;
use std::time::Instant;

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

#[test]
fn a_room_of_version_2_opens_whole() {
    let mut rig = evening();
    let setup = fixture("2.setup", &rig.room.setup.save());
    let state = fixture("2.state", &rig.room.save(rig.now));
    let journal = fixture("2.journal", rig.room.current_match().unwrap().journal().bytes());
    let (config, now) = (rig.room.config.clone(), Instant::now());
    let setup = RoomSetup::restore(&setup, &config.modes).unwrap();
    rig.room = Room::restore(RoomCode::from_entropy(0), setup, (&state, journal), config, now).unwrap();
    rig.now = now;

    _ = [0, 1, 3, 4, 5, 9].map(|client| rig.sit_again(client, client).unwrap());
    assert_eq!(rig.names(), ["P4", "P5", "Volley", "P3"]);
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
