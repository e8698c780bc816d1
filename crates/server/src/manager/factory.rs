//! Making rooms, new or from what was stored, and drawing their codes.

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

/// Swear words and slurs as they read without vowels, in the letters that codes have.
const RUDE: &[&str] = &[
    "BLLCK", "BLWJB", "BSTRD", "BTCH", "CCK", "CHK", "CLT", "CMSHT", "DCK", "DLD", "DMB", "FCK", "FGG",
    "FGT", "FKD", "FKK", "FKR", "FVCK", "FVK", "FXCK", "HTLR", "JZZ", "KKK", "MLF", "PHCK", "PHK", "PRCK",
    "PSS", "RPST", "RTRD", "SCK", "SHT", "SLT", "SPZ", "STF", "SXX", "TTS", "TWT", "WHR", "WTF", "XXX",
];

pub(crate) fn random_code() -> RoomCode {
    loop {
        let code = RoomCode::from_entropy(rand::random());
        if !is_rude(code) {
            return code;
        }
    }
}

fn is_rude(code: RoomCode) -> bool {
    RUDE.iter().any(|word| code.as_str().contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rude_word_is_found_anywhere_and_costs_few_codes() {
        for code in ["FCKBBB", "BSHTBB", "BBBKKK"] {
            assert!(is_rude(code.parse().unwrap()), "{code}");
        }
        let rude = (0..20_000).filter(|number| is_rude(RoomCode::from_entropy(number * 2_351))).count();
        assert!((1..600).contains(&rude), "{rude} in 20,000");
    }
}
