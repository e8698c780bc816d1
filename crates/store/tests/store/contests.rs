//! Booked matches, and what their results count for.

use crate::backend::{Backend, Opened};
use crate::samples::{between, changed, code, id_of, player, store_all};
use brickpong_contest::tournament::{Format, Rules, Tournament};
use brickpong_protocol::contest::ContestKind;
use brickpong_store::{
    Booking, DAY_MS, DailyBoard, DailyBooked, Due, FinishedMatch, NamedPlayer, NewSeat, Store, StoreError,
    TournamentSetup, Viewer, now_ms,
};

on_both_databases!(
    a_booked_room_is_given_to_a_node_and_its_code_is_not_booked_twice,
    a_ranked_match_is_rated_once_and_repeats_stop_paying,
    a_rating_has_a_rank_after_ten_matches,
    ranked_matches_outlive_ordinary_ones_up_to_a_limit_of_their_own,
    a_tournaments_match_is_booked_again_if_its_room_is_lost,
    a_result_that_comes_after_its_match_was_called_off_is_not_stored,
    bookings_at_once_cannot_pass_the_limit_of_an_address,
    a_day_has_one_board_and_a_streak_needs_every_day,
);

pub(crate) fn booking(number: u64, names: &[&str]) -> Booking {
    let seats = names
        .iter()
        .map(|name| NewSeat { player: id_of(name), token: format!("token of {name}"), source: None })
        .collect();
    Booking {
        match_id: number.to_string(),
        room: code(number),
        setup: b"setup".into(),
        seats,
        source: Some(7),
        cost: 1,
    }
}

/// The first of `names` wins.
pub(crate) fn result(number: u64, names: &[&str]) -> FinishedMatch {
    let stays = names.iter().enumerate().map(|(seat, name)| player(name, seat, 9 - seat as i32));
    changed(between(&number.to_string(), now_ms() as u64 + number, stays.collect()), |finished| {
        finished.public = false
    })
}

pub(crate) async fn book_ranked(store: &Store, booking: Booking) -> Result<(), StoreError> {
    store.tickets().lock(&[], &[]).await?.commit(vec![("classic".to_owned(), booking)]).await
}

/// Two referees count it at once. Gives the winner's gain.
async fn play_ranked(store: &Store, number: u64, names: [&str; 2]) -> i32 {
    let (ladder, id) = (store.ladder(), number.to_string());
    book_ranked(store, booking(number, &names)).await.unwrap();
    store_all(store, [result(number, &names)]).await;
    assert_eq!(store.bookings().due().await.unwrap(), [Due::Ranked(id.clone())]);
    tokio::try_join!(ladder.settle(&id), ladder.settle(&id)).unwrap();
    let won = ladder.changes_in(&id).await.unwrap().changes.remove(0);
    won.after - won.before
}

async fn a_booked_room_is_given_to_a_node_and_its_code_is_not_booked_twice(backend: Backend) {
    let mut opened = backend.open().await;
    book_ranked(&opened.store, booking(1, &["Ada", "Bo"])).await.unwrap();
    let clash = book_ranked(&opened.store, Booking { match_id: "2".to_owned(), ..booking(1, &["Cy", "Di"]) });
    assert_eq!(clash.await, Err(StoreError::CodeTaken));
    let room = opened.restored().await;
    assert_eq!((room.lease.code, &*room.setup, room.state.len()), (code(1), &b"setup"[..], 0));
    let seats = opened.store.tickets().seats(&[id_of("Ada"), id_of("Cy")]).await.unwrap();
    assert_eq!(Vec::from_iter(seats.iter().map(|seat| &seat.reserved.token)), ["token of Ada"]);
}

async fn a_ranked_match_is_rated_once_and_repeats_stop_paying(backend: Backend) {
    let store = backend.open().await.store;
    let mut gains = Vec::new();
    for number in 1..=6 {
        gains.push(play_ranked(&store, number, ["Ada", "Bo"]).await);
    }
    assert!(gains.is_sorted_by(|one, next| one >= next) && gains[3] > 0 && gains[4..] == [0, 0], "{gains:?}");
    let rating = store.ladder().ratings_of(id_of("Ada")).await.unwrap().remove(0);
    assert_eq!(
        (rating.rating, rating.matches, rating.history.len()),
        (1500 + gains.iter().sum::<i32>(), 4, 6)
    );
    for number in 7..=9 {
        assert_eq!(play_ranked(&store, number, ["Bo", "Ada"]).await, 0);
    }
    assert!(play_ranked(&store, 10, ["Bo", "Ada"]).await > gains[0]);
}

async fn a_rating_has_a_rank_after_ten_matches(backend: Backend) {
    let store = backend.open().await.store;
    for number in 1..=10 {
        play_ranked(&store, number, [&format!("P{number}"), "Ada"]).await;
    }
    let board = store.ladder().leaderboard("classic", Viewer::default(), 2).await.unwrap();
    assert_eq!(
        Vec::from_iter(board.iter().map(|row| (&*row.name, row.rank))),
        [("Ada", Some(1)), ("P1", None)]
    );
    assert_eq!(store.ladder().ratings_of(id_of("Ada")).await.unwrap()[0].rank, Some(1));
}

