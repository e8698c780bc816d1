//! The query of a list: `mode`, `table`, `before` and `limit`.

use super::failure::Failure;
use crate::modes::Modes;
use axum::Json;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use brickpong_protocol::PlayerId;
use brickpong_protocol::api::MatchPage;
use brickpong_store::{Audience, History, MatchFilter};
use serde::Deserialize;

const USUAL_PAGE: u32 = 20;
const LONGEST_PAGE: u32 = 100;

#[derive(Deserialize)]
pub(super) struct Paging {
    mode: Option<String>,
    table: Option<String>,
    before: Option<String>,
    limit: Option<u32>,
}

impl<S: Sync> FromRequestParts<S> for Paging {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Paging, Failure> {
        Ok(Query::try_from_uri(&request.uri)?.0)
    }
}

impl Paging {
    pub(super) fn limit(&self) -> u32 {
        self.limit.unwrap_or(USUAL_PAGE).clamp(1, LONGEST_PAGE)
    }

    pub(super) fn table(&self) -> Option<String> {
        self.table.clone().filter(|table| !table.is_empty())
    }

    /// A mode that is no longer offered still has its history.
    pub(super) fn mode(&self, modes: &Modes) -> Option<String> {
        let typed = self.mode.as_deref().filter(|mode| !mode.is_empty())?;
        let offered = modes.named(Some(typed)).ok().map(|mode| mode.name().to_owned());
        Some(offered.or_else(|| modes.shared_id(typed)).unwrap_or_else(|| typed.replace('\0', "")))
    }

    /// A page of one player's matches, or of everyone's public ones.
    pub(super) async fn page(
        &self,
        history: &History,
        modes: &Modes,
        player: Option<(PlayerId, Audience)>,
    ) -> Result<Json<MatchPage>, Failure> {
        let (mode, before) = (self.mode(modes), self.before.as_deref().filter(|cursor| !cursor.is_empty()));
        Ok(Json(
            history
                .matches(MatchFilter { player, mode: mode.as_deref(), before, limit: self.limit() })
                .await?,
        ))
    }
}
