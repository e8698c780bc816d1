//! The wiring of tournaments, ranked play and the daily board.

use super::base::Base;
use crate::admission::Budget;
use crate::contest::{
    BookingFactory, ContestSessions, DailyChallenge, FeedTask, Matchmaker, RankedQueue, Referee,
    TournamentCreator, TournamentFeeds, TournamentUpdater,
};
use crate::http;
use crate::manager::Rooms;
use axum::Router;
use tokio::task::JoinSet;

/// Spawns the tasks that contests need. Gives what serves their sockets, and their routes.
pub(super) fn start(base: &Base, rooms: &Rooms, background: &mut JoinSet<()>) -> (ContestSessions, Router) {
    let Base { settings, store, modes, guesses, .. } = base;
    let factory = BookingFactory::new(modes.clone(), settings.physics_hz, &settings.limits);
    let updater = TournamentUpdater { tournaments: store.tournaments(), factory: factory.clone() };
    let (feeds, requests) = TournamentFeeds::channel();
    background.spawn(FeedTask::new(updater.clone()).run(requests));
    let (ranked, arrivals) = RankedQueue::channel(store.tickets().clock().clone());
    let matchmaker = Matchmaker { tickets: store.tickets(), factory: factory.clone() };
    background.spawn(matchmaker.clone().run(arrivals));
    let (bookings, ladder, daily) = (store.bookings(), store.ladder(), store.daily_boards());
    background.spawn(Referee { bookings, updater, ladder, daily, rooms: rooms.clone() }.run());

    let daily = DailyChallenge { boards: store.daily_boards(), factory };
    let creator = TournamentCreator::new(store.tournaments(), base.library.clone(), &settings.limits);
    let routes = http::tournaments::routes(
        creator,
        store.tournaments(),
        feeds.clone(),
        rooms.clone(),
        guesses.clone(),
    )
    .merge(http::ratings::routes(store.ladder(), store.tickets(), modes.clone()))
    .merge(http::daily::routes(daily.clone()));
    let sessions = ContestSessions {
        tournaments: feeds,
        ranked,
        matchmaker,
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
