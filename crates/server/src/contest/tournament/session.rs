//! The socket of an entrant, or of someone who only listens.

use super::command::{Command, refusal};
use super::feeds::{Feed, TournamentFeeds};
use crate::contest::waiting::WaitingSocket;
use crate::refusals::NAME_IS_LOCKED;
use crate::socket::CloseReason;
use brickpong_contest::tournament::TournamentError;
use brickpong_protocol::{
    ClientMessage, ErrorCode, Join, PlayerId, Refusal, RoomCode, ServerMessage, clean_name,
};
use std::time::Duration;
use tokio::time::{Instant, sleep_until};

/// Changes in this time go out as one message. A new seat does not wait.
const BETWEEN_NEWS: Duration = Duration::from_millis(400);

pub(in crate::contest) struct Session<'a> {
    pub(in crate::contest) feeds: &'a TournamentFeeds,
    pub(in crate::contest) code: RoomCode,
    /// `None` for a spectator.
    pub(in crate::contest) player: Option<PlayerId>,
    /// Counts an entry against the client's address.
    pub(in crate::contest) admit: &'a (dyn Fn() -> Result<(), Refusal> + Sync),
}

impl Session<'_> {
    pub(in crate::contest) async fn serve(
        &self,
        socket: &mut WaitingSocket<'_>,
        join: &Join,
    ) -> Result<CloseReason, Refusal> {
        let mut feed = self.enter(join).await?;
        let (mut told_revision, mut told_seat, mut next_news) = (None, None, Instant::now());
        loop {
            let view = feed.borrow_and_update().clone();
            if self.player.is_some_and(|player| view.is_removed(player)) {
                return Err(refusal(TournamentError::Removed, ErrorCode::Kicked));
            }
            let new_seat = self
                .player
                .and_then(|player| view.seat_of(player))
                .filter(|&seat| told_seat.as_ref() != Some(seat));
            if new_seat.is_some() || told_revision != Some(view.revision()) && next_news <= Instant::now() {
                next_news = Instant::now() + BETWEEN_NEWS;
                // A client that is not reading gets the newest news when it reads again.
                if new_seat.is_some() || !socket.is_behind() {
                    socket.send(&ServerMessage::Tournament(Box::new(view.news(self.player))));
                    told_revision = Some(view.revision());
                }
            }
            if let Some(seat) = new_seat {
                socket.send(&ServerMessage::Reserved(seat.clone()));
                told_seat = Some(seat.clone());
            }
            tokio::select! {
                () = sleep_until(next_news), if told_revision != Some(view.revision()) => {}
                changed = feed.changed() => if changed.is_err() {
                    // Asking again tells why the feed has ended. The code was right, so this is no wrong guess.
                    match self.feeds.ask(self.code, None).await {
                        Ok(again) => feed = again,
                        Err(refusal) => return Ok(socket.refuse(refusal)),
                    }
                },
                message = socket.next() => match message {
                    Ok(ClientMessage::Leave) => return self.withdraw().await,
                    Ok(ClientMessage::Ready) => self.enter_again(socket, "").await,
                    Ok(ClientMessage::Rename { name }) if !socket.may_be_named(&name) => {
                        socket.send(&ServerMessage::Ignored { reason: NAME_IS_LOCKED.to_owned() })
                    }
                    Ok(ClientMessage::Rename { name }) => self.enter_again(socket, &name).await,
                    Ok(_) => socket.object(),
                    Err(reason) => return Ok(reason),
                },
            }
        }
    }

    async fn enter(&self, join: &Join) -> Result<Feed, Refusal> {
        let enter = |player| Command::Enter {
            player,
            name: clean_name(&join.name),
            program: join.bot,
            admission: (self.admit)(),
        };
        let feed = self.feeds.ask(self.code, self.player.filter(|_| !join.resume).map(enter)).await?;
        // An entrant is let in past every limit. Anyone else who resumes may be guessing at codes.
        if join.resume && self.player.is_some_and(|player| !feed.borrow().has_entrant(player)) {
            (self.admit)()?;
        }
        Ok(feed)
    }

    /// Past the rate of entries it costs no transaction.
    async fn enter_again(&self, socket: &mut WaitingSocket<'_>, name: &str) {
        let Some(player) = self.player else { return socket.object() };
        let outcome = match (self.admit)() {
            Ok(()) => {
                self.feeds
                    .ask(
                        self.code,
                        Some(Command::Enter {
                            player,
                            name: clean_name(name),
                            program: false,
                            admission: Ok(()),
                        }),
                    )
                    .await
            }
            Err(refusal) => Err(refusal),
        };
        if let Err(refusal) = outcome {
            socket.send(&ServerMessage::Ignored { reason: refusal.message });
        }
    }

    async fn withdraw(&self) -> Result<CloseReason, Refusal> {
        self.feeds.ask(self.code, self.player.map(Command::Withdraw)).await.map(|_| CloseReason::Left)
    }
}
