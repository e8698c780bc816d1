//! Finding rooms on every node, and acting on one.

use super::audit::Act;
use super::fleet::{Fleet, Membership};
use super::question::{Question, RoomQuery};
use crate::refusals::{no_database, no_such_room};
use crate::room::{Room, RoomConfig, RoomSetup, SearchTerm};
use brickpong_protocol::admin::{Action, AuditEntry, RoomDetail, RoomPage, RoomSummary};
use brickpong_protocol::{ErrorCode, PersonId, Refusal, RoomCode};
use brickpong_store::{Location, SavedRoom, StoredRoomFilter};
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::sleep;

/// A room that is between nodes is looked for this often.
const LOOKS: usize = 10;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// A room whose node cannot be asked is read from its last checkpoint. Cheap to clone.
#[derive(Clone)]
pub(crate) struct RoomControl {
    pub(crate) fleet: Fleet,
    pub(crate) config: Arc<RoomConfig>,
}

impl RoomControl {
    /// Each node gives its own first rooms after the cursor, and the page is the first of all those.
    pub(crate) async fn list(&self, query: RoomQuery, node: Option<&str>) -> Result<RoomPage, Refusal> {
        let Membership { mut members, is_from_database } = self.fleet.membership().await;
        members.retain(|member| node.is_none_or(|node| member.address == node));
        let (term, after, limit) = (SearchTerm::new(&query.term), query.after, query.limit + 1);
        let (mut rooms, mut answered, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        let question = Question::Rooms(RoomQuery { limit, ..query });
        for (member, answer) in self.fleet.ask_each::<Vec<RoomSummary>>(&members, &question).await {
            let Some(theirs) = answer else {
                missing.push(member.address.clone());
                continue;
            };
            rooms.extend(
                theirs.into_iter().map(|room| RoomSummary { node: Some(member.address.clone()), ..room }),
            );
            answered.push(member.id);
        }
        if is_from_database {
            let filter = StoredRoomFilter { except: &answered, node, code: term.code(), after, limit };
            rooms.extend(self.stored(filter).await?.into_iter().map(|room| room.summary));
        }
        // A room that is moving may have been seen twice.
        rooms.sort_by_key(|room| room.code);
        rooms.dedup_by_key(|room| room.code);
        let has_more = rooms.len() >= limit as usize;
        rooms.truncate(limit as usize - 1);
        Ok(RoomPage { next: rooms.last().filter(|_| has_more).map(|room| room.code.into()), rooms, missing })
    }

    pub(crate) async fn detail(&self, code: RoomCode) -> Result<RoomDetail, Refusal> {
        if let Some((node, mut detail)) = self.ask_owner::<RoomDetail>(code, &Question::Room(code)).await? {
            detail.summary.node = Some(node);
            return Ok(detail);
        }
        let filter = StoredRoomFilter { code: code.as_str(), limit: 1, ..StoredRoomFilter::default() };
        self.stored(filter).await?.pop().ok_or_else(|| no_such_room(code))
    }

    pub(crate) async fn close(&self, room: RoomCode, act: Act) -> Result<AuditEntry, Refusal> {
        let answer =
            self.ask_owner::<()>(room, &Question::Close { room, reason: act.reason.clone() }).await?;
        match (answer, self.fleet.cluster()) {
            (Some(_), _) => {}
            (None, Some(cluster)) => _ = cluster.delete_room(room).await.map_err(no_database)?,
            (None, None) => return Err(cannot_be_asked()),
        }
        act.log(Action::CloseRoom, room).await
    }

    pub(crate) async fn kick(&self, room: RoomCode, id: PersonId, act: Act) -> Result<AuditEntry, Refusal> {
        let answer = self.ask_owner(room, &Question::Kick { room, id, reason: act.reason.clone() }).await?;
        let (_, name): (_, String) = answer.ok_or_else(cannot_be_asked)?;
        act.log(Action::Kick, format!("{name} in {room}")).await
    }

    /// Gives the owner and its answer. `None` if the room has no owner that can be asked.
    async fn ask_owner<T: DeserializeOwned>(
        &self,
        code: RoomCode,
        question: &Question,
    ) -> Result<Option<(String, T)>, Refusal> {
        let own = || self.fleet.own.to_string();
        let Some(cluster) = self.fleet.cluster() else {
            return self.fleet.ask(&own(), question).await.map(|answer| Ok((own(), answer?))).transpose();
        };
        for _ in 0..LOOKS {
            let owner = match cluster.locate(code).await.map_err(no_database)? {
                Location::Nowhere => return Err(no_such_room(code)),
                Location::Here => Some(own()),
                Location::Node(node) => Some(node),
                Location::Moving => None,
            };
            if let Some(owner) = owner {
                match self.fleet.ask(&owner, question).await {
                    Some(Err(refusal)) if refusal.code == ErrorCode::RoomNotFound => {}
                    answer => return answer.map(|answer| Ok((owner, answer?))).transpose(),
                }
            }
            sleep(BETWEEN_LOOKS).await;
        }
        Ok(None)
    }

    /// One that only a later version can read is left out.
    async fn stored(&self, filter: StoredRoomFilter<'_>) -> Result<Vec<RoomDetail>, Refusal> {
        let Some(cluster) = self.fleet.cluster() else { return Ok(Vec::new()) };
        let read = |(node, SavedRoom { lease, setup, state, journal })| {
            let setup = RoomSetup::restore(&setup, &self.config.modes).ok()?;
            let room =
                Room::restore(lease.code, setup, (&state, journal), self.config.clone(), Instant::now());
            let mut detail = room.ok()?.saved_detail();
            detail.summary.node = node;
            Some(detail)
        };
        Ok(cluster.stored_rooms(filter).await.map_err(no_database)?.into_iter().filter_map(read).collect())
    }
}

fn cannot_be_asked() -> Refusal {
    Refusal::new(
        ErrorCode::Unavailable,
        "The room's node does not answer, or is of version 0.1.0, which cannot be asked.",
    )
}
