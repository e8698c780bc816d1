//! The console's routes, and the players' side of them.

use crate::document::{Document, parameter};
use brickpong_protocol::admin;
use brickpong_protocol::api::{MatchPage, MatchRecord, Profile};
use brickpong_protocol::contest::PlayerRatings;
use schemars::JsonSchema;
use serde_json::{Value, json};

/// Adds routes below `/admin/api/`, which need the token.
struct Console<'a>(&'a mut Document);

impl Console<'_> {
    fn get<T: JsonSchema>(&mut self, path: &str, summary: &str, in_query: &[&Value]) {
        let content = self.0.json::<T>();
        self.add(&format!("GET {path}"), summary, in_query, None, content);
    }

    fn post<Body: JsonSchema, T: JsonSchema>(&mut self, path: &str, summary: &str) {
        let (body, content) =
            (json!({ "required": true, "content": self.0.json::<Body>() }), self.0.json::<T>());
        self.add(&format!("POST {path}"), summary, &[], Some(body), content);
    }

    /// An action that takes a reason at most, and answers with its entry in the audit log.
    fn act(&mut self, route: &str, summary: &str) {
        let body = json!({ "required": false, "content": self.0.json::<admin::Reason>() });
        let content = self.0.json::<admin::AuditEntry>();
        self.add(route, summary, &[], Some(body), content);
    }

    fn add(&mut self, route: &str, summary: &str, in_query: &[&Value], body: Option<Value>, content: Value) {
        let named = route.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let mut more: Vec<_> =
            named.map(|name| parameter("path", name, "string", "As its list gives it.")).collect();
        more.extend(
            body.is_some().then(|| parameter("query", "reason", "string", "In place of the body's.")),
        );
        let parameters: Vec<_> = more.iter().chain(in_query.iter().copied()).collect();
        let operation = self.0.add(&route.replace(' ', " /admin/api/"), summary, &parameters, content);
        operation["security"] = json!([{ "admin_token": [] }]);
        if let Some(body) = body {
            operation["requestBody"] = body;
        }
    }
}

pub(crate) fn add_console(api: &mut Document) {
    use admin::*;
    let query = |name, description| parameter("query", name, "string", description);
    let limit =
        parameter("query", "limit", "integer", "How many at most: 100 if absent, and never over 200.");
    let (after, mode) = (query("after", "The `next` of the page before."), query("mode", "A mode's name."));
    let search = query("q", "A part of a code or a name, a player's id, or an address.");
    let (node, player) = (query("node", "Only this node's."), query("player", "Only this player's."));
    let name = query("q", "A part of a name, or a whole id.");
    let title = query("q", "A part of a title, or the id of a mode or an author.");
    let tournament = query("q", "A part of a name, or a whole code or mode.");
    let page = &[&after, &limit];
    let mut console = Console(api);
    console.get::<Overview>("overview", "Every node's figures, and whether the database answers", &[]);
    console.get::<NodeList>("nodes", "Every node, with its version, load and IO path", &[]);
    console.act("POST nodes/{node}/drain", "Has a node hand its rooms on, and take no more");
    console.act("DELETE nodes/{node}/drain", "Has it take rooms again");
    console.get::<RoomPage>(
        "rooms",
        "Every room, private ones too, by code",
        &[&search, &node, &after, &limit],
    );
    console.get::<RoomDetail>("rooms/{code}", "A room's people, with addresses and round trips", &[]);
    console.act("DELETE rooms/{code}", "Closes a room, with a reason that its players see");
    console.post::<Kick, AuditEntry>("rooms/{code}/kick", "Sends someone out of a room");
    console.get::<SetAsideRooms>("set-aside-rooms", "The rooms that no node could read, with the cause", &[]);
    console.add("GET watch", "A WebSocket on which a `join` watches any room unseen", &[], None, json!({}));
    console.get::<BanPage>("bans", "The bans in force", page);
    console.post::<NewBan, Ban>("bans", "Bans a player or an address, and ends their connections");
    console.act("DELETE bans/{id}", "Lifts a ban");
    console.get::<NameLockPage>("names", "The names that are locked", page);
    console.post::<NewNameLock, NameLock>("names", "Resets a name in rooms and records, and locks it");
    console.act("DELETE names/{id}", "Unlocks a name");
    console.get::<Notices>("notices", "The announcement", &[]);
    console.post::<NewAnnouncement, AuditEntry>("announcement", "Announces something to everyone");
    console.act("DELETE announcement", "Withdraws the announcement");
    console.get::<FoundPlayers>("players", "Finds players in the records", &[&name, &limit]);
    console.get::<Profile>("players/{id}", "A player's totals and form, in all matches", &[]);
    console.get::<PlayerRatings>("players/{id}/ratings", "A player's ratings", &[]);
    console.act(
        "DELETE players/{id}/ratings/{mode}",
        "Resets a rating, and gives its opponents back what they lost; a bot's mode is `bots:MODE`",
    );
    console.get::<MatchPage>("matches", "Matches, private ones too", &[&player, &mode, &after, &limit]);
    console.get::<MatchRecord>("matches/{id}", "One match", &[]);
    console.act("DELETE matches/{id}", "Removes a match, with its replay and scores");
    let table =
        parameter("query", "table", "string", "The `id` of one of the mode's tables. All of them if absent.");
    console.get::<ScoreTable>("scores", "A mode's best scores", &[&mode, &table, &limit]);
    console.act("DELETE scores/{id}/{seat}", "Removes the best score of a match's seat");
    console.get::<SharedModePage>("modes", "Shared modes, newest first", &[&title, &after, &limit]);
    console.get::<serde_json::Value>("modes/schema", "The JSON Schema of a mode's file", &[]);
    console.get::<SharedBoard>("modes/{id}", "A shared mode, with its levels", &[]);
    console.act("DELETE modes/{id}", "Removes a shared mode for good");
    console.act("POST modes/{id}/feature", "Puts a shared mode on the front page");
    console.act("DELETE modes/{id}/feature", "Takes it off the front page");
    console.get::<TournamentPage>("tournaments", "Tournaments, newest first", &[&tournament, &after, &limit]);
    console.act("DELETE tournaments/{code}", "Deletes a tournament, and stops its matches");
    console.get::<ReportPage>("reports", "What players have reported", page);
    console.act("DELETE reports/{id}", "Dismisses a report");
    console.get::<AuditPage>("audit", "Every action, with its time and reason", page);
    api.add("GET /admin", "The console's page, if there is a token", &[], json!({ "text/html": {} }));
    api.get::<Notices>("/api/notices", "The operator's announcement", &[]);
    let (report, reported) = (api.json::<NewReport>(), api.json::<Reported>());
    let operation =
        api.add("POST /api/reports", "Reports a name or a shared mode to the operator", &[], reported);
    operation["requestBody"] = json!({ "required": true, "content": report });
    operation["security"] = json!([{ "key": [] }]);
}
