//! Whom a best score was made against. It is kept with the score, which outlives its match.

use super::name_holder::NameHolder;
use super::record::named;
use super::record::{ANONYMOUS, ParticipantV1};
use brickpong_protocol::BotLevel;
use brickpong_protocol::api::Opponent;
use serde::{Deserialize, Serialize};

/// People may come and go all through a match.
const MOST_OPPONENTS: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OpponentsV1(Vec<OpponentV1>);

#[derive(Serialize, Deserialize)]
struct OpponentV1 {
    /// Only so that the name can be forgotten.
    player: Option<String>,
    name: String,
    strength: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    level: Option<BotLevel>,
}

impl OpponentsV1 {
    /// Those who stayed longest in the other seats, in the order in which they came.
    pub(crate) fn of(seat: u8, participants: &[ParticipantV1]) -> OpponentsV1 {
        let mut others: Vec<_> = participants.iter().filter(|other| other.seat != seat).collect();
        others.sort_by_key(|other| std::cmp::Reverse(other.to.saturating_sub(other.from)));
        others.truncate(MOST_OPPONENTS);
        others.sort_by_key(|other| (other.from, other.seat));
        let opponents = others.into_iter().map(|other| OpponentV1 {
            player: other.player.clone(),
            name: other.name.clone(),
            strength: other.strength.clone(),
            level: other.level,
        });
        OpponentsV1(opponents.collect())
    }

    pub(crate) fn read(json: &str) -> OpponentsV1 {
        serde_json::from_str(json).unwrap_or_default()
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("opponents are plain data")
    }

    pub(crate) fn without(mut self, player: &str) -> OpponentsV1 {
        for opponent in self.0.iter_mut().filter(|opponent| opponent.player.as_deref() == Some(player)) {
            (opponent.player, opponent.name) = (None, ANONYMOUS.to_owned());
        }
        self
    }

    pub(crate) fn with_name_reset(mut self, holder: &NameHolder) -> OpponentsV1 {
        for OpponentV1 { player, name, strength, .. } in &mut self.0 {
            if strength.is_none() && holder.is(player.as_deref(), name) {
                *name = holder.imposed_name();
            }
        }
        self
    }

    pub(crate) fn into_live(self) -> Vec<Opponent> {
        let opponents = self.0.into_iter().map(|OpponentV1 { name, strength, level, .. }| Opponent {
            name,
            bot: strength.as_deref().and_then(named),
            level,
        });
        opponents.collect()
    }
}
