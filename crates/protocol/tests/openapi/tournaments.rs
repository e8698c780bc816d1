//! The routes of tournaments.

use crate::document::{Document, parameter};
use brickpong_protocol::contest::{
    CreatedTournament, Hold, NewTournament, Removal, TableCorrection, TableReplay, Tournament,
};
use serde_json::json;

pub(crate) fn add_tournaments(api: &mut Document) {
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
