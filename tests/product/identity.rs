//! A player's key on the socket.

use crate::support::continuity::assert_kept;
use crate::support::{Expect, Server, join, refusal, start_match};
use brickpong_protocol::{ClientMessage, ErrorCode, Join, PlayerKey};
use std::io::Read;

const KEY: &str = "5ec2e75ec2e75ec2e75ec2e75ec2e7aa";

#[tokio::test]
async fn a_key_gives_an_id_that_everyone_sees_and_goes_nowhere_itself() {
    let server = Server::start(&["--log-level", "debug"]);
    let (code, [guest]) = server.room_with("sprint", ["Guest"]).await;
    let mut keyed = join(code, "Ada");
    keyed.key = Some(KEY.to_uppercase());
    let mut players = [guest, server.endpoint.join(keyed).await.unwrap()];
    let id = Some(KEY.parse::<PlayerKey>().unwrap().player_id());
    assert_eq!(players.each_ref().map(|player| player.welcome().unwrap().player), [None, id]);

    start_match(&mut players).await;
    assert_eq!(players[0].room().unwrap().seats[2].as_ref().unwrap().player, id);
    players[1].send(&ClientMessage::Rename { name: "Ada L".to_owned() }).await.unwrap();
    let result = players[0].game_over().await;
    assert_eq!((result.participants[2].player, &*result.participants[2].name), (id, "Ada L"));
    assert_kept(&server.endpoint, &result).await;

    let replay = server.endpoint.get(&format!("/api/matches/{}/replay", result.id)).await.unwrap().body;
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&replay[5..]).read_to_end(&mut unpacked).unwrap();
    for text in [String::from_utf8_lossy(&unpacked).into_owned(), server.log()] {
        assert!(!text.to_lowercase().contains(KEY));
    }
}

#[tokio::test]
async fn a_malformed_key_is_a_bad_message_that_does_not_repeat_it() {
    let server = Server::start(&[]);
    for key in ["", &KEY[1..], &KEY.replace('e', "x")] {
        let mut join = Join::new("Ada");
        join.key = Some(key.to_owned());
        let refused = server.endpoint.join(join).await;
        assert_eq!(
            refused.as_ref().unwrap_err().refusal().unwrap().message,
            "A player's key is 32 hexadecimal digits."
        );
        assert_eq!(refusal(refused), ErrorCode::BadMessage);
    }
}
