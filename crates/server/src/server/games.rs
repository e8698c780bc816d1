//! The wiring of the workers and the room manager.

use super::base::Base;
use crate::admission::NewRoomLimiter;
use crate::game::Schedule;
use crate::manager::{Manager, RoomFactory, Rooms};
use crate::metrics::GameMetrics;
use crate::worker::{GameSpawner, Recorder, Workers};
use brickpong_io::Backend;
use brickpong_store::{Notice, SavedRoom};
use std::io;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinSet;

pub(super) struct Games {
    pub(super) workers: Workers,
    pub(super) backend: Backend,
    pub(super) rooms: Rooms,
    pub(super) metrics: GameMetrics,
}

impl Games {
    /// The saved rooms run again. It fails if the workers cannot be started.
    pub(super) fn start(
        base: &Base,
        saved: Vec<SavedRoom>,
        notices: UnboundedReceiver<Notice>,
        background: &mut JoinSet<()>,
    ) -> io::Result<Games> {
        let Base { settings, store, lateness, epoch, .. } = base;
        let (metrics, (reports, reported)) = (GameMetrics::default(), unbounded_channel());
        let recorder = || Recorder::new(store.clone(), reports.clone(), metrics.clone(), lateness.clone());
        let (workers, backend) =
            settings.io.start(|backend| Workers::start(settings.workers(), backend, *epoch, recorder))?;

        let (broadcast_hz, keyframe_every) = (settings.broadcast_hz, settings.keyframe_every());
        let schedule = Schedule { epoch: *epoch, broadcast_hz, keyframe_every };
        let spawner = GameSpawner {
            schedule,
            workers: workers.clone(),
            store: store.clone(),
            tasks: base.tasks.clone(),
        };
        let factory = RoomFactory { config: base.room_config.clone(), physics_hz: settings.physics_hz };
        let limiter = NewRoomLimiter::new(&settings.limits, lateness.clone());
        let mut manager =
            Manager::new(factory, spawner, limiter, base.library.clone(), base.stopping.clone());
        saved.into_iter().for_each(|room| manager.restore(room));
        let (rooms, requests) = Rooms::channel();
        background.spawn(manager.run(requests, reported, notices));
        Ok(Games { workers, backend, rooms, metrics })
    }
}
