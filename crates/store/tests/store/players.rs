//! Totals and best scores.

use crate::backend::Backend;
use crate::samples::{
    TICKS, best, between, bot, changed, finished, first_table, guest, id_of, listed, player, store_all,
};
use brickpong_protocol::api::Profile;
use brickpong_protocol::contest::ContestKind;
use brickpong_protocol::{EndCause, Seat, Strength};
use brickpong_store::{Audience, FinishedMatch, MatchFilter, Store};

on_both_databases!(
    totals_add_up_by_mode_and_the_public_side_counts_no_private_match,
    a_name_that_was_used_only_in_private_is_not_public,
    one_key_in_two_seats_counts_once,
    a_win_needs_an_opponent_or_a_team_goal,
    a_key_that_has_finished_no_match_has_no_lasting_row,
    a_best_score_needs_a_whole_match,
    the_table_has_one_row_to_a_player_and_says_against_whom,
);

async fn profile(store: &Store, name: &str, audience: Audience) -> Profile {
    store.history().profile(id_of(name), audience).await.unwrap()
}

/// Each mode with its matches, wins, saves and best score.
fn totals(profile: &Profile) -> Vec<(&str, u64, u64, u64, Option<i32>)> {
    profile.totals.iter().map(|sum| (&*sum.mode, sum.matches, sum.wins, sum.saves, sum.best_score)).collect()
}

async fn totals_add_up_by_mode_and_the_public_side_counts_no_private_match(backend: Backend) {
    let store = backend.open().await.store;
    let against_bot = |id, ended, points| between(id, ended, vec![player("Ada", 0, points), bot(1, 20)]);
    let mut private = FinishedMatch { public: false, ..against_bot("private", 4, 50) };
    private.record.result.participants[0].name = "Countess".to_owned();
    let arena = changed(against_bot("arena", 3, -5), |arena| arena.record.mode = "arena".to_owned());
    store_all(&store, [against_bot("won", 2, 30), private]).await;
    store_all(&store, [against_bot("lost", 1, 10), arena, against_bot("won", 2, 30)]).await;

    let own = profile(&store, "Ada", Audience::Owner).await;
    assert_eq!(totals(&own), [("arena", 1, 0, 3, Some(-5)), ("classic", 3, 2, 9, Some(50))]);
    assert_eq!((own.name.as_deref(), own.totals[1].save_rate), (Some("Countess"), Some(0.75)));
    let recent: Vec<_> = own.recent.iter().map(|one| (&*one.id, one.points, one.rank, one.won)).collect();
    assert_eq!(recent[..2], [("private", 50, Some(1), true), ("arena", -5, Some(4), false)]);

    let public = profile(&store, "Ada", Audience::Public).await;
    assert_eq!(totals(&public), [("arena", 1, 0, 3, Some(-5)), ("classic", 2, 1, 6, Some(30))]);
    assert_eq!((public.name.as_deref(), public.recent.len()), (Some("Ada"), 3));

    let of = |audience, mode| MatchFilter {
        player: Some((id_of("Ada"), audience)),
        mode,
        ..MatchFilter::default()
    };
    assert_eq!(listed(&store, of(Audience::Owner, None)).await, ["private", "arena", "won", "lost"]);
    assert_eq!(listed(&store, of(Audience::Public, Some("classic"))).await, ["won", "lost"]);
    assert_eq!(profile(&store, "Bo", Audience::Owner).await.name, None);
}

async fn a_name_that_was_used_only_in_private_is_not_public(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, [FinishedMatch { public: false, ..between("a", 1, vec![player("Ada", 0, 1)]) }]).await;
    assert_eq!(profile(&store, "Ada", Audience::Owner).await.name.as_deref(), Some("Ada"));
    assert_eq!(profile(&store, "Ada", Audience::Public).await.name, None);

    let columns = "player, mode, name, rating, uncertainty, matches, provisional";
    let rated = format!(
        "INSERT INTO ratings ({columns}) VALUES ('{}', 'duel', 'Countess', 0, 0, 1, TRUE)",
        id_of("Ada")
    );
    backend.execute(&rated).await;
    assert_eq!(profile(&store, "Ada", Audience::Public).await.name.as_deref(), Some("Countess"));
}

async fn one_key_in_two_seats_counts_once(backend: Backend) {
    let store = backend.open().await.store;
    store_all(&store, [between("a", 1, vec![player("Ada", 0, 10), player("Ada", 1, 30)])]).await;
    let own = profile(&store, "Ada", Audience::Owner).await;
    assert_eq!((totals(&own), own.recent.len()), (vec![("classic", 1, 1, 3, Some(30))], 1));
    assert_eq!(best(&store).await, ["Ada 30"]);
}

