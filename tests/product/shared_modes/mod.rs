//! The modes that players check, try, share and play.

pub(crate) mod playing;
pub(crate) mod sharing;

use brickpong_client::{Endpoint, Response};
use brickpong_protocol::modes::{ModeDetails, SharedModeId};
use brickpong_protocol::{ErrorCode, Refusal};

/// It takes the name of a ranked mode.
pub(crate) const QUICK: &str =
    "# Over in a second.\nname = 'duel'\ntimer.seconds = 1\nlevels = [{ map = '9.9' }]\n";
pub(crate) const MAZE: &str = include_str!("../../../crates/sim/tests/modes/files/maze.toml");

pub(crate) fn key(number: u32) -> String {
    format!("{number:032x}")
}

pub(crate) fn author(endpoint: &Endpoint, number: u32) -> Endpoint {
    endpoint.clone().with_header("authorization", format!("Bearer {}", key(number)))
}

pub(crate) async fn share(author: &Endpoint, text: &str) -> String {
    author.post("/api/modes", text).await.unwrap().json::<SharedModeId>().unwrap().id
}

/// `None` if there is no such mode.
pub(crate) async fn source(endpoint: &Endpoint, name: &str) -> Option<String> {
    let answer = endpoint.get(&format!("/api/modes/{name}")).await.unwrap();
    (answer.status != 404).then(|| answer.json::<ModeDetails>().unwrap().source)
}

fn refused(answer: Response) -> (u16, ErrorCode) {
    (answer.status, serde_json::from_slice::<Refusal>(&answer.body).unwrap().code)
}
