//! The public tables: what one address can do to them, and what a ban does.

use crate::backend::Backend;
use crate::contests::{book_ranked, booking, result};
use crate::samples::{between, changed, first_table, id_of, player, store_all};
use brickpong_protocol::contest::RatingChange;
use brickpong_store::{
    DAY_MS, DailyBoard, DailyBooked, FinishedMatch, NamedPlayer, Sanction, SanctionKind, Store, Ticket,
    Viewer, Waiting, now_ms,
};
use sha2::{Digest, Sha384};
use std::fs;

on_both_databases!(
    one_address_neither_crowds_out_nor_deletes_the_best_scores_of_others,
    a_class_sees_all_its_places_and_others_see_three_of_them,
    a_ban_takes_a_player_off_every_table_until_it_ends,
    a_rank_needs_played_matches_against_other_addresses,
    a_reset_gives_back_once_what_opponents_lost,
    a_no_show_costs_time_and_whoever_was_let_down_goes_first,
    the_first_attempt_that_starts_counts_and_none_runs_beside_it,
    the_ratings_and_scores_of_an_older_database_are_all_shown,
);

const ANYONE: Viewer = Viewer { player: None, source: None };

fn at(source: u16) -> Viewer {
    Viewer { player: None, source: Some(source) }
}

fn today() -> i64 {
    now_ms() / DAY_MS
}

/// Each is a name, a score and an address.
async fn score(store: &Store, scores: impl IntoIterator<Item = (String, i32, u16)>) {
    let matches = scores.into_iter().map(|(name, points, source)| FinishedMatch {
        seat_sources: [None, Some(source), None, None],
        ..between(&name, 1, vec![player(&name, 1, points)])
    });
    store_all(store, matches).await;
}

async fn attempt(store: &Store, number: u64, name: &str, points: i32, source: u16) {
    let booked = changed(booking(number, &[name]), |booked| booked.seats[0].source = Some(source));
    assert_eq!(store.daily_boards().book(today(), booked, 1000).await, Ok(DailyBooked::Yes));
    let played =
        changed(result(number, &[name]), |played| played.record.result.participants[0].points = points);
    store_all(store, [played]).await;
    store.daily_boards().settle(&number.to_string()).await.unwrap();
}

/// The first wins, unless `change` says otherwise.
async fn duel(
    store: &Store,
    number: u64,
    seats: [(&str, u16); 2],
    change: impl FnOnce(&mut FinishedMatch),
) -> Vec<RatingChange> {
    let (names, id) = (seats.map(|(name, _)| name), number.to_string());
    let mut booked = booking(number, &names);
    booked.seats.iter_mut().zip(seats).for_each(|(seat, (_, source))| seat.source = Some(source));
    book_ranked(store, booked).await.unwrap();
    store_all(store, [changed(result(number, &names), change)]).await;
    store.ladder().settle(&id).await.unwrap();
    store.ladder().changes_in(&id).await.unwrap().changes
}

/// The names in the best scores, in today's table and on the leaderboard.
async fn tables(store: &Store, viewer: Viewer, limit: u32) -> [Vec<String>; 3] {
    let best = first_table(store, "classic", viewer, limit).await;
    let daily = store.daily_boards().table(today(), viewer, limit).await.unwrap().top;
    let rated = store.ladder().leaderboard("classic", viewer, limit).await.unwrap();
    [
        Vec::from_iter(best.into_iter().map(|row| row.name)),
        Vec::from_iter(daily.into_iter().map(|row| row.name)),
        Vec::from_iter(rated.into_iter().map(|row| row.name)),
    ]
}

/// A player's places in today's table and on the leaderboard.
async fn places(store: &Store, name: &str) -> [Option<u32>; 2] {
    let daily = store.daily_boards().standing(today(), id_of(name)).await.unwrap().score;
    [daily.map(|score| score.rank), store.ladder().ratings_of(id_of(name)).await.unwrap()[0].rank]
}

/// Gives each of them a row in all three tables, the best first.
async fn fill(backend: &Backend, store: &Store, people: &[(String, u16)]) {
    let rows = || (1..).zip(people).map(|(place, (name, source))| (name.clone(), 2000 - place, *source));
    score(store, rows()).await;
    let mut ratings = Vec::new();
    for (name, points, source) in rows() {
        attempt(store, 1000 + points as u64, &name, points, source).await;
        ratings
            .push(format!("('{}', 'classic', '{name}', {points}000, 0, 10, FALSE, {source})", id_of(&name)));
    }
    let columns = "player, mode, name, rating, uncertainty, matches, provisional, source";
    backend.execute(&format!("INSERT INTO ratings ({columns}) VALUES {}", ratings.join(","))).await;
}

