//! A tournament's state, behind its version.

use crate::error::StoreError;
use brickpong_contest::tournament::Tournament;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
enum Versioned<T> {
    #[serde(rename = "v1")]
    V1(T),
}

pub(crate) fn to_json(state: &Tournament) -> String {
    serde_json::to_string(&Versioned::V1(state)).expect("a tournament is plain data")
}

pub(crate) fn read(json: &str) -> Result<Tournament, StoreError> {
    serde_json::from_str(json).map(|Versioned::V1(state)| state).map_err(StoreError::unreadable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use brickpong_contest::tournament::Status;
    use serde_json::Value;

    /// A held Swiss of three in its second round, with a correction. The file is never rewritten.
    #[test]
    fn a_tournament_of_version_1_opens_whole() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/tournaments/1.json");
        let json = std::fs::read_to_string(path).unwrap();
        let state = read(&json).unwrap();
        let points =
            state.standings().iter().map(|row| (row.entrant, row.quarter_points)).collect::<Vec<_>>();
        assert_eq!(points, [(1, 4), (0, 4), (2, 4)]);
        assert_eq!(state.awaited().map(|(id, _)| id).collect::<Vec<_>>(), ["b2"]);
        assert!(state.is_held(0) && state.entrants()[2].status == Status::Withdrawn);
        let [written, stored] =
            [to_json(&state), json].map(|json| serde_json::from_str::<Value>(&json).unwrap());
        assert_eq!(written, stored);
    }
}
