//! `docs/schemas/protocol.json` is what the Rust types generate.

mod generated;

use brickpong_protocol::admin;
use brickpong_protocol::api::{
    BestScore, BestScoreTable, CreatedRoom, MatchPage, ModeListing, NewRoom, Profile, RoomListing,
};
use brickpong_protocol::contest::{
    CreatedTournament, Daily, Leaderboard, MatchRatings, NewTournament, PlayerRatings, TableCorrection,
    Tournament,
};
use brickpong_protocol::journey::{JourneyMap, JourneyProgress};
use brickpong_protocol::{ClientMessage, ServerMessage};
use schemars::JsonSchema;

/// A message on the WebSocket in either direction, or a body of the HTTP API.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Protocol {
    Client(ClientMessage),
    Server(ServerMessage),
    NewRoom(NewRoom),
    CreatedRoom(CreatedRoom),
    RoomListing(RoomListing),
    ModeListing(ModeListing),
    JourneyMap(JourneyMap),
    JourneyProgress(JourneyProgress),
    MatchPage(MatchPage),
    BestScore(BestScore),
    BestScoreTable(BestScoreTable),
    Profile(Profile),
    NewTournament(NewTournament),
    CreatedTournament(CreatedTournament),
    Tournament(Tournament),
    TableCorrection(TableCorrection),
    MatchRatings(MatchRatings),
    PlayerRatings(PlayerRatings),
    Leaderboard(Leaderboard),
    Daily(Daily),
    NodeList(admin::NodeList),
    SharedModePage(admin::SharedModePage),
    SharedBoard(admin::SharedBoard),
    TournamentPage(admin::TournamentPage),
    Overview(admin::Overview),
    RoomPage(admin::RoomPage),
    RoomDetail(admin::RoomDetail),
    SetAsideRooms(admin::SetAsideRooms),
    NewBan(admin::NewBan),
    BanPage(admin::BanPage),
    NameLockPage(admin::NameLockPage),
    ReportPage(admin::ReportPage),
    AuditPage(admin::AuditPage),
    FoundPlayers(admin::FoundPlayers),
    ScoreTable(admin::ScoreTable),
    Notices(admin::Notices),
    NewReport(admin::NewReport),
}

#[test]
fn the_published_schema_is_current() {
    generated::assert_current(
        "docs/schemas/protocol.json",
        &serde_json::to_string_pretty(&schemars::schema_for!(Protocol)).unwrap(),
    );
}
