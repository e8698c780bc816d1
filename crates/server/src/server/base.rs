//! What the other steps of the wiring draw on. No part is handed this, but only what it uses of it.

use crate::admission::{GuessLimiter, Proxies, Quota, TickLateness};
use crate::metrics::RequestCounter;
use crate::modes::Modes;
use crate::room::RoomConfig;
use crate::settings::Settings;
use crate::sharing::ModeLibrary;
use crate::tls::Certificates;
use brickpong_sim::Mode;
use brickpong_store::{SharedModes, Store};
use std::sync::Arc;
use std::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub(super) struct Base {
    pub(super) settings: Settings,
    /// `None` for plain http.
    pub(super) certificates: Option<Certificates>,
    pub(super) store: Store,
    pub(super) modes: Modes,
    /// `None` if sharing is off.
    pub(super) shared_modes: Option<SharedModes>,
    pub(super) library: ModeLibrary,
    pub(super) room_config: Arc<RoomConfig>,
    pub(super) proxies: Proxies,
    pub(super) guesses: GuessLimiter,
    pub(super) lateness: TickLateness,
    pub(super) requests: RequestCounter,
    pub(super) epoch: Instant,
    /// The game tasks and the connection tasks.
    pub(super) tasks: TaskTracker,
    pub(super) stopping: CancellationToken,
}

impl Base {
    pub(super) fn new(
        settings: Settings,
        certificates: Option<Certificates>,
        store: Store,
        modes: Vec<Mode>,
    ) -> Base {
        let (modes, epoch) = (Modes::new(modes), Instant::now());
        let shared_modes = (!settings.no_sharing).then(|| store.shared_modes());
        Base {
            library: ModeLibrary::new(modes.clone(), shared_modes.clone(), store.history().clone()),
            room_config: Arc::new(RoomConfig::new(&settings.limits, settings.broadcast_hz, modes.clone())),
            proxies: Proxies::new(&settings.trusted_proxy),
            guesses: GuessLimiter::new(settings.limits.max_wrong_codes),
            lateness: TickLateness::new(epoch),
            requests: RequestCounter::default(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            settings,
            certificates,
            store,
            modes,
            shared_modes,
            epoch,
        }
    }

    /// A new one, which counts apart from any other.
    pub(super) fn connection_quota(&self) -> Quota {
        Quota::connections(
            self.settings.limits.max_connections,
            self.settings.limits.max_connections_per_address,
        )
    }
}
