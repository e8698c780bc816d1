//! A tournament's organiser, who also checks its standings.

use crate::support::eventually;
use brickpong_client::{Endpoint, Error, Response};
use brickpong_protocol::RoomCode;
use brickpong_protocol::api::MatchRecord;
use brickpong_protocol::contest::{CreatedTournament, Tournament};
use serde_json::{Value, json};
use std::cmp::Ordering;
use std::collections::HashMap;

pub(crate) struct Organiser {
    pub(crate) code: RoomCode,
    pub(crate) host_key: String,
    pub(crate) endpoint: Endpoint,
}

impl Organiser {
    pub(crate) async fn create(endpoint: &Endpoint, body: Value) -> Result<Organiser, Error> {
        let CreatedTournament { code, host_key, .. } =
            endpoint.post("/api/tournaments", body.to_string()).await?.json()?;
        Ok(Organiser { code, host_key, endpoint: endpoint.clone() })
    }

    pub(crate) async fn order(&self, action: &str, body: Value) -> Result<Tournament, Error> {
        self.send(action, &body).await.json()
    }

    pub(crate) async fn send(&self, action: &str, body: &Value) -> Response {
        let endpoint =
            self.endpoint.clone().with_header("authorization", format!("Bearer {}", self.host_key));
        endpoint.post(&format!("/api/tournaments/{}/{action}", self.code), body.to_string()).await.unwrap()
    }

    pub(crate) async fn start(&self) -> Tournament {
        self.order("start", json!({})).await.unwrap()
    }

    /// It waits out a node that is down.
    pub(crate) async fn sees(&self, holds: impl Fn(&Tournament) -> bool) -> Tournament {
        let path = format!("/api/tournaments/{}", self.code);
        eventually("the tournament gets there", async || {
            self.endpoint.get(&path).await.ok()?.json().ok().filter(&holds)
        })
        .await
    }

    /// For a Swiss of duels that were all played: the points are those of the stored matches, each counted once.
    pub(crate) async fn assert_points_follow_from_the_matches(&self, tournament: &Tournament) {
        let mut points = HashMap::new();
        for round in &tournament.rounds {
            round.byes.iter().for_each(|&player| *points.entry(player).or_default() += 1.0);
            for table in &round.matches {
                let path = format!("/api/matches/{}", table.id.as_ref().unwrap());
                let result = self.endpoint.get(&path).await.unwrap().json::<MatchRecord>().unwrap().result;
                let rank = |index: usize| {
                    let stay = result
                        .participants
                        .iter()
                        .find(|stay| stay.player == Some(table.players[index]))
                        .unwrap();
                    let has_played = !stay.left && stay.minded * 2 <= result.outcome.ticks;
                    result.outcome.stats[stay.seat.index()]
                        .filter(|_| has_played)
                        .map_or(u8::MAX, |stats| stats.rank)
                };
                for own in 0..2 {
                    *points.entry(table.players[own]).or_default() += match rank(own).cmp(&rank(1 - own)) {
                        Ordering::Less => 1.0,
                        Ordering::Equal if rank(own) < u8::MAX => 0.5,
                        _ => 0.0,
                    };
                }
            }
        }
        assert_eq!(
            points,
            HashMap::from_iter(tournament.standings.iter().map(|row| (row.player, row.points)))
        );
    }
}
