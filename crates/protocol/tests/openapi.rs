//! `docs/schemas/openapi.json` is what the Rust types generate. A product test holds the server to it.

mod generated;

use brickpong_protocol::Refusal;
use brickpong_protocol::admin;
use brickpong_protocol::api::{
    BestScore, CreatedRoom, ForgottenPlayer, MatchPage, MatchRecord, ModeListing, NewRoom, Profile,
    RoomListing,
};
use brickpong_protocol::contest::{
    CreatedTournament, Daily, Hold, Leaderboard, MatchRatings, NewTournament, PlayerRatings, Removal,
    TableCorrection, TableReplay, Tournament,
};
use brickpong_protocol::modes::{
    ModeCheck, ModeDetails, ModeEdit, ModeSimulation, OwnMode, SharedModeId, SharingPolicy,
};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

struct Document {
    schemas: SchemaGenerator,
    paths: Value,
}

impl Document {
    fn json<T: JsonSchema>(&mut self) -> Value {
        json!({ "application/json": { "schema": self.schemas.subschema_for::<T>() } })
    }

    fn add(&mut self, route: &str, summary: &str, parameters: &[&Value], content: Value) -> &mut Value {
        let (method, path) = route.split_once(' ').unwrap();
        let refusal =
            json!({ "description": "A refusal, which names its cause.", "content": self.json::<Refusal>() });
        let operation = &mut self.paths[path][method.to_lowercase()];
        *operation = json!({
            "summary": summary,
            "parameters": parameters,
            "responses": { "200": { "description": "Done.", "content": content }, "default": refusal },
        });
        operation
    }

    fn get<T: JsonSchema>(&mut self, path: &str, summary: &str, parameters: &[&Value]) {
        let content = self.json::<T>();
        self.add(&format!("GET {path}"), summary, parameters, content);
    }
}

fn parameter(place: &str, name: &str, kind: &str, description: &str) -> Value {
    json!({ "in": place, "name": name, "required": place == "path", "description": description, "schema": { "type": kind } })
}

fn add_tournaments(api: &mut Document) {
    let code = parameter("path", "code", "string", "The tournament's code.");
    let (new, created) = (api.json::<NewTournament>(), api.json::<CreatedTournament>());
    api.add("POST /api/tournaments", "Creates a tournament", &[], created)["requestBody"] =
        json!({ "content": new });
    api.get::<Tournament>("/api/tournaments/{code}", "Its standings and rounds", &[&code]);
    api.add(
        "GET /api/tournaments/{code}/standings.csv",
        "Its standings",
        &[&code],
        json!({ "text/csv": {} }),
    );
    for (action, summary, body) in [
        ("start", "Pairs the first round", None),
        ("hold", "Keeps the next round waiting, or releases it", Some(api.json::<Hold>())),
        ("remove", "Removes an entrant for good", Some(api.json::<Removal>())),
        ("replay", "Has a table of the newest round played again", Some(api.json::<TableReplay>())),
        ("correct", "Sets a table's places", Some(api.json::<TableCorrection>())),
        ("finish", "Ends it now", None),
    ] {
        let content = api.json::<Tournament>();
        let operation =
            api.add(&format!("POST /api/tournaments/{{code}}/{action}"), summary, &[&code], content);
        operation["security"] = json!([{ "host_key": [] }]);
        if let Some(body) = body {
            operation["requestBody"] = json!({ "required": true, "content": body });
        }
    }
}