async fn one_address_neither_crowds_out_nor_deletes_the_best_scores_of_others(backend: Backend) {
    let store = backend.open().await.store;
    score(&store, (0..40).map(|number| (format!("P{number}"), 40 - i32::from(number), number))).await;
    score(&store, (0..1100).map(|number| (format!("Idle{number}"), 5000 - number, 99))).await;
    let expected = |idle| {
        Vec::from_iter((0..idle).map(|nth| format!("Idle{nth}")).chain((0..40).map(|nth| format!("P{nth}"))))
    };
    assert_eq!(tables(&store, ANYONE, 100).await[0], expected(3));
    assert_eq!(tables(&store, ANYONE, 10).await[0], expected(3)[..10]);
    assert_eq!(tables(&store, at(99), 100).await[0], expected(50));
    assert_eq!(backend.rows_in("scores").await, 140);
}

async fn a_class_sees_all_its_places_and_others_see_three_of_them(backend: Backend) {
    let store = backend.open().await.store;
    let mut people = Vec::from_iter((0..30).map(|number| (format!("P{number}"), 7)));
    people.insert(10, ("Ada".to_owned(), 8));
    fill(&backend, &store, &people).await;

    let everyone = Vec::from_iter(people.iter().map(|(name, _)| name.clone()));
    let pupil_at_home = Viewer { player: Some(id_of("P29")), source: Some(9) };
    for viewer in [at(7), pupil_at_home] {
        assert_eq!(tables(&store, viewer, 100).await, [(); 3].map(|()| everyone.clone()));
    }
    for (place, (name, _)) in (1..).zip(&people).filter(|(_, (_, source))| *source == 7) {
        assert_eq!(places(&store, name).await, [Some(place); 2], "{name}");
    }
    assert_eq!(tables(&store, at(8), 100).await, [["P0", "P1", "P2", "Ada"]; 3]);
    assert_eq!(places(&store, "Ada").await, [Some(4); 2]);
}

async fn a_ban_takes_a_player_off_every_table_until_it_ends(backend: Backend) {
    let store = backend.open().await.store;
    fill(&backend, &store, &[("Eve".to_owned(), 1), ("Ada".to_owned(), 2)]).await;
    let ban = async |expires_at_ms| {
        let (id, known_as, subject, reason, created_at_ms) = Default::default();
        let player = Some(id_of("Eve"));
        let ban = Sanction { id, player, known_as, subject, reason, created_at_ms, expires_at_ms };
        store.ledger().impose(SanctionKind::Ban, ban).await.unwrap().unwrap().id
    };
    let for_good = ban(None).await;
    assert_eq!(tables(&store, ANYONE, 10).await, [["Ada"]; 3]);
    assert_eq!([places(&store, "Eve").await, places(&store, "Ada").await], [[None; 2], [Some(1); 2]]);
    assert_eq!(store.daily_boards().table(today(), ANYONE, 10).await.unwrap().players, 1);

    store.ledger().lift(SanctionKind::Ban, for_good).await.unwrap();
    ban(Some(now_ms() - 1)).await;
    assert_eq!(tables(&store, ANYONE, 10).await, [["Eve", "Ada"]; 3]);
    assert_eq!([places(&store, "Eve").await, places(&store, "Ada").await], [[Some(1); 2], [Some(2); 2]]);
}

