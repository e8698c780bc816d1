//! `docs/schemas/openapi.json` is what the Rust types generate. A product test holds the server to it.

mod console;
mod document;
#[path = "../generated/mod.rs"]
mod generated;

use brickpong_protocol::api::{
    BestScore, BestScoreTable, CreatedRoom, ForgottenPlayer, MatchPage, MatchRecord, ModeListing, NewRoom,
    Profile, RoomListing,
};
use brickpong_protocol::contest::{
    CreatedTournament, Daily, Hold, Leaderboard, MatchRatings, NewTournament, PlayerRatings, Removal,
    TableCorrection, TableReplay, Tournament,
};
use brickpong_protocol::journey::{JourneyMap, JourneyProgress};
use brickpong_protocol::modes::{
    ModeCheck, ModeDetails, ModeEdit, ModeSimulation, OwnMode, SharedModeId, SharingPolicy,
};
use console::add_console;
use document::{Document, parameter};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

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
        ("GET /campaign", "The game, at the campaign's map", &[], "text/html"),
        ("GET /healthz", "Whether the process is alive", &[], "text/plain"),
        ("GET /readyz", "Whether it takes new players; 503 while it stops", &[], "text/plain"),
        (
            "GET /metrics",
            "Metrics for Prometheus; 404 unless the client is local or bears the console's token",
            &[],
            "application/openmetrics-text",
        ),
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
    let object = |schema| json!({ "application/json": { "schema": schema } });
    let kept = json!({ "type": "object", "required": ["key"], "properties": { "key": { "type": ["string", "null"] } } });
    api.add("GET /api/key/cookie", "The key that the browser's cookie holds, or null", &[], object(kept));
    let done = object(json!({ "type": "object" }));
    api.add(
        "POST /api/key/cookie",
        "Puts the key in a cookie, which authorises nothing",
        &[],
        done.clone(),
    )["security"] = json!([{ "key": [] }]);
    api.add("DELETE /api/key/cookie", "Clears that cookie", &[], done);
    let (new_room, created) = (api.json::<NewRoom>(), api.json::<CreatedRoom>());
    let opening = api.add("POST /api/rooms", "Opens a room", &[], created);
    opening["requestBody"] = json!({ "content": new_room });
    opening["security"] = json!([{}, { "key": [] }]);
    add_tournaments(&mut api);
    add_console(&mut api);
    add_modes(&mut api);
    let bots = parameter("query", "bots", "boolean", "Gives the bots' ladder, and the bots that wait.");
    let table =
        parameter("query", "table", "string", "The `id` of one of the mode's tables. The first if absent.");
    for (route, summary, parameters, content) in [
        (
            "GET /api/scores",
            "One table of best scores in a mode, or in the default one",
            &[&mode, &table, &limit][..],
            api.json::<Vec<BestScore>>(),
        ),
        (
            "GET /api/scores/tables",
            "A mode's tables of best scores",
            &[&mode],
            api.json::<Vec<BestScoreTable>>(),
        ),
        (
            "GET /api/leaderboard",
            "The highest ratings in a mode, or in `duel`",
            &[&mode, &limit, &bots],
            api.json::<Leaderboard>(),
        ),
    ] {
        api.add(route, summary, parameters, content)["security"] = json!([{}, { "key": [] }]);
    }
    api.get::<PlayerRatings>(
        "/api/players/{id}/ratings",
        "A player's ratings, with their history",
        &[&player],
    );
    api.get::<MatchRatings>("/api/matches/{id}/ratings", "What a match did to its players' ratings", &[&id]);
    let mut day = parameter("query", "day", "string", "A day in UTC, after 1969. Today if absent.");
    day["schema"]["format"] = "date".into();
    day["schema"]["pattern"] = "^(19[7-9][0-9]|[2-9][0-9]{3})-[0-9]{2}-[0-9]{2}$".into();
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

fn add_tournaments(api: &mut Document) {
    let code = parameter("path", "code", "string", "The tournament's code.");
    let (new, created) = (api.json::<NewTournament>(), api.json::<CreatedTournament>());
    api.add("POST /api/tournaments", "Creates a tournament", &[], created)["requestBody"] =
        json!({ "content": new });
    api.get::<Tournament>("/api/tournaments/{code}", "Its standings and rounds", &[&code]);
    let about = "`comma`, if absent, or `semicolon`, with which numbers have a decimal comma.";
    api.add(
        "GET /api/tournaments/{code}/standings.csv",
        "Its standings",
        &[&code, &parameter("query", "separator", "string", about)],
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

/// The routes that check and share modes.
fn add_modes(api: &mut Document) {
    // An empty file is a valid mode.
    let text = json!({ "required": false, "content": { "text/plain": { "schema": { "type": "string" } } } });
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
    api.get::<JourneyMap>(
        "/api/modes/{id}/boards",
        "A journey's boards, with their feats and pictures",
        &[&id],
    );
    let progress = api.json::<JourneyProgress>();
    for (route, summary, parameters, content) in [
        ("POST /api/modes", "Shares a mode file, and gives its id", &[][..], shared.clone()),
        ("DELETE /api/modes/{id}", "Withdraws a mode that the key's player shared", &[&id], shared),
        ("GET /api/modes/{id}/stars", "The stars of the key's player in a journey", &[&id], progress),
        ("GET /api/me/modes", "The modes that the key's player shares, newest first", &[], own),
    ] {
        api.add(route, summary, parameters, content)["security"] = json!([{ "key": [] }]);
    }
    api.paths["/api/modes"]["post"]["requestBody"] = text;
}