fn add_console(api: &mut Document) {
    use admin::*;
    let query = |name, description| parameter("query", name, "string", description);
    let limit =
        parameter("query", "limit", "integer", "How many at most: 100 if absent, and never over 200.");
    let (after, mode) = (query("after", "The `next` of the page before."), query("mode", "A mode's name."));
    let search = query("q", "A part of a code or a name, a player's id, or an address.");
    let (node, player) = (query("node", "Only this node's."), query("player", "Only this player's."));
    let name = query("q", "A part of a name, or a whole id.");
    let title = query("q", "A part of a title, or the id of a mode or an author.");
    let (none, page) = (&[][..], &[&after, &limit][..]);
    let (done, reason) = (api.json::<AuditEntry>(), Some(api.json::<Reason>()));
    let operations = [
        (
            "GET overview",
            "Every node's figures, and whether the database answers",
            none,
            None,
            api.json::<Overview>(),
        ),
        ("GET nodes", "Every node, with its version, load and IO path", none, None, api.json::<NodeList>()),
        (
            "POST nodes/{node}/drain",
            "Has a node hand its rooms on, and take no more",
            none,
            reason.clone(),
            done.clone(),
        ),
        ("DELETE nodes/{node}/drain", "Has it take rooms again", none, reason.clone(), done.clone()),
        (
            "GET rooms",
            "Every room, private ones too, by code",
            &[&search, &node, &after, &limit],
            None,
            api.json::<RoomPage>(),
        ),
        (
            "GET rooms/{code}",
            "A room's people, with addresses and round trips",
            none,
            None,
            api.json::<RoomDetail>(),
        ),
        (
            "DELETE rooms/{code}",
            "Closes a room, with a reason that its players see",
            none,
            reason.clone(),
            done.clone(),
        ),
        (
            "POST rooms/{code}/kick",
            "Sends someone out of a room",
            none,
            Some(api.json::<Kick>()),
            done.clone(),
        ),
        ("GET watch", "A WebSocket on which a `join` watches any room unseen", none, None, json!({})),
        ("GET bans", "The bans in force", page, None, api.json::<BanPage>()),
        (
            "POST bans",
            "Bans a player or an address, and ends their connections",
            none,
            Some(api.json::<NewBan>()),
            api.json::<Ban>(),
        ),
        ("DELETE bans/{id}", "Lifts a ban", none, reason.clone(), done.clone()),
        ("GET names", "The names that are locked", page, None, api.json::<NameLockPage>()),
        (
            "POST names",
            "Resets a name in rooms and records, and locks it",
            none,
            Some(api.json::<NewNameLock>()),
            api.json::<NameLock>(),
        ),
        ("DELETE names/{id}", "Unlocks a name", none, reason.clone(), done.clone()),
        ("GET notices", "The announcement", none, None, api.json::<Notices>()),
        (
            "POST announcement",
            "Announces something to everyone",
            none,
            Some(api.json::<NewAnnouncement>()),
            done.clone(),
        ),
        ("DELETE announcement", "Withdraws the announcement", none, reason.clone(), done.clone()),
        ("GET players", "Finds players in the records", &[&name, &limit], None, api.json::<FoundPlayers>()),
        ("GET players/{id}", "A player's totals and form, in all matches", none, None, api.json::<Profile>()),
        (
            "GET matches",
            "Matches, private ones too",
            &[&player, &mode, &after, &limit],
            None,
            api.json::<MatchPage>(),
        ),
        ("GET matches/{id}", "One match", none, None, api.json::<MatchRecord>()),
        (
            "DELETE matches/{id}",
            "Removes a match, with its replay and scores",
            none,
            reason.clone(),
            done.clone(),
        ),
        ("GET scores", "A mode's best scores", &[&mode, &limit], None, api.json::<ScoreTable>()),
        (
            "DELETE scores/{id}/{seat}",
            "Removes the best score of a match's seat",
            none,
            reason.clone(),
            done.clone(),
        ),
        (
            "GET modes",
            "Shared modes, newest first",
            &[&title, &after, &limit],
            None,
            api.json::<SharedModePage>(),
        ),
        ("DELETE modes/{id}", "Removes a shared mode for good", none, reason.clone(), done.clone()),
        (
            "POST modes/{id}/feature",
            "Puts a shared mode on the front page",
            none,
            reason.clone(),
            done.clone(),
        ),
        ("DELETE modes/{id}/feature", "Takes it off the front page", none, reason.clone(), done.clone()),
        ("GET reports", "What players have reported", page, None, api.json::<ReportPage>()),
        ("DELETE reports/{id}", "Dismisses a report", none, reason.clone(), done.clone()),
        ("GET audit", "Every action, with its time and reason", page, None, api.json::<AuditPage>()),
    ];
    for (route, summary, in_query, body, content) in operations {
        let named = route.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let mut more: Vec<_> =
            named.map(|name| parameter("path", name, "string", "As its list gives it.")).collect();
        more.extend(body.is_some().then(|| query("reason", "In place of the body's.")));
        let parameters: Vec<_> = more.iter().chain(in_query.iter().copied()).collect();
        let operation = api.add(&route.replace(' ', " /admin/api/"), summary, &parameters, content);
        operation["security"] = json!([{ "admin_token": [] }]);
        if body.is_some() {
            operation["requestBody"] = json!({ "required": body != reason, "content": body });
        }
    }
    api.add("GET /admin", "The console's page, if there is a token", &[], json!({ "text/html": {} }));
    api.get::<Notices>("/api/notices", "The operator's announcement", &[]);
    let (report, reported) = (api.json::<NewReport>(), api.json::<Reported>());
    let operation =
        api.add("POST /api/reports", "Reports a name or a shared mode to the operator", &[], reported);
    operation["requestBody"] = json!({ "required": true, "content": report });
    operation["security"] = json!([{ "key": [] }]);
}

