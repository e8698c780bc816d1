//! A match between bots, cut into batches as a room would.

use brickpong_protocol::{Batch, Event, Seat, Strength, Tick, Update, Welcome};
use brickpong_sim::{Command, Mode, Setup, World};
use std::sync::Arc;

pub(crate) const HZ: u16 = 120;

pub(crate) struct Stream {
    pub world: World,
    pub mode: Arc<Mode>,
    updates: Vec<Update>,
}

impl Stream {
    pub(crate) fn new(mode: Mode, physics_hz: u16, seed: u64) -> Stream {
        let mode = Arc::new(mode);
        let mut world = World::new(Setup::new(mode.clone(), physics_hz, seed, Tick(1000)));
        for seat in Seat::ALL {
            world.apply(Command::Join { seat, bot: Some(Strength::Normal) }, &mut Vec::new());
        }
        Stream { world, mode, updates: Vec::new() }
    }

    /// A mode of the tests' own, so that fixtures do not change when a built-in mode is tuned.
    pub(crate) fn lively(seed: u64) -> Stream {
        let text = "[board]\nlife_max = 2\n[power_ups]\nchance = 0.9\nwide = {}\nshield = {}";
        Stream::new(Mode::parse(text.as_bytes(), "lively.toml").unwrap(), HZ, seed)
    }

    pub(crate) fn welcome(&self) -> Welcome {
        Welcome {
            room: "KPTRWB".parse().unwrap(),
            physics_hz: self.world.physics_hz(),
            broadcast_hz: 30,
            arena: self.mode.arena(),
            rules: self.mode.rules_sheet(self.world.physics_hz()),
            seat: None,
            token: None,
            player: None,
            id: None,
        }
    }

    pub(crate) fn apply(&mut self, command: Command) {
        self.world.apply(command, &mut self.updates);
    }

    pub(crate) fn batch(&mut self, ticks: u32, keyframe: bool) -> Batch {
        for _ in 0..ticks {
            self.world.step(&mut self.updates);
        }
        let updates = std::mem::take(&mut self.updates);
        let keyframe = keyframe || updates.iter().any(|update| matches!(update.event, Event::Level { .. }));
        let mut batch = Batch { tick: self.world.tick(), updates, ..Batch::default() };
        batch.set_keyframe(keyframe.then_some(&self.world));
        batch
    }
}

pub(crate) fn encoded(batch: &Batch) -> Vec<u8> {
    let mut bytes = Vec::new();
    brickpong_protocol::binary::encode(batch, &mut bytes);
    bytes
}
