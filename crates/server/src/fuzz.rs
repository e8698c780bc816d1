//! What the property tests and the fuzz targets do with arbitrary bytes. Each may refuse them, and none may panic.

use crate::room::{Room, RoomConfig, RoomKind, RoomSetup};
use crate::secret::MatchIds;
use brickpong_driver::replay;
use brickpong_protocol::RoomCode;
use brickpong_sim::Mode;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

const MODE: &[u8] = b"name = 'sprint'\n[timer]\nseconds = 2\non_expire = 'end'\n[bots]\nfill = true";

/// Restores a room, plays on, and restores what it then saves.
pub fn checkpoint(state: &[u8], journal: &[u8]) {
    static FIXED: LazyLock<(RoomSetup, Arc<RoomConfig>)> = LazyLock::new(|| {
        let mode = Arc::new(Mode::parse(MODE, "sprint.toml").expect("the mode is valid"));
        let setup = RoomSetup {
            seed: 7,
            match_ids: MatchIds([7; 16]),
            ..RoomSetup::new(RoomKind::Created, mode, 120)
        };
        (setup, Arc::default())
    });
    let (setup, config) = &*FIXED;
    let start = Instant::now();
    let restore =
        |saved| Room::restore(RoomCode::from_entropy(0), setup.clone(), saved, config.clone(), start);
    let Ok(mut room) = restore((state, journal.to_vec())) else { return };
    let later = start + Duration::from_secs(10);
    room.handle_timeout(later);
    for _ in 0..60 {
        room.step(later);
    }
    assert_eq!(restore((&room.save(later), Vec::new())).err(), None);
}

/// Verifies a replay that has these bytes under its compression, which a fuzzer would seldom get past.
pub fn replay(parts: &[u8]) -> bool {
    replay::verify_replay(&replay::pack(parts)).is_ok()
}
