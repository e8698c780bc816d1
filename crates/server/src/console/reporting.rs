//! A player's report. The server looks the name up itself, so that nobody can be reported for what they never wrote.

use super::room_control::RoomControl;
use super::text::{REMARK_CHARS, bad, line};
use crate::admission::{Address, Budget};
use crate::refusals::no_database;
use brickpong_protocol::admin::NewReport;
use brickpong_protocol::{ErrorCode, PersonId, PlayerId, Refusal, RoomCode};
use brickpong_store::{
    DAILY_REPORTS_BY_ADDRESS, DAILY_REPORTS_BY_PLAYER, History, Ledger, Reporter, SharedModes, Topic,
};
use std::time::Instant;

pub(crate) struct Reporting {
    pub(crate) ledger: Ledger,
    pub(crate) history: History,
    pub(crate) shared_modes: SharedModes,
    pub(crate) rooms: RoomControl,
    pub(crate) limiter: Budget,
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
            NewReport { room: Some(room), person: Some(id), .. } => self.in_room(room, id).await?,
            NewReport { player: Some(player), .. } => self.of_player(player).await?,
            NewReport { mode: Some(id), .. } => self.of_mode(&id).await?,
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

    async fn in_room(&self, room: RoomCode, id: PersonId) -> Result<Option<Topic>, Refusal> {
        let person = self.rooms.detail(room).await?.people.into_iter().find(|person| person.id == id);
        let named = person.filter(|person| !person.name.is_empty());
        Ok(named.map(|person| Topic {
            shown: person.name,
            player: person.player,
            mode: None,
            room: Some(room),
        }))
    }

    async fn of_mode(&self, id: &str) -> Result<Option<Topic>, Refusal> {
        let found = self.shared_modes.find(&id.trim().to_lowercase()).await.map_err(no_database)?;
        Ok(found.map(|mode| Topic {
            shown: mode.title,
            player: mode.authors.first().copied(),
            mode: Some(mode.id),
            room: None,
        }))
    }

    async fn of_player(&self, player: PlayerId) -> Result<Option<Topic>, Refusal> {
        let shown = self.history.shown_name(player).await.map_err(no_database)?;
        Ok(shown.map(|shown| Topic { shown, player: Some(player), mode: None, room: None }))
    }
}