fn add_modes(api: &mut Document) {
    let text = json!({ "required": true, "content": { "text/plain": { "schema": { "type": "string" } } } });
    let id = parameter("path", "id", "string", "A shared mode's id, or for `GET` any mode's name.");
    let simulate = parameter("query", "simulate", "boolean", "Whether bots play it too. True if absent.");
    let mut players = parameter("query", "players", "integer", "How many bots. The mode's seats at most.");
    players["schema"] = json!({ "type": "integer", "minimum": 1, "maximum": 4 });
    let (check, simulation) = (api.json::<ModeCheck>(), api.json::<ModeSimulation>());
    let (edit, edited, shared) =
        (api.json::<ModeEdit>(), api.json::<ModeCheck>(), api.json::<SharedModeId>());
    let own = api.json::<Vec<OwnMode>>();

    api.add("POST /api/modes/check", "A mode file's faults and warnings", &[&simulate], check)["requestBody"] =
        text.clone();
    api.add("POST /api/modes/simulate", "How a mode file plays between bots", &[&players], simulation)["requestBody"] =
        text.clone();
    api.add("POST /api/modes/edit", "Writes values into a mode file, and checks it", &[], edited)["requestBody"] =
        json!({ "required": true, "content": edit });
    api.get::<Value>("/api/modes/schema", "The JSON Schema of a mode file", &[]);
    api.get::<SharingPolicy>("/api/modes/sharing", "Whether modes may be shared, and the limits", &[]);
    api.get::<ModeDetails>("/api/modes/{id}", "One mode, with its file's text", &[&id]);
    for (route, summary, parameters, content) in [
        ("POST /api/modes", "Shares a mode file, and gives its id", &[][..], shared.clone()),
        ("DELETE /api/modes/{id}", "Withdraws a mode that the key's player shared", &[&id], shared),
        ("GET /api/me/modes", "The modes that the key's player shares, newest first", &[], own),
    ] {
        api.add(route, summary, parameters, content)["security"] = json!([{ "key": [] }]);
    }
    api.paths["/api/modes"]["post"]["requestBody"] = text;
}

