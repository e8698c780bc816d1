//! `compact` in a `join`.

use crate::support::{Expect, Server, join, start_match};
use brickpong_protocol::{Event, Format, Steering};

#[tokio::test]
async fn a_compact_player_has_the_same_view_from_fewer_updates() {
    let server = Server::start(&["--broadcast-hz", "5"]);
    let (code, []) = server.room_with("classic", []).await;
    let enter = async |compact| {
        let mut join = join(code, "Finger");
        (join.format, join.compact) = (Format::Binary, compact);
        server.endpoint.join(join).await.unwrap()
    };
    let mut players = [enter(true).await, enter(false).await];
    start_match(&mut players).await;
    let (seat, mut paddle_updates, mut own_acks) = (players[0].seat().unwrap(), [0, 0], 0);
    for step in 0..12 {
        for player in &mut players {
            player.steer(Steering::Target(256 * (300 + 15 * step))).await.unwrap();
        }
        let batches = [players[0].batch().await, players[1].batch().await];
        assert_eq!(players[0].view().unwrap().snapshot(), players[1].view().unwrap().snapshot());
        for (count, batch) in paddle_updates.iter_mut().zip(&batches) {
            *count +=
                batch.updates.iter().filter(|update| matches!(update.event, Event::Paddle { .. })).count();
        }
        for update in &batches[0].updates {
            if let Event::Ack { seat: acked, .. } = update.event {
                assert_eq!(acked, seat);
                own_acks += 1;
            }
        }
    }
    assert!(own_acks > 0 && paddle_updates[0] < paddle_updates[1], "{own_acks} {paddle_updates:?}");
}
