//! Which best scores share a table, and players' forms against quick play's bots.

use crate::backend::Backend;
use crate::samples::{RULES, TICKS, between, bot, changed, guest, id_of, player, store_all};
use brickpong_contest::adapting::Form;
use brickpong_protocol::api::LineUp;
use brickpong_protocol::{BotLevel, Participant};
use brickpong_store::{Audience, FinishedMatch, Store, Viewer};

on_both_databases!(
    each_set_of_rules_and_each_line_up_has_a_table,
    a_profiles_best_says_its_line_up_and_stays_apart_from_that_of_earlier_rules,
    a_chosen_seed_gives_no_best_score,
    the_form_with_the_most_results_is_kept_until_its_player_is_forgotten,
);

fn at_level(seat: usize, level: i32) -> Participant {
    changed(bot(seat, 0), |stay| stay.level = Some(BotLevel::clamped(level)))
}

/// Each table's id and scores, in the order that this viewer is given them.
async fn tables(store: &Store, viewer: Viewer) -> Vec<(String, Vec<i32>)> {
    let (history, mut tables) = (store.history(), Vec::new());
    for table in history.score_tables("classic", Some(RULES), viewer).await.unwrap() {
        let scores = history.best_scores("classic", &table.id, viewer, 10).await.unwrap();
        assert_eq!((table.scores as usize, table.current), (scores.len(), table.id.starts_with(RULES)));
        tables.push((table.id, scores.iter().map(|best| best.score).collect()));
    }
    tables
}

async fn each_set_of_rules_and_each_line_up_has_a_table(backend: Backend) {
    let store = backend.open().await.store;
    let by = |name, points: i32, others: &[Participant]| {
        between(&points.to_string(), points as u64, [&[player(name, 0, points)], others].concat())
    };
    let swapped_at = |tick| {
        let first = changed(at_level(1, 18), |stay| (stay.to, stay.left) = (tick, true));
        [first, changed(at_level(1, 5), |stay| stay.from = tick)]
    };
    let matches = [
        FinishedMatch { rules: "old".to_owned(), ..by("Ada", 90, &[at_level(1, 5)]) },
        by("Ada", 1, &[at_level(1, 5)]),
        by("Ada", 2, &swapped_at(TICKS / 10)),
        by("Bo", 3, &[at_level(2, 5)]),
        by("Cy", 4, &[at_level(3, 5)]),
        by("Ada", 5, &swapped_at(TICKS / 2)),
        by("Bo", 6, &[at_level(1, 5), at_level(2, 6)]),
        by("Ada", 7, &[bot(1, 0), at_level(2, 18), changed(guest("Di", 3, 0), |stay| stay.from = 1)]),
    ];
    store_all(&store, matches).await;
    backend.execute("INSERT INTO scores (match_id, seat, mode, name, score, ended_at_ms) VALUES ('a', 0, 'classic', 'Zoë', 99, 0)").await;

    let expected: [(_, &[_]); 5] = [
        ("rules-0-1-5", &[4, 3, 2]),
        ("rules-mixed", &[6, 5]),
        ("rules-1-2-18", &[7]),
        ("earlier", &[99]),
        ("old-0-1-5", &[90]),
    ];
    assert_eq!(
        tables(&store, Viewer::default()).await,
        expected.map(|(id, scores)| (id.into(), scores.into()))
    );

    let ada = Viewer { player: Some(id_of("Ada")), source: None };
    let first = store.history().score_tables("classic", Some(RULES), ada).await.unwrap().remove(0);
    assert_eq!(first.line_up, Some(LineUp { people: 1, bots: 2, level: Some(BotLevel::clamped(18)) }));
    let best = store.history().best_scores("classic", "rules-0-1-5", ada, 1).await.unwrap();
    assert_eq!(best[0].against[0].level, Some(BotLevel::clamped(5)));
}

async fn a_profiles_best_says_its_line_up_and_stays_apart_from_that_of_earlier_rules(backend: Backend) {
    let store = backend.open().await.store;
    for (ended, (rules, public, points, level)) in
        (1..).zip([("old", false, 95, 1), ("old", true, 90, 2), (RULES, true, 7, 3), (RULES, true, 5, 4)])
    {
        let played = between(&ended.to_string(), ended, vec![player("Ada", 0, points), at_level(1, level)]);
        store_all(&store, [FinishedMatch { rules: rules.to_owned(), public, ..played }]).await;
    }
    let line_up = Some(LineUp { people: 0, bots: 1, level: Some(BotLevel::clamped(3)) });
    for (audience, earlier) in [(Audience::Public, 90), (Audience::Owner, 95)] {
        let totals = store.history().profile(id_of("Ada"), audience).await.unwrap().totals.remove(0);
        assert_eq!(
            (totals.best_score, totals.best_line_up, totals.earlier_best),
            (Some(7), line_up, Some(earlier))
        );
    }
}

async fn a_chosen_seed_gives_no_best_score(backend: Backend) {
    let store = backend.open().await.store;
    let played = between("a", 1, vec![player("Ada", 0, 10), guest("Bo", 1, 5)]);
    store_all(&store, [FinishedMatch { has_chosen_seed: true, ..played }]).await;
    let totals = store.history().profile(id_of("Ada"), Audience::Public).await.unwrap().totals;
    assert_eq!((backend.rows_in("scores").await, totals[0].wins, totals[0].best_score), (0, 1, None));
}

async fn the_form_with_the_most_results_is_kept_until_its_player_is_forgotten(backend: Backend) {
    let store = backend.open().await.store;
    let form = |changes, tenths| Some(Form { changes, tenths });
    let sync = async |mode, form| store.history().sync_form(id_of("Ada"), mode, form).await;
    let steps = [
        (form(4, 90), form(4, 90)),
        (form(4, 70), form(4, 70)),
        (form(1, 20), form(4, 70)),
        (None, form(4, 70)),
    ];
    for (number, (given, kept)) in (1..).zip(steps) {
        let played = between(&number.to_string(), number, vec![player("Ada", 0, 1), bot(1, 0)]);
        store_all(&store, [FinishedMatch { forms: [given, None, None, None], ..played }]).await;
        assert_eq!(sync("classic", Form::default()).await, Ok(kept));
    }
    assert_eq!(sync("classic", Form { changes: 5, tenths: 50 }).await, Ok(None));
    assert_eq!(sync("classic", Form::default()).await, Ok(form(5, 50)));
    assert_eq!(sync("duel", Form::default()).await, Ok(None));
    store.history().forget(id_of("Ada")).await.unwrap();
    assert_eq!(sync("classic", Form::default()).await, Ok(None));
}
