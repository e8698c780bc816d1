//! The console's routes, and the players' side of them.

use crate::document::{Document, parameter};
use brickpong_protocol::admin;
use brickpong_protocol::api::{MatchPage, MatchRecord, Profile};
use brickpong_protocol::contest::PlayerRatings;
use serde_json::json;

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
        (
            "GET set-aside-rooms",
            "The rooms that no node could read, with the cause",
            none,
            None,
            api.json::<SetAsideRooms>(),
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
        ("GET players/{id}/ratings", "A player's ratings", none, None, api.json::<PlayerRatings>()),
        (
            "DELETE players/{id}/ratings/{mode}",
            "Resets a rating, and gives its opponents back what they lost",
            none,
            reason.clone(),
            done.clone(),
        ),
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
        ("GET modes/schema", "The JSON Schema of a mode's file", none, None, api.json::<serde_json::Value>()),
        ("GET modes/{id}", "A shared mode, with its levels", none, None, api.json::<SharedBoard>()),
        ("DELETE modes/{id}", "Removes a shared mode for good", none, reason.clone(), done.clone()),
        (
            "POST modes/{id}/feature",
            "Puts a shared mode on the front page",
            none,
            reason.clone(),
            done.clone(),
        ),
        ("DELETE modes/{id}/feature", "Takes it off the front page", none, reason.clone(), done.clone()),
        (
            "GET tournaments",
            "Tournaments, newest first",
            &[&tournament, &after, &limit],
            None,
            api.json::<TournamentPage>(),
        ),
        (
            "DELETE tournaments/{code}",
            "Deletes a tournament, and stops its matches",
            none,
            reason.clone(),
            done.clone(),
        ),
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
