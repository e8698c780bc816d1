//! Looking for what another node may be just about to store.

use brickpong_store::History;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// With the store's own limit on the last look, a refusal still comes within 3 s.
const LAST_LOOK: Duration = Duration::from_millis(900);
const BETWEEN_LOOKS: Duration = Duration::from_millis(150);

/// In a cluster, players hear of a match's end a moment before the other nodes can read it. So `look` is repeated
/// for about a second while it finds nothing.
pub(super) async fn look_again<T, E, F: Future<Output = Result<Option<T>, E>>>(
    history: &History,
    look: impl Fn() -> F,
) -> Result<Option<T>, E> {
    let began = Instant::now();
    loop {
        let found = look().await?;
        if found.is_some() || !history.has_other_writers() || began.elapsed() + BETWEEN_LOOKS > LAST_LOOK {
            return Ok(found);
        }
        sleep(BETWEEN_LOOKS).await;
    }
}
