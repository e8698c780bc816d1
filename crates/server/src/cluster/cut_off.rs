//! A node that has lost the database, while another has it, hands its rooms over through that one.
//!
//! Its waiting results and checkpoints go with them, so what its players were shown is what is stored. The rooms
//! then end here, and their players join again, at the new owner or through this node's relay.

use super::peers;
use brickpong_store::{Cluster, HandoverAnswer};
use std::time::Duration;
use tokio::time::sleep;
use tracing::warn;

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// Well past a heartbeat, and well within a lease. Looks are counted, and not time, so that a process that was
/// frozen first gets its chance to renew.
const LOOKS_WITHOUT_RENEWAL: u32 = 10;

pub(crate) async fn watch_for_cut_off(cluster: Cluster) {
    let (mut renewals, mut looks) = (0, 0);
    loop {
        sleep(BETWEEN_LOOKS).await;
        let latest = cluster.renewals();
        looks = if std::mem::replace(&mut renewals, latest) == latest { looks + 1 } else { 0 };
        if looks >= LOOKS_WITHOUT_RENEWAL {
            hand_over(&cluster).await;
        }
    }
}

async fn hand_over(cluster: &Cluster) -> Option<()> {
    let peer = peers::with_database(cluster).await?;
    let (handover, bytes) = cluster.begin_handover()?;
    let answer = peers::hand_over(cluster, &peer, bytes).await?;
    cluster.finish_handover(handover, answer);
    if answer != HandoverAnswer::TooSoon {
        let saved = answer == HandoverAnswer::Accepted;
        warn!(through = peer, saved, "this node alone has lost the database, and its rooms go to the others");
    }
    Some(())
}
