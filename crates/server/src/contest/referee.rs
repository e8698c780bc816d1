//! Counts results and starts rounds. Every node has one, and it does not matter which of them comes first.

use super::tournament::Editor;
use brickpong_store::{Bookings, DailyBoards, Due, Ladder};
use futures_util::{StreamExt, stream};
use std::collections::BTreeSet;
use std::time::Duration;
use tokio::time::timeout;
use tracing::debug;

/// For what no result of this node's own announces: breaks that end, and the results of a node that has died.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// Each holds one of the node's four connections for requests.
const TOURNAMENTS_AT_ONCE: usize = 2;

pub(crate) struct Referee {
    pub(crate) bookings: Bookings,
    pub(crate) editor: Editor,
    pub(crate) ladder: Ladder,
    pub(crate) daily: DailyBoards,
}

impl Referee {
    pub(crate) async fn run(self) {
        loop {
            timeout(BETWEEN_LOOKS, self.bookings.result_written()).await.ok();
            self.settle(self.bookings.due().await.unwrap_or_default()).await;
        }
    }

    /// What fails is due again at the next look.
    async fn settle(&self, due: Vec<Due>) {
        let mut tournaments = BTreeSet::new();
        for each in due {
            let outcome = match each {
                Due::Ranked(id) => self.ladder.settle(&id).await,
                Due::Daily(id) => self.daily.settle(&id).await,
                Due::Tournament(code) => {
                    tournaments.insert(code);
                    continue;
                }
            };
            if let Err(cause) = outcome {
                debug!(%cause, "a result was not counted, and will be tried again");
            }
        }
        let advance = |code| async move { drop(self.editor.edit(code, &[]).await) };
        stream::iter(tournaments).for_each_concurrent(TOURNAMENTS_AT_ONCE, advance).await;
    }
}
