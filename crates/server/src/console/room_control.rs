//! Finding rooms on every node, and acting on one.

use super::audit::Act;
use super::fleet::{Fleet, Membership};
use super::question::{Question, RoomQuery};
use crate::refusals::{no_database, no_such_room};
use crate::room::{Room, RoomConfig, RoomSetup, SearchTerm};
use brickpong_protocol::admin::{Action, AuditEntry, RoomDetail, RoomPage, RoomSummary, SetAsideRooms};
use brickpong_protocol::{ErrorCode, PersonId, Refusal, RoomCode};
use brickpong_store::{Location, SavedRoom, StoredRoomFilter, UnreadableRooms};
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::sleep;

/// How many times to look for a room that is moving between nodes.
const LOOKS: usize = 10;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// A room whose node cannot be asked is read from its last checkpoint. Cheap to clone.
#[derive(Clone)]
pub(crate) struct RoomControl {
    pub(crate) fleet: Fleet,
    pub(crate) config: Arc<RoomConfig>,
    pub(crate) unreadable: UnreadableRooms,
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

    pub(crate) async fn set_aside(&self) -> Result<SetAsideRooms, Refusal> {
        self.unreadable.list().await.map_err(no_database)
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
        let outcome =
            match self.ask_owner::<()>(room, &Question::Close { room, reason: act.reason.clone() }).await {
                Ok(None) => self.delete(room).await,
                answer => answer.map(drop),
            };
        act.conclude(Action::CloseRoom, room.into(), outcome).await
    }

    pub(crate) async fn kick(&self, room: RoomCode, id: PersonId, act: Act) -> Result<AuditEntry, Refusal> {
        let answer = self.ask_owner(room, &Question::Kick { room, id, reason: act.reason.clone() }).await;
        let name =
            answer.and_then(|answer| answer.ok_or_else(cannot_be_asked)).map(|(_, name): (_, String)| name);
        let target = format!("{} in {room}", name.clone().unwrap_or_else(|_| format!("person {}", id.0)));
        act.conclude(Action::Kick, target, name.map(drop)).await
    }

    /// Deletes a room from the database without asking its owner. A room that is moving is left alone, as its last
    /// writes may be on their way.
    async fn delete(&self, room: RoomCode) -> Result<(), Refusal> {
        let cluster = self.fleet.cluster().ok_or_else(cannot_be_asked)?;
        if cluster.locate(room).await.map_err(no_database)? == Location::Moving {
            return Err(Refusal::new(
                ErrorCode::Unavailable,
                "The room is moving to another node. Try again in a moment.",
            ));
        }
        cluster.delete_room(room).await.map(drop).map_err(no_database)
    }

    /// Gives the owner and its answer. `None` if the room has no owner that can be asked.
    async fn ask_owner<T: DeserializeOwned>(
        &self,
        code: RoomCode,
        question: &Question,
    ) -> Result<Option<(String, T)>, Refusal> {
        let own = || self.fleet.own.to_string();
        let Some(cluster) = self.fleet.cluster().filter(|cluster| cluster.is_connected()) else {
            return self.ask_everyone(code, question).await;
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

    /// Asks every node, for when the database cannot say which one has the room.
    async fn ask_everyone<T: DeserializeOwned>(
        &self,
        code: RoomCode,
        question: &Question,
    ) -> Result<Option<(String, T)>, Refusal> {
        let members = self.fleet.membership().await.members;
        let answers = join_all(members.iter().map(|member| self.fleet.ask(&member.address, question))).await;
        let mut outcome = Err(no_such_room(code));
        for (member, answer) in members.iter().zip(answers) {
            match answer {
                Some(Err(refusal)) if refusal.code == ErrorCode::RoomNotFound => {}
                Some(answer) => return Ok(Some((member.address.clone(), answer?))),
                None => outcome = Ok(None),
            }
        }
        outcome
    }

    /// Reads rooms from their checkpoints. One that only a later version can read is left out.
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
    Refusal::new(ErrorCode::Unavailable, "The room's node does not answer.")
}