async fn a_rank_needs_played_matches_against_other_addresses(backend: Backend) {
    let store = backend.open().await.store;
    let eve = async || store.ladder().ratings_of(id_of("Eve")).await.unwrap().pop();
    let walk_out = |played: &mut FinishedMatch| played.record.result.participants[1].left = true;
    let [won, lost] = duel(&store, 1, [("Eve", 1), ("K", 2)], walk_out).await.try_into().unwrap();
    assert_eq!((won.after, won.walkover, lost.after, eve().await), (1500, true, 1336, None));

    for number in 10..22 {
        let changes = duel(&store, number, [("Eve", 1), (&format!("K{number}"), 1)], |_| {}).await;
        assert!(changes[0].shared_address);
    }
    let pumped = eve().await.unwrap();
    assert!(pumped.rating > 2000 && pumped.rank.is_none(), "{pumped:?}");
    for number in 30..40 {
        assert_eq!(eve().await.unwrap().rank, None);
        duel(&store, number, [(&format!("P{number}"), number as u16), ("Eve", 1)], |_| {}).await;
    }
    let proven = eve().await.unwrap();
    assert!(proven.rating < 1500 && proven.rank == Some(1) && proven.matches == 22, "{proven:?}");

    // Being forgotten does not make the next key the first of its address.
    assert!(store.history().forget(id_of("Eve")).await.unwrap());
    assert_eq!(duel(&store, 50, [("Eva", 1), ("Bo", 50)], |_| {}).await[0].after, 1550);
}

async fn a_reset_gives_back_once_what_opponents_lost(backend: Backend) {
    let store = backend.open().await.store;
    let ladder = store.ladder();
    let ada = async || ladder.ratings_of(id_of("Ada")).await.unwrap()[0].rating;
    duel(&store, 1, [("Ada", 1), ("Bo", 2)], |_| {}).await;
    let before = ada().await;
    for number in [2, 4] {
        duel(&store, number, [("Eve", 3), ("Ada", 1)], |_| {}).await;
        assert!(ada().await < before);
        assert_eq!(ladder.reset(id_of("Eve"), "classic").await, Ok(Some(1)));
        assert_eq!(ladder.reset(id_of("Eve"), "classic").await, Ok(None));
        assert_eq!(ada().await, before);
    }
    assert_eq!(tables(&store, ANYONE, 10).await[2], ["Ada", "Bo"]);

    // What was lost at one address proved nothing, and neither does getting it back.
    duel(&store, 6, [("Eve", 3), ("Feeder", 3)], |_| {}).await;
    assert_eq!(ladder.reset(id_of("Eve"), "classic").await, Ok(Some(1)));
    assert_eq!(
        backend
            .rows_in("ratings WHERE name = 'Feeder' AND rating = 1500000 AND proven_rating = rating")
            .await,
        1
    );

    // Bo lost to Ada with a rating that is gone.
    assert_eq!(ladder.reset(id_of("Bo"), "classic").await, Ok(Some(0)));
    duel(&store, 7, [("Bo", 2), ("Cy", 4)], |_| {}).await;
    assert_eq!(ladder.reset(id_of("Ada"), "classic").await, Ok(Some(0)));
}

async fn a_no_show_costs_time_and_whoever_was_let_down_goes_first(backend: Backend) {
    let store = backend.open().await.store;
    let stay_away = |played: &mut FinishedMatch| played.record.result.participants.truncate(1);
    for number in [1, 2] {
        assert_eq!(duel(&store, number, [("Ada", 1), ("Eve", 2)], stay_away).await, []);
    }
    let tickets = [("Ada", 1), ("Eve", 2), ("Eva", 2), ("Bo", 3)].map(|(name, source)| Ticket {
        holder: NamedPlayer { player: id_of(name), name: name.to_owned(), program: false },
        mode: "classic".to_owned(),
        source: Some(source),
        since_ms: store.tickets().clock().now_ms(),
    });
    let mut waiting = store.tickets().lock(&tickets, &[]).await.unwrap().waiting;
    waiting.sort_by(|one, other| one.ticket.holder.name.cmp(&other.ticket.holder.name));
    let state = |each: &Waiting| (each.was_let_down, each.confined_ms > 60_000, each.benched_ms > 0);
    assert_eq!(
        Vec::from_iter(waiting.iter().map(state)),
        [(true, false, false), (false, false, false), (false, true, false), (false, true, true)]
    );
}

#[tokio::test]
async fn a_search_does_not_outlive_a_cluster() {
    let backend = Backend::postgres();
    let store = backend.open().await.store;
    let holder = NamedPlayer { player: id_of("Ada"), name: "Ada".to_owned(), program: false };
    let ticket = Ticket { holder, mode: "classic".to_owned(), source: None, since_ms: 0 };
    store.tickets().lock(&[ticket], &[]).await.unwrap().commit(Vec::new()).await.unwrap();
    assert_eq!(backend.rows_in("tickets").await, 1);
    let _restarted = backend.open().await;
    assert_eq!(backend.rows_in("tickets").await, 0);
}

