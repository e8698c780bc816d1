//! Writing a batch, inside a transaction that has fenced it.

use super::{matches, rooms};
use crate::database::Connection;
use crate::error::StoreError;
use crate::queue::Batch;

pub(crate) async fn save(connection: &mut Connection, batch: &Batch) -> Result<(), StoreError> {
    matches::add(connection, &batch.matches).await?;
    rooms::save(connection, &batch.rooms).await
}
