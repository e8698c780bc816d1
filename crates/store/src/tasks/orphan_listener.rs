//! Wakes the writer when another node gives rooms up. If a notification is missed, the next heartbeat finds them.

use crate::status::WriterStatus;
use crate::tables::nodes::ORPHANS_CHANNEL;
use sqlx::PgPool;
use sqlx::postgres::{PgListener, PgPoolOptions};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;

const RECONNECT: Duration = Duration::from_secs(1);

/// It starts afresh whenever the writer has lost the database, and so follows the writer to a new primary.
pub(crate) async fn run(writer: PgPool, mut status: watch::Receiver<WriterStatus>, wake: Arc<Notify>) {
    loop {
        tokio::select! {
            _ = listen(&writer, &wake) => {}
            _ = status.wait_for(|status| status.disconnected) => {}
        }
        sleep(RECONNECT).await;
    }
}

async fn listen(writer: &PgPool, wake: &Notify) -> sqlx::Result<()> {
    // A pool of its own, so that a connection which has gone silent keeps nobody waiting.
    let pool = PgPoolOptions::new().max_connections(1).connect_lazy_with((*writer.connect_options()).clone());
    let mut listener = PgListener::connect_with(&pool).await?;
    listener.listen(ORPHANS_CHANNEL).await?;
    loop {
        listener.recv().await?;
        wake.notify_one();
    }
}
