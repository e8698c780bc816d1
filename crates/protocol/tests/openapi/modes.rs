//! The routes that check and share modes.

use crate::document::{Document, parameter};
use brickpong_protocol::modes::{
    ModeCheck, ModeDetails, ModeEdit, ModeSimulation, OwnMode, SharedModeId, SharingPolicy,
};
use serde_json::{Value, json};

pub(crate) fn add_modes(api: &mut Document) {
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
    for (route, summary, parameters, content) in [
        ("POST /api/modes", "Shares a mode file, and gives its id", &[][..], shared.clone()),
        ("DELETE /api/modes/{id}", "Withdraws a mode that the key's player shared", &[&id], shared),
        ("GET /api/me/modes", "The modes that the key's player shares, newest first", &[], own),
    ] {
        api.add(route, summary, parameters, content)["security"] = json!([{ "key": [] }]);
    }
    api.paths["/api/modes"]["post"]["requestBody"] = text;
}
