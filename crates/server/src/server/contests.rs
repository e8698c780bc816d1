//! The wiring of tournaments, ranked play and the daily board.

use super::base::Base;
use crate::admission::Budget;
use crate::contest::{
    Booker, ContestSessions, DailyChallenge, Editor, Founder, Matchmaker, RankedQueue, Referee, Registrar,
    RegistrarTask,
};
use crate::http;
use crate::manager::Rooms;
use axum::Router;
use tokio::task::JoinSet;

/// Spawns the tasks that contests need. Gives what serves their sockets, and their routes.
pub(super) fn start(base: &Base, rooms: &Rooms, background: &mut JoinSet<()>) -> (ContestSessions, Router) {
    let Base { settings, store, modes, guesses, .. } = base;
    let booker = Booker { modes: modes.clone(), physics_hz: settings.physics_hz };
    let editor = Editor { tournaments: store.tournaments(), booker: booker.clone() };
    let ((registrar, requests), (ranked, arrivals)) = (Registrar::channel(), RankedQueue::channel());
    background.spawn(RegistrarTask::new(editor.clone()).run(requests));
    background.spawn(Matchmaker { ladder: store.ladder(), booker: booker.clone() }.run(arrivals));
    let (bookings, ladder, daily) = (store.bookings(), store.ladder(), store.daily_boards());
    background.spawn(Referee { bookings, editor, ladder, daily }.run());

    let daily = DailyChallenge { boards: store.daily_boards(), booker };
    let founder = Founder::new(store.tournaments(), base.library.clone(), &settings.limits);
    let routes = http::tournaments::routes(
        founder,
        store.tournaments(),
        registrar.clone(),
        rooms.clone(),
        guesses.clone(),
    )
    .merge(http::ratings::routes(store.ladder(), modes.clone()))
    .merge(http::daily::routes(daily.clone()));
    let sessions = ContestSessions {
        registrar,
        ranked,
        daily,
        modes: modes.clone(),
        rooms: rooms.clone(),
        guesses: guesses.clone(),
        entries: Budget::per_minute(settings.limits.max_entries, "make", "entries"),
        moderation: base.room_config.moderation.clone(),
        stopping: base.stopping.clone(),
    };
    (sessions, routes)
}
