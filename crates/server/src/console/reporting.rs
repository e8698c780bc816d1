//! A player's report. The server looks the name up itself, so that nobody can be reported for what they never wrote.

use super::question::RoomQuery;
use super::room_control::RoomControl;
use super::text::{REMARK_CHARS, bad, line};
use crate::admission::{Address, RequestLimiter};
use crate::refusals::no_database;
use brickpong_protocol::admin::{NewReport, RoomPerson};
use brickpong_protocol::{ErrorCode, PlayerId, Refusal, RoomCode};
use brickpong_store::{DAILY_REPORTS_BY_ADDRESS, DAILY_REPORTS_BY_PLAYER, History, Ledger, Reporter, Topic};
use std::time::Instant;

pub(crate) struct Reporting {
    pub(crate) ledger: Ledger,
    pub(crate) history: History,
    pub(crate) rooms: RoomControl,
    pub(crate) limiter: RequestLimiter,
}

impl Reporting {
    pub(crate) async fn file(
        &self,
        report: NewReport,
        player: PlayerId,
        address: Address,
    ) -> Result<(), Refusal> {
        self.limiter.allow(address, Instant::now())?;
        let note = line("note", report.note.as_deref(), REMARK_CHARS)?;
        let topic = match report {
            NewReport { room: Some(room), person: Some(id), .. } => {
                self.in_room(room, |person| person.id == id).await?
            }
            NewReport { player: Some(player), .. } => self.of_player(player).await?,
            _ => return Err(bad("A report needs a `player`, a `room` with a `person`, or a `mode`.")),
        };
        let topic = topic.ok_or_else(|| {
            Refusal::new(ErrorCode::NotFound, "There is no such name or mode, or no longer.")
        })?;
        let by = Reporter { player, source: address.short_hash() };
        if self.ledger.report(&topic, &by, &note).await.map_err(no_database)? {
            return Ok(());
        }
        let cause = format!(
            "One player may make {DAILY_REPORTS_BY_PLAYER} reports a day at most, and one address {DAILY_REPORTS_BY_ADDRESS}."
        );
        Err(Refusal::new(ErrorCode::RateLimited, cause))
    }

    async fn in_room(
        &self,
        room: RoomCode,
        is_meant: impl Fn(&RoomPerson) -> bool,
    ) -> Result<Option<Topic>, Refusal> {
        let person = self.rooms.detail(room).await?.people.into_iter().find(is_meant);
        let named = person.filter(|person| !person.name.is_empty());
        Ok(named.map(|person| Topic {
            shown: person.name,
            player: person.player,
            mode: None,
            room: Some(room),
        }))
    }

    /// By their stored name, or failing one, by their name in some room.
    async fn of_player(&self, player: PlayerId) -> Result<Option<Topic>, Refusal> {
        if let Some(shown) = self.history.shown_name(player).await.map_err(no_database)? {
            return Ok(Some(Topic { shown, player: Some(player), mode: None, room: None }));
        }
        let found = self.rooms.list(RoomQuery { term: player.into(), after: None, limit: 1 }, None).await?;
        let Some(room) = found.rooms.first() else { return Ok(None) };
        self.in_room(room.code, |person| person.player == Some(player)).await
    }
}
