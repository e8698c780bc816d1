//! A `join` that asks for a tournament, a ranked match, a challenge or the daily board. Any node serves it itself.

use super::daily::DailyChallenge;
use super::ranked::{Matchmaker, RankedQueue};
use super::tournament::{self, TournamentFeeds};
use super::waiting::WaitingSocket;
use crate::admission::{Address, Budget, GuessLimiter, Moderation, Visitor};
use crate::manager::Rooms;
use crate::modes::Modes;
use crate::session::{check_protocol, player_of};
use crate::socket::{CloseReason, Socket};
use brickpong_protocol::{ErrorCode, Join, PlayerId, Refusal, ServerMessage, clean_name};
use brickpong_store::NamedPlayer;
use std::time::Instant;
use tokio_util::sync::CancellationToken;

pub(crate) struct ContestSessions {
    pub(crate) tournaments: TournamentFeeds,
    pub(crate) ranked: RankedQueue,
    pub(crate) matchmaker: Matchmaker,
    pub(crate) daily: DailyChallenge,
    pub(crate) modes: Modes,
    pub(crate) rooms: Rooms,
    pub(crate) guesses: GuessLimiter,
    pub(crate) entries: Budget,
    pub(crate) moderation: Moderation,
    pub(crate) stopping: CancellationToken,
}

impl ContestSessions {
    /// A `join` that names a room is for that room, whatever else it has.
    pub(crate) fn is_wanted_by(join: &Join) -> bool {
        join.room.as_deref().is_none_or(|code| code.trim().is_empty()) && wishes(join) > 0
    }

    /// Serves the socket until it ends.
    pub(crate) async fn serve(&self, socket: &mut Socket, join: Join, address: Address) -> CloseReason {
        let visitor = Visitor { address: Some(address), player: player_of(&join).ok().flatten() };
        let (stopping, moderation) = (&self.stopping, &self.moderation);
        let mut socket = WaitingSocket { socket, stopping, moderation, visitor, announced: None };
        match self.run(&mut socket, join, address).await {
            Ok(reason) => reason,
            Err(refusal) => socket.refuse(self.guesses.count(address, refusal, Instant::now())),
        }
    }

    async fn run(
        &self,
        socket: &mut WaitingSocket<'_>,
        join: Join,
        address: Address,
    ) -> Result<CloseReason, Refusal> {
        check_protocol(&join)?;
        if wishes(&join) > 1 {
            return Err(Refusal::new(
                ErrorCode::BadMessage,
                "Give only one of `tournament`, `ranked`, `challenge` and `daily`.",
            ));
        }
        if let Some(code) = &join.tournament {
            let (code, may_guess) =
                (tournament::parse_code(code)?, || self.guesses.allow(address, Instant::now()));
            let player = if join.spectate { may_guess().map(|()| None)? } else { Some(keyed(&join)?) };
            let admit = || may_guess().and_then(|()| self.entries.allow(address, Instant::now()));
            let session = tournament::Session { feeds: &self.tournaments, code, player, admit: &admit };
            return session.serve(socket, &join).await;
        }
        let player = keyed(&join)?;
        let holder = NamedPlayer {
            player,
            name: clean_name(&join.name).unwrap_or_else(|| tournament::unnamed(player)),
            program: join.bot,
        };
        if join.ranked {
            let mode = self.modes.ranked(join.mode.as_deref())?;
            self.rooms.admit(address).await?;
            return self.ranked.serve(socket, holder, mode.name(), address.short_hash()).await;
        }
        self.rooms.admit(address).await?;
        let reserved = match join.challenge {
            Some(bot) => self.matchmaker.challenge(&holder, bot, address.short_hash()).await?,
            None => self.daily.book(&holder, address).await?,
        };
        socket.send(&ServerMessage::Reserved(reserved));
        Ok(socket.closed().await)
    }
}

fn wishes(join: &Join) -> usize {
    [join.tournament.is_some(), join.ranked, join.challenge.is_some(), join.daily]
        .map(usize::from)
        .iter()
        .sum()
}

fn keyed(join: &Join) -> Result<PlayerId, Refusal> {
    let cause = "Tournaments, ranked play, challenges and the daily board need a `key`: 32 hexadecimal digits that you make and keep.";
    player_of(join)?.ok_or_else(|| Refusal::new(ErrorCode::BadMessage, cause))
}
