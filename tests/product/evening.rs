//! A room that lasts an evening: a host with no seat, a queue, rotation, a kick and a lock.

use crate::support::continuity::come_back;
use crate::support::{Expect, Server, join, refusal, spectate};
use brickpong_client::{Client, Endpoint};
use brickpong_protocol::api::CreatedRoom;
use brickpong_protocol::{
    ClientMessage, ErrorCode, Join, Phase, RoomCode, Rotation, Seat, ServerMessage, TallyRow,
};

/// The big screen is the host. Of players 0 to 6, the last was kicked.
pub(crate) struct Evening {
    code: RoomCode,
    screen: Client,
    players: Vec<Client>,
}

fn player(code: RoomCode, number: usize) -> Join {
    let mut join = join(code, &format!("P{number}"));
    join.key = Some(format!("{number:032x}"));
    join
}

async fn tally_where(client: &mut Client, holds: impl Fn(&[TallyRow]) -> bool) -> Vec<TallyRow> {
    client
        .until(
            |message| {
                if let ServerMessage::Tally { rows } = message { holds(&rows).then_some(rows) } else { None }
            },
        )
        .await
}

impl Evening {
    /// Changes the mode, and plays one match.
    pub(crate) async fn begin(at: &Endpoint) -> Evening {
        let CreatedRoom { code, host_key, .. } =
            at.post("/api/rooms", r#"{"mode":"classic"}"#).await.unwrap().json().unwrap();
        let mut players = Vec::new();
        for number in 0..7 {
            players.push(at.join(player(code, number)).await.unwrap());
        }
        assert_eq!(
            players.iter().filter_map(Client::seat).collect::<Vec<_>>(),
            [Seat::RIGHT, Seat::LEFT, Seat::TOP, Seat::BOTTOM]
        );
        assert_eq!(refusal(at.join(join(code, "Bot")).await), ErrorCode::RoomFull);

        let mut screen = spectate(code);
        screen.host_key = host_key;
        let mut screen = at.join(screen).await.unwrap();
        let mut pest = players.pop().unwrap();
        for message in [
            ClientMessage::KickPerson { id: pest.welcome().unwrap().id.unwrap() },
            ClientMessage::SetMode { mode: "sprint".to_owned() },
            ClientMessage::SetRotation { rotation: Rotation::Everyone },
            ClientMessage::Lock { locked: true },
            ClientMessage::Start,
        ] {
            screen.send(&message).await.unwrap();
        }
        assert_eq!(pest.ending().await, (Some(ErrorCode::Kicked), Some(1008)));
        screen.phase(Phase::Countdown).await;
        screen.send(&ClientMessage::SetMode { mode: "arena".to_owned() }).await.unwrap();
        screen.until(|message| matches!(message, ServerMessage::Ignored { .. }).then_some(())).await;
        for player in &mut players {
            player.phase(Phase::Results).await;
        }
        Evening { code, screen, players }
    }

    /// After the room's server has stopped: everyone comes back here, and plays a second match.
    pub(crate) async fn go_on(mut self, at: &Endpoint) {
        for client in self.players.iter_mut().chain([&mut self.screen]) {
            assert_eq!(client.ending().await.0, Some(ErrorCode::Restarting));
            come_back(client, at).await;
        }
        assert_eq!(refusal(at.join(player(self.code, 6)).await), ErrorCode::Kicked);
        assert_eq!(refusal(at.join(player(self.code, 7)).await), ErrorCode::RoomLocked);
        let id = self.screen.welcome().unwrap().id;
        let room = self.screen.room_where(|room| room.host_id == id).await;
        assert_eq!((&*room.mode, room.rotation), ("sprint", Rotation::Everyone));
        assert_eq!(room.seats.map(|seat| seat.unwrap().name), ["P4", "P2", "P5", "P3"]);

        self.screen.send(&ClientMessage::Start).await.unwrap();
        let rows = tally_where(&mut self.screen, |rows| rows.len() == 6).await;
        let mut played: Vec<_> = rows.iter().map(|row| (&*row.name, row.matches)).collect();
        played.sort();
        assert_eq!(played, [("P0", 1), ("P1", 1), ("P2", 2), ("P3", 2), ("P4", 1), ("P5", 1)]);
    }
}

#[tokio::test]
async fn an_evening_outlasts_a_restart() {
    let folder = tempfile::TempDir::new().unwrap();
    let database = format!("sqlite:{}", folder.path().join("evening.db").display());
    let mut first = Server::start(&["--database", &database]);
    let evening = Evening::begin(&first.endpoint).await;
    first.stop().await;
    let second = Server::start(&["--database", &database]);
    evening.go_on(&second.endpoint).await;
}
