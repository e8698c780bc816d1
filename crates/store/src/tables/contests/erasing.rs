//! Taking a player out of tournaments, ratings and the daily board.

use crate::database::Value::Text;
use crate::database::{Connection, Lock};
use crate::error::StoreError;
use crate::stored::ANONYMOUS;
use brickpong_protocol::PlayerId;

pub(crate) async fn is_stored(connection: &mut Connection, player: &str) -> Result<bool, StoreError> {
    let sql = "SELECT 1 WHERE EXISTS (SELECT 1 FROM entrants WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM booked_seats WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM tickets WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM ratings WHERE player = $1)
                   OR EXISTS (SELECT 1 FROM daily_scores WHERE player = $1)";
    Ok(!connection.fetch::<()>(sql, &[Text(player)]).await?.is_empty())
}

/// Call it once no match names the player, or one that is counted later would bring them back. A tournament keeps
/// their results, under an id that no key has.
pub(crate) async fn erase(connection: &mut Connection, player: &str) -> Result<(), StoreError> {
    connection.begin().await?;
    // Their rows are locked first, as by every other change to a tournament.
    let sql = "UPDATE tournaments SET revision = revision + 1 WHERE code IN (SELECT tournament FROM entrants WHERE player = $1)";
    connection.execute(sql, &[Text(player)]).await?;
    connection.lock(Lock::History).await?;
    let stand_in = PlayerId::from(rand::random::<[u8; 12]>()).to_string();
    let sql = "UPDATE entrants SET player = $2, name = $3 WHERE player = $1";
    connection.execute(sql, &[Text(player), Text(&stand_in), Text(ANONYMOUS)]).await?;
    for sql in [
        "DELETE FROM booked_seats WHERE player = $1",
        "DELETE FROM tickets WHERE player = $1",
        "DELETE FROM ratings WHERE player = $1",
        "DELETE FROM rating_changes WHERE player = $1",
        "DELETE FROM daily_scores WHERE player = $1",
    ] {
        connection.execute(sql, &[Text(player)]).await?;
    }
    connection.commit().await
}
