//! A node that has lost the database, while another has it, hands its rooms over through that one.
//!
//! The other node first holds this one's lease, so that nobody adopts the rooms from older checkpoints. The rooms then
//! stop, and only after that are their results and checkpoints sent. So all that players were shown is stored.

use super::links::Link;
use super::relays::Relays;
use crate::link::{Packet, PeerQuestion};
use crate::worker::Workers;
use brickpong_store::HandoverAnswer;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::{sleep, timeout};
use tracing::warn;

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// How many checks must find the lease unrenewed before a handover begins. That is longer than a heartbeat, and early
/// enough to reach a slow node within the lease. Checks are counted instead of time, so that a process that was frozen
/// gets a chance to renew first.
const LOOKS_WITHOUT_RENEWAL: u32 = 6;
const PATIENCE: Duration = Duration::from_secs(6);
/// The rooms stand still meanwhile. After this many tries they are left to go on from their stored checkpoints.
const TRIES: u32 = 3;
const LONGEST_TRY: Duration = Duration::from_secs(60);
/// Each piece must arrive within the 3.5 s for which the lease is held. So pieces start small, and grow only while they
/// take no more than `QUICK_PIECE` longer than the fastest did. That measures the link's bandwidth apart from its
/// delay.
const SMALLEST_PIECE: usize = 2 << 10;
const LARGEST_PIECE: usize = 1 << 20;
const QUICK_PIECE: Duration = Duration::from_millis(300);

pub(crate) async fn watch_for_cut_off(relays: Arc<Relays>, workers: Workers) {
    let (mut renewals, mut looks, mut tries) = (0, 0, 0);
    loop {
        sleep(BETWEEN_LOOKS).await;
        let latest = relays.cluster.renewals();
        if std::mem::replace(&mut renewals, latest) != latest {
            (looks, tries) = (0, 0);
            continue;
        }
        looks += 1;
        if looks < LOOKS_WITHOUT_RENEWAL || !relays.cluster.has_work() {
            continue;
        }
        let hold = PeerQuestion::HoldLease { node: relays.cluster.id() };
        match relays.ask_any(usize::MAX, &hold, PATIENCE).await {
            None | Some((_, HandoverAnswer::TooSoon)) => {}
            Some((peer, HandoverAnswer::Accepted)) if tries < TRIES => {
                tries += 1;
                workers.hand_on_rooms().await;
                _ = timeout(LONGEST_TRY, hand_over(&relays, &peer, &hold)).await;
            }
            Some(_) => {
                relays.cluster.finish_handover(relays.cluster.begin_handover().0, HandoverAnswer::TooLate);
                warn!("this node alone has lost the database, and its rooms go on from their checkpoints");
            }
        }
    }
}

async fn hand_over(relays: &Relays, peer: &str, hold: &PeerQuestion) -> Option<()> {
    let link = relays.links.link_to(peer, PATIENCE).await?;
    let (handover, bytes) = relays.cluster.begin_handover();
    let answer = send(&link, &bytes, hold).await?;
    relays.cluster.finish_handover(handover, answer);
    if answer != HandoverAnswer::TooSoon {
        let (through, bytes, saved) = (&link.node, bytes.len(), answer == HandoverAnswer::Accepted);
        warn!(through, bytes, saved, "this node alone has lost the database, and its rooms go to the others");
    }
    Some(())
}

/// One piece at a time, so that relayed clients' packets pass between them.
async fn send(link: &Link, handover: &[u8], hold: &PeerQuestion) -> Option<HandoverAnswer> {
    let (mut rest, mut size, mut fastest) = (handover, SMALLEST_PIECE, Duration::MAX);
    loop {
        let (is_first, began) = (rest.len() == handover.len(), Instant::now());
        link.sender.send(&Packet::Piece { is_first, bytes: rest.split_off(..size.min(rest.len()))? });
        let question = if rest.is_empty() { PeerQuestion::HandOver } else { hold.clone() };
        let answer = serde_json::from_slice(&link.ask(question, PATIENCE).await?).ok()?;
        if rest.is_empty() || answer != HandoverAnswer::Accepted {
            return Some(answer);
        }
        let took = began.elapsed();
        fastest = fastest.min(took);
        size = if took < fastest + QUICK_PIECE { size * 2 } else { size / 2 }
            .clamp(SMALLEST_PIECE, LARGEST_PIECE);
    }
}
