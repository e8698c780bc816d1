//! Takes on this node's share of the rooms that have no owner.

use crate::database::Connection;
use crate::error::StoreError;
use crate::room::SavedRoom;
use crate::tables::nodes::Node;
use crate::tables::ownership;
use std::time::Duration;
use tokio::time::Instant;

/// Orphans beyond this node's fair share are left this long for the other nodes.
const LEFT_FOR_OTHERS: Duration = Duration::from_millis(60);
/// The first rooms run again while the rest are loaded.
const ADOPTED_AT_ONCE: usize = 64;

#[derive(Default)]
pub(crate) struct Adopter {
    /// Since when this node has had its share, while some room still had no owner.
    has_share_since: Option<Instant>,
}

impl Adopter {
    /// For a node that has `owned` rooms. Also returns how soon to look again.
    pub(super) async fn adopt(
        &mut self,
        connection: &mut Connection,
        node: &Node,
        owned: usize,
    ) -> Result<(Vec<SavedRoom>, Duration), StoreError> {
        let most = if self.has_share_since.is_some_and(|since| since.elapsed() >= LEFT_FOR_OTHERS) {
            ADOPTED_AT_ONCE
        } else {
            ownership::fair_share(connection, node).await?.saturating_sub(owned).min(ADOPTED_AT_ONCE)
        };
        let adopted = ownership::adopt(connection, node, most).await?;
        if adopted.len() == ADOPTED_AT_ONCE {
            return Ok((adopted, Duration::ZERO));
        }
        self.has_share_since.get_or_insert_with(Instant::now);
        Ok((adopted, LEFT_FOR_OTHERS))
    }

    /// Call it when there is nothing to adopt.
    pub(super) fn reset(&mut self) {
        self.has_share_since = None;
    }
}