async fn ranked_matches_outlive_ordinary_ones_up_to_a_limit_of_their_own(backend: Backend) {
    let store = Opened::at(&backend.url(), "node:1", 1).await.unwrap().store;
    for number in 1..=3 {
        play_ranked(&store, number, ["Ada", "Bo"]).await;
    }
    book_ranked(&store, booking(4, &["Ada", "Bo"])).await.unwrap();
    store_all(&store, (4..=9).map(|number| result(number, &["Ada", "Bo"]))).await;
    let mut kept = Vec::new();
    for number in 1..=9 {
        kept.extend(store.history().match_record(&number.to_string()).await.unwrap().map(|_| number));
    }
    assert_eq!(kept, [2, 3, 4, 9]);
}

async fn create_knockout(store: &Store) {
    let (name, mode, mode_contents, host_key_hash, source) = Default::default();
    let setup = TournamentSetup {
        code: code(7),
        name,
        mode,
        mode_contents,
        no_show_seconds: 1,
        host_key_hash,
        source,
        created_at_ms: now_ms(),
    };
    let rules = Rules { format: Format::Knockout, table_size: 2, rounds: None, break_seconds: 0 };
    store.tournaments().create(&setup, &Tournament::new(rules)).await.unwrap();
}

/// Starts it for Ada and Bo. If their table needs a match, it gets this number.
async fn advance(store: &Store, number: u64) {
    let (mut edit, mut booked) = (store.tournaments().edit(code(7)).await.unwrap().unwrap(), Vec::new());
    for name in ["Ada", "Bo"].into_iter().skip(edit.saved.entrants.len()) {
        edit.saved.state.enter(0).unwrap();
        edit.saved.entrants.push(NamedPlayer { player: id_of(name), name: name.to_owned(), program: false });
    }
    edit.saved.state.start().unwrap();
    edit.saved.state.advance(0);
    edit.saved.state.book(|_| {
        booked.push(booking(number, &["Ada", "Bo"]));
        Some(number.to_string())
    });
    edit.commit(booked).await.unwrap();
}

async fn a_tournaments_match_is_booked_again_if_its_room_is_lost(backend: Backend) {
    let mut opened = backend.open().await;
    let (store, tournaments) = (opened.store.clone(), opened.store.tournaments());
    create_knockout(&store).await;
    advance(&store, 1).await;
    store.close_room(opened.restored().await.lease);
    store_all(&store, []).await;
    assert_eq!(store.bookings().due().await.unwrap(), [Due::Tournament(code(7))]);
    advance(&store, 2).await;
    store_all(&store, [result(2, &["Bo", "Ada"])]).await;
    advance(&store, 3).await;
    let (saved, seats) = tournaments.read(code(7)).await.unwrap().unwrap();
    assert_eq!(
        (saved.state.standings()[0].entrant, saved.revision, seats.len(), backend.rows_in("bookings").await),
        (1, 4, 0, 0)
    );
}

async fn a_result_that_comes_after_its_match_was_called_off_is_not_stored(backend: Backend) {
    let mut opened = backend.open().await;
    let store = opened.store.clone();
    create_knockout(&store).await;
    advance(&store, 1).await;
    let lease = opened.restored().await.lease;
    let mut edit = store.tournaments().edit(code(7)).await.unwrap().unwrap();
    edit.saved.state.cut_short();
    edit.commit(Vec::new()).await.unwrap();
    assert_eq!(store.bookings().called_off().await.unwrap(), [lease.code]);

    let late = changed(result(1, &["Ada", "Bo"]), |late| late.record.contest = Some(ContestKind::Tournament));
    store.finish_match(lease, late);
    store.close_room(lease);
    store_all(&store, []).await;
    assert_eq!(store.bookings().called_off().await.unwrap(), []);
    for table in ["matches", "totals", "bookings", "called_off"] {
        assert_eq!(backend.rows_in(table).await, 0, "{table}");
    }
}

async fn bookings_at_once_cannot_pass_the_limit_of_an_address(backend: Backend) {
    let store = backend.open().await.store;
    let boards = store.daily_boards();
    let book = async |number| {
        let booked = boards.book(1, booking(number, &[&format!("P{number}")]), 2).await;
        booked.unwrap() == DailyBooked::Yes
    };
    let booked = <[bool; 4]>::from(tokio::join!(book(1), book(2), book(3), book(4)));
    assert_eq!(booked.iter().filter(|&&is_booked| is_booked).count(), 2);
}

async fn a_day_has_one_board_and_a_streak_needs_every_day(backend: Backend) {
    let store = backend.open().await.store;
    let (boards, first) = (store.daily_boards(), now_ms() / DAY_MS - 9);
    for (day, offer, seed) in [(0, u64::MAX, u64::MAX), (0, 2, u64::MAX), (1, 3, 3)] {
        let board =
            boards.board(first + day, &DailyBoard { seed: offer, mode_contents: String::new() }).await;
        assert_eq!(board.unwrap().seed, seed);
    }
    for (number, day) in (1..).zip([0, 1, 1, 2, 5]) {
        assert_eq!(boards.book(first + day, booking(number, &["Ada"]), 10).await, Ok(DailyBooked::Yes));
        store_all(&store, [result(number, &["Ada"])]).await;
        boards.settle(&number.to_string()).await.unwrap();
    }
    let mut days = Vec::new();
    for day in 0..=5 {
        let standing = boards.standing(first + day, id_of("Ada")).await.unwrap();
        days.push(format!("{} {}", standing.streak, standing.score.map_or("-".to_owned(), |score| score.id)));
    }
    assert_eq!(days, ["1 1", "2 2", "3 4", "3 -", "0 -", "1 5"]);
    assert!(store.history().forget(id_of("Ada")).await.unwrap());
    assert_eq!(boards.table(first, Viewer::default(), 10).await.unwrap().players, 0);
}
