use super::standings::{Placing, placings, swiss_points};
use super::*;
use crate::fixtures::game_over;
use brickpong_protocol::contest::{Tournament, TournamentFormat};
use brickpong_protocol::{GameOver, PlayerId, Seat, Stats};
use serde_json::{Value, json};

fn id(number: usize) -> PlayerId {
    format!("{number:024}").parse().unwrap()
}

/// These players, each with their score, in the first seats of a match of 100 ticks.
fn played(name: &str, players: &[(usize, i32)]) -> GameOver {
    let mut played = game_over(name, [0; 4]);
    for (&(player, score), seat) in players.iter().zip(Seat::ALL) {
        let rank = 1 + players.iter().filter(|(_, other)| *other > score).count() as u8;
        let stats = Stats { rank, ..Stats::default() };
        (played.outcome.scores[seat.index()], played.outcome.stats[seat.index()]) = (score, Some(stats));
        let stay = json!({"player": id(player), "name": "Ada", "seat": seat, "bot": false, "points": 0, "left": false});
        played.participants.push(serde_json::from_value(stay).unwrap());
    }
    played
}

/// Duels among three. 1 beats 2 while 3 has a bye, and then 3 beats 1. In a Swiss, 2 then has the bye.
fn duels(format: TournamentFormat) -> (Tournament, Evidence) {
    let table = |name: &str, [(winner, high), (loser, low)]: [(usize, i32); 2]| -> Value {
        let result = |player, place, score| json!({"player": id(player), "place": place, "score": score, "points": 0, "advances": false});
        let (players, results) = ([id(winner), id(loser)], [result(winner, 1, high), result(loser, 2, low)]);
        json!([{"table": 1, "id": name, "players": players, "results": results, "finished": true, "corrected": false, "replayed": false}])
    };
    let is_swiss = format == TournamentFormat::Swiss;
    let rows = [
        (3, 2, 3, 9, 1, 1, 1),
        (1, 1, 3, 9, 2, 1, 0),
        (2, u8::from(is_swiss), 2, 3, 1, 0, u8::from(is_swiss)),
    ];
    let rows = rows.into_iter().zip(1..).map(|((player, points, buchholz, score, played, wins, byes), rank)| {
        json!({"rank": rank, "player": id(player), "name": "Ada", "points": points, "score": score, "lot": player,
               "buchholz": if is_swiss { buchholz } else { 0 }, "played": played, "wins": wins, "byes": byes, "status": "active"})
    });
    let (first, second) = ([(1, 5), (2, 3)], [(3, 9), (1, 4)]);
    let tournament = json!({
        "code": "KPTRWB", "mode": "duel", "format": format, "phase": "finished", "revision": 9, "table_size": 2,
        "entrants": 3, "round": 2, "held": false, "no_show_seconds": 45, "break_seconds": 0, "created_at_ms": 0,
        "standings": rows.collect::<Vec<_>>(),
        "rounds": [
            {"matches": table("a", first), "byes": [id(3)]},
            {"matches": table("b", second), "byes": Vec::from_iter(is_swiss.then(|| id(2)))},
        ],
    });
    let stored =
        [("a", first), ("b", second)].map(|(name, players)| (name.to_owned(), played(name, &players)));
    let (reliable, rounds) = ([1, 2, 3].map(id).into(), is_swiss.then_some(2));
    let evidence = Evidence { announced: stored.clone().into(), stored: stored.into(), reliable, rounds };
    (serde_json::from_value(tournament).unwrap(), evidence)
}

#[test]
fn a_true_account_is_confirmed_in_both_formats() {
    for (format, byes) in [(TournamentFormat::Swiss, 2), (TournamentFormat::Knockout, 1)] {
        let (tournament, evidence) = duels(format);
        let (figures, faults) = audit(&tournament, &evidence);
        assert_eq!(faults, []);
        assert_eq!((figures.confirmed, figures.matches, figures.byes), (true, 2, byes));
    }
}

#[test]
fn each_kind_of_fault_is_found() {
    use TournamentFormat::{Knockout, Swiss};
    type Fault = fn(&mut Tournament, &mut Evidence);
    let faults: [(TournamentFormat, Fault, &str); 15] = [
        (Swiss, |told, _| told.standings[1].points += 1.0, "row 2 is"),
        (Swiss, |told, _| told.standings.swap(1, 2), "row 2 is"),
        (Swiss, |told, _| told.standings.truncate(2), "2 rows for 3 entrants"),
        (Swiss, |told, _| told.rounds[0].matches[0].results[0].place = Some(2), "match a gives"),
        (Swiss, |told, _| told.rounds[1].matches[0].id = Some("a".into()), "counts twice"),
        (Swiss, |told, _| told.rounds[1].matches[0].id = None, "counts at no table"),
        (Swiss, |told, _| told.rounds[0].byes.clear(), "round 1 leaves"),
        (Swiss, |told, _| told.rounds[0].byes.push(id(1)), "twice"),
        (Swiss, |told, _| told.rounds[0].matches[0].players.push(id(4)), "a table of 3"),
        (Swiss, |_, known| known.rounds = Some(3), "ended after 2 rounds"),
        (Swiss, |_, known| known.stored.clear(), "no stored match"),
        (
            Swiss,
            |_, known| _ = known.stored.insert("a".into(), played("a", &[(1, 5), (4, 3)])),
            "not of this table",
        ),
        (
            Swiss,
            |_, known| known.announced.get_mut("a").unwrap().outcome.ticks += 1,
            "as its players were told",
        ),
        (Knockout, |told, _| told.rounds[1].byes.push(id(2)), "who was out"),
        (
            Knockout,
            |_, known| known.stored.get_mut("b").unwrap().participants[1].left = true,
            "behaved, and forfeited",
        ),
    ];
    for (format, fault, words) in faults {
        let (mut tournament, mut evidence) = duels(format);
        fault(&mut tournament, &mut evidence);
        let (figures, found) = audit(&tournament, &evidence);
        assert!(
            !figures.confirmed && found.iter().any(|(_, detail)| detail.contains(words)),
            "{words}: {found:?}"
        );
    }
}

#[test]
fn places_pass_over_bots_and_forfeits_and_a_short_table_is_scaled() {
    // 9 stands for a bot, and a bot steered for 1 in most of the match.
    let mut played = played("a", &[(9, 50), (1, 40), (2, 30), (3, 30)]);
    (played.participants[1].minded, played.participants[2].minded) = (51, 50);
    let table = placings(&[1, 2, 3].map(id), &played);
    let summary = |own: &Placing| (own.place, own.score, swiss_points(own, &table, 4));
    assert!(table.iter().map(summary).eq([(None, 0, 0.0), (Some(1), 30, 2.25), (Some(1), 30, 2.25)]));
}