async fn the_first_attempt_that_starts_counts_and_none_runs_beside_it(backend: Backend) {
    let store = backend.open().await.store;
    let boards = store.daily_boards();
    boards.board(today(), &DailyBoard { seed: 1, mode_contents: String::new() }).await.unwrap();
    let book = async |number| boards.book(today(), booking(number, &["Ada"]), 10).await.unwrap();
    let leave_after = async |number: u64, ticks| {
        let left = changed(result(number, &["Ada"]), |left| {
            let stay = &mut left.record.result.participants[0];
            (stay.left, stay.to) = (true, ticks);
        });
        store_all(&store, [left]).await;
        boards.settle(&number.to_string()).await.unwrap();
        boards.standing(today(), id_of("Ada")).await.unwrap().score.map(|score| (score.id, score.score))
    };
    assert_eq!((book(1).await, leave_after(1, 0).await), (DailyBooked::Yes, None));

    let number = match tokio::join!(book(2), book(3)) {
        (DailyBooked::Yes, DailyBooked::Already(_)) => 2,
        (DailyBooked::Already(_), DailyBooked::Yes) => 3,
        both => panic!("{both:?}"),
    };
    let counted = Some((number.to_string(), 9));
    assert_eq!(leave_after(number, 1).await, counted);
    assert_eq!([book(4).await, book(5).await], [DailyBooked::Yes, DailyBooked::Yes]);
    assert_eq!(leave_after(4, 200).await, counted);
}

/// The schema is that of 0.1.1, which stored no address with a row.
async fn the_ratings_and_scores_of_an_older_database_are_all_shown(backend: Backend) {
    let (folder, steps, bytes, hex) = match &backend {
        Backend::Sqlite(_) => {
            fs::create_dir(backend.file().parent().unwrap()).unwrap();
            ("sqlite", 5, "BLOB", "X'")
        }
        Backend::Postgres(_) => ("postgres", 6, "BYTEA", "'\\x"),
    };
    let files = fs::read_dir(format!("{}/migrations/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut files = Vec::from_iter(files.map(|file| file.unwrap().path()));
    files.sort();
    let mut sql = format!(
        "CREATE TABLE _sqlx_migrations (version BIGINT PRIMARY KEY, description TEXT NOT NULL,
             installed_on TIMESTAMP DEFAULT CURRENT_TIMESTAMP, success BOOLEAN, checksum {bytes}, execution_time BIGINT);"
    );
    for (version, file) in (1..=steps).zip(files) {
        let schema = fs::read_to_string(file).unwrap();
        let checksum: String = Sha384::digest(&schema).iter().map(|byte| format!("{byte:02x}")).collect();
        sql += &format!(
            "{schema} INSERT INTO _sqlx_migrations VALUES ({version}, '', CURRENT_TIMESTAMP, TRUE, {hex}{checksum}', 0);"
        );
    }
    let (names, day, now) = (Vec::from_iter((0..60).map(|number| format!("P{number}"))), today(), now_ms());
    for (name, points) in names.iter().zip((0..=2000).rev()) {
        let id = id_of(name);
        sql += &format!(
            "INSERT INTO scores VALUES ('{name}', 0, 'classic', '{name}', {points}, 1, '{id}', '[]');
             INSERT INTO daily_scores VALUES ('{id}', {day}, '{name}', {points}, '{name}', 1, 1);
             INSERT INTO ratings VALUES ('{id}', 'classic', '{name}', {points}000, 200000, 10, FALSE);"
        );
    }
    for (number, (place, name)) in
        (1..=4).flat_map(|number| [(1, "P0"), (2, "P1")].map(|seat| (number, seat)))
    {
        let row = format!("'old {number}', '{}', 'classic', {now}, {place}", id_of(name));
        sql += &format!("INSERT INTO rating_changes VALUES ({row}, 0, 0, 0, FALSE, FALSE);");
    }
    backend.execute(&sql).await;

    let store = backend.open().await.store;
    assert_eq!(tables(&store, at(7), 100).await, [(); 3].map(|()| names.clone()));
    assert_eq!(places(&store, "P59").await, [Some(60); 2]);
    assert!(duel(&store, 1, [("P0", 1), ("P1", 2)], |_| {}).await[0].repeat);
    let won = duel(&store, 2, [("P0", 1), ("P2", 3)], |_| {}).await.remove(0);
    assert!(won.before == 2000 && won.after > 2000 && !won.provisional, "{won:?}");
}
