//! The stars that each player has ever earned on the boards of journeys. They outlive the matches.

use super::reading::History;
use crate::credit;
use crate::database::Bulk;
use crate::error::StoreError;
use crate::stored::RecordV1;
use brickpong_protocol::PlayerId;
use brickpong_protocol::modes::DRAFT_ID;
use std::collections::BTreeMap;

/// By the board's name, so that an operator can add boards to a journey, and reorder them.
#[derive(Debug, Default)]
pub struct Stars(BTreeMap<String, i64>);

impl Stars {
    /// A board's stars are counted from 0.
    pub fn has(&self, board: &str, star: usize) -> bool {
        self.0.get(board).is_some_and(|bits| bits >> star & 1 == 1)
    }
}

pub(super) fn add<'a>(records: impl Iterator<Item = &'a RecordV1>) -> Bulk<'static> {
    // Sorted, so that two nodes lock the same rows in the same order.
    let mut earned = BTreeMap::<(&str, &str, &str), i64>::new();
    for record in records.filter(|record| record.mode != DRAFT_ID) {
        let Some(board) = &record.journey else { continue };
        for player in record.players() {
            *earned.entry((player, &record.mode, &board.name)).or_default() |= credit::stars(record, player);
        }
    }
    Bulk::over(earned.into_iter().filter(|(_, bits)| *bits != 0))
        .text(|((player, ..), _)| player)
        .text(|((_, mode, _), _)| mode)
        .text(|((.., board), _)| board)
        .int(|(_, bits)| *bits)
        .sql(
            "INSERT INTO stars AS kept (player, mode, board, earned) {rows}
             ON CONFLICT (player, mode, board) DO UPDATE SET earned = kept.earned | excluded.earned",
        )
}

impl History {
    /// What these players have earned between them.
    pub async fn stars(&self, mode: &str, players: &[PlayerId]) -> Result<Stars, StoreError> {
        let sql = "WITH asked (who, journey) AS ({rows})
                   SELECT board, earned FROM asked JOIN stars ON player = who AND mode = journey";
        let asked = players.iter().map(|player| (player.to_string(), mode));
        let lookup = Bulk::over(asked).text(|(player, _)| player).text(|(_, mode)| mode).sql(sql);
        let rows: Vec<(String, i64)> = self.reader_after_writes().await?.fetch_bulk(&lookup).await?;
        let mut stars = Stars::default();
        for (board, bits) in rows {
            *stars.0.entry(board).or_default() |= bits;
        }
        Ok(stars)
    }
}
