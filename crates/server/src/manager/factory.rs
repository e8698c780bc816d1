//! Making rooms, new or from what was stored.

use crate::room::{RestoreError, Room, RoomConfig, RoomKind, RoomSetup};
use brickpong_protocol::RoomCode;
use brickpong_sim::Mode;
use brickpong_store::SavedRoom;
use std::sync::Arc;
use std::time::Instant;

pub(crate) struct RoomFactory {
    pub(crate) config: Arc<RoomConfig>,
    pub(crate) physics_hz: u16,
}

impl RoomFactory {
    pub(super) fn usual_setup(&self, kind: RoomKind, mode: Arc<Mode>) -> RoomSetup {
        RoomSetup::new(kind, mode, self.physics_hz)
    }

    pub(super) fn open(&self, code: RoomCode, setup: RoomSetup, now: Instant) -> Room {
        Room::new(code, setup, self.config.clone(), now)
    }

    pub(super) fn restore(&self, saved: SavedRoom, now: Instant) -> Result<Room, RestoreError> {
        let setup = RoomSetup::restore(&saved.setup, &self.config.modes)?;
        Room::restore(saved.lease.code, setup, (&saved.state, saved.journal), self.config.clone(), now)
    }
}