#[test]
fn the_published_api_description_is_current() {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut api = Document { schemas: settings.into_generator(), paths: json!({}) };
    let id = parameter("path", "id", "string", "The `id` of the match's `game_over`.");
    let mode = parameter("query", "mode", "string", "A mode's name.");
    let mut limit =
        parameter("query", "limit", "integer", "How many at most: 20 if absent, and never over 100.");
    limit["schema"] = json!({ "type": "integer", "minimum": 0, "maximum": u32::MAX });
    let mut before = parameter("query", "before", "string", "The `next` of the page before.");
    before["schema"]["pattern"] = r"^([+-]?[0-9]{1,18}\.[\s\S]*)?$".into();
    let mut text = parameter("query", "text", "string", "What the code says.");
    text["schema"]["maxLength"] = 256.into();
    text["required"] = true.into();

    for (route, summary, parameters, kind) in [
        ("GET /", "The game", &[][..], "text/html"),
        ("GET /healthz", "Whether the process is alive", &[], "text/plain"),
        ("GET /readyz", "Whether it takes new players; 503 while it stops", &[], "text/plain"),
        ("GET /metrics", "Metrics for Prometheus", &[], "application/openmetrics-text"),
        ("GET /api/matches/{id}/replay", "A match's replay file", &[&id], "application/octet-stream"),
        ("GET /api/qr", "A QR code", &[&text], "image/svg+xml"),
    ] {
        api.add(route, summary, parameters, json!({ kind: {} }));
    }
    let secret = json!({ "type": "object", "required": ["text"], "properties": { "text": text["schema"] } });
    api.add(
        "POST /api/qr",
        "A QR code of a text that no log or cache may see",
        &[],
        json!({ "image/svg+xml": {} }),
    )["requestBody"] = json!({ "required": true, "content": { "application/json": { "schema": secret } } });
    api.get::<Vec<ModeListing>>("/api/modes", "The modes on offer", &[]);
    api.get::<Vec<RoomListing>>("/api/rooms", "Up to 200 public rooms, those with free seats first", &[]);
    api.get::<MatchPage>("/api/matches", "Public matches, newest first", &[&mode, &limit, &before]);
    api.get::<MatchRecord>("/api/matches/{id}", "One match, public or private", &[&id]);
    api.get::<Vec<BestScore>>(
        "/api/scores",
        "People's best scores in a mode, or in the default one",
        &[&mode, &limit],
    );
    let player = parameter("path", "id", "string", "A player's id.");
    api.get::<Profile>("/api/players/{id}", "A player's totals and form, in public matches", &[&player]);
    let paging = [&player, &mode, &limit, &before];
    api.get::<MatchPage>("/api/players/{id}/matches", "A player's public matches, newest first", &paging);
    for (route, summary, parameters, content) in [
        ("GET /api/me", "The totals and form of the key's player", &[][..], api.json::<Profile>()),
        ("GET /api/me/matches", "Their matches, private ones too", &paging[1..], api.json::<MatchPage>()),
        ("DELETE /api/me", "Forgets them", &[], api.json::<ForgottenPlayer>()),
    ] {
        api.add(route, summary, parameters, content)["security"] = json!([{ "key": [] }]);
    }
    let (new_room, created) = (api.json::<NewRoom>(), api.json::<CreatedRoom>());
    api.add("POST /api/rooms", "Opens a room", &[], created)["requestBody"] = json!({ "content": new_room });
    add_tournaments(&mut api);
    add_console(&mut api);
    add_modes(&mut api);
    api.get::<Leaderboard>(
        "/api/leaderboard",
        "The highest ratings in a mode, or in `duel`",
        &[&mode, &limit],
    );
    api.get::<PlayerRatings>(
        "/api/players/{id}/ratings",
        "A player's ratings, with their history",
        &[&player],
    );
    api.get::<MatchRatings>("/api/matches/{id}/ratings", "What a match did to its players' ratings", &[&id]);
    let mut day = parameter("query", "day", "string", "A day in UTC. Today if absent.");
    day["schema"]["format"] = "date".into();
    let daily = api.json::<Daily>();
    api.add("GET /api/daily", "The daily board's table, and the key's place in it", &[&day, &limit], daily)
        ["security"] = json!([{}, { "key": [] }]);

    let document = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "brickpong",
            "version": brickpong_protocol::PROTOCOL_VERSION.to_string(),
            "description": "The HTTP API. protocol.json describes the messages of the WebSocket at /ws.",
        },
        "paths": api.paths,
        "components": {
            "schemas": api.schemas.take_definitions(true),
            "securitySchemes": {
                "key": { "type": "http", "scheme": "bearer", "description": "A player's key: 32 hexadecimal digits." },
                "admin_token": { "type": "http", "scheme": "bearer", "description": "The server's BRICKPONG_ADMIN_TOKEN." },
                "host_key": { "type": "http", "scheme": "bearer", "description": "The `host_key` of a tournament." },
            },
        },
    });
    generated::assert_current("docs/schemas/openapi.json", &serde_json::to_string_pretty(&document).unwrap());
}