async fn a_win_needs_an_opponent_or_a_team_goal(backend: Backend) {
    let store = backend.open().await.store;
    let alone = |mode: &str, ended| {
        changed(between(mode, ended, vec![player("Ada", 0, 7)]), |one| one.record.mode = mode.to_owned())
    };
    let daily = changed(alone("daily", 1), |one| one.record.contest = Some(ContestKind::Daily));
    let team = changed(alone("team", 3), |one| one.record.result.outcome.won = Some(true));
    let walkover = changed(alone("walkover", 4), |one| {
        let result = &mut one.record.result;
        (result.outcome.cause, result.outcome.ticks, result.participants[0].to) = (EndCause::Forfeit, 0, 0);
    });
    store_all(&store, [daily, alone("solo", 2), team, walkover]).await;
    let own = profile(&store, "Ada", Audience::Owner).await;
    assert_eq!(
        totals(&own),
        [
            ("daily", 1, 0, 3, None),
            ("solo", 1, 0, 3, Some(7)),
            ("team", 1, 1, 3, Some(7)),
            ("walkover", 1, 1, 3, None)
        ]
    );
    assert_eq!(Vec::from_iter(own.recent.iter().map(|one| one.alone)), [false, false, true, true]);
}

async fn a_key_that_has_finished_no_match_has_no_lasting_row(backend: Backend) {
    let store = backend.open().await.store;
    let leaver = changed(player("Ada", 0, 10), |stay| (stay.left, stay.to) = (true, 100));
    store_all(&store, [between("a", 1, vec![leaver, guest("Bo", 1, 5)])]).await;
    assert!(!store.history().forget(id_of("Stranger")).await.unwrap());
    assert_eq!(backend.rows_in("totals").await, 0);
    let own = profile(&store, "Ada", Audience::Owner).await;
    assert_eq!((own.name.as_deref(), own.recent[0].points, own.recent[0].rank), (Some("Ada"), 10, None));
}

async fn a_best_score_needs_a_whole_match(backend: Backend) {
    let store = backend.open().await.store;
    let stays = vec![
        changed(player("Left", 0, 90), |stay| (stay.left, stay.to) = (true, 100)),
        changed(player("Late", 0, 1), |stay| (stay.from, stay.grant) = (100, 80)),
        changed(player("Minded", 1, 70), |stay| stay.minded = TICKS / 10 + 1),
        changed(player("Blinked", 2, 60), |stay| stay.minded = TICKS / 10),
        bot(3, 99),
    ];
    let duel = |id, cause| {
        changed(between(id, 2, vec![player("Unopposed", 3, 0)]), |duel| {
            let outcome = &mut duel.record.result.outcome;
            (outcome.cause, outcome.sides) = (cause, vec![vec![Seat::BOTTOM], vec![Seat::TOP]]);
        })
    };
    store_all(
        &store,
        [between("a", 1, stays), duel("left", EndCause::Forfeit), duel("alone", EndCause::TimeUp)],
    )
    .await;
    assert_eq!(best(&store).await, ["Blinked 60"]);
    assert_eq!(totals(&profile(&store, "Late", Audience::Owner).await), [("classic", 1, 0, 3, None)]);
}

async fn the_table_has_one_row_to_a_player_and_says_against_whom(backend: Backend) {
    let store = backend.open().await.store;
    let by_cy =
        |id, ended, points| between(id, ended, vec![player("Cy", 0, points), guest("Di", 1, 0), bot(2, 9)]);
    store_all(&store, [by_cy("low", 1, 5), by_cy("good", 2, 15), finished("guests", 3)]).await;
    store_all(&store, [by_cy("best", 4, 25)]).await;
    store_all(&store, [by_cy("equal", 5, 25)]).await;
    assert_eq!(best(&store).await[..4], ["Cy 25", "Bo 20", "Ada 10", "Di 0"]);

    let first = first_table(&store, "classic", Default::default(), 1).await.remove(0);
    let against: Vec<_> = first.against.iter().map(|opponent| (&*opponent.name, opponent.bot)).collect();
    assert_eq!((&*first.id, first.player), ("best", Some(id_of("Cy"))));
    assert_eq!(against, [("Di", None), ("Bot", Some(Strength::Hard))]);
    assert_eq!(store.history().score_tables("arena", None, Default::default()).await, Ok(Vec::new()));
}
