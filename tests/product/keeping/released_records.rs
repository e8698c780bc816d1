//! What each released version answered from its database, this one must answer too. `records.db` holds one of each
//! thing that lasts, and `answers.json` the answers. As in `released.rs`, they are never rewritten.

use super::Database;
use crate::console::operator::{Operator, TOKEN, with_console};
use crate::contests::SHORT_MODES;
use crate::contests::organiser::Organiser;
use crate::contests::player::{Player, reserved, sit};
use crate::contests::ranked::{changes, played_duel};
use crate::shared_modes::share;
use crate::support::continuity::assert_kept;
use crate::support::{Expect, Server, new_room, start_match};
use brickpong_protocol::contest::TournamentPhase;
use futures_util::future::join_all;
use serde_json::{Map, Value, json};
use std::fs;
use std::path::Path;

const BOARD: &str = "name = \"Zoë's stairs\"\n[[levels]]\nmap = '''\n1..\n22.\n333\n'''\n";
const JOURNEY: &str = "team = true\njourney = true\ntargets = [{ type = 'survive', seconds = 1 }]\nlevels = [{ map = '9' }, { map = '99' }]";
/// It has no players, contests, shared modes or console.
const FIRST_RELEASE: &str = "0.1.0";

fn serve(database: &Database) -> Server {
    with_console(&[&SHORT_MODES[..], &["--database", &database.url()]].concat())
}

/// As the operator, or as the first player.
async fn ask(server: &Server, path: &str) -> Value {
    let bearer = if path.starts_with("/admin") { TOKEN.to_owned() } else { Player(0).key() };
    let endpoint = server.endpoint.clone().with_header("authorization", format!("Bearer {bearer}"));
    endpoint.get(path).await.unwrap().json().unwrap()
}

/// Gives the paths that tell of it.
async fn store_one_of_each(server: &Server) -> Vec<String> {
    let (endpoint, operator) = (&server.endpoint, Operator::at(server.address));
    let duel = played_duel([(Player(0), endpoint), (Player(1), endpoint)]).await;
    changes(endpoint, &duel.id).await;

    let organiser = Organiser::create(endpoint, json!({ "mode": "duel", "rounds": 1 })).await.unwrap();
    let nodes = [endpoint.clone()];
    join_all([0, 1].map(|number| Player(number).enter(endpoint, organiser.code))).await;
    organiser.start().await;
    join_all([0, 1].map(|number| Player(number).play_through(&nodes, organiser.code))).await;
    organiser.sees(|seen| seen.summary.phase == TournamentPhase::Finished).await;

    let play_as_bot = async |number| {
        let mut search = Player(number).ask(endpoint, |join| (join.ranked, join.bot) = (true, true)).await;
        sit(endpoint, &reserved(&mut search).await).await.game_over().await
    };
    changes(endpoint, &join_all([3, 4].map(play_as_bot)).await[0].id).await;

    let journey = share(&Player(0).bearing_key(endpoint), JOURNEY).await;
    for mode in [&*journey, "arena"] {
        let code = endpoint.create_room(&new_room(mode, true)).await.unwrap();
        let mut players = [Player(0).ask(endpoint, |join| join.room = Some(code.to_string())).await];
        players[0].room_where(|_| true).await;
        start_match(&mut players).await;
        assert_kept(endpoint, &players[0].game_over().await).await;
    }

    let shared: Value =
        Player(0).bearing_key(endpoint).post("/api/modes", BOARD).await.unwrap().json().unwrap();
    let mode = shared["id"].as_str().unwrap();
    operator.post(&format!("modes/{mode}/feature"), json!({})).await.unwrap();
    operator.post("bans", json!({ "player": Player(2).id(), "reason": "For good." })).await.unwrap();

    let lists = [
        "/api/me",
        "/api/me/matches",
        "/api/me/modes",
        "/api/leaderboard",
        "/api/leaderboard?bots=true",
        "/api/scores?mode=arena",
    ];
    let of_the_operator = ["modes", "bans", "audit"].map(|list| format!("/admin/api/{list}"));
    let things = [
        format!("/api/tournaments/{}", organiser.code),
        format!("/api/modes/{mode}"),
        format!("/api/modes/{journey}/stars"),
    ];
    lists.map(str::to_owned).into_iter().chain(of_the_operator).chain(things).collect()
}

async fn record(folder: &Path) {
    let database = Database::new();
    let mut server = serve(&database);
    let mut answers = Map::new();
    for path in store_one_of_each(&server).await {
        answers.insert(path.clone(), ask(&server, &path).await);
    }
    server.stop().await;
    fs::create_dir_all(folder).unwrap();
    database.execute(&format!("VACUUM INTO '{}'", folder.join("records.db").display())).await;
    fs::write(folder.join("answers.json"), format!("{:#}\n", Value::Object(answers))).unwrap();
}

/// A later version may add fields, and nothing else.
fn still_says(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => then.iter().all(|(key, then)| still_says(&now[key], then)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| still_says(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn an_answer_may_only_gain_fields() {
    let then = json!({ "rows": [{ "wins": 1 }] });
    assert!(still_says(&json!({ "rows": [{ "wins": 1, "new": 2 }] }), &then));
    for now in [json!({ "rows": [{ "wins": 2 }] }), json!({ "rows": [{}] }), json!({ "rows": [] })] {
        assert!(!still_says(&now, &then), "{now}");
    }
}

#[tokio::test]
async fn every_released_database_gives_the_same_records() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/stored");
    let own = stored.join(env!("CARGO_PKG_VERSION"));
    if std::env::var_os("UPDATE_FIXTURES").is_some() && !own.join("records.db").exists() {
        record(&own).await;
    }
    assert!(own.exists(), "this version has stored nothing yet: run this test with UPDATE_FIXTURES=1");
    let folders = fs::read_dir(stored).unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|folder| !folder.ends_with(FIRST_RELEASE)) {
        let database = Database::new();
        fs::copy(folder.join("records.db"), database.file()).unwrap();
        let server = serve(&database);
        let answers: Map<String, Value> =
            serde_json::from_slice(&fs::read(folder.join("answers.json")).unwrap()).unwrap();
        for (path, then) in answers {
            let now = ask(&server, &path).await;
            assert!(still_says(&now, &then), "{}: {path} was {then}, and is {now}", folder.display());
        }
    }
}
