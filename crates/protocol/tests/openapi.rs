//! `docs/schemas/openapi.json` is what the Rust types generate. A product test holds the server to it.

mod generated;

use brickpong_protocol::Refusal;
use brickpong_protocol::api::{
    BestScore, CreatedRoom, ForgottenPlayer, MatchPage, MatchRecord, ModeListing, NewRoom, Profile,
    RoomListing,
};
use brickpong_protocol::contest::{
    CreatedTournament, Daily, Hold, Leaderboard, MatchRatings, NewTournament, PlayerRatings, Removal,
    TableCorrection, TableReplay, Tournament,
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
                "host_key": { "type": "http", "scheme": "bearer", "description": "The `host_key` of a tournament." },
            },
        },
    });
    generated::assert_current("docs/schemas/openapi.json", &serde_json::to_string_pretty(&document).unwrap());
}
