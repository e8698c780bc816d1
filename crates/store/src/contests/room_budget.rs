//! How many booked rooms each address may have open, over the whole cluster.

use crate::database::Value::Int;
use crate::database::{Bulk, Connection, Lock};
use crate::error::StoreError;
use std::collections::{BTreeSet, HashMap};

/// What some addresses hold. A room counts, at its cost, from its booking until it has closed. A source of `None` is
/// a local client's, which has no limit.
pub struct RoomBudget {
    most: u32,
    held: HashMap<u16, u32>,
}

impl RoomBudget {
    pub(super) async fn read(
        connection: &mut Connection,
        sources: BTreeSet<u16>,
        most: u32,
    ) -> Result<RoomBudget, StoreError> {
        let sql =
            "SELECT source, CAST(sum(cost) AS BIGINT) FROM rooms WHERE source IN ({rows}) GROUP BY source";
        let rows: Vec<(i64, i64)> =
            connection.fetch_bulk(&Bulk::over(sources).int(|&source| i64::from(source)).sql(sql)).await?;
        Ok(RoomBudget {
            most,
            held: rows.into_iter().map(|(source, held)| (source as u16, held as u32)).collect(),
        })
    }

    /// One address's budget. No other transaction can lock it until this one ends.
    pub(super) async fn lock(
        connection: &mut Connection,
        source: Option<u16>,
        most: u32,
    ) -> Result<RoomBudget, StoreError> {
        if let Some(source) = source.filter(|_| connection.is_postgres()) {
            let lock = [Int(Lock::BookedRooms as i64), Int(source.into())];
            connection.execute("SELECT pg_advisory_xact_lock($1::int, $2::int)", &lock).await?;
        }
        RoomBudget::read(connection, source.into_iter().collect(), most).await
    }

    /// An address that holds nothing may have one room of any cost, so that every contest can go on.
    pub fn allows(&self, source: Option<u16>, cost: u32) -> bool {
        source.and_then(|source| self.held.get(&source)).is_none_or(|held| held + cost <= self.most)
    }

    /// Counts one more room, if it is allowed.
    pub fn charge(&mut self, source: Option<u16>, cost: u32) -> bool {
        let is_allowed = self.allows(source, cost);
        if let Some(source) = source.filter(|_| is_allowed) {
            *self.held.entry(source).or_default() += cost;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_has_its_own_and_a_first_room_may_cost_anything() {
        let mut budget = RoomBudget { most: 4, held: HashMap::from([(1, 2)]) };
        let asked =
            [(Some(1), 3), (Some(1), 2), (Some(1), 1), (Some(2), 9), (Some(2), 1), (None, 9), (None, 9)];
        assert_eq!(
            asked.map(|(source, cost)| budget.charge(source, cost)),
            [false, true, false, true, false, true, true]
        );
    }
}
