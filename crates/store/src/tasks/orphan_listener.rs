//! Wakes the writer when another node gives rooms up. If a notification is missed, the next heartbeat finds them.

use crate::tables::nodes::ORPHANS_CHANNEL;
use sqlx::PgPool;
use sqlx::postgres::PgListener;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::sleep;

const RECONNECT: Duration = Duration::from_secs(1);

pub(crate) async fn run(pool: PgPool, wake: Arc<Notify>) {
    loop {
        if let Ok(mut listener) = PgListener::connect_with(&pool).await
            && listener.listen(ORPHANS_CHANNEL).await.is_ok()
        {
            while listener.recv().await.is_ok() {
                wake.notify_one();
            }
        }
        sleep(RECONNECT).await;
    }
}
