//! A player with a key, and what their client does.

use crate::support::{Expect, eventually, join};
use brickpong_client::{Client, Endpoint, Error};
use brickpong_protocol::api::{MatchPage, MatchRecord};
use brickpong_protocol::contest::{Reserved, TournamentNews, TournamentPhase};
use brickpong_protocol::{ClientMessage, GameOver, Join, PlayerId, PlayerKey, RoomCode, ServerMessage};
use std::time::Duration;

/// Known by a number, from which their key and name follow.
#[derive(Clone, Copy)]
pub(crate) struct Player(pub(crate) usize);

impl Player {
    pub(crate) fn id(self) -> PlayerId {
        self.key().parse::<PlayerKey>().unwrap().player_id()
    }

    pub(crate) fn bearing_key(self, endpoint: &Endpoint) -> Endpoint {
        endpoint.clone().with_header("authorization", format!("Bearer {}", self.key()))
    }

    /// Newest first.
    pub(crate) async fn matches(self, endpoint: &Endpoint) -> Vec<MatchRecord> {
        self.bearing_key(endpoint).get("/api/me/matches").await.unwrap().json::<MatchPage>().unwrap().matches
    }

    /// A socket on which their `join` has been sent, as `change` leaves it.
    pub(crate) async fn ask(self, endpoint: &Endpoint, change: impl FnOnce(&mut Join)) -> Client {
        self.try_ask(endpoint, change).await.unwrap()
    }

    /// Returns once the entry is confirmed.
    pub(crate) async fn enter(self, endpoint: &Endpoint, code: RoomCode) -> Client {
        let mut client = self.ask(endpoint, |join| join.tournament = Some(code.to_string())).await;
        assert_eq!(news(&mut client, |_| true).await.you.unwrap().standing.player, self.id());
        client
    }

    /// Plays every match to its end, on whichever nodes answer, and returns when the tournament is finished.
    pub(crate) async fn play_through(self, nodes: &[Endpoint], code: RoomCode) {
        for node in nodes.iter().cycle().skip(self.0) {
            if let Ok(mut client) = self.try_ask(node, |join| join.tournament = Some(code.to_string())).await
            {
                while let Ok(message) = client.next().await {
                    match message {
                        ServerMessage::Tournament(news)
                            if news.summary.phase == TournamentPhase::Finished =>
                        {
                            return;
                        }
                        ServerMessage::Reserved(seat) if try_to_play(node, &seat).await.is_err() => break,
                        _ => {}
                    }
                }
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub(crate) fn key(self) -> String {
        format!("{:032x}", self.0)
    }

    async fn try_ask(self, endpoint: &Endpoint, change: impl FnOnce(&mut Join)) -> Result<Client, Error> {
        let (mut client, mut join) = (endpoint.connect().await?, Join::new(format!("P{}", self.0)));
        join.key = Some(self.key());
        change(&mut join);
        client.send(&ClientMessage::Join(join)).await?;
        Ok(client)
    }
}

pub(crate) async fn news(client: &mut Client, holds: impl Fn(&TournamentNews) -> bool) -> TournamentNews {
    let pick = |message| match message {
        ServerMessage::Tournament(news) if holds(&news) => Some(*news),
        _ => None,
    };
    client.until(pick).await
}

pub(crate) async fn reserved(client: &mut Client) -> Reserved {
    client.until(|message| if let ServerMessage::Reserved(seat) = message { Some(seat) } else { None }).await
}

pub(crate) fn seat_join(seat: &Reserved) -> Join {
    let mut message = join(seat.room, "");
    message.token = Some(seat.token.clone());
    message
}

/// Takes the seat, and says `ready`.
pub(crate) async fn sit(endpoint: &Endpoint, seat: &Reserved) -> Client {
    eventually("the room takes its player", async || match try_to_sit(endpoint, seat).await {
        Err(error) if error.is_passing() => None,
        outcome => Some(outcome.unwrap()),
    })
    .await
}

/// The loser takes their seat and leaves it, so the match is over at once.
pub(crate) async fn walkover(winner: (&Endpoint, &Reserved), loser: (&Endpoint, &Reserved)) -> GameOver {
    sit(loser.0, loser.1).await.leave().await.unwrap();
    sit(winner.0, winner.1).await.game_over().await
}

async fn try_to_sit(endpoint: &Endpoint, seat: &Reserved) -> Result<Client, Error> {
    let mut client = endpoint.join(seat_join(seat)).await?;
    client.send(&ClientMessage::Ready).await?;
    Ok(client)
}

async fn try_to_play(endpoint: &Endpoint, seat: &Reserved) -> Result<(), Error> {
    let mut client = try_to_sit(endpoint, seat).await?;
    while !matches!(client.next().await?, ServerMessage::GameOver(_)) {}
    Ok(())
}
